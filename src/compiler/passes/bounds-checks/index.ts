/**
 * Takes out of a loop the checks that end in a panic, a throw or a trap. Those that its counter's range does not prove
 * are made once, for all iterations:
 *
 *   for (i = 0; i < n; i++) { if (i >= size) fail(); … }   =>   if (n <= size) for (i = 0; i < n; i++) …
 *                                                               else the loop as it was
 *
 * So a check that fails still does so in the same iteration, after the same stores. After ART's BoundsCheckElimination.
 */
import type { Evolution, Expr, Recurrence } from '../../analysis/induction';
import { type Comparison, comparisonsOnEdge } from '../../analysis/induction/conditions';
import { hintsOf } from '../../analysis/loop-hints';
import type { Loop } from '../../analysis/loops';
import { replaceWithJump } from '../../ir/edges';
import type { Block } from '../../ir/function';
import { type IntPredicate, isSignedPredicate } from '../../ir/opcodes';
import { type IntType, i64, intType } from '../../ir/types';
import { decideExit, moveHints, type Rewrite, sizeOf, structuralRemarkCodes, transformLoops } from '../loops';
import { noteOnInvariance } from '../loops/strict-aliasing';
import { versionLoop } from '../loops/version-loop';
import type { FunctionPass, PassContext } from '../pass';
import { twoWayBranch } from '../simplify-cfg/sweep';

const MAX_COPIED_SIZE = 200;
const MAX_CHECKS = 32;
const MAX_BLOCKS_TO_FAILURE = 4;

/** Whether the block leads straight to a call that does not return. */
function fails(start: Block): boolean {
  for (let [block, steps] = [start, 0]; steps < MAX_BLOCKS_TO_FAILURE; steps++) {
    const { opcode, targets } = block.terminator;
    if (opcode !== 'invoke' && targets.length !== 1) return opcode === 'unreachable';
    [block] = targets;
  }
  return false;
}

const onwardFrom = (check: Block, loop: Loop) => check.successors.find((next) => loop.contains(next)) as Block;

function alwaysPasses(check: Block, loop: Loop, evolution: Evolution): boolean {
  const { comparisons, isWhole } = comparisonsOnEdge(check, onwardFrom(check, loop));
  return (
    isWhole &&
    comparisons.every(({ predicate, left, right }) => {
      if (predicate === 'eq' || left.type.kind !== 'int') return false;
      const signed = isSignedPredicate(predicate);
      const gap = evolution.exact(right, signed, check).minus(evolution.exact(left, signed, check));
      const bounds = evolution.boundsAt(check);
      if (predicate === 'ne') return bounds.isAtLeast(gap, 1n) || bounds.isAtMost(gap, -1n);
      return bounds.isAtLeast(predicate[1] === 'l' ? gap : gap.times(-1n), predicate[2] === 't' ? 1n : 0n);
    })
  );
}

/**
 * How to tell before the loop that a check passes: by the iteration in which it would fail, by its first test,
 * or by the last value of an index with any step.
 */
type Forecast =
  | { readonly failure: Expr }
  | { readonly predicate: IntPredicate; readonly sides: readonly Expr[]; readonly type: IntType }
  | { readonly index: Recurrence; readonly length: Expr; readonly type: IntType };

/** An index that counts down, away from its bound, can fail only at first. */
function forecast(check: Block, loop: Loop, evolution: Evolution): Forecast | undefined {
  const failure = evolution.tripCount(loop).exits.get(check);
  if (failure) return { failure };
  const { comparisons, isWhole } = comparisonsOnEdge(check, onwardFrom(check, loop));
  if (!isWhole || comparisons.length > 1) return undefined;
  const [{ predicate, left, right }] = comparisons;
  if (predicate === 'eq' || predicate === 'ne' || left.type.kind !== 'int') return undefined;
  const [a, b] = [left, right].map((side) =>
    evolution.split(evolution.exact(side, isSignedPredicate(predicate), loop.header), loop),
  );
  const growth = a && b?.step.minus(a.step).times(predicate[1] === 'l' ? 1n : -1n).constant;
  // Its sides describe the first iteration only if that is sure to make the check.
  const isAlwaysMade = loop.latches.every((latch) => evolution.dominators.dominates(check, latch));
  return a && b && growth && growth > 0n && isAlwaysMade
    ? { predicate, sides: [a.start, b.start], type: left.type }
    : strideForecast(comparisons[0], loop, evolution);
}

/** Rust's `a[k * n + j]` may wrap, so the test before the loop must show that it does not. */
function strideForecast(
  { predicate, left, right }: Comparison,
  loop: Loop,
  evolution: Evolution,
): Forecast | undefined {
  if ((predicate !== 'ult' && predicate !== 'ugt') || left.type.kind !== 'int' || left.type.bits > 64) return undefined;
  const [index, length] = (predicate === 'ult' ? [left, right] : [right, left]).map((side) =>
    evolution.recurrenceOf(side, loop),
  );
  const goesDown = (index?.step.constant ?? 0n) < 0n;
  return index && !goesDown && length?.step.equals(0n) ? { index, length: length.start, type: left.type } : undefined;
}

