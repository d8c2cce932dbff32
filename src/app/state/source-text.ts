/** The source's lines and columns, counted as the compiler counts them. */
import type { TextInsertion } from '../../worker/protocol';

export function splitLines(source: string): string[] {
  return source.split(/\r\n?|\n/);
}

/** Keeps each line's ending, and a byte order mark, which takes no column. */
export function withInsertions(source: string, insertions: readonly TextInsertion[]): string {
  const mark = source.startsWith('\uFEFF') ? '\uFEFF' : '';
  const lines = source.slice(mark.length).split(/(?<=\n|\r(?!\n))/);
  for (const { line, column, text } of insertions.toSorted((a, b) => b.column - a.column)) {
    lines[line - 1] = lines[line - 1].slice(0, column - 1) + text + lines[line - 1].slice(column - 1);
  }
  return mark + lines.join('');
}
