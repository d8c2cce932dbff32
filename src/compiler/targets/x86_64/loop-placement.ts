import type { MachineBlock, MachineInstruction } from '../../codegen/machine';
import type { LoopPlacement } from '../../codegen/target';

/** In two cycles. */
const FETCHED = 12;

/** A short loop that straddles a cache line takes twice the cycles to fetch. */
const usual: LoopPlacement = { align: 5, padding: 0 };
/**
 * A Zen 5 fetches six instructions in a cycle, all from one 64-byte line. Vector instructions are about five bytes long,
 * so a loop of them that starts a line has 13 or 14 in it, and spends a cycle on the last. Starting 16 bytes on, it has 10.
 * `map_sum_squares` and `complex_multiply` in the benchmark show it.
 */
const overTwoLines: LoopPlacement = { align: 6, padding: 16 };

const usesVectorFile = ({ row }: MachineInstruction): boolean =>
  row.specs.some((spec) => 'class' in spec && spec.class.file === 'vector');

export function placeLoop(blocks: readonly MachineBlock[]): LoopPlacement {
  const work = blocks.flatMap(({ instructions }) => instructions).filter(({ row }) => !row.control);
  const spansTwoLines = work.length > FETCHED && work.length < 2 * FETCHED;
  return spansTwoLines && 2 * work.filter(usesVectorFile).length >= work.length ? overTwoLines : usual;
}
