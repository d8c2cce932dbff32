/** The body of a vector loop: its copies, and what they share and hand on. */

import type { Access } from '../../../analysis/dependence';
import type { Builder } from '../../../ir/builder';
import { intConstant, isConstant, poison, vectorConstant } from '../../../ir/constants';
import { isSafepoint } from '../../../ir/effects';
import { range } from '../../../ir/lists';
import { type IntType, i8, i32, intType, type ScalarType } from '../../../ir/types';
import type { Instruction, Value } from '../../../ir/values';
import type { Capabilities } from '../../capabilities';
import { isInvariant, type LoopFacts } from '../analyse';
import type { Stream } from '../analyse/accesses';
import { type Accumulator, accumulatorFor } from './accumulators';
import { buildLaneCount, type Carried, type Frame, nameAfter, type Shape, vectorOf } from './frame';
import { buildReversal, buildStore } from './memory';
import { Narrower } from './narrowing';
import { Copy, ownBits } from './values';

export interface BodySettings {
  readonly facts: LoopFacts;
  readonly target: Capabilities;
  /** Treat every float reduction as if it had `reassoc`. */
  readonly reordersFloats: boolean;
}

/** 0, 1, 2 and so on. */
export function buildLaneNumbers(builder: Builder, shape: Shape, type: IntType): Value {
  if (!shape.scalable) return vectorConstant(range(shape.lanes).map((lane) => intConstant(type, lane)));
  const wide = type.bits < 8 ? i8 : type;
  return builder.cast('trunc', builder.intrinsic('stepvector', vectorOf(shape, wide), []), vectorOf(shape, type));
}

/** Nothing may depend on which lane holds which iteration. */
function canMirror({ streams, recurrences, reductions, results, inductions }: LoopFacts): boolean {
  return (
    streams.some(({ kind }) => kind === 'backward') &&
    streams.every(({ kind, isWrite }) => kind === 'backward' || (kind === 'uniform' && !isWrite)) &&
    recurrences.length === 0 &&
    reductions.every(({ strict }) => strict.length === 0) &&
    results.every((value) => inductions.has(value) || reductions.some(({ next }) => next === value))
  );
}

export class VectorBody {
  readonly facts: LoopFacts;
  readonly target: Capabilities;
  readonly reordersFloats: boolean;
  readonly narrower: Narrower;
  /** An `i64`. */
  readonly laneCount: Value;
  /** The names of the idioms that it uses. */
  readonly idioms = new Set<string>();
  /** Whether lane 0 is the last iteration. A loop that only runs down through memory then needs no reversing. */
  readonly isMirrored: boolean;
  /** By load: what the store of one vector earlier wrote, which stays in a register. */
  private readonly forwarded = new Map<Stream, { store: Stream; carried: Carried; latest: Value }>();
  private readonly streams = new Map<Instruction, Stream>();
  private readonly addresses = new Map<Access, ReturnType<Frame['address']>>();
  private readonly splats = new Map<number, Map<Value, Value>>();
  /** By header phi and lane width: an induction's vector in each copy so far, and its step between copies. */
  private readonly inductions = new Map<string, { carried: Carried; vectors: Value[]; stride: Value }>();
  /** The vector of each recurrence's source in the copy before. */
  private readonly recurrences = new Map<Instruction, { carried: Carried; previous: Value }>();
  private readonly accumulators = new Map<Instruction, Accumulator>();
  private readonly lastVectors = new Map<Value, Value>();

  constructor(
    settings: BodySettings,
    readonly shape: Shape,
    readonly frame: Frame,
    /** False for a sample that is only priced. */
    readonly isReal: boolean,
  ) {
    ({ facts: this.facts, target: this.target, reordersFloats: this.reordersFloats } = settings);
    this.narrower = new Narrower(this.facts);
    this.isMirrored = !shape.predicated && canMirror(this.facts);
    this.laneCount = buildLaneCount(frame.outside, shape);
    for (const stream of this.facts.streams)
      for (const { access } of stream.members) this.streams.set(access.instruction, stream);
  }

