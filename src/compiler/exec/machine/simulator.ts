/** Runs machine code, before or after allocation, by the semantics of its rows. */

import { instructionSpeller } from '../../codegen/emit/listing';
import { joinLanes } from '../../codegen/lanes';
import {
  type Address,
  anyRegister,
  COPY,
  type MachineBlock,
  type MachineInstruction,
  type MachineSymbol,
  type Slot,
} from '../../codegen/machine';
import { FIRST_VIRTUAL, isVirtual, NO_REG, type Reg, type RegisterClass } from '../../codegen/registers';
import type { AddressSpec, Cpu, RegisterSpec } from '../../codegen/row';
import { wrap } from '../../ir/arithmetic';
import { alignTo } from '../../ir/data-layout';
import { functionOrigin } from '../../ir/origin';
import type { Datum } from '../data';
import { Execution, MAX_CALL_DEPTH } from '../execution';
import { paintBits } from '../image';
import { Arena } from '../memory';
import { Halt, type Place, placeOf, undefinedBehaviour, unsupported } from '../stop';
import type { World } from '../world';
import { Boundary, takesScalableVectors } from './boundary';
import { callHost } from './host-call';
import type { MachineProgram, MachineRoutine } from './program';
import { allocatableRegisters, NOISE, RegisterFile, viewed } from './registers';

const STACK_BYTES = 64 << 20;

export interface MachineFrame {
  readonly routine: MachineRoutine;
  /** From `FIRST_VIRTUAL`. */
  readonly virtuals: (bigint | undefined)[];
  /** The instruction that runs next, or the call that is under way. */
  block: MachineBlock;
  index: number;
  /** The physical registers on entry. */
  readonly saved: readonly bigint[];
  /** Where the local slots start, until the frame is laid out. */
  readonly locals: number;
}

export class Simulator extends Execution implements Cpu {
  flags = 0;
  readonly vscale: number;
  readonly registers: RegisterFile;
  frame: MachineFrame;
  private readonly callers: MachineFrame[] = [];
  private readonly boundary: Boundary;
  private readonly pool = new Arena(0x0800_0000, 64);
  private readonly symbols = new Map<MachineSymbol, bigint>();
  /** What the row that is running asked for. It is done after the row's results are written. */
  private transfer: 'jump' | 'call' | 'return' | undefined = undefined;
  private destination = 0n;

  constructor(
    readonly program: MachineProgram,
    world: World,
    routine: MachineRoutine,
    args: readonly Datum[],
  ) {
    super(world);
    const { target } = program;
    this.vscale = world.shapes.vscale;
    this.registers = new RegisterFile(target, this.vscale);
    this.boundary = new Boundary(world, this.registers, routine.prototype);
    const { result, assignment } = this.boundary.signature;
    const { base } = world.allocate(world.stack, 'the stack', STACK_BYTES, 4096, (page) => page.bytes.fill(0xa5)).spec;
    const resultRoom = base + STACK_BYTES - alignTo(world.shapes.storeSize(result.type), 256);
    const pointer = resultRoom - alignTo(assignment.stackBytes + target.abi.argumentAreaOffset, 256) - 256;
    this.boundary.passArguments(args, pointer + target.abi.argumentAreaOffset, BigInt(resultRoom));
    this.stackPointer = pointer - target.abi.returnAddressBytes;
    this.frame = this.enter(routine);
    this.settle();
  }

  get depth(): number {
    return this.callers.length;
  }

  /** Undefined only if control has run off the end of the code. */
  get instruction(): MachineInstruction | undefined {
    return this.frame.block.instructions[this.frame.index];
  }

  place(): Place {
    const { instruction } = this;
    const { routine, block } = this.frame;
    if (!instruction) return placeOf(routine.source, { id: 0, origin: functionOrigin }, `bb${block.id}`);
    return placeOf(routine.source, instruction, instructionSpeller(this.program.target)(instruction, block));
  }

