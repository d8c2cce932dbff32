/** Runs a function before and after each pass, on generated inputs. It is testing, not proof. */
import { leastVscale } from '../codegen/target';
import { compareRuns, type Difference, describeDifference, type Run } from '../exec/compare';
import { Image } from '../exec/image';
import { generateInputs, PROBE_STEPS, poisonRecipes, type Recipe, recipesFor } from '../exec/inputs/generate';
import { InputError, type Inputs, readInputs, type Scene } from '../exec/inputs/inputs';
import { describeStop, Halt, type Stop } from '../exec/stop';
import { findAttribute } from '../ir/attributes';
import { cloneFunction } from '../ir/clone';
import type { IrFunction } from '../ir/function';
import { isScalable } from '../ir/types';
import { printSnapshot } from './own-stages';
import type { Diagnostic, OutputForm } from './results';
import {
  diagnose,
  irLauncher,
  irProgram,
  type Launcher,
  layoutMismatch,
  type RunnableStage,
  stageLauncher,
  visitStages,
  waryProgram,
} from './runnable';
import type { PipelinePlan } from './settings';

export interface Counterexample extends Difference {
  readonly inputs: Inputs;
  /** One sentence, without its full stop. */
  readonly message: string;
}

export type Verdict =
  | { readonly verdict: 'same'; readonly inputs: number }
  | { readonly verdict: 'differs'; readonly counterexample: Counterexample }
  | { readonly verdict: 'not-checked'; readonly reason: string };

export type StageCheck = Verdict & { readonly key: string; readonly name: string };

export interface FunctionCheck {
  readonly function: string;
  readonly line: number;
  /** One for each stage that is switched on, after `input`. */
  readonly stages: readonly StageCheck[];
  /** Why the compile stopped early, if it did. */
  readonly error: (Diagnostic & { readonly isInternal: boolean }) | undefined;
}

export interface CheckOptions {
  /** By default the machine stages are checked too. */
  readonly until?: OutputForm;
  readonly verify?: boolean;
  /** Told each verdict as soon as there is one. */
  readonly onStage?: (stage: StageCheck) => void;
}

interface Trial {
  readonly image: Image;
  readonly inputs: Inputs;
  readonly scene: Scene;
  readonly original: Run;
  /** Whether an argument is poison. */
  readonly hasPoison: boolean;
}

/** No more inputs are tried once the original has taken this many steps in all, which bounds the time of a check. */
const STEP_BUDGET = 60_000;

const isUsable = ({ kind }: Stop) => kind === 'returned' || kind === 'exited';

/** Passing the arguments can fail before any instruction runs. Anything else that was thrown is thrown again. */
function reasonOfHalt(thrown: unknown): string {
  if (thrown instanceof Halt) return `setting up the call ${thrown.reason}`;
  throw thrown;
}

/** The inputs on which the original is well defined, or why there are none. */
function prepareTrials(fn: IrFunction, plan: PipelinePlan, more: readonly Recipe[] = []): Trial[] | string {
  try {
    return runOriginal(fn, plan, more);
  } catch (thrown) {
    return reasonOfHalt(thrown);
  }
}

function runOriginal(fn: IrFunction, plan: PipelinePlan, more: readonly Recipe[]): Trial[] | string {
  const isLengthAgnostic = plan.target.scalable || fn.instructions().some(({ type }) => isScalable(type));
  const programs = (isLengthAgnostic ? [1, 2, 4] : [1])
    .map((length) => length * leastVscale(plan.target))
    .map((vscale) => waryProgram(new Image(fn.module, vscale, plan.target.pointerBits), plan.target, true, fn));
  const trials: Trial[] = [];
  let excuse = '';
  let steps = 0;
  let overruns = 0;
  for (const [index, recipe] of [...recipesFor(fn), ...poisonRecipes(fn), ...more].entries()) {
    if (steps > STEP_BUDGET || overruns > 2) break;
    const program = programs[index % programs.length];
    const { image } = program;
    let { inputs, stop } = generateInputs(program, fn, recipe);
    if (isUsable(stop)) {
      const scene = readInputs(image, fn, inputs);
      const world = scene.newWorld({ stepLimit: PROBE_STEPS, isStrict: true });
      stop = irLauncher(program, fn.name)(world, scene.args).finish();
      steps += world.work;
      if (isUsable(stop))
        trials.push({ image, inputs, scene, original: { world, stop }, hasPoison: recipe.scalars !== undefined });
    }
    if (stop.kind === 'limit') overruns++;
    if (!isUsable(stop)) excuse ||= describeStop(stop);
  }
  return trials.length > 0 ? trials : `the original runs to its end on none of the inputs; on the first, ${excuse}`;
}

