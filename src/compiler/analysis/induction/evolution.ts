/**
 * Scalar evolution: each integer and address as a polynomial in the iteration numbers of the loops around it.
 *
 * An expression equals its value whenever that value is not poison, so it needs no flags of its own. It describes
 * the function as it was when asked: ask everything first, then rewrite.
 */

import { signedValue } from '../../ir/constants';
import type { DataLayout } from '../../ir/data-layout';
import type { Block, IrFunction } from '../../ir/function';
import { gepOffset } from '../../ir/gep';
import { flatMap } from '../../ir/lists';
import type { Instruction, Value } from '../../ir/values';
import { Aliasing } from '../aliasing';
import { type DominatorTree, dominatorsOf } from '../dominators';
import { type Loop, type LoopForest, loopsOf } from '../loops';
import { Bounds } from './bounds';
import { comparisonsOnEdge, factsOf } from './conditions';
import { type Atom, Atoms, Expr, type IntFormat, someAtom } from './expression';
import { Invariance } from './invariance';
import { findLinearCycle, type LinearCycle } from './linear-cycle';
import { translate, type View } from './translate';
import { countTrips, type TripCount } from './trip-count';

/** `start + step × k` in iteration `k` of a loop. Both are invariant in it. */
export interface Recurrence {
  readonly start: Expr;
  readonly step: Expr;
}

const MAX_DEPTH = 48;
const MAX_EXPRESSION_SIZE = 48;
/** How far up the dominator tree guards are looked for. */
const MAX_GUARD_DISTANCE = 24;

export class Evolution {
  readonly layout: DataLayout;
  readonly loops: LoopForest;
  readonly dominators: DominatorTree;
  readonly aliasing: Aliasing;
  readonly atoms = new Atoms();
  private readonly expressions: Record<View, Map<Instruction, Expr>> = {
    modular: new Map(),
    signed: new Map(),
    unsigned: new Map(),
  };
  private readonly invariances = new Map<Loop, Invariance>();
  private readonly cycles = new Map<Instruction, LinearCycle | undefined>();
  private readonly bounds = new Map<Block, Bounds>();
  private readonly entryFacts = new Map<Block, readonly Expr[]>();
  /** Undefined while the loop is being counted. */
  private readonly counts = new Map<Loop, TripCount | undefined>();
  private depth = 0;

  constructor(readonly fn: IrFunction) {
    this.layout = fn.module.layout;
    this.loops = loopsOf(fn);
    this.dominators = dominatorsOf(fn);
    this.aliasing = new Aliasing(fn);
  }

  /** An expression with the low bits of the integer or pointer `value`, as the block `at` sees it. */
  of(value: Value, at: Block): Expr {
    return this.read(value, 'modular', at);
  }

  /** The very number that `value` is, read as signed or unsigned. */
  exact(value: Value, signed: boolean, at: Block): Expr {
    return this.read(value, signed ? 'signed' : 'unsigned', at);
  }

  /** How the low bits of `value` move with `loop`, if by an invariant step. That of an invariant is zero. */
  recurrenceOf(value: Value, loop: Loop): Recurrence | undefined {
    if (value.type.kind !== 'int' && value.type.kind !== 'pointer') return undefined;
    return this.split(this.of(value, loop.header), loop);
  }

  split(expr: Expr, loop: Loop): Recurrence | undefined {
    const counter = this.atoms.iteration(loop).atom;
    const steps = [];
    const rest = [];
    for (const term of expr.terms) {
      const others = term.factors.filter((atom) => atom !== counter);
      if (others.length < term.factors.length - 1 || others.some((atom) => this.varies(atom, loop))) return undefined;
      if (others.length === term.factors.length) rest.push(term);
      else steps.push({ coefficient: term.coefficient, factors: others });
    }
    const constantStep = steps.find((term) => term.factors.length === 0);
    const symbolicSteps = steps.filter((term) => term !== constantStep);
    return { start: Expr.sum(expr.offset, rest), step: Expr.sum(constantStep?.coefficient ?? 0n, symbolicSteps) };
  }

