/**
 * Marks a call whose result the function only returns, so that the code generator can jump to the callee.
 *
 *   %r = call @g(%x);  br %done    done: ret (phi %r, …)   =>   %r = tail call @g(%x);  ret %r
 *
 * After LLVM's TailCallElim and CodeGenPrepare.
 */
import { dominatorsOf } from '../../analysis/dominators';
import { hasAttribute } from '../../ir/attributes';
import { Builder } from '../../ir/builder';
import type { Block } from '../../ir/function';
import { intrinsicName } from '../../ir/intrinsics';
import type { Instruction } from '../../ir/values';
import type { FunctionPass } from '../pass';
import { simplifyInstructions } from '../simplify';
import { removeUnreachableBlocks } from '../simplify-cfg';
import { jumpTarget } from '../simplify-cfg/sweep';
import { frameObstacleIn, returnAfter } from '../tail-recursion/position';

function lastCallIn(block: Block): Instruction | undefined {
  const last = block.terminator.previous;
  if (!last?.call || intrinsicName(last) !== undefined || last.callee.kind === 'asm') return undefined;
  const { tail = 'tail', bundles = [], argumentAttributes = [] } = last.call;
  const copiesArgument = argumentAttributes.some((attributes) => hasAttribute(attributes, 'byval'));
  const returned = tail === 'tail' && bundles.length === 0 && !copiesArgument ? returnAfter(block) : undefined;
  return returned && (returned.value ?? last) === last ? last : undefined;
}

export const tailCalls: FunctionPass = {
  name: 'tail-calls',
  description: 'Marks the calls that end a function as `tail`, so that they can become jumps.',
  after: 'LLVM',
  counters: { callsMarked: 'Calls that are now `tail` and followed by their own `ret`.' },
  remarkCodes: { 'tail-call': 'The call needs nothing of this frame, and nothing is left to do after it.' },
  run(fn, { count, remarks }) {
    const calls = dominatorsOf(fn).order.flatMap((block) => lastCallIn(block) ?? []);
    if (calls.length === 0 || frameObstacleIn(fn)) return;
    const shared = new Set<Block>();
    for (const call of calls) {
      const { block, call: site } = call;
      const next = jumpTarget(block);
      if (!site || (site.tail && !next)) continue;
      call.call = { ...site, tail: 'tail' };
      count('callsMarked');
      remarks.applied(call, 'tail-call', 'This call ends the function, so it can be a jump where the ABI allows.');
      if (!next) continue;
      shared.add(next);
      for (const phi of next.phis()) phi.removeIncoming(block);
      block.terminator.erase();
      Builder.atEnd(block, next.terminator.origin).ret(fn.signature.result.kind === 'void' ? undefined : call);
    }
    if (shared.size === 0) return;
    removeUnreachableBlocks(fn);
    simplifyInstructions([...shared].flatMap((block) => block.phis()));
  },
};
