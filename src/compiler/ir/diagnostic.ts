/** A message about a place in the source. Lines and columns count from 1. */
export interface Diagnostic {
  readonly severity: 'error' | 'warning' | 'note';
  readonly line: number;
  readonly column: number;
  /** One past the last column of the offending text, where it is known. */
  readonly endColumn?: number;
  readonly message: string;
  /** The function that this stops or concerns. */
  readonly function?: string;
  /** Where in a header it arose. `line` is then the line of the source that leads there. */
  readonly header?: { readonly file: string; readonly line: number; readonly column: number };
}

/** The one wording of a fault of ours, which the manual tells users to look for. */
export function internalError(place: string, detail: string): string {
  return `Lanewise itself failed in ${place}; your IR is not at fault: ${detail}`;
}

/** A row with its operands, as plain data. */
export interface RowUse {
  /** As `rowKey` gives it. */
  readonly row: string;
  /** By the row's operands: a register's name, an immediate's value in decimal, and otherwise nothing. */
  readonly operands: readonly string[];
  /** Whether it only exchanges the halves of one register, at the cost that swap removal tries to save. */
  readonly isSwap?: boolean;
}

/** One printed line of IR or machine code. */
export interface ListingLine {
  readonly text: string;
  /** The instruction's id, the same in every snapshot that has it. */
  readonly id?: number;
  /** The instruction's source lines, counted from the function's `define`. */
  readonly origin?: readonly number[];
  /** For a machine instruction, what it does. */
  readonly doc?: string;
  /** For a machine instruction on vectors. */
  readonly vector?: RowUse;
  /** On the first line of each block of machine code. */
  readonly block?: { readonly name: string; readonly successors: readonly string[] };
  /** An assembler directive, which the page can hide. */
  readonly isDirective?: boolean;
  /** A line of inline assembly, which is never respelled. */
  readonly isVerbatim?: boolean;
}

/** For where a diagnostic is shown at its line of the source. */
export function messageWithHeader({ header, message }: Diagnostic): string {
  return header ? `${header.file}:${header.line}:${header.column}: ${message}` : message;
}
