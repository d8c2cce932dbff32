/** Which memory is certainly there to be read, whatever path the program takes. */
import { findAttribute, hasAttribute } from '../ir/attributes';
import { uniformInt } from '../ir/constants';
import type { DataLayout } from '../ir/data-layout';
import { callEffects } from '../ir/effects';
import type { Block, IrFunction } from '../ir/function';
import { gepOffset } from '../ir/gep';
import { intrinsicOf } from '../ir/intrinsics';
import { isInterposable } from '../ir/module';
import { Flag } from '../ir/opcodes';
import { isScalable, type Type } from '../ir/types';
import type { Argument, Instruction, Value } from '../ir/values';

const MAX_GEP_CHAIN = 16;

/** Strips the constant offsets from a pointer. */
export function splitConstantOffset(pointer: Value, layout: DataLayout): { base: Value; offset: bigint } {
  let base = pointer;
  let offset = 0n;
  for (let depth = 0; depth < MAX_GEP_CHAIN && base.type.kind === 'pointer'; depth++) {
    if ((base.kind !== 'instruction' && base.kind !== 'expression') || base.opcode !== 'getelementptr') break;
    const step = gepOffset(base, layout);
    if (step.terms.length > 0) break;
    offset += step.offset;
    base = base.operands[0];
  }
  return { base, offset };
}

/** In bytes, if it is a constant. */
export function allocaSize(alloca: Instruction, layout: DataLayout): number | undefined {
  const type = alloca.elementType as Type;
  const count = alloca.operands.length === 0 ? 1n : uniformInt(alloca.operands[0])?.bits;
  return count === undefined || isScalable(type) ? undefined : layout.allocSize(type) * Number(count);
}

function extentOf(base: Value, fn: IrFunction): { size: number; align: number } | undefined {
  const { layout } = fn.module;
  if (base.kind === 'instruction' && base.opcode === 'alloca') {
    return { size: allocaSize(base, layout) ?? 0, align: base.align };
  }
  if (base.kind === 'variable' && !isInterposable(base)) {
    return { size: layout.storeSize(base.valueType), align: base.linkage.align ?? layout.alignOf(base.valueType) };
  }
  if (base.kind !== 'argument') return undefined;
  const copied = findAttribute(base.attributes, 'byval')?.type;
  const align = findAttribute(base.attributes, 'align')?.number ?? 1;
  if (copied) return { size: layout.storeSize(copied), align };
  const size = findAttribute(base.attributes, 'dereferenceable')?.number;
  return size && staysAllocated(base, fn) ? { size, align } : undefined;
}

/** Once a function is known to free nothing, no rewrite changes that. */
const freeingNothing = new WeakSet<IrFunction>();

/** Another thread may free memory once this one has synchronised with it. Nothing runs after a call that fails. */
function mayFree(at: Instruction): boolean {
  if (!at.call) return at.atomic !== undefined || at.has(Flag.volatile);
  if (at.next?.opcode === 'unreachable' || intrinsicOf(at)?.isHint) return false;
  const { writes, hiddenEffects } = callEffects(at);
  return hiddenEffects || (writes && !intrinsicOf(at));
}

/** `dereferenceable` speaks of the moment of the call, and the function might free the memory later. */
function staysAllocated({ attributes }: Argument, fn: IrFunction): boolean {
  if (hasAttribute(fn.attributes, 'nofree') || hasAttribute(attributes, 'nofree') || freeingNothing.has(fn))
    return true;
  if (hasAttribute(attributes, 'noalias') && hasAttribute(attributes, 'readonly')) return true;
  for (let block: Block | undefined = fn.entry; block; block = block.next)
    for (let at = block.first; at; at = at.next) if (mayFree(at)) return false;
  freeingNothing.add(fn);
  return true;
}

/** Whether a load of `size` bytes with this alignment is safe anywhere in `fn` that `pointer` is available. */
export function isDereferenceable(pointer: Value, size: number, align: number, fn: IrFunction): boolean {
  const { base, offset } = splitConstantOffset(pointer, fn.module.layout);
  const extent = extentOf(base, fn);
  if (!extent || offset < 0n || Number(offset) + size > extent.size) return false;
  return extent.align >= align && Number(offset) % Math.max(align, 1) === 0;
}

/** The alignment of an address that is `offset` bytes past one aligned to `align`. */
export function alignmentAtOffset(align: number, offset: number): number {
  let kept = Math.max(align, 1);
  while (offset % kept !== 0) kept /= 2;
  return kept;
}

/** The `align` that a call gives one of its pointer arguments. */
export function argumentAlignment(call: Instruction, index: number): number {
  return findAttribute(call.call?.argumentAttributes?.[index], 'align')?.number ?? 1;
}
