/** Opens one stage of one function for stepping. */
import { Image } from '../exec/image';
import { generateInputs } from '../exec/inputs/generate';
import { checkVscale, InputError, type Inputs, readInputs } from '../exec/inputs/inputs';
import { type Launcher, Stepper } from '../exec/inspect/stepper';
import { Halt } from '../exec/stop';
import type { IrFunction } from '../ir/function';
import type { PrintOptions } from '../ir/printer';
import type { ListingLine } from './results';
import { irProgram, layoutMismatch, type RunnableStage, stageLauncher, visitStages } from './runnable';
import type { Plan } from './settings';
import { printSnapshot } from './trace';

export const STEPPING_LIMIT = 1_000_000;

export interface InputWishes {
  /** The value of the argument that bounds the loops. */
  readonly count?: number;
  readonly vscale?: number;
}

/** Lanes that are easy to tell apart, in buffers as long as the function needs. Throws an `InputError`. */
export function defaultInputs(fn: IrFunction, plan: Plan, { count = 35, vscale = 1 }: InputWishes = {}): Inputs {
  checkVscale(vscale);
  const program = irProgram(new Image(fn.module, vscale), plan.target, true);
  return refusingHalts(() => {
    const attempt = (style: Inputs['style'], seed: number, trips = count) =>
      generateInputs(program, fn, { count: trips, style, seed, inventsVariables: fn.name !== 'main' });
    const first = attempt('ordered', 0);
    if (first.stop.kind === 'returned') return first.inputs;
    const others = [attempt('ordered', 0, Math.min(count, 4)), attempt('small', 1)];
    return (others.find(({ stop }) => stop.kind === 'returned') ?? first).inputs;
  });
}

export interface OpenStage {
  /** Its listing, whose ids are those that the stepper gives. A trace's ids differ, being from another compile. */
  readonly lines: readonly ListingLine[];
  /** Throws an `InputError`. */
  start(inputs: Inputs, stepLimit?: number): Stepper;
}

/** `key` is a trace's. The functions that `fn` calls run as they were written. Gives the reason if it cannot run. */
export function openStage(fn: IrFunction, plan: Plan, key: string, print?: PrintOptions): OpenStage | string {
  let last: RunnableStage | undefined;
  const { failure, assembly } = visitStages(fn, plan, 'asm', (stage) => {
    last = stage;
    return stage.key === key ? 'enough' : undefined;
  });
  if (!last || (key === 'assembly' ? failure : last.key !== key))
    return failure?.message ?? `There is no stage "${key}"`;
  const { snapshot, code } = last;
  const launcherAt = (image: Image) => stageLauncher(image, plan.target, fn, snapshot, code);
  const mismatch = code && layoutMismatch(new Image(fn.module, 1));
  if (mismatch) return `Machine code cannot be run, because ${mismatch}`;
  if (snapshot.kind === 'generic') return 'Generic code does not run. The stages before and after it do';
  return {
    lines: key === 'assembly' ? assembly : printSnapshot(snapshot, plan.target, print),
    start: (inputs, stepLimit = STEPPING_LIMIT) => {
      checkVscale(inputs.vscale);
      const image = new Image(fn.module, inputs.vscale);
      return refusingHalts(
        () => new Stepper(fn, launcherAt(image) as Launcher, readInputs(image, fn, inputs), stepLimit),
      );
    },
  };
}

/** Passing the arguments can fail before any instruction runs, as when a `byval` buffer is too short. */
function refusingHalts<Result>(setUp: () => Result): Result {
  try {
    return setUp();
  } catch (halt) {
    throw halt instanceof Halt ? new InputError(`Setting up the call ${halt.reason}`) : halt;
  }
}
