/**
 * Splits a loop along the strongly connected components of its dependence graph, when that frees a part to be vectorised.
 *
 *   for (…) { a[i+1] = a[i] * 3; c[i] = d[i] + 1; }   =>   for (…) a[i+1] = a[i] * 3;  for (…) c[i] = d[i] + 1;
 *
 * Each part runs all its iterations before any part that depends on it. A value that is computed from memory keeps
 * all its users in one part: repeating it is the job of `forward-optree`.
 */

import type { Evolution } from '../../analysis/induction';
import { describeHint, hintsOf } from '../../analysis/loop-hints';
import type { Loop } from '../../analysis/loops';
import { hasSideEffects, isSimpleAccess, mayReadMemory } from '../../ir/effects';
import { instructionsIn } from '../../ir/function';
import { mention } from '../../ir/printer';
import type { Instruction, Value } from '../../ir/values';
import { anchorOf, establishForm, type Rewrite, structuralRemarkCodes, transformLoops } from '../loops';
import { strictAliasingNote } from '../loops/strict-aliasing';
import { suggestNoalias } from '../loops/suggest-noalias';
import { overlapGuard, versionLoop } from '../loops/version-loop';
import type { FunctionPass, PassContext } from '../pass';
import { analyseBody, type Body, type Conflict, components } from './partition';
import { type Part, Prospects } from './prospects';
import { splitLoop } from './split';

const MAX_INSTRUCTIONS = 256;
const MAX_PARTS = 8;
const MIN_TRIPS = 8n;

export const loopDistribute: FunctionPass = {
  name: 'loop-distribute',
  description: 'Splits a loop along its dependences, so that a part of it can be vectorised.',
  after: 'LLVM',
  options: { 'run-time-tests': { default: true, description: 'Split behind a test that the arrays do not overlap.' } },
  counters: { loopsDistributed: 'Loops that were split.', loopsMade: 'Loops that they became.' },
  remarkCodes: {
    ...structuralRemarkCodes,
    distributed: 'The loop became several, of which at least one can be vectorised.',
    'scalar-dependence': 'One value ties the part that could be vectorised to the part that cannot.',
    'may-alias': 'Two pointers that may overlap tie the parts together, or must be tested before them.',
    'no-vector-part': 'No part of the loop would vectorise on its own.',
    'unknown-trip-count': 'Every part must repeat the exit test, which needs one exit on a counter.',
    'short-loop': 'The loop is too short to gain from vectors.',
    'ordered-effects': 'A call, or a volatile or atomic access, fixes the order of the iterations.',
    'control-flow': 'The ways of a branch do not meet again within the iteration.',
    'too-large': `The loop has more than ${MAX_INSTRUCTIONS} instructions, or would have more than ${MAX_PARTS} parts.`,
    'hint-disables': 'An `llvm.loop` hint forbids distribution or vectorisation.',
  },
  run(fn, context) {
    transformLoops(fn, context, { innermostOnly: true, plan: (loop, evolution) => plan(loop, evolution, context) });
  },
};

function plan(loop: Loop, evolution: Evolution, context: PassContext): Rewrite | undefined {
  const keep = (at: Instruction, code: string, why: string) => {
    context.remarks.missed(at, code, `The loop is not split, because ${why}.`);
    return undefined;
  };
  const instructions = instructionsIn(loop.blocks);
  const hints = hintsOf(loop);
  const isForced = hints.get('distribute.enable') === 1;
  if (hints.get('isvectorized') || !hasSeveralResults(loop, instructions, evolution)) return undefined;
  const isForbidden =
    hints.get('distribute.enable') === 0 ||
    hints.get('vectorize.enable') === 0 ||
    hints.get('vectorize.width') === 1 ||
    hints.has('disable_nonforced');
  if (isForbidden && !isForced)
    return keep(anchorOf(loop), 'hint-disables', `${describeHint(loop).toLowerCase()} forbids it`);
  if (instructions.length > MAX_INSTRUCTIONS) {
    return keep(anchorOf(loop), 'too-large', `it has more than ${MAX_INSTRUCTIONS} instructions`);
  }
  const ordered = instructions.find(isOrdered);
  if (ordered) return keep(ordered, 'ordered-effects', `this ${ordered.opcode} must keep its place among the others`);
  const { obstacle, max = 0n } = evolution.tripCount(loop);
  if (obstacle) return keep(obstacle.at, 'unknown-trip-count', obstacle.reason);
  if (loop.exitingBlocks().length > 1) return keep(anchorOf(loop), 'unknown-trip-count', 'it has several exits');
  const body = analyseBody(loop, evolution);
  if (!('work' in body)) return keep(body, 'control-flow', 'the ways of this branch do not meet again');

  const prospects = new Prospects(body, loop, evolution, context.target);
  const { blocker } = prospects.judge(new Set(body.work));
  if (!blocker && !isForced) return undefined;
  const partsOf = (each: Body): Part[] =>
    isForced ? components(each).map((piece) => prospects.judge(piece)) : prospects.partsOf(components(each));
  const gains = (each: readonly Part[]): boolean => (isForced ? each.length > 1 : frees(each));
  const unguarded = partsOf(body);
  const guesses = gains(unguarded) || !context.options['run-time-tests'] ? [] : body.conflicts.filter(isGuess);
  const guard = overlapGuard(
    guesses.map(({ first, second }) => [first, second]),
    loop,
    evolution,
  );
  const parts = guard ? partsOf(withoutGuesses(body)) : unguarded;
  if (!gains(parts)) {
    explainTangle(body, prospects, blocker ?? { at: anchorOf(loop), reason: 'it is all one cycle' }, context);
    return undefined;
  }
  if (parts.length > MAX_PARTS) return keep(anchorOf(loop), 'too-large', `it would have ${parts.length} parts`);
  if (max < MIN_TRIPS && !isForced) return keep(anchorOf(loop), 'short-loop', `it runs at most ${max} times`);

  context.count('loopsDistributed');
  context.count('loopsMade', parts.length);
  const summary = parts.map((part, index) => `Loop ${index + 1} ${describePart(part, body)}.`).join(' ');
  const source = isForced ? `, as ${describeHint(loop).toLowerCase()} asks` : '';
  context.remarks.applied(
    anchorOf(loop),
    'distributed',
    `The loop is split in ${parts.length}${source}. ${summary}${strictAliasingNote(loop, evolution)}`,
  );
  const members = parts.map((part) => part.members);
  if (!guard) return () => splitLoop(establishForm(loop), body, members);
  const [{ first, second }] = guesses;
  const message = `The split loops run only if ${mention(first.base)} and ${mention(second.base)}${guesses.length > 1 ? ', and other such pairs,' : ''} do not overlap. Otherwise the whole loop does.`;
  context.remarks.missed(
    second.instruction,
    'may-alias',
    message,
    suggestNoalias(first.instruction, second.instruction),
  );
  return () => {
    const form = versionLoop(loop, evolution, anchorOf(loop), guard);
    return splitLoop(form, body, members).concat(form.changed);
  };
}

