/** Linear recurrences, `x = a * x + t`, whose lanes can each jump a whole trip ahead. */
import type { Expr, Recurrence } from '../../../analysis/induction';
import { intConstant, vectorConstant, zero } from '../../../ir/constants';
import { range } from '../../../ir/lists';
import { mention } from '../../../ir/printer';
import type { IntType } from '../../../ir/types';
import type { Instruction, Value } from '../../../ir/values';
import type { VectorBody } from '../widen/body';
import { type Carried, nameAfter, vectorOf } from '../widen/frame';
import { buildLaneNumbers, buildVector } from '../widen/lanes';
import { linearForm, Powers } from './linear-form';
import type { CarriedLanes, CarriedRecipe, CarriedValues } from './recipe';

export function matchLinearRecurrence(phi: Instruction, values: CarriedValues): CarriedRecipe | undefined {
  const form = linearForm(phi, [phi], values);
  if (!form) return undefined;
  const { control, evolution } = values;
  const [multiplier] = form.multipliers;
  const common = { phis: [phi], laneTypes: [phi.type] };
  if (!values.isWatched(phi)) {
    const cycle = values.cycleOf(phi);
    return {
      ...common,
      name: 'polynomial hash',
      explanation: `Each lane hashes its own terms of ${mention(phi)} with a power of the multiplier, and the lanes are weighted and added after the loop.`,
      inputs: [control.nextOf(phi)],
      partial: cycle,
      widen: (body) => polynomialHash(phi, multiplier, cycle, body),
    };
  }
  const term = evolution.split(form.rest, control.loop);
  const isSecondOrder = multiplier.equals(1n);
  if (!term || !(isSecondOrder || term.step.equals(0n))) return undefined;
  return {
    ...common,
    name: isSecondOrder ? 'second-order induction' : term.start.equals(0n) ? 'geometric induction' : 'linear generator',
    explanation: `${mention(phi)} depends on no data, so each lane jumps straight to its value a whole trip later.`,
    inputs: [],
    partial: new Set(),
    widen: (body) => (isSecondOrder ? secondOrder(phi, term, body) : generator(phi, multiplier, term.start, body)),
  };
}

function polynomialHash(
  phi: Instruction,
  multiplier: Expr,
  cycle: ReadonlySet<Instruction>,
  body: VectorBody,
): CarriedLanes {
  const { frame, shape, chunk } = body;
  const powers = new Powers(multiplier, phi.type as IntType, body);
  const nothing = zero(vectorOf(shape, phi.type as IntType));
  const jump = powers.splat(chunk);
  const sums: Carried[] = [];
  return {
    update(copy) {
      const start = copy.isLast ? frame.outside.insertElement(nothing, frame.initial(phi), shape.lanes - 1) : nothing;
      const sum = frame.carry(start, nameAfter(phi, 'vec'));
      const term = copy.assuming(cycle, [[phi, nothing]]).vector(body.facts.control.nextOf(phi));
      sum.close(copy.builder.add(copy.builder.mul(sum.value, jump), term));
      sums.push(sum);
    },
    resume({ builder }) {
      const weighted = sums.map((sum, copy) =>
        builder.mul(
          sum.final(),
          powers.vector(range(shape.lanes).map((lane) => chunk - 1 - copy * shape.lanes - lane)),
        ),
      );
      return [builder.intrinsic('vector.reduce.add', phi.type, [weighted.reduce((a, b) => builder.add(a, b))])];
    },
  };
}

/** Each copy of the body carries its own vector, so that no multiplication waits for another. */
function generator(phi: Instruction, multiplier: Expr, increment: Expr, body: VectorBody): CarriedLanes {
  const { frame, shape, chunk } = body;
  const { outside } = frame;
  const type = phi.type as IntType;
  const powers = new Powers(multiplier, type, body);
  const step = outside.freeze(frame.expand(increment, type));
  /** What this many iterations make of zero. */
  const offsetAfter = (count: number): Value => {
    if (count <= 1) return count === 0 ? zero(type) : step;
    const half = count >> 1;
    return body.once(`${phi.id} offset ${count}`, () =>
      outside.add(outside.mul(offsetAfter(half), powers.of(count - half)), offsetAfter(count - half)),
    );
  };
  const initial = body.broadcast(frame.initial(phi));
  const vectors = range(shape.unroll).map((copy) => {
    const counts = range(shape.lanes).map((lane) => copy * shape.lanes + lane);
    const start = outside.add(
      outside.mul(initial, powers.vector(counts)),
      buildVector(outside, counts.map(offsetAfter)),
    );
    return frame.carry(start, nameAfter(phi, 'vec'));
  });
  const [jump, offset] = [powers.splat(chunk), body.broadcast(offsetAfter(chunk))];
  return {
    vector: ({ index }) => vectors[index].value,
    update: ({ builder, index }) => vectors[index].close(builder.add(builder.mul(vectors[index].value, jump), offset)),
    resume: ({ builder }) => [builder.extractElement(vectors[0].final(), 0)],
  };
}

/** The difference between one vector and the next is an ordinary induction. */
function secondOrder(phi: Instruction, term: Recurrence, body: VectorBody): CarriedLanes {
  const { frame, shape } = body;
  const { outside } = frame;
  const { lanes } = shape;
  const type = phi.type as IntType;
  const step = outside.freeze(frame.expand(term.step, type));
  const firstTerm = outside.add(
    outside.freeze(frame.expand(term.start, type)),
    outside.mul(outside.resize(frame.first, type, false), step),
  );
  const [terms, steps] = [body.broadcast(firstTerm), body.broadcast(step)];
  const pairs = (count: number): number => (count * (count - 1)) / 2;
  const stepsTimes = (factor: (lane: number) => number): Value =>
    outside.mul(steps, vectorConstant(range(lanes).map((lane) => intConstant(type, factor(lane)))));

  const linear = outside.add(
    body.broadcast(frame.initial(phi)),
    outside.mul(terms, buildLaneNumbers(outside, shape, type)),
  );
  const value = frame.carry(outside.add(linear, stepsTimes(pairs)), nameAfter(phi, 'vec'));
  const firstRise = outside.add(
    outside.mul(terms, lanes),
    stepsTimes((lane) => pairs(lane + lanes) - pairs(lane)),
  );
  const rise = frame.carry(firstRise, nameAfter(phi, 'rise'));
  const growth = stepsTimes(() => lanes * lanes);
  const states = [[value.value, rise.value]];
  const stateOf = (copy: number): Value[] => {
    while (states.length <= copy) {
      const [vector, difference] = states[states.length - 1];
      states.push([frame.inside.add(vector, difference), frame.inside.add(difference, growth)]);
    }
    return states[copy];
  };
  return {
    vector: ({ index }) => stateOf(index)[0],
    update({ isLast }) {
      if (!isLast) return;
      const [vector, difference] = stateOf(shape.unroll);
      value.close(vector);
      rise.close(difference);
    },
    resume: ({ builder }) => [builder.extractElement(value.final(), 0)],
  };
}
