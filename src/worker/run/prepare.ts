/** One stage of a function on one set of inputs, ready to be run any number of times. */
import { Image } from '../../compiler/exec/image';
import { generateInputs, type Recipe } from '../../compiler/exec/inputs/generate';
import { checkVscale, InputError, readInputs, type Scene } from '../../compiler/exec/inputs/inputs';
import type { IrFunction } from '../../compiler/ir/function';
import { printSnapshot } from '../../compiler/pipeline/own-stages';
import {
  irLauncher,
  irProgram,
  type Launcher,
  layoutMismatch,
  type RunnableStage,
  stageLauncher,
  visitStages,
  waryProgram,
} from '../../compiler/pipeline/runnable';
import type { PipelinePlan } from '../../compiler/pipeline/settings';
import { withoutDirectives } from '../../listing/lines';
import type { ListingLine } from '../protocol';
import type { Filling, Inputs } from './protocol';

/** Going back replays the run, so this also bounds the time of a step. */
const STEP_LIMIT = 200_000;

export interface Prepared {
  readonly fn: IrFunction;
  readonly form: 'ir' | 'machine';
  readonly listing: readonly ListingLine[];
  readonly scene: Scene;
  start(): ReturnType<Launcher>;
  /** Starts the function as it was written. */
  startOriginal(): ReturnType<Launcher>;
}

/** If the function does not return on the inputs asked for, milder ones are tried. */
export function fillIn(fn: IrFunction, plan: PipelinePlan, { count, style, vscale }: Filling): Inputs {
  checkVscale(vscale);
  const program = irProgram(new Image(fn.module, vscale, plan.target.pointerBits), plan.target, true);
  const attempt = (change: Partial<Recipe>) =>
    generateInputs(program, fn, { count, style, seed: 0, inventsVariables: fn.name !== 'main', ...change });
  const first = attempt({});
  if (first.stop.kind === 'returned') return first.inputs;
  const others = [attempt({ count: Math.min(count, 4) }), attempt({ style: 'small', seed: 1 })];
  return (others.find(({ stop }) => stop.kind === 'returned') ?? first).inputs;
}

/** Throws an `InputError` if the stage cannot run on the inputs. */
export function prepare(fn: IrFunction, plan: PipelinePlan, key: string, inputs: Inputs): Prepared {
  checkVscale(inputs.vscale);
  const stages: RunnableStage[] = [];
  const { assembly, failure } = visitStages(fn, plan, 'asm', (stage) => {
    stages.push(stage);
    return stage.key === key ? 'enough' : undefined;
  });
  const { key: reached, snapshot, code, isForTarget } = stages[stages.length - 1];
  if (failure && reached !== key) throw new InputError(`The compile stops before ${key}: ${failure.message}`);

  const image = new Image(fn.module, inputs.vscale, plan.target.pointerBits);
  const mismatch = isForTarget && layoutMismatch(image, plan.target);
  if (mismatch) throw new InputError(`This stage cannot run, because ${mismatch}`);
  const launch = stageLauncher(image, plan.target, fn, stages[stages.length - 1]);
  if (!launch) throw new InputError('Generic code does not run. Choose the stage before it or after it');
  const scene = readInputs(image, fn, inputs);
  const original = irLauncher(waryProgram(image, plan.target, true, fn), fn.name);
  const print = { hideMetadata: true, hideAttributes: true, hideDebugRecords: true };
  return {
    fn,
    form: code ? 'machine' : 'ir',
    listing: reached === key ? printSnapshot(snapshot, plan, print) : withoutDirectives(assembly),
    scene,
    start: () => launch(scene.newWorld({ stepLimit: STEP_LIMIT }), scene.args),
    startOriginal: () => original(scene.newWorld({ stepLimit: STEP_LIMIT, isStrict: true }), scene.args),
  };
}
