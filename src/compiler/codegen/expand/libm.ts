/** Floating-point work that libm does, one lane at a time. */
import { maxValue } from '../../ir/arithmetic';
import type { Builder } from '../../ir/builder';
import { intOrSplat, zero } from '../../ir/constants';
import { laneOf, pair, scalarise } from '../../ir/intrinsics/forms';
import { range } from '../../ir/lists';
import { elementBits, elementOf, f32, i32, laneCount, type StructType, type Type } from '../../ir/types';
import type { Value } from '../../ir/values';
import { callLibrary, type Expansion, temporary } from './expansion';

function callMath(b: Builder, name: string, type: Type, args: readonly Value[]): Value {
  return callLibrary(b, type === f32 ? `${name}f` : name, type, args);
}

/** `name` is that of the function for `double`. */
export function mathCall(name: string): Expansion {
  if (name === 'frexp') return splitExponent;
  return (b, instruction) => {
    if (instruction.type.kind === 'vector') return scalarise(b, instruction);
    const args = instruction.call ? instruction.args : instruction.operands;
    return callMath(
      b,
      name,
      instruction.type,
      args.map((value) => (value.type.kind === 'int' ? toCInt(b, value) : value)),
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

const splitExponent: Expansion = (b, call) => {
  const [value] = call.operands;
  const [, exponentType] = (call.type as StructType).fields;
  const slot = temporary(b, i32);
  let fractions: Value = value;
  let exponents: Value = zero(exponentType);
  for (const lane of range(laneCount(value.type))) {
    const fraction = callMath(b, 'frexp', elementOf(value.type), [laneOf(b, value, lane), slot]);
    const exponent = b.resize(b.load(i32, slot, 4), elementOf(exponentType), true);
    if (value.type.kind !== 'vector') return pair(b, call.type, fraction, exponent);
    fractions = b.insertElement(fractions, fraction, lane);
    exponents = b.insertElement(exponents, exponent, lane);
  }
  return pair(b, call.type, fractions, exponents);
};
