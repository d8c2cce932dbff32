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
  floatMaxNum,
  floatMinNum,
  floatMul,
  floatNeg,
  floatSqrt,
  floatSub,
  floatToInt,
  floatToNumber,
  formatShapes,
  type IeeeFormat,
  interpret,
  intToFloat,
  maxValue,
  minValue,
  type RoundingMode,
  saturate,
  wrap,
} from '../../../ir/arithmetic';
import { keysOf, range } from '../../../ir/lists';
import { F32, F64, GPR } from '../registers';
import { family, memory, pooled, type RiscvDefinition } from './catalogue';
import { sizeLetters } from './integer';
/** Scalar floating point. Every NaN that arithmetic gives is the default one. */

export const floatWidths: readonly number[] = [32, 64];
export const floatFormat = (bits: number): IeeeFormat => (bits === 32 ? 'float' : 'double');
export const floatClass = (bits: number): RegisterClass => (bits === 32 ? F32 : F64);
const letterOf = (bits: number): string => (bits === 32 ? 's' : 'd');

type Compute = (format: IeeeFormat, ...values: bigint[]) => bigint;

export const canonical = (format: IeeeFormat, bits: bigint): bigint =>
  floatIsNaN(format, bits) ? formatShapes[format].defaultNaN : bits;

const computing =
  (compute: Compute): Compute =>
  (format, ...values) =>
    canonical(format, compute(format, ...values));

/** What each operation computes, for lanes too. */
export const floatOperations = {
  fadd: ['Adds', computing(floatAdd)],
  fsub: ['Subtracts', computing(floatSub)],
  fmul: ['Multiplies', computing(floatMul)],
  fdiv: ['Divides', computing(floatDiv)],
  fmin: ['Keeps the lesser, or the one that is no NaN, of', computing(floatMinNum)],
  fmax: ['Keeps the greater, or the one that is no NaN, of', computing(floatMaxNum)],
  fsgnj: ['Gives the first the sign of the second, of two', floatCopySign],
} as const satisfies Record<string, readonly [string, Compute]>;

export const floatUnaries = {
  fsqrt: ['Takes the square root of', computing(floatSqrt)],
  fneg: ['Negates', floatNeg],
  fabs: ['Clears the sign of', floatAbs],
} as const satisfies Record<string, readonly [string, Compute]>;

/** By whether the product is negated, plus twice whether the addend is. */
export const fusedNames = ['fmadd', 'fnmsub', 'fmsub', 'fnmadd'] as const;

export const fusedFormula = (signs: number): string => `${signs & 1 ? '-' : ''}x * y ${signs & 2 ? '-' : '+'} z`;

export const fusing = (signs: number): Compute =>
  computing((format, x, y, z) =>
    floatFma(format, signs & 1 ? floatNeg(format, x) : x, y, signs & 2 ? floatNeg(format, z) : z),
  );

function onFloats(
  name: string,
  bits: number,
  doc: string,
  sources: readonly string[],
  compute: Compute,
  d = floatClass(bits),
): RiscvDefinition {
  return {
    asm: `${name}.${letterOf(bits)} {d}, ${sources.map((source) => `{${source}}`).join(', ')}`,
    operands: { d: def(d), ...Object.fromEntries(sources.map((source) => [source, use(floatClass(bits))])) },
    doc,
    lanes: 'scalar',
    run: (inputs) => compute(floatFormat(bits), ...sources.map((source) => wrap(bits, inputs[source]))),
  };
}

export const floatBinary = family([keysOf(floatOperations), floatWidths], (name, bits) =>
  onFloats(name, bits, `${floatOperations[name][0]} ${floatFormat(bits)}s.`, ['a', 'b'], floatOperations[name][1]),
);

export const floatUnary = family([keysOf(floatUnaries), floatWidths], (name, bits) =>
  onFloats(name, bits, `${floatUnaries[name][0]} a ${floatFormat(bits)}.`, ['a'], floatUnaries[name][1]),
);

export const fmv = family([floatWidths], (bits) =>
  onFloats('fmv', bits, 'Copies a float register.', ['a'], (_, a) => a),
);

export const fused = family([range(4), floatWidths], (signs, bits) =>
  onFloats(fusedNames[signs], bits, `Computes ${fusedFormula(signs)}, rounding once.`, ['a', 'b', 'c'], fusing(signs)),
);

const relations = { oeq: 'equal to', olt: 'less than', ole: 'at most' } as const;

export const floatTest = family([keysOf(relations), floatWidths], (predicate, bits) =>
  onFloats(
    `f${predicate.slice(1)}`,
    bits,
    `Gives 1 if the first ${floatFormat(bits)} is ${relations[predicate]} the second, and else 0.`,
    ['a', 'b'],
    (format, a, b) => BigInt(floatCompare(predicate, format, a, b)),
    GPR,
  ),
);

