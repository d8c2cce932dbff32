/** Puts a module together from the prints of a dump, and reads it. Its lines are then the dump's. */
import { readAndVerify } from '../compiler/analysis/verifier';
import type { Diagnostic } from '../compiler/ir/diagnostic';
import type { ReadResult } from '../compiler/ir/reader';
import { referencedNodes } from '../compiler/ir/syntax';
import type { Moment } from './choose-stage';
import {
  FUNCTION_ATTRIBUTES,
  globalOn,
  isDebugRecord,
  NAME,
  plainName,
  withGroupReplaced,
  withoutMetadata,
} from './ir-text';
import { type Dump, type DumpedFunction, hasHeader, irAt, isLocalDefinition, type Print } from './model';
import { reconcile } from './reconcile';
import { markRemainders } from './remainders';

const MENTION = new RegExp(`[@$%]${NAME}`, 'g');

export interface Assembled {
  readonly text: string;
  /** For each line of `text`, the dump's. */
  readonly lines: readonly number[];
  readonly prints: ReadonlyMap<DumpedFunction, Print>;
}

/** The line that a function's origins count from, at every stage: its first `define`. */
export function homeLine({ steps }: DumpedFunction): number {
  const { text, line } = steps[0].print as Print;
  return text.startsWith(FUNCTION_ATTRIBUTES) ? line + 1 : line;
}

/** Whether the function is there at that moment. One that a pass makes is first printed after the module has been. */
export function existsAt(dump: Dump, fn: DumpedFunction, { timeOf }: Moment): boolean {
  const last = fn.steps.findLast(({ run, print }) => print && run.time <= timeOf(fn));
  if (last) return last.print?.form !== 'deleted';
  return dump.annotations.length === 0 || fn.steps[0].run.module !== dump.runs[0].module;
}

/** `roots` with all that they mention, and if `isWhole` the variables that other modules can name. */
export function assemble(dump: Dump, moment: Moment, roots: readonly DumpedFunction[], isWhole: boolean): Assembled {
  const prints = new Map<DumpedFunction, Print>();
  const entities = new Set<string>();
  const unread: string[] = [];
  const entityAt = (key: string) => {
    const versions = dump.entities.get(key);
    return versions?.findLast(({ time }) => time <= moment.time) ?? versions?.[0];
  };
  const addFunction = (fn: DumpedFunction) => {
    const print = irAt(fn, moment.timeOf(fn));
    if (!print || !hasHeader(print) || prints.has(fn)) return;
    prints.set(fn, print);
    unread.push(print.text);
  };
  const addEntity = (key: string) => {
    const entity = entities.has(key) ? undefined : entityAt(key);
    if (!entity) return;
    entities.add(key);
    unread.push(entity.text);
  };
  roots.forEach(addFunction);
  for (const [key, [{ text }]] of dump.entities) {
    const isExported = key[0] === '@' && !/^declare | = external /.test(text) && !isLocalDefinition(text);
    if (/^[a-z]/.test(key) || (isWhole && isExported)) addEntity(key);
  }
  for (const text of unread) {
    for (const spelled of new Set(text.match(MENTION))) {
      const fn = spelled[0] === '@' ? dump.functions.get(plainName(spelled)) : undefined;
      if (fn && (existsAt(dump, fn, moment) || !dump.entities.has(spelled))) addFunction(fn);
      if (!fn || !prints.has(fn)) addEntity(spelled);
      if (spelled[0] === '@') addEntity(`$${spelled.slice(1)}`);
    }
  }

  const texts: string[] = [];
  const lines: number[] = [];
  const add = (text: string, line: number) => {
    texts.push(text);
    lines.push(line);
  };
  for (const key of dump.entities.keys()) {
    const entity = entities.has(key) && entityAt(key);
    if (entity) add(entity.text, entity.line);
  }
  for (const fn of dump.functions.values()) {
    const print = prints.get(fn);
    if (print) for (const [index, text] of standalone(print).entries()) add(text, print.line + index);
  }
  const isAnnotated = [...prints.values()].some((print) => print.isAnnotated);
  for (const text of isAnnotated ? dump.annotations : moduleFlags(dump.annotations)) add(text, 1);
  return { text: texts.join('\n'), lines, prints };
}

/** Without the numbers of nodes and groups, which would name others than LLVM meant. */
function standalone({ text, attributes = '', isAnnotated }: Print): string[] {
  const lines = text.split('\n');
  if (isAnnotated) return lines;
  const listed = lines[0].startsWith(FUNCTION_ATTRIBUTES) ? lines[0].slice(FUNCTION_ATTRIBUTES.length) : '';
  return lines.map((line) => {
    if (isDebugRecord(line) || globalOn(line) === '@llvm.experimental.noalias.scope.decl') return '';
    return withGroupReplaced(withoutMetadata(line), line.startsWith('define ') ? `${listed} ${attributes}`.trim() : '');
  });
}

function moduleFlags(annotations: readonly string[]): string[] {
  const list = annotations.find((text) => text.startsWith('!llvm.module.flags '));
  if (!list) return [];
  const flags = new Set(referencedNodes(list));
  const isPlainFlag = (text: string) => flags.has(text.split(' ', 1)[0]) && referencedNodes(text).length === 1;
  const nodes = annotations.filter(isPlainFlag);
  return [`!llvm.module.flags = !{${nodes.map((text) => text.split(' ', 1)[0]).join(', ')}}`, ...nodes];
}

export function readAssembled(dump: Dump, { text, lines, prints }: Assembled): ReadResult {
  const { module, diagnostics } = readAndVerify(text);
  const inDump = (line: number) => lines[line - 1] ?? 1;
  for (const global of module.globals.values()) {
    const dumped = global.kind === 'function' ? dump.functions.get(global.name) : undefined;
    const line = dumped ? homeLine(dumped) : inDump(global.line);
    if (global.kind === 'function') {
      for (const instruction of global.instructions()) {
        const { origin } = instruction;
        instruction.origin = { ...origin, lines: origin.lines.map((each) => inDump(global.line + each) - line) };
      }
      global.endLine = line + global.endLine - global.line;
    }
    global.line = line;
  }
  for (const [{ name }, taken] of prints) {
    const fn = module.globals.get(name);
    if (!taken.isAnnotated && fn?.kind === 'function' && !fn.isDeclaration) markRemainders(fn);
  }
  module.moduleAsmLine = inDump(module.moduleAsmLine);
  const located = diagnostics.map((each): Diagnostic => ({ ...each, line: inDump(each.line) }));
  return { module, diagnostics: located.concat(reconcile(dump, module, prints)) };
}
