/** Functions and their blocks. */

import { type Attributes, noAttributes } from './attributes';
import { type Constant, poison } from './constants';
import { distinct } from './lists';
import type { MetadataAttachment } from './metadata/node';
import { defaultLinkage, type Linkage, type Module } from './module';
import { isExceptionPad, type Opcode } from './opcodes';
import { type FunctionType, ptr, type Type } from './types';
import { Argument, type Instruction } from './values';

const POSITION_GAP = 1024;

/** What has been worked out about a function's control flow, each with the revision that it holds for. */
export type Analyses = ({ readonly revision: number; readonly result: unknown } | undefined)[];

export class Block {
  first: Instruction | undefined = undefined;
  last: Instruction | undefined = undefined;
  previous: Block | undefined = undefined;
  next: Block | undefined = undefined;
  /** A `blockaddress` names this block, so it must keep its name and may not be merged, copied or erased. */
  addressTaken = false;
  isErased = false;
  private isNumbered = true;
  private sources: Block[] = [];

  constructor(
    readonly parent: IrFunction,
    /** Unique in the function, and small enough to index an array. */
    readonly id: number,
    /** A hint without `%`, or empty. The printer makes names unique. */
    public name: string,
  ) {}

  /** Each predecessor once, however many edges come from it. */
  get predecessors(): readonly Block[] {
    return this.sources;
  }

  /** Each successor once. */
  get successors(): readonly Block[] {
    return this.last ? distinct(this.last.targets) : [];
  }

  get terminator(): Instruction {
    if (!this.last?.isTerminator) throw new Error(`%${this.name} has no terminator`);
    return this.last;
  }

  /** The first instruction that others may be inserted before: past the phis and any exception pad. */
  get insertionPoint(): Instruction | undefined {
    let instruction = this.first;
    while (instruction?.opcode === 'phi') instruction = instruction.next;
    return instruction?.next && isExceptionPad(instruction.opcode) ? instruction.next : instruction;
  }

  /** A copy, so the caller may rewrite as it goes. */
  instructions(): Instruction[] {
    const instructions: Instruction[] = [];
    for (let instruction = this.first; instruction; instruction = instruction.next) instructions.push(instruction);
    return instructions;
  }

  phis(): readonly Instruction[] {
    if (this.first?.opcode !== 'phi') return [];
    const phis = [this.first];
    for (let phi = this.first.next; phi?.opcode === 'phi'; phi = phi.next) phis.push(phi);
    return phis;
  }

  /** Inserts a detached instruction before `anchor`, or at the end. */
  insert(instruction: Instruction, anchor?: Instruction): Instruction {
    const previous = anchor ? anchor.previous : this.last;
    instruction.parent = this;
    instruction.previous = previous;
    instruction.next = anchor;
    if (previous) previous.next = instruction;
    else this.first = instruction;
    if (anchor) anchor.previous = instruction;
    else this.last = instruction;

    const low = previous?.position ?? 0;
    instruction.position = anchor ? (low + anchor.position) >> 1 : low + POSITION_GAP;
    if (instruction.position <= low) this.isNumbered = false;

    this.parent.revision++;
    if (instruction.targets.length > 0) {
      for (const target of distinct(instruction.targets)) target.linkPredecessor(this);
      this.parent.touchControlFlow();
    }
    return instruction;
  }

  /** For `Instruction.detach`. */
  remove(instruction: Instruction): void {
    const { previous, next } = instruction;
    if (previous) previous.next = next;
    else this.first = next;
    if (next) next.previous = previous;
    else this.last = previous;
    instruction.parent = instruction.previous = instruction.next = undefined;

    this.parent.revision++;
    if (instruction.targets.length > 0) {
      for (const target of distinct(instruction.targets)) target.unlinkPredecessor(this);
      this.parent.touchControlFlow();
    }
  }

  /** Makes `position` rise along the block. */
  number(): void {
    if (this.isNumbered) return;
    let position = 0;
    for (let instruction = this.first; instruction; instruction = instruction.next) {
      position += POSITION_GAP;
      instruction.position = position;
    }
    this.isNumbered = true;
  }

  linkPredecessor(block: Block): void {
    this.sources.push(block);
  }

  unlinkPredecessor(block: Block): void {
    const { sources } = this;
    let index = sources.length - 1;
    while (index > 0 && sources[index] !== block) index--;
    for (; index < sources.length - 1; index++) sources[index] = sources[index + 1];
    sources.pop();
  }

  /** Erases the block and its entries in its successors' phis. Remaining uses of its values become poison. */
  erase(): void {
    for (const successor of this.successors) for (const phi of successor.phis()) phi.removeIncoming(this);
    while (this.last) this.last.replaceWith(poison(this.last.type));
    this.parent.unlinkBlock(this);
    this.isErased = true;
  }
}

/** Those of all the blocks, in order. */
export function instructionsIn(blocks: readonly Block[]): Instruction[] {
  const instructions: Instruction[] = [];
  for (const { first } of blocks) for (let next = first; next; next = next.next) instructions.push(next);
  return instructions;
}

