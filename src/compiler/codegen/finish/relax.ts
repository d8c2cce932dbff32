/** Replaces each conditional branch whose label is out of its reach by a short one and a jump. */
import { jumpTo, labelOf, relinkPredecessors } from '../control-flow';
import type { MachineBlock, MachineFunction, MachineInstruction } from '../machine';
import type { Target } from '../target';

/** Only machines whose instructions are all this long have branches of limited reach. */
const INSTRUCTION_BYTES = 4;

const sizeOf = ({ row }: MachineInstruction): number => row.inline?.bytes ?? row.lineCount * INSTRUCTION_BYTES;

export function invertBranch(branch: MachineInstruction, to: MachineBlock, target: Target) {
  const inverse = target.branches.invert(branch, to);
  if (inverse) {
    inverse.id = branch.id;
    inverse.origin = branch.origin;
  }
  return inverse;
}

export function relaxBranches(fn: MachineFunction, target: Target): void {
  if (!mayHaveFarBranch(fn)) return;
  for (let far = farBranches(fn); far.size > 0; far = farBranches(fn)) {
    fn.blocks = fn.blocks.flatMap((block, place) => relaxBlock(fn, block, fn.blocks[place + 1], far, target));
    relinkPredecessors(fn);
  }
}

function mayHaveFarBranch({ blocks }: MachineFunction): boolean {
  let size = 0;
  let leastReach = Number.POSITIVE_INFINITY;
  for (const { align, instructions } of blocks) {
    size += 1 << align;
    for (const instruction of instructions) {
      size += sizeOf(instruction);
      leastReach = Math.min(leastReach, instruction.row.reach ?? leastReach);
    }
  }
  return 2 * size >= leastReach;
}

/** Counts the most padding that each alignment can take. */
function farBranches(fn: MachineFunction): Set<MachineInstruction> {
  const starts = new Int32Array(fn.blockIdLimit);
  const limited: { branch: MachineInstruction; offset: number }[] = [];
  let offset = 0;
  for (const { id, align, instructions } of fn.blocks) {
    if (align > 0) offset += 2 ** align;
    starts[id] = offset;
    for (const instruction of instructions) {
      offset += sizeOf(instruction);
      if (instruction.row.reach && instruction.row.control === 'branch') limited.push({ branch: instruction, offset });
    }
  }
  const isFar = ({ branch, offset }: (typeof limited)[number]) =>
    Math.abs(starts[(labelOf(branch) as MachineBlock).id] - offset) + sizeOf(branch) >= (branch.row.reach as number);
  return new Set(limited.filter(isFar).map(({ branch }) => branch));
}

/** Gives the blocks that take its place. Only its last far branch is mended; the next round sees to the others. */
function relaxBlock(
  fn: MachineFunction,
  block: MachineBlock,
  next: MachineBlock | undefined,
  far: ReadonlySet<MachineInstruction>,
  target: Target,
): MachineBlock[] {
  const index = block.instructions.findLastIndex((instruction) => far.has(instruction));
  if (index < 0) return [block];
  const [branch, ...after] = block.instructions.splice(index);
  const destination = labelOf(branch) as MachineBlock;
  const labelsIn = (code: readonly MachineInstruction[]) => code.flatMap((instruction) => labelOf(instruction) ?? []);

  const detour = fn.newBlock('');
  detour.instructions = [jumpTo(destination, target, branch)];
  detour.successors = [destination];
  const rest = fn.newBlock('');
  rest.instructions = after;
  rest.successors = [...new Set(labelsIn(after).concat(next && after.at(-1)?.row.control !== 'jump' ? next : []))];

  const inverse = invertBranch(branch, rest, target);
  if (inverse) block.instructions.push(inverse);
  else {
    branch.operands[branch.operands.indexOf(destination)] = detour;
    block.instructions.push(branch, jumpTo(rest, target, branch));
  }
  block.successors = [...new Set(labelsIn(block.instructions).concat(detour))];
  return [block, detour, rest];
}
