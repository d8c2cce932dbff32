/** Chooses the mode, the lanes and the unroll factor, by price. */

import type { LoopHints } from '../../analysis/loop-hints';
import { range } from '../../ir/lists';
import { mention } from '../../ir/printer';
import { elementBits, type Type } from '../../ir/types';
import type { Instruction } from '../../ir/values';
import type { Capabilities, Price } from '../capabilities';
import { anchorOf } from '../loops';
import type { PassContext } from '../pass';
import type { LoopFacts } from './analyse';
import { whyBrief } from './brevity';
import { copiesToHideLatency, cyclesPerIteration, priceScalarBody, priceVectorBody, stallingLoads } from './cost';
import type { VectorObstacle } from './obstacles';
import { targetObstacles } from './restrictions';
import { needsGather } from './streams';
import { MAX_SHUFFLED_FIELDS } from './streams/records';
import type { Technique, TechniqueUse } from './techniques';
import type { Candidate } from './verdict';
import { type BodySettings, laneResults } from './widen/body';
import type { Shape } from './widen/frame';

export interface Wishes {
  readonly mode: 'auto' | 'traditional' | 'predicated';
  /** 0 leaves these two to the cost model. */
  readonly lanes: number;
  readonly unroll: number;
  /** Vectorise even where it does not pay. */
  readonly force: boolean;
  readonly masksTail: boolean;
}

export interface VectorPlan {
  readonly chosen: Candidate;
  /** The main loop, and perhaps a narrower or a predicated one for what it leaves. */
  readonly shapes: readonly Shape[];
  readonly idioms: readonly string[];
  readonly uses: readonly TechniqueUse[];
}

export interface Decision {
  readonly plan?: VectorPlan;
  readonly scalarCost?: number;
  readonly candidates: readonly Candidate[];
  readonly ruledOut?: readonly string[];
  readonly obstacles: readonly VectorObstacle[];
}

/** The architecture's limit: 2,048-bit vectors. */
const MAX_VSCALE = 16;
/** A value may take this many registers. */
const MAX_SPLIT = 4;
/** A predicated loop has no tail, and gains from longer vectors, so it is preferred to a traditional one that is somewhat cheaper. */
const PREDICATED_ADVANTAGE = 2.5;
const WORK_WEIGHT = 0.05;
const WIDTH_PENALTY = 0.02;
/** A spill moves a whole group, to a place that takes several instructions to find. */
const SPILL_PENALTY = 4;
const MAX_UNROLL = 4;
const MOST_COST_OF_INSTRUCTION = 4;

/** A smaller gain is within the error of the prices, and is lost to the tests and the tail around the vector loop. */
const LEAST_GAIN = 1.05;
/** Moving lanes to general registers and back lengthens chains that prices do not see. */
const LEAST_GAIN_LANE_BY_LANE = 1.3;
/** A strip-mined loop runs far fewer instructions, and one model speaks for few of the chips that will run it. */
const LEAST_GAIN_OF_STRIPS = 0.7;

/** The other techniques have work before or after the loop, which prices do not see. */
const CHEAP_TO_START: ReadonlySet<Technique> = new Set(['reorder', 'pack-bits']);
const FEWEST_TRIPS_TO_START = 16;

const EPILOGUE_LANES = 8;
/** Each lane of a scattered access holds a general register for its address, which prices do not see. */
const MAX_SCATTERED_LANES = 8;

/** Options win over hints. */
export function wishesFrom(hints: LoopHints, options: PassContext['options']): Wishes {
  const [mode, lanes, unroll] = [
    (options.mode ?? 'auto') as Wishes['mode'],
    Number(options.lanes),
    Number(options.unroll),
  ];
  const wishedLanes = lanes || (hints.get('vectorize.width') ?? 0);
  const predicate = hints.get('vectorize.predicate.enable');
  return {
    mode: mode === 'auto' && predicate === 0 ? 'traditional' : mode,
    lanes: wishedLanes && Math.min(64, 2 ** Math.floor(Math.log2(wishedLanes))),
    unroll: Math.min(16, unroll || (hints.get('interleave.count') ?? (hints.has('unroll.disable') ? 1 : 0))),
    masksTail: options.tail === 'auto' && predicate !== 0,
    force: wishedLanes > 0 || hints.get('vectorize.enable') === 1,
  };
}

