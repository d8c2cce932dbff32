/** What a trip must compute before it knows that no lane leaves the loop, and why that is safe. */
import type { Recurrence } from '../../../analysis/induction';
import { isSpeculatable } from '../../../ir/effects';
import { isDivision } from '../../../ir/opcodes';
import type { Instruction } from '../../../ir/values';
import type { VectorObstacle } from '../obstacles';
import { overreads, type Stream } from './accesses';
import type { Control } from './control';
import { describeAccessInWords } from './dependences';
import { type Exits, isSanitized } from './exits';
import { afterFirstIteration, type Horizon, withinPage } from './horizons';

export interface Speculation {
  /** The loads that may run past their object, though not past its page. */
  readonly streams: ReadonlySet<Stream>;
  readonly horizons: readonly Horizon[];
  readonly obstacles: readonly VectorObstacle[];
}

/** `early` is all that the tests of the exits are computed from. */
export function findSpeculation(
  all: readonly Stream[],
  early: ReadonlySet<Instruction>,
  exits: Exits,
  control: Control,
): Speculation {
  const streams = new Set<Stream>();
  const horizons = new Set<Horizon>();
  const obstacles: VectorObstacle[] = [];
  const refuse = (at: Instruction, harm: string) =>
    obstacles.push({
      at,
      code: 'early-exit',
      message: `The loop can leave early, and in the lanes after that, ${harm}.`,
    });
  const mayLeave = exits.tested.length > 0;
  const isCertain = (load: Instruction): boolean =>
    !control.isConditional(load) &&
    exits.tested.every(({ terminator }) => control.positionOf(load) < control.positionOf(terminator));

  for (const stream of exits.isRegular ? [] : all.filter(({ isWrite }) => !isWrite)) {
    const { kind, lowest, needsMask, members } = stream;
    const isEarly = mayLeave && members.some(({ access }) => early.has(access.instruction));
    if (kind === 'uniform' && !needsMask) {
      if (!isCertain(lowest.instruction)) horizons.add(afterFirstIteration);
      continue;
    }
    if ((!isEarly && !overreads(stream)) || (stream.isInKnownObject && kind !== 'strided')) continue;
    if (needsMask || !['forward', 'backward', 'strided'].includes(kind) || isSanitized(control.loop)) {
      refuse(stream.at, `${describeAccessInWords(lowest)} could read memory that does not exist`);
      continue;
    }
    streams.add(stream);
    horizons.add(withinPage(lowest.address as Recurrence, isCertain(lowest.instruction)));
    if (!isCertain(lowest.instruction)) horizons.add(afterFirstIteration);
  }
  for (const instruction of mayLeave ? early : []) {
    if (isDivision(instruction.opcode) && !isSpeculatable(instruction)) refuse(instruction, 'this division could trap');
  }
  return { streams, horizons: [...horizons], obstacles };
}
