/** `.file` and `.loc`, from which the assembler makes the table that debuggers and profilers find source lines in. */
import { fileNameOf } from '../../ir/debug-info/locations';
import type { ListingLine } from '../../ir/diagnostic';
import type { IrFunction } from '../../ir/function';
import { attachment } from '../../ir/metadata/node';
import type { Module } from '../../ir/module';
import type { SourceLocation } from '../../ir/origin';
import { directive } from './format';
import { quoteString } from './symbols';

type Files = ReadonlyMap<string, { readonly number: number; readonly path: string }>;

const filesOfModules = new WeakMap<Module, Files>();

/** By name. The numbers depend on the metadata alone, so a function's text does not depend on the others. */
function filesOf(module: Module): Files {
  const known = filesOfModules.get(module);
  if (known) return known;
  const files = new Map<string, { number: number; path: string }>();
  for (const file of module.metadata.withTag('DIFile')) {
    const name = file.string('filename');
    const directory = file.string('directory')?.replace(/([^/\\])$/, '$1/') ?? '';
    if (!name || files.has(name)) continue;
    files.set(name, { number: files.size + 1, path: /^(\w:)?[/\\]/.test(name) ? name : directory + name });
  }
  filesOfModules.set(module, files);
  return files;
}

export function fileDirectives(module: Module): ListingLine[] {
  return [...filesOf(module).values()].map(({ number, path }) =>
    directive('.file', `${number} ${quoteString(new TextEncoder().encode(path))}`),
  );
}

/** The assemblers' limits. */
const MAX_LINE = 2 ** 31 - 1;
const MAX_COLUMN = 2 ** 16 - 1;

/** Writes a `.loc` wherever one function's code moves to another place in the source. */
export class LineTable {
  private last: string | undefined = undefined;

  constructor(
    private readonly fn: IrFunction,
    private readonly lines: ListingLine[],
  ) {}

  /** Code before the first with a place of its own belongs to the line that opens the function. */
  open(): void {
    const subprogram = attachment(this.fn, 'dbg');
    if (subprogram)
      this.write(fileNameOf(subprogram) ?? '', subprogram.number('scopeLine') || subprogram.number('line'), 0);
  }

  /** Code without a place goes with what precedes it. */
  moveTo(source: SourceLocation | undefined): void {
    if (!source || source.line === 0) return;
    this.write(source.file, source.line, source.column);
  }

  private write(file: string, line: number, column: number): void {
    const number = filesOf(this.fn.module).get(file)?.number;
    const place = `${number} ${line} ${column > 0 && column <= MAX_COLUMN ? Math.floor(column) : 0}`;
    if (number === undefined || !Number.isInteger(line) || line < 0 || line > MAX_LINE || place === this.last) return;
    this.last = place;
    this.lines.push(directive('.loc', place));
  }
}
