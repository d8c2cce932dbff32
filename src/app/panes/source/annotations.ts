/** What the compiler says, on the lines of the editor. */

import { useEffect, useMemo, useState } from 'react';
import { LOOP_VECTORISERS } from '../../../compiler/pipeline/results';
import { demangleSentence } from '../../../listing/mangled-names';
import type { Diagnostic, Fix, Remark } from '../../../worker/protocol';
import { useDiagnostics, useModuleRemarks } from '../../state/findings';
import { useLineMap, useMarkedEditorLines } from '../../state/marks';
import { useDemangle } from '../../state/names';
import { applyFix } from '../../state/pipeline';
import { useResults, useSelectedStage } from '../../state/results';
import { editor, MarkerSeverity, Range } from './monaco';

type Editor = editor.IStandaloneCodeEditor | undefined;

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

/** A sign in the margin with the line's remarks on hover. The chief one follows the line, with a link for its fix. */
export function useRemarkDecorations(instance: Editor): void {
  const remarks = useNearbyRemarks(instance);
  const isOutdated = useResults(({ outdated }) => outdated !== undefined);
  const stage = useSelectedStage();
  const lineMap = useLineMap();
  useEffect(() => {
    const model = instance?.getModel();
    if (!instance || !model) return;
    const byLine = new Map<number, Remark[]>();
    // They stay while an edit is broken, since they take rows, and the text would jump with each key.
    for (const remark of remarks) {
      const [line] = lineMap.toNewer([remark.line]);
      if (line !== undefined && line <= model.getLineCount())
        byLine.set(line, [...(byLine.get(line) ?? []).slice(0, 8), remark]);
    }
    const fixes = new Map<number | undefined, Fix | undefined>();
    const decorations = instance.createDecorationsCollection(
      [...byLine].flatMap(([line, own]) => {
        const told = own.filter(
          ({ pass, kind }) => kind !== 'note' && (pass === stage || ANSWERING_PASSES.includes(pass)),
        );
        const fix = told.find((remark) => remark.fix)?.fix;
        fixes.set(line, fix);
        const range = new Range(line, 1, line, model.getLineMaxColumn(line));
        // Over the whole line, the sign would stand beside each row that it wraps to.
        const sign = { range: range.collapseToStart(), options: signOf(own) };
        return [sign, ...textsAfter(told, fix).map((after) => ({ range, options: { after } }))];
      }),
    );
    const clicking = instance.onMouseDown(({ event, target }) => {
      const fix = target.element?.classList.contains(FIX_CLASS) && fixes.get(target.position?.lineNumber);
      if (fix && event.leftButton && !isOutdated) applyFix(fix);
    });
    return () => {
      clicking.dispose();
      decorations.clear();
    };
  }, [instance, remarks, isOutdated, stage, lineMap]);
}

/** What any other pass did would bury the code, so it is spelled out only while that pass is selected. */
const ANSWERING_PASSES = [...LOOP_VECTORISERS, 'slp', 'swap-removal'];
/** A longer remark takes rows from the code, so it has only its sign, unless it is a loop's verdict or has a fix. */
const BRIEF_LENGTH = 64;
const FIX_CLASS = 'source-fix';

const isVerdict = ({ pass, kind }: Remark) => LOOP_VECTORISERS.includes(pass) && kind !== 'note';
const chiefOf = (remarks: readonly Remark[]): Remark =>
  remarks.find(isVerdict) ?? remarks.find(({ kind }) => kind === 'missed') ?? remarks[0];

function signOf(remarks: readonly Remark[]): editor.IModelDecorationOptions {
  return {
    glyphMarginClassName: `source-remark ${chiefOf(remarks).kind}`,
    glyphMarginHoverMessage: remarks.map(({ pass, kind, message }) => ({
      value: asMarkdown(`${pass}, ${kind}: ${message}`),
    })),
  };
}

/** The link is text too: Monaco draws a code lens over the text that wraps from the line above it. */
function textsAfter(remarks: readonly Remark[], fix: Fix | undefined): editor.InjectedTextOptions[] {
  if (remarks.length === 0) return [];
  const chief = chiefOf(remarks);
  const words = gist(chief);
  if (!isVerdict(chief) && !fix && words.length > BRIEF_LENGTH) return [];
  const text = (content: string, inlineClassName: string) => ({
    content,
    inlineClassName,
    cursorStops: editor.InjectedTextCursorStops.None,
  });
  const said = isVerdict(chief) ? words : `${chief.pass}: ${words}`;
  return fix
    ? [text(`  ${said}. `, 'source-remark-text'), text(fix.title.replaceAll(' ', '\u00a0'), FIX_CLASS)]
    : [text(`  ${said}`, 'source-remark-text')];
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
