/**
 * Drops the calls of `@lanewise.safepoint()` from loops that end soon anyway.
 *
 * A managed runtime polls in every loop, so that it can stop a thread within a bounded time. A loop that runs few
 * instructions in all keeps that bound without polling. After ART's TryToRemoveSuspendCheckFromLoopHeader.
 */

import { isSafepoint } from '../../ir/effects';
import { instructionsIn } from '../../ir/function';
import { intrinsicOf } from '../../ir/intrinsics';
import type { Instruction } from '../../ir/values';
import { findRealCall, sizeOf, structuralRemarkCodes, transformLoops } from '../loops';
import type { FunctionPass } from '../pass';

function coversUnknownLength(call: Instruction): boolean {
  return intrinsicOf(call)?.block !== undefined && call.operands[2].kind !== 'int';
}

export const safepointRemoval: FunctionPass = {
  name: 'safepoint-removal',
  description: 'Removes safepoint polls from loops that run only a few instructions in all.',
  after: 'ART',
  options: {
    threshold: {
      default: 128,
      range: [0, 1_000_000],
      description: 'The most instructions that a loop may run without a poll: its trip count times its size.',
    },
  },
  counters: { safepointsRemoved: 'Polls removed.' },
  remarkCodes: {
    ...structuralRemarkCodes,
    removed: 'The loop ends soon enough without a poll.',
    'has-inner-loop': 'Only innermost loops lose their polls.',
    'has-call': 'The loop makes a call, which may take any time.',
    'unknown-trip-count': 'The trip count has no known limit.',
    'runs-too-long': 'The loop may run more instructions than the threshold.',
  },
  run(fn, context) {
    const { remarks } = context;
    if (!fn.findAll('call').some(isSafepoint)) return;
    transformLoops(fn, context, {
      plan(loop, evolution) {
        const own = loop.blocks.filter((block) => evolution.loops.loopOf(block) === loop);
        const polls = instructionsIn(own).filter(isSafepoint);
        if (polls.length === 0) return undefined;
        const keep = (code: string, why: string, at = polls[0]) => {
          remarks.missed(at, code, `The safepoint stays, because ${why}.`);
          return undefined;
        };
        if (loop.children.length > 0) return keep('has-inner-loop', 'its loop has another inside');
        const call = findRealCall(loop) ?? instructionsIn(own).find(coversUnknownLength);
        if (call) return keep('has-call', 'this call may take any time', call);
        const { max, constant, obstacle } = evolution.tripCount(loop);
        if (max === undefined) return keep('unknown-trip-count', `the trip count is unknown: ${obstacle?.reason}`);
        const size = sizeOf(loop);
        const threshold = Number(context.options.threshold);
        const work = `${constant === undefined ? 'up to ' : ''}${max} iterations of ${size} instructions`;
        if (max * BigInt(size) > threshold) return keep('runs-too-long', `${work} are more than ${threshold}`);

        context.count('safepointsRemoved', polls.length);
        remarks.applied(polls[0], 'removed', `The loop runs ${work}, within the ${threshold} allowed without a poll.`);
        return () => {
          for (const poll of polls) poll.erase();
          return undefined;
        };
      },
    });
  },
};
