/** Reads clang's messages, and gives each a place in the source, also one that is about a header. */
import type { Diagnostic } from '../compiler/ir/diagnostic';
import { HEADERS_ROOT } from './arguments';
import type { Exit } from './process';

const MESSAGE = /^(?:(.+?):(\d+):(\d+):((?:\{[\d:-]+\})*):? |[\w-]+: )?(?:fatal )?(error|warning|note): (.*)/;
const INCLUSION = /^In file included from (.+):(\d+):$/;
const RANGE = /\{(\d+):(\d+)-(\d+):(\d+)\}/g;

const hints: readonly [pattern: RegExp, hint: string][] = [
  [/'(arm_sve|riscv_vector)\.h' file not found/, "Lanewise's clang does not have this header"],
];

/** For what concerns no line. */
export const aboutWhole = (severity: Diagnostic['severity'], message: string): Diagnostic => ({
  severity,
  line: 1,
  column: 1,
  message,
});

/** clang counts bytes. The underline covers the token, and any range of the message that touches it. */
function columnsIn(text: string, line: number, byte: number, ranges: string): { column: number; endColumn: number } {
  const bytes = new TextEncoder().encode(text);
  const columnOf = (at: number) => new TextDecoder().decode(bytes.subarray(0, at - 1)).length + 1;
  const column = columnOf(byte);
  let endColumn = column + (/^(\w+|"[^"]*"|<[\w./]+>)/.exec(text.slice(column - 1))?.[0].length ?? 1);
  for (const [, fromLine, from, toLine, to] of Array.from(ranges.matchAll(RANGE), (range) => range.map(Number))) {
    if (fromLine === line && toLine === line && from <= byte) endColumn = Math.max(endColumn, columnOf(to));
  }
  return { column, endColumn };
}

export function readDiagnostics(messages: string, file: string, source: string): Diagnostic[] {
  const lines = source.split(/\r\n?|\n/);
  const diagnostics: Diagnostic[] = [];
  /** clang names the line that leads to a header only when that changes. */
  let inclusion = 1;
  /** The last error or warning, while it is in a header and no note has led back to the source. */
  let stray: number | undefined;
  for (const text of messages.split('\n')) {
    const included = INCLUSION.exec(text);
    if (included?.[1] === file) inclusion = Number(included[2]);
    const [, path, line, column, ranges, kind, said] = MESSAGE.exec(text) ?? [];
    if (!kind) continue;
    const severity = kind as Diagnostic['severity'];
    const hint = hints.find(([pattern]) => pattern.test(said))?.[1];
    const message = hint ? `${said}: ${hint}` : said;
    if (severity !== 'note') stray = undefined;
    if (path === file) {
      const place = { line: +line, ...columnsIn(lines[+line - 1] ?? '', +line, +column, ranges) };
      if (stray !== undefined && / requested here$/.test(said)) {
        diagnostics[stray] = { ...diagnostics[stray], ...place };
        stray = undefined;
      }
      diagnostics.push({ severity, ...place, message });
    } else if (path === undefined || path.startsWith('<')) {
      diagnostics.push(aboutWhole(severity, message));
    } else {
      if (severity !== 'note') stray = diagnostics.length;
      const name = path.startsWith(HEADERS_ROOT) ? path.replace(/.*?\/(v1|clang\/include|libc)\//, '') : path;
      const header = { file: name.replace(/^\.\//, ''), line: +line, column: +column };
      const endColumn = (lines[inclusion - 1] ?? '').length + 1;
      diagnostics.push({ severity, line: inclusion, column: 1, endColumn, message, header });
    }
  }
  return diagnostics;
}

/** Why clang gave no IR, when its own messages have no error to say so. */
export function explainFailure({ crash, messages }: Exit): string {
  const said = `${crash?.message ?? ''}\n${messages}`;
  if (/call stack|too much recursion|memory access out of bounds|index out of bounds/i.test(said)) {
    return 'clang ran out of stack. A template, macro or expression is nested too deeply, perhaps without end.';
  }
  if (/out of memory|bad_alloc|allocation failed/i.test(said)) {
    return 'clang ran out of memory. A template or macro may expand without end, or this device has too little to spare.';
  }
  const last = messages.trim().split('\n').at(-1) || crash?.message;
  return last ? `clang stopped without making IR: ${last}` : 'clang made no IR with these flags.';
}

export const TIME_LIMIT_SECONDS = 60;

export const tooSlow = (seconds: number): Diagnostic =>
  aboutWhole('error', `clang was stopped after ${seconds} seconds. A template or macro may expand without end.`);
