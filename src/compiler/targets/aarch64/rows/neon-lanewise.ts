/** NEON's arithmetic whose lanes keep their width, on a whole register, on half of one, or on a scalar. */

import { immediate } from '../../../codegen/row';
import { floatScale } from '../../../ir/arithmetic';
import { keysOf } from '../../../ir/lists';
import { formatOf } from '../../arm/encodings';
import {
  type Conversion,
  clampSigned,
  clampUnsigned,
  conversions,
  floatBinaries,
  intOperations,
  type LaneOperation,
} from '../../arm/lane-operations';
import { narrowSizes, type Size, sizes, widths } from '../../arm/sizes';
import { family } from './family';
import { allConversions, moreFloatOperations, moreIntOperations, roundedShift } from './neon-operations';
import { elementView, extents, type Lanes, laneRow, sameWidthRow, view, where } from './neon-views';

/** The sizes of lane that an instruction comes in, for each extent of register. */
interface Forms {
  readonly whole?: readonly Size[];
  readonly half?: readonly Size[];
  readonly scalar?: readonly Size[];
}

function comesIn({ whole = [], half = [], scalar = [] }: Forms, size: Size, bits: number): boolean {
  return bits === size ? scalar.includes(size) : (bits === 128 ? whole : bits === 64 ? half : []).includes(size);
}

const vectors = (lanes: readonly Size[], scalar: readonly Size[] = []): Forms => ({
  whole: lanes,
  half: lanes,
  scalar,
});

const narrow = vectors(narrowSizes);
const wrapping = vectors(sizes, [64]);
const saturating = vectors(sizes, widths);
const fractions = vectors([16, 32], [32]);
const floats = vectors(widths, widths);

/** Each of `names`, with the same value. */
const all = <const Name extends string, Value>(names: readonly Name[], value: Value) =>
  Object.fromEntries(names.map((name) => [name, value])) as Record<Name, Value>;

/** What plain IR reaches is done on whole registers, so only what an intrinsic names needs the other forms. */
const binaries = {
  ...all(['add', 'sub'], { whole: sizes }),
  mul: { whole: narrowSizes },
  ...all(['smin', 'smax', 'umin', 'umax', 'sabd', 'uabd'], narrow),
  ...all(['shadd', 'uhadd', 'srhadd', 'urhadd', 'shsub', 'uhsub'], narrow),
  ...all(['sshl', 'ushl', 'srshl', 'urshl'], wrapping),
  ...all(['sqadd', 'uqadd', 'sqsub', 'uqsub', 'sqshl', 'uqshl', 'sqrshl', 'uqrshl'], saturating),
  ...all(['sqdmulh', 'sqrdmulh'], fractions),
  pmul: vectors([8]),
  ...all(['fadd', 'fsub', 'fmul', 'fdiv'], { whole: widths }),
  ...all(['fabd', 'fmin', 'fmax', 'fminnm', 'fmaxnm'], vectors(widths)),
  ...all(['fmulx', 'frecps', 'frsqrts', 'facge', 'facgt'], floats),
} satisfies Record<string, Forms>;

const unaries = {
  neg: { whole: sizes },
  clz: { whole: narrowSizes },
  ...all(['mvn', 'cnt', 'rbit'], { whole: [8] } as Forms),
  abs: wrapping,
  ...all(['sqabs', 'sqneg'], saturating),
  cls: narrow,
  ...all(['urecpe', 'ursqrte'], vectors([32])),
  ...all(['frecpe', 'frsqrte'], floats),
  frecpx: { scalar: widths },
  ...all(keysOf(allConversions), floats),
} satisfies Record<string, Forms>;

const inPlace = ({ doc, convert }: Conversion): LaneOperation => ({
  doc,
  compute: (size, a) => convert(size, size, a),
});

const operations = { ...intOperations, ...floatBinaries, ...moreIntOperations, ...moreFloatOperations };
const isConversion = (name: string): name is keyof typeof allConversions => name in allConversions;

const forms: Record<LanewiseName, Forms> = { ...binaries, ...unaries };
export type LanewiseName = keyof typeof binaries | keyof typeof unaries;
export const lanewiseNames = keysOf(forms);

export const lanewise = family([lanewiseNames, sizes, extents], (name, size, bits) => {
  if (!comesIn(forms[name], size, bits)) return undefined;
  const operation = isConversion(name) ? inPlace(allConversions[name]) : operations[name];
  return sameWidthRow(name, view(size, bits), name in binaries ? 2 : 1, operation);
});

interface Accumulation {
  readonly forms: Forms;
  readonly doc: string;
  readonly arity?: number;
  compute(size: Size, lanes: Lanes): bigint;
}

const addingTo = (name: 'sabd' | 'uabd'): Accumulation => ({
  forms: narrow,
  doc: `${intOperations[name].doc} and adds it to the destination`,
  compute: (size, { old, a, b }) => old + intOperations[name].compute(size, a, b),
});

const mixedSum = (name: 'suqadd' | 'usqadd'): Accumulation => ({
  forms: saturating,
  doc: moreIntOperations[name].doc,
  arity: 1,
  compute: (size, { old, a }) => moreIntOperations[name].compute(size, old, a),
});

const accumulations = {
  mla: {
    forms: { whole: narrowSizes },
    doc: 'Multiplies and adds the product to the destination',
    compute: (_, { old, a, b }) => old + a * b,
  },
  mls: {
    forms: { whole: narrowSizes },
    doc: 'Multiplies and subtracts the product from the destination',
    compute: (_, { old, a, b }) => old - a * b,
  },
  saba: addingTo('sabd'),
  uaba: addingTo('uabd'),
  suqadd: mixedSum('suqadd'),
  usqadd: mixedSum('usqadd'),
} satisfies Record<string, Accumulation>;

