/** What both editors do about their caret. */
import { useEffect } from 'react';
import { useArrivals, useDocument } from '../../state/document';
import { markEditorLines, selectFunctionAt, useMarks } from '../../state/marks';
import { useResults } from '../../state/results';

let typed: { readonly source: string; readonly line: number } | undefined;

let arrived: string | undefined;
let arrivals = useArrivals.getState().count;
useDocument.subscribe(({ source }, before) => {
  const { count } = useArrivals.getState();
  if (count !== arrivals) arrived = source;
  else if (source !== before.source) arrived = undefined;
  arrivals = count;
});

/** While the user types, the outline lags the text. So the caret's function is chosen once that text is compiled. */
export function noteTyping(line: number): void {
  // Where a pasted program ends says nothing about what to show of it.
  const { source } = useDocument.getState();
  if (source === arrived) return;
  typed = { source, line };
  markEditorLines([line]);
}

useResults.subscribe(({ shown, outdated }) => {
  if (!typed || outdated || shown?.source !== typed.source) return;
  const { line } = typed;
  typed = undefined;
  if (useDocument.getState().selection.lines?.[0] === line) selectFunctionAt(line);
});

/** Carries out each `goToProblem`, also one from before the editor was in view. */
export function useCaretRequests(place: ((line: number, column: number) => void) | undefined): void {
  const caret = useMarks((marks) => marks.caret);
  useEffect(() => {
    if (!caret || !place) return;
    // The dock moves the pane into place in this frame.
    const frame = requestAnimationFrame(() => {
      useMarks.setState({ caret: undefined });
      place(caret.line, caret.column);
    });
    return () => cancelAnimationFrame(frame);
  }, [caret, place]);
}

/** The arrival that each editor has last scrolled for. */
const scrolledFor = new Map<string, number | undefined>();

/** Calls `show` once for each program that is opened or pasted, with its marked line, or else its function's. */
export function useArrivalLine(editor: 'plain' | 'monaco', show: ((line: number) => void) | undefined): void {
  const arrival = useResults(({ shown }) => shown?.arrival);
  useEffect(() => {
    const { shown } = useResults.getState();
    if (!show || !shown || arrival !== useArrivals.getState().count || arrival === scrolledFor.get(editor)) return;
    scrolledFor.set(editor, arrival);
    const fn = shown.outline.functions.find(({ name }) => name === shown.compilation.function);
    show(useDocument.getState().selection.lines?.[0] ?? fn?.line ?? 1);
  }, [editor, arrival, show]);
}
