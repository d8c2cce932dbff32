/** The simplified copies of callees that `inline` reads. They are kept until their module is edited. */
import { cloneFunction } from '../ir/clone';
import type { IrFunction } from '../ir/function';
import { cachedByModule, type Module } from '../ir/module';
import { doWithoutListedNames } from '../ir/printer/mention';
import type { Capabilities } from '../passes/capabilities';
import type { Callees } from '../passes/pass';
import { PassLog } from './pass-log';
import { calleePasses } from './pass-table';
import { remember } from './remember';
import type { PipelinePlan } from './settings';

/** Enough for every target. */
const PLANS_KEPT = 6;
const byModule = cachedByModule(() => new Map<string, Callees>());

function makeCallees(plan: PipelinePlan, target: Capabilities): Callees {
  const passes = plan.irPasses.filter((pass) => calleePasses.has(pass) && plan.isOn(pass));
  const copies = new Map<IrFunction, IrFunction>();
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

export function calleesOf(module: Module, plan: PipelinePlan, target: Capabilities): Callees {
  return remember(byModule(module), PLANS_KEPT, plan.key, () => makeCallees(plan, target));
}
