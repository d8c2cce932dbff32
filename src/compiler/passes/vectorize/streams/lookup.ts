/** Loads from a small constant table. The code generator does such a gather by permutes. */
import { intOrSplat, poison } from '../../../ir/constants';
import type { Table } from '../analyse/tables';
import { allLanes, maskedAccess, type StreamRecipe } from './recipe';

export const lookup: StreamRecipe = {
  load(copy, stream, type) {
    const { builder, body } = copy;
    const { variable, length, index } = stream.table as Table;
    body.use('table-lookups', stream.at, `The table has only ${length} elements, so lanes pick from it in registers.`);
    let indices = copy.low(index, 8);
    // In a lane that the scalar loop would not run, the index may be anything.
    if (body.facts.mayGiveUp || body.facts.control.isConditional(stream.at))
      indices = builder.intrinsic('umin', indices.type, [
        builder.freeze(indices),
        intOrSplat(indices.type, length - 1),
      ]);
    const pointers = builder.gep(stream.element, variable, [indices]);
    return [maskedAccess(builder, 'gather', type, [pointers, allLanes(type), poison(type)], 1)];
  },
};
