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
import type { Instruction, Value } from '../../ir/values';
import { Aliasing } from '../aliasing';
import { type DominatorTree, dominatorsOf } from '../dominators';
import { newAnalysisSlot } from '../graph';
import { type Loop, type LoopForest, loopsOf } from '../loops';
import { Atoms } from './atoms';
import { Bounds } from './bounds';
import { comparisonsOnEdge, factsOf } from './conditions';
import { type Atom, Expr, type IntFormat, isOperation, someAtom } from './expression';
import { Invariance } from './invariance';
import { findLinearCycle, type LinearCycle } from './linear-cycle';
import type { EvolutionQueries, Recurrence, View } from './queries';
import { translate } from './translate';
import { countTrips, type TripCount } from './trip-count';

const MAX_DEPTH = 48;
const MAX_EXPRESSION_SIZE = 48;
/** How far up the dominator tree guards are looked for. */
const MAX_GUARD_DISTANCE = 24;

const zero = Expr.of(0n);

export class Evolution implements EvolutionQueries {
  readonly layout: DataLayout;
  readonly loops: LoopForest;
  readonly dominators: DominatorTree;
  readonly aliasing: Aliasing;
  readonly atoms = new Atoms();
  /** Its expanders share them. A later pass may erase one, so they last no longer than this does. */
  readonly addedCounters = new Map<string, Value>();
  private readonly readings = new Map<Instruction, Record<View, Expr | undefined>>();
  private readonly invariances = new Map<Loop, Invariance>();
  private readonly cycles = new Map<Instruction, LinearCycle | undefined>();
  /** These two go by block id. */
  private readonly bounds: (Bounds | undefined)[];
  private readonly entryFacts: (readonly Expr[] | undefined)[];
  /** Undefined while the loop is being counted. */
  private readonly counts = new Map<Loop, TripCount | undefined>();
  private depth = 0;

  constructor(readonly fn: IrFunction) {
    this.layout = fn.module.layout;
    this.loops = loopsOf(fn);
    this.dominators = dominatorsOf(fn);
    this.aliasing = new Aliasing(fn);
    this.bounds = new Array(fn.blockIdLimit);
    this.entryFacts = new Array(fn.blockIdLimit);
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
    const iteration = this.atoms.iteration(loop);
    const counter = iteration.atom;
    let step = zero;
    for (const { coefficient, factors } of expr.terms) {
      let place = -1;
      for (let index = 0; index < factors.length; index++) {
        if (factors[index] === counter && place < 0) place = index;
        else if (this.varies(factors[index], loop)) return undefined;
      }
      if (place < 0) continue;
      step = step.plus(
        factors.length === 1 ? coefficient : Expr.sum(0n, [{ coefficient, factors: factors.toSpliced(place, 1) }]),
      );
    }
    if (step === zero) return { start: expr, step };
    const start = step.constant ? expr.plusMultiple(iteration, -step.offset) : expr.minus(step.times(iteration));
    return { start, step };
  }

  /** `expr` in the given iteration of `loop`, unless it depends on something else that the loop changes. */
  atIteration(expr: Expr, loop: Loop, iteration: Expr): Expr | undefined {
    const counter = this.atoms.iteration(loop).atom;
    if (expr.some((atom) => atom !== counter && !isOperation(atom) && this.varies(atom, loop))) return undefined;
    const replace = (atom: Atom): Expr | undefined => {
      if (!isOperation(atom)) return atom === counter ? iteration : undefined;
      const operands = atom.operands.map((operand) => operand.substitute(replace));
      return this.atoms.operation(atom.kind, operands, atom.format);
    };
    return expr.substitute(replace);
  }

  varies(atom: Atom, loop: Loop): boolean {
    if (atom.kind === 'iteration') return loop.contains(atom.loop.header);
    if (atom.kind === 'value')
      return atom.value.kind === 'instruction' && !this.invarianceIn(loop).isInvariant(atom.value);
    for (const { terms } of atom.operands) {
      for (const { factors } of terms) for (const factor of factors) if (this.varies(factor, loop)) return true;
    }
    return false;
  }

  /** The pointer that the address `pointer` is an offset from. */
  baseOf(pointer: Value, at: Block): Value {
    for (const { factors } of this.of(pointer, at).terms) {
      if (factors[0].kind === 'value' && factors[0].value.type.kind === 'pointer') return factors[0].value;
    }
    return pointer;
  }

