import { Halt, type Place, type Stop } from './stop';
import type { World } from './world';

export interface InstructionCounts {
  total: number;
  /** Those that read or write a vector. */
  vector: number;
  loads: number;
  stores: number;
  branches: number;
}

export const MAX_CALL_DEPTH = 20_000;

/** One call of a function, in the interpreter or the simulator, that goes on an instruction at a time. */
export abstract class Execution {
  /** Set once it has ended. */
  stop: Stop | undefined = undefined;
  readonly counts: InstructionCounts = { total: 0, vector: 0, loads: 0, stores: 0, branches: 0 };

  constructor(readonly world: World) {}

  /** The instruction that runs next, or that stopped the run. */
  abstract place(): Place;

  /** Runs one instruction, and may throw a `Halt`. */
  protected abstract advance(): void;

  /** Runs this many more instructions, or to the end. */
  run(steps = Number.POSITIVE_INFINITY): Stop | undefined {
    try {
      for (let left = steps; left > 0 && !this.stop; left--) {
        this.world.countStep();
        this.advance();
        this.counts.total++;
      }
    } catch (halt) {
      if (!(halt instanceof Halt)) throw halt;
      this.stop = { kind: halt.kind, reason: halt.reason, status: halt.status, at: this.place() };
    }
    return this.stop;
  }

  finish(): Stop {
    return this.run() as Stop;
  }
}
