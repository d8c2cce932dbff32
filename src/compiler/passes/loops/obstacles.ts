/** The reasons for which every loop pass leaves a loop alone. */

import type { Loop, LoopForest } from '../../analysis/loops';
import { hasAttribute } from '../../ir/attributes';
import { MADE_UP_NAME } from '../../ir/debug-info/expressions';
import { isSafepoint } from '../../ir/effects';
import { landingPadOf } from '../../ir/exceptions';
import { instructionsIn } from '../../ir/function';
import { definesLabel } from '../../ir/inline-assembly';
import { intrinsicName } from '../../ir/intrinsics';
import { isExceptionHandling, isFunclet } from '../../ir/opcodes';
import { labelOf } from '../../ir/printer';
import type { Instruction } from '../../ir/values';

export interface Obstacle {
  readonly at: Instruction;
  readonly code: string;
  readonly message: string;
}

/** For the `remarkCodes` of any pass that uses `transformLoops`. */
export const structuralRemarkCodes = {
  irreducible: 'A cycle can be entered at more than one block, so it has no header and no iterations to count.',
  'exception-handling': 'The loop can throw to a handler, or is part of one.',
  'indirect-branch': 'The loop is entered or steered by a computed jump, whose edges cannot be changed.',
  'not-copyable': 'The loop has an instruction that may not be duplicated.',
};

export function irreducibleObstacles(forest: LoopForest): Obstacle[] {
  return forest.irreducibleEdges.map(({ from }) => ({
    at: from.terminator,
    code: 'irreducible',
    message: 'This branch closes a cycle that has several entries, so it is not a loop that can be analysed.',
  }));
}

/** With `takesInvokes`, invokes and their landing pads are no obstacle, unless the loop starts at a pad. */
export function structuralObstacle(loop: Loop, forest: LoopForest, takesInvokes = false): Obstacle | undefined {
  for (const { from, to } of forest.irreducibleEdges) {
    const message = 'The loop around this branch holds a cycle that has several entries.';
    if (loop.contains(from) && loop.contains(to)) return { at: from.terminator, code: 'irreducible', message };
  }
  for (const { terminator } of loop.header.predecessors) if (isIndirect(terminator)) return indirect(terminator);
  const mayUnwind = takesInvokes && !landingPadOf(loop.header);
  for (const block of loop.blocks) {
    if (block.addressTaken || isIndirect(block.terminator)) return indirect(block.terminator);
    for (let at = block.first; at; at = at.next) {
      const unwindsToPad = at.opcode !== 'invoke' || landingPadOf(at.targets[1]) !== undefined;
      if (mayUnwind && unwindsToPad ? isFunclet(at.opcode) : isExceptionHandling(at.opcode)) {
        const message = `The loop takes part in exception handling, through this ${at.opcode}.`;
        return { at, code: 'exception-handling', message };
      }
      if (at.call && isUncopyable(at)) {
        return { at, code: 'not-copyable', message: 'This call may not be duplicated or moved between paths.' };
      }
    }
  }
  return undefined;
}

function indirect(at: Instruction): Obstacle {
  const message = 'A computed jump leads into this loop or through it, and its edges cannot be redirected.';
  return { at, code: 'indirect-branch', message };
}

function isIndirect({ opcode }: Instruction): boolean {
  return opcode === 'indirectbr' || opcode === 'callbr';
}

function isUncopyable(instruction: Instruction): boolean {
  const { callee, call, type } = instruction;
  const declared = callee.kind === 'function' ? callee.attributes : undefined;
  const has = (name: string) => hasAttribute(call?.attributes, name) || hasAttribute(declared, name);
  return type.text === 'token' || has('noduplicate') || has('convergent') || definesLabel(instruction);
}

/** ART's size of a loop. It has no phis to count, and its array accesses include their address arithmetic. */
export function sizeOf(loop: Loop): number {
  let size = 0;
  for (const block of loop.blocks) {
    for (let instruction = block.first; instruction; instruction = instruction.next) if (!isFree(instruction)) size++;
  }
  return size;
}

function isFree(instruction: Instruction): boolean {
  const { opcode } = instruction;
  if (opcode === 'phi' || opcode === 'getelementptr') return true;
  return (opcode === 'sext' || opcode === 'zext') && instruction.firstUse?.user.opcode === 'getelementptr';
}

/** A call that is neither an intrinsic nor a safepoint. */
export function findRealCall(loop: Loop): Instruction | undefined {
  return instructionsIn(loop.blocks).find(
    (call) => call.opcode === 'call' && intrinsicName(call) === undefined && !isSafepoint(call),
  );
}

const MAX_COPIED_SIZE = 40;
const MAX_COPIED_BLOCKS = 8;

export const growthRemarkCodes = {
  'has-call': 'The loop makes a call, which costs far more than a copy of the body could save.',
  'too-large': `The loop has at least ${MAX_COPIED_SIZE} instructions or ${MAX_COPIED_BLOCKS} blocks.`,
};

/** Why copying the body would not pay. The limits are those of ART on arm64. */
export function growthObstacle(loop: Loop): Obstacle | undefined {
  const call = findRealCall(loop);
  if (call)
    return { at: call, code: 'has-call', message: 'This call costs far more than copying the loop could save.' };
  const size = sizeOf(loop);
  if (size < MAX_COPIED_SIZE && loop.blocks.length < MAX_COPIED_BLOCKS) return undefined;
  const excess =
    size >= MAX_COPIED_SIZE
      ? `${size} instructions, and only loops under ${MAX_COPIED_SIZE}`
      : `${loop.blocks.length} blocks, and only loops under ${MAX_COPIED_BLOCKS}`;
  return { at: anchorOf(loop), code: 'too-large', message: `The loop has ${excess} are copied.` };
}

/** The instruction that a remark about the whole loop points at: its back edge. */
export function anchorOf(loop: Loop): Instruction {
  return loop.latches[0].terminator;
}

/** For a heading: `Loop (i < n)` for C, and else the name of its header. */
export function loopLabel(loop: Loop): string {
  const { origin, operands } = anchorOf(loop);
  if (!origin.source) return labelOf(loop.header);
  const [test] = operands.length > 0 ? operands : loop.header.terminator.operands;
  const condition = test?.kind === 'instruction' ? test.origin.expression : undefined;
  return condition && !MADE_UP_NAME.test(condition) ? `Loop (${condition})` : 'Loop';
}