  invarianceIn(loop: Loop): Invariance {
    let invariance = this.invariances.get(loop);
    if (!invariance) {
      invariance = new Invariance(loop, this.aliasing, this.dominators);
      this.invariances.set(loop, invariance);
    }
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
    return this.bounds[block.id] ?? this.newBounds(block);
  }

  /** The number in `format` that has the low bits of `expr`, which is `expr` itself if it always fits in `at`. */
  wrap(expr: Expr, format: IntFormat, at: Block): Expr {
    const whole = expr.hasWrap(format.bits) ? withoutMovingWraps(expr, format.bits) : expr;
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
    let readings = this.readings.get(value);
    if (!readings) {
      readings = { modular: undefined, signed: undefined, unsigned: undefined };
      this.readings.set(value, readings);
    }
    const known = view === 'modular' ? readings.modular : view === 'signed' ? readings.signed : readings.unsigned;
    if (known) return known;
    if (this.depth >= MAX_DEPTH || !this.dominators.isReachable(value.block)) return this.opaque(value, view);
    // A phi that is no induction meets itself again, as an atom.
    if (value.opcode === 'phi' && !this.isInduction(value)) readings[view] = this.opaque(value, view);
    this.depth++;
    const computed = this.compute(value, view);
    this.depth--;
    const expr = computed && computed.size <= MAX_EXPRESSION_SIZE ? computed : this.opaque(value, view);
    if (view === 'modular') readings.modular = expr;
    else if (view === 'signed') readings.signed = expr;
    else readings.unsigned = expr;
    return expr;
  }

  /** `value` as an atom of its own. */
  opaque(value: Value, view: View): Expr {
    const bits = this.bitsOf(value);
    const signed = value.type.kind === 'int';
    const atom = this.atoms.value(value, bits, signed);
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

  private newBounds(block: Block): Bounds {
    let guards: readonly Expr[] | undefined;
    const bounds = new Bounds({
      guards: () => {
        guards ??= this.guardsOf(block);
        return guards;
      },
      tripCount: (loop) => {
        const known = this.counts.get(loop);
        return known || this.counts.has(loop) || this.depth >= MAX_DEPTH ? known : this.tripCount(loop);
      },
    });
    this.bounds[block.id] = bounds;
    return bounds;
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
    return this.entryFacts[block.id] ?? (this.depth < MAX_DEPTH ? this.findFacts(block) : []);
  }

  private findFacts(block: Block): readonly Expr[] {
    this.entryFacts[block.id] = [];
    const from = this.dominators.immediateDominator(block);
    if (!from || block.predecessors.some((other) => other !== from && !this.dominators.dominates(block, other))) {
      return [];
    }
    this.depth++;
    let facts: readonly Expr[] = [];
    for (const test of comparisonsOnEdge(from, block).comparisons) facts = [...facts, ...factsOf(test, from, this)];
    this.depth--;
    this.entryFacts[block.id] = facts;
    return facts;
  }

  /** What was worked out before the trip count was known may be sharper now. */
  private forgetInside(loop: Loop): void {
    for (const block of loop.blocks) {
      if (this.loops.loopOf(block) !== loop) continue;
      this.bounds[block.id] = undefined;
      if (block !== loop.header) this.entryFacts[block.id] = undefined;
      for (let instruction = block.first; instruction; instruction = instruction.next) {
        if (instruction.type.kind !== 'int' && instruction.type.kind !== 'pointer') continue;
        const readings = this.readings.get(instruction);
        if (readings) readings.modular = readings.signed = readings.unsigned = undefined;
      }
    }
  }
}

/** An invariant keeps its own wrap, for the guards that speak of it. */
function withoutMovingWraps(expr: Expr, bits: number): Expr {
  return expr.substitute((atom) =>
    atom.kind === 'wrap' && atom.format.bits >= bits && someAtom(atom, ({ kind }) => kind === 'iteration')
      ? atom.operands[0]
      : undefined,
  );
}

const EVOLUTION = newAnalysisSlot();

/**
 * The function's evolution, which is kept until it changes. What is asked first can sharpen later answers, so code
 * that runs only when someone is looking needs one of its own.
 */
export function evolutionOf(fn: IrFunction): Evolution {
  const known = fn.analyses[EVOLUTION];
  if (known?.revision === fn.revision) return known.result as Evolution;
  const result = new Evolution(fn);
  fn.analyses[EVOLUTION] = { revision: fn.revision, result };
  return result;
}
