/** LLVM's tokens, one at a time. The current token lives in the lexer's fields, so none is allocated. */
import { unescapeText } from '../syntax';

export type Punctuation = '(' | ')' | '[' | ']' | '{' | '}' | '<' | '>' | ',' | '=' | '*' | '!' | '|' | ':';

export type TokenKind =
  | Punctuation
  | 'word'
  | 'number'
  | 'string'
  /** `name:` */
  | 'label'
  /** `%name` */
  | 'local'
  /** `@name` */
  | 'global'
  /** `$name` */
  | 'comdat'
  /** `!name` or `!7` */
  | 'metadata'
  /** `#0` or `#dbg_value` */
  | 'hash'
  | 'invalid'
  | 'end';

/** A token's place, to report an error at it or to come back to it. */
export interface Mark {
  readonly start: number;
  readonly end: number;
  readonly line: number;
  readonly lineStart: number;
}

/** A mark that reading can go on from. */
export interface Bookmark extends Mark {
  readonly previousLine: number;
}

export class ReadError {
  constructor(
    readonly message: string,
    readonly at: Mark,
  ) {}
}

const code = (character: string): number => character.charCodeAt(0);
const NEWLINE = code('\n');
const SPACE = code(' ');
const QUOTE = code('"');
const SEMICOLON = code(';');
const COLON = code(':');
const SLASH = code('/');
const BANG = code('!');
const PERCENT = code('%');
const PLUS = code('+');
const MINUS = code('-');
const CLOSE_BRACE = code('}');

const isNameCode = new Uint8Array(128).map((_, index) => Number(/[-\w$.]/.test(String.fromCharCode(index))));
const isDigit = (character: number): boolean => character >= 48 && character <= 57;
/** Web pages and chat tools put no-break spaces, zero-width spaces and byte-order marks in what they copy. */
const isBlank = (character: number): boolean =>
  character <= SPACE || character === 0xa0 || character === 0x200b || character === 0xfeff;

const punctuation = new Array<TokenKind | undefined>(128).fill(undefined);
for (const mark of ['(', ')', '[', ']', '{', '}', '<', '>', ',', '=', '*', '!', '|', ':'] as const) {
  punctuation[code(mark)] = mark;
}
const sigils = new Array<TokenKind | undefined>(128).fill(undefined);
sigils[PERCENT] = 'local';
sigils[code('@')] = 'global';
sigils[code('$')] = 'comdat';
sigils[code('!')] = 'metadata';
sigils[code('#')] = 'hash';

