/** Rules for addresses, loads from constants, and block operations. */

import { argumentAlignment, splitConstantOffset } from '../../analysis/dereferenceable';
import { copiedFields } from '../../analysis/type-aliasing';
import { allOnes } from '../../ir/arithmetic';
import type { Builder } from '../../ir/builder';
import { type Constant, constantMember, isAllOnes, poison, vectorConstant, zero } from '../../ir/constants';
import type { DataLayout } from '../../ir/data-layout';
import { isSimpleAccess, isVolatile, mayWriteMemory } from '../../ir/effects';
import { gepOffset } from '../../ir/gep';
import { range } from '../../ir/lists';
import { attach, type MetadataNode } from '../../ir/metadata/node';
import { isInterposable } from '../../ir/module';
import { Flag } from '../../ir/opcodes';
import { elementOf, intType, isScalable, isScalar, type Type, voidType } from '../../ir/types';
import { asOpcode, type Instruction, type Value } from '../../ir/values';
import { keepCommonPromises } from '../cse/identity';
import { bitcastConstant } from './fold-constants';
import { type Rule, type RuleSet, unsignedOf } from './match';

/** What a rule gives to have an instruction without a value erased. */
const erased = poison(voidType);

const addConstantOffsets: Rule = (outer, b) => {
  const inner = asOpcode(outer.operands[0], 'getelementptr');
  if (!inner || outer.type.kind !== 'pointer') return undefined;
  const { layout } = b.fn.module;
  const [first, second] = [gepOffset(inner, layout), gepOffset(outer, layout)];
  if (first.terms.length > 0 || second.terms.length > 0) return undefined;
  return b.offset(inner.operands[0], first.offset + second.offset, inner.flags & outer.flags & Flag.inbounds);
};

/** Whether it is a scalar or a fixed vector whose lanes each fill whole bytes, so that memory holds just its bits. */
export function isWholeBytes(type: Type, layout: DataLayout): boolean {
  if (!isScalar(type) && (type.kind !== 'vector' || type.scalable)) return false;
  const element = elementOf(type);
  return layout.scalarBits(element) % 8 === 0 && element.text !== 'x86_fp80' && element.text !== 'ppc_fp128';
}

const MAX_FOLDED_LANES = 64;

/** The value that a load of `type` finds `offset` bytes into a constant. */
export function readConstant(whole: Constant, offset: number, type: Type, layout: DataLayout): Constant | undefined {
  const size = layout.storeSize(type);
  let part: Constant | undefined = whole;
  let rest = offset;
  while (part && rest + size <= layout.storeSize(part.type)) {
    const container: Type = part.type;
    if (rest === 0 && container === type) return part;
    if (part.kind === 'zero') return zero(type);
    if (container.kind === 'struct') {
      const { offsets } = layout.structLayout(container);
      const field = offsets.findLastIndex((start) => start <= rest);
      rest -= offsets[field];
      part = constantMember(part, field);
    } else if (container.kind === 'array') {
      const stride = layout.allocSize(container.element);
      part = constantMember(part, Math.floor(rest / stride));
      rest %= stride;
    } else {
      const fits =
        isWholeBytes(type, layout) && isWholeBytes(container, layout) && layout.storeSize(container) === size;
      return fits ? bitcastConstant(part, type, layout) : undefined;
    }
  }
  if (type.kind !== 'vector' || type.lanes > MAX_FOLDED_LANES || !isWholeBytes(type, layout)) return undefined;
  const laneSize = layout.storeSize(type.element);
  const lanes = range(type.lanes).map((lane) => readConstant(whole, offset + lane * laneSize, type.element, layout));
  return lanes.every((lane) => lane !== undefined) ? vectorConstant(lanes) : undefined;
}

const loadFromConstant: Rule = (load, b) => {
  const { layout } = b.fn.module;
  const { base, offset } = splitConstantOffset(load.operands[0], layout);
  if (base.kind !== 'variable' || !base.isConstant || !base.initializer || isInterposable(base)) return undefined;
  if (!isSimpleAccess(load) || offset < 0n || isScalable(load.type) || layout.storeSize(load.type) === 0)
    return undefined;
  return readConstant(base.initializer, Number(offset), load.type, layout);
};

