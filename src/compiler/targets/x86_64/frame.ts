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
import type { Row } from '../../codegen/row';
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

/** From this many pages on, a loop probes them. */
const UNROLLED_PROBES = 8;

/** What differs between 64-bit and 32-bit code. */
export interface Mode {
  readonly word: 4 | 8;
  readonly push: Row;
  readonly pop: Row;
  readonly allocateStack: Row;
  readonly redZoneBytes: number;
  /** Points at the locals where neither of the others can. */
  readonly basePointer: Reg;
  readonly scratch: readonly Reg[];
  readonly absent: readonly Reg[];
  /** How a register gets the address of the global offset table, if no address can be relative to the code. */
  readonly table?: { readonly register: Reg; readonly pushCounter: Row; readonly find: Row };
}

/** No instruction needs `%r15`, as `cmpxchg16b` needs `%rbx`. */
const longMode: Mode = {
  word: 8,
  push,
  pop,
  allocateStack,
  redZoneBytes: 128,
  basePointer: R15,
  scratch: [R11, RAX],
  absent: [],
};

function framePointers(fn: MachineFunction, { basePointer }: Mode): Reg[] {
  const { framePointer, distrustsAlignment } = fn.requests;
  const mayRealign = fn.isOverAligned || distrustsAlignment;
  if (mayRealign && fn.hasDynamicAllocas) return [RBP, basePointer];
  const isAskedFor = framePointer === 'non-leaf-no-reserve' ? fn.blocks.some(hasCall) : framePointer !== 'none';
  return mayRealign || fn.hasDynamicAllocas || isAskedFor ? [RBP] : [];
}

