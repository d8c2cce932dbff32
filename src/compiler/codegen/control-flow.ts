/** Queries and edits of machine code's control flow. */

import { dominatorsOf } from '../analysis/dominators';
import { type Loop, loopsOf } from '../analysis/loops';
import { flatMap } from '../ir/lists';
import {
  type MachineBlock,
  type MachineFunction,
  MachineInstruction,
  type Operand,
  symbolOf,
  type TableSymbol,
} from './machine';
import type { Target } from './target';

export type MachineLoop = Loop<MachineBlock>;

export function endsBlock({ row }: MachineInstruction): boolean {
  return row.control !== undefined && row.control !== 'call';
}

/** The index of the first of the branches that end the block, or its length if there is none. */
export function terminatorStart({ instructions }: MachineBlock): number {
  let start = instructions.length;
  while (start > 0 && endsBlock(instructions[start - 1])) start--;
  return start;
}

export function isLabel(operand: Operand): operand is MachineBlock {
  return typeof operand === 'object' && operand.kind === 'label';
}

export function labelOf(instruction: MachineInstruction): MachineBlock | undefined {
  return instruction.operands.find(isLabel);
}

export function jumpTo(block: MachineBlock, target: Target, from: MachineInstruction | undefined): MachineInstruction {
  return new MachineInstruction(target.branches.jump, [block], from?.origin);
}

/** Sends the block's branches, jump tables and successors elsewhere. Predecessors are the caller's to mend. */
export function retarget(block: MachineBlock, replace: (successor: MachineBlock) => MachineBlock): void {
  const isIndirect = block.instructions.at(-1)?.row.control === 'indirect';
  const tables = new Set<TableSymbol>();
  for (const { operands } of block.instructions.slice(isIndirect ? 0 : terminatorStart(block))) {
    operands.forEach((operand, index) => {
      const symbol = symbolOf(operand);
      if (symbol?.kind === 'table') tables.add(symbol);
      else if (isLabel(operand)) operands[index] = replace(operand);
    });
  }
  for (const { targets } of tables) for (const [index, old] of targets.entries()) targets[index] = replace(old);
  block.successors = [...new Set(block.successors.map(replace))];
}

/** For code without phis, whose blocks' predecessors may be in any order. */
export function relinkPredecessors(fn: MachineFunction): void {
  for (const block of fn.blocks) block.predecessors = [];
  for (const block of fn.blocks) for (const successor of block.successors) successor.predecessors.push(block);
  fn.controlFlowRevision++;
}

/** The edge into `to` from its predecessor number `index`. */
export interface Edge {
  readonly to: MachineBlock;
  readonly index: number;
}

/** Puts a new block, with just a jump, on each edge. */
export function splitEdges(fn: MachineFunction, edges: readonly Edge[], target: Target): MachineBlock[] {
  const detours = new Map<MachineBlock, Map<MachineBlock, MachineBlock>>();
  const added = edges.map(({ to, index }) => {
    const from = to.predecessors[index];
    const middle = fn.newBlock('');
    middle.instructions = [jumpTo(to, target, from.instructions.at(-1))];
    middle.predecessors = [from];
    middle.successors = [to];
    to.predecessors[index] = middle;
    if (to.addressName !== undefined && jumpsToAddress(from)) {
      if (to.predecessors.some(jumpsToAddress))
        throw new Error('An edge from one of several indirectbr cannot be split');
      middle.addressName = to.addressName;
      to.addressName = undefined;
    }
    detours.set(from, (detours.get(from) ?? new Map()).set(to, middle));
    return middle;
  });
  for (const [from, own] of detours) retarget(from, (successor) => own.get(successor) ?? successor);
  fn.blocks = flatMap(fn.blocks, (block) => [block].concat(Array.from(detours.get(block)?.values() ?? [])));
  return added;
}

/** Whether the block ends in an `indirectbr`, whose targets cannot be changed. */
function jumpsToAddress({ instructions }: MachineBlock): boolean {
  const hasTable = ({ operands }: MachineInstruction) =>
    operands.some((operand) => symbolOf(operand)?.kind === 'table');
  return instructions.at(-1)?.row.control === 'indirect' && !instructions.some(hasTable);
}

