/** What expansions have in common. */

import { type Attributes, noAttributes } from '../../ir/attributes';
import { Builder } from '../../ir/builder';
import { splitBlock } from '../../ir/edges';
import type { Block } from '../../ir/function';
import { declareFunction } from '../../ir/intrinsics';
import { functionType, i32, type Type } from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';
import type { Target } from '../target';

/** Builds what replaces `instruction`, just before it, and gives the result if there is one. */
export type Expansion = (b: Builder, instruction: Instruction, target: Target) => Value | undefined;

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
