/** Vector loads and stores. */

import type { Access } from '../../../analysis/dependence';
import type { Periodic } from '../../../analysis/periodic';
import { alignAttribute } from '../../../ir/attributes';
import type { Builder } from '../../../ir/builder';
import { intOrSplat, poison, zero } from '../../../ir/constants';
import { range } from '../../../ir/lists';
import { i1, type Type, type VectorType, vectorType, voidType, withElement } from '../../../ir/types';
import { asOpcode, type Instruction, type Value } from '../../../ir/values';
import { runsDown, type Stream, singleStream } from '../analyse/accesses';
import { computeInMemoryOrder, interleave, MAX_SHUFFLED_FIELDS } from './records';
import type { Copy } from './values';

/** The least alignment that any member promises. */
function alignOf({ members, needsMask }: Stream, copy: Copy): number {
  const aligns = members.map(({ access }) => Math.min(access.instruction.align, access.size ?? 1));
  // A load that now runs in lanes where it did not knows nothing about their addresses.
  const isSpeculated =
    !needsMask && members.length === 1 && copy.body.facts.control.isConditional(members[0].access.instruction);
  return isSpeculated ? 1 : aligns.reduce((a, b) => Math.min(a, b));
}

function maskOf(stream: Stream, copy: Copy): Value | undefined {
  return stream.needsMask ? copy.masks.of(stream.at.block) : copy.masks.active;
}

/** The address of the access in one lane of this copy. */
function addressInLane(copy: Copy, access: Access, lane: Value | number): Value {
  const { frame, laneCount } = copy.body;
  const { pointer, step } = copy.body.address(access);
  const { outside } = frame;
  if (laneCount.kind === 'int' && step.kind === 'int' && typeof lane === 'number') {
    return copy.builder.offset(pointer, (laneCount.signed * BigInt(copy.index) + BigInt(lane)) * step.signed);
  }
  const iteration = outside.add(outside.mul(laneCount, copy.index), lane);
  return copy.builder.offset(pointer, outside.mul(iteration, step));
}

function startOf(stream: Stream, copy: Copy): Value {
  const { frame, laneCount } = copy.body;
  return addressInLane(copy, stream.lowest, runsDown(stream) ? frame.outside.sub(laneCount, 1) : 0);
}

/** Where one lane's field lies in the wide vector of a strided stream. */
function placeInMemory(stream: Stream, lanes: number, lane: number, field: number): number {
  return (runsDown(stream) ? lanes - 1 - lane : lane) * stream.stride + field;
}

export function buildReversal(builder: Builder, vector: Value): Value {
  const { lanes, scalable } = vector.type as VectorType;
  if (scalable) return builder.intrinsic('vector.reverse', vector.type, [vector]);
  return builder.shuffle(
    vector,
    undefined,
    range(lanes).map((lane) => lanes - 1 - lane),
  );
}

/** From the order of memory to that of the lanes, or back. */
function orderOf({ kind }: Stream, { builder, body }: Copy): (vector: Value) => Value {
  return (vector) => (kind === 'backward' && !body.isMirrored ? buildReversal(builder, vector) : vector);
}

function maskedAccess(builder: Builder, name: string, type: Type, args: readonly Value[], align: number): Value {
  const call = builder.intrinsic(`masked.${name}`, type, args) as Instruction;
  const attribute = alignAttribute(align);
  const pointer = type.kind === 'void' ? 1 : 0;
  if (call.call)
    call.call = { ...call.call, argumentAttributes: args.map((_, index) => (index === pointer ? [attribute] : [])) };
  return call;
}

/** Predicated code reaches strided and uniform elements through their addresses. */
export function needsGather(stream: Stream, isPredicated: boolean): boolean {
  if (stream.kind === 'forward' || stream.kind === 'backward') return false;
  if (stream.kind === 'uniform' && !stream.needsMask && !stream.isWrite) return false;
  return isPredicated || (stream.needsMask && stream.kind !== 'strided');
}

