/** What can be told of printed IR without parsing it. Most prints are only ever shown. */
import { unescapeText } from '../compiler/ir/syntax';

export const NAME = String.raw`(?:"[^"]*"|[-\w$.]+)`;
export const LABEL = new RegExp(`^(${NAME}):(?:\\s|$)`);
export const RESULT = new RegExp(`^\\s*(%${NAME}) = `);
export const FUNCTION_ATTRIBUTES = '; Function Attrs: ';

const GLOBAL = new RegExp(`@${NAME}`);
const BRANCH_TARGET = new RegExp(`label %(${NAME})`, 'g');

/** The first global on a line, as it is spelled. */
export const globalOn = (line: string): string => GLOBAL.exec(line)?.[0] ?? '@';

export function plainName(spelled: string): string {
  return spelled[1] === '"' ? unescapeText(spelled.slice(2, -1)) : spelled.slice(1);
}

export const targetsIn = (text: string): string[] => Array.from(text.matchAll(BRANCH_TARGET), (match) => match[1]);

/** Equal for two prints of the same code. Nodes and groups are numbered afresh, and predecessors come in any order. */
export function fingerprint(text: string): string {
  return text.replace(/(?<=[!#])\d+|: +; (?:preds = |No pred).*|(?<=:) +; preds.*|\n(?=\n)/g, (found) =>
    found[0] === ':' ? ':' : '',
  );
}

export function withoutMetadata(line: string): string {
  if (!line.includes(' !')) return line;
  return line.replace(/(?:,? ![-\w.]+ !\d+)+(?= \{$|$)|(?<=^declare)(?: ![-\w.]+ !\d+)+/, '');
}

/** A line that holds nothing but metadata. */
export const isDebugRecord = (line: string): boolean => /^\s+(#dbg_|(tail )?call void @llvm\.dbg\.)/.test(line);

/** Puts `attributes` in the place of the group that follows a function's parameters or a call's arguments. */
export function withGroupReplaced(line: string, attributes = ''): string {
  return line.replace(/ #\d+(?=[^"]*(?:"[^"]*"[^"]*)*$)/, () => attributes && ` ${attributes}`);
}

/** False where two prints have run into each other, or one has lost its end. */
export function isWellFormed(lines: readonly string[]): boolean {
  const defined = new Set<string>();
  for (const line of lines) {
    const name = RESULT.exec(line)?.[1].slice(1) ?? LABEL.exec(line)?.[1];
    if (name === undefined) continue;
    if (defined.has(name)) return false;
    defined.add(name);
  }
  return endsInTerminator(lines) && targetsIn(lines.join('\n')).every((target) => defined.has(target));
}

export function endsInTerminator(lines: readonly string[]): boolean {
  const last = lines.findLast((line) => line !== '' && line !== '}' && line[0] !== ';') ?? '';
  return /^\s*(?:ret \S|unreachable|resume |\]|.*\blabel %\S|.*unwind to caller)/.test(last);
}
