import { catalogue } from '../compiler/pipeline/catalogue';
import { checkSettings } from '../compiler/pipeline/settings';
import type { DocumentSettings } from '../document/document';
import type { Compilation, Settings } from './protocol';

/** Turns a document's settings into the compiler's. A link may name what this version lacks: that is left out. */
export function resolveSettings(
  wanted: DocumentSettings,
  defaultTarget: string,
  companions: readonly string[] = [],
): Pick<Compilation, 'targets' | 'settings' | 'ignored'> {
  const ignored = new Set<string>();
  const isValid = (settings: Settings) => {
    const problem = checkSettings(settings);
    if (problem) ignored.add(problem);
    return !problem;
  };
  const chosen = [...new Set(wanted.targets)].filter((target) => isValid({ target }));
  const targets = chosen.length > 1 ? chosen : withCompanions(chosen[0] ?? defaultTarget, companions);
  const options = Object.entries(wanted.options).filter(([name, value]) => isValid({ options: { [name]: value } }));
  const settings = {
    target: targets.find((target) => target === wanted.focus) ?? targets[0],
    passes: wanted.passes?.filter((pass) => isValid({ passes: [pass] })),
    disable: wanted.disabled.filter((pass) => isValid({ disable: [pass] })),
    options: Object.fromEntries(options),
  };
  return { targets, settings, ignored: [...ignored] };
}

/** As many targets as there are companions, if there are any. */
function withCompanions(target: string, companions: readonly string[]): string[] {
  const tripleOf = (wanted: string) => catalogue.targets.find(({ name }) => name === wanted)?.triple;
  const others = companions.filter((other) => tripleOf(other) !== tripleOf(target));
  return [target, ...others.slice(0, companions.length - 1)];
}
