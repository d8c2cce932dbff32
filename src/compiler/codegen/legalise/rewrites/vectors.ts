/** Operations across the lanes of one register, from shuffles and extracts. */
import { range } from '../../../ir/lists';
import type { Node } from '../../generic/node';
import { identityOf, type Operation } from '../../generic/operations';
import { repeatLane } from '../../lanes';
import { mt } from '../../machine-types';
import { maskOf } from '../../select/shuffle-masks';
import type { ScalableRegisters } from '../../target';
import type { GenericBuilder } from '../builder';
import type { Parts } from '../forms';
import { constantLanes, extractLane, hasWideLanes, laneParts, splatLanes } from '../lanes';
import { laneTypeFor, toLanes, toMask } from '../masks';
import { isSplittable } from '../resize';
import type { Rewrite, Rewrites } from './rewrite';

/** Combines the first `count` lanes, a power of two, by halving their number. Of a scalable vector, it combines all. */
export function reduceLanes(g: GenericBuilder, op: Operation, vector: Node, count: number): Parts {
  const { type } = vector;
  const isWhole = (count === type.lanes || type.isScalable) && !hasWideLanes(g, type);
  const isHalf = count > 1 && 2 * count === type.lanes && !type.isScalable;
  const name = `reduce.${isHalf ? 'half.' : ''}${op}` as Operation;
  const native = (isWhole || isHalf) && g.native(name, type.lane, [vector]);
  if (native) return [native];
  if (type.isScalable) {
    // Neighbours are combined until even the longest vector has one lane left.
    const rest = g.constant(type, identityOf(op, type.laneBits));
    let left = vector;
    for (let lanes = (g.target.scalable as ScalableRegisters).maxVscale * type.lanes; lanes > 1; lanes /= 2)
      left = g.binary(op, g.binary('unzip.even', left, rest), g.binary('unzip.odd', left, rest));
    return laneParts(g, left, 0);
  }
  if (count === 1) return laneParts(g, vector, 0);
  if (isSplittable(type)) {
    const low = g.half(vector, 0);
    return count < type.lanes
      ? reduceLanes(g, op, low, count)
      : reduceLanes(g, op, g.binary(op, low, g.half(vector, 1)), count / 2);
  }
  const upper = maskOf(type.lanes, (lane) => (lane < count / 2 ? lane + count / 2 : -1));
  return reduceLanes(g, op, g.binary(op, vector, g.shuffle(vector, undefined, upper)), count / 2);
}

const testMask =
  (op: 'or' | 'and'): Rewrite =>
  (g, node, mask) => {
    const { type } = mask;
    const bits = type.lanes <= 32 && g.native('mask.bits', mt.i32, [mask]);
    if (bits) return op === 'or' ? g.compare('ne', bits, 0) : g.compare('eq', bits, 2 ** type.lanes - 1);
    if (op === 'and' && type.isPredicate) return g.binary('xor', g.op('mask.any', mt.i32, [g.not(mask)]), 1);
    if (type.isPredicate) return g.op(node.op, mt.i32, [toLanes(g, mask)]);
    if (isSplittable(type)) return g.op(node.op, mt.i32, [g.binary(op, g.half(mask, 0), g.half(mask, 1))]);
    const words = type.viewedAs(g.word.bits);
    const [combined] = reduceLanes(g, op, g.bitcast(mask, words), words.lanes);
    return op === 'or' ? g.compare('ne', combined, 0) : g.compare('eq', combined, -1);
  };

export const vectorRewrites: Rewrites = {
  narrow: (g, { type }, low, high) => {
    const even = maskOf(type.lanes, (lane) => 2 * lane);
    return g.shuffle(g.bitcast(low, type), g.bitcast(high, type), even);
  },

  splat: (g, { type }, scalar) => {
    if (!type.isPredicate) return undefined;
    const all = g.native('mask.while', type, [g.constant(mt.i32, 0), scalar]);
    const lanes = laneTypeFor(g, type);
    return all ?? toMask(g, g.bitcast(splatLanes(g, lanes.viewedAs(32), [scalar]), lanes));
  },

  // The constant lanes come first, as one constant.
  build: (g, { type, inputs }) => {
    if (isSplittable(type)) {
      const half = (first: number): Node => g.op('build', type.half, inputs.slice(first, first + inputs.length / 2));
      return g.concat(half(0), half(inputs.length / 2));
    }
    const hasConstant = inputs.some((input) => input.op === 'constant');
    let vector = hasConstant ? constantLanes(g, type, (lane) => inputs[lane].bits) : g.undefined(type);
    inputs.forEach((input, lane) => {
      if (input.op === 'constant' || input.op === 'undefined') return;
      vector = g.op('insert', type, [vector, input], { immediate: lane });
    });
    return vector;
  },

  'mask.any': testMask('or'),
  'mask.all': testMask('and'),
  'mask.bits': (g, _, mask) => {
    const { type } = mask;
    const { laneBits, lanes } = type;
    const bitsOf = (part: Node): Node => g.op('mask.bits', mt.i32, [part]);
    if (type.isPredicate) return bitsOf(toLanes(g, mask));
    if (isSplittable(type))
      return g.binary('or', bitsOf(g.half(mask, 0)), g.shift('shl', bitsOf(g.half(mask, 1)), lanes / 2));
    const weights = constantLanes(g, type, (lane) => 1 << (lane % 8));
    const weighted = g.binary('and', mask, weights);
    if (laneBits > 8) return g.binary('and', g.low32(reduceLanes(g, 'add', weighted, lanes)[0]), 2 ** lanes - 1);
    // Multiplying by ones sums a word's bytes into its top one.
    const { bits } = g.word;
    const sums = range(type.bits / bits).map((word) => {
      const bytes = extractLane(g, g.bitcast(weighted, type.viewedAs(bits)), word);
      const sum = g.low32(g.shift('lshr', g.binary('mul', bytes, repeatLane(1n, 8, bits / 8)), bits - 8));
      return g.shift('shl', sum, 8 * Math.floor((word * bits) / 64));
    });
    return sums.reduce((all, sum) => g.binary('or', all, sum));
  },
};
