/**
 * Following a value. Every instruction of every stage knows the source lines that it came from, so a set of source
 * lines marks a value's ancestors and descendants everywhere. The mouse marks for the moment; a click or the caret
 * marks until the next, and that is part of the document.
 *
 * Marks are kept as lines of the editor's text. A pane speaks of the lines of the text that it shows the result of,
 * which is an older one while an edit is broken. The functions that name the editor take and give the first kind.
 */

import { useMemo } from 'react';
import { create } from 'zustand';
import type { ListingLine } from '../../worker/protocol';
import { showPane } from '../layout/panes';
import { select, useDocument } from './document';
import { lastAnswer } from './last-answer';
import type { LineMap } from './line-map';
import { holdsLine, type Results, useResults } from './results';

interface Marks {
  readonly hovered: readonly number[] | undefined;
  /** A new object each time that panes should scroll to the followed lines. The pane that asked stays put. */
  readonly reveal: { readonly from: string | undefined };
  /** Where the editor is to put its caret, and take the focus, as soon as it is in view. */
  readonly caret: { readonly line: number; readonly column: number } | undefined;
}

export const useMarks = create<Marks>(() => ({ hovered: undefined, reveal: { from: undefined }, caret: undefined }));

const nothing: readonly number[] = [];

const olderSource = ({ outdated, shown }: Results) => (outdated ? shown?.source : undefined);
const sameLines: LineMap = { toOlder: (lines) => lines, toNewer: (lines) => lines };
const mapBetween = lastAnswer((mapLines: MapLines | undefined, older: string | undefined, newer: string) =>
  older === undefined || !mapLines ? sameLines : mapLines(older, newer),
);

type MapLines = (older: string, newer: string) => LineMap;
const useLineMapping = create<{ mapLines?: MapLines }>(() => ({}));

// Pairing lines takes a diff, which is fetched at the first edit. Without it, each line stands for the same one.
useDocument.subscribe(({ source }, before) => {
  if (source === before.source || !useResults.getState().shown || useLineMapping.getState().mapLines) return;
  import('./line-map').then(
    ({ mapLines }) => useLineMapping.setState({ mapLines }),
    () => {},
  );
});

function lineMap(): LineMap {
  const { mapLines } = useLineMapping.getState();
  return mapBetween(mapLines, olderSource(useResults.getState()), useDocument.getState().source);
}

/** From the text that the panes show to the editor's. */
export function useLineMap(): LineMap {
  const [{ mapLines }, older] = [useLineMapping(), useResults(olderSource)];
  return useDocument(({ source }) => mapBetween(mapLines, older, source));
}

export function useMarkedEditorLines(): readonly number[] {
  const hovered = useMarks((marks) => marks.hovered);
  const followed = useDocument(({ selection }) => selection.lines);
  return hovered ?? followed ?? nothing;
}

/** Source lines, counted from 1. */
export function useMarkedLines(): readonly number[] {
  const [marked, map] = [useMarkedEditorLines(), useLineMap()];
  return useMemo(() => map.toOlder(marked), [marked, map]);
}

export function followedLines(): readonly number[] {
  return lineMap().toOlder(useDocument.getState().selection.lines ?? nothing);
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

export function hoverEditorLines(lines?: readonly number[]): void {
  const hovered = lines?.length ? lines : undefined;
  if (!areSame(hovered, useMarks.getState().hovered)) useMarks.setState({ hovered });
}

/** Call it without lines when the mouse leaves. */
export function hoverLines(lines?: readonly number[]): void {
  hoverEditorLines(lines && lineMap().toNewer(lines));
}

/** Marks `lines` without scrolling any pane. */
export function markEditorLines(lines: readonly number[]): void {
  hoverLines();
  if (!areSame(lines, useDocument.getState().selection.lines ?? nothing)) select({ lines: [...lines] });
}

/** Selects the function around a line of the editor, as far as the compiler last knew. */
export function selectFunctionAt(editorLine: number): void {
  const { outline, shown } = useResults.getState();
  // In C++ a line can be in several: a lambda and the function around it, or the instances of a template.
  const owners = outline?.functions.filter((fn) => holdsLine(fn, editorLine)) ?? [];
  if (owners.length === 0 || owners.some(({ name }) => name === shown?.compilation.function)) return;
  select({ function: owners.reduce((outer, each) => (each.line < outer.line ? each : outer)).name });
}

export function followEditorLines(lines: readonly number[], from?: string): void {
  selectFunctionAt(lines[0]);
  revealEditorLines(lines, from);
}

function revealEditorLines(lines: readonly number[], from?: string): void {
  markEditorLines(lines);
  useMarks.setState({ reveal: { from } });
}

/** Marks `lines`, selects the function that they are in unless it is inlined in this one, and scrolls to them in every pane but `from`. */
export function followLines(lines: readonly number[], from?: string): void {
  (lines.some(hasCodeOnScreen) ? revealEditorLines : followEditorLines)(lineMap().toNewer(lines), from);
}

/** Through inlining, the function on screen has code from the lines of others. */
function hasCodeOnScreen(line: number): boolean {
  const { shown } = useResults.getState();
  const has = ({ origin }: ListingLine, first: number) => origin?.includes(line - first);
  return !!shown?.compilation.results.some(
    ({ remarks, assembly, line: first }) =>
      remarks.some((remark) => remark.line === line) || assembly.some((each) => has(each, first)),
  );
}

/** Shows Source, with the caret at a diagnostic's place. */
export function goToProblem({ line, column }: NonNullable<Marks['caret']>): void {
  showPane('source');
  followEditorLines([line]);
  useMarks.setState({ caret: { line, column } });
}

/** Hears each `followLines` that is not from `pane`. Returns the function that stops this. */
export function onFollow(pane: string, listener: (lines: readonly number[]) => void): () => void {
  return useMarks.subscribe(({ reveal }, before) => {
    if (reveal !== before.reveal && reveal.from !== pane) listener(followedLines());
  });
}

export function selectFunction(name: string): void {
  const found = useResults.getState().outline?.functions.find((fn) => fn.name === name);
  select({ function: name });
  if (found?.line) revealEditorLines([found.line]);
}
