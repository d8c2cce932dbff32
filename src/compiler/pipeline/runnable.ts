/** Turns the stages of a compile into things that run. */
import { CompileError } from '../codegen/compile-error';
import type { Target } from '../codegen/target';
import type { Datum } from '../exec/data';
import type { Image } from '../exec/image';
import { type Interpreter, IrProgram } from '../exec/ir/interpreter';
import { startInterpreter } from '../exec/ir/wary-interpreter';
import { type MachineCode, MachineProgram, type MachineRoutine } from '../exec/machine/program';
import { Simulator } from '../exec/machine/simulator';
import type { World } from '../exec/world';
import type { IrFunction } from '../ir/function';
import { vaListOf } from '../ir/triple';
import { type CompiledFunction, compileFunction, type DriverOptions, type StageEvent } from './driver';
import type { Diagnostic, OutputForm } from './results';
import type { PipelinePlan } from './settings';

export interface RunnableStage extends StageEvent {
  /** As in a trace: the name, with `#2` and so on where a pass repeats. */
  readonly key: string;
  /** Undefined unless the snapshot is machine code. */
  readonly code: MachineCode | undefined;
  /** From `expand` on, even IR means what it would on the target, whatever the module's data layout says. */
  readonly isForTarget: boolean;
}

/** Thrown through the driver, to leave a snapshot as it is. It is a refusal, so the driver adds nothing to it. */
class Enough extends CompileError {}

/** Shows `visit` each stage, until it says that it has seen enough. */
export function visitStages(
  fn: IrFunction,
  plan: PipelinePlan,
  until: OutputForm,
  visit: (stage: RunnableStage) => 'enough' | undefined,
  options: DriverOptions = {},
): CompiledFunction {
  const seen = new Map<string, number>();
  const observe = (event: StageEvent) => {
    const { name, snapshot } = event;
    const repeat = (seen.get(name) ?? 0) + 1;
    seen.set(name, repeat);
    const code = snapshot.kind === 'machine' ? { fn: snapshot.fn, isFramed: seen.has('frame') } : undefined;
    if (visit({ ...event, key: repeat > 1 ? `${name}#${repeat}` : name, code, isForTarget: seen.has('expand') }))
      throw new Enough({ lines: [0], column: 1 }, 'stopped');
  };
  return compileFunction(fn, plan, until, { ...options, observe }).compilation;
}

/** Why the compile of `fn` stopped, at its place in the source. */
export function diagnose(fn: IrFunction, { origin, message }: NonNullable<CompiledFunction['failure']>): Diagnostic {
  return { severity: 'error', function: fn.name, line: fn.line + origin.lines[0], column: origin.column, message };
}

export function irProgram(
  image: Image,
  target: Target,
  isStrict: boolean,
  versionOf?: (fn: IrFunction) => IrFunction,
): IrProgram {
  return new IrProgram({ image, isStrict, vaList: vaListOf(image.module, target.triple) }, versionOf);
}

/** Runs `fn`, which may be a later form of a function of the image, and holds all code to its promises. */
export function waryProgram(image: Image, target: Target, isStrict: boolean, fn: IrFunction): IrProgram {
  const { setting } = irProgram(image, target, isStrict);
  return new IrProgram({ ...setting, isWary: true }, (written) => (written.name === fn.name ? fn : written));
}

export type Launcher = (world: World, args: readonly Datum[]) => Interpreter | Simulator;

export function irLauncher(program: IrProgram, name: string): Launcher {
  return (world, args) => startInterpreter(program, world, name, args);
}

export function machineLauncher(program: MachineProgram, name: string): Launcher {
  return (world, args) => new Simulator(program, world, program.routine(name) as MachineRoutine, args);
}

/** Runs one stage of `source`. The functions that it calls run as they were written. Generic code does not run. */
export function stageLauncher(
  image: Image,
  target: Target,
  source: IrFunction,
  { snapshot, code, isForTarget }: RunnableStage,
): Launcher | undefined {
  if (snapshot.kind === 'ir' && !isForTarget)
    return irLauncher(waryProgram(image, target, false, snapshot.fn), source.name);
  if (snapshot.kind === 'ir') {
    return irLauncher(
      irProgram(image, target, false, (fn) => (fn === source ? snapshot.fn : fn)),
      source.name,
    );
  }
  const codeOf = (fn: IrFunction) => (fn === source ? code : undefined);
  return code && machineLauncher(new MachineProgram(target, irProgram(image, target, false), codeOf), source.name);
}

/** Why the simulator cannot run this module's code, if it cannot. Every target is little-endian. */
export function layoutMismatch({ module: { layout } }: Image, { pointerBits }: Target): string | undefined {
  const suits = !layout.bigEndian && layout.pointerBits() >= pointerBits;
  return suits ? undefined : `the data layout is not that of a little-endian ${pointerBits}-bit machine`;
}