/** The first input is the old destination. */
export const accumulate = family([keysOf(accumulations), sizes, extents], (mnemonic, size, bits) => {
  const { forms, doc, arity = 2, compute }: Accumulation = accumulations[mnemonic];
  if (!comesIn(forms, size, bits)) return undefined;
  const result = view(size, bits);
  const inputs = [result, result].slice(0, arity);
  return laneRow({
    mnemonic,
    doc: doc + where(result),
    result,
    inputs,
    readsOld: true,
    compute: (lanes) => compute(size, lanes),
  });
});

const elementForms = {
  ...all(['mul', 'mla', 'mls'], { whole: [16, 32] } as Forms),
  ...all(['sqdmulh', 'sqrdmulh'], fractions),
  fmul: { whole: widths, scalar: widths },
  fmulx: floats,
} satisfies Record<string, Forms>;

/** The second factor is one lane of a register. */
export const byElement = family([keysOf(elementForms), sizes, extents], (mnemonic, size, bits) => {
  if (!comesIn(elementForms[mnemonic], size, bits)) return undefined;
  const result = view(size, bits);
  const readsOld = mnemonic === 'mla' || mnemonic === 'mls';
  return laneRow({
    mnemonic,
    doc: `${(readsOld ? accumulations[mnemonic] : operations[mnemonic]).doc}${where(result)}. The second factor is one lane`,
    result,
    inputs: [result, elementView(size)],
    readsOld,
    compute: (lanes) =>
      readsOld ? accumulations[mnemonic].compute(size, lanes) : operations[mnemonic].compute(size, lanes.a, lanes.b),
  });
});

interface Shift extends Accumulation {
  /** The amount goes from 1 to the size. Otherwise it goes from 0 to one less. */
  readonly goesRight?: boolean;
  readonly readsOld?: boolean;
}

function rightShift(isSigned: boolean, rounds: boolean, adds: boolean): Shift {
  return {
    forms: rounds ? wrapping : { whole: sizes },
    doc: `Shifts ${isSigned ? 'signed' : 'unsigned'} integers right${rounds ? ' with rounding' : ''}${adds ? ' and adds them to the destination' : ''}`,
    goesRight: true,
    readsOld: adds,
    compute(size, { old, a, amount }) {
      const value = isSigned ? BigInt.asIntN(size, a) : a;
      return (adds ? old : 0n) + (rounds ? roundedShift(value, -amount) : value >> amount);
    },
  };
}

function fixedPoint(name: keyof typeof conversions): Shift {
  const { doc, convert } = conversions[name];
  const scale = (size: Size, bits: bigint, power: bigint): bigint => floatScale(formatOf(size), bits, Number(power));
  return {
    forms: floats,
    doc: doc.replace('integer', 'fixed-point number'),
    goesRight: true,
    compute: (size, { a, amount }) =>
      name.endsWith('f') ? scale(size, convert(size, size, a), -amount) : convert(size, size, scale(size, a, amount)),
  };
}

const shifts = {
  ssra: rightShift(true, false, true),
  usra: rightShift(false, false, true),
  srshr: rightShift(true, true, false),
  urshr: rightShift(false, true, false),
  srsra: rightShift(true, true, true),
  ursra: rightShift(false, true, true),
  sqshl: {
    forms: saturating,
    doc: 'Shifts signed integers left, saturating',
    compute: (size, { a, amount }) => clampSigned(size, BigInt.asIntN(size, a) << amount),
  },
  uqshl: {
    forms: saturating,
    doc: 'Shifts unsigned integers left, saturating',
    compute: (size, { a, amount }) => clampUnsigned(size, a << amount),
  },
  sqshlu: {
    forms: saturating,
    doc: 'Shifts signed integers left, saturating to unsigned ones',
    compute: (size, { a, amount }) => clampUnsigned(size, BigInt.asIntN(size, a) << amount),
  },
  sli: {
    forms: wrapping,
    doc: "Shifts left, keeping the destination's bits in the place of the zeros",
    readsOld: true,
    compute: (_, { old, a, amount }) => (a << amount) | BigInt.asUintN(Number(amount), old),
  },
  sri: {
    forms: wrapping,
    doc: "Shifts right, keeping the destination's bits in the place of the zeros",
    goesRight: true,
    readsOld: true,
    compute: (size, { old, a, amount }) => (a >> amount) | (old & (-1n << (BigInt(size) - amount))),
  },
  scvtf: fixedPoint('scvtf'),
  ucvtf: fixedPoint('ucvtf'),
  fcvtzs: fixedPoint('fcvtzs'),
  fcvtzu: fixedPoint('fcvtzu'),
} satisfies Record<string, Shift>;

export const shiftByImmediate = family([keysOf(shifts), sizes, extents], (mnemonic, size, bits) => {
  const { forms, doc, goesRight, readsOld, compute }: Shift = shifts[mnemonic];
  if (!comesIn(forms, size, bits)) return undefined;
  const result = view(size, bits);
  const amount = immediate(goesRight ? [1, 3, size] : [0, 3, size - 1]);
  return laneRow({
    mnemonic,
    doc: doc + where(result),
    result,
    inputs: [result],
    readsOld,
    amount,
    compute: (lanes) => compute(size, lanes),
  });
});
