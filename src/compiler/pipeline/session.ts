/** A source text and what has been compiled of it. After an edit, only the functions that it can affect are redone. */

import { readAndVerify, withVerified } from '../analysis/verifier';
import { emitModule } from '../codegen/emit/module';
import { foreignProtectionNotes } from '../codegen/harden/requests';
import { adoptWrittenLines } from '../ir/debug-info/written-lines';
import type { IrFunction } from '../ir/function';
import { Module } from '../ir/module';
import { joinLines, type PrintOptions, printModule } from '../ir/printer';
import type { ReadResult } from '../ir/reader';
import { rereadBody } from '../ir/reader/edit';
import { withPlainLines } from '../ir/reader/plain-text';
import { inline } from '../passes/inline';
import { defaultTargetFor } from '../targets/default-target';
import { targetList } from '../targets/list';
import { forgetCallees } from './callees';
import { type Fingerprint, fingerprintOf, unchangedGlobals } from './changes';
import { type CompiledFunction, compileFunction } from './driver';
import { fixFor, type SourceLines } from './fixes';
import { compileNeeded } from './needed';
import { traceFunction } from './own-stages';
import { lineMover, outlineFunctions, placeMessage, withInlinedLinesMoved } from './places';
import { remember } from './remember';
import { reportOn } from './report';
import type {
  Diagnostic,
  FunctionResult,
  FunctionSummary,
  ModuleOutline,
  ModuleOutput,
  OutputForm,
  Settings,
  Trace,
  Translation,
  WrittenSource,
} from './results';
import { type PipelinePlan, planFor } from './settings';
import type { TraceProvider } from './trace';

/** Enough for every target, each with a pass on and off. */
const PLANS_KEPT = 12;
const TRACES_KEPT = 4;

/** A function whose lines nobody has asked for keeps its assembly as one text, in a fraction of the memory. */
type Compiled = Omit<CompiledFunction, 'assembly'> & { readonly assembly: CompiledFunction['assembly'] | string };

const hasLines = (compiled: Compiled | undefined): compiled is CompiledFunction =>
  typeof compiled?.assembly === 'object';

export class Session {
  private source: string | undefined = undefined;
  private written: WrittenSource | undefined = undefined;
  private lines: SourceLines = { read: [], written: [] };
  private parsed: ReadResult = { module: new Module(), diagnostics: [] };
  /** Of what was last loaded. */
  outline: ModuleOutline = {
    diagnostics: [],
    functions: [],
    triple: undefined,
    defaultTarget: targetList[0].name,
  };
  /** Made only once there is a second source to compare with. */
  private fingerprint: Fingerprint | undefined = undefined;
  /** By plan, then by function. */
  private readonly compilations = new Map<string, Map<string, Compiled>>();
  private readonly traces = new Map<string, Trace>();
  private earlier: readonly TraceProvider[] = [];
  private lastPlan: { settings: Settings; defaultTarget: string; plan: PipelinePlan } | undefined = undefined;

  constructor(private readonly options: { readonly verify?: boolean } = {}) {}

  /** What was last loaded. Only `load` may change it. */
  get module(): Module {
    return this.parsed.module;
  }

  /**
   * `earlier` are those that made the source, such as a front end. Their stages open each of its traces.
   * With `written`, every line and column that the session gives is one of that text.
   */
  load(source: string, earlier: readonly TraceProvider[] = [], written?: WrittenSource): ModuleOutline {
    const isAsWritten = written?.text === this.written?.text && written?.flags === this.written?.flags;
    if (source === this.source && isAsWritten) return this.outline;
    const isPlainEdit = !written && !this.written;
    if (!isPlainEdit) this.forgetAll();
    else if (this.compilations.size > 0) this.fingerprint ??= fingerprintOf(this.module, this.lines.read);
    const sourceLines = source.split('\n');
    const edit = isPlainEdit ? rereadBody(this.parsed, source, this.lines.read, sourceLines) : undefined;
    this.parsed = edit ? withVerified(edit, [edit.edited]) : this.read(source);
    let { module, diagnostics } = this.parsed;
    const read = source === module.text ? sourceLines : module.text.split('\n');
    const lines = {
      read,
      written: source === module.text && !written ? read : withPlainLines(written?.text ?? source).split('\n'),
    };
    if (this.fingerprint) this.forgetChanged(this.fingerprint, fingerprintOf(module, read));
    else forgetCallees(module, () => false);
    if (written) diagnostics = adoptWrittenLines(module, diagnostics, lines.written);
    this.traces.clear();
    this.written = written;
    this.source = source;
    this.earlier = earlier;
    this.lines = lines;

    this.outline = {
      diagnostics,
      functions: outlineFunctions(module),
      triple: module.triple,
      defaultTarget: defaultTargetFor(module, source),
    };
    return this.outline;
  }

