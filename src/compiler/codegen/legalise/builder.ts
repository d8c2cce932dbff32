import { hashBigint } from '../../ir/hash';
import { appended } from '../../ir/lists';
import type { Predicate } from '../../ir/opcodes';
import { functionOrigin, mergeOrigins, type Origin } from '../../ir/origin';
import type { Type } from '../../ir/types';
import { CompileError } from '../compile-error';
import { Node, type NodeFields } from '../generic/node';
import type { Operation } from '../generic/operations';
import { repeatLane } from '../lanes';
import type { MachineBlock } from '../machine';
import { type MachineType, mt, scalarType } from '../machine-types';
import { type RuleTable, rulesOf } from '../rule-table';
import type { Target } from '../target';
import { maskTypeFor, type Parts } from './forms';

/** A number stands for a constant of the other input's type, in every lane. */
export type NodeOrNumber = Node | number | bigint;

/** One instruction on 4,096 lanes of 4,096 bits would take millions. */
const MAX_NODES = 1_000_000;

const immediateShifts = { shl: 'shl.immediate', lshr: 'lshr.immediate', ashr: 'ashr.immediate' } as const;

/** What a builder hands on. They are given to it, since each builds with it in turn. */
export interface BuilderServices {
  /** A simpler node with the same value, if there is one. */
  fold(g: GenericBuilder, node: Node): Node | undefined;
  /** Builds what the target has no rule for. */
  rewrite(g: GenericBuilder, node: Node): Node;
  callLibrary(name: string, result: Type, parameters: Type, args: readonly Parts[]): Parts;
}

/** Appends generic code to one block at a time. Whatever `op` is asked for, it emits only what the target has rules for. */
export class GenericBuilder {
  readonly rules: RuleTable;
  /** The types of the target's widest integer register, and of an address. */
  readonly word: MachineType;
  readonly pointer: MachineType;
  readonly nodes: Node[][] = [];
  nodeLimit = 0;
  origin: Origin = functionOrigin;
  /** How many effects the block has so far. */
  epoch = 0;
  /** The block's pure nodes by a hash. A collision only loses a chance to share. */
  private readonly recent = new Map<number, Node>();
  /** The block's constants, by their value or a part of it. */
  private readonly constants = new Map<number, Node[]>();

  constructor(
    readonly target: Target,
    public block: MachineBlock,
    private readonly services: BuilderServices,
  ) {
    this.rules = rulesOf(target);
    this.word = scalarType(target.wordBits);
    this.pointer = scalarType(target.pointerBits);
  }

  /** Continues at the end of the block. */
  enter(block: MachineBlock): void {
    this.block = block;
    this.nodes[block.id] ??= [];
    this.epoch++;
  }

  /** Appends a node as it is: unfolded, unshared and unchecked. */
  append(op: Operation, type: MachineType, inputs: readonly Node[], fields?: NodeFields): Node {
    return this.place(new Node(op, type, inputs, this.origin, fields));
  }

  place(node: Node): Node {
    if (this.nodeLimit === MAX_NODES) {
      throw new CompileError(
        this.origin,
        `this function splits into more than the limit of ${MAX_NODES.toLocaleString('en')} machine operations`,
      );
    }
    node.id = this.nodeLimit++;
    node.block = this.block;
    node.epoch = this.epoch;
    this.nodes[this.block.id].push(node);
    return node;
  }

  /** Appends a node that must run even if its value is not used. */
  effect(op: Operation, type: MachineType, inputs: readonly Node[], fields?: NodeFields): Node {
    const node = this.append(op, type, inputs, fields);
    node.hasEffect = true;
    this.epoch++;
    return node;
  }

  /** A pure operation, built from others if the target lacks it. */
  op(op: Operation, type: MachineType, inputs: readonly Node[], fields?: NodeFields): Node {
    const node = new Node(op, type, inputs, this.origin, fields);
    return (
      this.services.fold(this, node) ??
      (this.rules.accepts(node) ? this.share(node) : this.services.rewrite(this, node))
    );
  }

