/**
 * Variable arguments in the interpreter. They all lie in one area, and a `va_list` says that the registers are used
 * up, so that the code which a front end makes of `va_arg` reads that area too.
 */

import { findAttribute } from '../../ir/attributes';
import { alignTo } from '../../ir/data-layout';
import type { VaList } from '../../ir/triple';
import { isScalar, ptr, type Type } from '../../ir/types';
import type { Instruction } from '../../ir/values';
import type { Datum, Shapes } from '../data';
import { unsupported } from '../stop';
import type { World } from '../world';
import { type Action, addressIn, procedure } from './memory-operations';

/** Where an argument lies, at or after `offset`, and where the next one may. */
function slotFor(
  offset: number,
  type: Type,
  { slotBytes, scalarAlign }: VaList,
  shapes: Shapes,
  align = 0,
): { start: number; end: number } {
  const size = shapes.storeSize(type);
  const natural = Math.min(
    shapes.layout.alignOf(type),
    isScalar(type) || (scalarAlign < 8 && type.kind !== 'vector') ? scalarAlign : 16,
  );
  const slot = alignTo(offset, Math.max(align || natural, slotBytes));
  const isRightJustified = shapes.layout.bigEndian && size < slotBytes;
  return { start: isRightJustified ? slot + slotBytes - size : slot, end: slot + alignTo(size, slotBytes) };
}

/** Puts the arguments that `call` has for a `...` on the stack, and gives their address. */
export function storeUnnamed(
  world: World,
  list: VaList,
  call: Instruction,
  args: readonly Datum[],
  named: number,
): bigint {
  const { shapes, memory } = world;
  let size = 0;
  const places = call.args.slice(named).map(({ type }, index) => {
    const attributes = call.call?.argumentAttributes?.[named + index];
    const copied = findAttribute(attributes, 'byval')?.type;
    const align = findAttribute(attributes, 'alignstack') ?? (copied && findAttribute(attributes, 'align'));
    const { start, end } = slotFor(size, copied ?? type, list, shapes, align?.number);
    size = end;
    return { start, type, copied, datum: args[named + index] };
  });
  const { base } = world.allocate(world.stack, 'the variable arguments', size, 64).spec;
  for (const { start, type, copied, datum } of places) {
    if (copied) memory.copy(base + start, addressIn(datum), shapes.storeSize(copied));
    else shapes.store(memory, base + start, type, datum);
  }
  return BigInt(base);
}

/** For the instruction `va_arg`, whose result is of `type`, and the intrinsics `va_start` and `va_copy`. */
export function variadicOperation(
  name: string,
  type: Type,
  shapes: Shapes,
  form: VaList | undefined,
): Action | undefined {
  if (!name.startsWith('va_') || name === 'va_end') return undefined;
  if (!form) {
    return () => {
      throw unsupported('needs the va_list of a machine that Lanewise does not know');
    };
  }
  const { bytes = shapes.storeSize(ptr), areaField, counters } = form;
  switch (name) {
    case 'va_arg':
      return ([list], { world: { memory } }) => {
        const field = addressIn(list) + areaField;
        const { start, end } = slotFor(addressIn(shapes.load(memory, field, ptr)), type, form, shapes);
        shapes.store(memory, field, ptr, BigInt(end));
        return shapes.load(memory, start, type);
      };
    case 'va_start':
      return procedure(([list], { world: { memory }, unnamedArea }) => {
        memory.fill(addressIn(list), bytes, 0n);
        for (const { offset, value } of counters) memory.store(addressIn(list) + offset, 4, BigInt(value));
        shapes.store(memory, addressIn(list) + areaField, ptr, unnamedArea);
      });
    case 'va_copy':
      return procedure(([to, from], { world }) => world.memory.copy(addressIn(to), addressIn(from), bytes));
    default:
      return undefined;
  }
}
