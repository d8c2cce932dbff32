/** Masked loads and stores, gathers and scatters, on targets that have them. */

import { findAttribute } from '../../ir/attributes';
import { isUndefined } from '../../ir/constants';
import { gepOffset } from '../../ir/gep';
import type { VectorType } from '../../ir/types';
import { asOpcode, type Instruction, type Value } from '../../ir/values';
import type { NodeFields } from '../generic/node';
import type { Operation } from '../generic/operations';
import { type MachineType, mt } from '../machine-types';
import { rulesOf } from '../rule-table';
import type { Target } from '../target';
import { isVectorTerm, scalarAddress, vectorOffsets } from './addresses';
import { resizedLanes } from './conversions';
import { bitsOf, isLaneWidth, isMachineFloat, isPacked, type Parts, vectorPartType } from './forms';
import type { Lowering } from './lowering';
import { blend } from './masks';
import { loadLanes, storeLanes, wantsSigned } from './memory';
import { resizeLanes } from './resize';
import { needsScalarising } from './scalarising';

/** How the target does one call of `llvm.masked.*`. */
interface MaskedAccess {
  readonly op: Operation;
  /** The registers that it moves, whose lanes may be wider than the values in memory. */
  readonly part: MachineType;
  readonly fields: NodeFields;
  /** The one vector that is scaled by `immediate` and added to a scalar, if the addresses are that simple. */
  readonly indices?: { readonly value: Value; readonly signed: boolean };
}

function operandsOf(call: Instruction) {
  const isStore = call.type.kind === 'void';
  const [pointer, mask, passThrough] = call.args.slice(isStore ? 1 : 0);
  const value = isStore ? call.args[0] : passThrough;
  return { isStore, pointer, mask, value, type: value.type as VectorType };
}

/** A `getelementptr` from a scalar pointer. */
function fromScalarBase(pointers: Value): Instruction | undefined {
  const gep = asOpcode(pointers, 'getelementptr');
  return gep?.operands[0].type.kind === 'vector' ? undefined : gep;
}

/** The best way that the target has. Narrow indices come first, since they reach more lanes at once. */
export function planMaskedAccess(call: Instruction, target: Target): MaskedAccess | undefined {
  const { isStore, pointer, type } = operandsOf(call);
  const bits = bitsOf(target, type);
  if (!isLaneWidth(bits)) return undefined;
  const attempt = (op: Operation, width: number, immediate: number, indices?: MaskedAccess['indices']) => {
    const isFloat = isMachineFloat(type.element) && width <= bits;
    const part = vectorPartType(target, type, Math.max(bits, width), isFloat, call.origin);
    const fields = { bytes: bits / 8, immediate };
    return rulesOf(target).has(op, part, [part], fields) ? { op, part, fields, indices } : undefined;
  };
  if (pointer.type.kind !== 'vector') return attempt(isStore ? 'masked.store' : 'masked.load', bits, 0);

  const op = isStore ? 'scatter' : 'gather';
  const inBytes = () => attempt(op, target.pointerBits, 1);
  const gep = fromScalarBase(pointer);
  const terms = gep ? gepOffset(gep, call.block.parent.module.layout).terms.filter(isVectorTerm) : [];
  if (terms.length !== 1 || terms[0].scalable || !isPacked(terms[0].index.type)) return inBytes();

  const { index, stride } = terms[0];
  const extension = asOpcode(index, 'sext') ?? asOpcode(index, 'zext');
  const source = extension && isPacked(extension.operands[0].type) ? extension : undefined;
  const indices = { value: source?.operands[0] ?? index, signed: source?.opcode !== 'zext' };
  const indexBits = bitsOf(target, indices.value.type);
  const needsUnsigned = !indices.signed && indexBits === 32 && vectorPartType(target, type, 32).laneBits === 32;
  const scale = Number(stride);
  const narrow = indexBits <= 32 && bits <= 32 && attempt(needsUnsigned ? `${op}.u` : op, 32, scale, indices);
  return narrow || (attempt(op, target.pointerBits, scale, indices) ?? inBytes());
}

export function lowerMasked(call: Instruction, l: Lowering): Parts {
  const { g } = l;
  const plan = planMaskedAccess(call, l.target);
  if (!plan) throw needsScalarising;
  const { isStore, pointer, mask, value, type } = operandsOf(call);
  const { op, part } = plan;
  const masks = l.padded(l.maskFor(mask, part), type.lanes, 0n);
  const values = l.parts(value);
  const signed = !isStore && part.laneBits > l.bitsOf(type) && wantsSigned(call);
  /** Loads clear the lanes that are off, so only another pass-through costs anything. */
  const passThrough = (loaded: Parts): Parts => {
    if (isUndefined(value) || values.every(({ constant }) => constant === 0n)) return loaded;
    return l.maskFor(mask, values[0].type).map((on, index) => blend(g, on, loaded[index], values[index]));
  };

  if (pointer.type.kind !== 'vector') {
    const align = findAttribute(call.call?.argumentAttributes?.[isStore ? 1 : 0], 'align')?.number ?? 1;
    const access = { pointer: l.node(pointer), align, signed, isLoose: !isStore && isUndefined(value) };
    if (!isStore) return passThrough(loadLanes(l, type, access, masks));
    storeLanes(l, type, values, access, masks);
    return [];
  }

  const gep = fromScalarBase(pointer);
  const base = gep ? scalarAddress(gep, l) : g.constant(g.pointer, 0);
  const indices = plan.indices
    ? resizedLanes(l, plan.indices.value, part.laneBits, plan.indices.signed)
    : resizeLanes(g, gep ? vectorOffsets(gep, l) : l.parts(pointer), type.lanes, part.asInt, true);
  const fields = { ...plan.fields, signed };
  if (isStore) {
    resizeLanes(g, values, type.lanes, part).forEach((stored, at) => {
      g.effect(op, mt.void, [stored, base, indices[at], masks[at]], fields);
    });
    return [];
  }
  const merges = part.laneBits === l.bitsOf(type);
  const loaded = masks.map((on, at) =>
    g.append(
      op,
      part,
      [
        base,
        indices[at],
        on,
        merges ? values[at] : isUndefined(value) && part.isScalable ? g.undefined(part) : g.constant(part, 0),
      ],
      fields,
    ),
  );
  return merges ? loaded : passThrough(resizeLanes(g, loaded, type.lanes, values[0].type));
}