  /** As on the machines, a read may run past an object as long as it stays in one of its aligned blocks, or if volatile, its pages. */
  load(address: bigint, bytes: number): bigint {
    const { memory } = this.world;
    const at = Number(address);
    const inPage =
      this.instruction?.isOrdered && this.instruction.row.lanes !== 'scalar' && memory.loadWithinPage(at, bytes, 1);
    if (inPage)
      return joinLanes(
        inPage.map((byte) => byte ?? 0n),
        8,
      );
    const last = memory.regionAt(at, bytes) ? undefined : memory.regionBelow(at + bytes - 1);
    if (last && at % bytes === 0 && at < last.spec.base + last.spec.size) {
      const from = Math.max(at, last.spec.base);
      const size = Math.min(at + bytes, last.spec.base + last.spec.size) - from;
      return last.bitsAt(from - last.spec.base, size) << BigInt(8 * (from - at));
    }
    const region = memory.access('read', at, bytes);
    return region.bitsAt(at - region.spec.base, bytes);
  }

  store(address: bigint, bytes: number, value: bigint): void {
    this.world.memory.store(Number(address), bytes, wrap(8 * bytes, value));
  }

  read(reg: Reg, registers = anyRegister): bigint {
    return isVirtual(reg)
      ? (this.frame.virtuals[reg - FIRST_VIRTUAL] ?? wrap(128, NOISE))
      : this.registers.read(reg, registers);
  }

  write(reg: Reg, value: bigint, registers = anyRegister): void {
    if (isVirtual(reg)) this.frame.virtuals[reg - FIRST_VIRTUAL] = value;
    else this.registers.write(reg, registers, value);
  }

  jump(address: bigint): void {
    this.transfer = 'jump';
    this.destination = wrap(this.program.target.pointerBits, address);
  }

  call(address: bigint): void {
    this.transfer = 'call';
    this.destination = wrap(this.program.target.pointerBits, address);
  }

  return(): void {
    this.transfer = 'return';
  }

  trap(reason: string): never {
    throw new Halt('exited', reason === 'trap' ? 'traps' : `traps: ${reason}`);
  }

  /** The class of the value that a register holds, as far as that is known. */
  classOf(reg: Reg): RegisterClass {
    if (isVirtual(reg)) return this.frame.routine.fn.classOf(reg);
    return this.registers.writtenAs[reg] ?? this.program.target.classOfPhysical(reg);
  }

  /** What the row's semantics are given. */
  inputsOf(instruction: MachineInstruction): Record<string, bigint> {
    const { row, operands } = instruction;
    const inputs: Record<string, bigint> = {};
    for (let index = row.defCount; index < operands.length; index++) {
      const spec = row.specs[index];
      const operand = operands[index];
      let value: bigint;
      if (spec.role === 'use')
        value = viewed(this.read(operand as Reg, this.frame.routine.fn.classAt(instruction, index)), spec.class);
      else if (spec.role === 'immediate') value = BigInt(operand as bigint);
      else if (spec.role === 'address') value = this.addressOf(operand as Address, spec);
      else value = this.symbolAddress(operand as MachineSymbol | MachineBlock);
      inputs[row.names[index]] = value;
    }
    return inputs;
  }

