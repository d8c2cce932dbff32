import { expect, test } from 'vitest';
import { measure } from '../../src/worker/measures';

test.each([
  ['xxswapd %vs0, %vs1', 1],
  ['xxpermdi %vs0, %vs1, %vs1, 2', 1],
  ['xxsldwi %vs0, %vs1, %vs1, 2', 1],
  ['vsldoi  %v0, %v1, %v1, 8', 1],
  ['xxsldwi %vs0, %vs1, %vs2, 2', 0],
  ['vsldoi  %v0, %v1, %v1, 2', 0],
])('"%s" counts as %i swaps', (text, swaps) => {
  expect(measure({ assembly: [{ id: 1, text: `  ${text}` }], remarks: [] }).swaps).toBe(swaps);
});
