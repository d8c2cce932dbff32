/** Small functions of two bytes, made of the shapes that the clean-up passes look for and of near misses. */
import { floatPredicates, intPredicates } from '../../src/compiler/ir/opcodes';
import type { Random } from '../support/random';

const flagsOf = {
  add: ['nsw', 'nuw'],
  sub: ['nsw', 'nuw'],
  mul: ['nsw', 'nuw'],
  shl: ['nsw', 'nuw'],
  lshr: ['exact'],
  ashr: ['exact'],
  udiv: ['exact'],
  sdiv: ['exact'],
  urem: [],
  srem: [],
  and: [],
  or: ['disjoint'],
  xor: [],
};

const limits = [0, 1, -1, 2, 3, 7, 8, 127, 128, -127, -128, -129, 254, 255, 256];

export class RandomFunction {
  private readonly lines: string[] = [];
  private readonly pools = new Map([[8, ['%a', '%b']]]);
  private block = 'entry';
  private count = 0;

  constructor(private readonly random: Random) {}

  text(): string {
    const width = this.random.pick([1, 8, 8, 16, 32]);
    this.lines.push('%slot = alloca i32', 'store i32 -19088744, ptr %slot');
    const result = this.value(width, this.random.int(2, 4));
    return `define i${width} @f(i8 %a, i8 %b) {\nentry:\n${this.lines.join('\n')}\nret i${width} ${result}\n}`;
  }

  private emit(instruction: string): string {
    this.lines.push(`%v${this.count} = ${instruction}`);
    return `%v${this.count++}`;
  }

  private constant(width: number, value = this.random.pick(limits)): string {
    return width === 1 ? String(value % 2 !== 0) : String(BigInt.asIntN(width, BigInt(value)));
  }

  private value(width: number, depth: number): string {
    const { random } = this;
    const pool = this.pools.get(width) ?? [];
    if (pool.length > 0 && (depth <= 0 || random.chance(0.2))) return random.pick(pool);
    const shapes =
      width === 1
        ? [this.compare, this.compare, this.logic, this.rangeTest]
        : [
            this.binary,
            this.binary,
            this.cast,
            this.cast,
            this.choice,
            this.extremum,
            this.clamp,
            this.rotation,
            this.diamond,
            this.throughMemory,
          ];
    const made = (depth <= 0 ? (width === 1 ? this.compare : this.cast) : random.pick(shapes)).call(
      this,
      width,
      depth - 1,
    );
    this.pools.set(width, (this.pools.get(width) ?? []).concat(made));
    return made;
  }

  private operand(width: number, depth: number): string {
    return this.random.chance(0.4) ? this.constant(width) : this.value(width, depth);
  }

  private operation(opcode: keyof typeof flagsOf, width: number, x: string, y: string): string {
    const flags = flagsOf[opcode].filter(() => this.random.chance(0.2));
    return this.emit(`${opcode} ${flags.join(' ')} i${width} ${x}, ${y}`);
  }

  private binary(width: number, depth: number): string {
    const { random } = this;
    const opcode = random.pick([...Object.keys(flagsOf), 'add', 'sub', 'sub', 'and', 'xor']) as keyof typeof flagsOf;
    const left = random.chance(0.15) ? this.constant(width) : this.value(width, depth);
    const isShift = opcode.includes('sh') && random.chance(0.8);
    return this.operation(
      opcode,
      width,
      left,
      isShift ? String(random.pick([1, 3, width - 1])) : this.operand(width, depth),
    );
  }

  private cast(width: number, depth: number): string {
    const from = depth < 0 ? 8 : this.random.pick([1, 8, 8, 16, 32].filter((other) => other !== width));
    const opcode = from > width ? 'trunc' : this.random.pick(['zext', 'sext']);
    return this.emit(`${opcode} i${from} ${this.value(from, depth)} to i${width}`);
  }

  private icmp(width: number, x: string, y: string): string {
    return this.emit(`icmp ${this.random.pick(intPredicates)} i${width} ${x}, ${y}`);
  }

  private compare(_: number, depth: number): string {
    const width = this.random.pick([8, 8, 16, 32]);
    const [x, y] = [this.value(width, depth), this.operand(width, depth)];
    if (this.random.chance(0.9)) return this.icmp(width, x, y);
    const [p, q] = [x, y].map((each) =>
      this.emit(`bitcast i16 ${this.emit(`mul i16 ${width === 16 ? each : this.value(16, 0)}, 255`)} to half`),
    );
    return this.emit(`fcmp ${this.random.pick(floatPredicates)} half ${p}, ${this.random.pick([p, q])}`);
  }

  private join(first: string, second: string): string {
    const spellings = [
      `and i1 ${first}, ${second}`,
      `or i1 ${first}, ${second}`,
      `xor i1 ${first}, ${second}`,
      `select i1 ${first}, i1 ${second}, i1 false`,
      `select i1 ${first}, i1 true, i1 ${second}`,
    ];
    return this.emit(this.random.pick(spellings));
  }

  private logic(_: number, depth: number): string {
    return this.join(this.value(1, depth), this.operand(1, depth));
  }

