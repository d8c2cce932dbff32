/**
 * LLVM marks the loops that finish a vector loop's work with `llvm.loop.isvectorized`, which most prints of a dump do not
 * define. Without it we would vectorise them again. Such a loop starts from the count at which a vector loop stops.
 */
import { hintsOf, setHints } from '../compiler/analysis/loop-hints';
import { type Loop, loopsOf } from '../compiler/analysis/loops';
import type { IrFunction } from '../compiler/ir/function';
import type { Value } from '../compiler/ir/values';

/** Enough to see through the resume values, an epilogue and the prologue of an unrolled loop. */
const MAX_STEPS = 8;

const isOnVectors = ({ blocks }: Loop) =>
  blocks.some((block) => block.instructions().some(({ type }) => type.kind === 'vector'));

function boundsOf(loop: Loop): Value[] {
  const [condition] = loop.latches[0].terminator.operands;
  if (condition?.kind !== 'instruction' || condition.opcode !== 'icmp') return [];
  return condition.operands.filter((value) => value.kind === 'instruction' && !loop.contains(value.block));
}

function startsFrom(loop: Loop, bounds: ReadonlySet<Value>): boolean {
  const isOutside = (value: Value) => value.kind === 'instruction' && !loop.contains(value.block);
  let values: Value[] = loop.header
    .instructions()
    .flatMap(({ opcode, operands }) => (opcode === 'phi' ? operands.filter(isOutside) : []));
  for (let step = 0; step < MAX_STEPS && values.length > 0; step++) {
    if (values.some((value) => bounds.has(value))) return true;
    values = [...new Set(values)].flatMap((value) =>
      value.kind === 'instruction' && value.opcode !== 'load' ? value.operands.filter(isOutside) : [],
    );
  }
  return false;
}

export function markRemainders(fn: IrFunction): void {
  const inner = loopsOf(fn).innerToOuter.filter(
    ({ children, latches }) => children.length === 0 && latches.length === 1,
  );
  const bounds = new Set(inner.filter(isOnVectors).flatMap(boundsOf));
  if (bounds.size === 0) return;
  for (const loop of inner) {
    if (isOnVectors(loop) || !startsFrom(loop, bounds)) continue;
    setHints(loop.latches[0].terminator, new Map([...hintsOf(loop), ['isvectorized', 1]]));
  }
}
