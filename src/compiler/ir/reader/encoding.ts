/** Bytes that are not UTF-8. Decoding has turned each into U+FFFD, which does no harm only in a comment. */
import type { Diagnostic } from '../diagnostic';
import type { Module } from '../module';
import { Lexer } from './lexer';
import { diagnosticAt } from './reader';

const LOST = '\uFFFD';

function refuseFirst(text: string, isDamaged: (token: Lexer) => boolean, message: string): Diagnostic | undefined {
  const token = new Lexer(text);
  do token.next();
  while (!token.at('end') && !isDamaged(token));
  return token.at('end') ? undefined : diagnosticAt(token, 'error', message);
}

export function findLostBytes(text: string): Diagnostic | undefined {
  if (!text.includes(LOST)) return undefined;
  const message =
    'This holds a byte that is not UTF-8, shown as U+FFFD. Save the file as UTF-8, or use escapes such as \\E9.';
  return refuseFirst(text, ({ start, end }) => text.slice(start, end).includes(LOST), message);
}

/** A name such as `@"caf\E9"`. Names are kept as text, so it would come out as another symbol. */
export function findLostName({ globals, text }: Module): Diagnostic | undefined {
  for (const name of globals.keys()) {
    if (!name.includes(LOST)) continue;
    const message = 'The escapes in this name spell bytes that are not UTF-8, which is not supported.';
    return refuseFirst(text, (token) => token.at('global') && token.text === name, message);
  }
  return undefined;
}
