/** Moves what a loop does not change to just before it, while there are registers to keep the results in. */

import { dominatorsOf } from '../../analysis/dominators';
import { loopsOf } from '../../analysis/loops';
import { flatMap } from '../../ir/lists';
import { blockFrequencies, type Edge, type MachineLoop, splitEdges, terminatorStart } from '../control-flow';
import { liveFlags, writesFlags } from '../effects';
import { type MachineBlock, type MachineFunction, type MachineInstruction, UNDEFINED } from '../machine';
import { FIRST_VIRTUAL, isVirtual, type Reg } from '../registers';
import type { Target } from '../target';
import type { Candidates } from './candidates';

/** Left for the values that live only within one trip. */
const TEMPORARIES = 3;

/** Gives each loop with one way in a block of its own there. Layout removes those that stay empty. */
export function addPreheaders(fn: MachineFunction, target: Target): void {
  const edges = flatMap(loopsOf(fn).innerToOuter, (loop): Edge[] => {
    const { header } = loop;
    const entries = header.predecessors.filter((block) => !loop.contains(block));
    if (entries.length !== 1 || entries[0].successors.length === 1 || header.addressName !== undefined) return [];
    return [{ to: header, index: header.predecessors.indexOf(entries[0]) }];
  });
  if (edges.length > 0) splitEdges(fn, edges, target);
}

/** Says whether anything moved. */
export function hoistInvariants(fn: MachineFunction, candidates: Candidates): boolean {
  const loops = loopsOf(fn);
  if (loops.roots.length === 0) return false;
  const hoister = new Hoister(fn, candidates);
  for (const loop of loops.innerToOuter) {
    hoister.hoist(
      loop,
      loop.blocks.filter((block) => loops.loopOf(block) === loop),
    );
  }
  return hoister.hasMoved;
}

class Hoister {
  hasMoved = false;
  private readonly frequencies: Float64Array;
  /** These two go by virtual register. A constant is what no argument, phi or load feeds. */
  private readonly homes: MachineBlock[];
  private readonly isConstant: Uint8Array;

  constructor(
    private readonly fn: MachineFunction,
    private readonly candidates: Candidates,
  ) {
    this.frequencies = blockFrequencies(fn);
    this.homes = new Array(fn.registerLimit - FIRST_VIRTUAL);
    this.isConstant = new Uint8Array(this.homes.length);
    for (const block of dominatorsOf(fn).order) {
      const isCandidate = candidates.inBlock(block);
      for (const { def } of block.phis) this.homes[def - FIRST_VIRTUAL] = block;
      block.instructions.forEach((instruction, index) => {
        this.settle(instruction, block);
        if (!isCandidate(instruction, index) || !everyInput(instruction, (number) => this.isConstant[number] === 1))
          return;
        this.isConstant[(instruction.operands[0] as Reg) - FIRST_VIRTUAL] = 1;
      });
    }
  }

  /** `blocks` are the loop's own. What inner loops gave up is in their preheaders, which are among these. */
  hoist(loop: MachineLoop, blocks: readonly MachineBlock[]): void {
    const { fn, candidates, frequencies } = this;
    const before = dominatorsOf(fn).immediateDominator(loop.header) as MachineBlock;
    const end = terminatorStart(before);
    const mayWriteFlags = !liveFlags(before.instructions.slice(end))[0];
    const isInvariant = (number: number) => !loop.contains(this.homes[number]);
    const makesCalls = blocks.some(({ instructions }) => instructions.some(({ row }) => row.control === 'call'));
    const pressure = this.pressureIn(loop, blocks, isInvariant);
    const moved: MachineInstruction[] = [];

    for (const block of blocks) {
      if (frequencies[block.id] <= frequencies[before.id]) continue;
      const isCandidate = candidates.inBlock(block);
      block.instructions = block.instructions.filter((instruction, index) => {
        if (!everyInput(instruction, isInvariant) || !isCandidate(instruction, index)) return true;
        if (instruction.row === UNDEFINED || (writesFlags(instruction) && !mayWriteFlags)) return true;
        if (makesCalls && candidates.isCheapConstant(instruction)) return true;
        const result = instruction.operands[0] as Reg;
        const { file, members } = fn.classOf(result);
        // A constant that finds no register is made or loaded again, which is no worse than leaving it here.
        if (!this.isConstant[result - FIRST_VIRTUAL]) {
          const live = pressure.get(file) ?? 0;
          if (live + TEMPORARIES > members.length && (instruction.row.cost ?? 1) <= 1) return true;
          pressure.set(file, live + 1);
        }
        this.settle(instruction, before);
        moved.push(instruction);
        return false;
      });
    }
    if (moved.length === 0) return;
    this.hasMoved = true;
    before.instructions = before.instructions.slice(0, end).concat(moved, before.instructions.slice(end));
  }

  /** By register file, how many values are live all round the loop. */
  private pressureIn(loop: MachineLoop, blocks: readonly MachineBlock[], isInvariant: (number: number) => boolean) {
    const live = new Set(loop.header.phis.map(({ def }) => def));
    const note = (reg: Reg) => isVirtual(reg) && isInvariant(reg - FIRST_VIRTUAL) && live.add(reg);
    for (const { instructions } of blocks) for (const instruction of instructions) instruction.forEachUse(note);
    const counts = new Map<string, number>();
    for (const reg of live) counts.set(this.fn.classOf(reg).file, (counts.get(this.fn.classOf(reg).file) ?? 0) + 1);
    return counts;
  }

  private settle({ row, operands }: MachineInstruction, block: MachineBlock): void {
    for (let def = 0; def < row.defCount; def++) {
      if (isVirtual(operands[def] as Reg)) this.homes[(operands[def] as Reg) - FIRST_VIRTUAL] = block;
    }
  }
}

/** `test` is given each virtual register's number. */
function everyInput(instruction: MachineInstruction, test: (number: number) => boolean): boolean {
  let holds = true;
  instruction.forEachUse((reg) => {
    holds &&= !isVirtual(reg) || test(reg - FIRST_VIRTUAL);
  });
  return holds;
}
