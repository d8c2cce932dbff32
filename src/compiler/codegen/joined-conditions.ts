/**
 * A branch on a phi would need each condition in a register. So each path takes the branch for itself:
 *
 *   a: br %join;  b: br %join;  join: br (phi [true, %a], [%c, %b]), %yes, %no   =>   a: br %yes;  b: br %c, %yes, %no
 *
 * `jump-thread` leaves these where they would give a loop a second latch, which no longer matters.
 */
import { dominatorsOf } from '../analysis/dominators';
import { Builder } from '../ir/builder';
import { isSpeculatable } from '../ir/effects';
import type { Block, IrFunction } from '../ir/function';
import { asOpcode, type Instruction } from '../ir/values';
import { removeUnreachableBlocks } from '../passes/simplify-cfg';
import { canRedirect, redirect, staysLocal, valueThrough } from '../passes/simplify-cfg/branches';
import { jumpTarget, Sweep, twoWayBranch } from '../passes/simplify-cfg/sweep';

const MAX_STEPS = 4;

function conditionOf(join: Block): Instruction | undefined {
  const phi = twoWayBranch(join) && asOpcode(join.terminator.operands[0], 'phi');
  return phi?.parent === join && !join.addressTaken && join.phis().every(staysLocal) ? phi : undefined;
}

/** A latch also steps its counters, which can be done before the paths part. Gives whether only phis are left. */
function raiseSteps(join: Block, above: Block): boolean {
  const steps = join.instructions().filter((each) => each.opcode !== 'phi' && !each.isTerminator);
  const canRise = (step: Instruction) =>
    above.terminator.opcode === 'br' &&
    isSpeculatable(step) &&
    step.operands.every((operand) => operand.kind !== 'instruction' || operand.parent !== join);
  if (steps.length > MAX_STEPS || !steps.every(canRise)) return false;
  for (const step of steps) step.moveBefore(above.terminator);
  return true;
}

function branchFrom(from: Block, join: Block, condition: Instruction): void {
  const { terminator } = join;
  const known = condition.incomingFrom(from);
  const through = valueThrough(join, from);
  const targets = known.kind === 'int' ? [terminator.targets[known.bits ? 0 : 1]] : terminator.targets;
  if (!targets.every((target) => canRedirect(from, target, through))) return;
  if (known.kind === 'int') redirect(from, join, targets[0], through);
  else if (jumpTarget(from)) {
    for (const target of targets) for (const phi of target.phis()) phi.addIncoming(through(phi), from);
    for (const phi of join.phis()) phi.removeIncoming(from);
    from.terminator.erase();
    Builder.atEnd(from, terminator.origin).insert(terminator.copy([known]));
  }
}

export function branchBeforeJoins(fn: IrFunction): void {
  const candidates = fn.blocks().filter(conditionOf);
  if (candidates.length === 0) return;
  const [sweep, tree] = [new Sweep(fn), dominatorsOf(fn)];
  const joins = candidates.filter((join) => {
    const above = tree.immediateDominator(join);
    return above && !sweep.isLoopHeader(join) && raiseSteps(join, above);
  });
  for (const join of joins) {
    // Steps may have risen into it since.
    const condition = join.terminator.previous?.opcode === 'phi' ? conditionOf(join) : undefined;
    if (condition) for (const from of join.predecessors.slice()) branchFrom(from, join, condition);
  }
  removeUnreachableBlocks(fn);
}
