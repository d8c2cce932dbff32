/** Builds the vector of any value in one copy of the body, on demand, in the narrowest lanes that will do. */

import { buildAbsoluteDifference, buildAverage, idiomOrigin } from '../../../analysis/idioms';
import type { Builder } from '../../../ir/builder';
import { booleanConstant, intOrSplat } from '../../../ir/constants';
import { isSpeculatable } from '../../../ir/effects';
import { hasScalarFlag, intrinsicName } from '../../../ir/intrinsics';
import { FAST_MATH_FLAGS, type IntBinaryOpcode, isDivision } from '../../../ir/opcodes';
import { elementBits, intType, type ScalarType, type Type } from '../../../ir/types';
import type { Instruction, Value } from '../../../ir/values';
import { approximationOf, buildApproximation, describeApproximation } from '../maths';
import { buildLoad } from '../streams';
import type { VectorBody } from './body';
import { buildDivision, dividesByReciprocal } from './division';
import { nameAfter, vectorOf } from './frame';
import { Masks } from './masks';

export class Copy {
  readonly builder: Builder;
  readonly masks: Masks;
  /** By lane width; a value that is no integer counts as 0 wide. */
  private readonly built: (Map<Value, Value> | undefined)[] = [];
  private readonly deferred = new Map<Value, () => Value>();

  constructor(
    readonly body: VectorBody,
    /** Which copy of the unrolled body this is. */
    readonly index: number,
    active: Value | undefined,
    /** For `assuming`: the copy that has all the values but these. */
    private readonly outer?: { readonly copy: Copy; readonly own: ReadonlySet<Instruction> },
  ) {
    this.builder = body.frame.inside;
    this.masks =
      outer?.copy.masks ?? new Masks(body.facts.control, this.builder, (value) => this.vector(value), active);
  }

  get previous(): Copy | undefined {
    return this.body.copies[this.index - 1];
  }

  get isLast(): boolean {
    return this.index === this.body.shape.unroll - 1;
  }

  /** A view of this copy in which some phis have other vectors. `dependents` are what that changes, and steer nothing. */
  assuming(dependents: ReadonlySet<Instruction>, phis: readonly (readonly [Instruction, Value])[]): Copy {
    const view = new Copy(this.body, this.index, undefined, { copy: this, own: dependents });
    for (const [phi, vector] of phis) view.define(phi, vector);
    return view;
  }

  /** Says how to build a value's vector, should it be wanted. */
  defer(value: Value, build: () => Value): void {
    this.deferred.set(value, build);
  }

  vector(value: Value): Value {
    return this.low(value, ownBits(value));
  }

  /** The low `bits` of an integer in each lane. */
  low(value: Value, bits: number): Value {
    const known = this.built[bits]?.get(value);
    if (known) return known;
    if (value.kind !== 'instruction' || this.body.isInvariant(value)) return this.body.splat(value, bits);
    if (this.outer && !this.outer.own.has(value)) return this.outer.copy.low(value, bits);
    const { builder } = this;
    const outer = builder.origin;
    builder.origin = value.origin;
    const vector = bits < ownBits(value) ? this.narrowed(value, bits) : this.whole(value);
    builder.origin = outer;
    this.define(value, builder.named(nameAfter(value, 'vec'), vector), bits);
    return vector;
  }

  define(value: Value, vector: Value, bits = ownBits(value)): void {
    this.built[bits] ??= new Map();
    this.built[bits].set(value, vector);
  }

  typeOf(element: Type): Type {
    return vectorOf(this.body.shape, element as ScalarType);
  }

  /** Whether its lanes hold other values than the scalar loop's, so that nothing known of those is true of them. */
  private isPartial(instruction: Instruction): boolean {
    return (
      this.outer !== undefined || this.body.facts.carried.some(({ reduction }) => reduction?.chain.has(instruction))
    );
  }

  private whole(instruction: Instruction): Value {
    const { builder, body } = this;
    const { opcode, operands } = instruction;
    const type = this.typeOf(instruction.type);
    const deferred = this.deferred.get(instruction);
    if (deferred) return deferred();
    if (opcode === 'load') return buildLoad(this, instruction);
    if (opcode === 'mul' && body.facts.inductions.has(instruction) && !body.shape.group && !this.isPartial(instruction))
      return body.headerPhi(instruction, this, ownBits(instruction));
    if (dividesByReciprocal(instruction, body)) return buildDivision(this, instruction);
    if (opcode === 'phi') {
      const isHeader = instruction.block === body.facts.control.header;
      return isHeader
        ? body.headerPhi(instruction, this, ownBits(instruction))
        : this.blend(instruction, ownBits(instruction));
    }
    if (opcode === 'trunc') return this.low(operands[0], ownBits(instruction));
    const compare = opcode === 'icmp' ? body.narrower.compare(instruction) : undefined;
    if (compare)
      return builder.icmp(compare.predicate, this.low(operands[0], compare.bits), this.low(operands[1], compare.bits));

    const approximation = approximationOf(instruction);
    if (approximation) {
      body.use('maths', instruction, describeApproximation(approximation, instruction));
      return buildApproximation(
        approximation,
        builder,
        instruction.args.map((argument) => this.vector(argument)),
      );
    }
    const name = intrinsicName(instruction);
    if (name) {
      if (/(add|sub)\.sat$/.test(name))
        body.idioms.add(`saturating ${name.slice(1, 4) === 'add' ? 'add' : 'subtract'}`);
      if (name === 'abs') body.idioms.add('abs');
      const hasFlag = hasScalarFlag(instruction);
      const args = instruction.args.map((argument, index) =>
        hasFlag && index === 1 ? argument : this.vector(argument),
      );
      return builder.intrinsic(name, type, args, instruction.flags);
    }

    const keepsScalars = opcode === 'getelementptr' && !operands.every((operand) => body.isInvariant(operand));
    const vectors = operands.map((operand) =>
      keepsScalars && body.isInvariant(operand) ? body.frame.invariant(operand) : this.vector(operand),
    );
    // A lane that is off divides by one, so that it cannot trap.
    const mask = isDivision(opcode) && !isSpeculatable(instruction) ? this.masks.of(instruction.block) : undefined;
    if (mask) vectors[1] = builder.select(mask, vectors[1], intOrSplat(type, 1));
    const copy = instruction.copy(vectors, type);
    copy.name = '';
    copy.metadata = [];
    // A lane's partial result may overflow where the whole does not.
    if (this.isPartial(instruction)) copy.flags &= FAST_MATH_FLAGS;
    return builder.fold(copy);
  }

