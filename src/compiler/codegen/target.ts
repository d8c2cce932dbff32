/** A target is data: registers, rows, rules, an ABI and frame hooks. Shared code never tests its name. */

import type { Builder } from '../ir/builder';
import type { DataLayout } from '../ir/data-layout';
import type { ListingLine } from '../ir/diagnostic';
import type { IrFunction } from '../ir/function';
import type { GlobalValue, Module } from '../ir/module';
import type { Type } from '../ir/types';
import type { Value } from '../ir/values';
import type { MaskedAccess } from '../passes/capabilities';
import type { PassContext, PassInfo } from '../passes/pass';
import type { SectionKind } from './emit/linkage';
import type { Code } from './finish/splice';
import type { Node } from './generic/node';
import type { HardeningHooks } from './harden/hooks';
import type { AssemblyLanguage } from './inline-assembly/language';
import type { Address, MachineBlock, MachineFunction, MachineInstruction } from './machine';
import type { MachineType } from './machine-types';
import type { Reg, RegisterClass } from './registers';
import type { Row } from './row';
import type { Rule, Selector } from './rules';
import type { Processor } from './timing/processor';

/** One argument or result. */
export interface AbiValue {
  readonly type: Type;
  /** The registers that it takes: aggregates flattened, wide integers as limbs from the low end, vectors split. */
  readonly parts: readonly MachineType[];
  /** The scalars and vectors that it travels as. See `legalise/carriers.ts`. */
  readonly carriers: readonly Type[];
  /** For each part, the carrier that it is from. */
  readonly leaves: readonly Type[];
  /** For each part, the scalar type that the IR has for it. */
  readonly scalars: readonly Type[];
  /** Its scalars and vectors as the IR has them, each with its run of parts. */
  readonly members: readonly { readonly type: Type; readonly first: number; readonly count: number }[];
  /** The pointer's target is passed by copy. */
  readonly byval?: {
    readonly type: Type;
    readonly bytes: number;
    readonly align: number;
    readonly isAlignStated: boolean;
  };
  /** What `alignstack` asks of its place among the stack arguments. */
  readonly stackAlign?: number;
  /** The pointer is where the result goes. */
  readonly sret?: boolean;
  /** It is passed for a `...`. */
  readonly unnamed?: boolean;
}

export interface Signature {
  /** With the hidden result pointer first, if there is one. */
  readonly values: readonly AbiValue[];
  readonly assignment: Assignment;
  readonly isVariadic: boolean;
  readonly result: AbiValue;
  /** Undefined if the result goes through a hidden pointer. */
  readonly resultRegisters: readonly Reg[] | undefined;
}

/** Where one part goes. A caller fills all of a part's locations, and a callee reads the first. */
export interface Location {
  readonly part: number;
  readonly reg?: Reg;
  /** Without `reg`: the offset in the argument area. */
  readonly offset?: number;
  /** On the stack it takes only two bytes, though it is a 32-bit part. */
  readonly isHalfWord?: boolean;
  /** The part travels as words of its bits, and this is word number `word`. */
  readonly word?: number;
  /** A 32-bit part whose word is shifted to the upper half of `reg`. The lower half may hold the part before. */
  readonly isUpperHalf?: boolean;
}

export interface Placement {
  readonly locations: readonly Location[];
  /** The value, or a `byval` copy, is in the caller's frame, and its one location has the address. */
  readonly isIndirect?: boolean;
  /** For `byval`: the copy's offset in the argument area, and the registers that carry its first words instead. */
  readonly copy?: { readonly offset: number; readonly registers: readonly Reg[] };
}

export interface Assignment {
  readonly placements: readonly Placement[];
  /** The size of the argument area, which may be none. */
  readonly stackBytes: number;
  /** What the arguments used up, by the target's own count, for `va_start`. */
  readonly used: { readonly general: number; readonly vector: number; readonly stack: number };
}

export interface VariadicEntry {
  readonly named: Assignment;
  /** What `Abi.saveVariadicRegisters` returned. */
  readonly saveArea: Address;
}

/** The calling conventions that pass values or keep registers in a way of their own on some target. */
export type Convention = 'c' | 'fast' | 'cold';