/** A stream's loads all happen together, since a store may come before a later one is wanted. Gives that of `load`. */
function defineMembers(
  copy: Copy,
  { members }: Stream,
  load: Instruction,
  build: (member: Stream['members'][number]) => Value,
): Value {
  const vectors = members.map(build);
  for (const [index, { access }] of members.entries()) copy.define(access.instruction, vectors[index]);
  return vectors[members.findIndex(({ access }) => access.instruction === load)];
}

export function buildLoad(copy: Copy, load: Instruction): Value {
  const { builder, body } = copy;
  const stream = body.streamOf(load);
  const forwarded = body.forwardedTo(stream);
  if (forwarded) return forwarded;
  const type = copy.typeOf(stream.element) as VectorType;
  const align = alignOf(stream, copy);
  if (needsGather(stream, body.shape.predicated)) {
    // What makes a load safe in every lane is known of its affine address, which a gather does not use.
    const runs = copy.masks.of(stream.at.block) ?? allLanes(type);
    return defineMembers(copy, stream, load, ({ access }) =>
      maskedAccess(builder, 'gather', type, [copy.vector(access.pointer), runs, poison(type)], align),
    );
  }
  const mask = maskOf(stream, copy);
  switch (stream.kind) {
    case 'uniform':
      return body.uniformLoad(stream, align);
    case 'periodic':
      return periodicLoad(copy, stream, align);
    case 'scattered': {
      let vector: Value = poison(type);
      for (let lane = 0; lane < type.lanes; lane++) {
        vector = builder.insertElement(
          vector,
          builder.load(stream.element, scalarAddress(copy, stream, lane), align),
          lane,
        );
      }
      return vector;
    }
    case 'strided': {
      const wide = vectorType(stream.element, type.lanes * stream.stride);
      const pointer = startOf(stream, copy);
      const lanes = stream.needsMask ? (mask ?? allLanes(type)) : undefined;
      const wanted =
        lanes &&
        builder.shuffle(
          lanes,
          zero(lanes.type),
          range(wide.lanes).map((lane) => (lane % stream.stride === 0 ? lane / stream.stride : type.lanes)),
        );
      const whole = wanted
        ? maskedAccess(builder, 'load', wide, [pointer, wanted, zero(wide)], align)
        : builder.load(wide, pointer, align);
      return defineMembers(copy, stream, load, ({ field }) =>
        builder.shuffle(
          whole,
          undefined,
          range(type.lanes).map((lane) => placeInMemory(stream, type.lanes, lane, field)),
        ),
      );
    }
    default: {
      const order = orderOf(stream, copy);
      const pointer = startOf(stream, copy);
      return order(
        mask
          ? maskedAccess(builder, 'load', type, [pointer, order(mask), zero(type)], align)
          : builder.load(type, pointer, align),
      );
    }
  }
}

/** A vector starts at a multiple of its lanes, so it holds whole groups or part of one, and its elements are neighbours. */
function periodicLoad(copy: Copy, { lowest, element }: Stream, align: number): Value {
  const { frame, shape } = copy.body;
  const { lanes } = shape;
  const { kind, period, start } = lowest.periodic as Periodic;
  const isInvariant = kind === 'cycles' && period <= lanes;
  const builder = isInvariant ? frame.outside : copy.builder;
  let pointer = frame.periodStart(lowest, start);
  if (!isInvariant) {
    const first = builder.add(frame.index(), copy.index * lanes);
    const place = kind === 'cycles' ? builder.and(first, period - 1) : builder.binary('lshr', first, Math.log2(period));
    pointer = builder.gep(element, pointer, [place]);
  }
  const places = range(lanes).map((lane) => (kind === 'cycles' ? lane % period : Math.floor(lane / period)));
  const count = places[lanes - 1] + 1;
  copy.body.idioms.add(kind === 'cycles' ? `a cycle of ${period} elements` : `each element ${period} times`);
  if (count === 1) return builder.splat(builder.load(element, pointer, align), lanes, false);
  return builder.shuffle(builder.load(vectorType(element, count), pointer, align), undefined, places);
}

