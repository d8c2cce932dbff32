/** Machine code. It is in SSA form, on virtual registers, from selection until allocation. */

import type { Attributes } from '../ir/attributes';
import type { Analyses } from '../ir/function';
import type { GlobalValue } from '../ir/module';
import { functionOrigin, type Origin } from '../ir/origin';
import type { Instruction } from '../ir/values';
import type { UnwindNote } from './finish/unwind';
import { FIRST_VIRTUAL, isVirtual, NO_REG, type Reg, type RegisterClass } from './registers';
import { def, instruction, type Read, type RegisterSpec, type Row, use } from './row';

/** ELF's ways to find a thread-local variable. The dynamic ones call the loader, and work in a library that `dlopen` loads. */
export type ThreadModel = 'generaldynamic' | 'localdynamic' | 'initialexec' | 'localexec';

export interface GlobalSymbol {
  readonly kind: 'global';
  /** The IR name, unescaped. The emitter quotes it, and prefixes a private one. */
  readonly name: string;
  readonly isFunction: boolean;
  /** Whether it is known to end up in the same executable or library, so that it needs no GOT or PLT. */
  readonly isNear: boolean;
  /** Of a callee: whether this module has its body, and no other can take its place. */
  readonly isDefinedHere?: boolean;
  readonly threadModel?: ThreadModel;
  readonly align: number;
}

/** Read-only data, aligned to its size. The emitter pools equal ones. */
export interface ConstantSymbol {
  readonly kind: 'constant';
  readonly bits: bigint;
  readonly bytes: number;
  /** How the listing groups it. */
  readonly laneBits: number;
  readonly isFloat?: boolean;
}

/** A read-only table of signed 32-bit distances from its own start to each block. */
export interface TableSymbol {
  readonly kind: 'table';
  readonly targets: MachineBlock[];
}

/** The address of an IR block whose address is taken. See `MachineBlock.addressName`. */
export interface BlockSymbol {
  readonly kind: 'block';
  readonly function: string;
  readonly block: string;
}

export type MachineSymbol = GlobalSymbol | ConstantSymbol | TableSymbol | BlockSymbol;

export interface Slot {
  /** A local's place in `MachineFunction.slots`. */
  readonly id?: number;
  readonly area: 'local' | 'incoming' | 'outgoing';
  readonly bytes: number;
  readonly align: number;
  /** Whether `bytes` and `offset` are multiplied by `vscale`. Such slots have an area of their own. */
  readonly scalable?: boolean;
  /** From the low end of its area. The ABI gives an argument's; frame layout sets a local's. */
  offset: number;
  /** The `alloca` that it stands for. */
  alloca?: Instruction;
  /** Under a stack protector, slots of higher risk lie nearer to the guard, so that an overflow reaches it first. */
  risk?: number;
}

export interface Address {
  readonly kind: 'address';
  readonly base: Reg;
  readonly index: Reg;
  readonly scale: number;
  readonly offset: number;
  readonly symbol: MachineSymbol | undefined;
  /** Stands in for `base` until the frame is laid out. */
  readonly slot: Slot | undefined;
}

export function address(parts: Partial<Address>): Address {
  const { base = NO_REG, index = NO_REG, scale = 1, offset = 0, symbol, slot } = parts;
  return { kind: 'address', base, index, scale, offset, symbol, slot };
}

/** The row's spec says which: a number is a register or an immediate. */
export type Operand = Reg | bigint | Address | MachineSymbol | MachineBlock;

/** The symbol that an operand is, or that its address has. */
export function symbolOf(operand: Operand): MachineSymbol | undefined {
  if (typeof operand !== 'object' || operand.kind === 'label') return undefined;
  return operand.kind === 'address' ? operand.symbol : operand;
}

/** The type id to catch; or those of a filter, which catches all others; or 0, for a cleanup. */
export type Action = number | readonly number[];

/** Where an exception that comes out of a call goes. */
export interface Handler {
  /** It starts with the registers as a return would leave them, but for `Abi.exceptionRegisters`. */
  readonly pad: MachineBlock;
  /** In the order that the personality tries them. A pad that only cleans up has none. */
  readonly actions: readonly Action[];
}

const noRegisters: readonly Reg[] = [];
let nextMachineId = 1;

export class MachineInstruction {
  /** Never reused. */
  id = nextMachineId++;
  /** Physical registers that a call or return reads, beyond its operands. */
  implicitUses = noRegisters;
  /** Physical registers that hold a call's results. What else it overwrites is `Abi.preservedBytes`' to say. */
  implicitDefs = noRegisters;
  /** It is part of a volatile or atomic access, which keeps its place and its width. */
  isOrdered = false;
  /** For a call, the function attributes of the site and of the callee. */
  callAttributes: Attributes | undefined = undefined;
  /**
   * Makes a call an invoke. That counts as its block's first branch, so nothing but a jump follows it, and its results
   * are read at the top of the block that it jumps to.
   */
  handler: Handler | undefined = undefined;
  /** What it changes in the way back to the caller. */
  unwind: readonly UnwindNote[] | undefined = undefined;
  /** Shown beside it in listings. */
  comment: string | undefined = undefined;

