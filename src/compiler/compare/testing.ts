/** Looks for a difference by running: every trip count round the vector width, edge values, overlaps and poison. */
import { generateInputs, poisonRecipes, type Recipe, recipesFor } from '../exec/inputs/generate';
import { hash } from '../exec/inputs/patterns';
import { describeStop, Halt } from '../exec/stop';
import { floatFromNumber, isIeeeFormat, signBit, wrap } from '../ir/arithmetic';
import { range } from '../ir/lists';
import { isScalable, type Type } from '../ir/types';
import { type Pair, reachedFrom } from './pair';
import type { Equivalence } from './results';
import { shrink } from './shrink';

/** No more inputs are tried once the original has taken this many steps in all. */
const STEP_BUDGET = 120_000;
const SHORT_RUN = 10_000;
const EDGE_RUNS = 96;
const MAX_COUNT = 1100;
const STYLES = ['small', 'extreme', 'random', 'ordered'] as const;
const EDGE_FLOATS = [0, -0, Number.NaN, 1, -1, Infinity, -Infinity, 0.5];

function recipesOf(pair: Pair): Recipe[] {
  const { original, rewrite, roles, bound, step } = pair;
  const numbers = new Set(
    [original, rewrite]
      .flatMap(reachedFrom)
      .flatMap((fn) => fn.filter(({ opcode }) => opcode === 'icmp' || opcode === 'switch'))
      .flatMap(({ operands }) =>
        operands.flatMap((operand) =>
          operand.kind === 'int' ? [operand.signed - 1n, operand.signed, operand.signed + 1n] : [],
        ),
      ),
  );
  const edgesOf = (type: Type): bigint[] => {
    const { text } = type;
    if (isIeeeFormat(text)) return EDGE_FLOATS.map((value) => floatFromNumber(text, value));
    if (type.kind !== 'int') return [];
    return [0n, 1n, -1n, signBit(type.bits), signBit(type.bits) - 1n, ...numbers].map((value) =>
      wrap(type.bits, value),
    );
  };
  const edges = original.args.map(({ type, index }) => (roles[index].kind === 'data' ? edgesOf(type) : []));
  const hasCount = roles.some(({ kind }) => kind === 'count' || kind === 'end');
  const recipe = (count: number, seed: number): Recipe => ({
    count,
    seed,
    style: STYLES[seed % STYLES.length],
    isMisaligned: seed % 3 === 2,
    inventsVariables: true,
  });
  const atEdges = range(hasCount ? EDGE_RUNS / 8 : EDGE_RUNS).map((seed) => {
    const scalars = new Map(
      edges.flatMap((values, index) =>
        values.length > 0 ? [[index, values[hash(seed, index) % values.length]] as const] : [],
      ),
    );
    return { ...recipe(step + 1, seed), scalars };
  });
  const counts = hasCount ? [...range(bound + 1), -1] : [];
  const named = hasCount ? [...numbers].map(Number).filter((count) => count > bound && count < MAX_COUNT) : [];
  const canOverlap = roles.filter(({ kind }) => kind === 'pointer').length > 1;
  const overlaps = (canOverlap ? [1, -1, 0, 2, step - 1, 1 - step, step] : []).map((overlap) => ({
    ...recipe(2 * step + 1, 3),
    overlap,
  }));
  const [low, high] = [counts.slice(0, step + 2), counts.slice(step + 2)];
  return [
    ...low.map((count) => recipe(count, count + 1)),
    ...overlaps,
    ...atEdges,
    ...[...high, ...named].map((count) => recipe(count, count + 1)),
    ...poisonRecipes(original),
    ...recipesFor(original),
  ];
}

/** Gives `different` or `tested`. */
export function testPair(pair: Pair): Equivalence {
  const { original, rewrite, roles } = pair;
  const vscales = [original, rewrite].some((fn) => fn.instructions().some(({ type }) => isScalable(type)))
    ? [1, 2, 4]
    : [1];
  let [runs, steps, longest] = [0, 0, 0];
  let excuse: string | undefined;
  for (const [index, recipe] of recipesOf(pair).entries()) {
    if (steps > STEP_BUDGET) break;
    try {
      // An unsigned count takes a negative one for a huge one.
      const stepLimit = recipe.count < 0 || runs > 0 ? Math.max(4 * longest, SHORT_RUN) : undefined;
      const program = pair.program(original, true, vscales[index % vscales.length]);
      const { inputs, stop } = generateInputs(program, original, { ...recipe, stepLimit }, roles);
      if (stop.kind === 'limit') {
        steps += stepLimit ?? STEP_BUDGET / 2;
        excuse ??= describeStop(stop);
        continue;
      }
      const outcome = pair.run(inputs);
      if (outcome.kind === 'different') return { verdict: 'different', ...shrink(pair, inputs, outcome.difference) };
      steps += outcome.steps;
      longest = Math.max(longest, outcome.steps);
      if (outcome.kind === 'same') runs++;
      else excuse ??= outcome.reason;
    } catch (error) {
      if (!(error instanceof Halt)) throw error;
      excuse ??= `setting up the call ${error.reason}`;
    }
  }
  return { verdict: 'tested', runs, reason: runs === 0 && excuse ? excuse : 'the solver was not asked' };
}
