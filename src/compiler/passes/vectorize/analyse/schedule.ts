/** The order in which a vector body does its loads and stores. It is the program's, unless a dependence needs another. */
import type { Stream } from './accesses';

export class Schedule {
  private readonly earlier: ReadonlyMap<Stream, Set<Stream>>;

  /** `streams` are in program order. `needs` gives the loads that a stream's operands and mask come from. */
  constructor(
    private readonly streams: readonly Stream[],
    needs: (stream: Stream) => Iterable<Stream>,
  ) {
    this.earlier = new Map(streams.map((stream) => [stream, new Set(needs(stream))]));
  }

  /** Puts one before the other, unless that would close a circle. */
  require(before: Stream, after: Stream): boolean {
    if (this.upTo([before]).includes(after)) return false;
    this.earlier.get(after)?.add(before);
    return true;
  }

  get order(): Stream[] {
    return this.upTo(this.streams);
  }

  /** These, each after all that it waits for. */
  private upTo(wanted: readonly Stream[]): Stream[] {
    const seen = new Set<Stream>();
    const order: Stream[] = [];
    const visit = (stream: Stream): void => {
      if (seen.has(stream)) return;
      seen.add(stream);
      this.earlier.get(stream)?.forEach(visit);
      order.push(stream);
    };
    wanted.forEach(visit);
    return order;
  }
}
