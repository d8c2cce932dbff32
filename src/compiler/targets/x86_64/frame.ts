/**
 * Stack frames. From high addresses to low: incoming arguments, the return address, saved registers, locals, dynamic
 * allocas, and outgoing arguments.
 *
 * A leaf keeps small frames in the red zone, below the stack pointer. %rbp is a frame pointer if asked for, or where the stack
 * pointer moves by an unknown amount: for dynamic allocas, or to align locals or arguments beyond 16 bytes. With both,
 * %r15 points to the locals.
 */

import { hasCall } from '../../codegen/control-flow';
import type { Code } from '../../codegen/finish/splice';
import { frameAt, noting, restored, savedAt, type UnwindNote } from '../../codegen/finish/unwind';
import { type Address, address, type MachineFunction, type MachineInstruction, machine } from '../../codegen/machine';
import type { Reg, RegisterClass } from '../../codegen/registers';
import type { FrameHooks, FrameNeeds, FramePlan } from '../../codegen/target';
import { alignTo } from '../../ir/data-layout';
import { checkFrameReach } from '../frame-limit';
import { GPR, MASK, R11, R15, RAX, RBP, RBX, RSP, type Size } from './registers';
import { copyMask, loadMask, storeMask } from './rows/avx512/masks';
import { jcc } from './rows/control';
import { inMemory } from './rows/family';
import { add, and, cmp, lea, neg, sub, test } from './rows/integer';
import { allocateStack, load, mov, movzx, pop, push, store } from './rows/moves';
import type { Encoding } from './rows/vector-family';
import { type Access, aligned, movaps, scalarAccess, unaligned } from './rows/vector-moves';

const STACK_ALIGN = 16;
const RED_ZONE_BYTES = 128;
/** From this many pages on, a loop probes them. */
const UNROLLED_PROBES = 8;

/** `%r15` points at the locals where neither of the others can. No instruction needs it, as `cmpxchg16b` needs `%rbx`. */
function reserved(fn: MachineFunction): Reg[] {
  const { framePointer, distrustsAlignment } = fn.requests;
  const mayRealign = fn.isOverAligned || distrustsAlignment;
  if (mayRealign && fn.hasDynamicAllocas) return [RBP, R15];
  const isAskedFor = framePointer === 'non-leaf-no-reserve' ? fn.blocks.some(hasCall) : framePointer !== 'none';
  return mayRealign || fn.hasDynamicAllocas || isAskedFor ? [RBP] : [];
}

