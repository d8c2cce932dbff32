/** Runs jobs on a worker one at a time, so that a job nobody waits for any more is dropped before it starts. */
import { type Remote, wrap } from 'comlink';

export interface JobOptions {
  /** Aborting drops the job. If it is running and outlasts `patience`, the worker is replaced. */
  readonly signal?: AbortSignal;
  /** In milliseconds from the job's start. */
  readonly patience?: number;
  /** Lets every other job go first. */
  readonly background?: boolean;
  /** Nobody waits for it, so the worker does not count as busy. */
  readonly silent?: boolean;
}

export interface QueueEvents {
  onBusy?(busy: boolean): void;
  onCrash?(message: string): void;
}

/** The job was dropped, or its worker was. Whoever asked need not report it. */
class Cancelled extends Error {}

export function ignoreCancelled(error: unknown): void {
  if (!(error instanceof Cancelled)) throw error;
}

interface Job<Service> extends JobOptions {
  readonly run: (service: Remote<Service>) => Promise<void>;
  readonly reject: (reason: Cancelled) => void;
}

export const DEFAULT_PATIENCE_MS = 1500;

export class WorkerQueue<Service> {
  private connection: { worker: Worker; service: Remote<Service> } | undefined;
  private waiting: Job<Service>[] = [];
  private running: Job<Service> | undefined;

  constructor(
    private readonly spawn: () => Worker,
    private readonly events: QueueEvents = {},
  ) {}

  /** Rejects only with `Cancelled`. A job that throws counts as a crash. */
  ask<T>(question: (service: Remote<Service>) => Promise<T>, options: JobOptions = {}): Promise<T> {
    return new Promise((resolve, reject) => {
      const run = async (service: Remote<Service>) => {
        const answer = await question(service);
        if (options.signal?.aborted) reject(new Cancelled());
        else resolve(answer);
      };
      this.waiting.push({ ...options, run, reject });
      this.dropAborted();
      this.startNext();
    });
  }

  /** Drops every job, and the worker if it is at work. */
  cancelAll(): void {
    for (const job of this.waiting.splice(0)) job.reject(new Cancelled());
    if (this.running) this.replaceWorker();
  }

  private dropAborted(): void {
    for (const job of this.waiting) if (job.signal?.aborted) job.reject(new Cancelled());
    this.waiting = this.waiting.filter((job) => !job.signal?.aborted);
  }

  private startNext(): void {
    if (this.running) return;
    this.dropAborted();
    const job = this.waiting.find(({ background }) => !background) ?? this.waiting.at(0);
    this.events.onBusy?.(job !== undefined && !job.silent);
    if (!job) return;
    this.waiting.splice(this.waiting.indexOf(job), 1);
    this.running = job;

    const giveUpAt = performance.now() + (job.patience ?? DEFAULT_PATIENCE_MS);
    const giveUp = () => {
      setTimeout(() => this.running === job && this.replaceWorker(), giveUpAt - performance.now());
    };
    job.signal?.addEventListener('abort', giveUp);
    job
      .run(this.connect())
      .catch((error) => this.running === job && this.crash(String(error)))
      .finally(() => {
        job.signal?.removeEventListener('abort', giveUp);
        if (this.running !== job) return;
        this.running = undefined;
        this.startNext();
      });
  }

  private connect(): Remote<Service> {
    if (!this.connection) {
      const worker = this.spawn();
      worker.addEventListener('error', (event) => {
        event.preventDefault();
        if (this.connection?.worker === worker) this.crash(event.message ?? 'Its script could not be loaded.');
      });
      this.connection = { worker, service: wrap<Service>(worker) };
    }
    return this.connection.service;
  }

  private crash(message: string): void {
    this.replaceWorker();
    this.events.onCrash?.(message);
  }

  /** comlink never settles a call to a worker that has ended, so the running job is rejected here. */
  private replaceWorker(): void {
    this.connection?.worker.terminate();
    this.connection = undefined;
    this.running?.reject(new Cancelled());
    this.running = undefined;
    this.startNext();
  }
}
