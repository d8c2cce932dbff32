/**
 * Reads what `-print-after-all`, `-print-before-all` and `-print-changed` write, a chunk at a time. A print is kept
 * only if it differs from the last of its function.
 */
import { type Candidate, ownersOf, withHeader } from './diffs';
import { endsInTerminator, fingerprint, isWellFormed } from './ir-text';
import {
  type Dump,
  type DumpedFunction,
  isLocalDefinition,
  OWN_WARNING,
  type Print,
  type Run,
  START,
  WHOLE_MODULE,
} from './model';
import { ModuleNames } from './modules';
import { type Piece, type Pieces, piecesOf } from './pieces';
import { continuesRemark } from './remarks';
import { detached, type Section, SectionSplitter } from './sections';

const MAX_WARNINGS = 10;

/** A function, with what it takes to tell whether its next print is a change. */
interface Followed {
  readonly fn: DumpedFunction;
  /** The last whole one, of IR or machine code. */
  print?: Print;
  /** As last printed, which may be numbered otherwise than `print`. */
  text?: string;
  /** The fingerprints of its loops since then. */
  loops: string[];
  attributes?: string;
  isDeleted?: boolean;
  /** The pass that it was last printed before, whose result is its next print. */
  awaited?: Run;
}

export function readDump(text: string): Dump {
  const reader = new DumpReader();
  for (let at = 0; at < text.length; at += 2 ** 20) reader.write(text.slice(at, at + 2 ** 20));
  return reader.end();
}

export class DumpReader {
  private readonly dump: Dump = {
    runs: [],
    functions: new Map(),
    entities: new Map(),
    annotations: [],
    remarks: [],
    warnings: [],
  };
  private readonly splitter = new SectionSplitter(
    (section, isLast) => this.read(section, isLast),
    (text, line) => this.hear(text, line),
  );
  private readonly modules = new ModuleNames();
  private readonly followed = new Map<string, Followed>();
  /** The function that the last pass ran on. */
  private latest = '';
  /** Of the banner being read. */
  private line = 1;

  write(chunk: string): void {
    this.splitter.write(chunk);
  }

  end(): Dump {
    this.splitter.end();
    return this.dump;
  }

  private read(section: Section, isLast: boolean): void {
    const { kind, subject } = section.banner;
    this.line = section.line;
    if (kind === 'after' || kind === 'before') this.readPrints(section, isLast);
    else if (kind !== 'other') {
      const named = this.subjectFor(subject || undefined) ?? this.latest;
      const { runs } = this.dump;
      const isSameRun = kind === 'deleted' && runs.at(-1)?.title === section.banner.title;
      const run = isSameRun ? runs[runs.length - 1] : this.addRun(section.banner, named);
      for (const each of this.within(named)) {
        this.addStep(each, run, kind === 'unchanged' ? undefined : { form: kind, text: '', line: section.line });
      }
    }
  }

  private readPrints(section: Section, isLast: boolean): void {
    const { banner } = section;
    const pieces = this.renamedPieces(section);
    const isOpening = this.dump.runs.length === 0 && pieces.module?.isWhole === true;
    if (isOpening) this.dump.annotations = pieces.annotations.map(detached);
    const named = this.subjectFor(banner.subject);
    const subject = this.settleSubject(named, pieces);
    const found = pieces.isMixed ? [] : this.namePieces(pieces, subject, isLast);

    // A print before a pass is the result of the one before that.
    const isBefore = banner.kind === 'before';
    let run = isBefore ? undefined : this.addRun(banner, subject);
    let start: Run | undefined;
    for (const piece of found) {
      const each = this.follow(piece.name as string);
      const print = this.changeIn(each, piece, pieces, isOpening);
      const awaited = isBefore && each.awaited;
      if (awaited) this.addStep(each, awaited, print);
      else if (print && run) this.addStep(each, run, print);
      else if (print && each.fn.steps.length === 0) {
        start ??= this.addRun({ name: START, title: START }, subject);
        this.addStep(each, start, print);
      } else if (print) {
        const earlier = { name: `before-${banner.name}`, title: `before-${banner.name}` };
        this.addStep(each, this.addRun(earlier, each.fn.name), print);
      }
    }
    this.addEntities(pieces);
    const isCut = this.noteDeletions(pieces, run, isLast) || (isLast && found.length === 0 && !pieces.module);
    const brokenAt = pieces.brokenAt ?? (isCut ? section.line + section.lines.length - 1 : undefined);
    if (brokenAt !== undefined) this.warn(brokenAt, section, isLast);

    run ??= this.addRun(banner, subject);
    const printed = new Set(brokenAt === undefined ? [] : found.map(({ name }) => name));
    for (const each of this.within(subject)) {
      if (isBefore) each.awaited = run;
      else if (brokenAt !== undefined && !printed.has(each.fn.name)) {
        if (!isLast) this.addStep(each, run, { form: 'unseen', text: '', line: section.line });
      } else if (each.fn.steps.at(-1)?.run !== run && banner.name !== START) this.addStep(each, run, undefined);
    }
  }

