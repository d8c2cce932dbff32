/** Views of a trace: its summary, the diff of two stages, and the history of a value. */
import { type Diff, diffListings, withoutNumbering } from '../listing/diff';
import { withoutDirectives } from '../listing/lines';
import { stageKeys } from '../listing/stage-keys';
import type { DiffRequest, ListingLine, Stage, StageDiff, StageSummary, Touch, Trace, View } from './protocol';

type Lines = readonly ListingLine[];

/** The last diff that ended in each listing. It lives as long as the session keeps the trace. */
const lastDiffs = new WeakMap<Lines, { before: Lines; view: string; diff: Diff }>();

function diffStages({ lines: before }: Stage, { lines: after }: Stage, view: View): Diff {
  const known = lastDiffs.get(after);
  if (known?.before === before && known.view === JSON.stringify(view)) return known.diff;
  const shown = withoutDirectives(after, view.showDirectives);
  if (before === after) return { lines: shown, added: 0, removed: 0 };
  const options = { ignoreRenumbering: view.ignoreRenumbering, sameSource: true };
  const diff = diffListings(withoutDirectives(before, view.showDirectives), shown, options);
  lastDiffs.set(after, { before, view: JSON.stringify(view), diff });
  return diff;
}

function keysOf({ stages }: Trace): string[] {
  return stageKeys(stages.map(({ name }) => name));
}

export function summarise(trace: Trace, view: View): StageSummary[] {
  const keys = keysOf(trace);
  return trace.stages.map((stage, index) => {
    const { name, description, form, optional, status } = stage;
    const hasDiff = index > 0 && status === 'changed';
    const { added, removed } = hasDiff ? diffStages(trace.stages[index - 1], stage, view) : { added: 0, removed: 0 };
    return { key: keys[index], name, description, form, optional, status, added, removed };
  });
}

/** Without such a stage, the first that changed something. */
export function findStage(trace: Trace, key: string | undefined): { key: string; index: number; stage: Stage } {
  const keys = keysOf(trace);
  const firstChanged = trace.stages.findIndex(({ status }, index) => index > 0 && status === 'changed');
  const index = key !== undefined && keys.includes(key) ? keys.indexOf(key) : Math.max(firstChanged, 0);
  return { key: keys[index], index, stage: trace.stages[index] };
}

export function stageDiff(trace: Trace, { stage, against }: DiffRequest, view: View): StageDiff {
  const keys = keysOf(trace);
  const after = findStage(trace, stage);
  const before = against !== undefined && keys.includes(against) ? keys.indexOf(against) : after.index - 1;
  const diff = diffStages(trace.stages[Math.max(before, 0)], after.stage, view);
  return { ...diff, before: keys[before], after: after.key, form: after.stage.form };
}

/** The stages that changed the instructions that come from `sourceLines`. */
export function history(trace: Trace, sourceLines: readonly number[]): Touch[] {
  const wanted = new Set(sourceLines.map((line) => line - trace.result.line));
  const descendants = (stage: Stage) =>
    stage.lines
      .filter(({ origin }) => origin?.some((line) => wanted.has(line)))
      .map(({ text }) => withoutNumbering(text).trim())
      .join('\n');

  const keys = keysOf(trace);
  const touches: Touch[] = [];
  let before = descendants(trace.stages[0]);
  trace.stages.forEach((stage, index) => {
    if (index === 0 || stage.status !== 'changed') return;
    const after = descendants(stage);
    if (after !== before) touches.push({ stage: keys[index], effect: after === '' ? 'removed' : 'rewritten' });
    before = after;
  });
  return touches;
}
