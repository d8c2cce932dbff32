import { type Constant, constantMember, isConstant, isUndefined } from '../../ir/constants';
import type { DataLayout } from '../../ir/data-layout';
import type { Block, IrFunction } from '../../ir/function';
import { range } from '../../ir/lists';
import { type GlobalValue, isGlobal, threadModeOf } from '../../ir/module';
import { isAggregate, isScalable, laneCount, type ScalarType, type Type, type VectorType } from '../../ir/types';
import { ValueTable } from '../../ir/value-table';
import type { Argument, Instruction, Value } from '../../ir/values';
import type { Node } from '../generic/node';
import { globalSymbolOf } from '../global-symbols';
import { joinLanes } from '../lanes';
import { type GlobalSymbol, type MachineBlock, MachineFunction, type Slot } from '../machine';
import { type MachineType, mt } from '../machine-types';
import type { Reg } from '../registers';
import type { Assignment, Target } from '../target';
import { GenericBuilder } from './builder';
import { callLibrary } from './calls';
import {
  bitsOf,
  checkSize,
  isMachineFloat,
  isMask,
  isPacked,
  laneBitsOf,
  membersOf,
  packedPartTypes,
  partTypes,
} from './forms';
import { intConstantParts, resizeInt } from './integers';
import { laneBitsOfParts, resizeLanes } from './resize';
import { extractLane } from './rewrites/vectors';
import { scalableConstant } from './scalable';

/** The registers that hold one IR value. `forms.ts` says how. */
export type Parts = readonly Node[];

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
  ) {
    this.layout = fn.module.layout;
    this.machine = new MachineFunction(fn.name);
    this.blocks = new Array(fn.blockIdLimit);
    for (const block of order) {
      const created = this.machine.newBlock(block.name);
      if (block.addressTaken) created.addressName = block.name;
      this.blocks[block.id] = created;
      this.machine.blocks.push(created);
    }
    for (const block of order) {
      const from = this.blocks[block.id];
      for (const { id } of block.successors) from.successors.push(this.blocks[id]);
      for (const successor of from.successors) successor.predecessors.push(from);
    }
    this.g = new GenericBuilder(target, this.machine.entry, (name, args) => callLibrary(this, name, args));
  }

  partTypes(type: Type): MachineType[] {
    checkSize(type, this.g.origin);
    return partTypes(this.target, type);
  }

  define(value: Instruction | Argument, parts: Parts): void {
    this.values.set(value, parts);
  }

  /** A mask comes with lanes of whatever width it has. */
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

  /** A mask with lanes of the given width. */
  mask(value: Value, laneBits: number): Parts {
    const type = value.type as VectorType;
    if (value.kind !== 'instruction' && value.kind !== 'argument') return this.packedConstant(value, laneBits);
    return resizeLanes(this.g, this.parts(value), type.lanes, laneBits, true);
  }

  /** Parts of exactly the types that `partTypes` gives. */
  canonical(value: Value): Parts {
    return isPacked(value.type) && isMask(value.type) ? this.mask(value, laneBitsOf(value.type)) : this.parts(value);
  }

  /** An integer index, sign-extended or truncated to the width of a pointer. */
  index(value: Value, signed = true): Node {
    return resizeInt(this.g, this.parts(value), bitsOf(value.type as ScalarType), this.g.pointer.bits, signed)[0];
  }

  slotAddress(slot: Slot): Node {
    return this.g.op('slot', this.g.pointer, [], { slot });
  }

  /** One lane of a fixed vector, as a scalar. */
  lane(type: VectorType, parts: Parts, lane: number): Parts {
    const size = parts.length / type.lanes;
    if (!isPacked(type)) return parts.slice(lane * size, (lane + 1) * size);
    const perPart = parts[0].type.lanes;
    const scalar = extractLane(this.g, parts[Math.floor(lane / perPart)], lane % perPart);
    return [isMask(type) ? this.g.binary('and', this.g.low32(scalar), 1) : scalar];
  }

  lanes(type: VectorType, parts: Parts): Parts[] {
    return range(type.lanes).map((lane) => this.lane(type, parts, lane));
  }

  /** What `insert` and `splat` need to put a scalar in a lane of `laneBits`. */
  laneValue(type: VectorType, [scalar]: Parts, laneBits: number): Node {
    return isMask(type) && scalar.op !== 'undefined' ? resizeInt(this.g, [scalar], 1, laneBits, true)[0] : scalar;
  }

  /** A fixed vector from its lanes. */
  fromLanes(type: VectorType, lanes: readonly Parts[], laneBits = laneBitsOf(type)): Parts {
    const { lanes: count, element } = type;
    if (!isPacked(type)) return lanes.flat();
    const { g } = this;
    return packedPartTypes(this.target, count, laneBits, isMachineFloat(element)).map((partType, index) => {
      const perPart = partType.lanes;
      const inputs = range(perPart).map((lane) => {
        const scalar = lanes[index * perPart + lane];
        return scalar ? this.laneValue(type, scalar, laneBits) : g.undefined(partType.lane);
      });
      const defined = inputs.filter((input) => input.op !== 'undefined');
      if (defined.length === 0) return g.undefined(partType);
      const isUniform = defined.every((input) => input === defined[0]);
      if (isUniform && (defined.length > 1 || defined[0].op === 'constant'))
        return g.op('splat', partType, [defined[0]]);
      if (defined.some((input) => input.op !== 'constant')) return g.op('build', partType, inputs);
      return g.bits(
        partType,
        joinLanes(
          inputs.map((input) => input.bits),
          laneBits,
        ),
      );
    });
  }

  /** Fills the lanes past a packed vector's end with `lane`. */
  padded(parts: Parts, lanes: number, lane: bigint): Parts {
    const last = parts[parts.length - 1];
    const perPart = last.type.lanes;
    const used = lanes % perPart;
    if (used === 0) return parts;
    const mask = range(perPart).map((index) => (index < used ? index : index + perPart));
    return parts.with(-1, this.g.shuffle(last, this.g.constant(last.type, lane), mask));
  }

  /** The width of the lanes that a mask has now. Constants have none of their own. */
  maskBits(value: Value): number | undefined {
    const parts = isConstant(value) ? undefined : this.values.get(value);
    return parts && laneBitsOfParts(parts);
  }

  symbolOf(global: GlobalValue): GlobalSymbol {
    const symbol = this.symbols.get(global) ?? globalSymbolOf(global, this.fn.module);
    this.symbols.set(global, symbol);
    return symbol;
  }

  private constant(constant: Constant): Parts {
    const { g } = this;
    const { type } = constant;
    if (isScalable(type)) return scalableConstant(constant, this);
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
    if (constant.kind === 'float') return [g.bits(this.partTypes(type)[0], constant.bits)];
    if (isPacked(type)) return this.packedConstant(constant, laneBitsOf(type));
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
    const type = constant.type as VectorType;
    const uniform = constant.kind === 'splat' && !isMask(type) ? constant.element : undefined;
    if (uniform?.kind === 'int' || uniform?.kind === 'float')
      return this.partTypes(type).map((part) => this.g.constant(part, uniform.bits));
    const lanes = range(type.lanes).map((lane) => {
      const element = memberOf(constant, lane);
      const isFree = isUndefined(element) && !isMask(type);
      return isFree ? [this.g.undefined(this.partTypes(element.type)[0])] : this.constant(element);
    });
    return this.fromLanes(type, lanes, laneBits);
  }
}

function memberOf(constant: Constant, index: number): Constant {
  const member = constantMember(constant, index);
  if (!member) throw new Error(`A constant of kind ${constant.kind} was not expanded`);
  return member;
}
