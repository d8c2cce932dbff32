/** Plain loops for what the compiler does all the time, and V8's built-in forms do several times more slowly. */

/** `Array.from({ length: count }, …)`. */
export function listOf<T>(count: number, item: (index: number) => T): T[] {
  const list: T[] = [];
  for (let index = 0; index < count; index++) list.push(item(index));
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
  const both = first.slice();
  for (let index = 0; index < second.length; index++) both.push(second[index]);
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
