/** Each `abi-*.ll` returns 0 when it is linked with its `.callee.ll` from the other compiler. */
import { expect, test } from 'vitest';
import { compile } from '../../src';
import { irFilesIn } from '../support/shared';
import { assemble, canRun, compileWithLlvm, linkAndRun } from '../support/toolchain';

const files = irFilesIn('test/findings').filter(({ name }) => name.includes('/abi-'));

for (const caller of files.filter(({ name }) => !name.includes('.callee'))) {
  const target = caller.name.includes('power') ? 'ppc64le-pwr8' : 'x86_64-avx2';
  const callee = files.find(({ name }) => name === caller.name.replace('.ll', '.callee.ll'));
  test.skipIf(!canRun(target))(caller.name, () => {
    for (const [ours, theirs] of [
      [caller, callee],
      [callee, caller],
    ]) {
      const objects = [
        assemble(target, compile(ours.text, { target }).text),
        compileWithLlvm(target, theirs.text, '-O2'),
      ];
      expect(linkAndRun(target, objects).status).toBe(0);
    }
  });
}
