// The pass/fail runs: the compiler under test, and the kernels themselves under UBSan.
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { mapInParallel, mustRun } from '../../harness/process.mjs';
import { check, judgeProgram } from './check.mjs';
import { selectionFor } from './kernels.mjs';
import { passFlags } from './options.mjs';
import { driverObjects, inputIr, linkCommand, referenceObject } from './reference.mjs';
import { C_FORM, canRun, skipNotice } from './targets.mjs';

/** @typedef {import('./check.mjs').Verdict} Verdict */
/** @typedef {import('./options.mjs').Options} Options */

/**
 * @typedef {object} Group Kernels that share one line of the summary.
 * @property {string} label
 * @property {import('./targets.mjs').Target} target
 * @property {(selected: import('./kernels.mjs').Selected, directory: string) => Promise<Verdict[]>} judge
 */

export function describeFailure(
  /** @type {string} */ file,
  /** @type {string} */ label,
  /** @type {Verdict} */ verdict,
) {
  return [`FAIL ${file}/${verdict.kernel} ${label}`, ...verdict.problem, `files: ${verdict.directory}`].join('\n    ');
}

const andSkipped = (/** @type {number} */ count) => (count > 0 ? `, ${count} skipped` : '');

/**
 * @param {Group[]} groups
 * @param {Options} options
 * @param {string} workspace
 * @returns {Promise<number>} How many failed.
 */
async function runGroups(groups, options, workspace) {
  const tallies = groups.map((group) => {
    const selection = selectionFor(options.selection, group.target);
    return { group, selection, passed: 0, failed: 0, skipped: 0, filesLeft: selection.length };
  });
  const jobs = tallies.flatMap((tally) => tally.selection.map((selected) => ({ tally, selected })));
  const log = options.json ? console.error : console.log;
  for (const target of options.targets) if (!canRun(target)) log(skipNotice(target));
  const failuresByJob = await mapInParallel(jobs, options.jobs, async ({ tally, selected }) => {
    const { label, judge } = tally.group;
    const directory = join(workspace, `${label.replace(/\w+=/g, '').replaceAll(' ', '.')}.${selected.file.name}`);
    const verdicts = await judge(selected, directory);
    const failures = verdicts.filter(({ problem }) => problem.length > 0);
    for (const verdict of failures) log(describeFailure(selected.file.name, label, verdict));
    if (failures.length === 0 && !options.keep) await rm(directory, { recursive: true });
    for (const { problem, skipped } of verdicts)
      tally[problem.length > 0 ? 'failed' : skipped ? 'skipped' : 'passed']++;
    if (--tally.filesLeft === 0)
      log(`${label}: ${tally.passed} of ${tally.passed + tally.failed + tally.skipped}${andSkipped(tally.skipped)}`);
    return failures.map((verdict) => ({ ...verdict, kernel: `${selected.file.name}/${verdict.kernel}`, group: label }));
  });
  const total = (/** @type {'passed' | 'failed' | 'skipped'} */ key) =>
    tallies.reduce((sum, tally) => sum + tally[key], 0);
  const result = {
    passed: total('passed'),
    failed: total('failed'),
    skipped: total('skipped'),
    groups: Object.fromEntries(
      tallies.map(({ group, passed, failed, skipped }) => [group.label, { passed, failed, skipped }]),
    ),
    failures: failuresByJob.flat(),
  };
  if (options.keep) log(`files: ${workspace}`);
  log(`${result.passed} passed, ${result.failed} failed${andSkipped(result.skipped)}`);
  if (options.json) console.log(JSON.stringify(result, null, 2));
  return result.failed;
}

export function checkCompiler(/** @type {Options} */ options, /** @type {string} */ workspace) {
  /** @type {Group[]} */
  const groups = options.targets.flatMap((target) =>
    options.forms.flatMap((form) =>
      options.stages.map((stage) => ({
        label: `target=${target.name} form=${form} stage=${stage}`,
        target,
        /** @type {Group['judge']} */
        async judge({ file, kernels }, directory) {
          const ir = form === C_FORM ? undefined : await inputIr(file, target, form);
          return check({ file, kernels, target, stage, ir, flags: passFlags(options), directory }, options);
        },
      })),
    ),
  );
  return runGroups(groups, options, workspace);
}

/** Undefined behaviour becomes a trap, which needs no sanitizer runtime and so works on every target. */
export function checkKernels(/** @type {Options} */ options, /** @type {string} */ workspace) {
  const sanitize = ['-fsanitize=undefined,float-cast-overflow', '-fno-sanitize=function', '-fsanitize-trap=all'];
  /** @type {Group[]} */
  const groups = options.targets.map((target) => ({
    label: `target=${target.name} build=ubsan`,
    target,
    async judge({ file, kernels }, directory) {
      await mkdir(directory);
      const objects = [await referenceObject(file, target, sanitize), ...(await driverObjects(file, target))];
      await mustRun(linkCommand(target, objects, 'program'), { cwd: directory });
      return judgeProgram({ file, kernels, target }, directory, options.dataset);
    },
  }));
  return runGroups(groups, options, workspace);
}
