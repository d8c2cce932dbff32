/** The body of a vector loop: its copies, and what they share and hand on. */

import type { Access } from '../../../analysis/dependence';
import { isConstant } from '../../../ir/constants';
import { isSafepoint } from '../../../ir/effects';
import { range } from '../../../ir/lists';
import { type IntType, intType } from '../../../ir/types';
import type { Instruction, Value } from '../../../ir/values';
import type { Capabilities } from '../../capabilities';
import { isInvariant, type LoopFacts } from '../analyse';
import type { Stream } from '../analyse/accesses';
import type { CarriedLanes, CarriedRecipe } from '../carried/recipe';
import { Floats } from '../maths/floats';
import { buildStore } from '../streams';
import { Forwarding } from '../streams/forwarding';
import type { Technique, TechniqueUse } from '../techniques';
import type { ActiveLanes } from './frame';
import { type Aftermath, buildLaneCount, type Carried, type Frame, nameAfter, type Shape } from './frame';
import { buildLaneNumbers, buildReversal } from './lanes';
import { bothMasks } from './masks';
import { Narrower } from './narrowing';
import { Copy, ownBits } from './values';

export interface BodySettings {
  readonly facts: LoopFacts;
  readonly target: Capabilities;
  /** Treat every float reduction as if it had `reassoc`. */
  readonly reordersFloats: boolean;
}

/** The values used after the loop that are the last lane of a vector, in a loop that does the last iteration. */
export function laneResults({ results, inductions, carried, control }: LoopFacts): Instruction[] {
  const resumed = new Set(carried.flatMap(({ phis }) => phis.map((phi) => control.nextOf(phi))));
  return results.filter((value) => !inductions.has(value) && !resumed.has(value));
}

/** Nothing may depend on which lane holds which iteration. */
function canMirror(facts: LoopFacts): boolean {
  const { streams, carried } = facts;
  return (
    streams.some(({ kind }) => kind === 'backward') &&
    streams.every(({ kind, isWrite }) => kind === 'backward' || (kind === 'uniform' && !isWrite)) &&
    carried.every(({ isSymmetric }) => isSymmetric) &&
    laneResults(facts).length === 0
  );
}

export class VectorBody {
  readonly facts: LoopFacts;
  readonly target: Capabilities;
  readonly reordersFloats: boolean;
  readonly narrower: Narrower;
  readonly forwarding: Forwarding;
  /** An `i64`. */
  readonly laneCount: Value;
  /** The iterations of one trip, if its vectors are fixed. */
  readonly chunk: number;
  readonly copies: readonly Copy[];
  /** The names of the idioms that it uses. */
  readonly idioms = new Set<string>();
  readonly uses = new Map<Instruction, TechniqueUse>();
  /** Whether lane 0 is the last iteration. A loop that only runs down through memory then needs no reversing. */
  readonly isMirrored: boolean;
  /** For each copy, the lanes that would leave the loop. */
  leaving: readonly Value[] = [];
  private readonly streams = new Map<Instruction, Stream>();
  private readonly shared = new Map<unknown, unknown>();
  /** By header phi and lane width: an induction's vector in each copy so far, and its step between copies. */
  private readonly inductions = new Map<string, { carried: Carried; vectors: Value[]; stride: Value }>();
  private readonly carried: ReadonlyMap<CarriedRecipe, CarriedLanes>;

  constructor(
    settings: BodySettings,
    readonly shape: Shape,
    readonly frame: Frame,
    /** In a predicated loop. */
    readonly active: ActiveLanes | undefined,
  ) {
    ({ facts: this.facts, target: this.target, reordersFloats: this.reordersFloats } = settings);
    this.narrower = new Narrower(this.facts);
    this.isMirrored = !shape.predicated && canMirror(this.facts);
    this.laneCount = buildLaneCount(frame.outside, shape);
    this.chunk = shape.lanes * shape.unroll;
    for (const stream of this.facts.streams)
      for (const { access } of stream.members) this.streams.set(access.instruction, stream);
    this.copies = range(shape.unroll).map((index) => new Copy(this, index, active?.mask));
    this.carried = new Map(this.facts.carried.map((recipe) => [recipe, recipe.widen(this)]));
    this.forwarding = new Forwarding(this.facts, shape, frame);
  }

  /** Gives the last vector of each of `wanted`. */
  build(wanted: readonly Value[]): Map<Value, Value> {
    const { facts, frame, shape, copies } = this;
    const { latch, instructions } = facts.control;
    const safepoint = instructions.find(isSafepoint);
    if (safepoint && frame.isReal) frame.inside.insert(safepoint.copy());
    for (const copy of copies) for (const lanes of this.carried.values()) lanes.open?.(copy);
    if (facts.mayGiveUp) {
      this.leaving = copies.map((copy) => this.buildLeaving(copy));
      frame.leaveIfAny(this.leaving.reduce((a, b) => frame.inside.or(a, b)));
    }

    const together = this.copiesAtOnce();
    for (let first = 0; first < shape.unroll; first += together) {
      const group = copies.slice(first, first + together);
      this.buildAccesses(group);
      for (const copy of group) this.updateCarried(copy);
    }
    const last = copies[shape.unroll - 1];
    const vectors = new Map(wanted.map((value) => [value, last.vector(value)]));
    frame.inside.origin = latch.terminator.origin;
    this.forwarding.close(last);
    // One addition, so that the next trip does not wait for those of all the copies.
    for (const { carried, stride } of this.inductions.values())
      carried.close(this.frame.inside.add(carried.value, this.frame.outside.mul(stride, shape.unroll)));
    return vectors;
  }

