/**
 * Stack frames. From the caller's stack pointer down: saved floating-point, general and vector registers; locals;
 * outgoing arguments; the header. A leaf that needs no more than the red zone never moves the stack pointer.
 */

import type { Code } from '../../codegen/finish/splice';
import { frameAt, noting, notingLast, restored, savedAt, type UnwindNote } from '../../codegen/finish/unwind';
import {
  type Address,
  address,
  type MachineFunction,
  type MachineInstruction,
  machine,
  type Operand,
} from '../../codegen/machine';
import type { Reg, RegisterClass } from '../../codegen/registers';
import type { FrameHooks, FrameNeeds, FramePlan } from '../../codegen/target';
import { alignTo } from '../../ir/data-layout';
import { checkFrameReach } from '../frame-limit';
import { FRAME_HEADER_BYTES } from './abi';
import { FPR, GPR, isAltivec, isGeneral, R0, r, STACK_POINTER, VR } from './registers';
import { Bit, cmpd, mfcr, mtcrf, readers } from './rows/conditions';
import { b, growStack, mflr, mtlr, stdu, stdux, stepStack } from './rows/control';
import { fmr } from './rows/conversions';
import { fitsSigned16, type PowerRow } from './rows/define';
import { addi, clrldi, li, lis, mr, ori, sub, subfic } from './rows/integer';
import { addressOf, ld, lfd, lvx, lxsdx, lxv, lxvd2x, std, stfd, stvx, stxsdx, stxv, stxvd2x } from './rows/memory';
import { vmr, xxlor } from './rows/vector';

const RED_ZONE_BYTES = 288;
const LINK_SAVE_OFFSET = 16;

/** Holds the stack pointer as the prologue left it, where the function moves it later. */
const FRAME_POINTER = r(31);
/** Holds the caller's stack pointer, where alignment puts it an unknown distance away. */
const BASE_POINTER = r(30);
/** Counts down the size of a dynamic alloca while it is probed. */
const PROBE_COUNTER = r(11);
/** The link register, in the unwind tables. They need no rule for CR, of which only the volatile fields cr0 and cr6 are written. */
const LINK = 'lr';

function reserved(fn: MachineFunction): Reg[] {
  const { hasDynamicAllocas, requests } = fn;
  return [
    ...(hasDynamicAllocas || requests.framePointer !== 'none' ? [FRAME_POINTER] : []),
    ...(fn.isOverAligned ? [BASE_POINTER] : []),
    ...(hasDynamicAllocas && requests.probeInterval ? [PROBE_COUNTER] : []),
  ];
}

const nameOf = (reg: Reg): string => (isGeneral(reg) ? GPR : isAltivec(reg) ? VR : FPR).spell(reg);

/** A `coldcc` function keeps even cr0 for its caller. `code` lies outside the part of it that sees to that. */
export function keepingFlags({ blocks }: MachineFunction, scratch: Reg, code: Code): Code {
  const keepsFlags = blocks.some(({ instructions }) => instructions.some(({ row }) => row === mtcrf));
  return keepsFlags ? [machine(mfcr, scratch), ...code, machine(mtcrf, scratch)] : code;
}

function loadConstant(reg: Reg, value: number): MachineInstruction[] {
  if (fitsSigned16(value)) return [machine(li, reg, value)];
  return [machine(lis, reg, value >> 16), machine(ori, reg, reg, value & 0xffff)];
}

/** Makes the instruction of `row` reach `base + offset`, through r0 if it has no displacement that can. */
function reach(row: PowerRow, reg: Operand, base: Reg, offset: number): MachineInstruction[] {
  const { step, indexed = row } = row;
  if (step ? fitsSigned16(offset) && offset % step === 0 : offset === 0)
    return [machine(row, reg, address({ base, offset }))];
  checkFrameReach(offset);
  const place = row === addressOf ? [base, R0] : [address({ base, index: R0 })];
  return [...loadConstant(R0, offset), machine(indexed, reg, ...place)];
}

function usesToc({ blocks }: MachineFunction): boolean {
  for (const { instructions } of blocks)
    for (const { row } of instructions) if ((row as PowerRow).needsToc || row.inline) return true;
  return false;
}

/** Callers from elsewhere enter with the function's own address in r12, and near ones skip to the local entry. */
const globalEntry = (name: string, unique: string): string[] => [
  `.Lentry${unique}:`,
  `\taddis %r2, %r12, .TOC.-.Lentry${unique}@ha`,
  `\taddi %r2, %r2, .TOC.-.Lentry${unique}@l`,
  `\t.localentry ${name}, 8`,
];

/** Saved registers, with their offsets from the caller's stack pointer. */
type Saves = readonly { readonly reg: Reg; readonly offset: number }[];

