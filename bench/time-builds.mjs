// Times two builds of the conformance kernels side by side, with the harness's own driver.
// Reads [{ folder, name, kernels, assemblies: [first, second] }] as JSON, and writes [{ kernel, times: [first, second] }].
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { selectionFor } from '../test/conformance/lib/kernels.mjs';
import { parseOptions } from '../test/conformance/lib/options.mjs';
import { timeKernels } from '../test/conformance/lib/timing.mjs';
import { mustRun } from '../test/harness/process.mjs';

const [scratch] = process.argv.slice(2);
const optionsFor = (folder) => parseOptions(['--kernels', folder, '--target', 'x86_64-avx2', '--jobs', '1']);

const rows = [];
for (const { folder, name, assemblies, kernels } of JSON.parse(readFileSync(0, 'utf8'))) {
  const options = optionsFor(folder);
  const [target] = options.targets;
  const subject = { ...selectionFor(options.selection, target).find(({ file }) => file.name === name), target };
  const [directory, baseline] = assemblies.map((_, index) => join(scratch, `${name}.${index}`));
  for (const [index, cwd] of [directory, baseline].entries()) {
    mkdirSync(cwd, { recursive: true });
    writeFileSync(join(cwd, 'output.s'), assemblies[index]);
    await mustRun(['llvm-mc-22', '-triple=x86_64', '-filetype=obj', 'output.s', '-o', 'output.o'], { cwd });
  }
  const programs = subject.kernels
    .filter((kernel) => kernels.includes(kernel))
    .map((kernel) => ({ subject, name: kernel, directory, baseline }));
  for (const { kernel, product, llvm } of await timeKernels(programs, options))
    rows.push({ kernel: kernel.split('/')[1], times: [product, llvm] });
}
console.log(JSON.stringify(rows));
