/** What `run`, `check` and `compare` share. */
import type { Module } from '../compiler/ir/module';
import type { Session } from '../compiler/pipeline/session';
import type { PipelinePlan } from '../compiler/pipeline/settings';
import { withPlainNames } from './demangle';
import { ExitStatus } from './failure';
import { printDiagnostics } from './files';
import { loadFile } from './input';
import { type SettingsFlags, settingsFrom } from './settings';

/** Undefined, with the errors printed, if the file has any. `onRead` comes before that. */
export async function loadForRunning(
  file: string,
  flags: SettingsFlags,
  onRead?: (session: Session, plan: PipelinePlan) => Promise<void>,
): Promise<{ session: Session; module: Module; plan: PipelinePlan } | undefined> {
  const settings = settingsFrom(flags);
  const session = await loadFile(file, flags);
  await onRead?.(session, session.plan(settings));
  const { diagnostics } = session.outline;
  printDiagnostics(file, await withPlainNames(diagnostics.filter(({ severity }) => severity !== 'note')));
  if (diagnostics.every(({ severity }) => severity !== 'error'))
    return { session, module: session.module, plan: session.plan(settings) };
  process.exitCode = ExitStatus.failed;
  return undefined;
}
