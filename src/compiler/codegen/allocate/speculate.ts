import { endsBlock, invokeIn } from '../control-flow';
import { type MachineBlock, MachineInstruction } from '../machine';
import type { Liveness } from './model';
import type { Move } from './moves';
import type { Schedule, Step } from './schedule';

/** More would cost the other path more than a jump costs this one. */
const MAX_MOVES = 2;

/**
 * A few copies on a critical edge go before the branch, where they need no block and no jump, if they overwrite
 * nothing that is live there. Those on the way out of a loop stay outside it.
 */
export function speculateEdgeMoves({ steps, edges }: Schedule, { spanOf, occupancy }: Liveness): Schedule {
  const changed = new Map<MachineBlock, readonly Step[]>();
  const left = edges.filter(({ to, index, moves }) => {
    const { block, loop, to: end } = spanOf[to.predecessors[index].id];
    const isHarmless = (move: Move) =>
      typeof move.from === 'number' &&
      typeof move.to === 'number' &&
      !move.registers.span &&
      !occupancy.firstIn(move.to, end - 2, end);
    const isCritical = block.successors.length === 2 && to.predecessors.length > 1;
    if (!isCritical || moves.length > MAX_MOVES || changed.has(block) || loop?.contains(to) === false) return true;
    if (!moves.every(isHarmless) || invokeIn(block)) return true;

    const own = steps.get(block) as readonly Step[];
    const branch = own.findIndex((step) => step instanceof MachineInstruction && endsBlock(step));
    // A branch that sets a register may be setting one of the sources.
    if (own.slice(branch).some((step) => step instanceof MachineInstruction && step.row.defCount > 0)) return true;
    changed.set(block, own.slice(0, branch).concat(moves, own.slice(branch)));
    return false;
  });
  return { steps: changed.size === 0 ? steps : new Map([...steps, ...changed]), edges: left };
}
