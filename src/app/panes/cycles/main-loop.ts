import type { LoopCycles, Speeds } from '../../../worker/speeds';

/** The loop that does most of the work of the one with this back edge, or of the whole function, if just one does. */
export function mainLoopAt(speeds: Speeds | undefined, lines?: readonly number[]): LoopCycles | undefined {
  const main = speeds?.loops.filter((loop) => !loop.isRemainder && (!lines || String(loop.lines) === String(lines)));
  return main?.length === 1 ? main[0] : undefined;
}
