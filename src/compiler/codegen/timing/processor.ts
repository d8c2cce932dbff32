/** A processor as the timing model knows it: its ports, and what each row asks of them. */
import type { Row } from '../row';
import { type Addressing, DIGEST_LENGTH, digestOf, type ProcessorTable, type TimingTable } from './table';

export interface Port {
  readonly name: string;
  /** How many there are of this kind. */
  readonly count: number;
}

/** Work that any of some ports can do. */
export interface Demand {
  /** A bit for each place in `Processor.ports`. */
  readonly ports: number;
  readonly cycles: number;
}

/** Where instructions wait for some ports. While it is full, the front end stops. */
export interface Queue {
  readonly ports: number;
  readonly size: number;
}

export interface Timing {
  readonly microOps: number;
  readonly latency: number;
  /** From an operand that is read late: the register beside a memory operand, or an accumulator. */
  readonly lateLatency: number;
  readonly demands: readonly Demand[];
  /** The table has no figures for the row. */
  readonly isGuess: boolean;
}

export interface ProcessorInfo {
  /** LLVM's name for it. */
  readonly name: string;
  /** For people: `Zen 4`. */
  readonly title: string;
  /** The length of its scalable vectors, in units of 128 bits. */
  readonly vscale?: number;
}

/** Nearly any instruction has two ports to choose from. */
const SIMPLE_CYCLES = 0.5;
const GUESSED_LOAD_LATENCY = 5;
const rowsByDigest = new WeakMap<TimingTable, Map<string, readonly string[]>>();

function classesOf(table: TimingTable, digest: string): readonly string[] | undefined {
  let known = rowsByDigest.get(table);
  if (!known) {
    known = new Map();
    for (const [key, digests] of Object.entries(table.rows)) {
      const classes = key.split(' ');
      for (let at = 0; at < digests.length; at += DIGEST_LENGTH)
        known.set(digests.slice(at, at + DIGEST_LENGTH), classes);
    }
    rowsByDigest.set(table, known);
  }
  return known.get(digest);
}

function parseClass(text: string): Timing {
  const [microOps, latency, lateLatency, ...demands] = text.split(' ');
  return {
    microOps: Number(microOps),
    latency: Number(latency),
    lateLatency: Number(lateLatency),
    demands: demands.map((demand) => {
      const [ports, cycles] = demand.split(':').map(Number);
      return { ports, cycles };
    }),
    isGuess: false,
  };
}

function guess({ lineCount, effect, guessedTiming }: Row): Timing {
  const latency = lineCount + (effect === 'load' ? GUESSED_LOAD_LATENCY - 1 : 0);
  return {
    microOps: lineCount,
    latency,
    lateLatency: guessedTiming?.latency ?? lineCount,
    demands: [],
    isGuess: true,
    ...guessedTiming,
  };
}

export class Processor {
  readonly name: string;
  readonly title: string;
  readonly vscale: number;
  readonly width: number;
  readonly window: number;
  readonly ports: readonly Port[];
  readonly queues: readonly Queue[];
  private readonly figures: ProcessorTable;
  private readonly timings: Record<Addressing, Map<Row, Timing>> = {
    plain: new Map(),
    indexed: new Map(),
    scaled: new Map(),
  };

  constructor(
    { name, title, vscale = 1 }: ProcessorInfo,
    private readonly table: TimingTable,
  ) {
    this.name = name;
    this.title = title;
    this.vscale = vscale;
    this.figures = table.processors[name] ?? { width: 4, window: 128, ports: {}, queues: [], classes: [] };
    this.width = this.figures.width;
    this.window = this.figures.window;
    this.queues = this.figures.queues.map(([ports, size]) => ({ ports, size }));
    this.ports = Object.entries(this.figures.ports).map(([port, count]) => ({ name: port, count }));
  }

  /** Whether the table was made since the row was. */
  lists(row: Row): boolean {
    return classesOf(this.table, digestOf(row.timedAs ?? row, 'plain')) !== undefined;
  }

  timingOf(row: Row, addressing: Addressing = 'plain'): Timing {
    let timing = this.timings[addressing].get(row);
    if (!timing) {
      const column = Object.keys(this.table.processors).indexOf(this.name);
      const text =
        this.figures.classes[Number(classesOf(this.table, digestOf(row.timedAs ?? row, addressing))?.[column])];
      if (text) timing = parseClass(text);
      else timing = addressing === 'plain' ? guess(row) : this.timingOf(row);
      this.timings[addressing].set(row, timing);
    }
    return timing;
  }

  /** How many ports a set has. */
  countOf(ports: number): number {
    let count = 0;
    for (let rest = ports; rest !== 0; rest &= rest - 1) count += this.ports[31 - Math.clz32(rest & -rest)].count;
    return count;
  }

  /** How many simple instructions could run in its place. Unlike cycles, such costs add up. */
  costOf(row: Row): number {
    const { microOps, demands } = this.timingOf(row);
    let cycles = microOps / this.width;
    for (const demand of demands) cycles = Math.max(cycles, demand.cycles / this.countOf(demand.ports));
    return Math.max(row.lineCount, Math.round(cycles / SIMPLE_CYCLES));
  }
}

const generic = new Processor({ name: 'generic', title: 'a simple processor' }, { processors: {}, rows: {} });

/** The one that prices are for, and that estimates are for unless another is chosen. */
export function defaultProcessor({ processors }: { readonly processors?: readonly Processor[] }): Processor {
  return processors?.[0] ?? generic;
}
