/** Moves a vector's lanes into registers of another type, which changes how many registers it takes. */
import { Flag } from '../../ir/opcodes';
import type { Node } from '../generic/node';
import type { Operation } from '../generic/operations';
import { joinLanes, signedLanes, splitLanes } from '../lanes';
import { type MachineType, MIN_VECTOR_BITS, vectorOf } from '../machine-types';
import { maskOf } from '../select/shuffle-masks';
import type { GenericBuilder } from './builder';
import { type Parts, partsFor } from './forms';
import { extend } from './widths';

/**
 * The first `lanes` of `parts`, as parts of `type`. Both are predicates, or neither is.
 * Lanes that grow are extended as `signed` says, and anyhow without it. For lanes that shrink, `signed` promises that
 * they fit, as a mask's do.
 */
export function resizeLanes(
  g: GenericBuilder,
  parts: Parts,
  lanes: number,
  type: MachineType,
  signed?: boolean,
): Parts {
  if (parts[0].type === type) return parts;
  const to = type.asInt;
  const isWiderThan = (a: MachineType, b: MachineType) => (a.isPredicate ? a.lanes < b.lanes : a.laneBits > b.laneBits);
  let ints: Parts = parts.map((part) => g.bitcast(part, part.type.asInt));
  if (isWiderThan(to, ints[0].type))
    ints = spreadParts(ints, lanes, to, (source, first) => widenPart(g, source, first, to, signed));
  while (isWiderThan(ints[0].type, to))
    ints = joinParts(g, ints, to, (inputs, narrow) => narrowParts(g, inputs, narrow, signed === true));
  const fitted = refit(g, ints, to.bits).slice(0, Math.ceil(lanes / to.lanes));
  return fitted.map((part) => g.bitcast(part, type));
}

/** The same lanes in registers of `bits`. A register that is left part empty is filled with zeros. */
export function refit(g: GenericBuilder, parts: Parts, bits: number): Parts {
  const { type } = parts[0];
  if (type.bits === bits) return parts;
  const next =
    type.bits > bits
      ? parts.flatMap((part) => [g.half(part, 0), g.half(part, 1)])
      : inPairs(parts, (low, high) => g.concat(low, high ?? g.constant(type, 0)));
  return refit(g, next, bits);
}

export function inPairs(parts: Parts, join: (low: Node, high: Node | undefined) => Node): Node[] {
  return parts.flatMap((part, index) => (index % 2 === 0 ? [join(part, parts[index + 1])] : []));
}

/** Makes each part of a wider vector from the source part and lane that it starts at. */
export function spreadParts(
  parts: Parts,
  lanes: number,
  type: MachineType,
  widen: (source: Node, first: number) => Node,
): Node[] {
  const perSource = parts[0].type.lanes;
  return partsFor(lanes, type).map((_, index) => {
    const first = index * type.lanes;
    return widen(parts[Math.floor(first / perSource)], first % perSource);
  });
}

/** One step towards the narrower `goal`: `join` makes each part, of the integer type that it is given, as `narrow` does. */
export function joinParts(
  g: GenericBuilder,
  parts: Parts,
  goal: MachineType,
  join: (inputs: Parts, type: MachineType) => Node,
): Parts {
  const { type } = parts[0];
  if (type.isScalable && type.lanes >= goal.lanes)
    return parts.map((part) => join([part], type.withLanes(type.lanes, type.laneBits / 2)));
  const pieces = parts.length === 1 && isSplittable(type) ? refit(g, parts, type.bits / 2) : parts;
  return inPairs(pieces, (low, high) => join([low, high ?? g.undefined(low.type)], twiceTheLanes(low.type)));
}

/** Whether it is a fixed vector whose halves are registers too. */
export const isSplittable = (type: MachineType): boolean => !type.isScalable && type.bits > MIN_VECTOR_BITS;

const twiceTheLanes = (type: MachineType): MachineType =>
  type.isPredicate ? type.withLanes(2 * type.lanes) : type.viewedAs(type.laneBits / 2);

export function narrowParts(g: GenericBuilder, inputs: Parts, type: MachineType, signed: boolean): Node {
  const [low, high = low] = inputs;
  const { bits, laneBits } = low.type;
  if (low.constant !== undefined && low.constant === high.constant) return g.constant(type, low.constant);
  if (!type.isScalable && low.op === 'constant' && (high.op === 'constant' || high.op === 'undefined')) {
    const values = splitLanes(low.bits | (high.bits << BigInt(bits)), laneBits, type.lanes);
    return g.bits(type, joinLanes(values, type.laneBits));
  }
  const [source] = low.inputs;
  const areHalves = /^widen\.[su]$/.test(low.op) && high.op === low.op && high.inputs[0] === source;
  if (areHalves && source.type === type && low.immediate === 0 && high.immediate === low.type.lanes) return source;
  return g.op('narrow', type, inputs, { signed });
}

