/** Floating-point arithmetic, scalar and vector. */
import { mapLanes } from '../../../codegen/lanes';
import { def, use } from '../../../codegen/row';
import {
  floatAbs,
  floatAdd,
  floatCompare,
  floatConvert,
  floatCopySign,
  floatDiv,
  floatFma,
  floatIsSignalling,
  floatMaxNum,
  floatMinNum,
  floatMul,
  floatNeg,
  floatRound,
  floatSqrt,
  floatSub,
  formatShapes,
  type IeeeFormat,
  type RoundingMode,
} from '../../../ir/arithmetic';
import type { FloatPredicate } from '../../../ir/opcodes';
import { FPR, VSF, VSX } from '../registers';
import { commutes, type Extras, operation, u64 } from './define';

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

export const vectorFormats = [
  { format: 'float', bits: 32, suffix: 'sp' },
  { format: 'double', bits: 64, suffix: 'dp' },
] as const;

export function exponentField(format: IeeeFormat, bits: bigint): bigint {
  const { infinity, fractionBits } = formatShapes[format];
  return (bits & infinity) >> BigInt(fractionBits);
}

export type Compute = (format: IeeeFormat, ...inputs: bigint[]) => bigint;

export const toSingle = (bits: bigint): bigint => floatConvert('double', 'float', bits);
export const roundToSingle = (bits: bigint): bigint => widenSingle(toSingle(bits));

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

export const lanewise = (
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
export const vectors = (name: string, arity: number, doc: string, compute: Compute, extras?: Extras) => ({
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
  fdiv: rounded('div', 2, 'Divides', floatDiv),
  sqrt: rounded('sqrt', 1, 'Takes the square root', floatSqrt),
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

const fusedSubtract: Compute = (format, a, b, c) => floatFma(format, a, b, floatNeg(format, c));
const negated =
  (compute: Compute): Compute =>
  (format, ...inputs) =>
    floatNeg(format, compute(format, ...inputs));

export const multiplyAdd = {
  plain: fused('madd', 'Multiplies and adds, rounding once', floatFma),
  negated: fused('nmadd', 'Multiplies, adds and negates, rounding once', negated(floatFma)),
};
export const multiplySubtract = {
  plain: fused('msub', 'Multiplies and subtracts, rounding once', fusedSubtract),
  negated: fused('nmsub', 'Multiplies, subtracts and negates, rounding once', negated(fusedSubtract)),
};

export const negatedAbs = exact('fnabs', 'xvnabs%', 1, 'Sets the sign', negated(floatAbs));

const comparison = (name: string, what: string, predicate: FloatPredicate) =>
  vectors(`xvcmp${name}%`, 2, `Gives all ones for "${what}" and otherwise zero`, (format, a, b) =>
    floatCompare(predicate, format, a, b) ? -1n : 0n,
  );

export const floatComparisons = {
  oeq: comparison('eq', 'equal', 'oeq'),
  ogt: comparison('gt', 'greater', 'ogt'),
  oge: comparison('ge', 'greater or equal', 'oge'),
} as const;
