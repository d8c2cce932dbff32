/**
 * Compiles and runs a batch of programs, and compares each with LLVM at `-O0`. Programs mean the same on every target,
 * so LLVM compiles them only for the host.
 */

import { dataDirectives } from '../src/compiler/codegen/emit/format';
import { emitModule } from '../src/compiler/codegen/emit/module';
import { joinLines } from '../src/compiler/ir/printer';
import type { FunctionResult, Settings } from '../src/compiler/pipeline/results';
import { Session } from '../src/compiler/pipeline/session';
import { assemble, compileC, compileWithLlvm, type Launch, withProgram } from '../test/support/toolchain';
import { type Program, renderModule } from './program';

export const REFERENCE_TARGET = 'x86_64-avx2';

/** One program on one target. */
export interface Trial {
  readonly program: Program;
  readonly target: string;
  readonly settings: Settings;
}

export interface Fault {
  readonly kind: 'compile' | 'build' | 'crash' | 'wrong';
  readonly message: string;
}

/** Undefined if all is well. `unjudged` if LLVM itself fails on the program. */
export type Verdict = Fault | 'unjudged' | undefined;

/** For each way of running a program, the hash of its results; or why there is none. */
type Behaviour = bigint[] | Fault;

export type Observer = (result: FunctionResult) => void;

function runAll(launch: Launch, count: number): (bigint | Fault)[] {
  const results: (bigint | Fault)[] = [];
  while (results.length < count) {
    const { status, stdout } = launch(Buffer.from(BigUint64Array.of(BigInt(results.length)).buffer));
    for (let offset = 0; offset < stdout.length; offset += 8) results.push(stdout.readBigUInt64LE(offset));
    if (results.length < count) results.push({ kind: 'crash', message: `it ends with ${status}` });
  }
  return results;
}

/** Builds the programs with these numbers and runs them. A batch that does not build is halved. */
function observe(
  target: string,
  numbers: readonly number[],
  build: (numbers: readonly number[]) => Buffer,
): Behaviour[] {
  if (numbers.length === 0) return [];
  try {
    const objects = [build(numbers), compileC(target, new URL('driver.c', import.meta.url))];
    const ways = withProgram(target, objects, [], (launches) =>
      launches.map((launch) => runAll(launch, numbers.length)),
    );
    return numbers.map((_, index) => {
      const results = ways.map((way) => way[index]);
      return results.find((result) => typeof result === 'object') ?? (results as bigint[]);
    });
  } catch (error) {
    if (numbers.length === 1) return [{ kind: 'build', message: (error as Error).message }];
    const half = numbers.length >> 1;
    return [numbers.slice(0, half), numbers.slice(half)].flatMap((part) => observe(target, part, build));
  }
}

function referenceFor(programs: readonly Program[]): Behaviour[] {
  return observe(REFERENCE_TARGET, [...programs.keys()], (numbers) => {
    const entries = numbers.map((_, index) => `ptr @p${index}, `).join('');
    const table = `@programs = constant [${numbers.length + 1} x ptr] [${entries}ptr null]`;
    return compileWithLlvm(REFERENCE_TARGET, renderModule(numbers.map((number) => programs[number])) + table);
  });
}

const numberOf = (functionName: string): number => Number.parseInt(functionName.slice(1), 10);

/** The batch as one module, which is read once for all targets. */
class Batch {
  private readonly session = new Session({ verify: true });
  private readonly functions: string[][];
  private readonly unread = new Map<number, Fault>();

  constructor(readonly programs: readonly Program[]) {
    const { functions, diagnostics } = this.session.load(renderModule(programs));
    this.functions = programs.map(() => []);
    for (const { name } of functions) this.functions[numberOf(name)].push(name);
    for (const { severity, message, function: name } of diagnostics) {
      if (severity !== 'error') continue;
      if (!name) throw new Error(`The batch cannot be read: ${message}`);
      this.unread.set(numberOf(name), { kind: 'compile', message });
    }
  }

  compile(number: number, { target, settings }: Trial, observer?: Observer): FunctionResult[] | Fault {
    const results = this.functions[number].map((name) => this.session.compile(name, { ...settings, target }));
    for (const result of results) observer?.(result);
    const [error] = results.flatMap(({ diagnostics }) => diagnostics);
    return this.unread.get(number) ?? (error ? { kind: 'compile', message: error.message } : results);
  }

  build(target: string, numbers: readonly number[], results: readonly FunctionResult[]): Buffer {
    const bodies = new Map(results.map(({ name, assembly }) => [name, joinLines(assembly)]));
    const machine = this.session.plan({ target }).target;
    const { text } = emitModule(this.session.module, bodies, machine);
    const entries = numbers.map((number) => `p${number}, `).join('');
    const section = machine.objectFormat?.section({ name: '.data' }).text ?? '.data';
    const bytes = machine.pointerBits / 8;
    const table = `programs: ${dataDirectives[bytes]} ${entries}0\n.size programs, ${bytes * (numbers.length + 1)}`;
    return assemble(target, `${text}\n${section}\n.p2align 3\n.globl programs\n${table}\n`);
  }
}

function compare(ours: Behaviour, reference: Behaviour): Verdict {
  if (!Array.isArray(reference)) return 'unjudged';
  if (!Array.isArray(ours)) return ours;
  return ours.every((hash) => hash === reference[0])
    ? undefined
    : { kind: 'wrong', message: "its results differ from LLVM's" };
}

/** Finds the faults that need no run. */
export function compileOnly(trials: readonly Trial[]): Verdict[] {
  const batch = new Batch(trials.map(({ program }) => program));
  return trials
    .map((trial, number) => batch.compile(number, trial))
    .map((result) => (Array.isArray(result) ? undefined : result));
}

/** Programs have the layout of a 64-bit machine, which a 32-bit one cannot always follow. See also docs/calls.md. */
const DOCUMENTED_LIMIT =
  /places it unlike (armv7|i686|wasm32)|parameters are not supported on WebAssembly|after so many other vectors/;

/** A program may be in just one trial for each target. */
export function judge(trials: readonly Trial[], observer?: Observer): Verdict[] {
  const batch = new Batch([...new Set(trials.map(({ program }) => program))]);
  const references = referenceFor(batch.programs);
  const verdicts = new Map<Trial, Verdict>();
  for (const target of new Set(trials.map((trial) => trial.target))) {
    const compiled = new Map<number, { trial: Trial; results: FunctionResult[] }>();
    for (const trial of trials.filter((each) => each.target === target)) {
      const number = batch.programs.indexOf(trial.program);
      const results = batch.compile(number, trial, observer);
      if (Array.isArray(results)) compiled.set(number, { trial, results });
      else verdicts.set(trial, DOCUMENTED_LIMIT.test(results.message) ? 'unjudged' : results);
    }
    const behaviours = observe(target, [...compiled.keys()], (numbers) =>
      batch.build(
        target,
        numbers,
        numbers.flatMap((number) => compiled.get(number)?.results ?? []),
      ),
    );
    for (const [index, [number, { trial }]] of [...compiled].entries())
      verdicts.set(trial, compare(behaviours[index], references[number]));
  }
  return trials.map((trial) => verdicts.get(trial));
}

/** Faults with one signature probably have one cause. */
export function signatureOf({ kind, message }: Fault): string {
  if (kind === 'crash' || kind === 'wrong') return 'behaviour';
  return `${kind}: ${message
    .split('\n')[0]
    .replace(/[%@][\w.]+|\d+/g, '_')
    .slice(0, 120)}`;
}
