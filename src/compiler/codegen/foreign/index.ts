/**
 * IR that a front end made for another machine. Sizes and offsets always follow the module's own data layout, so most
 * differences vanish. What is left is the width of a pointer, the order of bytes, the `va_list` and the C library.
 * Each is adapted where that is exact, and refused where the function could tell.
 */
import { expandConstants } from '../../ir/expressions';
import type { IrFunction } from '../../ir/function';
import type { Target } from '../target';
import { adaptByteOrder } from './byte-order';
import { adaptLibraryCalls } from './library';
import { refuseForeignLongDoubles } from './long-double';
import { adaptPointers } from './pointers';
import { adaptVaLists } from './va-lists';

export function adaptForeignIr(fn: IrFunction, target: Target): void {
  const { layout } = fn.module;
  if (layout.bigEndian || layout.pointerBits() !== target.pointerBits)
    expandConstants(fn, ({ kind }) => kind === 'expression');
  if (layout.hasPointersUnlike(target.pointerBits)) adaptPointers(fn, target.pointerBits);
  if (layout.bigEndian) adaptByteOrder(fn);
  adaptVaLists(fn, target);
  refuseForeignLongDoubles(fn, target);
  adaptLibraryCalls(fn, target);
}
