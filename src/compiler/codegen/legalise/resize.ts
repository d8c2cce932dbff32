/** Changes the width of a packed vector's lanes, which changes how many registers it takes. */
import { Flag } from '../../ir/opcodes';
import type { Node } from '../generic/node';
import type { Operation } from '../generic/operations';
import { joinLanes, signedLanes, splitLanes } from '../lanes';
import { type MachineType, mt, vectorOf } from '../machine-types';
import { maskOf } from '../select/shuffle-masks';
import type { GenericBuilder } from './builder';
import { packedPartTypes } from './forms';

export function laneBitsOfParts(parts: readonly Node[]): number {
  return parts[0].type.laneBits;
}

/** Extends or truncates integer lanes. For `narrow`, `signed` must promise that they fit, as it does for masks. */
export function resizeLanes(
  g: GenericBuilder,
  parts: readonly Node[],
  lanes: number,
  laneBits: number,
  signed: boolean,
): readonly Node[] {
  if (laneBits > laneBitsOfParts(parts)) {
    const types = packedPartTypes(g.target, lanes, laneBits);
    return spreadParts(parts, types, (source, first, type) => widenPart(g, source, first, type, signed));
  }
  let narrowed = parts;
  while (laneBitsOfParts(narrowed) > laneBits)
    narrowed = joinParts(g, narrowed, (low, high) => narrowPair(g, low, high, signed));
  return narrowed;
}

/** Makes each part of a wider vector from the source part and lane that it starts at. */
export function spreadParts(
  parts: readonly Node[],
  types: readonly MachineType[],
  widen: (source: Node, first: number, type: MachineType) => Node,
): Node[] {
  const sourceLanes = parts[0].type.lanes;
  return types.map((type, index) => {
    const first = index * type.lanes;
    return widen(parts[Math.floor(first / sourceLanes)], first % sourceLanes, type);
  });
}

/** Makes each part of a vector half as wide from two neighbours. */
export function joinParts(g: GenericBuilder, parts: readonly Node[], join: (low: Node, high: Node) => Node): Node[] {
  if (parts.length === 1 && parts[0].type.bits === 256) return [join(g.half(parts[0], 0), g.half(parts[0], 1))];
  const joined: Node[] = [];
  for (let index = 0; index < parts.length; index += 2)
    joined.push(join(parts[index], parts[index + 1] ?? g.undefined(parts[index].type)));
  return joined;
}

export function narrowPair(g: GenericBuilder, low: Node, high: Node, signed: boolean): Node {
  const { bits, laneBits, lanes } = low.type;
  const type = vectorOf(bits, laneBits / 2);
  if (low.op === 'constant' && (high.op === 'constant' || high.op === 'undefined')) {
    return g.bits(
      type,
      joinLanes(splitLanes(low.bits | (high.bits << BigInt(bits)), laneBits, 2 * lanes), laneBits / 2),
    );
  }
  return g.op('narrow', type, [low, high], { signed });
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
  const { bits, lanes } = source.type;
  if (bits === 256)
    return nativeFromLane(g, op, g.half(source, Math.floor(first / (lanes / 2))), first % (lanes / 2), type);
  if (!g.rules.has(op, type, [source.type], { immediate: 0 })) return undefined;
  const moved = g.shuffle(
    source,
    undefined,
    maskOf(lanes, (lane) => (lane < type.lanes ? first + lane : -1)),
  );
  return g.op(op, type, [moved]);
}

/** The lanes of `source` from `first` on, extended to fill `type`. */
export function widenPart(g: GenericBuilder, source: Node, first: number, type: MachineType, signed: boolean): Node {
  const from = source.type;
  const to = type;
  if (source.op === 'constant') {
    const values = (signed ? signedLanes : splitLanes)(source.bits, from.laneBits, from.lanes);
    return g.bits(type, joinLanes(values.slice(first, first + to.lanes), to.laneBits));
  }
  const native = nativeFromLane(g, signed ? 'widen.s' : 'widen.u', source, first, type);
  if (native) return native;

  if (from.bits === 256) {
    const half = from.lanes / 2;
    return widenPart(g, g.half(source, Math.floor(first / half)), first % half, type, signed);
  }
  if (to.bits === 256) {
    const half = (start: number): Node => widenPart(g, source, start, vectorOf(128, to.laneBits), signed);
    return g.concat(half(first), half(first + to.lanes / 2));
  }
  if (to.laneBits > 2 * from.laneBits) {
    const offset = first % (2 * to.lanes);
    return widenPart(
      g,
      widenPart(g, source, first - offset, vectorOf(128, to.laneBits / 2), signed),
      offset,
      type,
      signed,
    );
  }
  const above = signed ? g.compare('slt', source, 0) : g.constant(source.type, 0);
  const interleave = maskOf(from.lanes, (lane) => first + (lane >> 1) + (lane & 1) * from.lanes);
  return g.bitcast(g.shuffle(source, above, interleave), type);
}

/** Loads just those lanes again, where the target can fold such a load into their extension. */
export function reloadLanes(g: GenericBuilder, source: Node, first: number, count: number): Node | undefined {
  const isMovable = source.op === 'load' && source.block === g.block && source.epoch === g.epoch;
  if (!g.target.widensFromMemory || !isMovable || source.flags & Flag.volatile) return undefined;
  const { laneBits, isFloat } = source.type;
  const type = vectorOf(128, laneBits, isFloat);
  const bytes = (count * laneBits) / 8;
  const op = bytes === 16 ? 'load' : 'load.low';
  if (!g.rules.has(op, type, [mt.i64], { bytes })) return undefined;
  const pointer = g.binary('add', source.inputs[0], (first * laneBits) / 8);
  return g.reload(op, type, pointer, { bytes, align: Math.min(source.align, bytes) });
}
