/** A generator of C kernels for each of the vectoriser's techniques. The driver skips inputs with undefined behaviour. */
import type { Technique } from '../../src/compiler/passes/vectorize/techniques';
import { Random } from '../../test/support/random';
import { FLOATS, INTEGERS, isFloat, KernelWriter, NUMBERS, UNSIGNED } from './writer';

interface Generator {
  readonly types: readonly string[];
  /** Statements that may set `result`, a `u64`, and `x`, a `T`. */
  write(w: KernelWriter): string;
}

const generators: Record<Technique | 'peeling', Generator> = {
  'early-exits': {
    types: NUMBERS,
    write(w) {
      const exit = () => `if (${w.rarely()}) ${w.pick('break;', '{ result = i; break; }', 'return i + extra;')}`;
      const work = () => w.pick('', '', `d[i] = ${w.value()};`, `x = ${w.value()};`, 'result += a[i] > 2;', w.aside());
      const body = [work(), exit(), work(), w.maybe(exit())].join(' ');
      return w.pick(
        w.loop(body),
        w.loop(body),
        `for (${w.index} i = 0;; i++) { ${body} }`,
        `T *p = a; while (*p ${w.pick('!= 0', '!= 7', '> 0')}) { ${w.maybe('*d++ = *p;')} p${w.pick('++', '--')}; } result = p - a;`,
      );
    },
  },
  reorder: {
    types: NUMBERS,
    write(w) {
      const cell = () => `${w.pick('d', 'd', 'a')}[i + ${w.pick('0', '0', '1', '1', '2', '3', '9', 'k')}]`;
      const statement = () =>
        `${w.maybe('if (b[i] > 1) ', 0.15)}${cell()} = ${w.pick(cell(), `${cell()} - ${cell()}`, 'k')};`;
      return w.loop([statement(), statement(), w.maybe(statement()), w.aside()].join(' '));
    },
  },
  'split-range': {
    types: NUMBERS,
    write(w) {
      const other = `a[${w.pick('n - 1 - i', 'n - i', 'k - i', 'k', 'n / 2', '0', 'n - 1')}]`;
      const swap = `x = a[i]; a[i] = ${other}; ${other} = x;`;
      return w.loop(w.pick(`a[i] = ${other} + 1;`, `a[i] -= ${other};`, `${other} = a[i] + 1;`, swap) + w.aside());
    },
  },
  selections: {
    types: NUMBERS,
    write(w) {
      const [value, beats] = [w.value(), w.comparison()];
      const test = `${w.maybe(`${w.condition()} && `, 0.2)}${w.pick(`v ${beats} x`, `x ${beats} v`, `!(v ${beats} x)`)}`;
      const keep = w.pick('at = i;', 'at = i;', 'at = 3 * i + 1;', 'at = i; partner = b[i];', '');
      const body = w.pick(
        `T v = ${value}; if (${test}) { x = v; ${keep} }`,
        `T v = ${value}; if (${test}) { x = v; ${keep} }`,
        `if (a[i] ${beats} a[at]) at = i;`,
        `if (${w.pick(w.condition(), w.rarely())}) { x = ${value}; ${keep} }`,
      );
      return `${w.index} at = 0; U partner = 1; x = ${w.pick('a[0]', '2', '0')}; ${w.loop(body + w.aside())} result = at + 7 * bitsOf(partner);`;
    },
  },
  scans: {
    types: INTEGERS,
    write(w) {
      const join = (left: string) =>
        w.pick(
          ...['+', '+', '^', '|', '-', '*'].map((op) => `${left} ${op} v`),
          `${left} ${w.comparison()} v ? ${left} : v`,
        );
      const update = `${w.maybe(`if (${w.condition()}) `, 0.2)}x = ${join('x')};`;
      const body = w.pick(
        `${update} d[i] = x;`,
        `d[i] = x; ${update}`,
        `d[i + 1] = ${join('d[i]')};`,
        `${update} if (x > (T)k) { result = i; break; }`,
        `*d = ${join('*d')};`,
      );
      return w.loop(`T v = ${w.value()}; ${body} ${w.aside()}`);
    },
  },
  'linear-recurrences': {
    types: [...UNSIGNED, ...UNSIGNED, 'i32'],
    write(w) {
      const factor = w.pick('31u', '2u', '(T)k', '1664525u', '-1');
      const steps = w.pick(
        `x = x * ${factor} + ${w.value()};`,
        `x = (x << ${w.random.int(1, 7)}) ${w.pick('+', '-')} x + ${w.value()};`,
        `x = x * ${factor} + ${w.pick('0', '12345', 'k')};`,
        `x += ${w.value()}; y += x;`,
        `y += x; x += ${w.value()};`,
        `x += ${w.pick('3', 'k')}; y += x;`,
        'x += i;',
      );
      const use = w.pick('', '', 'd[i] = x;', 'd[i] ^= y;');
      return `${w.pick('T', 'T', 'u32')} y = 3; ${w.loop(w.pick(steps + use, use + steps) + w.aside())} result = y;`;
    },
  },
  'pack-bits': {
    types: NUMBERS,
    write(w) {
      const bits = w.random.pick([8, 16, 32, 64]);
      const count = w.random.pick([bits, bits, bits - 3]);
      const test = w.condition();
      const set = w.pick(
        `word |= (u${bits})(${test}) << j;`,
        `if (${test}) word |= (u${bits})1 << j;`,
        `word = word << 1 | (${test});`,
      );
      const word = `u${bits} word = 0; for (i32 j = 0; j < ${count}; j++) { i64 i = ${count} * g + j; ${set} }`;
      return `for (${w.index} g = 0; g < n / ${count}; g++) { ${word} ${w.pick('result = result * 3 + word;', 'e[g] = word;')} }`;
    },
  },
  compress: {
    types: NUMBERS,
    write(w) {
      const [test, value] = [w.condition(), w.value()];
      const body = w.pick(
        `if (${test}) d[j++] = ${value};`,
        `if (${test}) { d[j] = ${value}; e[j] = b[i]; j++; }`,
        `if (${test}) a[j++] = a[i];`,
        `if (${test}) *p++ = ${value};`,
        `T v = ${value}; i32 keeps = ${test}; d[j] = v; j += keeps;`,
        `d[i] = b[i] > 1 ? a[j++] : 3;`,
        `if (b[i] > 1) d[++j] = a[i]; else d[++j] = 1;`,
      );
      return `${w.index} j = ${w.pick('0', '0', 'k')}; T *p = d; ${w.loop(body + w.aside())} result = j + (p - d);`;
    },
  },
  'table-lookups': {
    types: ['u8', 'u8', 'u16', 'u32', 'i8'],
    write(w) {
      const length = w.random.pick([4, 8, 10, 16, 16, 32]);
      const table = Array.from({ length }, () => w.random.int(0, 127));
      const at = w.pick(`(u8)a[i] % ${length}`, `a[i] & ${length - 1}`, '(u8)a[i] >> 6', 'a[i]');
      const body = `${w.maybe(`if ((u8)a[i] < ${length}) `)}${w.pick('d[i] =', 'result +=', 'e[i] =')} table[${at}];`;
      return `static const ${w.pick('u8', 'T')} table[] = {${table}}; ${w.loop(body + w.aside())}`;
    },
  },
  'invariant-division': {
    types: INTEGERS,
    write(w) {
      const divisor = w.pick('k', 'k + 1', '-k', 'a[0]', '(u64)k * 0x9e3779b97f4a7c15');
      const body = `${w.maybe(`if (${w.condition()}) `)}${w.pick('d[i] =', 'x ^=')} ${w.value()} ${w.pick('/', '%')} by;`;
      return `T by = ${divisor}; ${w.loop(body + w.aside())}`;
    },
  },
  maths: {
    types: FLOATS,
    write(w) {
      const name = w.pick('exp', 'exp2', 'log', 'log2', 'log10', 'sin', 'cos', 'tanh') + (w.t === 'f32' ? 'f' : '');
      const call = `__builtin_${name}(${w.value()})`;
      return w.loop(`d[i] = ${w.pick(call, call, `${w.condition()} ? ${call} : 1`)}; ${w.aside()}`);
    },
  },
  peeling: {
    types: NUMBERS,
    write(w) {
      const near = () =>
        w.pick(
          'i == 0 ? n - 1 : i - 1',
          '(i + 1) % n',
          'i > 0 ? i - 1 : 0',
          'i < n - 1 ? i + 1 : i',
          'last',
          'i % 8',
          'i * k',
        );
      const body = w.pick(`d[i] = a[${near()}] - a[${near()}];`, 'd[i % 8] += a[i];', 'd[i * k] += a[i];');
      return `${w.index} last = n - 1; ${w.loop(`${body} last = i; ${w.aside()}`)}`;
    },
  },
};

