/** Tests two functions, and then proves them alike, in a worker that nothing else waits for. */
import files from 'virtual:solver-files';
import { proxy } from 'comlink';
import { useEffect, useRef, useState } from 'react';
import { DEFAULT_PROOF_SECONDS } from '../../../compiler/compare/results';
import { SOLVER_FOLDER } from '../../../solver/files';
import type { EquivalenceAnswer, SolverSite } from '../../../worker/equivalence-protocol';
import type { Shown } from '../../../worker/protocol';
import { type Compiler, CompilerWorker } from '../../client/compiler';
import { ignoreCancelled } from '../../client/worker-queue';
import { useResults } from '../../state/results';
import { type Against, referenceFor, useBaselineIfAgainst } from '../lanes/against';

export interface Question {
  readonly rewrite: string;
  /** Of the rewrite. Without it, the function as it was written. */
  readonly stage?: string;
  readonly against: Against;
}

export interface Progress {
  readonly answer: EquivalenceAnswer | undefined;
  /** What is still going on. */
  readonly doing: 'testing' | 'proving' | { readonly downloaded: number } | undefined;
}

export interface Comparison extends Progress {
  readonly seconds: number;
  cancel(): void;
  retry(seconds: number): void;
}

const worker = new CompilerWorker();
/** For a pause in the typing. */
const DELAY_MS = 250;
/** The solver counts its steps and not its time, so a slow machine may overrun. */
const OVERRUN = 1.5;
const STARTING_MS = 5000;

const started: Progress = { answer: undefined, doing: 'testing' };

function withoutProof({ answer }: Progress, reason: string): Progress {
  const isTested = answer && answer.problem === undefined && answer.result.verdict === 'tested';
  return {
    answer: isTested
      ? { ...answer, result: { ...answer.result, reason } }
      : { problem: `There is no verdict, because ${reason}.` },
    doing: undefined,
  };
}

async function compare(
  shown: Shown,
  question: Question,
  seconds: number,
  signal: AbortSignal,
  report: (progress: Progress) => void,
  onOverrun: () => void,
) {
  const { rewrite, stage, against } = question;
  const original = shown.subject && (await referenceFor(against, shown.subject, signal));
  if (!shown.subject || !original)
    return report({ answer: { problem: 'The baseline cannot be read.' }, doing: undefined });
  const subject = { ...shown.subject, function: rewrite };
  const ask = (site?: SolverSite, onProgress?: (bytes: number) => void) => {
    const job = (compiler: Compiler) =>
      compiler
        .equivalence(subject, { original, stage }, site, onProgress && proxy(onProgress))
        .catch((error) => ({ problem: `Lanewise itself failed: ${error}` }));
    return worker.ask<EquivalenceAnswer>(shown, job, { signal, patience: 500 });
  };
  const answer = await ask();
  if (answer.problem !== undefined || answer.result.verdict !== 'tested') return report({ answer, doing: undefined });

  let timer: ReturnType<typeof setTimeout> | undefined;
  const onProgress = (bytes: number) => {
    const isLoaded = bytes >= files.program.bytes;
    clearTimeout(timer);
    if (isLoaded) timer = setTimeout(onOverrun, 1000 * OVERRUN * seconds + STARTING_MS);
    report({ answer, doing: isLoaded ? 'proving' : { downloaded: bytes / files.program.bytes } });
  };
  onProgress(files.program.bytes);
  const folder = new URL(`${SOLVER_FOLDER}/`, document.baseURI).href;
  report({
    answer: await ask({ folder, files, seconds }, onProgress).finally(() => clearTimeout(timer)),
    doing: undefined,
  });
}

export function useEquivalence(question: Question): Comparison {
  const shown = useResults((results) => results.shown);
  const baseline = useBaselineIfAgainst(question.against);
  const [progress, setProgress] = useState(started);
  const [attempt, setAttempt] = useState({ seconds: DEFAULT_PROOF_SECONDS });
  const stop = useRef((_reason: string) => {});
  // Choosing a stage or a function to look at gives a new result, but not a new question.
  const key = JSON.stringify([question, shown?.source, shown?.subject?.settings]);
  const flags = typeof shown?.program === 'object' ? shown.program.flags : undefined;
  // biome-ignore lint/correctness/useExhaustiveDependencies: `key` stands for the question and the result
  useEffect(() => {
    const asking = new AbortController();
    const report = (next: Progress) => asking.signal.aborted || setProgress(next);
    const giveUp = (reason: string) => {
      if (!asking.signal.aborted) setProgress((last) => withoutProof(last, reason));
      asking.abort();
    };
    const onOverrun = () => giveUp(`the solver found no answer in ${attempt.seconds} s`);
    stop.current = giveUp;
    report(started);
    const timer = setTimeout(() => {
      if (!shown) return;
      compare(shown, question, attempt.seconds, asking.signal, report, onOverrun).catch((error) => {
        ignoreCancelled(error);
        giveUp('its worker stopped');
      });
    }, DELAY_MS);
    return () => {
      clearTimeout(timer);
      asking.abort();
    };
  }, [key, flags, baseline, attempt]);
  return {
    ...progress,
    seconds: attempt.seconds,
    cancel: () => stop.current('it was cancelled'),
    retry: (seconds) => setAttempt({ seconds }),
  };
}
