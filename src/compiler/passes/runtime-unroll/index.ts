/**
 * Runs several iterations of a small loop for each test, where the trip count is known only when the loop starts.
 *
 *   do body; while (++i < n);   =>   for (k = n % 4; k > 0; k--) { body; i++; }
 *                                    for (; i < n; i += 4) { body; body; body; body; }
 *
 * The odd iterations go first, so that the unrolled loop can keep the test that it had. After LLVM's runtime unroller.
 */
import type { Evolution, Expr } from '../../analysis/induction';
import { Expander } from '../../analysis/induction/expander';
import { CHECKED_COPY, hintsOf, setHints } from '../../analysis/loop-hints';
import type { Loop } from '../../analysis/loops';
import { asksForSmallCode } from '../../ir/attributes';
import { Builder } from '../../ir/builder';
import { intConstant } from '../../ir/constants';
import { splitEdge } from '../../ir/edges';
import { mayNotReturn } from '../../ir/effects';
import type { Block } from '../../ir/function';
import { i32 } from '../../ir/types';
import type { Value } from '../../ir/values';
import type { Capabilities } from '../capabilities';
import {
  anchorOf,
  cloneLoop,
  decideExit,
  derivedName,
  establishForm,
  findRealCall,
  type LoopForm,
  moveHints,
  repeatBody,
  sizeOf,
  transformLoops,
} from '../loops';
import { priceLoop } from '../loops/price';
import type { FunctionPass } from '../pass';

/** A loop that cannot run longer than this would spend most of its time on the odd iterations. */
const MIN_TRIPS = 16n;

/** Those that a hint, or another pass, has settled. */
function isSettled(loop: Loop): boolean {
  return [...hintsOf(loop).keys()].some(
    (hint) => hint === CHECKED_COPY || /^(unroll\.|isvectorized|disable)/.test(hint),
  );
}

function obstacleIn(loop: Loop, evolution: Evolution, target: Capabilities): string | undefined {
  const { max } = evolution.tripCount(loop);
  if (max !== undefined && max < MIN_TRIPS) return `it runs at most ${max} times`;
  const price = priceLoop(loop, evolution, target);
  if (!price || price.latency < price.cycles) return undefined;
  return `each iteration waits ${price.latency} cycles for the result of the last, which hides its branch`;
}

/** Runs `count` iterations in a copy of the loop first. The copy leaves by its own test if they are all there are. */
function runFirst(form: LoopForm, count: Value): LoopForm {
  const { header, latch, preheader: guard } = form;
  const preheader = splitEdge(guard, header, derivedName(header, 'unrolled'));
  const rest = { ...form, preheader };
  const odd = cloneLoop(rest, 'odd', preheader);
  const { origin } = latch.terminator;
  guard.terminator.erase();
  const b = Builder.atEnd(guard, origin);
  b.branch(b.icmp('eq', count, 0), preheader, odd.preheader);

  const counting = splitEdge(odd.latch, odd.header, derivedName(header, 'count'));
  const left = b.moveTo(odd.header).phi(i32, 'left');
  counting.terminator.erase();
  const fewer = b.moveTo(counting).add(left, intConstant(i32, -1));
  const again = b.branch(b.icmp('eq', fewer, 0), preheader, odd.header);
  left.addIncoming(count, odd.preheader);
  left.addIncoming(fewer, counting);
  moveHints(odd.latch.terminator, again);

  for (const phi of header.phis()) {
    const start = Builder.atEnd(preheader, phi.origin).phi(phi.type, phi.name);
    start.addIncoming(phi.incomingFrom(preheader), guard);
    start.addIncoming(odd.map.value(phi.incomingFrom(latch)), counting);
    phi.setIncomingFrom(preheader, start);
  }
  return rest;
}

function unroll(loop: Loop, backEdges: Expr, factor: number, evolution: Evolution): readonly Block[] {
  const hints = new Map(hintsOf(loop)).set('unroll.disable', 1);
  const given = establishForm(loop);
  setHints(given.latch.terminator, hints);
  const b = Builder.atEnd(given.preheader, given.latch.terminator.origin);
  const trips = Expander.before(loop, evolution, b).int(backEdges.plus(1n), i32);
  const form = runFirst(given, b.named('odd', b.and(trips, factor - 1)));
  const copies = repeatBody(form, factor);
  setHints(copies[factor - 1].latch.terminator, hints);
  for (const { latch } of copies.slice(0, -1)) decideExit(latch, form, false);
  return [given.preheader, ...form.blocks, ...form.exits];
}

export const runtimeUnroll: FunctionPass = {
  name: 'runtime-unroll',
  description: 'Unrolls a small scalar loop whose trip count is known only at run time.',
  after: 'LLVM',
  options: {
    threshold: { default: 28, range: [0, 1000], description: 'The most instructions that the unrolled body may have.' },
  },
  counters: { loopsUnrolled: 'Loops that now run two or four iterations for each test.' },
  remarkCodes: {
    unrolled: 'The loop runs several iterations for each test, after a copy that runs the odd ones.',
    'no-gain': 'The loop is small enough, but fewer tests would not make it faster.',
  },
  run(fn, context) {
    if (asksForSmallCode(fn.attributes)) return;
    transformLoops(fn, context, {
      innermostOnly: true,
      // `loop-unroll` has said what is in the way.
      refuse() {},
      plan(loop, evolution) {
        const size = sizeOf(loop);
        const factor = [4, 2].find((each) => each * size <= Number(context.options.threshold));
        if (!factor || loop.blocks.length > 1 || isSettled(loop) || findRealCall(loop)) return undefined;
        const body = loop.header.instructions();
        if (anchorOf(loop).opcode !== 'br' || body.some((each) => each.type.kind === 'vector' || mayNotReturn(each)))
          return undefined;
        const { backEdges } = evolution.tripCount(loop);
        if (!backEdges || backEdges.constant !== undefined) return undefined;
        const obstacle = obstacleIn(loop, evolution, context.target);
        if (obstacle) {
          context.remarks.missed(anchorOf(loop), 'no-gain', `The loop is not unrolled: ${obstacle}.`);
          return undefined;
        }
        context.count('loopsUnrolled');
        const message = `Each trip round the loop runs ${factor} iterations. A copy before it runs the odd ones.`;
        context.remarks.applied(anchorOf(loop), 'unrolled', message);
        return () => unroll(loop, backEdges, factor, evolution);
      },
    });
  },
};
