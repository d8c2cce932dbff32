/**
 * What has an address lies on a stack in memory: outgoing unnamed arguments at the bottom, then the locals. A function
 * that calls nothing leaves the stack pointer alone.
 */
import { type Address, address, type MachineInstruction, machine, type Slot } from '../../codegen/machine';
import type { Reg } from '../../codegen/registers';
import type { FrameHooks, FrameNeeds, FramePlan } from '../../codegen/target';
import { alignTo } from '../../ir/data-layout';
import { checkFrameReach } from '../frame-limit';
import { classes, type ValueType } from './registers';
import { addressOfSlot, readStackPointer, writeStackPointer } from './rows/control';
import { constant, copy, op } from './rows/values';

const STACK_ALIGN = 16;

function plan({ fn, localBytes, localAlign, makesCalls }: FrameNeeds): FramePlan {
  const align = Math.max(localAlign, STACK_ALIGN);
  const localsOffset = alignTo(fn.outgoingBytes, align);
  const bytes = alignTo(localsOffset + localBytes, STACK_ALIGN);
  checkFrameReach(bytes);
  const fresh = (): Reg => fn.newRegister(classes.i32);
  const withConstant = (name: string, to: Reg, from: Reg, value: number): MachineInstruction[] => {
    const number = fresh();
    return [machine(constant('i32'), number, value), machine(op(name), to, from, number)];
  };
  const [entry, lowered, aligned] = [fresh(), fresh(), fresh()];
  const base = align > STACK_ALIGN ? aligned : lowered;
  const movesPointer = fn.hasDynamicAllocas || (bytes > 0 && makesCalls);
  return {
    prologue:
      bytes === 0 && !movesPointer
        ? []
        : [
            machine(readStackPointer, entry),
            ...withConstant('i32.sub', lowered, entry, bytes),
            ...(base === aligned ? withConstant('i32.and', aligned, lowered, -align) : []),
            ...(movesPointer ? [machine(writeStackPointer, base)] : []),
          ],
    epilogue: () => (movesPointer ? [machine(writeStackPointer, entry)] : []),
    probe: () => undefined,
    resolve(instruction, operand) {
      const { slot, offset: within } = instruction.operands[operand] as Address & { slot: Slot };
      const top = slot.area === 'outgoing' && fn.hasDynamicAllocas ? fresh() : base;
      const offset = (slot.area === 'local' ? localsOffset : 0) + slot.offset + within;
      const before = top === base ? [] : [machine(readStackPointer, top)];
      if (instruction.row === addressOfSlot)
        return [...before, ...withConstant('i32.add', instruction.operands[0] as Reg, top, offset)];
      instruction.operands[operand] = address({ base: top, offset });
      return [...before, instruction];
    },
  };
}

export const frameHooks: FrameHooks = {
  copy: (to, from, { name }) => [machine(copy(name as ValueType), to, from)],
  spill: (reg, { name }, slot) => [machine(op(`${name}.store`), slot, reg)],
  reload: (reg, { name }, slot) => [machine(op(`${name}.load`), reg, slot)],
  reserved: () => [],
  plan,
};
