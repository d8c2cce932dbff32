/** Views of a trace: its summary, the diff of two stages, and the history of a value. */
import { LOOP_VECTORISERS } from '../compiler/pipeline/results';
import { type Diff, diffListings, withoutNumbering } from '../listing/diff';
import { withoutDirectives } from '../listing/lines';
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

/** The first stage of each provider is its input, and no change to the one before. */
const isInput = (stages: readonly Stage[], index: number) =>
  index === 0 || stages[index - 1].provider !== stages[index].provider;

export function summarise(trace: Trace, view: View): StageSummary[] {
  return trace.stages.map((stage, index) => {
    const { lines: _lines, insights: _insights, ...summary } = stage;
    const hasDiff = !isInput(trace.stages, index) && stage.status === 'changed';
    const { added, removed } = hasDiff ? diffStages(trace.stages[index - 1], stage, view) : { added: 0, removed: 0 };
    return { ...summary, added, removed };
  });
}

/** Without such a stage, the one that mattered most. */
export function findStage({ stages }: Trace, key: string | undefined): Stage {
  return stages.find((stage) => stage.key === key) ?? chiefStage(stages);
}

/** What the compiler is for, in order of interest. */
const CHIEF_PASSES = [
  'LoopVectorizePass',
  'loop-vectorize',
  'SLPVectorizerPass',
  'slp-vectorizer',
  ...LOOP_VECTORISERS,
  'slp',
  'swap-removal',
];

/** One of the chief passes, else the optional pass that changed the most lines, else the first step that changed any. */
function chiefStage(all: readonly Stage[]): Stage {
  // A dump is opened to see what LLVM did.
  const stages = all.filter(({ provider }) => provider === all[0].provider);
  const changed = stages.filter(({ status }, index) => index > 0 && status === 'changed');
  const [chief] = CHIEF_PASSES.flatMap((pass) => changed.filter(({ name }) => name === pass));
  if (chief) return chief;
  const textsOf = ({ lines }: Stage) => new Set(lines.map(({ id, text }) => `${id} ${withoutNumbering(text)}`));
  const weighed = changed
    .filter(({ optional, provider, form }) => optional || (provider && form === 'ir'))
    .map((stage) => {
      const [before, after] = [stages[stages.indexOf(stage) - 1], stage].map(textsOf);
      return { stage, weight: 2 * new Set([...before, ...after]).size - before.size - after.size };
    });
  return weighed.sort((a, b) => b.weight - a.weight).at(0)?.stage ?? changed.at(0) ?? stages[0];
}

export function stageDiff(trace: Trace, { stage, against }: DiffRequest, view: View): StageDiff {
  const { stages } = trace;
  const after = findStage(trace, stage);
  // A pass that changed nothing is folded away in the list, so its name would only puzzle.
  const earlier = stages.slice(0, stages.indexOf(after)).filter(({ provider }) => provider === after.provider);
  const before =
    stages.find(({ key }) => key === against) ??
    earlier.findLast(({ status }) => status === 'changed') ??
    earlier.at(0);
  return { ...diffStages(before ?? after, after, view), before: before?.key, after: after.key, form: after.form };
}

/** The stages that changed the instructions that come from `sourceLines`. */
export function history(trace: Trace, sourceLines: readonly number[]): Touch[] {
  const wanted = new Set(sourceLines.map((line) => line - trace.result.line));
  const descendants = (stage: Stage) =>
    stage.lines
      .filter(({ origin }) => origin?.some((line) => wanted.has(line)))
      .map(({ text }) => withoutNumbering(text).trim())
      .join('\n');

  const touches: Touch[] = [];
  let before = '';
  trace.stages.forEach((stage, index) => {
    if (stage.status !== 'changed') return;
    const after = descendants(stage);
    if (after !== before && !isInput(trace.stages, index))
      touches.push({ stage: stage.key, effect: after === '' ? 'removed' : 'rewritten' });
    before = after;
  });
  return touches;
}
