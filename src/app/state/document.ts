/** The open document, and the ways to change it. */
import { create } from 'zustand';
import {
  createDocument,
  type DocumentDraft,
  type DocumentSettings,
  type LanewiseDocument,
} from '../../document/document';

export const useDocument = create<LanewiseDocument>(() => createDocument({ source: '' }));

/** Counts the documents opened, so that a listener can tell another document from an edit of this one. */
export const useOpening = create(() => ({ count: 0 }));

/** Replaces the document. The one before stays among the recent documents, and lends its layout if need be. */
export function openDocument(draft: DocumentDraft): void {
  useOpening.setState(({ count }) => ({ count: count + 1 }));
  useDocument.setState(createDocument({ layout: useDocument.getState().layout, ...draft }), true);
}

export function setSource(source: string): void {
  useDocument.setState({ source });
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
