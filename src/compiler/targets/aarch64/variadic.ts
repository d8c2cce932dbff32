/**
 * Variadic functions. A `va_list` points at the stack arguments and at the ends of two areas of saved registers, and
 * has a negative offset into each area that rises to zero as it is used up.
 */

import { type Address, address } from '../../codegen/machine';
import { mt } from '../../codegen/machine-types';
import { NO_REG, type Reg } from '../../codegen/registers';
import { type Rule, type RuleBody, rule, type Selector } from '../../codegen/rules';
import type { Assignment, VariadicEntry } from '../../codegen/target';
import type { Builder } from '../../ir/builder';
import { alignTo } from '../../ir/data-layout';
import { i32, i64, ptr, type Type } from '../../ir/types';
import type { Value } from '../../ir/values';
import { v, x } from './registers';
import { access, addressOfSlot, storeOf } from './rows/memory';

export const ARGUMENT_REGISTERS = 8;
export const VA_LIST_BYTES = 32;

const STACK_FIELD = 0;

/** `end` is in the save area. `topField` and `offsetField` are in the `va_list`. */
const areas = {
  vector: { first: v(0), bytes: 16, end: 128, topField: 16, offsetField: 28 },
  general: { first: x(0), bytes: 8, end: 192, topField: 8, offsetField: 24 },
};
const kinds = ['general', 'vector'] as const;

export function saveVariadicRegisters(m: Selector, { used }: Assignment): Address {
  const slot = m.fn.newSlot(areas.general.end, 16);
  for (const kind of kinds) {
    const { first, bytes, end } = areas[kind];
    for (let index = used[kind]; index < ARGUMENT_REGISTERS; index++) {
      const offset = end - (ARGUMENT_REGISTERS - index) * bytes;
      m.emit(access(storeOf(kind, bytes), 'lsl'), first + index, address({ slot, offset }));
    }
  }
  return address({ slot });
}

const startList: RuleBody = (m, list) => {
  const { named, saveArea } = m.variadic as VariadicEntry;
  const setField = (offset: number, bytes: number, value: Reg): Reg =>
    m.emit(access(storeOf('general', bytes), 'lsl'), value, address({ base: m.reg(list), offset }));
  const unnamed = address({ slot: { area: 'incoming', bytes: 0, align: 8, offset: named.used.stack } });
  setField(STACK_FIELD, 8, m.emit(addressOfSlot, unnamed));
  for (const kind of kinds) {
    const { bytes, end, topField, offsetField } = areas[kind];
    setField(topField, 8, m.emit(addressOfSlot, { ...saveArea, offset: end }));
    setField(offsetField, 4, m.constant(mt.i32, BigInt((named.used[kind] - ARGUMENT_REGISTERS) * bytes)));
  }
  return NO_REG;
};

export const variadicRules = (): Rule[] => rule('va.start', 'void', startList);

export function nextVariadicAddress(builder: Builder, list: Value, type: Type): Value {
  const inVectors = type.kind === 'float' || type.kind === 'vector';
  const { bytes, topField, offsetField } = areas[inVectors ? 'vector' : 'general'];
  const size = builder.fn.module.layout.storeSize(type);
  const isAligned = size > 8 && (inVectors || type.kind === 'int');
  const aligned = (value: Value): Value => (isAligned ? builder.and(builder.add(value, 15), -16) : value);

  const offsetAddress = builder.offset(list, offsetField);
  const offset = aligned(builder.load(i32, offsetAddress, 4));
  const nextOffset = builder.add(offset, alignTo(size, bytes));
  const isSaved = builder.icmp('sle', nextOffset, 0);
  builder.store(builder.select(isSaved, nextOffset, 0), offsetAddress, 4);
  const saved = builder.offset(builder.load(ptr, builder.offset(list, topField), 8), offset);

  const stack = builder.load(ptr, builder.offset(list, STACK_FIELD), 8);
  const onStack = isAligned ? builder.cast('inttoptr', aligned(builder.cast('ptrtoint', stack, i64)), ptr) : stack;
  builder.store(builder.select(isSaved, stack, builder.offset(onStack, alignTo(size, 8))), list, 8);
  return builder.select(isSaved, saved, onStack);
}
