/** The form in which `npm run timings` writes an architecture's figures. */
import { type Row, rowKey } from '../row';

export interface ProcessorTable {
  /** The micro-operations that it starts in a cycle. */
  readonly width: number;
  /** How many may be under way at once. */
  readonly window: number;
  /** Each kind of port, with how many there are. */
  readonly ports: Readonly<Record<string, number>>;
  /** For each queue, a bit for each kind of port that it serves, and how many instructions it holds. */
  readonly queues: readonly (readonly [ports: number, size: number])[];
  /**
   * Each distinct timing: `MICRO-OPERATIONS LATENCY LATE-LATENCY`, then a `PORTS:CYCLES` for each demand, where `PORTS`
   * has a bit for each kind that can serve it.
   */
  readonly classes: readonly string[];
}

export interface TimingTable {
  /** By LLVM's name. */
  readonly processors: Readonly<Record<string, ProcessorTable>>;
  /** From a class for each processor (`-` where it has no figures) to the digests of the rows that are so, end to end. */
  readonly rows: Readonly<Record<string, string>>;
}

/** An index register can make an access slower. A table has these forms only where it does. */
export type Addressing = 'plain' | 'indexed' | 'scaled';

export const DIGEST_LENGTH = 6;

/** FNV-1a of the row's key, which is a tenth as long. */
export function digestOf(row: Row, addressing: Addressing): string {
  const key = addressing + rowKey(row);
  let hash = 0x811c9dc5;
  for (let index = 0; index < key.length; index++) hash = Math.imul(hash ^ key.charCodeAt(index), 0x01000193);
  return (hash >>> 1).toString(36).padStart(DIGEST_LENGTH, '0');
}
