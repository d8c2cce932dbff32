/** Where an instruction came from. All of it is plain data, which outlives the module and crosses to the page. */

/** A place in the program that the IR was made from, by its debug information. */
export interface SourceLocation {
  /** As the front end was given it. */
  readonly file: string;
  readonly line: number;
  /** In bytes, from 1, or 0 if it is unknown. */
  readonly column: number;
  /** The source's name for the function whose text this is. */
  readonly function: string;
  /** The call that this code was inlined through, by whichever compiler. */
  readonly inlinedAt: SourceLocation | undefined;
  /** The id of the `DILocation` that it was read from. */
  readonly node: number;
}

/** A local variable or a parameter of the source. */
export interface Variable {
  readonly name: string;
  readonly declaredAt: SourceLocation;
  readonly bits: number;
  /** A reference counts as one. */
  readonly isPointer: boolean;
}

export interface Origin {
  /**
   * Lines of the text that the user wrote, the chief one first. Inlined code has the callee's lines, then the call's.
   * They count from the function's first line, so a cached result survives edits above it.
   */
  readonly lines: readonly number[];
  readonly column: number;
  readonly source?: SourceLocation;
  /** What the source calls the value, or the place that it points to: `s`, `a[i]`. */
  readonly expression?: string;
  /** The variable that the value is kept in. */
  readonly variable?: Variable;
  /** The call that `inline` copied this code through. */
  readonly inlinedAt?: InlinedCall;
  /** The instruction's line in the IR, where `lines` are those of C. */
  readonly irLine?: number;
}

export interface InlinedCall {
  /** As a remark names it. */
  readonly callee: string;
  readonly origin: Origin;
}

export const functionOrigin: Origin = { lines: [0], column: 1 };

/** Keeps a long chain of merges linear. */
const MAX_ORIGIN_LINES = 32;

export function mergeLines(chief: readonly number[], other: readonly number[]): readonly number[] {
  let merged: number[] | undefined;
  for (const line of other) {
    const lines = merged ?? chief;
    if (lines.length >= MAX_ORIGIN_LINES || lines.includes(line)) continue;
    merged ??= chief.slice();
    merged.push(line);
  }
  return merged ?? chief;
}

export function mergeOrigins(chief: Origin, other: Origin): Origin {
  if (chief === other || other === functionOrigin || chief.lines.length >= MAX_ORIGIN_LINES) return chief;
  if (chief === functionOrigin) return other;
  const lines = mergeLines(chief.lines, other.lines);
  return lines === chief.lines ? chief : { ...chief, lines };
}

/** Whether the user wrote C or C++ here, and has not seen the IR. */
export const isFromC = (origin: Origin): boolean => origin.irLine !== undefined;

/** The origin in the function's own text: that of the call, for code that was inlined. */
export function outermost(origin: Origin): Origin {
  return origin.inlinedAt ? outermost(origin.inlinedAt.origin) : origin;
}

/** The same origin after the text has changed around it. */
export function withLinesMoved(origin: Origin, move: (line: number) => number): Origin {
  const { lines, inlinedAt } = origin;
  if (!inlinedAt && lines.every((line) => move(line) === line)) return origin;
  return {
    ...origin,
    lines: lines.map(move),
    inlinedAt: inlinedAt && { ...inlinedAt, origin: withLinesMoved(inlinedAt.origin, move) },
  };
}
