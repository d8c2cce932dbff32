/** How busy a trip keeps the ports, if its work is shared out as evenly as it can be. */
import type { Processor } from './processor';
import type { Step } from './trip';

/** Ports that are equally busy. */
export interface Load {
  /** A bit for each place in `Processor.ports`. */
  readonly ports: number;
  /** On each of them, for each trip. */
  readonly cycles: number;
}

/** The cycles of work, by the set of ports that can do it. */
type Work = Map<number, number>;

export function workIn(steps: readonly Step[]): Work {
  const work: Work = new Map();
  for (const { timing } of steps)
    for (const { ports, cycles } of timing.demands) work.set(ports, (work.get(ports) ?? 0) + cycles);
  return work;
}

/** The set with the most work, for its size, that no other port can take. It is a union of sets that overlap. */
function busiestIn(work: Work, processor: Processor): Load {
  const sets = new Set(work.keys());
  let busiest: Load = { ports: 0, cycles: 0 };
  for (const set of sets) {
    let confined = 0;
    for (const [ports, cycles] of work) {
      if ((ports & set) === ports) confined += cycles;
      else if (ports & set) sets.add(ports | set);
    }
    const cycles = confined / processor.countOf(set);
    if (cycles > busiest.cycles) busiest = { ports: set, cycles };
  }
  return busiest;
}

export function busiestPorts(steps: readonly Step[], processor: Processor): Load {
  return busiestIn(workIn(steps), processor);
}

/** From the busiest down. Work that has a choice keeps off the ports that are listed before its own. */
export function portLoads(steps: readonly Step[], processor: Processor): Load[] {
  const loads: Load[] = [];
  for (let work = workIn(steps); work.size > 0; ) {
    const load = busiestIn(work, processor);
    loads.push(load);
    const rest: Work = new Map();
    for (const [ports, cycles] of work) {
      const others = ports & ~load.ports;
      if (others) rest.set(others, (rest.get(others) ?? 0) + cycles);
    }
    work = rest;
  }
  return loads;
}
