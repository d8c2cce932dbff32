/** The few list operations that the language lacks. */

/** 0, 1, … up to `count`, which is left out. */
export function range(count: number): number[] {
  const list: number[] = [];
  for (let index = 0; index < count; index++) list.push(index);
  return list;
}

/** Removes what fails `test`, in place. */
export function keep<T>(list: T[], test: (item: T) => boolean): void {
  let kept = 0;
  for (const item of list) if (test(item)) list[kept++] = item;
  list.length = kept;
}

/** Each item once. It may be `list` itself. */
export function distinct<T>(list: readonly T[]): readonly T[] {
  return list.length < 2 ? list : [...new Set(list)];
}

/** Pushes onto a list that may not exist yet, such as an entry of a map. */
export function appended<T>(list: T[] | undefined, item: T): T[] {
  if (!list) return [item];
  list.push(item);
  return list;
}

export const keysOf = <Table extends object>(table: Table) => Object.keys(table) as (keyof Table & string)[];
