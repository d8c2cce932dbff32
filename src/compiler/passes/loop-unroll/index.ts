/**
 * Replaces a short loop by copies of its body, or runs two iterations for each test.
 *
 *   for (i = 0; i < 3; i++) f(i);     =>   f(0); f(1); f(2);
 *   for (i = 0; i < 100; i++) f(i);   =>   for (i = 0; i < 100; i += 2) { f(i); f(i + 1); }
 *
 * After ART's TryFullUnrolling and TryUnrollingForBranchPenaltyReduction.
 */

import type { TripCount } from '../../analysis/induction';
import { lesser } from '../../analysis/induction/bounds';
import { describeHint, hintsOf, type LoopHints, setHints } from '../../analysis/loop-hints';
import type { Loop } from '../../analysis/loops';
import { asksForSmallCode } from '../../ir/attributes';
import {
  anchorOf,
  decideExit,
  establishForm,
  growthObstacle,
  growthRemarkCodes,
  type Obstacle,
  type Rewrite,
  repeatBody,
  sizeOf,
  structuralRemarkCodes,
  transformLoops,
} from '../loops';
import { constantExits } from '../loops/constant-exits';
import { fullUnrolling } from '../loops/full-unrolling';
import type { FunctionPass, PassContext } from '../pass';

/** Not even a hint or an option makes a loop larger than this. */
const MAX_UNROLLED_SIZE = 4096;

/** The channels of a pixel, the axes of a point, or the neighbours of a cell. */
const MOST_NESTED_TRIPS = 4;

export const loopUnroll: FunctionPass = {
  name: 'loop-unroll',
  description: 'Unrolls short loops completely, and others with a known trip count by two.',
  after: 'ART',
  options: {
    threshold: {
      default: 35,
      range: [0, MAX_UNROLLED_SIZE],
      description: 'A loop is unrolled completely if its trip count times its size is below this.',
    },
    'nested-threshold': {
      default: 160,
      range: [0, MAX_UNROLLED_SIZE],
      description: `The threshold for a loop of at most ${MOST_NESTED_TRIPS} trips inside another, if that is greater.`,
    },
    factor: {
      default: 2,
      range: [1, 16],
      description: 'Iterations for each test, where the trip count is a multiple.',
    },
  },
  counters: { fullyUnrolled: 'Loops replaced by straight code.', partlyUnrolled: 'Loops whose body was repeated.' },
  remarkCodes: {
    ...structuralRemarkCodes,
    ...growthRemarkCodes,
    'fully-unrolled': 'The loop is replaced by one copy of its body for each iteration.',
    'partly-unrolled': 'Each trip round the loop runs several iterations.',
    'unknown-trip-count': 'The trip count is not a constant.',
    'uneven-trip-count': 'The trip count is too high for full unrolling, and no multiple of the factor.',
    'hint-disables': 'An `llvm.loop` hint forbids unrolling.',
    'hint-too-large': 'An `llvm.loop` hint asks for more code than the budget allows.',
  },
  run(fn, context) {
    transformLoops(fn, context, {
      innermostOnly: true,
      plan(loop, evolution) {
        const hints = hintsOf(loop);
        // The vectoriser has chosen how far to unroll its loops, and their clean-up loops are short.
        if (hints.get('isvectorized')) return undefined;
        const outcome = decide(loop, evolution.tripCount(loop), hints, context);
        if (typeof outcome === 'function') return outcome;
        context.remarks.missed(outcome.at, outcome.code, outcome.message);
        return undefined;
      },
    });
  },
};

function decide(loop: Loop, count: TripCount, hints: LoopHints, context: PassContext): Rewrite | Obstacle {
  const refusal = (code: string, message: string) => ({ at: anchorOf(loop), code, message });
  const asked = hints.get('unroll.count');
  const wantsAll = hints.has('unroll.full') || hints.has('unroll.enable');
  const isForced = wantsAll || asked !== undefined;
  if (
    hints.has('unroll.disable') ||
    (asked !== undefined && asked <= 1) ||
    (hints.has('disable_nonforced') && !isForced)
  ) {
    return refusal('hint-disables', `${describeHint(loop)} says not to unroll this loop.`);
  }

  const size = sizeOf(loop);
  const known = [...constantExits(count).values()];
  const trips = known.length > 0 ? Number(known.reduce(lesser)) + 1 : undefined;
  const source = isForced ? `, as ${describeHint(loop).toLowerCase()} asks` : '';
  if (asked !== undefined && (trips === undefined || asked < trips)) {
    if (asked * size <= MAX_UNROLLED_SIZE) return unrollPartly(loop, count, asked, source, context);
    return refusal('hint-too-large', `${asked} copies would pass the budget of ${MAX_UNROLLED_SIZE} instructions.`);
  }
  if (trips === undefined) {
    const why = count.obstacle ? `is unknown: ${count.obstacle.reason}` : 'is known only at run time';
    return refusal('unknown-trip-count', `The loop is not unrolled, because its trip count ${why}.`);
  }
  if (isForced) {
    if (trips * size <= MAX_UNROLLED_SIZE) return unrollFully(loop, count, trips, source, context);
    return refusal('hint-too-large', `${trips} copies would pass the budget of ${MAX_UNROLLED_SIZE} instructions.`);
  }

  const obstacle = growthObstacle(loop);
  if (obstacle) return obstacle;
  const isNested = loop.parent && trips <= MOST_NESTED_TRIPS && !asksForSmallCode(loop.header.parent.attributes);
  const threshold = Math.max(
    Number(context.options.threshold),
    isNested ? Number(context.options['nested-threshold']) : 0,
  );
  if (trips * size < threshold) return unrollFully(loop, count, trips, source, context);
  const factor = Number(context.options.factor);
  if (count.obstacle) {
    return refusal('unknown-trip-count', `The loop is too long to unroll completely, and ${count.obstacle.reason}.`);
  }
  if (trips === factor) return unrollFully(loop, count, trips, source, context);
  if (factor > 1 && (count.constant ?? 1n) % BigInt(factor) === 0n)
    return unrollPartly(loop, count, factor, '', context);
  const why = factor > 1 ? `${count.constant} is no multiple of ${factor}` : 'the factor is 1';
  return refusal('uneven-trip-count', `${count.constant} copies of ${size} instructions are too many, and ${why}.`);
}

function unrollFully(loop: Loop, count: TripCount, trips: number, source: string, context: PassContext): Rewrite {
  context.count('fullyUnrolled');
  const message = `The loop is replaced by ${trips === 1 ? 'its body' : `${trips} copies of its body`}${source}.`;
  context.remarks.applied(anchorOf(loop), 'fully-unrolled', message);
  return fullUnrolling(loop, count, trips);
}

function unrollPartly(loop: Loop, count: TripCount, factor: number, source: string, context: PassContext): Rewrite {
  context.count('partlyUnrolled');
  context.remarks.applied(
    anchorOf(loop),
    'partly-unrolled',
    `Each trip round the loop runs ${factor} iterations${source}.`,
  );
  const hints = new Map([...hintsOf(loop)].filter(([name]) => !name.startsWith('unroll.')));
  return () => {
    const form = establishForm(loop);
    const copies = repeatBody(form, factor);
    setHints(copies[factor - 1].latch.terminator, hints.set('unroll.disable', 1));
    for (const [exiting, leavesAt] of constantExits(count)) {
      for (const [index, { map }] of copies.entries()) {
        if (Number(leavesAt % BigInt(factor)) !== index) decideExit(map.block(exiting), form, false);
      }
    }
    return form.blocks.concat(form.exits);
  };
}
