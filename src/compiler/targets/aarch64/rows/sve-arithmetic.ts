/** SVE instructions that work on each lane by itself. A predicated one leaves the inactive lanes as they were. */

import { signedLanes } from '../../../codegen/lanes';
import { def, type ImmediateSpec, immediate, type RowDefinition, use } from '../../../codegen/row';
import { keysOf } from '../../../ir/lists';
import { hex } from '../../arm/encodings';
import {
  conversions,
  floatBinaries,
  floatUnaries,
  fusedMultiplyAdd,
  intOperations,
  type LaneOperation,
} from '../../arm/lane-operations';
import { narrowSizes, type Size, sizes, widths } from '../../arm/sizes';
import { GOVERNING, laneLetter, P, Z } from '../registers';
import { booleans, sveFamily } from './family';
import { resizeFloat } from './float';
import { signLetter, signWord, sizeLetters } from './integer';
import { moreFloatOperations } from './neon-operations';
import { buildVector, everyLane, laneCount, merge, suffixed, vectorLanes } from './sve-lanes';

const reversed = (doc: string, { compute }: LaneOperation): LaneOperation => ({
  doc,
  compute: (size, a, b) => compute(size, b, a),
});

const operations = {
  ...intOperations,
  ...floatBinaries,
  ...floatUnaries,
  ...moreFloatOperations,
  subr: reversed('Subtracts the first operand from the second', intOperations.sub),
  sdivr: reversed('Divides the second signed operand by the first', intOperations.sdiv),
  udivr: reversed('Divides the second unsigned operand by the first', intOperations.udiv),
  lslr: reversed('Shifts the second operand left by the first', intOperations.lsl),
  lsrr: reversed('Shifts the second operand right by the first, bringing in zeros', intOperations.lsr),
  asrr: reversed('Shifts the second operand right by the first, bringing in copies of the sign', intOperations.asr),
  fsubr: reversed('Subtracts the first float from the second', floatBinaries.fsub),
  fdivr: reversed('Divides the second float by the first', floatBinaries.fdiv),
  not: intOperations.mvn,
  revb: intOperations.rev,
};

const bitwise = ['and', 'orr', 'eor', 'bic'] as const;
const shifts = ['lsl', 'lsr', 'asr'] as const;
const extremes = ['smin', 'smax', 'umin', 'umax'] as const;
const isAmong = (names: readonly string[], name: string): boolean => names.includes(name);

/** Floats and divisions come only in lanes of 32 and 64 bits. */
const exists = (name: string, size: Size): boolean => size >= 32 || !(name.startsWith('f') || name.includes('div'));

export const unpredicatedNames = [
  'add',
  'sub',
  'sqadd',
  'uqadd',
  'sqsub',
  'uqsub',
  'fadd',
  'fsub',
  'fmul',
  'frecps',
  'frsqrts',
  ...bitwise,
] as const;

export const sveBinary = sveFamily([unpredicatedNames, sizes], (name, size) => {
  if (!exists(name, size) || (isAmong(bitwise, name) && size !== 64)) return undefined;
  const { doc, compute } = operations[name];
  return {
    asm: `${name} ${suffixed(size, 'd', 'a', 'b')}`,
    operands: { d: def(Z), a: use(Z), b: use(Z) },
    doc: `${doc}, in every lane.`,
    lanes: 'independent',
    run: ({ a, b }, cpu) => everyLane(cpu, size, [a, b], (x, y) => compute(size, x, y)),
  };
});

export const sveEstimate = sveFamily([['frecpe', 'frsqrte'], widths], (name, size) => ({
  asm: `${name} ${suffixed(size, 'd', 'a')}`,
  operands: { d: def(Z), a: use(Z) },
  doc: `${operations[name].doc}, in every lane.`,
  lanes: 'independent',
  run: ({ a }, cpu) => everyLane(cpu, size, [a], (x) => operations[name].compute(size, x, 0n)),
}));

const predicatedNames = [
  ...(['add', 'sub', 'mul', 'smulh', 'umulh', 'sdiv', 'udiv', 'sabd', 'uabd'] as const),
  ...(['subr', 'sdivr', 'udivr', 'lslr', 'lsrr', 'asrr', 'fsubr', 'fdivr', 'fmulx'] as const),
  ...bitwise,
  ...shifts,
  ...extremes,
  ...keysOf(floatBinaries),
];
export type PredicatedName = (typeof predicatedNames)[number];