const MAX_LOADS_SEARCHED = 24;

/** `std::max` compares two values, and returns a reference to one of them. */
const loadOfSelect: Rule = (load, b) => {
  const select = asOpcode(load.operands[0], 'select');
  if (!select || !isSimpleAccess(load)) return undefined;
  const loads = new Map<Value, Instruction>();
  let above = load.previous;
  for (let steps = 0; above && steps < MAX_LOADS_SEARCHED && !mayWriteMemory(above); steps++, above = above.previous)
    if (above.opcode === 'load' && above.type === load.type) loads.set(above.operands[0], above);
  // `std::clamp` chooses twice.
  const isLoaded = (pointer: Value, depth: number): boolean =>
    loads.has(pointer) ||
    (depth > 0 &&
      !!asOpcode(pointer, 'select')
        ?.operands.slice(1)
        .every((arm) => isLoaded(arm, depth - 1)));
  const valueAt = (pointer: Value): Value => {
    const earlier = loads.get(pointer);
    if (earlier) {
      keepCommonPromises(earlier, load);
      return earlier;
    }
    const [condition, ifTrue, ifFalse] = (pointer as Instruction).operands;
    return b.select(condition, valueAt(ifTrue), valueAt(ifFalse));
  };
  return isLoaded(select, 2) ? valueAt(select) : undefined;
};

/** Leaving memory as it is refines a store of poison. */
const storeOfPoison: Rule = (store) =>
  isSimpleAccess(store) && store.operands[0].kind === 'poison' ? erased : undefined;

const isRegisterSize = (size: bigint | undefined) => size === 1n || size === 2n || size === 4n || size === 8n;

/** The `!tbaa` tag that the fields in some bytes of a copied struct share. */
export function fieldTag(copy: Instruction, offset: number, size: number): MetadataNode | undefined {
  const tags = new Set<MetadataNode | undefined>();
  let end = offset;
  for (const field of copiedFields(copy)) {
    if (field.start !== end || end >= offset + size) continue;
    end = field.end;
    tags.add(field.tag);
  }
  return end === offset + size && tags.size === 1 ? [...tags][0] : undefined;
}

const shortCopy: Rule = (call, b) => {
  const [to, from, length] = call.operands;
  const size = unsignedOf(length);
  if (isVolatile(call)) return undefined;
  if (size === 0n || to === from) return erased;
  if (!isRegisterSize(size)) return undefined;
  const load = b.load(intType(Number(size) * 8), from, argumentAlignment(call, 1));
  for (const access of [load, b.store(load, to, argumentAlignment(call, 0))])
    attach(access, 'tbaa', fieldTag(call, 0, Number(size)));
  return erased;
};

const shortFill: Rule = (call, b) => {
  const [to, byte, length] = call.operands;
  const size = unsignedOf(length);
  if (isVolatile(call)) return undefined;
  if (size === 0n) return erased;
  if (!isRegisterSize(size) || byte.kind !== 'int') return undefined;
  b.store(repeatByte(byte, Number(size), b), to, argumentAlignment(call, 0));
  return erased;
};

/** The integer of `size` bytes that `memset` makes of `byte`. */
export function repeatByte(byte: Value, size: number, b: Builder): Value {
  return b.mul(b.cast('zext', byte, intType(size * 8)), allOnes(size * 8) / 255n);
}

const trivialAssumption: Rule = (call) =>
  isAllOnes(call.operands[0]) && !call.call?.bundles?.length ? erased : undefined;

export const memoryRules: RuleSet = {
  getelementptr: [addConstantOffsets],
  load: [loadFromConstant, loadOfSelect],
  store: [storeOfPoison],
  'llvm.memcpy': [shortCopy],
  'llvm.memmove': [shortCopy],
  'llvm.memset': [shortFill],
  'llvm.assume': [trivialAssumption],
};