  /** `wanted` are the values whose last lane `lastValue` will be asked for, beyond those that header phis take. */
  build(active: Value | undefined, wanted: readonly Value[]): void {
    const { facts, frame, shape } = this;
    const { latch, instructions } = facts.control;
    for (const reduction of facts.reductions) this.accumulators.set(reduction.next, accumulatorFor(reduction, this));
    for (const phi of facts.recurrences) {
      const lastLane = frame.outside.sub(this.laneCount, 1);
      const start = frame.outside.insertElement(
        poison(vectorOf(shape, phi.type as ScalarType)),
        frame.initial(phi),
        lastLane,
      );
      const carried = frame.carry(start, nameAfter(phi, 'before'));
      this.recurrences.set(phi, { carried, previous: carried.value });
    }
    for (const { store, load, distance, isExact } of facts.dependences.flows) {
      const readsFirst = facts.streams.indexOf(load) < facts.streams.indexOf(store);
      if (!isExact || !readsFirst || shape.predicated || distance !== shape.lanes) continue;
      const first = frame.outside.load(vectorOf(shape, load.element), frame.firstAddress(load.lowest), 1);
      const carried = frame.carry(first, nameAfter(load.at, 'stored'));
      this.forwarded.set(load, { store, carried, latest: carried.value });
    }
    const safepoint = instructions.find(isSafepoint);
    if (safepoint && this.isReal) frame.inside.insert(safepoint.copy());

    const together = this.copiesAtOnce();
    for (let first = 0; first < shape.unroll; first += together) {
      const copies = range(together).map((offset) => new Copy(this, first + offset, active));
      this.buildAccesses(copies);
      for (const copy of copies) this.finishCopy(copy, wanted);
    }

    frame.inside.origin = latch.terminator.origin;
    for (const { carried, previous } of this.recurrences.values()) carried.close(previous);
    for (const { carried, latest } of this.forwarded.values()) carried.close(latest);
    for (const induction of this.inductions.values()) induction.carried.close(this.advance(induction, shape.unroll));
  }

  /** After the loop: the value in the last iteration done, which is in `lane` of the last copy. */
  lastValue(value: Value, builder: Builder, lane: () => Value): Value {
    if (this.isInvariant(value)) return this.frame.invariant(value);
    const accumulator = this.accumulators.get(value as Instruction);
    return accumulator?.finish(builder) ?? builder.extractElement(this.lastVectors.get(value) as Value, lane());
  }

  /** The vectors that `lastValue` reads. */
  get results(): Value[] {
    return [...this.lastVectors.values()];
  }

  isInvariant(value: Value): boolean {
    return isInvariant(value, this.facts);
  }

  isRunningValue(instruction: Instruction): boolean {
    return this.facts.reductions.some(({ chain }) => chain.has(instruction));
  }

  streamOf(access: Instruction): Stream {
    return this.streams.get(access) as Stream;
  }

  forwardedTo(load: Stream): Value | undefined {
    return this.forwarded.get(load)?.latest;
  }

  address(access: Access): ReturnType<Frame['address']> {
    const address = this.addresses.get(access) ?? this.frame.address(access);
    this.addresses.set(access, address);
    return address;
  }

  /** The low `bits` of an invariant, in every lane. */
  splat(value: Value, bits: number): Value {
    const known = this.splats.get(bits) ?? new Map<Value, Value>();
    this.splats.set(bits, known);
    let vector = known.get(value);
    if (!vector) {
      const { outside } = this.frame;
      const scalar = this.frame.invariant(value);
      const narrow = bits < ownBits(value) ? outside.cast('trunc', scalar, intType(bits)) : scalar;
      vector = this.broadcast(narrow);
      if (!isConstant(value)) outside.named(nameAfter(value, 'splat'), vector);
      known.set(value, vector);
    }
    return vector;
  }

  /** Nothing in the loop writes there, or the run-time tests would have failed. So it is loaded once. */
  uniformLoad({ lowest, element, at }: Stream, align: number): Value {
    const known = this.splats.get(-1) ?? new Map<Value, Value>();
    this.splats.set(-1, known);
    const vector =
      known.get(at) ?? this.broadcast(this.frame.outside.load(element, this.address(lowest).pointer, align));
    known.set(at, vector);
    return vector;
  }