export const svePredicated = sveFamily([predicatedNames, sizes], (name, size) => {
  if (!exists(name, size)) return undefined;
  const { doc, compute } = operations[name];
  return {
    asm: `${name} ${suffixed(size, 'd')}, {p}/m, ${suffixed(size, 'd', 'b')}`,
    operands: { d: def(Z, { tiedTo: 'a' }), p: use(GOVERNING), a: use(Z), b: use(Z) },
    doc: `${doc}, in each active lane.`,
    lanes: 'sensitive',
    run: ({ p, a, b }, cpu) =>
      merge(
        cpu,
        size,
        p,
        everyLane(cpu, size, [a, b], (x, y) => compute(size, x, y)),
        a,
      ),
  };
});

function unaryRow(
  mnemonic: string,
  to: Size,
  from: Size,
  doc: string,
  compute: (lane: bigint) => bigint,
): RowDefinition {
  const size = Math.max(to, from) as Size;
  return {
    asm: `${mnemonic} ${suffixed(to, 'd')}, {p}/m, ${suffixed(from, 'a')}`,
    operands: { d: def(Z, { tiedTo: 'old' }), p: use(GOVERNING), old: use(Z), a: use(Z) },
    doc: `${doc}, in each active ${size}-bit lane.`,
    lanes: 'sensitive',
    run: ({ p, old, a }, cpu) => merge(cpu, size, p, everyLane(cpu, size, [a], compute), old),
  };
}

const unaryNames = [...(['neg', 'abs', 'not', 'clz', 'cnt', 'rbit', 'revb'] as const), ...keysOf(floatUnaries)];
export type UnaryName = (typeof unaryNames)[number];

export const sveUnary = sveFamily([unaryNames, sizes], (name, size) => {
  if (!exists(name, size) || (name === 'revb' && size === 8)) return undefined;
  return unaryRow(name, size, size, operations[name].doc, (lane) => operations[name].compute(size, lane, 0n));
});

export const sveSignExtend = sveFamily([narrowSizes, sizes], (from, size) =>
  from < size
    ? unaryRow(`sxt${sizeLetters[from]}`, size, size, `Sign-extends the low ${from} bits`, (lane) =>
        BigInt.asIntN(from, lane),
      )
    : undefined,
);

/** Where the sizes differ, the narrow value is in the low half of a 64-bit lane. */
export const sveConvert = sveFamily([[...keysOf(conversions), 'fcvt'], widths, widths], (name, from, to) => {
  if (name === 'fcvt') {
    const doc = to === 32 ? 'Rounds a double to a float' : 'Extends a float to a double';
    return from === to ? undefined : unaryRow(name, to, from, doc, (lane) => resizeFloat(from, to, lane));
  }
  return unaryRow(name, to, from, conversions[name].doc, (lane) => {
    const result = conversions[name].convert(from, to, lane);
    return name === 'fcvtzs' ? BigInt.asIntN(to, result) : result;
  });
});

function immediateFor(name: string, size: Size): ImmediateSpec {
  if (isAmong(bitwise, name)) return immediate([1, 0x3c, -4], (value) => hex(BigInt.asUintN(size, value)));
  if (name === 'mul' || name === 'smin' || name === 'smax') return immediate([-128, 3, 127]);
  return immediate(size === 8 || isAmong(extremes, name) ? [0, 1, 255] : [0, 255, 0x1200]);
}

const immediateNames = ['add', 'sub', 'subr', 'mul', 'and', 'orr', 'eor', ...extremes] as const;
export type ImmediateName = (typeof immediateNames)[number];

export const sveWithImmediate = sveFamily([immediateNames, sizes], (name, size) => ({
  asm: `${name} ${suffixed(size, 'd', 'd')}, #{b}`,
  operands: { d: def(Z, { tiedTo: 'a' }), a: use(Z), b: immediateFor(name, size) },
  doc: `${operations[name].doc}, in every lane. The second operand is a constant.`,
  lanes: 'independent',
  run: ({ a, b }, cpu) => everyLane(cpu, size, [a], (x) => operations[name].compute(size, x, b)),
}));