  private narrowed(instruction: Instruction, wanted: number): Value {
    const { builder, body } = this;
    const { opcode, operands } = instruction;
    const type = this.typeOf(intType(wanted));
    const truncated = (): Value => builder.cast('trunc', this.vector(instruction), type);
    if (wanted < 8 || this.isPartial(instruction) || this.deferred.has(instruction)) return truncated();
    if (opcode === 'zext' || opcode === 'sext' || opcode === 'trunc') {
      const [source] = operands;
      return ownBits(source) >= wanted ? this.low(source, wanted) : builder.cast(opcode, this.vector(source), type);
    }
    if (opcode === 'phi' && instruction.block === body.facts.control.header) {
      return body.facts.inductions.has(instruction) ? body.headerPhi(instruction, this, wanted) : truncated();
    }

    const average = body.narrower.average(instruction, wanted);
    if (average) {
      body.idioms.add(`${average.rounding === 'ceil' ? 'rounding ' : ''}halving add`);
      builder.origin = idiomOrigin(instruction, average);
      return buildAverage(builder, { ...average, a: this.low(average.a, wanted), b: this.low(average.b, wanted) });
    }
    const distance = body.narrower.distance(instruction, wanted);
    if (distance) {
      body.idioms.add('absolute difference');
      builder.origin = idiomOrigin(instruction, distance);
      return buildAbsoluteDifference(builder, {
        ...distance,
        a: this.low(distance.a, wanted),
        b: this.low(distance.b, wanted),
      });
    }

    const narrowing = body.narrower.operation(instruction, wanted);
    const shift = narrowing?.bits === wanted ? undefined : body.narrower.farShift(instruction, wanted);
    if (shift && operands[1].kind !== 'int' && body.isInvariant(operands[1]))
      return this.farShift(instruction, shift, wanted);
    if (!narrowing) return truncated();
    body.idioms.add('narrow lanes');
    return builder.cast('trunc', this.operation(instruction, narrowing.operation, narrowing.bits), type);
  }

  /** The amount is capped before the loop. Past the cap, a logical shift leaves nothing. */
  private farShift({ operands }: Instruction, opcode: IntBinaryOpcode, bits: number): Value {
    const { builder, body } = this;
    const { outside } = body.frame;
    const amount = body.frame.invariant(operands[1]);
    const capped = outside.intrinsic('umin', amount.type, [amount, intOrSplat(amount.type, bits - 1)]);
    const shifted = builder.binary(
      opcode,
      this.low(operands[0], bits),
      body.broadcast(outside.cast('trunc', capped, intType(bits))),
    );
    if (opcode === 'ashr') return shifted;
    return builder.and(shifted, body.broadcast(outside.cast('sext', outside.icmp('ult', amount, bits), intType(bits))));
  }

  /** Without flags: the narrow operation may wrap where the wide one does not. */
  private operation(instruction: Instruction, operation: string, bits: number): Value {
    const { builder } = this;
    const operand = (index: number): Value => this.low(instruction.operands[index], bits);
    if (operation === 'phi') return this.blend(instruction, bits);
    if (operation === 'select') return builder.select(this.vector(instruction.operands[0]), operand(1), operand(2));
    if (instruction.opcode !== 'call') return builder.binary(operation as IntBinaryOpcode, operand(0), operand(1));
    if (operation === 'abs') this.body.idioms.add('abs');
    const first = operand(0);
    return builder.intrinsic(operation, first.type, [first, operation === 'abs' ? booleanConstant(false) : operand(1)]);
  }

  /** A phi at a join picks, in each lane, the value from the edge that the lane took. */
  private blend(phi: Instruction, bits: number): Value {
    const ways = phi.incoming.map((from, index) => ({ from, value: phi.operands[index] }));
    // The edge that needs no mask should be the one whose mask costs most: the false side of a branch.
    const isFalseSide = ({ from }: (typeof ways)[number]): boolean => {
      const [branch, to] = from.successors.length > 1 ? [from, phi.block] : [from.predecessors[0], from];
      return branch.terminator.targets[0] !== to;
    };
    const fallback = ways.findLast(isFalseSide) ?? ways[0];
    let blended = this.low(fallback.value, bits);
    for (const { from, value } of ways) {
      if (value === fallback.value) continue;
      const mask = this.masks.edge(from, phi.block);
      blended = mask ? this.builder.select(mask, this.low(value, bits), blended) : this.low(value, bits);
    }
    return blended;
  }
}

export function ownBits({ type }: Value): number {
  return type.kind === 'int' ? elementBits(type) : 0;
}
