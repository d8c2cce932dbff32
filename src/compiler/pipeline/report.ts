import { catalogue } from './catalogue';
import type { Diagnostic, FunctionOutline, FunctionSummary, Report } from './results';
import type { PipelinePlan } from './settings';

/** In the order of the text. A function that the reader refused is known only by its diagnostics. */
function listFunctions(
  results: readonly FunctionSummary[],
  dropped: readonly FunctionOutline[],
  fromReader: readonly Diagnostic[],
): Report['functions'] {
  const found = new Map<string, Report['functions'][number] & { line: number }>(
    results.map(({ name, line, compiled }) => [name, { name, line, compiled }]),
  );
  for (const { name, line } of dropped) found.set(name, { name, line, compiled: true, dropped: true });
  for (const { function: name, line } of fromReader) {
    if (name !== undefined && !found.has(name)) found.set(name, { name, line, compiled: false });
  }
  return [...found.values()].sort((a, b) => a.line - b.line).map(({ line: _, ...entry }) => entry);
}

export function reportOn(
  results: readonly FunctionSummary[],
  dropped: readonly FunctionOutline[],
  fromReader: readonly Diagnostic[],
  plan: PipelinePlan,
): Report {
  const stats: Record<string, Record<string, number>> = {};
  const running = catalogue.passes.filter(
    (pass) => plan.isOn(pass) && (pass.targets?.includes(plan.target.name) ?? true),
  );
  for (const { name, counters = {} } of running)
    stats[name] = Object.fromEntries(Object.keys(counters).map((counter) => [counter, 0]));
  for (const { counters } of results) {
    for (const pass in counters) for (const counter in counters[pass]) stats[pass][counter] += counters[pass][counter];
  }
  return {
    version: 1,
    target: plan.target.name,
    functions: listFunctions(results, dropped, fromReader),
    stats,
    // A function from a header of C has no line of its own to remark on.
    remarks: results
      .filter(({ line }) => line > 0)
      .flatMap(({ name, remarks }) =>
        remarks.map(({ pass, kind, code, message, line, source }) => ({
          pass,
          kind,
          code,
          message,
          function: name,
          line,
          ...(source && { source }),
        })),
      ),
  };
}
