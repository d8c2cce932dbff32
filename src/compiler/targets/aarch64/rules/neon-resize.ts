/** Widening and narrowing arithmetic on NEON vectors, and reductions. */
import type { Node } from '../../../codegen/generic/node';
import { joinLanes } from '../../../codegen/lanes';
import { intVectors128, mt, vectorOf } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import { pattern, type Rule, type RuleBody, rule, type Selector } from '../../../codegen/rules';
import { maskOf } from '../../../codegen/select/shuffle-masks';
import { fits, maxValue, minValue } from '../../../ir/arithmetic';
import { halved, type NarrowSize, type Size, sizeOf, twice } from '../registers';
import { fmovToGeneral } from '../rows/float';
import { withImmediate } from '../rows/integer';
import { vectorBinary, vectorBitwise, vectorShift } from '../rows/neon-arithmetic';
import { ext, interleave, reverseWithin } from '../rows/neon-permute';
import {
  acrossLanes,
  addPairsLong,
  extendLanes,
  longBinary,
  longMultiplyAdd,
  type NarrowingName,
  narrowLanes,
  wideBinary,
} from '../rows/neon-resize';
import { eitherOrder, laneSize } from './matching';
import { narrowVectors } from './neon-integer';

const wideVectors = [mt.v8i16, mt.v4i32, mt.v2i64] as const;

/** The keys of the families that read half a register. */
type Half = readonly [signed: boolean, upper: boolean, size: NarrowSize];

function halfOf({ op, type, immediate }: Node): Half | undefined {
  return op === 'widen.s' || op === 'widen.u' ? [op === 'widen.s', immediate !== 0, halved(sizeOf(type))] : undefined;
}

const doublesHalf = ({ type, inputs, immediate }: Node): boolean =>
  inputs[0].type.bits === 128 && twice(sizeOf(inputs[0].type)) === sizeOf(type) && immediate % type.lanes === 0;

/** The narrow inputs of an operation whose inputs are both widened alike, or of which the second is a small constant. */
function longInputs(m: Selector, a: Node, b: Node): readonly [Half, Node, Node | Reg] | undefined {
  const half = halfOf(a);
  if (!half) return undefined;
  const [signed, , size] = half;
  const [narrow] = a.inputs;
  if (b.constant !== undefined && fits(size, b.constant, signed))
    return [half, narrow, m.splat(narrow.type, b.constant)];
  const agrees = b.op === a.op && (b.immediate === a.immediate || b.inputs[0].op === 'splat');
  return agrees ? [half, narrow, b.inputs[0]] : undefined;
}

const longFactors = (m: Selector, { inputs: [a, b] }: Node) => longInputs(m, a, b) ?? longInputs(m, b, a);

function accumulateLong(m: Selector, name: 'add' | 'sub', sum: Node, product: Node): Reg | undefined {
  const long = m.isSole(product, 'mul') ? longFactors(m, product) : undefined;
  return long && m.emit(longMultiplyAdd(name, ...long[0]), sum, long[1], long[2]);
}

function accumulateWide(m: Selector, name: 'add' | 'sub', a: Node, b: Node): Reg | undefined {
  const half = halfOf(b);
  if (!half) return undefined;
  const long = a.op === b.op ? longInputs(m, a, b) : undefined;
  return long
    ? m.emit(longBinary(`${name}l`, ...long[0]), long[1], long[2])
    : m.emit(wideBinary(name, ...half), a, b.inputs[0]);
}

const multiplyLong: RuleBody = (m) => {
  const long = longFactors(m, m.node);
  return long && m.emit(longBinary('mull', ...long[0]), long[1], long[2]);
};

const shiftLong: RuleBody = (m, a) => {
  const half = halfOf(a);
  const amount = m.node.immediate;
  return half && amount > 0 && amount < half[2] ? m.emit(extendLanes(true, ...half), a.inputs[0], amount) : undefined;
};

