/** Queries and edits of machine code's control flow. */

import { dominatorsOf } from '../analysis/dominators';
import type { Loop } from '../analysis/loops';
import { distinct } from '../ir/lists';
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

export function endsBlock({ row, handler }: MachineInstruction): boolean {
  return row.control !== undefined && (row.control !== 'call' || handler !== undefined);
}

/** The invoke that ends the block, if one does. */
export function invokeIn({ instructions }: MachineBlock): MachineInstruction | undefined {
  for (let index = instructions.length - 1; index >= 0; index--) {
    const instruction = instructions[index];
    if (instruction.row.control === 'call') return instruction.handler && instruction;
  }
  return undefined;
}

export function unwindsTo(block: MachineBlock): MachineBlock | undefined {
  return invokeIn(block)?.handler?.pad;
}

export function isLandingPad(block: MachineBlock): boolean {
  return block.predecessors.some((from) => unwindsTo(from) === block);
}

/**
 * Whether code on virtual registers may go on an edge into the block. A computed jump cannot be sent elsewhere, and such
 * code could overwrite what the unwinder hands to a landing pad.
 */
export function takesCodeOnEdges(block: MachineBlock): boolean {
  // Until allocation, every edge into a pad is an unwind edge.
  return block.addressName === undefined && unwindsTo(block.predecessors[0]) !== block;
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

export function labelOf({ operands }: MachineInstruction): MachineBlock | undefined {
  for (const operand of operands) if (isLabel(operand)) return operand;
  return undefined;
}

export function hasCall({ instructions }: MachineBlock): boolean {
  for (const { row } of instructions) if (row.control === 'call') return true;
  return false;
}

export function jumpTo(block: MachineBlock, target: Target, from: MachineInstruction | undefined): MachineInstruction {
  return new MachineInstruction(target.branches.jump, [block], from?.origin);
}

/** Sends the block's branches, jump tables and successors elsewhere. Predecessors are the caller's to mend. */
export function retarget(block: MachineBlock, replace: (successor: MachineBlock) => MachineBlock): void {
  const { instructions } = block;
  const isIndirect = instructions.at(-1)?.row.control === 'indirect';
  const tables: TableSymbol[] = [];
  for (let at = isIndirect ? 0 : terminatorStart(block); at < instructions.length; at++) {
    const { operands } = instructions[at];
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      const symbol = symbolOf(operand);
      if (isLabel(operand)) operands[index] = replace(operand);
      else if (symbol?.kind === 'table' && !tables.includes(symbol)) tables.push(symbol);
    }
  }
  const invoke = invokeIn(block);
  if (invoke?.handler) invoke.handler = { pad: replace(invoke.handler.pad), actions: invoke.handler.actions };
  for (const { targets } of tables) for (const [index, old] of targets.entries()) targets[index] = replace(old);
  if (block.weights) {
    const weights = new Map<MachineBlock, number>();
    for (const [old, weight] of block.weights) weights.set(replace(old), (weights.get(replace(old)) ?? 0) + weight);
    block.weights = weights;
  }
  block.successors = [...distinct(block.successors.map(replace))];
}

/** For code without phis, whose blocks' predecessors may be in any order. */
export function relinkPredecessors(fn: MachineFunction): void {
  for (const block of fn.blocks) block.predecessors.length = 0;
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
  const blocks: MachineBlock[] = [];
  for (const block of fn.blocks) {
    blocks.push(block);
    const own = detours.get(block);
    if (own) for (const middle of own.values()) blocks.push(middle);
  }
  fn.blocks = blocks;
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
