/**
 * Stack frames, from high addresses to low:
 *
 *   incoming arguments
 *   saved registers
 *   x29 and x30            <- x29, if there is a frame record
 *   saved scalable registers, then scalable slots
 *   fixed slots
 *   outgoing arguments     <- sp, and x19 if dynamic allocas move sp further
 */

import type { Code } from '../../codegen/finish/splice';
import { frameAt, noting, notingLast, restored, savedAt } from '../../codegen/finish/unwind';
import {
  type Address,
  address,
  type MachineFunction,
  type MachineInstruction,
  machine,
  type Slot,
} from '../../codegen/machine';
import type { Reg, RegisterClass } from '../../codegen/registers';
import type { Row } from '../../codegen/row';
import type { FrameHooks, FrameNeeds, FramePlan } from '../../codegen/target';
import { alignTo } from '../../ir/data-layout';
import {
  BASE_POINTER,
  D,
  FRAME_POINTER,
  isGeneral,
  isPredicate,
  LINK_REGISTER,
  P,
  SCRATCH,
  STACK_POINTER,
  v,
  X,
  Z,
} from './registers';
import { branchIf } from './rows/control';
import { fmov } from './rows/float';
import { binary, compare, move, moving, withImmediate } from './rows/integer';
import {
  type AddressForm,
  access,
  addressOfSlot,
  loadOf,
  pair,
  steppingAccess,
  steppingPair,
  storeOf,
} from './rows/memory';
import { vectorMove } from './rows/neon-permute';
import { growStack, touchStack } from './rows/stack';
import { wholeAccess } from './rows/sve-memory';
import { sveMove } from './rows/sve-permute';
import { addLengths, predicateMove } from './rows/sve-predicate';
import { scalablePlace } from './scalable-unwind';

/** Past this many pages, a loop probes them. */
const UNROLLED_PROBES = 4;
/** The ABI lets a caller leave this much of its frame untouched. */
const UNPROBED_BYTES = 1024;

function copyRow({ file, scalable, bytes }: RegisterClass): Row {
  const width = bytes === 8 ? 64 : 32;
  if (file === 'general') return move(width);
  if (scalable) return file === 'predicate' ? predicateMove : sveMove;
  return bytes === 16 ? vectorMove : fmov(width);
}

function transferRow(loads: boolean, { file, scalable, bytes }: RegisterClass): Row {
  return scalable ? wholeAccess(loads, file === 'predicate') : access((loads ? loadOf : storeOf)(file, bytes), 'lsl');
}

/** `to = from + bytes`. It needs the scratch register only from 16 MiB on, and `from` may not be that one then. */
function addBytes(to: Reg, from: Reg, bytes: number): MachineInstruction[] {
  const name = bytes < 0 ? 'sub' : 'add';
  const magnitude = Math.abs(bytes);
  if (magnitude >= 2 ** 24) {
    const [row, ...immediates] = moving(BigInt(magnitude), 64);
    return [machine(row, SCRATCH, ...immediates), machine(binary(name, 64), to, from, SCRATCH)];
  }
  const steps = [magnitude & 0xfff000, magnitude & 0xfff].filter((step) => step !== 0);
  if (steps.length === 0 && to !== from) return [machine(move(64), to, from)];
  return steps.map((step, index) => machine(withImmediate(name, 64), to, index === 0 ? from : to, step));
}

/** `to = from + bytes * vscale`, where `bytes` is even. Nothing if it is 0. */
function addScalableBytes(to: Reg, from: Reg, bytes: number): MachineInstruction[] {
  const steps: MachineInstruction[] = [];
  for (let rest = bytes; rest !== 0; ) {
    const unit = Math.abs(rest) >= Z.bytes ? Z.bytes : P.bytes;
    const times = Math.max(-32, Math.min(31, Math.trunc(rest / unit)));
    steps.push(machine(addLengths(unit === Z.bytes ? 16 : 2), to, steps.length === 0 ? from : to, times));
    rest -= times * unit;
  }
  return steps;
}

