import { weightsOf } from '../../ir/branch-weights';
import { type Constant, constantMember, isConstant, isUndefined } from '../../ir/constants';
import type { DataLayout } from '../../ir/data-layout';
import type { Block, IrFunction } from '../../ir/function';
import { range } from '../../ir/lists';
import { type GlobalValue, isGlobal, threadModeOf } from '../../ir/module';
import { isAggregate, isWideFloat, laneCount, type Type, type VectorType } from '../../ir/types';
import { ValueTable } from '../../ir/value-table';
import type { Argument, Instruction, Value } from '../../ir/values';
import type { Node } from '../generic/node';
import { globalSymbolOf } from '../global-symbols';
import { type GlobalSymbol, type MachineBlock, MachineFunction, type Slot } from '../machine';
import { type MachineType, mt } from '../machine-types';
import type { Reg } from '../registers';
import type { Assignment, Target } from '../target';
import { type BuilderServices, GenericBuilder } from './builder';
import {
  bitsOf,
  checkSize,
  isMachineFloat,
  isMask,
  isPacked,
  type LaneCount,
  laneBitsOf,
  membersOf,
  type Parts,
  partsFor,
  partTypes,
  vectorPartType,
} from './forms';
import { intConstantParts, resizeInt } from './integers';
import { buildLanes, constantLanes, laneParts, splatLanes } from './lanes';
import { convertMask, laneTypeFor, toLanes, toMask } from './masks';
import { needsScalarising } from './scalarising';

/** The state of legalising one function: where each IR value went. */
export class Lowering {
  readonly g: GenericBuilder;
  readonly machine: MachineFunction;
  readonly layout: DataLayout;
  /** By the IR block's id. */
  readonly blocks: MachineBlock[];
  /** Static allocas. Like constants, their addresses are made where they are used, so that they fold. */
  readonly slots = new Map<Value, Slot>();
  /** The hidden or declared `sret` pointer. */
  resultPointer: Node | undefined = undefined;
  variadic: Assignment | undefined = undefined;
  /** What a `coldcc` function must hand back as it found it. */
  readonly kept = new Map<Reg, Node>();
  keptFlags: Node | undefined = undefined;
  /** By its low limb, a slot that holds an `x86_fp80` for as long as it lives. */
  readonly floatHomes = new Map<Node, { readonly high: Node; readonly slot: Slot }>();
  /** Through which other values reach a stack of floats. */
  floatSlot: Slot | undefined = undefined;
  /** Whether some vector operation had to go lane by lane. */
  scalarised = false;
  /** Loads whose IR value has one use, so that an extension may take them over. */
  readonly soleUseLoads = new Set<Node>();
  private readonly values = new ValueTable<Parts>();
  private readonly symbols = new Map<GlobalValue, GlobalSymbol>();

  constructor(
    readonly fn: IrFunction,
    readonly target: Target,
    order: readonly Block[],
    services: BuilderServices,
  ) {
    this.layout = fn.module.layout;
    this.machine = new MachineFunction(fn.name);
    this.blocks = new Array(fn.blockIdLimit);
    for (const block of order) {
      const created = this.machine.newBlock(block.name);
      created.irBlock = block.id;
      if (block.addressTaken) created.addressName = block.name;
      this.blocks[block.id] = created;
      this.machine.blocks.push(created);
    }
    for (const block of order) {
      const from = this.blocks[block.id];
      for (const { id } of block.successors) from.successors.push(this.blocks[id]);
      for (const successor of from.successors) successor.predecessors.push(from);
      const weights = block.last && weightsOf(block.last);
      if (!weights) continue;
      const sums = new Map(from.successors.map((successor) => [successor, 0]));
      for (const [index, { id }] of block.terminator.targets.entries())
        sums.set(this.blocks[id], (sums.get(this.blocks[id]) ?? 0) + weights[index]);
      from.weights = sums;
    }
    this.g = new GenericBuilder(target, this.machine.entry, services);
  }

  partTypes(type: Type): MachineType[] {
    checkSize(type, this.g.origin);
    return partTypes(this.target, type, this.g.origin);
  }

  /** The width of a scalar, or of each lane of a vector. */
  bitsOf(type: Type): number {
    return bitsOf(this.target, type);
  }

  /** The type of each part of a vector with as many lanes as `shape`, but of `bits` each. */
  vectorPart(shape: LaneCount, bits: number, isFloat = false): MachineType {
    return vectorPartType(this.target, shape, bits, isFloat, this.g.origin);
  }

