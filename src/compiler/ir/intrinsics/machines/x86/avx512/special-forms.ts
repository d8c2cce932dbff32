/** Portable forms of the instructions that take floats apart, scale them, and mend special cases. */

import type { FormatShape, IeeeFormat } from '../../../../arithmetic';
import { floatFromNumber, floatToNumber, formatShapes } from '../../../../arithmetic';
import type { Builder } from '../../../../builder';
import { intConstant, intOrSplat } from '../../../../constants';
import { i1, i32, withElement } from '../../../../types';
import type { Value } from '../../../../values';
import { asBits, floatLike, formatOf, shapeOf } from '../../../forms';
import { immediateOf, isSet } from '../family';
import { roundings } from '../floats';
import type { CoreForm } from './core';

/** A float vector, with what these forms ask of it. */
class Parts {
  readonly bits: Value;
  readonly shape: FormatShape;

  constructor(
    private readonly b: Builder,
    readonly value: Value,
  ) {
    this.bits = asBits(b, value);
    this.shape = shapeOf(value.type);
  }

  like = (number: number): Value => floatLike(this.value.type, number);
  fromBits = (bits: Value): Value => this.b.cast('bitcast', bits, this.value.type);
  isIn = (classes: number): Value =>
    this.b.intrinsic('is.fpclass', withElement(this.value.type, i1), [this.value, intConstant(i32, classes)]);
  withSign = (magnitude: Value): Value => this.b.intrinsic('copysign', this.value.type, [magnitude, this.value]);

  get quieted(): Value {
    return this.fromBits(this.b.or(this.bits, this.shape.defaultNaN));
  }

  get invalid(): Value {
    return this.fromBits(intOrSplat(this.bits.type, this.shape.defaultNaN | this.shape.signBit));
  }

  /** Of a finite number but zero: the integer `e` and the float `m` in [1, 2) whose `m * 2 ** e` is its magnitude. */
  split(): { exponent: Value; mantissa: Value } {
    const { b } = this;
    const { fractionBits, bias, quietBit, signBit } = this.shape;
    const isTiny = this.isIn(Class.denormal);
    const normal = asBits(b, b.select(isTiny, b.binary('fmul', this.value, this.like(2 ** fractionBits)), this.value));
    const biased = b.binary('lshr', b.and(normal, signBit - 1n), fractionBits);
    return {
      exponent: b.sub(biased, b.select(isTiny, intOrSplat(biased.type, bias + fractionBits), bias)),
      mantissa: this.fromBits(b.or(b.and(normal, 2n * quietBit - 1n), asBits(b, this.like(1)))),
    };
  }

  /** `otherwise`, but for the values in each set of classes. The first that has a value wins. */
  except(otherwise: Value, cases: readonly (readonly [classes: number, result: Value])[]): Value {
    return cases.reduceRight((rest, [classes, result]) => this.b.select(this.isIn(classes), result, rest), otherwise);
  }
}

/** The bits of `llvm.is.fpclass`. */
const Class = {
  signalling: 0x1,
  quiet: 0x2,
  nan: 0x3,
  negativeInfinity: 0x4,
  negative: 0x18,
  negativeZero: 0x20,
  positiveZero: 0x40,
  zero: 0x60,
  denormal: 0x90,
  positiveInfinity: 0x200,
  infinite: 0x204,
} as const;

/** Those that the immediate of `vfpclass` names. */
export function floatClassesOf(immediate: number): number {
  const { quiet, positiveZero, negativeZero, positiveInfinity, negativeInfinity, denormal, negative, signalling } =
    Class;
  const classes = [
    quiet,
    positiveZero,
    negativeZero,
    positiveInfinity,
    negativeInfinity,
    denormal,
    negative,
    signalling,
  ];
  return classes.reduce<number>((all, own, bit) => (isSet(immediate, bit) ? all | own : all), 0);
}

/** What the digits from 4 on of `vfixupimm`'s table stand for. 6 is an infinity with the value's sign. */
export function fixUpConstants(format: IeeeFormat): Readonly<Record<number, bigint>> {
  const greatest = floatToNumber(format, formatShapes[format].infinity - 1n);
  const infinity = Number.POSITIVE_INFINITY;
  const numbers = [-infinity, infinity, infinity, -0, 0, -1, 1, 0.5, 90, Math.PI / 2, greatest, -greatest];
  return Object.fromEntries(numbers.map((number, at) => [4 + at, floatFromNumber(format, number)]));
}

export const exponentOf: CoreForm = (b, type, [value]) => {
  const x = new Parts(b, value);
  return x.except(b.cast('sitofp', x.split().exponent, type), [
    [Class.nan, x.quieted],
    [Class.zero, x.like(Number.NEGATIVE_INFINITY)],
    [Class.infinite, x.like(Number.POSITIVE_INFINITY)],
  ]);
};

export const mantissaOf: CoreForm = (b, _, args) => {
  const [x, control] = [new Parts(b, args[0]), immediateOf(args)];
  const { exponent, mantissa } = x.split();
  const halved = b.binary('fmul', mantissa, x.like(0.5));
  const halvedIf = (condition: Value): Value => b.select(condition, halved, mantissa);
  const scaled = [
    () => mantissa,
    () => halvedIf(b.icmp('ne', b.and(exponent, 1), 0)),
    () => halved,
    () => halvedIf(b.fcmp('oge', mantissa, x.like(1.5))),
  ][control & 3]();
  const magnitude = x.except(scaled, [[Class.zero | Class.infinite, x.like(1)]]);
  return x.except(isSet(control, 2) ? magnitude : x.withSign(magnitude), [
    [Class.nan, x.quieted],
    [isSet(control, 3) ? Class.negative | Class.negativeInfinity : 0, x.invalid],
  ]);
};

