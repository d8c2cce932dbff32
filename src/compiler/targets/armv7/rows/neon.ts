/** NEON's arithmetic on Q registers. */

import { joinLanes, repeatLane, splitLanes } from '../../../codegen/lanes';
import { def, immediate, use } from '../../../codegen/row';
import { floatIsNaN, formatShapes, wrap } from '../../../ir/arithmetic';
import { keysOf, range } from '../../../ir/lists';
import {
  clampSigned,
  clampUnsigned,
  conversions,
  floatBinaries,
  floatTests,
  floatUnaries,
  intOperations as int,
  intTests,
  type LaneOperation,
  unsigned,
} from '../../arm/lane-operations';
import type { Size } from '../../arm/sizes';
import { laneOf, lanesOf, withLane } from '../../semantics';
import { HALF, Q } from '../registers';
import { family, single } from './catalogue';
import { laneSizes } from './memory';

const vector = use(Q);
export const halves = [0, 1] as const;
const narrowSizes = [8, 16, 32] as const;

const where = ({ doc, compute }: LaneOperation): LaneOperation => ({
  doc: `Sets each lane where the first operand is ${doc}`,
  compute,
});

const flushed = (bits: bigint): bigint => ((bits & 0x7f80_0000n) === 0n ? bits & 0x8000_0000n : bits);

/** NEON reads and writes a subnormal as zero, and has only one NaN. */
const flushing = ({ doc, compute }: LaneOperation, givesFloat = true): LaneOperation => ({
  doc: `${doc}, with subnormals as zero`,
  compute(size, a, b) {
    const result = compute(size, flushed(a), flushed(b));
    if (!givesFloat) return result;
    return floatIsNaN('float', result) ? formatShapes.float.defaultNaN & 0x7fff_ffffn : flushed(result);
  },
});

const converting = (name: keyof typeof conversions): LaneOperation =>
  unsigned(conversions[name].doc, (a) => conversions[name].convert(32, 32, a));

const [all, words] = [laneSizes, [32] as const];

/** By mnemonic, without the width of its lanes: the operation, and the widths that it has. */
const binaries = {
  'vadd.i': [int.add, all],
  'vsub.i': [int.sub, all],
  'vmul.i': [int.mul, narrowSizes],
  'vmin.s': [int.smin, narrowSizes],
  'vmin.u': [int.umin, narrowSizes],
  'vmax.s': [int.smax, narrowSizes],
  'vmax.u': [int.umax, narrowSizes],
  'vabd.s': [int.sabd, narrowSizes],
  'vabd.u': [int.uabd, narrowSizes],
  'vhadd.s': [int.shadd, narrowSizes],
  'vhadd.u': [int.uhadd, narrowSizes],
  'vrhadd.s': [int.srhadd, narrowSizes],
  'vrhadd.u': [int.urhadd, narrowSizes],
  'vqadd.s': [int.sqadd, all],
  'vqadd.u': [int.uqadd, all],
  'vqsub.s': [int.sqsub, all],
  'vqsub.u': [int.uqsub, all],
  'vshl.s': [int.sshl, all],
  'vshl.u': [int.ushl, all],
  'vceq.i': [where(intTests.eq), narrowSizes],
  'vcgt.s': [where(intTests.gt), narrowSizes],
  'vcge.s': [where(intTests.ge), narrowSizes],
  'vcgt.u': [where(intTests.hi), narrowSizes],
  'vcge.u': [where(intTests.hs), narrowSizes],
  'vadd.f': [flushing(floatBinaries.fadd), words],
  'vsub.f': [flushing(floatBinaries.fsub), words],
  'vmul.f': [flushing(floatBinaries.fmul), words],
  'vceq.f': [flushing(where(floatTests.eq), false), words],

  'vcge.f': [flushing(where(floatTests.ge), false), words],
} as const;

const unaries = {
  'vneg.s': [int.neg, narrowSizes],
  'vabs.s': [int.abs, narrowSizes],
  'vclz.i': [int.clz, narrowSizes],
  'vcnt.': [int.cnt, [8]],
  'vneg.f': [floatUnaries.fneg, words],
  'vabs.f': [floatUnaries.fabs, words],
  'vcvt.f32.s': [converting('scvtf'), words],
  'vcvt.f32.u': [converting('ucvtf'), words],
  'vcvt.s32.f': [converting('fcvtzs'), words],
  'vcvt.u32.f': [converting('fcvtzu'), words],
} as const;

