import type { TokenKind } from '../../listing/tokens';

/** The CSS variable that colours each kind of token, in listings, graphs and the editor. The rest are plain text. */
export const syntaxColours: Partial<Record<TokenKind, string>> = {
  comment: '--syntax-comment',
  string: '--syntax-string',
  number: '--syntax-number',
  type: '--syntax-type',
  keyword: '--syntax-keyword',
  opcode: '--syntax-opcode',
  global: '--syntax-name',
  label: '--syntax-name',
  metadata: '--syntax-comment',
  'attribute-group': '--syntax-comment',
  'debug-record': '--syntax-comment',
  directive: '--syntax-comment',
};
