/** The ways in which a run ends. */
import type { IrFunction } from '../ir/function';
import type { Origin } from '../ir/origin';
import type { Datum } from './data';

export type HaltKind =
  /** The program did what the language or the machine gives no meaning to. */
  | 'undefined'
  /** It reached a trap, or called a function that never returns, such as `exit`. */
  | 'exited'
  /** It needs something that Lanewise cannot run. */
  | 'unsupported'
  /** It used up its steps, stack or memory. */
  | 'limit';

/** Thrown from inside an instruction. Whoever is stepping adds the place. */
export class Halt {
  constructor(
    readonly kind: HaltKind,
    /** Reads on after the instruction's text, as in "divides by zero". */
    readonly reason: string,
    /** What was passed to `exit`. */
    readonly status?: bigint,
  ) {}
}

export const undefinedBehaviour = (reason: string): Halt => new Halt('undefined', reason);
export const unsupported = (reason: string): Halt => new Halt('unsupported', reason);
export const throwsException = (): Halt => unsupported('throws an exception, which Lanewise cannot run');

export interface Place {
  readonly function: string;
  /** The instruction's id, as listings have it. */
  readonly id: number;
  readonly text: string;
  /** In the source, from 1. */
  readonly line: number;
  readonly column: number;
}

export function placeOf(fn: IrFunction, { id, origin }: { id: number; origin: Origin }, text: string): Place {
  return { function: fn.name, id, text, line: fn.line + origin.lines[0], column: origin.column };
}

export type Stop =
  | { readonly kind: 'returned'; readonly value: Datum }
  | { readonly kind: HaltKind; readonly reason: string; readonly at: Place; readonly status?: bigint | undefined };

/** One sentence, without its full stop. */
export function describeStop(stop: Stop): string {
  if (stop.kind === 'returned') return 'it returns';
  const sentence = `\`${stop.at.text}\` in @${stop.at.function} ${stop.reason}`;
  return stop.kind === 'undefined' ? `undefined behaviour: ${sentence}` : sentence;
}
