/** Statements, domains and array elements in words, close to how Polly prints them. */
import type { Block } from '../../ir/function';
import { isSignedPredicate } from '../../ir/opcodes';
import { labelOf, lineNote } from '../../ir/printer';
import type { Value } from '../../ir/values';
import { type Expr, formatExpr } from '../induction';
import { type Comparison, comparisonsOnEdge } from '../induction/conditions';
import type { Loop } from '../loops';
import type { Region } from './region';
import type { Statement } from './scop';

/** Without its sigil, unless it would then read as a number. An expression of the source is in brackets. */
export function bareName(subject: Value | Block): string {
  const name = labelOf(subject);
  return (/ [^\]]*$/.test(name) ? `(${name})` : name).replace(/^[%@](?!\d)/, '');
}

export function statementName({ block, part, join }: Statement): string {
  const own = part === 0 ? bareName(block) : `${bareName(block)} (${part + 1})`;
  return (join ? `${own} → ${bareName(join)}` : own) + lineNote(block);
}

/** `A[2*i0 + 1]`, in elements of `size` bytes where they divide the offset. */
export function elementName(address: Expr, base: Value, size: number, { evolution }: Region): string {
  const offset = address.minus(evolution.opaque(base, 'modular'));
  const subscript = size > 0 ? offset.dividedExactly(BigInt(size)) : undefined;
  return `${bareName(base)}[${subscript ? '' : 'byte '}${formatExpr(subscript ?? offset, bareName)}]`;
}

export interface Domain {
  /** The iteration numbers of the loops around the statement, outermost first. */
  readonly counters: readonly string[];
  readonly constraints: readonly string[];
  /** If not, the statement runs in only some of these iterations. */
  readonly isExact: boolean;
}

const MAX_CONSTRAINTS = 16;
const MAX_CLIMB = 256;

export function domainOf(block: Block, region: Region): Domain {
  const { dominators, loops } = region.evolution;
  const counters: string[] = [];
  const constraints: string[] = [];
  const tested = new Set<Loop>();
  let isExact = true;
  let climbed = 0;
  for (let below = block; region.contains(below); ) {
    const above = dominators.immediateDominator(below) as Block;
    const loop = loops.loopOf(below);
    if (loop?.header === below && loop.contains(block)) {
      const counter = `i${loop.depth - 1}`;
      const { backEdges } = region.evolution.tripCount(loop);
      const isBounded = backEdges && !tested.has(loop);
      counters.push(counter);
      constraints.push(`0 ≤ ${counter}${isBounded ? ` < ${formatExpr(backEdges.plus(1n), bareName)}` : ''}`);
      isExact &&= backEdges !== undefined;
    }
    const entries = below.predecessors.filter((source) => !dominators.dominates(below, source));
    const around = loops.loopOf(above);
    if (entries.length > 1) isExact &&= around?.contains(block) === false || meetsAgain(above, below, region);
    else if (around?.contains(block) !== false && above.successors.length > 1 && region.hasAffineBranch(above)) {
      const { comparisons, isWhole } = comparisonsOnEdge(above, below);
      for (const comparison of comparisons) constraints.push(formatComparison(comparison, above, region));
      isExact &&= isWhole || !region.contains(above);
      if (around && above.successors.some((next) => !around.contains(next))) tested.add(around);
    }
    if (++climbed > MAX_CLIMB) return { counters: counters.reverse(), constraints: [], isExact: false };
    below = above;
  }
  const distinct = [...new Set(constraints.reverse())];
  return {
    counters: counters.reverse(),
    constraints: distinct.slice(0, MAX_CONSTRAINTS),
    isExact: isExact && distinct.length <= MAX_CONSTRAINTS,
  };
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

const signs: Readonly<Record<string, string>> = { eq: '=', ne: '≠', lt: '<', le: '≤', gt: '>', ge: '≥' };

function formatComparison({ predicate, left, right }: Comparison, at: Block, { evolution }: Region): string {
  const isEquality = predicate === 'eq' || predicate === 'ne';
  const [a, b] = [left, right].map((side) =>
    formatExpr(isEquality ? evolution.of(side, at) : evolution.exact(side, isSignedPredicate(predicate), at), bareName),
  );
  return `${a} ${signs[predicate.slice(-2)]} ${b}`;
}
