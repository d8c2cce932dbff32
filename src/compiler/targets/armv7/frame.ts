/**
 * Stack frames. From high addresses to low: incoming arguments, those that came in registers and need an address, saved
 * core registers, saved D registers, fixed locals, dynamic allocas, and outgoing arguments.
 *
 * A call aligns the stack to only 8 bytes. `r11` points at the saved core registers wherever the stack pointer moves by an
 * unknown amount. Spills of vectors do that too, so `r11` is never allocated. With dynamic allocas, `r6` points to the locals.
 */
import type { Code } from '../../codegen/finish/splice';
import { frameAt, noting, notingLast, restored, savedAt, type UnwindNote } from '../../codegen/finish/unwind';
import {
  type Address,
  address,
  type MachineFunction,
  type MachineInstruction,
  machine,
  type Slot,
} from '../../codegen/machine';
import { type Reg, type RegisterClass, registerRange } from '../../codegen/registers';
import type { FrameHooks, FrameNeeds, FramePlan } from '../../codegen/target';
import { alignTo } from '../../ir/data-layout';
import { checkFrameReach } from '../frame-limit';
import { HOME_BYTES, STACK_ALIGN } from './abi';
import { D, FP, GPR, IP, LR, R6, S0, SP } from './registers';
import { isModified, takesOffset } from './rows/catalogue';
import { branch } from './rows/control';
import { moveFloat } from './rows/float';
import { allocateStack, compare, unary, withImmediate, withRegister } from './rows/integer';
import { addressOfSlot, load, loadFloat, loadVector, store, storeFloat, storeVector } from './rows/memory';
import { bitwise } from './rows/neon';
import { listOf, pop, push, spellList } from './rows/stack';
import { constantRow } from './rules/integer';

const D8 = S0 + 16;

const move = (to: Reg, from: Reg): MachineInstruction => machine(unary('mov'), to, from);

function plusOffset(to: Reg, from: Reg, offset: number): MachineInstruction[] {
  const [name, size] = [offset < 0 ? ('sub' as const) : ('add' as const), Math.abs(offset)];
  if (offset === 0) return to === from ? [] : [move(to, from)];
  if (isModified(size)) return [machine(withImmediate(name), to, from, size)];
  return [machine(constantRow(size), IP, size), machine(withRegister(name), to, from, IP)];
}

/** Moves the stack pointer down to `r12`, touching each page on the way if it must. The link register has been saved. */
function descend(fn: MachineFunction): Code {
  const { probeInterval } = fn.requests;
  if (!probeInterval) return [move(SP, IP)];
  const loop = fn.newBlock('probe');
  const touch = () => machine(load(1, false), LR, address({ base: SP }));
  return [
    loop,
    touch(),
    machine(withImmediate('sub'), SP, SP, 2 ** Math.floor(Math.log2(probeInterval))),
    machine(compare('cmp', false), IP, SP),
    machine(branch('lo'), loop),
    fn.newBlock(''),
    move(SP, IP),
    touch(),
  ];
}

const needsHome = ({ blocks }: MachineFunction): boolean =>
  blocks.some(({ instructions }) =>
    instructions.some(({ row, operands }) =>
      row.places.some((place) => {
        const { slot } = operands[place] as Address;
        return slot?.area === 'incoming' && slot.offset < 0;
      }),
    ),
  );

