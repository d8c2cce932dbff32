/** The ways of running a program. Each takes many at once, so that hundreds need only a few external processes. */
import { compile } from '../../src';
import type { IrFunction } from '../../src/compiler/ir/function';
import { readModule } from '../../src/compiler/ir/reader';
import type { OutputForm, Settings } from '../../src/compiler/pipeline/results';
import { runProgram } from '../../src/compiler/pipeline/run';
import { Session } from '../../src/compiler/pipeline/session';
import { HARNESS_ENTRY, type Harness } from './file-tests/harness';
import { assemble, canRun, compileWithLlvm, linkAndRun } from './toolchain';

export interface Program {
  readonly source: string;
  readonly settings: Settings;
  /** Without one, the program is only built. */
  readonly harness: Harness | undefined;
}

/** What the harness returned, so 0 if all is well; or why it could not run. */
export type Verdict = number | string;

export interface Executor {
  readonly name: string;
  isAvailable(target: string): boolean;
  run(target: string, programs: readonly Program[]): Verdict[];
}

/** Gives each global that a program defines a prefix, so that programs can share a file. */
function renamed({ source, settings, harness }: Program, prefix: string): Program {
  const { globals } = readModule(source).module;
  const isOwn = (name: string) => {
    const global = globals.get(name);
    return global ? global.kind !== 'function' || !global.isDeclaration : name === HARNESS_ENTRY;
  };
  const rename = (text: string) =>
    text.replace(/([@$])([\w.$]+)/g, (whole, sigil, name) => (isOwn(name) ? sigil + prefix + name : whole));
  return {
    source: rename(source),
    settings,
    harness: harness && { definition: rename(harness.definition), declarations: rename(harness.declarations) },
  };
}

function runTogether(target: string, programs: readonly Program[]): Verdict {
  const parts = programs.length > 1 ? programs.map((program, index) => renamed(program, `p${index}.`)) : programs;
  const assembly = parts.map(({ source, settings }, index) =>
    compile(source, { ...settings, target }).text.replace(/\.L(?=[A-Za-z_.]*\d+_\d)/g, `.Lp${index}`),
  );
  const object = assemble(target, assembly.join('\n'));
  const harnesses = parts.flatMap(({ harness }) => harness ?? []);
  if (harnesses.length === 0) return 0;

  const own = (text: string) => text.replace(/@main\b/g, '@program.main');
  if (parts.length === 1 && /@main\b/.test(parts[0].source)) {
    const [{ source, settings }] = parts;
    const { definition, declarations } = harnesses[0];
    const harness = { definition: own(definition), declarations: own(declarations) };
    return runTogether(target, [{ source: own(source), settings, harness }]);
  }
  const calls = harnesses.map(({ definition }, index) => {
    const entry = /@[\w.]+/.exec(definition)?.[0];
    return `  %status${index} = call i32 ${entry}()\n  %any${index + 1} = or i32 %any${index}, %status${index}\n`;
  });
  const main = `define i32 @main() {\n  %any0 = add i32 0, 0\n${calls.join('')}  ret i32 %any${calls.length}\n}\n`;
  const declarations = new Set(harnesses.flatMap((harness) => harness.declarations.split('\n')));
  const driver = [...declarations, ...harnesses.map(({ definition }) => definition), main].join('\n');
  return linkAndRun(target, [object, compileWithLlvm(target, driver)]).status;
}

/** Halves a batch that fails, until the programs at fault stand alone. */
function runInBatches(target: string, programs: readonly Program[]): Verdict[] {
  let verdict: Verdict;
  try {
    verdict = programs.length === 0 ? 0 : runTogether(target, programs);
  } catch (error) {
    verdict = String(error);
  }
  if (verdict === 0 || programs.length === 1) return programs.map(() => verdict);
  const half = programs.length >> 1;
  return [programs.slice(0, half), programs.slice(half)].flatMap((batch) => runInBatches(target, batch));
}

/** A program that is only built may name what does not exist, so it is never linked. */
const realMachine: Executor = {
  name: 'the real or emulated machine',
  isAvailable: canRun,
  run(target, programs) {
    const verdicts = new Map<Program, Verdict>();
    for (const isRun of [false, true]) {
      const batch = programs.filter(({ harness }) => Boolean(harness) === isRun);
      for (const [index, verdict] of runInBatches(target, batch).entries()) verdicts.set(batch[index], verdict);
    }
    return programs.map((program) => verdicts.get(program) ?? 0);
  },
};

/** The harness joins the program's own module. */
function ownExecutor(name: string, form: OutputForm): Executor {
  const runOne = (target: string, { source, settings, harness }: Program): Verdict => {
    if (!harness) return 0;
    const session = new Session();
    session.load(`${source}\n${harness.definition}`);
    const plan = session.plan({ ...settings, target });
    // Inlining into the harness would let the folder answer in place of the code under test.
    const untouched = session.plan({ target, passes: [] });
    const planOf = ({ name }: IrFunction) => (name === HARNESS_ENTRY ? untouched : plan);
    const { result, error } = runProgram(session.module, planOf, { form, entry: HARNESS_ENTRY, vscale: 2 });
    return error?.message ?? Number(result);
  };
  return { name, isAvailable: () => true, run: (target, programs) => programs.map((each) => runOne(target, each)) };
}

export const executors: readonly Executor[] = [
  ownExecutor('the interpreter', 'ir'),
  ownExecutor('the simulator', 'asm'),
  realMachine,
];
