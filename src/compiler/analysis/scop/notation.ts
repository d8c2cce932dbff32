/** Statements, domains and array elements in words, close to how Polly prints them. */

import { MADE_UP_NAME } from '../../ir/debug-info/expressions';
import type { Block } from '../../ir/function';
import { labelOf, writtenLineOf } from '../../ir/printer';
import type { Value } from '../../ir/values';
import { type Counter, type Evolution, type Expr, formatExpr, iterationNumber } from '../induction';
import type { Loop } from '../loops';
import type { Domain } from './domain';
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

export interface DomainInWords {
  /** The counters of the loops around the statement, outermost first. */
  readonly counters: readonly string[];
  readonly constraints: readonly string[];
  /** If not, the statement runs in only some of these iterations. */
  readonly isExact: boolean;
}

const MAX_CONSTRAINTS = 16;

const signs: Readonly<Record<string, string>> = { eq: '=', ne: '≠', lt: '<', le: '≤', gt: '>', ge: '≥' };

export function formatDomain({ constraints, isExact }: Domain, region: Region): DomainInWords {
  const counters: string[] = [];
  const texts = constraints.map((constraint) => {
    if (!('loop' in constraint)) {
      const { left, relation, right } = constraint;
      return `${formatIn(region, left)} ${signs[relation]} ${formatIn(region, right)}`;
    }
    const { name, first } = counterOf(constraint.loop, region.evolution);
    counters.push(name);
    const end = constraint.last ? ` < ${formatIn(region, first.plus(constraint.last).plus(1n))}` : '';
    return `${formatIn(region, first)} ≤ ${name}${end}`;
  });
  const distinct = [...new Set(texts)];
  return {
    counters,
    constraints: distinct.slice(0, MAX_CONSTRAINTS),
    isExact: isExact && distinct.length <= MAX_CONSTRAINTS,
  };
}
