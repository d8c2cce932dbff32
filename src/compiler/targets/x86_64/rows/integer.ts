/** Arithmetic in the general registers. AT&T syntax puts the destination last. */
import { type Cpu, def, type ImmediateSpec, immediate, use } from '../../../codegen/row';
import {
  countLeadingZeros,
  countOnes,
  countTrailingZeros,
  fits,
  funnelShiftLeft,
  interpret,
  reversePieces,
  toSigned,
  wrap,
} from '../../../ir/arithmetic';
import { GPR, RAX, RCX, RDX, type Size } from '../registers';
import { type Family, family, memory, single, sizes, suffixes, wordSizes, type X86Definition } from './family';
import { ALL_FLAGS, arithmetic, CARRY, logical } from './flags';

/** A signed immediate, of at most 32 bits. */
export function immediateFor(size: Size): ImmediateSpec {
  const limit = 2 ** (Math.min(size, 4) * 8 - 1);
  return immediate([0, 1, -1, 100, limit - 1, -limit]);
}

const tied = (size: Size) => ({ d: def(GPR[size], { tiedTo: 'a' }), a: use(GPR[size]) });
const setsFlags = { lanes: 'scalar', flags: 'writes', definedFlags: ALL_FLAGS } as const;
const spoilsFlags = { lanes: 'scalar', flags: 'writes' } as const;

type Compute = (cpu: Cpu, width: number, a: bigint, b: bigint) => bigint;

export interface BinaryForms {
  readonly register: Family<Size>;
  readonly immediate: Family<Size>;
}

export interface AluForms extends BinaryForms {
  /** These change memory in place. */
  readonly update: Family<Size>;
  readonly updateImmediate: Family<Size>;
}

function binary(name: string, doc: string, compute: Compute, extra?: Partial<X86Definition>): BinaryForms {
  const common = (size: Size) => ({
    ...setsFlags,
    doc,
    run: ({ a, b }: Readonly<Record<string, bigint>>, cpu: Cpu) => compute(cpu, size * 8, a, b),
    ...extra,
  });
  return {
    register: family(wordSizes, (size) => ({
      ...common(size),
      asm: `${name}${suffixes[size]} {b}, {d}`,
      operands: { ...tied(size), b: use(GPR[size]) },
      memoryBytes: size,
    })),
    immediate: family(wordSizes, (size) => ({
      ...common(size),
      asm: `${name}${suffixes[size]} \${b}, {d}`,
      operands: { ...tied(size), b: immediateFor(size) },
      commutes: undefined,
    })),
  };
}

function alu(name: string, doc: string, compute: Compute, extra?: Partial<X86Definition>): AluForms {
  const update = (isImmediate: boolean): Family<Size> =>
    family(sizes, (size) => ({
      ...setsFlags,
      asm: `${name}${suffixes[size]} ${isImmediate ? '$' : ''}{b}, {to}`,
      operands: { to: memory, b: isImmediate ? immediateFor(size) : use(GPR[size]) },
      doc,
      effect: 'store',
      run: ({ to, b }, cpu) => cpu.store(to, size, compute(cpu, size * 8, cpu.load(to, size), b)),
    }));
  return { ...binary(name, doc, compute, extra), update: update(false), updateImmediate: update(true) };
}

const commutative = { commutes: ['a', 'b'] } as const;
const sum: Compute = (cpu, width, a, b) => arithmetic(cpu, width, a, b, (x, y) => x + y);
const difference: Compute = (cpu, width, a, b) => arithmetic(cpu, width, a, b, (x, y) => x - y);
const conjunction: Compute = (cpu, width, a, b) => logical(cpu, width, a & b);

export const add = alu('add', 'Adds the first operand to the second.', sum, commutative);
export const sub = alu('sub', 'Subtracts the first operand from the second.', difference);
export const and = alu('and', 'Keeps the bits that are set in both operands.', conjunction, commutative);
export const or = alu(
  'or',
  'Keeps the bits that are set in either operand.',
  (cpu, width, a, b) => logical(cpu, width, a | b),
  commutative,
);
export const xor = alu(
  'xor',
  'Keeps the bits in which the operands differ.',
  (cpu, width, a, b) => logical(cpu, width, a ^ b),
  commutative,
);

