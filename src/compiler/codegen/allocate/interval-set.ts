/** From one position up to, but not including, another. */
export interface Interval {
  readonly from: number;
  readonly to: number;
}

/** The first index in `0..length` from which on `isPast` holds. */
export function firstWhere(length: number, isPast: (index: number) => boolean): number {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isPast(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The index of the first of some sorted, disjoint intervals that ends after `position`. */
export function firstEndingAfter(intervals: readonly Interval[], position: number): number {
  let low = 0;
  let high = intervals.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (intervals[middle].to > position) high = middle;
    else low = middle + 1;
  }
  return low;
}

const CHUNK_LENGTH = 64;

/** Disjoint intervals, kept sorted in short chunks so that an insertion moves few of them. */
export class IntervalSet<T extends Interval> {
  size = 0;
  /** None is empty. */
  private chunks: T[][] = [];

  /** The first that overlaps `from..to`. */
  firstIn(from: number, to: number): T | undefined {
    if (this.size === 0) return undefined;
    const chunk = this.chunks[this.chunkFor(from)];
    if (chunk[chunk.length - 1].to <= from) return undefined;
    const index = firstEndingAfter(chunk, from);
    return chunk[index].from < to ? chunk[index] : undefined;
  }

  add(interval: T): void {
    if (this.size++ === 0) {
      this.chunks = [[interval]];
      return;
    }
    const at = this.chunkFor(interval.from);
    const chunk = this.chunks[at];
    let index = chunk.length;
    for (; index > 0 && chunk[index - 1].to > interval.from; index--) chunk[index] = chunk[index - 1];
    chunk[index] = interval;
    if (chunk.length > CHUNK_LENGTH) this.chunks.splice(at + 1, 0, chunk.splice(CHUNK_LENGTH / 2));
  }

  remove(interval: T): void {
    const at = this.chunkFor(interval.from);
    const chunk = this.chunks[at];
    chunk.splice(firstEndingAfter(chunk, interval.from), 1);
    if (chunk.length === 0) this.chunks.splice(at, 1);
    this.size--;
  }

  toArray(): T[] {
    return this.chunks.length === 1 ? this.chunks[0] : this.chunks.flat();
  }

  /** The first chunk that ends after `position`, or else the last. */
  private chunkFor(position: number): number {
    let low = 0;
    let high = this.chunks.length - 1;
    while (low < high) {
      const middle = (low + high) >> 1;
      const chunk = this.chunks[middle];
      if (chunk[chunk.length - 1].to > position) high = middle;
      else low = middle + 1;
    }
    return low;
  }
}
