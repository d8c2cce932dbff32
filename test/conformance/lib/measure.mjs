// Compares the compiler's output with LLVM 22's. Output that is wrong earns nothing: it is run
// against the reference first, and a kernel that fails is reported and left out of the figures.
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { loopBlocks, parseFunctions } from '../../harness/ir.mjs';
import { mapInParallel, mustRun } from '../../harness/process.mjs';
import { check } from './check.mjs';
import { describeFailure } from './conformance.mjs';
import { hasVectorOperation, withoutNoUnrollHints } from './ir.mjs';
import { selectionFor } from './kernels.mjs';
import { disassemble, instructionsOf, isSwap, isSwapByShift } from './machine-code.mjs';
import { printMeasurements } from './measure-report.mjs';
import { passFlags } from './options.mjs';
import { cachedBuild, inputIr } from './reference.mjs';
import { canRun, codegenFlags, isWasm, skipNotice } from './targets.mjs';
import { isTimed, timeKernels } from './timing.mjs';

/** @typedef {import('./check.mjs').Subject} Subject */
/** @typedef {import('./machine-code.mjs').Instruction} Instruction */
/** @typedef {import('./targets.mjs').Target} Target */
/** @typedef {{ options: import('./options.mjs').Options, workspace: string, failures: string[] }} Context */
/** @typedef {{ kernel: string, product: number, llvm: number }} Comparison */

const SWAP_TARGET = 'ppc64le-pwr8';

const sum = (/** @type {number[]} */ values) => values.reduce((total, value) => total + value, 0);

const geometricMean = (/** @type {Comparison[]} */ rows) =>
  Math.exp(sum(rows.map((row) => Math.log(row.product / row.llvm))) / rows.length);

/** Adds each kernel's product/LLVM ratio, and their geometric mean. */
function withRatios(/** @type {Comparison[]} */ rows) {
  return {
    geometricMean: geometricMean(rows),
    kernels: rows.map((row) => ({ ...row, ratio: row.product / row.llvm })),
  };
}

/**
 * Builds with the compiler under test and returns the build directory of each correct kernel.
 * @param {Context} context
 * @param {Subject} subject
 * @param {{ form: string, stage: import('./targets.mjs').Stage, ir: string, disable?: string[] }} request
 */
async function correctBuilds({ options, workspace, failures }, subject, { form, stage, ir, disable = [] }) {
  const label = [
    `target=${subject.target.name} form=${form} stage=${stage}`,
    ...disable.map((pass) => `disable=${pass}`),
  ].join(' ');
  const directory = join(workspace, [subject.target.name, form, stage, ...disable, subject.file.name].join('.'));
  const verdicts = await check({ ...subject, stage, ir, flags: passFlags(options, ...disable), directory }, options);
  for (const verdict of verdicts.filter(({ problem }) => problem.length > 0)) {
    console.error(describeFailure(subject.file.name, label, verdict));
    failures.push(`${subject.file.name}/${verdict.kernel} ${label}`);
  }
  return new Map(
    verdicts.filter(({ problem }) => problem.length === 0).map(({ kernel, directory }) => [kernel, directory]),
  );
}

/** Runs opt-22 and llc-22 into a directory laid out like a build of the compiler under test. */
function llvmBuild(
  /** @type {Target} */ target,
  /** @type {string} */ ir,
  /** @type {string} */ passes,
  /** @type {string[]} */ ...llcFlags
) {
  return cachedBuild(['llvm', codegenFlags(target), ir, passes, llcFlags], async (cwd) => {
    await writeFile(join(cwd, 'input.ll'), ir);
    await mustRun(['opt-22', ...codegenFlags(target), passes, '-S', 'input.ll', '-o', 'output.ll'], { cwd });
    await mustRun(
      ['llc-22', ...codegenFlags(target), '-O2', ...llcFlags, '-filetype=obj', 'output.ll', '-o', 'output.o'],
      { cwd },
    );
  });
}

