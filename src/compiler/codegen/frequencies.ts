/** How often each edge and block of machine code is likely to run: by `!prof` where there is one, and else by a guess. */
import { dominatorsOf } from '../analysis/dominators';
import { cachedByControlFlow } from '../analysis/graph';
import { loopsOf } from '../analysis/loops';
import { unwindsTo } from './control-flow';
import type { MachineBlock, MachineFunction } from './machine';

/** The odds of leaving a loop, and of a throw or a dead end, against 1 for any other way. */
const LEAVING = 1 / 15;
const FAILING = 1 / 2000;
const MOST_TRIPS = 1000;
/** Keeps a long chain of branches from rounding to nothing. */
const LEAST_FREQUENCY = 1e-6;
/** Keeps a deep nest of loops, and the costs that are summed over it, from overflowing. */
const GREATEST_FREQUENCY = 1e30;

/** Whether the block ends in a trap, or in a call that does not return. */
export function isDeadEnd({ successors, instructions }: MachineBlock): boolean {
  const last = instructions.at(-1);
  if (successors.length > 0 || last?.row.control === 'return') return false;
  return last?.row.control !== 'exit' || last.operands.length === 0;
}

/** By block id, the chance of going to each of its successors. */
export const edgeChances = cachedByControlFlow((fn: MachineFunction): readonly (readonly number[])[] => {
  const loops = loopsOf(fn);
  const chances = new Array<readonly number[]>(fn.blockIdLimit);
  const doomed = new Set<MachineBlock>();
  for (const block of dominatorsOf(fn).order.toReversed()) {
    const { successors, weights } = block;
    const pad = fn.personality && unwindsTo(block);
    const fails = (next: MachineBlock) => next === pad || doomed.has(next);
    if (successors.length > 0 ? successors.every(fails) : isDeadEnd(block)) doomed.add(block);
    const loop = loops.loopOf(block);
    const guess = (next: MachineBlock) => (fails(next) ? FAILING : loop?.contains(next) === false ? LEAVING : 1);
    const odds = successors.map((next) => (weights && !fails(next) ? weights.get(next) || FAILING : guess(next)));
    const total = odds.reduce((sum, each) => sum + each, 0);
    chances[block.id] = odds.map((each) => each / total);
  }
  return chances;
});

/** By block id, how often each runs in one call. Inner loops are solved first, after Wu and Larus. */
export const blockFrequencies = cachedByControlFlow((fn: MachineFunction): readonly number[] => {
  const tree = dominatorsOf(fn);
  const chances = edgeChances(fn);
  const frequencies = new Array<number>(fn.blockIdLimit).fill(0);
  /** By its header's id, how often a loop goes round each time that it is entered. */
  const trips = new Array<number>(fn.blockIdLimit).fill(1);

  /** Runs the first of the blocks once, and gives the chance of coming back to it. */
  const spread = (blocks: readonly MachineBlock[]): number => {
    const [first] = blocks;
    let returning = 0;
    for (const { id } of blocks) frequencies[id] = id === first.id ? 1 : 0;
    for (const block of blocks) {
      const { id, successors } = block;
      frequencies[id] = Math.min(Math.max(frequencies[id], LEAST_FREQUENCY) * trips[id], GREATEST_FREQUENCY);
      successors.forEach((next, index) => {
        const flow = frequencies[id] * chances[id][index];
        if (next === first) returning += flow;
        else if (tree.rank(next) > tree.rank(block)) frequencies[next.id] += flow;
      });
    }
    return returning;
  };
  for (const { header, blocks } of loopsOf(fn).innerToOuter)
    trips[header.id] = 1 / Math.max(1 - spread(blocks), 1 / MOST_TRIPS);
  spread(tree.order);
  return frequencies;
});
