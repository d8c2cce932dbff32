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
  const added = other.lines.filter((line) => !chief.lines.includes(line));
  if (added.length === 0) return chief;
  return { lines: chief.lines.concat(added).slice(0, MAX_ORIGIN_LINES), column: chief.column };
}
