import { expect, test } from 'vitest';
import { rowUseOf } from '../../src/compiler/codegen/emit/listing';
import { machine } from '../../src/compiler/codegen/machine';
import { loadedTarget } from '../../src/compiler/targets/loaded';
import { v } from '../../src/compiler/targets/ppc64le/registers';
import { measure } from '../../src/worker/measures';

const target = loadedTarget('ppc64le-pwr8');

test.each([
  ['xxswapd', [v(0), v(1)], 1],
  ['xxpermdi', [v(0), v(1), v(1), 2], 1],
  ['xxsldwi', [v(0), v(1), v(1), 2], 1],
  ['vsldoi', [v(0), v(1), v(1), 8], 1],
  ['xxsldwi', [v(0), v(1), v(2), 2], 0],
  ['vsldoi', [v(0), v(1), v(1), 2], 0],
])('%s of %j counts as %i swaps', (name, operands, swaps) => {
  const row = target.rows().find(({ mnemonic }) => mnemonic === name);
  const vector = rowUseOf(machine(row, ...operands), target);
  expect(measure({ assembly: [{ id: 1, text: name, vector }], remarks: [] }).swaps).toBe(swaps);
});
