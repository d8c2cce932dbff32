/** The page's line to the compiler's worker. */
import type { Remote } from 'comlink';
import { create } from 'zustand';
import type { CompilerService } from '../../worker/service';
import { type JobOptions, WorkerQueue } from './worker-queue';

export type Compiler = Remote<CompilerService>;

interface WorkerState {
  readonly busy: boolean;
  /** A new object for each crash. */
  readonly crash: { readonly message: string } | undefined;
}

export const useWorkerState = create<WorkerState>(() => ({ busy: false, crash: undefined }));

/** A second worker, such as one that runs the user's code, uses the same script, so the compiler is fetched once. */
export function spawnCompilerWorker(): Worker {
  return new Worker(new URL('../../worker/compiler.worker.ts', import.meta.url), { type: 'module' });
}

/** What the present worker has read. A source crosses once, however many questions follow. */
let loadedSource: string | undefined;

const queue = new WorkerQueue<CompilerService>(
  () => {
    loadedSource = undefined;
    return spawnCompilerWorker();
  },
  {
    onBusy: (busy) => useWorkerState.setState({ busy }),
    onCrash: (message) => useWorkerState.setState({ crash: { message } }),
  },
);

/** Asks about `source`. Rejects with `Cancelled` if the answer is no longer wanted, or will never come. */
export function askCompiler<T>(
  source: string,
  question: (compiler: Compiler) => Promise<T>,
  options: JobOptions = {},
): Promise<T> {
  // A new worker has lost every cached function, which costs more the longer the source is.
  const patience = 1500 + source.length / 1000;
  return queue.ask(
    async (compiler) => {
      // The question follows at once, so the worker need not wait for a page that is busy drawing the keystroke.
      const loading = source === loadedSource ? undefined : compiler.load(source);
      loadedSource = source;
      return (await Promise.all([loading, question(compiler)]))[1];
    },
    { patience, ...options },
  );
}

export function cancelAllQuestions(): void {
  queue.cancelAll();
}
