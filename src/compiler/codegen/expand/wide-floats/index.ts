/**
 * `x86_fp80`, `fp128` and `ppc_fp128`, which are held as integers. The work that is alike for all three is here, and each
 * has a file for its basic operations.
 */
import type { Builder } from '../../../ir/builder';
import { booleanConstant } from '../../../ir/constants';
import { intrinsicNamed } from '../../../ir/intrinsics';
import { asBits, calling, floatLike, laneOf, scalarise } from '../../../ir/intrinsics/forms';
import { range } from '../../../ir/lists';
import { isCast, isFloatBinary } from '../../../ir/opcodes';
import { elementBits, f64, i64, isWideFloat, laneCount, scalarOf, type Type } from '../../../ir/types';
import type { Instruction, Value } from '../../../ir/values';
import type { Target } from '../../target';
import type { Expansion } from '../expansion';
import { orderedReduction } from '../half';
import { mathCall } from '../libm';
import { doubleDoubleExpansion, leadingDouble } from './double-double';
import { extendedExpansion, hasFloatStack } from './extended';
import { quadExpansion } from './quad';

const isHalf = (type: Type): boolean => type.kind === 'float' && type.bits === 16;

export function wideFloatExpansion(
  instruction: Instruction,
  name: string | undefined,
  target: Target,
): Expansion | undefined {
  const { opcode, type, operands } = instruction;
  if (operands.length === 0) return undefined;
  const source = scalarOf(operands[0].type);
  const wide = isWideFloat(source) ? source : scalarOf(type);
  if (!isWideFloat(wide)) return undefined;
  if (name?.startsWith('vector.reduce.')) return reduction(name);
  const computes =
    isFloatBinary(opcode) || opcode === 'fneg' || opcode === 'fcmp' || (isCast(opcode) && opcode !== 'bitcast');
  const general = name === undefined ? undefined : intrinsics.get(name);
  if (!computes && !general) return undefined;
  if (type.kind === 'vector') return scalarise;

  if (name === 'is.fpclass' && wide.text !== 'ppc_fp128') return undefined;
  if (name === 'sqrt' && wide.text === 'x86_fp80' && hasFloatStack(target)) return undefined;
  if (general) return general;
  if (opcode === 'fneg') return (b) => flipSign(b, operands[0], booleanConstant(true));
  if (opcode === 'frem' || isHalf(source)) return undefined;
  if (isHalf(type)) return toHalf;
  if (instruction.predicate === 'true' || instruction.predicate === 'false')
    return () => booleanConstant(instruction.predicate === 'true');
  if (source.text === 'x86_fp80' || type.text === 'x86_fp80') return extendedExpansion(instruction, target);
  return wide.text === 'fp128' ? quadExpansion : doubleDoubleExpansion;
}

const isPair = ({ type }: Value): boolean => type.text === 'ppc_fp128';

function isNegative(b: Builder, value: Value): Value {
  return b.icmp('slt', asBits(b, isPair(value) ? leadingDouble(b, value) : value), 0);
}

/** Both doubles of a pair have a sign. */
function flipSign(b: Builder, value: Value, condition: Value): Value {
  const signs = (1n << BigInt(elementBits(value.type) - 1)) | (isPair(value) ? 1n << 63n : 0n);
  const bits = asBits(b, value);
  const flipped = b.xor(bits, signs);
  return b.cast('bitcast', condition.kind === 'int' ? flipped : b.select(condition, flipped, bits), value.type);
}

/** Through a double that is rounded to odd, so that rounding again does no harm. */
const toHalf: Expansion = (b, { type, operands: [value] }) => {
  const nearest = b.cast('fptrunc', value, f64);
  const [back, exact] = [b.cast('fpext', nearest, value.type), value].map((each) =>
    b.intrinsic('fabs', value.type, [each]),
  );
  const [isAbove, isInexact] = (['ogt', 'one'] as const).map((test) => b.cast('zext', b.fcmp(test, back, exact), i64));
  return b.cast('fptrunc', b.cast('bitcast', b.or(b.sub(asBits(b, nearest), isAbove), isInexact), f64), type);
};

function reduction(name: string): Expansion | undefined {
  const step = intrinsicNamed(name)?.reduces;
  if (step === undefined) return undefined;
  if (step === 'fadd' || step === 'fmul') return orderedReduction(step);
  return (b, { type, args: [vector] }) =>
    range(laneCount(vector.type))
      .map((lane) => laneOf(b, vector, lane))
      .reduce((best, next) => b.intrinsic(step, type, [best, next]));
}

/** Those that the legaliser would take for a narrower float. The rest have portable forms, or call libm anyway. */
const intrinsics = new Map<string, Expansion>([
  ['fabs', (b, { args: [value] }) => flipSign(b, value, isNegative(b, value))],
  ['copysign', (b, { args: [value, sign] }) => flipSign(b, value, b.xor(isNegative(b, value), isNegative(b, sign)))],
  ['fmuladd', (b, { args: [left, right, addend] }) => b.binary('fadd', b.binary('fmul', left, right), addend)],
  ['minnum', calling('minimumnum')],
  ['maxnum', calling('maximumnum')],
  [
    'is.fpclass',
    (b, { type, args: [pair, classes] }) => b.intrinsic('is.fpclass', type, [leadingDouble(b, pair), classes]),
  ],
  ['canonicalize', (b, { type, args: [value] }) => b.binary('fmul', value, floatLike(type, 1))],
  ...['sqrt', 'fma', 'floor', 'ceil', 'trunc', 'round', 'roundeven', 'rint', 'nearbyint'].map(
    (name) => [name, mathCall(name)] as const,
  ),
]);
