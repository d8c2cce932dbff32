import type { IntConstant } from './constants';
import { intConstant, intOrSplat, isConstant, poison, splatConstant } from './constants';
import type { Block, IrFunction } from './function';
import { declareIntrinsic } from './intrinsics';
import type { BinaryOpcode, CastOpcode, FloatPredicate, IntPredicate, Opcode } from './opcodes';
import { functionOrigin, type Origin } from './origin';
import {
  elementBits,
  elementOf,
  functionType,
  i1,
  i8,
  i64,
  memberType,
  ptr,
  type ScalarType,
  type Type,
  type VectorType,
  vectorType,
  voidType,
  withElement,
} from './types';
import { Instruction, type Value } from './values';

/** Offered each new instruction before it is inserted. A value that it returns is used instead. */
export type Folder = (instruction: Instruction, fn: IrFunction) => Value | undefined;

/** A number stands for a constant of the other operand's type. */
type IntOperand = Value | number | bigint;

/** Inserts instructions at one place, giving each the current origin. */
export class Builder {
  private folder: Folder | undefined = undefined;

  private constructor(
    public block: Block,
    private anchor: Instruction | undefined,
    public origin: Origin,
  ) {}

  static before(anchor: Instruction, origin = anchor.origin): Builder {
    return new Builder(anchor.block, anchor, origin);
  }

  /** Right after `instruction`, or after all the phis if it is one. */
  static after(instruction: Instruction, origin = instruction.origin): Builder {
    const { block } = instruction;
    return new Builder(block, instruction.opcode === 'phi' ? block.insertionPoint : instruction.next, origin);
  }

  /** Before the block's terminator if it has one, else at its end. */
  static atEnd(block: Block, origin = block.last?.origin ?? functionOrigin): Builder {
    return new Builder(block, block.last?.isTerminator ? block.last : undefined, origin);
  }

  get fn(): IrFunction {
    return this.block.parent;
  }

  folding(folder: Folder): this {
    this.folder = folder;
    return this;
  }

  /** Continues before `block`'s terminator if it has one, else at its end. */
  moveTo(block: Block): this {
    this.block = block;
    this.anchor = block.last?.isTerminator ? block.last : undefined;
    return this;
  }

  /** Continues before `anchor`, with its origin. */
  moveBefore(anchor: Instruction): this {
    this.block = anchor.block;
    this.anchor = anchor;
    this.origin = anchor.origin;
    return this;
  }

  /** Inserts a detached instruction as it is, but for its origin. */
  insert(instruction: Instruction): Instruction {
    instruction.origin = this.origin;
    return this.block.insert(instruction, this.anchor);
  }

  /** Inserts a detached instruction, unless the folder knows its value. */
  fold(instruction: Instruction): Value {
    const folded = this.folder?.(instruction, this.fn);
    if (!folded) return this.insert(instruction);
    instruction.erase();
    return folded;
  }

  /** Names `value` if it is an instruction without a name. */
  named<V extends Value>(name: string, value: V): V {
    if (value.kind === 'instruction' && value.name === '') value.name = name;
    return value;
  }

  binary(opcode: BinaryOpcode, left: Value, right: IntOperand, flags = 0): Value {
    const second = like(left, right);
    const known = this.folder && flags === 0 && second.kind === 'int' ? foldCounting(opcode, left, second) : undefined;
    return known ?? this.fold(make(opcode, left.type, [left, second], flags));
  }

  add(left: Value, right: IntOperand, flags = 0): Value {
    return this.binary('add', left, right, flags);
  }

  sub(left: Value, right: IntOperand, flags = 0): Value {
    return this.binary('sub', left, right, flags);
  }

  mul(left: Value, right: IntOperand, flags = 0): Value {
    return this.binary('mul', left, right, flags);
  }

  and(left: Value, right: IntOperand): Value {
    return this.binary('and', left, right);
  }

  or(left: Value, right: IntOperand): Value {
    return this.binary('or', left, right);
  }

  xor(left: Value, right: IntOperand): Value {
    return this.binary('xor', left, right);
  }

  not(value: Value): Value {
    return this.xor(value, -1);
  }

  fneg(value: Value, flags = 0): Value {
    return this.fold(make('fneg', value.type, [value], flags));
  }

  freeze(value: Value): Value {
    return this.fold(make('freeze', value.type, [value]));
  }

  icmp(predicate: IntPredicate, left: Value, right: IntOperand): Value {
    const compare = make('icmp', withElement(left.type, i1), [left, like(left, right)]);
    compare.predicate = predicate;
    return this.fold(compare);
  }

  fcmp(predicate: FloatPredicate, left: Value, right: Value, flags = 0): Value {
    const compare = make('fcmp', withElement(left.type, i1), [left, right], flags);
    compare.predicate = predicate;
    return this.fold(compare);
  }

  select(condition: Value, ifTrue: Value, ifFalse: IntOperand, flags = 0): Value {
    return this.fold(make('select', ifTrue.type, [condition, ifTrue, like(ifTrue, ifFalse)], flags));
  }

  /** Gives `value` itself if it already has the type. */
  cast(opcode: CastOpcode, value: Value, type: Type, flags = 0): Value {
    return value.type === type ? value : this.fold(make(opcode, type, [value], flags));
  }

  /** Truncates or extends an integer, or a vector of them, to `type`. */
  resize(value: Value, type: Type, signed: boolean): Value {
    if (elementBits(type) < elementBits(value.type)) return this.cast('trunc', value, type);
    return this.cast(signed ? 'sext' : 'zext', value, type);
  }