  private renamedPieces(section: Section): Pieces {
    const pieces = piecesOf(section);
    this.modules.enter(pieces);
    if (!this.modules.isRenaming) return pieces;
    const renamed = piecesOf({ ...section, lines: section.lines.map((line) => this.modules.renameIn(line)) });
    const functions = renamed.functions.map((piece) =>
      piece.form === 'machine' ? { ...piece, name: this.modules.functionName(piece.name ?? '') } : piece,
    );
    return { ...renamed, functions };
  }

  private subjectFor(named: string | undefined): string | undefined {
    if (named?.[0] !== '(') return named && this.modules.functionName(named);
    return `(${namesIn(named)
      .map((name) => this.modules.functionName(name))
      .join(', ')})`;
  }

  /** The old pass manager names no subject, and older versions of the new one name a loop by its header alone. */
  private settleSubject(named: string | undefined, { functions, module }: Pieces): string {
    if (named === '' || (functions[0]?.form === 'loop' && !this.followed.has(named ?? ''))) return this.latest;
    if (named !== undefined) return named;
    if (module) return WHOLE_MODULE;
    const names = functions.flatMap(({ name }) => name ?? []);
    return names.length > 1 ? `(${names.join(', ')})` : detached(names[0] ?? this.latest);
  }

  /** Gives loops and diffs their function's name, and leaves out what is not whole. */
  private namePieces(pieces: Pieces, subject: string, isLast: boolean): Piece[] {
    const { functions } = pieces;
    const isOneFunction = subject !== WHOLE_MODULE && subject[0] !== '(';
    const owners = functions[0]?.before && !isOneFunction ? ownersOf(functions, this.candidates()) : [];
    return functions.flatMap((piece, index): Piece | [] => {
      // Before instruction selection, there is only a heading.
      if (piece.form === 'machine') return piece.lines.some((line) => line.includes('bb.')) ? piece : [];
      if (piece.name !== undefined) return piece;
      const name = isOneFunction ? subject : owners[index]?.name;
      if (!name) return [];
      if (piece.form === 'loop' && (!isLast || isWholeLoop(piece.lines))) return { ...piece, name };
      if (piece.before && piece.lines.some(Boolean) && isWellFormed(piece.lines))
        return withHeader(piece, name, this.followed.get(name)?.print);
      if (!isOneFunction && !piece.lines.some(Boolean)) return { ...piece, name, lines: [] };
      pieces.brokenAt ??= piece.line + piece.lines.length - 1;
      return [];
    });
  }

  private candidates(): Candidate[] {
    return this.within(WHOLE_MODULE).flatMap(({ fn, print }) => (print?.form === 'ir' ? { name: fn.name, print } : []));
  }

