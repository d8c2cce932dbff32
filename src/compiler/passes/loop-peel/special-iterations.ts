/** Values that are simpler in all iterations but the first or the last, as in `a[i == 0 ? n - 1 : i - 1]` and `a[(i + 1) % n]`. */
import { accessedPointer } from '../../analysis/aliasing';
import type { Evolution, Expr } from '../../analysis/induction';
import type { Loop } from '../../analysis/loops';
import { Builder } from '../../ir/builder';
import { booleanConstant } from '../../ir/constants';
import { isSimpleAccess } from '../../ir/effects';
import { instructionsIn } from '../../ir/function';
import { intrinsicName } from '../../ir/intrinsics';
import { Flag, type IntPredicate, isSignedPredicate } from '../../ir/opcodes';
import { asOpcode, type Instruction, type Value } from '../../ir/values';

export interface Simplification {
  readonly at: Instruction;
  /** Builds what it is in the other iterations. */
  readonly build: () => Value;
}

/** Whether an expression is not negative in the iterations that are kept. */
type Prover = (expr: Expr) => boolean;

const PIECEWISE = /^([su](rem|min|max)|usub\.sat)$/;
const MAX_CANDIDATES = 16;
const MAX_ADDRESS_DEPTH = 6;

/** The tests of branches inside the loop, and the selects, remainders, clamps and phis that keep an address from being linear. */
function candidatesIn(loop: Loop): Instruction[] {
  const found = new Set<Value>();
  const search = (value: Value, depth: number): void => {
    if (value.kind !== 'instruction' || !loop.contains(value.block) || depth > MAX_ADDRESS_DEPTH) return;
    if (value.opcode === 'select') found.add(value.operands[0]);
    else if (/^(phi|icmp)$/.test(value.opcode) || PIECEWISE.test(intrinsicName(value) ?? value.opcode))
      found.add(value);
    else if (value.opcode !== 'load') for (const operand of value.operands) search(operand, depth + 1);
  };
  for (const instruction of instructionsIn(loop.blocks)) {
    if (isSimpleAccess(instruction)) search(accessedPointer(instruction), 0);
    else if (instruction.opcode === 'br' && instruction.operands.length > 0 && !loop.canLeaveFrom(instruction.block))
      found.add(instruction.operands[0]);
  }
  return [...found]
    .filter((value): value is Instruction => value.kind === 'instruction' && loop.contains(value.block))
    .slice(0, MAX_CANDIDATES);
}

/** Undefined if it is not known. */
function outcomeOf(predicate: IntPredicate, gap: Expr, holds: Prover): boolean | undefined {
  const [isBelow, isAbove] = [holds(gap.minus(1n)), holds(gap.times(-1n).minus(1n))];
  if (predicate === 'eq' || predicate === 'ne') return isBelow || isAbove ? predicate === 'ne' : undefined;
  const [isTrue, isFalse] = predicate[1] === 'l' ? [isBelow, isAbove] : [isAbove, isBelow];
  const towards = predicate[1] === 'l' ? gap : gap.times(-1n);
  if (predicate[2] === 'e') return holds(towards) || (isFalse ? false : undefined);
  return isTrue || (holds(towards.times(-1n)) ? false : undefined);
}

function simplify(at: Instruction, loop: Loop, evolution: Evolution, holds: Prover): Simplification | undefined {
  const { operands, predicate } = at;
  const name = intrinsicName(at) ?? at.opcode;
  if ((name !== 'icmp' && !PIECEWISE.test(name)) || operands[0].type.kind !== 'int') return undefined;
  const signed = name === 'icmp' ? isSignedPredicate(predicate as IntPredicate) : name[0] === 's';
  const operand = (index: number): Simplification => ({ at, build: () => at.operands[index] });
  const difference = {
    at,
    build: () => Builder.before(at).sub(at.operands[0], at.operands[1], signed ? Flag.nsw : Flag.nuw),
  };
  const isEquality = predicate === 'eq' || predicate === 'ne';
  for (const view of [signed, !signed]) {
    const [left, right] = operands.slice(0, 2).map((each) => evolution.exact(each, view, loop.header));
    const gap = right.minus(left);
    if (!evolution.split(gap, loop)?.step.constant) continue;
    // Numbers that are not negative read alike in both ways.
    if (view !== signed && !isEquality && !(view && holds(left) && holds(right))) continue;
    const outcome = name === 'icmp' ? outcomeOf(predicate as IntPredicate, gap, holds) : undefined;
    if (outcome !== undefined) return { at, build: () => booleanConstant(outcome) };
    if (name.endsWith('rem') && holds(left) && holds(gap.minus(1n))) return operand(0);
    if (name === 'icmp') continue;
    const isAtLeast = holds(gap.times(-1n));
    if (isAtLeast && (name === 'usub.sat' || (name.endsWith('rem') && holds(gap.plus(right).minus(1n)))))
      return difference;
    if (/m(in|ax)$/.test(name) && (isAtLeast || holds(gap))) return operand(Number(isAtLeast === name.endsWith('min')));
  }
  return undefined;
}

/** A phi that takes a counter, as in `previous = i`, is that counter less one step from the second iteration on. */
function trailingCounter(at: Instruction, loop: Loop, evolution: Evolution): Simplification | undefined {
  const [latch, other] = loop.latches;
  if (at.opcode !== 'phi' || at.block !== loop.header || other) return undefined;
  const cut = asOpcode(at.incomingFrom(latch), 'trunc');
  // The counter that the exit tests is never poison.
  const counter = evolution.tripCount(loop).counter?.phi;
  const update = counter && asOpcode(counter.incomingFrom(latch), 'add');
  if (!update || counter !== (cut?.operands[0] ?? at.incomingFrom(latch)) || update.operands[0] !== counter)
    return undefined;
  const [step, flags, cutFlags] = [update.operands[1], update.flags, cut?.flags];
  const build = (): Value => {
    const builder = Builder.after(counter, at.origin);
    return builder.cast('trunc', builder.sub(counter, step, flags), at.type, cutFlags);
  };
  return step.kind === 'int' ? { at, build } : undefined;
}

export function findSpecialIterations(
  loop: Loop,
  evolution: Evolution,
): { first: Simplification[]; last: Simplification[] } {
  const [first, last]: Simplification[][] = [[], []];
  const candidates = candidatesIn(loop).filter((at) => at.opcode !== 'phi' || trailingCounter(at, loop, evolution));
  if (candidates.length === 0) return { first, last };
  const { backEdges, max = 0n } = evolution.tripCount(loop);
  const bounds = evolution.boundsAt(loop.header);
  const iteration = evolution.atoms.iteration(loop);
  const always: Prover = (expr) => bounds.isAtLeast(expr, 0n);
  const renumbered =
    (number: Expr): Prover =>
    (expr) =>
      always(expr) || always(evolution.atIteration(expr, loop, number) ?? expr);
  const endsAtLatch = loop.latches.length === 1 && loop.exitingBlocks().every((block) => block === loop.latches[0]);
  const beforeLast = backEdges && endsAtLatch && max <= 1n << 64n ? backEdges.minus(1n).minus(iteration) : undefined;
  for (const at of candidates) {
    if (simplify(at, loop, evolution, always)) continue;
    const early = trailingCounter(at, loop, evolution) ?? simplify(at, loop, evolution, renumbered(iteration.plus(1n)));
    const late = !early && beforeLast && simplify(at, loop, evolution, renumbered(beforeLast));
    if (early) first.push(early);
    if (late) last.push(late);
  }
  return { first, last };
}
