/** Masks in their two forms: predicates, and integer vectors whose lanes are 0 or -1. */
import type { Node } from '../generic/node';
import type { Operation } from '../generic/operations';
import { splitLanes } from '../lanes';
import type { MachineType } from '../machine-types';
import type { GenericBuilder } from './builder';
import { type Parts, vectorPartType } from './forms';
import { constantLanes } from './lanes';
import { resizeLanes } from './resize';

/** On `i1`, each of these integer operations is a bitwise one. */
export const maskOperations: ReadonlyMap<string, Operation> = new Map<string, Operation>([
  ['and', 'and'],
  ['mul', 'and'],
  ['umin', 'and'],
  ['smax', 'and'],
  ['or', 'or'],
  ['umax', 'or'],
  ['smin', 'or'],
  ['xor', 'xor'],
  ['add', 'xor'],
  ['sub', 'xor'],
]);

/** The narrowest integer vector that lines up with a mask. */
export function laneTypeFor(g: GenericBuilder, mask: MachineType): MachineType {
  if (!mask.isPredicate) return mask;
  const { bits } = vectorPartType(g.target, { lanes: mask.lanes, scalable: mask.isScalable }, 8);
  return mask.withLanes(mask.lanes, bits / mask.lanes);
}

/** The mask as integer lanes. A predicate gives `on` for a lane that is on. */
export function toLanes(g: GenericBuilder, mask: Node, on = -1): Node {
  return g.lanesOf(mask, laneTypeFor(g, mask.type), on);
}

/** Integer lanes that are 0 or -1, in the form that the target's masks have. */
export function toMask(g: GenericBuilder, lanes: Node): Node {
  const type = g.maskType(lanes.type);
  if (type === lanes.type) return lanes;
  if (lanes.op !== 'constant') return g.compare('ne', lanes, 0);
  const values = splitLanes(lanes.bits, lanes.type.laneBits, type.lanes);
  return constantLanes(g, type, (lane) => values[lane]);
}

/** A mask of `lanes`, from parts of either form and any width to parts of `type`. */
export function convertMask(g: GenericBuilder, parts: Parts, lanes: number, type: MachineType): Parts {
  if (parts[0].type.isPredicate && !type.isPredicate)
    return resizeLanes(g, parts, lanes, g.maskType(type), true).map((part) => g.lanesOf(part, type));
  const masks = type.isPredicate ? parts.map((part) => toMask(g, part)) : parts;
  return resizeLanes(g, masks, lanes, type, true);
}

/** `ifOn` where the mask is on. Where the mask is made like the values, a side of all zeros or ones needs only logic. */
export function blend(g: GenericBuilder, mask: Node, ifOn: Node, ifOff: Node): Node {
  if (ifOff.op === 'undefined') return ifOn;
  if (mask.type !== ifOn.type.asInt) return g.pick(mask, ifOn, ifOff);
  const logic = (op: Operation, a: Node, b: Node): Node =>
    g.bitcast(g.binary(op, a, g.bitcast(b, mask.type)), ifOn.type);
  if (ifOff.constant === 0n) return logic('and', mask, ifOn);
  if (ifOn.constant === -1n) return logic('or', mask, ifOff);
  if (ifOn.constant === 0n) return logic('and', g.not(mask), ifOff);
  const isInverted = mask.op === 'xor' && mask.inputs[1].constant === -1n && mask.inputs[0].op.endsWith('cmp');
  return isInverted ? g.pick(mask.inputs[0], ifOff, ifOn) : g.pick(mask, ifOn, ifOff);
}
