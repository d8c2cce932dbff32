/** A whole assembly file: the functions that were compiled, then every other global. */

import { constantMember } from '../../ir/constants';
import type { Diagnostic, ListingLine } from '../../ir/diagnostic';
import { containsConstant } from '../../ir/expressions';
import {
  type GlobalAlias,
  type GlobalValue,
  type GlobalVariable,
  isGlobal,
  type Module,
  threadModeOf,
} from '../../ir/module';
import { functionOrigin } from '../../ir/origin';
import { joinLines, nameOf } from '../../ir/printer';
import { CompileError } from '../compile-error';
import { assemblyRefusal } from '../expand/unsupported';
import type { Target } from '../target';
import { DataWriter, isAllZero, linkerExpression } from './data';
import { referenceLines } from './exception-table';
import { dataDirectives, directive, withTypeMarks } from './format';
import { fileDirectives } from './line-table';
import { bindingDirectives, operandAliasDirectives, type SectionKind, sectionDirective, sections } from './linkage';
import { propertyNote } from './property-note';
import { globalSymbol, renumberLabels } from './symbols';

/** These mean the same to every machine's assembler. libstdc++'s `<iostream>` has one. */
const PORTABLE_LINE = /^\s*(\.(globa?l|weak|hidden|protected|symver)\s[\w\s.,@]*)?$/;

/** `bodies` holds the text of what `emitFunction` gave, by name. */
export function emitModule(
  module: Module,
  bodies: ReadonlyMap<string, string>,
  target: Target,
): { text: string; errors: Diagnostic[] } {
  const errors: Diagnostic[] = [];
  const fail = (line: number, message: string) => errors.push({ severity: 'error', line, column: 1, message });
  let assembly = module.moduleAsm.map((line) => `${line}\n`).join('');
  const refusal = !assembly.split('\n').every((line) => PORTABLE_LINE.test(line)) && assemblyRefusal(module, target);
  if (refusal) {
    fail(module.moduleAsmLine, refusal);
    assembly = '';
  }

  const code: string[] = [];
  const data: string[] = [];
  for (const global of module.globals.values()) {
    const body = bodies.get(global.name);
    try {
      if (global.linkage.kind === 'available_externally') continue;
      if (global.linkage.comdatSelection === 'largest') {
        throw new CompileError(functionOrigin, `${nameOf(global)} is in a 'largest' comdat, which ELF does not have`);
      }
      if (body) code.push(renumberLabels(body, code.length));
      else data.push(joinLines(linesOf(global, module, target)));
    } catch (error) {
      if (!(error instanceof CompileError)) throw error;
      fail(global.line, `${error.message}.`);
    }
  }
  data.push(joinLines(referenceLines(module, code, target.pointerBits / 8)));
  const aliases = [...module.globals.values()].flatMap((global) => operandAliasDirectives(global, target.syntax));
  const header =
    target.syntax.header.map((line) => `  ${line}\n`).join('') +
    joinLines(target.objectFormat?.declarations(module, target) ?? [...fileDirectives(module), ...aliases]);
  const footer = target.objectFormat
    ? ''
    : joinLines([...propertyNote(module, target), directive('.section', '.note.GNU-stack,"",@progbits')]);
  const text = [header, assembly].concat(code, data, footer).filter(Boolean).join('\n');
  return { text: target.objectFormat?.finish(text) ?? withTypeMarks(text, target.syntax.comment), errors };
}

function linesOf(global: GlobalValue, module: Module, target: Target): ListingLine[] {
  if (global.kind === 'function') return global.isDeclaration ? bindingDirectives(global, false) : [];
  if (global.kind !== 'variable') return aliasLines(global, module, target);
  if (global.name === 'llvm.global_ctors') return startupLines(global, sections.constructors, module, target);
  if (global.name === 'llvm.global_dtors') return startupLines(global, sections.destructors, module, target);
  return global.name.startsWith('llvm.') ? [] : variableLines(global, module, target);
}

const dataType = (global: GlobalValue, { objectFormat }: Target): string =>
  threadModeOf(global) && !objectFormat ? 'tls_object' : 'object';

function aliasType(alias: GlobalAlias, target: Target): string {
  if (alias.kind === 'ifunc') return 'gnu_indirect_function';
  if (alias.valueType.kind === 'function') return 'function';
  return dataType(alias, target);
}