function plan({ fn, localBytes, localAlign, savedRegisters, makesCalls, keepsFramePointer }: FrameNeeds): FramePlan {
  const isDynamic = fn.hasDynamicAllocas;
  const align = Math.max(localAlign, isDynamic ? 16 : STACK_ALIGN);
  const realigns = align > STACK_ALIGN || fn.requests.distrustsAlignment === true;
  const localsOffset = alignTo(fn.outgoingBytes, align);
  const lowerBytes = alignTo(localsOffset + localBytes, STACK_ALIGN);
  checkFrameReach(lowerBytes);
  const varies = realigns || lowerBytes >= (fn.requests.probeInterval ?? Number.POSITIVE_INFINITY);
  const hasFramePointer = varies || keepsFramePointer;
  const needed = [
    ...savedRegisters.filter((reg) => reg < S0),
    ...(isDynamic ? [R6] : []),
    ...(hasFramePointer ? [FP, LR] : makesCalls ? [LR] : []),
  ];
  const core = [...new Set(needed)].sort((a, b) => a - b);
  const lastFloat = savedRegisters.at(-1) ?? 0;
  const doubles = registerRange(D8, Math.max(0, lastFloat + 1 - D8)).filter((reg) => reg % 2 === 0);

  const home = needsHome(fn) ? HOME_BYTES : 0;
  const coreDepth = home + 4 * core.length;
  const savedDepth = coreDepth + 8 * doubles.length;
  const isEmpty = lowerBytes === 0 && !makesCalls && !varies;
  const rest = isEmpty ? 0 : alignTo(savedDepth, STACK_ALIGN) - savedDepth + lowerBytes;
  // It points at its own saved value, which the return address follows.
  const pointerDepth = home + 8;
  const depthIs = (bytes: number): UnwindNote[] => (hasFramePointer ? [] : [frameAt(SP, bytes)]);
  const saving = (
    saved: readonly Reg[],
    registers: RegisterClass,
    depth: number,
    ...notes: UnwindNote[]
  ): MachineInstruction[] =>
    saved.length === 0
      ? []
      : [
          noting(
            machine(push(registers), listOf(saved, registers)),
            ...notes,
            ...saved.map((reg, index) => savedAt(registers.spell(reg), registers.bytes * index - depth)),
          ),
        ];
  const restoring = (saved: readonly Reg[], registers: RegisterClass, ...notes: UnwindNote[]): MachineInstruction[] =>
    saved.length === 0
      ? []
      : [
          noting(
            machine(pop(registers), listOf(saved, registers)),
            ...notes,
            ...saved.map((reg) => restored(registers.spell(reg))),
          ),
        ];

  function allocateRest(): Code {
    if (!varies) return notingLast(plusOffset(SP, SP, -rest), ...depthIs(savedDepth + rest));
    const bits = Math.log2(align);
    const aligning = isModified(align - 1)
      ? [machine(withImmediate('bic'), IP, IP, align - 1)]
      : [machine(withImmediate('lsr'), IP, IP, bits), machine(withImmediate('lsl'), IP, IP, bits)];
    return [
      ...plusOffset(IP, SP, -rest),
      ...(realigns ? aligning : []),
      ...descend(fn),
      ...(isDynamic ? [move(R6, SP)] : []),
    ];
  }

  const areas = {
    local: [isDynamic ? R6 : SP, localsOffset],
    incoming: hasFramePointer ? [FP, pointerDepth] : [SP, savedDepth + rest],
    outgoing: [SP, 0],
  };

  return {
    // The exception tables describe the frame as it is at any call, in the order in which it was made.
    entryLines: () =>
      [
        home > 0 && `.pad #${home}`,
        core.length > 0 && `.save ${spellList(listOf(core, GPR), GPR)}`,
        hasFramePointer && `.setfp r11, sp, #${coreDepth - pointerDepth}`,
        doubles.length > 0 && `.vsave ${spellList(listOf(doubles, D), D)}`,
        rest > 0 && `.pad #${rest}`,
      ].filter((line) => line !== false),
    prologue: [
      ...notingLast(plusOffset(SP, SP, -home), frameAt(SP, home)),
      ...saving(core, GPR, coreDepth, frameAt(SP, coreDepth)),
      ...(hasFramePointer ? notingLast(plusOffset(FP, SP, coreDepth - pointerDepth), frameAt(FP, pointerDepth)) : []),
      ...saving(doubles, D, savedDepth, ...depthIs(savedDepth)),
      ...allocateRest(),
    ],
    epilogue: () => [
      ...notingLast(
        hasFramePointer ? plusOffset(SP, FP, pointerDepth - savedDepth) : plusOffset(SP, SP, rest),
        frameAt(SP, savedDepth),
      ),
      ...restoring(doubles, D, frameAt(SP, coreDepth)),
      ...restoring(core, GPR, frameAt(SP, home)),
      ...notingLast(plusOffset(SP, SP, home), frameAt(SP, 0)),
    ],
    probe({ row, operands }) {
      const [result, size] = operands as Reg[];
      return row === allocateStack
        ? [machine(withRegister('sub'), IP, SP, size), ...descend(fn), move(result, SP)]
        : undefined;
    },
    resolve(instruction, operand) {
      const { slot, offset: within } = instruction.operands[operand] as Address & { slot: Slot };
      const [base, start] = areas[slot.area];
      const offset = start + within + slot.offset;
      if (instruction.row === addressOfSlot) return plusOffset(instruction.operands[0] as Reg, base, offset);
      const isDirect = takesOffset(instruction.row.specs[operand], offset);
      instruction.operands[operand] = address(isDirect ? { base, offset } : { base: IP });
      return [...(isDirect ? [] : plusOffset(IP, base, offset)), instruction];
    },
  };
}

const bitsIn = ({ bytes }: RegisterClass) => (8 * bytes) as 32 | 64;

export const frameHooks: FrameHooks = {
  copy: (to, from, registers) => [
    to < S0
      ? move(to, from)
      : machine(registers.bytes === 16 ? bitwise('vmov') : moveFloat(bitsIn(registers)), to, from),
  ],
  spill: (reg, registers, slot) => [
    machine(reg < S0 ? store(4) : registers.bytes === 16 ? storeVector(64) : storeFloat(bitsIn(registers)), reg, slot),
  ],
  reload: (reg, registers, slot) => [
    machine(
      reg < S0 ? load(4, false) : registers.bytes === 16 ? loadVector(64) : loadFloat(bitsIn(registers)),
      reg,
      slot,
    ),
  ],
  reserved: (fn) => (fn.hasDynamicAllocas ? [R6] : []),
  plan,
};