/** `base + fixed + scaled * vscale`. */
interface Place {
  readonly base: Reg;
  readonly fixed: number;
  readonly scaled: number;
}

function addressInto(to: Reg, { base, fixed, scaled }: Place): MachineInstruction[] {
  if (fixed === 0 && scaled !== 0) return addScalableBytes(to, base, scaled);
  return addBytes(to, base, fixed).concat(addScalableBytes(to, to, scaled));
}

/** Points an address operand at `place`, through the scratch register for what the instruction cannot encode. */
function reach(instruction: MachineInstruction, operand: number, place: Place): MachineInstruction[] {
  const { row, operands } = instruction;
  if (row === addressOfSlot) return addressInto(operands[0] as Reg, place);

  const form = row.specs[operand] as AddressForm;
  const wanted = form.scalable ? place.scaled : place.fixed;
  const offset = [wanted, form.scalable ? 0 : wanted % 4096, 0].find(form.fits) ?? 0;
  const rest = form.scalable ? { ...place, scaled: wanted - offset } : { ...place, fixed: wanted - offset };
  const isThere = rest.fixed === 0 && rest.scaled === 0;
  operands[operand] = address({ base: isThere ? place.base : SCRATCH, offset });
  return isThere ? [instruction] : [...addressInto(SCRATCH, rest), instruction];
}

/** One or two registers of a file, saved side by side. */
interface SavedGroup {
  readonly registers: readonly Reg[];
  readonly offset: number;
}

function groupSaves(lists: readonly (readonly Reg[])[]): SavedGroup[] {
  const groups = lists.flatMap((list) =>
    list.flatMap((_, index) => (index % 2 === 0 ? [list.slice(index, index + 2)] : [])),
  );
  return groups.map((registers, index) => ({ registers, offset: 16 * index }));
}

class Frame implements FramePlan {
  readonly prologue: Code;
  readonly entryLines: FramePlan['entryLines'];
  private readonly fn: MachineFunction;
  private readonly hasRecord: boolean;
  private readonly saves: readonly SavedGroup[];
  private readonly scalableSaves: readonly Reg[];
  private readonly scalableBytes: number;
  private readonly localsStart: number;
  private readonly fixedBytes: number;
  private readonly localAlign: number;

  constructor(needs: FrameNeeds) {
    const { fn, localBytes, localAlign, scalableBytes, savedRegisters, makesCalls } = needs;
    this.fn = fn;
    this.localAlign = localAlign;
    const keepsScalable = needs.takesScalableVectors;
    const others = savedRegisters.filter((reg) => !isGeneral(reg));
    this.scalableSaves = keepsScalable ? others : [];
    this.scalableBytes = alignTo(this.scalableSaveBytes(this.scalableSaves.length), 16) + alignTo(scalableBytes, 16);
    this.localsStart = alignTo(fn.outgoingBytes, Math.max(16, localAlign));
    this.fixedBytes = alignTo(this.localsStart + localBytes, 16);
    this.hasRecord = makesCalls || needs.keepsFramePointer || this.losesStackPointer || this.probesInLoop;

    const generals = savedRegisters.filter((reg) => isGeneral(reg) && reg < FRAME_POINTER);
    this.saves = groupSaves([
      this.hasRecord ? [FRAME_POINTER, LINK_REGISTER] : [],
      fn.hasDynamicAllocas ? [...new Set([BASE_POINTER, ...generals])] : generals,
      keepsScalable ? [] : others,
    ]);
    this.prologue = this.buildPrologue();
    this.entryLines = keepsScalable ? (name) => [`.variant_pcs ${name}`] : undefined;
  }

  epilogue(): MachineInstruction[] {
    const release = this.losesStackPointer
      ? [machine(move(64), STACK_POINTER, FRAME_POINTER)]
      : this.moveStack(this.fixedBytes, this.savedBytes + this.fixedBytes);
    return [
      ...this.moveScalableSaves(true),
      ...release,
      ...this.saves.toReversed().map((group) => this.moveSaves(true, group)),
    ];
  }