  constructor(
    public row: Row,
    /** In the order of `row.specs`. */
    public operands: Operand[],
    public origin: Origin = functionOrigin,
  ) {}

  operand<T extends Operand>(name: string): T {
    return this.operands[this.row.names.indexOf(name)] as T;
  }

  /** `NO_REG` for a part that an address lacks. */
  registerAt({ operand, part }: Read): Reg {
    const held = this.operands[operand];
    if (part === 'whole') return held as Reg;
    return part === 'base' ? (held as Address).base : (held as Address).index;
  }

  setRegisterAt({ operand, part }: Read, reg: Reg): void {
    if (part === 'whole') {
      this.operands[operand] = reg;
      return;
    }
    const old = this.operands[operand] as Address;
    const base = part === 'base' ? reg : old.base;
    const index = part === 'index' ? reg : old.index;
    if (base === old.base && index === old.index) return;
    const { scale, offset, symbol, slot } = old;
    this.operands[operand] = { kind: 'address', base, index, scale, offset, symbol, slot };
  }

  /** Visits the registers that its operands read, those in addresses included. */
  forEachUse(visit: (reg: Reg, registers: RegisterClass) => void): void {
    for (const read of this.row.reads) {
      const reg = this.registerAt(read);
      if (reg !== NO_REG) visit(reg, read.class);
    }
  }

  /** Replaces each register that its operands read. */
  mapUses(rename: (reg: Reg, registers: RegisterClass) => Reg): void {
    for (const read of this.row.reads) {
      const reg = this.registerAt(read);
      if (reg !== NO_REG) this.setRegisterAt(read, rename(reg, read.class));
    }
  }
}

/** For frame hooks and machine passes, which name every operand themselves. */
export function machine(row: Row, ...operands: Operand[]): MachineInstruction {
  return new MachineInstruction(row, operands);
}

/** The class of a pseudo-instruction's operands: it constrains nothing. */
export const anyRegister: RegisterClass = { name: 'any', file: 'any', members: [], bytes: 2048, spell: String };

/** Within one register file. It becomes `Target.frame.copy`, or nothing. */
export const COPY = instruction({
  asm: 'copy {d}, {a}',
  operands: { d: def(anyRegister), a: use(anyRegister) },
  doc: 'Copies a register. The allocator removes it if both get the same one.',
  lanes: 'independent',
  run: ({ a }) => a,
});

export const UNDEFINED = instruction({
  asm: 'undefined {d}',
  operands: { d: def(anyRegister) },
  doc: 'Names a value whose bits do not matter. It becomes no instruction.',
  lanes: 'independent',
  run: () => 0n,
});

export interface MachinePhi {
  readonly id: number;
  def: Reg;
  /** In step with the block's predecessors. */
  sources: Reg[];
  readonly origin: Origin;
}

export function machinePhi(def: Reg, sources: Reg[], origin: Origin): MachinePhi {
  return { id: nextMachineId++, def, sources, origin };
}

/**
 * Until layout, nothing falls through: a block ends in a jump, after any conditional branches or an invoke, or in an indirect
 * jump, a return or an exit; or in none of those, if its end is unreachable.
 */
export class MachineBlock {
  readonly kind = 'label';
  phis: MachinePhi[] = [];
  instructions: MachineInstruction[] = [];
  /** Each once. */
  predecessors: MachineBlock[] = [];
  successors: MachineBlock[] = [];
  /** How often it goes to each successor, in proportion, if the IR says. */
  weights: ReadonlyMap<MachineBlock, number> | undefined = undefined;
  /** After `shrink-wrap`: it runs without the frame, or starts with the prologue, or starts with the epilogue. */
  frame: 'absent' | 'built' | 'dropped' | undefined = undefined;
  /** The IR block's name, if a `blockaddress` refers to it. */
  addressName: string | undefined = undefined;
  /** The id of the IR block that it was made from, if any. */
  irBlock: number | undefined = undefined;
  /** As a power of two. */
  align = 0;
  /** The bytes of no-ops that follow the alignment. */
  padding = 0;

  constructor(
    readonly id: number,
    /** The IR block's name, for comments. */
    readonly name: string,
  ) {}
}

