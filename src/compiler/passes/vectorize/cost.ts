/** Prices the scalar and the vector body by lowering samples of them. */

import { intConstant, isConstant } from '../../ir/constants';
import { isSimpleAccess } from '../../ir/effects';
import { i1, i64 } from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';
import type { Price, Sample } from '../capabilities';
import { foldInstruction } from '../simplify';
import { isInvariant, type LoopFacts } from './analyse';
import type { Stream } from './analyse/accesses';
import { approximationOf } from './maths';
import { forwardedFlows } from './streams/forwarding';
import type { TechniqueUse } from './techniques';
import { type BodySettings, laneResults, VectorBody } from './widen/body';
import { type Frame, type Shape, vectorOf } from './widen/frame';
import { stripMinedBody } from './widen/strip';

/** A branch on the data, with its share of mispredictions. */
const BRANCH_CYCLES = 1;
/** An exit is seldom taken, so it costs only its place on a port. */
const EXIT_CYCLES = 0.5;
const SCALAR_COPIES = 4;
/** How long a load waits for a store that cannot be forwarded to it. */
const STALL_CYCLES = 10;
/** In a cycle of waiting, this many instructions could have run. */
export const COST_OF_CYCLE = 4;
export const STALL_COST = COST_OF_CYCLE * STALL_CYCLES;
/** A store this many vectors back has reached the cache. */
export const STORES_IN_FLIGHT = 8;

function memoised<K>(make: (key: K) => Value): (key: K) => Value {
  const known = new Map<K, Value>();
  return (key) => {
    const value = known.get(key) ?? make(key);
    known.set(key, value);
    return value;
  };
}

function invariantIn(sample: Sample): (value: Value) => Value {
  return memoised((value: Value) =>
    isConstant(value) && value.type.kind !== 'pointer' ? value : sample.invariant(value.type),
  );
}

export interface BodyPrice extends Price {
  readonly idioms: readonly string[];
  readonly uses: readonly TechniqueUse[];
}

export function priceVectorBody(settings: BodySettings, shape: Shape): BodyPrice | undefined {
  const { facts, target } = settings;
  let found: Pick<BodyPrice, 'idioms' | 'uses'> = { idioms: [], uses: [] };
  const price = target.price((sample) => {
    const builder = sample.builder.folding(foldInstruction);
    const stepOf = (constant: bigint | undefined, type = i64): Value =>
      constant === undefined ? sample.invariant(type) : intConstant(type, constant);
    const frame: Frame = {
      isReal: false,
      inside: builder,
      outside: builder,
      invariant: invariantIn(sample),
      initial: memoised((phi: Instruction) => sample.invariant(phi.type)),
      step: (phi) => stepOf(facts.inductions.get(phi)?.step.constant, phi.type.kind === 'int' ? phi.type : i64),
      address: ({ pointer, address }) => ({
        pointer: address?.step.constant === 0n ? sample.invariant(pointer.type) : sample.varying(pointer.type),
        step: stepOf(address?.step.constant),
      }),
      firstAddress: ({ pointer }) => sample.invariant(pointer.type),
      index: () => sample.varying(i64),
      expand: ({ constant }, type) => stepOf(constant, type),
      pointer: (_, base) => sample.invariant(base.type),
      first: sample.invariant(i64),
      carry(initial) {
        const { value, close } = sample.carried(initial.type);
        return { value, close, final: () => value };
      },
      leaveIfAny: (mask) => sample.keep(builder.intrinsic('vector.reduce.or', i1, [mask])),
    };
    const masked = shape.predicated ? { mask: sample.varying(vectorOf(shape, i1)) } : undefined;
    const body = shape.group
      ? stripMinedBody(settings, shape, frame, sample.varying(i64))
      : new VectorBody(settings, shape, frame, masked);
    const vectors = body.build(
      (shape.predicated ? facts.mayGiveUp : facts.keepsLastIteration) ? [] : laneResults(facts),
    );
    for (const vector of vectors.values()) sample.keep(vector);
    found = { idioms: [...body.idioms], uses: [...body.uses.values()] };
  });
  if (!price) return undefined;
  const stalled = STALL_CYCLES * stallingLoads(facts, shape).length;
  return { ...price, cycles: price.cycles + stalled, throughput: price.throughput + stalled, ...found };
}

