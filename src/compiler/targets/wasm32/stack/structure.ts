/**
 * Nests the blocks, which are in an order that keeps each loop together. A loop gets a `loop`, and a block that is jumped
 * to from above ends a `block`, which starts as far up as it must to nest. After LLVM's CFGStackify.
 */

export interface Scope {
  readonly kind: 'block' | 'loop';
  /** Places of blocks. The end is just past it. */
  readonly start: number;
  readonly end: number;
}

/** Where a branch to a scope goes. */
export const placeOf = ({ kind, start, end }: Scope): number => (kind === 'loop' ? start : end);

/** `jumps` has, for each block, the places that it jumps to. Inner scopes come first. Undefined if a loop has a second way in. */
export function nest(jumps: readonly (readonly number[])[]): Scope[] | undefined {
  const firstFrom = new Map<number, number>();
  const loopEnds = new Map<number, number>();
  for (const [from, places] of jumps.entries()) {
    for (const to of places) {
      if (to <= from) loopEnds.set(to, from + 1);
      else if (!firstFrom.has(to)) firstFrom.set(to, from);
    }
  }
  // A loop that ends in an inner one lasts as long as that.
  const open: Scope[] = [];
  const loops: Scope[] = [];
  for (const start of [...loopEnds.keys()].sort((a, b) => b - a)) {
    let end = loopEnds.get(start) as number;
    while (open.length > 0 && (open.at(-1) as Scope).start < end) end = Math.max(end, (open.pop() as Scope).end);
    open.push({ kind: 'loop', start, end });
    loops.push(open.at(-1) as Scope);
  }
  const wanted = [...loops, ...[...firstFrom].map(([end, start]): Scope => ({ kind: 'block', start, end }))].sort(
    (a, b) => a.end - b.end,
  );
  const outermost: Scope[] = [];
  const scopes: Scope[] = [];
  for (const { kind, start: latest, end } of wanted) {
    let start = latest;
    while (outermost.length > 0 && (outermost.at(-1) as Scope).end > start)
      start = Math.min(start, (outermost.pop() as Scope).start);
    if (kind === 'loop' && start < latest) return undefined;
    scopes.push({ kind, start, end });
    outermost.push({ kind, start, end });
  }
  return scopes;
}
