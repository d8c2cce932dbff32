/** The names in a text of IR. It reads tokens, not a parsed module, so it works while the text is broken. */
import { codeTokens, type Token } from '../../../listing/tokens';

/** Lines and columns count from 1. The range is of the name without its sigil. */
export interface Occurrence {
  /** With its sigil. A label's definition gets the `%` of its uses. */
  readonly name: string;
  readonly line: number;
  readonly column: number;
  readonly endColumn: number;
  readonly isDefinition: boolean;
}

export interface OutlineItem {
  readonly name: string;
  readonly kind: 'function' | 'declaration' | 'global' | 'type' | 'block';
  readonly line: number;
  readonly endLine: number;
  readonly blocks: readonly OutlineItem[];
}

const named = new Set<Token['kind']>(['local', 'global', 'label', 'metadata', 'attribute-group']);
const opensFunction = /^\s*define\b/;
const NAME = String.raw`(?:"[^"]*"|[-\w$.]+)`;
/** Folding asks after every edit, and making tokens of each such line would hold up the next key. */
const DEFINITION = new RegExp(String.raw`^\s*(?:de(?:fine|clare)\b[^@;]*(@${NAME})|([@%]${NAME})\s*=)`);
const closesFunction = /^\s*}\s*(?:;.*)?$/;

export function namesOnLine(lines: readonly string[], line: number): Occurrence[] {
  const tokens = codeTokens(lines[line - 1], 'ir');
  const head = tokens[0]?.text;
  const signatureName =
    head === 'define' || head === 'declare' ? tokens.find(({ kind }) => kind === 'global') : undefined;
  return tokens.flatMap((token, index) => {
    const { kind, text, start } = token;
    if (!named.has(kind) || text.length < (kind === 'label' ? 1 : 2)) return [];
    // A parameter's name ends its part of the list, and has its type before it.
    const isParameter =
      head === 'define' &&
      kind === 'local' &&
      /^[,)]$/.test(tokens[index + 1]?.text) &&
      !/^[,(]$/.test(tokens[index - 1].text);
    return {
      name: kind === 'label' ? `%${text}` : text,
      line,
      column: start + (kind === 'label' ? 1 : 2),
      endColumn: start + text.length + 1,
      isDefinition: kind === 'label' || token === signatureName || isParameter || tokens[index + 1]?.text === '=',
    };
  });
}

export function nameAt(lines: readonly string[], line: number, column: number): Occurrence | undefined {
  return namesOnLine(lines, line).find((each) => each.column - 1 <= column && column <= each.endColumn);
}

/** The first and last line of the function around `line`. */
export function functionAround(lines: readonly string[], line: number): [first: number, last: number] | undefined {
  let first = line;
  while (first >= 1 && !opensFunction.test(lines[first - 1])) {
    if (first < line && closesFunction.test(lines[first - 1])) return undefined;
    first--;
  }
  if (first < 1) return undefined;
  let last = line;
  while (last < lines.length && !closesFunction.test(lines[last - 1]) && !opensFunction.test(lines[last])) last++;
  return [first, last];
}

/** Every occurrence of `name` in the scope that it has at `line`: the function, or else the module. */
export function occurrencesOf(lines: readonly string[], name: string, line: number): Occurrence[] {
  const search = (first: number, last: number) => {
    const found: Occurrence[] = [];
    for (let at = first; at <= last; at++) {
      if (!lines[at - 1].includes(name.slice(1))) continue;
      for (const each of namesOnLine(lines, at)) if (each.name === name) found.push(each);
    }
    return found;
  };
  const around = name.startsWith('%') ? functionAround(lines, line) : undefined;
  const local = around ? search(...around) : [];
  if (local.some(({ isDefinition }) => isDefinition)) return local;
  const everywhere = search(1, lines.length);
  // Outside a function, only a type has a `%` name.
  const isType = everywhere.some((each) => each.isDefinition && /=\s*type\b/.test(lines[each.line - 1]));
  return around && !isType ? local : everywhere;
}

export function outlineOf(lines: readonly string[]): OutlineItem[] {
  const items: OutlineItem[] = [];
  for (let line = 1; line <= lines.length; line++) {
    const text = lines[line - 1];
    const [, functionName, name = functionName] = DEFINITION.exec(text) ?? [];
    if (name === undefined) continue;
    if (opensFunction.test(text)) {
      const endLine = functionAround(lines, line)?.[1] ?? line;
      items.push({ name, kind: 'function', line, endLine, blocks: blocksOf(lines, line, endLine) });
      line = endLine;
    } else {
      const kind = /^\s*declare/.test(text) ? 'declaration' : name.startsWith('@') ? 'global' : 'type';
      items.push({ name, kind, line, endLine: line, blocks: [] });
    }
  }
  return items;
}

function blocksOf(lines: readonly string[], first: number, last: number): OutlineItem[] {
  const labels: { name: string; line: number }[] = [];
  for (let line = first + 1; line < last; line++) {
    const label = /^\s*("[^"]*"|[-\w$.]+):/.exec(lines[line - 1]);
    if (label) labels.push({ name: `%${label[1]}`, line });
  }
  return labels.map(({ name, line }, index) => {
    let endLine = (labels[index + 1]?.line ?? last) - 1;
    while (endLine > line && lines[endLine - 1].trim() === '') endLine--;
    return { name, kind: 'block', line, endLine, blocks: [] };
  });
}

/** Each stretch of metadata nodes and attribute groups, with the blank lines and comments among them. */
export function metadataRuns(lines: readonly string[]): { line: number; endLine: number }[] {
  const runs: { line: number; endLine: number }[] = [];
  let open: (typeof runs)[number] | undefined;
  for (const [index, text] of lines.entries()) {
    if (/^\s*(?:![^\s=]+|attributes\s+#\d+)\s*=/.test(text)) {
      if (!open) runs.push({ line: index + 1, endLine: 0 });
      open = runs[runs.length - 1];
      open.endLine = index + 1;
    } else if (!/^\s*(?:;|$)/.test(text)) open = undefined;
  }
  return runs;
}
