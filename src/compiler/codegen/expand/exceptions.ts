/** Leaves only invokes that may throw, each with a block of its own to return to, and makes `resume` a call. */

import { Builder } from '../../ir/builder';
import { splitEdge } from '../../ir/edges';
import { invokeToCall, mayUnwind } from '../../ir/exceptions';
import type { IrFunction } from '../../ir/function';
import { isAggregate, voidType } from '../../ir/types';
import type { CallSite, Instruction } from '../../ir/values';
import type { Target } from '../target';
import { callLibrary } from './expansion';

export function expandExceptions(fn: IrFunction, target: Target): void {
  if (!fn.personality) return;
  for (const { terminator } of fn.blocks()) {
    if (terminator.opcode === 'resume') expandResume(terminator, target);
    else if (terminator.opcode === 'invoke') expandInvoke(terminator);
  }
}

function expandInvoke(invoke: Instruction): void {
  const [normal] = invoke.targets;
  if (!mayUnwind(invoke)) invokeToCall(invoke);
  else if (normal.predecessors.length > 1 || normal.first?.opcode === 'phi') splitEdge(invoke.block, normal, '');
}

function expandResume(resume: Instruction, { syntax }: Target): void {
  const [landed] = resume.operands;
  const b = Builder.before(resume);
  const exception = isAggregate(landed.type) ? b.extractValue(landed, [0]) : landed;
  // Under Arm's EHABI, C++ notes each cleanup that begins, and must hear of its end.
  const { personality } = b.fn;
  const endsCleanup =
    syntax.unwindsByIndex && personality?.kind === 'function' && personality.name === '__gxx_personality_v0';
  const call = callLibrary(b, endsCleanup ? '__cxa_end_cleanup' : '_Unwind_Resume', voidType, [
    exception,
  ]) as Instruction;
  call.call = { ...(call.call as CallSite), attributes: [{ name: 'noreturn', text: 'noreturn' }] };
  b.unreachable();
  resume.erase();
}
