/** Everything that the page asks of the compiler. Each answer is about the source that was last loaded. */
import { loopsOf } from '../compiler/analysis/loops';
import { catalogue } from '../compiler/pipeline/catalogue';
import { traceFunction } from '../compiler/pipeline/own-stages';
import { Session } from '../compiler/pipeline/session';
import { loadedTarget } from '../compiler/targets/loaded';
import type { LanewiseDocument } from '../document/document';
import type { Exercise } from '../lessons/lesson';
import { diffListings } from '../listing/diff';
import type { LaneFlow } from '../listing/lane-flow';
import { joinLines, withoutDirectives } from '../listing/lines';
import { chooseFunction, isBrokenEdit } from './choose-function';
import { checkExercise } from './claims';
import { controlFlow } from './control-flow';
import { withLoopMarks } from './loop-marks';
import { irInsights, type LoopRow, loopTable } from './loop-table';
import { machineLaneFlow } from './machine-lanes';
import { measure, tallySwaps } from './measures';
import type {
  BaselineComparison,
  Catalogue,
  ControlFlow,
  Diagnostic,
  DiffRequest,
  FunctionResult,
  FunctionSummary,
  GoalResult,
  Insight,
  ModuleOutput,
  Presentation,
  PresentRequest,
  Remark,
  RowUse,
  StageDiff,
  Subject,
  Survey,
  Touch,
  Trace,
} from './protocol';
import { resolveSettings } from './resolve-settings';
import type { Inputs, Moment, Notation, RunAnswer, RunRequest, StageCheck, Tally } from './run/protocol';
import { Runner } from './run/runner';
import { findStage, history, stageDiff, summarise } from './stages';

/** How long a survey may keep an edit waiting. */
const SURVEY_SLICE_MS = 12;
/** All that one worker spends on warming up. A long function would keep an edit waiting, and warms the engine anyway. */
const WARM_UP_MS = 1500;
const MAX_WARM_UP_LINES = 200;
const WARM_ENOUGH_MS = 8;

/** A session that reads a text only when it differs from the last. */
class LoadedSource {
  readonly session = new Session();
  text = '';
  outline = this.session.load('');

  load(text: string): void {
    if (text === this.text) return;
    this.outline = this.session.load(text);
    this.text = text;
  }

  defines(name: string): boolean {
    return this.outline.functions.some((fn) => fn.name === name);
  }
}

export class CompilerService {
  readonly #current = new LoadedSource();
  readonly #baseline = new LoadedSource();
  readonly #runner = new Runner(this.#current.session);
  #warmUpLeft = WARM_UP_MS;

  load(source: string): void {
    this.#current.load(source);
  }

  catalogue(): Catalogue {
    return catalogue;
  }

  present(request: PresentRequest): Presentation {
    const { text, outline, session } = this.#current;
    if (isBrokenEdit(request, text, outline)) return { outline };
    const resolved = resolveSettings(request.settings, outline.defaultTarget, request.companions);
    const name = chooseFunction(request, outline, (each) => loopsOf(session.definition(each)).innerToOuter.length > 0);
    if (name === undefined)
      return { outline, compilation: { ...resolved, function: name, stages: [], results: [], loops: [], swaps: [] } };

    const { settings, targets } = resolved;
    const { view, selection } = request;
    const subject = { function: name, settings, view };
    const trace = this.#trace(subject);
    const results = targets.map((target) => {
      const result = target === settings.target ? trace.result : session.compile(name, { ...settings, target });
      return {
        ...result,
        assembly: withLoopMarks(result.assembly),
        diagnostics: result.diagnostics.concat(session.targetNotes(target)),
      };
    });
    const loops = loopTable(targets, (target) =>
      target === settings.target
        ? trace.stages.flatMap(({ insights }) => insights)
        : irInsights(session, subject, target),
    );
    const swaps = results.flatMap((result) => tallySwaps(result) ?? []);
    const compilation = { ...resolved, function: name, stages: summarise(trace, view), results, loops, swaps };
    return { outline, compilation, diff: stageDiff(trace, selection, view) };
  }

