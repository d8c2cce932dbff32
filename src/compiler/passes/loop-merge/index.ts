/**
 * Makes one loop of a loop over a filtered range and the search inside it, so that it can be vectorised.
 *
 *   while (p != end) { use(*p++);  while (p != end && !wanted(*p)) p++; }
 *   =>   if (p != end) { use(*p++);  for (; p != end; p++) if (wanted(*p)) use(*p); }
 *
 * What comes before the search is copied once in front of the nest, which makes the search's header the only one.
 */
import { hintsOf } from '../../analysis/loop-hints';
import type { Loop } from '../../analysis/loops';
import { cloneBlocks } from '../../ir/clone';
import { type Block, instructionsIn } from '../../ir/function';
import { asOpcode, type Instruction } from '../../ir/values';
import { isSameOperation, keepCommonPromises } from '../cse/identity';
import { jumpThread, THREADING_THRESHOLD } from '../jump-thread';
import {
  anchorOf,
  blockOfUse,
  ensurePreheader,
  establishForm,
  findRealCall,
  SsaUpdater,
  sizeOf,
  transformLoops,
} from '../loops';
import type { FunctionPass } from '../pass';
import { simplifyControlFlow } from '../simplify-cfg';
import { isSkippingLoop } from './search';

const MAX_SIZE = 80;

/** The blocks of `outer` that come before `inner`, unless there is a way round it. */
function blocksBefore(inner: Loop, outer: Loop): Block[] | undefined {
  const before = new Set([outer.header]);
  for (const block of before)
    for (const next of block.successors) if (outer.contains(next) && next !== inner.header) before.add(next);
  return before.has(outer.latches[0]) ? undefined : outer.blocks.filter((block) => before.has(block));
}

function copyInFront(blocks: readonly Block[], outer: Loop): Block[] {
  const { header } = outer;
  const preheader = ensurePreheader(outer);
  const map = cloneBlocks(blocks, header.parent, { suffix: '.first', anchor: header });
  preheader.terminator.replaceTarget(header, map.block(header));
  for (const phi of header.phis()) {
    (map.value(phi) as Instruction).removeIncoming(outer.latches[0]);
    phi.removeIncoming(preheader);
  }
  for (const block of blocks) {
    for (const next of block.successors.filter((each) => !blocks.includes(each)))
      for (const phi of next.phis()) phi.addIncoming(map.value(phi.incomingFrom(block)), map.block(block));
  }
  for (const value of instructionsIn(blocks)) {
    const copied = map.block(value.block);
    const updater = new SsaUpdater(value, (at) =>
      at === value.block ? value : at === copied ? map.value(value) : undefined,
    );
    for (const use of value.uses().filter((each) => !blocks.includes(blockOfUse(each))))
      use.user.setOperand(use.index, updater.atEnd(blockOfUse(use)));
    updater.finish();
  }
  return [...blocks];
}

/** Each way round the merged loop has a step of its own. One step in a common latch makes the cursor an induction. */
function shareSteps(loop: Loop): Block[] {
  const { latch } = establishForm(loop);
  for (const phi of latch.phis()) {
    const steps = phi.operands.flatMap((value) => asOpcode(value, 'getelementptr') ?? asOpcode(value, 'add') ?? []);
    if (steps.length < phi.operands.length || !steps.every((step) => isSameOperation(step, steps[0]))) continue;
    const shared = latch.insert(steps[0].copy(), latch.insertionPoint);
    for (const step of steps) keepCommonPromises(shared, step);
    phi.replaceWith(shared);
  }
  return [...loop.blocks];
}

export const loopMerge: FunctionPass = {
  name: 'loop-merge',
  description: 'Makes one loop of a loop over a filtered range and the search for the next element inside it.',
  counters: { loopsMerged: 'Nests that became one loop.', ...jumpThread.counters },
  remarkCodes: {
    merged: 'An inner loop only skipped elements, and is now a condition in the outer one.',
    ...jumpThread.remarkCodes,
  },
  run(fn, context) {
    const merged = new Set<Block>();
    transformLoops(fn, context, {
      refuse() {},
      plan(outer) {
        const [inner, other] = outer.children;
        if (!inner || other || !isSkippingLoop(inner, outer)) return undefined;
        const isSteered = [inner, outer].some((loop) =>
          [...hintsOf(loop).keys()].some((hint) => hint !== 'mustprogress'),
        );
        const before =
          isSteered || sizeOf(outer) > MAX_SIZE || findRealCall(outer) ? undefined : blocksBefore(inner, outer);
        if (!before) return undefined;
        context.count('loopsMerged');
        const message = 'The loop inside this one only skips elements, so the two are now one loop with a condition.';
        context.remarks.applied(anchorOf(outer), 'merged', message);
        merged.add(inner.header);
        return () => copyInFront(before, outer);
      },
    });
    if (merged.size === 0) return;
    // The outer loop's test repeats the search's.
    simplifyControlFlow(fn, () => {});
    jumpThread.run(fn, { ...context, options: { threshold: THREADING_THRESHOLD } });
    transformLoops(fn, context, {
      refuse() {},
      plan: (loop) => (merged.has(loop.header) && loop.latches.length > 1 ? () => shareSteps(loop) : undefined),
    });
  },
};
