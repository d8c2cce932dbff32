/** Statements, domains and array elements in words, close to how Polly prints them. */

import { MADE_UP_NAME } from '../../ir/debug-info/expressions';
import type { Block } from '../../ir/function';
import { isSignedPredicate } from '../../ir/opcodes';
import { labelOf, writtenLineOf } from '../../ir/printer';
import type { Value } from '../../ir/values';
import { type Counter, type Evolution, type Expr, formatExpr, iterationNumber } from '../induction';
import { type Comparison, comparisonsOnEdge } from '../induction/conditions';
import type { Loop } from '../loops';
import type { Region } from './region';
import { type Statement, startOf } from './scop';

/** Without its sigil, unless it would then read as a number. An expression of the source is in brackets. */
export function bareName(subject: Value | Block): string {
  const name = labelOf(subject);
  return (/ [^\]]*$/.test(name) ? `(${name})` : name).replace(/^[%@](?!\d)/, '');
}

/** `line 8` for C, whose blocks have no names. */
export function statementName(statement: Statement): string {
  const { block, part, join } = statement;
  const line = writtenLineOf(startOf(statement));
  const start = line === undefined ? bareName(block) : `line ${line}`;
  const own = part === 0 ? start : `${start} (${part + 1})`;
  return join && line === undefined ? `${own} → ${bareName(join)}` : own;
}

/** The source's own variable, if one goes up by one in each iteration and hides no outer counter. */
export function counterOf(loop: Loop, evolution: Evolution): Counter {
  for (const phi of loop.header.phis()) {
    const name = phi.origin.variable?.name;
    if (name === undefined || phi.type.kind !== 'int' || MADE_UP_NAME.test(name)) continue;
    const { start, step } = evolution.recurrenceOf(phi, loop) ?? {};
    if (start && step?.equals(1n) && !isCountedOutside(name, loop)) return { name, first: start };
  }
  return iterationNumber(loop);
}

function isCountedOutside(name: string, { parent }: Loop): boolean {
  if (!parent) return false;
  return parent.header.phis().some(({ origin }) => origin.variable?.name === name) || isCountedOutside(name, parent);
}

export function formatIn(region: Region, expr: Expr): string {
  return formatExpr(expr, bareName, (loop) => counterOf(loop, region.evolution));
}

/** `A[2*i0 + 1]`, in elements of `size` bytes where they divide the offset. */
export function elementName(address: Expr, base: Value, size: number, region: Region): string {
  const offset = address.minus(region.evolution.opaque(base, 'modular'));
  const subscript = size > 0 ? offset.dividedExactly(BigInt(size)) : undefined;
  return `${bareName(base)}[${subscript ? '' : 'byte '}${formatIn(region, subscript ?? offset)}]`;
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
      const { name: counter, first } = counterOf(loop, region.evolution);
      const { backEdges } = region.evolution.tripCount(loop);
      const isBounded = backEdges && !tested.has(loop);
      counters.push(counter);
      const end = isBounded ? ` < ${formatIn(region, first.plus(backEdges).plus(1n))}` : '';
      constraints.push(`${formatIn(region, first)} ≤ ${counter}${end}`);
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

function formatComparison({ predicate, left, right }: Comparison, at: Block, region: Region): string {
  const { evolution } = region;
  const isEquality = predicate === 'eq' || predicate === 'ne';
  const [a, b] = [left, right].map((side) =>
    formatIn(region, isEquality ? evolution.of(side, at) : evolution.exact(side, isSignedPredicate(predicate), at)),
  );
  return `${a} ${signs[predicate.slice(-2)]} ${b}`;
}
