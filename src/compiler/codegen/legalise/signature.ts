/** How a function's parameters and result look to the ABI. */

import { type Attributes, findAttribute, noAttributes } from '../../ir/attributes';
import type { DataLayout } from '../../ir/data-layout';
import { functionOrigin } from '../../ir/origin';
import { ptr, type Type } from '../../ir/types';
import { CompileError } from '../compile-error';
import { type MachineType, mt } from '../machine-types';
import type { Reg } from '../registers';
import type { AbiValue, Assignment, Target } from '../target';
import { carriersOf } from './carriers';
import { checkSize, leavesOf, partTypes } from './forms';

export interface Parameter {
  readonly type: Type;
  readonly attributes: Attributes | undefined;
  readonly unnamed?: boolean;
}

export interface Signature {
  /** With the hidden result pointer first, if there is one. */
  readonly values: readonly AbiValue[];
  readonly assignment: Assignment;
  readonly result: AbiValue;
  /** Undefined if the result goes through a hidden pointer. */
  readonly resultRegisters: readonly Reg[] | undefined;
}

/** Each puts a parameter in a register or a place of its own. */
const specialPassing = new Set(['nest', 'swiftself', 'swifterror', 'swiftasync', 'inalloca', 'preallocated']);

/** A 16-bit float is held as an integer, but passed in the low bits of a float register. */
function abiValue(
  target: Target,
  layout: DataLayout,
  { type, attributes, unnamed }: Parameter,
  origin = functionOrigin,
): AbiValue {
  const parts: MachineType[] = [];
  const leaves: Type[] = [];
  // `va_arg` reads a value as memory has it.
  const carriers = unnamed ? leavesOf(type) : leavesOf(type).flatMap((leaf) => carriersOf(target, leaf));
  for (const leaf of carriers) {
    for (const part of partTypes(target, leaf)) {
      parts.push(leaf.kind === 'float' && leaf.bits === 16 ? mt.f32 : part);
      leaves.push(leaf);
    }
  }
  let copied: Type | undefined;
  let stackAlign: number | undefined;
  let sret = false;
  for (const { name, type: pointee, number } of attributes ?? noAttributes) {
    if (name === 'byval') copied = pointee;
    else if (name === 'alignstack') stackAlign = number;
    else if (name === 'sret') sret = true;
    else if (specialPassing.has(name)) throw new CompileError(origin, `A '${name}' parameter is not supported.`);
  }
  return {
    type,
    parts,
    carriers,
    leaves,
    byval: copied && {
      bytes: layout.allocSize(copied),
      align: stackAlign ?? findAttribute(attributes, 'align')?.number ?? layout.alignOf(copied),
    },
    stackAlign,
    sret,
    unnamed,
  };
}

export function signatureOf(
  target: Target,
  layout: DataLayout,
  parameters: readonly Parameter[],
  resultType: Type,
  isVariadic: boolean,
  origin = functionOrigin,
): Signature {
  checkSize(resultType, origin);
  for (const { type } of parameters) checkSize(type, origin);
  const result = abiValue(target, layout, { type: resultType, attributes: undefined });
  const resultRegisters = result.parts.length === 0 ? [] : target.abi.assignResult(result);
  const values = parameters.map((parameter) => abiValue(target, layout, parameter, origin));
  if (!resultRegisters)
    values.unshift({ ...abiValue(target, layout, { type: ptr, attributes: undefined }), sret: true });
  return { values, assignment: target.abi.assignArguments(values, isVariadic), result, resultRegisters };
}