export interface Abi {
  assignArguments(values: readonly AbiValue[], isVariadic: boolean, convention: Convention): Assignment;
  /** One register for each part, or undefined if the result must go through a hidden `sret` pointer. */
  assignResult(value: AbiValue, convention: Convention): readonly Reg[] | undefined;
  /** What in a signature is passed in a way of our own, which serves only between functions of one module. */
  unlikeLlvm?(signature: Signature, convention: Convention): string | undefined;
  /** Matches the conventions and attributes that mean nothing on other machines, and that this one cannot follow. */
  readonly unsupported?: RegExp;
  /** The machine's own, if it is not the one that is assumed of IR without any. */
  readonly layout?: DataLayout;
  /** Result registers that form a stack, top first. `fstack.push` and `fstack.pop` reach them. */
  readonly resultStack?: readonly Reg[];
  /** What a `coldcc` function keeps beyond `preservedBytes`. It keeps the flags too if `flags.save` has a rule. */
  readonly keptByCold?: readonly { readonly reg: Reg; readonly type: MachineType }[];
  /** Where a function hands its `sret` pointer back, if it must. */
  readonly sretResult?: Reg;
  /** How far `signext` and `zeroext` extend an integer. */
  readonly extendsTo: 32 | 64;
  /** Set if a callee need not extend its result that far, whatever the attributes say. */
  readonly mayReturnUnextended?: boolean;
  /** Set if vectors of this size have types of their own, as AArch64's of 64 bits do. */
  readonly shortVectorBits?: number;
  readonly passesHalfAsInteger?: boolean;
  readonly passesQuadAsInteger?: boolean;
  /** A vector of one lane goes in a vector register, and not as a scalar. */
  readonly padsSingleLanes?: boolean;
  readonly passesShortVectorsAsDoubles?: boolean;
  /** The library's functions for the quotient of two-word integers, if they are not libgcc's usual ones. */
  readonly longQuotients?: Readonly<Record<'sdiv' | 'udiv', string>>;

  /** Set if a vector travels just as registers hold it, masks included. */
  readonly passesVectorsAsHeld?: boolean;
  /** Set if a lane of 128 bits travels in a vector register. */
  readonly hasQuadwordLanes?: boolean;
  /** How many low bytes of a register survive a call: 0, or Infinity for all. Some functions keep more than others. */
  preservedBytes(reg: Reg, takesScalableVectors: boolean): number;
  readonly stackPointer: Reg;
  /** At a call, if not 16. */
  readonly stackAlign?: number;

  /** How far above the stack pointer the argument area starts, at a call. */
  readonly argumentAreaOffset: number;
  /** What a call pushes. */
  readonly returnAddressBytes: number;
  readonly vaListBytes: number;
  /** Where a landing pad finds the exception and its selector. Without them, the target has no exceptions. */
  readonly exceptionRegisters?: readonly [Reg, Reg];
  /** On entry to a function that calls `va_start`: stores the registers that may hold unnamed arguments. */
  saveVariadicRegisters(m: Selector, named: Assignment): Address;
  /** Builds `va_arg` as straight-line IR: steps the `va_list` at `list`, and gives the address of the argument. */
  nextVariadicAddress(builder: Builder, list: Value, type: Type): Value;
}

export interface FrameNeeds {
  readonly fn: MachineFunction;
  /** The size of the area with the fixed local slots. */
  readonly localBytes: number;
  /** The alignment of that area. Past 16, it is the stack pointer's too, and suits the outgoing arguments. */
  readonly localAlign: number;
  /** The size of the area with the scalable slots, to be multiplied by `vscale`. */
  readonly scalableBytes: number;
  /** The callee-saved registers that the function writes, in ascending order. */
  readonly savedRegisters: readonly Reg[];
  /** Tail calls do not count. */
  readonly makesCalls: boolean;
  /** Whether `"frame-pointer"` asks for one here. */
  readonly keepsFramePointer: boolean;
  /** Such a function keeps more of its caller's registers. See `Abi.preservedBytes`. */
  readonly takesScalableVectors: boolean;
}

/**
 * The prologue and epilogue note what they do for the unwind tables. See `finish/unwind.ts`. Those of a function that
 * `hasPlainFrame` may stand in its middle, so they keep every register that can be allocated and that they do not save.
 */
