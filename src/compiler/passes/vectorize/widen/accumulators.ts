/** Reductions: a partial result in each lane, combined after the loop. */

import {
  buildDotProduct,
  buildPartialSum,
  buildSumOfDifferences,
  idiomOrigin,
  type Pair,
} from '../../../analysis/idioms';
import { minValue } from '../../../ir/arithmetic';
import type { Builder } from '../../../ir/builder';
import { type FloatConstant, floatConstant, intConstant, splatConstant, zero } from '../../../ir/constants';
import { intrinsicName } from '../../../ir/intrinsics';
import { FAST_MATH_FLAGS, Flag } from '../../../ir/opcodes';
import { elementBits, type FloatType, type IntType, i1, intType, type ScalarType, vectorType } from '../../../ir/types';
import { asOpcode, type Instruction, type Value } from '../../../ir/values';
import type { Reduction, Step } from '../analyse/reductions';
import type { VectorBody } from './body';
import type { Carried } from './frame';
import { nameAfter } from './frame';
import { bothMasks } from './masks';
import type { Copy } from './values';

export interface Accumulator {
  /** Before the rest of a copy is built. */
  open(copy: Copy): void;
  /** After it. */
  update(copy: Copy): void;
  /** The scalar result, after the loop. */
  finish(builder: Builder): Value;
}

export function accumulatorFor(reduction: Reduction, body: VectorBody): Accumulator {
  if (reduction.strict.length > 0 && !body.reordersFloats) return new OrderedSum(reduction, body);
  const idioms = reduction.kind === 'add' ? reduction.steps?.map((step) => sumIdiomOf(step, body)) : undefined;
  const isPartial = idioms?.some(Boolean) && reduction.steps?.every(({ update }) => update.opcode === 'add');
  return isPartial && idioms ? new PartialSum(reduction, body, idioms) : new LaneAccumulator(reduction, body);
}

function negativeZero(type: FloatType): FloatConstant {
  return floatConstant(type, 1n << BigInt(type.bits - 1));
}

/** Undefined where gathering a value twice does no harm, so that every lane can start from the initial one. */
function identityOf({ kind, phi: { type } }: Reduction): Value | undefined {
  if (kind === 'add' || kind === 'xor') return zero(type);
  if (kind === 'last index') return intConstant(type as IntType, minValue(elementBits(type), true));
  if (kind === 'mul') return intConstant(type as IntType, 1);
  if (kind === 'fadd') return negativeZero(type as FloatType);
  if (kind !== 'fmul') return undefined;
  return floatConstant(type as FloatType, type.text === 'float' ? 0x3f800000n : 0x3ff0000000000000n);
}

/** Flags such as `nnan` hold of the scalar order only. */
function flagsOf({ kind }: Reduction): number {
  return kind === 'fadd' || kind === 'fmul' ? Flag.reassoc : 0;
}

function combine(builder: Builder, reduction: Reduction, a: Value, b: Value): Value {
  const { kind } = reduction;
  if (kind === 'last index') return builder.intrinsic('smax', a.type, [a, b]);
  if (kind === 'fmin' || kind === 'fmax') return builder.intrinsic(`${kind.slice(1)}num`, a.type, [a, b]);
  if (kind === 'smin' || kind === 'smax' || kind === 'umin' || kind === 'umax')
    return builder.intrinsic(kind, a.type, [a, b]);
  return builder.binary(kind === 'flag' ? 'or' : kind, a, b, flagsOf(reduction));
}