export function decide(settings: BodySettings, wishes: Wishes): Decision {
  const { facts, target } = settings;
  const at = anchorOf(facts.control.loop);
  const modes = wishes.mode === 'auto' ? (target.scalable ? [true, false] : [false]) : [wishes.mode === 'predicated'];
  const refusals = modes.map((predicated) => targetObstacles(settings, predicated));
  const open = modes.filter((_, index) => refusals[index].length === 0);
  if (open.length === 0)
    return { candidates: [], obstacles: refusals.find(([{ code }]) => code !== 'not-predicable') ?? refusals[0] };
  const isWanted = (value: Instruction): boolean => !facts.inductions.has(value);
  const yieldsLanes = facts.exits.isRegular
    ? facts.results.some(isWanted)
    : facts.streams.length + facts.carried.length > 0;
  if (!facts.streams.some(({ isWrite }) => isWrite) && !yieldsLanes) {
    const message = 'The loop stores nothing, and no value that it computes lane by lane is used afterwards.';
    return { candidates: [], obstacles: [{ at, code: 'no-vector-work', message }] };
  }

  const elaborate = facts.uses.find(({ technique }) => !CHEAP_TO_START.has(technique));
  if (elaborate && facts.maxTrips < FEWEST_TRIPS_TO_START && !wishes.force) {
    const message = `The loop runs at most ${facts.maxTrips} times, too few to pay for what vectors would need before and after it.`;
    return { candidates: [], obstacles: [{ at: elaborate.at, code: 'few-iterations', message }] };
  }

  const brevity = wishes.force ? undefined : whyBrief(facts);
  if (brevity) {
    const message = `${brevity}, so it is unlikely to run long enough for vectors to pay.`;
    const suggestion = { kind: 'option', option: 'lanes', value: EPILOGUE_LANES } as const;
    return {
      candidates: [],
      obstacles: [{ at: facts.exits.tested[0].terminator, code: 'early-exit', message, suggestion }],
    };
  }

  const priced = open
    .flatMap((predicated) => shapesToTry(settings, predicated, wishes))
    .flatMap((tried) => {
      const { shape, price } = inCheaperOrder(settings, tried);
      if (!price) return [];
      const { lanes, scalable, predicated, group } = shape;
      const shapes = predicated ? [shape] : withUnrolling(settings, shape, price, wishes);
      const cycles =
        cyclesPerIteration(price, shape, shapes[0].unroll, target.vscale) * overshoot(facts, shape, target);
      const cost = rounded(cycles);
      const isOneVector = target.stripMines && !predicated && facts.constantTrips && lanes === facts.maxTrips;
      const candidate: Candidate = {
        mode: predicated ? 'predicated' : 'traditional',
        lanes,
        scalable,
        cost,
        ...(group && { group }),
      };
      return [{ shape, shapes, price, candidate, rank: isOneVector ? 0 : rankOf(cycles, price, shape) }];
    });
  const scalarCost = rounded(priceScalarBody(settings) ?? 0);
  if (priced.length === 0) return { candidates: [], scalarCost, obstacles: [noShapeObstacle(facts, wishes, at)] };

  const pays = ({ candidate: { cost, group }, price }: (typeof priced)[number]): boolean =>
    cost * (group && !price.spills ? LEAST_GAIN_OF_STRIPS : price.scalarised ? LEAST_GAIN_LANE_BY_LANE : LEAST_GAIN) <=
    scalarCost;
  const paying = priced.filter(pays);
  const best = (paying.length > 0 && !wishes.force ? paying : priced).reduce((a, b) => (b.rank < a.rank ? b : a));
  const isTaken = pays(best) || wishes.force;
  const whyLost = (each: (typeof priced)[number]): string => {
    if (stallingLoads(facts, each.shape).length > 0) return 'a load waits for a store';
    if (each.price.spills) return 'needs more registers than there are';
    if (!pays(each) && !wishes.force)
      return each.candidate.cost < scalarCost ? 'too small a gain' : 'no faster than scalar';
    if (each.candidate.cost > best.candidate.cost * LEAST_GAIN)
      return each.price.scalarised ? 'partly lane by lane' : 'slower';
    if (each.shape.group)
      return each.shape.lanes < best.shape.lanes
        ? 'about as fast, with more instructions'
        : 'longer than the loop can fill';
    if (best.shape.predicated && !each.shape.predicated) return 'needs a tail, and gains nothing from longer vectors';
    return each.shape.lanes > best.shape.lanes ? 'about as fast, with a longer tail' : 'about as fast, with more work';
  };
  const candidates = priced.map((each) =>
    isTaken && each === best ? each.candidate : { ...each.candidate, lost: whyLost(each) },
  );
  const { maxLanes } = facts.dependences;
  const ruledOut = refusals.flatMap(([first], index) =>
    first ? `${modes[index] ? 'Under a mask' : 'Without a mask'}: ${first.message}` : [],
  );
  if (maxLanes < 64) ruledOut.push(`More than ${maxLanes} lanes would break a dependence.`);
  if (!isTaken) {
    const [stalling] = stallingLoads(facts, best.shape);
    let cause = best.price.scalarised ? ` ${target.title} would do part of it lane by lane.` : '';
    if (stalling)
      cause += ` The load of ${mention(stalling.at)} would overlap part of a recent store, and wait for that to reach memory.`;
    const message = `With ${best.shape.lanes} lanes an iteration would take ${best.candidate.cost} cycles, against ${scalarCost} as it is${best.candidate.cost < scalarCost ? ', which is too small a gain to rely on' : ''}.${cause}`;
    const suggestion = { kind: 'option', option: 'lanes', value: best.shape.lanes } as const;
    return {
      candidates,
      ruledOut,
      scalarCost,
      obstacles: [{ at: stalling?.at ?? at, code: 'unprofitable', message, suggestion }],
    };
  }
  return {
    candidates,
    ruledOut,
    scalarCost,
    obstacles: [],
    plan: {
      chosen: best.candidate,
      shapes: best.shapes,
      idioms: best.price.idioms,
      uses: facts.uses.concat(best.price.uses),
    },
  };
}

