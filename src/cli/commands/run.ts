import { InvalidArgumentError } from 'commander';
import { DEFAULT_STEP_LIMIT, runProgram } from '../../compiler/pipeline/run';
import { withPlainNames } from '../demangle';
import { ExitStatus } from '../failure';
import { printDiagnostics } from '../files';
import { loadForRunning } from '../running';
import { fileCommand, type SettingsFlags } from '../settings';

interface Flags extends SettingsFlags {
  readonly steps: number;
  readonly vscale: number;
}

function positiveNumber(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number above zero.');
}

function vscale(text: string): number {
  if (/^(1|2|4|8|16)$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be 1, 2, 4, 8 or 16.');
}

export const run = fileCommand('run')
  .description('run @main and print its result: the IR, or with --target the machine code')
  .option('--steps <n>', 'stop after this many instructions', positiveNumber, DEFAULT_STEP_LIMIT)
  .option('--vscale <n>', 'scalable vectors have n times 128 bits; on RISC-V n times 64, and at least 128', vscale, 1)
  .action(async (file: string, flags: Flags) => {
    const loaded = await loadForRunning(file, flags);
    if (!loaded) return;
    const form = flags.target ? 'asm' : 'ir';
    const options = { form, stepLimit: flags.steps, vscale: flags.vscale, verify: flags.verify } as const;
    const { output, result, error } = runProgram(loaded.module, () => loaded.plan, options);
    process.stdout.write(output === '' || output.endsWith('\n') ? output : `${output}\n`, 'latin1');
    if (error) {
      printDiagnostics(file, await withPlainNames([error]));
      process.exitCode = ExitStatus.failed;
    } else console.log(result);
  });