function placeSaves(registers: readonly Reg[]): { scalars: Saves; vectors: Saves; bytes: number } {
  const saved = [...new Set(registers)].sort((a, b) => b - a);
  const scalars = saved.filter((reg) => !isAltivec(reg)).map((reg, index) => ({ reg, offset: -8 * (index + 1) }));
  const scalarBytes = alignTo(8 * scalars.length, 16);
  const vectors = saved.filter(isAltivec).map((reg, index) => ({ reg, offset: -scalarBytes - 16 * (index + 1) }));
  return { scalars, vectors, bytes: scalarBytes + 16 * vectors.length };
}

class Frame implements FramePlan {
  readonly prologue: Code;
  readonly entryLines: FramePlan['entryLines'];
  /** These always fit the red zone. */
  private readonly scalars: Saves;
  private readonly vectors: Saves;
  /** Zero if the stack pointer stays. */
  private readonly size: number;
  private readonly localsOffset: number;
  private readonly realigns: boolean;

  constructor(
    private readonly needs: FrameNeeds,
    private readonly isPower9: boolean,
  ) {
    const { fn, localBytes, localAlign, makesCalls, savedRegisters } = needs;
    this.realigns = fn.isOverAligned;
    const redZoneBytes = fn.mayUseRedZone ? RED_ZONE_BYTES : 0;
    const fitsRedZone = placeSaves(savedRegisters).bytes + alignTo(localBytes, 16) <= redZoneBytes;
    const needsFrame = makesCalls || fn.hasDynamicAllocas || this.realigns || !fitsRedZone;
    const hasFramePointer = fn.hasDynamicAllocas || (needsFrame && needs.keepsFramePointer);
    const { scalars, vectors, bytes } = placeSaves([
      ...savedRegisters,
      ...(hasFramePointer ? [FRAME_POINTER] : []),
      ...(this.realigns ? [BASE_POINTER] : []),
    ]);
    this.scalars = scalars;
    this.vectors = vectors;

    const ownBytes = bytes + alignTo(localBytes, 16);
    const align = Math.max(localAlign, 16);
    this.localsOffset = needsFrame ? alignTo(FRAME_HEADER_BYTES + fn.outgoingBytes, align) : -ownBytes;
    this.size = needsFrame ? alignTo(this.localsOffset + ownBytes, align) : 0;
    checkFrameReach(this.size);

    this.entryLines = usesToc(fn) ? globalEntry : undefined;
    const saveLink = notingLast(reach(std, R0, STACK_POINTER, LINK_SAVE_OFFSET), savedAt(LINK, LINK_SAVE_OFFSET));
    const viaFramePointer = this.realigns ? [] : [frameAt(FRAME_POINTER, this.size)];
    this.prologue = [
      ...(makesCalls ? [machine(mflr, R0), ...saveLink] : []),
      ...scalars.flatMap(({ reg, offset }) =>
        notingLast(reach(isGeneral(reg) ? std : stfd, reg, STACK_POINTER, offset), savedAt(nameOf(reg), offset)),
      ),
      ...this.allocate(align),
      ...(hasFramePointer ? [noting(machine(mr, FRAME_POINTER, STACK_POINTER), ...viaFramePointer)] : []),
      ...vectors.flatMap(({ reg, offset }) =>
        notingLast(this.reachFromCaller(isPower9 ? stxv : stvx, reg, offset), savedAt(nameOf(reg), offset)),
      ),
    ];
  }

  epilogue(): MachineInstruction[] {
    if (this.prologue.length === 0) return [];
    const restoreLink = [...reach(ld, R0, STACK_POINTER, LINK_SAVE_OFFSET), noting(machine(mtlr, R0), restored(LINK))];
    return [
      ...this.vectors.flatMap(({ reg, offset }) =>
        notingLast(this.reachFromCaller(this.isPower9 ? lxv : lvx, reg, offset), restored(nameOf(reg))),
      ),
      ...notingLast(this.release(), frameAt(STACK_POINTER, 0)),
      ...(this.needs.makesCalls ? restoreLink : []),
      ...this.scalars.flatMap(({ reg, offset }) =>
        notingLast(reach(isGeneral(reg) ? ld : lfd, reg, STACK_POINTER, offset), restored(nameOf(reg))),
      ),
    ];
  }

  probe({ row, operands: [change] }: MachineInstruction): Code | undefined {
    if (row !== growStack) return undefined;
    return [machine(mr, PROBE_COUNTER, change), ...reach(ld, R0, STACK_POINTER, 0), ...this.descend(PROBE_COUNTER, [])];
  }

