/** Turns a document into what the compiler reads. For C and C++ that takes clang, once for each target. */
import { writtenSource } from '../../clang/written';
import type { LanewiseDocument } from '../../document/document';
import type { Program, Shown, TranslatedProgram, WrittenSource } from '../../worker/protocol';
import { useClang } from '../state/clang';

/** The page's first view does without it. Undefined, with the failure on show, if it cannot be fetched. */
export function loadFrontEnd() {
  return import('./front-end').catch(() => {
    useClang.setState(
      { phase: 'failed', message: 'The download of clang failed. Check the connection, and reload.' },
      true,
    );
    return undefined;
  });
}

/** Adds each target's IR, as far as clang can be had. */
export async function withTargets(
  program: TranslatedProgram,
  targets: readonly string[],
  signal?: AbortSignal,
): Promise<TranslatedProgram> {
  const { byTarget, ...written } = program;
  const frontEnd = await loadFrontEnd();
  const all = { ...byTarget };
  for (const target of targets) {
    const translated = await frontEnd?.translate(written, target, signal);
    if (translated) all[target] = translated;
  }
  return { ...written, byTarget: all };
}

/** The program on screen, with IR of its present text for each of `targets`. */
export async function shownOn(
  { program }: Shown,
  targets: readonly string[],
  signal?: AbortSignal,
): Promise<{ program: Program }> {
  if (typeof program === 'string') return { program };
  const isCurrent = (written?: WrittenSource) => written?.text === program.text && written.flags === program.flags;
  const missing = targets.filter((target) => !isCurrent(program.byTarget[target]?.written));
  if (missing.length === 0) return { program };
  const byTarget = Object.fromEntries(Object.entries(program.byTarget).filter(([target]) => !missing.includes(target)));
  return { program: await withTargets({ ...program, byTarget }, missing, signal) };
}

export const untranslated = (written: WrittenSource): TranslatedProgram => ({ ...written, byTarget: {} });

/** For the document's focus target, and these others. Undefined if clang cannot be had. */
export async function programOf(
  document: Pick<LanewiseDocument, 'source' | 'settings'>,
  others: readonly string[] = [],
  signal?: AbortSignal,
): Promise<Program | undefined> {
  const written = writtenSource(document);
  if (!written) return document.source;
  const focus = (await loadFrontEnd())?.targetsForC(document.source, document.settings).focus;
  if (focus === undefined) return undefined;
  const program = await withTargets(untranslated(written), [focus, ...others], signal);
  return focus in program.byTarget ? program : undefined;
}
