import type { Capabilities } from '../passes/capabilities';
import type { Target } from './target';

export function capabilitiesOf(target: Target, all: readonly Target[]): Capabilities {
  return {
    name: target.name,
    vectorBits: target.vectorBits,
    scalable: target.scalable,
    vectorRegisters: target.classOf('v4i32').members.length,
    prefersAlignment: target.prefersAlignment,
    has: () => false,
    price: () => undefined,
    allTargets: () => all.map((other) => capabilitiesOf(other, all)),
  };
}
