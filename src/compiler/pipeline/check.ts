/** Runs a function before and after each pass, on generated inputs. It is testing, not proof. */
import { compareRuns, type Difference, describeDifference, type Run } from '../exec/compare';
import { Image } from '../exec/image';
import { generateInputs, PROBE_STEPS, recipesFor } from '../exec/inputs/generate';
import { type Inputs, readInputs, type Scene } from '../exec/inputs/inputs';
import { describeStop, Halt, type Stop } from '../exec/stop';
import type { IrFunction } from '../ir/function';
import { isScalable } from '../ir/types';
import type { Diagnostic, OutputForm } from './results';
import { irLauncher, irProgram, layoutMismatch, type RunnableStage, stageLauncher, visitStages } from './runnable';
import type { Plan } from './settings';
import { printSnapshot } from './trace';

export interface Counterexample extends Difference {
  readonly inputs: Inputs;
  /** One sentence, without its full stop. */
  readonly message: string;
}

export type StageCheck = { readonly key: string; readonly name: string } & (
  | { readonly verdict: 'same'; readonly inputs: number }
  | { readonly verdict: 'differs'; readonly counterexample: Counterexample }
  | { readonly verdict: 'not-checked'; readonly reason: string }
);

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
}

/** No more inputs are tried once the original has taken this many steps in all, which bounds the time of a check. */
const STEP_BUDGET = 60_000;

const isUsable = ({ kind }: Stop) => kind === 'returned' || kind === 'exited';

/** The inputs on which the original is well defined, or why there are none. */
function prepareTrials(fn: IrFunction, plan: Plan): Trial[] | string {
  const isLengthAgnostic = plan.target.scalable || fn.instructions().some(({ type }) => isScalable(type));
  const programs = (isLengthAgnostic ? [1, 2, 4] : [1]).map((vscale) =>
    irProgram(new Image(fn.module, vscale), plan.target, true),
  );
  const trials: Trial[] = [];
  let excuse = '';
  let steps = 0;
  let overruns = 0;
  for (const [index, recipe] of recipesFor(fn).entries()) {
    if (steps > STEP_BUDGET || overruns > 2) break;
    const program = programs[index % programs.length];
    const { image } = program;
    let { inputs, stop } = generateInputs(program, fn, recipe);
    if (isUsable(stop)) {
      const scene = readInputs(image, fn, inputs);
      const world = scene.newWorld({ stepLimit: PROBE_STEPS, isStrict: true });
      stop = irLauncher(program, fn.name)(world, scene.args).finish();
      steps += world.steps;
      if (isUsable(stop)) trials.push({ image, inputs, scene, original: { world, stop } });
    }
    if (stop.kind === 'limit') overruns++;
    if (!isUsable(stop)) excuse ||= describeStop(stop);
  }
  return trials.length > 0 ? trials : `the original runs to its end on none of the inputs; on the first, ${excuse}`;
}

type Verdict = StageCheck extends infer Each ? (Each extends StageCheck ? Omit<Each, 'key' | 'name'> : never) : never;

function checkStage(fn: IrFunction, plan: Plan, { snapshot, code }: RunnableStage, trials: readonly Trial[]): Verdict {
  const mismatch = code && layoutMismatch(trials[0].image);
  if (mismatch) return { verdict: 'not-checked', reason: mismatch };
  const launchers = new Map(trials.map(({ image }) => [image, stageLauncher(image, plan.target, fn, snapshot, code)]));
  let agreed = 0;
  let excuse = 'on every input, the original may give one of several results';
  for (const { image, inputs, scene, original } of trials) {
    const launch = launchers.get(image);
    if (!launch)
      return { verdict: 'not-checked', reason: 'generic code does not run, so the next stage answers for this one' };
    // Expansions of wide arithmetic and of block copies take many steps for one.
    const world = scene.newWorld({ stepLimit: 50 * original.world.steps + 300_000 });
    const stop = launch(world, scene.args).finish();
    const comparison = compareRuns(original, { world, stop }, fn.signature.result);
    if (comparison === 'same') agreed++;
    else if (comparison !== 'inconclusive') {
      return { verdict: 'differs', counterexample: { ...comparison, inputs, message: describeDifference(comparison) } };
    } else if (stop.kind === 'unsupported') excuse = describeStop(stop);
  }
  return agreed > 0 ? { verdict: 'same', inputs: agreed } : { verdict: 'not-checked', reason: excuse };
}

/** Every stage is compared with the original, so the first that differs is the one to blame. */
export function checkFunction(
  fn: IrFunction,
  plan: Plan,
  { until = 'asm', verify, onStage }: CheckOptions = {},
): FunctionCheck {
  let trials: Trial[] | string;
  try {
    trials = prepareTrials(fn, plan);
  } catch (halt) {
    if (!(halt instanceof Halt)) throw halt;
    trials = `setting up the call ${halt.reason}`;
  }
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
      const text = printSnapshot(snapshot, plan.target, undefined)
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
  const error: FunctionCheck['error'] = failure && {
    severity: 'error',
    function: fn.name,
    line: fn.line + failure.origin.lines[0],
    column: failure.origin.column,
    message: failure.message,
    isInternal: failure.isInternal,
  };
  return { function: fn.name, line: fn.line, stages, error };
}
