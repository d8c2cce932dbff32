/** The Basic C ABI, as LLVM applies it to IR types. Each part is a parameter, and unnamed arguments lie in the caller's frame. */

import { CompileError } from '../../codegen/compile-error';
import { address } from '../../codegen/machine';
import type { Abi, AbiValue, Assignment, Placement, Signature } from '../../codegen/target';
import { alignTo, DataLayout } from '../../ir/data-layout';
import { functionOrigin } from '../../ir/origin';
import { nextInList } from '../pointer-list';
import { parameterRegisters, RESULT, SP, type ValueType, valueTypeOf } from './registers';
import { op } from './rows/values';

const WORD = 4;

function assignArguments(values: readonly AbiValue[]): Assignment {
  const used = { general: 0, vector: 0, stack: 0 };
  const place = ({ parts, byval, unnamed, leaves }: AbiValue): Placement => ({
    isIndirect: byval !== undefined,
    locations: parts.map(({ bits }, part) => {
      if (!unnamed) return { part, reg: used.general++ };
      const isWide = part === 0 && leaves[0].kind === 'int' && leaves[0].bits > 64;
      const offset = alignTo(used.stack, isWide ? 16 : bits / 8);
      used.stack = offset + bits / 8;
      return { part, offset };
    }),
  });
  const placements = values.map(place);
  // One is kept for the pointer to the unnamed ones.
  if (used.general >= parameterRegisters.length)
    throw new CompileError(
      functionOrigin,
      `More than ${parameterRegisters.length - 1} parameters are not supported on WebAssembly.`,
    );
  return { placements, stackBytes: used.stack, used };
}

export interface FunctionType {
  readonly parameters: readonly ValueType[];
  readonly result: ValueType | undefined;
}

export function functionTypeOf({ values, result, resultRegisters }: Signature, isVariadic: boolean): FunctionType {
  const named = values.flatMap(({ parts }) => parts.map(valueTypeOf));
  return {
    parameters: isVariadic ? [...named, 'i32'] : named,
    result: resultRegisters?.length ? valueTypeOf(result.parts[0]) : undefined,
  };
}

export const abi: Abi = {
  assignArguments,
  assignResult: ({ parts }) => (parts.length === 1 ? [RESULT] : undefined),
  layout: new DataLayout('e-p:32:32-i64:64-i128:128'),
  extendsTo: 32,

  passesHalfAsInteger: true,
  passesQuadAsInteger: true,
  padsSingleLanes: true,
  preservedBytes: (reg) => (reg === SP ? Number.POSITIVE_INFINITY : 0),
  stackPointer: SP,
  argumentAreaOffset: 0,
  returnAddressBytes: 0,
  vaListBytes: WORD,
  saveVariadicRegisters(m, { used }) {
    const home = address({ slot: m.fn.newSlot(WORD, WORD) });
    m.emit(op('i32.store'), home, used.general);
    return home;
  },
  nextVariadicAddress: nextInList((type, { fn }) => fn.module.layout.alignOf(type)),
};
