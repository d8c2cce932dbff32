/** Results that do not simply lie in registers: those in memory, and those on a stack of registers. */
import type { DataLayout } from '../../ir/data-layout';
import { assumedLayout } from '../../ir/syntax';
import { isAggregate, type Type } from '../../ir/types';
import { CompileError } from '../compile-error';
import type { Node } from '../generic/node';
import { type MachineType, mt } from '../machine-types';
import type { Reg } from '../registers';
import type { Lowering } from './lowering';
import { type Access, loadPart, storePart } from './memory';

function liesAlike(type: Type, layout: DataLayout): boolean {
  if (!isAggregate(type)) return layout.storeSize(type) === assumedLayout.storeSize(type);
  if (type.kind === 'array')
    return layout.allocSize(type.element) === assumedLayout.allocSize(type.element) && liesAlike(type.element, layout);
  const { offsets } = assumedLayout.structLayout(type);
  return type.fields.every(
    (field, index) => layout.structLayout(type).offsets[index] === offsets[index] && liesAlike(field, layout),
  );
}

/** The module's data layout places a result in memory. Code from elsewhere goes by the target's. */
export function checkResultInMemory(l: Lowering, type: Type, isPrivate: () => boolean): void {
  if (liesAlike(type, l.layout) || (l.layout.pointerBits() === 64 && isPrivate())) return;
  throw new CompileError(
    l.g.origin,
    `A result of ${type.text} goes through memory, where the data layout places it unlike ${l.target.name}.`,
  );
}

export function isOnResultStack(l: Lowering, reg: Reg): boolean {
  return l.target.abi.resultStack?.includes(reg) === true;
}

function scratch(l: Lowering): Access {
  return { pointer: l.slotAddress(l.machine.newSlot(8, 8)), align: 8 };
}

export function pushResult(l: Lowering, part: Node): void {
  const access = scratch(l);
  storePart(l, part, access);
  l.g.effect('result.push', mt.void, [access.pointer], { bytes: part.type.bits / 8 });
}

/** It is popped even if nothing uses it. */
export function popResult(l: Lowering, type: MachineType): Node {
  const access = scratch(l);
  l.g.effect('result.pop', mt.void, [access.pointer], { bytes: type.bits / 8 });
  return loadPart(l, type, access);
}
