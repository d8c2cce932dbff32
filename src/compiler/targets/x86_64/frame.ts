/**
 * Stack frames. From high addresses to low: incoming arguments, the return address, saved registers, locals, dynamic
 * allocas, and outgoing arguments.
 *
 * A leaf keeps small frames in the red zone, below the stack pointer. %rbp is a frame pointer only where the stack
 * pointer moves by an unknown amount: for dynamic allocas, or to align locals or arguments beyond 16 bytes. With both,
 * %rbx points to the locals.
 */
import { type Address, address, type MachineFunction, type MachineInstruction, machine } from '../../codegen/machine';
import type { Reg, RegisterClass } from '../../codegen/registers';
import type { FrameHooks, FrameNeeds, FramePlan } from '../../codegen/target';
import { alignTo } from '../../ir/data-layout';
import { checkFrameReach } from '../frame-limit';
import { R15, RBP, RSP, type Size } from './registers';
import { inMemory } from './rows/family';
import { add, and, lea, sub } from './rows/integer';
import { load, mov, movzx, pop, push, store } from './rows/moves';
import type { Encoding } from './rows/vector-family';
import { type Access, aligned, movaps, scalarAccess, unaligned } from './rows/vector-moves';

const STACK_ALIGN = 16;
const RED_ZONE_BYTES = 128;

/** `%r15` points at the locals where neither of the others can. No instruction needs it, as `cmpxchg16b` needs `%rbx`. */
function reserved({ isOverAligned, hasDynamicAllocas }: MachineFunction): Reg[] {
  if (isOverAligned && hasDynamicAllocas) return [RBP, R15];
  return isOverAligned || hasDynamicAllocas ? [RBP] : [];
}

function plan({ fn, localBytes, localAlign, savedRegisters, makesCalls }: FrameNeeds): FramePlan {
  const isDynamic = fn.hasDynamicAllocas;
  const realigns = localAlign > STACK_ALIGN;
  const hasFramePointer = realigns || isDynamic;
  const saved = realigns && isDynamic ? savedRegisters.concat(R15) : savedRegisters;
  const pushedBytes = 8 * (saved.length + (hasFramePointer ? 1 : 0));

  const localsOffset = alignTo(fn.outgoingBytes, realigns ? localAlign : STACK_ALIGN);
  const needsAlignment = makesCalls || isDynamic || (localBytes > 0 && localAlign > 8);
  const aboveFrame = 8 + pushedBytes;
  const frameBytes = alignTo(aboveFrame + localsOffset + localBytes, needsAlignment ? STACK_ALIGN : 8) - aboveFrame;
  checkFrameReach(frameBytes);
  const redZoneBytes = makesCalls || hasFramePointer || !fn.mayUseRedZone ? 0 : Math.min(frameBytes, RED_ZONE_BYTES);
  const adjustment = frameBytes - redZoneBytes;

  const prologue = [
    ...(hasFramePointer ? [machine(push, RBP), machine(mov(8), RBP, RSP)] : []),
    ...saved.map((reg) => machine(push, reg)),
    ...(adjustment > 0 ? [machine(sub.immediate(8), RSP, RSP, adjustment)] : []),
    ...(realigns ? [machine(and.immediate(8), RSP, RSP, -localAlign)] : []),
    ...(realigns && isDynamic ? [machine(mov(8), R15, RSP)] : []),
  ];

  function dropFrame(): MachineInstruction[] {
    if (!hasFramePointer) return adjustment > 0 ? [machine(add.immediate(8), RSP, RSP, adjustment)] : [];
    if (saved.length === 0) return [machine(mov(8), RSP, RBP)];
    return [machine(lea(8), RSP, address({ base: RBP, offset: -8 * saved.length }))];
  }

  function locals(): [Reg, number] {
    if (!isDynamic) return [RSP, localsOffset - redZoneBytes];
    return realigns ? [R15, localsOffset] : [RBP, localsOffset - frameBytes - 8 * saved.length];
  }

  const areas = {
    local: locals(),
    incoming: hasFramePointer ? [RBP, 16] : [RSP, adjustment + aboveFrame],
    outgoing: [RSP, 0],
  };

  return {
    prologue,
    epilogue() {
      const restored = saved.toReversed().concat(hasFramePointer ? [RBP] : []);
      return dropFrame().concat(restored.map((reg) => machine(pop, reg)));
    },
    resolve(instruction, operand) {
      const { slot, ...rest } = instruction.operands[operand] as Address;
      if (slot) {
        const [base, start] = areas[slot.area];
        const offset = start + slot.offset + rest.offset;
        checkFrameReach(offset);
        instruction.operands[operand] = address({ ...rest, base, offset });
      }
      return [instruction];
    },
  };
}

/** A spill slot is aligned to 16 bytes at most. */
function vectorAccess({ bytes }: RegisterClass): Access {
  if (bytes < 16) return scalarAccess[bytes];
  return bytes === 16 ? aligned.float : unaligned.float;
}

/** `narrow` is the encoding of the target's 128-bit instructions. */
export function frameHooks(narrow: Encoding): FrameHooks {
  const encodingFor = ({ bytes }: RegisterClass): Encoding => (bytes === 32 ? 'vex256' : narrow);
  const isGeneral = ({ file }: RegisterClass): boolean => file === 'general';
  return {
    copy(to, from, registers) {
      const row = isGeneral(registers) ? mov(registers.bytes === 8 ? 8 : 4) : movaps(encodingFor(registers));
      return [machine(row, to, from)];
    },
    spill(reg, registers, slot) {
      if (isGeneral(registers)) return [machine(store(registers.bytes as Size), reg, slot)];
      return [machine(vectorAccess(registers).store(encodingFor(registers)), reg, slot)];
    },
    reload(reg, registers, slot) {
      if (!isGeneral(registers)) return [machine(vectorAccess(registers).load(encodingFor(registers)), reg, slot)];
      const size = registers.bytes as Size;
      return [machine(size < 4 ? inMemory(movzx(size)) : load(size), reg, slot)];
    },
    reserved,
    plan,
  };
}
