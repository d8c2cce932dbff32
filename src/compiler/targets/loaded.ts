/** The targets whose code is at hand. `index.ts` adds them all at once, and the page's worker each on first use. */
import type { Target } from '../codegen/target';

const loaded = new Map<string, Target>();

export class TargetNotLoaded extends Error {
  constructor(readonly target: string) {
    super(`The code of ${target} is not loaded. Importing src/compiler/targets loads every target.`);
  }
}

export function addTargets(targets: readonly Target[]): void {
  for (const target of targets) loaded.set(target.name, target);
}

export function loadedTarget(name: string): Target {
  const target = loaded.get(name);
  if (!target) throw new TargetNotLoaded(name);
  return target;
}
