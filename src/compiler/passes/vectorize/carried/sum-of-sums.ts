/**
 * A sum of the running values of another sum, as in the checksums of Fletcher and Adler.
 *
 *   low += a[i]; high += low;
 *
 * A term counts towards `high` once for each later iteration. Adding up the lanes of `low` after each trip counts the
 * later trips, and the rest of its own trip is a weight that is the same for each lane.
 */
import { zero } from '../../../ir/constants';
import { mention } from '../../../ir/printer';
import type { IntType } from '../../../ir/types';
import type { Instruction, Value } from '../../../ir/values';
import { type Carried, nameAfter, vectorOf } from '../widen/frame';
import { buildLaneNumbers } from '../widen/lanes';
import { linearForm } from './linear-form';
import type { CarriedRecipe, CarriedValues } from './recipe';

export function matchSumOfSums(low: Instruction, values: CarriedValues): CarriedRecipe | undefined {
  const { control } = values;
  if (values.phis.length < 2) return undefined;
  const partial = values.dependentsOf(low);
  const [high, other] = values.phis.filter((phi) => phi !== low && partial.has(phi));
  if (!high || other || values.isWatched(high) || [...partial].some(({ type }) => type.kind === 'void'))
    return undefined;
  const inner = linearForm(low, [low], values);
  const outer = linearForm(high, [high, low], values);
  if (!inner?.multipliers[0].equals(1n) || !outer?.multipliers[0].equals(1n)) return undefined;
  for (const member of values.cycleOf(high)) partial.add(member);

  const type = low.type as IntType;
  return {
    phis: [low, high],
    name: 'sum of sums',
    explanation: `Lanes add up their own parts of ${mention(low)}, and ${mention(high)} gets each with the weight of its place after the loop.`,
    inputs: [control.nextOf(low), control.nextOf(high)],
    partial,
    laneTypes: [type],
    widen(body) {
      const { frame, shape } = body;
      const nothing = zero(vectorOf(shape, type));
      const [lows, earlier] = [
        frame.carry(nothing, nameAfter(low, 'vec')),
        frame.carry(nothing, nameAfter(high, 'vec')),
      ];
      // In `high += low` after `low += t`, the rest is a multiple of the inner term, and needs no lanes of its own.
      const ownWeight = outer.multipliers[1];
      const rests = outer.rest.equals(inner.rest.times(ownWeight))
        ? undefined
        : frame.carry(nothing, nameAfter(high, 'rest'));
      const latest = new Map([lows, earlier, rests].flatMap((sum) => (sum ? [[sum, sum.value] as const] : [])));
      return {
        update(copy) {
          const add = (sum: Carried, term: Value) => latest.set(sum, copy.builder.add(latest.get(sum) as Value, term));
          const terms = copy.assuming(partial, [
            [low, nothing],
            [high, nothing],
          ]);
          add(earlier, latest.get(lows) as Value);
          add(lows, terms.vector(control.nextOf(low)));
          if (rests) add(rests, terms.vector(control.nextOf(high)));
          if (copy.isLast) for (const [sum, next] of latest) sum.close(next);
        },
        resume({ builder, done }) {
          const total = (vector: Value): Value => builder.intrinsic('vector.reduce.add', type, [vector]);
          const later = builder.sub(
            builder.splat(builder.resize(body.laneCount, type, false), shape.lanes),
            buildLaneNumbers(builder, shape, type),
          );
          const weights = rests ? builder.sub(later, 1) : later;
          const counted = total(
            builder.add(builder.mul(earlier.final(), shape.lanes), builder.mul(lows.final(), weights)),
          );
          const start = builder.mul(frame.initial(low), builder.resize(builder.sub(done, frame.first), type, false));
          const running = builder.mul(builder.add(counted, start), frame.expand(ownWeight, type));
          const sum = builder.add(frame.initial(high), running);
          return [
            builder.add(frame.initial(low), total(lows.final())),
            rests ? builder.add(sum, total(rests.final())) : sum,
          ];
        },
      };
    },
  };
}
