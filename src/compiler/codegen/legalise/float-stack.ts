/**
 * A stack of float registers, as the x87 has. It carries some results, and computes with `x86_fp80`. It needs no
 * allocation: a result stays there only for a user that comes next, and other values come and go through memory.
 */
import { isSimpleAccess, mayWriteMemory } from '../../ir/effects';
import { intrinsicName } from '../../ir/intrinsics';
import { type FloatPredicate, isCast, isFloatBinary, swapPredicate } from '../../ir/opcodes';
import { f32, f64, floatTypes, type Type } from '../../ir/types';
import { asOpcode, type Instruction, type Value } from '../../ir/values';
import type { Node } from '../generic/node';
import type { Operation } from '../generic/operations';
import type { Slot } from '../machine';
import { type MachineType, mt } from '../machine-types';
import type { Reg } from '../registers';
import type { Parts } from './forms';
import type { Lowering } from './lowering';
import { type Access, loadValue, storeValue } from './memory';
import { joinQuadword, splitQuadword } from './quadwords';

const extended = floatTypes.x86_fp80;
/** How many instructions may lie between a value and a user that takes it where it is. */
const MAX_DISTANCE = 12;

const accessTo = (l: Lowering, slot: Slot): Access => ({ pointer: l.slotAddress(slot), align: slot.align });

function move(l: Lowering, op: 'fstack.push' | 'fstack.pop', type: Type, pointer: Node): void {
  l.g.effect(op, mt.void, [pointer], { bytes: l.bitsOf(type) / 8, signed: type.kind === 'int' });
}

export function pushFloat(l: Lowering, type: Type, parts: Parts): void {
  const home = type === extended ? l.floatHomes.get(parts[0]) : undefined;
  let slot = home?.high === parts[1] ? home?.slot : undefined;
  if (!slot) {
    l.floatSlot ??= l.machine.newSlot(16, 16);
    slot = l.floatSlot;
    storeValue(l, type, parts, accessTo(l, slot));
  }
  move(l, 'fstack.push', type, l.slotAddress(slot));
}

/** Notes that `slot` holds the value for good, if it is an `x86_fp80`. */
export function noteFloatHome(l: Lowering, type: Type, [low, high]: Parts, slot: Slot): void {
  if (type === extended) l.floatHomes.set(low, { high, slot });
}

export function popFloat(l: Lowering, type: Type): Parts {
  const slot = l.machine.newSlot(l.layout.allocSize(type), l.layout.alignOf(type));
  move(l, 'fstack.pop', type, l.slotAddress(slot));
  const parts = loadValue(l, type, accessTo(l, slot));
  noteFloatHome(l, type, parts, slot);
  return parts;
}

/** Arithmetic, `sqrt`, a compare, or a conversion to or from `float`, `double` or a signed `i64`. */
function usesFloatStack(instruction: Instruction): boolean {
  const { opcode, type, operands } = instruction;
  if (type !== extended && operands[0]?.type !== extended) return false;
  const converts = isCast(opcode) && opcode !== 'bitcast';
  return converts || isFloatBinary(opcode) || opcode === 'fcmp' || intrinsicName(instruction) === 'sqrt';
}

/** Whether `last` soon follows `first`, with only instructions between them that pass `test`. */
function follows(first: Instruction, last: Instruction, test: (between: Instruction) => boolean): boolean {
  let at = first.next;
  for (let left = MAX_DISTANCE; at && at !== last && left > 0 && test(at); left--) at = at.next;
  return at === last;
}

function staysOnStack(value: Value): boolean {
  if (value.kind !== 'instruction' || value.type !== extended || !value.hasOneUse || !usesFloatStack(value))
    return false;
  const [user] = value.users();
  const isTaken = usesFloatStack(user) || (user.opcode === 'store' && isSimpleAccess(user));
  return isTaken && follows(value, user, (between) => !between.call && !between.atomic && !usesFloatStack(between));
}

function pushOperand(l: Lowering, value: Value, user: Instruction): void {
  const load = asOpcode(value, 'load');
  const isInMemory = load && isSimpleAccess(load) && follows(load, user, (between) => !mayWriteMemory(between));
  if (isInMemory) move(l, 'fstack.push', value.type, l.node(load.operands[0]));
  else pushFloat(l, value.type, l.parts(value));
}

/** Gives undefined for an instruction that does not use the stack. A result that stays there has no parts. */
export function lowerOnFloatStack(instruction: Instruction, l: Lowering): Parts | undefined {
  const { opcode, type, call } = instruction;
  if (opcode === 'store' && staysOnStack(instruction.operands[0])) {
    move(l, 'fstack.pop', extended, l.node(instruction.operands[1]));
    return [];
  }
  if (!usesFloatStack(instruction)) return undefined;
  const operands = call ? instruction.args : instruction.operands;
  for (const operand of operands.toReversed()) if (!staysOnStack(operand)) pushOperand(l, operand, instruction);
  const isReversed = operands.length === 2 && staysOnStack(operands[0]);
  if (opcode === 'fcmp') {
    const predicate = instruction.predicate as FloatPredicate;
    return [l.g.effect('fstack.fcmp', mt.i32, [], { predicate: isReversed ? swapPredicate(predicate) : predicate })];
  }
  if (isReversed && (opcode === 'fsub' || opcode === 'fdiv')) l.g.effect('fstack.swap', mt.void, []);
  if (!isCast(opcode)) l.g.effect(`fstack.${call ? 'sqrt' : opcode}` as Operation, mt.void, []);
  return staysOnStack(instruction) ? [] : popFloat(l, type);
}

export function isOnResultStack(l: Lowering, reg: Reg): boolean {
  return l.target.abi.resultStack?.includes(reg) === true;
}

/** The carrier of an `x86_fp80` is a vector. */
const resultType = (part: MachineType): Type => (part.isVector ? extended : part === mt.f32 ? f32 : f64);

export function pushResult(l: Lowering, part: Node): void {
  pushFloat(l, resultType(part.type), part.type.isVector ? splitQuadword(l, part) : [part]);
}

/** It is popped even if nothing uses it. */
export function popResult(l: Lowering, type: MachineType): Node {
  const parts = popFloat(l, resultType(type));
  return type.isVector ? joinQuadword(l, parts) : parts[0];
}
