/** Takes one function through the passes and the code generator. The module is never changed. */

import { verifyFunction } from '../analysis/verifier';
import { capabilitiesOf } from '../codegen/capabilities';
import { CompileError } from '../codegen/compile-error';
import { emitFunction } from '../codegen/emit/function';
import { type CodeObserver, generateCode, type Snapshot } from '../codegen/generate';
import { cloneFunction } from '../ir/clone';
import { internalError, type ListingLine } from '../ir/diagnostic';
import type { IrFunction } from '../ir/function';
import { mentionsOf } from '../ir/mentions';
import { functionOrigin, type Origin } from '../ir/origin';
import { forgetListedNames } from '../ir/printer/mention';
import type { PassContext, PassInfo } from '../passes/pass';
import { targetList } from '../targets/list';
import { calleesOf } from './callees';
import { type LoggedRemark, PassLog } from './pass-log';
import type { Counters, Insight, OutputForm } from './results';
import type { PipelinePlan } from './settings';
import { withPreferredWidth } from './vector-width';

export interface StageEvent {
  readonly name: string;
  /** Set if the stage is optional. */
  readonly pass: PassInfo | undefined;
  readonly isOn: boolean;
  /** Later stages change it, so print, run or clone it at once. */
  readonly snapshot: Snapshot;
  readonly insights: readonly Insight[];
}

export interface DriverOptions {
  /** Checks the code after every stage, and proves the allocation. An internal error then comes with its stack. */
  readonly verify?: boolean;
  /** Called with the input, and after every stage. */
  readonly observe?: (event: StageEvent) => void;
}

export interface Failure {
  readonly stage: string;
  readonly origin: Origin;
  readonly message: string;
  /** Whether Lanewise is at fault, and not the input. */
  readonly isInternal: boolean;
}

/** It holds on to no IR, and its lines count from the function's first, so it can outlive the module. */
export interface CompiledFunction {
  readonly remarks: readonly LoggedRemark[];
  readonly counters: Counters;
  readonly assembly: readonly ListingLine[];
  readonly failure: Failure | undefined;
  /** The globals that it still refers to after the passes. */
  readonly mentions: readonly string[];
}

class Driver implements CodeObserver {
  readonly log: PassLog;
  readonly verify: boolean;
  /** The stage to blame if something is thrown. */
  current = 'input';
  private readonly capabilities;

  constructor(
    source: IrFunction,
    private readonly plan: PipelinePlan,
    private readonly options: DriverOptions,
  ) {
    this.verify = options.verify ?? false;
    this.capabilities = withPreferredWidth(capabilitiesOf(plan.target, targetList), source, plan);
    const callees = calleesOf(source.module, plan, capabilitiesOf(plan.target, targetList));
    this.log = new PassLog(options.observe !== undefined, this.verify, callees);
  }

  stage<S extends Snapshot>(name: string, run: () => S): S {
    this.current = name;
    const snapshot = run();
    this.finish(undefined, true, snapshot);
    return snapshot;
  }

  pass<S extends Snapshot>(pass: PassInfo & { run(fn: S['fn'], context: PassContext): void }, snapshot: S): void {
    this.current = pass.name;
    if (snapshot.kind === 'ir') forgetListedNames(snapshot.fn);
    const isOn = this.plan.isOn(pass);
    if (isOn) pass.run(snapshot.fn, this.log.contextFor(pass, this.capabilities, this.plan.optionsOf(pass)));
    this.finish(pass, isOn, snapshot);
  }

  isOn(pass: PassInfo): boolean {
    return this.plan.isOn(pass);
  }

  private finish(pass: PassInfo | undefined, isOn: boolean, snapshot: Snapshot): void {
    if (this.verify && isOn && snapshot.kind === 'ir') {
      const [fault] = verifyFunction(snapshot.fn);
      if (fault) throw new Error(`it leaves invalid IR (from line ${fault.line}): ${fault.message}`);
    }
    this.options.observe?.({ name: this.current, pass, isOn, snapshot, insights: this.log.takeInsights() });
  }
}

/** `optimised` is for the form `ir`, and is absent if a pass failed. */
export function compileFunction(
  source: IrFunction,
  plan: PipelinePlan,
  until: OutputForm,
  options: DriverOptions = {},
): { compilation: CompiledFunction; optimised: IrFunction | undefined } {
  const driver = new Driver(source, plan, options);
  let optimised: IrFunction | undefined;
  let assembly: readonly ListingLine[] = [];
  let failure: Failure | undefined;
  let mentions: string[] | undefined;
  try {
    const snapshot = driver.stage('input', () => ({ kind: 'ir', fn: cloneFunction(source) }));
    for (const pass of plan.irPasses) driver.pass(pass, snapshot);
    mentions = [...mentionsOf(snapshot.fn).keys()];
    if (until === 'ir') optimised = snapshot.fn;
    else {
      const code = generateCode(snapshot.fn, plan.target, driver);
      driver.current = 'assembly';
      assembly = emitFunction(code, source, plan.target);
      if (plan.dialect) assembly = plan.dialect(assembly, true);
    }
  } catch (error) {
    failure = failureFrom(error, driver, source);
  }
  const { remarks, counters } = driver.log;
  mentions ??= [...mentionsOf(source).keys()];
  return { compilation: { remarks, counters, assembly, failure, mentions }, optimised };
}

function failureFrom(error: unknown, { current: stage, verify }: Driver, fn: IrFunction): Failure {
  if (error instanceof CompileError) return { stage, origin: error.origin, message: error.message, isInternal: false };
  const detail = error instanceof Error ? (verify && error.stack) || error.message : String(error);
  const message = internalError(`${stage}, on @${fn.name}`, detail);
  return { stage, origin: functionOrigin, message, isInternal: true };
}
