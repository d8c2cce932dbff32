/** What combines the lanes of a NEON vector: reductions, sums of pairs, and products that are put together from them. */

import type { Node } from '../../../codegen/generic/node';
import { joinLanes } from '../../../codegen/lanes';
import { intVectors128, mt, narrowVectors, vectorOf, vectors128 } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import { pattern, type Rule, type RuleBody, rule, type Selector } from '../../../codegen/rules';
import { maskOf } from '../../../codegen/select/shuffle-masks';
import { type NarrowSize, type Size, twice } from '../../arm/sizes';
import { sizeOf } from '../registers';
import { withImmediate } from '../rows/integer';
import { acrossLanes, addAcrossLong, addPairsLong, type Combiner, combiners, pairwise } from '../rows/neon-across';
import { vectorBinary, vectorBitwise, vectorShift } from '../rows/neon-arithmetic';
import { ext, interleave, reverseWithin, smov } from '../rows/neon-permute';
import { longLanes, narrowLanes } from '../rows/neon-resize';
import { eitherOrder, laneSize } from './matching';
import { wideVectors } from './neon-long';
import { extentOf, intrinsicRule, neonOp, toGeneral } from './neon-operands';

const halves = ['lower', 'upper'] as const;

/** There is no 64-bit product: it is that of the low words, plus the two cross products shifted up. */
const multiplyDoublewords: RuleBody = (m, a, b) => {
  const crossed = m.emit(vectorBinary('mul', 32), a, m.emit(reverseWithin(64, 32), b));
  const high = m.emit(vectorShift('shl', 64), m.emit(addPairsLong(false, false, 32, 128), crossed), 32);
  const lows = [a, b].map((input) => m.emit(narrowLanes('xtn', 'lower', 32), input));
  return m.emit(longLanes('mlal', false, 'lower', false, 32), high, ...lows);
};

const multiplyHigh =
  (signed: boolean): RuleBody =>
  (m, a, b) => {
    const size = laneSize(m) as NarrowSize;
    const products = halves.map((half) => m.emit(longLanes('mull', signed, half, false, size), a, b));
    return m.emit(interleave('uzp2', size), ...products);
  };

/** Adds lanes of `size` into the wider lanes of `sum`, in pairs. */
function addInPairs(m: Selector, sum: Node | Reg, lanes: Node | Reg, size: Size, signed: boolean): Reg {
  const isLast = twice(size) === laneSize(m);
  const row = addPairsLong(isLast, signed, size as NarrowSize, 128);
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
    const addHalf = (total: Node | Reg, half: 'lower' | 'upper'): Reg =>
      twice(size) === laneSize(m)
        ? m.emit(longLanes('mlal', signed, half, false, size), total, a, b)
        : addInPairs(m, total, m.emit(longLanes('mull', signed, half, false, size), a, b), twice(size), signed);
    return addHalf(addHalf(sum, 'lower'), 'upper');
  };

const fromNarrower = ({ type, inputs }: Node): boolean =>
  narrowVectors.some((narrow) => narrow === inputs[2].type && sizeOf(narrow) < sizeOf(type));

/** Leaves the result in the lowest lane. Where no instruction goes across all, neighbours are combined first. */
function across(m: Selector, name: Combiner, size: Size, bits: number, vector: Node | Reg): Reg {
  const row = acrossLanes.find(name, size, bits);
  if (row) return m.emit(row, vector);
  const pairs = m.emit(pairwise(name, size, bits === 64 ? 64 : 128), vector, vector);
  return bits === 2 * size ? pairs : across(m, name, size, bits / 2, pairs);
}

function reduce(m: Selector, name: Combiner, size: Size, vector: Node | Reg, bits = 128): Reg {
  const total = across(m, name, size, bits, vector);
  return name.startsWith('f') ? total : toGeneral(m, size, total);
}

function reductionRules(name: 'add' | 'smin' | 'smax' | 'umin' | 'umax' | 'fadd'): Rule[] {
  const fitting = (bits: number) =>
    vectors128.filter((type) => type.isFloat === (name === 'fadd') && pairwise.find(name, sizeOf(type), bits));
  return [
    ...rule(`reduce.${name}`, fitting(128), (m, a) => reduce(m, name, sizeOf(a.type), a)),
    ...rule(`reduce.half.${name}`, fitting(64), (m, a) => reduce(m, name, sizeOf(a.type), a, 64)),
  ];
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
  if (size > 8) return toGeneral(m, 32, across(m, 'add', size, 128, bits));
  return reduce(m, 'add', 16, m.emit(interleave('zip1', 8), bits, m.emit(ext(128), bits, bits, 8)));
};

const pairSumRow = (node: Node, accumulates: boolean) =>
  addPairsLong.find(accumulates, node.op === neonOp('saddlp'), sizeOf(node.inputs[0].type), extentOf(node));

function accumulatePairs(m: Selector, sum: Node, term: Node): Reg | undefined {
  const row = (m.isSole(term, neonOp('saddlp')) || m.isSole(term, neonOp('uaddlp'))) && pairSumRow(term, true);
  return row ? m.emit(row, sum, term.inputs[0]) : undefined;
}

function longSumRow(signed: boolean, node: Node) {
  const keys = [signed, sizeOf(node.inputs[0].type), extentOf(node)];
  const fitsResult = sizeOf(node.type) === Math.max(32, 2 * sizeOf(node.inputs[0].type));
  return fitsResult ? (addAcrossLong.find(...keys) ?? addPairsLong.find(false, ...keys)) : undefined;
}

function signedRules(letter: 's' | 'u'): Rule[] {
  const signed = letter === 's';
  return [
    ...rule(`mulh.${letter}`, narrowVectors, multiplyHigh(signed)),
    ...rule(`sad.${letter}`, wideVectors, sumOfDifferences(signed), fromNarrower),
    ...rule(`dot.${letter}`, wideVectors, dotProduct(signed), fromNarrower),
    ...intrinsicRule(neonOp(`${letter}addlp`), (node) => pairSumRow(node, false)),
    ...intrinsicRule(
      neonOp(`${letter}addlv`),
      (node) => longSumRow(signed, node),
      (m, row, a) => {
        const total = m.emit(row, a);
        return signed && a.type === mt.v16i8 ? m.emit(smov(16, 32), total, 0) : toGeneral(m, laneSize(m), total);
      },
    ),
  ];
}

const pairRow = (name: Combiner, node: Node) =>
  node.type.isFloat === name.startsWith('f') ? pairwise.find(name, sizeOf(node.type), extentOf(node)) : undefined;

export const neonAcrossRules = (): Rule[] => [
  ...pattern('add', wideVectors, (m, a, b) => eitherOrder(a, b, (sum, term) => accumulatePairs(m, sum, term))),
  ...rule('mul', 'v2i64', multiplyDoublewords),
  ...signedRules('s'),
  ...signedRules('u'),
  ...(['add', 'smin', 'smax', 'umin', 'umax', 'fadd'] as const).flatMap(reductionRules),
  ...combiners.flatMap((name) => intrinsicRule(neonOp(`${name}p`), (node) => pairRow(name, node))),
  ...combiners
    .filter((name) => name.startsWith('f'))
    .flatMap((name) =>
      intrinsicRule(
        neonOp(`${name}v`),
        (node) => pairRow(name, node),
        (m, _, a) => across(m, name, laneSize(m), extentOf(m.node), a),
      ),
    ),
  ...rule('mask.any', intVectors128, testMask('umax')),
  ...rule('mask.all', intVectors128, testMask('umin')),
  ...rule('mask.bits', intVectors128, maskToBits),
];
