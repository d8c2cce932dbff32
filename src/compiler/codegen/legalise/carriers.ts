/**
 * The types in which a call carries a scalar or vector. No ABI speaks of vectors that fit no register, so these follow
 * LLVM: one is padded or has its lanes widened if that makes a register's type, and otherwise goes lane by lane.
 */
import { nextPowerOfTwo } from '../../ir/data-layout';
import { i16, intType, laneCount, type Type, type VectorType, vectorType } from '../../ir/types';
import type { Node } from '../generic/node';
import type { AbiValue, Target } from '../target';
import { bitsOf, isMask, isPacked, laneBitsOf, leavesOf } from './forms';
import type { Lowering, Parts } from './lowering';
import { resizeLanes } from './resize';

export function carriersOf(target: Target, leaf: Type): readonly Type[] {
  const { shortVectorBits, passesHalfAsInteger } = target.abi;
  if (passesHalfAsInteger && leaf.text === 'half') return [i16];
  if (!isPacked(leaf)) return [leaf];
  const { lanes, element } = leaf;
  const sizes = [shortVectorBits ?? 128, 128, target.vectorBits];
  const isOwnVector = element.kind !== 'float' && bitsOf(element) === shortVectorBits;
  const laneByLane = () =>
    new Array<Type>(lanes).fill(isOwnVector ? vectorType(element, 1) : carriersOf(target, element)[0]);
  const widened = (): Type[] | undefined => {
    const bits = [8, 16, 32, 64].find((each) => sizes.includes(each * lanes));
    return bits === undefined ? undefined : [vectorType(intType(bits), lanes)];
  };

  if (isMask(leaf)) return (lanes > 1 && widened()) || laneByLane();
  if (passesHalfAsInteger && element.text === 'half') return laneByLane();
  if (lanes === 1) return shortVectorBits ? [leaf] : laneByLane();
  const padded = nextPowerOfTwo(lanes) * bitsOf(element);
  const fits = sizes.includes(padded) || (element.kind === 'float' && bitsOf(element) === 16 && padded < 128);
  if (lanes !== nextPowerOfTwo(lanes)) return fits ? [leaf] : laneByLane();
  return (element.kind === 'int' && padded < (shortVectorBits ?? 0) && widened()) || [leaf];
}

/** From the parts of a value to those of its carriers. */
export function toCarriers(l: Lowering, value: AbiValue, parts: Parts): Parts {
  return convert(l, value, parts, false, (leaf, [carrier], own) =>
    laneCount(carrier) > 1
      ? resizeLanes(l.g, own, leaf.lanes, laneBitsOf(carrier as VectorType), isMask(leaf))
      : l.lanes(leaf, own).flatMap((lane) => (carrier.kind === 'vector' ? l.fromLanes(carrier, [lane]) : lane)),
  );
}

export function fromCarriers(l: Lowering, value: AbiValue, parts: Parts): Parts {
  const { g } = l;
  return convert(l, value, parts, true, (leaf, [carrier], own) => {
    if (laneCount(carrier) === 1) {
      return l.fromLanes(
        leaf,
        own.map((part) => (carrier.kind === 'vector' ? l.lane(carrier, [part], 0) : [part])),
      );
    }
    // Only the lowest bit of a mask's lane is defined.
    const lanes = isMask(leaf) ? own.map((part) => g.compare('eq', g.binary('and', part, 1), 1)) : own;
    return resizeLanes(g, lanes, leaf.lanes, laneBitsOf(leaf), isMask(leaf));
  });
}

function convert(
  l: Lowering,
  value: AbiValue,
  parts: Parts,
  areCarried: boolean,
  change: (leaf: VectorType, carriers: readonly Type[], own: Parts) => Parts,
): Parts {
  if (value.unnamed || value.carriers[0] === value.type) return parts;
  const rest: Node[] = parts.slice();
  return leavesOf(value.type).flatMap((leaf) => {
    const carriers = carriersOf(l.target, leaf);
    const own = rest.splice(0, (areCarried ? carriers : [leaf]).flatMap((each) => l.partTypes(each)).length);
    return isPacked(leaf) && carriers[0] !== leaf ? change(leaf, carriers, own) : own;
  });
}
