/** The slowest chain of dependent instructions that runs round a loop, by Karp's algorithm for the greatest cycle mean. */
import type { Step, Wait } from './trip';

export interface Link {
  /** A place in the trip. */
  readonly step: number;
  /** What it adds to the chain. */
  readonly cycles: number;
}

export interface Chain {
  /** For each trip. */
  readonly cycles: number;
  /** How many trips it takes to come back to its start. */
  readonly trips: number;
  /** In the order that they run. */
  readonly links: readonly Link[];
}

const none: Chain = { cycles: 0, trips: 1, links: [] };

export function slowestChain(steps: readonly Step[]): Chain {
  const carriers = new Set<number>();
  for (const { waits } of steps) for (const { on, isCarried } of waits) if (isCarried) carriers.add(on);
  const { size } = carriers;

  // For each number of trips: the longest way to each step from a carrier, and the last wait on that way.
  const lengths = [steps.map((_, place) => (carriers.has(place) ? 0 : -Infinity))];
  const ways: (Wait | undefined)[][] = [[]];
  for (let trip = 1; trip <= size; trip++) {
    const before = lengths[trip - 1];
    const now: number[] = [];
    const way: (Wait | undefined)[] = [];
    for (const { waits } of steps) {
      let longest = -Infinity;
      let last: Wait | undefined;
      for (const wait of waits) {
        const length = (wait.isCarried ? before : now)[wait.on] + wait.cycles;
        if (length <= longest) continue;
        longest = length;
        last = wait;
      }
      now.push(longest);
      way.push(last);
    }
    lengths.push(now);
    ways.push(way);
  }

  let cycles = 0;
  let end = -1;
  for (const carrier of carriers) {
    const whole = lengths[size][carrier];
    if (whole === -Infinity) continue;
    let mean = Infinity;
    for (let trip = 0; trip < size; trip++) mean = Math.min(mean, (whole - lengths[trip][carrier]) / (size - trip));
    if (mean > cycles) [cycles, end] = [mean, carrier];
  }
  return end < 0 ? none : { cycles, ...firstCycleBefore(end, ways) };
}

/** The way to `end` meets some carrier twice, and what lies between is a slowest chain. */
function firstCycleBefore(end: number, ways: readonly (Wait | undefined)[][]): Omit<Chain, 'cycles'> {
  const backwards: Link[] = [];
  const met = new Map<number, { trip: number; link: number }>();
  for (let step = end, trip = ways.length - 1; ; trip--) {
    const earlier = met.get(step);
    if (earlier) return { trips: earlier.trip - trip, links: backwards.slice(earlier.link).reverse() };
    met.set(step, { trip, link: backwards.length });
    let wait: Wait;
    do {
      wait = ways[trip][step] as Wait;
      backwards.push({ step, cycles: wait.cycles });
      step = wait.on;
    } while (!wait.isCarried);
  }
}

/** The cycles from the start of a trip to its last result, given as many ports as it could use. */
export function depthOf(steps: readonly Step[]): number {
  const ends: number[] = [];
  let depth = 0;
  for (const { timing, waits } of steps) {
    let end = timing.latency;
    for (const { on, cycles, isCarried } of waits) if (!isCarried) end = Math.max(end, ends[on] + cycles);
    ends.push(end);
    depth = Math.max(depth, end);
  }
  return depth;
}
