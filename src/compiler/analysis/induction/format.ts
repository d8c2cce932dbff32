import type { Value } from '../../ir/values';
import { abs } from './bounds';
import type { Atom, Expr } from './expression';

/** Writes `4*i0 + n - 1`. The iteration number of a loop at depth `d` is `i(d-1)`, as in Polly. */
export function formatExpr(expr: Expr, nameOf: (value: Value) => string): string {
  const parts = expr.terms
    .toSorted((a, b) => Number(a.coefficient < 0n) - Number(b.coefficient < 0n))
    .map(({ coefficient, factors }) => {
      const names = factors.map((atom) => formatAtom(atom, nameOf));
      return { sign: coefficient, text: (abs(coefficient) === 1n ? names : [abs(coefficient), ...names]).join('*') };
    });
  const offset = { sign: expr.offset, text: `${abs(expr.offset)}` };
  if (parts.length === 0 || (expr.offset > 0n && parts[0].sign < 0n)) parts.unshift(offset);
  else if (expr.offset !== 0n) parts.push(offset);
  return parts
    .map(({ sign, text }, index) => (index === 0 ? (sign < 0n ? '-' : '') : sign < 0n ? ' - ' : ' + ') + text)
    .join('');
}

function formatAtom(atom: Atom, nameOf: (value: Value) => string): string {
  if (atom.kind === 'value') return nameOf(atom.value);
  if (atom.kind === 'iteration') return `i${atom.loop.depth - 1}`;
  const operands = atom.operands.map((operand) => formatExpr(operand, nameOf));
  if (atom.kind === 'wrap') return `${atom.format.signed ? 's' : 'u'}${atom.format.bits}(${operands[0]})`;
  if (atom.kind !== 'div') return `${atom.kind}(${operands.join(', ')})`;
  return `(${atom.operands[0].atom ? operands[0] : `(${operands[0]})`} / ${operands[1]})`;
}
