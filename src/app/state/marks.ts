/**
 * Following a value. Every instruction of every stage knows the source lines that it came from, so a set of source
 * lines marks a value's ancestors and descendants everywhere. The mouse marks for the moment; a click or the caret
 * marks until the next, and that is part of the document.
 */
import { create } from 'zustand';
import { select, useDocument } from './document';
import { useResults } from './results';

interface Marks {
  readonly hovered: readonly number[] | undefined;
  /** A new object each time that panes should scroll to the followed lines. The pane that asked stays put. */
  readonly reveal: { readonly from: string | undefined };
}

export const useMarks = create<Marks>(() => ({ hovered: undefined, reveal: { from: undefined } }));

const nothing: readonly number[] = [];

/** Source lines, counted from 1. */
export function useMarkedLines(): readonly number[] {
  const hovered = useMarks((marks) => marks.hovered);
  const followed = useDocument(({ selection }) => selection.lines);
  return hovered ?? followed ?? nothing;
}

/** Turns an origin, which counts from the function's `define`, into source lines. */
export function sourceLines(origin: readonly number[] | undefined, defineLine: number): number[] {
  return origin?.map((line) => line + defineLine) ?? [];
}

export function overlaps(lines: readonly number[], marked: readonly number[]): boolean {
  return lines.some((line) => marked.includes(line));
}

function areSame(a: readonly number[] | undefined, b: readonly number[] | undefined): boolean {
  return String(a) === String(b);
}

/** Call it without lines when the mouse leaves. */
export function hoverLines(lines?: readonly number[]): void {
  const hovered = lines?.length ? lines : undefined;
  if (!areSame(hovered, useMarks.getState().hovered)) useMarks.setState({ hovered });
}

/** Marks `lines` without scrolling any pane. */
export function markLines(lines: readonly number[]): void {
  hoverLines();
  if (!areSame(lines, useDocument.getState().selection.lines ?? nothing)) select({ lines: [...lines] });
}

/** Marks `lines`, selects the function that they are in, and scrolls to them in every pane but `from`. */
export function followLines(lines: readonly number[], from?: string): void {
  const { outline, shown, outdated } = useResults.getState();
  const functions = (outdated && from !== 'source' ? shown?.outline : outline)?.functions;
  const owner = functions?.find(({ line, endLine }) => line <= lines[0] && lines[0] <= endLine);
  if (owner && owner.name !== shown?.compilation.function) select({ function: owner.name });
  markLines(lines);
  useMarks.setState({ reveal: { from } });
}

/** Hears each `followLines` that is not from `pane`. Returns the function that stops this. */
export function onFollow(pane: string, listener: (lines: readonly number[]) => void): () => void {
  return useMarks.subscribe(({ reveal }, before) => {
    if (reveal !== before.reveal && reveal.from !== pane) listener(useDocument.getState().selection.lines ?? nothing);
  });
}

export function selectFunction(name: string): void {
  const found = useResults.getState().outline?.functions.find((fn) => fn.name === name);
  select({ function: name });
  if (found) followLines([found.line]);
}