  /** Every stage in full, which is too large to send to the page. */
  #trace({ function: name, settings, view }: Subject): Trace {
    return this.#current.session.trace(name, settings, {
      // A debug record is made of metadata.
      hideMetadata: !view.showMetadata && !view.showDebugRecords,
      hideAttributes: !view.showAttributes,
      hideDebugRecords: !view.showDebugRecords,
    });
  }

  result(subject: Subject): FunctionResult {
    return this.#current.session.compile(subject.function, subject.settings);
  }

  insights(subject: Subject, kind: string): Insight[] {
    const all = this.#trace(subject).stages.flatMap((stage) => stage.insights);
    return all.filter((insight: { kind: string }) => insight.kind === kind);
  }

  diff(subject: Subject, request: DiffRequest): StageDiff {
    return stageDiff(this.#trace(subject), request, subject.view);
  }

  history(subject: Subject, sourceLines: readonly number[]): Touch[] {
    return history(this.#trace(subject), sourceLines);
  }

  stageText(subject: Subject, stage: string | undefined): string {
    return joinLines(findStage(this.#trace(subject), stage).lines);
  }

  controlFlow(subject: Subject, stageKey: string | undefined): ControlFlow {
    const { key, form, lines } = findStage(this.#trace(subject), stageKey);
    return { stage: key, form, ...controlFlow(lines, form) };
  }

  loopTable(subject: Subject): LoopRow[] {
    const targets = catalogue.targets.map(({ name }) => name);
    return loopTable(targets, (target) => irInsights(this.#current.session, subject, target));
  }

  check(subject: Subject): readonly StageCheck[] {
    return this.#runner.check(subject);
  }

  step(subject: Subject, request: RunRequest, moment: Moment, notation: Notation): RunAnswer {
    return this.#runner.step(subject, request, moment, notation);
  }

  tally(subject: Subject, stage: string, inputs: Inputs): Tally | string {
    return this.#runner.tally(subject, stage, inputs);
  }

  checkExercise(exercise: Pick<Exercise, 'document' | 'goals'>, settings: LanewiseDocument['settings']): GoalResult[] {
    return checkExercise(exercise, { source: this.#current.text, settings });
  }

  laneFlow(target: string, instruction: RowUse): LaneFlow | undefined {
    return machineLaneFlow(loadedTarget(target), instruction);
  }

  /** Compiles functions from the index `from` on, for a moment. */
  survey(settings: Subject['settings'], from: number): Survey {
    const { outline, session } = this.#current;
    const deadline = performance.now() + SURVEY_SLICE_MS;
    const results: FunctionSummary[] = [];
    let next = from;
    while (next < outline.functions.length && (next === from || performance.now() < deadline)) {
      results.push(session.summarise(outline.functions[next++].name, settings));
    }
    const diagnostics: Diagnostic[] = results.flatMap((result) => result.diagnostics);
    const remarks: Remark[] = results.flatMap((result) => result.remarks);
    return { diagnostics, remarks, next };
  }

  /**
   * Does the work of `present` again, and drops it. The engine optimises only code that has run often, which makes a
   * compile several times faster. Gives whether another round is worthwhile.
   */
  warmUp({ function: name, settings, view }: Subject): boolean {
    const { session } = this.#current;
    const start = performance.now();
    const fn = session.definition(name);
    if (this.#warmUpLeft <= 0 || fn.endLine - fn.line > MAX_WARM_UP_LINES) return false;
    const { stages } = traceFunction(fn, session.plan(settings), {});
    summarise({ result: session.compile(name, settings), stages }, view);
    const elapsed = performance.now() - start;
    this.#warmUpLeft -= elapsed;
    return elapsed > WARM_ENOUGH_MS;
  }

  moduleText(form: 'ir' | 'asm', settings: Subject['settings']): Pick<ModuleOutput, 'ok' | 'text'> {
    const { ok, text } = this.#current.session.output(form, settings);
    return { ok, text };
  }

  /** The module's instructions and labels, for reading rather than for an assembler. */
  bareAssembly(settings: Subject['settings']): Pick<ModuleOutput, 'ok' | 'text'> {
    const { outline, session } = this.#current;
    const results = outline.functions.map(({ name }) => session.compile(name, settings));
    const compiled = results.filter((result) => result.compiled);
    const text = compiled.map(({ assembly }) => joinLines(withoutDirectives(assembly))).join('\n');
    const isAllRead = outline.diagnostics.every(({ severity }) => severity !== 'error');
    return { ok: isAllRead && compiled.length === results.length, text };
  }

  compareWithBaseline(subject: Subject, baseline: NonNullable<LanewiseDocument['baseline']>): BaselineComparison {
    const { view } = subject;
    const sameSource = baseline.source === this.#current.text;
    const pinned = sameSource ? this.#current : this.#baseline;
    pinned.load(baseline.source);
    const { settings } = resolveSettings(baseline.settings, pinned.outline.defaultTarget);
    const before = pinned.defines(subject.function) ? pinned.session.compile(subject.function, settings) : undefined;
    const after = this.result(subject);

    const measures = (result: FunctionResult | undefined) => (result?.compiled ? measure(result) : undefined);
    const shown = (result: FunctionResult | undefined) =>
      withoutDirectives(result?.assembly ?? [], view.showDirectives);
    // Another text's lines are not this one's, so they must not take part in following a value.
    const older = sameSource ? shown(before) : shown(before).map((line) => ({ ...line, origin: undefined }));
    return {
      function: subject.function,
      baseline: { settings, measures: measures(before) },
      current: { settings: subject.settings, measures: measures(after) },
      sameSource,
      diff: diffListings(older, shown(after), { ignoreRenumbering: view.ignoreRenumbering, sameSource: false }),
    };
  }
}
