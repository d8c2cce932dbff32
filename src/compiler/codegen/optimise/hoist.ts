/** Moves what a loop does not change to just before it, while there are registers to keep the results in. */

import { dominatorsOf } from '../../analysis/dominators';
import { loopsOf } from '../../analysis/loops';
import { type Edge, hasCall, type MachineLoop, splitEdges, takesCodeOnEdges, terminatorStart } from '../control-flow';
import { liveFlags } from '../effects';
import { blockFrequencies } from '../frequencies';
import { type MachineBlock, type MachineFunction, type MachineInstruction, UNDEFINED } from '../machine';
import { FIRST_VIRTUAL, isVirtual, type Reg } from '../registers';
import type { Target } from '../target';
import type { Processor } from '../timing/processor';
import type { Candidates } from './candidates';

/** Left for the values that live only within one trip. */
const TEMPORARIES = 3;

/** Gives each loop with one way in a block of its own there. Layout removes those that stay empty. */
export function addPreheaders(fn: MachineFunction, target: Target): void {
  const edges: Edge[] = [];
  for (const loop of loopsOf(fn).innerToOuter) {
    const { header, soleEntry } = loop;
    if (!soleEntry || soleEntry.successors.length === 1 || !takesCodeOnEdges(header)) continue;
    edges.push({ to: header, index: header.predecessors.indexOf(soleEntry) });
  }
  if (edges.length > 0) splitEdges(fn, edges, target);
}

/** Says whether anything moved. */
export function hoistInvariants(fn: MachineFunction, candidates: Candidates, processor: Processor): boolean {
  const loops = loopsOf(fn);
  if (loops.roots.length === 0) return false;
  const hoister = new Hoister(fn, candidates, processor);
  for (const loop of loops.innerToOuter) {
    hoister.hoist(
      loop,
      loop.children.length === 0 ? loop.blocks : loop.blocks.filter((block) => loops.loopOf(block) === loop),
    );
  }
  return hoister.hasMoved;
}

class Hoister {
  hasMoved = false;
  private readonly frequencies: readonly number[];
  /** These two go by virtual register. A constant is what no argument, phi or load feeds. */
  private readonly homes: MachineBlock[];
  private readonly isConstant: number[];

  constructor(
    private readonly fn: MachineFunction,
    private readonly candidates: Candidates,
    private readonly processor: Processor,
  ) {
    this.frequencies = blockFrequencies(fn);
    this.homes = new Array(fn.registerCount);
    this.isConstant = new Array<number>(fn.registerCount).fill(0);
    for (const block of dominatorsOf(fn).order) {
      for (const { def } of block.phis) this.homes[def - FIRST_VIRTUAL] = block;
      for (const instruction of block.instructions) {
        this.settle(instruction, block);
        if (candidates.has(instruction) && this.readsOnlyConstants(instruction)) {
          this.isConstant[(instruction.operands[0] as Reg) - FIRST_VIRTUAL] = 1;
        }
      }
    }
  }

  /** `blocks` are the loop's own. What inner loops gave up is in their preheaders, which are among these. */
  hoist(loop: MachineLoop, blocks: readonly MachineBlock[]): void {
    const { fn, candidates, frequencies } = this;
    const before = dominatorsOf(fn).immediateDominator(loop.header) as MachineBlock;
    const end = terminatorStart(before);
    const mayWriteFlags = !liveFlags(before.instructions)[end];
    const makesCalls = blocks.some(hasCall);
    const pressure = this.pressureIn(loop, blocks);
    const moved: MachineInstruction[] = [];

    for (const { id, instructions } of blocks) {
      if (frequencies[id] <= frequencies[before.id]) continue;
      let kept = 0;
      for (const instruction of instructions) {
        const { row } = instruction;
        const moves =
          candidates.has(instruction) &&
          this.isInvariant(instruction, loop) &&
          row !== UNDEFINED &&
          (mayWriteFlags || !row.writesFlags) &&
          !(makesCalls && candidates.isCheapConstant(instruction)) &&
          this.claimRegister(instruction, pressure);
        if (moves) {
          this.settle(instruction, before);
          moved.push(instruction);
        } else instructions[kept++] = instruction;
      }
      instructions.length = kept;
    }
    if (moved.length === 0) return;
    this.hasMoved = true;
    before.instructions = [...before.instructions.slice(0, end), ...moved, ...before.instructions.slice(end)];
  }

  private claimRegister({ row, operands }: MachineInstruction, pressure: Map<string, number>): boolean {
    const result = operands[0] as Reg;
    // A constant that finds no register is made or loaded again, which is no worse than leaving it in the loop.
    if (this.isConstant[result - FIRST_VIRTUAL]) return true;
    const { file, members } = this.fn.classOf(result);
    const live = pressure.get(file) ?? 0;
    // A value that is confined to one register has had that set aside for it.
    if (members.length > 1 && live + TEMPORARIES > members.length && this.processor.costOf(row) <= 1) return false;
    pressure.set(file, live + 1);
    return true;
  }

  /** By register file, how many values are live all round the loop. */
  private pressureIn(loop: MachineLoop, blocks: readonly MachineBlock[]): Map<string, number> {
    const live = new Set<Reg>();
    for (const { def } of loop.header.phis) live.add(def);
    for (const { instructions } of blocks) {
      for (const instruction of instructions) {
        for (const read of instruction.row.reads) {
          const reg = instruction.registerAt(read);
          if (isVirtual(reg) && !loop.contains(this.homes[reg - FIRST_VIRTUAL])) live.add(reg);
        }
      }
    }
    const counts = new Map<string, number>();
    for (const reg of live) {
      const { file } = this.fn.classOf(reg);
      counts.set(file, (counts.get(file) ?? 0) + 1);
    }
    return counts;
  }

  private isInvariant(instruction: MachineInstruction, loop: MachineLoop): boolean {
    for (const read of instruction.row.reads) {
      const reg = instruction.registerAt(read);
      if (isVirtual(reg) && loop.contains(this.homes[reg - FIRST_VIRTUAL])) return false;
    }
    return true;
  }

  private readsOnlyConstants(instruction: MachineInstruction): boolean {
    for (const read of instruction.row.reads) {
      const reg = instruction.registerAt(read);
      if (isVirtual(reg) && !this.isConstant[reg - FIRST_VIRTUAL]) return false;
    }
    return true;
  }

  private settle({ row, operands }: MachineInstruction, block: MachineBlock): void {
    for (let def = 0; def < row.defCount; def++) {
      if (isVirtual(operands[def] as Reg)) this.homes[(operands[def] as Reg) - FIRST_VIRTUAL] = block;
    }
  }
}
