import { mixHash } from '../../ir/hash';
import type { Value } from '../../ir/values';
import type { Loop } from '../loops';
import { type Atom, Expr, type IntFormat, type OperationAtom, wrapNumber } from './expression';

/** Interns atoms, so that `===` compares them. Each is given as an expression. */
export class Atoms {
  private readonly leaves = new Map<Value | Loop, Expr>();
  /** By a hash of the operands. */
  private readonly operations = new Map<number, Expr[]>();
  private count = 0;

  value(value: Value, bits: number, signed: boolean): Expr {
    const known = this.leaves.get(value);
    return known ?? this.addLeaf(value, { kind: 'value', id: this.count++, size: 1, value, format: { bits, signed } });
  }

  iteration(loop: Loop): Expr {
    return this.leaves.get(loop) ?? this.addLeaf(loop, { kind: 'iteration', id: this.count++, size: 1, loop });
  }

  operation(kind: OperationAtom['kind'], operands: readonly Expr[], format: IntFormat): Expr {
    let size = 1;
    for (const operand of operands) size += operand.size;
    if (size === 1) return evaluate(kind, operands, format);

    const hash = hashOf(operands);
    const bucket = this.operations.get(hash);
    if (bucket)
      for (const known of bucket) if (matches(known.atom as OperationAtom, kind, operands, format)) return known;
    const expr = Expr.of({ kind, id: this.count++, size, operands, format });
    if (bucket) bucket.push(expr);
    else this.operations.set(hash, [expr]);
    return expr;
  }

  private addLeaf(key: Value | Loop, atom: Atom): Expr {
    const expr = Expr.of(atom);
    this.leaves.set(key, expr);
    return expr;
  }
}

/** For constant operands. */
function evaluate(kind: OperationAtom['kind'], operands: readonly Expr[], format: IntFormat): Expr {
  const a = wrapNumber(operands[0].offset, format);
  if (kind === 'wrap') return Expr.of(a);
  const b = wrapNumber(operands[1].offset, format);
  if (kind === 'div') return Expr.of(a / b);
  return Expr.of(a < b === (kind === 'min') ? a : b);
}

function hashOf(operands: readonly Expr[]): number {
  let hash = 0;
  for (const { offset, terms } of operands) {
    if (offset !== 0n) hash = mixHash(hash, Number(offset) | 0);
    for (const { coefficient, factors } of terms) {
      if (coefficient !== 1n) hash = mixHash(hash, Number(coefficient) | 0);
      for (const { id } of factors) hash = mixHash(hash, id);
    }
  }
  return hash;
}

function matches(atom: OperationAtom, kind: string, operands: readonly Expr[], { bits, signed }: IntFormat): boolean {
  if (atom.kind !== kind || atom.format.bits !== bits || atom.format.signed !== signed) return false;
  return atom.operands[0].equals(operands[0]) && (kind === 'wrap' || atom.operands[1].equals(operands[1]));
}
