/** A session on a dump. LLVM's stages open each trace, and our passes take the module as it was at one of them. */
import { readAndVerify } from '../compiler/analysis/verifier';
import type { IrFunction } from '../compiler/ir/function';
import type { PrintOptions } from '../compiler/ir/printer';
import type { ReadResult } from '../compiler/ir/reader';
import { remember } from '../compiler/pipeline/remember';
import type {
  Diagnostic,
  FunctionOutline,
  FunctionResult,
  FunctionSummary,
  Settings,
  Trace,
} from '../compiler/pipeline/results';
import { Session } from '../compiler/pipeline/session';
import { collectStages, type ProvidedStage, type TraceProvider } from '../compiler/pipeline/trace';
import { type Moment, momentAt } from './choose-stage';
import { type Dump, type DumpedFunction, hasHeader, irAt, stageKeys } from './model';
import { type Assembled, assemble, existsAt, homeLine, readAssembled } from './module-at';
import { readDump } from './reader';
import { isDump } from './recognise';
import { stagesOf } from './stages';
import { type Change, changeAt, functionAt } from './steps';

const FUNCTIONS_KEPT = 2;

const listed = new WeakMap<Dump, Map<string, ProvidedStage[]>>();

function providerOf(dump: Dump): TraceProvider {
  const known = listed.get(dump) ?? new Map<string, ProvidedStage[]>();
  listed.set(dump, known);
  return {
    name: 'LLVM',
    provide(name, add, print) {
      const make = () => stagesOf(dump.functions.get(name) as DumpedFunction, print);
      for (const stage of remember(known, FUNCTIONS_KEPT, JSON.stringify([name, print]), make)) add(stage);
    },
  };
}

interface Options {
  readonly verify?: boolean;
  /** Lists every function of the dump, even one that is deleted by then or whose IR cannot be read. */
  readonly listsAll?: boolean;
}

export class DumpSession extends Session {
  private readonly assembled: Assembled;
  /** Why our passes cannot take a function, by its name. */
  private readonly refusals = new Map<string, Diagnostic>();
  private readonly changes = new Map<string, Change | string>();

  constructor(
    readonly dump: Dump,
    readonly moment: Moment,
    { verify, listsAll }: Options = {},
  ) {
    super({ verify });
    const functions = [...dump.functions.values()].filter((fn) => listsAll || existsAt(dump, fn, moment));
    this.assembled = assemble(dump, moment, functions, true);
    const outline = this.load(this.assembled.text, [providerOf(dump)]);
    const read = new Map(outline.functions.map((fn) => [fn.name, fn]));
    const errors = outline.diagnostics.filter(({ severity }) => severity === 'error');
    for (const fn of functions) {
      const error = errors.find((each) => each.function === fn.name);
      if (error || !read.has(fn.name)) this.refusals.set(fn.name, error ?? this.whyNoIr(fn, errors[0]));
    }
    const isShownApart = (each: Diagnostic) => listsAll && each.severity === 'error' && each.function !== undefined;
    const warnings = dump.warnings.map(
      ({ line, text }): Diagnostic => ({ severity: 'warning', line, column: 1, message: text }),
    );
    const all = new Set([...warnings.concat(moment.warning ?? []), ...outline.diagnostics, ...this.refusals.values()]);
    this.outline = {
      ...outline,
      diagnostics: [...all].filter((each) => !isShownApart(each)),
      functions: listsAll ? functions.map((fn) => outlineOf(fn, read.get(fn.name))) : outline.functions,
    };
  }

  private whyNoIr(fn: DumpedFunction, other: Diagnostic | undefined): Diagnostic {
    const print = irAt(fn, this.moment.timeOf(fn));
    let message = other?.message ?? `The IR of @${fn.name} cannot be read.`;
    if (!print) message = `The dump has no IR of all of @${fn.name}, so there is nothing to compile.`;
    else if (!hasHeader(print)) {
      message = `The dump lacks the 'define' line of @${fn.name}. Make it with -print-changed=diff, which has those at its start.`;
    }
    return { severity: 'error', line: homeLine(fn), column: 1, message, function: fn.name };
  }

