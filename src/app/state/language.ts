/** The source's language. */
import { extensions, type Language, languageTitles } from '../../clang/language';
import type { LanewiseDocument } from '../../document/document';
import { fileStem, titleOf } from '../storage/title';
import { allowClang } from './clang';
import { changeSettings, openDocument, useDocument, useOpening, withLanguage } from './document';
import { dismiss, notify } from './notices';
import { type Results, useResults } from './results';

export const languageOf = ({ settings }: Pick<LanewiseDocument, 'settings'>): Language => settings.language ?? 'ir';

export const useLanguage = (): Language => useDocument(languageOf);

/** The editor's accessible name. */
export function editorName(language: Language): string {
  return language === 'ir' ? languageTitles.ir : `${languageTitles[language]} source`;
}

export function chooseLanguage(language: Language): void {
  allowClang();
  changeSettings(withLanguage(useDocument.getState().settings, language));
}

/** What clang made of the text on screen, for the focus target. */
function clangIr({ shown, outdated }: Results): string | undefined {
  if (!shown || outdated || typeof shown.program === 'string') return undefined;
  return shown.program.byTarget[shown.compilation.settings.target]?.ir;
}

export const useClangIr = (): string | undefined => useResults(clangIr);

/** Opens it as a document of its own, so the C stays among the recent ones. */
export function editAsIr(): void {
  const results = useResults.getState();
  const source = clangIr(results);
  const inC = useDocument.getState();
  if (source === undefined || !results.shown) return;
  const { function: name, settings } = results.shown.compilation;
  openDocument({
    source,
    title: fileStem(titleOf(inC)) + extensions.ir[0],
    // The IR is for this target's triple alone.
    settings: { ...withLanguage(inC.settings, 'ir'), cflags: undefined, targets: [settings.target], focus: undefined },
    selection: { function: name, stage: inC.selection.stage },
    view: inC.view,
    perspective: inC.perspective,
  });
  const stop = useOpening.subscribe(() => {
    stop();
    dismiss('edit-as-ir');
  });
  const back = { label: `Back to ${languageTitles[languageOf(inC)]}`, run: () => openDocument(inC) };
  notify({ id: 'edit-as-ir', tone: 'info', text: "The source is now clang's IR.", actions: [back] });
}
