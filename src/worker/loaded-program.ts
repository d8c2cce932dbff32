/** A program as the compiler has read it: one module for IR, one for each target for C, and one for each stage of a dump. */
import { messageWithHeader } from '../compiler/ir/diagnostic';
import { remember } from '../compiler/pipeline/remember';
import { Session } from '../compiler/pipeline/session';
import { defaultTargetForC, listedTarget } from '../compiler/targets/list';
import { chooseStage, momentAt } from '../dumps/choose-stage';
import { type Dump, START } from '../dumps/model';
import { printNamed } from '../dumps/old-names';
import { readDump } from '../dumps/reader';
import { isDump } from '../dumps/recognise';
import { DumpSession } from '../dumps/session';
import type {
  FunctionResult,
  ModuleOutline,
  PresentRequest,
  Program,
  Subject,
  Translated,
  Translation,
} from './protocol';
import { Runner } from './run/runner';

/** The page has no other file to point at. */
function withHeadersNamed({ ir, diagnostics }: Translation): Translation {
  return { ir, diagnostics: diagnostics.map((each) => ({ ...each, message: messageWithHeader(each) })) };
}

function emptySession(): Session {
  const session = new Session();
  session.load('');
  return session;
}

/** The start, the stage on screen, and a baseline's. */
const STAGES_KEPT = 3;

export class LoadedModule {
  readonly runner: Runner;
  /** What the user wrote. */
  text = '';
  #translated: Translated | undefined;

  constructor(readonly session = emptySession()) {
    this.runner = new Runner(session);
  }

  /** Reads it only if it differs from the last. */
  load(source: string | Translated): this {
    if (typeof source === 'string') this.session.load(source);
    else if (!this.#holds(source)) this.session.loadTranslation(withHeadersNamed(source), source.written);
    this.#translated = typeof source === 'string' ? undefined : source;
    this.text = typeof source === 'string' ? source : source.written.text;
    return this;
  }

  defines(name: string): boolean {
    return this.session.outline.functions.some((fn) => fn.name === name);
  }

  #holds({ ir, written }: Translated): boolean {
    const held = this.#translated;
    return ir !== undefined && ir === held?.ir && written.text === this.text && written.flags === held.written.flags;
  }
}

export class LoadedProgram {
  /** By target. IR's one module is under the empty name. */
  readonly #modules = new Map<string, LoadedModule>();
  /** Those that are up to date. A target's IR is read when it is first asked for. */
  readonly #fresh = new Set<string>();
  #program: Program = '';
  #dump: { readonly text: string; readonly read: Dump; readonly stages: Map<string, LoadedModule> } | undefined;

  get isFromClang(): boolean {
    return typeof this.#program !== 'string';
  }

  load(program: Program): this {
    if (typeof program !== typeof this.#program) this.#modules.clear();
    this.#program = program;
    if (typeof program !== 'string' || !isDump(program)) this.#dump = undefined;
    else if (program !== this.#dump?.text) this.#dump = { text: program, read: readDump(program), stages: new Map() };
    this.#fresh.clear();
    return this;
  }

  get defaultTarget(): string {
    const program = this.#program;
    return typeof program === 'string'
      ? this.on({ target: '' }).session.outline.defaultTarget
      : defaultTargetForC(program.text);
  }

  /** False while clang has not yet run for it. */
  has(target: string): boolean {
    return typeof this.#program === 'string' || target in this.#program.byTarget;
  }

  /** A request in the terms of this version, if it selects a print of a dump as format 1 did. */
  upgraded(request: PresentRequest): PresentRequest {
    const { settings, selection } = request;
    const print = this.#dump && printNamed(this.#dump.read, this.#dump.text, selection.function ?? '');
    if (!print) return request;
    return {
      ...request,
      settings: { ...settings, stage: print.stage },
      selection: { ...selection, function: print.function },
    };
  }

  /** For a target that it does not have, an empty module. For a stage that a dump does not have, its start. */
  on({ target, stage = START }: Pick<Subject['settings'], 'target' | 'stage'>): LoadedModule {
    const dump = this.#dump;
    if (dump) {
      return remember(dump.stages, STAGES_KEPT, stage, () => {
        const chosen = chooseStage(dump.read, stage);
        const moment = typeof chosen === 'string' ? momentAt(0) : chosen;
        return Object.assign(new LoadedModule(new DumpSession(dump.read, moment, { listsAll: true })), {
          text: dump.text,
        });
      });
    }
    const program = this.#program;
    const key = typeof program === 'string' ? '' : target;
    const module = this.#modules.get(key) ?? new LoadedModule();
    this.#modules.set(key, module);
    if (this.#fresh.has(key)) return module;
    this.#fresh.add(key);
    return module.load(typeof program === 'string' ? program : (program.byTarget[target] ?? ''));
  }
}

/** The result for a function that a target's module lacks. It has the first error, which says why. */
export function missingOn(target: string, name: string, outline: ModuleOutline): FunctionResult {
  const error = outline.diagnostics.find(({ severity }) => severity === 'error');
  const cause = error ?? {
    severity: 'error',
    line: 1,
    column: 1,
    message: 'The source does not define this function.',
  };
  const diagnostics = [{ ...cause, message: `On ${listedTarget(target).title}: ${cause.message}` }];
  const nothing = { remarks: [], counters: {}, forcedBy: [], assembly: [] };
  return { name, line: cause.line, endLine: cause.line, target, compiled: false, diagnostics, ...nothing };
}
