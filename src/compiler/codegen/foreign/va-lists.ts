/**
 * A `va_list` of another ABI. Front ends spell `va_arg` out as code that reads the list's fields, so the list's form
 * is part of the IR. There are two ways to honour it:
 *
 * - A local list that only intrinsics and `va_arg` touch becomes the target's own.
 * - Where the target has all unnamed arguments in one run of memory, a foreign list is made to point there, and to say
 *   that its registers are used up.
 */
import { allocaSize } from '../../analysis/dereferenceable';
import { Builder } from '../../ir/builder';
import { booleanConstant, intConstant, isZero } from '../../ir/constants';
import { isLifetimeMarker } from '../../ir/effects';
import type { IrFunction } from '../../ir/function';
import { intrinsicName } from '../../ir/intrinsics';
import { nameOf } from '../../ir/printer';
import { type VaList, vaListOf, vaListOfTriple } from '../../ir/triple';
import { arrayType, i8, i32, i64, ptr, voidType } from '../../ir/types';
import { asOpcode, type Instruction, type Value } from '../../ir/values';
import { CompileError } from '../compile-error';
import type { Target } from '../target';

/** The C library's functions that take a list, as their last argument. */
const TAKES_LIST = /^(__\w+_|__)?v\w*(printf|scanf|syslog|warnx?|errx?)(_chk)?$/;

function operationOf(instruction: Instruction): string | undefined {
  const name = instruction.opcode === 'va_arg' ? 'va_arg' : intrinsicName(instruction);
  return name?.startsWith('va_') ? name : undefined;
}

function isLibraryCall({ call, callee }: Instruction): boolean {
  return call !== undefined && callee.kind === 'function' && callee.isDeclaration && TAKES_LIST.test(callee.name);
}

function isSameAddress({ opcode, operands }: Instruction): boolean {
  const isNothing = (index: Value): boolean => index.kind === 'int' && isZero(index);
  return opcode === 'bitcast' || (opcode === 'getelementptr' && operands.slice(1).every(isNothing));
}

function objectOf(list: Value): Value {
  let object = list;
  while (object.kind === 'instruction' && isSameAddress(object)) [object] = object.operands;
  return object;
}

function usersOf(list: Instruction): Instruction[] {
  return list.users().flatMap((user) => (isSameAddress(user) ? usersOf(user) : user));
}

const listsOf = (user: Instruction): readonly Value[] => (user.opcode === 'va_arg' ? user.operands : user.args);

/** The allocas of `list` and of the lists that it is copied to or from, if no code looks into any of them. */
function closedGroup(list: Value, foreign: VaList | undefined): Instruction[] | undefined {
  const group = new Set([objectOf(list)]);
  for (const member of group) {
    const alloca = asOpcode(member, 'alloca');
    if (!alloca) return undefined;
    for (const user of usersOf(alloca)) {
      // Only System V hands the library the address of the list itself.
      const isHandedOver =
        foreign?.family === 'System V' && isLibraryCall(user) && objectOf(user.args.at(-1) as Value) === alloca;
      if (operationOf(user)) for (const other of listsOf(user)) group.add(objectOf(other));
      else if (!isLifetimeMarker(user) && !isHandedOver) return undefined;
    }
  }
  return [...group] as Instruction[];
}

/** Why a foreign list that points at the target's arguments would not do. Any function that it may reach counts. */
function obstacleTo(start: Instruction, isExchangeable: boolean): string | undefined {
  const list = asOpcode(objectOf(start.operands[0]), 'alloca');
  const isPlain = (user: Instruction): boolean =>
    user.opcode === 'store' ? objectOf(user.operands[0]) !== list : !user.call || intrinsicName(user) !== undefined;
  const escapes = list ? usersOf(list).filter((user) => !isPlain(user)) : [start];
  const outside = escapes.find(({ call, callee }) => call && (callee.kind !== 'function' || callee.isDeclaration));
  if (outside && !isExchangeable) return 'other code is given it';

  const isCopiedOut = list && usersOf(list).some((user) => /^(memcpy|va_copy)$/.test(intrinsicName(user) ?? ''));
  const readers = new Set([start.block.parent]);
  for (const reader of readers) {
    for (const instruction of reader.instructions()) {
      const { opcode, callee } = instruction;
      if (opcode === 'inttoptr' || intrinsicName(instruction) === 'ptrmask')
        return 'the two align arguments differently';
      if (isLibraryCall(instruction) && !isExchangeable) return `${nameOf(callee)} may be given it`;
      if (instruction.call && callee.kind === 'function' && (escapes.length > 0 || isCopiedOut)) readers.add(callee);
    }
  }
  return undefined;
}

