/** Random C++ that really throws, under random passes. It must print what its `clang -O0` build prints. */

import { readFileSync } from 'node:fs';
import { runHosted } from '../../test/support/hosted';
import { Random } from '../../test/support/random';
import { machines, runTool } from '../../test/support/toolchain';
import { compareOutcomes, type Judgement, judgeIr, UNOPTIMISED_FORMS } from '../from-clang';
import { randomSettings } from '../settings';
import { generateThrowingProgram } from './generate';

const read = (name: string): string => readFileSync(new URL(name, import.meta.url), 'utf8');

/** Cross compilers' packages bring the C++ library, but not the name that `-lstdc++` looks for. */
export const CXX_LIBRARIES = ['-l:libstdc++.so.6', '-lgcc_s'];

/** Optimised IR has landing pads that many invokes share, with phis. */
const FORMS = [...UNOPTIMISED_FORMS, ['-O2']];
const HARDENINGS = [[], [], ['-fstack-protector-all', '-fstack-clash-protection'], ['-fno-omit-frame-pointer']];

export function judgeExceptions(seed: number, target: string): Judgement {
  const random = new Random(seed);
  const header = read('shared.h');
  const driver = read('driver.cpp').replace('#include "shared.h"', header);
  const source = header + generateThrowingProgram(seed);
  const flags = [...random.pick(FORMS), ...random.pick(HARDENINGS), '-ffp-contract=off', '-w'];
  const common = [`--target=${machines[target].triple}`, '-xc++', '-S', '-emit-llvm', '-o', '-', '-'];
  const ir = String(runTool('clang-22', [...flags, ...common], source));

  const run = (files: Record<string, string>, ...more: string[]) =>
    runHosted(target, seed % 2 ? 'gnu' : 'llvm', {
      files: { 'driver.cpp': driver, ...files },
      flags: [...CXX_LIBRARIES, ...more],
    });
  const expected = run({ 'theirs.cpp': source }, '-O0', '-ffp-contract=off');
  if (expected.status !== 0) throw new Error(`clang's own build of seed ${seed} ends with ${expected.status}`);
  return judgeIr(ir, { ...randomSettings(random), target }, (assembly) =>
    compareOutcomes(run({ 'ours.s': assembly }, '-O0'), expected),
  );
}