/**
 * Reads something from a build directory once, however many kernels share the directory.
 * @template T
 * @param {(directory: string) => Promise<T>} read
 */
function oncePerDirectory(read) {
  /** @type {Map<string, Promise<T>>} */
  const results = new Map();
  return (/** @type {string} */ directory) => {
    const result = results.get(directory) ?? read(directory);
    results.set(directory, result);
    return result;
  };
}

/** Dead code is removed first, so that an unused vector instruction does not count. */
const outputFunctions = oncePerDirectory(async (cwd) =>
  parseFunctions(await mustRun(['opt-22', '-S', '-passes=unreachableblockelim,adce', 'output.ll'], { cwd })),
);

/** Returns a function that lists a kernel's machine instructions in a build directory. */
function codeReader(/** @type {Target} */ target) {
  const read = oncePerDirectory(async (directory) => ({
    instructions: await disassemble(join(directory, 'output.o'), target),
    functions: new Set(parseFunctions(await readFile(join(directory, 'input.ll'), 'utf8')).keys()),
  }));
  return async (/** @type {string} */ directory, /** @type {string} */ kernel) => {
    const { instructions, functions } = await read(directory);
    return instructionsOf(instructions, kernel, functions);
  };
}

/** Vectorisation and code size of one file's kernels, from the scalar form. */
async function measureScalarForm(/** @type {Context} */ context, /** @type {Subject} */ subject) {
  const ir = withoutNoUnrollHints(await inputIr(subject.file, subject.target, 'scalar'));
  const input = parseFunctions(ir);
  const baseline = await llvmBuild(subject.target, ir, '-O2');
  const optimised = await correctBuilds(context, subject, { form: 'scalar', stage: 'opt', ir });
  const assembled = await correctBuilds(context, subject, { form: 'scalar', stage: 'asm', ir });
  const codeOf = codeReader(subject.target);
  const isVectorised = async (/** @type {string | undefined} */ directory, /** @type {string} */ kernel) =>
    directory !== undefined && hasVectorOperation(loopBlocks((await outputFunctions(directory)).get(kernel) ?? []));

  const vectorised = [];
  const sizes = [];
  const programs = [];
  for (const name of subject.kernels) {
    const kernel = `${subject.file.name}/${name}`;
    const loops = loopBlocks(input.get(name) ?? []);
    if (loops.length > 0 && !hasVectorOperation(loops)) {
      vectorised.push({
        kernel,
        product: await isVectorised(optimised.get(name), name),
        llvm: await isVectorised(baseline, name),
      });
    }
    const directory = assembled.get(name);
    if (directory) {
      sizes.push({
        kernel,
        product: (await codeOf(directory, name)).length,
        llvm: (await codeOf(baseline, name)).length,
      });
      programs.push({ subject, name, directory, baseline });
    }
  }
  return { vectorised, sizes, programs };
}

/** The doubleword swaps left in one file's kernels, from the vector form. */
async function measureSwaps(/** @type {Context} */ context, /** @type {Subject} */ subject) {
  const ir = await inputIr(subject.file, subject.target, 'vector');
  const withPass = await correctBuilds(context, subject, { form: 'vector', stage: 'asm', ir });
  const withoutPass = await correctBuilds(context, subject, {
    form: 'vector',
    stage: 'asm',
    ir,
    disable: ['swap-removal'],
  });
  const llvm = await llvmBuild(subject.target, ir, '-passes=verify');
  const llvmWithoutPass = await llvmBuild(subject.target, ir, '-passes=verify', '-disable-ppc-vsx-swap-removal');
  const codeOf = codeReader(subject.target);
  const rows = [];
  for (const name of subject.kernels) {
    const [product, productWithoutPass] = [withPass.get(name), withoutPass.get(name)];
    if (!product || !productWithoutPass) continue;
    const count = async (/** @type {string} */ directory, matches = isSwap) =>
      (await codeOf(directory, name)).filter(matches).length;
    rows.push({
      kernel: `${subject.file.name}/${name}`,
      product: await count(product),
      productWithoutPass: await count(productWithoutPass),
      productByShift: await count(product, isSwapByShift),
      llvm: await count(llvm),
      llvmWithoutPass: await count(llvmWithoutPass),
      llvmByShift: await count(llvm, isSwapByShift),
    });
  }
  return rows;
}