  define(value: Instruction | Argument, parts: Parts): void {
    this.values.set(value, parts);
  }

  /** A mask comes cut up however it is. */
  parts(value: Value): Parts {
    if (value.kind === 'int') return intConstantParts(this.g, value.type.bits, value.bits);
    if (isConstant(value)) return this.constant(value);
    const parts = this.values.get(value);
    if (parts) return parts;
    const slot = this.slots.get(value);
    if (!slot) throw new Error(`%${value.name} is used before it is lowered`);
    return [this.slotAddress(slot)];
  }

  /** The value of a scalar that takes one register. */
  node(value: Value): Node {
    return this.parts(value)[0];
  }

  /** A mask as parts of `type`, which may be of either form. */
  mask(value: Value, type: MachineType): Parts {
    const parts = isConstant(value)
      ? this.packedConstant(value, laneTypeFor(this.g, type).laneBits)
      : this.parts(value);
    return convertMask(this.g, parts, laneCount(value.type), type);
  }

  /** A mask, cut up to govern parts of the type `data`. */
  maskFor(value: Value, data: MachineType): Parts {
    return this.mask(value, this.g.maskType(data));
  }

  /**
   * A type of parts for these masks to meet in: that of the first, or of the predicate with the most lanes, since
   * joining predicates is cheaper than splitting them. Constants have none of their own.
   */
  commonMaskType(masks: readonly Value[]): MachineType {
    const held = masks.filter((mask) => !isConstant(mask)).map((mask) => this.node(mask).type);
    if (held.length === 0) return this.partTypes(masks[0].type)[0];
    return held.reduce((best, type) => (type.isPredicate && type.lanes > best.lanes ? type : best));
  }

  /** Parts of exactly the types that `partTypes` gives. */
  canonical(value: Value): Parts {
    return isMask(value.type) ? this.mask(value, this.partTypes(value.type)[0]) : this.parts(value);
  }

  /** An integer index, sign-extended or truncated to the width of a pointer. */
  index(value: Value, signed = true): Node {
    return resizeInt(this.g, this.parts(value), this.bitsOf(value.type), this.g.pointer.bits, signed)[0];
  }

  slotAddress(slot: Slot): Node {
    return this.g.op('slot', this.g.pointer, [], { slot });
  }

  /** Notes that an operation on `type` goes lane by lane, which a scalable vector cannot. */
  scalarise(type: VectorType): void {
    if (type.scalable) throw needsScalarising;
    this.scalarised = true;
  }

  /** One lane as a scalar. Of a scalable vector, it must be in the first part. */
  lane(type: VectorType, parts: Parts, lane: number): Parts {
    const { g } = this;
    const size = parts.length / type.lanes;
    if (!isPacked(type)) return parts.slice(lane * size, (lane + 1) * size);
    const perPart = parts[0].type.lanes;
    const part = parts[Math.floor(lane / perPart)];
    const first = lane % perPart === 0 && part.type.isPredicate && g.native('mask.first', mt.i32, [part]);
    return first ? [first] : this.asElement(type, laneParts(g, toLanes(g, part, 1), lane % perPart));
  }

  /** What was read from a lane, which may be wider than the element, as a scalar. */
  asElement(type: VectorType, lane: Parts): Parts {
    const { g } = this;
    if (isMask(type)) return [g.binary('and', g.low32(lane[0]), 1)];
    const [wanted] = this.partTypes(type.element);
    return lane[0].type === wanted ? lane : [g.bitcast(g.low32(lane[0]), wanted)];
  }

  lanes(type: VectorType, parts: Parts): Parts[] {
    if (type.scalable) throw needsScalarising;
    return range(type.lanes).map((lane) => this.lane(type, parts, lane));
  }

  /** A scalar as it goes into a lane of `part`. */
  laneValue(type: VectorType, scalar: Parts, part: MachineType): Parts {
    const isSpread = isMask(type) && scalar[0].op !== 'undefined';
    return isSpread ? resizeInt(this.g, scalar, 1, Math.max(8, part.laneBits), true) : scalar;
  }

  /** A fixed vector from its lanes. */
  fromLanes(type: VectorType, lanes: readonly Parts[], laneBits = laneBitsOf(this.target, type)): Parts {
    if (!isPacked(type)) return lanes.flat();
    const { g } = this;
    return partsFor(type.lanes, this.vectorPart(type, laneBits, isMachineFloat(type.element))).map((part, index) => {
      const own = lanes.slice(index * part.lanes, (index + 1) * part.lanes);
      const built = buildLanes(
        g,
        part,
        own.map((lane) => this.laneValue(type, lane, part)),
      );
      return isMask(type) ? toMask(g, built) : built;
    });
  }

