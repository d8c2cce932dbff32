/**
 * The types in which a call carries a scalar or vector. No ABI speaks of vectors that fit no register, so these follow
 * LLVM: one is padded or has its lanes widened if that makes a register's type, and otherwise goes lane by lane.
 */

import { nextPowerOfTwo } from '../../ir/data-layout';
import { range } from '../../ir/lists';
import {
  f64,
  i16,
  intType,
  isScalable,
  isWideFloat,
  laneCount,
  scalarOf,
  type Type,
  type VectorType,
  vectorType,
} from '../../ir/types';
import type { Node } from '../generic/node';
import { type MachineType, mt } from '../machine-types';
import type { AbiValue, Target } from '../target';
import { truncateLanes } from './conversions';
import { bitsOf, isMask, isPacked, type Parts, partTypes } from './forms';
import { resizeInt } from './integers';
import type { Lowering } from './lowering';
import { convertMask } from './masks';
import { accessAt, loadValue, storeValue } from './memory';
import { joinQuadword, quadword, splitQuadword } from './quadwords';
import { resizeLanes } from './resize';

export function carriersOf(target: Target, leaf: Type): readonly Type[] {
  const { shortVectorBits, passesHalfAsInteger, hasQuadwordLanes } = target.abi;
  if (passesHalfAsInteger && leaf.text === 'half') return [i16];
  if (target.abi.passesQuadAsInteger && isWideFloat(leaf)) return [intType(bitsOf(target, leaf))];
  if (isWideFloat(leaf)) return leaf.text === 'ppc_fp128' ? [f64, f64] : [quadword];
  if (leaf.kind !== 'vector' || leaf.scalable) return [leaf];
  const { lanes, element } = leaf;
  if (isWideFloat(element)) return new Array<readonly Type[]>(lanes).fill(carriersOf(target, element)).flat();
  const isHalf = element.kind === 'float' && bitsOf(target, element) === 16;
  if (target.abi.passesVectorsAsHeld && isPacked(leaf) && !isHalf) return groupsFor(target, leaf) ?? [leaf];
  const sizes = [shortVectorBits ?? 128, 128, 256, 512].filter((size) => size <= target.vectorBits);
  const isOwnVector = element.kind !== 'float' && bitsOf(target, element) === shortVectorBits;
  const laneByLane = () =>
    new Array<Type>(lanes).fill(isOwnVector ? vectorType(element, 1) : carriersOf(target, element)[0]);
  const widened = (): Type[] | undefined => {
    const bits = [8, 16, 32, 64].find((each) => each >= bitsOf(target, element) && sizes.includes(each * lanes));
    return bits === undefined ? undefined : [vectorType(intType(bits), lanes)];
  };

  if (hasQuadwordLanes && element === quadword.element) return new Array<Type>(lanes).fill(quadword);
  if (!isPacked(leaf) || bitsOf(target, element) === 1) return (lanes > 1 && widened()) || laneByLane();
  if ((passesHalfAsInteger || target.abi.passesVectorsAsHeld) && isHalf) return laneByLane();

  // One lane is padded where short vectors have types of their own. With a 16-bit float, it is the other way round.
  if (lanes === 1)
    return (target.abi.padsSingleLanes ?? shortVectorBits !== undefined) !== isHalf ? [leaf] : laneByLane();
  const padded = nextPowerOfTwo(lanes) * bitsOf(target, element);
  const fits = sizes.includes(padded) || (isHalf && padded < 128);
  if (lanes !== nextPowerOfTwo(lanes)) return fits ? [leaf] : laneByLane();
  return (element.kind === 'int' && padded < (shortVectorBits ?? 0) && widened()) || [leaf];
}

/** A fixed vector of more than one part goes in the longest register groups, with two parts at the start of each. */
function groupsFor(target: Target, leaf: VectorType): Type[] | undefined {
  const parts = partTypes(target, leaf);
  if (parts.length === 1) return undefined;
  return new Array<Type>(Math.ceil(parts.length / 2)).fill(vectorType(leaf.element, parts[0].lanes, true));
}

