/** A header phi that holds the value that something else had in the previous iteration: a shuffle of two vectors. */

import { poison } from '../../../ir/constants';
import type { ScalarType } from '../../../ir/types';
import { i64 } from '../../../ir/types';
import type { Instruction, Value } from '../../../ir/values';
import type { VectorBody } from '../widen/body';
import { nameAfter, vectorOf } from '../widen/frame';
import { buildSplice } from '../widen/lanes';
import type { CarriedLanes, CarriedRecipe, CarriedValues } from './recipe';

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
    widen(body) {
      const { frame, shape, laneCount, active } = body;
      if (active?.length) return carryLastLane(body, phi, source, active.length);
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

/** Where trips differ in length, the last lane is not always in the same place. So it is carried as a scalar. */
function carryLastLane({ frame, shape }: VectorBody, phi: Instruction, source: Value, length: Value): CarriedLanes {
  const carried = frame.carry(frame.initial(phi), nameAfter(phi, 'before'));
  const { inside } = frame;
  return {
    vector: (copy) => buildSplice(inside, inside.splat(carried.value, shape.lanes, true), copy.vector(source), 1),
    update: (copy) =>
      carried.close(inside.extractElement(copy.vector(source), inside.sub(inside.resize(length, i64, false), 1))),
    resume: () => [carried.final()],
  };
}
