/** NEON instructions whose result has wider or narrower lanes than their input. Those that end in 2 use an upper half. */

import { immediate } from '../../../codegen/row';
import { floatAbs, floatIsNaN } from '../../../ir/arithmetic';
import { keysOf } from '../../../ir/lists';
import { clampSigned, clampUnsigned, intOperations } from '../../arm/lane-operations';
import { type NarrowSize, narrowSizes, type Size, twice } from '../../arm/sizes';
import { booleans, family } from './family';
import { resizeFloat } from './float';
import { signLetter, signWord } from './integer';
import { carrylessProduct, roundedShift } from './neon-operations';
import { elementView, halfView, type Lanes, laneRow, view } from './neon-views';

/** Where the narrow lanes are. A scalar has 32 bits. */
export const halves = ['lower', 'upper', 'scalar'] as const;
export type Half = (typeof halves)[number];

function viewsOf(stem: string, half: Half, size: NarrowSize) {
  const isScalar = half === 'scalar';
  return {
    mnemonic: half === 'upper' ? `${stem}2` : stem,
    narrow: isScalar ? view(size, size) : halfView(size, half === 'upper'),
    wide: view(twice(size), isScalar ? 2 * size : 128),
  };
}

const extended = (signed: boolean, size: Size, lane: bigint): bigint => (signed ? BigInt.asIntN(size, lane) : lane);
const sourceWords = (signed: boolean, half: Half): string =>
  half === 'scalar' ? `${signWord(signed)} integers` : `the ${half} ${signWord(signed)} lanes`;

const vectorHalves = ['lower', 'upper'] as const;

/** By whether it also shifts and is signed, and by the narrow size. */
export const extendLanes = family([booleans, booleans, vectorHalves, narrowSizes], (shifts, signed, half, size) => {
  const { mnemonic, narrow, wide } = viewsOf(signLetter(signed) + (shifts ? 'shll' : 'xtl'), half, size);
  return laneRow({
    mnemonic,
    doc: `Extends ${sourceWords(signed, half)} to twice their width${shifts ? ', and shifts them left' : ''}`,
    result: wide,
    inputs: [narrow],
    amount: shifts ? immediate([1, size - 1]) : undefined,
    compute: ({ a, amount }) => extended(signed, size, a) << amount,
  });
});

export const shll = family([vectorHalves, narrowSizes], (half, size) => {
  const { mnemonic, narrow, wide } = viewsOf('shll', half, size);
  const doc = `Puts each of the ${half} lanes in the top half of a lane of twice the width`;
  return laneRow({
    mnemonic,
    doc,
    result: wide,
    inputs: [narrow],
    amount: immediate([size]),
    compute: ({ a, amount }) => a << amount,
  });
});

export const fcvtl = family([vectorHalves, [16, 32]], (half, size) => {
  const { mnemonic, narrow, wide } = viewsOf('fcvtl', half, size);
  const doc = `Extends the ${half} ${size === 16 ? 'halves to floats' : 'floats to doubles'}`;
  return laneRow({
    mnemonic,
    doc,
    result: wide,
    inputs: [narrow],
    compute: ({ a }) => resizeFloat(size, twice(size), a),
  });
});

interface LongOperation {
  /** `%` stands for the narrow inputs. */
  readonly doc: string;
  readonly readsOld?: boolean;
  /** The inputs come extended. `size` is the result's. */
  compute(a: bigint, b: bigint, old: bigint, size: Size): bigint;
}

const distance = (a: bigint, b: bigint): bigint => (a > b ? a - b : b - a);
const doubledProduct = (a: bigint, b: bigint, size: Size): bigint => clampSigned(size, 2n * a * b);

