/** Floating point, scalar and packed. */

import { mapLanes, repeatLane } from '../../../codegen/lanes';
import { use } from '../../../codegen/row';
import {
  allOnes,
  FloatOutcome,
  floatAdd,
  floatCompare,
  floatDiv,
  floatFma,
  floatFromNumber,
  floatIsNaN,
  floatMul,
  floatNeg,
  floatOutcome,
  floatRound,
  floatSqrt,
  floatSub,
  formatShapes,
  type IeeeFormat,
  type RoundingMode,
  signBit,
  wrap,
} from '../../../ir/arithmetic';
import type { Dyadic } from '../../../ir/arithmetic/dyadic';
import * as dyadic from '../../../ir/arithmetic/dyadic';
import { floatRoundedBy } from '../../../ir/arithmetic/float';
import type { FloatPredicate } from '../../../ir/opcodes';
import { F32, F64 } from '../registers';
import { family, tableOf } from './family';
import { ALL_FLAGS, CARRY, PARITY, ZERO } from './flags';
import type { EvexTraits, Inputs } from './vector-family';
import {
  encoded,
  encodings,
  modeOf,
  only128,
  onlyVex,
  roundingModes,
  type VectorDefinition,
  type VectorFamily,
  vector,
} from './vector-family';

/** Packed or scalar, single or double: the ending of the mnemonic. */
export type FloatKind = 'ps' | 'pd' | 'ss' | 'sd';
export type ByKind = Readonly<Record<FloatKind, VectorFamily>>;

export const packedKinds = ['ps', 'pd'] as const;
export const scalarKinds = ['ss', 'sd'] as const;
const floatKinds: readonly FloatKind[] = [...packedKinds, ...scalarKinds];

export const kinds = {
  ps: { format: 'float', bits: 32, place: 'full', noun: 'lanes of floats' },
  pd: { format: 'double', bits: 64, place: 'full', noun: 'lanes of doubles' },
  ss: { format: 'float', bits: 32, place: F32, noun: 'floats' },
  sd: { format: 'double', bits: 64, place: F64, noun: 'doubles' },
} as const;

export type LaneCompute = (format: IeeeFormat, ...lanes: bigint[]) => bigint;

/** A NaN that x86 makes from numbers has its sign set. */
export function withOwnNaN(compute: LaneCompute): LaneCompute {
  return (format, ...lanes) => {
    const result = compute(format, ...lanes);
    const isFresh = floatIsNaN(format, result) && !lanes.some((lane) => floatIsNaN(format, lane));
    return isFresh ? result | formatShapes[format].signBit : result;
  };
}

