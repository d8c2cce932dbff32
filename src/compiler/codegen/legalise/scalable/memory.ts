/** Loads, stores, gathers, scatters and addresses of scalable vectors. */
import { isZero } from '../../../ir/constants';
import { gepOffset } from '../../../ir/gep';
import { intrinsicName } from '../../../ir/intrinsics';
import { Flag, type IntPredicate, isSignedPredicate } from '../../../ir/opcodes';
import { i64, type Type, type VectorType, vectorType } from '../../../ir/types';
import { asOpcode, type Instruction, type Value } from '../../../ir/values';
import type { Node } from '../../generic/node';
import { mt } from '../../machine-types';
import type { GenericBuilder } from '../builder';
import { leavesOf } from '../forms';
import type { Lowering, Parts } from '../lowering';
import { blend, extendedParts, intLanewise } from './arithmetic';
import {
  allOn,
  asType,
  elementBitsOf,
  intPart,
  lanesOf,
  lanesPerPart,
  regroup,
  scalablePartTypes,
  vscaleTimes,
} from './forms';
import { splat } from './lanes';
import { Scalable } from './operations';

/** Lanes of other widths are packed bit against bit in memory. */
export const hasByteLanes = (type: Type): boolean => [8, 16, 32, 64].includes(elementBitsOf(type));

const signedUsers = new Set(['sext', 'sitofp', 'ashr', 'sdiv', 'srem', 'smin', 'smax', 'abs']);

/** A load extends narrow lanes for free, in the way that its users want. */
function wantsSigned(load: Instruction): boolean {
  return load.hasUser((user) => {
    if (user.opcode === 'icmp') return isSignedPredicate(user.predicate as IntPredicate);
    return signedUsers.has(intrinsicName(user) ?? user.opcode);
  });
}

/** `pointer` plus `bytes * vscale`. */
export function advance(g: GenericBuilder, pointer: Node, bytes: number): Node {
  if (bytes === 0) return pointer;
  const [base, offset] = pointer.inputs;
  if (pointer.op === 'add' && offset.op === Scalable.vscale) return advance(g, base, offset.immediate + bytes);
  return g.binary('add', pointer, vscaleTimes(g, bytes));
}

export interface ContiguousAccess {
  readonly pointer: Node;
  /** By default, every lane. */
  readonly mask?: Parts;
  readonly signed?: boolean;
  readonly isVolatile?: boolean;
}

export function loadParts(
  g: GenericBuilder,
  type: Type,
  { pointer, mask, signed, isVolatile }: ContiguousAccess,
): Parts {
  const types = scalablePartTypes(type as VectorType);
  const { lanes, laneBits } = types[0];
  const bytes = elementBitsOf(type) / 8;
  const masks = mask && regroup(g, mask, lanes);
  const fields = { bytes, signed: signed && 8 * bytes < laneBits };
  return types.map((part, index) => {
    const address = advance(g, pointer, index * lanes * bytes);
    const [op, inputs] =
      laneBits === 1
        ? (['load', [address]] as const)
        : (['masked.load', [address, masks?.[index] ?? allOn(g, lanes)]] as const);
    return isVolatile ? g.effect(op, part, inputs, fields) : g.append(op, part, inputs, fields);
  });
}

export function storeParts(g: GenericBuilder, type: Type, parts: Parts, { pointer, mask }: ContiguousAccess): Parts {
  const lanes = lanesOf(parts[0]);
  const bytes = elementBitsOf(type) / 8;
  const masks = mask && regroup(g, mask, lanes);
  parts.forEach((part, index) => {
    const address = advance(g, pointer, index * lanes * bytes);
    if (part.type === mt.nxv16i1) g.effect('store', mt.void, [part, address]);
    else g.effect('masked.store', mt.void, [part, address, masks?.[index] ?? allOn(g, lanes)], { bytes });
  });
  return [];
}