function makeNative(alloca: Instruction, native: VaList, target: Target): void {
  const { vaListBytes } = target.abi;
  alloca.align = Math.max(alloca.align, 8);
  if ((allocaSize(alloca, alloca.block.parent.module.layout) ?? vaListBytes) < vaListBytes) {
    alloca.elementType = arrayType(i8, vaListBytes);
  }
  if (native.family !== 'pointer') return;
  for (const call of usersOf(alloca).filter(isLibraryCall))
    call.setOperand(call.args.length - 1, Builder.before(call).load(ptr, alloca, 8));
}

function startForeignList(start: Instruction, { areaField, counters }: VaList): void {
  const b = Builder.after(start);
  const [list] = start.operands;
  if (areaField !== 0) b.store(b.load(ptr, list, 8), b.offset(list, areaField), 8);
  for (const { offset, value } of counters) b.store(intConstant(i32, value), b.offset(list, offset), 4);
}

/** POWER gives a vector 16 bytes, where the others give a short one 8. */
function passesShortVector({ call, callee, args }: Instruction): boolean {
  if (!call?.type.variadic || (callee.kind === 'function' && callee.isDeclaration)) return false;
  const isShort = ({ type }: Value): boolean => {
    const member = type.kind === 'array' ? type.element : type;
    return member.kind === 'vector' && member.element.kind !== 'pointer' && member.lanes * member.element.bits < 128;
  };
  return args.slice(call.type.parameters.length).some(isShort);
}

export function adaptVaLists(fn: IrFunction, target: Target): void {
  const users = fn.filter(
    (user) =>
      user.opcode === 'va_arg' ||
      (user.call !== undefined && (operationOf(user) !== undefined || passesShortVector(user))),
  );
  if (users.length === 0) return;
  const { module } = fn;
  const native = vaListOfTriple(target.triple) as VaList;
  const foreign =
    !module.layout.bigEndian && module.layout.pointerBits() === target.pointerBits
      ? vaListOf(module, target.triple)
      : undefined;
  const isNative = foreign === native;
  const isExchangeable = foreign?.family === native.family;
  const refuse = (at: Instruction, reason: string): never => {
    const maker = module.triple ?? 'another machine';
    throw new CompileError(
      at.origin,
      `This IR has the va_list of ${maker}, which is not that of ${target.name}, and ${reason}.`,
    );
  };

  const closed = new Set<Instruction>();
  for (const user of users) {
    const operation = operationOf(user);
    const group = operation && closedGroup(user.operands[0], isNative ? undefined : foreign);
    if (group) for (const alloca of group) closed.add(alloca);
    else if (isNative || operation === 'va_end') continue;
    else if (!operation) {
      if (native.family === 'pointer') refuse(user, 'the two pass a short vector differently');
    } else if (!foreign || (operation === 'va_start' && native.family !== 'pointer'))
      refuse(user, 'its code reads the list or hands it on');
    else if (operation === 'va_start') {
      const obstacle = obstacleTo(user, isExchangeable);
      if (obstacle) refuse(user, obstacle);
      startForeignList(user, foreign);
    } else if (operation === 'va_copy') {
      const size = intConstant(i64, foreign.bytes ?? 8);
      Builder.before(user).intrinsic('memcpy', voidType, [...user.args, size, booleanConstant(false)]);
      user.erase();
    } else if (!isExchangeable) refuse(user, 'other code has a hand in this list');
  }
  for (const alloca of closed) makeNative(alloca, native, target);
}
