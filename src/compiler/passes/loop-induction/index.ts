/**
 * Replaces what a loop computes by closed forms, and removes what is then left without work.
 *
 *   for (i = 0; i < n; i++) x += 3;  return x;   =>   return x + 3 * n;
 *
 * After ART's SimplifyInduction and TryOptimizeInnerLoopFinite.
 */

import { type ClosedForm, type Evolution, Expander, lastValueOf } from '../../analysis/induction';
import { mustProgress } from '../../analysis/loop-hints';
import type { Loop } from '../../analysis/loops';
import { Builder } from '../../ir/builder';
import { poison } from '../../ir/constants';
import { hasSideEffects, isSafepoint } from '../../ir/effects';
import { instructionsIn } from '../../ir/function';
import { mention } from '../../ir/printer';
import type { Instruction, Value } from '../../ir/values';
import {
  anchorOf,
  establishForm,
  type LoopForm,
  type Rewrite,
  structuralRemarkCodes,
  transformLoops,
  unrollCompletely,
} from '../loops';
import { constantExits } from '../loops/constant-exits';
import type { FunctionPass, PassContext } from '../pass';
import { foldInstruction } from '../simplify';
import { planMergedTest } from './merge-tests';

export const loopInduction: FunctionPass = {
  name: 'loop-induction',
  description: 'Computes last values in closed form, and removes dead inductions, empty loops and one-trip loops.',
  after: 'ART',
  counters: {
    lastValues: 'Values whose uses after a loop were replaced by a closed form.',
    deadInductions: 'Loop-carried variables removed from a loop that stays.',
    emptyLoops: 'Loops removed because nothing was left in them.',
    testsMerged: 'Loops that tested several counters, and now test one.',
    oneTripLoops: 'Loops replaced by their body.',
  },
  remarkCodes: {
    ...structuralRemarkCodes,
    'last-value': 'The value after the loop is computed directly.',
    'dead-induction': 'A variable that only fed itself is gone.',
    'empty-loop': 'The loop had no effect and is gone.',
    'one-trip': 'The loop never repeats, so only its body remains.',
    'last-trip': 'Each iteration replaces all that the one before computed, so only the last remains.',
    'merged-tests': 'The loop ended with the first of several counters, and now has one.',
    'unknown-trip-count': 'An induction is used after a loop whose trip count is unknown.',
    'no-closed-form': 'The loop stays only for a value that has no closed form.',
    'may-not-end': 'The loop has no effect, but removing it would end a program that might run for ever.',
  },
  run(fn, context) {
    transformLoops(fn, context, {
      plan: (loop, evolution) =>
        planOneTrip(loop, evolution, context) ??
        planMergedTest(loop, evolution, context) ??
        planLastTrip(loop, evolution, context) ??
        planInductions(loop, evolution, context),
    });
  },
};

function planOneTrip(loop: Loop, evolution: Evolution, context: PassContext): Rewrite | undefined {
  const exits = constantExits(evolution.tripCount(loop));
  if (![...exits.values()].includes(0n)) return undefined;
  context.count('oneTripLoops');
  context.remarks.applied(
    anchorOf(loop),
    'one-trip',
    'The loop leaves in its first iteration, so it is no longer a loop.',
  );
  return () => {
    const form = establishForm(loop);
    unrollCompletely(form, 1, exits);
    return form.blocks.concat(form.exits);
  };
}

function planLastTrip(loop: Loop, evolution: Evolution, context: PassContext): Rewrite | undefined {
  const [exiting, otherExit] = loop.exitingBlocks();
  const instructions = instructionsIn(loop.blocks);
  if (
    otherExit ||
    loop.children.length > 0 ||
    loop.latches.some((latch) => latch !== exiting) ||
    instructions.some(hasEffect)
  )
    return undefined;
  const usedAfter = instructions.filter((value) => value.hasUser((user) => !loop.contains(user.block)));
  if (usedAfter.every((value) => lastValueOf(value, loop, evolution))) return undefined;
  const needed = operandClosure(usedAfter.concat(loop.blocks.map(({ terminator }) => terminator)), loop);
  const phis = loop.header.phis().filter((phi) => needed.has(phi));
  const starts = phis.map((phi) => lastValueOf(phi, loop, evolution));
  if (!evolution.tripCount(loop).backEdges || starts.includes(undefined)) return undefined;
  context.count('oneTripLoops');
  const message = 'Only what the last iteration computes is used, so that iteration is all that runs.';
  context.remarks.applied(anchorOf(loop), 'last-trip', message);
  return () => {
    const form = establishForm(loop);
    const expander = Expander.before(loop, evolution, Builder.atEnd(form.preheader).folding(foldInstruction));
    const values = starts.map((start) => (start as ClosedForm).build(expander));
    for (const [index, phi] of phis.entries()) phi.setIncomingFrom(form.preheader, values[index]);
    unrollCompletely(form, 1, new Map([[form.latch, 0n]]));
    return form.blocks.concat(form.exits);
  };
}

/** A safepoint is there only for the loop's sake. */
function hasEffect(instruction: Instruction): boolean {
  return hasSideEffects(instruction) && !instruction.isTerminator && !isSafepoint(instruction);
}