  /** `expr` in the given iteration of `loop`, unless it depends on something else that the loop changes. */
  atIteration(expr: Expr, loop: Loop, iteration: Expr): Expr | undefined {
    const counter = this.atoms.iteration(loop).atom;
    if (expr.some((atom) => atom !== counter && !('operands' in atom) && this.varies(atom, loop))) return undefined;
    const replace = (atom: Atom): Expr | undefined => {
      if (!('operands' in atom)) return atom === counter ? iteration : undefined;
      const operands = atom.operands.map((operand) => operand.substitute(replace));
      return this.atoms.operation(atom.kind, operands, atom.format);
    };
    return expr.substitute(replace);
  }

  varies(atom: Atom, loop: Loop): boolean {
    return someAtom(atom, (part) => {
      if (part.kind === 'iteration') return loop.contains(part.loop.header);
      return part.kind === 'value' && !this.invarianceIn(loop).isInvariant(part.value);
    });
  }

  /** The pointer that the address `pointer` is an offset from. */
  baseOf(pointer: Value, at: Block): Value {
    for (const { factors } of this.of(pointer, at).terms) {
      if (factors[0].kind === 'value' && factors[0].value.type.kind === 'pointer') return factors[0].value;
    }
    return pointer;
  }

  invarianceIn(loop: Loop): Invariance {
    const invariance = this.invariances.get(loop) ?? new Invariance(loop, this.aliasing, this.dominators);
    this.invariances.set(loop, invariance);
    return invariance;
  }

  tripCount(loop: Loop): TripCount {
    const known = this.counts.get(loop);
    if (known) return known;
    const uncounted: Loop[] = [];
    for (let outer = loop.parent; outer && !this.counts.has(outer); outer = outer.parent) uncounted.push(outer);
    for (const outer of uncounted.reverse()) this.tripCount(outer);
    this.counts.set(loop, undefined);
    const count = countTrips(loop, this);
    this.counts.set(loop, count);
    if (count.limits.length > 0) this.forgetInside(loop);
    return count;
  }

  /** Only what has been asked before, of this loop or one inside it. It does not look at the function. */
  knownTripCount(loop: Loop): TripCount | undefined {
    return this.counts.get(loop);
  }

  /** Bounds that hold whenever `block` runs. */
  boundsAt(block: Block): Bounds {
    let bounds = this.bounds.get(block);
    if (!bounds) {
      let guards: readonly Expr[] | undefined;
      bounds = new Bounds({
        guards: () => {
          guards ??= this.guardsOf(block);
          return guards;
        },
        tripCount: (loop) => {
          const isUnavailable = !this.counts.get(loop) && (this.counts.has(loop) || this.depth >= MAX_DEPTH);
          return isUnavailable ? undefined : this.tripCount(loop);
        },
      });
      this.bounds.set(block, bounds);
    }
    return bounds;
  }

  /** The number in `format` that has the low bits of `expr`, which is `expr` itself if it always fits in `at`. */
  wrap(expr: Expr, format: IntFormat, at: Block): Expr {
    // An invariant keeps its own wrap, for the guards that speak of it.
    const whole = expr.substitute((atom) =>
      atom.kind === 'wrap' && atom.format.bits >= format.bits && someAtom(atom, ({ kind }) => kind === 'iteration')
        ? atom.operands[0]
        : undefined,
    );
    if (whole.constant === undefined && this.boundsAt(at).fits(whole, format)) return whole;
    return this.atoms.operation('wrap', [whole], format);
  }

  /** For a `dividend` that fits `format`, and a positive `divisor`. Rounds towards zero. */
  quotient(dividend: Expr, divisor: bigint, format: IntFormat): Expr {
    const remainder = format.signed ? 0n : ((dividend.offset % divisor) + divisor) % divisor;
    const even = dividend.minus(remainder).dividedExactly(divisor);
    return even ?? this.atoms.operation('div', [dividend, Expr.of(divisor)], format);
  }

  bitsOf({ type }: Value): number {
    if (type.kind === 'int') return type.bits;
    return this.layout.indexType(type.kind === 'pointer' ? type.addressSpace : 0).bits;
  }

  /** Whether `value` comes from a loop that has ended by the time `at` runs. */
  hasLeftLoop(value: Value, at: Block): boolean {
    return value.kind === 'instruction' && this.loops.loopOf(value.block)?.contains(at) === false;
  }

  cycleOf(phi: Instruction, loop: Loop): LinearCycle | undefined {
    if (!this.cycles.has(phi)) this.cycles.set(phi, findLinearCycle(phi, loop, this.invarianceIn(loop), this.layout));
    return this.cycles.get(phi);
  }

