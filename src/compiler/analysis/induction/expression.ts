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

/** By twice the width, plus one if signed. */
const knownLimits: Interval[] = [];

export function limitsOf({ bits, signed }: IntFormat): Interval {
  return limitsFor(bits, signed);
}

function limitsFor(bits: number, signed: boolean): Interval {
  const key = 2 * bits + (signed ? 1 : 0);
  if (!knownLimits[key]) {
    const span = 1n << BigInt(bits);
    knownLimits[key] = signed ? { min: -span / 2n, max: span / 2n - 1n } : { min: 0n, max: span - 1n };
  }
  return knownLimits[key];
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

const noTerms: readonly Term[] = [];

/** The terms of `left + scale × right`, for a scale that is not zero. */
function mergeTerms(left: readonly Term[], right: readonly Term[], scale: bigint): readonly Term[] {
  if (right.length === 0) return left;
  if (left.length === 0 && scale === 1n) return right;

  const terms: Term[] = [];
  let next = 0;
  for (const term of right) {
    while (next < left.length && compareFactors(left[next].factors, term.factors) < 0) terms.push(left[next++]);
    let coefficient = scale === 1n ? term.coefficient : scale === -1n ? -term.coefficient : term.coefficient * scale;
    const isShared = next < left.length && compareFactors(left[next].factors, term.factors) === 0;
    if (isShared) coefficient += left[next++].coefficient;
    if (coefficient !== 0n) terms.push(scale === 1n && !isShared ? term : { coefficient, factors: term.factors });
  }
  while (next < left.length) terms.push(left[next++]);
  return terms;
}

/** `offset` plus the terms, which are sorted, distinct and not zero. */
export class Expr {
  private constructor(
    readonly offset: bigint,
    readonly terms: readonly Term[],
  ) {}

  static of(source: Operand | Atom): Expr {
    if (source instanceof Expr) return source;
    return typeof source === 'bigint'
      ? new Expr(source, noTerms)
      : new Expr(0n, [{ coefficient: 1n, factors: [source] }]);
  }

  static sum(offset: bigint, unsorted: readonly Term[]): Expr {
    let terms: readonly Term[] = noTerms;
    for (const term of unsorted) if (term.coefficient !== 0n) terms = mergeTerms(terms, [term], 1n);
    return new Expr(offset, terms);
  }

  get constant(): bigint | undefined {
    return this.terms.length === 0 ? this.offset : undefined;
  }

  /** The atom that is the whole expression. */
  get atom(): Atom | undefined {
    if (this.terms.length !== 1 || this.offset !== 0n) return undefined;
    const { coefficient, factors } = this.terms[0];
    return coefficient === 1n && factors.length === 1 ? factors[0] : undefined;
  }

  get size(): number {
    let size = 0;
    for (const term of this.terms) for (const factor of term.factors) size += factor.size;
    return size;
  }

  /** The same for equal expressions of one analysis. */
  get key(): string {
    let key = `${this.offset}`;
    for (const { coefficient, factors } of this.terms) {
      key += `+${coefficient}`;
      for (const { id } of factors) key += `*${id}`;
    }
    return key;
  }

  equals(other: Operand): boolean {
    if (typeof other === 'bigint') return this.constant === other;
    return this.offset === other.offset && this.hasTermsOf(other);
  }

  /** Whether they differ by a constant. */
  hasTermsOf({ terms }: Expr): boolean {
    if (terms.length !== this.terms.length) return false;
    for (let index = 0; index < terms.length; index++) {
      const { coefficient, factors } = this.terms[index];
      if (coefficient !== terms[index].coefficient || compareFactors(factors, terms[index].factors) !== 0) return false;
    }
    return true;
  }

  plus(other: Operand): Expr {
    if (typeof other === 'bigint') return other === 0n ? this : new Expr(this.offset + other, this.terms);
    return this.plusMultiple(other, 1n);
  }

  /** `this + scale × other`, for a scale that is not zero. */
  plusMultiple({ offset, terms }: Expr, scale: bigint): Expr {
    return new Expr(offset === 0n ? this.offset : this.offset + offset * scale, mergeTerms(this.terms, terms, scale));
  }

  minus(other: Operand): Expr {
    if (typeof other === 'bigint') return other === 0n ? this : new Expr(this.offset - other, this.terms);
    return this.plusMultiple(other, -1n);
  }

  times(other: Operand): Expr {
    if (typeof other === 'bigint') {
      if (other === 1n) return this;
      return new Expr(this.offset * other, other === 0n ? noTerms : mergeTerms(noTerms, this.terms, other));
    }
    if (this.terms.length === 0) return other.times(this.offset);
    const scaled = this.times(other.offset);
    let { terms } = scaled;
    if (this.offset !== 0n) terms = mergeTerms(terms, other.terms, this.offset);
    for (const left of this.terms) {
      for (const { coefficient, factors } of other.terms) {
        const product = { coefficient, factors: [...left.factors, ...factors].sort((a, b) => a.id - b.id) };
        terms = mergeTerms(terms, [product], left.coefficient);
      }
    }
    return new Expr(scaled.offset, terms);
  }

  /** The quotient, if every coefficient and the offset divide evenly. */
  dividedExactly(divisor: bigint): Expr | undefined {
    if (divisor === 1n) return this;
    if (this.offset % divisor !== 0n || this.terms.some((term) => term.coefficient % divisor !== 0n)) return undefined;
    return this.mapCoefficients((coefficient) => coefficient / divisor);
  }

  /** Whether `test` holds of any atom, however deep. */
  some(test: (atom: Atom) => boolean): boolean {
    for (const { factors } of this.terms) for (const atom of factors) if (someAtom(atom, test)) return true;
    return false;
  }

  /** Replaces the outermost atoms for which `replacement` has an answer. */
  substitute(replacement: (atom: Atom) => Expr | undefined): Expr {
    let sum: Expr = this;
    for (const term of this.terms) {
      const { coefficient, factors } = term;
      let product: Expr | undefined;
      for (let index = 0; index < factors.length; index++) {
        const replaced = replacement(factors[index]);
        if (product) product = product.times(replaced ?? Expr.of(factors[index]));
        else if (replaced && index === 0) product = replaced;
        else if (replaced)
          product = replaced.times(new Expr(0n, [{ coefficient: 1n, factors: factors.slice(0, index) }]));
      }
      if (product) sum = sum.minus(new Expr(0n, [term])).plusMultiple(product, coefficient);
    }
    return sum;
  }

  /** The simplest expression with the same low `bits` bits. */
  modulo(bits: number): Expr {
    return this.hasWrap(bits) || !this.hasCoefficientsWithin(bits) ? this.reduced(bits) : this;
  }

  /** Whether a factor wraps to `bits` bits or more. */
  hasWrap(bits: number): boolean {
    for (const { factors } of this.terms) {
      for (const atom of factors) if (atom.kind === 'wrap' && atom.format.bits >= bits) return true;
    }
    return false;
  }

  /** Whether each coefficient, and the offset, is a signed number of `bits` bits. */
  hasCoefficientsWithin(bits: number): boolean {
    const { min, max } = limitsFor(bits, true);
    for (const { coefficient } of this.terms) if (coefficient < min || coefficient > max) return false;
    return this.offset >= min && this.offset <= max;
  }

  private reduced(bits: number): Expr {
    const bare = this.substitute((atom) =>
      atom.kind === 'wrap' && atom.format.bits >= bits ? atom.operands[0].modulo(bits) : undefined,
    );
    return bare.hasCoefficientsWithin(bits)
      ? bare
      : bare.mapCoefficients((coefficient) => BigInt.asIntN(bits, coefficient));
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
  if (test(atom)) return true;
  if (isOperation(atom)) for (const operand of atom.operands) if (operand.some(test)) return true;
  return false;
}

export function isOperation(atom: Atom): atom is OperationAtom {
  return atom.kind !== 'value' && atom.kind !== 'iteration';
}