function withCarry(sign: bigint): Compute {
  return (cpu, width, a, b) => {
    const carry = BigInt(cpu.flags & CARRY);
    return arithmetic(cpu, width, a, b, (x, y) => x + sign * (y + carry));
  };
}

export const adc = binary('adc', 'Adds the first operand and the carry flag to the second.', withCarry(1n), {
  flags: 'both',
});
export const sbb = binary('sbb', 'Subtracts the first operand and the carry flag from the second.', withCarry(-1n), {
  flags: 'both',
});

export const setCarry = single({
  ...spoilsFlags,
  asm: 'addb $-1, {d}',
  operands: tied(1),
  doc: 'Adds 255 to a byte, which sets the carry flag unless the byte is zero.',
  definedFlags: CARRY,
  run: ({ a }, cpu) => sum(cpu, 8, a, -1n),
});

/** With an immediate, `b` is the value that is tested, so that it may be in memory. */
function comparison(name: string, doc: string, compute: Compute): BinaryForms {
  return {
    register: family(sizes, (size) => ({
      ...setsFlags,
      asm: `${name}${suffixes[size]} {b}, {a}`,
      operands: { a: use(GPR[size]), b: use(GPR[size]) },
      memoryBytes: size,
      doc,
      run: ({ a, b }, cpu) => void compute(cpu, size * 8, a, b),
    })),
    immediate: family(sizes, (size) => ({
      ...setsFlags,
      asm: `${name}${suffixes[size]} \${i}, {b}`,
      operands: { b: use(GPR[size]), i: immediateFor(size) },
      memoryBytes: size,
      doc,
      run: ({ b, i }, cpu) => void compute(cpu, size * 8, b, i),
    })),
  };
}

export const cmp = comparison('cmp', 'Sets the flags from the second operand minus the first.', difference);
export const test = comparison('test', 'Sets the flags from the bits that both operands have.', conjunction);

export const bt = family(wordSizes, (size) => ({
  ...spoilsFlags,
  asm: `bt${suffixes[size]} {n}, {a}`,
  operands: { a: use(GPR[size]), n: use(GPR[size]) },
  doc: 'Copies the numbered bit of the second operand to the carry flag.',
  definedFlags: CARRY,
  run({ a, n }, cpu) {
    cpu.flags = Number((a >> (n % BigInt(size * 8))) & 1n);
  },
}));

export const neg = family(wordSizes, (size) => ({
  ...setsFlags,
  asm: `neg${suffixes[size]} {d}`,
  operands: tied(size),
  doc: 'Negates an integer.',
  run: ({ a }, cpu) => difference(cpu, size * 8, 0n, a),
}));

export const not = family(wordSizes, (size) => ({
  asm: `not${suffixes[size]} {d}`,
  operands: tied(size),
  doc: 'Inverts every bit.',
  lanes: 'scalar',
  run: ({ a }) => wrap(size * 8, ~a),
}));

export const lea = family(wordSizes, (size) => ({
  asm: `lea${suffixes[size]} {from}, {d}`,
  operands: { d: def(GPR[size]), from: memory },
  doc: 'Computes base + index * scale + offset, without touching memory or the flags.',
  lanes: 'scalar',
  run: ({ from }) => wrap(size * 8, from),
}));

export const imul: BinaryForms = {
  register: family(wordSizes, (size) => ({
    ...spoilsFlags,
    ...commutative,
    asm: `imul${suffixes[size]} {b}, {d}`,
    operands: { ...tied(size), b: use(GPR[size]) },
    memoryBytes: size,
    doc: 'Multiplies, keeping the low half of the product.',
    run: ({ a, b }) => wrap(size * 8, a * b),
  })),
  immediate: family(wordSizes, (size) => ({
    ...spoilsFlags,
    asm: `imul${suffixes[size]} \${i}, {b}, {d}`,
    operands: { d: def(GPR[size]), b: use(GPR[size]), i: immediateFor(size) },
    memoryBytes: size,
    doc: 'Multiplies by a constant, keeping the low half of the product.',
    run: ({ b, i }) => wrap(size * 8, b * i),
  })),
};

