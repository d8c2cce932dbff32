/** The template of an `asm` statement. */
import { UnsupportedCall } from '../../ir/intrinsics';

export interface Reference {
  readonly operand: number;
  readonly modifier: string;
}

export type Piece = string | Reference;

const ESCAPE = /\$(?:([$(|)])|(\d+)|\{(\d*)(?::(\w+))?\})?|[^$]+/g;

/** `specials` gives the text for `${:NAME}`. */
export function readTemplate(template: string, variant: number, specials: ReadonlyMap<string, string>): Piece[] {
  const pieces: Piece[] = [];
  let current: number | undefined;
  for (const [text, mark, bare, braced, modifier = ''] of template.matchAll(ESCAPE)) {
    if (mark === '(') current = 0;
    else if (mark === ')' && current !== undefined) current = undefined;
    else if (mark === '|' && current !== undefined) current++;
    else if (current !== undefined && current !== variant) continue;
    else if (mark) pieces.push(mark === ')' ? '}' : mark);
    else if (bare || braced) pieces.push({ operand: Number(bare ?? braced), modifier });
    else {
      const plain = text[0] === '$' ? specials.get(modifier) : text;
      if (plain === undefined)
        throw new UnsupportedCall(`This inline assembly has a stray '${text}'. Write '$$' for '$'.`);
      pieces.push(plain);
    }
  }
  return pieces;
}

/** A number for `${:uid}`. A function's text does not depend on its place in the file, so this is a hash, of 31 bits. */
export function uniqueNumber(fn: string, statement: number): string {
  let hash = 0x811c9dc5;
  for (const character of `${statement} ${fn}`)
    hash = Math.imul(hash ^ (character.codePointAt(0) as number), 0x1000193);
  return String(hash >>> 1);
}

/** Past the reach of every conditional branch. */
const UNKNOWN_SIZE = 2 ** 21;
/** Enough for a prefixed instruction, or a pseudo-instruction that stands for two. */
const STATEMENT_BYTES = 8;
const ANY_SIZE = /\.(rept|irpc?|space|skip|zero|fill|nops|org|incbin|macro|(p2|b)?align|asci[iz]|string)\b/i;

/** No fewer bytes than it assembles to, unless it uses a macro that is defined elsewhere. */
export function sizeBound(template: string): number {
  if (ANY_SIZE.test(template)) return UNKNOWN_SIZE;
  const statements = template.split(/[\n;]/);
  return (
    STATEMENT_BYTES * statements.reduce((sum, text) => sum + (/^\s*\./.test(text) ? text.split(',').length : 1), 0)
  );
}
