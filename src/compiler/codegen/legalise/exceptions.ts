/** Landing pads: what they receive from the unwinder, and what they ask of the personality. */
import { constantMember, isZero } from '../../ir/constants';
import { clausesOf, isCleanup, landingPadOf } from '../../ir/exceptions';
import { range } from '../../ir/lists';
import { type GlobalValue, isGlobal } from '../../ir/module';
import type { ArrayType } from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';
import { CompileError } from '../compile-error';
import type { Action, Handler } from '../machine';
import { mt } from '../machine-types';
import type { Lowering } from './lowering';

/** These keep their tables in another form than the Itanium ABI's. */
const OTHER_TABLES = /_personality_sj0$|^__gxx_wasm_personality|^__(CxxFrameHandler|C_specific_handler)/;

/** The number by which the personality tells a pad that this type was caught. */
function typeId(type: Value | undefined, at: Instruction, { machine }: Lowering): number {
  const global = type && isGlobal(type) ? type : undefined;
  if (!global && !(type && isZero(type)))
    throw new CompileError(at.origin, 'Exception handling needs each type to be a global or null.');
  const { caughtTypes } = machine;
  return caughtTypes.indexOf(global) + 1 || caughtTypes.push(global);
}

function actionsOf(pad: Instruction, l: Lowering): Action[] {
  const actions = clausesOf(pad).map(({ kind, operand }): Action => {
    if (kind === 'catch') return typeId(operand, pad, l);
    return range((operand.type as ArrayType).length).map((index) => typeId(constantMember(operand, index), pad, l));
  });
  return isCleanup(pad) && actions.length > 0 ? [...actions, 0] : actions;
}

function personalityOf({ block, origin }: Instruction): GlobalValue {
  const { personality } = block.parent;
  if (!personality || !isGlobal(personality))
    throw new CompileError(origin, 'Exception handling needs a personality that is a function.');
  if (OTHER_TABLES.test(personality.name))
    throw new CompileError(origin, `Exception handling with the personality @${personality.name} is not supported.`);
  return personality;
}

export function handlerOf(invoke: Instruction, l: Lowering): Handler {
  const [, block] = invoke.targets;
  l.machine.personality = personalityOf(invoke);
  return { pad: l.blocks[block.id], actions: actionsOf(landingPadOf(block) as Instruction, l) };
}

export function lowerLandingPad(pad: Instruction, l: Lowering): void {
  const { g, target } = l;
  g.origin = pad.origin;
  const registers = target.abi.exceptionRegisters;
  if (!registers) throw new CompileError(pad.origin, `Exception handling is not supported on ${target.title}.`);
  const types = l.partTypes(pad.type);
  if (types.length > registers.length || types.some(({ isFloat, isVector }) => isFloat || isVector))
    throw new CompileError(pad.origin, `Exception handling gives a pointer and an integer, not ${pad.type.text}.`);
  l.define(
    pad,
    types.map((type, index) => g.append('register', type, [], { reg: registers[index] })),
  );
}

/** `llvm.eh.typeid.for`. */
export function lowerTypeId(call: Instruction, l: Lowering): void {
  l.define(call, [l.g.constant(mt.i32, typeId(call.operands[0], call, l))]);
}