/** Where a second part lies in a group depends on the length of a register, so they meet in memory. */
function regroupInMemory(l: Lowering, leaf: VectorType, group: Type, own: Parts, areCarried: boolean): Parts {
  const { lanes, bits } = l.partTypes(leaf)[0];
  const part = vectorType(leaf.element, lanes);
  const groups = range(Math.ceil(l.partTypes(leaf).length / 2)).flatMap((index) => {
    const place = { pointer: l.slotAddress(l.machine.newSlot(bits / 8, 16, true)), align: 16 };
    const halves = [place, accessAt(l, place, bits / 8)];
    if (areCarried) {
      storeValue(l, group, [own[index]], place);
      return halves.flatMap((half) => loadValue(l, part, half));
    }
    for (const [half, node] of own.slice(2 * index, 2 * index + 2).entries()) storeValue(l, part, [node], halves[half]);
    return loadValue(l, group, place);
  });
  return groups.slice(0, l.partTypes(leaf).length);
}

/** The registers of one carrier. */
export function carrierParts(target: Target, carrier: Type): MachineType[] {
  return carrier === quadword ? [mt.v2i64] : partTypes(target, carrier);
}

/** From the parts of a value to those of its carriers. */
export function toCarriers(l: Lowering, value: AbiValue, parts: Parts): Parts {
  const { g } = l;
  return convert(l, value, parts, false, (leaf, carrier, own) => {
    if (carrier.kind !== 'vector') return l.lanes(leaf, own).flat();
    if (carrier === quadword) return l.lanes(leaf, own).map((limbs) => joinQuadword(l, limbs));
    if (carrier.lanes === 1) return l.lanes(leaf, own).flatMap((lane) => l.fromLanes(carrier, [lane]));
    if (isPacked(leaf)) return (isMask(leaf) ? convertMask : resizeLanes)(g, own, leaf.lanes, l.partTypes(carrier)[0]);
    return l.fromLanes(carrier, resizeEach(l, leaf, own, l.bitsOf(carrier)));
  });
}

export function fromCarriers(l: Lowering, value: AbiValue, parts: Parts): Parts {
  const { g } = l;
  return convert(l, value, parts, true, (leaf, carrier, own) => {
    if (carrier === quadword) return own.flatMap((part) => splitQuadword(l, part));
    if (carrier.kind === 'vector' && carrier.lanes > 1 && !isPacked(leaf))
      return resizeEach(l, carrier, own, l.bitsOf(leaf)).flat();
    if (laneCount(carrier) === 1) {
      const size = carrierParts(l.target, carrier).length;
      const lanes = range(own.length / size).map((lane) => own.slice(lane * size, (lane + 1) * size));
      return l.fromLanes(leaf, carrier.kind === 'vector' ? lanes.map((lane) => l.lane(carrier, lane, 0)) : lanes);
    }
    // Only the lowest bit of a mask's lane is defined.
    const lanes = truncateLanes(l, own, leaf);
    return isMask(leaf) ? convertMask(g, lanes, leaf.lanes, l.partTypes(leaf)[0]) : lanes;
  });
}

function resizeEach(l: Lowering, type: VectorType, parts: Parts, bits: number): Parts[] {
  return l.lanes(type, parts).map((lane) => resizeInt(l.g, lane, l.bitsOf(type), bits, false));
}

/** Between limbs, and either doubles or whole vector registers. */
function convertWideFloats(l: Lowering, carrier: Type, parts: Parts, areCarried: boolean): Parts {
  if (carrier.kind === 'int') return parts;
  if (carrier === f64) return parts.map((part) => l.g.bitcast(part, areCarried ? mt.i64 : mt.f64));
  if (areCarried) return parts.flatMap((part) => splitQuadword(l, part));
  return range(parts.length / 2).map((lane) => joinQuadword(l, parts.slice(2 * lane)));
}

function convert(
  l: Lowering,
  value: AbiValue,
  parts: Parts,
  areCarried: boolean,
  change: (leaf: VectorType, carrier: Type, own: Parts) => Parts,
): Parts {
  if (value.carriers[0] === value.type && value.type !== quadword) return parts;
  const rest: Node[] = parts.slice();
  return value.members.flatMap(({ type, count }) => {
    const [carrier] = carriersOf(l.target, type);
    const own = rest.splice(0, areCarried ? count : l.partTypes(type).length);
    if (isWideFloat(scalarOf(type))) return convertWideFloats(l, carrier, own, areCarried);
    if (type.kind === 'vector' && !type.scalable && isScalable(carrier))
      return regroupInMemory(l, type, carrier, own, areCarried);
    return type.kind === 'vector' && (carrier !== type || carrier === quadword) ? change(type, carrier, own) : own;
  });
}
