import { describe, expect, test } from 'vitest';
import { readShared, sharedIrFiles } from '../support/shared';
import { canRun } from '../support/toolchain';
import { firstDisagreement } from './differential';
import { randomWeb, webHelpers } from './random-webs';
import { swapSettings, target } from './support';

const { off, classic, placement } = swapSettings;
const corpus = sharedIrFiles('corpus/ppc-swaps').map(({ text }) => text);
const kernels = readShared('corpus/frontends/kernels.ppc64le.O2.ll');

/** `WEB_BATCHES=50` makes it a fuzzer. */
const batches = Array.from({ length: Number(process.env.WEB_BATCHES ?? 1) }, (_, batch) => batch);

describe.skipIf(!canRun(target))('under qemu', { timeout: 120_000 }, () => {
  test.skipIf(!kernels)('the corpus gives the same results with the pass off and in both modes', () => {
    expect(firstDisagreement(target, [...corpus, kernels], [off, classic, placement])).toBeUndefined();
  });

  test.each(batches)('random webs, batch %i, give what LLVM gives', (batch) => {
    const webs = Array.from({ length: 50 }, (_, index) => randomWeb(100 * batch + index, 2 + (index % 14)));
    // Without the IR passes, the call and every shuffle reach the backend.
    const ways = [{ passes: [] }, { ...classic, passes: ['swap-removal'] }, { passes: ['swap-removal'] }, placement];
    expect(firstDisagreement(target, [webHelpers + webs.join('')], ['llvm', ...ways])).toBeUndefined();
  });

  test.each(batches)('so does POWER9 on batch %i', (batch) => {
    const webs = Array.from({ length: 40 }, (_, index) => randomWeb(100 * batch + index, 12));
    expect(firstDisagreement('ppc64le-pwr9', [webHelpers + webs.join('')], ['llvm', { passes: [] }])).toBeUndefined();
  });

  test('forcing a rejected web gives a wrong result', () => {
    const source = `define void @offset(ptr %p, <4 x i32> %k) {
      %x = load <4 x i32>, ptr %p, align 4
      %y = add <4 x i32> %x, %k
      store <4 x i32> %y, ptr %p, align 4
      ret void
    }`;
    expect(firstDisagreement(target, [source], [off, { options: { 'swap-removal.unsound': true } }])).toBe('offset');
  });
});
