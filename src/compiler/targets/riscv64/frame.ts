/**
 * Stack frames. From high addresses to low: incoming arguments, unnamed ones that came in registers, saved registers,
 * scalable slots, fixed locals, dynamic allocas, and outgoing arguments.
 *
 * `s0` points at the incoming arguments wherever the stack pointer moves by an unknown amount. Spills of vectors do that
 * too, and are not known before allocation, so `s0` is never allocated. With dynamic allocas, `s1` points to the locals.
 */

import type { Code } from '../../codegen/finish/splice';
import type { UnwindNote } from '../../codegen/finish/unwind';
import { frameAt, noting, notingLast, restored, savedAt } from '../../codegen/finish/unwind';
import type { Address, MachineFunction, MachineInstruction, Slot } from '../../codegen/machine';
import { address, machine } from '../../codegen/machine';
import type { Reg } from '../../codegen/registers';
import { groupLength } from '../../codegen/registers';
import type { FrameHooks, FrameNeeds, FramePlan } from '../../codegen/target';
import { exactLog2 } from '../../ir/arithmetic';
import { alignTo } from '../../ir/data-layout';
import { checkFrameReach } from '../frame-limit';
import { F0, FP, RA, registerNames, S1, SP, T5, T6, V0, ZERO } from './registers';
import { fits12, pointer } from './rows/catalogue';
import { branch } from './rows/control';
import { fmv, loadFloat, storeFloat } from './rows/float';
import { allocateStack, li, load, store, unary, withImmediate, withRegister } from './rows/integer';
import { registerBytes } from './rows/settings';
import { copyGroup } from './rows/vector-lanes';
import { loadGroup, storeGroup } from './rows/vector-memory';

const STACK_ALIGN = 16;

const addi = (to: Reg, from: Reg, offset: number): MachineInstruction =>
  machine(withImmediate('add', 64), to, from, offset);
const move = (to: Reg, from: Reg): MachineInstruction => machine(unary('mv'), to, from);

function plusOffset(to: Reg, from: Reg, offset: number): MachineInstruction[] {
  if (fits12(offset)) return offset === 0 && to === from ? [] : [addi(to, from, offset)];
  return [machine(li, T5, offset), machine(withRegister('add', 64), to, from, T5)];
}

/** `t6` becomes `from - bytes * vscale`. */
function belowScalable(from: Reg, bytes: number): MachineInstruction[] {
  const power = exactLog2(BigInt(bytes));
  const scaling =
    power === undefined || power < 3
      ? [
          machine(withImmediate('srl', 64), T6, T6, 3),
          machine(li, T5, bytes),
          machine(withRegister('mul', 64), T6, T6, T5),
        ]
      : [machine(withImmediate('sll', 64), T6, T6, power - 3)].slice(0, power - 3);
  return [machine(registerBytes, T6), ...scaling, machine(withRegister('sub', 64), T6, from, T6)];
}

const spill = (reg: Reg, to: Address, bytes = 8): MachineInstruction =>
  machine(reg < F0 ? store(8) : storeFloat(8 * bytes), reg, to);
const reload = (reg: Reg, from: Address, bytes = 8): MachineInstruction =>
  machine(reg < F0 ? load(8, true) : loadFloat(8 * bytes, false), reg, from);

/** Moves the stack pointer down to `t6`, touching each page on the way if it must. */
function descend(fn: MachineFunction): Code {
  const { probeInterval } = fn.requests;
  if (!probeInterval) return [move(SP, T6)];
  const loop = fn.newBlock('probe');
  const touch = () => machine(load(1, true), ZERO, address({ base: SP }));
  return [
    loop,
    touch(),
    ...plusOffset(SP, SP, -probeInterval),
    machine(branch('ltu'), T6, SP, loop),
    fn.newBlock(''),
    move(SP, T6),
    touch(),
  ];
}

