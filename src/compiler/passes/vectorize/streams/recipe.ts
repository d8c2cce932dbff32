/** How one kind of stream is loaded and stored, and what the kinds share. Each is one file, with an entry in `index.ts`. */
import type { Access } from '../../../analysis/dependence';
import { alignAttribute } from '../../../ir/attributes';
import type { Builder } from '../../../ir/builder';
import { intOrSplat } from '../../../ir/constants';
import { Flag } from '../../../ir/opcodes';
import { i1, type Type, type VectorType, withElement } from '../../../ir/types';
import type { Instruction, Value } from '../../../ir/values';
import { runsDown, type Stream } from '../analyse/accesses';
import type { Copy } from '../widen/values';

export interface StreamRecipe {
  /** A vector for each member. `type` is theirs. */
  load(copy: Copy, stream: Stream, type: VectorType): readonly Value[];
  store?(copy: Copy, stream: Stream, values: readonly Value[]): void;
}

/** The least alignment that any member promises. */
export function alignOf({ members, needsMask }: Stream, copy: Copy): number {
  const aligns = members.map(({ access }) => Math.min(access.instruction.align, access.size ?? 1));
  // A load that now runs in lanes where it did not knows nothing about their addresses.
  const isSpeculated =
    !needsMask && members.length === 1 && copy.body.facts.control.isConditional(members[0].access.instruction);
  return isSpeculated ? 1 : aligns.reduce((a, b) => Math.min(a, b));
}

export function maskOf(stream: Stream, copy: Copy): Value | undefined {
  return stream.needsMask ? copy.masks.of(stream.at.block) : copy.masks.active;
}

/** The address of the access in one lane of this copy. */
export function addressInLane(copy: Copy, access: Access, lane: Value | number): Value {
  const { frame, laneCount } = copy.body;
  const { pointer, step } = copy.body.address(access);
  const { outside } = frame;
  if (laneCount.kind === 'int' && step.kind === 'int' && typeof lane === 'number') {
    return copy.builder.offset(pointer, (laneCount.signed * BigInt(copy.index) + BigInt(lane)) * step.signed);
  }
  const iteration = outside.add(outside.mul(laneCount, copy.index), lane);
  return copy.builder.offset(pointer, outside.mul(iteration, step));
}

export function startOf(stream: Stream, copy: Copy): Value {
  const { frame, laneCount } = copy.body;
  return addressInLane(copy, stream.lowest, runsDown(stream) ? frame.outside.sub(laneCount, 1) : 0);
}

export const maskedAccess = (
  builder: Builder,
  name: string,
  type: Type,
  args: readonly Value[],
  align: number,
): Value => alignedAccess(builder, `masked.${name}`, type, args, align);

/** A call of an intrinsic whose pointer comes first, or after the value that it stores. */
export function alignedAccess(
  builder: Builder,
  name: string,
  type: Type,
  args: readonly Value[],
  align: number,
): Value {
  const call = builder.intrinsic(name, type, args) as Instruction;
  const attribute = alignAttribute(align);
  const pointer = type.kind === 'void' ? 1 : 0;
  if (call.call)
    call.call = { ...call.call, argumentAttributes: args.map((_, index) => (index === pointer ? [attribute] : [])) };
  return call;
}

export function allLanes(shape: Type): Value {
  return intOrSplat(withElement(shape, i1), 1);
}

/** Only a volatile load may reach outside its object, and what it finds there is never used. */
export function wholeLoad(copy: Copy, stream: Stream, type: Type): Value {
  const load = copy.builder.load(type, startOf(stream, copy), alignOf(stream, copy));
  if (copy.body.facts.speculated.has(stream)) load.flags = Flag.volatile;
  return load;
}