  protected advance(): void {
    const { instruction, counts } = this;
    if (!instruction) throw undefinedBehaviour('runs off its end, which the IR calls unreachable');
    const { row, operands } = instruction;
    if (row.inline) throw unsupported('is inline assembly, which Lanewise cannot run');
    this.transfer = undefined;
    const results = row.run(this.inputsOf(instruction), this);
    for (let index = 0; index < row.defCount; index++) {
      const value = typeof results === 'object' ? results[row.names[index]] : (results as bigint);
      const reg = operands[index] as Reg;
      const registers = (row.specs[index] as RegisterSpec).class;
      this.write(
        reg,
        this.registers.placed(value ?? NOISE, registers),
        this.frame.routine.fn.classAt(instruction, index),
      );
      if (!isVirtual(reg)) this.registers.writtenAs[reg] = row === COPY ? this.classOf(operands[1] as Reg) : registers;
    }
    counts.total += row.lineCount - 1;
    if (row.lanes !== 'scalar' && row !== COPY) counts.vector++;
    if (row.effect === 'load') counts.loads++;
    else if (row.effect === 'store') counts.stores++;
    else if (row.control === 'jump' || row.control === 'branch' || row.control === 'indirect') counts.branches++;

    if (this.transfer === undefined) this.frame.index++;
    else if (this.transfer === 'return') this.leave();
    else if (this.transfer === 'call') this.callFunction();
    else if (row.control === 'exit') this.tailCall();
    else this.goTo(this.frame.routine.blocksByAddress.get(this.destination));
    if (!this.stop) this.settle();
  }

  private get stackPointer(): number {
    return Number(this.registers.values[this.program.target.abi.stackPointer]);
  }

  private set stackPointer(address: number) {
    this.registers.values[this.program.target.abi.stackPointer] = BigInt(address);
  }

  /** Falls through the ends of blocks, to the next instruction. */
  private settle(): void {
    const { frame } = this;
    while (frame.index >= frame.block.instructions.length) {
      const next = frame.routine.following.get(frame.block);
      if (!next) return;
      frame.block = next;
      frame.index = 0;
    }
  }

  private goTo(block: MachineBlock | undefined): void {
    if (!block) throw undefinedBehaviour('jumps to an address that is no label of this function');
    const { frame } = this;
    if (block.phis.length > 0) {
      const from = block.predecessors.indexOf(frame.block);
      const values = block.phis.map(({ sources }) => this.read(sources[from]));
      for (const [index, { def }] of block.phis.entries()) this.write(def, values[index]);
    }
    frame.block = block;
    frame.index = 0;
  }

  private enter(routine: MachineRoutine): MachineFrame {
    const saved = this.registers.values.slice();
    const { localBytes, localAlign, fn, isFramed } = routine;
    const locals = Math.floor((this.stackPointer - fn.spilledArgumentBytes - localBytes) / localAlign) * localAlign;
    if (!isFramed) {
      const bottom = locals - fn.outgoingBytes - this.program.target.abi.argumentAreaOffset;
      this.stackPointer = bottom - (bottom % fn.outgoingAlign);
    }
    return { routine, virtuals: [], block: fn.entry, index: 0, saved, locals };
  }

  /** Does what the epilogue will do, or else checks that it has. */
  private popFrame(): void {
    const { registers } = this;
    const { routine, saved } = this.frame;
    const { target } = this.program;
    const { stackPointer } = target.abi;
    const isScalable = takesScalableVectors(routine.prototype);
    if (!routine.isFramed) {
      registers.merge(saved, (reg) => registers.values[reg], isScalable);
      registers.values[stackPointer] = saved[stackPointer];
    }
    const isLost = (reg: Reg) =>
      registers.values[reg] !== saved[reg] &&
      ((registers.values[reg] ^ saved[reg]) & registers.preservedBits(reg, isScalable)) !== 0n;
    const lost = isLost(stackPointer) ? stackPointer : allocatableRegisters(target).find(isLost);
    if (lost !== undefined) {
      throw undefinedBehaviour(`leaves the function without restoring ${target.classOfPhysical(lost).spell(lost)}`);
    }
  }

  private leave(): void {
    this.popFrame();
    this.resumeCaller();
  }

  private resumeCaller(): void {
    this.stackPointer += this.program.target.abi.returnAddressBytes;
    const caller = this.callers.pop();
    if (caller) {
      this.frame = caller;
      caller.index++;
    } else this.stop = { kind: 'returned', value: this.boundary.takeResult() };
  }

