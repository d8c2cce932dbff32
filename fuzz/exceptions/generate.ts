/** C++ that keeps more values than there are registers alive across calls that throw, and reads them in its handlers. */
import { Random } from '../../test/support/random';

const FUNCTIONS = 5;

const PRELUDE = `struct Guard {
  Word &watched;
  ~Guard() { note(watched++); }
};`;

class FunctionWriter {
  private readonly words: string[];
  private readonly reals: string[];
  private readonly vectors: string[];

  constructor(
    private readonly random: Random,
    private readonly callees: readonly string[],
    private readonly isSmall: boolean,
  ) {
    const variables = (stem: string, most: number) =>
      Array.from({ length: random.int(1, isSmall ? 1 : most) }, (_, index) => stem + index);
    [this.words, this.reals, this.vectors] = [variables('w', 24), variables('r', 12), variables('v', 14)];
  }

  body(): string {
    return [
      ...this.words.map((name, index) => `Word ${name} = x * ${2 * index + 3};`),
      ...this.reals.map((name, index) => `double ${name} = (x + ${index}) % 64;`),
      ...this.vectors.map((name, index) => `Vector ${name} = Vector{1, 2, 3, ${index}} * unsigned(x);`),
      this.block(this.isSmall ? 1 : 3, false),
      ...this.reals.map((name) => `note(Word(${name}));`),
      ...this.vectors.map((name) => `note(${name}[0] + 5 * ${name}[1] + 7 * ${name}[3]);`),
      `return ${this.words.join(' + ')};`,
    ].join('\n');
  }

  private block(depth: number, isInLoop: boolean): string {
    const length = this.random.int(1, this.isSmall ? 2 : 4);
    const statement = () => (depth > 0 && this.random.chance(0.6) ? this.compound(depth - 1, isInLoop) : this.simple());
    return `{\n${Array.from({ length }, statement).join('\n')}\n}`;
  }

  private simple(): string {
    const { random } = this;
    const [w, r, v] = [this.words, this.reals, this.vectors].map((names) => () => random.pick(names));
    return random.pick([
      () => `${w()} = ${random.int(0, 9)}; ${w()} += risk(${w()});`,
      () => `${w()} = ${w()} * 3 + ${w()}; ${w()} ^= riskIndirect(${w()});`,
      () => `${r()} = ${r()} * 0.5 + ${w()} % 16; ${r()} = risk(${r()});`,
      () => `${v()} += ${v()}; ${v()} = risk(${v()});`,
      () => `{ Pair p = riskPair(${w()}); ${w()} += p.word; ${r()} = p.real; }`,
      () => `${w()} += riskLarge(${Array.from({ length: 10 }, w).join(', ')}).words[${random.int(0, 4)}];`,
      () => `{ Word t = ${random.pick(['risk', ...this.callees])}(${w()}); ${w()} -= t; }`,
      () => `if (${w()} % 7 == 0) throw Derived{{${w()}}};`,
    ])();
  }

  private compound(depth: number, isInLoop: boolean): string {
    const { random } = this;
    const w = () => random.pick(this.words);
    const inner = () => this.block(depth, isInLoop);
    const buffer = (size: string) =>
      `{ Word b[${size}]; b[0] = ${w()}; Guard g{b[0]}; riskBuffer(b); ${inner()} ${w()} += b[0]; }`;
    return random.weighted<() => string>([
      [6, () => `try ${inner()} ${this.handlers(depth, isInLoop)}`],
      [3, () => `{ Guard g{${w()}}; ${inner()} }`],
      [3, () => `for (Word i = 0, n = ${w()} % 4; i <= n; i++) ${this.block(depth, true)}`],
      [1, () => `if (${w()} & 2) ${inner()} else ${inner()}`],
      [1, () => buffer(random.chance(0.7) ? '6' : `${w()} % 5 + 1`)],
    ])();
  }

  private handlers(depth: number, isInLoop: boolean): string {
    const { random } = this;
    const all = [
      ['Derived &e', 'e.value + 1'],
      ['Base e', 'e.value'],
      ['int e', 'e'],
      ['...', '1'],
    ];
    const certain = random.pick(all);
    const endings = ['', '', '', 'throw;', ...(isInLoop ? ['continue;', 'break;'] : [])];
    return all
      .filter((handler) => handler === certain || random.chance(0.3))
      .map(([caught, value]) => {
        const more = random.chance(0.4) ? this.block(Math.min(depth, 1), isInLoop) : '';
        return `catch (${caught}) { ${random.pick(this.words)} += ${value}; ${more} ${random.pick(endings)} }`;
      })
      .join(' ');
  }
}

/** It follows `shared.h`. The first functions are small enough to be inlined. */
export function generateThrowingProgram(seed: number): string {
  const random = new Random(seed);
  const names = Array.from({ length: FUNCTIONS }, (_, index) => `f${index}`);
  const functions = names.map((name, index) => {
    const isSmall = index < 3;
    const linkage = isSmall ? 'inline __attribute__((always_inline))' : random.pick(['inline', 'static', '']);
    return `${linkage} Word ${name}(Word x) {\n${new FunctionWriter(random, names.slice(0, index), isSmall).body()}\n}`;
  });
  return [PRELUDE, ...functions, 'Word entry(Word x) { return x % 2 ? f3(x) : f4(x); }'].join('\n\n');
}
