import { proveStages } from '../../compiler/compare';
import { checkFunction, type FunctionCheck } from '../../compiler/pipeline/check';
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

function summarise({ stages, error }: FunctionCheck): string {
  const counts = stages.flatMap((stage) => (stage.verdict === 'same' ? [stage.inputs] : []));
  const unchecked = stages.findLast(
    (stage) => stage.verdict === 'not-checked' && (stage.name !== 'legalise' || counts.length === 0),
  );
  const gap = unchecked?.verdict === 'not-checked' ? unchecked.reason : undefined;
  if (counts.length === 0) return `not checked: ${gap ?? 'no pass ran'}`;
  if (error) return `it does not compile, so it is checked only as far as ${stages.at(-1)?.name}`;
  const least = counts.reduce((a, b) => Math.min(a, b));
  const summary = `none of ${counts.length} stages changed its results on ${least} input${least === 1 ? '' : 's'}`;
  return gap === undefined ? summary : `${summary}; the others are not checked: ${gap}`;
}

export const check = fileCommand('check')
  .description('run every function before and after each pass, and name the first that changes behaviour')
  .option('--prove', 'also prove each IR pass, where the solver can')
  .addOption(timeLimitOption())
  .action(async (file: string, flags: Flags) => {
    const loaded = await loadForRunning(file, flags);
    if (!loaded) return;
    const { module, plan } = loaded;
    const proving = provingWithin(flags.timeLimit);
    for (const fn of module.definitions()) {
      const result = checkFunction(fn, plan, { verify: flags.verify });
      const culprit = result.stages.find((stage) => stage.verdict === 'differs');
      if (culprit) {
        const { message, inputs } = culprit.counterexample;
        const lines = [
          `${culprit.name} changes what @${fn.name} does: ${message}`,
          ...spellInputs(inputs, plan.target.scalable !== undefined),
        ];
        const error = { severity: 'error', line: fn.line, column: 1, message: lines.join('\n  ') } as const;
        printDiagnostics(file, await withPlainNames([error]));
      } else {
        const [{ message }] = await withPlainNames([{ message: `@${fn.name}: ${summarise(result)}` }]);
        console.log(message);
        if (flags.prove) await printProofs(file, fn, proveStages(fn, plan, proving));
      }
      if (result.error) printDiagnostics(file, await withPlainNames([result.error]));
      if (culprit || result.error) process.exitCode = ExitStatus.failed;
    }
  });
