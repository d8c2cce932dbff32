/** Reads the comparisons out of branch conditions. */

import { isAllOnes, isZero } from '../../ir/constants';
import type { Block } from '../../ir/function';
import { intrinsicName } from '../../ir/intrinsics';
import { Flag, type IntPredicate, invertIntPredicate, isSignedPredicate } from '../../ir/opcodes';
import type { Value } from '../../ir/values';
import type { Expr } from './expression';
import type { EvolutionQueries } from './queries';

export interface Comparison {
  readonly predicate: IntPredicate;
  readonly left: Value;
  readonly right: Value;
  /** The signed and the unsigned comparison agree. */
  readonly isSameSign: boolean;
}

const MAX_NESTING = 4;

/** The simplest conditions whose truths, together, say just that `condition` has the given one. */
export function conjunctsOf(condition: Value, truth: boolean, depth = 0): (readonly [Value, boolean])[] {
  if (condition.kind !== 'instruction' || depth >= MAX_NESTING) return [[condition, truth]];
  const [first, second, third] = condition.operands;
  const both = (firstTruth: boolean, other: Value) =>
    conjunctsOf(first, firstTruth, depth + 1).concat(conjunctsOf(other, truth, depth + 1));
  if (condition.opcode === 'xor' && isAllOnes(second)) return conjunctsOf(first, !truth, depth + 1);
  if (condition.opcode === (truth ? 'and' : 'or')) return both(truth, second);
  if (condition.opcode === 'select') {
    const isOpposite = truth ? isZero : isAllOnes;
    if (isOpposite(third)) return both(true, second);
    if (isOpposite(second)) return both(false, third);
  }
  return [[condition, truth]];
}

/** `min(x, k) == k` is `x >= k`. Rust asks so whether a chunk is whole. */
function throughMinimum(comparison: Comparison): Comparison {
  const { predicate, left, right } = comparison;
  const isEquality = predicate === 'eq' || predicate === 'ne';
  if (!isEquality || left.kind !== 'instruction' || intrinsicName(left) !== 'umin' || left.args[1] !== right)
    return comparison;
  return { predicate: predicate === 'eq' ? 'uge' : 'ult', left: left.args[0], right, isSameSign: false };
}

/** Comparisons that all hold when `condition` has the given truth. `isWhole` if together they also imply it. */
export function comparisonsOf(condition: Value, truth: boolean): { comparisons: Comparison[]; isWhole: boolean } {
  const conjuncts = conjunctsOf(condition, truth);
  const comparisons: Comparison[] = [];
  for (const [compare, holds] of conjuncts) {
    if (compare.kind !== 'instruction' || compare.opcode !== 'icmp') continue;
    const written = compare.predicate as IntPredicate;
    const predicate = holds ? written : invertIntPredicate(written);
    const [left, right] = compare.operands;
    comparisons.push({ predicate, left, right, isSameSign: compare.has(Flag.samesign) });
  }
  return { comparisons, isWhole: comparisons.length === conjuncts.length };
}

/** The comparisons that hold on the edge from `from` to `to`. */
export function comparisonsOnEdge(from: Block, to: Block): ReturnType<typeof comparisonsOf> {
  const { opcode, operands, targets } = from.terminator;
  const isConditional = opcode === 'br' && targets.length === 2 && targets[0] !== targets[1];
  if (!isConditional) return { comparisons: [], isWhole: false };
  const { comparisons, isWhole } = comparisonsOf(operands[0], targets[0] === to);
  return { comparisons: comparisons.map(throughMinimum), isWhole };
}

/** Expressions that are not negative when the comparison, made in `at`, holds. */
export function factsOf(
  { predicate, left, right, isSameSign }: Comparison,
  at: Block,
  evolution: EvolutionQueries,
): Expr[] {
  const difference = (signed: boolean) => evolution.exact(right, signed, at).minus(evolution.exact(left, signed, at));
  const isAddress = left.type.kind === 'pointer';
  if (predicate === 'eq') return [difference(!isAddress), difference(!isAddress).times(-1n)];
  if (predicate === 'ne') {
    // Unequal says something only where one side is already known not to be below the other.
    const bounds = evolution.boundsAt(at);
    const gaps = (isAddress ? [false] : [false, true]).map(difference).flatMap((gap) => [gap, gap.times(-1n)]);
    return gaps.filter((gap) => bounds.isAtLeast(gap, 0n)).map((gap) => gap.minus(1n));
  }
  const views = isSameSign && !isAddress ? [true, false] : [isSignedPredicate(predicate)];
  return views.map((signed) =>
    difference(signed)
      .times(predicate[1] === 'l' ? 1n : -1n)
      .minus(predicate[2] === 't' ? 1n : 0n),
  );
}