const operations: Readonly<Record<NeonName, readonly [LaneOperation, readonly number[]]>> = { ...binaries, ...unaries };
export type NeonName = keyof typeof binaries | keyof typeof unaries;

function eachLane(bits: Size, { compute }: LaneOperation, a: bigint, b: bigint): bigint {
  const others = lanesOf(b, bits, false);
  return joinLanes(
    lanesOf(a, bits, false).map((lane, index) => compute(bits, lane, others[index])),
    bits,
  );
}

export const neon = family([keysOf(operations), laneSizes], (name, bits) => {
  const [operation, sizes] = operations[name];
  const isBinary = name in binaries;
  if (!sizes.includes(bits)) return undefined;
  return {
    asm: `${name}${bits} {d}, {a}${isBinary ? ', {b}' : ''}`,
    operands: { d: def(Q), a: vector, ...(isBinary && { b: vector }) },
    doc: `${operation.doc}, in ${bits}-bit lanes.`,
    lanes: 'independent',
    run: ({ a, b = 0n }) => eachLane(bits, operation, a, b),
  };
});

const logical = {
  vand: int.and,
  vorr: int.orr,
  veor: int.eor,
  vbic: int.bic,
  vmvn: int.mvn,
  vmov: unsigned('Copies a vector', (a) => a),
};

export const bitwise = family([keysOf(logical)], (name) => {
  const isBinary = !name.startsWith('vm');
  return {
    asm: `${name} {d}, {a}${isBinary ? ', {b}' : ''}`,
    operands: { d: def(Q), a: vector, ...(isBinary && { b: vector }) },
    doc: `${logical[name].doc}.`,
    lanes: 'independent',
    run: ({ a, b = 0n }) => eachLane(64, logical[name], a, b),
  };
});

export const bitSelect = single({
  asm: 'vbsl {d}, {a}, {b}',
  operands: { d: def(Q, { tiedTo: 'mask' }), mask: vector, a: vector, b: vector },
  doc: 'Takes each bit from the first source where the destination has a one, and else from the second.',
  lanes: 'independent',
  run: ({ mask, a, b }) => (a & mask) | (b & ~mask),
});

export const multiplyAdd = family([narrowSizes], (bits) => ({
  asm: `vmla.i${bits} {d}, {a}, {b}`,
  operands: { d: def(Q, { tiedTo: 'sum' }), sum: vector, a: vector, b: vector },
  doc: `Adds a product to each ${bits}-bit lane.`,
  lanes: 'independent',
  run: ({ sum, a, b }) => eachLane(bits, int.add, sum, eachLane(bits, int.mul, a, b)),
}));

const shifts = { 'vshl.i': int.lsl, 'vshr.u': int.lsr, 'vshr.s': int.asr };

export const shiftBy = family([keysOf(shifts), laneSizes], (name, bits) => ({
  asm: `${name}${bits} {d}, {a}, #{by}`,
  operands: { d: def(Q), a: vector, by: immediate([1, bits - 1]) },
  doc: `${shifts[name].doc}, in ${bits}-bit lanes.`,
  lanes: 'independent',
  run: ({ a, by }) => eachLane(bits, shifts[name], a, repeatLane(by, bits, 128 / bits)),
}));

/** A lane that `vmov` or `vmvn` holds: one byte, or with 64 bits, bytes that are each all ones or zeros. */
export function isVectorImmediate(bits: number, lane: bigint): boolean {
  const bytes = splitLanes(lane, 8, bits / 8);
  return bits === 64 ? bytes.every((byte) => byte % 255n === 0n) : bytes.filter((byte) => byte !== 0n).length <= 1;
}

