/**
 * Lets an edge skip a block whose branch it already decides. This is how `-O0` spells `a && b`:
 *
 *   join: %c = phi [false, %a], [%b.value, %b];  br %c, %yes, %no   =>   %a branches straight to %no
 */
import { isConstant } from '../../ir/constants';
import type { Block } from '../../ir/function';
import type { IntPredicate } from '../../ir/opcodes';
import { asOpcode, type Instruction } from '../../ir/values';
import { decideCompare } from '../simplify/compare';
import { canRedirect, redirect, staysLocal, valueThrough } from './branches';
import { type Transform, twoWayBranch } from './sweep';

function decidedFrom(from: Block, phi: Instruction, compare: Instruction | undefined): boolean | undefined {
  const value = phi.incomingFrom(from);
  if (value.kind !== 'int') return undefined;
  return compare ? decideCompare(compare.predicate as IntPredicate, value, compare.operands[1]) : value.bits === 1n;
}

export const threadJumps: Transform = (block, sweep) => {
  const branch = twoWayBranch(block);
  if (!branch || block.first?.opcode !== 'phi' || sweep.isLoopHeader(block)) return false;
  // A loop that this sweep has cut off may have lost its header to its latch.
  if (branch.targets.includes(block)) return false;
  const compare = asOpcode(branch.operands[0], 'icmp');
  if (compare && (compare.next !== branch || !compare.hasOneUse || !isConstant(compare.operands[1]))) return false;
  const phi = asOpcode((compare ?? branch).operands[0], 'phi');
  if (phi?.parent !== block || (compare ?? branch).previous?.opcode !== 'phi' || !block.phis().every(staysLocal)) {
    return false;
  }
  let changed = false;
  for (const from of block.predecessors.slice()) {
    const taken = decidedFrom(from, phi, compare);
    if (taken === undefined) continue;
    const target = branch.targets[taken ? 0 : 1];
    if (sweep.isLoopHeader(target) || !canRedirect(from, target, valueThrough(block, from))) continue;
    redirect(from, block, target, valueThrough(block, from));
    changed = true;
  }
  if (changed) {
    sweep.touchPhis(block);
    sweep.orphans.push(block);
  }
  return changed;
};
