/** Turns values into the parts that the ABI passes, and back. */
import { type Attributes, hasAttribute } from '../../ir/attributes';
import { alignTo } from '../../ir/data-layout';
import type { Type } from '../../ir/types';
import type { Node, NodeFields } from '../generic/node';
import { type MachineType, mt } from '../machine-types';
import type { AbiValue, Target } from '../target';
import { fromCarriers, toCarriers } from './carriers';
import type { Parts } from './forms';
import { resizeInt } from './integers';
import { buildLanes, extractLane, splatLanes } from './lanes';
import type { Lowering } from './lowering';
import { extend } from './widths';

/** How `signext` or `zeroext` has an integer fill its last register, if one does. */
export function extensionOf(
  { abi, wordBits }: Target,
  type: Type,
  attributes: Attributes | undefined,
): { bits: number; to: number; signed: boolean } | undefined {
  const signed = hasAttribute(attributes, 'signext');
  if (type.kind !== 'int' || !(signed || hasAttribute(attributes, 'zeroext'))) return undefined;
  const to = type.bits <= 32 ? abi.extendsTo : alignTo(type.bits, wordBits);
  return type.bits < to ? { bits: type.bits, to, signed } : undefined;
}

export function outgoingParts(l: Lowering, value: AbiValue, attributes: Attributes | undefined, parts: Parts): Parts {
  const extension = extensionOf(l.target, value.type, attributes);
  if (extension) return resizeInt(l.g, parts, extension.bits, extension.to, extension.signed);
  return toCarriers(l, value, parts).map((part, index) => {
    const type = value.parts[index];
    return part.type.isVector && type === mt.f64
      ? extractLane(l.g, l.g.bitcast(part, mt.v2f64), 0)
      : l.g.bitcast(part, type);
  });
}

/** The type and fields of the `register` node that receives a part. They record an extension that can be relied on. */
export function arrival(
  l: Lowering,
  value: AbiValue,
  attributes: Attributes | undefined,
  part: number,
): { type: MachineType; fields: NodeFields } {
  const extension = extensionOf(l.target, value.type, attributes);
  if (!extension || extension.bits % 8 !== 0 || extension.to > l.target.abi.extendsTo)
    return { type: value.parts[part], fields: {} };
  const type = l.target.abi.extendsTo === 64 ? mt.i64 : mt.i32;
  return { type, fields: { bytes: extension.bits / 8, signed: extension.signed } };
}

/** Only the lowest bit of a boolean is defined on arrival. */
export function incomingParts(l: Lowering, value: AbiValue, arrived: Parts): Parts {
  const { g } = l;
  const cleaned = arrived.map((part, index) => {
    const leaf = value.leaves[index];
    if (leaf.kind === 'vector' && part.type === mt.f64)
      return g.bitcast(splatLanes(g, mt.v2f64, [part]), l.partTypes(leaf)[0]);
    if (leaf.kind === 'float' && leaf.bits === 16) return g.bitcast(part, mt.i32);
    if (leaf.kind === 'int' && leaf.bits <= 32) return resizeInt(g, [part], 32, leaf.bits, false)[0];
    return part;
  });
  return fromCarriers(l, value, cleaned);
}

/** One word of a part's bits. */
export function wordOf({ g }: Lowering, part: Node, word: number): Node {
  const { type } = part;
  if (type.bits <= g.word.bits) return extend(g, g.bitcast(part, type.asInt), type.bits, false, g.word);
  const vector = type.isVector ? part : splatLanes(g, mt.v2f64, [part]);
  return extractLane(g, g.bitcast(vector, vector.type.viewedAs(g.word.bits)), word);
}

export function fromWords({ g }: Lowering, words: Parts, type: MachineType): Node {
  if (type.bits <= g.word.bits) return g.bitcast(type.bits === 32 ? g.low32(words[0]) : words[0], type);
  if (type.isVector) return g.bitcast(g.op('build', type.viewedAs(g.word.bits), words), type);
  return extractLane(g, g.bitcast(buildLanes(g, mt.v2i64, [words]), mt.v2f64), 0);
}
