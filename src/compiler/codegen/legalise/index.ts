/** Turns the IR that `accepted.ts` describes into generic machine code that the target has rules for. */

import { dominatorsOf } from '../../analysis/dominators';
import { landingPadOf } from '../../ir/exceptions';
import type { Block, IrFunction } from '../../ir/function';
import { intrinsicName } from '../../ir/intrinsics';
import type { Instruction } from '../../ir/values';
import type { GenericFunction } from '../generic/function';
import type { Node } from '../generic/node';
import { mt } from '../machine-types';
import type { Signature, Target } from '../target';
import { callLibrary, lowerCall } from './calls';
import { lowerEntry, lowerReturn, ownSignature } from './entry';
import { lowerLandingPad, lowerTypeId } from './exceptions';
import { foldNode } from './fold';
import { lowerAssembly, receiveJumpOutputs } from './inline-assembly';
import { lowerInstruction } from './instructions';
import { Lowering } from './lowering';
import { Phis } from './phis';
import { rewrite } from './rewrites';

export function legalise(fn: IrFunction, target: Target): GenericFunction {
  const { order } = dominatorsOf<Block>(fn);
  const l = startLowering(fn, target, order);
  const phis = new Phis(l);
  const signature = ownSignature(l);
  for (const block of order) {
    l.g.enter(l.blocks[block.id]);
    if (block === fn.entry) lowerEntry(l, signature);
    phis.open(block);
    const pad = landingPadOf(block);
    if (pad) lowerLandingPad(pad, l);
    const from = block.predecessors.at(0)?.terminator;
    if (from?.opcode === 'callbr') receiveJumpOutputs(from, l);
    const reachesEnd = lowerBody(block, l);
    phis.feedSuccessors(block);
    if (reachesEnd) lowerTerminator(block.terminator, l, signature);
  }
  phis.close();
  return finishLowering(l);
}

export function startLowering(fn: IrFunction, target: Target, order: readonly Block[]): Lowering {
  const l: Lowering = new Lowering(fn, target, order, {
    fold: foldNode,
    rewrite,
    callLibrary: (name, result, parameters, args) => callLibrary(l, name, result, parameters, args),
  });
  return l;
}

/** Gives false if a tail call has taken the terminator's place. */
export function lowerBody(block: Block, l: Lowering): boolean {
  for (
    let instruction = block.insertionPoint;
    instruction && !instruction.isTerminator;
    instruction = instruction.next
  ) {
    l.g.origin = instruction.origin;
    const intrinsic = intrinsicName(instruction);
    if (intrinsic === 'trap') {
      l.g.effect('trap', mt.void, []);
    } else if (intrinsic === 'eh.typeid.for') {
      lowerTypeId(instruction, l);
    } else if (instruction.opcode === 'call' && intrinsic === undefined && instruction.callee.kind !== 'asm') {
      const result = lowerCall(instruction, l);
      if (!result) return false;
      l.define(instruction, result);
    } else {
      const parts = lowerInstruction(instruction, l);
      if (parts) l.define(instruction, parts);
    }
  }
  return true;
}

function lowerTerminator(terminator: Instruction, l: Lowering, signature: Signature): void {
  const { g } = l;
  g.origin = terminator.origin;
  const [first] = terminator.operands;
  const targets = terminator.targets.map((target) => l.blocks[target.id]);
  switch (terminator.opcode) {
    case 'ret':
      lowerReturn(terminator, l, signature);
      break;
    case 'br':
      if (first && targets[0] !== targets[1]) g.effect('branch', mt.void, [l.node(first)], { targets });
      else g.effect('jump', mt.void, [], { targets: targets.slice(0, 1) });
      break;
    case 'switch':
      g.effect('jump.table', mt.void, [l.index(first)], { targets: targets.slice(1) });
      break;
    case 'indirectbr':
      g.effect('jump.indirect', mt.void, [l.node(first)], { targets });
      break;
    case 'invoke':
      l.define(terminator, lowerCall(terminator, l) ?? []);
      break;
    case 'callbr':
      lowerAssembly(terminator, l);
      break;
    case 'unreachable':
      break;
    default:
      throw new Error(`${terminator.opcode} was neither expanded nor refused`);
  }
}

/** Counts uses, and drops the nodes that no effect needs. */
export function finishLowering({ g, machine, variadic }: Lowering): GenericFunction {
  const { nodes } = g;
  const pending: Node[] = [];
  for (const all of nodes) for (const node of all) if (node.hasEffect) pending.push(node);
  for (let node = pending.pop(); node; node = pending.pop()) {
    for (const input of node.inputs) if (input.useCount++ === 0 && !input.hasEffect) pending.push(input);
  }
  for (const all of nodes) {
    let kept = 0;
    for (const node of all) if (node.hasEffect || node.useCount > 0) all[kept++] = node;
    all.length = kept;
  }
  return { machine, nodes, nodeLimit: g.nodeLimit, variadic };
}
