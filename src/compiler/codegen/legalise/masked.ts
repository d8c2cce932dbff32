/** Masked and gathered access to fixed vectors, on targets that have it. */

import { findAttribute } from '../../ir/attributes';
import { isUndefined } from '../../ir/constants';
import { gepOffset } from '../../ir/gep';
import { elementBits, type VectorType } from '../../ir/types';
import { asOpcode, type Instruction, type Value } from '../../ir/values';
import { mt } from '../machine-types';
import { isPlainVector } from './bitcast';
import { bitsOf } from './forms';
import { blend } from './lanewise';
import type { Lowering, Parts } from './lowering';
import { resizeLanes } from './resize';

/** Lane addresses as `base + offset + indices * scale`. */
interface IndexedAddresses {
  readonly base: Value | undefined;
  readonly offset: bigint;
  /** Signed, and no wider than the values. */
  readonly indices: Value;
  readonly scale: number;
}

/** Sees a vector of pointers with indices of `laneBits`. Whole pointers serve as 64-bit indices from null. */
export function indexedAddresses(call: Instruction, pointers: Value, laneBits: number): IndexedAddresses | undefined {
  const whole = laneBits === 64 ? { base: undefined, offset: 0n, indices: pointers, scale: 1 } : undefined;
  const gep = asOpcode(pointers, 'getelementptr');
  if (!gep || gep.operands[0].type.kind === 'vector') return whole;
  const { offset, terms } = gepOffset(gep, call.block.parent.module.layout);
  if (terms.length !== 1 || ![1n, 2n, 4n, 8n].includes(terms[0].stride)) return whole;

  let indices = terms[0].index;
  const source = (asOpcode(indices, 'sext') ?? asOpcode(indices, 'zext'))?.operands[0];
  const isSigned = asOpcode(indices, 'sext') !== undefined;
  if (
    source &&
    (isSigned || elementBits(source.type) < laneBits) &&
    isPlainVector(source.type) &&
    elementBits(indices.type) > laneBits
  ) {
    if (!isSigned) return { base: gep.operands[0], offset, indices, scale: Number(terms[0].stride) };
    indices = source;
  }
  if (!isPlainVector(indices.type) || elementBits(indices.type) > laneBits) return whole;
  return { base: gep.operands[0], offset, indices, scale: Number(terms[0].stride) };
}

export function lowerMasked(call: Instruction, name: string, l: Lowering): Parts {
  const { g } = l;
  const isStore = call.type.kind === 'void';
  const [pointer, maskValue, passThrough] = call.args.slice(isStore ? 1 : 0);
  const type = (isStore ? call.operands[0].type : call.type) as VectorType;
  const laneBits = bitsOf(type.element);
  const masks = l.padded(l.mask(maskValue, laneBits), type.lanes, 0n);
  const values = l.parts(isStore ? call.operands[0] : passThrough);
  const align = findAttribute(call.call?.argumentAttributes?.[isStore ? 1 : 0], 'align')?.number ?? 1;

  if (name === 'masked.load' || name === 'masked.store') {
    return values.flatMap((value, index) => {
      const bytes = value.type.bits / 8;
      const address = g.binary('add', l.node(pointer), index * bytes);
      const fields = { bytes, align: Math.min(align, bytes) };
      if (isStore) {
        g.effect('masked.store', mt.void, [value, address, masks[index]], fields);
        return [];
      }
      const loaded = g.append('masked.load', value.type, [address, masks[index]], fields);
      return [isUndefined(passThrough) || value.constant === 0n ? loaded : blend(g, masks[index], loaded, value)];
    });
  }

  const addresses = indexedAddresses(call, pointer, laneBits);
  if (!addresses) throw new Error(`This ${name} was not expanded`);
  const base = g.binary('add', addresses.base ? l.node(addresses.base) : g.constant(g.pointer, 0), addresses.offset);
  const indices = indexParts(l, addresses.indices, laneBits);
  const fields = { immediate: addresses.scale };
  return values.flatMap((value, index) => {
    if (!isStore) return [g.append('gather', value.type, [base, indices[index], masks[index], value], fields)];
    g.effect('scatter', mt.void, [value, base, indices[index], masks[index]], fields);
    return [];
  });
}

/** Indices wider than the lanes are a zero extension, which is done to the lanes' width instead. */
function indexParts(l: Lowering, indices: Value, laneBits: number): Parts {
  const { lanes, element } = indices.type as VectorType;
  const narrow = bitsOf(element) > laneBits ? asOpcode(indices, 'zext')?.operands[0] : undefined;
  return resizeLanes(l.g, l.parts(narrow ?? indices), lanes, laneBits, !narrow);
}
