/**
 * Moves scalars into and out of the lanes of one register. A lane that is wider than a word is two limbs, which go
 * into neighbouring lanes of a word each.
 */
import { range } from '../../ir/lists';
import type { Node } from '../generic/node';
import { joinLanes } from '../lanes';
import { type MachineType, mt } from '../machine-types';
import type { GenericBuilder } from './builder';
import type { Parts } from './forms';
import { extend } from './widths';

export const hasWideLanes = (g: GenericBuilder, type: MachineType): boolean =>
  !type.isFloat && type.laneBits > g.word.bits;

const inWords = (g: GenericBuilder, vector: Node): Node => g.bitcast(vector, vector.type.viewedAs(g.word.bits));

/** A lane that fits one register. */
export function extractLane(g: GenericBuilder, vector: Node, lane: number): Node {
  return g.op('extract', vector.type.lane, [vector], { immediate: lane });
}

export function laneParts(g: GenericBuilder, vector: Node, lane: number): Parts {
  if (!hasWideLanes(g, vector.type)) return [extractLane(g, vector, lane)];
  return [0, 1].map((limb) => extractLane(g, inWords(g, vector), 2 * lane + limb));
}

export function insertLane(g: GenericBuilder, vector: Node, lane: number, scalar: Parts): Node {
  const inserted = scalar.reduce(
    (into, limb, index) => g.op('insert', into.type, [into, limb], { immediate: lane * scalar.length + index }),
    scalar.length > 1 ? inWords(g, vector) : vector,
  );
  return g.bitcast(inserted, vector.type);
}

/** A fixed vector from its lanes, of which any may be missing. */
export function buildLanes(g: GenericBuilder, type: MachineType, lanes: readonly (Parts | undefined)[]): Node {
  const limbs = hasWideLanes(g, type) ? 2 : 1;
  const view = limbs > 1 ? type.viewedAs(g.word.bits) : type;
  const inputs = range(view.lanes).map((at) => lanes[Math.floor(at / limbs)]?.[at % limbs] ?? g.undefined(view.lane));
  const defined = inputs.filter((input) => input.op !== 'undefined');
  if (defined.length === 0) return g.undefined(type);
  const isUniform = defined.every((input) => input === defined[0]);
  if (isUniform && (defined.length > 1 || defined[0].op === 'constant'))
    return g.bitcast(g.op('splat', view, [defined[0]]), type);
  if (defined.some((input) => input.op !== 'constant')) return g.bitcast(g.op('build', view, inputs), type);
  const bits = inputs.map((input) => input.bits);
  return g.bits(type, joinLanes(bits, view.laneBits));
}

/** `scalar` in every lane, or in the low bits of each if they are promoted. */
export function splatLanes(g: GenericBuilder, type: MachineType, scalar: Parts): Node {
  if (scalar.length > 1) return buildLanes(g, type, new Array<Parts>(type.lanes).fill(scalar));
  const [value] = scalar;
  if (value.op === 'undefined') return g.undefined(type);
  if (value.constant !== undefined) return g.constant(type, value.constant);
  if (value.type.isFloat) return g.bitcast(g.op('splat', type.viewedAs(value.type.bits, true), [value]), type);
  return g.op('splat', type, [
    type.lane === mt.i32 ? g.low32(value) : extend(g, value, value.type.bits, false, mt.i64),
  ]);
}

/** The constant whose lanes are `lane(0)`, `lane(1)` and so on. */
export function constantLanes(g: GenericBuilder, type: MachineType, lane: (index: number) => number | bigint): Node {
  const values = range(type.lanes).map((index) => BigInt(lane(index)));
  return g.bits(type, joinLanes(values, type.laneBits));
}