  /** Every row that takes a slot has one register, and then the address. */
  resolve({ row, operands: [reg, place], origin, comment }: MachineInstruction): MachineInstruction[] {
    const { slot, offset } = place as Address;
    const within = offset + (slot?.offset ?? 0);
    const code =
      slot?.area === 'incoming'
        ? this.reachFromCaller(row, reg, FRAME_HEADER_BYTES + within)
        : slot?.area === 'outgoing'
          ? reach(row, reg, STACK_POINTER, FRAME_HEADER_BYTES + within)
          : reach(row, reg, this.fixedBase, this.localsOffset + within);
    for (const instruction of code) instruction.origin = origin;
    code[code.length - 1].comment = comment;
    return code;
  }

  private get fixedBase(): Reg {
    return this.needs.fn.hasDynamicAllocas ? FRAME_POINTER : STACK_POINTER;
  }

  private reachFromCaller(row: PowerRow, reg: Operand, offset: number): MachineInstruction[] {
    return this.realigns ? reach(row, reg, BASE_POINTER, offset) : reach(row, reg, this.fixedBase, this.size + offset);
  }

  private allocate(align: number): Code {
    const { size, realigns } = this;
    if (size === 0) return [];
    const { probeInterval = Number.POSITIVE_INFINITY } = this.needs.fn.requests;
    const needsProbes = size + (realigns ? align : 0) > probeInterval;
    const allocated = realigns ? [] : [frameAt(STACK_POINTER, size)];
    if (!realigns && !needsProbes && fitsSigned16(-size)) return [noting(machine(stdu, -size), ...allocated)];

    const change = r(12);
    const measure = realigns
      ? [
          noting(machine(mr, BASE_POINTER, STACK_POINTER), frameAt(BASE_POINTER, 0)),
          machine(clrldi, R0, STACK_POINTER, 64 - Math.log2(align)),
          ...(fitsSigned16(-size)
            ? [machine(subfic, change, R0, -size)]
            : [...loadConstant(change, -size), machine(sub, change, change, R0)]),
        ]
      : loadConstant(change, -size);
    if (!needsProbes) return [...measure, noting(machine(stdux, change), ...allocated)];
    const link = machine(mr, R0, STACK_POINTER);
    return [
      ...measure,
      realigns ? link : noting(link, frameAt(R0, 0)),
      ...keepingFlags(this.needs.fn, r(11), this.descend(change, allocated)),
    ];
  }

  /**
   * Adds the negative number in `rest` to the stack pointer, a page at a time. Each step touches its page, by storing
   * there the link to the caller's frame, which is in r0. `notes` hold after the last.
   */
  private descend(rest: Reg, notes: readonly UnwindNote[]): Code {
    const { fn } = this.needs;
    const interval = fn.requests.probeInterval as number;
    const [test, done] = [fn.newBlock('probe'), fn.newBlock('')];
    return [
      test,
      machine(cmpd.immediate, rest, -interval),
      machine(readers[Bit.less].branchIfClear, done),
      fn.newBlock(''),
      machine(stepStack.immediate, R0, -interval),
      machine(addi, rest, rest, interval),
      machine(b, test),
      done,
      noting(machine(stepStack.register, R0, rest), ...notes),
    ];
  }

  private release(): MachineInstruction[] {
    if (this.size === 0) return [];
    const isKnown = !this.realigns && !this.needs.fn.hasDynamicAllocas && fitsSigned16(this.size);
    return isKnown
      ? [machine(addi, STACK_POINTER, STACK_POINTER, this.size)]
      : reach(ld, STACK_POINTER, STACK_POINTER, 0);
  }
}

export function frameHooks(isPower9: boolean): FrameHooks {
  // A spill needs no swaps: the reload exchanges the halves back.
  const spillRows = (reg: Reg, { bytes }: RegisterClass): [store: PowerRow, load: PowerRow] => {
    if (isGeneral(reg)) return [std, ld];
    if (bytes === 8) return isAltivec(reg) ? [stxsdx, lxsdx] : [stfd, lfd];
    return isPower9 ? [stxv, lxv] : [stxvd2x, lxvd2x];
  };
  return {
    copy(to, from, { bytes }) {
      if (isGeneral(to)) return [machine(mr, to, from)];
      if (isAltivec(to) && isAltivec(from)) return [machine(vmr, to, from)];
      return [
        bytes === 8 && !isAltivec(to) && !isAltivec(from) ? machine(fmr, to, from) : machine(xxlor, to, from, from),
      ];
    },
    spill: (reg, registers, slot) => [machine(spillRows(reg, registers)[0], reg, slot)],
    reload: (reg, registers, slot) => [machine(spillRows(reg, registers)[1], reg, slot)],
    reserved,
    plan: (needs) => new Frame(needs, isPower9),
  };
}
