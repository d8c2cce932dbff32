/** How a function's parameters and result look to the ABI. */

import { type Attributes, findAttribute, noAttributes } from '../../ir/attributes';
import type { DataLayout } from '../../ir/data-layout';
import type { IrFunction } from '../../ir/function';
import { functionOrigin } from '../../ir/origin';
import { ptr, scalarOf, type Type } from '../../ir/types';
import { CompileError } from '../compile-error';
import { type MachineType, mt } from '../machine-types';
import type { AbiValue, Convention, Signature, Target } from '../target';
import { carrierParts, carriersOf } from './carriers';
import { bitsOf, checkSize, leavesOf } from './forms';

export interface Parameter {
  readonly type: Type;
  readonly attributes: Attributes | undefined;
  readonly unnamed?: boolean;
}

/** All that decides how a call passes its values. */
export interface Prototype {
  readonly parameters: readonly Parameter[];
  readonly result: Type;
  readonly resultAttributes: Attributes | undefined;
  readonly isVariadic: boolean;
  readonly convention: Convention;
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
  const carriers: Type[] = [];
  const scalars: Type[] = [];
  const members = leavesOf(type).map((member) => {
    const first = parts.length;
    for (const carrier of carriersOf(target, member)) {
      carriers.push(carrier);
      for (const part of carrierParts(target, carrier)) {
        const isShort = carrier.kind === 'vector' && carrier.lanes * bitsOf(target, carrier.element) <= 64;
        if (isShort && target.abi.passesShortVectorsAsDoubles) parts.push(mt.f64);
        else parts.push(carrier.kind === 'float' && carrier.bits === 16 ? mt.f32 : part);
        leaves.push(carrier);
        scalars.push(scalarOf(member));
      }
    }
    return { type: member, first, count: parts.length - first };
  });
  let copied: Type | undefined;
  let stackAlign: number | undefined;
  let sret = false;
  for (const { name, type: pointee, number } of attributes ?? noAttributes) {
    if (name === 'byval') copied = pointee;
    else if (name === 'alignstack') stackAlign = number;
    else if (name === 'sret') sret = true;
    else if (specialPassing.has(name) || target.abi.unsupported?.test(name))
      throw new CompileError(origin, `A '${name}' parameter is not supported.`);
  }
  const statedAlign = stackAlign ?? findAttribute(attributes, 'align')?.number;
  return {
    type,
    parts,
    carriers,
    leaves,
    scalars,
    members,
    byval: copied && {
      type: copied,
      bytes: layout.allocSize(copied),
      align: statedAlign ?? layout.alignOf(copied),
      isAlignStated: statedAlign !== undefined,
    },
    stackAlign,
    sret,
    unnamed,
  };
}

const conventions: Readonly<Record<string, Convention>> = {
  fastcc: 'fast',
  'cc 8': 'fast',
  cc8: 'fast',
  coldcc: 'cold',
  'cc 9': 'cold',
  cc9: 'cold',
};

/** `expand/unsupported.ts` has refused whatever else is unlike C. */
export function conventionOf(spelled: string | undefined): Convention {
  return conventions[spelled ?? ''] ?? 'c';
}

export function prototypeOf({ args, signature, resultAttributes, convention }: IrFunction): Prototype {
  return {
    parameters: args,
    result: signature.result,
    resultAttributes,
    isVariadic: signature.variadic,
    convention: conventionOf(convention),
  };
}

export function signatureOf(
  target: Target,
  layout: DataLayout,
  prototype: Prototype,
  origin = functionOrigin,
): Signature {
  const { parameters, isVariadic, convention } = prototype;
  checkSize(prototype.result, origin);
  for (const { type } of parameters) checkSize(type, origin);
  const result = abiValue(target, layout, { type: prototype.result, attributes: undefined });
  const resultRegisters = result.parts.length === 0 ? [] : target.abi.assignResult(result, convention);
  const values = parameters.map((parameter) => abiValue(target, layout, parameter, origin));
  if (!resultRegisters)
    values.unshift({ ...abiValue(target, layout, { type: ptr, attributes: undefined }), sret: true });
  return {
    values,
    assignment: target.abi.assignArguments(values, isVariadic, convention),
    isVariadic,
    result,
    resultRegisters,
  };
}
