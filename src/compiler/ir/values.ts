/** Arguments and instructions, and the intrusive lists that link each to its uses. */

import { type Attributes, noAttributes } from './attributes';
import type { Constant } from './constants';
import type { Block } from './function';
import type { GepOffset } from './gep';
import type { MetadataAttachment, MetadataNode } from './metadata/node';
import { type AtomicOrdering, isTerminator, type Opcode, type Predicate } from './opcodes';
import { functionOrigin, mergeOrigins, type Origin } from './origin';
import type { FunctionType, Type } from './types';

export type Value = Instruction | Argument | Constant;

/** One operand of one instruction, as a link in the list of the value's uses. */
export interface Use {
  readonly user: Instruction;
  index: number;
  previous: Use | undefined;
  next: Use | undefined;
}

abstract class LocalValue {
  abstract readonly kind: 'argument' | 'instruction';
  abstract readonly type: Type;
  /** A hint without `%`, or empty. The printer makes names unique. */
  name = '';
  firstUse: Use | undefined = undefined;
  /** For `ValueTable`. */
  tableIndex = 0;

  get isUsed(): boolean {
    return this.firstUse !== undefined;
  }

  get hasOneUse(): boolean {
    return this.firstUse !== undefined && this.firstUse.next === undefined;
  }

  /** A copy, so the caller may rewrite as it goes. */
  uses(): Use[] {
    const uses: Use[] = [];
    for (let use = this.firstUse; use; use = use.next) uses.push(use);
    return uses;
  }

  /** One entry for each use, so a user may repeat. */
  users(): Instruction[] {
    const users: Instruction[] = [];
    for (let use = this.firstUse; use; use = use.next) users.push(use.user);
    return users;
  }

  /** Whether `test` holds of some user. */
  hasUser(test: (user: Instruction) => boolean): boolean {
    for (let use = this.firstUse; use; use = use.next) if (test(use.user)) return true;
    return false;
  }

  replaceAllUsesWith(value: Value): void {
    if ((value as unknown) === this) return;
    while (this.firstUse) this.firstUse.user.setOperand(this.firstUse.index, value);
  }
}

export class Argument extends LocalValue {
  override readonly kind = 'argument';
  attributes: Attributes = noAttributes;
  /** With debug information, the parameter's declaration. */
  origin: Origin = functionOrigin;

  constructor(
    override readonly type: Type,
    public override name: string,
    readonly index: number,
  ) {
    super();
  }
}

export interface OperandBundle {
  readonly tag: string;
  /** How many operands it has. They sit between the arguments and the callee. */
  readonly count: number;
}

export interface CallSite {
  readonly type: FunctionType;
  readonly tail?: 'tail' | 'musttail' | 'notail';
  readonly convention?: string;
  readonly attributes?: Attributes;
  readonly resultAttributes?: Attributes;
  readonly argumentAttributes?: readonly Attributes[];
  readonly bundles?: readonly OperandBundle[];
}

export interface Atomicity {
  readonly ordering: AtomicOrdering;
  readonly failureOrdering?: AtomicOrdering;
  /** For `atomicrmw`: `add`, `xchg` and so on. */
  readonly operation?: string;
  readonly scope?: string;
  readonly weak?: boolean;
}

/** A `#dbg_` record. Its values are not uses: one that has been erased prints as poison. */
export interface DebugRecord {
  readonly kind: string;
  /** All but the last. A list of values is a `DIArgList`. */
  readonly operands: readonly RecordOperand[];
  readonly location: MetadataNode;
}

export type RecordOperand = MetadataNode | Value | Value[];

export function mapRecordValues(record: DebugRecord, map: (value: Value) => Value): DebugRecord {
  const operands = record.operands.map((operand) =>
    Array.isArray(operand) ? operand.map(map) : operand.kind === 'node' ? operand : map(operand),
  );
  return { ...record, operands };
}

/** Most of an instruction's lists are empty, and one of its own for each would be a third of its memory. */
const none: readonly never[] = [];
let nextInstructionId = 1;
let lastMark = 0;

export const newMark = (): number => ++lastMark;

