/** A header phi that holds the value that something else had in the previous iteration: a shuffle of two vectors. */
import { poison } from '../../../ir/constants';
import type { ScalarType } from '../../../ir/types';
import type { Instruction } from '../../../ir/values';
import { nameAfter, vectorOf } from '../widen/frame';
import { buildSplice } from '../widen/lanes';
import type { CarriedRecipe, CarriedValues } from './recipe';

export function matchRecurrence(phi: Instruction, values: CarriedValues): CarriedRecipe | undefined {
  if (values.cycleOf(phi).size > 0) return undefined;
  const source = values.control.nextOf(phi);
  return {
    phis: [phi],
    name: 'first-order recurrence',
    inputs: [source],
    partial: new Set(),
    laneTypes: [],
    isPredicable: true,
    widen({ frame, shape, laneCount }) {
      const { outside } = frame;
      const empty = poison(vectorOf(shape, phi.type as ScalarType));
      const start = outside.insertElement(empty, frame.initial(phi), outside.sub(laneCount, 1));
      const carried = frame.carry(start, nameAfter(phi, 'before'));
      return {
        vector: (copy) =>
          buildSplice(copy.builder, copy.previous?.vector(source) ?? carried.value, copy.vector(source), 1),
        update(copy) {
          const vector = copy.vector(source);
          if (copy.isLast) carried.close(vector);
        },
        resume: ({ builder, lastLane }) => [builder.extractElement(carried.final(), lastLane())],
      };
    },
  };
}
