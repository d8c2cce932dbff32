import { flatMap } from '../ir/lists';
import { catalogue } from './catalogue';
import type { FunctionSummary, Report } from './results';
import type { Plan } from './settings';

/** `unread` names the functions that the reader refused. */
export function reportOn(results: readonly FunctionSummary[], unread: readonly string[], plan: Plan): Report {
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
    functions: results
      .map(({ name, compiled }) => ({ name, compiled }))
      .concat(unread.map((name) => ({ name, compiled: false }))),
    stats,
    remarks: flatMap(results, ({ name, remarks }) =>
      remarks.map(({ pass, kind, code, message, line }) => ({ pass, kind, code, message, function: name, line })),
    ),
  };
}
