/** Runs a whole program from one function, after the passes: as IR, or as machine code. */
import { vscaleOn } from '../codegen/target';
import { flatten } from '../exec/data';
import type { InstructionCounts } from '../exec/execution';
import { Image } from '../exec/image';
import { checkVscale, InputError } from '../exec/inputs/inputs';
import { spellLane } from '../exec/lane-text';
import { type MachineCode, MachineProgram } from '../exec/machine/program';
import { describeStop } from '../exec/stop';
import { World } from '../exec/world';
import type { IrFunction } from '../ir/function';
import type { Module } from '../ir/module';
import { i32, ptr } from '../ir/types';
import { type CompiledFunction, compileFunction } from './driver';
import type { Diagnostic, OutputForm } from './results';
import { diagnose, irLauncher, irProgram, layoutMismatch, machineLauncher, visitStages } from './runnable';
import type { PipelinePlan } from './settings';

export const DEFAULT_STEP_LIMIT = 20_000_000;

export interface RunOptions {
  readonly form: OutputForm;
  /** By default `main`. */
  readonly entry?: string;
  readonly stepLimit?: number;
  readonly vscale?: number;
  readonly verify?: boolean;
}

export interface ProgramResult {
  /** What the program printed, one character for each byte. */
  readonly output: string;
  /** What it returned or passed to `exit`, as text. Undefined if `error` is set. */
  readonly result: string | undefined;
  readonly error: Diagnostic | undefined;
  readonly counts: InstructionCounts | undefined;
}

class NotCompiled {
  constructor(readonly diagnostic: Diagnostic) {}
}

function demand({ failure }: CompiledFunction, fn: IrFunction): void {
  if (failure) throw new NotCompiled(diagnose(fn, failure));
}

/** `main` may take `argc` and `argv`, and is given no arguments of its own. */
function argumentsFor(fn: IrFunction, world: World): bigint[] {
  const { parameters } = fn.signature;
  if (parameters.length === 0) return [];
  if (parameters[0] !== i32 || parameters.length < 2 || parameters.slice(1).some((type) => type !== ptr)) {
    throw new InputError(
      `@${fn.name} takes arguments, and only a function that takes none, or argc and argv, can be run`,
    );
  }
  // An empty program name follows the list, whose second entry is null.
  const list = world.allocate(world.heap, 'argv', 32, 8, () => {}).spec.base;
  world.shapes.store(world.memory, list, ptr, BigInt(list + 24));
  return [1n, BigInt(list), BigInt(list + 8)];
}

/** Only the functions that the run reaches are compiled, each by its own plan. The plans must share a target. */
export function runProgram(
  module: Module,
  planOf: (fn: IrFunction) => PipelinePlan,
  options: RunOptions,
): ProgramResult {
  const { form, entry = 'main', stepLimit = DEFAULT_STEP_LIMIT, vscale = 1, verify } = options;
  const [first] = module.definitions();
  const machine = first && planOf(first).target;
  const image = new Image(module, vscaleOn(machine ?? {}, vscale), machine?.pointerBits);
  const world = new World(image, { stepLimit });
  const main = image.functionNamed(entry);
  const optimised = (fn: IrFunction) => {
    const result = compileFunction(fn, planOf(fn), 'ir', { verify });
    demand(result.compilation, fn);
    return result.optimised as IrFunction;
  };
  const compiled = (fn: IrFunction) => {
    let last: MachineCode | undefined;
    const keep = ({ code }: { code: MachineCode | undefined }) => {
      last = code;
      return undefined;
    };
    demand(visitStages(fn, planOf(fn), 'asm', keep, { verify }), fn);
    return last;
  };

  try {
    checkVscale(vscale);
    if (!main || main.isDeclaration)
      throw new InputError(`the module does not define @${entry}, so there is nothing to run`);
    const mismatch = form === 'asm' && layoutMismatch(image, machine);
    if (mismatch) throw new InputError(`machine code cannot be run, because ${mismatch}`);
    const { target } = planOf(main);
    const ir = irProgram(image, target, false, optimised);
    const launch =
      form === 'ir' ? irLauncher(ir, entry) : machineLauncher(new MachineProgram(target, ir, compiled), entry);
    const execution = launch(world, argumentsFor(main, world));
    const stop = execution.finish();
    const ran = { output: world.output, counts: execution.counts, result: undefined, error: undefined };
    if (stop.kind === 'returned') {
      const types = world.shapes.scalarTypes(main.signature.result);
      const bits = flatten(stop.value);
      const lanes = types.map((type, lane) => spellLane(type, bits[lane], world.memory));
      return { ...ran, result: lanes.length > 1 ? `<${lanes.join(', ')}>` : (lanes[0] ?? 'void') };
    }
    if (stop.status !== undefined) return { ...ran, result: spellLane(i32, stop.status) };
    const { function: name, line, column } = stop.at;
    return { ...ran, error: { severity: 'error', function: name, line, column, message: describeStop(stop) } };
  } catch (error) {
    if (!(error instanceof NotCompiled || error instanceof InputError)) throw error;
    const diagnostic: Diagnostic =
      error instanceof NotCompiled
        ? error.diagnostic
        : { severity: 'error', line: main?.line || 1, column: 1, message: error.message };
    return { output: world.output, counts: undefined, result: undefined, error: diagnostic };
  }
}
