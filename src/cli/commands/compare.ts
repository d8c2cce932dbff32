import { describeEquivalence } from '../../compiler/compare/results';
import { speedOf } from '../../compiler/compare/speed';
import { InputError } from '../../compiler/exec/inputs/inputs';
import { processorNamed } from '../../compiler/pipeline/cycles';
import { formatCycles } from '../../compiler/pipeline/cycles/format';
import type { Settings } from '../../compiler/pipeline/results';
import type { Session } from '../../compiler/pipeline/session';
import { compareIn, functionNamed } from '../../library/compare-functions';
import { withPlainNames } from '../demangle';
import { ExitStatus, Failure } from '../failure';
import { provingWithin, spellInputs, timeLimitOption } from '../proving';
import { loadForRunning } from '../running';
import { fileCommand, type SettingsFlags, settingsFrom } from '../settings';

interface Flags extends SettingsFlags {
  readonly json?: boolean;
  readonly timeLimit: number;
}

function describeSpeeds(session: Session, names: readonly string[], settings: Settings): string[] {
  const processor = processorNamed(undefined, session.plan(settings).target);
  const lines = names.flatMap((name) => {
    const speed = speedOf(session, functionNamed(session, name).name, settings, processor);
    const loops = speed?.loops.map(({ cycles, elements }) => formatCycles(cycles / elements)).join(', ');
    return speed
      ? [`  ${name}: ${speed.instructions} instructions${loops ? `; cycles an element: ${loops}` : ''}`]
      : [];
  });
  return lines.length > 0 ? [`Compiled for ${processor.title}:`, ...lines] : [];
}

export const compare = fileCommand('compare')
  .description('say whether the second function may stand in for the first, by running and by proof')
  .argument('<original>', 'the function that is taken to be right')
  .argument('<rewrite>', 'the function that is to replace it')
  .addOption(timeLimitOption())
  .option('--json', 'print JSON')
  .action(async (file: string, original: string, rewrite: string, flags: Flags) => {
    const loaded = await loadForRunning(file, flags);
    if (!loaded) return;
    const settings = settingsFrom(flags);
    const result = await compareIn(loaded.session, [original, rewrite], settings, provingWithin(flags.timeLimit)).catch(
      (error) => {
        throw error instanceof InputError ? new Failure(error.message, ExitStatus.usage) : error;
      },
    );
    if (result.verdict === 'different') process.exitCode = ExitStatus.failed;
    if (flags.json) return console.log(JSON.stringify(result, null, 2));
    const inputs = result.verdict === 'different' ? spellInputs(result.inputs, result.inputs.vscale > 1) : [];
    const headline =
      result.verdict === 'proved'
        ? `${rewrite} may stand in for ${original} on all inputs`
        : describeEquivalence(result);
    const [{ message }] = await withPlainNames([
      { message: [`${result.verdict}: ${headline}`, ...inputs].join('\n  ') },
    ]);
    console.log([message, ...describeSpeeds(loaded.session, [original, rewrite], settings)].join('\n'));
  });