export interface FramePlan {
  readonly prologue: Readonly<Code>;
  /** Goes before each return and tail call. */
  epilogue(): MachineInstruction[];
  /** Replaces an instruction whose operand number `operand` is an address in a slot. It may not change the flags. */
  resolve(instruction: MachineInstruction, operand: number): MachineInstruction[];
  /** If `instruction` grows the stack for a dynamic alloca: code that does so a `probeInterval` at a time. */
  probe(instruction: MachineInstruction): Code | undefined;
  /** Lines after the function's label, such as a global entry point. `name` is spelled, and `unique` suits a label. */
  readonly entryLines?: (name: string, unique: string) => string[];
}

/** These work on physical registers, and may not change the flags. */
export interface FrameHooks {
  /** `registers` is the class that the value was defined in, or the widest of them. */
  copy(to: Reg, from: Reg, registers: RegisterClass): MachineInstruction[];
  spill(reg: Reg, registers: RegisterClass, slot: Address): MachineInstruction[];
  reload(reg: Reg, registers: RegisterClass, slot: Address): MachineInstruction[];
  /** Members of classes that this function may not allocate, such as a frame pointer. Asked before allocation. */
  reserved(fn: MachineFunction): readonly Reg[];
  plan(needs: FrameNeeds): FramePlan;
}

export interface Branches {
  /** An unconditional jump, whose only operand is a label. */
  readonly jump: Row;
  /** The branch on the opposite condition, to `target`. */
  invert(branch: MachineInstruction, target: MachineBlock): MachineInstruction | undefined;
}

export type LoopPlacement = Readonly<Pick<MachineBlock, 'align' | 'padding'>>;

export interface Syntax {
  readonly comment: string;
  /** Lines at the top of a file. */
  readonly header: readonly string[];
  /** As a power of two. */
  readonly functionAlign: number;
  /** Where an inner loop, given its usual blocks, is fetched fastest. Without this, loops start anywhere. */
  readonly placeLoop?: (blocks: readonly MachineBlock[]) => LoopPlacement;
  /** Set if exceptions follow Arm's EHABI, and not DWARF's tables. */
  readonly unwindsByIndex?: boolean;
  /** GNU's assembler takes only one plain number for a LEB128. */
  readonly hasPlainLebsOnly?: boolean;
  /** Wraps a symbol that needs quotes, where the assembler wants more than the quotes in an operand. */
  readonly quotedOperand?: (quoted: string) => string;
  /** Plain names that an operand must quote, because they also name a register or a keyword. */
  readonly reservedNames?: RegExp;
  /** Names that some assembler cannot read in an operand even in quotes. Code refers to them through an alias. */
  readonly unquotableNames?: RegExp;
}

/** For a target whose assembly is not for ELF. It has no line tables, and keeps its blocks in the order of their loops. */
export interface ObjectFormat {
  emitFunction(fn: MachineFunction, source: IrFunction, target: Target): ListingLine[];
  /** Lines at the top of the file. */
  declarations(module: Module, target: Target): ListingLine[];
  section(kind: Pick<SectionKind, 'name'>, owner?: GlobalValue): ListingLine;
  /** The whole file as its assembler can read it. */
  finish(text: string): string;
}

/** What an access can add to a base register for free, for strength reduction. */
export interface AddressingModes {
  /** The scales of an index register, which are powers of two. Empty if there is no indexed form. */
  readonly scales: readonly number[];
  /** Whether `base + offset` encodes. A scalable type's offset is in bytes at `vscale` = 1. */
  fitsOffset(offset: number): boolean;
  /** Whether an index and an offset combine. */
  readonly indexAndOffset: boolean;
}

/** An optional pass on machine code in SSA form, before allocation. */
export interface MachinePass extends PassInfo {
  run(fn: MachineFunction, context: PassContext): void;
}

