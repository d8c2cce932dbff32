/** What the text of a listing says about each of its loops. */
import type { ListingLine } from '../compiler/pipeline/results';
import type { ControlFlow } from './control-flow';

export interface LoopFigures {
  readonly header: string;
  readonly depth: number;
  readonly isInnermost: boolean;
  /** Without those of the loops in it. */
  readonly lines: readonly ListingLine[];
  /** Of most of its vectors, as IR spells that: `8` or `vscale x 4`. */
  readonly lanes: string | undefined;
}

function commonLanes(lines: readonly ListingLine[]): string | undefined {
  const counts = new Map<string, number>();
  for (const { text } of lines) {
    // Interleaved accesses are wider than the loop, and so are the shuffles that take them apart.
    const weight = /\b(load|store|shufflevector)\b/.test(text) ? 0.001 : 1;
    const lanes = /<((?:vscale x )?\d+) x /.exec(text)?.[1];
    if (lanes) counts.set(lanes, (counts.get(lanes) ?? 0) + weight);
  }
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
}

/** In the order of the text. */
export function loopFigures({ blocks, loops }: Pick<ControlFlow, 'blocks' | 'loops'>): LoopFigures[] {
  const parents = new Map(loops.map(({ header, parent }) => [header, parent]));
  const outer = new Set(parents.values());
  const depthOf = (header: number | undefined): number => (header === undefined ? 0 : 1 + depthOf(parents.get(header)));
  return loops
    .toSorted((a, b) => a.header - b.header)
    .map(({ header }) => {
      const lines = blocks.flatMap((block) => (block.loop === header ? block.lines : []));
      const name = blocks[header].name;
      return {
        header: name,
        depth: depthOf(header),
        isInnermost: !outer.has(header),
        lines,
        lanes: commonLanes(lines),
      };
    });
}
