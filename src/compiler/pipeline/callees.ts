/** The simplified copies of callees that `inline` reads. Plans that simplify alike share them, and so do edits that spare them. */
import { cloneFunction } from '../ir/clone';
import type { IrFunction } from '../ir/function';
import type { Module } from '../ir/module';
import { doWithoutListedNames } from '../ir/printer/mention';
import type { Capabilities } from '../passes/capabilities';
import type { Callees } from '../passes/pass';
import { PassLog } from './pass-log';
import { calleePasses } from './pass-table';
import { remember } from './remember';
import type { PipelinePlan } from './settings';

/** Enough for every target. */
const PLANS_KEPT = 6;

type Copies = Map<IrFunction, IrFunction>;
const byModule = new WeakMap<Module, Map<string, Copies>>();

/** After an edit of the module in place. */
export function forgetCallees(module: Module, isKept: (name: string) => boolean): void {
  for (const copies of byModule.get(module)?.values() ?? []) {
    for (const [callee, copy] of copies) {
      if (isKept(callee.name)) Object.assign(copy, { line: callee.line, endLine: callee.endLine });
      else copies.delete(callee);
    }
  }
}

export function calleesOf(module: Module, plan: PipelinePlan, target: Capabilities): Callees {
  const passes = plan.irPasses.filter((pass) => calleePasses.has(pass) && plan.isOn(pass));
  const key = JSON.stringify([plan.target.name, passes.map((pass) => [pass.name, plan.optionsOf(pass)])]);
  const byPlan = byModule.get(module) ?? new Map<string, Copies>();
  byModule.set(module, byPlan);
  const copies = remember(byPlan, PLANS_KEPT, key, (): Copies => new Map());
  const callees: Callees = {
    isSimplified: (callee) => copies.has(callee),
    simplified(callee) {
      const known = copies.get(callee);
      if (known) return known;
      const copy = cloneFunction(callee);
      // The callee's own compile makes the same remarks.
      doWithoutListedNames(copy);
      const log = new PassLog(false, false, callees);
      for (const pass of passes) {
        pass.run(copy, log.contextFor(pass, target, plan.optionsOf(pass)));
      }
      copies.set(callee, copy);
      return copy;
    },
  };
  return callees;
}
