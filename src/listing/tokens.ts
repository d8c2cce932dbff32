/** Splits one line of IR, machine code or C into tokens. The editor, the listings and the diff all read lines this way. */

export type Language = 'ir' | 'machine' | 'c';

export type TokenKind =
  | 'comment'
  | 'string'
  | 'number'
  | 'type'
  | 'keyword'
  | 'opcode'
  | 'local'
  | 'global'
  | 'label'
  | 'metadata'
  | 'attribute-group'
  | 'debug-record'
  | 'directive'
  | 'space'
  | 'punctuation';

export interface Token {
  readonly kind: TokenKind;
  readonly start: number;
  readonly text: string;
}

type Rules = readonly (readonly [TokenKind, RegExp])[];

/** The first rule that matches wins. */
const irRules: Rules = [
  ['space', /\s+/y],
  ['comment', /;.*/sy],
  ['local', /%(?:"[^"]*"|[-\w$.]+)/y],
  ['global', /[@$](?:"[^"]*"|[-\w$.]+)/y],
  ['label', /(?<=^\s*)(?:"[^"]*"|[-\w$.]+)(?=:)/y],
  ['string', /[c!]?"[^"]*"?/y],
  ['metadata', /![-\w$.]*/y],
  ['debug-record', /#dbg_\w+/y],
  ['attribute-group', /#\d+/y],
  ['number', /(?:[us]?0x[\dA-Za-z]+|[-+]?\d+(?:\.\d*(?:e[-+]?\d+)?)?|true|false|null|poison|undef|zeroinitializer)\b/y],
  ['type', /(?:i\d+|ptr|void|half|bfloat|float|double|fp128|x86_fp80|ppc_fp128|label|metadata|token|vscale|x)\b/y],
  ['keyword', /\w[\w.]*/y],
];

const machineRules: Rules = [
  ['space', /\s+/y],
  // AArch64 writes `#` before an immediate, so only `# ` opens a comment.
  ['comment', /(?:;|\/\/|#(?=\s|$)).*/sy],
  ['label', /(?<=^\s*)(?:"[^"]*"|[\w$.]+)(?=:)|\.L[\w$.]*|%?bb\.?\d[\w.]*/y],
  ['string', /"(?:[^"\\]|\\.)*"?/y],
  ['directive', /(?<=^\s*)\.\w+/y],
  ['number', /[#$]?-?(?:0x[\da-fA-F]+|\d+(?:\.\d+(?:e[-+]?\d+)?)?)\b/y],
  [
    'local',
    /[%$]\w+(?:\.\w+)?|(?:vs|cr|f[ast]|[rvfxwqdsbhzpatk])\d+(?:\.\w+)?\b|(?:[st]p|ra|zero|[xw]zr|[xyz]mm\d+|r\d+[bwd]|[re]?(?:[a-d]x|[sd]i|[sbi]p))\b/y,
  ],
  ['global', /@(?:"[^"]*"|[\w$.]+)/y],
  ['type', /(?:(?:nx)?v\d+)?[if]\d+\b/y],
  ['keyword', /[\w.][\w$.]*/y],
];

export const cTypes = 'void bool char short int long float double signed unsigned auto'.split(' ');
export const cKeywords = `break case class const constexpr continue default do else enum extern for goto if inline
  namespace restrict return sizeof static struct switch template typedef typename union using volatile while`.split(
  /\s+/,
);

const anyOf = (words: readonly string[]) => new RegExp(`(?:${words.join('|')})\\b`, 'y');

/** For C and C++ outside Monaco. A line knows nothing of the one before, so only a comment's first line is one. */
const cRules: Rules = [
  ['space', /\s+/y],
  ['comment', /\/\/.*|\/\*.*?(?:\*\/|$)/sy],
  ['string', /"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'|(?<=include\s*)<[^>]*>/y],
  ['number', /\.?\d[\w.']*/y],
  ['type', anyOf(cTypes)],
  ['opcode', /#\s*\w+/y],
  ['opcode', anyOf(cKeywords)],
  ['local', /\w+/y],
];

const rulesOf: Readonly<Record<Language, Rules>> = { ir: irRules, machine: machineRules, c: cRules };

const notOpcodes = new Set(
  'tail musttail notail define declare target source_filename attributes to catch cleanup filter'.split(' '),
);

/** Past this, the rest of a line is one plain token: a huge constant must not stall the page. */
const MAX_TOKENS = 20_000;

export function tokenize(line: string, language: Language): Token[] {
  const rules = rulesOf[language];
  const tokens: Token[] = [];
  let wantsOpcode =
    language === 'machine' || (language === 'ir' && !/^[@$!]|^(?:define|declare|target|attributes)\b/.test(line));
  let start = 0;
  while (start < line.length && tokens.length < MAX_TOKENS) {
    let [kind, text] = matchAt(line, start, rules);
    if (kind === 'keyword' && wantsOpcode && !notOpcodes.has(text) && line[start - 1] !== ':') {
      kind = 'opcode';
      wantsOpcode = false;
    } else if (kind === 'directive' || kind === 'debug-record') {
      wantsOpcode = false;
    }
    tokens.push({ kind, start, text });
    start += text.length;
  }
  if (start < line.length) tokens.push({ kind: 'punctuation', start, text: line.slice(start) });
  return tokens;
}

function matchAt(line: string, start: number, rules: Rules): [TokenKind, string] {
  for (const [kind, pattern] of rules) {
    pattern.lastIndex = start;
    if (pattern.test(line)) return [kind, line.slice(start, pattern.lastIndex)];
  }
  return ['punctuation', line[start]];
}

/** The tokens that carry meaning. */
export function codeTokens(line: string, language: Language): Token[] {
  return tokenize(line, language).filter(({ kind }) => kind !== 'space' && kind !== 'comment');
}

const OPENING = '([{<';
const CLOSING = ')]}>';

/** 1 for an opening bracket, -1 for a closing one, else 0. */
function nesting({ kind, text }: Token): number {
  if (kind !== 'punctuation') return 0;
  return Number(OPENING.includes(text)) - Number(CLOSING.includes(text));
}

/** The index just past the bracket that closes the one at `open`. */
export function skipBrackets(tokens: readonly Token[], open: number): number {
  let depth = 0;
  let index = open;
  do depth += nesting(tokens[index++]);
  while (depth > 0 && index < tokens.length);
  return index;
}

/** Splits at the commas that are outside brackets. */
export function splitAtCommas(tokens: readonly Token[]): Token[][] {
  const parts: Token[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    depth += nesting(token);
    if (depth === 0 && token.text === ',') parts.push([]);
    else parts[parts.length - 1].push(token);
  }
  return parts;
}