/** What menus, settings and remarks know of a target whose code may not be loaded. */
export interface TargetInfo {
  readonly name: string;
  /** For people: `POWER8`. */
  readonly title: string;
  readonly description: string;
  readonly triple: string;
  /** Matches the triples of its architecture. */
  readonly triples: RegExp;
  /** The flags that make `llc` compile for the same instruction set. */
  readonly llcFlags: readonly string[];
  /** The lane widths of its masked accesses, so that a remark for another target can point here. A test holds it to the rules. */
  readonly maskedLaneBits?: Readonly<Partial<Record<MaskedAccess, readonly number[]>>>;
  /** The bits of a scalable register for each unit of `vscale`, if not 128. No register is shorter than 128 bits. */
  readonly vscaleBits?: number;
  readonly machinePasses: readonly PassInfo[];
}

export interface ScalableRegisters {
  /** The least and the most that one register, or one group of them, holds at `vscale` = 1. Both are powers of two. */
  readonly minBits: number;
  readonly maxBits: number;
  readonly maxVscale: number;
  /** Whether each instruction works on a count of leading lanes, which a loop sets anew for each trip. */
  readonly hasLength?: boolean;
}

export interface Target extends TargetInfo {
  /** The widest integer that a register holds. Wider ones are cut into limbs of this size. */
  readonly wordBits: 32 | 64;
  /** No more than `wordBits`. */
  readonly pointerBits: 32 | 64;
  /** The widest fixed vector. Every power of two from 128 bits up to it is a size of register. */
  readonly vectorBits: number;
  /** What a compare of fixed vectors gives: a vector whose lanes are 0 or -1, or a predicate with a bit for each. */
  readonly masks: 'lanes' | 'predicates';
  /** Set if it has scalable vectors, whose masks are always predicates. */
  readonly scalable?: ScalableRegisters;
  /**
   * Set if it has as many registers as a function needs, as WebAssembly has locals. Then none is allocated, and its
   * classes spell virtual registers, which its hooks are given too.
   */
  readonly keepsVirtualRegisters?: boolean;
  readonly prefersAlignment: boolean;
  /** Set if LLVM's back end fails on a partial sum of less than a register, so that our IR must have none. */
  readonly sumsWholeRegisters?: boolean;
  /** Whether `widen` of a `load.low` is one instruction, so that a load is best split to suit its extension. */
  readonly widensFromMemory: boolean;
  /** Set if its vector unit takes subnormal floats as zero, so that it computes only what is marked `afn`. */
  readonly flushesSubnormals?: boolean;
  /** Whether an `f32` in a register is in double format. */
  readonly singlesAsDoubles?: boolean;
  /** The address spaces whose pointers are not plain addresses. They are refused. */
  readonly specialAddressSpaces?: readonly number[];
  classOf(type: MachineType): RegisterClass;
  /** A physical register's widest class, which also names it in listings and in the simulator. */
  classOfPhysical(reg: Reg): RegisterClass;
  addressing(type: Type): AddressingModes;

  /** Emits the row that an intrinsic's record names, if more can be done than pass its arguments, such as folding a load. */
  emitNative?(m: Selector, row: Row, inputs: readonly Node[]): Reg;
  /** Every row that it can emit. */
  rows(): readonly Row[];
  /** Called once, on first use. */
  rules(): readonly Rule[];
  /** Those that run its code and have a timing model. Passes price by the first. */
  readonly processors?: readonly Processor[];
  readonly abi: Abi;
  readonly frame: FrameHooks;
  readonly hardening: HardeningHooks;
  readonly branches: Branches;
  readonly syntax: Syntax;
  readonly objectFormat?: ObjectFormat;
  /** Without it, only an empty template compiles. */
  readonly inlineAssembly?: AssemblyLanguage;
  readonly machinePasses: readonly MachinePass[];
  /** Last touches before allocation. */
  readonly tune?: (fn: MachineFunction) => void;
  /** Last touches after allocation and frame layout, before blocks are laid out: pairing loads, dropping a compare. */
  readonly polish?: (fn: MachineFunction) => void;
}

/** `vscale` on the shortest machine. */
export const leastVscale = ({ vscaleBits = 128 }: Pick<TargetInfo, 'vscaleBits'>): number => 128 / vscaleBits;

/** No machine has vectors of less than 128 bits. */
export const vscaleOn = (target: Pick<TargetInfo, 'vscaleBits'>, wanted: number): number =>
  Math.max(wanted, leastVscale(target));