/** Without the letter for the sign. */
const longOperations = {
  addl: { doc: 'Adds %, into lanes of twice the width', compute: (a, b) => a + b },
  subl: { doc: 'Subtracts %, into lanes of twice the width', compute: (a, b) => a - b },
  abdl: { doc: 'Takes the absolute differences of %, into lanes of twice the width', compute: distance },
  abal: {
    doc: 'Adds the absolute differences of % to lanes of twice the width',
    readsOld: true,
    compute: (a, b, old) => old + distance(a, b),
  },
  mull: { doc: 'Multiplies %, into lanes of twice the width', compute: (a, b) => a * b },
  mlal: {
    doc: 'Multiplies %, and adds the products to lanes of twice the width',
    readsOld: true,
    compute: (a, b, old) => old + a * b,
  },
  mlsl: {
    doc: 'Multiplies %, and subtracts the products from lanes of twice the width',
    readsOld: true,
    compute: (a, b, old) => old - a * b,
  },
  qdmull: {
    doc: 'Multiplies % and doubles the products, saturating to twice the width',
    compute: (a, b, _, size) => doubledProduct(a, b, size),
  },
  qdmlal: {
    doc: 'Multiplies %, and adds twice the products to the destination, saturating',
    readsOld: true,
    compute: (a, b, old, size) => intOperations.sqadd.compute(size, old, doubledProduct(a, b, size)),
  },
  qdmlsl: {
    doc: 'Multiplies %, and subtracts twice the products from the destination, saturating',
    readsOld: true,
    compute: (a, b, old, size) => intOperations.sqsub.compute(size, old, doubledProduct(a, b, size)),
  },
} satisfies Record<string, LongOperation>;
export type LongName = keyof typeof longOperations;

/** By whether it is signed, where its narrow inputs are, and whether the second is one lane. */
export const longLanes = family(
  [keysOf(longOperations), booleans, halves, booleans, narrowSizes],
  (name, signed, half, isByElement, size) => {
    const saturates = name.startsWith('q');
    if (saturates ? !signed || size === 8 || (half === 'scalar' && size !== 32) : half === 'scalar') return undefined;
    if (isByElement && (size === 8 || !name.includes('m'))) return undefined;
    const { doc, readsOld, compute }: LongOperation = longOperations[name];
    const { mnemonic, narrow, wide } = viewsOf(signLetter(signed) + name, half, size);
    return laneRow({
      mnemonic,
      doc: doc.replace('%', sourceWords(signed, half) + (isByElement ? ' by one lane' : '')),
      result: wide,
      inputs: [narrow, isByElement ? elementView(size) : narrow],
      readsOld,
      compute: ({ a, b, old }) => compute(extended(signed, size, a), extended(signed, size, b), old, wide.size),
    });
  },
);

export const pmull = family([vectorHalves], (half) => {
  const { mnemonic, narrow, wide } = viewsOf('pmull', half, 8);
  const doc = `Multiplies the ${half} bytes as polynomials, without carries, into lanes of twice the width`;
  return laneRow({
    mnemonic,
    doc,
    result: wide,
    inputs: [narrow, narrow],
    compute: ({ a, b }) => carrylessProduct(a, b),
  });
});

export const wideBinary = family([['add', 'sub'], booleans, vectorHalves, narrowSizes], (name, signed, half, size) => {
  const { mnemonic, narrow, wide } = viewsOf(`${signLetter(signed)}${name}w`, half, size);
  return laneRow({
    mnemonic,
    doc: `${intOperations[name].doc} ${sourceWords(signed, half)} of the second operand, extended to the width of the first`,
    result: wide,
    inputs: [wide, narrow],
    compute: ({ a, b }) => intOperations[name].compute(64, a, extended(signed, size, b)),
  });
});

interface Narrowing {
  readonly doc: string;
  readonly sizes?: readonly Size[];
  readonly hasScalar?: boolean;
  readonly takes?: 'amount' | 'second';
  /** `size` is the result's. */
  compute(size: Size, lanes: Lanes): bigint;
}

