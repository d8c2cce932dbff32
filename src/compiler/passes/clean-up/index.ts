/** Runs `simplify`, `simplify-cfg` and `dce` once more, on what the loop passes leave. */
import { eliminateDeadCode } from '../dce';
import type { FunctionPass } from '../pass';
import { simplifyFunction } from '../simplify';
import { controlFlowCounters, simplifyControlFlow } from '../simplify-cfg';

export const cleanUp: FunctionPass = {
  name: 'clean-up',
  description: 'Simplifies instructions and branches and erases dead code once more, after the loop passes.',
  counters: {
    instructionsRewritten: 'Instructions replaced by simpler ones.',
    instructionsErased: 'Dead instructions erased.',
    ...controlFlowCounters,
  },
  run(fn, { count }) {
    count('instructionsErased', eliminateDeadCode(fn));
    const { revision } = fn;
    const { rewritten, erased } = simplifyFunction(fn);
    count('instructionsRewritten', rewritten);
    simplifyControlFlow(fn, count, true);
    count('instructionsErased', erased + (fn.revision === revision ? 0 : eliminateDeadCode(fn)));
  },
};
