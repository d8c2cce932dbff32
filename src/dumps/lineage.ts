/**
 * A dump does not say what became of an instruction, so it is matched from each print to the next: by its place in
 * the diff, by its name, by its text where it has moved, and last by its operation.
 */
import { diffListings, withoutNumbering } from '../listing/diff';
import { RESULT } from './ir-text';

const nameOf = (text: string): string | undefined => RESULT.exec(text)?.[1].match(/^%\D.*/)?.[0];
const operationOf = (text: string): string | undefined => /^\s+(?:.*? = )?(?:tail )?(\w+)/.exec(text)?.[1];

/** For each line of `after`, the index of the line of `before` that it came from, if there is one. */
export function ancestors(before: readonly string[], after: readonly string[]): (number | undefined)[] {
  const [olds, nexts] = [before, after].map((texts) => texts.map((text) => ({ text })));
  const found: (number | undefined)[] = after.map(() => undefined);
  const hunks = [{ removed: [] as number[], added: [] as number[] }];
  let [old, next] = [0, 0];
  for (const { change } of diffListings(olds, nexts, { ignoreRenumbering: true, sameSource: false }).lines) {
    const hunk = hunks[hunks.length - 1];
    if (change === 'removed') hunk.removed.push(old++);
    else if (change === 'added') hunk.added.push(next++);
    else {
      found[next++] = old++;
      if (hunk.removed.length + hunk.added.length > 0) hunks.push({ removed: [], added: [] });
    }
  }

  const taken = new Set<number>();
  const match = ({ removed, added }: (typeof hunks)[number], keyOf: (text: string) => string | undefined) => {
    const byKey = new Map<string | undefined, number[]>();
    for (const index of removed.toReversed()) {
      const key = taken.has(index) ? undefined : keyOf(before[index]);
      if (key !== undefined && !byKey.get(key)?.push(index)) byKey.set(key, [index]);
    }
    for (const index of added) {
      found[index] ??= byKey.get(keyOf(after[index]))?.pop();
      taken.add(found[index] ?? -1);
    }
  };
  const all = { removed: hunks.flatMap(({ removed }) => removed), added: hunks.flatMap(({ added }) => added) };
  match(all, nameOf);
  for (const hunk of hunks) match(hunk, withoutNumbering);
  match(all, withoutNumbering);
  for (const hunk of hunks) match(hunk, operationOf);
  return found;
}
