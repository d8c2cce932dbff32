import { intrinsicName } from '../../ir/intrinsics';
import { asMaskedCall } from '../../ir/masked';
import type { Type } from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';

/** What an instruction reads or writes as a typed value, and where. A block copy has no type. */
export function typedAccess(instruction: Instruction): { pointer: Value; type: Type } | undefined {
  const { opcode, operands, type } = instruction;
  if (opcode === 'load') return { pointer: operands[0], type };
  if (opcode === 'store') return { pointer: operands[1], type: operands[0].type };
  if (opcode === 'atomicrmw' || opcode === 'cmpxchg') return { pointer: operands[0], type: operands[1].type };
  const name = intrinsicName(instruction);
  if (name === undefined) return undefined;
  if (name === 'masked.expandload' || name === 'load.relative') return { pointer: operands[0], type };
  if (name === 'masked.compressstore') return { pointer: operands[1], type: operands[0].type };
  const masked = asMaskedCall(instruction);
  if (!masked || !('address' in masked)) return undefined;
  return { pointer: operands[masked.address], type: 'value' in masked ? masked.value.type : type };
}

/** The distinct scalar types in a type. A vector counts as its lanes. */
export function scalarsIn(type: Type): Set<Type> {
  const all = new Set([type]);
  for (const each of all) {
    if (each.kind === 'struct') for (const field of each.fields) all.add(field);
    else if (each.kind === 'array' || each.kind === 'vector') all.add(each.element);
  }
  return new Set([...all].filter(({ kind }) => kind === 'int' || kind === 'float' || kind === 'pointer'));
}
