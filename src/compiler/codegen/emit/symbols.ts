/** How names reach the assembler. Whatever a user wrote stays one symbol, one string or one comment. */
import { type GlobalValue, type Module, threadModeOf } from '../../ir/module';
import type { Syntax } from '../target';

/**
 * A function is emitted as if it were the first, with labels like `.LBB0_3`, so that its text can be cached.
 * `renumberLabels` then gives it its place in the file.
 */
export const LABEL_SUFFIX = '0_';

const STRING_OR_LABEL = /"(?:[^"\\\n]|\\.)*"|(\.L(?<![\w.$]\.L)[A-Za-z_.]*)0_(?=\d)/g;
const LOOKS_LIKE_LABEL = /^\.L[A-Za-z_.]*\d+_\d/;

export function renumberLabels(text: string, place: number): string {
  return place === 0 ? text : text.replace(STRING_OR_LABEL, (whole, stem) => (stem ? `${stem}${place}_` : whole));
}

/** No assembler takes a control character in a symbol, so one is written as `%` and its code. */
export function quoteSymbol(name: string, reserved?: RegExp): string {
  if (/^(?:[A-Za-z_]|\.[A-Za-z_.])[\w.$]*$/.test(name) && !reserved?.test(name)) return name;
  return `"${name.replace(/["\\]/g, '\\$&').replace(/\p{Cc}/gu, encodeURIComponent)}"`;
}

/** Spells any name with the characters of a plain label, and no two alike. */
export function flattened(name: string): string {
  return name.replace(/[^\w.]/gu, (character) => `$${character.codePointAt(0)?.toString(16)}$`);
}

/**
 * The alias through which code refers to a global, if an assembler cannot read its name in an operand. Not every
 * relocation of a thread-local variable takes a quoted name.
 */
export function operandAlias(global: GlobalValue, { unquotableNames }: Syntax): string | undefined {
  const name = linkerName(global.name, global);
  const isUnreadable = unquotableNames?.test(name) || (threadModeOf(global) && quoteSymbol(name) !== name);
  return isUnreadable ? `.Lalias$${flattened(name)}` : undefined;
}

/** A global, or else a library function of this name, as the operand of an instruction. */
export function symbolOperand(irName: string, module: Module, syntax: Syntax): string {
  const global = module.globals.get(irName);
  const name = linkerName(irName, global);
  const spelled = (global && operandAlias(global, syntax)) ?? quoteSymbol(name, syntax.reservedNames);
  return spelled[0] === '"' && syntax.quotedOperand ? syntax.quotedOperand(spelled) : spelled;
}

/** Unquoted. A first byte of 1 is LLVM's way of saying that a name is not to be mangled. */
export function linkerName(name: string, global: GlobalValue | undefined): string {
  const plain = name.startsWith('\x01') ? name.slice(1) : name;
  const full = global?.linkage.kind === 'private' ? `.L${plain}` : plain;
  return LOOKS_LIKE_LABEL.test(full) ? `.L$${full}` : full;
}

export function globalSymbol(global: GlobalValue): string {
  return quoteSymbol(linkerName(global.name, global));
}

/** The label of a block whose address is taken. The length keeps two pairs of names from running together. */
export function blockSymbol(fn: string, block: string): string {
  return `.Laddress.${fn.length}.${flattened(`${fn}.${block}`)}`;
}

export function commentText(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029]/gu, '?');
}

export function quoteString(bytes: Uint8Array): string {
  const escapes: Record<number, string> = { 9: '\\t', 10: '\\n', 34: '\\"', 92: '\\\\' };
  let text = '"';
  for (const byte of bytes) {
    const isPlain = byte >= 32 && byte < 127;
    text += escapes[byte] ?? (isPlain ? String.fromCharCode(byte) : `\\${byte.toString(8).padStart(3, '0')}`);
  }
  return `${text}"`;
}
