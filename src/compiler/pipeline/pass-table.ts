/** The optional IR passes. Any subset in any order gives correct code; the default order gives good code. */

import { boundsChecks } from '../passes/bounds-checks';
import { branchWeights } from '../passes/branch-weights';
import { cleanUp } from '../passes/clean-up';
import { cse, earlyCse } from '../passes/cse';
import { dce } from '../passes/dce';
import { dse } from '../passes/dse';
import { earlyUnroll } from '../passes/early-unroll';
import { forwardOptree } from '../passes/forward-optree';
import { inline } from '../passes/inline';
import { intrinsicCosts } from '../passes/intrinsic-costs';
import { jumpThread } from '../passes/jump-thread';
import { licm } from '../passes/licm';
import { loadPre } from '../passes/load-pre';
import { loopDistribute } from '../passes/loop-distribute';
import { loopFuse } from '../passes/loop-fuse';
import { loopIdiom } from '../passes/loop-idiom';
import { loopInduction } from '../passes/loop-induction';
import { loopInterchange } from '../passes/loop-interchange';
import { loopMerge } from '../passes/loop-merge';
import { loopPeel } from '../passes/loop-peel';
import { loopPromote } from '../passes/loop-promote';
import { loopRotate } from '../passes/loop-rotate';
import { loopTile } from '../passes/loop-tile';
import { loopUnroll } from '../passes/loop-unroll';
import { loopUnswitch } from '../passes/loop-unswitch';
import { maskSimplify } from '../passes/mask-simplify';
import { mem2reg } from '../passes/mem2reg';
import { outerVectorize } from '../passes/outer-vectorize';
import type { FunctionPass } from '../passes/pass';
import { earlyArrays, promoteArrays } from '../passes/promote-arrays';
import { propagate } from '../passes/propagate';
import { reassociate } from '../passes/reassociate';
import { resimplify } from '../passes/resimplify';
import { runtimeUnroll } from '../passes/runtime-unroll';
import { safepointRemoval } from '../passes/safepoint-removal';
import { scopeAliasing } from '../passes/scope-aliasing';
import { selectOptimize } from '../passes/select-optimize';
import { shuffleCompose } from '../passes/shuffle-compose';
import { shuffleRemat } from '../passes/shuffle-remat';
import { simplify } from '../passes/simplify';
import { simplifyCfg } from '../passes/simplify-cfg';
import { slp } from '../passes/slp';
import { splitBorders } from '../passes/split-borders';
import { tailCalls } from '../passes/tail-calls';
import { tailRecursion } from '../passes/tail-recursion';
import { typeAliasing } from '../passes/type-aliasing';
import { unrollAndJam } from '../passes/unroll-and-jam';
import { vectorize } from '../passes/vectorize';

/** In the default order. */
export const irPasses: readonly FunctionPass[] = [
  inline,
  typeAliasing,
  scopeAliasing,
  mem2reg,
  branchWeights,
  earlyCse,
  shuffleRemat,
  maskSimplify,
  simplify,
  simplifyCfg,
  tailRecursion,
  jumpThread,
  propagate,
  loopMerge,
  resimplify,
  shuffleCompose,
  dse,
  loopRotate,
  boundsChecks,
  loopInterchange,
  splitBorders,
  loopTile,
  unrollAndJam,
  outerVectorize,
  loopPromote,
  loopInduction,
  loopIdiom,
  loopFuse,
  loopPeel,
  earlyUnroll,
  earlyArrays,
  forwardOptree,
  dce,
  loopUnswitch,
  loopDistribute,
  vectorize,
  promoteArrays,
  slp,
  safepointRemoval,
  intrinsicCosts,
  selectOptimize,
  loopUnroll,
  runtimeUnroll,
  reassociate,
  licm,
  cse,
  loadPre,
  cleanUp,
  tailCalls,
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
  order('type-aliasing', 'early-cse', 'Only the passes after it may use types.'),
  order('scope-aliasing', 'early-cse', 'Only the passes after it may use scopes.'),
  order('early-unroll', 'early-arrays', 'Unrolling makes indices constant.'),
  order('early-arrays', 'vectorize', 'Lanes would have to share an array in memory.'),
  order('vectorize', 'promote-arrays', 'An array that vectors have filled needs fewer registers.'),
  order('branch-weights', 'simplify', 'Folding drops `llvm.expect`.'),
  order('vectorize', 'runtime-unroll', 'An unrolled loop has strided accesses.'),
  order('mem2reg', 'tail-calls', 'A callee may use the variables that are in memory.'),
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
  order('simplify-cfg', 'jump-thread', 'A test and the phi that decides it must be in one block.'),
  order('jump-thread', 'loop-rotate', "An iterator's test is the loop's own only once it is threaded."),
  order('jump-thread', 'propagate', 'A join forgets what each path to it has shown.'),
  order('jump-thread', 'loop-merge', 'The search must lead straight to the code that uses what it finds.'),
  order('loop-merge', 'resimplify', 'The body loads again the element that the search has loaded.'),
  order('propagate', 'resimplify', 'A branch that is gone no longer keeps equal values apart.'),
  order('loop-rotate', 'bounds-checks', 'The guard of a rotated loop shows that its first iteration runs.'),
  order('bounds-checks', 'loop-promote', 'A store behind a check is not certain to run.'),
  order('bounds-checks', 'vectorize', 'A check is a second way out of the loop.'),
  order('mem2reg', 'tail-recursion', 'A function with variables in memory needs a frame for each call.'),
  order('tail-recursion', 'loop-rotate', 'The loop that it makes tests at the top.'),
  order('shuffle-remat', 'shuffle-compose', 'A chain of inserts is not yet a shuffle.'),
  order('loop-induction', 'loop-idiom', 'A loop whose counter is used afterwards does more than fill or copy.'),
  order('loop-idiom', 'vectorize', 'A vector loop is no longer a plain fill or copy.'),
  order('vectorize', 'reassociate', 'Regrouping drops the flags that show an index not to wrap.'),
  order('reassociate', 'licm', 'Invariant terms can be hoisted once they are side by side.'),
  order('vectorize', 'load-pre', 'A load that has become a phi looks like a value that the loop carries.'),
  order('bounds-checks', 'loop-interchange', 'A check is a second way out of the nest.'),
  order('loop-interchange', 'loop-tile', 'Strips are cut for the order that the loops end up in.'),
  order(
    'loop-tile',
    'unroll-and-jam',
    'Jamming leaves a second loop for the odd iterations, so the nest is no rectangle.',
  ),
  order('split-borders', 'outer-vectorize', 'A clamp makes the lanes of a stencil gather.'),
  order('unroll-and-jam', 'outer-vectorize', 'A nest that has vectors is left alone.'),
  order('outer-vectorize', 'loop-promote', 'A test around the inner loop would have to be made in each lane.'),
  order('loop-idiom', 'loop-fuse', 'A fused loop is no longer a plain fill or copy.'),
  order('loop-fuse', 'vectorize', 'A vector loop has others after it, for what is left over.'),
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
  order('vectorize', 'select-optimize', 'Selects vectorise without masks.'),
  order('select-optimize', 'runtime-unroll', 'In an unrolled loop, each select feeds the next and not the phi.'),
  order('loop-unroll', 'clean-up', 'Unrolled copies leave constants to fold and blocks to merge.'),
];