  read(value: Value, view: View, at: Block): Expr {
    if (value.kind === 'int') return Expr.of(view === 'unsigned' ? value.bits : signedValue(value));
    if (value.kind === 'expression' && value.opcode === 'getelementptr' && view === 'modular') {
      const { offset, terms } = gepOffset(value, this.layout);
      if (terms.length === 0) return this.read(value.operands[0], view, at).plus(offset);
    }
    if (value.kind !== 'instruction' || this.hasLeftLoop(value, at)) return this.opaque(value, view);
    const known = this.expressions[view].get(value);
    if (known) return known;
    if (this.depth >= MAX_DEPTH || !this.dominators.isReachable(value.block)) return this.opaque(value, view);
    // A phi that is no induction meets itself again, as an atom.
    if (value.opcode === 'phi' && !this.isInduction(value)) this.expressions[view].set(value, this.opaque(value, view));
    this.depth++;
    const computed = this.compute(value, view);
    this.depth--;
    const expr = computed && computed.size <= MAX_EXPRESSION_SIZE ? computed : this.opaque(value, view);
    this.expressions[view].set(value, expr);
    return expr;
  }

  /** `value` as an atom of its own. */
  opaque(value: Value, view: View): Expr {
    const bits = this.bitsOf(value);
    const signed = value.type.kind === 'int';
    const atom = this.atoms.value(value, { bits, signed });
    const isNative = view === 'modular' || (view === 'signed') === signed;
    return isNative ? atom : this.atoms.operation('wrap', [atom], { bits, signed: !signed });
  }

  private isInduction(phi: Instruction): boolean {
    const loop = this.loops.loopOf(phi.block);
    return loop?.header === phi.block && this.cycleOf(phi, loop) !== undefined;
  }

  private compute(instruction: Instruction, view: View): Expr | undefined {
    const translation = translate(instruction, view, this);
    if (!translation) return undefined;
    const bits = this.bitsOf(instruction);
    const { expr, isExact } = translation;
    if (view === 'modular') return expr.modulo(bits);
    const format = { bits, signed: view === 'signed' };
    // A value with a larger coefficient overflows, and multiplying on would only grow the numbers.
    if (isExact) return expr.hasCoefficientsWithin(2 * bits + 2) ? expr : undefined;
    const wrapped = this.wrap(expr, format, instruction.block);
    if (wrapped.atom?.kind !== 'wrap' || format.signed || instruction.type.kind !== 'int') return wrapped;
    // `nsw` serves an unsigned reader too, where the value is never negative.
    const signed = this.read(instruction, 'signed', instruction.block);
    const isUsable = signed.atom?.kind !== 'wrap' && this.boundsAt(instruction.block).isAtLeast(signed, 0n);
    return isUsable ? signed : wrapped;
  }

  private guardsOf(block: Block): readonly Expr[] {
    const guards: Expr[] = [];
    let above: Block | undefined = block;
    for (let distance = 0; above && distance < MAX_GUARD_DISTANCE; distance++) {
      for (const fact of this.factsOnEntry(above)) guards.push(fact);
      above = this.dominators.immediateDominator(above);
    }
    return guards;
  }

  private factsOnEntry(block: Block): readonly Expr[] {
    const known = this.entryFacts.get(block);
    if (known || this.depth >= MAX_DEPTH) return known ?? [];
    this.entryFacts.set(block, []);
    const from = this.dominators.immediateDominator(block);
    if (!from || block.predecessors.some((other) => other !== from && !this.dominators.dominates(block, other))) {
      return [];
    }
    this.depth++;
    const facts = flatMap(comparisonsOnEdge(from, block).comparisons, (test) => factsOf(test, from, this));
    this.depth--;
    this.entryFacts.set(block, facts);
    return facts;
  }

  /** What was worked out before the trip count was known may be sharper now. */
  private forgetInside(loop: Loop): void {
    for (const block of loop.blocks) {
      if (this.loops.loopOf(block) !== loop) continue;
      this.bounds.delete(block);
      if (block !== loop.header) this.entryFacts.delete(block);
      for (const known of Object.values(this.expressions)) {
        for (let instruction = block.first; instruction; instruction = instruction.next) known.delete(instruction);
      }
    }
  }
}