  /** A pure operation, if the target has it. */
  native(op: Operation, type: MachineType, inputs: readonly Node[], fields?: NodeFields): Node | undefined {
    const node = new Node(op, type, inputs, this.origin, fields);
    return this.rules.accepts(node) ? (this.services.fold(this, node) ?? this.share(node)) : undefined;
  }

  /** Places a pure node, unless the block has its equal. */
  share(node: Node): Node {
    let hash = node.op.length * 131 + node.op.charCodeAt(1) + node.immediate * 8191;
    for (const input of node.inputs) hash = (Math.imul(hash, 92821) + input.id) & 0x3fffffff;
    const twin = this.recent.get(hash);
    if (twin?.block === this.block && isSame(twin, node)) {
      twin.origin = mergeOrigins(twin.origin, node.origin);
      return twin;
    }
    this.recent.set(hash, node);
    return this.place(node);
  }

  /** A plain load, unless the block has its equal with no effect in between. */
  reload(op: Operation, type: MachineType, pointer: Node, fields: NodeFields): Node {
    const node = new Node(op, type, [pointer], this.origin, fields);
    node.epoch = this.epoch;
    return this.share(node);
  }

  /** `bits` is the whole register's pattern. */
  bits(type: MachineType, pattern: bigint): Node {
    const bits = BigInt.asUintN(type.bits, pattern);
    const key = hashBigint(bits);
    const latest = this.constants.get(key);
    const known = latest?.[0].block === this.block ? latest : undefined;
    if (known) for (const node of known) if (node.type === type && node.bits === bits) return node;
    const node = this.append('constant', type, [], { bits });
    this.constants.set(key, appended(known, node));
    return node;
  }

  /** `lane` in every lane. */
  constant(type: MachineType, lane: number | bigint): Node {
    const { laneBits, lanes } = type;
    return this.bits(type, lanes === 1 ? BigInt(lane) : repeatLane(BigInt(lane), laneBits, lanes));
  }

  undefined(type: MachineType): Node {
    return this.append('undefined', type, []);
  }

  unary(op: Operation, a: Node): Node {
    return this.op(op, a.type, [a]);
  }

  binary(op: Operation, a: Node, b: NodeOrNumber): Node {
    return this.op(op, a.type, [a, this.like(a, b)]);
  }

  not(a: Node): Node {
    return this.binary('xor', a, -1);
  }

  negate(a: Node): Node {
    return this.binary('sub', this.constant(a.type, 0), a);
  }

  /** Of a scalar or a vector, by a constant or by a value of its own type. */
  shift(op: 'shl' | 'lshr' | 'ashr', a: Node, amount: NodeOrNumber): Node {
    const { isVector, laneBits } = a.type;
    if (!isVector) return this.binary(op, a, amount);
    const known = typeof amount === 'object' ? amount.constant : amount;
    if (known === undefined) {
      const lanes = amount as Node;
      const uniform = lanes.op === 'splat' && this.uniformShift(op, a, lanes.inputs[0]);
      return uniform || this.binary(op, a, lanes);
    }
    const immediate = Number(BigInt(known) & BigInt(laneBits - 1));
    return immediate === 0 ? a : this.op(immediateShifts[op], a.type, [a], { immediate });
  }

  /** A boolean for scalars, and a mask for vectors. */
  compare(predicate: Predicate, a: Node, b: NodeOrNumber): Node {
    const { isVector, isFloat } = a.type;
    const type = isVector ? this.maskType(a.type) : mt.i32;
    if (predicate === 'true') return this.constant(type, isVector ? -1 : 1);
    if (predicate === 'false') return this.constant(type, 0);
    return this.op(isFloat ? 'fcmp' : 'icmp', type, [a, this.like(a, b)], { predicate });
  }

  /** By a boolean or a mask, as `compare` gives them. */
  pick(condition: Node, ifTrue: Node, ifFalse: NodeOrNumber): Node {
    const op = condition.type.isVector ? 'blend' : 'select';
    return this.op(op, ifTrue.type, [condition, ifTrue, this.like(ifTrue, ifFalse)]);
  }

