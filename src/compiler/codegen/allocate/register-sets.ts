/** Sets of physical registers, in order of preference. Equal derivations give the same array, so results are cached. */
import type { Reg, RegisterClass } from '../registers';

export type RegisterSet = readonly Reg[];

const intersections = new WeakMap<RegisterSet, WeakMap<RegisterSet, RegisterSet>>();

/** In the order of `a`. It is `a` itself if `b` has all of it. */
export function intersect(a: RegisterSet, b: RegisterSet): RegisterSet {
  if (a === b) return a;
  let known = intersections.get(a);
  if (!known) {
    known = new WeakMap();
    intersections.set(a, known);
  }
  let both = known.get(b);
  if (!both) {
    both = a.filter((reg) => b.includes(reg));
    if (both.length === a.length) both = a;
    known.set(b, both);
  }
  return both;
}

/** Fewer than this, and a copy is cheaper than being confined to them. */
const COMFORTABLE_CHOICE = 4;

/** What a value that may be in `a` is left with if it must also be in `b`, unless that is too few. */
export function narrow(a: RegisterSet, b: RegisterSet): RegisterSet | undefined {
  const both = intersect(a, b);
  return both === a || both.length >= COMFORTABLE_CHOICE ? both : undefined;
}

/** How many bytes of a register must be kept. */
export function widthOf({ bytes, scalable }: RegisterClass): number {
  return scalable ? Number.POSITIVE_INFINITY : bytes;
}
