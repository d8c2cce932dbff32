/** Runs the user's code for the page. It keeps the last run, so that a step forwards costs one instruction. */
import { vscaleOn } from '../../compiler/codegen/target';
import { Image } from '../../compiler/exec/image';
import { InputError } from '../../compiler/exec/inputs/inputs';
import { sourceNamesOf } from '../../compiler/exec/source-names';
import { Halt } from '../../compiler/exec/stop';
import type { IrFunction } from '../../compiler/ir/function';
import { checkFunction } from '../../compiler/pipeline/check';
import type { Session } from '../../compiler/pipeline/session';
import { checkDumped } from '../../dumps/check';
import { DumpSession } from '../../dumps/session';
import type { Subject } from '../protocol';
import { fillIn, type Prepared, prepare } from './prepare';
import type { Inputs, Moment, Notation, RunAnswer, RunRequest, StageCheck, Tally } from './protocol';
import { Stepper } from './stepper';
import { fitInputs, globalsRead } from './typed-inputs';

function problemFrom(error: unknown): string {
  if (error instanceof InputError) return `${error.message}.`;
  if (error instanceof Halt) return `Setting up the call ${error.reason}.`;
  throw error;
}

export class Runner {
  private last: { fn: IrFunction; revision: number; key: string; answer: RunAnswer; stepper: Stepper } | undefined;

  constructor(private readonly session: Session) {}

  check(subject: Subject): readonly StageCheck[] {
    const { session } = this;
    if (!(session instanceof DumpSession)) return this.checkOurs(subject);
    const theirs = checkDumped(session.dump, session.dumped(subject.function), session.plan(subject.settings));
    return session.canCompile(subject.function) ? theirs.concat(this.checkOurs(subject)) : theirs;
  }

  private checkOurs(subject: Subject): readonly StageCheck[] {
    const { stages, error } = checkFunction(
      this.session.definition(subject.function),
      this.session.plan(subject.settings),
    );
    const last = stages.at(-1);
    // The assembly is the last stage's code, printed.
    return !error && last && last.verdict !== 'differs'
      ? stages.concat({ ...last, key: 'assembly', name: 'assembly' })
      : stages;
  }

  /** `findOriginal` gives what the run is set against, if that is not the function as it was written. */
  step(
    subject: Subject,
    request: RunRequest,
    moment: Moment,
    notation: Notation,
    findOriginal?: () => IrFunction,
  ): RunAnswer {
    const runnable = this.runnable(subject, request.stage, findOriginal);
    if (typeof runnable === 'string')
      return { inputs: undefined, isRefitted: false, globals: [], names: new Map(), problem: runnable };
    const { fn } = runnable;
    const { revision } = fn.module;
    if (this.last?.revision !== revision) this.last = undefined;
    const key = JSON.stringify([subject.settings, request]);
    const typed = request.inputs;
    const names = this.last?.fn === fn ? this.last.answer.names : sourceNamesOf(fn);
    let answer: RunAnswer = { inputs: typed, isRefitted: false, globals: typed?.globals ?? [], names };
    try {
      if (this.last?.fn !== fn || this.last.key !== key) {
        const plan = this.session.plan(subject.settings);
        const vscale = vscaleOn(plan.target, typed?.vscale ?? request.filling.vscale);
        const made = fillIn(fn, plan, { ...request.filling, vscale });
        const inputs = typed
          ? fitInputs(new Image(fn.module, vscale, plan.target.pointerBits), fn, { ...typed, vscale }, made)
          : made;
        const isRefitted = typed !== undefined && JSON.stringify(inputs) !== JSON.stringify({ ...typed, vscale });
        answer = { inputs, isRefitted, globals: inputs.globals ?? [], names, vscaleBits: plan.target.vscaleBits };
        const prepared = runnable.prepare(inputs);
        this.last = {
          fn,
          revision,
          key,
          answer: { ...answer, globals: globalsRead(prepared) },
          stepper: new Stepper(prepared),
        };
      }
      return { ...this.last.answer, view: this.last.stepper.view(moment, notation) };
    } catch (error) {
      return { ...answer, problem: problemFrom(error) };
    }
  }

  /** One of LLVM's stages runs as IR of its own, and is compared with the stage before. Gives why not, if it cannot. */
  private runnable({ function: name, settings }: Subject, stage: string, findOriginal?: () => IrFunction) {
    const { session } = this;
    const plan = session.plan(settings);
    const found = session instanceof DumpSession ? session.changeNamed(name, stage) : undefined;
    if (typeof found === 'string') return `This stage cannot run, because ${found}.`;
    const fn = found?.after ?? session.definition(name);
    const prepareFor = (inputs: Inputs): Prepared => {
      const prepared = prepare(fn, plan, found ? 'input' : stage, inputs);
      const original = found ? !found.doubt && found.before : findOriginal?.();
      if (!original || original.signature.text !== fn.signature.text) return prepared;
      return { ...prepared, startOriginal: prepare(original, plan, 'input', inputs).startOriginal };
    };
    return { fn, prepare: prepareFor };
  }

  /** Gives why not, if the stage cannot run. */
  tally(subject: Subject, stage: string, inputs: Inputs): Tally | string {
    try {
      const runnable = this.runnable(subject, stage);
      if (typeof runnable === 'string') return runnable;
      const execution = runnable.prepare(inputs).start();
      const { kind } = execution.finish();
      return { counts: execution.counts, isComplete: kind === 'returned' || kind === 'exited' };
    } catch (error) {
      return problemFrom(error);
    }
  }
}