export function buildStore(copy: Copy, stream: Stream): void {
  const { builder, body } = copy;
  const { lanes } = body.shape;
  const align = alignOf(stream, copy);
  const storedBy = ({ access }: Stream['members'][number]): Value => copy.vector(access.instruction.operands[0]);
  if (needsGather(stream, body.shape.predicated)) {
    for (const member of stream.members) {
      const value = storedBy(member);
      const mask = maskOf(singleStream(member.access, 'scattered', stream.needsMask), copy) ?? allLanes(value.type);
      maskedAccess(builder, 'scatter', voidType, [value, copy.vector(member.access.pointer), mask], align);
    }
    return;
  }
  const values = stream.members.map(storedBy);
  switch (stream.kind) {
    case 'uniform':
      builder.store(builder.extractElement(values[0], lanes - 1), startOf(stream, copy), align);
      return;
    case 'scattered':
      for (let lane = 0; lane < lanes; lane++) {
        const pointer = scalarAddress(copy, stream, lane);
        builder.store(builder.extractElement(values[0], lane), pointer, align);
      }
      return;
    case 'strided': {
      const fields = range(stream.stride).map(
        (field) => values[stream.members.findIndex((member) => member.field === field)],
      );
      const inMemoryOrder = body.shape.inMemoryOrder || stream.stride > MAX_SHUFFLED_FIELDS;
      if (inMemoryOrder) body.idioms.add('fields in memory order');
      const records = (inMemoryOrder ? computeInMemoryOrder : interleave)(builder, fields);
      const { stride } = stream;
      const ordered = runsDown(stream)
        ? builder.shuffle(
            records,
            undefined,
            range(lanes * stride).map((lane) => placeInMemory(stream, lanes, Math.floor(lane / stride), lane % stride)),
          )
        : records;
      builder.store(ordered, startOf(stream, copy), align);
      return;
    }
    default: {
      const order = orderOf(stream, copy);
      const value = values.reduce((earlier, later, index) => {
        const runs = copy.masks.condition(stream.members[index].access.instruction.block);
        return runs ? builder.select(runs, later, earlier) : later;
      });
      const mask = maskOf(stream, copy);
      if (mask) maskedAccess(builder, 'store', voidType, [order(value), startOf(stream, copy), order(mask)], align);
      else builder.store(order(value), startOf(stream, copy), align);
    }
  }
}

function allLanes(shape: Type): Value {
  return intOrSplat(withElement(shape, i1), 1);
}

function scalarAddress(copy: Copy, stream: Stream, lane: number): Value {
  const { builder, body } = copy;
  const { streams } = body.facts;
  if (stream.lowest.address) return addressInLane(copy, stream.lowest, lane);
  const followsWrite = stream.isWrite || streams.slice(0, streams.indexOf(stream)).some(({ isWrite }) => isWrite);
  const inLane = (value: Value): Value => {
    if (body.isInvariant(value)) return body.frame.invariant(value);
    // Loading an index again is cheaper than taking it out of a vector.
    const source = !followsWrite && asOpcode(value, 'load') && body.streamOf(value as Instruction);
    if (source && source.kind === 'forward' && !source.needsMask) {
      return builder.load(source.element, addressInLane(copy, source.lowest, lane), alignOf(source, copy));
    }
    // Indices are taken out narrow, and extended one by one.
    const step = asOpcode(value, 'getelementptr') ?? asOpcode(value, 'sext') ?? asOpcode(value, 'zext');
    if (!step) return builder.extractElement(copy.vector(value), lane);
    const scalar = step.copy(step.operands.map(inLane));
    scalar.metadata = [];
    return builder.insert(scalar);
  };
  return inLane(stream.lowest.pointer);
}
