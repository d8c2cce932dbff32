/** Plays trips through the processor, cycle by cycle from empty. Of the instructions that are ready, the oldest starts first. */
import { keep, range } from '../../ir/lists';
import { workIn } from './ports';
import type { Demand, Processor, Queue } from './processor';
import type { Step } from './trip';

/** The cycles in which one instruction of one trip passes each point. */
export interface Run {
  /** The front end hands it over. */
  readonly enters: number;
  readonly starts: number;
  readonly ends: number;
}

interface Flight extends Run {
  starts: number;
  ends: number;
  /** When its inputs are there, once that is known. */
  ready: number;
  readonly place: number;
}

interface Unit {
  readonly bit: number;
  /** The first cycle in which it is free. */
  free: number;
}

/** An instruction holds its place in the window for this long beyond its own work. */
const PIPELINE_CYCLES = 1;
const UNKNOWN = 1 << 29;

class Player {
  /** In program order. */
  readonly flights: Flight[] = [];
  /** For each queue, the cycles in which the front end waited for room in it. */
  readonly stalls = new Map<Queue, number>();
  private readonly waiting: Flight[] = [];
  /** By step, then by demand. */
  private readonly choices: Unit[][][];
  private readonly queuesOf: Queue[][];
  private readonly queued = new Map<Queue, number>();
  private cycle = 0;
  private retired = 0;
  private microOpsInWindow = 0;
  /** Micro-operations that did not fit in the cycle in which their instruction entered. */
  private backlog = 0;

  constructor(
    private readonly steps: readonly Step[],
    private readonly processor: Processor,
  ) {
    // Work that has a choice goes to the port that the loop needs least.
    const work = [...workIn(steps)];
    const loadOn = ({ bit }: Unit) =>
      work.reduce((sum, [ports, cycles]) => sum + (ports & bit ? cycles / processor.countOf(ports) : 0), 0);
    const units = processor.ports
      .flatMap(({ count }, port) => range(count).map(() => ({ bit: 1 << port, free: 0 })))
      .sort((a, b) => loadOn(a) - loadOn(b));
    this.choices = steps.map(({ timing }) => timing.demands.map(({ ports }) => units.filter(({ bit }) => bit & ports)));
    const isServedBy = (queue: Queue) => (demand: Demand) => (demand.ports & queue.ports) === demand.ports;
    this.queuesOf = steps.map(({ timing }) =>
      processor.queues.filter((queue) => timing.demands.some(isServedBy(queue))),
    );
  }

  play(trips: number): this {
    const total = trips * this.steps.length;
    for (; this.flights.length < total || this.waiting.length > 0; this.cycle++) {
      this.retire();
      keep(this.waiting, (flight) => !this.tryToStart(flight));
      this.admit(total);
    }
    return this;
  }

  private retire(): void {
    const { flights, steps } = this;
    while (this.retired < flights.length && flights[this.retired].ends + PIPELINE_CYCLES <= this.cycle)
      this.microOpsInWindow -= steps[this.retired++ % steps.length].timing.microOps;
  }

  private admit(total: number): void {
    const { flights, steps, processor, queued } = this;
    let room = processor.width - this.backlog;
    while (flights.length < total && room > 0) {
      const step = flights.length % steps.length;
      const { microOps } = steps[step].timing;
      // The micro-operations of one instruction enter together.
      if (Math.min(microOps, processor.width) > room) break;
      if (this.microOpsInWindow > 0 && this.microOpsInWindow + microOps > processor.window) break;
      const full = this.queuesOf[step].find((queue) => queued.get(queue) === queue.size);
      if (full) {
        this.stalls.set(full, (this.stalls.get(full) ?? 0) + 1);
        break;
      }
      for (const queue of this.queuesOf[step]) queued.set(queue, (queued.get(queue) ?? 0) + 1);
      const flight = { enters: this.cycle, starts: UNKNOWN, ends: UNKNOWN, ready: UNKNOWN, place: flights.length };
      flights.push(flight);
      this.waiting.push(flight);
      this.microOpsInWindow += microOps;
      room -= microOps;
    }
    this.backlog = Math.max(0, -room);
  }

  private readyCycleOf(place: number): number {
    const { length } = this.steps;
    const { waits, timing } = this.steps[place % length];
    let ready = 0;
    for (const { on, cycles, isCarried } of waits) {
      const maker = place - (place % length) + on - (isCarried ? length : 0);
      if (maker < 0) continue;
      const { ends } = this.flights[maker];
      if (ends === UNKNOWN) return UNKNOWN;
      ready = Math.max(ready, ends + cycles - timing.latency);
    }
    return ready;
  }

  private tryToStart(flight: Flight): boolean {
    const { cycle, queued } = this;
    if (flight.ready === UNKNOWN) flight.ready = this.readyCycleOf(flight.place);
    if (flight.ready > cycle) return false;
    const step = flight.place % this.steps.length;
    const choices = this.choices[step];
    for (const units of choices) if (!units.some(({ free }) => free <= cycle)) return false;

    const { demands, latency, lateLatency } = this.steps[step].timing;
    for (const [index, units] of choices.entries()) {
      // Two demands of one instruction may want the same port.
      const unit = units.reduce((a, b) => (a.free > cycle && b.free < a.free ? b : a));
      unit.free = Math.max(unit.free, cycle) + demands[index].cycles;
    }
    for (const queue of this.queuesOf[step]) queued.set(queue, (queued.get(queue) ?? 0) - 1);
    // The part that comes before a late operand, such as a load, did not have to wait for that to be under way.
    const heldUp = Math.min(latency - lateLatency, cycle - Math.max(flight.ready, flight.enters + 1));
    flight.starts = cycle - Math.max(0, heldUp);
    flight.ends = flight.starts + latency;
    return true;
  }
}

/** By trip, then by step. */
export function timelineOf(steps: readonly Step[], processor: Processor, trips: number): Run[][] {
  const runs = new Player(steps, processor)
    .play(trips)
    .flights.map(({ enters, starts, ends }) => ({ enters, starts, ends }));
  return range(trips).map((trip) => runs.slice(trip * steps.length, (trip + 1) * steps.length));
}

export interface Played {
  /** Of a trip, once the window has filled. */
  readonly cycles: number;
  /** The queue that holds up the front end for much of the time, if one does. */
  readonly crowded: Queue | undefined;
}

/** Unlike `estimate`, this sees instructions get in each other's way. */
export function play(steps: readonly Step[], processor: Processor): Played {
  const { length } = steps;
  const measured = length > 500 ? 2 : length > 50 ? 12 : length > 20 ? 24 : 48;
  const inWindow = 1 + Math.ceil(processor.window / length);
  const { flights, stalls } = new Player(steps, processor).play(inWindow + measured + inWindow);
  const endOf = (trip: number) =>
    flights.slice((trip - 1) * length, trip * length).reduce((last, { ends }) => Math.max(last, ends), 0);
  const [start, end] = [endOf(inWindow), endOf(inWindow + measured)];
  return { cycles: (end - start) / measured, crowded: [...stalls].find(([, cycles]) => cycles > end / 2)?.[0] };
}
