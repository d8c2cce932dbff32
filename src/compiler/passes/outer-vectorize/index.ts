/**
 * Runs several iterations of an outer loop side by side, one in each lane, through all the loops inside it.
 *
 *   for (j…) { s = 0; for (k…) s += a[k] * b[k][j]; c[j] = s; }
 *     =>   for (j… by 8) { s = splat(0); for (k…) s += splat(a[k]) * b[k][j:8]; c[j:8] = s; }
 *
 * Each lane does just what its iteration did, in the same order, so no float result changes. After ISPC.
 */

import { anchorOf } from '../loops';
import { strictAliasingNote } from '../loops/strict-aliasing';
import { innerVectorCost } from '../nests/inner-vectors';
import { describeForbidding, legalityRemarkCodes, remarkOnForbidding, remarkOnTests } from '../nests/legality';
import { drawNest } from '../nests/picture';
import { type NestShape, shapeRemarkCodes, transformNests } from '../nests/shape';
import type { FunctionPass, PassContext } from '../pass';
import { describeAccessInWords } from '../vectorize/analyse/dependences';
import { identify } from '../vectorize/explain';
import type { LaneObstacle } from './analyse';
import { chooseLanes, type LaneChoice } from './choose';
import { buildLanes } from './skeleton';

export const outerVectorize: FunctionPass = {
  name: 'outer-vectorize',
  description: 'Runs several iterations of an outer loop at once, each with its own inner loops in one lane.',
  after: 'ISPC',
  options: {
    lanes: {
      default: 0,
      range: [0, 64],
      description: 'The lane count, rounded down to a power of two, even where it does not pay. 0 chooses by cost.',
    },
    unroll: { default: 0, range: [0, 8], description: 'How many vectors one trip does. 0 chooses by cost.' },
  },
  counters: {
    nestsVectorised: 'Outer loops that now have a vector form.',
    divergentLoops: 'Loops inside them that run under a mask until every lane has left.',
    accessesTransposed: 'Accesses that move a square block at a time, which shuffles transpose.',
  },
  remarkCodes: {
    vectorised: 'The outer loop was vectorised. Gives the lanes, the vectors in a trip, costs and run-time tests.',
    divergent: 'The lanes leave an inner loop at different times, so it runs under a mask.',
    transposed: 'Each lane walks along a row of its own, so square blocks are moved and transposed.',
    'kept-in-register': 'An element that an inner loop updates stays in a register while that runs.',
    ...shapeRemarkCodes,
    ...legalityRemarkCodes,
    'carried-value': 'An iteration needs a value from the one before it, too early for them to run side by side.',
    'no-masked-access': 'Only some lanes reach an access, and the target cannot mask it.',
    'not-profitable': 'Lanes across this loop would gain too little.',
    'best-order': 'Another loop of the nest is the better one to have the lanes.',
    disabled: 'A hint switches this off, or speaks of a loop inside.',
  },
  run(fn, context) {
    const { target, options, remarks } = context;
    const plan = (shape: NestShape) => {
      const choice = chooseLanes(shape, target, Number(options.lanes), Number(options.unroll));
      if (!('plan' in choice)) return void explainRefusal(context, shape, choice);
      explainSuccess(context, choice);
      return () => buildLanes(choice.facts, choice.plan);
    };
    transformNests(fn, context, plan, ({ at, code, message }) => remarks.note(at, code, message));
  },
};

/** `vectorize` has yet to try the inner loops, so an obstacle is a miss only if it would leave them all scalar. */
function explainRefusal(context: PassContext, shape: NestShape, obstacle: LaneObstacle): void {
  const { root, evolution } = shape;
  const { at, code, legality, suggestion } = obstacle;
  const forbidding = legality?.forbidding;
  const message = forbidding ? describeForbidding(forbidding, 'Lanes across the outer loop') : obstacle.message;
  if (forbidding) drawNest(context, [root, root.children[0]], evolution, legality, { kind: 'lanes', size: 4 }, message);
  const isScalar = () => shape.loops.every((loop) => innerVectorCost(loop, evolution, context.target) === undefined);
  if (!(forbidding || suggestion) || !isScalar()) context.remarks.note(at, code, message);
  else if (forbidding) remarkOnForbidding(context, forbidding, message);
  else context.remarks.missed(at, code, message, suggestion);
}

function explainSuccess(context: PassContext, { facts, plan }: LaneChoice): void {
  const { remarks, count, explain } = context;
  const { shape, divergence, legality } = facts;
  const { root, evolution } = shape;
  const { lanes, copies } = plan;
  const divergent = shape.loops.filter((loop) => divergence.isDivergent(loop));
  const uses = [
    ...divergent.map((loop) => ({
      at: anchorOf(loop),
      code: 'divergent',
      message: 'The inner loop runs under a mask, until every lane has left it.',
    })),
    ...facts.rows.map(({ access }) => ({
      at: access.instruction,
      code: 'transposed',
      message: `Shuffles transpose the rows of ${describeAccessInWords(access)}, a block at a time.`,
    })),
    ...[...new Set(facts.cells.values())].map(({ members }) => ({
      at: members[0].access.instruction,
      code: 'kept-in-register',
      message: 'An element that the inner loop updates stays in a register.',
    })),
  ];
  const runTimeTests = legality.tests.describe();
  const [cost, scalarCost] = [plan.cost, plan.otherwise].map((cycles) => Number(cycles.toPrecision(3)));
  const summary =
    [
      `Vectorised across the outer loop with ${lanes} lanes, ${copies > 1 ? `${copies} vectors at a time` : 'not unrolled'}.`,
      `An iteration takes about ${cost} cycles, against ${scalarCost}.`,
      ...(runTimeTests.length > 0 ? [`A run-time test checks that ${runTimeTests.join(', and that ')}.`] : []),
    ].join(' ') + strictAliasingNote(root, evolution);
  remarks.applied(anchorOf(root), 'vectorised', summary);
  for (const { at, code, message } of uses) remarks.applied(at, code, message);
  remarkOnTests(context, legality.tests);
  count('nestsVectorised');
  count('divergentLoops', divergent.length);
  count('accessesTransposed', facts.rows.length);
  drawNest(context, [root, root.children[0]], evolution, legality, { kind: 'lanes', size: lanes }, summary);

  const candidate = { mode: 'traditional', lanes, scalable: false, cost } as const;
  const idioms = [
    'outer loop',
    ...(divergent.length > 0 ? ['masked inner loop'] : []),
    ...(facts.rows.length > 0 ? ['transposed blocks'] : []),
  ];
  const techniques = [...new Set(uses.map(({ message }) => message))];
  const hasScalarTail = plan.ending === 'scalar';
  const chosen = {
    ...candidate,
    isOuter: true,
    unroll: copies,
    hasScalarTail,
    idioms,
    techniques,
    runTimeTests,
    blocks: [],
  };
  explain('loopVerdict', () => ({
    ...identify(root),
    summary,
    obstacles: [],
    scalarCost,
    candidates: [candidate],
    chosen,
  }));
}
