/**
 * Polynomials over the true integers, which never overflow.
 *
 * A loop's iteration number is one of the variables, so the recurrence that starts at `s` and steps by `t` is plainly
 * `s + t·k`. Where the machine's arithmetic may wrap, the polynomial says so with a `wrap` atom.
 */
import type { Value } from '../../ir/values';
import type { Loop } from '../loops';

/** A way to read bits as a number. */
export interface IntFormat {
  readonly bits: number;
  readonly signed: boolean;
}

export interface Interval {
  readonly min: bigint;
  readonly max: bigint;
}

export function limitsOf({ bits, signed }: IntFormat): Interval {
  const span = 1n << BigInt(bits);
  return signed ? { min: -span / 2n, max: span / 2n - 1n } : { min: 0n, max: span - 1n };
}

export function isWithin(inner: Interval, outer: Interval): boolean {
  return inner.min >= outer.min && inner.max <= outer.max;
}

export function wrapNumber(number: bigint, { bits, signed }: IntFormat): bigint {
  return signed ? BigInt.asIntN(bits, number) : BigInt.asUintN(bits, number);
}

interface AtomBase {
  /** Orders the factors of a term, and the terms of a sum. */
  readonly id: number;
  /** How many atoms it would take to write out. */
  readonly size: number;
}

/** A value that the analysis does not look into. An integer is read as signed, and an address as unsigned. */
export interface ValueAtom extends AtomBase {
  readonly kind: 'value';
  readonly value: Value;
  readonly format: IntFormat;
}

/** How many times the loop has taken its back edge since it was entered. */
export interface IterationAtom extends AtomBase {
  readonly kind: 'iteration';
  readonly loop: Loop;
}

/** The operands are wrapped to `format` first, and `wrap` does no more. `div` divides by a positive constant, towards zero. */
export interface OperationAtom extends AtomBase {
  readonly kind: 'wrap' | 'div' | 'min' | 'max';
  readonly operands: readonly Expr[];
  readonly format: IntFormat;
}

export type Atom = ValueAtom | IterationAtom | OperationAtom;

export interface Term {
  readonly coefficient: bigint;
  readonly factors: readonly Atom[];
}

type Operand = Expr | bigint;

export function compareFactors(a: readonly Atom[], b: readonly Atom[]): number {
  if (a.length !== b.length) return a.length - b.length;
  for (let index = 0; index < a.length; index++) if (a[index] !== b[index]) return a[index].id - b[index].id;
  return 0;
}

/** `offset` plus the terms, which are sorted, distinct and not zero. */
export class Expr {
  private constructor(
    readonly offset: bigint,
    readonly terms: readonly Term[],
  ) {}

  static of(source: Operand | Atom): Expr {
    if (source instanceof Expr) return source;
    return typeof source === 'bigint' ? new Expr(source, []) : new Expr(0n, [{ coefficient: 1n, factors: [source] }]);
  }

  static sum(offset: bigint, unsorted: readonly Term[]): Expr {
    const terms: Term[] = [];
    for (const term of unsorted.toSorted((a, b) => compareFactors(a.factors, b.factors))) {
      const last = terms.at(-1);
      if (!last || compareFactors(last.factors, term.factors) !== 0) terms.push(term);
      else terms[terms.length - 1] = { coefficient: last.coefficient + term.coefficient, factors: term.factors };
    }
    return new Expr(
      offset,
      terms.filter((term) => term.coefficient !== 0n),
    );
  }

  get constant(): bigint | undefined {
    return this.terms.length === 0 ? this.offset : undefined;
  }

  /** The atom that is the whole expression. */
  get atom(): Atom | undefined {
    const [term] = this.terms;
    const isLone = this.offset === 0n && this.terms.length === 1 && term.coefficient === 1n;
    return isLone && term.factors.length === 1 ? term.factors[0] : undefined;
  }

  get size(): number {
    let size = 0;
    for (const term of this.terms) for (const factor of term.factors) size += factor.size;
    return size;
  }

  /** The same for equal expressions of one analysis. */
  get key(): string {
    let key = `${this.offset}`;
    for (const { coefficient, factors } of this.terms)
      key += `+${coefficient}*${factors.map(({ id }) => id).join('*')}`;
    return key;
  }

  equals(other: Operand): boolean {
    return this.minus(other).constant === 0n;
  }

