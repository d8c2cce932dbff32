import { expect, it } from 'vitest';
import { ShuffleSearch } from '../../src/compiler/codegen/select/shuffle-search';

const permutes = {
  zipLow: [0, 4, 1, 5],
  swapPairs: [1, 0, 3, 2],
  rotateHalves: [1, 2],
};
const search = new ShuffleSearch(() => Object.entries(permutes).map(([name, mask]) => ({ name, mask })));

function spell(plan) {
  if (!plan?.permute) return plan && 'ab'[plan.source];
  return `${plan.permute.name}(${plan.x === plan.y ? spell(plan.x) : `${spell(plan.x)}, ${spell(plan.y)}`})`;
}

it.each([
  [[4, -1, 6, 7], 'b', 0],
  [[4, 0, 5, 1], 'zipLow(b, a)', 1],
  [[2, 3, 4, 5], 'rotateHalves(a, b)', 1],
  [[-1, 0, -1, 2], 'swapPairs(a)', 1],
  [[2, 4, 3, 5], 'zipLow(rotateHalves(a), b)', 2],
  [[2, 2, 3, 3], 'zipLow(rotateHalves(a))', 2],
])('does %j as %s', (mask, expected, cost) => {
  const plan = search.find(mask, () => 3);
  expect([spell(plan), plan.cost]).toEqual([expected, cost]);
});

it('keeps to the budget, even after finding a dearer plan', () => {
  expect(search.find([3, 2, 1, 0], () => 2).cost).toBe(2);
  expect(search.find([3, 2, 1, 0], () => 1)).toBeUndefined();
});
