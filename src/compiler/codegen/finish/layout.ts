/** Orders the blocks, and lets each fall through to the next where it can. */
import { loopsOf } from '../../analysis/loops';
import { blockFrequencies, labelOf, loopOrder, type MachineLoop, relinkPredecessors, retarget } from '../control-flow';
import { type MachineBlock, type MachineFunction, MachineInstruction } from '../machine';
import type { Target } from '../target';
import { invertBranch, relaxBranches } from './relax';

export function layOutBlocks(fn: MachineFunction, target: Target): void {
  threadJumps(fn);
  const order = loopOrder(fn);
  const places = new Int32Array(fn.blockIdLimit);
  for (const [place, block] of order.entries()) places[block.id] = place;
  // Rotating a loop moves the loops inside it, so those are done by then. Its own header has not moved yet.
  for (const loop of loopsOf(fn).innerToOuter) {
    const top = rotate(loop, order, places[loop.header.id]);
    if (loop.children.length === 0) top.align = target.syntax.loopAlign;
  }
  fn.blocks = order;

  const frequencies = blockFrequencies(fn);
  for (const [place, block] of order.entries()) fallThrough(block, order[place + 1], frequencies, target);
  relinkPredecessors(fn);
  fn.blocks = order.filter(
    (block, place) => place === 0 || block.predecessors.length > 0 || block.addressName !== undefined,
  );
  relaxBranches(fn, target);
}

/** Sends branches past the blocks that only jump on. */
function threadJumps(fn: MachineFunction): void {
  const forwards = new Map<MachineBlock, MachineBlock>();
  const destination = (block: MachineBlock): MachineBlock => {
    let end = block;
    for (let next = forwards.get(end); next; next = forwards.get(end)) end = next;
    for (let step = block; step !== end; ) {
      const next = forwards.get(step) as MachineBlock;
      forwards.set(step, end);
      step = next;
    }
    return end;
  };
  for (const block of fn.blocks) {
    const { instructions, successors, addressName } = block;
    const onlyJumps = instructions.length === 1 && instructions[0].row.control === 'jump';
    if (!onlyJumps || block === fn.entry || addressName !== undefined) continue;
    // One block of an endless empty loop must stay.
    if (destination(successors[0]) !== block) forwards.set(block, successors[0]);
  }
  if (forwards.size === 0) return;

  fn.blocks = fn.blocks.filter((block) => !forwards.has(block));
  for (const block of fn.blocks) retarget(block, destination);
  relinkPredecessors(fn);
}

/**
 * If a loop ends by jumping back, the blocks after its last exit move to its top. Then they fall into the header, and
 * the exit test is the loop's only branch. Gives the block that is now on top.
 */
function rotate(loop: MachineLoop, order: MachineBlock[], start: number): MachineBlock {
  const blocks = order.slice(start, start + loop.blocks.length);
  const bottom = blocks[blocks.length - 1];
  if (bottom.successors.length !== 1 || bottom.successors[0] !== loop.header) return blocks[0];
  const lastExit = blocks.findLastIndex((block) => block.successors.some((next) => !loop.contains(next)));
  if (lastExit < 0 || loop.children.some((child) => child.contains(blocks[lastExit]))) return blocks[0];
  for (const [index, block] of blocks.entries()) {
    order[start + ((index + blocks.length - lastExit - 1) % blocks.length)] = block;
  }
  return order[start];
}

function fallThrough(block: MachineBlock, next: MachineBlock | undefined, frequencies: Float64Array, target: Target) {
  const { instructions } = block;
  const jump = instructions.at(-1);
  if (jump?.row.control !== 'jump') return;
  let otherwise = labelOf(jump) as MachineBlock;

  const lastBranch = () => (instructions.at(-2)?.row.control === 'branch' ? instructions.at(-2) : undefined);
  for (let branch = lastBranch(); branch?.row.defCount === 0 && labelOf(branch) === otherwise; branch = lastBranch()) {
    instructions.splice(-2, 1);
  }
  const branch = lastBranch();
  const taken = branch && labelOf(branch);
  if (taken && otherwise !== next && (taken === next || frequencies[otherwise.id] > frequencies[taken.id])) {
    const inverse = invertBranch(branch, otherwise, target);
    if (inverse) {
      instructions[instructions.length - 2] = inverse;
      otherwise = taken;
      jump.operands[0] = taken;
    }
  }

  if (otherwise === next) instructions.pop();
  else if (!branch) returnDirectly(block, otherwise);
}

/** A jump to a lone return becomes the return. */
function returnDirectly(block: MachineBlock, destination: MachineBlock): void {
  const [only] = destination.instructions;
  if (only?.row.control !== 'return') return;
  const copy = new MachineInstruction(only.row, only.operands, only.origin);
  copy.implicitUses = only.implicitUses;
  block.instructions[block.instructions.length - 1] = copy;
  block.successors = [];
}
