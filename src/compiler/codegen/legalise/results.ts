/** Results that go through memory. */

import type { DataLayout } from '../../ir/data-layout';
import { assumedLayout } from '../../ir/syntax';
import { isAggregate, type Type } from '../../ir/types';
import { CompileError } from '../compile-error';
import type { Signature } from '../target';
import type { Lowering } from './lowering';
import { conventionOf } from './signature';

function liesAlike(type: Type, layout: DataLayout, own: DataLayout): boolean {
  if (!isAggregate(type)) return layout.storeSize(type) === own.storeSize(type);
  if (type.kind === 'array')
    return layout.allocSize(type.element) === own.allocSize(type.element) && liesAlike(type.element, layout, own);
  const { offsets } = own.structLayout(type);
  return type.fields.every(
    (field, index) => layout.structLayout(type).offsets[index] === offsets[index] && liesAlike(field, layout, own),
  );
}

/** The module's data layout places a result in memory. Code from elsewhere goes by the target's. */
export function checkResultInMemory(l: Lowering, type: Type, isPrivate: () => boolean): void {
  const isOwn = l.layout.pointerBits() === l.target.pointerBits;

  if (liesAlike(type, l.layout, l.target.abi.layout ?? assumedLayout) || (isOwn && isPrivate())) return;
  throw new CompileError(
    l.g.origin,
    `A result of ${type.text} goes through memory, where the data layout places it unlike ${l.target.name}.`,
  );
}

export function checkPassing(
  l: Lowering,
  signature: Signature,
  spelled: string | undefined,
  isPrivate: () => boolean,
): void {
  const { unlikeLlvm, unsupported } = l.target.abi;
  const what = unsupported?.test(spelled ?? '')
    ? `values by '${spelled}'`
    : unlikeLlvm?.(signature, conventionOf(spelled));
  if (what === undefined || isPrivate()) return;
  throw new CompileError(
    l.g.origin,
    `On ${l.target.title}, passing ${what} is supported only for internal functions that are called directly.`,
  );
}
