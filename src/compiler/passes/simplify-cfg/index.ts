/**
 * Removes blocks and branches that are not needed, and turns small conditionals into selects.
 *
 *   br %c, %t, %f;  t: br %j;  f: br %j;  j: phi [%a, %t], [%b, %f]   =>   select %c, %a, %b
 *
 * Loop headers, preheaders, latches and exit tests stay as they are. After LLVM's SimplifyCFG.
 */

import type { Block, IrFunction } from '../../ir/function';
import type { FunctionPass, PassContext } from '../pass';
import { simplifyInstructions } from '../simplify';
import {
  absorbShortSuccessor,
  absorbSuccessor,
  branchOnChoice,
  bypassEmptyBlock,
  foldBranch,
  stopAfterTrap,
  trimSwitch,
} from './branches';
import { convertToSelects, hoistCommonCode, mergeConditions } from './diamonds';
import { dropUnwindEdge } from './invokes';
import { splitOrderingSwitches } from './orderings';
import { Sweep, twoWayBranch } from './sweep';
import { threadJumps } from './threading';
import { removeUnreachableBlocks } from './unreachable';

export { removeUnreachableBlocks };

export const controlFlowCounters = {
  branchesFolded: 'Branches and switches that could go only one way, or had needless cases.',
  invokesRemoved: 'Invokes that became calls, since nothing is thrown or their landing pad does nothing.',
  blocksRemoved: 'Blocks that were empty or unreachable, or merged into their predecessor.',
  jumpsThreaded: 'Blocks whose branch some predecessor now skips.',
  conditionalsFlattened: 'Conditionals turned into selects, or joined by `and` or `or`.',
  armsFactored: 'Branches whose arms began alike, with that code moved above them.',
};

type Counter = keyof typeof controlFlowCounters;

/** These go from the entry down, so that a folded branch is seen by what follows it. Gives the counter of the one that applied. */
function downwards(block: Block, sweep: Sweep): Counter | undefined {
  if (foldBranch(block, sweep) || branchOnChoice(block, sweep) || trimSwitch(block, sweep)) return 'branchesFolded';
  if (stopAfterTrap(block, sweep)) return 'branchesFolded';
  if (dropUnwindEdge(block, sweep)) return 'invokesRemoved';
  if (absorbSuccessor(block, sweep)) return 'blocksRemoved';
  return threadJumps(block, sweep) ? 'jumpsThreaded' : undefined;
}

/** These go from the exits up, so that inner conditionals are flattened before those around them. */
function upwards(block: Block, sweep: Sweep): Counter | undefined {
  if (!twoWayBranch(block))
    return absorbShortSuccessor(block, sweep) || bypassEmptyBlock(block, sweep) ? 'blocksRemoved' : undefined;
  if (hoistCommonCode(block, sweep)) return 'armsFactored';
  return convertToSelects(block, sweep) || mergeConditions(block, sweep) ? 'conditionalsFlattened' : undefined;
}

const MAX_SWEEPS = 16;

function eraseOrphans(sweep: Sweep, count: PassContext['count']): void {
  for (let block = sweep.orphans.pop(); block; block = sweep.orphans.pop()) {
    if (block.isErased || block.predecessors.length > 0 || block.addressTaken) continue;
    for (const successor of block.successors) {
      sweep.orphans.push(successor);
      sweep.touchPhis(successor);
    }
    for (const { operands } of block.instructions()) for (const operand of operands) sweep.touched.push(operand);
    block.erase();
    count('blocksRemoved');
  }
}

function applyAll(block: Block, transforms: typeof downwards, sweep: Sweep, count: PassContext['count']): void {
  while (!block.isErased) {
    const counter = transforms(block, sweep);
    if (!counter) return;
    count(counter);
    eraseOrphans(sweep, count);
    if (sweep.touched.length > 0) simplifyInstructions(sweep.touched.splice(0));
  }
}

export function simplifyControlFlow(fn: IrFunction, count: PassContext['count'], isLate = false): void {
  for (let sweeps = 0, revision = -1; revision !== fn.revision; sweeps++) {
    const unreachable = removeUnreachableBlocks(fn);
    count('blocksRemoved', unreachable);
    if (unreachable > 0) simplifyInstructions(fn.blocks().flatMap((block) => block.phis()));
    if (sweeps === MAX_SWEEPS) return;
    revision = fn.revision;
    count('branchesFolded', splitOrderingSwitches(fn));
    const sweep = new Sweep(fn, isLate);
    for (const block of sweep.order) applyAll(block, downwards, sweep, count);
    for (const block of sweep.order.toReversed()) applyAll(block, upwards, sweep, count);
  }
}

export const simplifyCfg: FunctionPass = {
  name: 'simplify-cfg',
  description: 'Folds branches, merges blocks and turns small conditionals into selects.',
  after: 'LLVM',
  counters: controlFlowCounters,
  run: (fn, { count }) => simplifyControlFlow(fn, count),
};