/** What does not fit becomes the nearest integer that does, and a NaN the greatest. */
export function saturatedInteger(
  format: IeeeFormat,
  value: bigint,
  width: number,
  isSigned: boolean,
  mode: RoundingMode,
): bigint {
  const whole = floatToInt(format, value, mode);
  if (whole !== undefined) return saturate(width, whole, isSigned);
  return (floatToNumber(format, value) < 0 ? minValue : maxValue)(width, isSigned);
}

/** The rounding modes in the order of their encoding. `dyn` is the one in `frm`. */
export const roundings = { rne: 'even', rtz: 'zero', rdn: 'down', rup: 'up', rmm: 'away', dyn: 'even' } as const;
export type Rounding = keyof typeof roundings;

export const roundingWords: Readonly<Record<Rounding, string>> = {
  rne: 'to the nearest',
  rtz: 'towards zero',
  rdn: 'down',
  rup: 'up',
  rmm: 'to the nearest, with halves away from zero',
  dyn: 'by the current mode',
};

const integerName = (width: number, isSigned: boolean): string => `${width === 32 ? 'w' : 'l'}${isSigned ? '' : 'u'}`;
const integerWords = (width: number, isSigned: boolean): string =>
  `${isSigned ? 'a signed' : 'an unsigned'} ${width}-bit integer`;
const signs = [true, false];

const moving = (
  asm: string,
  d: RegisterClass,
  a: RegisterClass,
  doc: string,
  compute: (a: bigint) => bigint,
): RiscvDefinition => ({
  asm,
  operands: { d: def(d), a: use(a) },
  doc,
  lanes: 'scalar',
  run: ({ a }) => compute(a),
});

export const toInteger = family(
  [floatWidths, floatWidths, signs, keysOf(roundings)],
  (bits, width, isSigned, rounding) =>
    moving(
      `fcvt.${integerName(width, isSigned)}.${letterOf(bits)} {d}, {a}, ${rounding}`,
      GPR,
      floatClass(bits),
      `Converts a ${floatFormat(bits)} to ${integerWords(width, isSigned)}, rounding ${roundingWords[rounding]}.`,
      (a) =>
        wrap(
          64,
          BigInt.asIntN(
            width,
            saturatedInteger(floatFormat(bits), wrap(bits, a), width, isSigned, roundings[rounding]),
          ),
        ),
    ),
);

export const fromInteger = family([floatWidths, floatWidths, signs], (bits, width, isSigned) =>
  moving(
    `fcvt.${letterOf(bits)}.${integerName(width, isSigned)} {d}, {a}`,
    floatClass(bits),
    GPR,
    `Converts ${integerWords(width, isSigned)} to a ${floatFormat(bits)}.`,
    (a) => intToFloat(floatFormat(bits), interpret(width, wrap(width, a), isSigned)),
  ),
);

/** By the width of the result. */
export const resizeFloat = family([floatWidths], (bits) => {
  const from = 96 - bits;
  return moving(
    `fcvt.${letterOf(bits)}.${letterOf(from)} {d}, {a}`,
    floatClass(bits),
    floatClass(from),
    `Converts a ${floatFormat(from)} to a ${floatFormat(bits)}.`,
    (a) => canonical(floatFormat(bits), floatConvert(floatFormat(from), floatFormat(bits), wrap(from, a))),
  );
});

export const floatFromBits = family([floatWidths], (bits) =>
  moving(
    `fmv.${sizeLetters[bits / 8]}.x {d}, {a}`,
    floatClass(bits),
    GPR,
    `Copies ${bits} bits to a float register.`,
    (a) => wrap(bits, a),
  ),
);

export const floatToBits = family([floatWidths], (bits) =>
  moving(
    `fmv.x.${sizeLetters[bits / 8]} {d}, {a}`,
    GPR,
    floatClass(bits),
    `Copies ${bits} bits from a float register.`,
    (a) => wrap(64, BigInt.asIntN(bits, a)),
  ),
);

export const loadFloat = family([floatWidths, [false, true]], (bits, isPooled) => ({
  asm: `fl${sizeLetters[bits / 8]} {d}, {from}${isPooled ? ', t6' : ''}`,
  operands: { d: def(floatClass(bits)), from: isPooled ? pooled : memory },
  doc: `Loads a ${floatFormat(bits)}${isPooled ? ', from an address relative to this instruction' : ''}.`,
  lanes: 'scalar',
  effect: 'load',
  run: ({ from }, cpu) => cpu.load(from, bits / 8),
}));

export const storeFloat = family([floatWidths], (bits) => ({
  asm: `fs${sizeLetters[bits / 8]} {a}, {to}`,
  operands: { a: use(floatClass(bits)), to: memory },
  doc: `Stores a ${floatFormat(bits)}.`,
  lanes: 'scalar',
  effect: 'store',
  run: ({ a, to }, cpu) => cpu.store(to, bits / 8, wrap(bits, a)),
}));