export const multiplyWide = family([true, false], (signed) => ({
  ...spoilsFlags,
  asm: `${signed ? 'imulq' : 'mulq'} {b}`,
  operands: {
    high: def(GPR[8], { fixed: RDX }),
    low: def(GPR[8], { fixed: RAX }),
    a: use(GPR[8], { fixed: RAX }),
    b: use(GPR[8]),
  },
  memoryBytes: 8,
  doc: `Multiplies %rax by the operand, ${signed ? 'signed' : 'unsigned'}, giving all 128 bits in %rdx:%rax.`,
  run({ a, b }) {
    const product = interpret(64, wrap(64, a), signed) * interpret(64, wrap(64, b), signed);
    return { high: wrap(64, product >> 64n), low: wrap(64, product) };
  },
}));

export const spreadSign = family(wordSizes, (size) => ({
  asm: size === 4 ? 'cltd' : 'cqto',
  operands: { d: def(GPR[size], { fixed: RDX }), a: use(GPR[size], { fixed: RAX }) },
  doc: `Fills ${GPR[size].spell(RDX)} with the sign of ${GPR[size].spell(RAX)}, ready for a signed division.`,
  lanes: 'scalar',
  run: ({ a }) => wrap(size * 8, toSigned(size * 8, a) >> 64n),
}));

const divisionDoc = (signed: boolean, low: string, high: string): string =>
  `Divides ${high}:${low} by the operand, ${signed ? 'signed' : 'unsigned'}: quotient to ${low}, remainder to ${high}.`;

function division(signed: boolean): Family<Size> {
  return family(wordSizes, (size) => ({
    ...spoilsFlags,
    asm: `${signed ? 'idiv' : 'div'}${suffixes[size]} {b}`,
    operands: {
      quotient: def(GPR[size], { fixed: RAX }),
      remainder: def(GPR[size], { fixed: RDX }),
      low: use(GPR[size], { fixed: RAX }),
      high: use(GPR[size], { fixed: RDX }),
      b: use(GPR[size]),
    },
    doc: divisionDoc(signed, GPR[size].spell(RAX), GPR[size].spell(RDX)),
    effect: 'other',
    run({ low, high, b }, cpu) {
      const width = size * 8;
      const dividend = interpret(2 * width, (wrap(width, high) << BigInt(width)) | wrap(width, low), signed);
      const divisor = interpret(width, wrap(width, b), signed);
      if (divisor === 0n) cpu.trap('Division by zero');
      if (!fits(width, dividend / divisor, signed)) cpu.trap('The quotient overflows');
      return { quotient: wrap(width, dividend / divisor), remainder: wrap(width, dividend % divisor) };
    },
  }));
}

export const idiv = division(true);
export const div = division(false);

export interface ShiftForms {
  readonly immediate: Family<Size>;
  readonly byCl: Family<Size>;
  /** BMI2's form, with any register for the count. */
  readonly free?: Family<Size>;
}

function shift(name: string, action: string, compute: (width: number, a: bigint, n: bigint) => bigint): ShiftForms {
  const shifted = (size: Size, value: bigint, count: bigint): bigint =>
    wrap(size * 8, compute(size * 8, wrap(size * 8, value), count % BigInt(size * 8)));
  const inPlace = (count: string, isImmediate: boolean): Family<Size> =>
    family(wordSizes, (size) => ({
      ...spoilsFlags,
      asm: `${name}${suffixes[size]} ${count}, {d}`,
      operands: { ...tied(size), n: isImmediate ? immediate([1, 7, size * 8 - 1]) : use(GPR[1], { fixed: RCX }) },
      doc: `${action}.`,
      run: ({ a, n }) => shifted(size, a, n),
    }));
  const free = (): Family<Size> =>
    family(wordSizes, (size) => ({
      asm: `${name}x${suffixes[size]} {n}, {b}, {d}`,
      operands: { d: def(GPR[size]), b: use(GPR[size]), n: use(GPR[size]) },
      memoryBytes: size,
      level: 'v3',
      doc: `${action}, and leaves the flags alone.`,
      lanes: 'scalar',
      run: ({ b, n }) => shifted(size, b, n),
    }));
  return { immediate: inPlace(`\${n}`, true), byCl: inPlace('{n}', false), free: name === 'rol' ? undefined : free() };
}