  /** An induction or a recurrence. A reduction's phi is defined when its copy opens. */
  headerPhi(phi: Instruction, copy: Copy, bits: number): Value {
    const { builder } = copy;
    const recurrence = this.recurrences.get(phi);
    if (recurrence) {
      this.idioms.add('first-order recurrence');
      const current = copy.vector(phi.incomingFrom(this.facts.control.latch));
      const { lanes, scalable } = this.shape;
      if (scalable)
        return builder.intrinsic('vector.splice.right', current.type, [
          recurrence.previous,
          current,
          intConstant(i32, 1),
        ]);
      return builder.shuffle(
        recurrence.previous,
        current,
        range(lanes).map((lane) => lanes - 1 + lane),
      );
    }
    const isPointer = phi.type.kind === 'pointer';
    const key = `${phi.id} ${bits}`;
    const induction = this.inductions.get(key) ?? this.startInduction(phi, intType(isPointer ? 64 : bits));
    this.inductions.set(key, induction);
    const vector = this.advance(induction, copy.index);
    return isPointer ? builder.offset(this.frame.initial(phi), vector) : vector;
  }

  /** Two copies go in step where no dependence forbids it, so that neighbouring accesses can be paired. */
  private copiesAtOnce(): number {
    const { dependences, recurrences, streams } = this.facts;
    const isFree =
      recurrences.length === 0 &&
      dependences.maxLanes >= 2 * this.shape.lanes &&
      dependences.tests.every(({ kind }) => kind !== 'gap');
    return isFree && this.shape.unroll % 2 === 0 && streams.every(({ kind }) => kind === 'forward') ? 2 : 1;
  }

  private buildAccesses(copies: readonly Copy[]): void {
    for (const copy of copies) for (const accumulator of this.accumulators.values()) accumulator.open(copy);
    for (const stream of this.facts.streams) {
      this.frame.inside.origin = stream.at.origin;
      for (const copy of copies) copy.vector(stream.isWrite ? stream.at.operands[0] : stream.at);
      if (!stream.isWrite) continue;
      for (const copy of copies) buildStore(copy, stream);
      for (const flow of this.forwarded.values()) {
        if (flow.store === stream) flow.latest = copies[0].vector(stream.at.operands[0]);
      }
    }
  }

  private finishCopy(copy: Copy, wanted: readonly Value[]): void {
    const { latch } = this.facts.control;
    for (const [next, accumulator] of this.accumulators) {
      this.frame.inside.origin = next.origin;
      accumulator.update(copy);
    }
    const sources = this.facts.recurrences.map((phi) => phi.incomingFrom(latch));
    for (const value of copy.index === this.shape.unroll - 1 ? sources.concat(wanted) : sources) {
      if (!this.accumulators.has(value as Instruction)) this.lastVectors.set(value, copy.vector(value));
    }
    for (const [phi, recurrence] of this.recurrences) {
      recurrence.previous = this.lastVectors.get(phi.incomingFrom(latch)) as Value;
    }
  }

  private startInduction(phi: Instruction, type: IntType): { carried: Carried; vectors: Value[]; stride: Value } {
    const { frame, shape } = this;
    const { outside } = frame;
    const step = outside.resize(frame.step(phi), type, true);
    const numbers = buildLaneNumbers(outside, shape, type);
    let start = outside.mul(this.isMirrored ? buildReversal(outside, numbers) : numbers, this.broadcast(step));
    if (phi.type.kind === 'int')
      start = outside.add(start, this.broadcast(outside.resize(frame.initial(phi), type, true)));
    const carried = frame.carry(start, nameAfter(phi, 'vec'));
    const stride = this.broadcast(outside.mul(outside.resize(this.laneCount, type, false), step));
    return { carried, vectors: [carried.value], stride };
  }

  private advance({ vectors, stride }: { vectors: Value[]; stride: Value }, copies: number): Value {
    while (vectors.length <= copies) vectors.push(this.frame.inside.add(vectors[vectors.length - 1], stride));
    return vectors[copies];
  }

  broadcast(scalar: Value): Value {
    return this.frame.outside.splat(scalar, this.shape.lanes, this.shape.scalable);
  }
}
