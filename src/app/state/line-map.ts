/** While an edit is broken, the panes show an older text than the editor. This pairs the lines of the two. */
import { diffArrays } from 'diff';
import { splitLines } from './source-text';

/** Lines count from 1. One that the other text lacks is left out. */
export interface LineMap {
  toOlder(lines: readonly number[]): readonly number[];
  toNewer(lines: readonly number[]): readonly number[];
}

/** Texts that differ in more lines than this are paired only at their two ends. */
const MAX_CHANGED_LINES = 500;

export function mapLines(olderText: string, newerText: string): LineMap {
  const [older, newer] = [olderText, newerText].map(splitLines);
  const shorter = Math.min(older.length, newer.length);
  let [head, tail] = [0, 0];
  while (head < shorter && older[head] === newer[head]) head++;
  while (head + tail < shorter && older.at(-1 - tail) === newer.at(-1 - tail)) tail++;

  const runs = [
    { older: 0, newer: 0, count: head },
    { older: older.length - tail, newer: newer.length - tail, count: tail },
  ];
  const middle = (lines: string[]) => lines.slice(head, lines.length - tail);
  const changes = diffArrays(middle(older), middle(newer), { maxEditLength: MAX_CHANGED_LINES });
  const at = { older: head, newer: head };
  for (const { added, removed, count } of changes ?? []) {
    if (!added && !removed) runs.push({ ...at, count });
    if (!added) at.older += count;
    if (!removed) at.newer += count;
  }
  const move = (from: keyof typeof at, to: keyof typeof at) => (lines: readonly number[]) =>
    lines.flatMap((line) => {
      const run = runs.find((each) => each[from] < line && line <= each[from] + each.count);
      return run ? line - run[from] + run[to] : [];
    });
  return { toOlder: move('newer', 'older'), toNewer: move('older', 'newer') };
}
