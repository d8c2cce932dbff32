import { expect, test } from 'vitest';
import { mapLines } from '../../src/app/state/line-map';

test('lines are paired across several edits, and a changed one has no partner', () => {
  const map = mapLines('a\nb\nc\nd\ne\nf', 'new\na\nb\r\nC\nd\nf');
  expect([1, 2, 3, 4, 5, 6].map((line) => map.toNewer([line]))).toEqual([[2], [3], [], [5], [], [6]]);
  expect(map.toOlder([1, 2, 3, 4, 5, 6])).toEqual([1, 2, 4, 6]);
});
