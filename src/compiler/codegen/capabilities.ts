/** What the passes may know about a target, derived from its rules. */

import { type Intrinsic, intrinsicOf, machineOf } from '../ir/intrinsics';
import type { ScalarType } from '../ir/types';
import type { Capabilities, VectorFeature } from '../passes/capabilities';
import type { Operation } from './generic/operations';
import { lowersIntrinsic } from './legalise/accepted';
import { bitsOf, isMachineFloat } from './legalise/forms';
import { MIN_VECTOR_BITS, mt, vectorOf, vectorType } from './machine-types';
import { priceOf } from './price';
import { rulesOf } from './rule-table';
import type { Target, TargetInfo } from './target';
import { defaultProcessor } from './timing/processor';

const known = new WeakMap<Target, Capabilities>();

export function capabilitiesOf(target: Target, all: readonly TargetInfo[]): Capabilities {
  const { scalable, vscaleBits = 128 } = target;
  const capabilities: Capabilities = known.get(target) ?? {
    title: target.title,
    vectorBits: target.vectorBits,
    scalable: target.scalable !== undefined,
    sumsWholeRegisters: target.sumsWholeRegisters,
    predicatesFixed: target.masks === 'predicates',
    stripMines: scalable?.hasLength
      ? { registerBits: vscaleBits, longestGroup: scalable.maxBits / vscaleBits }
      : undefined,
    vscale: defaultProcessor(target).vscale,
    vectorRegisters: target.classOf(vectorOf(target.vectorBits, 32)).members.length,
    flushesSubnormals: target.flushesSubnormals,
    prefersAlignment: target.prefersAlignment,
    has: (feature, element, scalable = false) => hasFeature(target, feature, element, scalable),
    price: (build) => priceOf(target, build),
    isAtHome(call) {
      const machine = machineOf(intrinsicOf(call) as Intrinsic) ?? '';
      const isOwnMachine = target.triple.startsWith(machine) || target.triples.test(machine);
      // Only the newest target of an architecture has all its instructions.
      const isNewest = all.findLast(({ triple }) => triple === target.triple)?.name === target.name;
      return (isOwnMachine && isNewest) || lowersIntrinsic(call, target);
    },
    otherTargetWith(access, element) {
      const bits = laneBitsOf(target, element);
      return all.find(({ name, maskedLaneBits }) => name !== target.name && maskedLaneBits?.[access]?.includes(bits))
        ?.name;
    },
  };
  known.set(target, capabilities);
  return capabilities;
}

/** No target computes on lanes of `half`, so they have no width. */
const laneBitsOf = (target: Target, element: ScalarType): number =>
  element.kind === 'float' && element.bits === 16 ? 0 : bitsOf(target, element);

function hasFeature(target: Target, feature: VectorFeature, element: ScalarType, scalable: boolean): boolean {
  const laneBits = laneBitsOf(target, element);
  if (![8, 16, 32, 64].includes(laneBits)) return false;
  if (scalable && !target.scalable) return false;
  const type = vectorType(MIN_VECTOR_BITS / laneBits, laneBits, isMachineFloat(element), scalable);
  const rules = rulesOf(target);
  const op = feature as Operation;
  if (feature.startsWith('sad.') || feature.startsWith('dot.')) {
    return [16, 32, 64].some(
      (bits) => bits > laneBits && rules.has(op, type.viewedAs(bits), [type.viewedAs(bits), type, type]),
    );
  }
  if (feature.endsWith('.uniform'))
    return rules.has(op, type, [type, mt.i32]) || rules.has(op.split('.')[0] as Operation, type);
  return rules.has(op, type, [type, type, type], { immediate: 1, bytes: laneBits / 8 });
}