  /** Gives the callee's code, or else makes the call at once. `pointer` is the stack pointer before the call. */
  private dispatch(pointer: number): MachineRoutine | undefined {
    const { program } = this;
    const code = program.image.codeAt(this.destination);
    if (code?.kind !== 'function') throw undefinedBehaviour('calls an address that is no function');
    const { stackAlign = 16 } = program.target.abi;
    if (pointer % stackAlign !== 0)
      throw undefinedBehaviour(`calls with a stack that is not aligned to ${stackAlign} bytes`);
    const routine = program.routine(code.name);
    if (!routine)
      callHost(program.ir, this.world, this.registers, code.name, pointer + program.target.abi.argumentAreaOffset);
    return routine;
  }

  private callFunction(): void {
    if (this.depth >= MAX_CALL_DEPTH) throw new Halt('limit', `nests calls ${MAX_CALL_DEPTH} deep`);
    const routine = this.dispatch(this.stackPointer);
    if (!routine) {
      this.frame.index++;
      return;
    }
    this.stackPointer -= this.program.target.abi.returnAddressBytes;
    this.callers.push(this.frame);
    this.frame = this.enter(routine);
  }

  private tailCall(): void {
    this.popFrame();
    const routine = this.dispatch(this.stackPointer + this.program.target.abi.returnAddressBytes);
    if (routine) this.frame = this.enter(routine);
    else this.resumeCaller();
  }

  private slotAddress(slot: Slot): number {
    const { routine, saved, locals } = this.frame;
    const { stackPointer, returnAddressBytes, argumentAreaOffset } = this.program.target.abi;
    if (slot.area === 'local') return locals + (routine.slotOffsets.get(slot) ?? 0);
    const atCall = slot.area === 'outgoing' ? this.stackPointer : Number(saved[stackPointer]) + returnAddressBytes;
    return atCall + argumentAreaOffset + slot.offset;
  }

  private addressOf(address: Address, spec: AddressSpec): bigint {
    const part = (reg: Reg, registers: RegisterClass) => (reg === NO_REG ? 0n : viewed(this.read(reg), registers));
    const base = address.slot ? BigInt(this.slotAddress(address.slot)) : part(address.base, spec.base);
    const index = part(address.index, spec.index);
    const [scale, offset] = [BigInt(address.scale), BigInt(address.offset)];
    const symbol = address.symbol ? this.symbolAddress(address.symbol) : 0n;
    return wrap(
      this.program.target.pointerBits,
      spec.evaluate
        ? spec.evaluate({ base, index, scale, offset, symbol }, this)
        : base + index * scale + offset + symbol,
    );
  }

  private symbolAddress(symbol: MachineSymbol | MachineBlock): bigint {
    const { image } = this.program;
    const { blockAddresses } = this.frame.routine;
    if (symbol.kind === 'label') return blockAddresses.get(symbol) ?? 0n;
    if (symbol.kind === 'global') return image.addressOf(symbol.name);
    if (symbol.kind === 'block') return BigInt(image.codeAddress(symbol));
    const known = this.symbols.get(symbol);
    if (known !== undefined) return known;
    const size = symbol.kind === 'constant' ? symbol.bytes : 4 * symbol.targets.length;
    const base = this.pool.take(size, 64);
    const distances = (targets: readonly MachineBlock[]) =>
      targets.map((block) => (blockAddresses.get(block) ?? 0n) - BigInt(base));
    const bits = symbol.kind === 'constant' ? symbol.bits : joinLanes(distances(symbol.targets), 32);
    const name = symbol.kind === 'constant' ? 'a pooled constant' : 'a jump table';
    this.world.memory.add({
      name,
      base,
      size,
      isVisible: false,
      isConstant: true,
      fill: (page, start) => paintBits(page, -start, size, bits, false),
    });
    this.symbols.set(symbol, BigInt(base));
    return BigInt(base);
  }
}
