/** GNU as takes what we print. The corpus test and the test of every row ask it too. */
import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { compile } from '../../src';
import { assembleWithGnu, hasGnuAssembler } from '../support/hosted';
import { hasTools, machines, runTool } from '../support/toolchain';

const folder = fileURLToPath(new URL('../conformance', import.meta.url));
const kernels = readdirSync(`${folder}/kernels`).filter((name) => name.endsWith('.c'));
const targets = Object.keys(machines);

// Each file goes to one target, or with `ALL=1` to all.
const cases = kernels.flatMap((name, index) =>
  (process.env.ALL ? targets : [targets[index % targets.length]]).map((target) => ({ name, target })),
);

test.for(cases)('the kernels of $name on $target', ({ name, target }, { skip }) => {
  skip(!hasTools('clang-22') || !hasGnuAssembler(target));
  const flags = [
    '-O0',
    '-ffreestanding',
    '-S',
    '-emit-llvm',
    `-I${folder}/include`,
    `--target=${machines[target].triple}`,
  ];
  const { ok, text } = compile(String(runTool('clang-22', [...flags, `${folder}/kernels/${name}`, '-o', '-'])), {
    target,
  });
  expect(ok).toBe(true);
  expect(assembleWithGnu(target, text).length).toBeGreaterThan(0);
});