  protected override read(): ReadResult {
    return readAssembled(this.dump, this.assembled);
  }

  /** A dump is a record of what happened, which an edit would falsify. */
  protected override get isEditable(): boolean {
    return false;
  }

  dumped(name: string): DumpedFunction {
    return this.dump.functions.get(name) as DumpedFunction;
  }

  /** The function round the last change by this stage, or why it cannot be had. Undefined for a stage of ours. */
  changeNamed(name: string, key: string): Change | string | undefined {
    const fn = this.dumped(name);
    const at = stageKeys(fn).indexOf(key);
    if (at < 0) return undefined;
    const index = fn.steps.findLastIndex(({ print }, each) => print && each <= at);
    if (fn.steps[index].print?.form !== 'ir') return 'the dump does not have the whole IR there';
    return remember(this.changes, FUNCTIONS_KEPT, `${index} ${name}`, () => {
      const change = changeAt(this.dump, fn, index);
      if (typeof change !== 'string') return change;
      const alone = functionAt(this.dump, fn, fn.steps[index].run.time);
      return typeof alone === 'string' ? alone : { before: alone, after: alone, hidden: [], doubt: change };
    });
  }

  /** The key of the stage whose IR our passes take. */
  stageTaken(name: string): string {
    const fn = this.dumped(name);
    const time = this.moment.timeOf(fn);
    const taken = irAt(fn, time);
    const first = Math.max(
      0,
      fn.steps.findIndex(({ print }) => print === taken),
    );
    const end = fn.steps.findIndex(({ run, print }, index) => index > first && (print || run.time > time));
    const last = (end < 0 ? fn.steps.length : end) - 1;
    // Of the stages that have this IR, the one that was asked for, or else the one that made it.
    return stageKeys(fn)[fn.steps[last].run.time === time ? last : first];
  }

  canCompile(name: string): boolean {
    return !this.refusals.has(name);
  }

  /** One that cannot be read is an empty function to those who look for loops. */
  override definition(name: string): IrFunction {
    if (this.canCompile(name)) return super.definition(name);
    return readAndVerify('define void @unread() { unreachable }').module.definitions()[0];
  }

  override compile(name: string, settings: Settings = {}): FunctionResult {
    const refusal = this.refusals.get(name);
    if (!refusal) return super.compile(name, settings);
    const { line, endLine } = outlineOf(this.dumped(name));
    const nothing = { remarks: [], counters: {}, forcedBy: [], assembly: [] };
    const target = this.plan(settings).target.name;
    return { name, line, endLine, target, compiled: false, diagnostics: [refusal], ...nothing };
  }

  override summarise(name: string, settings: Settings = {}): FunctionSummary {
    return this.canCompile(name) ? super.summarise(name, settings) : this.compile(name, settings);
  }

  override trace(name: string, settings: Settings = {}, print?: PrintOptions): Trace {
    if (this.canCompile(name)) return super.trace(name, settings, print);
    return { result: this.compile(name, settings), stages: collectStages(name, [providerOf(this.dump)], print) };
  }

  override targetNotes(target: string): Diagnostic[] {
    return super
      .targetNotes(target)
      .map((note) => ({ ...note, line: this.dump.entities.get('target triple')?.[0].line ?? 1 }));
  }
}

/** For IR, or for a dump at its last IR. */
export function sessionOn(source: string): Session {
  if (isDump(source)) {
    const dump = readDump(source);
    return new DumpSession(dump, momentAt(dump.runs.length));
  }
  const session = new Session();
  session.load(source);
  return session;
}

function outlineOf(fn: DumpedFunction, read?: FunctionOutline): FunctionOutline {
  const copies = fn.steps.flatMap(({ print }): [number, number][] => {
    if (!print?.text) return [];
    let last = print.line;
    for (let at = print.text.indexOf('\n'); at >= 0; at = print.text.indexOf('\n', at + 1)) last++;
    return [[print.line, last]];
  });
  return { ...read, name: fn.name, line: homeLine(fn), endLine: copies[0][1], copies };
}