  bitcast(a: Node, type: MachineType): Node {
    if (a.type === type) return a;
    if (a.op === 'bitcast') return this.bitcast(a.inputs[0], type);
    if (a.op === 'constant') return this.bits(type, a.bits);
    if (a.op === 'undefined') return this.undefined(type);
    return this.share(new Node('bitcast', type, [a], this.origin));
  }

  /** The low 32 bits of an `i32` or `i64`. */
  low32(a: Node): Node {
    if (a.type === mt.i32) return a;
    if (a.op === 'constant') return this.bits(mt.i32, a.bits);
    if ((a.op === 'zext' || a.op === 'sext') && a.immediate === 32) return this.low32(a.inputs[0]);
    return this.share(new Node('trunc', mt.i32, [a], this.origin));
  }

  /** The lower or upper half of a vector whose halves are registers too. */
  half(a: Node, which: number): Node {
    const type = a.type.half;
    if (a.op === 'concat') return a.inputs[which];
    if (a.op === 'constant') return this.bits(type, a.bits >> BigInt(type.bits * which));
    if (a.op === 'undefined') return this.undefined(type);
    return this.share(new Node(which === 0 ? 'half.low' : 'half.high', type, [a], this.origin));
  }

  concat(low: Node, high: Node): Node {
    return this.op('concat', low.type.withLanes(2 * low.type.lanes), [low, high]);
  }

  /** The type of the masks that compare and govern `data`. */
  maskType(data: MachineType): MachineType {
    return maskTypeFor(this.target, data);
  }

  /** A mask that governs the integer vector `type`, as such a vector. A predicate gives `on` for a lane that is on. */
  lanesOf(mask: Node, type: MachineType, on = -1): Node {
    return mask.type === type ? mask : this.pick(mask, this.constant(type, on), 0);
  }

  /** -1 in each lane of a vector that is negative, and 0 in the others. */
  signs(a: Node): Node {
    return this.lanesOf(this.compare('slt', a, 0), a.type);
  }

  /** `vscale` times `multiple`, as wide as a pointer. */
  vscale(multiple: number): Node {
    if (multiple === 0) return this.constant(this.pointer, 0);
    return this.op('vscale', this.pointer, [], { immediate: multiple });
  }

  /** Calls a function of the C library or of libgcc, whose parameters all have one type. */
  callLibrary(name: string, result: Type, parameters: Type, args: readonly Parts[]): Parts {
    return this.services.callLibrary(name, result, parameters, args);
  }

  shuffle(a: Node, b: Node | undefined, mask: readonly number[]): Node {
    return this.op('shuffle', a.type, [a, b ?? this.undefined(a.type)], { mask });
  }

  private like(model: Node, input: NodeOrNumber): Node {
    return typeof input === 'object' ? input : this.constant(model.type, input);
  }

  private uniformShift(op: 'shl' | 'lshr' | 'ashr', a: Node, amount: Node): Node | undefined {
    if (!this.rules.has(`${op}.uniform`, a.type, [a.type, mt.i32])) return undefined;
    const { laneBits } = a.type;
    // The bits of a scalar above the lane's width hold anything.
    const count = laneBits < 32 ? this.binary('and', amount, laneBits - 1) : this.low32(amount);
    return this.op(`${op}.uniform`, a.type, [a, count]);
  }
}

function isSame(a: Node, b: Node): boolean {
  if (a.inputs.length !== b.inputs.length) return false;
  for (let index = 0; index < a.inputs.length; index++) if (a.inputs[index] !== b.inputs[index]) return false;
  for (let index = 0; index < a.mask.length; index++) if (a.mask[index] !== b.mask[index]) return false;
  return (
    a.op === b.op &&
    a.type === b.type &&
    a.immediate === b.immediate &&
    a.predicate === b.predicate &&
    a.flags === b.flags &&
    a.signed === b.signed &&
    a.bytes === b.bytes &&
    (a.bytes === 0 || a.epoch === b.epoch) &&
    a.bits === b.bits &&
    a.symbol === b.symbol &&
    a.slot === b.slot
  );
}
