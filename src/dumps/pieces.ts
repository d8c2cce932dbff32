/** Takes a section apart: functions, a loop, machine code, diffs, and the rest of a module. */
import { FUNCTION_ATTRIBUTES, globalOn, LABEL, NAME, plainName, withGroupReplaced, withoutMetadata } from './ir-text';
import type { Section } from './sections';

export interface Piece {
  readonly form: 'ir' | 'loop' | 'machine';
  /** A loop and a diff do not say whose they are. */
  readonly name: string | undefined;
  readonly line: number;
  readonly lines: string[];
  /** For a diff of IR: the body's lines before the pass. `lines` are those after it. */
  readonly before?: string[];
  readonly isDiff?: boolean;
}

export interface Pieces {
  readonly functions: Piece[];
  /** Set if the section is the whole of a module, or has the changes to one. */
  module?: { readonly name: string; readonly isWhole: boolean };
  readonly entities: { readonly key: string; readonly text: string; readonly line: number }[];
  /** The string attributes of each group, by `#0`. */
  readonly groups: Map<string, string>;
  readonly annotations: string[];
  /** Where a function is cut short, or code stands outside any. */
  brokenAt: number | undefined;
  /** Whether it is the latter, which casts doubt on all of the section. */
  isMixed: boolean;
}

/** Opens a section that has only what changed in a module. */
export const CHANGES_TO = '; Changes to ';

/** Marks a body from a diff, where a condensed dump gives it whole. */
export const FROM_DIFF = '; From a diff';

const ENTITY = new RegExp(`^([@$%]${NAME}) = |^(target \\w+|source_filename) = |^module asm .*`);
const MACHINE_CODE = /^# Machine code for function (.*): /;
/** Some editors and web pages drop the indentation. */
const CODE = /^(?:[\s;%\]]|(?:ret|br|store|call|tail|switch|unreachable|invoke|to|resume|fence|i\d+)(?: |$))/;
const INSTRUCTION = /^ {2}(?:%\S+ = |(?:ret|br|store|call) )|^\}$/;

const codeOrBlank = (line: string): string => (CODE.test(line) || LABEL.test(line) ? line : '');

export function piecesOf({ lines, line, brokenAt }: Section): Pieces {
  const pieces: Pieces = {
    functions: [],
    entities: [],
    groups: new Map(),
    annotations: [],
    brokenAt,
    isMixed: brokenAt !== undefined,
  };
  const first = lines.find((text) => /^(?:[-+ ;#*]|define |source_filename)/.test(text) || LABEL.test(text)) ?? '';
  if (/^(?:[-+ ]|\*\*\* IR for )/.test(first) || LABEL.test(first)) addDiffs(pieces, lines, line);
  else if (/^; (Preheader|Loop):/.test(first))
    pieces.functions.push({ form: 'loop', name: undefined, line, lines: lines.map(codeOrBlank) });
  else addPrints(pieces, lines, line);
  return pieces;
}

function addPrints(pieces: Pieces, lines: readonly string[], firstLine: number): void {
  const declarations: number[] = [];
  for (let at = 0; at < lines.length; at++) {
    const text = lines[at];
    if (text === '') continue;
    if (text[0] === '!') pieces.annotations.push(text);
    else if (text.startsWith('define ') || MACHINE_CODE.test(text)) at = addFunction(pieces, lines, at, firstLine);
    else if (text.startsWith('declare ')) declarations.push(at);
    else if (text.startsWith('attributes #')) {
      pieces.annotations.push(text);
      pieces.groups.set(text.split(' ', 2)[1], text.match(/"[^"]*"(?:="[^"]*")?/g)?.join(' ') ?? '');
    } else if (text.startsWith(CHANGES_TO)) pieces.module = { name: text.slice(CHANGES_TO.length), isWhole: false };
    else if (INSTRUCTION.test(text)) {
      pieces.brokenAt ??= firstLine + at;
      pieces.isMixed = true;
    } else {
      const name = /^(?:; ModuleID|source_filename) = .(.*).$/.exec(text)?.[1];
      if (name !== undefined && pieces.module?.isWhole !== false) pieces.module = { name, isWhole: true };
      const entity = ENTITY.exec(text);
      if (!entity) continue;
      const key = entity[1] ?? entity[2] ?? text;
      pieces.entities.push({ key, text: withGroupReplaced(withoutMetadata(text)), line: firstLine + at });
    }
  }
  for (const at of declarations) {
    const text = withoutMetadata(lines[at]);
    const listed = lines[at - 1]?.startsWith(FUNCTION_ATTRIBUTES)
      ? lines[at - 1].slice(FUNCTION_ATTRIBUTES.length)
      : '';
    pieces.entities.push({ key: globalOn(text), text: withGroupReplaced(text, listed), line: firstLine + at });
  }
}

/** Gives the index of its last line. */
function addFunction(pieces: Pieces, lines: readonly string[], start: number, firstLine: number): number {
  const machineName = MACHINE_CODE.exec(lines[start])?.[1];
  const closing = machineName === undefined ? '}' : `# End machine code for function ${machineName}.`;
  let end = start + 1;
  while (end < lines.length && lines[end] !== closing && !/^(define |# Machine code )/.test(lines[end])) end++;
  if (lines[end] !== closing) {
    pieces.brokenAt ??= firstLine + end - 1;
    return end - 1;
  }
  if (machineName !== undefined) {
    const piece = { name: machineName, line: firstLine + start, lines: lines.slice(start, end + 1) };
    pieces.functions.push({ form: 'machine', ...piece });
    return end;
  }
  const top = lines[start - 1]?.startsWith(FUNCTION_ATTRIBUTES) ? start - 1 : start;
  const body = lines.slice(start + 1, end).map(codeOrBlank);
  const name = plainName(globalOn(lines[start]));
  pieces.functions.push({
    form: 'ir',
    name,
    line: firstLine + top,
    isDiff: lines[top - 1] === FROM_DIFF,
    lines: lines.slice(top, start + 1).concat(body, '}'),
  });
  return end;
}

/** `-print-changed=diff` has every line of a body, each after a space, `+` or `-`. */
function addDiffs(pieces: Pieces, lines: readonly string[], firstLine: number): void {
  const side = (part: readonly string[], sign: string) =>
    part.map((text) => (text[0] === ' ' || text[0] === sign ? text.slice(1) : ''));
  if (lines.some((text) => /^[ +]# Machine code /.test(text))) {
    addPrints(pieces, side(lines, '+'), firstLine);
    return;
  }
  const starts = lines.flatMap((text, at) => (text.startsWith('*** IR for function ') ? at : []));
  if (starts.length === 0) starts.push(0);
  starts.forEach((start, index) => {
    const part = lines.slice(start, starts[index + 1]);
    const [before, after] = ['-', '+'].map((sign) => side(part, sign).map(codeOrBlank));
    pieces.functions.push({ form: 'ir', name: undefined, line: firstLine + start, lines: after, before });
  });
}