  /** After the loop: the value with which each header phi that is no induction goes on. */
  resume(after: Aftermath): Map<Instruction, Value> {
    const resumed = new Map<Instruction, Value>();
    for (const [{ phis }, lanes] of this.carried) {
      for (const [index, value] of lanes.resume(after).entries()) resumed.set(phis[index], value);
    }
    return resumed;
  }

  isInvariant(value: Value): boolean {
    return isInvariant(value, this.facts);
  }

  streamOf(access: Instruction): Stream {
    return this.streams.get(access) as Stream;
  }

  /** What all the copies share is built for the first that asks. */
  once<T>(key: unknown, build: () => T): T {
    if (!this.shared.has(key)) this.shared.set(key, build());
    return this.shared.get(key) as T;
  }

  use(technique: Technique, at: Instruction, message: string): void {
    this.uses.set(at, { technique, at, message });
  }

  address(access: Access): ReturnType<Frame['address']> {
    return this.once(access, () => this.frame.address(access));
  }

  /** The low `bits` of an invariant, in every lane. */
  splat(value: Value, bits: number): Value {
    const known = this.once(bits, () => new Map<Value, Value>());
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

  /** An induction, or a phi whose recipe gives it a vector. */
  headerPhi(phi: Instruction, copy: Copy, bits: number): Value {
    const { builder } = copy;
    for (const [{ phis }, lanes] of this.carried) if (phis.includes(phi) && lanes.vector) return lanes.vector(copy);
    const isPointer = phi.type.kind === 'pointer';
    if (this.shape.group) {
      const vector = this.inductionFromIndex(phi, intType(isPointer ? 64 : bits));
      return isPointer ? builder.offset(this.frame.initial(phi), vector) : vector;
    }
    const key = `${phi.id} ${bits}`;
    const induction = this.inductions.get(key) ?? this.startInduction(phi, intType(isPointer ? 64 : bits));
    this.inductions.set(key, induction);
    const vector = this.advance(induction, copy.index);
    return isPointer ? builder.offset(this.frame.initial(phi), vector) : vector;
  }

  /** Frozen, because a lane after one that leaves may be poison. A lane that is set in vain only ends the vector loop early. */
  private buildLeaving(copy: Copy): Value {
    const { builder, masks } = copy;
    const { exits, domains, control } = this.facts;
    const leaves = exits.tested.flatMap((block) => {
      builder.origin = block.terminator.origin;
      const ways = block.successors.filter((next) => !control.loop.contains(next));
      return ways.map((next) => builder.freeze(masks.edge(block, next) as Value));
    });
    const outside = domains.map(({ value, limit, block }) => {
      const vector = copy.vector(value);
      const f = new Floats(builder, vector.type);
      const isOutside = Number.isFinite(limit)
        ? f.is(f.call('fabs', vector), 'ugt', limit)
        : f.is(vector, 'uno', vector);
      return builder.freeze(bothMasks(builder, block && masks.condition(block), isOutside) as Value);
    });
    const all = leaves.concat(outside);
    const any = all.reduce((a, b) => builder.or(a, b));
    return builder.named('leaving', bothMasks(builder, masks.active, any) as Value);
  }

  /** Two copies go in step where no dependence forbids it, so that neighbouring accesses can be paired. */
  private copiesAtOnce(): number {
    const { dependences, carried, streams } = this.facts;
    const isFree =
      carried.every(({ reduction }) => reduction) &&
      dependences.maxLanes >= 2 * this.shape.lanes &&
      dependences.tests.every(({ kind }) => kind !== 'gap');
    return isFree && this.shape.unroll % 2 === 0 && streams.every(({ kind }) => kind === 'forward') ? 2 : 1;
  }

  private buildAccesses(copies: readonly Copy[]): void {
    for (const stream of this.facts.streams) {
      this.frame.inside.origin = stream.at.origin;
      for (const copy of copies) copy.vector(stream.isWrite ? stream.at.operands[0] : stream.at);
      if (stream.isWrite) for (const copy of copies) buildStore(copy, stream);
    }
  }

  private updateCarried(copy: Copy): void {
    for (const [{ phis }, lanes] of this.carried) {
      const next = this.facts.control.nextOf(phis[0]);
      this.frame.inside.origin = (next.kind === 'instruction' ? next : phis[0]).origin;
      lanes.update(copy);
    }
  }

  /** A strip-mined loop carries no vector for an induction, since its trips differ in length. */
  private inductionFromIndex(phi: Instruction, type: IntType): Value {
    const { frame, shape } = this;
    const { outside, inside } = frame;
    const step = outside.resize(frame.step(phi), type, true);
    const offsets = outside.mul(buildLaneNumbers(outside, shape, type), this.broadcast(step));
    const travelled = inside.mul(inside.resize(inside.sub(frame.index(), frame.first), type, false), step);
    const first =
      phi.type.kind === 'int' ? inside.add(travelled, outside.resize(frame.initial(phi), type, true)) : travelled;
    return inside.add(offsets, inside.splat(first, shape.lanes, true));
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
