/** `SIGNATURES=2000 SEED=1 TARGETS=aarch64` searches further. */
import { expect, test } from 'vitest';
import { targetsMatching } from '../support/file-tests/directives';
import { canRun } from '../support/toolchain';
import { programFor, sweep } from './sweep';

const count = Number(process.env.SIGNATURES ?? 30);
const BATCH = 100;

for (const [index, target] of targetsMatching(process.env.TARGETS ?? '').entries()) {
  const first = Number(process.env.SEED ?? index * count);
  test.skipIf(!canRun(target))(
    `calls between our code and LLVM's agree on ${target}`,
    { timeout: 60_000 + 2000 * count },
    () => {
      let judged = 0;
      const failures = [];
      for (let done = 0; done < count; done += BATCH) {
        const seeds = Array.from({ length: Math.min(BATCH, count - done) }, (_, step) => first + done + step);
        const outcome = sweep(
          target,
          seeds.map((seed) => programFor(target, seed)),
        );
        judged += outcome.judged;
        failures.push(...outcome.failures);
      }
      expect(failures).toEqual([]);
      expect(judged).toBeGreaterThan(count / 3);
    },
  );
}