  resolve(instruction: MachineInstruction, operand: number): MachineInstruction[] {
    const { slot, offset } = instruction.operands[operand] as Address;
    const place = this.placeOf(slot as Slot);
    const isScaled = (instruction.row.specs[operand] as AddressForm).scalable;
    const moved = isScaled ? { ...place, scaled: place.scaled + offset } : { ...place, fixed: place.fixed + offset };
    const resolved = reach(instruction, operand, moved);
    for (const step of resolved) step.origin = instruction.origin;
    return resolved;
  }

  probe({ row, operands: [bytes] }: MachineInstruction): Code | undefined {
    return row === growStack
      ? [machine(binary('sub', 64), SCRATCH, STACK_POINTER, bytes), ...this.descend()]
      : undefined;
  }

  private get probesInLoop(): boolean {
    return this.fixedBytes > UNROLLED_PROBES * (this.fn.requests.probeInterval ?? Number.POSITIVE_INFINITY);
  }

  /** Whether the distance from the stack pointer to the saved registers is unknown until the function runs. */
  private get losesStackPointer(): boolean {
    return this.fn.hasDynamicAllocas || this.localAlign > 16 || this.scalableBytes > 0;
  }

  private get savedBytes(): number {
    return 16 * this.saves.length;
  }

  private placeOf({ area, offset, scalable }: Slot): Place {
    if (scalable) return { base: FRAME_POINTER, fixed: 0, scaled: offset - this.scalableBytes };
    if (area === 'outgoing') return { base: STACK_POINTER, fixed: offset, scaled: 0 };
    if (area === 'local') {
      return {
        base: this.fn.hasDynamicAllocas ? BASE_POINTER : STACK_POINTER,
        fixed: this.localsStart + offset,
        scaled: 0,
      };
    }
    if (this.hasRecord) return { base: FRAME_POINTER, fixed: this.savedBytes + offset, scaled: 0 };
    return { base: STACK_POINTER, fixed: this.fixedBytes + this.savedBytes + offset, scaled: 0 };
  }

  private buildPrologue(): Code {
    return [
      ...this.saves.map((group) => this.moveSaves(false, group)),
      ...(this.hasRecord
        ? [noting(machine(move(64), FRAME_POINTER, STACK_POINTER), frameAt(FRAME_POINTER, this.savedBytes))]
        : []),
      ...(this.scalableBytes > 0 && this.fn.requests.probeInterval
        ? [...addScalableBytes(SCRATCH, STACK_POINTER, -this.scalableBytes), ...this.descend()]
        : addScalableBytes(STACK_POINTER, STACK_POINTER, -this.scalableBytes)),
      ...this.moveScalableSaves(false),
      ...this.allocateFixed(),
      ...(this.fn.hasDynamicAllocas ? [machine(move(64), BASE_POINTER, STACK_POINTER)] : []),
    ];
  }

  private allocateFixed(): Code {
    const { fixedBytes, localAlign } = this;
    const { probeInterval } = this.fn.requests;
    const realigns = localAlign > 16;
    if (realigns || this.probesInLoop) {
      const align = machine(withImmediate('and', 64), probeInterval ? SCRATCH : STACK_POINTER, SCRATCH, -localAlign);
      return [
        ...addBytes(SCRATCH, STACK_POINTER, -fixedBytes),
        ...(realigns ? [align] : []),
        ...(probeInterval ? this.descend() : []),
      ];
    }
    const code: Code = [];
    for (let done = 0; done < fixedBytes; ) {
      const step = Math.min(fixedBytes - done, probeInterval ?? fixedBytes);
      code.push(...this.moveStack(-step, this.savedBytes + done));
      if (probeInterval && (step === probeInterval || step > UNPROBED_BYTES)) code.push(machine(touchStack));
      done += step;
    }
    return code;
  }

