import type { LanewiseDocument } from '../../document/document';
import type { ModuleOutline } from '../../worker/protocol';
import type { CompilerService } from '../../worker/service';
import type { Results, Shown } from '../state/results';
import type { Compiler } from './compiler';

/** The source that the compiler has loaded, and which of its functions to show. */
interface Basis {
  readonly source: string;
  readonly outline: ModuleOutline;
  readonly function: string | undefined;
}

/** All that the main panes show, gathered in one job so that they change together. */
export async function present(
  compiler: Compiler | CompilerService,
  { settings, selection, view }: LanewiseDocument,
  { source, outline, function: name }: Basis,
): Promise<{ shown: Shown; diff: Results['diff'] }> {
  const compilation = await compiler.compile({ settings, function: name, view });
  const subject = name === undefined ? undefined : { function: name, settings: compilation.settings, view };
  const diff = subject && (await compiler.diff(subject, { stage: selection.stage, against: selection.against }));
  return { shown: { source, outline, compilation, subject }, diff };
}
