/** The diagnostics and remarks of the whole module: fresh ones for the function on screen, the survey's for the rest. */
import { useMemo } from 'react';
import type { Diagnostic, Remark, Shown } from '../../worker/protocol';
import { lastAnswer } from './last-answer';
import { focusResult, type ModuleFindings, useResults } from './results';

/** The survey's findings outside the function on screen, moved to where their functions are now. */
function elsewhere<Finding extends Diagnostic | Remark>(
  findings: readonly Finding[],
  module: ModuleFindings,
  shown: Shown,
): Finding[] {
  const [then, now] = [module, shown].map(
    ({ outline }) => new Map(outline.functions.map(({ name, line }) => [name, line])),
  );
  return findings.flatMap((finding) => {
    const [from, to] = [then, now].map((lines) => lines.get(finding.function ?? ''));
    if (finding.function === shown.compilation.function || from === undefined || to === undefined) return [];
    // A fix names places in the text that was surveyed.
    return module.source === shown.source ? finding : { ...finding, line: finding.line + to - from, fix: undefined };
  });
}

/** Errors first, then in the order of the text. */
export function useDiagnostics(): Diagnostic[] {
  const outline = useResults((results) => results.outline);
  const shown = useResults((results) => (results.outdated ? undefined : results.shown));
  const module = useResults((results) => results.module);
  return useMemo(() => {
    const own = shown?.compilation.results.flatMap((result) => result.diagnostics) ?? [];
    const others = shown && module?.diagnostics.length ? elsewhere(module.diagnostics, module, shown) : [];
    const all = [...(outline?.diagnostics ?? []), ...own, ...others];
    const distinct = new Map(all.map((each) => [`${each.line}:${each.column}:${each.message}`, each]));
    const rank = ({ severity }: Diagnostic) => Number(severity !== 'error');
    return [...distinct.values()].sort((a, b) => rank(a) - rank(b) || a.line - b.line);
  }, [outline, shown, module]);
}

const moduleRemarks = lastAnswer((shown: Shown | undefined, module: ModuleFindings | undefined) => {
  const others = shown && module ? elsewhere(module.remarks, module, shown) : [];
  return others.concat(focusResult(shown?.compilation)?.remarks ?? []).sort((a, b) => a.line - b.line);
});

export function useModuleRemarks(): Remark[] {
  return useResults(({ shown, module }) => moduleRemarks(shown, module));
}
