import type { Value } from '../../ir/values';
import type { Loop } from '../loops';
import { abs } from './bounds';
import { type Atom, Expr } from './expression';

/** What stands for a loop's iterations: a name that goes up by one from `first`. */
export interface Counter {
  readonly name: string;
  readonly first: Expr;
}

/** The iteration number of a loop at depth `d` is `i(d-1)`, as in Polly. */
export const iterationNumber = ({ depth }: Loop): Counter => ({ name: `i${depth - 1}`, first: Expr.of(0n) });

/** Writes `4*i0 + n - 1`. */
export function formatExpr(source: Expr, nameOf: (value: Value) => string, counterOf = iterationNumber): string {
  const fromFirst = (atom: Atom): Expr | undefined =>
    atom.kind === 'iteration' ? Expr.of(atom).minus(counterOf(atom.loop).first.substitute(fromFirst)) : undefined;
  const expr = source.substitute(fromFirst);
  const parts = expr.terms
    .toSorted((a, b) => Number(a.coefficient < 0n) - Number(b.coefficient < 0n))
    .map(({ coefficient, factors }) => {
      const names = factors.map((atom) => formatAtom(atom, nameOf, counterOf));
      return { sign: coefficient, text: (abs(coefficient) === 1n ? names : [abs(coefficient), ...names]).join('*') };
    });
  const offset = { sign: expr.offset, text: `${abs(expr.offset)}` };
  if (parts.length === 0 || (expr.offset > 0n && parts[0].sign < 0n)) parts.unshift(offset);
  else if (expr.offset !== 0n) parts.push(offset);
  return parts
    .map(({ sign, text }, index) => (index === 0 ? (sign < 0n ? '-' : '') : sign < 0n ? ' - ' : ' + ') + text)
    .join('');
}

function formatAtom(atom: Atom, nameOf: (value: Value) => string, counterOf: (loop: Loop) => Counter): string {
  if (atom.kind === 'value') return nameOf(atom.value);
  if (atom.kind === 'iteration') return counterOf(atom.loop).name;
  const operands = atom.operands.map((operand) => formatExpr(operand, nameOf, counterOf));
  if (atom.kind === 'wrap') return `${atom.format.signed ? 's' : 'u'}${atom.format.bits}(${operands[0]})`;
  if (atom.kind !== 'div') return `${atom.kind}(${operands.join(', ')})`;
  return `(${atom.operands[0].atom ? operands[0] : `(${operands[0]})`} / ${operands[1]})`;
}