  alloca(type: Type, align = this.fn.module.layout.alignOf(type)): Instruction {
    const alloca = make('alloca', ptr, []);
    alloca.elementType = type;
    alloca.align = align;
    return this.insert(alloca);
  }

  load(type: Type, pointer: Value, align: number): Instruction {
    const load = make('load', type, [pointer]);
    load.align = align;
    return this.insert(load);
  }

  store(value: Value, pointer: Value, align: number): Instruction {
    const store = make('store', voidType, [value, pointer]);
    store.align = align;
    return this.insert(store);
  }

  gep(elementType: Type, pointer: Value, indices: readonly IntOperand[], flags = 0): Value {
    const indexType = this.fn.module.layout.indexType();
    const operands = [pointer];
    let shape = pointer;
    for (const given of indices) {
      const index = typeof given === 'object' ? given : intConstant(indexType, given);
      if (shape.type.kind !== 'vector' && index.type.kind === 'vector') shape = index;
      operands.push(index);
    }
    const gep = make('getelementptr', withElement(shape.type, elementOf(pointer.type)), operands, flags);
    gep.elementType = elementType;
    return this.fold(gep);
  }

  /** `pointer` plus a number of bytes. */
  offset(pointer: Value, bytes: IntOperand, flags = 0): Value {
    const isNothing =
      typeof bytes === 'object' ? this.folder && bytes.kind === 'int' && bytes.bits === 0n : Number(bytes) === 0;
    return isNothing ? pointer : this.gep(i8, pointer, [bytes], flags);
  }

  extractElement(vector: Value, lane: Value | number): Value {
    return this.fold(make('extractelement', elementOf(vector.type), [vector, laneIndex(lane)]));
  }

  insertElement(vector: Value, element: Value, lane: Value | number): Value {
    return this.fold(make('insertelement', vector.type, [vector, element, laneIndex(lane)]));
  }

  /** -1 in `mask` gives a poison lane. Without `right`, the second source is poison. */
  shuffle(left: Value, right: Value | undefined, mask: readonly number[]): Value {
    const { element, scalable } = left.type as VectorType;
    const shuffle = make('shufflevector', vectorType(element, mask.length, scalable), [
      left,
      right ?? poison(left.type),
    ]);
    shuffle.indices = mask;
    return this.fold(shuffle);
  }

  splat(value: Value, lanes: number, scalable = false): Value {
    const type = vectorType(value.type as ScalarType, lanes, scalable);
    if (isConstant(value)) return splatConstant(type, value);
    return this.shuffle(this.insertElement(poison(type), value, 0), undefined, new Array<number>(lanes).fill(0));
  }

  extractValue(aggregate: Value, indices: readonly number[]): Value {
    const extract = make('extractvalue', memberType(aggregate.type, indices) as Type, [aggregate]);
    extract.indices = indices;
    return this.fold(extract);
  }

  insertValue(aggregate: Value, member: Value, indices: readonly number[]): Value {
    const insert = make('insertvalue', aggregate.type, [aggregate, member]);
    insert.indices = indices;
    return this.fold(insert);
  }

  call(callee: IrFunction, args: readonly Value[], flags = 0, type = callee.signature): Instruction {
    return this.insert(makeCall(callee, args, flags, type));
  }

  /** Calls `llvm.NAME`, such as `umin` or `vector.reduce.add`, declared to suit the types. */
  intrinsic(name: string, result: Type, args: readonly Value[], flags = 0): Value {
    const signature = functionType(
      result,
      args.map((argument) => argument.type),
    );
    return this.fold(makeCall(declareIntrinsic(this.fn.module, name, signature), args, flags));
  }

  /** Goes after the block's other phis, wherever the builder is. */
  phi(type: Type, name = ''): Instruction {
    const phi = make('phi', type, []);
    phi.name = name;
    phi.origin = this.origin;
    let anchor = this.block.first;
    while (anchor?.opcode === 'phi') anchor = anchor.next;
    return this.block.insert(phi, anchor);
  }

  jump(target: Block): Instruction {
    return this.insert(new Instruction('br', voidType, [], [target]));
  }

  branch(condition: Value, ifTrue: Block, ifFalse: Block): Instruction {
    return this.insert(new Instruction('br', voidType, [condition], [ifTrue, ifFalse]));
  }

  ret(value?: Value): Instruction {
    return this.insert(make('ret', voidType, value ? [value] : []));
  }

  unreachable(): Instruction {
    return this.insert(make('unreachable', voidType, []));
  }
}

function make(opcode: Opcode, type: Type, operands: readonly Value[], flags = 0): Instruction {
  const instruction = new Instruction(opcode, type, operands);
  instruction.flags = flags;
  return instruction;
}

/** Most of what is asked of a folding builder is counting with constants, which need never be an instruction. */
function foldCounting(opcode: Opcode, left: Value, { type, signed }: IntConstant): Value | undefined {
  if (opcode !== 'add' && opcode !== 'sub' && opcode !== 'mul') return undefined;
  if (signed === (opcode === 'mul' ? 1n : 0n)) return left;
  if (left.kind !== 'int') return undefined;
  return intConstant(
    type,
    opcode === 'mul' ? left.signed * signed : left.signed + (opcode === 'add' ? signed : -signed),
  );
}

function makeCall(callee: IrFunction, args: readonly Value[], flags: number, type = callee.signature): Instruction {
  const call = make('call', type.result, [...args, callee], flags);
  call.call = { type };
  return call;
}

function like(model: Value, operand: IntOperand): Value {
  return typeof operand === 'object' ? operand : intOrSplat(model.type, operand);
}

function laneIndex(lane: Value | number): Value {
  return typeof lane === 'number' ? intConstant(i64, lane) : lane;
}
