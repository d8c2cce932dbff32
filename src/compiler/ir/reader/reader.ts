/** What is known while one module is read. */

import type { Attributes } from '../attributes';
import { type Diagnostic, internalError } from '../diagnostic';
import type { IrFunction } from '../function';
import { limits } from '../limits';
import { type GlobalAlias, Module } from '../module';
import type { StructType, Type } from '../types';
import { type Bookmark, Lexer, type Mark, ReadError } from './lexer';
import type { FunctionScope } from './scope';
import type { IntrinsicUpgrade } from './upgrade';

export function diagnosticAt(at: Mark, severity: Diagnostic['severity'], message: string): Diagnostic {
  const column = at.start - at.lineStart + 1;
  return { severity, line: at.line, column, endColumn: column + Math.max(1, at.end - at.start), message };
}

/**
 * A module is read in two rounds. The first takes everything but function bodies, so that in the second
 * every global, type, attribute group and metadata node is either known or known to be missing.
 */
export class Reader extends Lexer {
  readonly module = new Module();
  diagnostics: Diagnostic[] = [];
  isFirstRound = true;
  /** Set when the first round meets a global that it has not seen yet. */
  metForwardReference = false;
  hasOldLifetimeMarkers = false;
  /** Set while the text is that of one function of the module, which takes it in place of its own. */
  edited: IrFunction | undefined = undefined;
  /** The function whose body is being read. */
  scope: FunctionScope | undefined = undefined;
  /** What the last type pointed to, if it was a typed pointer. Old syntax leaves out types that follow from it. */
  pointee: Type | undefined = undefined;

  readonly attributeGroups = new Map<string, Attributes>();
  readonly repeatCounts = new Map<string, number>();
  readonly definedFunctions = new Set<string>();
  /** Every named type so far. Old versions allow names for types other than structs. */
  readonly namedTypes = new Map<string, Type>();
  /** Structs that are used by value and have no definition yet, each with its first use. */
  readonly undefinedStructs = new Map<StructType, Mark>();
  /** For each struct that was asked about, the one in it that the text never defines. */
  readonly missingStructs = new Map<StructType, StructType | undefined>();
  readonly structDefinitions = new Map<StructType, Mark>();
  readonly aliases: { readonly alias: GlobalAlias; readonly at: Mark }[] = [];
  /** By the name in the text. */
  readonly intrinsics = new Map<string, IntrinsicUpgrade>();
  /** The labels that a `blockaddress` names, by function. */
  readonly takenLabels = new Map<string, Map<string, Mark>>();

  private readonly reportedTopics = new Set<string>();
  private readonly secondRound: (() => void)[] = [];
  private depth = 0;

  /** `repeatsDefinitions` is for demangled text, which may define one name many times. */
  constructor(
    source: string,
    readonly repeatsDefinitions: boolean,
  ) {
    super(source);
  }

  /** Says what was assumed, once for each topic. */
  assume(topic: string, message: string, at: Mark = this, severity: 'note' | 'warning' = 'note'): void {
    if (this.reportedTopics.has(topic)) return;
    this.reportedTopics.add(topic);
    this.diagnostics.push(diagnosticAt(at, severity, message));
  }

  /** Runs `read`, and turns its failure into a diagnostic. Gives whether it succeeded. */
  attempt(read: () => void, functionName?: string): boolean {
    try {
      read();
      return true;
    } catch (error) {
      const diagnostic =
        error instanceof ReadError
          ? diagnosticAt(error.at, 'error', error.message)
          : diagnosticAt(this, 'error', internalError('the reader', String(error)));
      this.diagnostics.push(functionName === undefined ? diagnostic : { ...diagnostic, function: functionName });
      this.depth = 0;
      return false;
    }
  }

  /** Runs `read` in the second round, from the marked token. */
  defer(at: Bookmark, read: () => void): void {
    this.secondRound.push(() => {
      this.rewind(at);
      this.attempt(read);
    });
  }

  /** Runs `read` now, and again in the second round if it names a global that comes later. */
  readWithForwardReferences(read: () => void): void {
    const start = this.mark();
    this.metForwardReference = false;
    read();
    if (this.metForwardReference) this.defer(start, read);
  }

  runSecondRound(): void {
    for (const read of this.secondRound) read();
    this.secondRound.length = 0;
  }

  /** How many globals, types and taken labels there are. A body adds those that it names and the module lacks. */
  get entityCount(): number {
    const { module, namedTypes, takenLabels } = this;
    return module.globals.size + module.structs.size + namedTypes.size + takenLabels.size;
  }

  /** Starts on another text for the same module, whose first line has this number. */
  restart(source: string, line: number): void {
    this.source = source;
    this.diagnostics = [];
    this.reportedTopics.clear();
    this.rewind({ start: 0, end: 0, line, lineStart: 0, previousLine: line - 1 });
  }

  enterNesting(): void {
    if (++this.depth > limits.nesting) this.fail(`This is nested deeper than the limit of ${limits.nesting} levels.`);
  }

  leaveNesting(): void {
    this.depth--;
  }

  /** Reads items and the commas between them, up to and including `close`. */
  list<T>(close: ')' | ']' | '}' | '>', readItem: (index: number) => T): T[] {
    const items: T[] = [];
    if (this.accept(close)) return items;
    do items.push(readItem(items.length));
    while (this.accept(','));
    if (!this.accept(close)) this.expected(`',' or '${close}'`);
    return items;
  }
}
