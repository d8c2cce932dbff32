/** What a function costs, to set beside another's. */
import { estimateLoops, type processorNamed } from '../pipeline/cycles';
import type { Settings } from '../pipeline/results';
import type { Session } from '../pipeline/session';

export interface Speed {
  readonly instructions: number;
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
  return {
    instructions: assembly.filter(({ id }) => id !== undefined).length,
    loops: loops.flatMap(({ cycles, elements, isVector, isRemainder }) =>
      isRemainder ? [] : { cycles, elements, isVector },
    ),
  };
}
