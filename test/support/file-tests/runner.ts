import { beforeAll, describe, expect, test } from 'vitest';
import { readModule } from '../../../src/compiler/ir/reader';
import { Session } from '../../../src/compiler/pipeline/session';
import { executors, type Program } from '../executors';
import type { IrFile } from '../shared';
import { checkIr, hasTools } from '../toolchain';
import { failureOf } from './checks';
import { type Check, readDirectives, targetsMatching } from './directives';
import { harnessFor } from './harness';

const chosenFiles = new RegExp(process.env.FILES ?? '');
/** `TARGETS=none` leaves just the checks on IR, remarks and counters. */
const chosenTargets = process.env.TARGETS === 'none' ? [] : targetsMatching(process.env.TARGETS ?? '');

interface Job extends Program {
  readonly runs: readonly Check[];
  readonly failures: string[];
}

/** Makes the checks that need no execution, and adds to `jobs` what does. */
function examine({ text: source }: IrFile, jobs: Map<string, Job[]>, failures: string[]): void {
  const { settings: common, targets, checks } = readDirectives(source);
  const session = new Session({ verify: true });
  const { functions } = session.load(source);
  const expectsError = (target: string) => checks.some((c) => c.kind === 'error' && c.targets.includes(target));
  if (checks.length === 0) failures.push('The file has no check.');

  for (const target of new Set(targets.concat(checks.flatMap((check) => check.targets)))) {
    const settings = { ...common, target };
    const isChosen = chosenTargets.includes(target);
    const own = checks.filter((check) => check.targets.includes(target));
    for (const check of own) {
      if (check.kind === 'run' || (!isChosen && ['expect', 'absent', 'error'].includes(check.kind))) continue;
      const failure = failureOf(check, functions, session, settings);
      if (failure) failures.push(failure);
    }
    if (expectsError(target) || (!isChosen && target !== targets[0])) continue;

    const output = session.output(isChosen ? 'asm' : 'ir', settings);
    const errors = output.diagnostics.filter(({ severity }) => severity === 'error');
    for (const { line, message } of errors) failures.push(`line ${line}, ${target}: ${message}`);
    if (target === targets[0] && hasTools('llvm-as-22')) checkIr(session.output('ir', settings).text);
    if (!isChosen || !output.ok) continue;
    const runs = own.filter((check) => check.kind === 'run');
    const harness = runs.length > 0 ? harnessFor(readModule(source).module, runs) : undefined;
    jobs.get(target)?.push({ source, settings, harness, runs, failures });
  }
}

function execute(target: string, jobs: readonly Job[]): void {
  for (const executor of executors) {
    if (jobs.length === 0 || !executor.isAvailable(target)) continue;
    executor.run(target, jobs).forEach((verdict, index) => {
      if (verdict === 0) return;
      const { runs, failures } = jobs[index];
      const run = typeof verdict === 'number' ? runs[verdict - 1] : undefined;
      const what = run ? `line ${run.line}: ${run.text} does not hold` : verdict;
      failures.push(`${target}, on ${executor.name}: ${what}`);
    });
  }
}

/** One test for each file. The work is done ahead for all of them, so that the external tools get whole batches. */
export function describeFileTests(title: string, all: readonly IrFile[]): void {
  const files = all.filter(({ name }) => chosenFiles.test(name));
  const failures = new Map(files.map((file) => [file, [] as string[]]));

  describe.skipIf(files.length === 0)(title, () => {
    beforeAll(() => {
      const jobs = new Map(chosenTargets.map((target) => [target, [] as Job[]]));
      for (const [file, own] of failures) {
        try {
          examine(file, jobs, own);
        } catch (error) {
          own.push(String(error));
        }
      }
      for (const [target, batch] of jobs) execute(target, batch);
    });

    for (const [file, own] of failures) {
      test(file.name, () => {
        if (own.length > 0) expect.fail(own.join('\n\n'));
      });
    }
  });
}
