/** Runs `cse`, `simplify`, `simplify-cfg` and `propagate` in turn, for as long as each opens the way for another. */
import { cse } from '../cse';
import { eliminateDeadCode } from '../dce';
import type { FunctionPass } from '../pass';
import { propagate } from '../propagate';
import { simplifyFunction } from '../simplify';
import { simplifyControlFlow } from '../simplify-cfg';

export const resimplify: FunctionPass = {
  name: 'resimplify',
  description: 'Reuses values again now that branches are gone, and simplifies whatever that uncovers.',
  options: { rounds: { default: 3, range: [1, 16], description: 'The most rounds to run.' } },
  counters: { rounds: 'Rounds that found a value to reuse.', ...cse.counters, ...propagate.counters },
  remarkCodes: { ...cse.remarkCodes, ...propagate.remarkCodes },
  run(fn, context) {
    eliminateDeadCode(fn);
    for (let round = 0; round < Number(context.options.rounds); round++) {
      const before = fn.revision;
      cse.run(fn, context);
      if (fn.revision === before) return;
      context.count('rounds');
      const merged = fn.revision;
      simplifyFunction(fn);
      simplifyControlFlow(fn, () => {});
      propagate.run(fn, context);
      if (fn.revision === merged) return;
    }
  },
};
