import { expect, it } from 'vitest';
import { targets } from '../../src/compiler/targets';

it.each(targets.filter(({ processors }) => processors).map((target) => [target.name, target]))(
  'every row of %s has timings',
  (_, target) => {
    const missing = target.rows().filter((row) => !target.processors[0].lists(row));
    expect(
      missing.map(({ asm }) => asm),
      'Run `npm run timings` to time these rows',
    ).toEqual([]);
  },
);
