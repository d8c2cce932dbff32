/** What the passes may know about a target, derived from its rules. */
import type { ScalarType } from '../ir/types';
import type { Capabilities, VectorFeature } from '../passes/capabilities';
import type { Operation } from './generic/operations';
import { bitsOf, isMachineFloat } from './legalise/forms';
import { type MachineType, mt, vectorType } from './machine-types';
import { priceOf } from './price';
import { rulesOf } from './rule-table';
import type { Target, TargetInfo } from './target';

const known = new WeakMap<Target, Capabilities>();

export function capabilitiesOf(target: Target, all: readonly TargetInfo[]): Capabilities {
  const capabilities: Capabilities = known.get(target) ?? {
    name: target.name,
    vectorBits: target.vectorBits,
    scalable: target.scalable,
    vectorRegisters: target.classOf(mt.v4i32).members.length,
    prefersAlignment: target.prefersAlignment,
    has: (feature, element, scalable = false) => hasFeature(target, feature, element, scalable),
    price: (build) => priceOf(target, build),
    otherTargetWith(access, element) {
      const bits = laneBitsOf(element);
      return all.find(({ name, maskedLaneBits }) => name !== target.name && maskedLaneBits?.[access]?.includes(bits))
        ?.name;
    },
  };
  known.set(target, capabilities);
  return capabilities;
}

/** No target computes on lanes of `half`, so they have no width. */
const laneBitsOf = (element: ScalarType): number =>
  element.kind === 'float' && element.bits === 16 ? 0 : bitsOf(element);

function hasFeature(target: Target, feature: VectorFeature, element: ScalarType, scalable: boolean): boolean {
  const laneBits = laneBitsOf(element);
  if (![8, 16, 32, 64].includes(laneBits)) return false;
  const typeOf = (bits: number, isFloat = false): MachineType => vectorType(128 / bits, bits, isFloat, scalable);
  const type = typeOf(laneBits, isMachineFloat(element));
  const rules = rulesOf(target);
  const op = feature as Operation;
  if (feature.startsWith('sad.') || feature.startsWith('dot.')) {
    return [16, 32, 64].some((bits) => bits > laneBits && rules.has(op, typeOf(bits), [typeOf(bits), type, type]));
  }
  if (feature.endsWith('.uniform'))
    return rules.has(op, type, [type, mt.i32]) || rules.has(op.split('.')[0] as Operation, type);
  return rules.has(op, type, [type, type, type], { immediate: 1 });
}
