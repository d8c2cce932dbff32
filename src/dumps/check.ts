/** Runs a function before and after each of LLVM's passes that changed its IR. */
import { compareFunctions, type FunctionCheck, type StageCheck, type Verdict } from '../compiler/pipeline/check';
import type { PipelinePlan } from '../compiler/pipeline/settings';
import { type Dump, type DumpedFunction, stageKeys } from './model';
import { homeLine } from './module-at';
import type { DumpSession } from './session';
import { type Change, changeAt, withSharedBlame } from './steps';

const PARTIAL = 'LLVM did not print all of it, so it is checked with the next stage that is whole';
const MACHINE_CODE = "LLVM's machine code is not run";

const notChecked = (reason: string): Verdict => ({ verdict: 'not-checked', reason });

function judge(change: Change, plan: PipelinePlan): Verdict {
  const { before, after, doubt } = change;
  const verdict = compareFunctions(before, after, plan);
  if (verdict.verdict !== 'differs') return verdict;
  if (doubt) return notChecked(doubt);
  const message = withSharedBlame(verdict.counterexample.message, change);
  return { ...verdict, counterexample: { ...verdict.counterexample, message } };
}

/** Each stage up to `lastTime` is compared with the one before, until one differs. */
export function checkDumped(dump: Dump, fn: DumpedFunction, plan: PipelinePlan, lastTime = Infinity): StageCheck[] {
  const keys = stageKeys(fn);
  const checks: StageCheck[] = [];
  for (const [index, { run, print }] of fn.steps.entries()) {
    if (run.time > lastTime || checks.at(-1)?.verdict === 'differs') break;
    if (index === 0 || !print || print.form === 'deleted') continue;
    const change = print.form === 'ir' ? changeAt(dump, fn, index) : print.form === 'machine' ? MACHINE_CODE : PARTIAL;
    const verdict = typeof change === 'string' ? notChecked(change) : judge(change, plan);
    checks.push({ key: keys[index], name: run.name, ...verdict });
  }
  return checks;
}

/** Every function that a pass changed up to the session's stage, even one that is inlined and deleted by then. */
export function* checkDump({ dump, moment }: DumpSession, plan: PipelinePlan): Generator<FunctionCheck> {
  for (const fn of dump.functions.values()) {
    // A stage that LLVM printed in part leaves no gap, if a whole one follows.
    const stages = checkDumped(dump, fn, plan, moment.timeOf(fn)).filter(
      (stage, index, all) =>
        stage.verdict !== 'not-checked' ||
        stage.reason !== PARTIAL ||
        !all.slice(index).some(({ verdict }) => verdict !== 'not-checked'),
    );
    if (stages.length > 0) yield { function: fn.name, line: homeLine(fn), stages, error: undefined };
  }
}
