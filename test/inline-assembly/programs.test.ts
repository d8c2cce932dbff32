import { expect, test } from 'vitest';
import { targets } from '../../src/compiler/targets';
import { expectLikeClang, irOf } from '../support/against-clang';
import { canHost } from '../support/hosted';
import { canRunRust, outputOfRust } from '../support/rust';
import { is32Bit } from '../support/toolchain';

for (const [index, { name: target }] of targets.entries()) {
  // Each architecture has two targets, and so meets both assemblers and both forms.
  const [toolchain, level] = index % 2 === 0 ? ['gnu', '-O0'] : ['llvm', '-O2'];
  test.runIf(canHost(target) && !is32Bit(target))(`on ${target}, inline assembly does what it does for clang`, () => {
    const ir = irOf(new URL('statements.c', import.meta.url), target, '-xc', level);
    expectLikeClang(ir, target, [{ toolchain }, { toolchain, passes: [] }]);
  });
}

test.runIf(canRunRust())("Rust's asm! and global_asm! run", () => {
  expect(outputOfRust(new URL('statements.rs', import.meta.url))).toBe('14 1 2 3412 27 42 2.5 7\n');
});
