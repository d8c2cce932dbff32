/** Names what a listing, a mail, a diff or a word processor has done to IR, where the reader only sees a stray token. */
import type { Diagnostic } from '../diagnostic';

const IR_START = String.raw`(?:(?:define|declare|target|source_filename|attributes|ret|br|store|(?:tail )?call|switch) |[%@!][^\s=]+ =|[\w.]+:(?:\s|$)|\}[ \t]*$)`;

const prefixed = (prefix: string): RegExp => new RegExp(`^${prefix}[^\\S\\n]*${IR_START}`, 'm');

const LINE_NUMBERS = 'These lines start with line numbers. Copy the IR without them.';

const margins: readonly [pattern: RegExp, message: string][] = [
  [
    prefixed(String.raw`[^\S\n]{0,80}(?:> ?){1,9}`),
    "This IR is quoted, as in a mail. Remove the '>' that starts each line.",
  ],
  [
    prefixed(
      String.raw`(?:[\w./-]{1,200}\.ll[:-])?[^\S\n]{0,80}\d{1,9}(?:[^\S\n]{0,9}[|│]|[:.)\s-]|(?=[a-z_]+ |[%@!]))(?=\s|[a-z%@!}])`,
    ),
    LINE_NUMBERS,
  ],
  // A web page's gutter gives each number a line of its own, or leaves no space after it.
  [/^[ \t]*\d{1,9}(?:[ \t]*$|; )/m, LINE_NUMBERS],
  [
    prefixed(String.raw`(?:[+-]|@@ [^\n]{0,200}\n[^\n]{0,200}\n?)`),
    "This is a diff. Keep one version of the IR, without the '+' and '-' that start its lines.",
  ],
];

const typography: readonly [pattern: RegExp, message: string][] = [
  [/[“”„‟]/, 'This is a curly quote, as word processors write. IR needs the straight one, ".'],
  [/[–—−]/, "This is a dash, as word processors write. IR needs the plain minus sign, '-'."],
  [/…/, "This is an ellipsis, as word processors write. IR needs three full stops, '...'."],
];

/** For text in which no function could be found: the one error that says why, if its lines have a margin. */
export function findMargin(text: string): Diagnostic | undefined {
  const head = text.slice(0, 20_000);
  if (!/\b(define|declare) /.test(head)) return undefined;
  for (const [pattern, message] of margins) {
    const at = head.search(pattern);
    if (at >= 0) return { severity: 'error', line: head.slice(0, at).split('\n').length, column: 1, message };
  }
  return undefined;
}

/** The same error, or one that blames the margin or the punctuation of its line. */
export function blameText(error: Diagnostic, line: string): Diagnostic {
  // A numbered label may have an instruction after it.
  const margin =
    /^\s*\d+:/.test(line) && error.column > line.indexOf(':')
      ? undefined
      : margins.find(([pattern]) => pattern.test(line));
  if (margin) return { ...error, column: 1, endColumn: 2, message: margin[1] };
  const code = line.replace(/"[^"]*"|;.*/g, (skipped) => ' '.repeat(skipped.length));
  for (const [pattern, message] of typography) {
    const at = code.search(pattern);
    if (at >= 0) return { ...error, column: at + 1, endColumn: at + 2, message };
  }
  return error;
}