export const shl = shift('shl', 'Shifts left', (_, a, n) => a << n);
export const shr = shift('shr', 'Shifts right, filling with zeros', (_, a, n) => a >> n);
export const sar = shift('sar', 'Shifts right, filling with the sign', (width, a, n) => toSigned(width, a) >> n);
export const rol = shift('rol', 'Rotates left', (width, a, n) => funnelShiftLeft(width, a, a, n));

export const bswap = family(wordSizes, (size) => ({
  asm: `bswap${suffixes[size]} {d}`,
  operands: tied(size),
  doc: 'Reverses the order of the bytes.',
  lanes: 'scalar',
  run: ({ a }) => reversePieces(size * 8, a, 8),
}));

function bitOperation(
  name: string,
  doc: string,
  compute: (width: number, b: bigint) => bigint | number,
  level?: 'v3',
): Family<Size> {
  return family(wordSizes, (size) => ({
    ...spoilsFlags,
    asm: `${name}${suffixes[size]} {b}, {d}`,
    operands: { d: def(GPR[size]), b: use(GPR[size]) },
    memoryBytes: size,
    level,
    doc,
    run: ({ b }) => wrap(size * 8, BigInt(compute(size * 8, wrap(size * 8, b)))),
  }));
}

export const popcnt = bitOperation('popcnt', 'Counts the bits that are set.', (_, b) => countOnes(b));
export const lzcnt = bitOperation('lzcnt', 'Counts the leading zero bits.', countLeadingZeros, 'v3');
export const tzcnt = bitOperation('tzcnt', 'Counts the trailing zero bits.', countTrailingZeros, 'v3');
export const blsr = bitOperation('blsr', 'Clears the lowest set bit.', (_, b) => b & (b - 1n), 'v3');
export const blsmsk = bitOperation(
  'blsmsk',
  'Sets every bit up to the lowest that is set.',
  (_, b) => b ^ (b - 1n),
  'v3',
);
export const blsi = bitOperation('blsi', 'Keeps only the lowest set bit.', (_, b) => b & -b, 'v3');

function bitScan(name: string, which: string, find: (width: number, b: bigint) => number): Family<Size> {
  return family(wordSizes, (size) => ({
    ...spoilsFlags,
    asm: `${name}${suffixes[size]} {b}, {d}`,
    operands: { ...tied(size), b: use(GPR[size]) },
    memoryBytes: size,
    level: 'v2',
    doc: `Finds the position of the ${which} set bit. If there is none, the destination keeps its value.`,
    mayKeepDestination: true,
    run: ({ a, b }) => (wrap(size * 8, b) === 0n ? a : BigInt(find(size * 8, wrap(size * 8, b)))),
  }));
}

export const bsf = bitScan('bsf', 'lowest', countTrailingZeros);
export const bsr = bitScan('bsr', 'highest', (width, b) => width - 1 - countLeadingZeros(width, b));

export const andn = family(wordSizes, (size) => ({
  ...spoilsFlags,
  asm: `andn${suffixes[size]} {b}, {a}, {d}`,
  operands: { d: def(GPR[size]), a: use(GPR[size]), b: use(GPR[size]) },
  memoryBytes: size,
  level: 'v3',
  doc: 'Keeps the bits of the first operand that are clear in the second.',
  run: ({ a, b }) => wrap(size * 8, ~a & b),
}));
