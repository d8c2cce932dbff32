/** The part of a function that needs its stack frame, where some path through it needs none. */
import { dominatorsOf } from '../analysis/dominators';
import { isLandingPad } from './control-flow';
import { leavesFunction, slotOperand } from './finish/frame';
import { edgeChances } from './frequencies';
import type { MachineBlock, MachineFunction, MachineInstruction } from './machine';

/** A path that is rarer than this is not worth a copy of the prologue. */
const LEAST_CHANCE = 0.1;

/** What needs a frame whichever registers it gets. */
export const usesStack = (instruction: MachineInstruction): boolean =>
  instruction.row.control === 'call' || instruction.row.inline !== undefined || slotOperand(instruction) >= 0;

/** These frames take scratch registers or loops to set up, or must be there from the start. */
export function hasPlainFrame(fn: MachineFunction): boolean {
  const { probeInterval, distrustsAlignment } = fn.requests;
  return (
    !fn.needsTable &&
    !fn.hasDynamicAllocas &&
    !fn.isOverAligned &&
    !fn.callsReturnsTwice &&
    !probeInterval &&
    !distrustsAlignment
  );
}

function closure(start: readonly MachineBlock[], way: 'successors' | 'predecessors'): Set<MachineBlock> {
  const reached = new Set(start);
  for (const block of reached) for (const next of block[way]) reached.add(next);
  return reached;
}

/** Once the address of a slot is in a register, any later access to memory may be to that slot. */
function indirectUsers(fn: MachineFunction): MachineBlock[] {
  const takesAddress = (instruction: MachineInstruction) => !instruction.row.effect && slotOperand(instruction) >= 0;
  const takers = fn.blocks.filter(({ instructions }) => instructions.some(takesAddress));
  return [...closure(takers, 'successors')].filter(({ instructions }) =>
    instructions.some(({ row }) => row.effect && !row.control),
  );
}

/** The chance that a call returns without entering `region`. Each loop counts as running once. */
function chanceOfAvoiding(fn: MachineFunction, region: ReadonlySet<MachineBlock>): number {
  const tree = dominatorsOf(fn);
  const chances = edgeChances(fn);
  const arriving = new Array<number>(fn.blockIdLimit).fill(0);
  arriving[fn.entry.id] = 1;
  let avoiding = 0;
  for (const block of tree.order) {
    const { id, successors, instructions } = block;
    if (region.has(block)) continue;
    if (instructions.some(leavesFunction)) avoiding += arriving[id];
    const onward = successors.map((next, index) => (tree.rank(next) > tree.rank(block) ? chances[id][index] : 0));
    const total = onward.reduce((sum, chance) => sum + chance, 0) || 1;
    for (const [index, next] of successors.entries()) arriving[next.id] += (arriving[id] * onward[index]) / total;
  }
  return avoiding;
}

/**
 * The blocks that `needsFrame` holds of, and those between them, so that no path enters the region twice. Undefined
 * if there are none, or if too few calls would pass it by.
 */
export function frameRegion(
  fn: MachineFunction,
  needsFrame: (instruction: MachineInstruction) => boolean,
): Set<MachineBlock> | undefined {
  if (fn.entry.instructions.some(needsFrame) || fn.blocks.some(({ addressName }) => addressName !== undefined))
    return undefined;
  const needy = fn.blocks.filter(
    (block) => block.instructions.some(needsFrame) || (fn.personality && isLandingPad(block)),
  );
  if (needy.length === 0) return undefined;
  needy.push(...indirectUsers(fn));
  const before = closure(needy, 'predecessors');
  const region = new Set([...closure(needy, 'successors')].filter((block) => before.has(block)));

  // Growing it where that costs no path anything makes for fewer prologues and epilogues.
  const { order } = dominatorsOf(fn);
  const isWithin = (blocks: readonly MachineBlock[]) => blocks.length > 0 && blocks.every((each) => region.has(each));
  for (const block of order.toReversed()) if (isWithin(block.successors)) region.add(block);
  for (const block of order) if (isWithin(block.predecessors)) region.add(block);
  return chanceOfAvoiding(fn, region) >= LEAST_CHANCE ? region : undefined;
}
