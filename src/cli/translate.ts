/** What `opt` and `asm` share: a file in, text and a report out. */

import type { Command } from 'commander';
import type { OutputForm } from '../compiler/pipeline/results';
import { withPlainNames } from './demangle';
import { ExitStatus } from './failure';
import { printDiagnostics, writeOutput } from './files';
import { loadFile } from './input';
import { fileCommand, type SettingsFlags, settingsFrom } from './settings';

interface Flags extends SettingsFlags {
  readonly output?: string;
  readonly report?: string;
  readonly keepGoing?: boolean;
}

export function translatingCommand(name: string, form: OutputForm): Command {
  return fileCommand(name)
    .option('-o, --output <file>', 'write here instead of to standard output')
    .option('--report <file>', 'write remarks and counters as JSON')
    .option('--keep-going', 'write the functions that compile, even if others do not')
    .action(async (file: string, flags: Flags) => {
      const settings = settingsFrom(flags);
      const session = await loadFile(file, flags);
      const { ok, text, diagnostics, report } = session.output(form, settings);

      printDiagnostics(file, await withPlainNames(diagnostics));
      if (ok || flags.keepGoing) await writeOutput(flags.output ?? '-', text);
      if (flags.report) {
        const remarks = await withPlainNames(report.remarks);
        await writeOutput(flags.report, `${JSON.stringify({ ...report, remarks }, null, 2)}\n`);
      }
      if (!ok) process.exitCode = ExitStatus.failed;
    });
}