/** `op` on the lanes of `source` from `first` on, if the target can do that, at worst after moving them down. */
export function nativeFromLane(
  g: GenericBuilder,
  op: Operation,
  source: Node,
  first: number,
  type: MachineType,
): Node | undefined {
  const reloaded = reloadLanes(g, source, first, type.lanes);
  const direct = (reloaded && g.native(op, type, [reloaded])) ?? g.native(op, type, [source], { immediate: first });
  if (direct) return direct;
  const { lanes } = source.type;
  if (isSplittable(source.type) && type.lanes < lanes)
    return nativeFromLane(g, op, g.half(source, Math.floor(first / (lanes / 2))), first % (lanes / 2), type);
  if (!g.rules.has(op, type, [source.type], { immediate: 0 })) return undefined;
  const down = maskOf(lanes, (lane) => (lane < type.lanes ? first + lane : -1));
  return g.op(op, type, [g.shuffle(source, undefined, down)]);
}

function foldWidening(g: GenericBuilder, source: Node, first: number, type: MachineType, signed?: boolean) {
  const { laneBits, lanes, isScalable, isPredicate } = source.type;
  const isFree = signed === undefined || isPredicate;
  if (source.op === 'undefined' && isFree) return g.undefined(type);
  if (source.op === 'constant' && (!isScalable || source.constant !== undefined)) {
    const values = (signed ? signedLanes : splitLanes)(source.bits, laneBits, lanes);
    return g.bits(type, joinLanes(values.slice(first, first + type.lanes), type.laneBits));
  }
  const original = source.op === 'narrow' ? source.inputs[first / type.lanes] : undefined;
  if (original?.type !== type) return undefined;
  if (isFree || (signed && source.signed)) return original;
  return !signed || g.rules.knows('sext', type) ? extend(g, original, laneBits, signed) : undefined;
}

/** The lanes of `source` from `first` on, extended to fill `type`. */
export function widenPart(g: GenericBuilder, source: Node, first: number, type: MachineType, signed?: boolean): Node {
  const from = source.type;
  const op = signed && !from.isPredicate ? 'widen.s' : 'widen.u';
  const direct = foldWidening(g, source, first, type, signed) ?? nativeFromLane(g, op, source, first, type);
  if (direct) return direct;

  if (isSplittable(from) && type.lanes < from.lanes) {
    const half = from.lanes / 2;
    return widenPart(g, g.half(source, Math.floor(first / half)), first % half, type, signed);
  }
  if (isSplittable(type)) {
    const half = (start: number): Node => widenPart(g, source, start, type.half, signed);
    return g.concat(half(first), half(first + type.lanes / 2));
  }
  if (from.lanes > 2 * type.lanes) {
    const offset = first % (2 * type.lanes);
    return widenPart(g, widenPart(g, source, first - offset, twiceTheLanes(type), signed), offset, type, signed);
  }
  const above = signed ? g.signs(source) : g.constant(from, 0);
  const interleave = maskOf(from.lanes, (lane) => first + (lane >> 1) + (lane & 1) * from.lanes);
  return g.bitcast(g.shuffle(source, above, interleave), type);
}

/** Loads just those lanes again, where the target can fold such a load into their extension. */
export function reloadLanes(g: GenericBuilder, source: Node, first: number, count: number): Node | undefined {
  const isMovable = source.op === 'load' && source.block === g.block && source.epoch === g.epoch;
  const { laneBits, isFloat } = source.type;
  if (!g.target.widensFromMemory || !isMovable || laneBits < 8 || source.flags & Flag.volatile) return undefined;
  const bytes = (count * laneBits) / 8;
  const type = vectorOf(Math.max(MIN_VECTOR_BITS, 8 * bytes), laneBits, isFloat);
  const op = 8 * bytes === type.bits ? 'load' : 'load.low';
  if (!g.rules.has(op, type, [g.pointer], { bytes })) return undefined;
  const pointer = g.binary('add', source.inputs[0], (first * laneBits) / 8);
  return g.reload(op, type, pointer, { bytes, align: Math.min(source.align, bytes) });
}
