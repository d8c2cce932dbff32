/** Floating point, scalar and packed, and conversions. */
import { joinLanes, mapLanes, splitLanes } from '../../../codegen/lanes';
import { def, use } from '../../../codegen/row';
import {
  FloatOutcome,
  fits,
  floatAdd,
  floatCompare,
  floatConvert,
  floatDiv,
  floatFma,
  floatIsNaN,
  floatMul,
  floatNeg,
  floatOutcome,
  floatRound,
  floatSqrt,
  floatSub,
  floatToInt,
  formatShapes,
  type IeeeFormat,
  intToFloat,
  type RoundingMode,
  signBit,
  toSigned,
  wrap,
} from '../../../ir/arithmetic';
import type { FloatPredicate } from '../../../ir/opcodes';
import { F32, F64, GPR, type Size, XMM } from '../registers';
import { family, suffixes, tableOf, wordSizes } from './family';
import { ALL_FLAGS, CARRY, PARITY, ZERO } from './flags';
import {
  bitsOf,
  classFor,
  encoded,
  encodings,
  noMemoryForm,
  only128,
  onlyVex,
  unary,
  type VectorDefinition,
  type VectorFamily,
  vector,
} from './vector-family';

/** Packed or scalar, single or double: the ending of the mnemonic. */
export type FloatKind = 'ps' | 'pd' | 'ss' | 'sd';
export type ByKind = Readonly<Record<FloatKind, VectorFamily>>;

const scalarKinds = ['ss', 'sd'] as const;
const floatKinds: readonly FloatKind[] = ['ps', 'pd', ...scalarKinds];

const kinds = {
  ps: { format: 'float', bits: 32, place: 'full', noun: 'lanes of floats' },
  pd: { format: 'double', bits: 64, place: 'full', noun: 'lanes of doubles' },
  ss: { format: 'float', bits: 32, place: F32, noun: 'floats' },
  sd: { format: 'double', bits: 64, place: F64, noun: 'doubles' },
} as const;

type LaneCompute = (format: IeeeFormat, ...lanes: bigint[]) => bigint;

/** A NaN that x86 makes from numbers has its sign set. */
function withOwnNaN(compute: LaneCompute): LaneCompute {
  return (format, ...lanes) => {
    const result = compute(format, ...lanes);
    const isFresh = floatIsNaN(format, result) && !lanes.some((lane) => floatIsNaN(format, lane));
    return isFresh ? result | formatShapes[format].signBit : result;
  };
}

function overLanes(kind: FloatKind, total: number, inputs: readonly bigint[], compute: LaneCompute): bigint {
  const { format, bits, place } = kinds[kind];
  return mapLanes({ bits, signed: false }, place === 'full' ? total : bits, inputs, (...lanes) =>
    compute(format, ...lanes),
  );
}

function common(stem: string, kind: FloatKind, doc: string) {
  const { place, noun } = kinds[kind];
  const isPacked = place === 'full';
  return {
    name: stem + kind,
    doc: doc.replace('values', noun),
    d: place,
    b: place,
    encodings: isPacked ? encodings : only128,
    lanes: isPacked ? 'independent' : 'scalar',
  } as const;
}

function arithmetic(stem: string, doc: string, compute: LaneCompute, options?: Partial<VectorDefinition>): ByKind {
  return tableOf(floatKinds, (kind) =>
    vector({
      ...common(stem, kind, doc),
      a: kinds[kind].place,
      compute: ({ a, b }, total) => overLanes(kind, total, [a, b], compute),
      ...options,
      ...(options?.encodings && kinds[kind].place !== 'full' && { encodings: ['vex128'] }),
    }),
  );
}

export const fadd = arithmetic('add', 'Adds values.', withOwnNaN(floatAdd), { commutes: true });
export const fsub = arithmetic('sub', 'Subtracts values.', withOwnNaN(floatSub));
export const fmul = arithmetic('mul', 'Multiplies values.', withOwnNaN(floatMul), { commutes: true });
export const fdiv = arithmetic('div', 'Divides values.', withOwnNaN(floatDiv), { cost: 8 });
export const fmin = arithmetic(
  'min',
  'Keeps the lesser of values. If they are equal or either is a NaN, it gives the first operand.',
  (format, a, b) => (floatCompare('olt', format, a, b) ? a : b),
);
export const fmax = arithmetic(
  'max',
  'Keeps the greater of values. If they are equal or either is a NaN, it gives the first operand.',
  (format, a, b) => (floatCompare('ogt', format, a, b) ? a : b),
);

function comparison(name: string, predicate: FloatPredicate, meaning: string, options?: Partial<VectorDefinition>) {
  return arithmetic(
    `cmp${name}`,
    `Compares values, giving all ones where ${meaning}, and zero elsewhere.`,
    (format, a, b) => (floatCompare(predicate, format, a, b) ? -1n : 0n),
    options,
  );
}

