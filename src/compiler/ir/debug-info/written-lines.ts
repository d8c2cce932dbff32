/**
 * For IR that a front end has just made: moves every line and column from the IR to the text that the user wrote.
 * From then on nothing needs to know which language that was.
 */
import type { Diagnostic } from '../diagnostic';
import type { IrFunction } from '../function';
import { asNode, attachment } from '../metadata/node';
import type { Module } from '../module';
import type { Origin, SourceLocation } from '../origin';
import { fileNameOf } from './locations';
import { resolveDebugInfo } from './resolve';

/**
 * `lines` are those of the compile unit's main file. What comes from any other file is at line 0.
 * Gives the reader's errors, each at its function. Its notes are about IR that the user did not write.
 */
export function adoptWrittenLines(
  module: Module,
  diagnostics: readonly Diagnostic[],
  lines: readonly string[],
): Diagnostic[] {
  const names = mainFileNames(module);
  const isWritten = (file: string | undefined, line: number) => names.has(file) && line > 0 && line <= lines.length;
  for (const global of module.globals.values()) {
    const described = attachment(global.kind === 'function' || global.kind === 'variable' ? global : bare, 'dbg');
    const node = described?.node('var') ?? described;
    const line = node?.number('line') ?? 0;
    const own = isWritten(fileNameOf(node), line) ? line : 0;
    if (global.kind !== 'function') global.line = own || 1;
    else moveFunction(global, own, lines, isWritten);
  }
  return diagnostics
    .filter(({ severity }) => severity === 'error')
    .map(({ severity, message, function: name }) => {
      const line = (name !== undefined && module.globals.get(name)?.line) || 1;
      return { severity, line, column: 1, message, function: name };
    });
}

const bare = { metadata: [] };

/** A front end may spell one file in several ways, as a path relative to different directories. */
function mainFileNames({ metadata }: Module): Set<string | undefined> {
  const main = asNode(metadata.get('!llvm.dbg.cu')?.operands[0])?.node('file');
  const checksum = main?.string('checksum');
  const same = metadata
    .withTag('DIFile')
    .filter((file) => file === main || (checksum && file.string('checksum') === checksum));
  return new Set(same.map((file) => file.string('filename')));
}

function moveFunction(
  fn: IrFunction,
  first: number,
  lines: readonly string[],
  isWritten: (file: string, line: number) => boolean,
): void {
  resolveDebugInfo(fn);
  fn.line = fn.endLine = first;
  fn.isLibrary = first === 0;
  let last: Pick<Origin, 'lines' | 'column'> = { lines: [0], column: 1 };
  for (const value of [...fn.args, ...fn.instructions()]) {
    const { origin } = value;
    const places: SourceLocation[] = [];
    for (let place = origin.source; place && first > 0; place = place.inlinedAt) {
      if (isWritten(place.file, place.line)) places.push(place);
    }
    // What has no place of its own, such as the jump that ends a branch, goes with the code before it.
    if (places.length > 0) {
      const [{ line, column }] = places;
      last = { lines: places.map((place) => place.line - first), column: characterColumn(lines[line - 1], column) };
      fn.endLine = Math.max(fn.endLine, places[places.length - 1].line);
    }
    value.origin = { ...origin, lines: last.lines, column: last.column, irLine: origin.lines[0] };
  }
}

/** Debug information counts bytes, and an editor counts UTF-16 units. */
export function characterColumn(line: string, byteColumn: number): number {
  if (byteColumn <= 1) return 1;
  if (!/[^\t -~]/.test(line)) return byteColumn;
  return new TextDecoder().decode(new TextEncoder().encode(line).subarray(0, byteColumn - 1)).length + 1;
}
