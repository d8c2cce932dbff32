/**
 * Runs several iterations of an outer loop through its inner loops together.
 *
 *   for (i…) for (j…) y[i] += a[i][j] * x[j];
 *     =>   for (i… by 2) for (j…) { t = x[j]; y[i] += a[i][j] * t; y[i + 1] += a[i + 1][j] * t; }
 *
 * The copies share what they all load, an element that they all update stays in a register, and their chains hide
 * one another's latency. After Callahan, Carr and Kennedy.
 */
import { describeHint, hintsOf } from '../../analysis/loop-hints';
import type { Loop } from '../../analysis/loops';
import { isZero, type NestDependence } from '../../analysis/nest';
import type { Instruction } from '../../ir/values';
import { anchorOf, type Rewrite } from '../loops';
import { strictAliasingNote } from '../loops/strict-aliasing';
import { isShort } from '../nests/cost';
import { Divergence } from '../nests/divergence';
import {
  checkOrder,
  describeForbidding,
  legalityRemarkCodes,
  mayRunBackwards,
  remarkOnForbidding,
  remarkOnTests,
} from '../nests/legality';
import { drawNest } from '../nests/picture';
import { type NestShape, transformNests } from '../nests/shape';
import type { FunctionPass, PassContext } from '../pass';
import { chooseCount, USUAL_COPIES } from './count';
import { buildJam, findSharing, JAM_DISABLE } from './jam';

export const unrollAndJam: FunctionPass = {
  name: 'unroll-and-jam',
  description: 'Runs several iterations of an outer loop through its inner loops together, sharing their loads.',
  after: 'LLVM',
  options: {
    count: {
      default: 0,
      range: [0, 16],
      description: 'How many iterations run together, even where it does not pay. 0 chooses by cost.',
    },
  },
  counters: { nestsJammed: 'Outer loops whose iterations now run in groups.' },
  remarkCodes: {
    jammed: 'Several iterations of the outer loop run through the inner loops together.',
    'uneven-loops': 'A hint asks for this, but the iterations do not all take the same way through the nest.',
    ...legalityRemarkCodes,
  },
  run: (fn, context) => transformNests(fn, context, (shape) => planJam(shape, context)),
};

/** In one block a copy ends before the next starts. Between blocks, the text decides. */
function isReversedByJam({ source, sink, distances: [outer, ...inner] }: NestDependence): boolean {
  return !isZero(outer) && mayRunBackwards(inner, source.block !== sink.block && source.position > sink.position);
}

function planJam(shape: NestShape, context: PassContext): Rewrite | undefined {
  const { root, loops, evolution } = shape;
  const { target, remarks, options } = context;
  const hints = hintsOf(root);
  const isEnabled = hints.get('unroll_and_jam.enable') ? USUAL_COPIES : 0;
  const wished = Math.min(16, Number(options.count) || (hints.get('unroll_and_jam.count') ?? isEnabled));
  const hasWishes = (loop: Loop) => [...hintsOf(loop).keys()].some((hint) => /^(unroll|disable|vectorize)/.test(hint));
  if (wished === 1 || loops.some((loop) => hintsOf(loop).has(JAM_DISABLE))) return undefined;
  if (!wished && loops.some((loop) => hasWishes(loop) || isShort(loop, evolution))) return undefined;
  const refuse = (uneven: Instruction): undefined => {
    const message = `${describeHint(root)} asks for unroll-and-jam, but this differs between the iterations that would run together.`;
    if (wished && !options.count) remarks.missed(uneven, 'uneven-loops', message);
  };
  const uneven = shape.earlyLink() ?? new Divergence(shape).divergentBranch();
  if (uneven) return refuse(uneven);

  const legality = checkOrder(shape.nest, isReversedByJam);
  const { forbidding, tests, dependences } = legality;
  const sharing = findSharing(shape, forbidding ? [] : dependences);
  const branch = sharing.divergence.divergentBranch();
  if (branch) return refuse(branch);
  const count = wished || chooseCount(shape, sharing, dependences, target);
  for (const { address, instruction } of shape.nest.accesses)
    if (sharing.cells.has(instruction)) tests.assume(address.assumes);
  if (count < 2 || tests.isHopeless || (evolution.tripCount(root).max ?? 0n) < count) return undefined;

  const message = forbidding
    ? describeForbidding(forbidding, 'Running iterations of the outer loop together')
    : `${count} iterations of this loop now run through the inner loops together.${strictAliasingNote(root, evolution)}`;
  drawNest(context, [root, root.children[0]], evolution, legality, { kind: 'jam', size: count }, message);
  if (forbidding)
    return void (wished
      ? remarkOnForbidding(context, forbidding, message)
      : remarks.note(anchorOf(root), 'dependence', message));
  remarks.applied(anchorOf(root), 'jammed', message);
  remarkOnTests(context, tests);
  context.count('nestsJammed');
  return buildJam(shape, sharing, count, tests);
}