function planInductions(loop: Loop, evolution: Evolution, context: PassContext): Rewrite | undefined {
  const { remarks } = context;
  const instructions = instructionsIn(loop.blocks);
  const usedAfter = instructions.filter((value) => value.hasUser((user) => !loop.contains(user.block)));
  const lastValues = new Map<Instruction, ClosedForm>();
  const hasOneExit = loop.exitingBlocks().length === 1;
  for (const value of usedAfter) {
    const form = hasOneExit ? lastValueOf(value, loop, evolution) : undefined;
    if (form) lastValues.set(value, form);
  }
  const unsolved = usedAfter.filter((value) => !lastValues.has(value));
  const isRemoved = isRemovable(loop, instructions, unsolved, evolution, context);

  const needed = operandClosure(isRemoved ? [] : instructions.filter(hasSideEffects).concat(unsolved), loop);
  for (const [value, form] of lastValues) {
    // The loop computes this one anyway, and a second copy would only add work.
    if (needed.has(value) && (form.expr?.size ?? Infinity) > 2) lastValues.delete(value);
    else remarks.applied(value, 'last-value', describeLastValue(value, form));
  }
  const dead = isRemoved ? [] : instructions.filter((instruction) => !needed.has(instruction));
  const deadInductions = dead.filter(({ opcode, block }) => opcode === 'phi' && block === loop.header);
  for (const phi of deadInductions) {
    remarks.applied(phi, 'dead-induction', `Nothing in the loop needs ${mention(phi)}, so it is no longer updated.`);
  }
  if (!isRemoved && lastValues.size === 0 && deadInductions.length === 0) return undefined;
  context.count('lastValues', lastValues.size);
  context.count('deadInductions', deadInductions.length);

  return () => {
    const form = establishForm(loop);
    const builder = Builder.atEnd(form.preheader).folding(foldInstruction);
    const expander = Expander.before(loop, evolution, builder);
    for (const phi of form.exits.flatMap((exit) => exit.phis())) {
      const last = lastValues.get(phi.operands[0] as Instruction);
      builder.origin = (last ? (phi.operands[0] as Instruction) : phi).origin;
      if (last) phi.setOperand(0, last.build(expander));
    }
    if (isRemoved) removeLoop(form);
    for (const instruction of dead) instruction.replaceWith(poison(instruction.type));
    return form.exits.concat(form.preheader);
  };
}

function describeLastValue(value: Instruction, { kind }: ClosedForm): string {
  const why = kind === 'invariant' ? 'is the same in every iteration' : `follows a ${kind} induction`;
  return `${mention(value)} ${why}, so its value after the loop is computed directly.`;
}

function isRemovable(
  loop: Loop,
  instructions: readonly Instruction[],
  unsolved: readonly Instruction[],
  evolution: Evolution,
  context: PassContext,
): boolean {
  const { remarks } = context;
  const { obstacle, max } = evolution.tripCount(loop);
  const induction = unsolved.find((value) => evolution.recurrenceOf(value, loop)?.step.equals(0n) === false);
  if (obstacle && induction) {
    const message = `The last value of ${mention(induction)} depends on the trip count, which is unknown: ${obstacle.reason}.`;
    remarks.missed(obstacle.at, 'unknown-trip-count', message);
  }
  if (loop.children.length > 0 || instructions.some(hasEffect) || !leavesAlike(loop)) return false;
  if (unsolved.length > 0) {
    const isArithmetic = !obstacle && !instructions.some(({ opcode }) => opcode === 'load' || opcode === 'call');
    const message = `The loop runs only to compute ${mention(unsolved[0])}, which has no closed form.`;
    if (isArithmetic) remarks.missed(unsolved[0], 'no-closed-form', message);
    return false;
  }
  if (max === undefined && !mustProgress(loop)) {
    const message = `The loop does nothing, but it may never end: ${obstacle?.reason}. It is not marked mustprogress.`;
    remarks.missed(obstacle?.at ?? anchorOf(loop), 'may-not-end', message);
    return false;
  }
  context.count('emptyLoops');
  remarks.applied(anchorOf(loop), 'empty-loop', 'The loop ends, and nothing is left for it to do, so it is removed.');
  return true;
}

/** Whether all ways out lead to one block, with the same values. */
function leavesAlike(loop: Loop): boolean {
  const [exit, other] = loop.exitBlocks();
  if (!exit || other) return false;
  const sources = loop.exitingBlocks();
  return exit.phis().every((phi) => sources.every((from) => phi.incomingFrom(from) === phi.incomingFrom(sources[0])));
}

function operandClosure(roots: readonly Instruction[], loop: Loop): Set<Value> {
  const closure = new Set(roots);
  for (const { operands } of closure) {
    for (const operand of operands)
      if (operand.kind === 'instruction' && loop.contains(operand.block)) closure.add(operand);
  }
  return closure;
}

function removeLoop({ preheader, header, blocks, exits: [exit] }: LoopForm): void {
  for (const phi of exit.phis()) phi.addIncoming(phi.operands[0], preheader);
  preheader.terminator.replaceTarget(header, exit);
  for (const block of blocks) block.erase();
}
