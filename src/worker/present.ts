import type { Remote } from 'comlink';
import type { LanewiseDocument } from '../document/document';
import type { ModuleOutline, Presentation } from './protocol';
import type { CompilerService } from './service';

/** The source that the compiler has loaded, and which of its functions to show. */
interface Basis {
  readonly source: string;
  readonly outline: ModuleOutline;
  readonly function: string | undefined;
}

/** All that the main panes show, gathered in one job so that they change together. */
export async function present(
  compiler: Remote<CompilerService> | CompilerService,
  { settings, selection, view }: LanewiseDocument,
  { source, outline, function: name }: Basis,
): Promise<Presentation> {
  const compilation = await compiler.compile({ settings, function: name, view });
  const subject = name === undefined ? undefined : { function: name, settings: compilation.settings, view };
  const diff = subject && (await compiler.diff(subject, { stage: selection.stage, against: selection.against }));
  return { shown: { source, outline, compilation, subject }, diff };
}
