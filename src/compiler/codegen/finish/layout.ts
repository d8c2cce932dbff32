/** Orders the blocks, with the rare ones last, and lets each fall through to the next where it can. */

import { loopsOf } from '../../analysis/loops';
import { isRare } from '../../ir/branch-weights';
import { keep } from '../../ir/lists';
import { loopOrder, placesOf } from '../block-order';
import { hasCall, labelOf, type MachineLoop, relinkPredecessors, retarget, unwindsTo } from '../control-flow';
import { blockFrequencies, edgeChances } from '../frequencies';
import type { MachineBlock, MachineFunction, MachineInstruction } from '../machine';
import type { Target } from '../target';
import { duplicateTail } from './duplicate-tails';
import { invertBranch, relaxBranches } from './relax';

export function layOutBlocks(fn: MachineFunction, target: Target): void {
  threadJumps(fn);
  if (target.objectFormat) {
    fn.blocks = loopOrder(fn);
    return;
  }
  const rarities = raritiesOf(fn);
  const order = loopOrder(fn).sort((a, b) => rarities[a.id] - rarities[b.id]);
  const places = placesOf(order, fn);
  const frequencies = blockFrequencies(fn);
  // Rotating a loop moves the loops inside it, so those are done by then. Its own header has not moved yet.
  for (const loop of loopsOf(fn).innerToOuter) {
    const { header, blocks, children } = loop;
    const usual = blocks.filter(({ id }) => rarities[id] === rarities[header.id]);
    const top = rotate(loop, order, places[header.id], usual.length);
    if (children.length === 0 && rarities[header.id] === 0 && !usual.some(hasCall))
      Object.assign(top, target.syntax.placeLoop?.(usual));
  }
  fn.blocks = order;

  const finalPlaces = placesOf(order, fn);
  for (const [place, block] of order.entries()) {
    const tail = fallThrough(block, order.at(place + 1), frequencies, target);
    if (!tail) continue;
    // A block further down has not been changed yet, and still ends in a jump.
    const isLatch =
      finalPlaces[tail.id] > place &&
      rarities[block.id] === 0 &&
      tail.frame === block.frame &&
      tail.successors.length === 2 &&
      branchBeforeJump(tail) !== undefined &&
      tail.successors.some(({ id }) => finalPlaces[id] <= place);
    if (duplicateTail(block, tail, isLatch)) fallThrough(block, order.at(place + 1), frequencies, target);
  }
  relinkPredecessors(fn);
  fn.blocks = order.filter(
    (block, place) => place === 0 || block.predecessors.length > 0 || block.addressName !== undefined,
  );
  relaxBranches(fn, target);
}

/** By block id, the fewest rare edges on a way to it. Throws are among them, and so are the ways into dead ends. */
function raritiesOf(fn: MachineFunction): number[] {
  const chances = edgeChances(fn);
  const frequencies = blockFrequencies(fn);
  const loops = loopsOf(fn);
  const rarities = new Array<number>(fn.blockIdLimit).fill(-1);
  for (let rarity = 0, pending = [fn.entry]; pending.length > 0; rarity++) {
    const rarer: MachineBlock[] = [];
    for (let block = pending.pop(); block; block = pending.pop()) {
      const { id, successors } = block;
      if (rarities[id] >= 0) continue;
      rarities[id] = rarity;
      const greatest = chances[id].reduce((a, b) => Math.max(a, b), 0);
      const loop = loops.loopOf(block);
      for (const [index, next] of successors.entries()) {
        // However long a loop runs, the way on from its own test is as usual as the way in.
        const endsLoop = block.weights && loop?.latches.includes(block) && frequencies[next.id] > 0.5;
        (isRare(chances[id][index], greatest) && !endsLoop ? rarer : pending).push(next);
      }
    }
    pending = rarer;
  }
  return rarities;
}

/** Sends branches past the blocks that only jump on. */
function threadJumps(fn: MachineFunction): void {
  const forwards = new Array<MachineBlock | undefined>(fn.blockIdLimit);
  const destination = (block: MachineBlock): MachineBlock => {
    let end = block;
    for (let next = forwards[end.id]; next; next = forwards[end.id]) end = next;
    for (let step = block; step !== end; ) {
      const next = forwards[step.id] as MachineBlock;
      forwards[step.id] = end;
      step = next;
    }
    return end;
  };
  for (const block of fn.blocks) {
    const { instructions, successors, addressName } = block;
    const onlyJumps = instructions.length === 1 && instructions[0].row.control === 'jump';
    if (!onlyJumps || block === fn.entry || addressName !== undefined) continue;
    // One block of an endless empty loop must stay.
    if (destination(successors[0]) !== block) forwards[block.id] = successors[0];
  }
  const isBypassed = ({ id }: MachineBlock): boolean => forwards[id] !== undefined;
  if (!fn.blocks.some(isBypassed)) return;
  keep(fn.blocks, (block) => !isBypassed(block));
  for (const block of fn.blocks) if (block.successors.some(isBypassed)) retarget(block, destination);
  relinkPredecessors(fn);
}

/**
 * If a loop ends by jumping back, the blocks after its last exit move to its top. Then they fall into the header, and
 * the exit test is the loop's only branch. Gives the block that is now on top.
 */
function rotate(loop: MachineLoop, order: MachineBlock[], start: number, length: number): MachineBlock {
  const blocks = order.slice(start, start + length);
  const bottom = blocks[blocks.length - 1];
  if (bottom.successors.length !== 1 || bottom.successors[0] !== loop.header) return blocks[0];
  const lastExit = blocks.findLastIndex((block) => block.successors.some((next) => !loop.contains(next)));
  if (lastExit < 0 || loop.children.some((child) => child.contains(blocks[lastExit]))) return blocks[0];
  for (const [index, block] of blocks.entries()) {
    order[start + ((index + blocks.length - lastExit - 1) % blocks.length)] = block;
  }
  return order[start];
}

/** Gives the target of the block's jump, if that stays and is its only way on. */
function fallThrough(
  block: MachineBlock,
  next: MachineBlock | undefined,
  frequencies: readonly number[],
  target: Target,
): MachineBlock | undefined {
  const { instructions } = block;
  const jump = instructions.at(-1);
  if (jump?.row.control !== 'jump') return undefined;
  let otherwise = labelOf(jump) as MachineBlock;

  let branch = branchBeforeJump(block);
  for (
    ;
    branch?.row.defCount === 0 && !branch.row.inline && labelOf(branch) === otherwise;
    branch = branchBeforeJump(block)
  )
    instructions.splice(-2, 1);
  const taken = branch && labelOf(branch);
  if (branch && taken && otherwise !== next && (taken === next || frequencies[otherwise.id] > frequencies[taken.id])) {
    const inverse = invertBranch(branch, otherwise, target);
    if (inverse) {
      instructions[instructions.length - 2] = inverse;
      otherwise = taken;
      jump.operands[0] = taken;
    }
  }

  const pad = unwindsTo(block);
  if (otherwise === next) instructions.pop();
  else if (pad) {
    // An invoke that never returns needs no jump.
    if (otherwise.instructions.length > 0 || otherwise.successors.length > 0) return undefined;
    instructions.pop();
    block.successors = [pad];
  } else if (!branch) return otherwise;
  return undefined;
}

function branchBeforeJump({ instructions }: MachineBlock): MachineInstruction | undefined {
  const branch = instructions.at(-2);
  return branch?.row.control === 'branch' ? branch : undefined;
}