function inCheaperOrder(
  settings: BodySettings,
  shape: Shape,
): { shape: Shape; price: ReturnType<typeof priceVectorBody> } {
  const price = priceVectorBody(settings, shape);
  const hasChoice = settings.facts.streams.some(
    ({ kind, isWrite, stride }) => kind === 'strided' && isWrite && stride <= MAX_SHUFFLED_FIELDS,
  );
  if (!price || !hasChoice || shape.predicated) return { shape, price };
  const other = { ...shape, inMemoryOrder: true };
  const otherPrice = priceVectorBody(settings, other);
  return otherPrice && otherPrice.throughput < price.throughput
    ? { shape: other, price: otherPrice }
    : { shape, price };
}

/** How many times longer the vectors of a strip-mined loop are than the lanes that it can use. */
function overshoot({ maxTrips, dependences }: LoopFacts, { group, lanes }: Shape, { vscale }: Capabilities): number {
  return group ? Math.max(1, (lanes * vscale) / Math.min(maxTrips, dependences.maxLanes)) : 1;
}

const rounded = (cycles: number): number => Number(cycles.toPrecision(3));

/** Of two that take as long, the one with less work has more to spare. A longer body leaves more to the tail. */
function rankOf(cycles: number, { cost, instructions, spills }: Price, { lanes, predicated, group }: Shape): number {
  // A strip-mined loop has no tail, and a longer group does the same work with fewer instructions.
  const plain = group
    ? cycles + instructions / lanes
    : (cycles + (WORK_WEIGHT * cost) / lanes) * lanes ** WIDTH_PENALTY;
  const rank = spills ? SPILL_PENALTY * plain : plain;
  return predicated ? rank / PREDICATED_ADVANTAGE : rank;
}

const laneBitsOf = (type: Type): number => (type.kind === 'pointer' ? 64 : Math.max(8, elementBits(type)));

/** From the lanes that fill a register with the widest element to those that fill it with the narrowest. */
function shapesToTry({ facts, target }: BodySettings, predicated: boolean, wishes: Wishes): Shape[] {
  const scalable = predicated && target.scalable;
  const strips = predicated ? target.stripMines : undefined;
  const registerBits = strips?.registerBits ?? (scalable ? 128 : target.vectorBits);
  const types = facts.streams.map(({ element }): Type => element);
  const widths = types
    .concat(
      facts.carried.flatMap(({ laneTypes }) => laneTypes),
      laneResults(facts).map(({ type }) => type),
    )
    .map(laneBitsOf);
  if (widths.length === 0) widths.push(32);
  const widest = 2 ** Math.ceil(Math.log2(widths.reduce((a, b) => Math.max(a, b))));
  const narrowest = widths.reduce((a, b) => Math.min(a, b));

  if (strips) return groupsToTry(strips, widest, wishes);
  const trips = predicated ? Number.POSITIVE_INFINITY : facts.maxTrips - Number(facts.keepsLastIteration);
  const isScattered = !predicated && !wishes.lanes && facts.streams.some(({ kind }) => kind === 'scattered');
  const limit = Math.min(
    trips,
    facts.dependences.maxLanes / (scalable ? MAX_VSCALE : 1),
    isScattered ? MAX_SCATTERED_LANES : trips,
  );
  const most =
    2 ** Math.floor(Math.log2(Math.min(limit, wishes.lanes || registerBits / Math.max(narrowest, widest / MAX_SPLIT))));
  // With lanes that divide every distance, each load meets one whole store.
  const distances = facts.dependences.flows.reduce((bits, { distance }) => bits | distance, most);
  const fewest = Math.min(Math.max(distances & -distances, 2), most, registerBits / widest);
  const shapes: Shape[] = [];
  for (let lanes = wishes.lanes ? most : fewest; lanes >= 2 && lanes <= most; lanes *= 2) {
    shapes.push({ lanes, scalable, predicated, unroll: 1, inMemoryOrder: false });
  }
  return shapes;
}

