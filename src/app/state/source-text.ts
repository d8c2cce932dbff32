/** The source's lines and columns, counted as the compiler counts them. */
import type { TextInsertion } from '../../worker/protocol';

export function splitLines(source: string): string[] {
  return source.split(/\r\n?|\n/);
}

/** Keeps each line's ending, and a byte order mark, which takes no column. */
export function withInsertions(source: string, insertions: readonly TextInsertion[]): string {
  const mark = source.startsWith('\uFEFF') ? '\uFEFF' : '';
  const lines = source.slice(mark.length).split(/(?<=\n|\r(?!\n))/);
  for (const { line, column, text, replaces = 0 } of insertions.toSorted((a, b) => b.column - a.column)) {
    lines[line - 1] = lines[line - 1].slice(0, column - 1) + text + lines[line - 1].slice(column - 1 + replaces);
  }
  return mark + lines.join('');
}

/** Whether `now` has replaced `old` rather than edited it: it has several new lines, and under half of the old ones. */
export function isAnotherProgram(old: string, now: string): boolean {
  const half = Math.ceil(old.length / 2);
  // Most keystrokes stop here.
  if (old.trim() !== '' && (now.startsWith(old.slice(0, half)) || now.endsWith(old.slice(-half)))) return false;
  const linesOf = (text: string) => splitLines(text).flatMap((line) => line.trim() || []);
  const [before, after] = [linesOf(old), new Set(linesOf(now))];
  const newLines = new Set([...before, ...after]).size - new Set(before).size;
  return newLines > 1 && before.filter((line) => after.has(line)).length <= before.length / 2;
}

/** Whether the text may say what machine it is for. The compiler works out which. */
export function namesMachine(source: string): boolean {
  return /target\s+triple|"target-(?:cpu|features)"|#\s*include\s*[<"](\w+intrin|altivec|arm_\w+)\.h|RUN:.*-(?:mtriple|march|mcpu|mattr)/.test(
    source,
  );
}
