/** Small patterns that the rules share. Each gives undefined when the value has another shape. */

import { fitsDouble, floatFromNumber, floatToNumber, isIeeeFormat } from '../../ir/arithmetic';
import type { Builder } from '../../ir/builder';
import { type FloatConstant, isAllOnes, isZero, signedValue, uniformInt } from '../../ir/constants';
import { intrinsicName } from '../../ir/intrinsics';
import type { Opcode } from '../../ir/opcodes';
import { elementBits, i1, type Type } from '../../ir/types';
import { asOpcode, type Instruction, type Value } from '../../ir/values';

/**
 * Gives a simpler value for an instruction, built with `b` just before it, or the instruction itself after changing
 * it in place. A rule builds nothing until it is sure to succeed.
 */
export type Rule = (instruction: Instruction, b: Builder) => Value | undefined;

/** Rules by opcode, or by `llvm.NAME` for an intrinsic. The first that matches wins. */
export type RuleSet = Readonly<Record<string, readonly Rule[]>>;

const intrinsicKeys = new Map<string, string>();

export function ruleKey(instruction: Instruction): string {
  const name = intrinsicName(instruction);
  if (name === undefined) return instruction.opcode;
  if (!intrinsicKeys.has(name)) intrinsicKeys.set(name, `llvm.${name}`);
  return intrinsicKeys.get(name) as string;
}

export function widthOf(value: Value): number {
  return elementBits(value.type);
}

/** `i1`, or a vector of it. */
export function isBoolean(type: Type): boolean {
  return (type.kind === 'vector' ? type.element : type) === i1;
}

export function hasOneUse(value: Value): boolean {
  return value.kind === 'instruction' && value.hasOneUse;
}

/** The integer in every lane, read as unsigned. */
export function unsignedOf(value: Value): bigint | undefined {
  return uniformInt(value)?.bits;
}

export function signedOf(value: Value): bigint | undefined {
  const constant = uniformInt(value);
  return constant && signedValue(constant);
}

export function uniformFloat(value: Value): FloatConstant | undefined {
  const scalar = value.kind === 'splat' ? value.element : value;
  return scalar.kind === 'float' ? scalar : undefined;
}

/** The float in every lane, if a number holds it exactly. */
export function numberOf(value: Value): number | undefined {
  const constant = uniformFloat(value);
  const format = constant?.type.text ?? '';
  if (!constant || !isIeeeFormat(format)) return undefined;
  const number = floatToNumber(format, constant.bits);
  return fitsDouble(format) || floatFromNumber(format, number) === constant.bits ? number : undefined;
}

export interface WithConstant {
  readonly instruction: Instruction;
  readonly operand: Value;
  /** Unsigned. */
  readonly constant: bigint;
}

/** `opcode operand, constant`. */
export function withConstant(value: Value, opcode: Opcode): WithConstant | undefined {
  const instruction = asOpcode(value, opcode);
  const constant = instruction && unsignedOf(instruction.operands[1]);
  return instruction && constant !== undefined
    ? { instruction, operand: instruction.operands[0], constant }
    : undefined;
}

/** `x`, for `xor x, -1`. */
export function notOperand(value: Value): Value | undefined {
  const xor = asOpcode(value, 'xor');
  return xor && isAllOnes(xor.operands[1]) ? xor.operands[0] : undefined;
}

/** `x`, for `sub 0, x`. */
export function negatedOperand(value: Value): Value | undefined {
  const sub = asOpcode(value, 'sub');
  return sub && isZero(sub.operands[0]) ? sub.operands[1] : undefined;
}

/** `y`, for `opcode x, y` or `opcode y, x`. */
export function otherOperand(value: Value, opcode: Opcode, x: Value): Value | undefined {
  const operands = asOpcode(value, opcode)?.operands;
  if (!operands) return undefined;
  return operands[0] === x ? operands[1] : operands[1] === x ? operands[0] : undefined;
}

/** The operand of a cast with this opcode. */
export function castSource(value: Value, opcode: Opcode): Value | undefined {
  return asOpcode(value, opcode)?.operands[0];
}

export interface Extension {
  readonly source: Value;
  readonly signed: boolean;
}

export function extensionOf(value: Value): Extension | undefined {
  if (value.kind !== 'instruction' || (value.opcode !== 'zext' && value.opcode !== 'sext')) return undefined;
  return { source: value.operands[0], signed: value.opcode === 'sext' };
}

export function asIntrinsic(value: Value, name: string): Instruction | undefined {
  return value.kind === 'instruction' && intrinsicName(value) === name ? value : undefined;
}

/** Tries the first two operands in both orders. */
export function eitherOrder<Result>(
  { operands }: Instruction,
  attempt: (first: Value, second: Value) => Result | undefined,
): Result | undefined {
  return attempt(operands[0], operands[1]) ?? attempt(operands[1], operands[0]);
}

export function swapOperands(instruction: Instruction, first = 0, second = 1): Instruction {
  const held = instruction.operands[first];
  instruction.setOperand(first, instruction.operands[second]);
  instruction.setOperand(second, held);
  return instruction;
}

/** Whether a compare of it with a constant is only logic on its conditions. */
export function isChoiceOfConstants(value: Value, depth = 3): boolean {
  if (value.kind !== 'instruction') return unsignedOf(value) !== undefined;
  if (value.opcode === 'select')
    return depth > 0 && value.operands.slice(1).every((arm) => isChoiceOfConstants(arm, depth - 1));
  const source = extensionOf(value)?.source;
  return source ? isBoolean(source.type) : /^llvm.[su]cmp$/.test(ruleKey(value));
}