export const vectorImmediate = family([laneSizes, [false, true]], (bits, isInverted) =>
  isInverted && (bits === 8 || bits === 64)
    ? undefined
    : {
        asm: `${isInverted ? 'vmvn' : 'vmov'}.i${bits} {d}, #{lane}`,
        operands: { d: def(Q), lane: immediate([0, 255n << BigInt(bits - 8)], (lane) => `0x${lane.toString(16)}`) },
        doc: `Sets every ${bits}-bit lane to ${isInverted ? 'the inverse of ' : ''}a constant.`,
        lanes: 'independent',
        run: ({ lane }) => repeatLane(wrap(bits, isInverted ? ~lane : lane), bits, 128 / bits),
      },
);

const signs = ['s', 'u'] as const;
const signWord = (sign: string): string => (sign === 's' ? 'signed' : 'unsigned');
const halfOf = (value: bigint, half: number, bits: number, sign: string): bigint[] =>
  lanesOf(laneOf(value, 64, BigInt(half)), bits, sign === 's', 64);

const lengthening = {
  vmovl: { doc: 'Extends', compute: (a: bigint) => a },
  vmull: { doc: 'Multiplies, in twice the width,', compute: (a: bigint, b: bigint) => a * b },
  vmlal: {
    doc: 'Adds to the destination the products, in twice the width, of',
    compute: (a: bigint, b: bigint, sum: bigint) => sum + a * b,
  },
};

/** From one half of each source, to lanes of twice the width. */
export const long = family([keysOf(lengthening), signs, narrowSizes, halves], (name, sign, bits, half) => ({
  asm: `${name}.${sign}${bits} {d}, {a}${name === 'vmovl' ? '' : ', {b}'}`,
  operands: {
    ...(name === 'vmlal' ? { d: def(Q, { tiedTo: 'sum' }), sum: vector } : { d: def(Q) }),
    a: use(HALF[half]),
    ...(name !== 'vmovl' && { b: use(HALF[half]) }),
  },
  doc: `${lengthening[name].doc} ${signWord(sign)} ${bits}-bit lanes.`,
  lanes: 'sensitive',
  run({ a, b = 0n, sum = 0n }) {
    const [others, sums] = [halfOf(b, half, bits, sign), lanesOf(sum, 2 * bits, false)];
    return joinLanes(
      halfOf(a, half, bits, sign).map((lane, index) => lengthening[name].compute(lane, others[index], sums[index])),
      2 * bits,
    );
  },
}));

export const addPairs = family([signs, narrowSizes, [false, true]], (sign, bits, accumulates) => ({
  asm: `${accumulates ? 'vpadal' : 'vpaddl'}.${sign}${bits} {d}, {a}`,
  operands: { ...(accumulates ? { d: def(Q, { tiedTo: 'sum' }), sum: vector } : { d: def(Q) }), a: vector },
  doc: `Adds neighbouring ${signWord(sign)} ${bits}-bit lanes in twice the width${accumulates ? ', to the destination' : ''}.`,
  lanes: 'independent',
  run({ a, sum = 0n }) {
    const [lanes, sums] = [lanesOf(a, bits, sign === 's'), lanesOf(sum, 2 * bits, false)];
    return joinLanes(
      range(sums.length).map((lane) => sums[lane] + lanes[2 * lane] + lanes[2 * lane + 1]),
      2 * bits,
    );
  },
}));

const narrowing = {
  'vmovn.i': (_: Size, lane: bigint) => lane,
  'vqmovn.s': clampSigned,
  'vqmovn.u': clampUnsigned,
  'vqmovun.s': clampUnsigned,
};

/** Into one half of the destination. `bits` is the width of the result's lanes. */
export const narrow = family([keysOf(narrowing), narrowSizes, halves], (name, bits, half) => ({
  asm: `${name}${2 * bits} {d}, {a}`,
  operands: { d: def(HALF[half], { tiedTo: 'old' }), old: use(HALF[half]), a: vector },
  doc: `Narrows ${2 * bits}-bit lanes to half their width${name === 'vmovn.i' ? '' : ', saturating'}.`,
  lanes: 'sensitive',
  run({ old, a }) {
    const lanes = lanesOf(a, 2 * bits, name.endsWith('s')).map((lane) => narrowing[name](bits, lane));
    return withLane(old, 64, BigInt(half), joinLanes(lanes, bits));
  },
}));
