/** The iterations in which a statement runs, as constraints on the iteration numbers and the parameters. */
import type { Block } from '../../ir/function';
import { isSignedPredicate } from '../../ir/opcodes';
import type { Expr } from '../induction';
import { type Comparison, comparisonsOnEdge } from '../induction/conditions';
import type { Loop } from '../loops';
import { type Span, spanGiven } from '../nest/constraints';
import type { Region } from './region';

export type Constraint =
  /** The loop's iteration number goes from 0 to `last`. Without that, a later constraint may end it. */
  | { readonly loop: Loop; readonly last: Expr | undefined }
  /** A predicate without its sign, such as `lt`. The sides of `eq` and `ne` may wrap around, and the others are exact. */
  | { readonly left: Expr; readonly relation: string; readonly right: Expr };

export interface Domain {
  /** From the outside in. */
  readonly constraints: readonly Constraint[];
  /** If not, the statement runs in only some of these iterations. */
  readonly isExact: boolean;
}

const MAX_CLIMB = 256;

export function domainOf(block: Block, region: Region): Domain {
  const { dominators, loops } = region.evolution;
  const constraints: Constraint[] = [];
  const tested = new Set<Loop>();
  let isExact = true;
  let climbed = 0;
  for (let below = block; region.contains(below); ) {
    const above = dominators.immediateDominator(below) as Block;
    const loop = loops.loopOf(below);
    if (loop?.header === below && loop.contains(block)) {
      const { backEdges } = region.evolution.tripCount(loop);
      constraints.push({ loop, last: tested.has(loop) ? undefined : backEdges });
      isExact &&= backEdges !== undefined;
    }
    const entries = below.predecessors.filter((source) => !dominators.dominates(below, source));
    const around = loops.loopOf(above);
    if (entries.length > 1) isExact &&= around?.contains(block) === false || meetsAgain(above, below, region);
    else if (around?.contains(block) !== false && above.successors.length > 1 && region.hasAffineBranch(above)) {
      const { comparisons, isWhole } = comparisonsOnEdge(above, below);
      for (const comparison of comparisons) constraints.push(constraintOf(comparison, above, region));
      isExact &&= isWhole || !region.contains(above);
      if (around && above.successors.some((next) => !around.contains(next))) tested.add(around);
    }
    if (++climbed > MAX_CLIMB) return { constraints: constraints.reverse(), isExact: false };
    below = above;
  }
  return { constraints: constraints.reverse(), isExact };
}

/** Whether every way out of `head` comes to `join`. Loops on the way are taken to end. */
function meetsAgain(head: Block, join: Block, { evolution: { dominators } }: Region): boolean {
  const seen = new Set([head]);
  for (const block of seen) {
    if (seen.size > MAX_CLIMB || block.successors.length === 0) return false;
    for (const next of block.successors) {
      if (next !== join && (next === head || !dominators.dominates(head, next))) return false;
      if (next !== join) seen.add(next);
    }
  }
  return true;
}

function constraintOf({ predicate, left, right }: Comparison, at: Block, { evolution }: Region): Constraint {
  const isEquality = predicate === 'eq' || predicate === 'ne';
  const [a, b] = [left, right].map((side) =>
    isEquality ? evolution.of(side, at) : evolution.exact(side, isSignedPredicate(predicate), at),
  );
  return { left: a, relation: predicate.slice(-2), right: b };
}

/** Holds every value that `expr` has where `block` runs. Undefined if it never does. */
export function spanIn(expr: Expr, block: Block, region: Region): Span | undefined {
  const { evolution } = region;
  const notNegative = domainOf(block, region).constraints.flatMap((constraint) => {
    if ('loop' in constraint) {
      const iteration = evolution.atoms.iteration(constraint.loop);
      return [iteration, ...evolution.tripCount(constraint.loop).limits.map((limit) => limit.minus(iteration))];
    }
    const { left, relation, right } = constraint;
    if (!/^[lg]/.test(relation)) return [];
    return (relation[0] === 'l' ? right.minus(left) : left.minus(right)).minus(relation[1] === 't' ? 1n : 0n);
  });
  return spanGiven(expr, notNegative);
}
