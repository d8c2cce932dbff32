/** The page's line to the compiler's worker. */
import type { Remote } from 'comlink';
import { create } from 'zustand';
import type { Program } from '../../worker/protocol';
import type { CompilerService } from '../../worker/service';
import { DEFAULT_PATIENCE_MS, type JobOptions, type QueueEvents, WorkerQueue } from './worker-queue';

export type Compiler = Remote<CompilerService>;

interface WorkerState {
  readonly busy: boolean;
  /** clang's worker is at work. */
  readonly translating: boolean;
  /** A new object for each crash. */
  readonly crash: { readonly message: string } | undefined;
}

export const useWorkerState = create<WorkerState>(() => ({ busy: false, translating: false, crash: undefined }));

function lengthOf(program: Program): number {
  if (typeof program === 'string') return program.length;
  return Object.values(program.byTarget).reduce((length, { ir = '' }) => length + ir.length, 0);
}

/** A compiler in a worker that starts at its first question. All use one script, so the compiler is fetched once. */
export class CompilerWorker {
  /** What the present worker has read. A source crosses once, however many questions follow. */
  private loaded: Program | undefined;
  private readonly queue: WorkerQueue<CompilerService>;

  constructor(onBusy?: QueueEvents['onBusy']) {
    const onCrash = (message: string) => useWorkerState.setState({ crash: { message } });
    this.queue = new WorkerQueue(
      () => {
        this.loaded = undefined;
        return new Worker(new URL('../../worker/compiler.worker.ts', import.meta.url), { type: 'module' });
      },
      { onBusy, onCrash },
    );
  }

  /** Asks about a program, such as that of `Shown`. Rejects with `Cancelled` if the answer is no longer wanted, or will never come. */
  ask<T>(
    { program }: { readonly program: Program },
    question: (compiler: Compiler) => Promise<T>,
    options: JobOptions = {},
  ): Promise<T> {
    // A new worker has lost every cached function, which costs more the longer the source is.
    const patience = DEFAULT_PATIENCE_MS + lengthOf(program) / 1000;
    return this.queue.ask(
      async (compiler) => {
        // The question follows at once, so the worker need not wait for a page that is busy drawing the keystroke.
        const loading = program === this.loaded ? undefined : compiler.load(program);
        this.loaded = program;
        return (await Promise.all([loading, question(compiler)]))[1];
      },
      { patience, ...options },
    );
  }

  cancelAll(): void {
    this.queue.cancelAll();
  }
}

/** The one that compiles what is on screen. */
const mainWorker = new CompilerWorker((busy) => useWorkerState.setState({ busy }));

export const askCompiler = mainWorker.ask.bind(mainWorker);
export const cancelAllQuestions = mainWorker.cancelAll.bind(mainWorker);
