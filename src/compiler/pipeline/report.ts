import { catalogue } from './catalogue';
import type { FunctionResult, Report } from './results';
import type { Plan } from './settings';

/** `unread` names the functions that the reader refused. */
export function reportOn(results: readonly FunctionResult[], unread: readonly string[], plan: Plan): Report {
  const total = (pass: string, counter: string) =>
    results.reduce((sum, { counters }) => sum + (counters[pass]?.[counter] ?? 0), 0);
  const stats = catalogue.passes
    .filter((pass) => plan.isOn(pass) && (pass.targets?.includes(plan.target.name) ?? true))
    .map(({ name, counters = {} }) => [
      name,
      Object.fromEntries(Object.keys(counters).map((counter) => [counter, total(name, counter)])),
    ]);
  return {
    version: 1,
    target: plan.target.name,
    functions: results
      .map(({ name, compiled }) => ({ name, compiled }))
      .concat(unread.map((name) => ({ name, compiled: false }))),
    stats: Object.fromEntries(stats),
    remarks: results.flatMap(({ remarks }) => remarks.map(({ column, fix, ...remark }) => remark)),
  };
}
