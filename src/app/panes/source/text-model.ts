/** Keeps Monaco's text and the document's source in step, in both directions. */
import 'monaco-editor/languages/definitions/cpp/register';
import type { LanewiseDocument } from '../../../document/document';
import { isTooLongToEdit } from '../../../dumps/recognise';
import { setSource, useDocument, useOpening } from '../../state/document';
import { languageOf } from '../../state/language';
import { LANGUAGE } from './language';
import { editor, Range } from './monaco';

/** Monaco's one grammar serves C and C++. */
const monacoLanguage = (document: LanewiseDocument) => (languageOf(document) === 'ir' ? LANGUAGE : 'cpp');

const editable = (source: string) => (isTooLongToEdit(source) ? '' : source);

/** The text and its undo history outlive the editor, which goes when its pane is hidden. */
export const model = editor.createModel(
  editable(useDocument.getState().source),
  monacoLanguage(useDocument.getState()),
);
connectModel();
useDocument.subscribe(
  (now) => model.getLanguageId() === monacoLanguage(now) || editor.setModelLanguage(model, monacoLanguage(now)),
);

function connectModel(): void {
  let agreed = useDocument.getState().source;
  let opening = useOpening.getState().count;
  let isFollowing = false;
  model.onDidChangeContent(() => {
    if (isFollowing) return;
    agreed = model.getValue();
    setSource(agreed);
  });
  useDocument.subscribe(({ source }) => {
    const isOtherDocument = opening !== useOpening.getState().count;
    opening = useOpening.getState().count;
    if (source === agreed) return;
    agreed = source;
    isFollowing = true;
    if (isOtherDocument || isTooLongToEdit(source)) model.setValue(editable(source));
    else replaceUndoably(source);
    isFollowing = false;
  });
}

/** Replaces only the part that differs, as one step to undo. */
function replaceUndoably(text: string): void {
  const old = model.getValue();
  const shorter = Math.min(old.length, text.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head] === text[head]) head++;
  while (head + tail < shorter && old[old.length - 1 - tail] === text[text.length - 1 - tail]) tail++;
  const range = Range.fromPositions(model.getPositionAt(head), model.getPositionAt(old.length - tail));
  model.pushStackElement();
  model.pushEditOperations(null, [{ range, text: text.slice(head, text.length - tail) }], () => null);
  model.pushStackElement();
}
