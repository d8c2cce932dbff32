/**
 * Traditional mode: every lane of the vector loop is a real iteration, and scalar loops do the rest.
 *
 *   guards ─▶ peel loop ─▶ vector loop ─▶ narrower vector loop ─▶ exit
 *      └──────────────────────────────────────────────┴─▶ scalar loop ─┘
 *
 * With mask registers, a predicated loop takes the place of the narrower and the scalar one.
 * A loop with horizons goes round the vector loops once for each segment, with a few scalar iterations before each.
 */

import type { Recurrence } from '../../../analysis/induction';
import type { Builder } from '../../../ir/builder';
import { booleanConstant, intConstant, poison } from '../../../ir/constants';
import { Flag } from '../../../ir/opcodes';
import { i64 } from '../../../ir/types';
import type { Instruction, Value } from '../../../ir/values';
import type { VectorPlan } from '../plan';
import { type BodySettings, laneResults, VectorBody } from '../widen/body';
import { nameAfter, type Shape } from '../widen/frame';
import { buildMaskBits } from '../widen/masks';
import { LoopFrame } from './loop-frame';
import { buildPeelCount, type Peeling } from './peel';
import { finishUnderMask, touchesMemoryInEach } from './predicated';
import { buildScalarRun } from './scalar-run';
import { buildLeast, joinProgress, joinValues, markVectorised, type Progress, type Surroundings } from './surroundings';

/** How the names of the blocks start that finish a loop under a mask. */
export const MASKED_TAIL = 'vector.tail';

interface Stage {
  /** At the end of the block that comes next. */
  readonly next: Builder;
  readonly progress: Progress;
  /** The last value so far of each that is used after the loop. */
  readonly results: ReadonlyMap<Instruction, Value>;
  /** An `i1`: whether the last vector loop gave up a trip. */
  readonly gaveUp: Value;
}

export function buildTraditional(
  s: Surroundings,
  settings: BodySettings,
  { shapes }: VectorPlan,
  peeling: Peeling | undefined,
): void {
  const { entry, tripCount, form, start, facts } = s;
  const { keepsLastIteration, exits, horizons } = facts;
  const [main, smallest] = [shapes[0], shapes[shapes.length - 1]];
  const reserved = Number(keepsLastIteration && exits.isRegular);
  const fewest = (smallest.predicated ? 1 : smallest.lanes * smallest.unroll) + (peeling?.most ?? 0) + reserved;
  const isNeverShort = fewest === 1 && exits.isRegular && (facts.maxTrips < 2 ** 64 || touchesMemoryInEach(facts));
  const isShort = isNeverShort ? booleanConstant(false) : entry.named('too.few', entry.icmp('ult', tripCount, fewest));
  const useScalar = entry.or(
    isShort,
    s.buildGuards(intConstant(i64, main.lanes * (facts.mayGiveUp ? main.unroll : 1))),
  );
  const most = Math.min(...facts.carried.map(({ mostIterations = Number.POSITIVE_INFINITY }) => mostIterations));
  const whole = entry.sub(tripCount, reserved);
  const limit = facts.maxTrips > most ? buildLeast(entry, whole, intConstant(i64, most)) : whole;

  const first = s.addBlock('vector.entry');
  const firstBlock = first.block;
  const wanted = keepsLastIteration ? [] : laneResults(facts);
  const ready: Stage = {
    ...(peeling
      ? buildScalarRun(s, first, start, buildPeelCount(s, peeling, first), 'peel')
      : { next: first, progress: start }),
    results: new Map(wanted.map((value) => [value, poison(value.type)])),
    gaveUp: booleanConstant(false),
  };
  const runUpTo = (end: Value, from: Stage): Stage =>
    shapes
      .filter(({ predicated }) => !predicated)
      .reduce((stage, shape) => buildVectorLoop(s, settings, shape, stage, end, shapes), from);
  const { next, progress, results } =
    horizons.length > 0 ? buildSegments(s, ready, limit, runUpTo) : runUpTo(limit, ready);

  const tail = smallest.predicated ? s.addBlock(`${MASKED_TAIL}.preheader`) : undefined;
  const scalar = s.resumeScalarLoop([
    { block: form.preheader, ...start },
    ...(tail ? [] : [{ block: next.block, ...progress }]),
  ]);
  const rest = tail?.block ?? scalar;
  if (keepsLastIteration) next.jump(rest);
  else {
    const exit = s.feedExit(next, progress, (value) => results.get(value) as Value);
    next.branch(next.named('all.done', next.icmp('eq', progress.index, tripCount)), exit, rest);
  }
  if (tail) finishUnderMask(s, settings, smallest, tail, progress, MASKED_TAIL);
  s.leavePreheader(useScalar, scalar, firstBlock);
}

/** Most searches end within these, before vectors would have paid for finding the end of a page. */
const SCALAR_START = 8;