export const sveShift = sveFamily([shifts, sizes], (name, size) => ({
  asm: `${name} ${suffixed(size, 'd', 'a')}, #{amount}`,
  operands: { d: def(Z), a: use(Z), amount: immediate([1, 3, size - 1]) },
  doc: `${operations[name].doc}, in every lane.`,
  lanes: 'independent',
  run: ({ a, amount }, cpu) => everyLane(cpu, size, [a], (x) => operations[name].compute(size, x, amount)),
}));

export const asrd = sveFamily([sizes], (size) => ({
  asm: `asrd ${suffixed(size, 'd')}, {p}/m, ${suffixed(size, 'd')}, #{amount}`,
  operands: { d: def(Z, { tiedTo: 'a' }), p: use(GOVERNING), a: use(Z), amount: immediate([1, 3, size]) },
  doc: 'Divides each active signed lane by a power of two, rounding towards zero.',
  lanes: 'sensitive',
  run: ({ p, a, amount }, cpu) =>
    merge(
      cpu,
      size,
      p,
      everyLane(cpu, size, [a], (x) => BigInt.asIntN(size, x) / (1n << amount)),
      a,
    ),
}));

/** By whether it is on floats, whether it subtracts, and whether the result overwrites a factor or the sum. */
export const sveMultiplyAdd = sveFamily(
  [booleans, booleans, ['sum', 'a'], sizes],
  (isFloat, subtracts, tiedTo, size) => {
    if (isFloat && size < 32) return undefined;
    const stem = tiedTo === 'sum' ? (subtracts ? 'mls' : 'mla') : subtracts ? 'msb' : 'mad';
    const compute = (sum: bigint, a: bigint, b: bigint): bigint =>
      isFloat ? fusedMultiplyAdd(size, [sum, a, b], { product: subtracts }) : sum + (subtracts ? -a : a) * b;
    return {
      asm: `${isFloat ? 'f' : ''}${stem} ${suffixed(size, 'd')}, {p}/m, ${tiedTo === 'sum' ? suffixed(size, 'a', 'b') : suffixed(size, 'b', 'sum')}`,
      operands: { d: def(Z, { tiedTo }), p: use(GOVERNING), sum: use(Z), a: use(Z), b: use(Z) },
      doc: `Multiplies and ${subtracts ? 'subtracts' : 'adds'}${isFloat ? ' with one rounding' : ''} in each active lane, overwriting ${tiedTo === 'sum' ? 'the sum' : 'the first factor'}.`,
      lanes: 'sensitive',
      run: ({ p, sum, a, b }, cpu) =>
        merge(cpu, size, p, everyLane(cpu, size, [sum, a, b], compute), tiedTo === 'sum' ? sum : a),
    };
  },
);

/** By the size of the sum's lanes, which is four times that of the factors'. */
export const sveDot = sveFamily([booleans, widths], (signed, size) => {
  const narrow = (size / 4) as Size;
  return {
    asm: `${signLetter(signed)}dot {d}.${laneLetter(size)}, ${suffixed(narrow, 'a', 'b')}`,
    operands: { d: def(Z, { tiedTo: 'sum' }), sum: use(Z), a: use(Z), b: use(Z) },
    doc: `Multiplies ${signWord(signed)} ${narrow}-bit lanes, and adds each four products to a ${size}-bit lane.`,
    lanes: 'independent',
    run({ sum, a, b }, cpu) {
      const [left, right] = [a, b].map((bits) =>
        signed ? signedLanes(bits, narrow, laneCount(cpu, narrow)) : vectorLanes(cpu, narrow, bits),
      );
      const sums = vectorLanes(cpu, size, sum);
      for (const [lane, factor] of left.entries()) sums[lane >> 2] += factor * right[lane];
      return buildVector(cpu, size, (lane) => sums[lane]);
    },
  };
});

export const sel = sveFamily([sizes], (size) => ({
  asm: `sel ${suffixed(size, 'd')}, {p}, ${suffixed(size, 'on', 'off')}`,
  operands: { d: def(Z), p: use(P), on: use(Z), off: use(Z) },
  doc: 'Takes the active lanes from the first source, and the others from the second.',
  lanes: 'sensitive',
  run: ({ p, on, off }, cpu) => merge(cpu, size, p, on, off),
}));
