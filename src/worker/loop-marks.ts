/** Marks the loops of a function's assembly, and the one that is likely to run most. */
import { controlFlow } from '../listing/control-flow';
import type { ListingLine } from './protocol';

export interface LoopMark {
  /** The name of the header of the line's innermost loop. */
  readonly header: string;
  readonly depth: number;
  readonly isHot: boolean;
}

export interface MarkedLine extends ListingLine {
  readonly loop?: LoopMark;
}

export function withLoopMarks(assembly: readonly ListingLine[]): readonly MarkedLine[] {
  const { blocks, loops } = controlFlow(assembly, 'machine');
  if (loops.length === 0) return assembly;
  const parents = new Map(loops.map(({ header, parent }) => [header, parent]));
  const depthOf = (header: number | undefined): number => (header === undefined ? 0 : 1 + depthOf(parents.get(header)));
  const labels = new Map(assembly.flatMap(({ block, text }) => (block ? [[block.name, text]] : [])));
  const sizes = new Map<number | undefined, number>();
  for (const { loop, lines } of blocks) sizes.set(loop, (sizes.get(loop) ?? 0) + lines.length);

  // A vector loop does the work of its tails. Of the rest, the deepest runs most, and then the largest takes longest.
  const isVectorBody = (header: number) => Number(labels.get(blocks[header].name)?.includes('%vector.body'));
  const [hot] = [...parents.keys()].sort(
    (a, b) =>
      isVectorBody(b) - isVectorBody(a) ||
      depthOf(b) - depthOf(a) ||
      (sizes.get(b) ?? 0) - (sizes.get(a) ?? 0) ||
      a - b,
  );
  const marks = blocks.map(({ loop }) =>
    loop === undefined ? undefined : { header: blocks[loop].name, depth: depthOf(loop), isHot: loop === hot },
  );
  const lastInstruction = assembly.findLastIndex(({ id }) => id !== undefined);
  let block = -1;
  return assembly.map((line, index) => {
    if (line.block) block++;
    return marks[block] && index <= lastInstruction ? { ...line, loop: marks[block] } : line;
  });
}
