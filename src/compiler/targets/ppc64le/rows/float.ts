/** Floating point, scalar and vector, and moves between the register files. */
import { mapLanes, repeatLane } from '../../../codegen/lanes';
import type { RegisterClass } from '../../../codegen/registers';
import { def, use } from '../../../codegen/row';
import {
  floatAbs,
  floatAdd,
  floatCompare,
  floatConvert,
  floatCopySign,
  floatDiv,
  floatFma,
  floatIsNaN,
  floatIsSignalling,
  floatMaxNum,
  floatMinNum,
  floatMul,
  floatNeg,
  floatRound,
  floatSqrt,
  floatSub,
  floatToIntSaturating,
  type IeeeFormat,
  interpret,
  intToFloat,
  minValue,
  type RoundingMode,
} from '../../../ir/arithmetic';
import type { FloatPredicate } from '../../../ir/opcodes';
import { FPR, GPR, VSF, VSX } from '../registers';
import { commutes, type Extras, operation, type PowerRow, power9, row, s32, u32, u64 } from './define';

/** Like a conversion, but a signalling NaN stays one. */
export function widenSingle(bits: bigint): bigint {
  const wide = floatConvert('float', 'double', bits);
  return floatIsSignalling('float', bits) ? wide & ~(1n << 51n) : wide;
}

/** Picks the bits of a float out of double format, without rounding. */
export function narrowSingle(bits: bigint): bigint {
  const exponent = (bits >> 52n) & 0x7ffn;
  const top = (u64(bits) >> 62n) << 30n;
  if (exponent > 896n) return top | BigInt.asUintN(30, bits >> 29n);
  return (top & 0x8000_0000n) | (((1n << 52n) | BigInt.asUintN(52, bits)) >> (926n - exponent));
}

type Compute = (format: IeeeFormat, ...inputs: bigint[]) => bigint;

const toSingle = (bits: bigint): bigint => floatConvert('double', 'float', bits);
const roundToSingle = (bits: bigint): bigint => widenSingle(toSingle(bits));

const double = (name: string, arity: number, doc: string, compute: Compute, extras?: Extras) =>
  operation(name, name.startsWith('xs') ? VSF : FPR, arity, doc, (...inputs) => compute('double', ...inputs), extras);

/** A double has enough bits for rounding twice to do no harm, but in a fused operation. */
function single(name: string, arity: number, doc: string, compute: Compute, extras?: Extras) {
  const run = (...inputs: bigint[]) =>
    inputs.every((input) => roundToSingle(input) === input)
      ? widenSingle(compute('float', ...inputs.map(toSingle)))
      : roundToSingle(compute('double', ...inputs));
  return operation(name, FPR, arity, doc, run, extras);
}

const lanewise = (
  name: string,
  bits: number,
  arity: number,
  doc: string,
  compute: (...lanes: bigint[]) => bigint,
  extras?: Extras,
) =>
  operation(name, VSX, arity, doc, (...inputs) => mapLanes({ bits, signed: false }, 128, inputs, compute), {
    laneBits: bits,
    ...extras,
  });

/** `%` in the name stands for `sp` or `dp`. */
const vectors = (name: string, arity: number, doc: string, compute: Compute, extras?: Extras) => ({
  v4f32: lanewise(
    name.replace('%', 'sp'),
    32,
    arity,
    `${doc}, in each of four floats.`,
    (...lanes) => compute('float', ...lanes),
    extras,
  ),
  v2f64: lanewise(
    name.replace('%', 'dp'),
    64,
    arity,
    `${doc}, in each of two doubles.`,
    (...lanes) => compute('double', ...lanes),
    extras,
  ),
});

const scalars = (name: string, arity: number, doc: string, compute: Compute, extras?: Extras) => ({
  f32: single(`${name}s`, arity, `${doc}, in single precision.`, compute, extras),
  f64: double(name, arity, `${doc}, in double precision.`, compute, extras),
});

const rounded = (name: string, arity: number, doc: string, compute: Compute, extras?: Extras) => ({
  ...scalars(`f${name}`, arity, doc, compute, extras),
  ...vectors(`xv${name}%`, arity, doc, compute, extras),
});

/** An operation that needs no rounding, so one scalar instruction serves both sizes. */
function exact(scalarName: string, vectorName: string, arity: number, doc: string, compute: Compute) {
  const scalar = double(scalarName, arity, `${doc}.`, compute);
  return { f32: scalar, f64: scalar, ...vectors(vectorName, arity, doc, compute) };
}

const rounding = (scalarName: string, suffix: string, how: string, mode: RoundingMode) =>
  exact(scalarName, `xvr%i${suffix}`, 1, `Rounds to a whole number, ${how}`, (format, a) =>
    floatRound(format, a, mode),
  );

/** A signalling NaN gives a NaN, as IEEE 754-2008 has it. */
const unlessSignalling =
  (choose: Compute): Compute =>
  (format, a, b) =>
    floatIsSignalling(format, a) || floatIsSignalling(format, b) ? floatAdd(format, a, b) : choose(format, a, b);