export const equal = comparison('eq', 'oeq', 'they are equal', { commutes: true });
export const unequal = comparison('neq', 'une', 'they are not equal', { commutes: true });
export const unordered = comparison('unord', 'uno', 'either is a NaN', { commutes: true });

/** The other predicates are these with the operands exchanged. */
export const fcmp: Partial<Record<FloatPredicate, ByKind>> = {
  oeq: equal,
  olt: comparison('lt', 'olt', 'the second operand is less than the first'),
  ole: comparison('le', 'ole', 'the second operand is at most the first'),
  uno: unordered,
  une: unequal,
  uge: comparison('nlt', 'uge', 'the second operand is not less than the first'),
  ugt: comparison('nle', 'ugt', 'the second operand is not at most the first'),
  ord: comparison('ord', 'ord', 'neither is a NaN', { commutes: true }),
};

export const vexFcmp: Partial<Record<FloatPredicate, ByKind>> = {
  ...fcmp,
  ueq: comparison('eq_uq', 'ueq', 'they are equal or either is a NaN', { commutes: true, encodings: onlyVex }),
  one: comparison('neq_oq', 'one', 'they are different numbers', { commutes: true, encodings: onlyVex }),
};

/** The scalar forms keep the rest of `a`, so they wait for it. Rules give them an `a` that is ready anyway. */
function unaryArithmetic(
  stem: string,
  doc: string,
  compute: (format: IeeeFormat, lane: bigint, immediate: bigint) => bigint,
  options: Partial<VectorDefinition>,
): ByKind {
  return tableOf(floatKinds, (kind) =>
    vector({
      ...common(stem, kind, doc),
      a: kinds[kind].place === 'full' ? undefined : kinds[kind].place,
      compute: ({ b, i }, total) => overLanes(kind, total, [b], (format, lane) => compute(format, lane, i)),
      ...options,
    }),
  );
}

/** In the order of their encoding. Adding 8 keeps the inexact exception quiet. */
export const roundingModes: readonly RoundingMode[] = ['even', 'down', 'up', 'zero'];

const squareRoot = withOwnNaN(floatSqrt);

export const fsqrt = unaryArithmetic('sqrt', 'Takes the square root of values.', (format, b) => squareRoot(format, b), {
  cost: 10,
});
export const fround = unaryArithmetic(
  'round',
  'Rounds values to whole numbers: 8 to the nearest, 9 down, 10 up, 11 towards zero, 12 by the current mode.',
  (format, b, mode) => floatRound(format, b, roundingModes[Number(mode & 3n)]),
  { i: [8, 9, 10, 11, 12], cost: 2 },
);

const outcomeFlags: Readonly<Record<number, number>> = {
  [FloatOutcome.equal]: ZERO,
  [FloatOutcome.greater]: 0,
  [FloatOutcome.less]: CARRY,
  [FloatOutcome.unordered]: ZERO | PARITY | CARRY,
};

export const ucomi = tableOf(scalarKinds, (kind) =>
  family(only128, (encoding) => {
    const { format, bits, place, noun } = kinds[kind];
    return {
      ...encoded(encoding, `ucomi${kind} {b}, {a}`),
      operands: { a: use(place), b: use(place) },
      memoryBytes: bits / 8,
      doc: `Compares ${noun}, setting the flags as for unsigned integers. A NaN sets zero, parity and carry.`,
      lanes: 'scalar',
      flags: 'writes',
      definedFlags: ALL_FLAGS,
      run({ a, b }, cpu) {
        cpu.flags = outcomeFlags[floatOutcome(format, wrap(bits, a), wrap(bits, b))];
      },
    };
  }),
);

export type FusedName = 'fmadd' | 'fmsub' | 'fnmadd' | 'fnmsub';
/** The digits number the operands that are multiplied and added: 1 is `a`, which is overwritten, 2 is `c`, 3 is `b`. */
export type FusedOrder = '132' | '213' | '231';

function fused(name: FusedName, order: FusedOrder, kind: FloatKind): VectorFamily {
  const negateIf = (wanted: boolean, format: IeeeFormat, lane: bigint): bigint =>
    wanted && !floatIsNaN(format, lane) ? floatNeg(format, lane) : lane;
  const compute = withOwnNaN((format, x, y, z) =>
    floatFma(format, negateIf(name[1] === 'n', format, x), y, negateIf(name.endsWith('sub'), format, z)),
  );
  const { place, noun } = kinds[kind];
  return family(place === 'full' ? onlyVex : ['vex128'], (encoding) => {
    const registers = place === 'full' ? classFor(encoding) : place;
    const sources = [...order].map((digit) => ['a', 'c', 'b'][Number(digit) - 1]);
    const formula = `${name[1] === 'n' ? '-' : ''}x * y ${name.endsWith('sub') ? '-' : '+'} z`;
    return {
      ...encoded(encoding, `${name}${order}${kind} {b}, {c}, {d}`),
      operands: { d: def(registers, { tiedTo: 'a' }), a: use(registers), c: use(registers), b: use(registers) },
      memoryBytes: registers.bytes,
      doc: `Computes ${formula} on ${noun}, rounding once. The digits say which operands those are, counted from the right.`,
      lanes: place === 'full' ? 'independent' : 'scalar',
      commutes: [sources[0], sources[1]],
      run: (inputs) =>
        overLanes(
          kind,
          bitsOf(encoding),
          sources.map((source) => inputs[source]),
          compute,
        ),
    };
  });
}