function plan({
  fn,
  localBytes,
  localAlign,
  scalableBytes,
  savedRegisters,
  makesCalls,
  keepsFramePointer,
}: FrameNeeds): FramePlan {
  const isDynamic = fn.hasDynamicAllocas;
  const realigns = localAlign > STACK_ALIGN || fn.requests.distrustsAlignment === true;
  const align = Math.max(localAlign, STACK_ALIGN);
  const scalable = alignTo(scalableBytes, STACK_ALIGN);
  const localsOffset = alignTo(fn.outgoingBytes, align);
  const lowerBytes = alignTo(localsOffset + localBytes, STACK_ALIGN);
  checkFrameReach(lowerBytes);
  const isProbed = lowerBytes >= (fn.requests.probeInterval ?? Number.POSITIVE_INFINITY);
  const varies = isDynamic || realigns || scalable > 0 || isProbed;
  const hasFramePointer = varies || keepsFramePointer;
  const saved = [
    ...new Set([
      ...(makesCalls || hasFramePointer ? [RA] : []),
      ...(hasFramePointer ? [FP] : []),
      ...(isDynamic ? [S1] : []),
      ...savedRegisters,
    ]),
  ];
  const upperBytes = fn.spilledArgumentBytes + alignTo(8 * saved.length, STACK_ALIGN);
  // A small frame is made in one step. Otherwise the registers are saved first, while short offsets reach them.
  const first = !varies && fits12(upperBytes + lowerBytes) ? upperBytes + lowerBytes : upperBytes;
  const rest = upperBytes + lowerBytes - first;
  const depthOf = (index: number): number => fn.spilledArgumentBytes + 8 * (index + 1);
  const homeOf = (index: number): Address => address({ base: SP, offset: first - depthOf(index) });
  const depthIs = (bytes: number): UnwindNote[] => (hasFramePointer ? [] : [frameAt(SP, bytes)]);

  function allocateRest(): Code {
    if (!varies) return notingLast(plusOffset(SP, SP, -rest), ...depthIs(first + rest));
    return [
      ...(scalable > 0 ? [...belowScalable(SP, scalable), ...plusOffset(T6, T6, -rest)] : plusOffset(T6, SP, -rest)),
      ...(realigns ? [machine(li, T5, -align), machine(withRegister('and', 64), T6, T6, T5)] : []),
      ...descend(fn),
      ...(isDynamic ? [move(S1, SP)] : []),
    ];
  }

  const areas = {
    local: [isDynamic ? S1 : SP, localsOffset],
    incoming: hasFramePointer ? [FP, 0] : [SP, first + rest],
    outgoing: [SP, 0],
  };

  return {
    prologue: [
      ...notingLast(plusOffset(SP, SP, -first), frameAt(SP, first)),
      ...saved.map((reg, index) => noting(spill(reg, homeOf(index)), savedAt(registerNames[reg], -depthOf(index)))),
      ...(hasFramePointer ? [noting(addi(FP, SP, first), frameAt(FP, 0))] : []),
      ...allocateRest(),
    ],
    epilogue: () => [
      ...notingLast(hasFramePointer ? [addi(SP, FP, -first)] : plusOffset(SP, SP, rest), frameAt(SP, first)),
      ...saved.map((reg, index) => noting(reload(reg, homeOf(index)), restored(registerNames[reg]))),
      ...notingLast(plusOffset(SP, SP, first), frameAt(SP, 0)),
    ],
    probe({ row, operands }) {
      const [result, size] = operands as Reg[];
      return row === allocateStack
        ? [machine(withRegister('sub', 64), T6, SP, size), ...descend(fn), move(result, SP)]
        : undefined;
    },
    resolve(instruction, operand) {
      const { slot, offset: within } = instruction.operands[operand] as Address & { slot: Slot };
      const [base, start] = slot.scalable ? [T6, -upperBytes] : areas[slot.area];
      const offset = start + within + (slot.scalable ? 0 : slot.offset);
      const isDirect = instruction.row.specs[operand] === pointer ? offset === 0 : fits12(offset);
      instruction.operands[operand] = address(isDirect ? { base, offset } : { base: T6 });
      return [
        ...(slot.scalable ? belowScalable(FP, scalable - slot.offset) : []),
        ...(isDirect ? [] : plusOffset(T6, base, offset)),
        instruction,
      ];
    },
  };
}

export const frameHooks: FrameHooks = {
  copy(to, from, registers) {
    if (to < F0) return [move(to, from)];
    return [machine(to < V0 ? fmv(8 * registers.bytes) : copyGroup(groupLength(registers)), to, from)];
  },
  spill: (reg, registers, slot) => [
    reg < V0 ? spill(reg, slot, registers.bytes) : machine(storeGroup(groupLength(registers)), reg, slot),
  ],
  reload: (reg, registers, slot) => [
    reg < V0 ? reload(reg, slot, registers.bytes) : machine(loadGroup(groupLength(registers)), reg, slot),
  ],
  reserved: (fn) => (fn.hasDynamicAllocas ? [S1] : []),
  plan,
};
