/** Everything that the page asks of the compiler. Each answer is about the source that was last loaded. */

import { loopsOf } from '../compiler/analysis/loops';
import { catalogue } from '../compiler/pipeline/catalogue';
import { traceFunction } from '../compiler/pipeline/own-stages';
import type { Session } from '../compiler/pipeline/session';
import { loadedTarget } from '../compiler/targets/loaded';
import type { LlvmRemark } from '../document/document';
import { condense } from '../dumps/condense';
import type { Records } from '../dumps/records';
import { DumpSession } from '../dumps/session';
import { chunksOf, readDumpStream } from '../dumps/stream';
import type { Exercise } from '../lessons/lesson';
import { controlFlow } from '../listing/control-flow';
import { diffListings } from '../listing/diff';
import type { LaneFlow } from '../listing/lane-flow';
import { joinLines, withoutDirectives } from '../listing/lines';
import { auditExercise, auditStep } from './audit-lesson';
import { bareAssembly } from './bare-assembly';
import { chooseFunction, isBrokenEdit } from './choose-function';
import { type Attempt, checkExercise } from './claims';
import { comparableIn, functionFor } from './comparable';
import type { EquivalenceAnswer, EquivalenceRequest, Reference, SolverSite, SpeedPair } from './equivalence-protocol';
import { type LlvmFindings, llvmFindings } from './llvm-findings';
import { LoadedProgram, missingOn } from './loaded-program';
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
  Program,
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
import { type CpuChoices, type SpeedReport, type Speeds, speedReport, speedsOf } from './speeds';
import { findStage, history, stageDiff, summarise } from './stages';
import type { WasmBuilds } from './wasm-builds';

/** How long a survey may keep an edit waiting. */
const SURVEY_SLICE_MS = 12;
/** All that one worker spends on warming up. A long function would keep an edit waiting, and warms the engine anyway. */
const WARM_UP_MS = 1500;
const MAX_WARM_UP_LINES = 200;
const WARM_ENOUGH_MS = 8;

const CLANG_STAGE = 'The function as clang makes it for this target, before any optimising.';

export class CompilerService {
  readonly #current = new LoadedProgram();
  readonly #baseline = new LoadedProgram();
  #warmUpLeft = WARM_UP_MS;

  load(program: Program): void {
    this.#current.load(program);
  }

