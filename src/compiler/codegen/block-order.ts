/** The order of blocks that allocation numbers and layout starts from. */
import { dominatorsOf } from '../analysis/dominators';
import { loopsOf } from '../analysis/loops';
import { range } from '../ir/lists';
import type { MachineLoop } from './control-flow';
import { edgeChances, isDeadEnd } from './frequencies';
import type { MachineBlock, MachineFunction } from './machine';

/**
 * The reachable blocks, each after its predecessors but for back edges, with every loop in one piece and dead ends
 * last. Where there is a choice, a block is followed by a successor, the likeliest or else the first in the present order.
 */
export function loopOrder(fn: MachineFunction): MachineBlock[] {
  const tree = dominatorsOf(fn);
  const loops = loopsOf(fn);
  const places = placesOf(fn.blocks, fn);
  const waitingFor = new Array<number>(fn.blockIdLimit).fill(0);
  for (const block of tree.order) {
    for (const next of block.successors) if (tree.rank(next) > tree.rank(block)) waitingFor[next.id]++;
  }

  // A stack of ready blocks for each loop, by its header's id. The entry's id stands for the outside of all loops.
  const tops = new Array<MachineBlock | undefined>(fn.blockIdLimit);
  const beneath = new Array<MachineBlock | undefined>(fn.blockIdLimit);
  const { entry } = fn;
  tops[entry.id] = entry;
  const chances = edgeChances(fn);
  const bestLast = ({ id, successors }: MachineBlock): MachineBlock[] =>
    range(successors.length)
      .sort((a, b) => chances[id][a] - chances[id][b] || places[successors[b].id] - places[successors[a].id])
      .map((index) => successors[index]);
  const order: MachineBlock[] = [];
  const deadEnds: MachineBlock[] = [];
  for (let loop: MachineLoop | undefined; ; ) {
    const stack: number = (loop?.header ?? entry).id;
    const block = tops[stack];
    if (!block && !loop) return [...order, ...deadEnds];
    loop = block ? loops.loopOf(block) : loop?.parent;
    if (!block) continue;
    tops[stack] = beneath[block.id];
    order.push(block);
    const { successors } = block;
    for (const next of successors.length > 1 ? bestLast(block) : successors) {
      if (tree.rank(next) <= tree.rank(block) || --waitingFor[next.id] > 0) continue;
      if (isDeadEnd(next)) {
        deadEnds.push(next);
        continue;
      }
      const own = loops.loopOf(next);
      const { id } = (own?.header === next ? own.parent : own)?.header ?? entry;
      beneath[next.id] = tops[id];
      tops[id] = next;
    }
  }
}

/** By block id, the index in `blocks`. */
export function placesOf(blocks: readonly MachineBlock[], { blockIdLimit }: MachineFunction): number[] {
  const places = new Array<number>(blockIdLimit).fill(0);
  for (let place = 0; place < blocks.length; place++) places[blocks[place].id] = place;
  return places;
}
