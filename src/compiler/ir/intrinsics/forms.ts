/** What portable forms have in common. */
import { type FormatShape, floatFromNumber, formatShapes, type IeeeFormat } from '../arithmetic';
import type { Builder } from '../builder';
import {
  type Constant,
  constantMember,
  floatConstant,
  poison,
  signedValue,
  splatConstant,
  uniformInt,
} from '../constants';
import { range } from '../lists';
import { elementBits, elementOf, type FloatType, intType, laneCount, type Type, withElement } from '../types';
import type { Instruction, Value } from '../values';
import { intrinsicName } from './name';
import { type PortableForm, UnsupportedCall } from './record';

/** Integers of `bits` bits, in the shape of `type`. */
export function integersLike(type: Type, bits = elementBits(type)): Type {
  return withElement(type, intType(bits));
}

export function asBits(b: Builder, value: Value): Value {
  return b.cast('bitcast', value, integersLike(value.type));
}

export function formatOf(type: Type): IeeeFormat {
  return elementOf(type).text as IeeeFormat;
}

export function floatLike(type: Type, value: number): Constant {
  const element = elementOf(type) as FloatType;
  // The second double of such a pair is zero.
  const format = element.text === 'ppc_fp128' ? 'double' : element.text;
  return splatConstant(type, floatConstant(element, floatFromNumber(format, value)));
}

export function pair(b: Builder, type: Type, first: Value, second: Value): Value {
  return aggregateOf(b, type, [first, second]);
}

export function aggregateOf(b: Builder, type: Type, members: readonly Value[]): Value {
  return members.reduce<Value>((whole, member, index) => b.insertValue(whole, member, [index]), poison(type));
}

/** A constant argument that must lie between two bounds. */
export function constantArgument(call: Instruction, index: number, least: number, most: number): number {
  const constant = uniformInt(call.operands[index]);
  const value = constant ? Number(signedValue(constant)) : Number.NaN;
  if (value >= least && value <= most) return value;
  throw new UnsupportedCall(`Argument ${index + 1} must be a constant from ${least} to ${most}.`);
}

export function laneOf(b: Builder, value: Value, lane: number): Value {
  if (value.type.kind !== 'vector') return value;
  return constantMember(value, lane) ?? b.extractElement(value, lane);
}

/** Does a vector instruction one lane at a time. The scalar copies are expanded in the next round. */
export const scalarise: PortableForm = (b, instruction) => {
  const { type } = instruction;
  const name = intrinsicName(instruction);
  return range(laneCount(type)).reduce<Value>((vector, lane) => {
    const operands = (name ? instruction.args : instruction.operands).map((operand) => laneOf(b, operand, lane));
    const scalar = name
      ? b.intrinsic(name, elementOf(type), operands, instruction.flags)
      : b.insert(instruction.copy(operands, elementOf(type)));
    return b.insertElement(vector, scalar, lane);
  }, poison(type));
};

export function shapeOf(type: Type): FormatShape {
  return formatShapes[formatOf(type)];
}

export function pick(
  b: Builder,
  left: Value,
  right: Value | undefined,
  lanes: number,
  source: (lane: number) => number,
): Value {
  return b.shuffle(left, right, range(lanes).map(source));
}

export function reverse(b: Builder, vector: Value): Value {
  const lanes = laneCount(vector.type);
  return pick(b, vector, undefined, lanes, (lane) => lanes - 1 - lane);
}

export function maskPointer(b: Builder, pointer: Value, mask: Value): Value {
  return b.cast('inttoptr', b.and(b.cast('ptrtoint', pointer, mask.type), mask), pointer.type);
}

/** The same call, of another intrinsic. */
export const calling =
  (name: string): PortableForm =>
  (b, { type, args, flags }) =>
    b.intrinsic(name, type, args, flags);

/** The mean of two integers, with a half rounded up. It cannot overflow. */
export const roundedAverage =
  (signed: boolean): PortableForm =>
  (b, { operands: [left, right] }) =>
    b.sub(b.or(left, right), b.binary(signed ? 'ashr' : 'lshr', b.xor(left, right), 1));

/** Whether each of the call's last arguments is a constant up to its limit. */
export const isWithinLimits = ({ args }: Instruction, limits: readonly number[]): boolean =>
  args.slice(-limits.length).every((argument, index) => argument.kind === 'int' && argument.bits <= limits[index]);