const closers: Partial<Record<TokenKind, Punctuation>> = { '(': ')', '[': ']', '{': '}', '<': '>' };
const MODULE_LEVEL_LINE = /\t*(?:de(?:fine|clare)\s|attributes\s+#|[!@][\w.]+\s=)/y;

export class Lexer implements Mark {
  kind: TokenKind = 'end';
  /** A word or number; a name, unescaped and without its sigil; or a string as it stands between its quotes. */
  text = '';
  start = 0;
  end = 0;
  line = 1;
  lineStart = 0;
  previousEnd = 0;
  previousLine = 1;
  previousLineStart = 0;

  constructor(public source: string) {}

  next(): void {
    const { source } = this;
    this.previousEnd = this.end;
    this.previousLine = this.line;
    this.previousLineStart = this.lineStart;
    const start = this.skipBlanks(this.end);
    this.start = this.end = start;
    if (start >= source.length) {
      this.kind = 'end';
      return;
    }
    const first = source.charCodeAt(start);
    const sigil = first < 128 ? sigils[first] : undefined;
    if (first === QUOTE) this.scanString(start);
    else if (sigil && this.scanName(sigil, start + 1)) return;
    else if (first < 128 && (isNameCode[first] || first === PLUS)) this.scanWord(start, first);
    else {
      this.kind = (first < 128 ? punctuation[first] : undefined) ?? 'invalid';
      this.end = start + 1;
    }
  }

  /** A method, because the type checker would go on believing a comparison of `kind` after `next`. */
  at(kind: TokenKind): boolean {
    return this.kind === kind;
  }

  atWord(word: string): boolean {
    return this.kind === 'word' && this.text === word;
  }

  /** Whether the token is on the line of the one before it. */
  get continuesLine(): boolean {
    return this.line === this.previousLine && this.kind !== 'end';
  }

  accept(kind: TokenKind): boolean {
    if (this.kind !== kind) return false;
    this.next();
    return true;
  }

  acceptWord(word: string): boolean {
    return this.atWord(word) && this.accept('word');
  }

  /** The member of `words` that the token is, if any. */
  acceptOneOf<W extends string>(words: readonly W[]): W | undefined {
    const word = this.kind === 'word' ? words[words.indexOf(this.text as W)] : undefined;
    if (word) this.next();
    return word;
  }

  /** Accepts a comma, unless it leads to a metadata attachment. */
  acceptOperandComma(): boolean {
    return this.kind === ',' && this.nextCharacter() !== '!' && this.accept(',');
  }

  /** The first character after this token that is not a blank. */
  nextCharacter(): string {
    let position = this.end;
    while (isBlank(this.source.charCodeAt(position))) position++;
    return this.source.charAt(position);
  }

  expect(mark: Punctuation, context = ''): void {
    if (!this.accept(mark)) this.expected(`'${mark}'${context && ` ${context}`}`);
  }

  expectWord(word: string): void {
    if (!this.acceptWord(word)) this.expected(`'${word}'`);
  }

  /** The token's text, if it is of this kind. */
  take(kind: TokenKind, what: string): string {
    const { text } = this;
    if (!this.accept(kind)) this.expected(what);
    return text;
  }

  takeCount(what: string): number {
    const count = this.kind === 'number' ? Number(this.text) : Number.NaN;
    if (!Number.isInteger(count) || count < 0) this.expected(what);
    this.next();
    return count;
  }

  /** What is missing from the end of a line is reported there, and not on the next line. */
  expected(what: string): never {
    if (this.line > this.previousLine && this.previousEnd > 0) {
      const { previousEnd: start, previousLine: line, previousLineStart: lineStart } = this;
      const found = this.kind === 'end' ? 'text' : 'line';
      this.fail(`Expected ${what}, but the ${found} ends here.`, { start, end: start + 1, line, lineStart });
    }
    this.unexpected(what);
  }

  unexpected(what: string): never {
    const spelling = this.source.slice(this.start, Math.min(this.end, this.start + 40));
    if (this.kind === 'invalid' && spelling.includes('"')) this.fail('This string has no closing quote.');
    this.fail(`Expected ${what}, but ${this.kind === 'end' ? 'the text ends here' : `found '${spelling}'`}.`);
  }

  fail(message: string, at: Mark = this.mark()): never {
    throw new ReadError(message, at);
  }

  mark(): Bookmark {
    const { start, end, line, lineStart, previousLine } = this;
    return { start, end, line, lineStart, previousLine };
  }

  /** Makes a marked token the current one again. */
  rewind({ start, line, lineStart, previousLine }: Bookmark): void {
    this.end = start;
    this.line = line;
    this.lineStart = lineStart;
    this.next();
    this.previousLine = previousLine;
  }

  /** Goes forward to the first token at or after `position`. */
  skipTo(position: number): void {
    this.countLines(this.start, position);
    this.end = position;
    this.next();
  }

  /** The source from `start` to the end of the last token taken. */
  textSince(start: number): string {
    return this.source.slice(start, this.previousEnd);
  }

  /**
   * Skips from an opening bracket to just past its partner, without making tokens.
   * Without a partner, it gives false and stops at the next line that belongs to the module.
   */
  skipBrackets(): boolean {
    const { source } = this;
    const open = source.charCodeAt(this.start);
    const close = code(closers[this.kind] ?? ')');
    let depth = 1;
    let position = this.end;
    while (depth > 0 && position < source.length) {
      const character = source.charCodeAt(position++);
      if (character > CLOSE_BRACE || character === SPACE) continue;
      if (character === open) depth++;
      else if (character === close) depth--;
      else if (character === QUOTE) position = Math.abs(this.stringEnd(position));
      else if (character === SEMICOLON) position = this.lineEnd(position);
      else if (character === NEWLINE) {
        this.line++;
        this.lineStart = position;
        while (source.charCodeAt(position) === SPACE) position++;
        if (source.charCodeAt(position) === PERCENT) continue;
        MODULE_LEVEL_LINE.lastIndex = position;
        if (MODULE_LEVEL_LINE.test(source)) break;
      }
    }
    this.end = position;
    this.next();
    return depth === 0;
  }

  /** Skips brackets, and gives their text. */
  takeBrackets(): string {
    const open = this.mark();
    if (!this.skipBrackets()) this.fail('This bracket is never closed.', open);
    return this.textSince(open.start);
  }

  private skipBlanks(from: number): number {
    const { source } = this;
    let position = from;
    while (position < source.length) {
      const character = source.charCodeAt(position);
      if (character === NEWLINE) {
        this.line++;
        this.lineStart = ++position;
      } else if (isBlank(character)) position++;
      else if (character === SEMICOLON) position = this.lineEnd(position);
      else if (character === SLASH && source[position + 1] === '*') {
        const close = source.indexOf('*/', position + 2);
        const end = close < 0 ? source.length : close + 2;
        this.countLines(position, end);
        position = end;
      } else break;
    }
    return position;
  }

  private countLines(from: number, to: number): void {
    for (let position = from; position < to; position++) {
      if (this.source.charCodeAt(position) !== NEWLINE) continue;
      this.line++;
      this.lineStart = position + 1;
    }
  }

  private lineEnd(from: number): number {
    const end = this.source.indexOf('\n', from);
    return end < 0 ? this.source.length : end;
  }

  /** One past the closing quote, or minus the end of the line if that comes first. */
  private stringEnd(from: number): number {
    const { source } = this;
    let position = from;
    for (; position < source.length; position++) {
      const character = source.charCodeAt(position);
      if (character === QUOTE) return position + 1;
      if (character === NEWLINE) break;
    }
    return -position;
  }

  private nameEnd(from: number): number {
    const { source } = this;
    let position = from;
    while (position < source.length) {
      const character = source.charCodeAt(position);
      if (character >= 128 || isNameCode[character] === 0) break;
      position++;
    }
    return position;
  }

  private scanQuoted(kind: TokenKind, quote: number): void {
    const end = this.stringEnd(quote + 1);
    this.kind = end < 0 ? 'invalid' : kind;
    this.end = Math.abs(end);
    this.text = this.source.slice(quote + 1, this.end - 1);
  }

  private scanString(quote: number): void {
    this.scanQuoted('string', quote);
    if (this.acceptLabelColon()) this.text = unescapeText(this.text);
  }

  private scanName(kind: TokenKind, from: number): boolean {
    if (this.source.charCodeAt(from) === QUOTE && this.source.charCodeAt(from - 1) !== BANG) {
      this.scanQuoted(kind, from);
      this.text = unescapeText(this.text);
      return true;
    }
    this.end = this.nameEnd(from);
    // A metadata name has escapes where others would have quotes.
    while (kind === 'metadata' && this.source[this.end] === '\\') this.end = this.nameEnd(this.end + 1);
    this.kind = kind;
    this.text = this.source.slice(from, this.end);
    if (kind === 'comdat' && this.acceptLabelColon()) this.text = `$${this.text}`;
    return this.end > from;
  }

  private scanWord(start: number, first: number): void {
    const { source } = this;
    const isNumber = isDigit(first) || ((first === MINUS || first === PLUS) && isDigit(source.charCodeAt(start + 1)));
    let end = this.nameEnd(start + 1);
    // The sign of an exponent.
    if (isNumber && source.charCodeAt(end) === PLUS) end = this.nameEnd(end + 1);
    this.kind = isNumber ? 'number' : 'word';
    this.end = end;
    this.text = source.slice(start, end);
    if (this.acceptLabelColon() || isNumber) return;
    // Only a label or a name may hold a minus sign, so `i32-5` is a type and a number.
    const minus = this.text.indexOf('-', 1);
    if (minus < 0 || !isDigit(this.text.charCodeAt(minus + 1))) return;
    this.end = start + minus;
    this.text = this.text.slice(0, minus);
  }

  private acceptLabelColon(): boolean {
    if (this.source.charCodeAt(this.end) !== COLON) return false;
    this.kind = 'label';
    this.end++;
    return true;
  }
}
