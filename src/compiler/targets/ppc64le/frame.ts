/**
 * Stack frames. From the caller's stack pointer down: saved floating-point, general and vector registers; locals;
 * outgoing arguments; the header. A leaf that needs no more than the red zone never moves the stack pointer.
 */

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
import { distinct } from '../../ir/lists';
import { checkFrameReach } from '../frame-limit';
import { FRAME_HEADER_BYTES } from './abi';
import { isAltivec, isGeneral, R0, r, STACK_POINTER } from './registers';
import { mflr, mtlr, stdu, stdux } from './rows/control';
import { fitsSigned16, type PowerRow } from './rows/define';
import { fmr } from './rows/float';
import { addi, clrldi, li, lis, mr, ori, sub, subfic } from './rows/integer';
import { addressOf, ld, lfd, lvx, lxsdx, lxv, lxvd2x, std, stfd, stvx, stxsdx, stxv, stxvd2x } from './rows/memory';
import { vmr, xxlor } from './rows/vector';

const RED_ZONE_BYTES = 288;
const LINK_SAVE_OFFSET = 16;

/** Holds the stack pointer as the prologue left it, where the function moves it later. */
const FRAME_POINTER = r(31);
/** Holds the caller's stack pointer, where alignment puts it an unknown distance away. */
const BASE_POINTER = r(30);

function reserved(fn: MachineFunction): Reg[] {
  return [...(fn.hasDynamicAllocas ? [FRAME_POINTER] : []), ...(fn.isOverAligned ? [BASE_POINTER] : [])];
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
    for (const { row } of instructions) if ((row as PowerRow).needsToc) return true;
  return false;
}

/** Callers from elsewhere enter with the function's own address in r12, and near ones skip to the local entry. */
const globalEntry = (name: string, unique: string): string[] => [
  `.Lentry${unique}:`,
  `\taddis %r2, %r12, .TOC.-.Lentry${unique}@ha`,
  `\taddi %r2, %r2, .TOC.-.Lentry${unique}@l`,
  `\t.localentry ${name}, 8`,
];

class Frame implements FramePlan {
  readonly prologue: MachineInstruction[];
  readonly entryLines: FramePlan['entryLines'];
  /** With their offsets from the caller's stack pointer. The scalars always fit the red zone. */
  private readonly scalars: { reg: Reg; offset: number }[];
  private readonly vectors: { reg: Reg; offset: number }[];
  /** Zero if the stack pointer stays. */
  private readonly size: number;
  private readonly localsOffset: number;
  private readonly realigns: boolean;

  constructor(
    private readonly needs: FrameNeeds,
    private readonly isPower9: boolean,
  ) {
    const { fn, localBytes, localAlign, makesCalls } = needs;
    const saved = distinct([...needs.savedRegisters, ...reserved(fn)])
      .slice()
      .sort((a, b) => b - a);
    this.scalars = saved.filter((reg) => !isAltivec(reg)).map((reg, index) => ({ reg, offset: -8 * (index + 1) }));
    const scalarBytes = alignTo(8 * this.scalars.length, 16);
    this.vectors = saved.filter(isAltivec).map((reg, index) => ({ reg, offset: -scalarBytes - 16 * (index + 1) }));

    const ownBytes = scalarBytes + 16 * this.vectors.length + alignTo(localBytes, 16);
    const align = Math.max(localAlign, 16);
    this.realigns = fn.isOverAligned;
    const redZoneBytes = fn.mayUseRedZone ? RED_ZONE_BYTES : 0;
    const needsFrame = makesCalls || fn.hasDynamicAllocas || this.realigns || ownBytes > redZoneBytes;
    this.localsOffset = needsFrame ? alignTo(FRAME_HEADER_BYTES + fn.outgoingBytes, align) : -ownBytes;
    this.size = needsFrame ? alignTo(this.localsOffset + ownBytes, align) : 0;
    checkFrameReach(this.size);

    this.entryLines = usesToc(fn) ? globalEntry : undefined;
    this.prologue = [
      ...(makesCalls ? [machine(mflr, R0), ...reach(std, R0, STACK_POINTER, LINK_SAVE_OFFSET)] : []),
      ...this.scalars.flatMap(({ reg, offset }) => reach(isGeneral(reg) ? std : stfd, reg, STACK_POINTER, offset)),
      ...this.allocate(align),
      ...(fn.hasDynamicAllocas ? [machine(mr, FRAME_POINTER, STACK_POINTER)] : []),
      ...this.vectors.flatMap(({ reg, offset }) => this.reachFromCaller(isPower9 ? stxv : stvx, reg, offset)),
    ];
  }

  epilogue(): MachineInstruction[] {
    if (this.prologue.length === 0) return [];
    return [
      ...this.vectors.flatMap(({ reg, offset }) => this.reachFromCaller(this.isPower9 ? lxv : lvx, reg, offset)),
      ...this.release(),
      ...(this.needs.makesCalls ? [...reach(ld, R0, STACK_POINTER, LINK_SAVE_OFFSET), machine(mtlr, R0)] : []),
      ...this.scalars.flatMap(({ reg, offset }) => reach(isGeneral(reg) ? ld : lfd, reg, STACK_POINTER, offset)),
    ];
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

  private allocate(align: number): MachineInstruction[] {
    const { size } = this;
    if (size === 0) return [];
    if (!this.realigns)
      return fitsSigned16(-size) ? [machine(stdu, -size)] : [...loadConstant(R0, -size), machine(stdux, R0)];
    return [
      machine(mr, BASE_POINTER, STACK_POINTER),
      machine(clrldi, R0, STACK_POINTER, 64 - Math.log2(align)),
      ...(fitsSigned16(-size)
        ? [machine(subfic, R0, R0, -size)]
        : [...loadConstant(r(12), -size), machine(sub, R0, r(12), R0)]),
      machine(stdux, R0),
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