const isGuess = ({ first, second }: Conflict): boolean => first.base !== second.base;
const withoutGuesses = (body: Body): Body => ({
  ...body,
  conflicts: body.conflicts.filter((conflict) => !isGuess(conflict)),
});

/** Stores, and variables that are not mere counters. With fewer than two there is nothing to split. */
function hasSeveralResults(loop: Loop, instructions: readonly Instruction[], evolution: Evolution): boolean {
  const variables = loop.header.phis().filter((phi) => !evolution.recurrenceOf(phi, loop));
  return variables.length + instructions.filter(({ opcode }) => opcode === 'store').length > 1;
}

function isOrdered(instruction: Instruction): boolean {
  if (instruction.isTerminator || isSimpleAccess(instruction)) return false;
  return hasSideEffects(instruction) || mayReadMemory(instruction) || instruction.opcode === 'alloca';
}

function frees(parts: readonly Part[]): boolean {
  return parts.length > 1 && parts.some(({ prospect }) => prospect === 'vector');
}

function describePart({ members, prospect, blocker }: Part, { accesses }: Body): string {
  const arrays = accesses.filter(({ instruction, isWrite }) => isWrite && members.has(instruction));
  const names = [...new Set(arrays.map(({ base }) => mention(base)))];
  const variable = [...members].find(({ opcode }) => opcode === 'phi') ?? [...members][0];
  const job = names.length > 0 ? `writes ${names.join(' and ')}` : `computes ${mention(variable)}`;
  if (blocker) return `${job}, and stays scalar: ${blocker.reason}`;
  return prospect === 'vector' ? `${job}, and is free to be vectorised` : job;
}

/** Finds the one thing without which the loop would split. */
function explainTangle(
  body: Body,
  prospects: Prospects,
  blocker: NonNullable<Part['blocker']>,
  { remarks }: PassContext,
): void {
  // What comes from a phi cannot be computed a second time.
  const carried = new Set<Value>();
  for (const value of body.work) {
    if (value.opcode === 'phi' || value.operands.some((operand) => carried.has(operand))) carried.add(value);
  }
  const shared = body.work.filter((value) => !carried.has(value) && new Set(value.users()).size > 1);
  const tie = shared.slice(0, MAX_PARTS).find((value) => frees(prospects.partsOf(components(body, value))));
  if (tie) {
    const isInOneBlock = tie.users().every((user) => user.block === tie.block);
    const remedy = `forward-optree${isInOneBlock ? ', with granularity=store,' : ''} may be able to recompute it for each`;
    const message = `The loop is not split, because ${mention(tie)} is used both by a part that could be vectorised and by one where ${blocker.reason}. ${remedy}.`;
    remarks.missed(
      tie,
      'scalar-dependence',
      message,
      isInOneBlock ? undefined : { kind: 'enable-pass', pass: 'forward-optree' },
    );
    return;
  }
  const guess = body.conflicts.find(isGuess);
  if (guess && frees(prospects.partsOf(components(withoutGuesses(body))))) {
    const { first, second } = guess;
    const message = `The loop is not split, because ${mention(first.base)} and ${mention(second.base)} may overlap.`;
    remarks.missed(second.instruction, 'may-alias', message, suggestNoalias(first.instruction, second.instruction));
    return;
  }
  remarks.missed(
    blocker.at,
    'no-vector-part',
    `The loop is not split, because no part would vectorise: ${blocker.reason}.`,
  );
}