const TYPE_SUFFIXES = /(\.((nxv|v)\d+)?(i\d+|f\d+|bf16|ppcf128|p\d+\w*))+$/;

export class IrFunction {
  readonly kind = 'function';
  /** As a value, a function is its address. */
  readonly type: Type = ptr;
  readonly args: readonly Argument[];
  /** `vector.reduce.add` for `llvm.vector.reduce.add.v4i32`. */
  readonly intrinsic: string | undefined;
  linkage: Linkage = defaultLinkage;
  convention: string | undefined = undefined;
  attributes: Attributes = noAttributes;
  resultAttributes: Attributes = noAttributes;
  /** What follows the attributes, as text: `gc "…"`, `prefix …` and `prologue …`. */
  trailer = '';
  /** The function that the unwinder asks what this one does with an exception. */
  personality: Constant | undefined = undefined;
  metadata: readonly MetadataAttachment[] = [];
  /** It comes from a header, or the compiler made it up, so none of the user's lines are its own. */
  isLibrary = false;
  /** Whether passes may trust `!tbaa`. The pass `type-aliasing` sets it. */
  hasStrictAliasing = false;
  /** The same for `!alias.scope` and `!noalias`, and the pass `scope-aliasing`. */
  usesAliasScopes = false;
  /** Each instruction that was read with `!dbg`, and how that was spelled. `resolveDebugInfo` uses it up. */
  unresolvedLocations: (readonly [Instruction, string])[] | undefined = undefined;
  /** The first and last source lines. Origins count from `line`. */
  line = 0;
  endLine = 0;

  /** Rises with every change but one to an instruction's plain fields, such as its flags. */
  revision = 0;
  /** Rises when blocks or edges change, which outdates dominators and loops. */
  controlFlowRevision = 0;
  readonly analyses: Analyses = [];
  /** For `mentionsOf`. */
  mentions: { readonly revision: number; readonly result: ReadonlyMap<string, number> } | undefined = undefined;
  /** One more than the highest block id. */
  blockIdLimit = 0;
  blockCount = 0;
  private firstBlock: Block | undefined = undefined;
  private lastBlock: Block | undefined = undefined;

  constructor(
    /** Unescaped, without `@`. */
    readonly name: string,
    readonly signature: FunctionType,
    readonly module: Module,
  ) {
    this.args = signature.parameters.map((type, index) => new Argument(type, '', index));
    this.intrinsic = name.startsWith('llvm.') ? name.slice('llvm.'.length).replace(TYPE_SUFFIXES, '') : undefined;
  }

  get isDeclaration(): boolean {
    return this.firstBlock === undefined;
  }

  get entry(): Block {
    if (!this.firstBlock) throw new Error(`@${this.name} has no body`);
    return this.firstBlock;
  }

  /** A copy, in the order of the text. */
  blocks(): Block[] {
    const blocks: Block[] = [];
    for (let block = this.firstBlock; block; block = block.next) blocks.push(block);
    return blocks;
  }

  instructions(): Instruction[] {
    const instructions: Instruction[] = [];
    for (let block = this.firstBlock; block; block = block.next) {
      for (let instruction = block.first; instruction; instruction = instruction.next) instructions.push(instruction);
    }
    return instructions;
  }

  /** `instructions().filter(test)`, without the list of all. */
  filter(test: (instruction: Instruction) => boolean): Instruction[] {
    const found: Instruction[] = [];
    for (let block = this.firstBlock; block; block = block.next) {
      for (let next = block.first; next; next = next.next) if (test(next)) found.push(next);
    }
    return found;
  }

  findAll(opcode: Opcode): Instruction[] {
    return this.filter((instruction) => instruction.opcode === opcode);
  }

  /** Adds an empty block before `anchor`, or at the end. */
  addBlock(name: string, anchor?: Block): Block {
    const block = new Block(this, this.blockIdLimit++, name);
    this.linkBlock(block, anchor);
    return block;
  }

  /** Moves a block before `anchor`, or to the end. */
  moveBlock(block: Block, anchor?: Block): void {
    if (block === anchor) return;
    this.unlinkBlock(block);
    this.linkBlock(block, anchor);
  }

  touchControlFlow(): void {
    this.revision++;
    this.controlFlowRevision++;
  }

  /** For `Block.erase`. */
  unlinkBlock({ previous, next }: Block): void {
    if (previous) previous.next = next;
    else this.firstBlock = next;
    if (next) next.previous = previous;
    else this.lastBlock = previous;
    this.blockCount--;
    this.touchControlFlow();
  }

  private linkBlock(block: Block, anchor: Block | undefined): void {
    block.previous = anchor ? anchor.previous : this.lastBlock;
    block.next = anchor;
    if (block.previous) block.previous.next = block;
    else this.firstBlock = block;
    if (anchor) anchor.previous = block;
    else this.lastBlock = block;
    this.blockCount++;
    this.touchControlFlow();
  }
}
