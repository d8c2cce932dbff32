/**
 * Variable arguments in the interpreter. They all lie in one area, and a `va_list` says that the registers are used
 * up, so that the code which a front end makes of `va_arg` reads that area too.
 */
import { alignTo } from '../../ir/data-layout';
import { ptr, type Type } from '../../ir/types';
import type { Datum, Shapes } from '../data';
import type { World } from '../world';
import { type Action, addressIn, procedure } from './memory-operations';

interface ListLayout {
  /** Absent where the list is a bare pointer. */
  readonly size?: number;
  /** The offset of the pointer to the next argument. */
  readonly areaField: number;
  /** The words that are not zero once the registers are used up. */
  readonly counters: readonly { readonly offset: number; readonly value: bigint }[];
}

function listLayout(triple: string): ListLayout {
  if (/^(x86_64|amd64)/.test(triple) && !triple.includes('windows')) {
    const counters = [
      { offset: 0, value: 48n },
      { offset: 4, value: 304n },
    ];
    return { size: 24, areaField: 8, counters };
  }
  if (/^aarch64/.test(triple) && !/apple|windows/.test(triple)) return { size: 32, areaField: 0, counters: [] };
  return { areaField: 0, counters: [] };
}

/** Where an argument lies, at or after `offset`, and where the next one may. */
function slotFor(offset: number, type: Type, shapes: Shapes): { start: number; end: number } {
  const start = alignTo(offset, Math.min(Math.max(shapes.layout.alignOf(type), 8), 16));
  return { start, end: start + alignTo(shapes.storeSize(type), 8) };
}

/** Puts a call's arguments for `...` on the stack, and gives their address. */
export function storeUnnamed(world: World, args: readonly Datum[], types: readonly Type[]): bigint {
  let size = 0;
  const offsets = types.map((type) => {
    const { start, end } = slotFor(size, type, world.shapes);
    size = end;
    return start;
  });
  const { base } = world.allocate(world.stack, 'the variable arguments', size, 16).spec;
  for (const [index, type] of types.entries())
    world.shapes.store(world.memory, base + offsets[index], type, args[index]);
  return BigInt(base);
}

/** For the instruction `va_arg`, whose result is of `type`, and the intrinsics `va_start` and `va_copy`. */
export function variadicOperation(name: string, type: Type, shapes: Shapes, triple: string): Action | undefined {
  if (!name.startsWith('va_')) return undefined;
  const { size = shapes.storeSize(ptr), areaField, counters } = listLayout(triple);
  switch (name) {
    case 'va_arg':
      return ([list], { world: { memory } }) => {
        const field = addressIn(list) + areaField;
        const { start, end } = slotFor(addressIn(shapes.load(memory, field, ptr)), type, shapes);
        shapes.store(memory, field, ptr, BigInt(end));
        return shapes.load(memory, start, type);
      };
    case 'va_start':
      return procedure(([list], { world: { memory }, unnamedArea }) => {
        memory.fill(addressIn(list), size, 0n);
        for (const { offset, value } of counters) memory.store(addressIn(list) + offset, 4, value);
        shapes.store(memory, addressIn(list) + areaField, ptr, unnamedArea);
      });
    case 'va_copy':
      return procedure(([to, from], { world }) => world.memory.copy(addressIn(to), addressIn(from), size));
    default:
      return undefined;
  }
}