/** By generic operation and type. */
export const floatRows = {
  fadd: rounded('add', 2, 'Adds', floatAdd, commutes),
  fsub: rounded('sub', 2, 'Subtracts', floatSub),
  fmul: rounded('mul', 2, 'Multiplies', floatMul, commutes),
  fdiv: rounded('div', 2, 'Divides', floatDiv, { cost: 10 }),
  sqrt: rounded('sqrt', 1, 'Takes the square root', floatSqrt, { cost: 12 }),
  fneg: exact('fneg', 'xvneg%', 1, 'Flips the sign', floatNeg),
  fabs: exact('fabs', 'xvabs%', 1, 'Clears the sign', floatAbs),
  minnum: exact('xsmindp', 'xvmin%', 2, 'Takes the smaller, ignoring a quiet NaN', unlessSignalling(floatMinNum)),
  maxnum: exact('xsmaxdp', 'xvmax%', 2, 'Takes the larger, ignoring a quiet NaN', unlessSignalling(floatMaxNum)),
  floor: rounding('frim', 'm', 'down', 'down'),
  ceil: rounding('frip', 'p', 'up', 'up'),
  ftrunc: rounding('friz', 'z', 'towards zero', 'zero'),
  round: rounding('frin', '', 'with halves away from zero', 'away'),
  rint: rounding('xsrdpic', 'c', 'by the current rounding mode, which at first takes halves to even', 'even'),
} as const;

export const copySign = exact(
  'fcpsgn',
  'xvcpsgn%',
  2,
  'Gives the last operand the sign of the one before',
  (format, sign, magnitude) => floatCopySign(format, magnitude, sign),
);

/** These take [a, b, c]. A vector one overwrites `c`, or in its `m` form `a`. */
function fused(name: string, doc: string, compute: Compute) {
  const form = (letter: string, tiedTo: string, sources: string, role: string) => {
    const make = (format: IeeeFormat, bits: number, suffix: string) =>
      lanewise(
        '',
        bits,
        3,
        `${doc}, in each lane. The result replaces ${role}.`,
        (...lanes) => compute(format, ...lanes),
        {
          ...commutes,
          asm: `xv${name}${letter}${suffix} {d}, ${sources}`,
          operands: { d: def(VSX, { tiedTo }), a: use(VSX), b: use(VSX), c: use(VSX) },
        },
      );
    return { v4f32: make('float', 32, 'sp'), v2f64: make('double', 64, 'dp') };
  };
  return {
    scalar: scalars(`f${name}`, 3, doc, compute),
    intoAddend: form('a', 'c', '{a}, {b}', 'the addend'),
    intoFactor: form('m', 'a', '{b}, {c}', 'a factor'),
  };
}

export const multiplyAdd = fused('madd', 'Multiplies and adds, rounding once', floatFma);
export const multiplySubtract = fused('msub', 'Multiplies and subtracts, rounding once', (format, a, b, c) =>
  floatFma(format, a, b, floatNeg(format, c)),
);

const comparison = (name: string, what: string, predicate: FloatPredicate) =>
  vectors(`xvcmp${name}%`, 2, `Gives all ones for "${what}" and otherwise zero`, (format, a, b) =>
    floatCompare(predicate, format, a, b) ? -1n : 0n,
  );

export const floatComparisons = {
  oeq: comparison('eq', 'equal', 'oeq'),
  ogt: comparison('gt', 'greater', 'ogt'),
  oge: comparison('ge', 'greater or equal', 'oge'),
} as const;

const unary = (
  name: string,
  to: RegisterClass,
  from: RegisterClass,
  doc: string,
  compute: (a: bigint) => bigint,
  extras?: Extras,
) =>
  row({
    asm: `${name} {d}, {a}`,
    operands: { d: def(to), a: use(from) },
    doc,
    lanes: 'scalar',
    run: ({ a }) => compute(BigInt.asUintN(8 * from.bytes, a)),
    ...extras,
  });

export const fmr = unary('fmr', FPR, FPR, 'Copies a floating-point register.', (a) => a);
export const frsp = unary('frsp', FPR, FPR, 'Rounds a double to single precision.', roundToSingle);
export const floatZero = row({
  asm: 'xxlxor {d}, {d}, {d}',
  operands: { d: def(VSF) },
  doc: 'Makes zero.',
  lanes: 'scalar',
  run: () => 0n,
});

