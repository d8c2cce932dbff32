import { expect, test } from 'vitest';
import { CXX_LIBRARIES, judgeExceptions } from '../../fuzz/exceptions';
import { targets } from '../../src/compiler/targets';
import { assemblyOf, irOf } from '../support/against-clang';
import { canHost, runHosted } from '../support/hosted';
import { canRunRust, outputOfRust } from '../support/rust';

const PROMISED = `~second ~first base 7
any 2.5
~built local
tag 70 tag 79 allowed 3
replaced by u
released 4 text
terminated
`;

for (const [index, { name: target }] of targets.entries()) {
  // Each architecture has two targets, and so meets both assemblers and both forms.
  const [toolchain, level, passes] = index % 2 === 0 ? ['gnu', '-O0', undefined] : ['llvm', '-O2', []];
  test.runIf(canHost(target))(`on ${target}, C++ and C handle exceptions as the languages promise`, () => {
    const build = (name, ...flags) =>
      assemblyOf(irOf(new URL(name, import.meta.url), target, level, ...flags), { target, passes });
    const files = {
      'language.s': build('language.cpp', '-xc++', '-std=c++14'),
      'cleanup.s': build('cleanup.c', '-xc', '-fexceptions'),
    };
    const { status, stdout } = runHosted(target, toolchain, { files, flags: CXX_LIBRARIES });
    expect({ status, output: String(stdout) }).toEqual({ status: 0, output: PROMISED });
  });

  test.runIf(canHost(target))(`on ${target}, a random program's handlers see its values`, () => {
    expect(judgeExceptions(index + 1, target).verdict).toBeUndefined();
  });
}

test.runIf(canRunRust())('a Rust panic drops and is caught', () => {
  expect(outputOfRust(new URL('panics.rs', import.meta.url))).toBe('~2 ~1 6\n~2 ~1 0\n~3 42\n');
});