const PRELUDE = `${['8', '16', '32', '64'].map((bits) => `typedef __UINT${bits}_TYPE__ u${bits}; typedef __INT${bits}_TYPE__ i${bits};`).join('\n')}
typedef float f32; typedef double f64;
#define bitsOf(x) ((x) != (x) ? 0 : _Generic(x, f32: (union { f64 f; u64 u; }){x}.u, f64: (union { f64 f; u64 u; }){x}.u, default: (u64)(x)))
`;

export interface Kernels {
  /** Defines `NAME(0)` and on, for a macro `NAME`. */
  readonly source: string;
  /** Defines the driver's `cases`. */
  readonly table: string;
}

export function generateKernels(seed: number): Kernels {
  const random = new Random(seed);
  const kernels = Object.entries(generators).map(([name, { types, write }], number) => {
    const w = new KernelWriter(random, random.pick(types));
    const isApproximate = name === 'maths';
    const mayOverlap = !isApproximate && random.chance(0.4);
    const pointer = mayOverlap ? '*' : '*restrict ';
    const parameters = `${w.t} ${pointer}d, ${w.t} ${pointer}a, ${w.u} ${pointer}e, ${w.u} ${pointer}b, ${w.index} n, ${w.index} k`;
    const element = (type: string) => `{sizeof(${type}), ${Number(isFloat(type))}}`;
    return {
      text: `// ${name}
u64 NAME(${number})(${parameters}) {
  typedef ${w.t} T; typedef ${w.u} U;
  u64 result = 0; u32 extra = 0; T x = 1;
  ${write(w)}
  return result + 3 * extra + 5 * bitsOf(x);
}
`,
      declaration: `Kernel kernel${number}, reference${number};`,
      row: `{kernel${number}, reference${number}, ${element(w.t)}, ${element(w.u)}, ${Number(mayOverlap)}, ${Number(isApproximate)}},`,
    };
  });
  const all = (part: keyof (typeof kernels)[number]): string => kernels.map((kernel) => kernel[part]).join('\n');
  return {
    source: PRELUDE + all('text'),
    table: `${PRELUDE}${all('declaration')}\nconst Case cases[] = {${all('row')} {0}};`,
  };
}
