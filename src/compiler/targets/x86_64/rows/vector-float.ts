/** Floating point, scalar and packed. */
import { mapLanes, repeatLane } from '../../../codegen/lanes';
import { def, use } from '../../../codegen/row';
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
import type { FloatPredicate } from '../../../ir/opcodes';
import { F32, F64 } from '../registers';
import { family, tableOf } from './family';
import { ALL_FLAGS, CARRY, PARITY, ZERO } from './flags';
import {
  bitsOf,
  classFor,
  encoded,
  encodings,
  only128,
  onlyVex,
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

type LaneCompute = (format: IeeeFormat, ...lanes: bigint[]) => bigint;

/** A NaN that x86 makes from numbers has its sign set. */
export function withOwnNaN(compute: LaneCompute): LaneCompute {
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
export const fdiv = arithmetic('div', 'Divides values.', withOwnNaN(floatDiv));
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
function unaryFamily(
  stem: string,
  kind: FloatKind,
  doc: string,
  compute: (format: IeeeFormat, lane: bigint, immediate: bigint) => bigint,
  options?: Partial<VectorDefinition>,
): VectorFamily {
  return vector({
    ...common(stem, kind, doc),
    a: kinds[kind].place === 'full' ? undefined : kinds[kind].place,
    compute: ({ b, i }, total) => overLanes(kind, total, [b], (format, lane) => compute(format, lane, i)),
    ...options,
  });
}

/** In the order of their encoding. Adding 8 keeps the inexact exception quiet. */
export const roundingModes: readonly RoundingMode[] = ['even', 'down', 'up', 'zero'];

/** Asks for the mode in MXCSR instead. */
export const CURRENT_MODE = 4;

const squareRoot = withOwnNaN(floatSqrt);

export const fsqrt: ByKind = tableOf(floatKinds, (kind) =>
  unaryFamily('sqrt', kind, 'Takes the square root of values.', (format, b) => squareRoot(format, b)),
);
export const fround: ByKind = tableOf(floatKinds, (kind) =>
  unaryFamily(
    'round',
    kind,
    'Rounds values to whole numbers: 8 to the nearest, 9 down, 10 up, 11 towards zero, 12 by the current mode.',
    (format, b, mode) => floatRound(format, b, roundingModes[Number(mode & 3n)]),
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
  rsqrt: estimate('rsqrt', 'the reciprocal square root', (lane) => reciprocal(squareRoot('float', lane))),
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

function fused(name: string, order: FusedOrder, kind: FloatKind): VectorFamily {
  const negateIf = (wanted: boolean, format: IeeeFormat, lane: bigint): bigint =>
    wanted && !floatIsNaN(format, lane) ? floatNeg(format, lane) : lane;
  const computing = (operation: string) =>
    withOwnNaN((format, x, y, z) =>
      floatFma(format, negateIf(name[1] === 'n', format, x), y, negateIf(operation === 'sub', format, z)),
    );
  // `fmaddsub` adds in the odd lanes, and subtracts in the even ones.
  const [odd, even = odd] = name.match(/add|sub/g) as string[];
  const { place, noun, bits } = kinds[kind];
  return family(place === 'full' ? onlyVex : ['vex128'], (encoding) => {
    const registers = place === 'full' ? classFor(encoding) : place;
    const sources = [...order].map((digit) => ['a', 'c', 'b'][Number(digit) - 1]);
    const formulaOf = (operation: string) => `${name[1] === 'n' ? '-' : ''}x * y ${operation === 'sub' ? '-' : '+'} z`;
    const formula = odd === even ? formulaOf(odd) : `${formulaOf(even)} and ${formulaOf(odd)} by turns`;
    const evenLanes = repeatLane(allOnes(bits), 2 * bits, bitsOf(encoding) / bits / 2);
    return {
      ...encoded(encoding, `${name}${order}${kind} {b}, {c}, {d}`),
      operands: { d: def(registers, { tiedTo: 'a' }), a: use(registers), c: use(registers), b: use(registers) },
      memoryBytes: registers.bytes,
      doc: `Computes ${formula} on ${noun}, rounding once. The digits say which operands those are, counted from the right.`,
      lanes: odd !== even ? 'sensitive' : place === 'full' ? 'independent' : 'scalar',
      commutes: [sources[0], sources[1]],
      run(inputs) {
        const values = sources.map((source) => inputs[source]);
        const all = (operation: string): bigint => overLanes(kind, bitsOf(encoding), values, computing(operation));
        return odd === even ? all(odd) : (all(even) & evenLanes) | (all(odd) & ~evenLanes);
      },
    };
  });
}

export type FusedForms = Readonly<Record<FusedOrder, Readonly<Record<string, VectorFamily>>>>;

const inEachOrder = (name: string, some: readonly FloatKind[]): FusedForms =>
  tableOf(['132', '213', '231'], (order) => tableOf(some, (kind) => fused(name, order, kind)));

export const fma = tableOf(fusedNames, (name) => inEachOrder(name, floatKinds));
export const fmaddsub = tableOf(['fmaddsub', 'fmsubadd'], (name) => inEachOrder(name, packedKinds));