/** `Opcode` gives the order of the operands. */
export class Instruction extends LocalValue {
  override readonly kind = 'instruction';
  next: Instruction | undefined = undefined;
  private values: Value[];
  parent: Block | undefined = undefined;
  /** For one walk at a time, in place of a set: it is in the set if this equals that walk's `newMark()`. */
  mark = 0;
  /** A terminator's targets, or a phi's incoming blocks. */
  private blocks: Block[];
  readonly isTerminator: boolean = false;

  /** Never reused. `cloneFunction` keeps it, so it names the same instruction in every snapshot. */
  id = nextInstructionId++;
  origin: Origin = functionOrigin;
  flags = 0;
  predicate: Predicate | undefined = undefined;
  /** In bytes, on every memory access and `alloca`. */
  align = 0;
  /** What an `alloca` allocates, or what a `getelementptr` indexes. */
  elementType: Type | undefined = undefined;
  /** For `gepOffset`, which alias analysis asks again and again. Changing an operand clears it. */
  knownOffset: GepOffset | undefined = undefined;
  /** A shuffle's mask, with -1 for poison; or the path of `extractvalue` and `insertvalue`. */
  indices: readonly number[] = none;
  call: CallSite | undefined = undefined;
  atomic: Atomicity | undefined = undefined;
  /** Words that only the printer needs, such as a `landingpad`'s `cleanup` and `catch`. */
  keywords: readonly string[] = none;
  /** But for `!dbg`, which passes find in `origin`. */
  metadata: readonly MetadataAttachment[] = none;
  /** The records just above this instruction. */
  debugRecords: readonly DebugRecord[] = none;

  previous: Instruction | undefined = undefined;
  /** Rises along the block while `Block.isNumbered`. */
  position = 0;

  /** The uses that its operands are. A constant needs none, and most instructions need no array. */
  private firstLink: Use | undefined = undefined;
  private secondLink: Use | undefined = undefined;
  private laterLinks: (Use | undefined)[] | undefined = undefined;

  /** It keeps the lists, so each must be its own. */
  constructor(
    readonly opcode: Opcode,
    override readonly type: Type,
    operands: readonly Value[] = none,
    targets: readonly Block[] = none,
  ) {
    super();
    this.isTerminator = isTerminator(opcode);
    this.values = operands.length > 0 ? (operands as Value[]) : [];
    // Only a phi gains blocks later.
    this.blocks = (targets.length > 0 ? targets : opcode === 'phi' ? [] : none) as Block[];
    for (let index = 0; index < operands.length; index++) this.link(index);
  }

  get block(): Block {
    if (!this.parent) throw new Error(`This ${this.opcode} is in no block`);
    return this.parent;
  }

  get operands(): readonly Value[] {
    return this.values;
  }

  get targets(): readonly Block[] {
    return this.opcode === 'phi' ? none : this.blocks;
  }

  /** A phi's predecessors, in step with its operands. */
  get incoming(): readonly Block[] {
    return this.opcode === 'phi' ? this.blocks : none;
  }

  get callee(): Value {
    return this.values[this.values.length - 1];
  }

  get args(): readonly Value[] {
    let bundled = 0;
    for (const { count } of this.call?.bundles ?? none) bundled += count;
    return this.values.slice(0, -1 - bundled);
  }

  /** Whether any of `flags` is set. */
  has(flags: number): boolean {
    return (this.flags & flags) !== 0;
  }

  addOperand(value: Value): void {
    this.values.push(value);
    this.link(this.values.length - 1);
    this.touch();
  }

  setOperand(index: number, value: Value): void {
    if (this.values[index] === value) return;
    this.unlink(index);
    this.values[index] = value;
    this.link(index);
    this.touch();
  }

  /** Keeps predecessor lists right. The phis of both blocks are the caller's to mend. */
  setTarget(index: number, target: Block): void {
    const old = this.blocks[index];
    if (old === target) return;
    const isNew = !this.blocks.includes(target);
    this.blocks[index] = target;
    if (!this.parent) return;
    if (!this.blocks.includes(old)) old.unlinkPredecessor(this.parent);
    if (isNew) target.linkPredecessor(this.parent);
    this.parent.parent.touchControlFlow();
  }

  replaceTarget(old: Block, target: Block): void {
    const { targets } = this;
    for (let index = 0; index < targets.length; index++) if (targets[index] === old) this.setTarget(index, target);
  }

  addIncoming(value: Value, from: Block): void {
    this.addOperand(value);
    this.blocks.push(from);
  }

