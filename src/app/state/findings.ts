/** The diagnostics and remarks of the whole module: fresh ones for the function on screen, the survey's for the rest. */
import { useMemo } from 'react';
import type { Diagnostic, Remark } from '../../worker/protocol';
import { focusResult, useResults } from './results';

/** Errors first, then in the order of the text. */
export function useDiagnostics(): Diagnostic[] {
  const outline = useResults((results) => results.outline);
  const compilation = useResults(({ shown, outdated }) => (outdated ? undefined : shown?.compilation));
  const surveyed = useResults(({ module }) => module.diagnostics);
  return useMemo(() => {
    const own = compilation?.results.flatMap((result) => result.diagnostics) ?? [];
    const others = compilation ? surveyed.filter((each) => each.function !== compilation.function) : [];
    const all = [...(outline?.diagnostics ?? []), ...own, ...others];
    const distinct = new Map(all.map((each) => [`${each.line}:${each.column}:${each.message}`, each]));
    const rank = ({ severity }: Diagnostic) => Number(severity !== 'error');
    return [...distinct.values()].sort((a, b) => rank(a) - rank(b) || a.line - b.line);
  }, [outline, compilation, surveyed]);
}

export function useModuleRemarks(): Remark[] {
  const compilation = useResults(({ shown }) => shown?.compilation);
  const surveyed = useResults(({ module }) => module.remarks);
  return useMemo(() => {
    const others = surveyed.filter((remark) => remark.function !== compilation?.function);
    return others.concat(focusResult(compilation)?.remarks ?? []).sort((a, b) => a.line - b.line);
  }, [compilation, surveyed]);
}
