/** The open document, and the ways to change it. */
import { create } from 'zustand';
import { type Language, languageAfterEdit } from '../../clang/language';
import {
  createDocument,
  type DocumentDraft,
  type DocumentSettings,
  type LanewiseDocument,
} from '../../document/document';
import { isAnotherProgram, namesMachine } from './source-text';

export const useDocument = create<LanewiseDocument>(() => createDocument({ source: '' }));

/** Counts the documents opened, so that a listener can tell another document from an edit of this one. */
export const useOpening = create(() => ({ count: 0 }));

/** Counts the programs that have arrived: each document opened, and each paste that replaced the text. */
export const useArrivals = create(() => ({ count: 0 }));

const countOne = ({ count }: { count: number }) => ({ count: count + 1 });

/** Replaces the document. The one before stays among the recent documents, and lends its layouts if need be. */
export function openDocument(draft: DocumentDraft): void {
  const { layout, layouts } = useDocument.getState();
  useOpening.setState(countOne);
  useArrivals.setState(countOne);
  useDocument.setState(createDocument({ layout, ...(layouts && { layouts }), ...draft }), true);
}

/** Another program sheds what belonged to the last: its selection, and a title or targets that the user did not choose. */
export function setSource(source: string): void {
  const { source: old, title, chosen, settings, front } = useDocument.getState();
  const language = languageAfterEdit(settings.language ?? 'ir', old, source);
  // An answer to an exercise is still about the lesson's target.
  if (front?.includes('lessons') || !isAnotherProgram(old, source)) {
    useDocument.setState({ source, settings: withLanguage(settings, language) });
    return;
  }
  useArrivals.setState(countOne);
  useDocument.setState({
    source,
    title: chosen?.title ? title : undefined,
    description: undefined,
    settings: withLanguage(chosen?.targets ? { ...settings, stage: undefined } : settingsFor(source), language),
    records: waitingRecords(),
    selection: {},
  });
}

/** The same object, if it has that language already. */
export function withLanguage(settings: DocumentSettings, language: Language): DocumentSettings {
  if (language === (settings.language ?? 'ir')) return settings;
  return { ...settings, language: language === 'ir' ? undefined : language };
}

/** The settings for another program. It brings its own target, if it names one. */
export function settingsFor(source: string): DocumentSettings {
  const settings = { ...useDocument.getState().settings, stage: undefined };
  return namesMachine(source) ? { ...settings, targets: [], focus: undefined } : settings;
}

/** LLVM's remarks, if they came before their source. */
export function waitingRecords(): LanewiseDocument['records'] {
  const { records } = useDocument.getState();
  return records?.checksum === undefined ? records : undefined;
}

/** Without a title, the document is named after its source again. */
export function rename(title: string): void {
  useDocument.setState(({ chosen }) => ({ title: title || undefined, chosen: { ...chosen, title: title !== '' } }));
}

export function changeSettings(change: Partial<DocumentSettings>): void {
  useDocument.setState(({ settings }) => ({ settings: { ...settings, ...change } }));
}

/** `name` is `PASS.OPTION`. Without a value, the option returns to its default. */
export function setOption(name: string, value: DocumentSettings['options'][string] | undefined): void {
  const { [name]: _, ...others } = useDocument.getState().settings.options;
  changeSettings({ options: value === undefined ? others : { ...others, [name]: value } });
}

export function select(change: LanewiseDocument['selection']): void {
  useDocument.setState(({ selection }) => ({ selection: { ...selection, ...change } }));
}

export function selectStage(stage: string): void {
  select({ stage, against: undefined });
}

export function toggleView(name: keyof LanewiseDocument['view']): void {
  useDocument.setState(({ view }) => ({ view: { ...view, [name]: !view[name] } }));
}