export const fma = tableOf<FusedName, Record<FusedOrder, ByKind>>(['fmadd', 'fmsub', 'fnmadd', 'fnmsub'], (name) =>
  tableOf<FusedOrder, ByKind>(['132', '213', '231'], (order) =>
    tableOf(floatKinds, (kind) => fused(name, order, kind)),
  ),
);

/** What does not fit becomes the least integer. */
function truncate(format: IeeeFormat, lane: bigint, width: number): bigint {
  const whole = floatToInt(format, lane);
  return whole !== undefined && fits(width, whole, true) ? wrap(width, whole) : signBit(width);
}

const scalarConversion = { encodings: only128, lanes: 'scalar', cost: 2 } as const;

export const cvtsi2s = tableOf(scalarKinds, (kind) =>
  tableOf(wordSizes, (size: Size) =>
    vector({
      ...scalarConversion,
      name: `cvtsi2${kind}${suffixes[size]}`,
      doc: `Converts a signed ${size * 8}-bit integer to a ${kinds[kind].format}.`,
      d: kinds[kind].place,
      a: kinds[kind].place,
      b: GPR[size],
      compute: ({ b }) => intToFloat(kinds[kind].format, toSigned(size * 8, b)),
    }),
  ),
);

export const cvtts2si = tableOf(scalarKinds, (kind) =>
  tableOf(wordSizes, (size: Size) =>
    vector({
      ...scalarConversion,
      name: `cvtt${kind}2si`,
      doc: `Converts a ${kinds[kind].format} to a signed integer, rounding towards zero.`,
      d: GPR[size],
      b: kinds[kind].place,
      compute: ({ b }) => truncate(kinds[kind].format, wrap(kinds[kind].bits, b), size * 8),
    }),
  ),
);

export const cvtss2sd = vector({
  ...scalarConversion,
  name: 'cvtss2sd',
  doc: 'Converts a float to a double.',
  d: F64,
  a: F32,
  b: F32,
  compute: ({ b }) => floatConvert('float', 'double', wrap(32, b)),
});

export const cvtsd2ss = vector({
  ...scalarConversion,
  name: 'cvtsd2ss',
  doc: 'Rounds a double to a float.',
  d: F32,
  a: F64,
  b: F64,
  compute: ({ b }) => floatConvert('double', 'float', wrap(64, b)),
});

function conversion(name: string, doc: string, from: number, to: number, convert: (lane: bigint) => bigint) {
  const widening = { b: XMM, memoryBytes: (bits: number) => bits / 16, cost: 2 };
  const narrowing = { d: XMM, ...noMemoryForm, cost: 2 };
  return vector({
    ...unary,
    ...(from < to && widening),
    ...(from > to && narrowing),
    name,
    doc,
    lanes: from === to ? 'independent' : 'sensitive',
    compute: ({ b }, total) => joinLanes(splitLanes(b, from, total / Math.max(from, to)).map(convert), to),
  });
}

export const cvtdq2ps = conversion('cvtdq2ps', 'Converts signed 32-bit lanes to floats.', 32, 32, (lane) =>
  intToFloat('float', toSigned(32, lane)),
);
export const cvtdq2pd = conversion('cvtdq2pd', 'Converts the low signed 32-bit lanes to doubles.', 32, 64, (lane) =>
  intToFloat('double', toSigned(32, lane)),
);
export const cvtps2pd = conversion('cvtps2pd', 'Converts the low floats to doubles.', 32, 64, (lane) =>
  floatConvert('float', 'double', lane),
);
export const cvtpd2ps = conversion('cvtpd2ps', 'Rounds doubles to floats, in the low lanes.', 64, 32, (lane) =>
  floatConvert('double', 'float', lane),
);
export const cvttps2dq = conversion(
  'cvttps2dq',
  'Converts floats to signed 32-bit lanes, rounding towards zero.',
  32,
  32,
  (lane) => truncate('float', lane, 32),
);
export const cvttpd2dq = conversion(
  'cvttpd2dq',
  'Converts doubles to signed 32-bit integers in the low lanes, rounding towards zero.',
  64,
  32,
  (lane) => truncate('double', lane, 32),
);
