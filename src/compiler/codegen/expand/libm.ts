/** Floating-point work that libm does, one lane at a time. */

import { maxValue } from '../../ir/arithmetic';
import type { Builder } from '../../ir/builder';
import { intOrSplat, zero } from '../../ir/constants';
import { UnsupportedCall } from '../../ir/intrinsics';
import { laneOf, pair, scalarise } from '../../ir/intrinsics/forms';
import { range } from '../../ir/lists';
import { longDoubleOf } from '../../ir/triple';
import { elementBits, elementOf, i32, laneCount, type StructType, type Type } from '../../ir/types';
import type { Value } from '../../ir/values';
import type { Target } from '../target';
import { callLibrary, type Expansion, temporary } from './expansion';

/** For a format that only another machine has instructions or a library for. */
export function refuseFormat(type: Type, { title }: Target): never {
  throw new UnsupportedCall(`This operation on ${type.text} is not supported on ${title}, which has no such type.`);
}

function callMath(b: Builder, name: string, type: Type, args: readonly Value[], target: Target): Value {
  const suffixes: Record<string, string> = {
    float: 'f',
    double: '',
    fp128: 'f128',
    [longDoubleOf(target.triple)]: 'l',
  };
  return callLibrary(b, name + (suffixes[type.text] ?? refuseFormat(type, target)), type, args);
}

/** `name` is that of the function for `double`. */
export function mathCall(name: string): Expansion {
  if (name === 'frexp') return splitExponent;
  return (b, instruction, target) => {
    if (instruction.type.kind === 'vector') return scalarise(b, instruction);
    const args = instruction.call ? instruction.args : instruction.operands;
    return callMath(
      b,
      name,
      instruction.type,
      args.map((value) => (value.type.kind === 'int' ? toCInt(b, value) : value)),
      target,
    );
  };
}

/** An exponent, clamped so that a wide one stays out of range. */
function toCInt(b: Builder, value: Value): Value {
  const { type } = value;
  if (elementBits(type) <= 32) return b.resize(value, i32, true);
  const capped = b.intrinsic('smin', type, [value, intOrSplat(type, maxValue(32, true))]);
  return b.cast('trunc', b.intrinsic('smax', type, [capped, intOrSplat(type, -(2n ** 31n))]), i32);
}

const splitExponent: Expansion = (b, call, target) => {
  const [value] = call.operands;
  const [, exponentType] = (call.type as StructType).fields;
  const slot = temporary(b, i32);
  let fractions: Value = value;
  let exponents: Value = zero(exponentType);
  for (const lane of range(laneCount(value.type))) {
    const fraction = callMath(b, 'frexp', elementOf(value.type), [laneOf(b, value, lane), slot], target);
    const exponent = b.resize(b.load(i32, slot, 4), elementOf(exponentType), true);
    if (value.type.kind !== 'vector') return pair(b, call.type, fraction, exponent);
    fractions = b.insertElement(fractions, fraction, lane);
    exponents = b.insertElement(exponents, exponent, lane);
  }
  return pair(b, call.type, fractions, exponents);
};