  plus(other: Operand): Expr {
    const { offset, terms } = Expr.of(other);
    if (terms.length === 0) return new Expr(this.offset + offset, this.terms);
    if (this.terms.length === 0) return new Expr(this.offset + offset, terms);
    return Expr.sum(this.offset + offset, this.terms.concat(terms));
  }

  minus(other: Operand): Expr {
    return this.plus(Expr.of(other).times(-1n));
  }

  times(other: Operand): Expr {
    const { offset, terms } = Expr.of(other);
    const scaled = offset === 1n ? this : this.mapCoefficients((coefficient) => coefficient * offset);
    if (terms.length === 0) return scaled;
    const products = terms.flatMap((right) =>
      this.terms.concat({ coefficient: this.offset, factors: [] }).map((left) => ({
        coefficient: left.coefficient * right.coefficient,
        factors: left.factors.concat(right.factors).sort((a, b) => a.id - b.id),
      })),
    );
    return Expr.sum(scaled.offset, scaled.terms.concat(products));
  }

  /** The quotient, if every coefficient and the offset divide evenly. */
  dividedExactly(divisor: bigint): Expr | undefined {
    if (this.offset % divisor !== 0n || this.terms.some((term) => term.coefficient % divisor !== 0n)) return undefined;
    return this.mapCoefficients((coefficient) => coefficient / divisor);
  }

  /** Whether `test` holds of any atom, however deep. */
  some(test: (atom: Atom) => boolean): boolean {
    return this.terms.some((term) => term.factors.some((atom) => someAtom(atom, test)));
  }

  /** Replaces the outermost atoms for which `replacement` has an answer. */
  substitute(replacement: (atom: Atom) => Expr | undefined): Expr {
    let sum = Expr.of(this.offset);
    let isChanged = false;
    for (const { coefficient, factors } of this.terms) {
      const replaced = factors.map(replacement);
      if (replaced.some((expr) => expr !== undefined)) {
        isChanged = true;
        const start = Expr.of(coefficient);
        sum = sum.plus(factors.reduce((product, atom, at) => product.times(replaced[at] ?? Expr.of(atom)), start));
      } else sum = sum.plus(new Expr(0n, [{ coefficient, factors }]));
    }
    return isChanged ? sum : this;
  }

  /** The simplest expression with the same low `bits` bits. */
  modulo(bits: number): Expr {
    return this.substitute((atom) =>
      atom.kind === 'wrap' && atom.format.bits >= bits ? atom.operands[0].modulo(bits) : undefined,
    ).mapCoefficients((coefficient) => BigInt.asIntN(bits, coefficient));
  }

  private mapCoefficients(change: (coefficient: bigint) => bigint): Expr {
    const terms = this.terms.map(({ coefficient, factors }) => ({ coefficient: change(coefficient), factors }));
    return new Expr(
      change(this.offset),
      terms.filter((term) => term.coefficient !== 0n),
    );
  }
}

export function someAtom(atom: Atom, test: (atom: Atom) => boolean): boolean {
  return test(atom) || ('operands' in atom && atom.operands.some((operand) => operand.some(test)));
}

/** Interns atoms, so that `===` compares them. */
export class Atoms {
  private readonly known = new Map<Value | Loop | string, Expr>();

  value(value: Value, format: IntFormat): Expr {
    return this.intern(value, (id) => ({ kind: 'value', id, size: 1, value, format }));
  }

  iteration(loop: Loop): Expr {
    return this.intern(loop, (id) => ({ kind: 'iteration', id, size: 1, loop }));
  }

  operation(kind: OperationAtom['kind'], operands: readonly Expr[], format: IntFormat): Expr {
    if (operands.every((operand) => operand.constant !== undefined)) {
      const [a, b] = operands.map((operand) => wrapNumber(operand.offset, format));
      if (kind === 'wrap') return Expr.of(a);
      if (kind === 'div') return Expr.of(a / b);
      return Expr.of(a < b === (kind === 'min') ? a : b);
    }
    const key = `${kind} ${format.bits} ${format.signed} ${operands.map((operand) => operand.key).join()}`;
    const size = operands.reduce((sum, operand) => sum + operand.size, 1);
    return this.intern(key, (id) => ({ kind, id, size, operands, format }));
  }

  private intern(key: Value | Loop | string, create: (id: number) => Atom): Expr {
    const expr = this.known.get(key) ?? Expr.of(create(this.known.size));
    this.known.set(key, expr);
    return expr;
  }
}
