/** The vector form of each instruction of a nest, in each of several copies. */
import { accessedType } from '../../analysis/aliasing';
import type { Loop } from '../../analysis/loops';
import type { Builder } from '../../ir/builder';
import { intOrSplat, poison, zero } from '../../ir/constants';
import { dropGuardedFacts, isSpeculatable } from '../../ir/effects';
import type { Block } from '../../ir/function';
import { hasScalarFlag, intrinsicName } from '../../ir/intrinsics';
import { range } from '../../ir/lists';
import { isDivision } from '../../ir/opcodes';
import {
  i1,
  i32,
  ptr,
  type ScalarType,
  type Type,
  type VectorType,
  vectorType,
  voidType,
  withElement,
} from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';
import type { Sample } from '../capabilities';
import { Copies } from '../nests/copies';
import { isHint } from '../vectorize/analyse/instructions';
import { maskedAccess } from '../vectorize/streams/recipe';
import { nameAfter } from '../vectorize/widen/frame';
import { buildReversal, buildVector } from '../vectorize/widen/lanes';
import type { Cell, LaneAccess } from './accesses';
import type { LaneFacts } from './analyse';
import { columnsToRows, rowsToColumns } from './transpose';

/** For each copy, the lanes that are at work. Undefined is all of them. */
export type Mask = readonly Value[] | undefined;

/** What surrounds the instructions: a real nest, or a sample that is only priced. */
export interface Site {
  readonly builder: Builder;
  readonly sample?: Sample;
  /** Where to put what is computed from `scalar` alone. */
  after(scalar: Value): Builder;
  /** Of an access that moves by a step. */
  address(access: LaneAccess, copy: number, lane: number): Value;
}

export class Widener extends Copies {
  mask: Mask = undefined;
  /** What each cell holds, in each copy. */
  readonly held = new Map<Cell, Value[]>();
  /** While several iterations of a loop are built: which one, and the vectors of each transposed access by copy. */
  private square: { step: number; readonly columns: Map<LaneAccess, Value[][]> } | undefined;
  private readonly splats = new Map<Value, Value>();

  constructor(
    readonly facts: LaneFacts,
    readonly lanes: number,
    count: number,
    private readonly site: Site,
  ) {
    super(facts.shape, facts.divergence, count, site.builder, site.sample);
  }

  override widened(type: Type): VectorType {
    return vectorType(type as ScalarType, this.lanes);
  }

  override varying(value: Value, copy: number): Value {
    return this.spread(this.part(value, copy));
  }

  /** A scalar in every lane. A vector stays as it is. */
  spread(part: Value): Value {
    if (part.type.kind === 'vector') return part;
    const splat = this.splats.get(part) ?? this.site.after(part).splat(part, this.lanes);
    this.splats.set(part, splat);
    return splat;
  }

  /** Every copy loads before any stores, so two lanes that hold the same iteration do no harm. */
  build(block: Block): void {
    const { facts, builder } = this;
    let pending: Instruction[] = [];
    const flush = () => {
      for (let copy = 0; copy < this.count; copy++) {
        for (const instruction of pending) {
          builder.origin = instruction.origin;
          if (this.divergence.has(instruction)) this.widen(instruction, copy);
          else if (copy === 0) this.copyScalar(instruction);
        }
      }
      pending = [];
    };
    for (const instruction of block.instructions()) {
      const { opcode, isTerminator } = instruction;
      if (opcode === 'phi' || isTerminator || isHint(instruction) || facts.chain.has(instruction)) continue;
      const isRealStore = opcode === 'store' && !facts.cells.has(instruction);
      if (isRealStore) flush();
      pending.push(instruction);
      if (isRealStore) flush();
    }
    flush();
  }

  /** `depth` iterations of a loop of one block, with its `rows` moved as squares. `next` goes from one to the next. */
  buildSquare(loop: Loop, rows: readonly LaneAccess[], depth: number, next: () => void): void {
    const { builder, site, lanes } = this;
    const copies = range(this.count);
    const addresses = new Map(
      rows.map((row) => [row, copies.map((copy) => range(lanes).map((lane) => site.address(row, copy, lane)))]),
    );
    const columns = new Map<LaneAccess, Value[][]>();
    for (const [row, pointers] of addresses) {
      const { instruction, isWrite } = row.access;
      const type = vectorType(accessedType(instruction) as ScalarType, depth);
      const load = (own: Value[]) => own.map((pointer) => builder.load(type, pointer, alignOf(row)));
      builder.origin = instruction.origin;
      columns.set(
        row,
        pointers.map((own) => (isWrite ? [] : [...rowsToColumns(builder, load(own))])),
      );
    }
    for (let step = 0; step < depth; step++) {
      this.square = { step, columns };
      this.build(loop.header);
      next();
    }
    this.square = undefined;
    for (const [row, pointers] of addresses) {
      builder.origin = row.access.instruction.origin;
      for (const [copy, own] of row.access.isWrite ? (columns.get(row) as Value[][]).entries() : [])
        for (const [lane, value] of columnsToRows(builder, own).entries())
          builder.store(value, pointers[copy][lane], alignOf(row));
    }
  }

  override openSample(loop: Loop, sample: Sample): () => void {
    const { divergence, builder } = this;
    const copies = range(this.count);
    const carried = this.facts.cellsOf(loop).flatMap((cell) => {
      const own = copies.map(() => sample.carried(this.typeOf(cell.members[0])));
      this.held.set(
        cell,
        own.map(({ value }) => value),
      );
      return own.map(
        ({ close }, copy) =>
          () =>
            close((this.held.get(cell) as Value[])[copy]),
      );
    });
    return () => {
      for (const close of carried) close();
      if (!divergence.isDivergent(loop)) return;
      // The lanes that are still at work, and what the others left with.
      const active = copies.map(() => sample.varying(this.widened(i1)));
      sample.keep(builder.intrinsic('vector.reduce.or', i1, [active.reduce((a, b) => builder.or(a, b))]));
      for (const value of this.facts.resultsOf(loop)) {
        for (const copy of copies)
          sample.keep(
            builder.select(active[copy], this.varying(value, copy), sample.varying(this.widened(value.type))),
          );
      }
    };
  }

