/** Accesses that only a strip-mined loop has: lanes that lie a stride apart, and whole records sorted by their fields. */

import type { Access } from '../../../analysis/dependence';
import { abs } from '../../../analysis/induction/bounds';
import { range } from '../../../ir/lists';
import { elementBits, structType, type Type, type VectorType, vectorType, voidType } from '../../../ir/types';
import type { Value } from '../../../ir/values';
import { runsDown, type Stream } from '../analyse/accesses';
import type { VectorBody } from '../widen/body';
import type { Copy } from '../widen/values';
import { alignedAccess, alignOf, allLanes, type StreamRecipe, startOf } from './recipe';

const MOST_FIELDS = 8;

/** The mask and the count that a `vp` intrinsic takes. */
function extentOf(copy: Copy, { instruction }: Access, needsMask: boolean, like: Type): Value[] {
  const condition = needsMask ? copy.masks.condition(instruction.block) : undefined;
  return [condition ?? allLanes(like), copy.body.active?.length as Value];
}

function stridedAccess(copy: Copy, stream: Stream, access: Access, type: Type, stored?: Value): Value {
  const { pointer, step } = copy.body.address(access);
  const args = [pointer, step, ...extentOf(copy, access, stream.needsMask, type)];
  const name = `experimental.vp.strided.${stored ? 'store' : 'load'}`;
  return alignedAccess(
    copy.builder,
    name,
    stored ? voidType : type,
    stored ? [stored, ...args] : args,
    alignOf(stream, copy),
  );
}

const byStride: StreamRecipe = {
  load(copy, stream, type) {
    copy.body.idioms.add('strided accesses');
    return stream.members.map(({ access }) => stridedAccess(copy, stream, access, type));
  },
  store(copy, stream, values) {
    copy.body.idioms.add('strided accesses');
    for (const [index, { access }] of stream.members.entries())
      stridedAccess(copy, stream, access, values[index].type, values[index]);
  },
};

/** The type of all the fields together, and what a `vp` access to them takes after its value. */
function recordsOf(copy: Copy, stream: Stream): [VectorType, Value[]] {
  const { builder, body } = copy;
  const wide = vectorType(stream.element, body.shape.lanes * stream.stride, true);
  body.idioms.add('segment accesses');
  return [wide, [startOf(stream, copy), allLanes(wide), builder.mul(body.active?.length as Value, stream.stride)]];
}

const bySegment: StreamRecipe = {
  load(copy, stream, type) {
    const { builder } = copy;
    const [wide, args] = recordsOf(copy, stream);
    const whole = alignedAccess(builder, 'vp.load', wide, args, alignOf(stream, copy));
    const fields = builder.intrinsic(
      `vector.deinterleave${stream.stride}`,
      structType(range(stream.stride).map(() => type)),
      [whole],
    );
    return stream.members.map(({ field }) => builder.extractValue(fields, [field]));
  },
  store(copy, stream, values) {
    const { builder } = copy;
    const [wide, args] = recordsOf(copy, stream);
    const fields = range(stream.stride).map(
      (field) => values[stream.members.findIndex((member) => member.field === field)],
    );
    const whole = builder.intrinsic(`vector.interleave${stream.stride}`, wide, fields);
    alignedAccess(builder, 'vp.store', voidType, [whole, ...args], alignOf(stream, copy));
  },
};

function hasEveryField(stream: Stream, { shape, target }: VectorBody): boolean {
  const { kind, needsMask, stride, members, element } = stream;
  const { registerBits = 0, longestGroup = 0 } = target.stripMines ?? {};
  const isWhole =
    kind === 'strided' && !needsMask && !runsDown(stream) && new Set(members.map(({ field }) => field)).size === stride;
  if (!isWhole || members.length !== stride || stride > MOST_FIELDS || element.kind === 'pointer') return false;
  const registers = Math.max(1, (shape.lanes * elementBits(element)) / registerBits);
  return stride * registers <= longestGroup;
}

/** Undefined for a stream that a strip-mined loop treats as any predicated one does. */
export function countedRecipe(stream: Stream, body: VectorBody): StreamRecipe | undefined {
  const { kind, members, isWrite, needsMask } = stream;
  if (kind === 'forward' || kind === 'periodic' || kind === 'lookup' || (kind === 'uniform' && !isWrite && !needsMask))
    return undefined;
  if (hasEveryField(stream, body)) return bySegment;
  // The lanes of a strided store are written in no particular order, so they must not overlap.
  const isApart = ({ address, size = 1 }: Access): boolean => abs(address?.step.constant ?? 0n) >= size;
  const isInOrder = !isWrite || kind !== 'backward' || members.length === 1;
  return isInOrder && members.every(({ access }) => access.address && (!isWrite || isApart(access)))
    ? byStride
    : undefined;
}