export const mtvsrd = unary('mtvsrd', VSF, GPR, 'Moves a doubleword to the upper half of a vector register.', (a) => a);
export const mtvsrwz = unary(
  'mtvsrwz',
  VSF,
  GPR,
  'Moves a word, extended with zeros, to the upper half of a vector register.',
  u32,
);
export const mtvsrwa = unary(
  'mtvsrwa',
  VSF,
  GPR,
  'Moves a word, with its sign extended, to the upper half of a vector register.',
  s32,
);
export const mfvsrd = unary('mfvsrd', GPR, VSF, 'Reads the upper half of a vector register.', (a) => a);
export const mfvsrwz = unary('mfvsrwz', GPR, VSF, 'Reads the low word of the upper half of a vector register.', u32);
export const mfvsrld = unary('mfvsrld', GPR, VSX, 'Reads the lower half of a vector register.', u64, {
  ...power9,
  lanes: 'sensitive',
});
export const mtvsrws = unary('mtvsrws', VSX, GPR, 'Copies a word to every lane.', (a) => repeatLane(u32(a), 32, 4), {
  ...power9,
  lanes: 'independent',
  symmetric: true,
});
export const mtvsrdd = row({
  asm: 'mtvsrdd {d}, {a}, {b}',
  operands: { d: def(VSX), a: use(GPR), b: use(GPR) },
  doc: 'Makes a vector of two doublewords, the upper one first.',
  lanes: 'sensitive',
  power9: true,
  run: ({ a, b }) => (a << 64n) | u64(b),
});

/** POWER8 leaves the lower word undefined, and no rule reads it. */
const inBothWords = (word: bigint): bigint => repeatLane(u32(word), 32, 2);

export const xscvdpspn = unary(
  'xscvdpspn',
  VSF,
  VSF,
  'Puts a float from double format into the top word of a register.',
  (a) => inBothWords(narrowSingle(a)),
);
export const xscvspdpn = unary(
  'xscvspdpn',
  VSF,
  VSF,
  'Widens the float in the top word of a register to double format.',
  (a) => widenSingle(a >> 32n),
);

function truncate(format: IeeeFormat, bits: bigint, width: number, signed: boolean): bigint {
  return floatIsNaN(format, bits) ? minValue(width, signed) : floatToIntSaturating(format, bits, width, signed);
}

function conversions(signed: boolean) {
  const [letter, u, kind] = signed ? ['s', '', 'signed'] : ['u', 'u', 'unsigned'];
  const toFloat = (format: IeeeFormat, width: number) => (a: bigint) => intToFloat(format, interpret(width, a, signed));
  const toInt = (format: IeeeFormat, width: number) => (a: bigint) => truncate(format, a, width, signed);
  return {
    toFloat: {
      f32: unary(`fcfid${u}s`, FPR, FPR, `Converts one ${kind} doubleword to a float.`, (a) =>
        widenSingle(toFloat('float', 64)(a)),
      ),
      f64: unary(`fcfid${u}`, FPR, FPR, `Converts one ${kind} doubleword to a double.`, toFloat('double', 64)),
      v4f32: lanewise(`xvcv${letter}xwsp`, 32, 1, `Converts ${kind} words to floats.`, toFloat('float', 32)),
      v2f64: lanewise(`xvcv${letter}xddp`, 64, 1, `Converts ${kind} doublewords to doubles.`, toFloat('double', 64)),
    },
    toInt: {
      i32: unary(`xscvdp${letter}xws`, VSF, VSF, `Truncates to one ${kind} word, saturating.`, (a) =>
        inBothWords(toInt('double', 32)(a)),
      ),
      i64: unary(
        `xscvdp${letter}xds`,
        VSF,
        VSF,
        `Truncates to one ${kind} doubleword, saturating.`,
        toInt('double', 64),
      ),
      v4i32: lanewise(
        `xvcvsp${letter}xws`,
        32,
        1,
        `Truncates floats to ${kind} words, saturating.`,
        toInt('float', 32),
      ),
      v2i64: lanewise(
        `xvcvdp${letter}xds`,
        64,
        1,
        `Truncates doubles to ${kind} doublewords, saturating.`,
        toInt('double', 64),
      ),
    },
  };
}

export const signedConversions = conversions(true);
export const unsignedConversions = conversions(false);

const fromOddWords = (name: string, doc: string, convert: (word: bigint) => bigint): PowerRow =>
  lanewise(name, 64, 1, doc, (a) => convert(a >> 32n));
const toOddWords = (name: string, doc: string, convert: (lane: bigint) => bigint): PowerRow =>
  lanewise(name, 64, 1, doc, (a) => inBothWords(convert(a)));

export const xvcvspdp = fromOddWords('xvcvspdp', 'Widens the floats in lanes 1 and 3 to doubles.', (word) =>
  floatConvert('float', 'double', word),
);
export const xvcvsxwdp = fromOddWords('xvcvsxwdp', 'Converts the signed words in lanes 1 and 3 to doubles.', (word) =>
  intToFloat('double', s32(word)),
);
export const xvcvdpsp = toOddWords('xvcvdpsp', 'Rounds two doubles to floats, in lanes 1 and 3.', toSingle);
export const xvcvdpsxws = toOddWords('xvcvdpsxws', 'Truncates two doubles to signed words, in lanes 1 and 3.', (lane) =>
  truncate('double', lane, 32, true),
);