  /** Undefined if the piece shows nothing new. */
  private changeIn(each: Followed, piece: Piece, pieces: Pieces, isAnnotated: boolean): Print | undefined {
    const { form, line, lines } = piece;
    if (lines.length === 0) return { form: 'deleted', text: '', line };
    const text = lines.join('\n');
    if (form === 'loop') {
      const loop = fingerprint(text);
      const blocks = loop.split(/\n(?=[^\s])/).filter((block) => block !== '' && block[0] !== ';');
      const isAsInFunction = () => {
        const whole = fingerprint(each.text ?? '');
        return each.loops.length === 0 && blocks.every((block) => whole.includes(block.trimEnd()));
      };
      if (each.loops.at(-1) === loop || isAsInFunction()) return undefined;
      each.loops = [loop];
      return { form, text, line };
    }
    // The old pass manager prints the module's IR again among the machine passes.
    if (form === 'ir' && each.print?.form === 'machine') return undefined;
    const group = / (#\d+)[^#]*$/.exec(lines[lines[0][0] === ';' ? 1 : 0] ?? '')?.[1] ?? '';
    const attributes = pieces.groups.get(group) ?? each.attributes;
    const isUpToDate = !each.isDeleted && each.loops.length === 0 && each.text !== undefined;
    const isSame = isUpToDate && (text === each.text || fingerprint(text) === fingerprint(each.text ?? ''));
    if (!isSame && form === 'ir' && !isWellFormed(lines)) {
      pieces.brokenAt ??= line;
      return { form: 'unseen', text: '', line };
    }
    if (text !== each.text) each.text = text;
    if (isSame && attributes === each.attributes) return undefined;
    if (attributes !== each.attributes) each.attributes = attributes && detached(attributes);
    each.loops = [];
    each.print = { form, text, line, attributes: each.attributes, isAnnotated, isDiff: piece.isDiff };
    return each.print;
  }

  private addEntities({ entities }: Pieces): void {
    for (const { key, text, line } of entities) {
      const versions = this.dump.entities.get(key);
      const last = versions?.at(-1)?.text;
      // Another module's declaration does not undo a definition.
      if (last === text || (last && /^\S+ = external /.test(text) && !last.includes(' = available_ext'))) continue;
      const version = { time: Math.max(0, this.dump.runs.length - 1), text: detached(text), line };
      if (versions) versions.push(version);
      else this.dump.entities.set(detached(key), [version]);
    }
  }

  /** A function that a whole module lacks has been deleted, unless the dump was cut. Gives whether it was. */
  private noteDeletions({ module, functions, brokenAt }: Pieces, run: Run | undefined, isLast: boolean): boolean {
    if (!module?.isWhole || brokenAt !== undefined) return false;
    const printed = new Set(functions.map(({ name }) => name));
    const missing = this.within(WHOLE_MODULE).filter(({ fn }) => !printed.has(fn.name));
    const isDiscardable = (text = '') => isLocalDefinition(text) || /^define (linkonce|available_ext)/m.test(text);
    if (isLast && missing.some(({ text }) => !isDiscardable(text))) return true;
    for (const each of missing) {
      const by = run ?? each.awaited;
      if (by) this.addStep(each, by, { form: 'deleted', text: '', line: each.print?.line ?? 1 });
    }
    return false;
  }

  private addRun({ name, title }: Pick<Run, 'name' | 'title'>, subject: string): Run {
    const run = { name, title, subject, time: this.dump.runs.length, line: this.line, module: this.modules.current };
    this.dump.runs.push(run);
    if (subject !== WHOLE_MODULE) this.latest = namesIn(subject)[0];
    return run;
  }

  private addStep(each: Followed, run: Run, print: Print | undefined): void {
    const { fn } = each;
    if (fn.steps.length === 0 && !print?.text) return;
    if (fn.steps.at(-1)?.run === run) fn.steps.pop();
    fn.steps.push({ run, print });
    this.dump.functions.set(fn.name, fn);
    each.awaited = undefined;
    if (print) each.isDeleted = print.form === 'deleted';
    if (print?.form === 'unseen') each.loops = [''];
  }

  private follow(name: string): Followed {
    const each = this.followed.get(name) ?? { fn: { name: detached(name), steps: [] }, loops: [] };
    this.followed.set(each.fn.name, each);
    return each;
  }

  /** The functions that a pass on `subject` ran on. */
  private within(subject: string): Followed[] {
    const { modules } = this;
    const isOurs = ({ fn }: Followed) => (modules.ownerOf(fn.name) ?? modules.current) === modules.current;
    const all =
      subject === WHOLE_MODULE
        ? [...this.followed.values()].filter(isOurs)
        : namesIn(subject).flatMap((name) => this.followed.get(name) ?? []);
    return all.filter(({ isDeleted }) => !isDeleted);
  }

  private warn(line: number, { banner }: Section, isLast: boolean): void {
    if (this.dump.warnings.length >= MAX_WARNINGS && !isLast) return;
    const print = banner.name === START ? 'its first print' : `the print ${banner.kind} ${banner.name || 'a pass'}`;
    const message = isLast
      ? `The dump stops here, in ${print}. What is whole up to there is shown.`
      : `Here ${print} is cut short or mixed with other output, so it is left out. Compile one file at a time.`;
    this.hear(OWN_WARNING + message, line);
  }

  private hear(text: string, line: number): void {
    const { remarks, warnings, runs } = this.dump;
    if (/remark: |^note: /.test(text) || continuesRemark(text)) remarks.push(detached(text));
    else if (text.startsWith(OWN_WARNING)) {
      warnings.push({ time: Math.max(0, runs.length - 1), line, text: detached(text.slice(OWN_WARNING.length)) });
    }
  }
}

const namesIn = (subject: string): string[] => (subject[0] === '(' ? subject.slice(1, -1).split(', ') : [subject]);

const isWholeLoop = (lines: readonly string[]): boolean => lines.includes('; Exit blocks') && endsInTerminator(lines);
