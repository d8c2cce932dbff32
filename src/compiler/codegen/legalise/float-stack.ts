/**
 * A stack of float registers, as the x87 has. It carries some results, and computes with `x86_fp80`. Nothing stays on it
 * from one IR instruction to the next, so it needs no allocation: values come and go through memory.
 */
import { intrinsicName } from '../../ir/intrinsics';
import { isCast, isFloatBinary } from '../../ir/opcodes';
import { f32, f64, floatTypes, type Type } from '../../ir/types';
import type { Instruction } from '../../ir/values';
import type { Node } from '../generic/node';
import type { Operation } from '../generic/operations';
import { type MachineType, mt } from '../machine-types';
import type { Reg } from '../registers';
import type { Parts } from './forms';
import { extractLane } from './lanes';
import type { Lowering } from './lowering';
import { type Access, loadValue, storeValue } from './memory';

const extended = floatTypes.x86_fp80;

function scratch(l: Lowering): Access {
  l.floatSlot ??= l.machine.newSlot(16, 16);
  return { pointer: l.slotAddress(l.floatSlot), align: 16 };
}

const fieldsFor = (l: Lowering, type: Type) => ({ bytes: l.bitsOf(type) / 8, signed: type.kind === 'int' });

function push(l: Lowering, type: Type, parts: Parts): void {
  const access = scratch(l);
  storeValue(l, type, parts, access);
  l.g.effect('fstack.push', mt.void, [access.pointer], fieldsFor(l, type));
}

function pop(l: Lowering, type: Type): Parts {
  const access = scratch(l);
  l.g.effect('fstack.pop', mt.void, [access.pointer], fieldsFor(l, type));
  return loadValue(l, type, access);
}

/** Arithmetic, `sqrt`, a compare, or a conversion to or from `float`, `double` or a signed `i64`. */
export function usesFloatStack(instruction: Instruction): boolean {
  const { opcode, type, operands } = instruction;
  if (type !== extended && operands[0]?.type !== extended) return false;
  const converts = isCast(opcode) && opcode !== 'bitcast';
  return converts || isFloatBinary(opcode) || opcode === 'fcmp' || intrinsicName(instruction) === 'sqrt';
}

export function lowerOnFloatStack(instruction: Instruction, l: Lowering): Parts {
  const { opcode, type, predicate, call } = instruction;
  const operands = call ? instruction.args : instruction.operands;
  for (const operand of operands.toReversed()) push(l, operand.type, l.parts(operand));
  if (opcode === 'fcmp') return [l.g.effect('fstack.fcmp', mt.i32, [], { predicate })];
  if (!isCast(opcode)) l.g.effect(`fstack.${call ? 'sqrt' : opcode}` as Operation, mt.void, []);
  return pop(l, type);
}

export function isOnResultStack(l: Lowering, reg: Reg): boolean {
  return l.target.abi.resultStack?.includes(reg) === true;
}

/** The carrier of an `x86_fp80` is a vector. */
const resultType = (part: MachineType): Type => (part.isVector ? extended : part === mt.f32 ? f32 : f64);

export function pushResult(l: Lowering, part: Node): void {
  push(l, resultType(part.type), part.type.isVector ? [0, 1].map((lane) => extractLane(l.g, part, lane)) : [part]);
}

/** It is popped even if nothing uses it. */
export function popResult(l: Lowering, type: MachineType): Node {
  const parts = pop(l, resultType(type));
  return type.isVector ? l.g.op('build', type, parts) : parts[0];
}