/** By the letters for the input and the result. */
const saturations = {
  '': { words: 'truncates it to half its width', clamp: (_: Size, lane: bigint) => lane },
  ss: { words: 'saturates it to half its width', clamp: clampSigned },
  uu: { words: 'saturates it to half its width', clamp: clampUnsigned },
  su: { words: 'saturates it to an unsigned one of half its width', clamp: clampUnsigned },
};

function narrowing(kind: keyof typeof saturations, shift?: 'plain' | 'rounding'): Narrowing {
  const { words, clamp } = saturations[kind];
  const signed = kind.startsWith('s');
  const lane = `each ${kind ? `${signWord(signed)} ` : ''}lane`;
  return {
    doc: `${shift ? `Shifts ${lane} right${shift === 'rounding' ? ' with rounding' : ''}` : `Takes ${lane}`} and ${words}`,
    hasScalar: kind !== '',
    takes: shift && 'amount',
    compute(size, { a, amount }) {
      const value = extended(signed, twice(size), a);
      return clamp(size, shift === 'rounding' ? roundedShift(value, -amount) : value >> amount);
    },
  };
}

const highHalf = (name: 'add' | 'sub', rounds: boolean): Narrowing => ({
  doc: `${intOperations[name].doc}, and keeps the top half of each lane${rounds ? ', rounded' : ''}`,
  takes: 'second',
  compute(size, { a, b }) {
    const exact = intOperations[name].compute(twice(size), a, b);
    return rounds ? roundedShift(exact, BigInt(-size)) : exact >> BigInt(size);
  },
});

function roundToOdd(double: bigint): bigint {
  const nearest = resizeFloat(64, 32, double);
  const back = resizeFloat(32, 64, nearest);
  if (back === double || floatIsNaN('double', double)) return nearest;
  return (floatAbs('double', back) > floatAbs('double', double) ? nearest - 1n : nearest) | 1n;
}

const narrowings = {
  xtn: narrowing(''),
  sqxtn: narrowing('ss'),
  uqxtn: narrowing('uu'),
  sqxtun: narrowing('su'),
  shrn: narrowing('', 'plain'),
  sqshrn: narrowing('ss', 'plain'),
  uqshrn: narrowing('uu', 'plain'),
  sqshrun: narrowing('su', 'plain'),
  rshrn: narrowing('', 'rounding'),
  sqrshrn: narrowing('ss', 'rounding'),
  uqrshrn: narrowing('uu', 'rounding'),
  sqrshrun: narrowing('su', 'rounding'),
  addhn: highHalf('add', false),
  subhn: highHalf('sub', false),
  raddhn: highHalf('add', true),
  rsubhn: highHalf('sub', true),
  fcvtn: {
    doc: 'Rounds each float to one of half its width',
    sizes: [16, 32],
    compute: (size, { a }) => resizeFloat(twice(size), size, a),
  },
  fcvtxn: {
    doc: 'Truncates each double to a float, whose last bit is set if that was inexact',
    sizes: [32],
    hasScalar: true,
    compute: (_, { a }) => roundToOdd(a),
  },
} satisfies Record<string, Narrowing>;
export type NarrowingName = keyof typeof narrowings;
export const narrowingNames = keysOf(narrowings);

/** One that fills the upper half takes the lower as its first input. */
export const narrowLanes = family([narrowingNames, halves, narrowSizes], (name, half, size) => {
  const { doc, sizes = narrowSizes, hasScalar, takes, compute }: Narrowing = narrowings[name];
  if (!sizes.includes(size) || (half === 'scalar' && !(hasScalar && size === 32))) return undefined;
  const { mnemonic, narrow, wide } = viewsOf(name, half, size);
  return laneRow({
    mnemonic,
    doc: half === 'scalar' ? doc.replace('each', 'one') : `${doc}, into the ${half} half of the destination`,
    result: narrow,
    inputs: takes === 'second' ? [wide, wide] : [wide],
    amount: takes === 'amount' ? immediate([1, size]) : undefined,
    compute: (lanes) => compute(size, lanes),
  });
});
