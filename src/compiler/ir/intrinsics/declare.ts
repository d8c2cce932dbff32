/** Declarations for the calls that passes and expansions add. */
import { IrFunction } from '../function';
import type { Module } from '../module';
import type { FunctionType } from '../types';
import { mangle } from './signature';
import { intrinsicNamed } from './table';

export function mangledIntrinsicName(name: string, { result, parameters }: FunctionType): string {
  const isCounted = result.kind === 'struct' && intrinsicNamed(name)?.signature.slots[0] === 'F';
  const types = [isCounted ? result.fields[0] : result, ...parameters];
  const spelled = intrinsicNamed(name)?.signature.overloads ?? [];
  return ['llvm', name, ...spelled.map((slot) => mangle(types[slot]))].join('.');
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
