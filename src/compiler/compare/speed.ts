/** What a function costs, to set beside another's. */
import { estimateLoops, type processorNamed } from '../pipeline/cycles';
import type { Settings } from '../pipeline/results';
import type { Session } from '../pipeline/session';
import { stepOf } from './pair';

export interface Speed {
  readonly instructions: number;
  /** How far a scalar loop steps as it is written, as 2 for `i += 2`. One of its iterations still counts as one element. */
  readonly stride: number;
  /** Each inner loop that is no remainder. */
  readonly loops: readonly { readonly cycles: number; readonly elements: number; readonly isVector: boolean }[];
}

/** Undefined if it does not compile. */
export function speedOf(
  session: Session,
  name: string,
  settings: Settings,
  processor: ReturnType<typeof processorNamed>,
): Speed | undefined {
  const { compiled, assembly } = session.compile(name, settings);
  if (!compiled) return undefined;
  const loops = estimateLoops(session, name, settings, processor).map(({ summary }) => summary);
  const written = session.definition(name);
  const isOnVectors = written.instructions().some(({ type }) => type.kind === 'vector');
  return {
    stride: isOnVectors ? 1 : stepOf(written, 8),
    instructions: assembly.filter(({ id }) => id !== undefined).length,
    loops: loops.flatMap(({ cycles, elements, isVector, isRemainder }) =>
      isRemainder ? [] : { cycles, elements, isVector },
    ),
  };
}
