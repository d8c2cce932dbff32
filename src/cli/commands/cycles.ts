import type { LoopEstimate } from '../..';
import { checkProcessor, processorNamed } from '../../compiler/pipeline/cycles';
import { cyclesText, formatCycles, formatGain } from '../../compiler/pipeline/cycles/format';
import { cyclesIn } from '../../library/estimate-cycles';
import { withPlainNames } from '../demangle';
import { ExitStatus, Failure } from '../failure';
import { printDiagnostics } from '../files';
import { loadFile } from '../input';
import { fileCommand, type SettingsFlags, settingsFrom } from '../settings';

interface Flags extends SettingsFlags {
  readonly cpu?: string;
  readonly json?: boolean;
}

function describe({ function: name, label, line, cycles, elements, gain, remainder, bound, caveats }: LoopEstimate) {
  const figures = [
    `${cyclesText(cycles)} a trip`,
    elements > 1 && `${formatCycles(cycles / elements)} for each of ${elements} elements`,
    gain && `${formatGain(gain)} the speed of the scalar loop`,
  ];
  const heading = `@${name}, line ${line}, ${label}${remainder ? ' (remainder)' : ''}`;
  return { message: [`${heading}: ${figures.filter(Boolean).join(', ')}`, bound, ...caveats].join('\n  ') };
}

export const cycles = fileCommand('cycles')
  .description('estimate the cycles of each inner loop, and say what limits it')
  .option('--cpu <cpu>', "the processor, by llvm-mca's name (default: the target's first)")
  .option('--json', 'print JSON')
  .action(async (file: string, flags: Flags) => {
    const settings = settingsFrom(flags);
    const session = await loadFile(file, flags);
    const { target } = session.plan(settings);
    const problem = checkProcessor(flags.cpu, target);
    if (problem) throw new Failure(problem, ExitStatus.usage);

    const { ok, cpu, loops, diagnostics } = cyclesIn(session, settings, flags.cpu);
    printDiagnostics(file, await withPlainNames(diagnostics));
    if (!ok) process.exitCode = ExitStatus.failed;
    if (flags.json) return console.log(JSON.stringify({ cpu, loops }, null, 2));
    if (loops.length === 0) return ok ? console.log('There are no loops.') : undefined;
    console.log(`On ${processorNamed(cpu, target).title}, with data in the nearest cache and branches predicted:\n`);
    for (const { message } of await withPlainNames(loops.map(describe))) console.log(message);
  });
