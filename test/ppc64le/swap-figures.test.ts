/** The swaps that remain in the public corpus, beside those that LLVM 22 leaves. */
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readShared } from '../support/shared';
import { sessionFor, swapSettings, swapsIn } from './support';

const expected = JSON.parse(readShared('corpus/ppc-swaps/expected.json') ?? 'null');

function measure(group) {
  return Object.entries(expected[group]).flatMap(([file, { functions }]) => {
    const session = sessionFor(readShared(`corpus/ppc-swaps/${file}`));
    return Object.entries(functions).map(([name, { passOn }]) => {
      const [classic, placement] = ['classic', 'placement'].map((mode) => {
        const { diagnostics, assembly } = session.compile(name, swapSettings[mode]);
        expect(diagnostics).toEqual([]);
        return swapsIn(assembly);
      });
      return { file, name, llvm: passOn, classic, placement };
    });
  });
}

const sum = (functions, field) => functions.reduce((total, { placement }) => total + placement[field], 0);

describe.skipIf(!expected)('swaps left', { timeout: 60_000 }, () => {
  test.each([
    { group: 'beyond', total: 12, inLoops: 0 },
    { group: 'clangOutput', total: 20, inLoops: 4 },
    { group: 'upstream', total: 40, inLoops: 0 },
  ])('$group keeps at most $total, $inLoops in loops', ({ group, total, inLoops }) => {
    const functions = measure(group);
    expect(sum(functions, 'total')).toBeLessThanOrEqual(total);
    expect(sum(functions, 'inLoops')).toBeLessThanOrEqual(inLoops);
    expect(functions.filter(({ placement, classic, llvm }) => placement.total > Math.min(classic.total, llvm))).toEqual(
      [],
    );
    expect(functions.filter(({ file, classic }) => /^swaps-le-[1-4]/.test(file) && classic.total > 0)).toEqual([]);
  });
});

const twoWebs = readFileSync('test/pitfalls/swap-two-webs-one-argument.ll', 'utf8');

test('classic mode names the argument that rejects one web of two', () => {
  const { remarks } = sessionFor(twoWebs).compile('both', swapSettings.classic);
  expect(remarks.filter(({ pass }) => pass === 'swap-removal')).toMatchObject([
    { kind: 'missed', code: 'physical-register', message: expect.stringContaining('%k') },
    { kind: 'applied', code: 'swaps-removed' },
  ]);
});
