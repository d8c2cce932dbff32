/** What the compiler says, on the lines of the editor. */

import { useEffect, useMemo, useState } from 'react';
import { demangleSentence } from '../../../listing/mangled-names';
import type { Diagnostic, Fix, Remark } from '../../../worker/protocol';
import { useDiagnostics, useModuleRemarks } from '../../state/findings';
import { useLineMap, useMarkedEditorLines } from '../../state/marks';
import { useDemangle } from '../../state/names';
import { applyFix } from '../../state/pipeline';
import { useResults } from '../../state/results';
import { Emitter, editor, languages, MarkerSeverity, Range } from './monaco';

type Editor = editor.IStandaloneCodeEditor | undefined;

let lenses: languages.CodeLens[] = [];

const APPLY_FIX = 'lanewise.applyFix';
editor.registerCommand(APPLY_FIX, (_, fix: Fix) => {
  // A link stays in view for a moment after an edit, when its places may have moved.
  const isCurrent = lenses.some(({ command }) => JSON.stringify(command?.arguments) === JSON.stringify([fix]));
  if (isCurrent) applyFix(fix);
});

const severities = { error: MarkerSeverity.Error, warning: MarkerSeverity.Warning, note: MarkerSeverity.Hint };
const wholeLine = (line: number) => new Range(line, 1, line, 1);

export function useMarkers(instance: Editor): void {
  const diagnostics = useDiagnostics();
  const demangle = useDemangle();
  useEffect(() => {
    const model = instance?.getModel();
    const markerOf = ({ severity, line, column, endColumn, message }: Diagnostic) => ({
      severity: severities[severity],
      message: demangleSentence(message, demangle),
      startLineNumber: line,
      endLineNumber: line,
      startColumn: column,
      // With no width, Monaco underlines the word there.
      endColumn: endColumn ?? column,
    });
    if (model) editor.setModelMarkers(model, 'lanewise', diagnostics.map(markerOf));
  }, [instance, diagnostics, demangle]);
}

export function useMarkedLineDecorations(instance: Editor): void {
  const marked = useMarkedEditorLines();
  useEffect(() => {
    const options = { isWholeLine: true, className: 'source-marked' };
    const decorations = instance?.createDecorationsCollection(
      marked.map((line) => ({ range: wholeLine(line), options })),
    );
    return () => decorations?.clear();
  }, [instance, marked]);
}

const lensesChanged = new Emitter<languages.CodeLensProvider>();
const lensProvider: languages.CodeLensProvider = {
  onDidChange: lensesChanged.event,
  provideCodeLenses: () => ({ lenses }),
};
languages.registerCodeLensProvider('*', lensProvider);

/** Remarks are placed within this many lines of what is visible, so that a keystroke's cost does not grow with the text. */
const NEARBY_LINES = 200;

function useNearbyRemarks(instance: Editor): Remark[] {
  const [step, setStep] = useState(0);
  useEffect(() => {
    const update = () => setStep(Math.floor((instance?.getVisibleRanges().at(0)?.startLineNumber ?? 0) / NEARBY_LINES));
    const listening = instance?.onDidScrollChange(update);
    update();
    return () => listening?.dispose();
  }, [instance]);
  const remarks = useModuleRemarks();
  const demangle = useDemangle();
  return useMemo(
    () =>
      remarks
        .filter(({ line }) => Math.abs(line / NEARBY_LINES - step - 1) < 2)
        .map((remark) => ({ ...remark, message: demangleSentence(remark.message, demangle) })),
    [remarks, step, demangle],
  );
}

/** A sign in the margin with the line's remarks on hover, the chief one after the line, and a link for each fix. */
export function useRemarkDecorations(instance: Editor): void {
  const remarks = useNearbyRemarks(instance);
  const isOutdated = useResults(({ outdated }) => outdated !== undefined);
  const lineMap = useLineMap();
  useEffect(() => {
    const model = instance?.getModel();
    if (!instance || !model) return;
    const byLine = new Map<number, Remark[]>();
    const fixes = new Map<string, languages.CodeLens>();
    // They stay while an edit is broken, since they take rows, and the text would jump with each key.
    for (const remark of remarks) {
      const [line] = lineMap.toNewer([remark.line]);
      const { fix } = remark;
      if (line === undefined || line > model.getLineCount()) continue;
      byLine.set(line, [...(byLine.get(line) ?? []).slice(0, 8), remark]);
      if (!fix || isOutdated) continue;
      fixes.set(`${line} ${fix.title}`, {
        range: wholeLine(line),
        command: { id: APPLY_FIX, title: fix.title, arguments: [fix] },
      });
    }
    lenses = [...fixes.values()];
    lensesChanged.fire(lensProvider);
    const decorations = instance.createDecorationsCollection(
      [...byLine].flatMap(([line, own]) => decorationsOf(own, new Range(line, 1, line, model.getLineMaxColumn(line)))),
    );
    return () => decorations.clear();
  }, [instance, remarks, isOutdated, lineMap]);
}

/** A longer remark takes rows from the code, so it has only its sign, unless it is a loop's verdict or has a fix. */
const BRIEF_LENGTH = 64;

const isVerdict = ({ pass, kind }: Remark) => pass === 'vectorize' && kind !== 'note';

function decorationsOf(remarks: readonly Remark[], range: Range): editor.IModelDeltaDecoration[] {
  const chief = remarks.find(isVerdict) ?? remarks.find(({ kind }) => kind === 'missed') ?? remarks[0];
  const words = gist(chief);
  const sign = {
    glyphMarginClassName: `source-remark ${chief.kind}`,
    glyphMarginHoverMessage: remarks.map(({ pass, kind, message }) => ({
      value: asMarkdown(`${pass}, ${kind}: ${message}`),
    })),
  };
  const text = {
    after: {
      content: `  ${chief.pass}: ${words}`,
      inlineClassName: 'source-remark-text',
      cursorStops: editor.InjectedTextCursorStops.None,
    },
  };
  // Over the whole line, the sign would stand beside each row that it wraps to.
  return [
    { range: range.collapseToStart(), options: sign },
    ...(isVerdict(chief) || chief.fix || words.length <= BRIEF_LENGTH ? [{ range, options: text }] : []),
  ];
}

/** The first sentence of an obstacle, and the first clause of any other remark. The sign in the margin has the rest. */
function gist({ kind, message }: Remark): string {
  const text = message.replace(/\s+/g, ' ').replaceAll('`', '');
  return text.split(kind === 'missed' ? /\.(?: |$)/ : /[.;](?: |$)|, (?=[a-z]+ )/, 1)[0];
}

/** A remark quotes the user's names, which must not become links or images. */
function asMarkdown(text: string): string {
  return text.replace(/[!-/:-@[-`{-~]/g, '\\$&');
}
