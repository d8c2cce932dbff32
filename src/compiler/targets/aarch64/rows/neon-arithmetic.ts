/** NEON instructions that work on each lane by itself. */

import { mapLanes, repeatLane } from '../../../codegen/lanes';
import { def, immediate, type Row, type RowDefinition, use } from '../../../codegen/row';
import { keysOf } from '../../../ir/lists';
import { spellVectorImmediate } from '../../arm/encodings';
import {
  type conversions,
  type floatBinaries,
  floatTests,
  floatUnaries,
  fusedMultiplyAdd,
  intOperations,
  intTests,
  type LaneOperation,
} from '../../arm/lane-operations';
import { type Size, sizes, type Width, widths } from '../../arm/sizes';
import { laneOf } from '../../semantics';
import { arrangement, laneLetter, V } from '../registers';
import { booleans, family } from './family';
import { floatOperand } from './float';
import { type LanewiseName, lanewise } from './neon-lanewise';
import { laneOperand, sameWidthRow, view } from './neon-views';

const eachLane = (bits: Size, inputs: readonly bigint[], compute: (...lanes: bigint[]) => bigint): bigint =>
  mapLanes({ bits, signed: false }, 128, inputs, compute);

/** `add {d}.4s, {a}.4s, {b}.4s`. */
const spelled = (mnemonic: string, size: Size, ...names: string[]): string =>
  `${mnemonic} ${names.map((name) => `{${name}}.${arrangement(size)}`).join(', ')}`;

const binaryRow = (mnemonic: string, size: Size, operation: LaneOperation): RowDefinition =>
  sameWidthRow(mnemonic, view(size), 2, operation);
const unaryRow = (mnemonic: string, size: Size, operation: LaneOperation): RowDefinition =>
  sameWidthRow(mnemonic, view(size), 1, operation);

export const vectorBinary = (name: LanewiseName, size: Size): Row => lanewise(name, size, 128);

export const vectorBitwise = family([['and', 'orr', 'eor', 'bic', 'orn']], (name) => ({
  ...binaryRow(name, 8, intOperations[name]),
  doc: `${intOperations[name].doc}.`,
}));

export const vectorUnary = (name: 'neg' | 'abs' | 'clz' | 'mvn' | 'cnt' | 'rbit', size: Size): Row =>
  lanewise(name, size, 128);

export const vectorFloatBinary = (name: keyof typeof floatBinaries, size: Width): Row => lanewise(name, size, 128);

export const vectorFloatUnary = family([keysOf(floatUnaries), widths], (name, size) =>
  unaryRow(name, size, floatUnaries[name]),
);

export const vectorConvert = (name: keyof typeof conversions, size: Width): Row => lanewise(name, size, 128);

const accumulator = { d: def(V, { tiedTo: 'sum' }), sum: use(V) };

const broadcast = (bits: bigint, size: Size, lane: bigint): bigint =>
  repeatLane(laneOf(bits, size, lane), size, 128 / size);

/** By whether it subtracts, and whether the second factor is one lane. */
export const vectorFused = family([booleans, booleans, widths], (subtracts, byLane, size) => ({
  asm: `${spelled(subtracts ? 'fmls' : 'fmla', size, 'd', 'a')}, {b}.${byLane ? `${laneLetter(size)}[{lane}]` : arrangement(size)}`,
  operands: { ...accumulator, a: use(V), b: use(V), ...(byLane && { lane: laneOperand(size) }) },
  doc: `Multiplies floats${byLane ? ' by one lane' : ''}, and ${subtracts ? 'subtracts the products from' : 'adds the products to'} the destination with one rounding.`,
  lanes: byLane ? 'sensitive' : 'independent',
  run: ({ sum, a, b, lane }) =>
    eachLane(size, [sum, a, byLane ? broadcast(b, size, lane) : b], (s, x, y) =>
      fusedMultiplyAdd(size, [s, x, y], { product: subtracts }),
    ),
}));

const immediateShifts = { shl: 'lsl', ushr: 'lsr', sshr: 'asr' } as const;
const shiftAmount = (size: Size) => immediate([1, 3, size - 1]);

