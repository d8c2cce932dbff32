/** Plain loops for what the compiler does all the time, and V8's built-in forms do several times more slowly. */

/** `Array.from({ length: count }, …)`. */
export function listOf<T>(count: number, item: (index: number) => T): T[] {
  const list = new Array<T>(count);
  for (let index = 0; index < count; index++) list[index] = item(index);
  return list;
}

/** A table of small integers. Most are short, and a typed array takes longer to make than they take to use. */
export function table(count: number, initial = 0): number[] {
  const list = new Array<number>(count);
  for (let index = 0; index < count; index++) list[index] = initial;
  return list;
}

/** `list.flatMap(…)`. */
export function flatMap<T, U>(list: readonly T[], items: (item: T, index: number) => U | readonly U[]): U[] {
  const all: U[] = [];
  for (let index = 0; index < list.length; index++) {
    const found = items(list[index], index);
    if (Array.isArray(found)) for (let at = 0; at < found.length; at++) all.push(found[at]);
    else all.push(found as U);
  }
  return all;
}

/** `first.concat(second)`. */
export function concat<T>(first: readonly T[], second: readonly T[]): T[] {
  const both = new Array<T>(first.length + second.length);
  for (let index = 0; index < first.length; index++) both[index] = first[index];
  for (let index = 0; index < second.length; index++) both[first.length + index] = second[index];
  return both;
}

const MAX_INSERTION_SORT = 24;

/** `list.sort(compare)`, which is stable too. */
export function sort<T>(list: T[], compare: (a: T, b: T) => number): T[] {
  if (list.length > MAX_INSERTION_SORT) return list.sort(compare);
  for (let next = 1; next < list.length; next++) {
    const item = list[next];
    let place = next;
    for (; place > 0 && compare(list[place - 1], item) > 0; place--) list[place] = list[place - 1];
    list[place] = item;
  }
  return list;
}

/** The same text, as the one copy that literals share, so that `===` need not read it. */
export function interned<Text extends string>(text: Text): Text {
  return Object.keys({ [text]: 0 })[0] as Text;
}

const smallBigints = listOf(1024, BigInt);

/** `BigInt(number)`. */
export function bigintOf(number: number): bigint {
  return number >= 0 && number < smallBigints.length ? smallBigints[number] : BigInt(number);
}

/** Removes what fails `test`, in place. */
export function keep<T>(list: T[], test: (item: T) => boolean): void {
  let kept = 0;
  for (const item of list) if (test(item)) list[kept++] = item;
  truncate(list, kept);
}

/** `list.length = length`, which is a call into the runtime. */
export function truncate(list: unknown[], length: number): void {
  while (list.length > length) list.pop();
}

/** For hashes that stay small integers. */
export function mixHash(hash: number, part: number): number {
  return (Math.imul(hash, 92821) + part) & 0x3fffffff;
}

/** Each item once. It may be `list` itself. */
export function distinct<T>(list: readonly T[]): readonly T[] {
  return list.length < 2 || (list.length === 2 && list[0] !== list[1]) ? list : [...new Set(list)];
}

/** `list`, or a copy of it, with one more item. Most lists stay short, and `push` reserves room for 17. */
export function appended<T>(list: T[] | undefined, item: T): T[] {
  if (list === undefined || list.length === 0) return [item];
  if (list.length === 1) return [list[0], item];
  if (list.length === 2) return [list[0], list[1], item];
  list.push(item);
  return list;
}

const blanks: readonly unknown[][] = [[undefined], [undefined, undefined], [undefined, undefined, undefined]];

/**
 * `appended`, for what the reader builds too. Once most arrays from one literal have lasted, V8 makes all its later ones
 * old, and each of those would keep a whole function of a compile alive. A slice comes from no literal.
 */
export function appendedYoung<T>(list: T[], item: T): T[] {
  const { length } = list;
  const longer = length < blanks.length ? (blanks[length].slice() as T[]) : list;
  if (longer !== list) for (let index = 0; index < length; index++) longer[index] = list[index];
  longer[length] = item;
  return longer;
}

export const HASH_MODULUS = 1_000_000_007;

/** The remainder by `HASH_MODULUS`. A `Map` is slow to hash a bigint itself. */
export function hashBigint(value: bigint): number {
  return Number(value % 1_000_000_007n);
}

/** An empty list to share. V8 would take a plain `[]` for a list of numbers, and so for a second kind at each use. */
export const none: readonly never[] = [undefined as never].slice(1);

/** `list.slice()`, but always of the kind that literals are, whatever made `list`. */
export function copyOf<T>(list: readonly T[]): T[] {
  if (list.length === 2) return [list[0], list[1]];
  if (list.length === 1) return [list[0]];
  if (list.length === 3) return [list[0], list[1], list[2]];
  const copy: T[] = none.slice();
  for (const item of list) copy.push(item);
  return copy;
}
