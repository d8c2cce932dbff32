/**
 * Lanes by their position in a scalable vector. No constant can list its lanes, so a position becomes a mask of the
 * lanes before it.
 */
import { isUndefined } from '../../ir/constants';
import type { VectorType } from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';
import type { Node } from '../generic/node';
import { type MachineType, mt } from '../machine-types';
import type { GenericBuilder } from './builder';
import { isMask, type Parts } from './forms';
import { resizeInt } from './integers';
import type { Lowering } from './lowering';
import { toLanes } from './masks';
import { needsScalarising } from './scalarising';

/** The lanes of part number `index`, of type `part`, that come before lane `end` of the whole vector. */
export function lanesBefore(g: GenericBuilder, part: MachineType, index: number, end: Node): Node {
  return g.op('mask.while', g.maskType(part), [g.vscale(index * part.lanes), end]);
}

/** The last lane of `parts` that is on in `masks`. If none is, `otherwise`, or anything. */
function lastActive(l: Lowering, type: VectorType, parts: Parts, masks: Parts, otherwise?: Node): Parts {
  const { g } = l;
  let result = otherwise;
  parts.forEach((part, index) => {
    const vector = toLanes(g, part, 1);
    const [lane] = l.asElement(type, [g.op('extract.last', vector.type.lane, [masks[index], vector])]);
    result = result ? g.pick(g.op('mask.any', mt.i32, [masks[index]]), lane, result) : lane;
  });
  return [result as Node];
}

export function lowerLastActive({ args: [vector, mask, otherwise] }: Instruction, l: Lowering): Parts {
  const parts = l.parts(vector);
  return lastActive(l, vector.type as VectorType, parts, l.maskFor(mask, parts[0].type), l.node(otherwise));
}

export function extractAtPosition(l: Lowering, vector: Value, position: Node): Parts {
  const { g } = l;
  const type = vector.type as VectorType;
  const parts = l.parts(vector);
  const known = Number(position.constant);
  if (known >= 0 && known < parts[0].type.lanes) return l.lane(type, parts, known);
  const end = g.binary('add', position, 1);
  const masks = parts.map((part, index) => lanesBefore(g, part.type, index, end));
  return lastActive(l, type, parts, masks);
}

export function insertAtPosition({ operands: [vector, scalar, lane], type }: Instruction, l: Lowering): Parts {
  const { g } = l;
  const filled = l.splat(type as VectorType, l.parts(scalar));
  if (isUndefined(vector)) return filled;
  const position = l.index(lane, false);
  const end = g.binary('add', position, 1);
  return l.canonical(vector).map((part, index) => {
    if (index > 0 && position.constant !== undefined && position.constant < part.type.lanes) return part;
    const upTo = lanesBefore(g, part.type, index, end);
    const before = (): Node => lanesBefore(g, part.type, index, position);
    return g.pick(position.constant === 0n ? upTo : g.binary('and', upTo, g.not(before())), filled[index], part);
  });
}

export function lowerStepVector({ type }: Instruction, l: Lowering): Parts {
  const { g } = l;
  return l.partTypes(type).map((part, index) => {
    const [start] = resizeInt(g, [g.vscale(index * part.lanes)], g.pointer.bits, part.lane.bits, false);
    return g.op('index', part, [start, g.constant(start.type, 1)]);
  });
}

export function lowerActiveLaneMask({ args, type }: Instruction, l: Lowering): Parts {
  const { g } = l;
  const parts = l.partTypes(type);
  const bits = l.bitsOf(args[0].type);
  if (bits > g.pointer.bits) throw needsScalarising;
  const [start, end] = args.map((argument) =>
    bits === 32 && parts.length === 1 ? l.node(argument) : l.index(argument, false),
  );
  return parts.map((part, index) => {
    const from = index === 0 ? start : g.binary('uadd.sat', start, g.vscale(index * part.lanes));
    return g.op('mask.while', part, [from, end]);
  });
}

/** The number of lanes before the first that is on. */
export function lowerLeadingLanes({ args: [vector], type }: Instruction, l: Lowering): Parts {
  const { g } = l;
  if (!isMask(vector.type)) throw needsScalarising;
  const parts = l.canonical(vector);
  const counts = parts.map((part, index) => {
    const count = g.op('mask.count', g.pointer, [g.unary('mask.before', part)]);
    return g.binary('add', count, g.vscale(index * part.type.lanes));
  });
  const first = counts.reduceRight((later, count, index) =>
    g.pick(g.op('mask.any', mt.i32, [parts[index]]), count, later),
  );
  return resizeInt(g, [first], g.pointer.bits, l.bitsOf(type), false);
}
