/** Spellings that the reader and the printer must agree on. */

import { DataLayout } from './data-layout';
import { range } from './lists';

/** For a module that states none: what all the 64-bit Linux targets have in common. It is never printed. */
export const assumedLayout = new DataLayout('e-i64:64-i128:128');

const encoder = new TextEncoder();
const decoder = new TextDecoder();
const BACKSLASH = 92;
const QUOTE = 34;

/** The bytes of what stands between a string's quotes. */
export function unescapeBytes(text: string): Uint8Array {
  const bytes = encoder.encode(text);
  let length = 0;
  for (let index = 0; index < bytes.length; index++) {
    let byte = bytes[index];
    if (byte === BACKSLASH && bytes[index + 1] === BACKSLASH) index++;
    else if (byte === BACKSLASH) {
      const digits = String.fromCharCode(bytes[index + 1], bytes[index + 2]);
      if (/^[\da-f]{2}$/i.test(digits)) {
        byte = Number.parseInt(digits, 16);
        index += 2;
      }
    }
    bytes[length++] = byte;
  }
  return bytes.slice(0, length);
}

export function unescapeText(text: string): string {
  return text.includes('\\') ? decoder.decode(unescapeBytes(text)) : text;
}

const byteSpellings = range(256).map((byte) => {
  const isPlain = byte >= 32 && byte < 127 && byte !== BACKSLASH && byte !== QUOTE;
  return isPlain ? String.fromCharCode(byte) : `\\${byte.toString(16).toUpperCase().padStart(2, '0')}`;
});

export function quoteBytes(bytes: Uint8Array): string {
  return `"${Array.from(bytes, (byte) => byteSpellings[byte]).join('')}"`;
}

export function quoteText(text: string): string {
  return quoteBytes(encoder.encode(text));
}

/** A name as it follows `%`, `@` or `$`: quoted only if it must be. */
export function spellName(name: string): string {
  return /^(?:[-a-zA-Z$._][-\w$.]*|\d+)$/.test(name) ? name : quoteText(name);
}

export function isNumberedName(name: string): boolean {
  if (name.length === 0 || name.length > 9 || (name.length > 1 && name[0] === '0')) return false;
  for (let index = 0; index < name.length; index++)
    if (name.charCodeAt(index) < 48 || name.charCodeAt(index) > 57) return false;
  return true;
}

/** The numbered nodes, such as `!7`, that a piece of metadata mentions. */
export function referencedNodes(text: string): string[] {
  return (text.match(/"[^"]*"|!\d+/g) ?? []).filter((match) => match[0] === '!');
}
