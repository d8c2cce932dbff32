/**
 * Gives the first and the last few iterations of a stencil loops of their own, so that the rest need no test or clamp.
 *
 *   for (x = 0; x < n; x++) d[x] = a[max(x - 2, 0)] + a[min(x + 2, n - 1)];
 *     =>   for (x = 0; x < 2; x++) …;  for (; x < n - 2; x++) d[x] = a[x - 2] + a[x + 2];  for (; x < n; x++) …;
 *
 * The iterations keep their order, so no dependence matters.
 */
import { type Evolution, Expander } from '../../analysis/induction';
import { CHECKED_COPY, hintsOf, setHints, settled } from '../../analysis/loop-hints';
import type { Loop } from '../../analysis/loops';
import { asksForSmallCode } from '../../ir/attributes';
import { Builder } from '../../ir/builder';
import { intConstant } from '../../ir/constants';
import { instructionsIn } from '../../ir/function';
import { i64 } from '../../ir/types';
import type { Instruction } from '../../ir/values';
import { anchorOf, establishForm, growthObstacle, type Rewrite, stopAfter, transformLoops } from '../loops';
import { type Borders, findBorders } from '../loops/special-iterations';
import { isShort, strideIn } from '../nests/cost';
import { NestShape, shapeOf } from '../nests/shape';
import type { FunctionPass, PassContext } from '../pass';

/** One for each dimension of a stencil, from the outside in. */
const MAX_ROUNDS = 3;

export const splitBorders: FunctionPass = {
  name: 'split-borders',
  description: 'Splits off the first and last iterations of a stencil, so that the rest need no test or clamp.',
  after: 'Polly',
  counters: { loopsSplit: 'Loops that are now two borders and an interior.' },
  remarkCodes: { split: 'The borders run in loops of their own. Gives their width, and the tests that are gone.' },
  run(fn, context) {
    if (asksForSmallCode(fn.attributes)) return;
    for (let round = 0, isSplitting = true; isSplitting && round < MAX_ROUNDS; round++) {
      isSplitting = false;
      const known = new Map<Loop, Borders | undefined>();
      transformLoops(fn, context, {
        refuse() {},
        plan(loop, evolution) {
          const borders = bordersOf(loop, evolution, known);
          if (!borders || (loop.parent && bordersOf(loop.parent, evolution, known))) return undefined;
          isSplitting = true;
          return planSplit(loop, evolution, borders, context);
        },
      });
    }
  },
};

function bordersOf(loop: Loop, evolution: Evolution, known: Map<Loop, Borders | undefined>): Borders | undefined {
  if (known.has(loop)) return known.get(loop);
  const long = loop.children.filter((child) => !isShort(child, evolution));
  // Of an outer loop, only tests that would be masks in the lanes are worth a copy of the nest.
  const roots =
    long.length === 0
      ? instructionsIn(loop.blocks)
      : long.flatMap((child) =>
          bordersOf(child, evolution, known) ? child.blocks.map(({ terminator }) => terminator) : [],
        );
  const found = hintsOf(loop).has(CHECKED_COPY) ? undefined : findBorders(loop, roots, evolution);
  const isPeeled = found?.width === 1 && loop.children.length === 0 && !growthObstacle(loop);
  const borders = found && !isPeeled && isStencil(loop, evolution, found.width) ? found : undefined;
  known.set(loop, borders);
  return borders;
}

/** Each iteration writes elements of its own, and there may be many more than the borders have. */
function isStencil(loop: Loop, evolution: Evolution, width: number): boolean {
  const shape = shapeOf(loop, evolution);
  if (!(shape instanceof NestShape) || shape.carried.length > 0 || hintsOf(loop).has('disable_nonforced')) return false;
  const stores = shape.nest.accesses.filter(({ isWrite }) => isWrite);
  const isLong = (evolution.tripCount(loop).max ?? 0n) > 8 * width;
  return isLong && stores.length > 0 && stores.every((store) => strideIn(loop, store, evolution) !== 0);
}

function planSplit(loop: Loop, evolution: Evolution, { width, interior }: Borders, context: PassContext): Rewrite {
  const { backEdges, loops } = shapeOf(loop, evolution) as NestShape;
  const iterations = width === 1 ? 'iteration' : `${width} iterations`;
  const gone = interior.length === 1 ? 'a test or a clamp' : `${interior.length} tests and clamps`;
  context.remarks.applied(
    anchorOf(loop),
    'split',
    `The first and the last ${iterations} now run apart, which rids the others of ${gone}.`,
  );
  context.count('loopsSplit');
  const hints = loops.map(settled);
  return () => {
    const whole = establishForm(loop);
    const latches = loops.map((each) => (each === loop ? whole.latch : each.latches[0]));
    const builder = Builder.atEnd(whole.preheader, anchorOf(loop).origin);
    const last = Expander.before(loop, evolution, builder).int(backEdges, i64);
    // A loop too short to have an interior runs all in the second border.
    const end = builder.select(builder.icmp('uge', last, 2 * width), builder.sub(last, width - 1), 0);
    const { first, rest: after } = stopAfter(whole, builder.named('interior.end', end), 'border');
    const { rest: middle } = stopAfter(first, intConstant(i64, width), 'interior');
    for (const { at, build } of interior) {
      const copy = middle.map.value(at) as Instruction;
      copy.replaceWith(build(copy));
    }
    for (const [index, latch] of latches.entries())
      for (const border of [latch, after.map.block(latch)]) setHints(border.terminator, hints[index]);
    return whole.blocks.concat(whole.exits, whole.preheader);
  };
}
