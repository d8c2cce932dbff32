import type { Inputs } from '../../compiler/exec/inputs/inputs';
import { checkFunction, type FunctionCheck } from '../../compiler/pipeline/check';
import { withPlainNames } from '../demangle';
import { ExitStatus } from '../failure';
import { printDiagnostics } from '../files';
import { loadForRunning } from '../running';
import { fileCommand, type SettingsFlags } from '../settings';

const MAX_LANES_SHOWN = 40;

function spellInputs({ args, buffers, vscale, inventsVariables }: Inputs, isScalable: boolean): string[] {
  const list = (lanes: readonly string[]) =>
    lanes.slice(0, MAX_LANES_SHOWN).join(', ') + (lanes.length > MAX_LANES_SHOWN ? ', …' : '');
  return [
    ...args.map(({ name, type, lanes }) => `${type} ${name} = ${lanes.length === 1 ? lanes[0] : `<${list(lanes)}>`}`),
    ...buffers.map(({ name, type, lanes }) => `buffer ${name} = [${lanes.length} x ${type}] [${list(lanes)}]`),
    ...(isScalable ? [`vscale = ${vscale}`] : []),
    ...(inventsVariables ? ['any writable globals hold made-up values'] : []),
  ];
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
  .action(async (file: string, flags: SettingsFlags) => {
    const loaded = await loadForRunning(file, flags);
    if (!loaded) return;
    const { module, plan } = loaded;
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
      }
      if (result.error) printDiagnostics(file, await withPlainNames([result.error]));
      if (culprit || result.error) process.exitCode = ExitStatus.failed;
    }
  });
