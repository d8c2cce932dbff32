/** Rules for floats. Each gives the same bits for every input, a NaN's payload aside. */

import { floatConvert, floatFromNumber, type IeeeFormat, isIeeeFormat } from '../../ir/arithmetic';
import { isSquareRootCall } from '../../ir/c-library';
import { floatConstant, splatConstant } from '../../ir/constants';
import { Flag, type FloatBinaryOpcode, type FloatPredicate } from '../../ir/opcodes';
import { elementOf, type FloatType, f32, f64, type Type } from '../../ir/types';
import type { Value } from '../../ir/values';
import { constantToRight } from './integer';
import { castSource, eitherOrder, numberOf, type Rule, type RuleSet, ruleKey, uniformFloat } from './match';

const addOfNegation: Rule = (fadd, b) =>
  eitherOrder(fadd, (x, y) => {
    const negated = castSource(y, 'fneg');
    return negated && b.binary('fsub', x, negated, fadd.flags);
  });

const subtractFromZero: Rule = (fsub, b) => {
  const [x, y] = fsub.operands;
  const constant = numberOf(x);
  if (Object.is(constant, -0) || (constant === 0 && fsub.has(Flag.nsz))) return b.fneg(y, fsub.flags);
  const negated = castSource(y, 'fneg');
  return negated && b.binary('fadd', x, negated, fsub.flags);
};

/** A power of two has an exact reciprocal. */
const divideByPowerOfTwo: Rule = ({ operands: [x, y], type, flags }, b) => {
  const element = elementOf(type);
  const divisor = numberOf(y) ?? 0;
  const exponent = Math.round(Math.log2(Math.abs(divisor)));
  if ((element !== f32 && element !== f64) || Math.abs(exponent) > 100 || 2 ** exponent !== Math.abs(divisor)) {
    return undefined;
  }
  const reciprocal = floatConstant(element, floatFromNumber(element.text as IeeeFormat, 1 / divisor));
  return b.binary('fmul', x, splatConstant(type, reciprocal), flags);
};

/** The value of the narrow type that `value` is an exact extension of. */
function exactlyNarrow(value: Value, type: Type): Value | undefined {
  const source = castSource(value, 'fpext');
  if (source) return source.type === type ? source : undefined;
  const constant = uniformFloat(value);
  const element = elementOf(type) as FloatType;
  if (!constant || !isIeeeFormat(constant.type.text) || !isIeeeFormat(element.text)) return undefined;
  const bits = floatConvert(constant.type.text, element.text, constant.bits);
  if (floatConvert(element.text, constant.type.text, bits) !== constant.bits) return undefined;
  return splatConstant(type, floatConstant(element, bits));
}

const narrowableBinaries = new Set(['fadd', 'fsub', 'fmul', 'fdiv']);
const narrowableUnaries = new Set(['llvm.sqrt', 'llvm.fabs', 'llvm.floor', 'llvm.ceil', 'llvm.trunc']);

/** A double has over twice a float's precision, so one operation rounds to the same float by either route. */
const computeInFloat: Rule = ({ operands: [wide], type }, b) => {
  if (wide.kind !== 'instruction' || !wide.hasOneUse) return undefined;
  if (elementOf(type) !== f32 || elementOf(wide.type) !== f64) return undefined;
  // The library's call then stays only for `errno`.
  const key = isSquareRootCall(wide) ? 'llvm.sqrt' : ruleKey(wide);
  if (!narrowableUnaries.has(key) && !narrowableBinaries.has(key)) return undefined;
  // The narrow result may overflow where the wide one did not.
  const flags = wide.flags & ~Flag.ninf;
  const x = exactlyNarrow(wide.operands[0], type);
  if (narrowableUnaries.has(key)) return x && b.intrinsic(key.slice('llvm.'.length), type, [x], flags);
  const y = exactlyNarrow(wide.operands[1], type);
  return x && y && b.binary(key as FloatBinaryOpcode, x, y, flags);
};

const compareNarrow: Rule = ({ operands: [left, right], predicate, flags }, b) => {
  const x = castSource(left, 'fpext');
  const y = x && exactlyNarrow(right, x.type);
  return x && y && b.fcmp(predicate as FloatPredicate, x, y, flags);
};

export const floatRules: RuleSet = {
  fadd: [constantToRight, addOfNegation],
  fsub: [subtractFromZero],
  fmul: [constantToRight],
  fdiv: [divideByPowerOfTwo],
  fptrunc: [computeInFloat],
  fcmp: [compareNarrow],
};
