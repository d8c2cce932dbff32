import { catalogue } from './catalogue';
import type { Diagnostic, FunctionSummary, Report } from './results';
import type { PipelinePlan } from './settings';

/** In the order of the text. A function that the reader refused is known only by its diagnostics. */
function listFunctions(results: readonly FunctionSummary[], fromReader: readonly Diagnostic[]): Report['functions'] {
  const found = new Map(results.map(({ name, line, compiled }) => [name, { name, line, compiled }]));
  for (const { function: name, line } of fromReader) {
    if (name !== undefined && !found.has(name)) found.set(name, { name, line, compiled: false });
  }
  return [...found.values()].sort((a, b) => a.line - b.line).map(({ name, compiled }) => ({ name, compiled }));
}

export function reportOn(
  results: readonly FunctionSummary[],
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
    functions: listFunctions(results, fromReader),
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
