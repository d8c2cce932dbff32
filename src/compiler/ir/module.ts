/** A module and its globals. Passes never change one: each works on a copy of one function. */
import type { Constant } from './constants';
import { DataLayout } from './data-layout';
import type { IrFunction } from './function';
import type { MetadataAttachment } from './metadata/node';
import { MetadataTable } from './metadata/table';
import type { StructType, Type } from './types';

/** How the linker sees a global. */
export interface Linkage {
  readonly kind:
    | 'external'
    | 'private'
    | 'internal'
    | 'available_externally'
    | 'linkonce'
    | 'linkonce_odr'
    | 'weak'
    | 'weak_odr'
    | 'common'
    | 'appending'
    | 'extern_weak';
  readonly dsoLocal?: boolean;
  readonly visibility?: 'hidden' | 'protected';
  readonly dllStorage?: 'dllimport' | 'dllexport';
  readonly unnamedAddress?: 'unnamed_addr' | 'local_unnamed_addr';
  /** Its initial value may be replaced before the program starts. */
  readonly isExternallyInitialized?: boolean;
  readonly section?: string;
  readonly comdat?: string;
  /** How the linker chooses among the groups named `comdat`: `any`, `nodeduplicate` and so on. */
  readonly comdatSelection?: string;
  /** The linker must keep it even if nothing refers to it, as `llvm.used` asks. */
  readonly isRetained?: boolean;
  /** The loader may bind its name to another definition, which need not behave alike. */
  readonly isPreemptible?: boolean;
  readonly align?: number;
}

export const defaultLinkage: Linkage = { kind: 'external' };

export interface GlobalVariable {
  readonly kind: 'variable';
  /** As a value, a variable is its address. */
  readonly type: Type;
  /** Unescaped, without `@`. */
  readonly name: string;
  valueType: Type;
  initializer: Constant | undefined;
  isConstant: boolean;
  /** `thread_local`, with its model if it has one. */
  threadLocal: string | undefined;
  linkage: Linkage;
  metadata: readonly MetadataAttachment[];
  line: number;
}

export interface GlobalAlias {
  readonly kind: 'alias' | 'ifunc';
  readonly type: Type;
  readonly name: string;
  valueType: Type;
  aliasee: Constant;
  linkage: Linkage;
  line: number;
}

export type GlobalValue = IrFunction | GlobalVariable | GlobalAlias;

/** A parameter's name in the module's `text`, or without a name the token that follows the parameter. */
export interface ParameterPlace {
  readonly name: string | undefined;
  readonly at: { readonly line: number; readonly lineStart: number; readonly start: number };
}

export class Module {
  /** The source as it was read, in which columns count. It has the source's lines, but one may be spelled otherwise. */
  text = '';
  /** By the name of the definition. */
  readonly parameterPlaces = new Map<string, readonly ParameterPlace[]>();
  sourceFilename: string | undefined = undefined;
  triple: string | undefined = undefined;
  layout = new DataLayout('');
  readonly structs = new Map<string, StructType>();
  /** In the order of the text. */
  readonly globals = new Map<string, GlobalValue>();
  readonly metadata = new MetadataTable();
  /** Each comdat's selection kind, by name. */
  readonly comdats = new Map<string, string>();
  readonly moduleAsm: string[] = [];
  /** Where the first of those stands. */
  moduleAsmLine = 1;
  /** Rises when an edit replaces the body of a function. */
  revision = 0;

  /** The value of an entry of `!llvm.module.flags`, such as `PIC Level`, if it is a number or a string. */
  moduleFlag(name: string): number | string | undefined {
    return this.metadata.moduleFlag(name);
  }

  /** The functions that have a body. */
  definitions(): IrFunction[] {
    return [...this.globals.values()].filter(
      (global): global is IrFunction => global.kind === 'function' && !global.isDeclaration,
    );
  }
}

/** Keeps what is worked out from a module's functions, until one of them is edited. */
export function cachedByModule<T>(compute: (module: Module) => T): (module: Module) => T {
  const known = new WeakMap<Module, { readonly revision: number; readonly result: T }>();
  return (module) => {
    let entry = known.get(module);
    if (entry?.revision !== module.revision) {
      entry = { revision: module.revision, result: compute(module) };
      known.set(module, entry);
    }
    return entry.result;
  };
}

export function isGlobal(value: { readonly kind: string }): value is GlobalValue {
  return value.kind === 'function' || value.kind === 'variable' || value.kind === 'alias' || value.kind === 'ifunc';
}

/** Whether only this module can name the global. */
export function isLocal({ linkage }: GlobalValue): boolean {
  return linkage.kind === 'private' || linkage.kind === 'internal';
}

/** Whether the IR promises that the global ends up in the executable or library that refers to it. */
export function isDsoLocal(global: GlobalValue): boolean {
  return isLocal(global) || global.linkage.dsoLocal === true || global.linkage.visibility !== undefined;
}

/** Whether the linker or the loader may replace this definition by one that behaves differently. */
export function isInterposable({ linkage: { kind, isPreemptible = false } }: GlobalValue): boolean {
  return isPreemptible || kind === 'weak' || kind === 'linkonce' || kind === 'common' || kind === 'extern_weak';
}

/** `thread_local` with its model, for a variable or whatever an alias leads to. */
export function threadModeOf(global: Constant): string | undefined {
  if (global.kind === 'alias') return threadModeOf(global.aliasee);
  if (global.kind === 'expression') return threadModeOf(global.operands[0]);
  return global.kind === 'variable' ? global.threadLocal : undefined;
}