function plan({ fn, localBytes, localAlign, savedRegisters, makesCalls, keepsFramePointer }: FrameNeeds): FramePlan {
  const isDynamic = fn.hasDynamicAllocas;
  const realigns = localAlign > STACK_ALIGN || fn.requests.distrustsAlignment === true;
  const align = Math.max(localAlign, STACK_ALIGN);
  const hasFramePointer = realigns || isDynamic || keepsFramePointer;
  // For a loop of probes. A variadic `coldcc` function has no register to spare, and must save one.
  const scratch = [R11, RAX].find((reg) => !fn.liveIn.includes(reg)) ?? RBX;
  const borrowed = [
    ...(realigns && isDynamic ? [R15] : []),
    ...(scratch === RBX && fn.requests.probeInterval ? [RBX] : []),
  ];
  const saved = [...new Set([...savedRegisters, ...borrowed])];
  const pushed = hasFramePointer ? [RBP, ...saved] : saved;

  const localsOffset = alignTo(fn.outgoingBytes, align);
  const needsAlignment = makesCalls || isDynamic || (localBytes > 0 && localAlign > 8);
  const aboveFrame = 8 + 8 * pushed.length;
  const frameBytes = alignTo(aboveFrame + localsOffset + localBytes, needsAlignment ? STACK_ALIGN : 8) - aboveFrame;
  checkFrameReach(frameBytes);
  const { probeInterval = Number.POSITIVE_INFINITY } = fn.requests;
  const needsProbes = frameBytes + (realigns ? align : 0) >= probeInterval;
  const usesRedZone = fn.mayUseRedZone && !makesCalls && !realigns && !isDynamic && !needsProbes;
  const redZoneBytes = usesRedZone ? Math.min(frameBytes, RED_ZONE_BYTES) : 0;
  const adjustment = frameBytes - redZoneBytes;

  /** The stack pointer is this far below the caller's. With a frame pointer, the tables need not know. */
  const depthIs = (bytes: number): UnwindNote[] => (hasFramePointer ? [] : [frameAt(RSP, bytes)]);
  const grow = (bytes: number, depth: number) => noting(machine(sub.immediate(8), RSP, RSP, bytes), ...depthIs(depth));

  function saveRegisters(): MachineInstruction[] {
    return pushed.flatMap((reg, index) => {
      const depth = 16 + 8 * index;
      const save = noting(machine(push, reg), savedAt(GPR[8].spell(reg), -depth), ...depthIs(depth));
      if (index > 0 || !hasFramePointer) return save;
      return [noting(save, frameAt(RSP, depth)), noting(machine(mov(8), RBP, RSP), frameAt(RBP, depth))];
    });
  }

  function allocate(): Code {
    const depth = aboveFrame + adjustment;
    if (needsProbes && (realigns || adjustment >= UNROLLED_PROBES * probeInterval)) {
      const limit = machine(lea(8), scratch, address({ base: RSP, offset: -adjustment }));
      return [
        hasFramePointer ? limit : noting(limit, frameAt(scratch, depth)),
        ...(realigns ? [machine(and.immediate(8), scratch, scratch, -align)] : []),
        ...descendTo(scratch, fn, depthIs(depth)),
      ];
    }
    const code: Code = [];
    let rest = adjustment;
    for (; rest >= probeInterval; rest -= probeInterval)
      code.push(grow(probeInterval, depth - rest + probeInterval), touchStack());
    if (rest > 0) code.push(grow(rest, depth));
    if (realigns) code.push(machine(and.immediate(8), RSP, RSP, -align));
    return code;
  }

  function dropFrame(): MachineInstruction[] {
    if (!realigns && !isDynamic) {
      return adjustment > 0 ? [noting(machine(add.immediate(8), RSP, RSP, adjustment), ...depthIs(aboveFrame))] : [];
    }
    if (saved.length === 0) return [machine(mov(8), RSP, RBP)];
    return [machine(lea(8), RSP, address({ base: RBP, offset: -8 * saved.length }))];
  }

  function restoreRegisters(): MachineInstruction[] {
    const restore = (reg: Reg, index: number) =>
      noting(
        machine(pop, reg),
        restored(GPR[8].spell(reg)),
        ...(index === 0 ? [frameAt(RSP, 8)] : depthIs(8 + 8 * index)),
      );
    return pushed.map(restore).reverse();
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
    prologue: [...saveRegisters(), ...allocate(), ...(realigns && isDynamic ? [machine(mov(8), R15, RSP)] : [])],
    epilogue: () => [...dropFrame(), ...restoreRegisters()],
    probe({ row, operands }) {
      if (row !== allocateStack) return undefined;
      const [result, size, offset] = operands as number[];
      return [
        ...(result === size ? [] : [machine(mov(8), result, size)]),
        machine(neg(8), result, result),
        machine(add.register(8), result, result, RSP),
        ...descendTo(result, fn, []),
        machine(lea(8), result, address({ base: RSP, offset })),
      ];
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

const touchStack = (): MachineInstruction => machine(inMemory(test.register(8)), RSP, address({ base: RSP }));

/** Moves the stack pointer down to `limit`, touching each page on the way. `notes` hold once it is there. */
function descendTo(limit: Reg, fn: MachineFunction, notes: readonly UnwindNote[]): Code {
  const loop = fn.newBlock('probe');
  return [
    loop,
    touchStack(),
    machine(sub.immediate(8), RSP, RSP, fn.requests.probeInterval as number),
    machine(cmp.register(8), RSP, limit),
    machine(jcc('a'), loop),
    fn.newBlock(''),
    noting(machine(mov(8), RSP, limit), ...notes),
    touchStack(),
  ];
}

/** A spill slot is aligned to 16 bytes at most. */
function vectorAccess({ bytes }: RegisterClass): Access {
  if (bytes < 16) return scalarAccess[bytes];
  return bytes === 16 ? aligned.float : unaligned.float;
}

/** `narrow` is the encoding of the target's 128-bit instructions. */
export function frameHooks(narrow: Encoding): FrameHooks {
  const encodingFor = ({ bytes }: RegisterClass): Encoding =>
    bytes === 64 ? 'evex512' : bytes === 32 ? 'vex256' : narrow;
  const isGeneral = ({ file }: RegisterClass): boolean => file === 'general';
  return {
    copy(to, from, registers) {
      if (registers.file === MASK.file) return [machine(copyMask, to, from)];
      const row = isGeneral(registers) ? mov(registers.bytes === 8 ? 8 : 4) : movaps(encodingFor(registers));
      return [machine(row, to, from)];
    },
    spill(reg, registers, slot) {
      if (registers.file === MASK.file) return [machine(storeMask(64), reg, slot)];
      if (isGeneral(registers)) return [machine(store(registers.bytes as Size), reg, slot)];
      return [machine(vectorAccess(registers).store(encodingFor(registers)), reg, slot)];
    },
    reload(reg, registers, slot) {
      if (registers.file === MASK.file) return [machine(loadMask(64), reg, slot)];
      if (!isGeneral(registers)) return [machine(vectorAccess(registers).load(encodingFor(registers)), reg, slot)];
      const size = registers.bytes as Size;
      return [machine(size < 4 ? inMemory(movzx(size)) : load(size), reg, slot)];
    },
    reserved,
    plan,
  };
}
