import type { CyclesDetail, LoopCycles, TimedInstruction } from '../../../worker/speeds';
import { sourceLines } from '../../state/marks';

/** An instruction of the hot path, with its text and its place in the source. */
export interface InstructionRow extends TimedInstruction {
  readonly text: string;
  readonly doc: string | undefined;
  readonly lines: readonly number[];
}

const COMMENT = /\s+(#|\/\/) .*/;

export function rowsOf({ hotPath }: LoopCycles, { instructions }: CyclesDetail, defineLine: number): InstructionRow[] {
  const linesById = new Map<number | undefined, LoopCycles['hotPath']>();
  for (const line of hotPath) linesById.set(line.id, [...(linesById.get(line.id) ?? []), line]);
  return instructions.map((instruction) => {
    const own = linesById.get(instruction.id) ?? [];
    return {
      ...instruction,
      text: own.map(({ text }) => text.replace(COMMENT, '').trim()).join('; '),
      doc: own[0]?.doc,
      lines: sourceLines(own[0]?.origin, defineLine),
    };
  });
}