/** A whole predicate register can be in memory too. */
export const isStorable = (type: Type): boolean =>
  hasByteLanes(type) || scalablePartTypes(type as VectorType)[0] === mt.nxv16i1;

/** The vectors in a value at `pointer`, each with its address. An aggregate may hold scalable vectors only. */
function membersAt(l: Lowering, type: Type, pointer: Value): { type: Type; pointer: Node }[] | undefined {
  const leaves = leavesOf(type);
  if (!leaves.every((leaf) => leaf === leaves[0] && isStorable(leaf))) return undefined;
  return leaves.map((leaf, index) => ({
    type: leaf,
    pointer: advance(l.g, l.node(pointer), index * l.layout.allocSize(leaf)),
  }));
}

export function lowerLoad(load: Instruction, l: Lowering): Parts | undefined {
  const how = { signed: wantsSigned(load), isVolatile: load.has(Flag.volatile) };
  return membersAt(l, load.type, load.operands[0])?.flatMap(({ type, pointer }) =>
    loadParts(l.g, type, { pointer, ...how }),
  );
}

export function lowerStore({ operands: [value, address] }: Instruction, l: Lowering): Parts | undefined {
  const parts = l.parts(value).slice();
  return membersAt(l, value.type, address)?.flatMap(({ type, pointer }) =>
    storeParts(l.g, type, parts.splice(0, l.partTypes(type).length), { pointer }),
  );
}

/** Loads clear the lanes that are off, so only another pass-through costs anything. */
function passingThrough(l: Lowering, loaded: Parts, mask: Value, passThrough: Value): Parts {
  if (isZero(passThrough)) return loaded;
  const masks = regroup(l.g, l.parts(mask), lanesOf(loaded[0]));
  return l.parts(passThrough).map((off, index) => blend(l.g, masks[index], loaded[index], off));
}

export function lowerMaskedLoad(call: Instruction, l: Lowering): Parts | undefined {
  const [pointer, mask, passThrough] = call.args;
  if (!hasByteLanes(call.type)) return undefined;
  const access = { pointer: l.node(pointer), mask: l.parts(mask), signed: wantsSigned(call) };
  return passingThrough(l, loadParts(l.g, call.type, access), mask, passThrough);
}

export function lowerMaskedStore({ args: [value, pointer, mask] }: Instruction, l: Lowering): Parts | undefined {
  if (!hasByteLanes(value.type)) return undefined;
  return storeParts(l.g, value.type, l.parts(value), { pointer: l.node(pointer), mask: l.parts(mask) });
}

/** A `getelementptr` as a scalar plus some vectors of indices, each with its stride. */
function splitGep(gep: Instruction, l: Lowering) {
  const { g } = l;
  const { offset, terms } = gepOffset(gep, l.layout);
  const [pointer] = gep.operands;
  const isVector = (value: Value): boolean => value.type.kind === 'vector';
  const strideOf = (stride: bigint, scalable: boolean): Node =>
    scalable ? vscaleTimes(g, Number(stride)) : g.constant(mt.i64, stride);

  let base = isVector(pointer) ? g.constant(mt.i64, 0) : l.node(pointer);
  const vectors = isVector(pointer) ? [{ index: pointer, stride: g.constant(mt.i64, 1) }] : [];
  for (const { index, stride, scalable } of terms) {
    if (isVector(index)) {
      vectors.push({ index, stride: strideOf(stride, scalable) });
      continue;
    }
    const count = l.index(index);
    if (scalable && count.constant !== undefined && count.constant > -1024 && count.constant < 1024) {
      base = advance(g, base, Number(count.constant * stride));
    } else base = g.binary('add', base, g.binary('mul', count, strideOf(stride, scalable)));
  }
  return { base: g.binary('add', base, offset), vectors };
}

type IndexTerms = ReturnType<typeof splitGep>['vectors'];