/** Runs the changed code on each trial. */
function judge(
  fn: IrFunction,
  trials: readonly Trial[],
  setUp: (trial: Trial) => { launch: Launcher; scene: Scene },
): Verdict {
  let agreed = 0;
  let excuse = 'on every input, the original may give one of several results';
  for (const trial of trials) {
    const { inputs, original } = trial;
    const { launch, scene } = setUp(trial);
    // Expansions of wide arithmetic and of block copies take many steps for one.
    const world = scene.newWorld({ stepLimit: 50 * original.world.work + 300_000 });
    const stop = launch(world, scene.args).finish();
    const comparison = compareRuns(original, { world, stop }, fn);
    if (comparison === 'same') agreed++;
    else if (comparison !== 'inconclusive') {
      return { verdict: 'differs', counterexample: { ...comparison, inputs, message: describeDifference(comparison) } };
    } else if (stop.kind === 'unsupported') excuse = describeStop(stop);
  }
  return agreed > 0 ? { verdict: 'same', inputs: agreed } : { verdict: 'not-checked', reason: excuse };
}

function checkStage(fn: IrFunction, plan: PipelinePlan, stage: RunnableStage, all: readonly Trial[]): Verdict {
  const { snapshot, isForTarget } = stage;
  const trials = isForTarget ? all.filter(({ hasPoison }) => !hasPoison) : all;
  if (snapshot.kind === 'generic') {
    return {
      verdict: 'not-checked',
      reason: 'generic code does not run, so it is checked together with the next stage',
    };
  }
  const mismatch = isForTarget && layoutMismatch(all[0].image, plan.target);
  if (mismatch) return { verdict: 'not-checked', reason: mismatch };
  const launchers = new Map(trials.map(({ image }) => [image, stageLauncher(image, plan.target, fn, stage)]));
  return judge(fn, trials, ({ image, scene }) => ({ launch: launchers.get(image) as Launcher, scene }));
}

/** Whether `candidate`, of another module, does what `original` does. A `noalias` that it adds is taken on trust. */
export function compareFunctions(
  original: IrFunction,
  candidate: IrFunction,
  plan: PipelinePlan,
  more: readonly Recipe[] = [],
): Verdict {
  const [wanted, given] = [original, candidate].map(({ signature }) => signature.text);
  if (wanted !== given)
    return { verdict: 'not-checked', reason: `the function's type was ${wanted}, and is now ${given}` };
  const promised = cloneFunction(original);
  for (const argument of promised.args) {
    argument.attributes = argument.attributes.concat(
      findAttribute(candidate.args[argument.index].attributes, 'noalias') ?? [],
    );
  }
  const trials = prepareTrials(promised, plan, more);
  if (typeof trials === 'string') return { verdict: 'not-checked', reason: trials };
  try {
    return judge(original, trials, ({ inputs }) => {
      const image = new Image(candidate.module, inputs.vscale, plan.target.pointerBits);
      return {
        launch: irLauncher(irProgram(image, plan.target, false), candidate.name),
        scene: readInputs(image, candidate, inputs),
      };
    });
  } catch (error) {
    if (error instanceof InputError) return { verdict: 'not-checked', reason: error.message };
    return { verdict: 'not-checked', reason: reasonOfHalt(error) };
  }
}

/** Every stage is compared with the original, so the first that differs is the one to blame. */
export function checkFunction(
  fn: IrFunction,
  plan: PipelinePlan,
  { until = 'asm', verify, onStage }: CheckOptions = {},
): FunctionCheck {
  let trials = prepareTrials(fn, plan);
  const stages: StageCheck[] = [];
  let verdict: Verdict =
    typeof trials === 'string'
      ? { verdict: 'not-checked', reason: trials }
      : { verdict: 'same', inputs: trials.length };
  let lastText: string | undefined;
  const visit = (stage: RunnableStage) => {
    const { key, name, isOn, snapshot } = stage;
    if (!isOn) return undefined;
    if (stages.at(-1)?.verdict === 'differs') {
      verdict = { verdict: 'not-checked', reason: `${stages.at(-1)?.name} has already changed the results` };
      trials = '';
    }
    if (typeof trials !== 'string') {
      const text = printSnapshot(snapshot, plan, undefined)
        .map((line) => line.text)
        .join('\n');
      if (text !== lastText && name !== 'input') verdict = checkStage(fn, plan, stage, trials);
      lastText = text;
    }
    if (name === 'input') return undefined;
    stages.push({ key, name, ...verdict });
    onStage?.({ key, name, ...verdict });
    return undefined;
  };
  const { failure } = visitStages(fn, plan, until, visit, { verify });
  const error = failure && { ...diagnose(fn, failure), isInternal: failure.isInternal };
  return { function: fn.name, line: fn.line, stages, error };
}
