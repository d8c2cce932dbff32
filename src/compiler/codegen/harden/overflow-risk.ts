/** Which functions get a stack protector, and which of their variables could overflow. The rules are LLVM's. */
import type { DataLayout } from '../../ir/data-layout';
import { isLifetimeMarker } from '../../ir/effects';
import type { IrFunction } from '../../ir/function';
import { gepOffset } from '../../ir/gep';
import { protectedBufferBytes, stackProtectorOf } from '../../ir/protections';
import { i8, type Type } from '../../ir/types';
import type { Instruction } from '../../ir/values';

/** In the order of their places in the frame, from low addresses. */
export const Risk = { none: 0, addressTaken: 1, smallArray: 2, largeArray: 3, guard: 4 } as const;

/** The allocas at risk, or undefined if the function needs no guard. */
export function overflowRisks(fn: IrFunction): Map<Instruction, number> | undefined {
  const level = stackProtectorOf(fn);
  if (!level) return undefined;
  const { layout } = fn.module;
  const isStrong = level !== 'ssp';
  const bufferBytes = protectedBufferBytes(fn);
  const ofArray = (size: number) => (size >= bufferBytes ? Risk.largeArray : isStrong ? Risk.smallArray : Risk.none);

  const known = new Map<Type, number>();
  const ofType = (type: Type): number => {
    if (type.kind === 'array') return isStrong || type.element === i8 ? ofArray(layout.allocSize(type)) : Risk.none;
    if (type.kind !== 'struct') return Risk.none;
    if (!known.has(type))
      known.set(
        type,
        type.fields.reduce((most, field) => Math.max(most, ofType(field)), 0),
      );
    return known.get(type) as number;
  };

  const risks = new Map<Instruction, number>();
  for (const alloca of fn.findAll('alloca')) {
    const [operand] = alloca.operands;
    const count = !operand ? 1 : operand.kind === 'int' ? Number(operand.bits) : Number.POSITIVE_INFINITY;
    let risk = count === 1 ? ofType(alloca.elementType as Type) : ofArray(count);
    if (!risk && isStrong && isAddressTaken(alloca, layout)) risk = Risk.addressTaken;
    if (risk) risks.set(alloca, risk);
  }
  return level === 'sspreq' || risks.size > 0 ? risks : undefined;
}

/** Whether the address gets away, or is used in a way that is not plainly within the variable. */
function isAddressTaken(alloca: Instruction, layout: DataLayout): boolean {
  // For each pointer into the variable, the bytes from there to its end.
  const room = new Map([[alloca, layout.allocSize(alloca.elementType as Type)]]);
  for (const [pointer, bytes] of room) {
    for (const user of pointer.users()) {
      const { opcode, operands } = user;
      let left = bytes;
      if (opcode === 'load' || opcode === 'store' || opcode === 'atomicrmw' || opcode === 'cmpxchg') {
        const value = opcode === 'load' ? user : operands[opcode === 'store' ? 0 : operands.length - 1];
        if (value === pointer || layout.storeSize(value.type) > bytes) return true;
        continue;
      }
      if (opcode === 'ret' || isLifetimeMarker(user)) continue;
      if (opcode === 'getelementptr') {
        const { offset, terms } = gepOffset(user, layout);
        if (terms.length > 0 || offset < 0n || offset >= bytes) return true;
        left -= Number(offset);
      } else if (!['bitcast', 'addrspacecast', 'select', 'phi'].includes(opcode)) return true;
      // Two ways to one pointer with different offsets may be a loop that walks off the end.
      if ((room.get(user) ?? left) !== left) return true;
      room.set(user, left);
    }
  }
  return false;
}
