/** Values that are simpler in all iterations but those at the ends, as in `a[i == 0 ? n - 1 : i - 1]` and `a[(i + 1) % n]`. */
import { accessedPointer } from '../../analysis/aliasing';
import type { Evolution, Expr } from '../../analysis/induction';
import type { Loop } from '../../analysis/loops';
import { Builder } from '../../ir/builder';
import { booleanConstant } from '../../ir/constants';
import { isSimpleAccess } from '../../ir/effects';
import { type Block, instructionsIn } from '../../ir/function';
import { intrinsicName } from '../../ir/intrinsics';
import { Flag, type IntPredicate, isSignedPredicate } from '../../ir/opcodes';
import { asOpcode, type Instruction, type Value } from '../../ir/values';

export interface Simplification {
  readonly at: Instruction;
  /** Builds what it, or a copy of it, is in the other iterations. */
  readonly build: (at: Instruction) => Value;
}

/** Whether an expression is not negative in the iterations that are kept. */
type Prover = (expr: Expr) => boolean;

const PIECEWISE = /^([su](rem|min|max)|usub\.sat)$/;
const MAX_CANDIDATES = 16;
const MAX_ADDRESS_DEPTH = 6;
/** More than any loop that is copied has. */
const MAX_SEARCHED = 512;
const MAX_BORDER = 16;

/** The tests of branches inside the loop, and the selects, remainders, clamps and phis that keep an address from being linear. */
function candidatesIn(loop: Loop, roots = instructionsIn(loop.blocks)): Instruction[] {
  const found = new Set<Instruction>();
  const depths = new Map<Instruction, number>();
  const isHeader = (block: Block, within = loop): boolean =>
    within.header === block || within.children.some((child) => isHeader(block, child));
  const search = (value: Value, depth: number): void => {
    if (value.kind !== 'instruction' || !loop.contains(value.block) || depth > MAX_ADDRESS_DEPTH) return;
    if ((depths.get(value) ?? Infinity) <= depth || depths.size >= MAX_SEARCHED) return;
    depths.set(value, depth);
    if (value.opcode === 'select') {
      search(value.operands[0], depth);
      // A clamp at both ends is a select in a select, and `a || b` is a select too.
      for (const arm of value.operands.slice(1)) search(arm, depth + 1);
    } else if (/^(phi|icmp)$/.test(value.opcode) || PIECEWISE.test(intrinsicName(value) ?? value.opcode))
      found.add(value);
    if (!/^(load|select|icmp)$/.test(value.opcode) && (value.opcode !== 'phi' || !isHeader(value.block)))
      for (const operand of value.operands) search(operand, depth + 1);
  };
  for (const instruction of roots) {
    if (isSimpleAccess(instruction)) search(accessedPointer(instruction), 0);
    else if (instruction.opcode === 'br' && instruction.operands.length > 0 && !loop.canLeaveFrom(instruction.block))
      search(instruction.operands[0], 0);
  }
  return [...found].slice(0, MAX_CANDIDATES);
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
  const operand = (index: number): Simplification => ({ at, build: ({ operands }) => operands[index] });
  const difference: Simplification = {
    at,
    build: (own) => Builder.before(own).sub(own.operands[0], own.operands[1], signed ? Flag.nsw : Flag.nuw),
  };
  const isEquality = predicate === 'eq' || predicate === 'ne';
  for (const view of [signed, !signed]) {
    const [left, right] = operands
      .slice(0, 2)
      .map((each) => evolution.exact(each, view, loop.children.length > 0 ? at.block : loop.header));
    const gap = right.minus(left);
    if (!evolution.split(leastOverInner(gap, loop, evolution), loop)?.step.constant) continue;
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

/** A flag or a count that only the first iteration sees set, as Rust's `skip` and `peekable` keep. */
function firstTimeFlags({ header, latches: [latch, other] }: Loop): Simplification[] {
  if (other) return [];
  return header.phis().flatMap((at) => {
    const later = at.incomingFrom(latch);
    const isTested = at.hasUser(
      ({ opcode, operands }) => opcode === 'br' || (opcode === 'icmp' && operands[1].kind === 'int'),
    );
    return later.kind === 'int' && isTested && at.operands.some((value) => value !== later)
      ? { at, build: () => later }
      : [];
  });
}

/** `renumbered(i + 2)` speaks of all iterations but the first two. */
function proversIn(loop: Loop, evolution: Evolution): { always: Prover; renumbered(number: Expr): Prover } {
  const bounds = evolution.boundsAt(loop.header);
  const always: Prover = (expr) => bounds.isAtLeast(expr, 0n);
  return {
    always,
    renumbered: (number) => (expr) => always(expr) || always(evolution.atIteration(expr, loop, number) ?? expr),
  };
}

/** At its least over the loops inside `loop` that run a constant number of times, such as the taps of a filter. */
function leastOverInner(expr: Expr, loop: Loop, evolution: Evolution): Expr {
  return loop.children.reduce((rest, child) => {
    const inner = leastOverInner(rest, child, evolution);
    const { start, step } = evolution.split(inner, child) ?? {};
    const trips = evolution.tripCount(child).constant;
    if (!start || step?.constant === undefined || trips === undefined) return inner;
    return step.constant < 0n ? start.plus(step.constant * (trips - 1n)) : start;
  }, expr);
}

export interface Borders {
  /** In iterations, at each end. */
  readonly width: number;
  readonly interior: readonly Simplification[];
}

/** The narrowest borders between which the tests and addresses of `roots` are as simple as they get. */
export function findBorders(loop: Loop, roots: Instruction[], evolution: Evolution): Borders | undefined {
  const candidates = candidatesIn(loop, roots).filter(({ opcode }) => opcode !== 'phi');
  const { backEdges } = candidates.length > 0 ? evolution.tripCount(loop) : {};
  if (!backEdges) return undefined;
  const iteration = evolution.atoms.iteration(loop);
  const { renumbered } = proversIn(loop, evolution);
  const within = (width: number, at: Instruction) => {
    const ends = [iteration.plus(BigInt(width)), backEdges.minus(BigInt(width)).minus(iteration)].map(renumbered);
    return simplify(at, loop, evolution, (expr) => ends.some((holds) => holds(leastOverInner(expr, loop, evolution))));
  };
  let width = 0;
  const interior = candidates.flatMap((at) => {
    if (!within(MAX_BORDER, at)) return [];
    while (width < MAX_BORDER && !within(width, at)) width++;
    return within(width, at) ?? [];
  });
  return width > 0 ? { width, interior } : undefined;
}

export function findSpecialIterations(
  loop: Loop,
  evolution: Evolution,
): { first: Simplification[]; last: Simplification[] } {
  const [first, last]: Simplification[][] = [firstTimeFlags(loop), []];
  const candidates = candidatesIn(loop).filter((at) => at.opcode !== 'phi' || trailingCounter(at, loop, evolution));
  if (candidates.length === 0) return { first, last };
  const { backEdges, max = 0n } = evolution.tripCount(loop);
  const iteration = evolution.atoms.iteration(loop);
  const { always, renumbered } = proversIn(loop, evolution);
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