  #session(settings: Subject['settings']): Session {
    return this.#current.on(settings).session;
  }

  /** Without what only the manual needs, since the first view carries it. */
  catalogue(): Catalogue {
    return { ...catalogue, passes: catalogue.passes.map(({ remarkCodes, counters, ...pass }) => pass) };
  }

  present(asked: PresentRequest): Presentation {
    const program = this.#current;
    const request = program.upgraded(asked);
    const wanted = resolveSettings(request.settings, program.defaultTarget, request.companions);
    const resolved = { ...wanted, targets: wanted.targets.filter((target) => program.has(target)) };
    const { text, session } = program.on(resolved.settings);
    const { outline } = session;
    if (!program.has(resolved.settings.target) || isBrokenEdit(request, text, outline)) return { outline };
    const name = chooseFunction(request, outline, (each) => loopsOf(session.definition(each)).innerToOuter.length > 0);
    if (name === undefined)
      return { outline, compilation: { ...resolved, function: name, stages: [], results: [], loops: [], swaps: [] } };

    const { view, selection } = request;
    const { targets } = resolved;
    const settings = { ...resolved.settings, syntax: view.intelSyntax ? 'intel' : undefined };
    const subject = { function: name, settings, view };
    const trace = this.#trace(subject);
    const results = targets.map((target) => {
      const result =
        target === settings.target ? trace.result : this.result({ ...subject, settings: { ...settings, target } });
      return {
        ...result,
        assembly: withLoopMarks(result.assembly),
        diagnostics: result.diagnostics.concat(program.on({ ...settings, target }).session.targetNotes(target)),
      };
    });
    const loops = loopTable(targets, (target) =>
      target === settings.target ? trace.stages.flatMap(({ insights }) => insights) : this.#irInsights(subject, target),
    );
    const swaps = results.flatMap((result) => tallySwaps(result) ?? []);
    const continuesFrom = session instanceof DumpSession ? session.stageTaken(name) : undefined;
    const input = continuesFrom
      ? `What our passes take: the IR at \`${continuesFrom}\`.`
      : program.isFromClang && CLANG_STAGE;
    const stages = summarise(trace, view).map((stage) =>
      stage.key === 'input' && input ? { ...stage, description: input } : stage,
    );
    const compilation = { ...resolved, settings, function: name, stages, continuesFrom, results, loops, swaps };
    return { outline, compilation, diff: stageDiff(trace, selection, view) };
  }

  /** Every stage in full, which is too large to send to the page. */
  #trace({ function: name, settings, view }: Subject): Trace {
    return this.#session(settings).trace(name, settings, {
      // A debug record is made of metadata.
      hideMetadata: !view.showMetadata && !view.showDebugRecords,
      hideAttributes: !view.showAttributes,
      hideDebugRecords: !view.showDebugRecords,
    });
  }

  /** C may fail on one target alone, as with another machine's intrinsics, or leave the function out there. */
  result({ function: name, settings }: Subject): FunctionResult {
    const module = this.#current.on(settings);
    return module.defines(name)
      ? module.session.compile(name, settings)
      : missingOn(settings.target, name, module.session.outline);
  }

  #irInsights(subject: Subject, target: string): Insight[] {
    const module = this.#current.on({ ...subject.settings, target });
    return module.defines(subject.function) ? irInsights(module.session, subject, target) : [];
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
    return loopTable(targets, (target) => this.#irInsights(subject, target));
  }

  llvmFindings(subject: Subject, records: readonly LlvmRemark[], title: string): LlvmFindings {
    return llvmFindings(this.#current.on({ target: subject.settings.target }), this.#trace(subject), records, title);
  }

  /** Its text with only the changes. Undefined if it is past the limit. */
  async condenseDump(file: Blob, onProgress: (bytes: number) => void): Promise<string | undefined> {
    const dump = await readDumpStream(chunksOf(file), file.size, onProgress);
    return dump && condense(dump);
  }

  async readRecords(text: string): Promise<Records> {
    return (await import('../dumps/records')).readRecords(text);
  }

  /** Undefined where C leaves the function out on that target. */
  speeds(subject: Subject, cpus: CpuChoices): Speeds | undefined {
    const module = this.#current.on(subject.settings);
    return module.defines(subject.function) ? speedsOf(module.session, subject, cpus) : undefined;
  }

  speedReport(subject: Subject, cpus: CpuChoices, loop: string | undefined): SpeedReport {
    return speedReport(this.#session(subject.settings), subject, cpus, loop);
  }

  /** For a subject on WebAssembly. Undefined where C leaves the function out there. */
  async wasmBuilds(subject: Subject, baseline?: Attempt): Promise<(WasmBuilds & { baseline?: string }) | undefined> {
    const module = this.#current.on(subject.settings);
    if (!module.defines(subject.function)) return undefined;
    const builds = (await import('./wasm-builds')).wasmBuilds(module.session, subject);
    if (!baseline) return builds;
    const program = this.#baseline.load(baseline.source);
    const settings = {
      ...resolveSettings(baseline.settings, program.defaultTarget).settings,
      target: subject.settings.target,
    };
    return { ...builds, baseline: program.on(settings).session.output('asm', settings).text };
  }

  check(subject: Subject): readonly StageCheck[] {
    return this.#current.on(subject.settings).runner.check(subject);
  }

  step(subject: Subject, request: RunRequest, moment: Moment, notation: Notation): RunAnswer {
    const { against } = request;
    const findOriginal = against && (() => functionFor(this.#referred(subject, against), subject, against));
    return this.#current.on(subject.settings).runner.step(subject, request, moment, notation, findOriginal);
  }

  #referred({ settings }: Subject, { program }: Reference): Session {
    return (program === undefined ? this.#current : this.#baseline.load(program)).on(settings).session;
  }

  comparable({ settings }: Subject): string[][] {
    return comparableIn(this.#session(settings));
  }

  async equivalence(
    subject: Subject,
    request: EquivalenceRequest,
    site?: SolverSite,
    onProgress?: (bytes: number) => void,
  ): Promise<EquivalenceAnswer> {
    const { equivalenceOf } = await import('./equivalence');
    const sessions = [this.#session(subject.settings), this.#referred(subject, request.original)] as const;
    return equivalenceOf(sessions, subject, request, site, onProgress);
  }

  async speedPair(subject: Subject, original: Reference, cpus: CpuChoices): Promise<SpeedPair> {
    const { speedPairOf } = await import('./equivalence');
    return speedPairOf([this.#session(subject.settings), this.#referred(subject, original)], subject, original, cpus);
  }

  tally(subject: Subject, stage: string, inputs: Inputs): Tally | string {
    return this.#current.on(subject.settings).runner.tally(subject, stage, inputs);
  }

  checkExercise(goals: Exercise['goals'], start: Attempt, attempt: Attempt): GoalResult[] {
    return checkExercise({ document: start, goals }, attempt);
  }

  auditStep(claims: Exercise['goals'], step: Attempt): string[] {
    return auditStep(claims, step);
  }

  auditExercise(goals: Exercise['goals'], start: Attempt, solution: Attempt | undefined): string[] {
    return auditExercise(goals, start, solution);
  }

  laneFlow(target: string, instruction: RowUse): LaneFlow | undefined {
    return machineLaneFlow(loadedTarget(target), instruction);
  }

  /** Compiles functions from the index `from` on, for a moment. */
  survey(settings: Subject['settings'], from: number): Survey {
    const session = this.#session(settings);
    const { outline } = session;
    const deadline = performance.now() + SURVEY_SLICE_MS;
    const results: FunctionSummary[] = [];
    let next = from;
    while (next < outline.functions.length && (next === from || performance.now() < deadline)) {
      results.push(session.summarise(outline.functions[next++].name, settings));
    }
    const diagnostics: Diagnostic[] = results.flatMap((result) => result.diagnostics);
    const remarks: Remark[] = results.flatMap((result) => (result.line > 0 ? result.remarks : []));
    return { diagnostics, remarks, next };
  }

  /**
   * Does the work of `present` again, and drops it. The engine optimises only code that has run often, which makes a
   * compile several times faster. Gives whether another round is worthwhile.
   */
  warmUp({ function: name, settings, view }: Subject): boolean {
    const session = this.#session(settings);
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
    const { ok, text } = this.#session(settings).output(form, settings);
    return { ok, text };
  }

  bareAssembly(settings: Subject['settings']): Pick<ModuleOutput, 'ok' | 'text'> {
    const { ok, text } = this.moduleText('asm', settings);
    return { ok, text: bareAssembly(text) };
  }

  compareWithBaseline(subject: Subject, baseline: Attempt, cpus: CpuChoices = {}): BaselineComparison {
    const { view } = subject;
    const { source } = baseline;
    const sameSource = (typeof source === 'string' ? source : source.text) === this.#current.on(subject.settings).text;
    // IR that is loaded already is not read a second time.
    const isLoaded = sameSource && typeof source === 'string' && !this.#current.isFromClang;
    const program = isLoaded ? this.#current : this.#baseline.load(source);
    const { syntax } = subject.settings;
    const settings = { ...resolveSettings(baseline.settings, program.defaultTarget).settings, syntax };
    const pinned = program.on(settings);
    const before = pinned.defines(subject.function) ? pinned.session.compile(subject.function, settings) : undefined;
    const after = this.result(subject);

    const measures = (result: FunctionResult | undefined) => (result?.compiled ? measure(result) : undefined);
    const shown = (result: FunctionResult | undefined) =>
      withoutDirectives(result?.assembly ?? [], view.showDirectives);
    // Another text's lines are not this one's, so they must not take part in following a value.
    const older = sameSource ? shown(before) : shown(before).map((line) => ({ ...line, origin: undefined }));
    return {
      function: subject.function,
      baseline: {
        settings,
        measures: measures(before),
        speeds: before && speedsOf(pinned.session, { ...subject, settings }, cpus),
      },
      current: { settings: subject.settings, measures: measures(after), speeds: this.speeds(subject, cpus) },
      sameSource,
      diff: diffListings(older, shown(after), { ignoreRenumbering: view.ignoreRenumbering, sameSource: false }),
    };
  }
}