  protected read(source: string): ReadResult {
    return readAndVerify(source);
  }

  /** Whether a remark may offer to edit the source. */
  protected get isEditable(): boolean {
    return true;
  }

  /** Loads what a front end made. Its diagnostics come before the reader's. */
  loadTranslation({ ir = '', diagnostics }: Translation, written?: WrittenSource): void {
    // The outline of the same text would have the last translation's diagnostics.
    this.source = undefined;
    const outline = this.load(ir, [], written);
    this.outline = { ...outline, diagnostics: diagnostics.concat(outline.diagnostics) };
  }

  compile(name: string, settings: Settings = {}): FunctionResult {
    const fn = this.definition(name);
    const plan = this.plan(settings);
    const known = this.compiledWith(plan);
    const earlier = known.get(name);
    const compilation = hasLines(earlier) ? earlier : compileFunction(fn, plan, 'asm', this.options).compilation;
    known.set(name, compilation);
    return { ...this.locate(compilation, fn, plan), assembly: compilation.assembly };
  }

  /** `compile`, for those who do not want the assembly. */
  summarise(name: string, settings: Settings = {}): FunctionSummary {
    const fn = this.definition(name);
    const plan = this.plan(settings);
    return this.locate(this.compileToText(fn, plan), fn, plan);
  }

  trace(name: string, settings: Settings = {}, print?: PrintOptions): Trace {
    return remember(this.traces, TRACES_KEPT, JSON.stringify([name, settings, print]), () => {
      const fn = this.definition(name);
      const plan = this.plan(settings);
      const { compilation, stages } = traceFunction(fn, plan, { ...this.options, print, earlier: this.earlier });
      this.compiledWith(plan).set(name, compilation);
      return { result: { ...this.locate(compilation, fn, plan), assembly: compilation.assembly }, stages };
    });
  }

  output(form: OutputForm, settings: Settings = {}): ModuleOutput {
    const plan = this.plan(settings);
    const { text, results, dropped, errors } = form === 'ir' ? this.optimisedIr(plan) : this.assembly(plan);
    const forced = plan.forcedBy.map((option) => `${option} is set, so this output may be wrong on purpose`);
    const diagnostics = this.outline.diagnostics.concat(
      this.targetNotes(plan.target.name),
      forced.map((message): Diagnostic => ({ severity: 'warning', line: 1, column: 1, message })),
      errors,
      results.flatMap((result) => result.diagnostics),
    );
    const comment = form === 'ir' ? ';' : plan.target.syntax.comment;
    return {
      target: plan.target.name,
      ok: diagnostics.every(({ severity }) => severity !== 'error'),
      text: forced.map((message) => `${comment} ${message}.\n`).join('') + text,
      diagnostics,
      report: reportOn(results, [...dropped], this.outline.diagnostics, plan),
    };
  }

  /** Says so if the module was made for another architecture, or asks for another's protections. */
  targetNotes(targetName: string): Diagnostic[] {
    const { target } = this.plan({ target: targetName });
    const protectionNotes = foreignProtectionNotes(this.module, target);
    const { triple } = this.module;
    if (!triple || target.triples.test(triple)) return protectionNotes;
    const line = Math.max(1, this.lines.read.findIndex((text) => /^\s*target\s+triple\b/.test(text)) + 1);
    const message =
      `this IR was made for ${triple}. It is compiled for ${target.title} as it stands, ` +
      "but C code for that machine may lay out and pass data differently from what the IR's front end assumed";
    return [{ severity: 'note', line, column: 1, message }, ...protectionNotes];
  }

  /** A survey asks for each function, with one object of settings. */
  plan(settings: Settings): PipelinePlan {
    const { defaultTarget } = this.outline;
    if (this.lastPlan?.settings !== settings || this.lastPlan.defaultTarget !== defaultTarget)
      this.lastPlan = { settings, defaultTarget, plan: planFor(settings, defaultTarget) };
    return this.lastPlan.plan;
  }