/** Each copy of the body has a vector of its own, so that their chains of dependences run side by side. */
class LaneAccumulator implements Accumulator {
  protected readonly carried: Carried[] = [];
  protected readonly latest: Value[] = [];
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
    const { phi } = this.reduction;
    const start = frame.outside.splat(identityOf(this.reduction) ?? this.initial, this.lanes, shape.scalable);
    const carried = frame.carry(start, nameAfter(phi, 'vec'));
    this.carried.push(carried);
    if (this.lanes === shape.lanes) copy.define(phi, carried.value);
  }

  update(copy: Copy): void {
    const { value } = this.carried[copy.index];
    const next = copy.vector(this.reduction.next);
    const { active } = copy.masks;
    this.close(copy, active ? copy.builder.select(active, next, value) : next);
  }

  finish(builder: Builder): Value {
    const { reduction, body } = this;
    const { kind, phi, setTo } = reduction;
    const { initial } = this;
    const { lanes, scalable } = body.shape;
    const parts =
      kind === 'flag'
        ? this.latest.map((part) => builder.icmp('ne', part, builder.splat(initial, lanes, scalable)))
        : this.latest;
    const all = parts.reduce((a, b) => combine(builder, reduction, a, b));
    if (kind === 'last index') {
      const last = builder.intrinsic('vector.reduce.smax', phi.type, [all]);
      return builder.select(builder.icmp('eq', last, identityOf(reduction) as Value), initial, last);
    }
    if (setTo)
      return builder.select(builder.intrinsic('vector.reduce.or', i1, [all]), body.frame.invariant(setTo), initial);
    const takesStart = kind === 'fadd' || kind === 'fmul';
    const total = builder.intrinsic(
      `vector.reduce.${kind}`,
      phi.type,
      takesStart ? [initial, all] : [all],
      flagsOf(reduction),
    );
    return takesStart || !identityOf(reduction) ? total : combine(builder, reduction, total, initial);
  }

  protected close(copy: Copy, next: Value): void {
    this.carried[copy.index].close(next);
    this.latest.push(next);
  }
}

/** The lanes in which a step counts. */
function maskOfStep({ update, guard }: Step, copy: Copy): Value | undefined {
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
    if (
      shape.lanes * bits > 4 * target.vectorBits ||
      (shape.scalable && (sumBits !== 4 * bits || shape.lanes * bits < 128))
    )
      continue;
    const has = (kind: 'sad' | 'dot', signed: boolean, width = bits): boolean =>
      target.has(`${kind}.${signed ? 's' : 'u'}`, intType(width), shape.scalable);
    // The legaliser can flip the signs of a difference, and widen bytes for a product.
    const hasDot = (signed: boolean): boolean =>
      has('dot', signed) || (!shape.scalable && 2 * bits < sumBits && has('dot', true, 2 * bits));

    const keepsValue = inner === term || term.opcode === 'zext' || elementBits(inner.type) > bits + 1;
    const distance = keepsValue ? narrower.distance(inner, bits) : undefined;
    if (distance && (has('sad', distance.signed) || has('sad', false) || hasDot(false)))
      return { ...distance, kind: 'sad', bits };

    const isWhole = inner === term || (elementBits(inner.type) > 2 * bits && term.opcode === 'sext');
    const factors = (isWhole && asOpcode(inner, 'mul')?.operands) || [term];
    const signed = [true, false].find(
      (sign) => hasDot(sign) && factors.every((factor) => narrower.fits(factor, bits, sign)),
    );
    const isCount = source?.operands[0].type === i1;
    // A small value that is computed in wide lanes would be packed only to be widened again.
    const isBornWide = factors.length === 1 && narrower.sourceBits(term) >= sumBits;
    if (signed !== undefined && !isCount && !isBornWide)
      return { kind: 'dot', a: factors[0], b: factors[1], signed, bits };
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
    this.close(copy, sum);
  }
}

function isZeroWhereOff(vector: Value, mask: Value): boolean {
  return intrinsicName(vector) === 'masked.load' && (vector as Instruction).operands[1] === mask;
}

/** A float sum in its original order: each vector is added to a scalar, lane after lane. */
class OrderedSum implements Accumulator {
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
    const { lanes, scalable, unroll } = this.body.shape;
    const { type } = this.reduction.phi;
    for (const step of this.reduction.steps ?? []) {
      const { update } = step;
      builder.origin = update.origin;
      let terms = copy.vector(step.term);
      if (update.opcode === 'fsub') terms = builder.fneg(terms);
      if (update.opcode === 'call') terms = builder.binary('fmul', terms, copy.vector(update.operands[1]));
      const mask = maskOfStep(step, copy);
      const nothing = splatConstant(vectorType(type as ScalarType, lanes, scalable), negativeZero(type as FloatType));
      // The flags of a conditional step say nothing about a sum that it never touches.
      const flags = mask ? 0 : update.flags & FAST_MATH_FLAGS & ~Flag.reassoc;
      this.sum = builder.intrinsic(
        'vector.reduce.fadd',
        type,
        [this.sum, mask ? builder.select(mask, terms, nothing) : terms],
        flags,
      );
    }
    if (copy.index === unroll - 1) this.carried.close(this.sum);
  }

  finish(): Value {
    return this.sum;
  }
}

/** Several steps would be added step by step, and not iteration by iteration. */
export function canStayOrdered({ kind, steps }: Reduction): boolean {
  return kind === 'fadd' && steps?.length === 1;
}
