/** Splats, sequences and single lanes of scalable vectors. */
import { type Constant, isUndefined, uniformInt } from '../../../ir/constants';
import { elementBits, type Type, type VectorType } from '../../../ir/types';
import type { Instruction, Value } from '../../../ir/values';
import type { Node } from '../../generic/node';
import { type MachineType, mt } from '../../machine-types';
import type { GenericBuilder } from '../builder';
import { resizeInt } from '../integers';
import type { Lowering, Parts } from '../lowering';
import { isPredicate, lanesBefore, lanesOf, maskPart, maskToInts, scalablePartTypes, vscaleTimes } from './forms';
import { Scalable } from './operations';

/** All lanes if the boolean is 1, and none if it is 0. */
export function splatMask(g: GenericBuilder, lanes: number, boolean: Node): Node {
  if (boolean.constant !== undefined) return g.constant(maskPart(lanes), boolean.constant);
  return g.op(Scalable.while, maskPart(lanes), [g.constant(mt.i32, 0), g.negate(boolean)]);
}

/** `scalar` as the type that holds one lane of `part`. Only its own bits are kept. */
function asLane(g: GenericBuilder, scalar: Node, part: MachineType): Node {
  const wanted = part.lane;
  if (scalar.type === wanted) return scalar;
  return wanted === mt.i32 ? g.low32(scalar) : resizeInt(g, [scalar], 32, 64, false)[0];
}

function splatPart(g: GenericBuilder, scalar: Node, part: MachineType): Node {
  const { lanes, laneBits, isFloat } = part;
  if (scalar.op === 'undefined') return g.undefined(part);
  if (laneBits === 1) return splatMask(g, lanes, scalar);
  if (scalar.constant !== undefined) return g.constant(part, scalar.constant);
  if (!isFloat && scalar.type === mt.f32) return g.bitcast(g.op('splat', mt.nxv4f32, [scalar]), part);
  return g.op('splat', part, [asLane(g, scalar, part)]);
}

export function splat(g: GenericBuilder, scalar: Node, type: Type): Parts {
  return scalablePartTypes(type as VectorType).map((part) => splatPart(g, scalar, part));
}

export function scalableConstant(constant: Constant, l: Lowering): Parts {
  const { g } = l;
  if (constant.kind === 'splat') return splat(g, l.node(constant.element), constant.type);
  return l.partTypes(constant.type).map((part) => (isUndefined(constant) ? g.undefined(part) : g.constant(part, 0)));
}

/** A lane of `part` that was read as `scalar`, as the IR's scalar type. */
export function asElement(l: Lowering, scalar: Node, element: Type): Node {
  const [wanted] = l.partTypes(element);
  return scalar.type === wanted ? scalar : l.g.bitcast(l.g.low32(scalar), wanted);
}

/** The last lane of `parts` that is on in `masks`. If none is, `otherwise`, or anything. */
export function lastActive(l: Lowering, parts: Parts, masks: Parts, element: Type, otherwise?: Node): Node {
  const { g } = l;
  let result = otherwise;
  parts.forEach((part, index) => {
    const vector = isPredicate(part) ? maskToInts(g, part, 1) : part;
    const lane = asElement(l, g.op(Scalable.last, vector.type.lane, [masks[index], vector]), element);
    result = result ? g.pick(g.op('mask.any', mt.i32, [masks[index]]), lane, result) : lane;
  });
  return result as Node;
}

export function extractLane(l: Lowering, vector: Value, lane: Value | 0): Node {
  const { g } = l;
  const { element } = vector.type as VectorType;
  const parts = l.parts(vector);
  const [first] = parts;
  const lanes = lanesOf(first);
  const known = lane === 0 ? 0n : uniformInt(lane)?.bits;
  if (known === 0n && first.op === 'splat') return asElement(l, first.inputs[0], element);
  if (known === 0n && isPredicate(first)) return g.op(Scalable.first, mt.i32, [first]);
  if (known !== undefined && known < lanes) {
    const source = isPredicate(first) ? maskToInts(g, first, 1) : first;
    return asElement(l, g.op('extract', source.type.lane, [source], { immediate: Number(known) }), element);
  }
  const end = g.binary('add', l.index(lane as Value, false), 1);
  const masks = parts.map((_, index) => lanesBefore(g, lanes, index, end));
  return lastActive(l, parts, masks, element);
}

export function lowerInsert({ operands: [vector, scalar, lane], type }: Instruction, l: Lowering): Parts {
  const { g } = l;
  const filled = splat(g, l.node(scalar), type);
  if (isUndefined(vector)) return filled;
  const position = l.index(lane, false);
  const end = g.binary('add', position, 1);
  return l.parts(vector).map((part, index) => {
    const lanes = lanesOf(part);
    if (index > 0 && position.constant !== undefined && position.constant < lanes) return part;
    const upTo = lanesBefore(g, lanes, index, end);
    const mask = position.constant === 0n ? upTo : g.binary('and', upTo, g.not(lanesBefore(g, lanes, index, position)));
    return g.pick(mask, filled[index], part);
  });
}

/** A scalable shuffle can only splat lane 0. */
export function lowerShuffle({ operands: [source], indices, type }: Instruction, l: Lowering): Parts {
  if (indices[0] < 0) return l.partTypes(type).map((part) => l.g.undefined(part));
  const isFresh =
    source.kind === 'instruction' && source.opcode === 'insertelement' && uniformInt(source.operands[2])?.bits === 0n;
  return splat(l.g, isFresh ? l.node(source.operands[1]) : extractLane(l, source, 0), type);
}

export function stepVector({ type }: Instruction, l: Lowering): Parts {
  const { g } = l;
  return l.partTypes(type).map((part, index) => {
    const start = asLane(g, vscaleTimes(g, index * part.lanes), part);
    return g.op(Scalable.index, part, [start, g.constant(start.type, 1)]);
  });
}

export function activeLaneMask({ args, type }: Instruction, l: Lowering): Parts | undefined {
  const { g } = l;
  const parts = l.partTypes(type);
  const bits = elementBits(args[0].type);
  if (bits > 64) return undefined;
  const [start, end] = args.map((argument) =>
    bits === 32 && parts.length === 1 ? l.node(argument) : l.index(argument, false),
  );
  return parts.map((part, index) => {
    const from = index === 0 ? start : g.binary('uadd.sat', start, vscaleTimes(g, index * part.lanes));
    return g.op(Scalable.while, part, [from, end]);
  });
}
