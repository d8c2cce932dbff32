/** What expansions have in common. */

import { type FormatShape, floatFromNumber, formatShapes, type IeeeFormat } from '../../ir/arithmetic';
import { type Attributes, noAttributes } from '../../ir/attributes';
import { Builder } from '../../ir/builder';
import { type Constant, constantMember, floatConstant, poison, splatConstant } from '../../ir/constants';
import { splitBlock } from '../../ir/edges';
import type { Block } from '../../ir/function';
import { declareFunction, intrinsicName } from '../../ir/intrinsics';
import { range } from '../../ir/lists';
import {
  elementBits,
  elementOf,
  type FloatType,
  functionType,
  i32,
  intType,
  laneCount,
  type Type,
  withElement,
} from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';
import type { Target } from '../target';

/** Builds what replaces `instruction`, just before it, and gives the result if there is one. */
export type Expansion = (b: Builder, instruction: Instruction, target: Target) => Value | undefined;

/** By `intrinsicName`. */
export type Expansions = Readonly<Record<string, Expansion>>;

export function forEachName(names: string, expansionOf: (name: string) => Expansion): Expansions {
  return Object.fromEntries(names.split(/\s+/).map((name) => [name, expansionOf(name)]));
}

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
  return splatConstant(type, floatConstant(elementOf(type) as FloatType, floatFromNumber(formatOf(type), value)));
}

export function pair(b: Builder, type: Type, first: Value, second: Value): Value {
  return b.insertValue(b.insertValue(poison(type), first, [0]), second, [1]);
}

export function laneOf(b: Builder, value: Value, lane: number): Value {
  if (value.type.kind !== 'vector') return value;
  return constantMember(value, lane) ?? b.extractElement(value, lane);
}

/** Does a vector instruction one lane at a time. The scalar copies are expanded in the next round. */
export const scalarise: Expansion = (b, instruction) => {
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

/**
 * Makes room for control flow before `instruction`, which moves to the start of the block that this gives.
 * `b` is left at the end of the old block, which now needs a terminator.
 */
export function openControlFlow(b: Builder, instruction: Instruction, name: string): Block {
  const head = instruction.block;
  const tail = splitBlock(instruction, `${name}.end`);
  head.terminator.erase();
  b.moveTo(head);
  return tail;
}

export function phiOf(b: Builder, incoming: readonly (readonly [Value, Block])[]): Instruction {
  const phi = b.phi(incoming[0][0].type);
  for (const [value, from] of incoming) phi.addIncoming(value, from);
  return phi;
}

const signExtended: Attributes = [{ name: 'signext', text: 'signext' }];

/** Calls a function of the C library. An `i32` is a C `int`. */
export function callLibrary(b: Builder, name: string, result: Type, args: readonly Value[]): Value {
  const types = args.map(({ type }) => type);
  const type = functionType(result, types);
  const call = b.call(declareFunction(b.fn.module, name, type), args);
  call.call = { type, argumentAttributes: types.map((each) => (each === i32 ? signExtended : noAttributes)) };
  return call;
}

/** A slot in the frame, for a result that a library function stores. */
export function temporary(b: Builder, type: Type): Instruction {
  return Builder.before(b.fn.entry.first as Instruction, b.origin).alloca(type);
}

export function shapeOf(type: Type): FormatShape {
  return formatShapes[formatOf(type)];
}
