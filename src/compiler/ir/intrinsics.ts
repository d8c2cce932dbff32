/** Names and declarations of LLVM's intrinsics. Calls are always in LLVM 22's form; the reader upgrades older ones. */
import { IrFunction } from './function';
import type { Module } from './module';
import type { FunctionType, Type } from './types';
import type { Value } from './values';

/** `vector.reduce.add` for a call of `llvm.vector.reduce.add.v4i32`. Undefined for anything but a call of an intrinsic. */
export function intrinsicName(value: Value): string | undefined {
  if (value.kind !== 'instruction' || value.opcode !== 'call') return undefined;
  const { callee } = value;
  return callee.kind === 'function' ? callee.intrinsic : undefined;
}

/** They treat each lane of a vector as they would a scalar, and every target can compile them. */
export const lanewiseIntrinsics: ReadonlySet<string> = new Set([
  'abs',
  'smin',
  'smax',
  'umin',
  'umax',
  'sadd.sat',
  'uadd.sat',
  'ssub.sat',
  'usub.sat',
  'ctpop',
  'ctlz',
  'cttz',
  'bswap',
  'fshl',
  'fshr',
  'fabs',
  'copysign',
  'sqrt',
  'fma',
  'fmuladd',
  'minnum',
  'maxnum',
  'floor',
  'ceil',
  'trunc',
  'round',
  'roundeven',
  'rint',
  'nearbyint',
]);

/** They work lane by lane too, but the code generator may first build them from other instructions. */
export const composedIntrinsics: ReadonlySet<string> = new Set([
  'bitreverse',
  'scmp',
  'ucmp',
  'sshl.sat',
  'ushl.sat',
  'fptosi.sat',
  'fptoui.sat',
  'minimum',
  'maximum',
  'minimumnum',
  'maximumnum',
]);

/** Their second argument says whether an edge case is poison, and is a scalar even where the first is a vector. */
export const flaggedIntrinsics: ReadonlySet<string> = new Set(['abs', 'ctlz', 'cttz']);

const RESULT = -1;

/** The parameters whose types the name spells. An intrinsic that is not listed spells only its result's. */
const overloads: readonly [name: RegExp, parameters: readonly number[]][] = [
  [/^vector\.reduce\.f(add|mul)$/, [1]],
  [/^(vector\.reduce\.|[su](add|sub|mul)\.with\.overflow$|lifetime\.|is\.fpclass$|vector\.deinterleave|va_)/, [0]],
  [/^vector\.(partial\.reduce\.add|insert)$/, [RESULT, 1]],
  [/^(masked\.(load|gather)|get\.active\.lane\.mask|vector\.extract|[su]cmp|fpto[su]i\.sat)$/, [RESULT, 0]],
  [/^masked\.(store|scatter)$/, [0, 1]],
  [/^mem(cpy|move|cpy\.inline)$/, [0, 1, 2]],
  [/^memset(\.inline)?$/, [0, 2]],
  [/^(assume|trap|x86\.|ppc\.)/, []],
];

function mangle(type: Type): string {
  if (type.kind === 'vector') return `${type.scalable ? 'nxv' : 'v'}${type.lanes}${mangle(type.element)}`;
  if (type.kind === 'pointer') return `p${type.addressSpace}`;
  if (type.kind === 'float')
    return type.text === 'bfloat' ? 'bf16' : type.text === 'ppc_fp128' ? 'ppcf128' : `f${type.bits}`;
  return type.text;
}

export function mangledIntrinsicName(name: string, signature: FunctionType): string {
  const spelled = overloads.find(([pattern]) => pattern.test(name))?.[1] ?? [RESULT];
  const types = spelled.map((index) => (index === RESULT ? signature.result : signature.parameters[index]));
  return ['llvm', name].concat(types.map(mangle)).join('.');
}

const addedDeclarations = new WeakMap<Module, Map<string, IrFunction>>();

/** The module's function of this name, or a declaration outside its globals, which the printer adds where it is used. */
export function declareFunction(module: Module, name: string, signature: FunctionType): IrFunction {
  const existing = module.globals.get(name);
  if (existing?.kind === 'function' && existing.signature === signature) return existing;
  const added = addedDeclarations.get(module) ?? new Map<string, IrFunction>();
  addedDeclarations.set(module, added);
  const declaration = added.get(name) ?? new IrFunction(name, signature, module);
  added.set(name, declaration);
  return declaration;
}

const mangledNames = new WeakMap<FunctionType, Map<string, string>>();

export function declareIntrinsic(module: Module, name: string, signature: FunctionType): IrFunction {
  const names = mangledNames.get(signature) ?? new Map<string, string>();
  if (!names.has(name)) mangledNames.set(signature, names.set(name, mangledIntrinsicName(name, signature)));
  return declareFunction(module, names.get(name) as string, signature);
}