/** There is no 64-bit product: it is that of the low words, plus the two cross products shifted up. */
const multiplyDoublewords: RuleBody = (m, a, b) => {
  const crossed = m.emit(vectorBinary('mul', 32), a, m.emit(reverseWithin(64, 32), b));
  const high = m.emit(vectorShift('shl', 64), m.emit(addPairsLong(false, false, 32), crossed), 32);
  const lows = [a, b].map((input) => m.emit(narrowLanes('xtn', false, 32), input));
  return m.emit(longMultiplyAdd('add', false, false, 32), high, ...lows);
};

const multiplyHigh =
  (signed: boolean): RuleBody =>
  (m, a, b) => {
    const size = laneSize(m) as NarrowSize;
    const products = [false, true].map((upper) => m.emit(longBinary('mull', signed, upper, size), a, b));
    return m.emit(interleave('uzp2', size), ...products);
  };

/** Adds lanes of `size` into the wider lanes of `sum`, in pairs. */
function addInPairs(m: Selector, sum: Node | Reg, lanes: Node | Reg, size: Size, signed: boolean): Reg {
  const isLast = twice(size) === laneSize(m);
  const row = addPairsLong(isLast, signed, size as NarrowSize);
  return isLast ? m.emit(row, sum, lanes) : addInPairs(m, sum, m.emit(row, lanes), twice(size), signed);
}

const sumOfDifferences =
  (signed: boolean): RuleBody =>
  (m, sum, a, b) => {
    const size = sizeOf(a.type);
    return addInPairs(m, sum, m.emit(vectorBinary(signed ? 'sabd' : 'uabd', size), a, b), size, false);
  };

const dotProduct =
  (signed: boolean): RuleBody =>
  (m, sum, a, b) => {
    const size = sizeOf(a.type) as NarrowSize;
    if (b.constant === 1n) return addInPairs(m, sum, a, size, signed);
    const addHalf = (total: Node | Reg, upper: boolean): Reg =>
      twice(size) === laneSize(m)
        ? m.emit(longMultiplyAdd('add', signed, upper, size), total, a, b)
        : addInPairs(m, total, m.emit(longBinary('mull', signed, upper, size), a, b), twice(size), signed);
    return addHalf(addHalf(sum, false), true);
  };

const fromNarrower = ({ type, inputs }: Node): boolean =>
  narrowVectors.some((narrow) => narrow === inputs[2].type && sizeOf(narrow) < sizeOf(type));

/** How to narrow `node` in one instruction, folding the clamp or shift that made it. */
function narrowingOf(m: Selector, node: Node): readonly [NarrowingName, Node, ...number[]] {
  const size = laneSize(m);
  const [inner, bound] = node.inputs;
  if (!m.isSole(node, node.op)) return ['xtn', node];
  if ((node.op === 'lshr.immediate' || node.op === 'ashr.immediate') && node.immediate > 0 && node.immediate <= size) {
    return ['shrn', inner, node.immediate];
  }
  if (node.op === 'umin' && bound.constant === maxValue(size, false)) {
    const isPositivePart = inner.op === 'smax' && inner.inputs[1].constant === 0n;
    return isPositivePart ? ['sqxtun', inner.inputs[0]] : ['uqxtn', inner];
  }
  const [upper, lower] = node.op === 'smin' ? [node, inner] : [inner, node];
  if (upper?.op !== 'smin' || lower.op !== 'smax') return ['xtn', node];
  const clampsTo = (signed: boolean): boolean =>
    upper.inputs[1].constant === maxValue(size, signed) && lower.inputs[1].constant === minValue(size, signed);
  if (clampsTo(true)) return ['sqxtn', inner.inputs[0]];
  return clampsTo(false) ? ['sqxtun', inner.inputs[0]] : ['xtn', node];
}

