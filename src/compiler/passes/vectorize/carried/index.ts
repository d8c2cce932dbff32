import { mention } from '../../../ir/printer';
import type { Instruction } from '../../../ir/values';
import type { VectorObstacle } from '../obstacles';
import type { Technique, TechniqueUse } from '../techniques';
import { matchPackedBits } from './bits';
import { findReduction } from './chain';
import { matchCursor } from './cursor';
import { matchLinearRecurrence } from './linear';
import type { CarriedRecipe, CarriedValues, Matcher } from './recipe';
import { matchRecurrence } from './recurrence';
import { matchReduction } from './reduction';
import { matchScan } from './scan';
import { matchExtreme, matchLastValue } from './selection';
import { matchSumOfSums } from './sum-of-sums';

/** The first that matches wins, so the special come before the general. */
const kinds: readonly (readonly [Matcher, Technique?])[] = [
  [matchSumOfSums, 'linear-recurrences'],
  [matchPackedBits, 'pack-bits'],
  [matchExtreme, 'selections'],
  [matchReduction],
  [matchCursor, 'compress'],
  [matchLastValue, 'selections'],
  [matchLinearRecurrence, 'linear-recurrences'],
  [matchScan, 'scans'],
  [matchRecurrence],
];

export function findRecipes(
  values: CarriedValues,
  enabled: ReadonlySet<Technique>,
): { recipes: CarriedRecipe[]; uses: TechniqueUse[]; obstacles: VectorObstacle[] } {
  const open = new Set(values.phis);
  const recipes: CarriedRecipe[] = [];
  const uses: TechniqueUse[] = [];
  for (const [match, technique] of kinds) {
    if (technique && !enabled.has(technique)) continue;
    for (const phi of open) {
      const recipe = match(phi, values);
      if (!recipe?.phis.every((member) => open.has(member))) continue;
      for (const member of recipe.phis) open.delete(member);
      recipes.push(recipe);
      const next = values.control.nextOf(phi);
      if (technique)
        uses.push({ technique, at: next.kind === 'instruction' ? next : phi, message: recipe.explanation ?? '' });
    }
  }
  return { recipes, uses, obstacles: [...open].map((phi) => carriedObstacle(phi, values, enabled)) };
}

function carriedObstacle(phi: Instruction, values: CarriedValues, enabled: ReadonlySet<Technique>): VectorObstacle {
  const found = findReduction(phi, values);
  const culprit = 'chain' in found ? phi : found;
  const subject = culprit.type.kind === 'void' ? `this ${culprit.opcode}` : mention(culprit);
  const reason =
    culprit === phi
      ? 'it neither steps by a fixed amount nor gathers values'
      : `${subject} needs its running value, which lanes that each gather a part would not have`;
  const option = kinds.find(([match, technique]) => technique && !enabled.has(technique) && match(phi, values))?.[1];
  return {
    at: culprit,
    code: 'carried-value',
    message: `Each iteration computes ${mention(phi)} from the one before, and ${reason}.`,
    suggestion: option && { kind: 'option', option, value: true },
  };
}
