/** What the compiler says, on the lines of the editor. */
import { useEffect } from 'react';
import type { Diagnostic, Fix, Remark } from '../../../worker/protocol';
import { useDiagnostics, useModuleRemarks } from '../../state/findings';
import { useMarkedLines } from '../../state/marks';
import { applyFix } from '../../state/pipeline';
import { useResults } from '../../state/results';
import { LANGUAGE } from './language';
import { editor, languages, MarkerSeverity, Range } from './monaco';

type Editor = editor.IStandaloneCodeEditor | undefined;

const APPLY_FIX = 'lanewise.applyFix';
editor.registerCommand(APPLY_FIX, (_, fix: Fix) => applyFix(fix));

const severities = { error: MarkerSeverity.Error, warning: MarkerSeverity.Warning, note: MarkerSeverity.Hint };
const wholeLine = (line: number) => new Range(line, 1, line, 1);

export function useMarkers(instance: Editor): void {
  const diagnostics = useDiagnostics();
  useEffect(() => {
    const model = instance?.getModel();
    const markerOf = ({ severity, line, column, endColumn, message }: Diagnostic) => ({
      severity: severities[severity],
      message,
      startLineNumber: line,
      endLineNumber: line,
      startColumn: column,
      // With no width, Monaco underlines the word there.
      endColumn: endColumn ?? column,
    });
    if (model) editor.setModelMarkers(model, 'lanewise', diagnostics.map(markerOf));
  }, [instance, diagnostics]);
}

export function useMarkedLineDecorations(instance: Editor): void {
  const marked = useMarkedLines();
  useEffect(() => {
    const options = { isWholeLine: true, className: 'source-marked' };
    const decorations = instance?.createDecorationsCollection(
      marked.map((line) => ({ range: wholeLine(line), options })),
    );
    return () => decorations?.clear();
  }, [instance, marked]);
}

/** A sign in the margin with the line's remarks on hover, the chief one after the line, and a link for each fix. */
export function useRemarkDecorations(instance: Editor): void {
  const remarks = useModuleRemarks();
  const isOutdated = useResults(({ outdated }) => outdated !== undefined);
  useEffect(() => {
    const model = instance?.getModel();
    if (!instance || !model || isOutdated) return;
    const byLine = new Map<number, Remark[]>();
    for (const remark of remarks) {
      if (remark.line <= model.getLineCount())
        byLine.set(remark.line, [...(byLine.get(remark.line) ?? []).slice(0, 8), remark]);
    }
    const decorations = instance.createDecorationsCollection(
      [...byLine].map(([line, own]) => decorationOf(own, new Range(line, 1, line, model.getLineMaxColumn(line)))),
    );
    const lenses = remarks.flatMap(({ line, fix }) =>
      fix ? [{ range: wholeLine(line), command: { id: APPLY_FIX, title: fix.title, arguments: [fix] } }] : [],
    );
    const distinct = [
      ...new Map(lenses.map((lens) => [`${lens.range.startLineNumber} ${lens.command.title}`, lens])).values(),
    ];
    const provider = languages.registerCodeLensProvider(LANGUAGE, { provideCodeLenses: () => ({ lenses: distinct }) });
    return () => {
      decorations.clear();
      provider.dispose();
    };
  }, [instance, remarks, isOutdated]);
}

function decorationOf(remarks: readonly Remark[], range: Range): editor.IModelDeltaDecoration {
  const chief = remarks.find(({ kind }) => kind === 'missed') ?? remarks[0];
  return {
    range,
    options: {
      glyphMarginClassName: `source-remark ${chief.kind}`,
      glyphMarginHoverMessage: remarks.map(({ pass, kind, message }) => ({
        value: asMarkdown(`${pass}, ${kind}: ${message}`),
      })),
      after: {
        content: `  ${chief.pass}: ${chief.message.replace(/\s+/g, ' ').slice(0, 160)}`,
        inlineClassName: 'source-remark-text',
        cursorStops: editor.InjectedTextCursorStops.None,
      },
    },
  };
}

/** A remark quotes the user's names, which must not become links or images. */
function asMarkdown(text: string): string {
  return text.replace(/[!-/:-@[-`{-~]/g, '\\$&');
}
