/**
 * Compares two listings. To see through renumbering, it aligns the lines with their numbered names blanked, and then
 * checks that the aligned lines agree under one consistent renaming. So `%7` becoming `%6` everywhere is no change,
 * while one use of `%7` becoming `%2` is.
 */
import { diffArrays } from 'diff';
import type { ListingLine } from '../compiler/pipeline/results';

export interface DiffLine extends ListingLine {
  /** Absent for a line on both sides. */
  readonly change?: 'added' | 'removed';
  /** For an instruction that was rewritten in place, the part of its text that differs. */
  readonly differing?: readonly [start: number, end: number];
}

export interface Diff {
  readonly lines: readonly DiffLine[];
  readonly added: number;
  readonly removed: number;
}

export interface DiffOptions {
  readonly ignoreRenumbering: boolean;
  /** Both sides come from one source text, so lines with different origins are different lines. */
  readonly sameSource: boolean;
}

/** A string, which stays as it is, or a name that is only a number: a value, a register, a label or a node. */
const numberedName = /"[^"]*"|(?<![\w.])(%\d+|\d+(?=:)|!\d+|\.L[A-Za-z_]*\d[\d_]*)(?![\w.])/g;

/** Past this many edits the alignment, which is quadratic, gives way to a greedy one. */
const MAX_EDITS = 1500;

interface Numbering {
  readonly blanked: string;
  readonly names: readonly string[];
}

/** By a line's text, which mostly recurs from stage to stage, and from edit to edit. */
const numberings = new Map<string, Numbering>();
const MAX_NUMBERINGS = 4000;

function numberingOf(text: string): Numbering {
  let numbering = numberings.get(text);
  if (!numbering) {
    const names: string[] = [];
    const blanked = text.replace(numberedName, (match, name?: string) => {
      if (name) names.push(/^\d/.test(name) ? `%${name}` : name);
      return name ? '%' : match;
    });
    numbering = { blanked: blanked.replace(/ {2,};/, ' ;'), names };
    if (numberings.size === MAX_NUMBERINGS) numberings.clear();
    numberings.set(text, numbering);
  }
  return numbering;
}

export const withoutNumbering = (text: string): string => numberingOf(text).blanked;
const numberedNames = (text: string): readonly string[] => numberingOf(text).names;

export function diffListings(
  before: readonly ListingLine[],
  after: readonly ListingLine[],
  options: DiffOptions,
): Diff {
  const keyOf = ({ text, origin }: ListingLine) =>
    (options.ignoreRenumbering ? withoutNumbering(text) : text) + (options.sameSource ? `\n${origin?.[0]}` : '');
  const aligned = align(before.map(keyOf), after.map(keyOf));
  const pairs = options.ignoreRenumbering ? consistentlyRenamed(aligned, before, after) : aligned;

  const lines: DiffLine[] = [];
  let [old, next] = [0, 0];
  const takePlain = (oldEnd: number, nextEnd: number) => {
    for (; old < oldEnd; old++) lines.push({ change: 'removed', ...before[old] });
    for (; next < nextEnd; next++) lines.push({ change: 'added', ...after[next] });
  };
  // The two forms of a rewritten instruction stand together.
  const takeChanges = (oldEnd: number, nextEnd: number) => {
    if (options.sameSource && old < oldEnd && next < nextEnd) {
      const places = new Map(after.slice(next, nextEnd).map((line, offset) => [identityOf(line), next + offset]));
      for (let index = old; index < oldEnd; index++) {
        const place = before[index].id === undefined ? -1 : (places.get(identityOf(before[index])) ?? -1);
        if (place < next) continue;
        takePlain(index, place);
        lines.push(...rewritten(before[old++], after[next++]));
      }
    }
    takePlain(oldEnd, nextEnd);
  };
  for (const [oldIndex, nextIndex] of pairs) {
    takeChanges(oldIndex, nextIndex);
    lines.push(after[nextIndex]);
    [old, next] = [oldIndex + 1, nextIndex + 1];
  }
  takeChanges(before.length, after.length);
  return { lines, added: after.length - pairs.length, removed: before.length - pairs.length };
}

/** Machine code numbers its instructions afresh, so an id alone could pair unrelated lines. */
function identityOf({ id, origin }: ListingLine): string {
  return `${id} ${origin?.[0]}`;
}

function rewritten(before: ListingLine, after: ListingLine): DiffLine[] {
  const [olds, nexts] = [before, after].map(({ text }) => text.split(/(?<=[ ,(])|(?=[,)])/));
  const shorter = Math.min(olds.length, nexts.length);
  let [head, tail] = [0, 0];
  while (head < shorter && olds[head] === nexts[head]) head++;
  while (head + tail < shorter && olds.at(-1 - tail) === nexts.at(-1 - tail)) tail++;
  const differing = (words: string[]) =>
    [head, words.length - tail].map((count) => words.slice(0, count).join('').length) as [number, number];
  return [
    { ...before, change: 'removed', differing: differing(olds) },
    { ...after, change: 'added', differing: differing(nexts) },
  ];
}

type Pair = readonly [before: number, after: number];

/** Pairs of equal keys, ascending on both sides. */
function align(before: readonly string[], after: readonly string[]): Pair[] {
  // A key that one side lacks cannot be paired, and leaving those out makes most diffs trivial.
  const sharedIndices = (keys: readonly string[], other: Set<string>) =>
    Array.from(keys.keys()).filter((index) => other.has(keys[index]));
  const olds = sharedIndices(before, new Set(after));
  const nexts = sharedIndices(after, new Set(before));
  const runs = diffArrays(
    olds.map((index) => before[index]),
    nexts.map((index) => after[index]),
    { maxEditLength: MAX_EDITS },
  );
  if (!runs) return alignGreedily(before, after);

  const pairs: Pair[] = [];
  let [old, next] = [0, 0];
  for (const { added, removed, count } of runs) {
    if (added) next += count;
    else if (removed) old += count;
    else for (let step = 0; step < count; step++) pairs.push([olds[old++], nexts[next++]]);
  }
  return pairs;
}

/** Pairs each line with the first equal one after the last pair. */
function alignGreedily(before: readonly string[], after: readonly string[]): Pair[] {
  const places = new Map<string, number[]>();
  for (let index = after.length - 1; index >= 0; index--) {
    const known = places.get(after[index]);
    if (known) known.push(index);
    else places.set(after[index], [index]);
  }
  const pairs: Pair[] = [];
  let last = -1;
  before.forEach((key, index) => {
    const candidates = places.get(key) ?? [];
    let place = candidates.pop();
    while (place !== undefined && place <= last) place = candidates.pop();
    if (place === undefined) return;
    pairs.push([index, place]);
    last = place;
  });
  return pairs;
}

const definesName = /^\s*(?:%\d+\S* =|\d+:|\.L\w+:)/;

function consistentlyRenamed(pairs: Pair[], before: readonly ListingLine[], after: readonly ListingLine[]): Pair[] {
  const renamed = new Map<string, string>();
  const taken = new Set<string>();
  const agree = (old: string, next: string) => {
    if (!renamed.has(old) && !taken.has(next)) {
      renamed.set(old, next);
      taken.add(next);
    }
    return renamed.get(old) === next;
  };
  const names = pairs.map(([old, next]) => [numberedNames(before[old].text), numberedNames(after[next].text)]);
  // Definitions settle the renaming, also for the phis and branches that come before them.
  pairs.forEach(([old], index) => {
    if (definesName.test(before[old].text)) agree(names[index][0][0], names[index][1][0]);
  });
  return pairs.filter((_, index) => names[index][0].every((name, place) => agree(name, names[index][1][place])));
}
