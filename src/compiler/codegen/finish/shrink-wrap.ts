/**
 * Sets up the stack frame only on the paths that need it, so that an early return saves and restores nothing.
 *
 *   push; test; je out; call; out: pop; ret   =>   test; je out; push; call; pop; out: ret
 *
 * It marks the blocks, and `frame` writes the code. After Chow's shrink-wrapping.
 */
import type { PassContext, PassInfo } from '../../passes/pass';
import { jumpTo, relinkPredecessors, retarget } from '../control-flow';
import { frameRegion, hasPlainFrame, usesStack } from '../frame-region';
import type { MachineBlock, MachineFunction, MachineInstruction } from '../machine';
import type { Reg } from '../registers';
import type { Target } from '../target';

export const shrinkWrapInfo: PassInfo = {
  name: 'shrink-wrap',
  description: 'Sets up the stack frame only on the paths that need it, so that an early return saves no register.',
  after: 'LLVM',
  counters: { framesMoved: 'Functions whose prologue is no longer at their entry.' },
  remarkCodes: {
    wrapped: 'Some path through the function runs no prologue and no epilogue.',
    'too-many-copies': 'The frame would have to be set up or taken down in too many places.',
  },
};

/** The prologues, and the epilogues that are not at a return. */
const MAX_BORDERS = 4;

function frameUser(fn: MachineFunction, { abi, frame }: Target, takesScalableVectors: boolean) {
  const reserved = [abi.stackPointer, ...frame.reserved(fn)];
  const isSaved = (reg: Reg) => abi.preservedBytes(reg, takesScalableVectors) > 0;
  const written = new Set(reserved);
  for (const { instructions } of fn.blocks) {
    for (const { row, operands, implicitDefs } of instructions)
      for (const reg of [...(operands.slice(0, row.defCount) as Reg[]), ...implicitDefs])
        if (isSaved(reg)) written.add(reg);
  }
  const isKept = (reg: Reg) => written.has(reg);
  return (instruction: MachineInstruction): boolean => {
    const { row, operands, implicitUses, implicitDefs } = instruction;
    return (
      usesStack(instruction) ||
      row.reads.some((read) => isKept(instruction.registerAt(read))) ||
      [...(operands.slice(0, row.defCount) as Reg[]), ...implicitUses, ...implicitDefs].some(isKept)
    );
  };
}

export function shrinkWrap(
  fn: MachineFunction,
  target: Target,
  takesScalableVectors: boolean,
  { remarks, count }: PassContext,
): void {
  if (fn.blocks.length === 1 || !hasPlainFrame(fn) || fn.entry.instructions.some(usesStack)) return;
  const region = frameRegion(fn, frameUser(fn, target, takesScalableVectors));
  if (!region) return;
  const crossesTo = (block: MachineBlock) =>
    block.predecessors.filter((from) => region.has(from) !== region.has(block));
  const borders = fn.blocks.filter((block) => crossesTo(block).length > 0);
  const branch = crossesTo(borders.find((block) => region.has(block)) as MachineBlock)[0].instructions.at(-1);
  if (!branch) return;
  if (borders.length > MAX_BORDERS) {
    const message = `The frame is set up on entry, since moving it would take ${borders.length} prologues and epilogues.`;
    remarks.missed(branch, 'too-many-copies', message);
    return;
  }

  const gates = new Map<MachineBlock, MachineBlock>();
  for (const block of fn.blocks) if (!region.has(block)) block.frame = 'absent';
  for (const block of borders) {
    const gate = fn.newBlock(region.has(block) ? 'prologue' : 'epilogue');
    gate.frame = region.has(block) ? 'built' : 'dropped';
    gate.instructions = [jumpTo(block, target, block.instructions.at(0))];
    gate.successors = [block];
    for (const from of crossesTo(block)) retarget(from, (next) => (next === block ? gate : next));
    gates.set(block, gate);
  }
  fn.blocks = fn.blocks.flatMap((block) => [gates.get(block) ?? [], block].flat());
  relinkPredecessors(fn);
  count('framesMoved');
  remarks.applied(branch, 'wrapped', 'The frame is set up after this branch, on the way that needs it.');
}