export function overLanes(kind: FloatKind, total: number, inputs: readonly bigint[], compute: LaneCompute): bigint {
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

/** Computes a lane in a rounding mode. */
type Rounded = (mode: RoundingMode) => LaneCompute;

function rounded(nearest: LaneCompute, exactly: (...inputs: Dyadic[]) => Dyadic | undefined): Rounded {
  return (mode) =>
    (format, ...lanes) =>
      floatRoundedBy(mode, format, withOwnNaN(nearest)(format, ...lanes), exactly, lanes);
}

/** Rounding down, terms that cancel give -0. That is the opposite of what the opposite terms give, rounding up. */
function summing(sum: Rounded, negated: readonly number[]): Rounded {
  return (mode) =>
    (format, ...lanes) => {
      const result = sum(mode)(format, ...lanes);
      if (mode !== 'down' || result !== 0n) return result;
      return floatNeg(
        format,
        sum('up')(format, ...lanes.map((lane, at) => (negated.includes(at) ? floatNeg(format, lane) : lane))),
      );
    };
}

/** A scalar's EVEX forms are those of `lowest-lane.ts`. */
const evexFor = (kind: FloatKind, control?: EvexTraits['control']): EvexTraits | undefined =>
  kinds[kind].place === 'full' ? { lane: kinds[kind].bits, control } : undefined;

/** The definition of each scalar family, for its forms on the lowest lane of a vector. */
export const scalarDefinitions = new Map<VectorFamily, VectorDefinition>();

export function floatFamily(definition: VectorDefinition): VectorFamily {
  const rows = vector(definition);
  scalarDefinitions.set(rows, definition);
  return rows;
}

function arithmetic(
  stem: string,
  doc: string,
  compute: Rounded,
  control: EvexTraits['control'],
  options?: Partial<VectorDefinition>,
): ByKind {
  return tableOf(floatKinds, (kind) =>
    floatFamily({
      ...common(stem, kind, doc),
      a: kinds[kind].place,
      evex: control && evexFor(kind, control),
      compute: (inputs, total) => overLanes(kind, total, [inputs.a, inputs.b], compute(modeOf(inputs))),
      ...options,
      ...(options?.encodings && kinds[kind].place !== 'full' && { encodings: ['vex128'] }),
    }),
  );
}

export const difference = summing(rounded(floatSub, dyadic.difference), [0, 1]);
const quotient = rounded(floatDiv, (a, b) => (b.significand === 0n ? undefined : dyadic.quotient(a, b)));

export const fadd = arithmetic('add', 'Adds values.', summing(rounded(floatAdd, dyadic.sum), [0, 1]), 'rounding', {
  commutes: true,
});
export const fsub = arithmetic('sub', 'Subtracts values.', difference, 'rounding');
export const fmul = arithmetic('mul', 'Multiplies values.', rounded(floatMul, dyadic.product), 'rounding', {
  commutes: true,
});
export const fdiv = arithmetic('div', 'Divides values.', quotient, 'rounding');

export const fmin = arithmetic(
  'min',
  'Keeps the lesser of values. If they are equal or either is a NaN, it gives the first operand.',
  () => (format, a, b) => (floatCompare('olt', format, a, b) ? a : b),
  'exceptions',
);
export const fmax = arithmetic(
  'max',
  'Keeps the greater of values. If they are equal or either is a NaN, it gives the first operand.',
  () => (format, a, b) => (floatCompare('ogt', format, a, b) ? a : b),
  'exceptions',
);

function comparison(name: string, predicate: FloatPredicate, meaning: string, options?: Partial<VectorDefinition>) {
  return arithmetic(
    `cmp${name}`,
    `Compares values, giving all ones where ${meaning}, and zero elsewhere.`,
    () => (format, a, b) => (floatCompare(predicate, format, a, b) ? -1n : 0n),
    undefined,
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
function unaryFamily(
  stem: string,
  kind: FloatKind,
  doc: string,
  compute: (format: IeeeFormat, lane: bigint, inputs: Inputs) => bigint,
  options?: Partial<VectorDefinition>,
): VectorFamily {
  return floatFamily({
    ...common(stem, kind, doc),
    a: kinds[kind].place === 'full' ? undefined : kinds[kind].place,
    compute: (inputs, total) => overLanes(kind, total, [inputs.b], (format, lane) => compute(format, lane, inputs)),
    ...options,
  });
}

/** Asks for the mode in MXCSR instead. */
export const CURRENT_MODE = 4;

export const modeInImmediate = (i: bigint): RoundingMode =>
  Number(i) & CURRENT_MODE ? 'even' : roundingModes[Number(i & 3n)];

export const squareRoot = rounded(floatSqrt, (a) => (a.significand > 0n ? dyadic.squareRoot(a) : undefined));

export const fsqrt: ByKind = tableOf(floatKinds, (kind) =>
  unaryFamily(
    'sqrt',
    kind,
    'Takes the square root of values.',
    (format, b, inputs) => squareRoot(modeOf(inputs))(format, b),
    { evex: evexFor(kind, 'rounding') },
  ),
);
export const fround: ByKind = tableOf(floatKinds, (kind) =>
  unaryFamily(
    'round',
    kind,
    'Rounds values to whole numbers: 8 to the nearest, 9 down, 10 up, 11 towards zero, 12 by the current mode.',
    (format, b, { i }) => floatRound(format, b, modeInImmediate(i)),
    { i: [8, 9, 10, 11, 12] },
  ),
);

const flushed = (lane: bigint): bigint => (lane & 0x7f800000n ? lane : lane & signBit(32));
const reciprocal = (lane: bigint): bigint => flushed(floatDiv('float', floatFromNumber('float', 1), lane));

/** Processors differ in their last twelve bits, so the simulator gives the nearest float, which the manuals allow. */
function estimate(stem: string, what: string, compute: (lane: bigint) => bigint) {
  const doc = `Estimates ${what} of values, to about 12 bits. A denormal counts as zero.`;
  return tableOf(['ps', 'ss'], (kind) => unaryFamily(stem, kind, doc, (_, lane) => compute(flushed(lane))));
}

export const estimates = {
  rcp: estimate('rcp', 'the reciprocal', reciprocal),
  rsqrt: estimate('rsqrt', 'the reciprocal square root', (lane) => reciprocal(squareRoot('even')('float', lane))),
};

const outcomeFlags: Readonly<Record<number, number>> = {
  [FloatOutcome.equal]: ZERO,
  [FloatOutcome.greater]: 0,
  [FloatOutcome.less]: CARRY,
  [FloatOutcome.unordered]: ZERO | PARITY | CARRY,
};

const scalarComparison = (stem: string) =>
  tableOf(scalarKinds, (kind) =>
    family(only128, (encoding) => {
      const { format, bits, place, noun } = kinds[kind];
      return {
        ...encoded(encoding, `${stem}${kind} {b}, {a}`),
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

export const ucomi = scalarComparison('ucomi');
/** It differs only in raising an exception for a quiet NaN too. */
export const comi = scalarComparison('comi');

export const fusedNames = ['fmadd', 'fmsub', 'fnmadd', 'fnmsub'] as const;
export type FusedName = (typeof fusedNames)[number];
/** The digits number the operands that are multiplied and added: 1 is `a`, which is overwritten, 2 is `c`, 3 is `b`. */
export type FusedOrder = '132' | '213' | '231';

const multiplyAdd = summing(
  rounded(floatFma, (x, y, z) => dyadic.sum(dyadic.product(x, y), z)),
  [0, 2],
);

function fused(name: string, order: FusedOrder, kind: FloatKind): VectorFamily {
  const negateIf = (wanted: boolean, format: IeeeFormat, lane: bigint): bigint =>
    wanted && !floatIsNaN(format, lane) ? floatNeg(format, lane) : lane;
  const computing =
    (operation: string, mode: RoundingMode): LaneCompute =>
    (format, x, y, z) =>
      multiplyAdd(mode)(format, negateIf(name[1] === 'n', format, x), y, negateIf(operation === 'sub', format, z));
  // `fmaddsub` adds in the odd lanes, and subtracts in the even ones.
  const [odd, even = odd] = name.match(/add|sub/g) as string[];
  const { place, noun, bits } = kinds[kind];
  const sources = [...order].map((digit) => ['a', 'c', 'b'][Number(digit) - 1]);
  const formulaOf = (operation: string) => `${name[1] === 'n' ? '-' : ''}x * y ${operation === 'sub' ? '-' : '+'} z`;
  const formula = odd === even ? formulaOf(odd) : `${formulaOf(even)} and ${formulaOf(odd)} by turns`;
  return floatFamily({
    name: name + order + kind,
    d: place,
    a: place,
    c: place,
    b: place,
    accumulates: true,
    encodings: place === 'full' ? onlyVex : ['vex128'],
    evex: evexFor(kind, 'rounding'),
    doc: `Computes ${formula} on ${noun}, rounding once. The digits say which operands those are, counted from the right.`,
    lanes: odd !== even ? 'sensitive' : place === 'full' ? 'independent' : 'scalar',
    commutes: [sources[0], sources[1]],
    compute(inputs, total) {
      const values = sources.map((source) => inputs[source]);
      const all = (operation: string): bigint => overLanes(kind, total, values, computing(operation, modeOf(inputs)));
      const evenLanes = repeatLane(allOnes(bits), 2 * bits, total / bits / 2);
      return odd === even ? all(odd) : (all(even) & evenLanes) | (all(odd) & ~evenLanes);
    },
  });
}

export type FusedForms = Readonly<Record<FusedOrder, Readonly<Record<string, VectorFamily>>>>;

const inEachOrder = (name: string, some: readonly FloatKind[]): FusedForms =>
  tableOf(['132', '213', '231'], (order) => tableOf(some, (kind) => fused(name, order, kind)));

export const fma = tableOf(fusedNames, (name) => inEachOrder(name, floatKinds));
export const fmaddsub = tableOf(['fmaddsub', 'fmsubadd'], (name) => inEachOrder(name, packedKinds));