/** A block that goes but has its address taken hands its name to `MachineFunction.strayAddressNames`. */
export function removeUnreachableBlocks(fn: MachineFunction): void {
  const tree = dominatorsOf(fn);
  if (tree.order.length === fn.blocks.length) return;
  for (const block of fn.blocks) {
    const isKept = block.predecessors.map((predecessor) => tree.isReachable(predecessor));
    block.predecessors = block.predecessors.filter((_, index) => isKept[index]);
    for (const phi of block.phis) phi.sources = phi.sources.filter((_, index) => isKept[index]);
    if (!tree.isReachable(block) && block.addressName !== undefined) fn.strayAddressNames.push(block.addressName);
  }
  fn.blocks = fn.blocks.filter((block) => tree.isReachable(block));
  fn.controlFlowRevision++;
}

/** Whether the block ends in a trap, or in a call that does not return. */
function isDeadEnd({ successors, instructions }: MachineBlock): boolean {
  const last = instructions.at(-1);
  if (successors.length > 0 || last?.row.control === 'return') return false;
  return last?.row.control !== 'exit' || last.operands.length === 0;
}

/**
 * The reachable blocks, each after its predecessors but for back edges, with every loop in one piece and dead ends
 * last. Where there is a choice, a block is followed by a successor, and the present order decides which.
 */
export function loopOrder(fn: MachineFunction): MachineBlock[] {
  const tree = dominatorsOf(fn);
  const loops = loopsOf(fn);
  const places = new Int32Array(fn.blockIdLimit);
  const waitingFor = new Int32Array(fn.blockIdLimit);
  const forward = (block: MachineBlock) => block.successors.filter((next) => tree.rank(next) > tree.rank(block));
  for (const [place, block] of fn.blocks.entries()) places[block.id] = place;
  for (const block of tree.order) for (const next of forward(block)) waitingFor[next.id]++;

  const ready = new Map<MachineLoop | undefined, MachineBlock[]>(loops.innerToOuter.map((loop) => [loop, []]));
  ready.set(undefined, [fn.entry]);
  const order: MachineBlock[] = [];
  const deadEnds: MachineBlock[] = [];
  for (let loop: MachineLoop | undefined; ; ) {
    const block = ready.get(loop)?.pop();
    if (!block && !loop) return order.concat(deadEnds);
    loop = block ? loops.loopOf(block) : loop?.parent;
    if (!block) continue;
    order.push(block);
    for (const next of forward(block).sort((a, b) => places[b.id] - places[a.id])) {
      if (--waitingFor[next.id] > 0) continue;
      const own = loops.loopOf(next);
      if (isDeadEnd(next)) deadEnds.push(next);
      else ready.get(own?.header === next ? own.parent : own)?.push(next);
    }
  }
}

const TRIPS_PER_LOOP = 10;
/** Keeps a long chain of branches from rounding to nothing. */
const LEAST_FREQUENCY = 1e-6;

/** By block id, a guess at how often each runs in one call: loops go round ten times, and other branches are even. */
export function blockFrequencies(fn: MachineFunction): Float64Array {
  const tree = dominatorsOf(fn);
  const loops = loopsOf(fn);
  const frequencies = new Float64Array(fn.blockIdLimit);
  frequencies[fn.entry.id] = 1;
  for (const block of tree.order) {
    const loop = loops.loopOf(block);
    const frequency = Math.max(frequencies[block.id], LEAST_FREQUENCY) * (loop?.header === block ? TRIPS_PER_LOOP : 1);
    frequencies[block.id] = frequency;
    const odds = block.successors.map((next) => {
      if (isDeadEnd(next)) return 0.001;
      return loop && !loop.contains(next) ? 1 / (TRIPS_PER_LOOP - 1) : 1;
    });
    const total = odds.reduce((sum, share) => sum + share, 0);
    block.successors.forEach((next, index) => {
      if (tree.rank(next) > tree.rank(block)) frequencies[next.id] += (frequency * odds[index]) / total;
    });
  }
  return frequencies;
}
