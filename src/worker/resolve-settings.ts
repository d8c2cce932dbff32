import { checkSettings } from '../compiler/pipeline/settings';
import type { DocumentSettings } from '../document/document';
import type { Compilation, Settings } from './protocol';
import { resolveTargets } from './resolve-targets';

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
  for (const target of wanted.targets) isValid({ target });
  const { targets, focus } = resolveTargets(wanted, defaultTarget, companions);
  const options = Object.entries(wanted.options).filter(([name, value]) => isValid({ options: { [name]: value } }));
  const settings = {
    target: focus,
    ...(wanted.stage !== undefined && { stage: wanted.stage }),
    passes: wanted.passes?.filter((pass) => isValid({ passes: [pass] })),
    disable: wanted.disabled.filter((pass) => isValid({ disable: [pass] })),
    options: Object.fromEntries(options),
  };
  return { targets, settings, ignored: [...ignored] };
}
