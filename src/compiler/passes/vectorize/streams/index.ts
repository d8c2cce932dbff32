import type { VectorType } from '../../../ir/types';
import type { Instruction, Value } from '../../../ir/values';
import type { Stream } from '../analyse/accesses';
import type { Copy } from '../widen/values';
import { contiguous, uniform } from './contiguous';
import { countedRecipe } from './counted';
import { lookup } from './lookup';
import { packed } from './packed';
import { periodic } from './periodic';
import type { StreamRecipe } from './recipe';
import { gathered, laneByLane } from './scattered';
import { strided } from './strided';

const recipes: Readonly<Record<Stream['kind'], StreamRecipe>> = {
  forward: contiguous,
  backward: contiguous,
  uniform,
  strided,
  periodic,
  lookup,
  packed,
  scattered: laneByLane,
};

/** Predicated code reaches strided and uniform elements through their addresses. */
export function needsGather({ kind, needsMask, isWrite }: Stream, isPredicated: boolean): boolean {
  if (kind === 'forward' || kind === 'backward' || kind === 'packed') return false;
  if (kind === 'uniform' && !needsMask && !isWrite) return false;
  return isPredicated || (needsMask && kind !== 'strided');
}

const recipeOf = (stream: Stream, { body }: Copy): StreamRecipe =>
  (body.shape.group && countedRecipe(stream, body)) ||
  (needsGather(stream, body.shape.predicated) ? gathered : recipes[stream.kind]);

/** A stream's loads all happen together, since a store may come before a later one is wanted. Gives that of `load`. */
export function buildLoad(copy: Copy, load: Instruction): Value {
  const stream = copy.body.streamOf(load);
  const forwarded = copy.body.forwarding.load(copy, stream);
  if (forwarded) return forwarded;
  const vectors = recipeOf(stream, copy).load(copy, stream, copy.typeOf(stream.element) as VectorType);
  for (const [index, { access }] of stream.members.entries()) copy.define(access.instruction, vectors[index]);
  return vectors[stream.members.findIndex(({ access }) => access.instruction === load)];
}

export function buildStore(copy: Copy, stream: Stream): void {
  const values = stream.members.map(({ access }) => copy.vector(access.instruction.operands[0]));
  recipeOf(stream, copy).store?.(copy, stream, values);
}
