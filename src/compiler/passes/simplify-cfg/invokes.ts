/** An `invoke` becomes a call if nothing can be thrown, or if its landing pad would do nothing about it. */
import { hasSideEffects, isLifetimeMarker } from '../../ir/effects';
import { invokeToCall, landingPadOf, mayUnwind } from '../../ir/exceptions';
import type { Block } from '../../ir/function';
import type { Instruction, Value } from '../../ir/values';
import { jumpTarget, type Transform } from './sweep';

const MAX_INSTRUCTIONS_SEARCHED = 256;

/** What a value is known to hold of the landingpad's pair: its first member, or a pair that starts with that. */
type Holding = 'exception' | 'pair' | undefined;

function holdingOf(instruction: Instruction, from: Block, known: ReadonlyMap<Value, Holding>): Holding {
  const { opcode, operands, indices } = instruction;
  if (opcode === 'phi') return known.get(instruction.incomingFrom(from));
  const isFirst = indices.length === 1 && indices[0] === 0;
  if (opcode === 'extractvalue') return isFirst && known.get(operands[0]) === 'pair' ? 'exception' : undefined;
  if (opcode !== 'insertvalue') return undefined;
  if (isFirst) return known.get(operands[1]) === 'exception' ? 'pair' : undefined;
  return indices[0] > 0 && known.get(operands[0]) === 'pair' ? 'pair' : undefined;
}

/** Whether the pad leads, with no effect on the way, to `unreachable`; or is a cleanup that only resumes. */
function doesNothing(pad: Instruction): boolean {
  const known = new Map<Value, Holding>([[pad, 'pair']]);
  const seen = new Set([pad.block]);
  let from = pad.block;
  let at = pad.next;
  for (let searched = 0; at && searched < MAX_INSTRUCTIONS_SEARCHED; searched++) {
    if (at.opcode === 'unreachable') return true;
    if (at.opcode === 'resume') return pad.operands.length === 0 && known.get(at.operands[0]) === 'pair';
    if (at.isTerminator) {
      from = at.block;
      const next = jumpTarget(from);
      if (!next || seen.has(next)) return false;
      seen.add(next);
      at = next.first;
    } else {
      if (hasSideEffects(at) && !isLifetimeMarker(at)) return false;
      known.set(at, holdingOf(at, from, known));
      at = at.next;
    }
  }
  return false;
}

export const dropUnwindEdge: Transform = ({ terminator }, sweep) => {
  if (terminator.opcode !== 'invoke') return false;
  const [, handler] = terminator.targets;
  const pad = landingPadOf(handler);
  if (!pad || (mayUnwind(terminator) && !doesNothing(pad))) return false;
  sweep.touched.push(invokeToCall(terminator));
  sweep.touchPhis(handler);
  sweep.orphans.push(handler);
  return true;
};
