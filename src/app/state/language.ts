/** The source's language. */
import { extensions, type Language, languageTitles, looksLikeIr } from '../../clang/language';
import type { DocumentDraft, LanewiseDocument } from '../../document/document';
import { fileStem, titleOf } from '../storage/title';
import { allowClang } from './clang';
import { changeSettings, openDocument, useDocument, withLanguage } from './document';
import { dismiss, notify } from './notices';
import { type Results, useResults } from './results';

export const languageOf = ({ settings }: Pick<LanewiseDocument, 'settings'>): Language => settings.language ?? 'ir';

export const useLanguage = (): Language => useDocument(languageOf);

/** The editor's accessible name. */
export function editorName(language: Language): string {
  return language === 'ir' ? languageTitles.ir : `${languageTitles[language]} source`;
}

/** IR would be nothing but errors as C. So it gives way to its example's own C, or else to a first example. */
export async function chooseLanguage(language: Language): Promise<void> {
  allowClang();
  const before = useDocument.getState();
  if (language === 'ir' || !looksLikeIr(before.source)) {
    changeSettings(withLanguage(before.settings, language));
    return;
  }
  const { starterFor } = await import('../../lessons/examples/starter');
  if (useDocument.getState().source !== before.source) return;
  const { source, title } = starterFor(language, before.source);
  const { settings, view, perspective, chosen } = before;
  const draft = {
    source,
    title,
    settings: withLanguage(settings, language),
    view,
    perspective,
    chosen: { targets: chosen?.targets },
  };
  openInstead(draft, `This is an example in ${languageTitles[language]}. Edit it, or paste over it.`);
}

/** The document before stays among the recent ones, and one click brings it back. */
function openInstead(draft: DocumentDraft, text: string): void {
  const before = useDocument.getState();
  openDocument(draft);
  const stop = useDocument.subscribe(({ source }) => {
    if (source === draft.source) return;
    stop();
    dismiss('language');
  });
  const back = { label: `Back to ${languageTitles[languageOf(before)]}`, run: () => openDocument(before) };
  notify({ id: 'language', tone: 'info', text, actions: [back] });
}

/** What clang made of the text on screen, for the focus target. */
function clangIr({ shown, outdated }: Results): string | undefined {
  if (!shown || outdated || typeof shown.program === 'string') return undefined;
  return shown.program.byTarget[shown.compilation.settings.target]?.ir;
}

export const useClangIr = (): string | undefined => useResults(clangIr);

export function editAsIr(): void {
  const results = useResults.getState();
  const source = clangIr(results);
  const inC = useDocument.getState();
  if (source === undefined || !results.shown) return;
  const { function: name, settings } = results.shown.compilation;
  const draft = {
    source,
    title: fileStem(titleOf(inC)) + extensions.ir[0],
    // The IR is for this target's triple alone.
    settings: { ...withLanguage(inC.settings, 'ir'), cflags: undefined, targets: [settings.target], focus: undefined },
    selection: { function: name, stage: inC.selection.stage },
    view: inC.view,
    perspective: inC.perspective,
  };
  openInstead(draft, "The source is now clang's IR.");
}
