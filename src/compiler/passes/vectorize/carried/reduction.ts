/** Reductions: a partial result in each lane, combined after the loop. */

import {
  buildDotProduct,
  buildPartialSum,
  buildSumOfDifferences,
  idiomOrigin,
  type Pair,
} from '../../../analysis/idioms';
import { type Constant, splatConstant } from '../../../ir/constants';
import { intrinsicName } from '../../../ir/intrinsics';
import { FAST_MATH_FLAGS, Flag } from '../../../ir/opcodes';
import { elementBits, i1, intType, type ScalarType, vectorType } from '../../../ir/types';
import { asOpcode, type Instruction, type Value } from '../../../ir/values';
import type { VectorBody } from '../widen/body';
import { type Aftermath, type Carried, nameAfter } from '../widen/frame';
import { bothMasks } from '../widen/masks';
import type { Copy } from '../widen/values';
import { combine, findReduction, flagsOf, identityOf, isIdempotent, type Reduction, type Step } from './chain';
import type { CarriedLanes, CarriedRecipe, CarriedValues } from './recipe';

export function matchReduction(phi: Instruction, values: CarriedValues): CarriedRecipe | undefined {
  const reduction = findReduction(phi, values);
  if (!('chain' in reduction)) return undefined;
  return {
    phis: [phi],
    name: `${reduction.kind} reduction`,
    inputs: [reduction.next],
    partial: reduction.chain,
    laneTypes: [phi.type],
    isPredicable: true,
    isSymmetric: reduction.strict.length === 0,
    reduction,
    widen: (body) => accumulatorFor(reduction, body),
  };
}

function accumulatorFor(reduction: Reduction, body: VectorBody): CarriedLanes {
  if (reduction.strict.length > 0 && !body.reordersFloats) return new OrderedSum(reduction, body);
  const idioms = reduction.kind === 'add' ? reduction.steps?.map((step) => sumIdiomOf(step, body)) : undefined;
  const isPartial = idioms?.some(Boolean) && reduction.steps?.every(({ update }) => update.opcode === 'add');
  return isPartial && idioms ? new PartialSum(reduction, body, idioms) : new LaneAccumulator(reduction, body);
}

/** Each copy of the body has a vector of its own, so that their chains of dependences run side by side. */
class LaneAccumulator implements CarriedLanes {
  protected readonly carried: Carried[] = [];
  private readonly initial: Value;

  constructor(
    protected readonly reduction: Reduction,
    protected readonly body: VectorBody,
    private readonly lanes = body.shape.lanes,
  ) {
    const initial = body.frame.initial(reduction.phi);
    // The lanes of a flag are compared with it afterwards, and a variable that is set only in the loop starts undefined.
    this.initial = reduction.kind === 'flag' ? body.frame.outside.freeze(initial) : initial;
  }

  open(copy: Copy): void {
    const { frame, shape } = this.body;
    const { phi, kind } = this.reduction;
    const start = frame.outside.splat(
      isIdempotent(kind) ? this.initial : identityOf(kind, phi.type),
      this.lanes,
      shape.scalable,
    );
    const carried = frame.carry(start, nameAfter(phi, 'vec'));
    this.carried.push(carried);
    if (this.lanes === shape.lanes) copy.define(phi, carried.value);
  }

  update(copy: Copy): void {
    const { value } = this.carried[copy.index];
    const next = copy.vector(this.reduction.next);
    const { active } = copy.masks;
    this.carried[copy.index].close(active ? copy.builder.select(active, next, value) : next);
  }

  resume({ builder }: Aftermath): Value[] {
    const { reduction, body, initial } = this;
    const { kind, phi, setTo } = reduction;
    const { lanes, scalable } = body.shape;
    const all = this.carried
      .map((part) => part.final())
      .map((part) => (kind === 'flag' ? builder.icmp('ne', part, builder.splat(initial, lanes, scalable)) : part))
      .reduce((a, b) => combine(builder, kind, a, b));
    if (kind === 'last index') {
      const last = builder.intrinsic('vector.reduce.smax', phi.type, [all]);
      return [builder.select(builder.icmp('eq', last, identityOf(kind, phi.type)), initial, last)];
    }
    if (setTo)
      return [builder.select(builder.intrinsic('vector.reduce.or', i1, [all]), body.frame.invariant(setTo), initial)];
    const takesStart = kind === 'fadd' || kind === 'fmul';
    const total = builder.intrinsic(
      `vector.reduce.${kind}`,
      phi.type,
      takesStart ? [initial, all] : [all],
      flagsOf(kind),
    );
    return [takesStart || isIdempotent(kind) ? total : combine(builder, kind, total, initial)];
  }
}

/** The lanes in which a step counts. */
export function maskOfStep({ update, guard }: Step, copy: Copy): Value | undefined {
  const condition = guard && copy.vector(guard.condition);
  return bothMasks(
    copy.builder,
    copy.masks.of(update.block),
    condition && !guard.holds ? copy.builder.not(condition) : condition,
  );
}

/** A term that the target can add straight from narrow lanes. Without `b`, it is one extended value. */
interface SumIdiom extends Omit<Pair, 'b'> {
  readonly kind: 'sad' | 'dot';
  readonly b: Value | undefined;
  readonly bits: number;
}