function aliasLines(alias: GlobalAlias, { layout }: Module, target: Target): ListingLine[] {
  const name = globalSymbol(alias);
  // An alias of a function takes the function's size by itself.
  const size =
    alias.kind === 'alias' && alias.valueType.kind !== 'function' ? layout.allocSize(alias.valueType) : undefined;
  return bindingDirectives(alias, true).concat(
    directive('.type', `${name},@${aliasType(alias, target)}`),
    directive('.set', `${name}, ${linkerExpression(alias.aliasee, layout)}`),
    size === undefined ? [] : directive('.size', `${name}, ${size}`),
  );
}

const LOWEST_PRIORITY = 65535n;

/** Each entry is a priority, a function, and perhaps the global whose comdat group it goes with. */
function startupLines(
  { initializer }: GlobalVariable,
  section: SectionKind,
  { layout }: Module,
  { objectFormat, pointerBits }: Target,
): ListingLine[] {
  return (initializer?.kind === 'aggregate' ? initializer.elements : []).flatMap((entry) => {
    const [priority, fn, owner] = entry.kind === 'aggregate' ? entry.elements : [constantMember(entry, 0)];
    if (priority?.kind !== 'int' || !fn || isAllZero(fn)) return [];
    const name = priority.bits === LOWEST_PRIORITY ? section.name : `${section.name}.${priority.bits}`;
    return [
      objectFormat?.section({ name }) ?? sectionDirective(section, owner && isGlobal(owner) ? owner : undefined, name),
      directive('.p2align', String(Math.log2(pointerBits / 8))),
      directive(dataDirectives[pointerBits / 8], linkerExpression(fn, layout)),
    ];
  });
}

/** 256 TiB, the address space of a 48-bit machine. Below it, sizes and offsets are exact as numbers. */
const MAX_VARIABLE_BYTES = 2 ** 48;

function variableLines(variable: GlobalVariable, module: Module, target: Target): ListingLine[] {
  const { layout } = module;
  const { initializer, linkage, valueType } = variable;
  if (!initializer) return bindingDirectives(variable, false);
  const name = globalSymbol(variable);
  const size = Math.max(layout.allocSize(valueType), 1);
  if (!(size <= MAX_VARIABLE_BYTES)) {
    throw new CompileError(functionOrigin, `${nameOf(variable)} is larger than the limit of 256 TiB for a variable`);
  }
  const align = linkage.align ?? layout.alignOf(valueType);
  const { objectFormat } = target;
  const type = directive('.type', `${name},@${dataType(variable, target)}`);
  if (linkage.kind === 'common' && !variable.threadLocal && !objectFormat) {
    return bindingDirectives(variable, false).concat(type, directive('.comm', `${name},${size},${align}`));
  }
  const data = new DataWriter(layout, target.syntax.comment, target.pointerBits / 8)
    .write(initializer, size)
    .map((text) => ({ text }));
  const kind = sharedSectionOf(variable, module);
  return [objectFormat?.section(kind, variable) ?? sectionDirective(kind, variable, linkage.section), type].concat(
    bindingDirectives(variable, true),
    align > 1 ? directive('.p2align', String(Math.log2(align))) : [],
    { text: `${name}:` },
    data,
    directive('.size', `${name}, ${size}`),
  );
}

const writableSections = new WeakMap<Module, ReadonlySet<string | undefined>>();

/** A named section has one set of flags, so it is writable if any of its variables needs that. */
function sharedSectionOf(variable: GlobalVariable, module: Module): SectionKind {
  const own = sectionOf(variable);
  const { section } = variable.linkage;
  if (section === undefined || own !== sections.readOnly) return own;
  const needsWriting = (other: GlobalValue) =>
    other.kind === 'variable' && other.initializer && sectionOf(other).flags === 'aw';
  const writable =
    writableSections.get(module) ??
    new Set([...module.globals.values()].filter(needsWriting).map(({ linkage }) => linkage.section));
  writableSections.set(module, writable);
  return writable.has(section) ? sections.data : own;
}

function sectionOf({ initializer, threadLocal, isConstant, linkage: { section } }: GlobalVariable): SectionKind {
  // The assembler knows what the usual names mean, and refuses other flags for them.
  const named = Object.values(sections).find(({ name }) => section === name || section?.startsWith(`${name}.`));
  if (named) return named;
  const isZeroed = section === undefined && (!initializer || isAllZero(initializer));
  if (threadLocal) return isZeroed ? sections.threadZeroed : sections.threadData;
  if (!isConstant) return isZeroed ? sections.zeroed : sections.data;
  const hasAddress =
    initializer && containsConstant(initializer, (part) => isGlobal(part) || part.kind === 'blockaddress');
  return hasAddress ? sections.relocated : sections.readOnly;
}
