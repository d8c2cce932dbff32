// Sends one kernel file through the compiler under test and compares what it computes.
import { existsSync } from 'node:fs';
import { appendFile, copyFile, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { mustRun, run, shellLine } from '../../harness/process.mjs';
import { disassemble, disassembleCommand, findForeignInstruction } from './machine-code.mjs';
import { driverObjects, INCLUDE, linesByKernel, linkCommand, reference } from './reference.mjs';
import { canRun, codegenFlags } from './targets.mjs';

/** @typedef {import('./options.mjs').Options} Options */
/** @typedef {import('./targets.mjs').Machine} Machine */

/**
 * @typedef {object} Subject What is built and run.
 * @property {import('./kernels.mjs').KernelFile} file
 * @property {string[]} kernels The file's kernels that are to be judged.
 * @property {import('./targets.mjs').Target} target
 *
 * @typedef {Subject & { stage: import('./targets.mjs').Stage, ir?: string, flags: string[], directory: string }} Job
 * Without `ir`, the compiler is given the file's C.
 *
 * @typedef {object} Verdict
 * @property {string} kernel
 * @property {string} directory Holds input.ll, output.ll or output.s, output.o and the program.
 * @property {string[]} problem Lines that explain a failure; none when the kernel passed.
 * @property {boolean} [skipped] It was built, but this host cannot run it.
 */

/** @type {Record<string, string>} */
const SIGNAL_MEANINGS = {
  SIGSEGV: 'touched a guard page or other invalid memory',
  SIGBUS: 'made an invalid or misaligned access',
  SIGILL: 'executed a trap or an instruction that this CPU does not have',
  SIGTRAP: 'executed a trap',
  SIGFPE: 'made an invalid integer division',
  SIGVTALRM: 'did not return',
};

const firstLines = (/** @type {string} */ text) =>
  text
    .split('\n')
    .filter((line) => line.trim())
    .slice(0, 6)
    .map((line) => line.slice(0, 200));

/**
 * Compiles, assembles and links `ir` in `directory`. Returns what went wrong, if anything.
 * @param {Job} job
 * @param {Options} options
 * @returns {Promise<string[]>}
 */
async function build({ file, target, stage, ir, flags, directory }, options) {
  const [output, object] = [stage === 'opt' ? 'output.ll' : 'output.s', join(directory, 'output.o')];
  const cflags = shellLine(['-ffp-contract=off', `-I${INCLUDE}`]);
  const input = ir ? [join(directory, 'input.ll')] : [join(directory, `${file.name}.c`), '--cflags', cflags];
  const compile = [
    ...options.compiler,
    stage,
    ...input,
    '--target',
    target.name,
    ...flags,
    '-o',
    join(directory, output),
  ];
  const toObject =
    stage === 'opt'
      ? ['llc-22', '-O1', ...codegenFlags(target), '-filetype=obj', output, '-o', 'output.o']
      : ['llvm-mc-22', `--triple=${target.triple}`, ...target.llvmFlags, '-filetype=obj', output, '-o', 'output.o'];
  const link = linkCommand(target, ['output.o', ...(await driverObjects(file, target))], 'program');

  await mkdir(directory, { recursive: true });
  if (ir) await writeFile(join(directory, 'input.ll'), ir);
  await writeFile(join(directory, `${file.name}.c`), file.source);
  const script = [
    '#!/bin/sh',
    'set -e; failed=',
    ...[['cd', process.cwd()], compile, ['cd', directory], toObject, link].map(shellLine),
    '',
  ];
  await writeFile(join(directory, 'reproduce.sh'), script.join('\n'), { mode: 0o755 });

  const compiled = await run(compile, { timeoutSeconds: options.timeoutSeconds });
  if (compiled.problem) return [`the compiler ${compiled.problem}`, ...firstLines(compiled.stderr)];
  if (!existsSync(join(directory, output))) return [`the compiler exited with status 0 but did not write ${output}`];
  const assembled = await run(toObject, { cwd: directory });
  if (assembled.problem) return [`${toObject[0]} rejected ${output}`, ...firstLines(assembled.stderr)];
  const foreign = stage === 'asm' && findForeignInstruction(await disassemble(object, target), target);
  if (foreign) {
    const listing = shellLine(disassembleCommand('output.o', target));
    await appendFile(join(directory, 'reproduce.sh'), `! ${listing} | grep -F ': ${foreign.bytes}'\n`);
    return [
      `${foreign.symbol} uses an instruction that ${target.name} does not have: ${foreign.mnemonic} ${foreign.operands} [${foreign.bytes}]`,
    ];
  }
  const linked = await run(link, { cwd: directory });
  return linked.problem ? ['the output does not link', ...firstLines(linked.stderr)] : [];
}

/**
 * Explains the first call of a kernel that differs from the reference, running it on its own.
 * @param {string} kernel
 * @param {string[]} expected
 * @param {Machine} machine
 * @param {string} directory
 * @param {string} dataset
 * @returns {Promise<string[]>}
 */
async function diagnose(kernel, expected, machine, directory, dataset) {
  const command = (/** @type {string} */ program, /** @type {string} */ mode, /** @type {string[]} */ ...rest) => [
    ...machine.launcher,
    program,
    mode,
    dataset,
    kernel,
    ...rest,
  ];
  const outcome = await run(command('./program', 'run'), { cwd: directory });
  const actual = linesByKernel(outcome.stdout).get(kernel) ?? [];
  const index = expected.findIndex((line, at) => line !== actual[at]);
  if (index < 0) return [];
  if (!outcome.problem && actual.length === 0) return [`the output does not define a global function ${kernel}`];

  const shows = ['./reference', './program'].map((program) => command(program, 'show', String(index)));
  const replay = [
    `set +e; echo '${kernel}, call #${index}'`,
    `${shellLine(shows[0])} > ${kernel}.expected`,
    `${shellLine(shows[1])} > ${kernel}.actual`,
    `diff ${kernel}.expected ${kernel}.actual || failed=yes`,
    `${shellLine(command('./program', 'run'))} | grep -m1 ' !' && failed=yes`,
    '[ -z "$failed" ]',
  ];
  await appendFile(join(directory, 'reproduce.sh'), `\n${replay.join('\n')}\n`);
  const wanted = (await mustRun(shows[0], { cwd: directory })).split('\n');

  const scalars = wanted.filter((line) => line.startsWith('argument ')).map((line) => line.slice('argument '.length));
  const call = [`call ${expected[index].slice(kernel.length + 1).split(' -> ')[0]}`, machine.label, ...scalars]
    .filter(Boolean)
    .join(', ');
  if (index >= actual.length) {
    const meaning = SIGNAL_MEANINGS[outcome.signal ?? ''];
    if (meaning) return [call, `${meaning} (${outcome.signal})`];
    return [call, `the program ${outcome.problem || 'stopped early'}`, ...firstLines(outcome.stderr)];
  }
  const faults = actual[index].split(' !').slice(1);
  if (faults.length > 0) return [call, ...faults];
  const got = (await run(shows[1], { cwd: directory })).stdout.split('\n');
  const at = wanted.findIndex((line, position) => line !== got[position]);
  if (at < 0) return [call, 'the result changes from run to run; is something uninitialised?'];
  return [
    call,
    `expected ${wanted[at].replace(/^after /, '')}`,
    `but got  ${got[at]?.replace(/^after /, '') ?? 'nothing'}`,
  ];
}

/**
 * Runs the linked `program` in `directory` on each of the target's machines.
 * @param {Subject} subject
 * @param {string} directory
 * @param {string} dataset
 * @returns {Promise<Verdict[]>}
 */
export async function judgeProgram({ file, kernels, target }, directory, dataset) {
  if (!canRun(target)) return kernels.map((kernel) => ({ kernel, directory, problem: [], skipped: true }));
  const { program, lines } = await reference(file, target, dataset);
  /** @type {Verdict[]} */
  const verdicts = kernels.map((kernel) => ({ kernel, directory, problem: [] }));
  for (const machine of target.machines) {
    const together = await run(
      [...machine.launcher, './program', 'run', dataset, ...(kernels.length === 1 ? kernels : [])],
      { cwd: directory },
    );
    const actual = linesByKernel(together.stdout);
    const suspects = verdicts.filter(
      ({ kernel, problem }) => problem.length === 0 && actual.get(kernel)?.join() !== lines.get(kernel)?.join(),
    );
    if (suspects.length === 0) continue;
    // One kernel can crash the process or damage another's memory, so each suspect runs again alone.
    await copyFile(program, join(directory, 'reference'));
    for (const verdict of suspects)
      verdict.problem = await diagnose(verdict.kernel, lines.get(verdict.kernel) ?? [], machine, directory, dataset);
    if (kernels.length === file.kernels.length && verdicts.every(({ problem }) => problem.length === 0)) {
      suspects[0].problem = [
        `passes alone but not after the kernels before it; compare './program run ${dataset}' with './reference run ${dataset}'`,
      ];
    }
  }
  return verdicts;
}

/** The module cut down to one kernel and whatever it uses. */
function isolate(/** @type {Job} */ job, /** @type {string} */ kernel) {
  const passes = ['-passes=internalize,globaldce', `-internalize-public-api-list=${kernel}`];
  return mustRun(['opt-22', '-S', ...passes, 'input.ll'], { cwd: job.directory });
}

/**
 * Builds the whole file once; if that fails, builds each kernel by itself.
 * @param {Job} job
 * @param {Options} options
 * @returns {Promise<Verdict[]>}
 */
export async function check(job, options) {
  const wholeFileProblem = await build(job, options);
  if (wholeFileProblem.length === 0) return judgeProgram(job, job.directory, options.dataset);
  if (!job.ir) return job.kernels.map((kernel) => ({ kernel, directory: job.directory, problem: wholeFileProblem }));

  /** @type {Verdict[]} */
  const verdicts = [];
  let someBuildFailed = false;
  for (const kernel of job.kernels) {
    const alone = { ...job, kernels: [kernel], ir: await isolate(job, kernel), directory: join(job.directory, kernel) };
    const problem = await build(alone, options);
    someBuildFailed ||= problem.length > 0;
    if (problem.length > 0) verdicts.push({ kernel, directory: alone.directory, problem });
    else verdicts.push(...(await judgeProgram(alone, alone.directory, options.dataset)));
  }
  if (someBuildFailed || job.kernels.length < job.file.kernels.length) return verdicts;
  // No single function is to blame (two of them may share a label, say), so the file is.
  const problem = ['builds alone, but the file as a whole does not:', ...wholeFileProblem];
  return verdicts.map((verdict) =>
    verdict.problem.length > 0 ? verdict : { kernel: verdict.kernel, directory: job.directory, problem },
  );
}
