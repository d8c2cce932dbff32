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
import { isZero, type NestAccess, type NestDependence } from '../../analysis/nest';
import type { Instruction } from '../../ir/values';
import type { Capabilities } from '../capabilities';
import { anchorOf, type Rewrite, sizeOf } from '../loops';
import { strictAliasingNote } from '../loops/strict-aliasing';
import { priceLevel } from '../nests/copies';
import { distinctStreams, isShort, LINE_BYTES, LINE_CYCLES, linesAlong, strideIn, sum } from '../nests/cost';
import { Divergence } from '../nests/divergence';
import { innerVectorCost } from '../nests/inner-vectors';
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
import { gainOf, lanesFor } from '../outer-vectorize/choose';
import type { FunctionPass, PassContext } from '../pass';
import { buildJam, findSharing, JAM_DISABLE, Jam, type Sharing } from './jam';

const USUAL_COPIES = 4;
const MAX_JAMMED_SIZE = 200;
/** The addresses that an innermost loop can keep in registers, on the target that has fewest. */
const MAX_STREAMS = 12;
const LEAST_GAIN = 1.3;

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
  const count = wished || chooseCount(shape, sharing, target);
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

/** Less than 2 if jamming does not pay, or pays less than lanes across this loop or the one around it. */
function chooseCount(shape: NestShape, sharing: Sharing, target: Capabilities): number {
  const { root, loops, evolution, nest } = shape;
  const depth = Math.max(...loops.map((loop) => loop.depth));
  const hottest = loops.filter((loop) => loop.depth === depth);
  const accessesOf = (loop: Loop) => nest.accesses.filter((access) => access.loops.at(-1) === loop);
  const isShared = ({ pointer, block }: NestAccess) => !sharing.divergence.isVarying(pointer, block);
  const fits = (count: number) =>
    count * sizeOf(root) <= MAX_JAMMED_SIZE &&
    hottest.every((loop) => {
      const moving = distinctStreams(accessesOf(loop)).filter((access) => strideIn(loop, access, evolution) > 0);
      return sum(moving.map((access) => (isShared(access) ? 1 : count))) <= MAX_STREAMS;
    });
  const count = [USUAL_COPIES, 2].find(fits) ?? 0;
  if (count === 0) return 0;

  // Vectors further in hide latency by themselves, and leave only the shared accesses to gain from.
  const inLanes = (loop: Loop) =>
    innerVectorCost(loop, evolution, target) !== undefined ||
    (loop.parent !== root && lanesFor(loop.parent, shape, target) !== undefined);
  const gains = hottest.map((loop) => {
    const accesses = accessesOf(loop);
    if (inLanes(loop)) {
      const moving = accesses.filter((access) => strideIn(loop, access, evolution) > 0);
      return (
        Math.max(1, moving.length) /
        Math.max(1 / count, sum(moving.map((access) => (isShared(access) ? 1 / count : 1))))
      );
    }
    const [alone, together] = [1, count].map((copies) => {
      const price = priceLevel(loop, target, (sample) => new Jam(shape, sharing, copies, sample.builder, sample));
      const own = accesses.filter((access) => !isShared(access) && strideIn(root, access, evolution) >= LINE_BYTES);
      const lines = linesAlong(loop, accesses, evolution) + (copies - 1) * linesAlong(loop, own, evolution);
      return Math.max(price?.cycles ?? Infinity, LINE_CYCLES * lines) / copies;
    });
    return accesses.length > 0 && alone / together;
  });
  const gain = Math.min(...gains.map(Number));
  if (!(gain >= LEAST_GAIN)) return 0;
  const rivals = hottest.some((loop) => loop.parent !== root && inLanes(loop)) ? [] : [root, root.parent];
  const isOutdone = rivals.some((loop) => {
    const choice = lanesFor(loop, shape, target);
    return choice !== undefined && gainOf(choice) >= gain && (loop === root || !hottest.some(inLanes));
  });
  return isOutdone ? 0 : count;
}
