/** Chooses the lanes and the vectors in a trip, by pricing each level of the nest beside what it would otherwise be. */
import { accessedType } from '../../analysis/aliasing';
import type { Loop } from '../../analysis/loops';
import { instructionsIn } from '../../ir/function';
import { elementBits, ptr, type Type } from '../../ir/types';
import type { Value } from '../../ir/values';
import type { Capabilities, Price, Sample } from '../capabilities';
import { priceLevel } from '../nests/copies';
import { distinctStreams, expectedTrips, LINE_BYTES, LINE_CYCLES, linesAlong, strideIn, sum } from '../nests/cost';
import { innerVectorCost } from '../nests/inner-vectors';
import type { NestShape } from '../nests/shape';
import { findSharing, Jam } from '../unroll-and-jam/jam';
import type { Wishes } from '../vectorize/plan';
import type { LaneFacts } from './analyse';
import { isContiguous, Widener } from './widen';

export interface LanePlan {
  readonly lanes: number;
  readonly copies: number;
  /** How the iterations that do not fill a trip are done, if there can be any. */
  readonly ending: 'exact' | 'overlap' | 'scalar';
  /** The loops whose rows move as squares, with the iterations in one. */
  readonly depths: ReadonlyMap<Loop, number>;
  /** The loops that `vectorize` would make at least twice as fast. It still may, in the nest as written. */
  readonly innerPlans: ReadonlySet<Loop>;
  /** In cycles for an iteration of the outer loop. */
  readonly cost: number;
  readonly otherwise: number;
}

/** The bits within which shuffles are cheap on every target. */
const SQUARE_BITS = 128;
/** A divergent loop runs as long as its slowest lane. */
const WAITING = 1.5;
/** A scalar loop that ends at a time that the data decide ends with a mispredicted branch, as a vector loop does. */
const MISPREDICTION_CYCLES = 10;
const SPILL_CYCLES = 1;
const CHAIN_CYCLES = 1;
/** The registers that a divergent loop needs for the masks of each copy. */
const MASKS = 2;
/** Twice the code must gain this much. */
const LEAST_GAIN = 1.1;

const bitsOf = (type: Type): number => (type.kind === 'pointer' ? 64 : elementBits(type));

export function planLanes(facts: LaneFacts, target: Capabilities, wishes: Wishes): LanePlan | undefined {
  const { shape, divergence } = facts;
  const { constant, max = 0n } = shape.evolution.tripCount(shape.root);
  let lanes = wishes.lanes || target.vectorBits / widestOf(facts);
  while (lanes > max) lanes /= 2;
  if (lanes < 2) return undefined;
  const innerPlans = new Set<Loop>();
  const otherwise = scalarCost(shape, target, innerPlans);
  const depths = new Map<Loop, number>();
  for (const { access } of facts.rows) {
    const loop = shape.loopOf(access.block);
    depths.set(loop, Math.min(depths.get(loop) ?? lanes, SQUARE_BITS / (8 * access.size)));
  }

  // Each lane of a strided access needs a register for its address.
  const isStrided = [...facts.accesses.values()].some(
    (each) =>
      each.kind !== 'uniform' &&
      !isContiguous(each) &&
      each.access.loops.length > 1 &&
      !facts.cells.has(each.access.instruction),
  );
  const mostCopies =
    isStrided && lanes > 2
      ? 1
      : shape.carried.length > 0 || shape.loops.some((loop) => divergence.isDivergent(loop))
        ? 2
        : 4;
  let best: LanePlan | undefined;
  for (const copies of wishes.unroll ? [wishes.unroll] : [1, 2, 4].filter((count) => count <= mostCopies)) {
    if (best && (copies - 1) * lanes >= max) break;
    const trip = vectorCost(facts, shape.root, { lanes, copies, depths }, target);
    if (trip === undefined || otherwise === undefined) break;
    const isExact = constant !== undefined && constant % BigInt(lanes * copies) === 0n;
    const ending = isExact ? 'exact' : copies > 1 || facts.isRepeatable ? 'overlap' : 'scalar';
    // Half a vector is left over, on average.
    const leftOver = ending === 'scalar' ? lanes / 2 / Math.max(lanes, expectedTrips(shape.root, shape.evolution)) : 0;
    const cost = trip / (lanes * copies) + leftOver * otherwise;
    if (best && cost * LEAST_GAIN > best.cost) break;
    best = { lanes, copies, ending, depths, innerPlans, cost, otherwise };
  }
  return best;
}

/** Of the values that memory holds or that the inner loops carry. */
function widestOf({ shape, divergence, accesses }: LaneFacts): number {
  const moved = [...accesses.values()].filter(({ kind }) => kind !== 'uniform');
  const isData = (value: Value) =>
    value.type.kind === 'float' ||
    (value.kind === 'instruction' &&
      value.opcode === 'phi' &&
      value.block !== shape.root.header &&
      !shape.evolution.recurrenceOf(value, shape.loopOf(value.block)));
  const data = shape.instructions.filter((each) => divergence.has(each) && isData(each));
  const types = [...moved.map(({ access }) => accessedType(access.instruction)), ...data.map(({ type }) => type)];
  return Math.max(8, ...types.map(bitsOf));
}

