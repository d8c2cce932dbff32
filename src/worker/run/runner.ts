/** Runs the user's code for the page. It keeps the last run, so that a step forwards costs one instruction. */
import { Image } from '../../compiler/exec/image';
import { InputError } from '../../compiler/exec/inputs/inputs';
import { sourceNamesOf } from '../../compiler/exec/source-names';
import { Halt } from '../../compiler/exec/stop';
import type { IrFunction } from '../../compiler/ir/function';
import { checkFunction } from '../../compiler/pipeline/check';
import type { Session } from '../../compiler/pipeline/session';
import type { Subject } from '../protocol';
import { fillIn, prepare } from './prepare';
import type { Inputs, Moment, Notation, RunAnswer, RunRequest, StageCheck, Tally } from './protocol';
import { Stepper } from './stepper';
import { fitInputs, globalsRead } from './typed-inputs';

function problemFrom(error: unknown): string {
  if (error instanceof InputError) return `${error.message}.`;
  if (error instanceof Halt) return `Setting up the call ${error.reason}.`;
  throw error;
}

export class Runner {
  private last: { fn: IrFunction; key: string; answer: RunAnswer; stepper: Stepper } | undefined;

  constructor(private readonly session: Session) {}

  check(subject: Subject): readonly StageCheck[] {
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

  step(subject: Subject, request: RunRequest, moment: Moment, notation: Notation): RunAnswer {
    const fn = this.session.definition(subject.function);
    const key = JSON.stringify([subject.settings, request]);
    const typed = request.inputs;
    const names = this.last?.fn === fn ? this.last.answer.names : sourceNamesOf(fn);
    let answer: RunAnswer = { inputs: typed, isRefitted: false, globals: typed?.globals ?? [], names };
    try {
      if (this.last?.fn !== fn || this.last.key !== key) {
        const plan = this.session.plan(subject.settings);
        const made = fillIn(fn, plan, { ...request.filling, vscale: typed?.vscale ?? request.filling.vscale });
        const inputs = typed ? fitInputs(new Image(fn.module, typed.vscale), fn, typed, made) : made;
        const isRefitted = typed !== undefined && JSON.stringify(inputs) !== JSON.stringify(typed);
        answer = { inputs, isRefitted, globals: inputs.globals ?? [], names };
        const prepared = prepare(fn, plan, request.stage, inputs);
        this.last = { fn, key, answer: { ...answer, globals: globalsRead(prepared) }, stepper: new Stepper(prepared) };
      }
      return { ...this.last.answer, view: this.last.stepper.view(moment, notation) };
    } catch (error) {
      return { ...answer, problem: problemFrom(error) };
    }
  }

  /** Gives why not, if the stage cannot run. */
  tally(subject: Subject, stage: string, inputs: Inputs): Tally | string {
    try {
      const execution = prepare(
        this.session.definition(subject.function),
        this.session.plan(subject.settings),
        stage,
        inputs,
      ).start();
      const { kind } = execution.finish();
      return { counts: execution.counts, isComplete: kind === 'returned' || kind === 'exited' };
    } catch (error) {
      return problemFrom(error);
    }
  }
}
