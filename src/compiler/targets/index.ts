import type { Target } from '../codegen/target';
import { aarch64Targets } from './aarch64';
import { ppc64leTargets } from './ppc64le';
import { x8664Targets } from './x86_64';

/** The first is the default. */
export const targets: readonly Target[] = [...ppc64leTargets, ...aarch64Targets, ...x8664Targets];

export function targetNamed(name: string): Target | undefined {
  return targets.find((target) => target.name === name);
}
