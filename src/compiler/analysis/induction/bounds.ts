/** Constant bounds of an expression, from the ranges of its atoms and the conditions that guard a block. */
import { signedRange } from '../known-bits';
import type { Loop } from '../loops';
import type { OperationAtom, Term } from './expression';
import { type Atom, compareFactors, Expr, type Interval, type IntFormat, isWithin, limitsOf } from './expression';

/** What is known at one place. Each fact is an expression that is not negative there. */
export interface Knowledge {
  guards(): readonly Expr[];
  /** Undefined while it is being worked out. */
  /** As `TripCount` has them. */
  tripCount(loop: Loop): { readonly max: bigint | undefined; readonly limits: readonly Expr[] } | undefined;
}

/** No loop runs for this long. */
const ENDLESS = 1n << 128n;
/** How many facts one proof may chain, and how many it may try. */
const MAX_CHAIN = 3;
const MAX_TRIES = 48;

export class Bounds {
  private readonly intervals = new Map<Atom, Interval>();

  constructor(private readonly knowledge: Knowledge) {}

  lower(expr: Expr, chain = MAX_CHAIN): bigint {
    return expr.terms.length === 0 ? expr.offset : this.search(expr, chain, { tries: MAX_TRIES });
  }

  upper(expr: Expr, chain = MAX_CHAIN): bigint {
    return -this.lower(expr.times(-1n), chain);
  }

  of(expr: Expr, chain = MAX_CHAIN): Interval {
    return { min: this.lower(expr, chain), max: this.upper(expr, chain) };
  }

  isAtLeast(expr: Expr, least: bigint): boolean {
    return this.extreme(expr, true) >= least || this.lower(expr) >= least;
  }

  isAtMost(expr: Expr, most: bigint): boolean {
    return this.extreme(expr, false) <= most || this.upper(expr) <= most;
  }

  fits(expr: Expr, format: IntFormat): boolean {
    const { min, max } = limitsOf(format);
    return this.isAtLeast(expr, min) && this.isAtMost(expr, max);
  }

  /** Cancels a term against a fact: if `f ≥ 0`, then `a·e ≥ a·e − b·f` for positive `a` and `b`. */
  private search(expr: Expr, chain: number, budget: { tries: number }): bigint {
    let best = this.extreme(expr, true);
    if (chain === 0 || expr.terms.length === 0) return best;
    for (const fact of this.factsAbout(expr)) {
      for (const term of fact.terms) {
        const own = termLike(term, expr);
        if (!own || own.coefficient > 0n !== term.coefficient > 0n) continue;
        if (budget.tries-- <= 0) return best;
        const scale = abs(term.coefficient);
        const rest = expr.times(scale).plusMultiple(fact, -abs(own.coefficient));
        const bound = divideUp(this.search(rest, chain - 1, budget), scale);
        if (bound > best) best = bound;
        break;
      }
    }
    return best;
  }

  private factsAbout(expr: Expr): readonly Expr[] {
    const limits: Expr[] = [];
    for (const { coefficient, factors } of expr.terms) {
      const atom = factors[0];
      if (atom.kind !== 'iteration' || factors.length > 1 || coefficient > 0n) continue;
      for (const limit of this.knowledge.tripCount(atom.loop)?.limits ?? []) limits.push(limit.minus(Expr.of(atom)));
    }
    return limits.length === 0 ? this.knowledge.guards() : [...limits, ...this.knowledge.guards()];
  }

  /** A lower or upper bound that takes each term by itself. */
  private extreme({ offset, terms }: Expr, isLower: boolean): bigint {
    let sum = offset;
    for (const { coefficient, factors } of terms) {
      const { min, max } = factors.length === 1 ? this.intervalOf(factors[0]) : this.intervalOfProduct(factors);
      const end = coefficient > 0n === isLower ? min : max;
      if (end !== 0n) sum += coefficient === 1n ? end : coefficient * end;
    }
    return sum;
  }

  private intervalOfProduct(factors: readonly Atom[]): Interval {
    return factors.map((atom) => this.guardedInterval(atom)).reduce(multiply);
  }

  /** A fact cannot cancel one factor of a product, so each factor is narrowed first. */
  private guardedInterval(atom: Atom): Interval {
    let { min, max } = this.intervalOf(atom);
    for (const { offset, terms } of this.knowledge.guards()) {
      if (terms.length !== 1 || compareFactors(terms[0].factors, [atom]) !== 0) continue;
      if (terms[0].coefficient === 1n && -offset > min) min = -offset;
      if (terms[0].coefficient === -1n && offset < max) max = offset;
    }
    return { min, max };
  }

  private intervalOf(atom: Atom): Interval {
    const known = this.intervals.get(atom);
    if (known) return known;
    // A fact may mention the atom again.
    this.intervals.set(atom, atom.kind === 'iteration' ? { min: 0n, max: ENDLESS } : limitsOf(atom.format));
    const interval = this.measure(atom);
    this.intervals.set(atom, interval);
    return interval;
  }

  private measure(atom: Atom): Interval {
    if (atom.kind === 'value') return atom.format.signed ? signedRange(atom.value) : limitsOf(atom.format);
    if (atom.kind === 'iteration') return { min: 0n, max: (this.knowledge.tripCount(atom.loop)?.max ?? ENDLESS) - 1n };
    return this.measureOperation(atom);
  }

  private measureOperation(atom: OperationAtom): Interval {
    const limits = limitsOf(atom.format);
    const [a, b] = atom.operands.map((operand) => {
      // Minima and maxima nest as deep as loops do, so theirs is a short search.
      const interval = this.of(operand, atom.kind === 'min' || atom.kind === 'max' ? 1 : MAX_CHAIN);
      return isWithin(interval, limits) ? interval : limits;
    });
    if (atom.kind === 'wrap') return a;
    if (atom.kind === 'div') return { min: a.min / b.min, max: a.max / b.min };
    const pick = atom.kind === 'min' ? lesser : greater;
    return { min: pick(a.min, b.min), max: pick(a.max, b.max) };
  }
}

function termLike({ factors }: Term, { terms }: Expr): Term | undefined {
  for (const term of terms) if (compareFactors(term.factors, factors) === 0) return term;
  return undefined;
}

function multiply(a: Interval, b: Interval): Interval {
  const corners = [a.min * b.min, a.min * b.max, a.max * b.min, a.max * b.max];
  return { min: corners.reduce(lesser), max: corners.reduce(greater) };
}

export function lesser(a: bigint, b: bigint): bigint {
  return a < b ? a : b;
}

export function greater(a: bigint, b: bigint): bigint {
  return a > b ? a : b;
}

export function abs(number: bigint): bigint {
  return number < 0n ? -number : number;
}

/** For a positive divisor. */
export function divideUp(dividend: bigint, divisor: bigint): bigint {
  if (divisor === 1n) return dividend;
  return dividend > 0n ? (dividend + divisor - 1n) / divisor : dividend / divisor;
}