  incomingFrom(from: Block): Value {
    const index = this.blocks.indexOf(from);
    if (index < 0) throw new Error(`This phi has no value from %${from.name}`);
    return this.values[index];
  }

  setIncomingFrom(from: Block, value: Value): void {
    this.setOperand(this.blocks.indexOf(from), value);
  }

  replaceIncomingBlock(old: Block, from: Block): void {
    const index = this.blocks.indexOf(old);
    if (index >= 0) this.blocks[index] = from;
    this.touch();
  }

  removeIncoming(from: Block): void {
    const index = this.blocks.lastIndexOf(from);
    if (index < 0) return;
    this.unlink(index);
    const { values, blocks } = this;
    for (let later = index + 1; later < values.length; later++) {
      const use = this.linkAt(later);
      if (use) use.index--;
      values[later - 1] = values[later];
      blocks[later - 1] = blocks[later];
      this.setLink(later - 1, use);
    }
    values.pop();
    blocks.pop();
    this.setLink(values.length, undefined);
    this.touch();
  }

  /** Takes this out of its block, with its operands and uses intact, so that it can be inserted elsewhere. */
  detach(): void {
    this.parent?.remove(this);
  }

  moveBefore(anchor: Instruction): void {
    this.detach();
    anchor.block.insert(this, anchor);
  }

  /** Removes this for good. Whatever still uses it must go too. */
  erase(): void {
    this.detach();
    for (let index = 0; index < this.values.length; index++) this.unlink(index);
    this.values = [];
  }

  /** Hands this instruction's uses and origin to `value`, and erases it. */
  replaceWith(value: Value): void {
    if (value === this) return;
    if (value.kind === 'instruction') {
      value.origin = mergeOrigins(value.origin, this.origin);
      if (value.name === '' && value.id > this.id) value.name = this.name;
    }
    this.replaceAllUsesWith(value);
    this.erase();
  }

  /** Whether this comes before `other`, which is in the same block. */
  precedes(other: Instruction): boolean {
    this.block.number();
    return this.position < other.position;
  }

  /** A detached copy with a new id. `blocks` are its targets or, for a phi, its incoming blocks. */
  copy(
    operands: readonly Value[] = this.values,
    type = this.type,
    blocks: readonly Block[] = this.blocks,
  ): Instruction {
    const copy = new Instruction(this.opcode, type, operands.slice(), blocks.length > 0 ? blocks.slice() : none);
    copy.name = this.name;
    copy.origin = this.origin;
    copy.flags = this.flags;
    copy.predicate = this.predicate;
    copy.align = this.align;
    copy.elementType = this.elementType;
    copy.indices = this.indices;
    copy.call = this.call;
    copy.atomic = this.atomic;
    copy.keywords = this.keywords;
    copy.metadata = this.metadata;
    return copy;
  }

  private touch(): void {
    this.knownOffset = undefined;
    if (this.parent) this.parent.parent.revision++;
  }

  private link(index: number): void {
    const value = this.values[index];
    if (value.kind !== 'instruction' && value.kind !== 'argument') return;
    const use: Use = { user: this, index, previous: undefined, next: value.firstUse };
    if (use.next) use.next.previous = use;
    value.firstUse = use;
    this.setLink(index, use);
  }

  private unlink(index: number): void {
    const use = this.linkAt(index);
    if (!use) return;
    if (use.previous) use.previous.next = use.next;
    else (this.values[index] as Instruction | Argument).firstUse = use.next;
    if (use.next) use.next.previous = use.previous;
    this.setLink(index, undefined);
  }

  private linkAt(index: number): Use | undefined {
    return index === 0 ? this.firstLink : index === 1 ? this.secondLink : this.laterLinks?.[index - 2];
  }

  private setLink(index: number, use: Use | undefined): void {
    if (index === 0) this.firstLink = use;
    else if (index === 1) this.secondLink = use;
    else {
      this.laterLinks ??= new Array(Math.max(this.values.length - 2, 1));
      this.laterLinks[index - 2] = use;
    }
  }
}

/** `value`, if it is an instruction with this opcode. */
export function asOpcode(value: Value, opcode: Opcode): Instruction | undefined {
  return value.kind === 'instruction' && value.opcode === opcode ? value : undefined;
}