function buildSegments(s: Surroundings, from: Stage, limit: Value, runUpTo: (end: Value, from: Stage) => Stage): Stage {
  const bridge = s.addBlock('segment.bridge');
  const bridgeBlock = bridge.block;
  const [start, stop] = [bridge.phi(i64, 'bridge.start'), bridge.phi(i64, 'bridge.end')];
  const phis = new Map(
    [...from.progress.phis.keys()].map((phi) => [phi, bridge.phi(phi.type, nameAfter(phi, 'segment'))]),
  );
  const enter = ({ next, progress }: Stage, end: Value): void => {
    start.addIncoming(progress.index, next.block);
    stop.addIncoming(end, next.block);
    for (const [phi, own] of phis) own.addIncoming(progress.phis.get(phi) as Value, next.block);
  };
  const isSearch = s.facts.exits.tested.length > 0;
  enter(from, isSearch ? buildLeast(from.next, limit, intConstant(i64, SCALAR_START)) : from.progress.index);
  from.next.jump(bridgeBlock);
  const { next: header, progress } = buildScalarRun(s, bridge, { index: start, phis }, stop, 'bridge');

  const { index } = progress;
  const now = ({ start, step }: Recurrence): Value =>
    header.add(header.mul(index, s.expander.int(step, i64)), s.expander.int(start, i64));
  // An address that no iteration uses may be poison. With no room at all, one scalar iteration makes some.
  const rooms = s.facts.horizons.map((horizon) => header.freeze(horizon(header, now, index)));
  const room = header.intrinsic('umax', i64, [rooms.reduce((a, b) => buildLeast(header, a, b)), intConstant(i64, 1)]);
  const end = header.named('segment.end', header.add(index, buildLeast(header, header.sub(limit, index), room)));

  const ran = runUpTo(end, { ...from, next: header, progress });
  const next = s.addBlock('segments.done');
  enter(ran, end);
  markVectorised(ran.next.branch(ran.next.or(ran.gaveUp, ran.next.icmp('eq', end, limit)), next.block, bridgeBlock));
  return { ...ran, next };
}

function buildVectorLoop(
  s: Surroundings,
  settings: BodySettings,
  shape: Shape,
  { next: before, progress: from, results }: Stage,
  limit: Value,
  shapes: readonly Shape[],
): Stage {
  const name = shape === shapes[0] ? 'vector' : 'vector.rest';
  const chunk = shape.lanes * shape.unroll;
  const left = before.sub(limit, from.index);
  const maySkip = (shapes.length > 1 || s.facts.horizons.length > 0) && !(left.kind === 'int' && left.bits >= chunk);
  const outside = maySkip ? s.addBlock(`${name}.preheader`) : before;
  const whole = Number.isInteger(Math.log2(chunk))
    ? outside.and(left, -chunk)
    : outside.sub(left, outside.binary('urem', left, chunk));
  const end = outside.named(`${name}.end`, outside.add(from.index, whole));

  const frame = new LoopFrame(s, outside, from, name);
  const body = new VectorBody(settings, shape, frame, undefined);
  const vectors = body.build([...results.keys()]);
  const { inside } = frame;
  const advanced = inside.named('index.next', inside.add(frame.index(), chunk, Flag.nuw));
  const runsOnce = whole.kind === 'int' && Number(whole.bits) === chunk;
  const isDone = runsOnce ? booleanConstant(true) : inside.named(`${name}.done`, inside.icmp('eq', advanced, end));
  const stop = shape === shapes.at(-1) ? firstToLeave(body, frame) : frame.index();
  const after = frame.close(advanced, { value: isDone, holds: true }, end, stop, () =>
    intConstant(i64, shape.lanes - 1),
  );
  const lastLanes = [...results.keys()].map(
    (value) => [value, after.builder.extractElement(vectors.get(value) as Value, shape.lanes - 1)] as const,
  );
  const reached: Stage = {
    next: after.builder,
    progress: { index: after.done, phis: body.resume(after) },
    results: new Map(lastLanes),
    gaveUp: frame.joinAtExit('gave.up', booleanConstant(false), booleanConstant(true)),
  };
  if (!maySkip) return reached;

  const next = s.addBlock(`${name}.after`);
  const [skipped, ran] = [before.block, after.builder.block];
  before.branch(before.icmp('ult', left, chunk), next.block, outside.block);
  after.builder.jump(next.block);
  const join = (label: string, ifSkipped: Value, ifRan: Value): Value =>
    joinValues(next, label, [
      { block: skipped, value: ifSkipped },
      { block: ran, value: ifRan },
    ]);
  const joined = lastLanes.map(
    ([value, last]) => [value, join(nameAfter(value, 'last'), results.get(value) as Value, last)] as const,
  );
  const progress = joinProgress(next, [
    { block: skipped, ...from },
    { block: ran, ...reached.progress },
  ]);
  return { next, progress, results: new Map(joined), gaveUp: join('gave.up', booleanConstant(false), reached.gaveUp) };
}

/** Where the scalar loop takes over. If iterations change nothing, it can go straight to the one that leaves. */
function firstToLeave({ facts, leaving, isMirrored, shape }: VectorBody, frame: LoopFrame): Value {
  const { givenUp } = frame;
  const isSearch = facts.carried.length === 0 && facts.streams.every(({ isWrite }) => !isWrite);
  if (!givenUp || !isSearch || shape.unroll > 1) return frame.index();
  const bits = buildMaskBits(givenUp, leaving[0]);
  const skipped = givenUp.intrinsic(isMirrored ? 'ctlz' : 'cttz', bits.type, [bits, booleanConstant(true)]);
  return givenUp.named('found', givenUp.add(frame.index(), givenUp.resize(skipped, i64, false)));
}
