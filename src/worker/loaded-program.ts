/** A program as the compiler has read it: one module for IR, and one for each target for C. */
import { messageWithHeader } from '../compiler/ir/diagnostic';
import { Session } from '../compiler/pipeline/session';
import { defaultTargetForC, listedTarget } from '../compiler/targets/list';
import type { FunctionResult, ModuleOutline, Program, Translated, Translation } from './protocol';
import { Runner } from './run/runner';

/** The page has no other file to point at. */
function withHeadersNamed({ ir, diagnostics }: Translation): Translation {
  return { ir, diagnostics: diagnostics.map((each) => ({ ...each, message: messageWithHeader(each) })) };
}

export class LoadedModule {
  readonly session = new Session();
  readonly runner = new Runner(this.session);
  /** What the user wrote. */
  text = '';
  #translated: Translated | undefined;

  constructor() {
    this.session.load('');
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

  get isFromClang(): boolean {
    return typeof this.#program !== 'string';
  }

  load(program: Program): this {
    if (typeof program !== typeof this.#program) this.#modules.clear();
    this.#program = program;
    this.#fresh.clear();
    return this;
  }

  get defaultTarget(): string {
    const program = this.#program;
    return typeof program === 'string' ? this.on('').session.outline.defaultTarget : defaultTargetForC(program.text);
  }

  /** False while clang has not yet run for it. */
  has(target: string): boolean {
    return typeof this.#program === 'string' || target in this.#program.byTarget;
  }

  /** For a target that it does not have, an empty module. */
  on(target: string): LoadedModule {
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
