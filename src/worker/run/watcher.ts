/** What the stepper needs of an interpreter or a simulator. */
import type { Execution } from '../../compiler/exec/execution';
import { allOnes, type Lane, signBit } from '../../compiler/ir/arithmetic';
import type { ScalarType } from '../../compiler/ir/types';
import type { Wire } from './protocol';

/** More cannot be read on a screen. */
export const MAX_LANES = 64;

export interface Held {
  readonly name: string;
  /** The same for every spelling of one register. */
  readonly key: unknown;
  readonly type: ScalarType;
  readonly lanes: readonly Lane[];
  /** Of each lane, if it is memory. */
  readonly addresses?: readonly number[];
  readonly inactive?: readonly boolean[] | undefined;
  /** The lanes that hold no value. */
  readonly noise?: readonly boolean[] | undefined;
}

export interface Observation {
  readonly doc?: string;
  readonly inputs: readonly Held[];
  readonly outputs: readonly Held[];
  readonly wires: readonly Wire[];
}

export interface Watcher {
  readonly execution: Execution;
  /** Of the instruction that runs next, unless that is in another function. */
  nextId(): number | undefined;
  /** Runs one instruction. */
  skip(): void;
  /** Runs one instruction, and says what it did. */
  observe(): Observation;
  /** The values that the present call holds, the one written longest ago first. */
  held(most: number): Held[];
}

export const nothingObserved: Observation = { inputs: [], outputs: [], wires: [] };

/** Moves `key` to the end of the set's order. */
export function touch<T>(recent: Set<T>, key: T): void {
  recent.delete(key);
  recent.add(key);
}

/** For scalars, where there is no lane to tell from another. */
export function wireAll(inputs: readonly Held[], outputs: readonly Held[]): Wire[] {
  return inputs.flatMap((_, input) => outputs.map((_, output) => ({ input, from: 0, output, to: 0, isCopy: false })));
}

/**
 * Finds which input lanes make each output lane, by changing one lane at a time and running the instruction again.
 * That is on the real operands, so a `vperm` or a `select` shows the choice that it made this time.
 * `run` gives nothing if the instruction refuses the values.
 */
export function probeWires(
  inputs: readonly Pick<Held, 'type' | 'lanes'>[],
  run: (lanes: readonly (readonly Lane[])[]) => readonly (readonly Lane[])[] | undefined,
): Wire[] {
  const real = inputs.map(({ lanes }) => lanes);
  const before = run(real) ?? [];
  return inputs.flatMap(({ type, lanes }, input) =>
    lanes.slice(0, MAX_LANES).flatMap((value, from) => {
      if (value === undefined) return [];
      const width = type.kind === 'pointer' ? 32 : type.bits;
      const [ones, sign] = [allOnes(width), signBit(width)];
      // The extremes move a minimum or a comparison, and a neighbour's value moves a test for equality.
      const neighbours = real.map((other) => (other[from] ?? 0n) & ones);
      const trials = new Set([value ^ 1n, value ^ ones, value ^ (sign >> 1n), 0n, sign, sign - 1n, ...neighbours]);
      trials.delete(value);
      const results = [...trials].flatMap((trial) => {
        const after = run(real.with(input, lanes.with(from, trial)));
        return after ? [{ trial, after }] : [];
      });
      return before.flatMap((made, output) =>
        made.slice(0, MAX_LANES).flatMap((old, to): Wire[] => {
          if (results.every(({ after }) => after[output][to] === old)) return [];
          // One bit says too little to tell a copy from a mask.
          const isCopy = width > 1 && old === value && results.every(({ trial, after }) => after[output][to] === trial);
          return [{ input, from, output, to, isCopy }];
        }),
      );
    }),
  );
}
