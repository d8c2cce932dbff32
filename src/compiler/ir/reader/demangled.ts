/**
 * Compiler Explorer demangles names in place, without the quotes that they then need. This puts the quotes in.
 *
 *   call i32 @Pack<int, 4>::sum() const(ptr %p)   =>   call i32 @"Pack<int, 4>::sum() const"(ptr %p)
 */
import { quoteText } from '../syntax';

const PLAIN_NAME = /^[-\w$.]*$/;
/** What can follow a list of IR parameters or arguments, and cannot follow a bracket inside a C++ or Rust name. */
const AFTER_ARGUMENTS = /\s*$|\s*[#;]|\s*\{\s*$|, !| \[ "| (?!const\b|volatile\b|as\b|for\b)[a-z"!]/y;
const DEFINITION = /^\s*[@$]([^"].*?) = /;
const HAS_CALLEE = /^\s*(?:define|declare|(?:%\S+ = )?(?:(?:must|no)?tail )?(?:call|invoke)) /;
const MAX_LINE_LENGTH = 20_000;

export function quoteDemangledNames(text: string): string {
  const lines = text.split('\n');
  const known = new Set<string>();
  for (const line of lines) {
    const name = DEFINITION.exec(line)?.[1] ?? calleeOf(line)?.name;
    if (name && !PLAIN_NAME.test(name)) known.add(name);
  }
  const lengths = [...new Set([...known].map((name) => name.length))].sort((a, b) => b - a);
  const knownNameAt = (line: string, start: number): string | undefined => {
    const length = lengths.find((size) => start + size <= line.length && known.has(line.slice(start, start + size)));
    return length === undefined ? undefined : line.slice(start, start + length);
  };
  return lines.map((line) => (line.length > MAX_LINE_LENGTH ? line : quoteLine(line, knownNameAt))).join('\n');
}

function quoteLine(line: string, knownNameAt: (line: string, start: number) => string | undefined): string {
  const callee = calleeOf(line);
  const sigils = /"[^"]*"|;.*|(?<![-\w$.%])[@$]/g;
  let quoted = '';
  let done = 0;
  for (let match = sigils.exec(line); match; match = sigils.exec(line)) {
    const start = match.index + 1;
    if (match[0].length > 1 || line[start] === '"') continue;
    const name = callee?.start === start ? callee.name : (knownNameAt(line, start) ?? undeclaredNameAt(line, start));
    if (PLAIN_NAME.test(name)) continue;
    quoted += line.slice(done, start) + quoteText(name);
    done = sigils.lastIndex = start + name.length;
  }
  return quoted + line.slice(done);
}

/** The function that the line defines, declares or calls by name. Its name runs up to the IR's own brackets. */
function calleeOf(line: string): { readonly start: number; readonly name: string } | undefined {
  const start = line.indexOf('@') + 1;
  if (start === 0 || line[start] === '"' || line.length > MAX_LINE_LENGTH || !HAS_CALLEE.test(line)) return undefined;
  const opens: number[] = [];
  for (let position = 0; position < line.length; position++) {
    if (position === start && opens.length > 0) return undefined;
    if (line[position] === '(') opens.push(position);
    if (line[position] !== ')') continue;
    const open = opens.pop() ?? 0;
    AFTER_ARGUMENTS.lastIndex = position + 1;
    if (open > start && opens.length === 0 && AFTER_ARGUMENTS.test(line))
      return { start, name: line.slice(start, open) };
  }
  return undefined;
}

/** A name that nothing declares runs to the end of its operand, if it looks demangled at all. */
function undeclaredNameAt(line: string, start: number): string {
  if (!/^(\w+(::|<|\[\w+\]::)|[\w ]+ for )/.test(line.slice(start))) return '';
  let depth = 0;
  let end = start;
  for (; end < line.length && (depth > 0 || !',)]}'.includes(line[end])); end++) {
    if ('(<[{'.includes(line[end])) depth++;
    else if (')>]}'.includes(line[end])) depth--;
  }
  return line.slice(start, end).trimEnd();
}
