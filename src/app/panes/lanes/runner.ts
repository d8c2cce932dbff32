/** The user's code runs in workers of its own, so that a long run delays no compile. */
import type { Shown, Subject } from '../../../worker/protocol';
import { type Compiler, CompilerWorker } from '../../client/compiler';
import { useAnswer } from '../../client/hooks';

interface Answer<T> {
  /** The result on screen when it was asked. */
  readonly shown: Shown;
  readonly value: T | undefined;
  /** Why there is no value, if Lanewise itself failed. */
  readonly fault?: string;
}

interface Runner {
  readonly worker: CompilerWorker;
  /** A question waits this long, in case another takes its place. */
  readonly delayMs: number;
}

const stepping: Runner = { worker: new CompilerWorker(), delayMs: 0 };
/** A check waits for a pause in the typing. */
export const checking: Runner = { worker: new CompilerWorker(), delayMs: 500 };

/** `useAnswer`, from a runner. A question that throws gives a fault, and is no crash. */
export function useRun<T>(
  question: (runner: Compiler, subject: Subject) => Promise<T>,
  inputs: readonly unknown[],
  { worker, delayMs } = stepping,
): Answer<T> | undefined {
  return useAnswer(async (shown, subject, signal) => {
    await new Promise((resolve) => setTimeout(resolve, delayMs));
    const job = (runner: Compiler): Promise<Answer<T>> =>
      question(runner, subject).then(
        (value) => ({ shown, value }),
        (error) => ({ shown, value: undefined, fault: String(error) }),
      );
    return worker.ask(shown, job, { signal });
  }, inputs);
}