/** What the function's attributes and the module's flags ask of its frame. */
export interface FrameRequests {
  /** The value of `"frame-pointer"`. */
  readonly framePointer: 'none' | 'reserved' | 'non-leaf' | 'non-leaf-no-reserve' | 'all';
  /** Whether it may be called with a stack that is less aligned than the ABI says. */
  readonly distrustsAlignment?: boolean;
  /** A power of two: the stack may grow by no more than this without being touched, so that it meets its guard page. */
  readonly probeInterval?: number;
  /** Its `"target-features"`, some of which reserve a register. */
  readonly features?: readonly string[];
}

export class MachineFunction {
  /** The entry is first, and has no predecessor. */
  blocks: MachineBlock[] = [];
  blockIdLimit = 0;
  /** Raise it after changing edges, to outdate dominators and loops. */
  controlFlowRevision = 0;
  readonly analyses: Analyses = [];
  /** The local slots. */
  readonly slots: Slot[] = [];
  /** The largest `Assignment.stackBytes` of its calls. */
  outgoingBytes = 0;
  /** What its calls need the stack pointer to be a multiple of. */
  outgoingAlign = 16;
  hasDynamicAllocas = false;
  /** Whether its prologue must put the address of the global offset table in a register. */
  needsTable = false;
  /** Whether any of its values takes a group of registers. */
  hasGroups = false;
  /** The bytes just below its incoming arguments, where it stores unnamed ones that came in registers. */
  spilledArgumentBytes = 0;
  requests: FrameRequests = { framePointer: 'none' };
  /** Whether it may keep data below the stack pointer, where the ABI has a red zone. */
  mayUseRedZone = true;
  /** Whether inline assembly needs the frame of a function that makes calls. */
  callsInAssembly = false;
  /** Whether it calls a function like `setjmp`. Left undefined if it does not, and nothing had to ask. */
  callsReturnsTwice: boolean | undefined = undefined;
  /** Set if it has an invoke. */
  personality: GlobalValue | undefined = undefined;
  /** By type id, less one. Undefined stands for any type. */
  readonly caughtTypes: (GlobalValue | undefined)[] = [];
  /** Physical registers that hold arguments on entry. */
  liveIn: Reg[] = [];
  /** The IR name, with its `%`, of the argument in each physical register. For remarks. */
  readonly argumentNames = new Map<Reg, string>();
  /** The `addressName`s of blocks that were dropped as unreachable. Data may still refer to them. */
  readonly strayAddressNames: string[] = [];
  /** Set by frame layout, from `FramePlan.entryLines`. */
  entryLines: ((name: string, unique: string) => string[]) | undefined = undefined;
  private readonly classes: RegisterClass[] = [];

  constructor(readonly name: string) {}

  get entry(): MachineBlock {
    return this.blocks[0];
  }

  /** Whether a slot or a call needs more alignment than every ABI gives the stack. */
  get isOverAligned(): boolean {
    return this.outgoingAlign > 16 || this.slots.some(({ align }) => align > 16);
  }

  /** One more than the highest virtual register. */
  get registerLimit(): Reg {
    return FIRST_VIRTUAL + this.classes.length;
  }

  /** The caller puts it in `blocks`. */
  newBlock(name: string): MachineBlock {
    this.controlFlowRevision++;
    return new MachineBlock(this.blockIdLimit++, name);
  }

  newRegister(registers: RegisterClass): Reg {
    if (registers.span) this.hasGroups = true;
    return FIRST_VIRTUAL + this.classes.push(registers) - 1;
  }

  /** How many virtual registers it has. */
  get registerCount(): number {
    return this.classes.length;
  }

  /** The class that a virtual register was defined in. It gives the file and the bytes to keep. */
  classOf(reg: Reg): RegisterClass {
    return this.classes[reg - FIRST_VIRTUAL];
  }

  /** The class in which an instruction names its register number `operand`. A copy has that of its virtual end. */
  classAt({ row, operands }: MachineInstruction, operand: number): RegisterClass {
    const { class: own } = row.specs[operand] as RegisterSpec;
    const virtual =
      own === anyRegister ? [operands[operand] as Reg, ...(operands as Reg[])].find(isVirtual) : undefined;
    return virtual === undefined ? own : this.classOf(virtual);
  }

  /** No spill asks for more alignment than every ABI gives the stack. */
  newSpillSlot({ bytes, scalable }: RegisterClass): Slot {
    // A narrow integer may be spilled as a whole word.
    const room = scalable ? bytes : Math.max(bytes, 4);
    return this.newSlot(room, Math.min(room, 16), scalable);
  }

  newSlot(bytes: number, align: number, scalable = false): Slot {
    const slot: Slot = { id: this.slots.length, area: 'local', bytes, align, scalable, offset: 0 };
    this.slots.push(slot);
    return slot;
  }
}