/** From one register for the widest element to the longest group. */
function groupsToTry(
  { registerBits, longestGroup }: NonNullable<Capabilities['stripMines']>,
  widest: number,
  wishes: Wishes,
): Shape[] {
  const all = range(Math.log2(longestGroup) + 1).map(
    (power) => (2 ** power * registerBits) / Math.min(widest, registerBits),
  );
  return (wishes.lanes > 1 ? [wishes.lanes] : wishes.lanes ? [] : all).map((lanes) => ({
    lanes,
    group: (lanes * widest) / registerBits,
    scalable: true,
    predicated: true,
    unroll: 1,
    inMemoryOrder: false,
  }));
}

function noShapeObstacle({ maxTrips, dependences }: LoopFacts, wishes: Wishes, at: Instruction): VectorObstacle {
  if (wishes.lanes === 1) return { at, code: 'disabled', message: 'One lane was asked for, which is the scalar loop.' };
  if (maxTrips <= 2) {
    return {
      at,
      code: 'few-iterations',
      message: `The loop runs at most ${maxTrips === 1 ? 'once' : 'twice'}, too few to fill a vector.`,
    };
  }
  if (dependences.maxLanes < 2 * MAX_VSCALE && wishes.mode === 'predicated') {
    const message = `A dependence allows at most ${dependences.maxLanes} lane${dependences.maxLanes === 1 ? '' : 's'}, and a scalable vector may have more.`;
    return { at, code: 'not-predicable', message, suggestion: { kind: 'option', option: 'mode', value: 'auto' } };
  }
  return {
    at,
    code: 'unsupported-instruction',
    message: 'The target cannot compile the vector form of this loop at any lane count.',
  };
}

/** Small bodies are repeated to share out the loop's overhead or to hide a chain, and a second loop then takes most of what is left. */
function withUnrolling(settings: BodySettings, shape: Shape, price: Price, wishes: Wishes): Shape[] {
  const { facts, target } = settings;
  const { lanes } = shape;
  const trips = facts.maxTrips - Number(facts.keepsLastIteration);
  const accumulators = facts.carried
    .flatMap(({ laneTypes }) => laneTypes)
    .reduce((sum, type) => sum + Math.ceil((lanes * laneBitsOf(type)) / target.vectorBits), 0);
  // Each lane of such an access keeps its offset in a general register.
  const hasVariableStride = facts.streams.some(
    ({ lowest }) => lowest.address && lowest.address.step.constant === undefined,
  );
  // What is slow on one processor, as a masked store is, may be quick on the next.
  const size = Math.min(price.cost, MOST_COST_OF_INSTRUCTION * price.instructions);
  const bySize = size <= 10 ? 4 : size <= 24 ? 2 : 1;
  const usual = hasVariableStride ? 1 : Math.min(MAX_UNROLL, Math.max(bySize, copiesToHideLatency(price)));
  let unroll = wishes.unroll || (facts.constantTrips ? Math.min(usual, Math.floor(trips / lanes)) : usual);
  const isCrowded = (): boolean => !wishes.unroll && accumulators * unroll > target.vectorRegisters / 2;
  // A trip that may be given up does its first loads for all copies at once.
  const most = Math.min(trips, facts.mayGiveUp ? facts.dependences.maxLanes : trips);
  while (unroll > 1 && (lanes * unroll > most || isCrowded())) unroll = Math.floor(unroll / 2);

  const main = { ...shape, unroll };
  const left = facts.constantTrips === undefined ? lanes * unroll - 1 : trips % (lanes * unroll);
  if (left > 0 && wishes.masksTail && canMaskTail(settings)) return [main, { ...shape, predicated: true }];
  // After a trip that is given up, the second loop narrows the search down.
  const isSearch = facts.exits.tested.length > 0 && unroll > 1;
  const epilogue = { ...shape, lanes: isSearch ? lanes : Math.min(lanes, EPILOGUE_LANES) };
  const isWorthwhile =
    !wishes.force && !wishes.unroll && (isSearch || (lanes * unroll >= 16 && left >= epilogue.lanes));
  return isWorthwhile ? [main, epilogue] : [main];
}

/** A stream that needs a gather only under a mask is quicker in the scalar loop. */
function canMaskTail(settings: BodySettings): boolean {
  const { facts, target } = settings;
  return (
    target.predicatesFixed &&
    !target.scalable &&
    facts.dependences.flows.length === 0 &&
    !facts.streams.some((stream) => needsGather(stream, true) && !needsGather(stream, false)) &&
    targetObstacles(settings, true).length === 0
  );
}
