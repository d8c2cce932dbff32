import { test } from 'vitest';
import { CXX_LIBRARIES } from '../../fuzz/exceptions';
import { targets } from '../../src/compiler/targets';
import { expectLikeClang, irOf } from '../support/against-clang';
import { canHost } from '../support/hosted';
import { is32Bit } from '../support/toolchain';

const operations = new URL('operations.c', import.meta.url);

for (const [index, { name: target }] of targets.entries()) {
  // Each architecture has two targets, and so meets both assemblers and both forms.
  const [toolchain, level, passes] = index % 2 === 0 ? ['gnu', '-O0', undefined] : ['llvm', '-O1', []];
  const check = (...flags) => {
    const ir = irOf(operations, target, '-xc', level, '-fno-math-errno', '-ffp-contract=off', ...flags);
    // glibc's libm uses `mffsl`, which a real POWER8 takes for `mffs`, and qemu's does not.
    expectLikeClang(ir, target.replace('pwr8', 'pwr9'), [{ toolchain, passes, target }], ['-lm']);
  };
  test.runIf(canHost(target) && !is32Bit(target))(
    `on ${target}, long double gives the bits that it gives for clang`,
    () => {
      check('-DT=long double', '-DSUFFIX=l', '-DIS_LONG_DOUBLE');
    },
  );
  if (/^(aarch64|riscv)/.test(target)) continue;
  test.runIf(canHost(target) && !is32Bit(target))(`on ${target}, so does __float128`, () => {
    check('-DT=__float128', '-DSUFFIX=f128', ...(target.startsWith('ppc') ? ['-mfloat128'] : []));
  });
}

test.runIf(process.arch === 'x64' && canHost('x86_64-sse4'))("C++'s library does what it does for clang", () => {
  const ir = irOf(new URL('library.cpp', import.meta.url), 'x86_64-sse4', '-xc++');
  expectLikeClang(ir, 'x86_64-sse4', [{ toolchain: 'gnu' }], [...CXX_LIBRARIES, '-lm']);
});
