/** LLVM's stages of one function, as a trace shows them. */
import type { ListingLine } from '../compiler/ir/diagnostic';
import type { PrintOptions } from '../compiler/ir/printer';
import type { ProvidedStage } from '../compiler/pipeline/trace';
import { controlFlow } from '../listing/control-flow';
import { type DumpLine, foldLoop } from './fold-loop';
import { isDebugRecord, LABEL, withGroupReplaced, withoutMetadata } from './ir-text';
import { ancestors } from './lineage';
import { type DumpedFunction, hasHeader, type Print, type Run, START, stageKeys, WHOLE_MODULE } from './model';
import { homeLine } from './module-at';

const MACHINE_BLOCK = /^(bb\.\d+)\S*(?: \(.*\))?:/;

/** The blocks of each loop of a listing of IR, by their indices. */
export function loopBlocks(lines: readonly ListingLine[]): number[][] {
  const { blocks, loops } = controlFlow(lines, 'ir');
  const parents = new Map(loops.map(({ header, parent }) => [header, parent]));
  const members = new Map(loops.map(({ header }) => [header, [] as number[]]));
  blocks.forEach(({ loop }, index) => {
    for (let header = loop; header !== undefined; header = parents.get(header)) members.get(header)?.push(index);
  });
  return [...members.values()];
}

function linesOf({ text, line, form }: Print, options: PrintOptions): DumpLine[] {
  const shown = (written: string) => {
    // Slot indices and the padding before a comment would bury the changes.
    if (form === 'machine') {
      const plain = written.replace(/^\d*B?\t/, '');
      if (options.hideAttributes && plain.startsWith('# Machine code ')) return plain.replace(/: .*/, '');
      if (options.hideDebugRecords && /^\s+DBG_/.test(plain)) return '';
      return options.hideMetadata
        ? plain.replace(/,? debug-location !\d+|, ![\w.]+ !\d+|; \S+:\d+(:\d+)?( @\[.*)?$/g, '')
        : plain;
    }
    if (options.hideDebugRecords && isDebugRecord(written)) return '';
    const plain = (options.hideMetadata ? withoutMetadata(written) : written).replace(
      /(?<=:) +; (preds =|No pred).*/,
      '',
    );
    return withGroupReplaced(plain);
  };
  return text.split('\n').flatMap((written, index) => {
    const kept = shown(written);
    return kept.trim() === '' ? [] : { text: kept, line: line + index };
  });
}

/** An instruction's origin is every line of the dump that shows it, so that any one of them leads to the others. */
class Listings {
  private texts: readonly string[] = [];
  private values: readonly ({ readonly id: number; readonly origin: number[] } | undefined)[] = [];
  private nextId = 0;

  constructor(private readonly home: number) {}

  next(lines: readonly DumpLine[], form: ProvidedStage['form']): ListingLine[] {
    const texts = lines.map(({ text }) => text);
    const from = ancestors(this.texts, texts);
    this.values = lines.map(({ text, line }, index) => {
      if (!/^\s+(?!successors:|liveins:|;)\S/.test(text)) return undefined;
      const value = this.values[from[index] ?? -1] ?? { id: this.nextId++, origin: [] };
      if (value.origin.at(-1) !== line - this.home) value.origin.push(line - this.home);
      return value;
    });
    this.texts = texts;
    return texts.flatMap((text, index): ListingLine[] => {
      const name = (form === 'ir' ? LABEL : MACHINE_BLOCK).exec(text)?.[1];
      if (name === undefined) return [{ text, ...this.values[index] }];
      const gap = index === 0 || texts[index - 1].startsWith('define ') ? [] : [{ text: '' }];
      if (form === 'ir') return [...gap, { text }];
      const listed = texts.slice(index + 1, index + 3).find((line) => line.startsWith('  successors:'));
      return [...gap, { text, block: { name, successors: listed?.split(';')[0].match(/bb\.\d+/g) ?? [] } }];
    });
  }
}

const aftermath: Readonly<Partial<Record<Print['form'], string>>> = {
  loop: ' LLVM printed only the loop, so the rest is as it was before. `-print-module-scope` prints all of it.',
  unseen: ' The dump lacks its result, which shows in the next stage that changes anything.',
  deleted: ' It deleted the function.',
};

function describe({ name, title, subject }: Run, form: Print['form']): string {
  if (name === START) return 'The function as LLVM was given it.';
  if (name.startsWith('before-')) return `What the passes that the dump leaves out did, up to ${name.slice(7)}.`;
  const scope = subject === WHOLE_MODULE ? ', on the whole module' : '';
  return `After LLVM’s ${title.replace(/<.*/, '')}${scope}.${aftermath[form] ?? ''}`;
}

export function stagesOf(fn: DumpedFunction, options: PrintOptions = {}): ProvidedStage[] {
  const keys = stageKeys(fn);
  const listings = new Listings(homeLine(fn));
  let code: readonly DumpLine[] = [];
  let lines: readonly ListingLine[] = [];
  let form: ProvidedStage['form'] = 'ir';
  let canRun = false;
  return fn.steps.map(({ run, print }, index) => {
    if (print?.form === 'deleted') lines = [{ text: '; The function is deleted.' }];
    else if (print?.form === 'unseen') lines = [{ text: `; The result of ${run.name} is not in the dump.` }, ...lines];
    else if (print) {
      const printed = linesOf(print, options);
      const now = print.form === 'loop' ? foldLoop(code, printed, loopBlocks) : printed;
      form = print.form === 'machine' ? 'machine' : 'ir';
      if (now !== code) lines = listings.next(now, form);
      code = now;
    }
    if (print) canRun = print.form === 'ir' && hasHeader(print);
    const description = describe(run, print?.form ?? 'ir');
    return { key: keys[index], name: run.name, description, form, canRun, lines };
  });
}
