/** Operations across the lanes of one register, from shuffles and extracts. */
import { range } from '../../../ir/lists';
import type { Node } from '../../generic/node';
import type { Operation } from '../../generic/operations';
import { joinLanes } from '../../lanes';
import { mt, vectorOf } from '../../machine-types';
import { maskOf } from '../../select/shuffle-masks';
import type { GenericBuilder } from '../builder';
import type { Rewrite, Rewrites } from '.';

export function extractLane(g: GenericBuilder, vector: Node, lane: number): Node {
  return g.op('extract', vector.type.lane, [vector], { immediate: lane });
}

/** Combines the first `count` lanes, a power of two, by folding the upper half onto the lower. */
export function reduceLanes(g: GenericBuilder, op: Operation, vector: Node, count: number): Node {
  const { bits, lanes } = vector.type;
  const native = count === lanes && g.native(`reduce.${op}` as Operation, vector.type.lane, [vector]);
  if (native) return native;
  if (count === 1) return extractLane(g, vector, 0);
  if (bits === 256) {
    const low = g.half(vector, 0);
    return count < lanes
      ? reduceLanes(g, op, low, count)
      : reduceLanes(g, op, g.binary(op, low, g.half(vector, 1)), count / 2);
  }
  const upper = g.shuffle(
    vector,
    undefined,
    maskOf(lanes, (lane) => (lane < count / 2 ? lane + count / 2 : -1)),
  );
  return reduceLanes(g, op, g.binary(op, vector, upper), count / 2);
}

const testMask =
  (op: 'or' | 'and'): Rewrite =>
  (g, node, mask) => {
    const { bits, lanes } = mask.type;
    const laneBits = g.native('mask.bits', mt.i32, [mask]);
    if (laneBits) return op === 'or' ? g.compare('ne', laneBits, 0) : g.compare('eq', laneBits, 2 ** lanes - 1);
    if (bits === 256) return g.op(node.op, mt.i32, [g.binary(op, g.half(mask, 0), g.half(mask, 1))]);
    const combined = reduceLanes(g, op, g.bitcast(mask, mt.v2i64), 2);
    return op === 'or' ? g.compare('ne', combined, 0) : g.compare('eq', combined, -1);
  };

export const vectorRewrites: Rewrites = {
  narrow: (g, { type }, low, high) =>
    g.shuffle(
      g.bitcast(low, type),
      g.bitcast(high, type),
      maskOf(type.lanes, (lane) => 2 * lane),
    ),

  // The constant lanes come first, as one constant.
  build: (g, { type, inputs }) => {
    const { bits, laneBits, isFloat } = type;
    if (bits === 256) {
      const half = (first: number): Node =>
        g.op('build', vectorOf(128, laneBits, isFloat), inputs.slice(first, first + inputs.length / 2));
      return g.concat(half(0), half(inputs.length / 2));
    }
    let vector = inputs.some((input) => input.op === 'constant')
      ? g.bits(
          type,
          joinLanes(
            inputs.map((input) => input.bits),
            laneBits,
          ),
        )
      : g.undefined(type);
    inputs.forEach((input, lane) => {
      if (input.op === 'constant' || input.op === 'undefined') return;
      vector = g.op('insert', type, [vector, input], { immediate: lane });
    });
    return vector;
  },

  'mask.any': testMask('or'),
  'mask.all': testMask('and'),
  'mask.bits': (g, _, mask) => {
    const { bits, laneBits, lanes } = mask.type;
    const join = (low: Node, high: Node): Node => g.binary('or', low, g.shift('shl', high, lanes / 2));
    if (bits === 256)
      return join(g.op('mask.bits', mt.i32, [g.half(mask, 0)]), g.op('mask.bits', mt.i32, [g.half(mask, 1)]));
    const weights = range(lanes).map((lane) => 1n << BigInt(lane % 8));
    const weighted = g.binary('and', mask, g.bits(mask.type, joinLanes(weights, laneBits)));
    if (laneBits > 8) return g.binary('and', g.low32(reduceLanes(g, 'add', weighted, lanes)), 2 ** lanes - 1);
    // Multiplying by ones sums the eight bytes into the top one.
    const [low, high] = [0, 1].map((word) => {
      const bytes = extractLane(g, g.bitcast(weighted, mt.v2i64), word);
      return g.low32(g.shift('lshr', g.binary('mul', bytes, 0x0101010101010101n), 56));
    });
    return join(low, high);
  },
};
