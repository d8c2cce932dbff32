/**
 * Traditional mode: every lane of the vector loop is a real iteration, and scalar loops do the rest.
 *
 *   guards ─▶ peel loop ─▶ vector loop ─▶ narrower vector loop ─▶ exit
 *      └──────────────────────────────────────────────┴─▶ scalar loop ─┘
 */

import type { Builder } from '../../../ir/builder';
import { booleanConstant, intConstant, poison } from '../../../ir/constants';
import { Flag } from '../../../ir/opcodes';
import { i64 } from '../../../ir/types';
import type { Instruction, Value } from '../../../ir/values';
import { laneResults } from '../cost';
import type { VectorPlan } from '../plan';
import { type BodySettings, VectorBody } from '../widen/body';
import type { Shape } from '../widen/frame';
import { nameAfter } from '../widen/frame';
import { buildPeelLoop, type Peeling } from './peel';
import { joinProgress, joinValues, markVectorised, type Progress, type Surroundings } from './surroundings';

interface Stage {
  /** At the end of the block that comes next. */
  readonly next: Builder;
  readonly progress: Progress;
  /** The last value so far of each that is used after the loop. */
  readonly results: ReadonlyMap<Instruction, Value>;
}

export function buildTraditional(
  s: Surroundings,
  settings: BodySettings,
  plan: VectorPlan,
  peeling: Peeling | undefined,
): void {
  const { entry, tripCount, form, start } = s;
  const { shapes, keepsLastIteration } = plan;
  const smallest = shapes[shapes.length - 1];
  const fewest = smallest.lanes * smallest.unroll + (peeling?.most ?? 0) + Number(keepsLastIteration);
  const isShort = entry.named('too.few', entry.icmp('ult', tripCount, fewest));
  const useScalar = entry.or(isShort, s.buildGuards(intConstant(i64, shapes[0].lanes)));
  const limit = keepsLastIteration ? entry.sub(tripCount, 1) : tripCount;

  const first = s.addBlock('vector.entry');
  const firstBlock = first.block;
  const wanted = keepsLastIteration ? [] : laneResults(settings.facts);
  let stage: Stage = {
    ...(peeling ? buildPeelLoop(s, peeling, first) : { next: first, progress: start }),
    results: new Map(wanted.map((value) => [value, poison(value.type)])),
  };
  for (const [position, shape] of shapes.entries()) {
    stage = buildVectorLoop(
      s,
      settings,
      shape,
      stage,
      limit,
      position === 0 ? 'vector' : 'vector.rest',
      shapes.length > 1,
    );
  }

  const { next, progress, results } = stage;
  const scalar = s.resumeScalarLoop([
    { block: form.preheader, ...start },
    { block: next.block, ...progress },
  ]);
  if (keepsLastIteration) next.jump(scalar);
  else {
    const exit = s.feedExit(next, (value) => results.get(value) as Value);
    next.branch(next.named('all.done', next.icmp('eq', progress.index, tripCount)), exit, scalar);
  }
  s.leavePreheader(useScalar, scalar, firstBlock);
}

function buildVectorLoop(
  s: Surroundings,
  settings: BodySettings,
  shape: Shape,
  { next: before, progress: from, results }: Stage,
  limit: Value,
  name: string,
  hasSibling: boolean,
): Stage {
  const chunk = shape.lanes * shape.unroll;
  const left = before.sub(limit, from.index);
  const maySkip = hasSibling && !(left.kind === 'int' && left.bits >= chunk);
  const outside = maySkip ? s.addBlock(`${name}.preheader`) : before;
  const whole = Number.isInteger(Math.log2(chunk))
    ? outside.and(left, -chunk)
    : outside.sub(left, outside.binary('urem', left, chunk));
  const end = outside.named(`${name}.end`, outside.add(from.index, whole));

  const inside = s.addBlock(`${name}.body`);
  const index = inside.phi(i64, 'index');
  const body = new VectorBody(settings, shape, s.frame(outside, inside, index, from), true);
  body.build(undefined, [...results.keys()]);
  const advanced = inside.named('index.next', inside.add(index, chunk, Flag.nuw));
  index.addIncoming(from.index, outside.block);
  index.addIncoming(advanced, inside.block);

  const after = s.addBlock(`${name}.exit`);
  const runsOnce = whole.kind === 'int' && Number(whole.bits) === chunk;
  const isDone = runsOnce ? booleanConstant(true) : inside.named(`${name}.done`, inside.icmp('eq', advanced, end));
  markVectorised(inside.branch(isDone, after.block, inside.block));
  const lastValues = new Map<Value, Value>();
  const lastValue = (value: Value): Value => {
    const last = lastValues.get(value) ?? body.lastValue(value, after, () => intConstant(i64, shape.lanes - 1));
    lastValues.set(value, last);
    return last;
  };
  const reached: Stage = {
    next: after,
    progress: { index: end, phis: new Map(s.carried.map((phi) => [phi, lastValue(phi.incomingFrom(s.form.latch))])) },
    results: new Map([...results.keys()].map((value) => [value, lastValue(value)])),
  };
  outside.jump(inside.block);
  if (!maySkip) return reached;

  const next = s.addBlock(`${name}.after`);
  before.branch(before.icmp('ult', left, chunk), next.block, outside.block);
  after.jump(next.block);
  const joined = [...results].map(([value, earlier]) => {
    const ways = [
      { block: before.block, value: earlier },
      { block: after.block, value: lastValue(value) },
    ];
    return [value, joinValues(next, nameAfter(value, 'last'), ways)] as const;
  });
  const progress = joinProgress(next, [
    { block: before.block, ...from },
    { block: after.block, ...reached.progress },
  ]);
  return { next, progress, results: new Map(joined) };
}
