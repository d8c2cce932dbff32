/**
 * The outer vector loop. Each trip does several vectors of iterations.
 *
 * Near the end the vectors overlap, in place of a scalar loop for what is left: two lanes of one trip that hold the
 * same iteration load the same values and store the same values. A trip is cut short if it would otherwise leave
 * less than a vector. With one vector in a trip, that works only if an iteration may be repeated.
 */
import { settled } from '../../analysis/loop-hints';
import { intConstant, poison } from '../../ir/constants';
import { dropGuardedFacts } from '../../ir/effects';
import type { Block } from '../../ir/function';
import { range } from '../../ir/lists';
import { Flag } from '../../ir/opcodes';
import { i64 } from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';
import { Bypass, moved, stepTypeOf } from '../nests/bypass';
import { buildVector } from '../vectorize/widen/lanes';
import type { LaneFacts } from './analyse';
import { Lockstep } from './lockstep';
import type { LanePlan } from './plan';
import type { Widener } from './widen';

export function buildLanes(facts: LaneFacts, plan: LanePlan): Block[] {
  const { shape, legality } = facts;
  const { root } = shape;
  const { lanes, copies, ending } = plan;
  const bypass = new Bypass(shape, legality.tests, lanes, 'vec');
  const { builder, outside, trips } = bypass;
  const least = (a: Value, b: Value) => builder.intrinsic('umin', i64, [a, b]);
  const limit = ending === 'scalar' ? outside.and(trips, -lanes) : trips;

  const entry = bypass.openLoop(root.header);
  const done = bypass.carry(intConstant(i64, 0), entry, 'done');
  const carried = shape.carried.map((phi) => bypass.carry(bypass.initialOf(phi), entry, phi.name));
  const wanted = range(copies + 1).map((copy) => (copy === 0 ? done : builder.add(done, copy * lanes, Flag.nuw)));
  let end = wanted[copies];
  let firsts = wanted.slice(0, copies);
  if (ending === 'overlap') {
    const short = copies > 1 ? least(end, outside.sub(trips, lanes)) : end;
    end = builder.named('end', builder.select(builder.icmp('uge', end, trips), trips, short));
    const last = builder.sub(end, lanes);
    firsts = firsts.map((first, copy) => (copy === copies - 1 ? last : copy === 0 ? first : least(first, last)));
  }

  const lockstep = new Lockstep(facts, plan, bypass, firsts);
  const { widener } = lockstep;
  for (const phi of shape.inductions.keys()) {
    builder.origin = phi.origin;
    const offsets = buildVector(
      outside,
      range(lanes).map((lane) => outside.mul(bypass.stepOf(phi), intConstant(stepTypeOf(phi), lane))),
    );
    widener.define(phi, (_, copy) => {
      const first = bypass.inductionAt(phi, firsts[copy]);
      return moved(builder, phi.type.kind === 'pointer' ? first : widener.spread(first), offsets);
    });
  }
  lockstep.buildBody(root, undefined);

  const isFresh = (copy: number, lane: number) =>
    firsts[copy] === wanted[copy] ? undefined : builder.icmp('uge', builder.add(firsts[copy], lane), wanted[copy]);
  const { nexts, lasts } = buildChain(widener, carried, isFresh);
  for (const [index, phi] of carried.entries()) phi.addIncoming(nexts[index], builder.block);
  done.addIncoming(end, builder.block);
  bypass.closeLoop(done.block, builder.icmp('ne', end, limit), root, settled(root));

  bypass.retire(shape.loops.filter((loop) => !plan.innerPlans.has(loop)));
  const lastOf = (value: Value) => lasts.get(value) ?? laneOf(widener, value, copies - 1, lanes - 1);
  const resumed = (phi: Instruction) => nexts[shape.carried.indexOf(phi)] ?? bypass.inductionAt(phi, limit);
  return bypass.finish(lastOf, ending === 'scalar' ? { done: limit, resumed } : undefined);
}

function laneOf(widener: Widener, value: Value, copy: number, lane: number): Value {
  const part = widener.part(value, copy);
  return part.type.kind === 'vector' ? widener.builder.extractElement(part, lane) : part;
}

/** What one iteration hands to the next goes through the lanes in order, so a float sum is rounded as it was. */
function buildChain(
  widener: Widener,
  carried: readonly Value[],
  isFresh: (copy: number, lane: number) => Value | undefined,
): { nexts: readonly Value[]; lasts: ReadonlyMap<Value, Value> } {
  const { builder, shape, facts } = widener;
  const links = shape.instructions.filter((link) => facts.chain.has(link) && link.opcode !== 'phi');
  const lasts = new Map<Value, Value>();
  let nexts = carried;
  for (const copy of carried.length > 0 ? range(widener.count) : []) {
    for (const lane of range(widener.lanes)) {
      const own = new Map<Value, Value>(shape.carried.map((phi, index) => [phi, nexts[index]]));
      const scalarOf = (value: Value) => own.get(value) ?? laneOf(widener, value, copy, lane);
      for (const link of links) {
        builder.origin = link.origin;
        const made = builder.insert(link.copy(link.operands.map(scalarOf)));
        dropGuardedFacts(made);
        own.set(link, made);
      }
      const fresh = isFresh(copy, lane);
      const updated = (value: Value, old: Value) => (fresh ? builder.select(fresh, value, old) : value);
      for (const [link, value] of own) lasts.set(link, updated(value, lasts.get(link) ?? poison(link.type)));
      nexts = shape.carried.map((phi, index) => updated(scalarOf(phi.incomingFrom(shape.latch)), nexts[index]));
    }
  }
  return { nexts, lasts };
}