  /** `scalar` in every lane. */
  splat(type: VectorType, scalar: Parts, types = this.partTypes(type)): Parts {
    if (!isPacked(type) || (type.lanes === 1 && !type.scalable))
      return this.fromLanes(type, new Array<Parts>(type.lanes).fill(scalar));
    const part = splatLanes(this.g, types[0], this.laneValue(type, scalar, types[0]));
    return types.map(() => part);
  }

  /** Fills the lanes past a packed vector's end with `lane`. */
  padded(parts: Parts, lanes: number, lane: bigint): Parts {
    const { g } = this;
    const last = parts[parts.length - 1];
    const { type } = last;
    const used = lanes % type.lanes;
    if (used === 0) return parts;
    if (type.isPredicate) {
      const spare = constantLanes(g, type, (index) => +(index >= used));
      return parts.with(
        -1,
        lane === 0n ? g.binary('and', last, g.bits(type, ~spare.bits)) : g.binary('or', last, spare),
      );
    }
    const mask = range(type.lanes).map((index) => (index < used ? index : index + type.lanes));
    return parts.with(-1, g.shuffle(last, g.constant(type, lane), mask));
  }

  symbolOf(global: GlobalValue): GlobalSymbol {
    const symbol = this.symbols.get(global) ?? globalSymbolOf(global, this.fn.module);
    this.symbols.set(global, symbol);
    return symbol;
  }

  private constant(constant: Constant): Parts {
    const { g } = this;
    const { type } = constant;
    if (isGlobal(constant)) {
      const op = threadModeOf(constant) ? 'symbol.thread' : 'symbol';
      return [g.op(op, g.pointer, [], { symbol: this.symbolOf(constant) })];
    }
    if (constant.kind === 'blockaddress') {
      return [
        g.op('symbol', g.pointer, [], {
          symbol: { kind: 'block', function: constant.function, block: constant.block },
        }),
      ];
    }
    if (constant.kind === 'int') return intConstantParts(g, constant.type.bits, constant.bits);
    if (constant.kind === 'float') {
      const { bits } = constant;
      return isWideFloat(type)
        ? intConstantParts(g, constant.type.bits, bits)
        : [g.bits(this.partTypes(type)[0], bits)];
    }
    if (isPacked(type)) return this.packedConstant(constant, laneBitsOf(this.target, type as VectorType));
    const partTypes = this.partTypes(type);
    if (constant.kind === 'zero') return partTypes.map((part) => g.constant(part, 0));
    if (isUndefined(constant)) {
      // A boolean must be 0 or 1 even when undefined: `freeze` costs nothing, and code relies on the other bits.
      return partTypes.map((part) => (part === mt.i32 ? g.constant(part, 0) : g.undefined(part)));
    }
    const count = isAggregate(type) ? membersOf(type).length : laneCount(type);
    if (constant.kind === 'expression') throw new Error('A constant expression was not expanded');
    return range(count).flatMap((index) => this.canonical(memberOf(constant, index)));
  }

  private packedConstant(constant: Constant, laneBits: number): Parts {
    const { g } = this;
    const type = constant.type as VectorType;
    const part = this.vectorPart(type, laneBits, isMachineFloat(type.element));
    const types = partsFor(type.lanes, isMask(type) ? g.maskType(part) : part);
    if (isUndefined(constant) && !isMask(type)) return types.map((each) => g.undefined(each));
    if (constant.kind === 'zero' || isUndefined(constant)) return types.map((each) => g.constant(each, 0));
    if (constant.kind === 'splat' && (type.scalable || type.lanes > 1))
      return this.splat(type, this.parts(constant.element), types);
    const lanes = range(type.lanes).map((lane) => {
      const element = memberOf(constant, lane);
      const isFree = isUndefined(element) && !isMask(type);
      return isFree ? [g.undefined(part.lane)] : this.constant(element);
    });
    return this.fromLanes(type, lanes, laneBits);
  }
}

function memberOf(constant: Constant, index: number): Constant {
  const member = constantMember(constant, index);
  if (!member) throw new Error(`A constant of kind ${constant.kind} was not expanded`);
  return member;
}