export const roundedToFraction: CoreForm = (b, type, args) => {
  const [x, control] = [new Parts(b, args[0]), immediateOf(args)];
  const round = (value: Value): Value => b.intrinsic(control & 4 ? 'rint' : roundings[control & 3], type, [value]);
  const factor = 2 ** (control >> 4);
  if (factor === 1) return round(x.value);
  const scaled = b.binary('fmul', x.value, x.like(factor));
  return new Parts(b, scaled).except(b.binary('fmul', round(scaled), x.like(1 / factor)), [[Class.infinite, x.value]]);
};

/** The difference is inexact only if a tiny value is rounded away from zero. It is then rounded towards zero. */
export const reduced: CoreForm = (b, type, args, mode) => {
  const [x, control] = [new Parts(b, args[0]), immediateOf(args)];
  const rounded = roundedToFraction(b, type, args, mode);
  const nearest = new Parts(b, b.binary('fsub', x.value, rounded));
  const magnitude = (value: Value): Value => b.intrinsic('fabs', type, [value]);
  const isTooFar = b.fcmp('olt', magnitude(b.binary('fadd', nearest.value, rounded)), magnitude(x.value));
  const difference = nearest.fromBits(b.add(nearest.bits, b.cast('sext', isTooFar, x.bits.type)));
  const signed = b.select(b.fcmp('oeq', x.value, rounded), x.like((control & 7) === 1 ? -0 : 0), difference);
  return x.except(signed, [[Class.infinite, x.like(0)]]);
};

/** The mantissa is scaled in two steps, of which only the second can round. */
export const scaled: CoreForm = (b, type, args) => {
  const [x, y] = args.map((value) => new Parts(b, value));
  const { bias, fractionBits } = x.shape;
  const clamp = (value: Value, least: number, most: number): Value =>
    b.intrinsic('smax', value.type, [
      b.intrinsic('smin', value.type, [value, intOrSplat(value.type, most)]),
      intOrSplat(value.type, least),
    ]);
  const { exponent, mantissa } = x.split();
  const bounded = b.intrinsic('maxnum', type, [
    b.intrinsic('minnum', type, [y.except(y.value, [[Class.nan, y.like(0)]]), y.like(4 * bias)]),
    y.like(-4 * bias),
  ]);
  const total = clamp(
    b.add(exponent, b.cast('fptosi', b.intrinsic('floor', type, [bounded]), exponent.type)),
    2 - 2 * bias,
    2 * bias,
  );
  const first = b.binary('ashr', total, 1);
  const finite = [first, b.sub(total, first)].reduce(
    (product, power) => b.binary('fmul', product, x.fromBits(b.binary('shl', b.add(power, bias), fractionBits))),
    x.withSign(mantissa),
  );
  const limit = b.select(b.fcmp('ogt', y.value, y.like(0)), y.like(Number.POSITIVE_INFINITY), y.like(0));
  return y.except(
    x.except(finite, [
      [Class.nan, x.quieted],
      [Class.zero | Class.infinite, x.value],
    ]),
    [
      [Class.nan, b.binary('fadd', x.value, y.value)],
      [Class.infinite, x.except(b.binary('fmul', x.value, limit), [[Class.quiet, limit]])],
    ],
  );
};

export const ranged: CoreForm = (b, type, args) => {
  const control = immediateOf(args);
  const [x, y] = args.slice(0, 2).map((value) => new Parts(b, value));
  const [left, right] = [x, y].map(({ value }) => (isSet(control, 1) ? b.intrinsic('fabs', type, [value]) : value));
  const isLess = b.select(b.fcmp('oeq', left, right), b.icmp('slt', x.bits, 0), b.fcmp('olt', left, right));
  const number = isSet(control, 0) ? b.select(isLess, y.value, x.value) : b.select(isLess, x.value, y.value);
  const chosen = y.except(x.except(number, [[Class.nan, y.value]]), [[Class.nan, x.value]]);
  const sign = [x.value, chosen, x.like(1), x.like(-1)][(control >> 2) & 3];
  const signed = y.except(b.intrinsic('copysign', type, [chosen, sign]), [[Class.signalling, y.quieted]]);
  return x.except(signed, [[Class.signalling, x.quieted]]);
};

export const fixedUp: CoreForm = (b, type, [old, value, table]) => {
  const x = new Parts(b, value);
  const token = (number: number): Value => intOrSplat(table.type, 4 * number);
  const ordinary = b.select(b.fcmp('oeq', value, x.like(1)), token(3), token(7));
  const classes = [
    Class.quiet,
    Class.signalling,
    Class.zero,
    0,
    Class.negativeInfinity,
    Class.positiveInfinity,
    Class.negative,
  ];
  const digit = b.and(
    b.binary(
      'lshr',
      table,
      x.except(
        ordinary,
        classes.map((own, at) => [own, token(at)]),
      ),
    ),
    15,
  );
  const constants = Object.values(fixUpConstants(formatOf(type))).map((bits) =>
    x.fromBits(intOrSplat(table.type, bits)),
  );
  const responses = [old, value, x.quieted, x.invalid, ...constants.with(2, x.withSign(constants[2]))];
  return responses.reduce((rest, response, at) => b.select(b.icmp('eq', digit, at), response, rest));
};
