/** Which targets a document is compiled for. The page asks too, to run clang for each. */
import { defaultTargetForC, listedTarget, targetList } from '../compiler/targets/list';
import type { DocumentSettings } from '../document/document';

export interface ResolvedTargets {
  readonly targets: readonly string[];
  readonly focus: string;
}

/** Leaves out any that this version lacks. */
export function resolveTargets(
  wanted: DocumentSettings,
  defaultTarget: string,
  companions: readonly string[] = [],
): ResolvedTargets {
  const chosen = [...new Set(wanted.targets)].filter((target) => targetList.some(({ name }) => name === target));
  const targets = chosen.length > 1 ? chosen : withCompanions(chosen[0] ?? defaultTarget, companions);
  return { targets, focus: targets.find((target) => target === wanted.focus) ?? targets[0] };
}

export function targetsForC(text: string, wanted: DocumentSettings, companions?: readonly string[]): ResolvedTargets {
  return resolveTargets(wanted, defaultTargetForC(text), companions);
}

/** As many targets as there are companions, if there are any. */
function withCompanions(target: string, companions: readonly string[]): string[] {
  const others = companions.filter((other) => listedTarget(other).triple !== listedTarget(target).triple);
  return [target, ...others.slice(0, companions.length - 1)];
}