/** Their sum in bytes, as 64-bit lanes. */
function byteOffsets(l: Lowering, terms: IndexTerms): Parts {
  const { g } = l;
  return terms
    .map(({ index, stride }) => {
      const [strides] = splat(g, stride, vectorType(i64, 2, true));
      return extendedParts(l, index, 2, true).map((part) => intLanewise(g, 'mul', 64, [part, strides]) as Node);
    })
    .reduce((sum, parts) => sum.map((part, index) => g.binary('add', part, parts[index])));
}

export function lowerGep(gep: Instruction, l: Lowering): Parts {
  const { base, vectors } = splitGep(gep, l);
  if (gep.type.kind !== 'vector') return [base];
  const bases = splat(l.g, base, gep.type);
  if (vectors.length === 0) return bases;
  return byteOffsets(l, vectors).map((part, index) =>
    base.constant === 0n ? part : l.g.binary('add', part, bases[index]),
  );
}

interface ScatteredAddresses {
  readonly base: Node;
  readonly indices: Parts;
  readonly scale: number;
  readonly isUnsigned?: boolean;
}

/** Indices of 32 bits reach twice as many lanes at once as 64-bit ones, so they are kept where that is safe. */
function scatteredAddresses(l: Lowering, pointers: Value, type: VectorType): ScatteredAddresses {
  const gep = asOpcode(pointers, 'getelementptr');
  const split = gep && gep.operands[0].type.kind !== 'vector' ? splitGep(gep, l) : undefined;
  if (!split || split.vectors.length === 0)
    return { base: l.g.constant(mt.i64, 0), indices: l.parts(pointers), scale: 1 };

  const { base, vectors } = split;
  const [{ index, stride }] = vectors;
  const scale = Number(stride.constant);
  if (vectors.length > 1 || (scale !== 1 && scale !== elementBitsOf(type) / 8))
    return { base, indices: byteOffsets(l, vectors), scale: 1 };

  const extension = asOpcode(index, 'sext') ?? asOpcode(index, 'zext');
  const narrow = extension?.operands[0] ?? index;
  if (lanesPerPart(type) < 4 || elementBitsOf(narrow.type) > 32)
    return { base, indices: extendedParts(l, index, 2, true), scale };
  const isUnsigned = extension?.opcode === 'zext';
  return { base, indices: extendedParts(l, narrow, 4, !isUnsigned), scale, isUnsigned };
}

export function lowerGather(call: Instruction, l: Lowering): Parts | undefined {
  const { g } = l;
  const [pointers, mask, passThrough] = call.args;
  const type = call.type as VectorType;
  if (!hasByteLanes(type)) return undefined;
  const { base, indices, scale, isUnsigned } = scatteredAddresses(l, pointers, type);
  const lanes = lanesOf(indices[0]);
  const bytes = elementBitsOf(type) / 8;
  const fields = { bytes, immediate: scale, signed: wantsSigned(call) && bytes * lanes < 16 };
  const loaded = regroup(g, l.parts(mask), lanes).map((part, index) =>
    g.append(isUnsigned ? Scalable.gatherUnsigned : 'gather', intPart(lanes), [base, indices[index], part], fields),
  );
  return passingThrough(l, asType(g, loaded, type), mask, passThrough);
}

export function lowerScatter({ args: [value, pointers, mask] }: Instruction, l: Lowering): Parts | undefined {
  const { g } = l;
  if (!hasByteLanes(value.type)) return undefined;
  const { base, indices, scale, isUnsigned } = scatteredAddresses(l, pointers, value.type as VectorType);
  const lanes = lanesOf(indices[0]);
  const masks = regroup(g, l.parts(mask), lanes);
  const fields = { bytes: elementBitsOf(value.type) / 8, immediate: scale };
  regroup(g, l.parts(value), lanes).forEach((part, index) => {
    g.effect(
      isUnsigned ? Scalable.scatterUnsigned : 'scatter',
      mt.void,
      [part, base, indices[index], masks[index]],
      fields,
    );
  });
  return [];
}
