/** Lane-wise arithmetic on one vector type of floats, in which a number stands for a constant. It has no fast-math flags. */
import { floatFromNumber, type IeeeFormat } from '../../../ir/arithmetic';
import type { Builder } from '../../../ir/builder';
import { floatConstant, splatConstant } from '../../../ir/constants';
import type { FloatPredicate } from '../../../ir/opcodes';
import { elementOf, type FloatType, intType, type Type, withElement } from '../../../ir/types';
import type { Value } from '../../../ir/values';

type Operand = Value | number;

export class Floats {
  readonly bits: number;
  /** Of the significand, without its leading one. */
  readonly fractionBits: number;
  readonly bias: number;

  constructor(
    readonly builder: Builder,
    readonly type: Type,
    /** Series stop at terms this small beside their sum. */
    readonly precision = (elementOf(type) as FloatType).bits === 32 ? 2 ** -25 : 2 ** -54,
  ) {
    this.bits = (elementOf(type) as FloatType).bits;
    [this.fractionBits, this.bias] = this.bits === 32 ? [23, 127] : [52, 1023];
  }

  of(operand: Operand): Value {
    if (typeof operand !== 'number') return operand;
    const element = elementOf(this.type) as FloatType;
    return splatConstant(this.type, floatConstant(element, floatFromNumber(element.text as IeeeFormat, operand)));
  }

  add(a: Operand, b: Operand): Value {
    return this.builder.binary('fadd', this.of(a), this.of(b));
  }

  sub(a: Operand, b: Operand): Value {
    return this.builder.binary('fsub', this.of(a), this.of(b));
  }

  mul(a: Operand, b: Operand): Value {
    return this.builder.binary('fmul', this.of(a), this.of(b));
  }

  div(a: Operand, b: Operand): Value {
    return this.builder.binary('fdiv', this.of(a), this.of(b));
  }

  /** `a * b + c`, fused where the target can. */
  mulAdd(a: Operand, b: Operand, c: Operand): Value {
    return this.call('fmuladd', a, b, c);
  }

  call(name: string, ...args: Operand[]): Value {
    return this.builder.intrinsic(
      name,
      this.type,
      args.map((argument) => this.of(argument)),
    );
  }

  is(a: Operand, predicate: FloatPredicate, b: Operand): Value {
    return this.builder.fcmp(predicate, this.of(a), this.of(b));
  }

  select(condition: Value, a: Operand, b: Operand): Value {
    return this.builder.select(condition, this.of(a), this.of(b));
  }

  /** A NaN stays one. */
  clamp(x: Value, low: number, high: number): Value {
    const raised = this.select(this.is(low, 'ogt', x), low, x);
    return this.select(this.is(high, 'olt', raised), high, raised);
  }

  asBits(x: Operand): Value {
    return this.builder.cast('bitcast', this.of(x), withElement(this.type, intType(this.bits)));
  }

  fromBits(bits: Value): Value {
    return this.builder.cast('bitcast', bits, this.type);
  }

  /** Adding this rounds a small number to an integer, which is then in the low bits of the sum. */
  get rounder(): number {
    return 1.5 * 2 ** this.fractionBits;
  }

  /** The integer nearest to `x * scale`, as a float and as an integer. */
  nearest(x: Value, scale: number): { float: Value; int: Value } {
    const sum = scale === 1 ? this.add(x, this.rounder) : this.mulAdd(x, scale, this.rounder);
    return { float: this.sub(sum, this.rounder), int: this.builder.sub(this.asBits(sum), this.asBits(this.rounder)) };
  }

  /** For an exponent in the normal range. */
  powerOfTwo(exponent: Value): Value {
    return this.fromBits(this.builder.binary('shl', this.builder.add(exponent, this.bias), this.fractionBits));
  }

  /** A power series by Horner's rule, with as many terms as an `x` of up to `reach` needs. */
  series(x: Value, reach: number, coefficient: (power: number) => number): Value {
    const terms: number[] = [];
    while (Math.abs(coefficient(terms.length)) * reach ** (terms.length + 1) > this.precision)
      terms.push(coefficient(terms.length));
    return terms.map((term) => this.of(term)).reduceRight((sum, term) => this.mulAdd(sum, x, term));
  }

  /**
   * A constant, given by its digits times 2^-128, as a sum. All parts but the last are so short that their products with
   * an integer of `countBits` are exact, as Cody and Waite taught.
   */
  parts(digits: bigint, countBits: number, count: number): number[] {
    const parts: number[] = [];
    let rest = digits;
    while (parts.length < count - 1) {
      const dropped = BigInt(rest.toString(2).length - (this.fractionBits + 1 - countBits));
      const part = (rest >> dropped) << dropped;
      parts.push(Number(part) * 2 ** -128);
      rest -= part;
    }
    return [...parts, Number(rest) * 2 ** -128];
  }
}