const narrow: RuleBody = (m, low, high) => {
  const size = laneSize(m) as NarrowSize;
  const [lowName, ...lowInputs] = narrowingOf(m, low);
  if (high.op === 'undefined') return m.emit(narrowLanes(lowName, false, size), ...lowInputs);
  const [highName, ...highInputs] = narrowingOf(m, high);
  if (lowName === 'xtn' && highName === 'xtn') return m.emit(interleave('uzp1', size), low, high);
  if (lowInputs[1] === size && highInputs[1] === size)
    return m.emit(interleave('uzp2', size), lowInputs[0], highInputs[0]);
  const lower = m.emit(narrowLanes(lowName, false, size), ...lowInputs);
  return m.emit(narrowLanes(highName, true, size), lower, ...highInputs);
};

export const toGeneral = (m: Selector, size: Size, reg: Reg): Reg => m.emit(fmovToGeneral(size === 64 ? 64 : 32), reg);

function reduce(m: Selector, name: Parameters<typeof acrossLanes>[0], size: Size, vector: Node | Reg): Reg {
  return toGeneral(m, size, m.emit(acrossLanes(name, size), vector));
}

const testMask =
  (name: 'umax' | 'umin'): RuleBody =>
  (m, mask) =>
    m.emit(withImmediate('and', 32), reduce(m, name, Math.min(sizeOf(mask.type), 32) as Size, mask), 1);

/** Keeps each lane's own bit and adds the lanes. Sixteen bits do not fit a byte, so bytes are paired up first. */
const maskToBits: RuleBody = (m, mask) => {
  const size = sizeOf(mask.type);
  const weights = maskOf(128 / size, (lane) => 2 ** (lane % 8)).map(BigInt);
  const bits = m.emit(vectorBitwise('and'), mask, m.constant(vectorOf(128, size), joinLanes(weights, size)));
  if (size > 8) return toGeneral(m, 32, m.emit(acrossLanes('add', size), bits));
  return reduce(m, 'add', 16, m.emit(interleave('zip1', 8), bits, m.emit(ext, bits, bits, 8)));
};

function signedRules(letter: 's' | 'u'): Rule[] {
  const signed = letter === 's';
  const widen: RuleBody = (m, a) => m.emit(extendLanes(false, ...(halfOf(m.node) as Half)), a);
  return [
    ...rule(`widen.${letter}`, wideVectors, widen, doublesHalf),
    ...rule(`mulh.${letter}`, narrowVectors, multiplyHigh(signed)),
    ...rule(`sad.${letter}`, wideVectors, sumOfDifferences(signed), fromNarrower),
    ...rule(`dot.${letter}`, wideVectors, dotProduct(signed), fromNarrower),
    ...(['min', 'max'] as const).flatMap((end) =>
      rule(`reduce.${letter}${end}`, narrowVectors, (m, a) => reduce(m, `${letter}${end}`, sizeOf(a.type), a)),
    ),
  ];
}

export const neonResizeRules = (): Rule[] => [
  ...pattern('add', wideVectors, (m, a, b) =>
    eitherOrder(a, b, (sum, product) => accumulateLong(m, 'add', sum, product)),
  ),
  ...pattern('add', wideVectors, (m, a, b) => eitherOrder(a, b, (x, y) => accumulateWide(m, 'add', x, y))),
  ...pattern('sub', wideVectors, (m, a, b) => accumulateLong(m, 'sub', a, b) ?? accumulateWide(m, 'sub', a, b)),
  ...pattern('mul', wideVectors, multiplyLong),
  ...pattern('shl.immediate', wideVectors, shiftLong),
  ...rule('mul', 'v2i64', multiplyDoublewords),
  ...signedRules('s'),
  ...signedRules('u'),
  ...rule('narrow', narrowVectors, narrow),

  ...rule('reduce.add', intVectors128, (m, a) => reduce(m, 'add', sizeOf(a.type), a)),
  ...rule('mask.any', intVectors128, testMask('umax')),
  ...rule('mask.all', intVectors128, testMask('umin')),
  ...rule('mask.bits', intVectors128, maskToBits),
];