function sumIdiomOf({ term }: Step, { narrower, target, shape }: VectorBody): SumIdiom | undefined {
  if (term.kind !== 'instruction') return undefined;
  const sumBits = elementBits(term.type);
  const source = asOpcode(term, 'zext') ?? asOpcode(term, 'sext');
  const inner = source?.operands[0].kind === 'instruction' ? source.operands[0] : term;
  for (const bits of [8, 16, 32].filter((width) => width < sumBits)) {
    // Scalable dot products always add four lanes into one.
    const isShort = shape.lanes * bits < 128;
    if (shape.lanes * bits > 4 * target.vectorBits || (shape.scalable && (sumBits !== 4 * bits || isShort))) continue;

    const has = (kind: 'sad' | 'dot', signed: boolean, width = bits): boolean =>
      target.has(`${kind}.${signed ? 's' : 'u'}`, intType(width), shape.scalable);
    // The legaliser can flip the signs of a difference, and widen bytes for a product.
    const hasDot = (signed: boolean): boolean =>
      has('dot', signed) || (!shape.scalable && 2 * bits < sumBits && has('dot', true, 2 * bits));

    const keepsValue = inner === term || term.opcode === 'zext' || elementBits(inner.type) > bits + 1;
    const distance = keepsValue ? narrower.distance(inner, bits) : undefined;
    if (distance && (has('sad', distance.signed) || has('sad', false) || hasDot(false)))
      return isShort && target.sumsWholeRegisters ? undefined : { ...distance, kind: 'sad', bits };

    const isWhole = inner === term || (elementBits(inner.type) > 2 * bits && term.opcode === 'sext');
    const factors = (isWhole && asOpcode(inner, 'mul')?.operands) || [term];
    const signed = [true, false].find(
      (sign) => hasDot(sign) && factors.every((factor) => narrower.fits(factor, bits, sign)),
    );
    const isCount = source?.operands[0].type === i1;
    // A small value that is computed in wide lanes would be packed only to be widened again.
    const isBornWide = factors.length === 1 && narrower.sourceBits(term) >= sumBits;
    if (signed !== undefined && !isCount && !isBornWide)
      return isShort && target.sumsWholeRegisters
        ? undefined
        : { kind: 'dot', a: factors[0], b: factors[1], signed, bits };
  }
  return undefined;
}

/** One register of wide lanes, to which many narrow terms are added at once. */
class PartialSum extends LaneAccumulator {
  constructor(
    reduction: Reduction,
    body: VectorBody,
    private readonly idioms: readonly (SumIdiom | undefined)[],
  ) {
    const registerBits = body.shape.scalable ? 128 : body.target.vectorBits;
    super(reduction, body, Math.min(body.shape.lanes, registerBits / elementBits(reduction.phi.type)));
  }

  override update(copy: Copy): void {
    const { builder } = copy;
    let sum = this.carried[copy.index].value;
    this.reduction.steps?.forEach((step, index) => {
      builder.origin = step.update.origin;
      const mask = maskOfStep(step, copy);
      const counted = (vector: Value): Value =>
        mask && !isZeroWhereOff(vector, mask) ? builder.select(mask, vector, 0) : vector;
      const idiom = this.idioms[index];
      if (!idiom) {
        sum = buildPartialSum(builder, sum, counted(copy.vector(step.term)));
        return;
      }
      const { kind, signed, bits } = idiom;
      builder.origin = idiomOrigin(step.update, idiom);
      const a = counted(copy.low(idiom.a, bits));
      const b = idiom.b && counted(copy.low(idiom.b, bits));
      if (!b) sum = buildPartialSum(builder, sum, builder.resize(a, copy.typeOf(step.term.type), signed));
      else sum = (kind === 'sad' ? buildSumOfDifferences : buildDotProduct)(builder, sum, { a, b, signed });
      this.body.idioms.add(!b ? 'widening sum' : kind === 'sad' ? 'sum of absolute differences' : 'dot product');
    });
    this.carried[copy.index].close(sum);
  }
}

function isZeroWhereOff(vector: Value, mask: Value): boolean {
  return intrinsicName(vector) === 'masked.load' && (vector as Instruction).operands[1] === mask;
}

/** A float sum in its original order: each vector is added to a scalar, lane after lane. */
class OrderedSum implements CarriedLanes {
  private readonly carried: Carried;
  private sum: Value;

  constructor(
    private readonly reduction: Reduction,
    private readonly body: VectorBody,
  ) {
    this.carried = body.frame.carry(body.frame.initial(reduction.phi), reduction.phi.name);
    this.sum = this.carried.value;
  }

  open(): void {
    this.body.idioms.add('ordered float sum');
  }

  update(copy: Copy): void {
    const { builder } = copy;
    const { lanes, scalable } = this.body.shape;
    const { type } = this.reduction.phi;
    for (const step of this.reduction.steps ?? []) {
      const { update } = step;
      builder.origin = update.origin;
      let terms = copy.vector(step.term);
      if (update.opcode === 'fsub') terms = builder.fneg(terms);
      if (update.opcode === 'call') terms = builder.binary('fmul', terms, copy.vector(update.operands[1]));
      const mask = maskOfStep(step, copy);
      const nothing = splatConstant(
        vectorType(type as ScalarType, lanes, scalable),
        identityOf('fadd', type) as Constant,
      );
      // The flags of a conditional step say nothing about a sum that it never touches.
      const flags = mask ? 0 : update.flags & FAST_MATH_FLAGS & ~Flag.reassoc;
      this.sum = builder.intrinsic(
        'vector.reduce.fadd',
        type,
        [this.sum, mask ? builder.select(mask, terms, nothing) : terms],
        flags,
      );
    }
    if (copy.isLast) this.carried.close(this.sum);
  }

  resume(): Value[] {
    return [this.carried.final()];
  }
}

/** Several steps would be added step by step, and not iteration by iteration. */
export function canStayOrdered({ kind, steps }: Reduction): boolean {
  return kind === 'fadd' && steps?.length === 1;
}
