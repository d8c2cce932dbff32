/** How many times as fast as its scalar twin a vector loop is. */
import type { Estimate } from '../../codegen/timing/estimate';
import type { Processor } from '../../codegen/timing/processor';
import { elementsOf, type LoopShape } from './elements';

interface Timed {
  readonly shape: LoopShape;
  readonly estimated: Estimate;
  readonly cycles: number;
}

export interface Gain {
  readonly times: number;
  readonly caveat?: string;
}

/** Of an inner loop whose outer loop was vectorised, such as the taps of a filter, if their number is not known. */
const TRIPS_OF_A_RUN = 32;
const WORTH_SAYING = 1.2;

/** Each run of the loop starts its chains anew, so the next run gets under way as soon as the window reaches it. */
function cyclesInShortRuns(
  { shape, estimated: { bound, limits, microOps }, cycles }: Timed,
  { window }: Processor,
): number {
  if (bound !== 'chain') return cycles;
  const run = (shape.trips ?? TRIPS_OF_A_RUN) * microOps;
  return Math.max(limits.ports, limits.frontEnd, limits.window, (cycles * run) / (run + window));
}

export function gainOver(scalar: Timed, vector: Timed, processor: Processor): Gain {
  const widths = elementsOf(vector.shape, false) / elementsOf(scalar.shape, false);
  const inLongRuns = (widths * scalar.cycles) / vector.cycles;
  if (vector.shape.abreast <= scalar.shape.abreast) return { times: inLongRuns };
  const times = (widths * cyclesInShortRuns(scalar, processor)) / cyclesInShortRuns(vector, processor);
  if (scalar.shape.trips !== undefined || inLongRuns < WORTH_SAYING * times) return { times };
  const caveat = `The gain is for runs of ${TRIPS_OF_A_RUN} trips, which the processor overlaps. Long runs gain up to ${inLongRuns.toPrecision(2)} times.`;
  return { times, caveat };
}
