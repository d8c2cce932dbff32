/** Turns values into the register-sized parts that the ABI passes, and back. Bits that it leaves open hold noise. */

import { joinLanes, splitLanes } from '../../codegen/lanes';
import { carrierParts, carriersOf } from '../../codegen/legalise/carriers';
import { bitsOf, isPacked } from '../../codegen/legalise/forms';
import { extensionOf } from '../../codegen/legalise/passing';
import type { MachineType } from '../../codegen/machine-types';
import type { AbiValue, Target } from '../../codegen/target';
import { leastVscale } from '../../codegen/target';
import { toSigned, wrap } from '../../ir/arithmetic';
import type { Attributes } from '../../ir/attributes';
import { range } from '../../ir/lists';
import { isScalable, laneCount, scalarOf, type Type, type VectorType } from '../../ir/types';
import { type Datum, flatten, type Shapes } from '../data';
import { NOISE } from './registers';

/** How many lanes of a vector one part holds, and how far apart. */
function packing(
  { scalable }: Target,
  type: VectorType,
  part: MachineType,
  vscale: number,
): { lanes: number; stride: number } {
  const { lanes, laneBits } = part;
  if (!type.scalable) return { lanes, stride: laneBits };
  const used = Math.min(lanes, type.lanes);
  return {
    lanes: used * vscale,
    stride: Math.max(laneBits, (scalable?.minBits ?? 0) / (laneBits === 1 ? 8 : 1) / used),
  };
}

const isInVectorRegisters = (type: Type): type is VectorType => isPacked(type);

/** It has two carriers. */
const isDoublePair = ({ text }: Type): boolean => text === 'ppc_fp128';

/** If a fixed vector travels in scalable ones: for each of their lanes, which of its own that holds, or -1. */
function placesInGroups(target: Target, shapes: Shapes, type: Type): number[] | undefined {
  const groups = carriersOf(target, type);
  if (isScalable(type) || !isScalable(groups[0])) return undefined;
  const used = laneCount(groups[0]) * leastVscale(target);
  return groups.flatMap((group, index) =>
    range(shapes.laneCount(group)).map((lane) =>
      lane < used && index * used + lane < laneCount(type) ? index * used + lane : -1,
    ),
  );
}

const withNoiseAbove = (width: number, bits: bigint) => bits | (NOISE << BigInt(width));

export function toParts(
  target: Target,
  shapes: Shapes,
  { type, carriers, members }: AbiValue,
  attributes: Attributes | undefined,
  datum: Datum,
): bigint[] {
  const given = flatten(datum).map((lane) => lane ?? 0n);
  const lanes = members.flatMap((member) => {
    const own = given.splice(0, shapes.laneCount(member.type));
    const places = placesInGroups(target, shapes, member.type);
    if (places) return places.map((lane) => own[lane] ?? NOISE);
    return isDoublePair(scalarOf(member.type)) ? own.flatMap((pair) => splitLanes(pair, 64, 2)) : own;
  });
  const extension = extensionOf(target, type, attributes);
  if (extension) {
    const { bits, to, signed } = extension;
    const whole = withNoiseAbove(to, signed ? wrap(to, toSigned(bits, lanes[0])) : lanes[0]);
    return splitLanes(whole, 64, Math.ceil(to / 64));
  }
  return carriers.flatMap((leaf) => {
    const own = lanes.splice(0, shapes.laneCount(leaf));
    const parts = carrierParts(target, leaf);
    const width = bitsOf(target, leaf);
    if (!isInVectorRegisters(leaf)) {
      return own.flatMap((lane) =>
        splitLanes(withNoiseAbove(width, lane), Math.max(target.wordBits, parts[0].bits), parts.length / own.length),
      );
    }
    const { lanes: count, stride } = packing(target, leaf, parts[0], shapes.vscale);
    const spread = width === 1 && !leaf.scalable ? own.map((lane) => -lane) : own;
    return parts.map((_, part) =>
      joinLanes(
        range(count).map((lane) => spread[part * count + lane] ?? NOISE),
        stride,
      ),
    );
  });
}

export function fromParts(
  target: Target,
  shapes: Shapes,
  { type, carriers, members }: AbiValue,
  parts: readonly bigint[],
): Datum {
  const rest = parts.slice();
  const carried = carriers.flatMap((leaf) => {
    const types = carrierParts(target, leaf);
    const own = rest.splice(0, types.length);
    const count = shapes.laneCount(leaf);
    if (!isInVectorRegisters(leaf)) {
      const limbs = own.length / count;
      return range(count).map((lane) =>
        joinLanes(own.slice(lane * limbs, (lane + 1) * limbs), Math.max(target.wordBits, types[0].bits)),
      );
    }
    const { lanes: perPart, stride } = packing(target, leaf, types[0], shapes.vscale);
    return own.flatMap((part) => splitLanes(part, stride, perPart)).slice(0, count);
  });
  const lanes = members.flatMap((member) => {
    const places = placesInGroups(target, shapes, member.type);
    const count = places?.length ?? shapes.laneCount(member.type) * (isDoublePair(scalarOf(member.type)) ? 2 : 1);
    return carried.splice(0, count).filter((_, lane) => places?.[lane] !== -1);
  });
  let next = 0;
  const take = (scalar: Type) => (isDoublePair(scalar) ? joinLanes([lanes[next++], lanes[next++]], 64) : lanes[next++]);
  return type.kind === 'void' ? undefined : shapes.build(type, (scalar) => wrap(bitsOf(target, scalar), take(scalar)));
}