export const boundsChecks: FunctionPass = {
  name: 'bounds-checks',
  description: 'Removes the bounds checks that a loop cannot fail, and makes the others once, before it.',
  after: 'ART',
  counters: {
    checksRemoved: 'Checks that no iteration can fail.',
    checksHoisted: 'Checks made once, to choose a loop that lacks them.',
  },
  remarkCodes: {
    ...structuralRemarkCodes,
    removed: 'The range of the counter shows that the check passes.',
    hoisted: 'One test before the loop stands for the check in every iteration.',
    unpredictable: 'It is not known before the loop in which iteration the check would fail, or the loop would end.',
    'too-large': `The loop has more than ${MAX_COPIED_SIZE} instructions, too many to copy.`,
  },
  run(fn, context) {
    if (!fn.blocks().some(({ terminator }) => terminator.opcode === 'unreachable')) return;
    transformLoops(fn, context, { innermostOnly: true, plan: (loop, evolution) => plan(loop, evolution, context) });
  },
};

function plan(loop: Loop, evolution: Evolution, context: PassContext): Rewrite | undefined {
  const exiting = loop.exitingBlocks();
  const checks = exiting.filter(
    (block) => twoWayBranch(block) && block.successors.some((next) => !loop.contains(next) && fails(next)),
  );
  if (checks.length === 0 || checks.length === exiting.length || checks.length > MAX_CHECKS) return undefined;
  const { exits } = evolution.tripCount(loop);
  const proved = checks.filter((check) => alwaysPasses(check, loop, evolution));
  for (const { terminator } of proved) {
    context.remarks.applied(
      terminator,
      'removed',
      `No iteration can fail this check, so it is removed.${noteOnInvariance(loop, evolution)}`,
    );
  }
  context.count('checksRemoved', proved.length);

  const open = checks.filter((check) => !proved.includes(check));
  const ends = exiting.filter((block) => !checks.includes(block));
  const forecasts = open.map((check) => forecast(check, loop, evolution));
  const unknown = open.find((_, index) => !forecasts[index]);
  const isHoisted = open.length > 0 && canHoist(loop, open, unknown, ends, evolution, context);
  if (!isHoisted && proved.length === 0) return undefined;
  const onward = proved.map((check) => onwardFrom(check, loop));

  return () => {
    for (const [index, check] of proved.entries()) {
      const { terminator } = check;
      replaceWithJump(check, onward[index]);
      moveHints(terminator, check.terminator);
    }
    if (!isHoisted) return loop.blocks;
    return version(loop, open, forecasts as Forecast[], exits.get(ends[0]) as Expr, evolution);
  };
}

function canHoist(
  loop: Loop,
  checks: readonly Block[],
  unforeseen: Block | undefined,
  ends: readonly Block[],
  evolution: Evolution,
  { remarks, count }: PassContext,
): boolean {
  if (hintsOf(loop).has('disable_nonforced')) return false;
  const { exits } = evolution.tripCount(loop);
  const last = ends.length === 1 ? exits.get(ends[0]) : undefined;
  const isCounted = last && evolution.boundsAt(loop.header).fits(last, { bits: 64, signed: false });
  const unknown = isCounted ? unforeseen : checks[0];
  if (unknown) {
    const what = isCounted ? 'whether some iteration will fail it' : 'how many iterations there will be';
    remarks.missed(
      unknown.terminator,
      'unpredictable',
      `This check stays in the loop: it is not known beforehand ${what}.`,
    );
    return false;
  }
  if (sizeOf(loop) > MAX_COPIED_SIZE) {
    remarks.missed(checks[0].terminator, 'too-large', 'This check stays, because the loop is too large to copy.');
    return false;
  }
  for (const { terminator } of checks) {
    const message =
      'This check is made once, before the loop. If it would fail, a copy of the loop that keeps it runs.';
    remarks.applied(terminator, 'hoisted', message + noteOnInvariance(loop, evolution));
  }
  count('checksHoisted', checks.length);
  return true;
}

/** `last` is the iteration in which the loop ends. */
function version(
  loop: Loop,
  checks: readonly Block[],
  forecasts: readonly Forecast[],
  last: Expr,
  evolution: Evolution,
): Block[] {
  const form = versionLoop(loop, evolution, checks[0].terminator, (expander) => {
    const { builder } = expander;
    // A bound may be poison if an earlier check fails before it is looked at. Cutting a failure to 64 bits only lowers it.
    const frozen = (expr: Expr, type = i64) => builder.freeze(expander.int(expr, type));
    const end = frozen(last);
    const passes = forecasts.map((each) => {
      if ('failure' in each) return builder.icmp('ult', end, frozen(each.failure));
      if ('sides' in each)
        return builder.icmp(each.predicate, frozen(each.sides[0], each.type), frozen(each.sides[1], each.type));
      const wide = intType(128);
      const [start, step, length] = [each.index.start, each.index.step, each.length].map((expr) =>
        builder.cast('zext', frozen(expr, each.type), wide),
      );
      return builder.icmp('ult', builder.add(start, builder.mul(builder.cast('zext', end, wide), step)), length);
    });
    return builder.named(
      'in.bounds',
      passes.reduce((a, b) => builder.and(a, b)),
    );
  });
  for (const check of checks) decideExit(check, form, false);
  return form.blocks.concat(form.changed);
}