function plan(
  { fn, localBytes, localAlign, savedRegisters, makesCalls, keepsFramePointer }: FrameNeeds,
  mode: Mode,
): FramePlan {
  const { word, basePointer, push, pop, allocateStack } = mode;
  const table = fn.needsTable ? mode.table : undefined;
  const isDynamic = fn.hasDynamicAllocas;
  const realigns = localAlign > STACK_ALIGN || fn.requests.distrustsAlignment === true;
  const align = Math.max(localAlign, STACK_ALIGN);
  const hasFramePointer = realigns || isDynamic || keepsFramePointer;
  // For a loop of probes. A variadic `coldcc` function has no register to spare, and must save one.
  const scratch = mode.scratch.find((reg) => !fn.liveIn.includes(reg)) ?? RBX;
  const borrowed = [
    ...(table ? [table.register] : []),
    ...(realigns && isDynamic ? [basePointer] : []),
    ...(scratch === RBX && fn.requests.probeInterval ? [RBX] : []),
  ];
  const saved = [...new Set([...savedRegisters, ...borrowed])];
  const pushed = hasFramePointer ? [RBP, ...saved] : saved;

  const localsOffset = alignTo(fn.outgoingBytes, align);
  const needsAlignment = makesCalls || isDynamic || (localBytes > 0 && localAlign > word);
  const aboveFrame = word + word * pushed.length;
  const frameBytes = alignTo(aboveFrame + localsOffset + localBytes, needsAlignment ? STACK_ALIGN : word) - aboveFrame;
  checkFrameReach(frameBytes);
  const { probeInterval = Number.POSITIVE_INFINITY } = fn.requests;
  const needsProbes = frameBytes + (realigns ? align : 0) >= probeInterval;
  const usesRedZone = fn.mayUseRedZone && !makesCalls && !realigns && !isDynamic && !needsProbes;
  const redZoneBytes = usesRedZone ? Math.min(frameBytes, mode.redZoneBytes) : 0;
  const adjustment = frameBytes - redZoneBytes;

  /** The stack pointer is this far below the caller's. With a frame pointer, the tables need not know. */
  const depthIs = (bytes: number): UnwindNote[] => (hasFramePointer ? [] : [frameAt(RSP, bytes)]);
  const grow = (bytes: number, depth: number) =>
    noting(machine(sub.immediate(word), RSP, RSP, bytes), ...depthIs(depth));

  function saveRegisters(): MachineInstruction[] {
    return pushed.flatMap((reg, index) => {
      const depth = word * (2 + index);
      const save = noting(machine(push, reg), savedAt(GPR[word].spell(reg), -depth), ...depthIs(depth));
      if (index > 0 || !hasFramePointer) return save;
      return [noting(save, frameAt(RSP, depth)), noting(machine(mov(word), RBP, RSP), frameAt(RBP, depth))];
    });
  }

  function findTable(): MachineInstruction[] {
    if (!table) return [];
    const { register, pushCounter, find } = table;
    return [
      noting(machine(pushCounter), ...depthIs(aboveFrame + word)),
      noting(machine(pop, register), ...depthIs(aboveFrame)),
      machine(find, register, register),
    ];
  }

  function allocate(): Code {
    const depth = aboveFrame + adjustment;
    if (needsProbes && (realigns || adjustment >= UNROLLED_PROBES * probeInterval)) {
      const limit = machine(lea(word), scratch, address({ base: RSP, offset: -adjustment }));
      return [
        hasFramePointer ? limit : noting(limit, frameAt(scratch, depth)),
        ...(realigns ? [machine(and.immediate(word), scratch, scratch, -align)] : []),
        ...descendTo(scratch, word, fn, depthIs(depth)),
      ];
    }
    const code: Code = [];
    let rest = adjustment;
    for (; rest >= probeInterval; rest -= probeInterval)
      code.push(grow(probeInterval, depth - rest + probeInterval), touchStack(word));
    if (rest > 0) code.push(grow(rest, depth));
    if (realigns) code.push(machine(and.immediate(word), RSP, RSP, -align));
    return code;
  }

  function dropFrame(): MachineInstruction[] {
    if (!realigns && !isDynamic) {
      return adjustment > 0 ? [noting(machine(add.immediate(word), RSP, RSP, adjustment), ...depthIs(aboveFrame))] : [];
    }
    if (saved.length === 0) return [machine(mov(word), RSP, RBP)];
    return [machine(lea(word), RSP, address({ base: RBP, offset: -word * saved.length }))];
  }

  function restoreRegisters(): MachineInstruction[] {
    const restore = (reg: Reg, index: number) =>
      noting(
        machine(pop, reg),
        restored(GPR[word].spell(reg)),
        ...(index === 0 ? [frameAt(RSP, word)] : depthIs(word * (1 + index))),
      );
    return pushed.map(restore).reverse();
  }

  function locals(): [Reg, number] {
    if (!isDynamic) return [RSP, localsOffset - redZoneBytes];
    return realigns ? [basePointer, localsOffset] : [RBP, localsOffset - frameBytes - word * saved.length];
  }

  const areas = {
    local: locals(),
    incoming: hasFramePointer ? [RBP, 2 * word] : [RSP, adjustment + aboveFrame],
    outgoing: [RSP, 0],
  };

  return {
    prologue: [
      ...saveRegisters(),
      ...findTable(),
      ...allocate(),
      ...(realigns && isDynamic ? [machine(mov(word), basePointer, RSP)] : []),
    ],
    epilogue: () => [...dropFrame(), ...restoreRegisters()],
    probe({ row, operands }) {
      if (row !== allocateStack) return undefined;
      const [result, size, offset] = operands as number[];
      return [
        ...(result === size ? [] : [machine(mov(word), result, size)]),
        machine(neg(word), result, result),
        machine(add.register(word), result, result, RSP),
        ...descendTo(result, word, fn, []),
        machine(lea(word), result, address({ base: RSP, offset })),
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

const touchStack = (word: Size): MachineInstruction =>
  machine(inMemory(test.register(word)), RSP, address({ base: RSP }));

/** Moves the stack pointer down to `limit`, touching each page on the way. `notes` hold once it is there. */
function descendTo(limit: Reg, word: Size, fn: MachineFunction, notes: readonly UnwindNote[]): Code {
  const loop = fn.newBlock('probe');
  return [
    loop,
    touchStack(word),
    machine(sub.immediate(word), RSP, RSP, fn.requests.probeInterval as number),
    machine(cmp.register(word), RSP, limit),
    machine(jcc('a'), loop),
    fn.newBlock(''),
    noting(machine(mov(word), RSP, limit), ...notes),
    touchStack(word),
  ];
}

/** A spill slot is aligned to 16 bytes at most. */
function vectorAccess({ bytes }: RegisterClass): Access {
  if (bytes < 16) return scalarAccess[bytes];
  return bytes === 16 ? aligned.float : unaligned.float;
}

/** `narrow` is the encoding of the target's 128-bit instructions. */
export function frameHooks(narrow: Encoding, mode = longMode): FrameHooks {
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
    reserved: (fn) => [
      ...mode.absent,
      ...framePointers(fn, mode),
      ...(fn.needsTable && mode.table ? [mode.table.register] : []),
    ],
    plan: (needs) => plan(needs, mode),
  };
}
