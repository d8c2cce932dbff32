/** Whether an outer loop is the one to have the lanes. `unroll-and-jam` asks too, so as to leave that loop alone. */
import { describeHint, hintsOf } from '../../analysis/loop-hints';
import type { Loop } from '../../analysis/loops';
import type { Capabilities } from '../capabilities';
import { anchorOf } from '../loops';
import { findRoundTrip, isShort, strideIn } from '../nests/cost';
import { innerVectorCost } from '../nests/inner-vectors';
import { NestShape, shapeOf } from '../nests/shape';
import { wishesFrom } from '../vectorize/plan';
import { analyseLanes, LaneFacts, type LaneObstacle } from './analyse';
import { type LanePlan, planLanes } from './plan';
import { isContiguous } from './widen';

export interface LaneChoice {
  readonly facts: LaneFacts;
  readonly plan: LanePlan;
}

/** The nest as written stays too, so a small gain is not worth the code. */
const LEAST_GAIN = 1.5;

const choices = new WeakMap<NestShape, LaneChoice | LaneObstacle>();

export const gainOf = ({ plan }: LaneChoice): number => plan.otherwise / plan.cost;

/** Whether each access is one load or store. */
export const isIdeal = ({ facts }: Pick<LaneChoice, 'facts'>): boolean =>
  [...facts.accesses.values()].every((access) => access.kind === 'uniform' || isContiguous(access));

export function chooseLanes(shape: NestShape, target: Capabilities, lanes = 0, copies = 0): LaneChoice | LaneObstacle {
  if (lanes > 0 || copies > 0) return choose(shape, target, lanes, copies);
  const choice = choices.get(shape) ?? choose(shape, target, 0, 0);
  choices.set(shape, choice);
  return choice;
}

/** The choice for another loop, if that would have lanes. */
export function lanesFor(
  loop: Loop | undefined,
  { evolution }: NestShape,
  target: Capabilities,
): LaneChoice | undefined {
  const shape = loop && loop.children.length > 0 ? shapeOf(loop, evolution) : undefined;
  const choice = shape instanceof NestShape ? chooseLanes(shape, target) : undefined;
  return choice && 'plan' in choice ? choice : undefined;
}

function choose(shape: NestShape, target: Capabilities, lanes: number, copies: number): LaneChoice | LaneObstacle {
  const { root, evolution, loops } = shape;
  const refuse = (code: string, message: string) => ({ at: anchorOf(root), code, message });
  const hints = hintsOf(root);
  const wishes = wishesFrom(hints, { lanes, unroll: copies });
  const isForced = wishes.force || wishes.lanes > 1;
  if (hints.get('vectorize.enable') === 0 || wishes.lanes === 1 || (hints.has('disable_nonforced') && !isForced))
    return refuse('disabled', `${describeHint(root)} switches this off.`);
  if (!isForced) {
    const hasWishes = (loop: Loop) =>
      [...hintsOf(loop).keys()].some((hint) =>
        /^(vectorize|interleave|disable|unroll\.(count|full|enable))/.test(hint),
      );
    const steered = loops.find((loop) => loop !== root && hasWishes(loop));
    if (steered) return refuse('disabled', `${describeHint(steered)} says what to do with a loop inside this one.`);
    if (loops.every((loop) => loop === root || isShort(loop, evolution)))
      return refuse('best-order', 'The loops inside this one are short enough to be unrolled.');
  }

  const facts = analyseLanes(shape, target);
  if (!(facts instanceof LaneFacts)) return facts;
  if (!isForced && !isIdeal({ facts })) {
    const isAlongMemory = (loop: Loop) =>
      shape.accessesOf(loop).every((access) => strideIn(loop, access, evolution) <= access.size) &&
      innerVectorCost(loop, evolution, target) !== undefined;
    if (loops.every((loop) => loop.children.length > 0 || isAlongMemory(loop)))
      return refuse('best-order', 'The inner loop walks along memory, and is the one to have the lanes.');
    const isUnrolledInto = (loop: Loop) =>
      loop.children.length === 1 &&
      loops.every((inner) => inner.depth <= loop.depth || isShort(inner, evolution)) &&
      loop.header.phis().every((phi) => evolution.recurrenceOf(phi, loop)) &&
      shape.nest.accesses.every(
        (access) => !access.loops.includes(loop) || strideIn(loop, access, evolution) <= access.size,
      );
    if (root.children.every(isUnrolledInto))
      return refuse(
        'best-order',
        'The next loop walks along memory, and has the lanes once those inside it are unrolled.',
      );
    const stores = loops.flatMap((loop) => findRoundTrip(loop, facts.legality.dependences)?.source.instruction ?? []);
    if (stores.some((store) => facts.accesses.get(store)?.kind === 'strided'))
      return refuse('not-profitable', 'Each lane would store an element by itself, and wait to load it again.');
  }
  const plan = planLanes(facts, target, wishes);
  if (!plan) return refuse('not-profitable', 'This loop is too short for a vector, or its work has no vector form.');
  const choice = { facts, plan };
  if (isForced) return choice;
  const costs = `An iteration would take ${Math.round(plan.cost)} cycles with lanes across this loop, against ${Math.round(plan.otherwise)}`;
  if (gainOf(choice) < LEAST_GAIN) {
    return plan.innerPlans.size > 0
      ? refuse('best-order', `${costs} with lanes along the inner one.`)
      : refuse('not-profitable', `${costs} without.`);
  }
  const outer = isIdeal(choice) ? undefined : lanesFor(root.parent, shape, target);
  return outer && gainOf(outer) > gainOf(choice)
    ? refuse('best-order', 'The loop around this one gains more from the lanes.')
    : choice;
}