export const vectorShift = family([keysOf(immediateShifts), sizes], (name, size) => {
  const { doc, compute } = intOperations[immediateShifts[name]];
  return {
    asm: `${spelled(name, size, 'd', 'a')}, #{amount}`,
    operands: { d: def(V), a: use(V), amount: shiftAmount(size) },
    doc: `${doc}, in each ${size}-bit lane.`,
    lanes: 'independent',
    run: ({ a, amount }) => eachLane(size, [a], (x) => compute(size, x, amount)),
  };
});

function maskDoc({ doc }: LaneOperation): string {
  return `Sets all the bits of each lane where the first operand is ${doc}, and clears the others.`;
}

const compareWithZero = (mnemonic: string, size: Size, test: LaneOperation, zero: string): RowDefinition => ({
  ...unaryRow(mnemonic, size, test),
  asm: `${spelled(mnemonic, size, 'd', 'a')}, ${zero}`,
  doc: maskDoc(test),
});

export const vectorCompare = family([['eq', 'gt', 'ge', 'hi', 'hs', 'tst'], sizes], (name, size) => ({
  ...binaryRow(`cm${name}`, size, intTests[name]),
  doc: maskDoc(intTests[name]),
}));

export const vectorFloatCompare = family([['eq', 'gt', 'ge'], widths], (name, size) => ({
  ...binaryRow(`fcm${name}`, size, floatTests[name]),
  doc: maskDoc(floatTests[name]),
}));

const zeroTests = ['eq', 'gt', 'ge', 'lt', 'le'] as const;
export type ZeroTest = (typeof zeroTests)[number];

export const vectorCompareZero = family([zeroTests, sizes], (name, size) =>
  compareWithZero(`cm${name}`, size, intTests[name], '#0'),
);

export const vectorFloatCompareZero = family([zeroTests, widths], (name, size) =>
  compareWithZero(`fcm${name}`, size, floatTests[name], '#0.0'),
);

/** One operation under three names, by which input the result overwrites. */
const bitSelects = {
  bsl: {
    tiedTo: 'mask',
    others: ['on', 'off'],
    doc: 'Takes each bit from the first or second source, as the destination says.',
  },
  bit: { tiedTo: 'off', others: ['on', 'mask'], doc: 'Copies bits into the destination where the mask is set.' },
  bif: { tiedTo: 'on', others: ['off', 'mask'], doc: 'Copies bits into the destination where the mask is clear.' },
};

export const bitSelect = family([keysOf(bitSelects)], (name) => {
  const { tiedTo, others, doc } = bitSelects[name];
  return {
    asm: spelled(name, 8, 'd', ...others),
    operands: { d: def(V, { tiedTo }), mask: use(V), on: use(V), off: use(V) },
    doc,
    lanes: 'independent',
    run: ({ mask, on, off }) => (on & mask) | (off & ~mask),
  };
});

const immediateExamples = { 8: [0, 0xa5], 16: [7, 0xa500], 32: [7, 0xa50000, 0x12ffff], 64: [0, 0xff00ff0000ffff00n] };

/** The operand is the lane that `movi` makes, and that `mvni` inverts. */
export const vectorImmediate = family([booleans, sizes], (inverts, size) => {
  if (inverts && (size === 8 || size === 64)) return undefined;
  return {
    asm: `${spelled(inverts ? 'mvni' : 'movi', size, 'd')}, #{value}`,
    operands: { d: def(V), value: immediate(immediateExamples[size], (lane) => `${spellVectorImmediate(lane, size)}`) },
    doc: `Fills each ${size}-bit lane with ${inverts ? 'the inverse of ' : ''}a constant.`,
    lanes: 'independent',
    run: ({ value }) => repeatLane(inverts ? ~value : value, size, 128 / size),
  };
});

export const vectorFloatImmediate = family([widths], (size) => ({
  asm: `${spelled('fmov', size, 'd')}, #{value}`,
  operands: { d: def(V), value: floatOperand(size) },
  doc: 'Fills each lane with a float constant.',
  lanes: 'independent',
  run: ({ value }) => repeatLane(value, size, 128 / size),
}));