  private optimisedIr(plan: PipelinePlan) {
    const replacements = new Map<string, IrFunction>();
    const { results, dropped } = this.compileModule(plan, (fn) => {
      const { compilation, optimised } = compileFunction(fn, plan, 'ir', this.options);
      if (optimised) replacements.set(fn.name, optimised);
      return compilation;
    });
    return { text: printModule(this.module, replacements, dropped), results, dropped, errors: [] };
  }

  private assembly(plan: PipelinePlan) {
    const bodies = new Map<string, string>();
    const outcome = this.compileModule(plan, (fn) => {
      const compiled = this.compileToText(fn, plan);
      const { assembly, failure } = compiled;
      if (!failure) bodies.set(fn.name, typeof assembly === 'string' ? assembly : joinLines(assembly));
      return compiled;
    });
    return { ...emitModule(this.module, bodies, plan.target), ...outcome };
  }

  /** Both lists are in the order of the text. */
  private compileModule(plan: PipelinePlan, compile: (fn: IrFunction) => Compiled) {
    const summaries = new Map<IrFunction, FunctionSummary>();
    const visit = (fn: IrFunction) => {
      const compiled = compile(fn);
      summaries.set(fn, this.locate(compiled, fn, plan));
      return compiled.mentions;
    };
    const definitions = this.module.definitions();
    // What a function that could not be read needs is unknown.
    const isWhole = this.outline.diagnostics.every(({ severity }) => severity !== 'error');
    if (isWhole && plan.optionsOf(inline)['drop-unused']) compileNeeded(this.module, visit);
    else definitions.forEach(visit);
    return {
      results: definitions.flatMap((fn) => summaries.get(fn) ?? []),
      dropped: new Set(definitions.filter((fn) => !summaries.has(fn))),
    };
  }

  definition(name: string): IrFunction {
    const fn = this.module.globals.get(name);
    if (fn?.kind !== 'function' || fn.isDeclaration) throw new RangeError(`The source does not define @${name}`);
    return fn;
  }

  private compiledWith(plan: PipelinePlan): Map<string, Compiled> {
    return remember(this.compilations, PLANS_KEPT, plan.key, () => new Map());
  }

  private compileToText(fn: IrFunction, plan: PipelinePlan): Compiled {
    const known = this.compiledWith(plan);
    let compiled = known.get(fn.name);
    if (!compiled) {
      const { compilation } = compileFunction(fn, plan, 'asm', this.options);
      compiled = { ...compilation, assembly: joinLines(compilation.assembly) };
      known.set(fn.name, compiled);
    }
    return compiled;
  }

  /** A front end renumbers its debug information with every edit, so no function's IR stays the same. */
  private forgetAll(): void {
    this.compilations.clear();
    this.fingerprint = undefined;
  }

  private forgetChanged(before: Fingerprint, after: Fingerprint): void {
    const unchanged = unchangedGlobals(before, after);
    this.fingerprint = after;
    const moved = lineMover(this.outline.functions, this.module.globals);
    const firstLines = new Map(this.outline.functions.map(({ name, line }) => [name, line]));
    const shifts = new Map([...firstLines].map(([name, line]) => [name, moved(line) - line]));
    const unmoved = [...shifts.values()].some(Boolean) ? unchangedGlobals(before, after, shifts) : unchanged;
    forgetCallees(this.module, (name) => unmoved.has(name));
    for (const known of this.compilations.values()) {
      for (const [name, compiled] of known) {
        if (!unchanged.has(name)) known.delete(name);
        else if (compiled.counters.inline?.callsInlined) {
          const first = firstLines.get(name) as number;
          known.set(
            name,
            withInlinedLinesMoved(compiled, (line) => moved(first + line) - moved(first)),
          );
        }
      }
    }
  }

  /** Ties a compilation to where its function now stands. */
  private locate({ remarks, counters, failure }: Compiled, fn: IrFunction, plan: PipelinePlan): FunctionSummary {
    const { name, line, endLine } = fn;
    return {
      name,
      line,
      endLine,
      target: plan.target.name,
      compiled: !failure,
      diagnostics: failure ? [{ severity: 'error', ...placeMessage(fn, failure.origin, failure.message) }] : [],
      internalErrorIn: failure?.isInternal ? failure.stage : undefined,
      remarks: remarks.map(({ pass, kind, code, message, origin, suggestion }) => ({
        pass,
        kind,
        code,
        ...placeMessage(fn, origin, message),
        fix: suggestion && fixFor(suggestion, pass, fn, this.isEditable ? this.lines : undefined, this.written),
      })),
      counters,
      forcedBy: plan.forcedBy,
    };
  }
}
