/**
 * After a loop pass LLVM prints only the loop, its preheader and its exits. They take the place of their older forms
 * in the function. The pass may have changed or renumbered the rest too, so the result is for reading, and never runs.
 */
import { withoutNumbering } from '../listing/diff';
import { LABEL, targetsIn } from './ir-text';

/** A line of a print, with its line in the dump. */
export interface DumpLine {
  readonly text: string;
  readonly line: number;
}

interface Block {
  /** The entry block may have none. */
  readonly label: string | undefined;
  readonly lines: DumpLine[];
}

function blocksOf(lines: readonly DumpLine[]): Block[] {
  const blocks: Block[] = [];
  for (const line of lines) {
    const label = LABEL.exec(line.text)?.[1];
    if (label !== undefined || blocks.length === 0) blocks.push({ label, lines: [] });
    blocks[blocks.length - 1].lines.push(line);
  }
  return blocks;
}

const textOf = ({ lines }: Block): string => lines.map(({ text }) => text).join('\n');
const shapesOf = (blocks: readonly Block[]): string[] =>
  blocks.flatMap(({ lines }) => lines.flatMap(({ text }) => (LABEL.test(text) ? [] : withoutNumbering(text))));

/** From 0 to 1. */
function likeness(these: readonly Block[], those: readonly Block[]): number {
  const [a, b] = [new Set(shapesOf(these)), new Set(shapesOf(those))];
  return [...a].filter((shape) => b.has(shape)).length / Math.max(a.size, b.size, 1);
}

function mostLike<T>(choices: readonly T[], score: (choice: T) => number): T | undefined {
  return choices.map((choice) => ({ choice, score: score(choice) })).sort((a, b) => b.score - a.score)[0]?.choice;
}

/** `loopsIn` gives the loops of a body, each as the indices of its blocks. */
export function foldLoop(
  fn: readonly DumpLine[],
  printed: readonly DumpLine[],
  loopsIn: (lines: readonly DumpLine[]) => number[][],
): readonly DumpLine[] {
  const [loopAt, exitsAt] = ['; Loop:', '; Exit blocks'].map((mark) => printed.findIndex(({ text }) => text === mark));
  const part = (from: number, to?: number) => blocksOf(printed.slice(from, to).filter(({ text }) => text[0] !== ';'));
  const [preheader] = part(0, Math.max(loopAt, 0));
  const loop = part(loopAt + 1, exitsAt < 0 ? undefined : exitsAt);
  const exits = exitsAt < 0 ? [] : [...new Map(part(exitsAt).map((block) => [block.label, block])).values()];

  const top = fn.findIndex(({ text }) => text.startsWith('define ')) + 1;
  const body = fn.slice(top).filter(({ text }) => text !== '}');
  const blocks = blocksOf(body);
  const loops = loopsIn(body).map((indices) => indices.map((index) => blocks[index]));
  const sharesLabel = (old: readonly Block[]) => Number(old.some(({ label }) => label === loop[0]?.label));
  const oldLoop = mostLike(loops, (old) => likeness(old, loop) + sharesLabel(old) / 4) ?? [];
  const oldLabels = new Set(oldLoop.map(({ label }) => label));
  const outside = blocks.filter((block) => !oldLoop.includes(block));
  const oldTargets = new Set(targetsIn(oldLoop.map(textOf).join('\n')));
  const entry = outside.find((block) => targetsIn(textOf(block)).some((target) => oldLabels.has(target)));

  const replaced = new Map<Block, Block>();
  const added = new Set<Block>();
  const place = (block: Block, among: readonly Block[]) => {
    const free = among.filter((old) => !replaced.has(old));
    const isNumbered = /^\d/.test(block.label ?? '');
    const alike = free.filter((old) => /^\d/.test(old.label ?? '') && likeness([old], [block]) > 0);
    const old = isNumbered
      ? mostLike(alike, (each) => likeness([each], [block]))
      : outside.find(({ label }) => label === block.label);
    if (old) replaced.set(old, block);
    else added.add(block);
  };
  if (preheader) place(preheader, entry ? [entry] : []);
  const oldExits = outside.filter(({ label }) => oldTargets.has(label ?? ''));
  for (const exit of exits) place(exit, oldExits);

  const isSame = ([old, now]: readonly (readonly Block[])[]) =>
    String(shapesOf(old).sort()) === String(shapesOf(now).sort());
  if (added.size === 0 && [[oldLoop, loop], ...[...replaced].map(([old, now]) => [[old], [now]])].every(isSame))
    return fn;

  // The older blocks are led to the newer ones' labels.
  const renamed = new Map([...replaced].map(([old, now]) => [old.label, now.label]));
  for (const label of oldLabels) renamed.set(label, (preheader ?? loop[0])?.label);
  const retargeted = ({ text, line }: DumpLine) => ({
    text: text.replace(/(?<=label %)[-\w$.]+/g, (label) => renamed.get(label) ?? label),
    line,
  });
  const fresh = [...(added.has(preheader) ? [preheader] : []), ...loop, ...exits.filter((exit) => added.has(exit))];
  const at = blocks.findIndex((block) => oldLoop.includes(block));
  const folded = blocks.map((block) =>
    oldLoop.includes(block) ? [] : (replaced.get(block)?.lines ?? block.lines.map(retargeted)),
  );
  folded.splice(at < 0 ? folded.length : at, 0, ...fresh.map(({ lines }) => lines));
  return [...fn.slice(0, top), ...folded.flat(), ...(top > 0 ? fn.slice(-1) : [])];
}
