/** Cuts a stream of text at its banners, and takes out what terminals, build tools and compilers mix into it. */
import { withoutTerminalCodes, withPlainLines } from '../compiler/ir/reader/plain-text';
import { BANNER, type Banner, readBanner } from './banner';
import { continuesRemark } from './remarks';

export interface Section {
  readonly banner: Banner;
  /** Of the banner, which is also that of `lines[0]`. */
  readonly line: number;
  /** What is no part of the print is left blank. */
  readonly lines: string[];
  /** Where other output broke into the middle of a line. */
  brokenAt?: number;
}

/** A block may be labelled `error:`, and a string may hold anything. */
const MESSAGE = /^(?:[^"@!;]*?: )?(?:fatal error|warning|error|note|remark|help)(?:\[\w+\])?: [^\s;]/;
/** What comes under a message, and what build tools and LLVM itself say of their progress. */
const CHATTER =
  /^(?:\s*\d* \|(?: |$)|\s+--> |\s+= (?:note|help): |\[ *\d+(?:%|\/\d+)\] |g?make(?:\[\d+\])?: |ninja: |\s+(?:Compiling|Finished|Running|Building) |\d+ (?:warning|error)s? (?:and|generated)|In file included from |At line:\d|\s*\+ (?:CategoryInfo|FullyQualified|~))/;
const CARET = /^[\s~]*\^[\s~]*$/;

/** A slice of a string keeps all of that string alive. */
export const detached = (slice: string): string => ` ${slice}`.slice(1);

/** A build tool's mark on each line, such as `1>` or a time, whose digits may change. */
function patternOfMargin(margin: string): RegExp | undefined {
  if (margin === '') return undefined;
  const mark = margin.trimEnd();
  const escaped = mark.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replace(/\d+/g, '\\d+');
  return new RegExp(`^${escaped}\\s{0,${margin.length - mark.length}}`);
}

export class SectionSplitter {
  private section: Section | undefined;
  private unfinished = '';
  private line = 0;
  private lastMessage = -2;
  private margin = { text: '', pattern: patternOfMargin('') };

  constructor(
    private readonly onSection: (section: Section, isLast: boolean) => void,
    private readonly onMessage: (text: string, line: number) => void,
  ) {}

  write(chunk: string): void {
    // A final CR may be half of a CRLF.
    const end = Math.max(chunk.lastIndexOf('\n'), chunk.slice(0, -1).lastIndexOf('\r')) + 1;
    if (end > 0) {
      this.takeLines(this.unfinished + chunk.slice(0, end));
      this.unfinished = '';
    }
    this.unfinished += chunk.slice(end);
  }

  end(): void {
    const isCutInBanner = /\*\*\* IR(?!.* \*\*\*)/.test(this.unfinished);
    if (this.unfinished !== '') this.takeLines(isCutInBanner ? '*** IR Dump After ***\n' : `${this.unfinished}\n`);
    if (this.section) this.onSection(this.section, true);
  }

  private takeLines(text: string): void {
    const lines = withoutTerminalCodes(withPlainLines(text)).replaceAll('\u00A0', ' ').split('\n');
    lines.pop();
    for (const line of lines) this.take(line);
  }

  private take(marked: string): void {
    this.line++;
    const banner = marked.includes('*** IR ') && BANNER.exec(marked);
    if (banner && !banner[1].includes('"')) {
      this.begin(banner[1], detached(banner[2]), banner[3]);
      return;
    }
    const line = (this.margin.pattern ? marked.replace(this.margin.pattern, '') : marked).trimEnd();
    const kept = this.isForeign(line) ? '' : line;
    this.section?.lines.push(kept);
  }

  private begin(margin: string, words: string, rest: string): void {
    if (this.section) this.onSection(this.section, false);
    if (margin !== this.margin.text) this.margin = { text: margin, pattern: patternOfMargin(margin) };
    // Old versions print a call graph's first line straight after the banner.
    const lines = [/^(;|define )/.test(rest) ? rest : ''];
    this.section = { banner: readBanner(words, detached(rest)), line: this.line, lines };
  }

  private isForeign(line: string): boolean {
    const { section } = this;
    if (line.includes(': ') && MESSAGE.test(line)) {
      this.onMessage(line, this.line);
      if (section && /^[-+ ] +[%$a-z]/.test(line)) section.brokenAt ??= this.line;
      this.lastMessage = this.line;
      return true;
    }
    if (this.lastMessage === this.line - 1 && continuesRemark(line)) {
      this.onMessage(line, this.line);
      this.lastMessage = this.line;
      return true;
    }
    if (this.lastMessage === this.line - 2 && CARET.test(line)) {
      // The line above is the source that the message quotes.
      section?.lines.fill('', -1);
      return true;
    }
    return CHATTER.test(line) || line.startsWith('```');
  }
}
