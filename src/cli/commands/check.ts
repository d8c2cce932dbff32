import { proveStages } from '../../compiler/compare';
import { sourceNamesOf } from '../../compiler/exec/source-names';
import { checkFunction, type FunctionCheck } from '../../compiler/pipeline/check';
import type { PipelinePlan } from '../../compiler/pipeline/settings';
import { checkDump } from '../../dumps/check';
import { KEY_PREFIX } from '../../dumps/model';
import { proveDumped } from '../../dumps/prove';
import { DumpSession } from '../../dumps/session';
import { withPlainNames } from '../demangle';
import { ExitStatus } from '../failure';
import { printDiagnostics } from '../files';
import { printProofs, provingWithin, spellInputs, timeLimitOption } from '../proving';
import { loadForRunning } from '../running';
import { fileCommand, type SettingsFlags } from '../settings';

interface Flags extends SettingsFlags {
  readonly prove?: boolean;
  readonly timeLimit: number;
}

function summarise({ stages, error }: FunctionCheck, whose: string): string {
  const counts = stages.flatMap((stage) => (stage.verdict === 'same' ? [stage.inputs] : []));
  const unchecked = stages.findLast(
    (stage) => stage.verdict === 'not-checked' && (stage.name !== 'legalise' || counts.length === 0),
  );
  const gap = unchecked?.verdict === 'not-checked' ? unchecked.reason : undefined;
  if (counts.length === 0) return `${whose && `${whose}stages are `}not checked: ${gap ?? 'no pass ran'}`;
  if (error) return `it does not compile, so it is checked only as far as ${stages.at(-1)?.name}`;
  const least = counts.reduce((a, b) => Math.min(a, b));
  const summary = `none of ${whose}${counts.length} stages changed its results on ${least} input${least === 1 ? '' : 's'}`;
  return gap === undefined ? summary : `${summary}; the others are not checked: ${gap}`;
}

/** Gives whether running found no difference. `whose` is empty for our own passes. */
async function tell(file: string, result: FunctionCheck, plan: PipelinePlan, whose = ''): Promise<boolean> {
  const culprit = result.stages.find((stage) => stage.verdict === 'differs');
  if (culprit) {
    const { message, inputs } = culprit.counterexample;
    const pass = whose ? whose + culprit.key.slice(KEY_PREFIX.length) : culprit.name;
    const lines = [
      `${pass} changes what @${result.function} does: ${message}`,
      ...spellInputs(inputs, plan.target.scalable !== undefined),
    ];
    const error = { severity: 'error', line: result.line, column: 1, message: lines.join('\n  ') } as const;
    printDiagnostics(file, await withPlainNames([error]));
  } else {
    const [{ message }] = await withPlainNames([{ message: `@${result.function}: ${summarise(result, whose)}` }]);
    console.log(message);
  }
  if (result.error) printDiagnostics(file, await withPlainNames([result.error]));
  if (culprit || result.error) process.exitCode = ExitStatus.failed;
  return !culprit;
}

export const check = fileCommand('check')
  .description('run every function before and after each pass, and name the first that changes behaviour')
  .option('--prove', 'also prove each IR pass, where the solver can')
  .addOption(timeLimitOption())
  .action(async (file: string, flags: Flags) => {
    const proving = flags.prove ? provingWithin(flags.timeLimit) : undefined;
    // LLVM's passes are checked even where ours cannot take the IR that they end with.
    const loaded = await loadForRunning(file, flags, async (session, plan) => {
      if (!(session instanceof DumpSession)) return;
      for (const result of checkDump(session, plan)) {
        const { function: name, line } = result;
        const isSame = await tell(file, result, plan, "LLVM's ");
        if (isSame && proving)
          await printProofs(file, { name, line }, new Map(), proveDumped(session, name, plan, proving));
      }
    });
    if (!loaded) return;
    const { module, plan } = loaded;
    for (const fn of module.definitions()) {
      const isSame = await tell(file, checkFunction(fn, plan, { verify: flags.verify }), plan);
      if (isSame && proving) await printProofs(file, fn, sourceNamesOf(fn), proveStages(fn, plan, proving));
    }
  });
