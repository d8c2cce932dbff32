import { labelOf, type MachineLoop } from '../control-flow';
import { blockFrequencies } from '../frequencies';
import type { MachineBlock, MachineFunction, MachineInstruction } from '../machine';

/** A side of a branch is passed over if another is more than this many times as likely. */
const ABOUT_AS_LIKELY = 3;

/** The likeliest way round a loop from its header. Of two sides that are about as likely, it takes the longer. */
export function hotBlocks(loop: MachineLoop, fn: MachineFunction): MachineBlock[] {
  const frequencies = blockFrequencies(fn);
  // For each block that leads back to the header: its successor on the way, and the work that is expected there.
  const ways = new Map<MachineBlock, { next: MachineBlock; work: number }>();
  for (const block of loop.blocks.toReversed()) {
    const own = frequencies[block.id] * block.instructions.length;
    const onward = block.successors.filter((next) => next === loop.header || ways.has(next));
    const chance = (next: MachineBlock) => Math.min(frequencies[next.id], frequencies[block.id]);
    const greatest = onward.reduce((most, next) => Math.max(most, chance(next)), 0);
    for (const next of onward) {
      if (chance(next) * ABOUT_AS_LIKELY < greatest) continue;
      const rest = next === loop.header ? 0 : ways.get(next)?.work;
      if (rest !== undefined && own + rest > (ways.get(block)?.work ?? -1)) ways.set(block, { next, work: own + rest });
    }
  }
  const path = [loop.header];
  for (let way = ways.get(loop.header); way && way.next !== loop.header; way = ways.get(way.next)) path.push(way.next);
  return path;
}

/** What runs on the way through these blocks and back to the first: nothing after a branch that is taken. */
export function instructionsOn(path: readonly MachineBlock[]): MachineInstruction[] {
  return path.flatMap(({ instructions }, index) => {
    const next = path[(index + 1) % path.length];
    const taken = instructions.findIndex((instruction) => labelOf(instruction) === next);
    return taken < 0 ? instructions : instructions.slice(0, taken + 1);
  });
}