/** The cycles for an iteration of the outer loop, if it is left to the other passes. Fills `innerPlans`. */
function scalarCost(shape: NestShape, target: Capabilities, innerPlans: Set<Loop>): number | undefined {
  const { evolution } = shape;
  const sharing = findSharing(shape, []);
  const costs = new Map<Loop, number>();
  for (const loop of shape.loops) {
    const price = priceLevel(loop, target, (sample) => new Jam(shape, sharing, 1, sample.builder, sample));
    if (!price) return undefined;
    const trips = loop === shape.root ? 1 : expectedTrips(loop, evolution);
    const inner = innerVectorCost(loop, evolution, target);
    if (inner !== undefined && 2 * inner < price.cycles) innerPlans.add(loop);
    const memory = LINE_CYCLES * linesAlong(loop, shape.accessesOf(loop), evolution);
    const own = Math.max(inner ?? price.cycles, memory) + sum(loop.children.map((child) => costs.get(child) as number));
    costs.set(loop, trips * own + (evolution.tripCount(loop).backEdges ? 0 : MISPREDICTION_CYCLES));
  }
  return costs.get(shape.root);
}

type Width = Pick<LanePlan, 'lanes' | 'copies' | 'depths'>;

/** The cycles for one trip of `loop`, with all that is inside it. */
function vectorCost(facts: LaneFacts, loop: Loop, width: Width, target: Capabilities): number | undefined {
  const { shape, divergence } = facts;
  const { evolution } = shape;
  const price = priceTrip(facts, loop, width, target);
  if (!price) return undefined;
  const all = width.lanes * width.copies;
  const lines = distinctStreams(shape.accessesOf(loop)).map((access) => {
    const [along, across] = [loop, shape.root].map((each) => strideIn(each, access, evolution) / LINE_BYTES);
    return loop === shape.root
      ? all * Math.min(1, across)
      : Math.min(1, along) * Math.max(1, all * Math.min(1, across));
  });
  const spills = Math.max(0, registersFor(facts, loop, width, target) - target.vectorRegisters);
  let cycles = Math.max(price.cycles / (width.depths.get(loop) ?? 1) + SPILL_CYCLES * spills, LINE_CYCLES * sum(lines));
  if (loop === shape.root) cycles += CHAIN_CYCLES * all * facts.chain.size;
  for (const child of loop.children) {
    const trip = vectorCost(facts, child, width, target);
    if (trip === undefined) return undefined;
    const run = trip * expectedTrips(child, evolution);
    cycles += divergence.isDivergent(child) ? WAITING * run + MISPREDICTION_CYCLES : run;
  }
  return cycles;
}

function priceTrip(
  facts: LaneFacts,
  loop: Loop,
  { lanes, copies, depths }: Width,
  target: Capabilities,
): Price | undefined {
  const widenerIn = (sample: Sample) => {
    const { builder } = sample;
    return new Widener(facts, lanes, copies, {
      builder,
      sample,
      after: () => builder,
      address: () => sample.varying(ptr),
    });
  };
  const depth = depths.get(loop);
  return priceLevel(
    loop,
    target,
    widenerIn,
    depth === undefined ? undefined : (widener, next) => widener.buildSquare(loop, facts.rowsOf(loop), depth, next),
  );
}

/** Roughly: the vectors that a loop carries or keeps, those that it shares between the copies, and two to work in. */
function registersFor(facts: LaneFacts, loop: Loop, { lanes, copies }: Width, target: Capabilities): number {
  const { divergence, shape } = facts;
  if (loop.children.length > 0) return 0;
  const isAddress = (value: Value) => value.type.kind === 'pointer';
  const work = instructionsIn(loop.blocks).filter(
    (each) => divergence.has(each) && !isAddress(each) && each.opcode !== 'phi' && !each.isTerminator,
  );
  const inputs = new Set(work.filter((each) => !each.hasUser(isAddress)).flatMap(({ operands }) => operands));
  const isOutside = (value: Value) => value.kind !== 'instruction' || !loop.contains(value.block);
  const isVarying = (value: Value) => divergence.isVarying(value, loop.header);
  const data = [...inputs].filter((value) => !isAddress(value));
  const own = [
    ...loop.header.phis().filter((phi) => isVarying(phi) && !isAddress(phi)),
    ...data.filter((value) => isOutside(value) && isVarying(value)),
    ...(divergence.isDivergent(loop) ? facts.resultsOf(loop) : []),
  ];
  const registers = sum(own.map(({ type }) => Math.ceil((lanes * bitsOf(type)) / target.vectorBits)));
  const cells = facts.cellsOf(loop).filter(({ members }) => !members[0].access.isWrite).length;
  const shared = data.filter((value) => shape.isInside(value) && !isVarying(value)).length;
  return copies * (registers + cells + (divergence.isDivergent(loop) ? MASKS : 0)) + shared + 2;
}
