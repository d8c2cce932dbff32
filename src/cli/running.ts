/** What `run` and `check` share. */
import type { Module } from '../compiler/ir/module';
import { Session } from '../compiler/pipeline/session';
import type { Plan } from '../compiler/pipeline/settings';
import { ExitStatus } from './failure';
import { printDiagnostics, readSource } from './files';
import { type SettingsFlags, settingsFrom } from './settings';

/** Undefined, with the errors printed, if the file cannot be read as IR. */
export async function loadForRunning(
  file: string,
  flags: SettingsFlags,
): Promise<{ module: Module; plan: Plan } | undefined> {
  const settings = settingsFrom(flags);
  const session = new Session();
  const { diagnostics } = session.load(await readSource(file));
  printDiagnostics(
    file,
    diagnostics.filter(({ severity }) => severity !== 'note'),
  );
  if (diagnostics.every(({ severity }) => severity !== 'error'))
    return { module: session.module, plan: session.plan(settings) };
  process.exitCode = ExitStatus.failed;
  return undefined;
}