  /** Moves the stack pointer down to the scratch register, touching each page on the way. */
  private descend(): Code {
    const loop = this.fn.newBlock('probe');
    return [
      loop,
      machine(touchStack),
      ...addBytes(STACK_POINTER, STACK_POINTER, -(this.fn.requests.probeInterval as number)),
      machine(compare('cmp', 64, false), STACK_POINTER, SCRATCH),
      machine(branchIf('hi'), loop),
      this.fn.newBlock(''),
      machine(move(64), STACK_POINTER, SCRATCH),
      machine(touchStack),
    ];
  }

  /** Adds to the stack pointer, which is `depth` below the caller's. Without a frame record, the tables follow each step. */
  private moveStack(bytes: number, depth: number): MachineInstruction[] {
    const steps = addBytes(STACK_POINTER, STACK_POINTER, bytes);
    if (this.hasRecord) return steps;
    const [first] = steps;
    if (steps.length > 1 && first.operands[0] === STACK_POINTER) {
      noting(first, frameAt(STACK_POINTER, depth - Math.sign(bytes) * Number(first.operands[2])));
    }
    return notingLast(steps, frameAt(STACK_POINTER, depth - bytes));
  }

  /** The lowest group also moves the stack pointer past them all. */
  private moveSaves(loads: boolean, { registers, offset }: SavedGroup): MachineInstruction {
    const name = (loads ? loadOf : storeOf)(isGeneral(registers[0]) ? 'general' : 'vector', 8);
    const isPair = registers.length === 2;
    const notes = registers.map((reg, index) => {
      const register = (isGeneral(reg) ? X : D).spell(reg);
      return loads ? restored(register) : savedAt(register, offset + 8 * index - this.savedBytes);
    });
    if (offset > 0) {
      const place = address({ base: STACK_POINTER, offset });
      return noting(machine(isPair ? pair(name) : access(name, 'lsl'), ...registers, place), ...notes);
    }
    const row = (isPair ? steppingPair : steppingAccess)(name, loads ? 'after' : 'before');
    const data = loads ? [...registers, STACK_POINTER] : [STACK_POINTER, ...registers];
    const step = machine(row, ...data, STACK_POINTER, loads ? this.savedBytes : -this.savedBytes);
    return noting(step, frameAt(STACK_POINTER, loads ? 0 : this.savedBytes), ...notes);
  }

  /** What the first `count` scalable saves take. Vectors come before predicates, so each is aligned. */
  private scalableSaveBytes(count: number): number {
    return this.scalableSaves.slice(0, count).reduce((sum, reg) => sum + (isPredicate(reg) ? P : Z).bytes, 0);
  }

  private moveScalableSaves(loads: boolean): MachineInstruction[] {
    return this.scalableSaves.map((reg, index) => {
      const offset = -this.scalableSaveBytes(index + 1);
      const transfer = machine(wholeAccess(loads, isPredicate(reg)), reg, address({ base: FRAME_POINTER, offset }));
      // An exception keeps only what the base ABI does, and unwinders know no more: the low halves of v8 to v15.
      if (reg > v(15)) return transfer;
      const register = D.spell(reg);
      return noting(
        transfer,
        loads ? restored(register) : savedAt(register, scalablePlace(reg, -this.savedBytes, offset)),
      );
    });
  }
}

export const frame: FrameHooks = {
  copy: (to, from, registers) => [machine(copyRow(registers), to, from)],
  spill: (reg, registers, slot) => [machine(transferRow(false, registers), reg, slot)],
  reload: (reg, registers, slot) => [machine(transferRow(true, registers), reg, slot)],
  reserved: ({ hasDynamicAllocas, requests }) => [
    ...(hasDynamicAllocas ? [BASE_POINTER] : []),
    ...X.members.filter((reg) => requests.features?.includes(`+reserve-x${reg}`)),
  ],
  plan: (needs) => new Frame(needs),
};
