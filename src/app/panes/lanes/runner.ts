/** The user's code runs in workers of its own, so that a long run delays no compile. */
import { useEffect, useState } from 'react';
import type { Shown, Subject } from '../../../worker/protocol';
import type { CompilerService } from '../../../worker/service';
import { type Compiler, spawnCompilerWorker } from '../../client/compiler';
import { ignoreCancelled, WorkerQueue } from '../../client/worker-queue';
import { useResults } from '../../state/results';

export interface Answer<T> {
  /** The result on screen when it was asked. */
  readonly shown: Shown;
  readonly value: T | undefined;
  /** Why there is no value, if Lanewise itself failed. */
  readonly fault?: string;
}

type Question<T> = (runner: Compiler, subject: Subject) => Promise<T>;

/** A worker that starts at its first question. */
export class RunnerWorker {
  private loadedSource: string | undefined;
  private readonly queue = new WorkerQueue<CompilerService>(() => {
    this.loadedSource = undefined;
    return spawnCompilerWorker();
  });

  /** A question waits this long, in case another takes its place. */
  constructor(readonly delayMs: number) {}

  ask<T>(shown: Shown, subject: Subject, question: Question<T>, signal: AbortSignal): Promise<Answer<T>> {
    const job = async (runner: Compiler): Promise<Answer<T>> => {
      try {
        if (shown.source !== this.loadedSource) await runner.load(shown.source);
        this.loadedSource = shown.source;
        return { shown, value: await question(runner, subject) };
      } catch (error) {
        return { shown, value: undefined, fault: String(error) };
      }
    };
    return this.queue.ask(job, { signal });
  }
}

const stepping = new RunnerWorker(0);

/** Like `useCompilerAnswer`. */
export function useRun<T>(question: Question<T>, inputs: readonly unknown[], worker = stepping): Answer<T> | undefined {
  const shown = useResults((results) => results.shown);
  const [answer, setAnswer] = useState<Answer<T>>();
  // biome-ignore lint/correctness/useExhaustiveDependencies: `inputs` stands for what `question` closes over
  useEffect(() => {
    const subject = shown?.subject;
    if (!subject) return setAnswer(undefined);
    const asking = new AbortController();
    const ask = () => worker.ask(shown, subject, question, asking.signal).then(setAnswer, ignoreCancelled);
    const timer = setTimeout(ask, worker.delayMs);
    return () => {
      clearTimeout(timer);
      asking.abort();
    };
  }, [shown, ...inputs]);
  return answer;
}
