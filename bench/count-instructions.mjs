// Counts the instructions that our RISC-V code and LLVM's execute for each conformance kernel, at its largest n.
// Takes the harness's options, and writes [{ kernel, counts: [ours, LLVM's] }] as JSON.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { compile } from '../lib/index.js';
import { withoutNoUnrollHints } from '../test/conformance/lib/ir.mjs';
import { selectionFor } from '../test/conformance/lib/kernels.mjs';
import { parseOptions } from '../test/conformance/lib/options.mjs';
import { driverObjects, inputIr, linkCommand } from '../test/conformance/lib/reference.mjs';
import { codegenFlags } from '../test/conformance/lib/targets.mjs';
import { mapInParallel, mustRun } from '../test/harness/process.mjs';

const options = parseOptions(['--target', 'riscv64-v', ...process.argv.slice(2)]);
const [target] = options.targets;
const flags = codegenFlags(target);
const [{ launcher }] = target.machines;

/** The functions of an object or a program, as [name, address, size] in hexadecimal. */
async function functionsIn(file, cwd) {
  const symbols = await mustRun(['llvm-nm-22', '--portability', '--defined-only', file], { cwd });
  return Array.from(symbols.matchAll(/^(\w+) [tT] (\w+) (\w+)$/gm), (match) => match.slice(1));
}

/** Calls to the C library are not counted. */
async function count(program, kernel, cwd) {
  const calls = await mustRun([...launcher, `./${program}`, 'run', '0', kernel], { cwd });
  const [, index] = [...calls.matchAll(/#(\d+) (n=\d+ )?data=random layout=guard-after/g)].at(-1);
  const own = (await functionsIn(`${program}.o`, cwd)).map(([name]) => name);
  const placed = (await functionsIn(program, cwd)).filter(([name]) => own.includes(name));
  const ranges = placed.map(([, address, size]) => `0x${address}+0x${size}`).join();
  const tracing = ['-d', 'in_asm,exec,nochain', '-dfilter', ranges, '-D', 'trace'];
  await mustRun([...launcher, ...tracing, `./${program}`, 'show', '0', kernel, index], { cwd });
  const [, entry] = placed.find(([name]) => name === kernel);
  // qemu lists each block when it translates it, and names it each time that it runs.
  const lengths = new Map();
  let total = 0;
  const events = /^0x0*(\w+):.*\n(?:0x.*\n)*|^Trace .*?\/0*(\w+)\//gm;
  for (const [text, listed, run] of readFileSync(join(cwd, 'trace'), 'latin1').matchAll(events)) {
    if (listed) lengths.set(listed, text.split('\n').length - 1);
    else total = (run === entry ? 0 : total) + lengths.get(run);
  }
  return total;
}

const files = await mapInParallel(selectionFor(options.selection, target), options.jobs, async ({ file, kernels }) => {
  const cwd = mkdtempSync(join(tmpdir(), 'lanewise-count-'));
  const ir = withoutNoUnrollHints(await inputIr(file, target, 'scalar'));
  writeFileSync(join(cwd, 'input.ll'), ir);
  writeFileSync(join(cwd, 'ours.s'), compile(ir, { emit: 'asm', target: target.name }).text);
  await mustRun(
    ['llvm-mc-22', '-triple=riscv64', '-target-abi=lp64d', '-mattr=+d', '-filetype=obj', 'ours.s', '-o', 'ours.o'],
    { cwd },
  );
  await mustRun(['opt-22', ...flags, '-O2', 'input.ll', '-o', 'llvm.bc'], { cwd });
  await mustRun(['llc-22', ...flags, '-O2', '-filetype=obj', 'llvm.bc', '-o', 'llvm.o'], { cwd });
  for (const program of ['ours', 'llvm'])
    await mustRun(linkCommand(target, [`${program}.o`, ...(await driverObjects(file, target))], program), { cwd });
  const rows = [];
  for (const kernel of kernels)
    rows.push({
      kernel: `${file.name}/${kernel}`,
      counts: [await count('ours', kernel, cwd), await count('llvm', kernel, cwd)],
    });
  rmSync(cwd, { recursive: true });
  return rows;
});
console.log(JSON.stringify(files.flat()));
