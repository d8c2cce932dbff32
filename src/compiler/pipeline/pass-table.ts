/** The optional IR passes. Any subset in any order gives correct code; the default order gives good code. */
import { cleanUp } from '../passes/clean-up';
import { cse, earlyCse } from '../passes/cse';
import { dce } from '../passes/dce';
import { earlyUnroll } from '../passes/early-unroll';
import { forwardOptree } from '../passes/forward-optree';
import { inline } from '../passes/inline';
import { licm } from '../passes/licm';
import { loopDistribute } from '../passes/loop-distribute';
import { loopInduction } from '../passes/loop-induction';
import { loopPeel } from '../passes/loop-peel';
import { loopPromote } from '../passes/loop-promote';
import { loopRotate } from '../passes/loop-rotate';
import { loopUnroll } from '../passes/loop-unroll';
import { loopUnswitch } from '../passes/loop-unswitch';
import { maskSimplify } from '../passes/mask-simplify';
import { mem2reg } from '../passes/mem2reg';
import type { FunctionPass } from '../passes/pass';
import { safepointRemoval } from '../passes/safepoint-removal';
import { shuffleRemat } from '../passes/shuffle-remat';
import { simplify } from '../passes/simplify';
import { simplifyCfg } from '../passes/simplify-cfg';
import { slp } from '../passes/slp';
import { vectorize } from '../passes/vectorize';

/** In the default order. */
export const irPasses: readonly FunctionPass[] = [
  inline,
  mem2reg,
  earlyCse,
  shuffleRemat,
  maskSimplify,
  simplify,
  simplifyCfg,
  loopRotate,
  loopPromote,
  loopInduction,
  loopPeel,
  earlyUnroll,
  forwardOptree,
  dce,
  loopUnswitch,
  loopDistribute,
  vectorize,
  slp,
  safepointRemoval,
  loopUnroll,
  licm,
  cse,
  cleanUp,
];

/** What a callee goes through before it is inlined. Its loops wait for the caller, which may know more about them. */
export const calleePasses: ReadonlySet<FunctionPass> = new Set([
  ...irPasses.slice(0, irPasses.indexOf(loopRotate)),
  dce,
]);

export interface OrderingReason {
  readonly first: string;
  readonly later: string;
  readonly because: string;
}

const order = (first: string, later: string, because: string): OrderingReason => ({ first, later, because });

/** Why the default order is what it is. A test holds the table to these, and the page shows those that a user breaks. */
export const orderingReasons: readonly OrderingReason[] = [
  order('inline', 'mem2reg', 'A variable whose address goes to a callee can be promoted only once the call is gone.'),
  order('mem2reg', 'simplify', 'Folding does not see through loads and stores.'),
  order('mem2reg', 'loop-induction', 'A counter in memory is not an induction.'),
  order('mem2reg', 'vectorize', 'A counter in memory is not an induction.'),
  order(
    'early-cse',
    'simplify',
    'Output of -O0 loads a[i] anew each time, which hides minimums, maximums and selects.',
  ),
  order('shuffle-remat', 'simplify', 'Folding would take parts of an insert chain before it is seen whole.'),
  order('mask-simplify', 'simplify-cfg', 'A folded mask query makes branches constant.'),
  order('simplify', 'simplify-cfg', 'A folded condition makes its branch constant.'),
  order('simplify-cfg', 'vectorize', 'Small diamonds become selects, which vectorise without masks.'),
  order('loop-rotate', 'vectorize', 'Loop passes work on loops that test at the bottom.'),
  order('loop-rotate', 'loop-promote', 'Only a loop that tests at the bottom is certain to make its store.'),
  order('loop-promote', 'vectorize', 'A sum in memory is not a reduction.'),
  order('loop-induction', 'vectorize', 'A counter that is used after its loop needs a closed form first.'),
  order('early-unroll', 'vectorize', 'Only an innermost loop is vectorised.'),
  order('forward-optree', 'dce', 'Forwarding leaves the original trees dead.'),
  order('dce', 'loop-distribute', 'Dead trees still tie statements together.'),
  order('loop-unswitch', 'vectorize', 'A store that is no longer conditional needs no mask.'),
  order('loop-distribute', 'vectorize', 'Distribution sets apart the statements that can be vectorised.'),
  order('vectorize', 'slp', 'A loop that already has vector code is not vectorised.'),
  order('vectorize', 'loop-unroll', 'An unrolled loop has strided accesses.'),
  order('vectorize', 'licm', 'Hoisting would undo the forwarding.'),
  order('vectorize', 'cse', 'Merging copies would undo the forwarding.'),
  order('loop-unroll', 'clean-up', 'Unrolled copies leave constants to fold and blocks to merge.'),
];
