/** Rules for calls of the C library. */

import { isConstantVariable } from '../../analysis/aliasing';
import { splitConstantOffset } from '../../analysis/dereferenceable';
import { isSquareCall, isSquareRootCall, replaceableCallee } from '../../ir/c-library';
import { intOrSplat, isZero } from '../../ir/constants';
import { hasSideEffects } from '../../ir/effects';
import { isStrictFloat } from '../../ir/float-environment';
import { f64, intType } from '../../ir/types';
import type { Value } from '../../ir/values';
import { numberOf, type Rule, ruleKey, unsignedOf, widthOf } from './match';

const MAX_DEPTH = 6;

const lengthOfLiteral: Rule = (call, b) => {
  if (replaceableCallee(call) !== 'strlen') return undefined;
  const { base, offset } = splitConstantOffset(call.args[0], b.fn.module.layout);
  const text = base.kind === 'variable' && isConstantVariable(base) ? base.initializer : undefined;
  const end = text?.kind === 'bytes' && offset >= 0n ? text.bytes.indexOf(0, Number(offset)) : -1;
  return end < 0 ? undefined : intOrSplat(call.type, end - Number(offset));
};

/** Where only equality matters, a few bytes are compared as one integer. */
const shortComparison: Rule = (call, b) => {
  const name = replaceableCallee(call);
  const size = name === 'memcmp' || name === 'bcmp' ? Number(unsignedOf(call.args[2])) : 0;
  if (![1, 2, 4, 8].includes(size)) return undefined;
  if (call.hasUser(({ predicate, operands }) => (predicate !== 'eq' && predicate !== 'ne') || !isZero(operands[1])))
    return undefined;
  const [x, y] = call.args.slice(0, 2).map((pointer) => b.load(intType(8 * size), pointer, 1));
  return b.cast('zext', b.icmp('ne', x, y), call.type);
};

/** A NaN counts as not below zero. */
function isNeverBelowZero(value: Value, depth = 0): boolean {
  const number = numberOf(value);
  if (number !== undefined) return !(number < 0);
  if (value.kind !== 'instruction' || depth > MAX_DEPTH) return false;
  const holds = (operand: Value) => isNeverBelowZero(operand, depth + 1);
  const [x, y, z] = value.operands;
  switch (ruleKey(value)) {
    case 'uitofp':
    case 'llvm.fabs':
    case 'llvm.sqrt':
      return true;
    case 'fpext':
    case 'fptrunc':
      return holds(x);
    case 'fadd':
      return holds(x) && holds(y);
    case 'fmul':
      return x === y || (holds(x) && holds(y));
    case 'llvm.fma':
    case 'llvm.fmuladd':
      return (x === y || (holds(x) && holds(y))) && holds(z);
    default:
      return false;
  }
}

/** The root of a sum of squares cannot set `errno`. */
const rootWithoutErrno: Rule = (call, b) =>
  isSquareRootCall(call) && isNeverBelowZero(call.args[0])
    ? b.intrinsic('sqrt', call.type, call.args, call.flags)
    : undefined;

/** Whether the number comes from a type so much narrower that its square is finite. */
function hasFiniteSquare(value: Value): boolean {
  const [source] = value.kind === 'instruction' && /^(fpext|[su]itofp)$/.test(value.opcode) ? value.operands : [];
  return source !== undefined && (source.type.kind === 'int' ? source.type.bits <= widthOf(value) : value.type === f64);
}

/** The product is rounded as `pow` rounds it. One that could overflow, and so set `errno`, waits for code generation. */
const squareByMultiplying: Rule = (call, b) => {
  const [x, exponent] = call.args;
  const isFree = isSquareCall(call)
    ? !hasSideEffects(call) || hasFiniteSquare(x)
    : ruleKey(call) === 'llvm.pow' && numberOf(exponent) === 2;
  return isFree && !isStrictFloat(b.fn) ? b.binary('fmul', x, x, call.flags) : undefined;
};

export const libraryRules: readonly Rule[] = [lengthOfLiteral, shortComparison, rootWithoutErrno, squareByMultiplying];