/**
 * @param {Context} context
 * @param {Target} target
 * @param {import('./timing.mjs').TimedKernel[]} programs
 * @param {string[]} vectorisedByLlvm These get a mean of their own, undiluted by kernels that take a few cycles.
 */
async function measureRunTime({ options }, target, programs, vectorisedByLlvm) {
  const rows = await timeKernels(programs, options);
  return {
    unit: isWasm(target) ? 'nanoseconds' : 'cycles',
    geometricMeanWhereLlvmVectorises: geometricMean(rows.filter(({ kernel }) => vectorisedByLlvm.includes(kernel))),
    ...withRatios(rows),
  };
}

async function measureTarget(/** @type {Context} */ context, /** @type {Target} */ target) {
  const { selection, jobs } = context.options;
  const subjects = selectionFor(selection, target).map((selected) => ({ ...selected, target }));
  const files = await mapInParallel(subjects, jobs, (subject) => measureScalarForm(context, subject));
  const loops = files.flatMap((file) => file.vectorised);
  const vectorisedByLlvm = loops.filter((row) => row.llvm).map((row) => row.kernel);
  const sizes = files.flatMap((file) => file.sizes);
  const swaps =
    target.name === SWAP_TARGET &&
    (await mapInParallel(subjects, jobs, (subject) => measureSwaps(context, subject))).flat();
  const [product, llvm] = [sum(sizes.map((row) => row.product)), sum(sizes.map((row) => row.llvm))];
  return {
    skipped: canRun(target) ? undefined : skipNotice(target),
    vectorised: {
      candidates: loops.length,
      product: loops.filter((row) => row.product).length,
      llvm: vectorisedByLlvm.length,
      onlyProduct: loops.filter((row) => row.product && !row.llvm).map((row) => row.kernel),
      onlyLlvm: loops.filter((row) => row.llvm && !row.product).map((row) => row.kernel),
      neither: loops.filter((row) => !row.llvm && !row.product).map((row) => row.kernel),
    },
    instructions: { product, llvm, ratio: product / llvm, ...withRatios(sizes) },
    swaps: swaps
      ? {
          product: sum(swaps.map((row) => row.product)),
          productWithoutPass: sum(swaps.map((row) => row.productWithoutPass)),
          productByShift: sum(swaps.map((row) => row.productByShift)),
          llvm: sum(swaps.map((row) => row.llvm)),
          llvmWithoutPass: sum(swaps.map((row) => row.llvmWithoutPass)),
          llvmByShift: sum(swaps.map((row) => row.llvmByShift)),
          kernels: swaps,
        }
      : undefined,
    runTime: isTimed(target)
      ? await measureRunTime(
          context,
          target,
          files.flatMap((file) => file.programs),
          vectorisedByLlvm,
        )
      : undefined,
  };
}

/** @typedef {Awaited<ReturnType<typeof measureTarget>>} Measurements */

export async function measure(/** @type {import('./options.mjs').Options} */ options, /** @type {string} */ workspace) {
  /** @type {Context} */
  const context = { options, workspace, failures: [] };
  /** @type {Record<string, Measurements>} */
  const targets = {};
  for (const target of options.targets) {
    targets[target.name] = await measureTarget(context, target);
    if (!options.json) printMeasurements(target.name, targets[target.name]);
  }
  if (options.json) console.log(JSON.stringify({ targets, failures: context.failures }, null, 2));
  else if (context.failures.length > 0)
    console.log(`${context.failures.length} failing builds were left out of these figures`);
  return context.failures.length;
}
