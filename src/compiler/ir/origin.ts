/**
 * The source lines that an instruction came from, the chief one first.
 * Lines count from the function's `define` line, so a cached result survives edits above it.
 */
export interface Origin {
  readonly lines: readonly number[];
  readonly column: number;
}

export const functionOrigin: Origin = { lines: [0], column: 1 };

/** Keeps a long chain of merges linear. */
const MAX_ORIGIN_LINES = 32;

export function mergeOrigins(chief: Origin, other: Origin): Origin {
  if (chief === other || other === functionOrigin || chief.lines.length >= MAX_ORIGIN_LINES) return chief;
  if (chief === functionOrigin) return other;
  let { lines } = chief;
  for (const line of other.lines) {
    if (lines.length === MAX_ORIGIN_LINES || lines.includes(line)) continue;
    if (lines === chief.lines) lines = lines.slice();
    (lines as number[]).push(line);
  }
  return lines === chief.lines ? chief : { lines, column: chief.column };
}