/** How many copies of a body, each with accumulators of its own, keep the ports busy while the chains wait. */
export function copiesToHideLatency({ latency, throughput }: Price): number {
  return 2 ** Math.ceil(Math.log2(Math.max(1, latency / Math.max(throughput, 0.25))));
}

/** The cycles for one iteration of the scalar loop, if a trip runs `copies` of the body that was priced. */
export function cyclesPerIteration(price: Price, { lanes, scalable }: Shape, copies: number, vscale: number): number {
  const trip = price.cycles + (copies - 1) * price.throughput;
  // A chain leaves the ports idle, and further copies run in that time.
  const cycles = price.latency < price.cycles ? trip : Math.max(price.latency, copies * price.throughput);
  return cycles / (copies * lanes * (scalable ? vscale : 1));
}

/** A processor hands a recent store's value to a load only if the store covers it. Otherwise the load waits. */
export function stallingLoads(facts: LoopFacts, shape: Shape): Stream[] {
  const { streams, dependences } = facts;
  const { lanes } = shape;
  const straddles = (load: Stream) =>
    !forwardedFlows(facts, shape).some((flow) => flow.load === load) &&
    dependences.flows.some(
      (flow) => flow.load === load && flow.distance % lanes !== 0 && flow.distance < STORES_IN_FLIGHT * lanes,
    );
  // The wide load of one field also covers the others.
  const coversStore = ({ kind, lowest }: Stream, index: number) =>
    kind === 'strided' &&
    streams
      .slice(0, index)
      .some((store) => store.isWrite && store.kind === 'scattered' && store.lowest.base === lowest.base);
  return streams.filter((load, index) => !load.isWrite && (straddles(load) || coversStore(load, index)));
}

/** In cycles. Counts both sides of a branch, as the vector loop must, so that a branchy loop is not flattered by guesses. */
export function priceScalarBody({ facts, target }: BodySettings): number | undefined {
  const { control, streams } = facts;
  const affine = new Set(
    streams.flatMap(({ members }) => members.flatMap(({ access }) => (access.address ? [access.instruction] : []))),
  );
  const tests = control.branches.concat(facts.exits.tested.map(({ terminator }) => terminator));
  let inCalls = 0;
  const price = target.price((sample) => {
    const invariant = invariantIn(sample);
    const phis = facts.carried.flatMap((recipe) => recipe.phis);
    const carried = new Map(phis.map((phi) => [phi, sample.carried(phi.type)]));
    const scalar: (value: Value) => Value = memoised((value: Value) => {
      if (value.kind !== 'instruction' || isInvariant(value, facts)) return invariant(value);
      if (value.opcode === 'phi') {
        const own = carried.get(value);
        if (own) return own.value;
        if (value.block !== control.header) for (const operand of value.operands) sample.keep(scalar(operand));
        return sample.varying(value.type);
      }
      const call = approximationOf(value);
      if (call) {
        inCalls += call.cycles;
        for (const argument of value.args) sample.keep(scalar(argument));
        return sample.varying(value.type);
      }
      const pointer = affine.has(value) ? value.operands.length - 1 : -1;
      const operands = value.operands.map((operand, index) => {
        if (operand.kind === 'function' && value.opcode === 'call') return operand;
        return index === pointer ? sample.varying(operand.type) : scalar(operand);
      });
      return sample.builder.insert(value.copy(operands));
    });
    for (const instruction of control.instructions) if (isSimpleAccess(instruction)) scalar(instruction);
    for (const [phi, { close }] of carried) close(scalar(phi.incomingFrom(control.latch)));
    const conditions = tests.map(({ operands }) => operands[0]);
    for (const value of conditions.concat(laneResults(facts))) sample.keep(scalar(value));
  });
  if (!price) return undefined;
  // `runtime-unroll` will share out the counter and the branch of a loop that is one block.
  const copies = control.loop.blocks.length === 1 && facts.exits.isRegular ? SCALAR_COPIES : 1;
  const cycles = Math.max(price.latency, (price.cycles + (copies - 1) * price.throughput) / copies);
  return cycles + inCalls + BRANCH_CYCLES * control.branches.length + EXIT_CYCLES * facts.exits.tested.length;
}
