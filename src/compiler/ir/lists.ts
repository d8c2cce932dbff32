/** Plain loops for what the compiler does all the time, and V8's built-in forms do several times more slowly. */

/** `Array.from({ length: count }, …)`. */
export function listOf<T>(count: number, item: (index: number) => T): T[] {
  const list: T[] = [];
  for (let index = 0; index < count; index++) list.push(item(index));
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