  private rangeTest(_: number, depth: number): string {
    const [x, y] = [this.value(8, depth), this.operand(8, depth)];
    return this.join(this.icmp(8, x, y), this.icmp(8, x, this.random.pick([y, this.constant(8)])));
  }

  /** A select whose arms are related to what it compares. */
  private choice(width: number, depth: number): string {
    const { random } = this;
    const limit = random.pick([0, 0, ...limits]);
    const [x, y] = [
      this.value(width, depth),
      random.chance(0.5) ? this.constant(width, limit) : this.value(width, depth),
    ];
    const sum = () => this.operation('add', width, x, y);
    const arms = [
      () => [x, y],
      () => [x, this.constant(width, limit + random.int(-1, 1))],
      () => [x, this.operation('sub', width, '0', x)],
      () => [this.emit(`sub nsw i${width} ${x}, ${y}`), this.emit(`sub nsw i${width} ${y}, ${x}`)],
      () => [this.operation('sub', width, x, y), '0'],
      () => [sum(), random.pick(['-1', x])],
      () => [this.intrinsic(width, x, this.constant(width)), y],
      () => [this.operand(width, depth), this.operand(width, depth)],
    ];
    const [first, second] = random.shuffled(random.pick(arms)());
    const condition = random.chance(0.15) ? this.icmp(width, first, x) : this.icmp(width, x, y);
    return this.emit(`select i1 ${condition}, i${width} ${first}, i${width} ${second}`);
  }

  private intrinsic(
    width: number,
    x: string,
    y: string,
    name = this.random.pick(['smin', 'smax', 'umin', 'umax']),
  ): string {
    return this.emit(`call i${width} @llvm.${name}.i${width}(i${width} ${x}, i${width} ${y})`);
  }

  private extremum(width: number, depth: number): string {
    return this.intrinsic(width, this.value(width, depth), this.operand(width, depth));
  }

  private clamp(width: number, depth: number): string {
    const { random } = this;
    if (width === 8) return this.emit(`trunc i32 ${this.clamp(32, depth)} to i8`);
    const extension = random.pick(['zext', 'sext']);
    const term = () => this.emit(`${random.chance(0.9) ? extension : 'zext'} i8 ${this.value(8, depth)} to i${width}`);
    let value = this.operation(
      random.pick(['add', 'sub']),
      width,
      term(),
      random.chance(0.7) ? term() : this.constant(width),
    );
    const [low, high] = random.pick([
      [0, 255],
      [-128, 127],
      [-127, 127],
      [0, 127],
    ]);
    const steps = random.shuffled([
      [random.pick(['smax', 'smax', 'umax']), low],
      [random.pick(['smin', 'smin', 'umin']), high],
    ] as const);
    for (const [name, limit] of steps.slice(random.int(0, 1)))
      value = this.intrinsic(width, value, String(limit), name);
    return value;
  }

  private rotation(width: number, depth: number): string {
    const { random } = this;
    const x = this.value(width, depth);
    const masked = (amount: string) =>
      random.chance(0.7) ? this.emit(`and i${width} ${amount}, ${width - 1}`) : amount;
    const amount = random.chance(0.3) ? '3' : this.value(width, depth);
    const rest = this.emit(`sub i${width} ${random.pick([0, width, width - 1])}, ${amount}`);
    const [left, right] = random.shuffled([masked(amount), masked(rest)]);
    return this.operation('or', width, this.operation('shl', width, x, left), this.operation('lshr', width, x, right));
  }

  private diamond(width: number, depth: number): string {
    const condition = this.value(1, depth);
    const name = `if${this.count++}`;
    this.lines.push(`br i1 ${condition}, label %${name}.then, label %${name}.else`);
    const incoming = ['then', 'else'].map((arm) => {
      const outer = [...this.pools];
      this.block = `${name}.${arm}`;
      this.lines.push(`${this.block}:`);
      const value = this.operand(width, depth);
      if (this.random.chance(0.3)) this.lines.push(`store i${width} ${value}, ptr %slot, align 1`);
      this.lines.push(`br label %${name}.end`);
      this.pools.clear();
      for (const [key, pool] of outer) this.pools.set(key, pool);
      return `[${value}, %${this.block}]`;
    });
    this.block = `${name}.end`;
    this.lines.push(`${this.block}:`);
    return this.emit(`phi i${width} ${incoming.join(', ')}`);
  }

  private throughMemory(width: number, depth: number): string {
    const { random } = this;
    const at = (bits: number) => this.emit(`getelementptr i8, ptr %slot, i64 ${random.int(0, 4 - bits / 8)}`);
    const stored = random.pick([8, 16, 32]);
    const value = this.value(stored, depth);
    const [type, datum] =
      stored > 8 && random.chance(0.3)
        ? [`<${stored / 8} x i8>`, this.emit(`bitcast i${stored} ${value} to <${stored / 8} x i8>`)]
        : [`i${stored}`, value];
    this.lines.push(`store ${type} ${datum}, ptr ${at(stored)}, align 1`);
    return this.emit(`load i${width}, ptr ${at(width)}, align 1`);
  }
}
