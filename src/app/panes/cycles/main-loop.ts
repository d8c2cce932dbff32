import type { LoopCycles, Speeds } from '../../../worker/speeds';

/** The loop that does most of the work of the one with this back edge. Without `lines`, that of a function's only loop. */
export function mainLoopAt(speeds: Speeds | undefined, lines?: readonly number[]): LoopCycles | undefined {
  const main = speeds?.loops.filter(({ isRemainder }) => !isRemainder) ?? [];
  if (lines) return main.find((loop) => String(loop.lines) === String(lines));
  return main.length === 1 ? main[0] : undefined;
}