  typeOf({ access }: LaneAccess): VectorType {
    return this.widened(accessedType(access.instruction));
  }

  private copyScalar(instruction: Instruction): void {
    const { sample, builder } = this;
    const isFree = sample && instruction.opcode === 'load';
    const copy = instruction.copy(isFree ? [sample.varying(ptr)] : instruction.operands.map((each) => this.part(each)));
    dropGuardedFacts(copy);
    this.set(instruction, 0, builder.insert(copy));
  }

  private maskOf({ isMasked }: LaneAccess, copy: number): Value | undefined {
    return this.sample && isMasked ? this.sample.varying(this.widened(i1)) : this.mask?.[copy];
  }

  private widen(instruction: Instruction, copy: number): void {
    const access = this.facts.accesses.get(instruction);
    const cell = this.facts.cells.get(instruction);
    const square = access && this.square?.columns.get(access)?.[copy];
    const [held, index] = cell ? [this.held.get(cell), copy] : [square, this.square?.step as number];
    if (access?.access.isWrite) {
      const value = this.varying(instruction.operands[0], copy);
      if (held) held[index] = value;
      else this.store(access, copy, value);
    } else {
      const value = held ? held[index] : access ? this.load(access, copy) : this.compute(instruction, copy);
      this.set(instruction, copy, this.builder.named(nameAfter(instruction, 'vec'), value));
    }
  }

  private compute(instruction: Instruction, copy: number): Value {
    const { builder } = this;
    const { opcode, operands } = instruction;
    const type = this.widened(instruction.type);
    const name = intrinsicName(instruction);
    if (name) {
      const isFlag = (index: number) => index === 1 && hasScalarFlag(instruction);
      const args = instruction.args.map((each, index) => (isFlag(index) ? each : this.varying(each, copy)));
      return builder.intrinsic(name, type, args, instruction.flags);
    }
    const parts = operands.map((operand) => {
      if (opcode === 'getelementptr') return this.part(operand, copy);
      if (!this.facts.narrowCompares.has(instruction)) return this.varying(operand, copy);
      const part = this.part(operand, copy);
      return this.spread(this.site.after(part).cast('trunc', part, withElement(part.type, i32)));
    });
    // A lane that is off divides by one, so that it cannot trap.
    if (this.mask && isDivision(opcode) && !isSpeculatable(instruction))
      parts[1] = builder.select(this.mask[copy], parts[1], intOrSplat(type, 1));
    const made = instruction.copy(parts, type);
    made.name = '';
    made.metadata = [];
    return builder.insert(made);
  }

  load(access: LaneAccess, copy: number): Value {
    const { builder } = this;
    const [type, align, mask] = [this.typeOf(access), alignOf(access), this.maskOf(access, copy)];
    if (isContiguous(access)) {
      const [pointer, order] = this.spanOf(access, copy);
      if (!mask) return order(builder.load(type, pointer, align));
      return order(maskedAccess(builder, 'load', type, [pointer, order(mask), zero(type)], align));
    }
    if (mask) return maskedAccess(builder, 'gather', type, [this.pointers(access, copy), mask, poison(type)], align);
    const elements = range(this.lanes).map((lane) =>
      builder.load(type.element, this.pointer(access, copy, lane), align),
    );
    return buildVector(builder, elements);
  }

  store(access: LaneAccess, copy: number, value: Value): void {
    const { builder } = this;
    const [align, mask] = [alignOf(access), this.maskOf(access, copy)];
    if (isContiguous(access)) {
      const [pointer, order] = this.spanOf(access, copy);
      if (mask) maskedAccess(builder, 'store', voidType, [order(value), pointer, order(mask)], align);
      else builder.store(order(value), pointer, align);
    } else if (mask) maskedAccess(builder, 'scatter', voidType, [value, this.pointers(access, copy), mask], align);
    else {
      for (let lane = 0; lane < this.lanes; lane++)
        builder.store(builder.extractElement(value, lane), this.pointer(access, copy, lane), align);
    }
  }

  /** The lowest address, and the way from the order of memory to that of the lanes, or back. */
  private spanOf(access: LaneAccess, copy: number): [Value, (vector: Value) => Value] {
    if (access.kind === 'forward') return [this.site.address(access, copy, 0), (vector) => vector];
    return [this.site.address(access, copy, this.lanes - 1), (vector) => buildReversal(this.builder, vector)];
  }

  private pointer(access: LaneAccess, copy: number, lane: number): Value {
    if (access.kind === 'strided') return this.site.address(access, copy, lane);
    return this.builder.extractElement(this.pointers(access, copy), lane);
  }

  private pointers(access: LaneAccess, copy: number): Value {
    if (!this.facts.cells.has(access.access.instruction)) return this.varying(access.access.pointer, copy);
    // A cell is loaded before its pointer is computed.
    return buildVector(
      this.builder,
      range(this.lanes).map((lane) => this.site.address(access, copy, lane)),
    );
  }
}

export const isContiguous = ({ kind }: LaneAccess): boolean => kind === 'forward' || kind === 'backward';

const alignOf = ({ access }: LaneAccess): number => Math.min(access.instruction.align, access.size);
