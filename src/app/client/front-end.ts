/** The page's line to clang. This module loads with the first C source, and clang with the first that has no IR yet. */

import files from 'virtual:clang-files';
import shipped from 'virtual:example-ir';
import { proxy, type Remote } from 'comlink';
import { tooSlow } from '../../clang/diagnostics';
import { CLANG_FOLDER } from '../../clang/files';
import type { LlvmBuild } from '../../clang/front-end';
import { translationKey } from '../../clang/written';
import type { FrontEndService } from '../../worker/front-end-service';
import type { Translated, Translation, WrittenSource } from '../../worker/protocol';
import { allowClang, cancelClang, isClangWithheld, useClang } from '../state/clang';
import { useResults } from '../state/results';
import { useWorkerState } from './compiler';
import { ignoreCancelled, WorkerQueue } from './worker-queue';

export { targetsForC } from '../../worker/resolve-targets';

type Clang = Remote<FrontEndService>;

const TIME_LIMIT_SECONDS = 30;
/** How long an edit waits for the one before. A new worker must precompile the headers again, which takes seconds. */
const PATIENCE_MS = 10_000;
/** Enough for every target, a few edits back. */
const TRANSLATIONS_KEPT = 24;

const total = files.program.bytes + files.headers.bytes;
const translations = new Map<string, Translation>();
let isLoaded = false;

const queue = new WorkerQueue<FrontEndService>(
  () => {
    isLoaded = false;
    return new Worker(new URL('../../worker/front-end.worker.ts', import.meta.url), { type: 'module' });
  },
  {
    onBusy: (translating) => useWorkerState.setState({ translating }),
    onCrash: (message) => useClang.setState({ phase: 'failed', message: `clang's worker failed. ${message}` }, true),
  },
);
useClang.subscribe(({ phase }) => phase === 'cancelled' && queue.cancelAll());
useResults.subscribe(({ outdated }, before) => {
  if (outdated !== 'stopped' || before.outdated === 'stopped') return;
  if (useClang.getState().phase === 'idle') queue.cancelAll();
  else cancelClang();
});

async function load(clang: Clang): Promise<void> {
  if (isLoaded || isClangWithheld()) return;
  useClang.setState({ phase: 'starting' }, true);
  const onProgress = (done: number) => {
    if (isLoaded || isClangWithheld()) return;
    useClang.setState(done < total ? { phase: 'downloading', done, total } : { phase: 'starting' }, true);
  };
  const message = await clang.load(new URL(`${CLANG_FOLDER}/`, document.baseURI).href, files, proxy(onProgress));
  isLoaded = message === undefined;
  useClang.setState(message === undefined ? { phase: 'idle' } : { phase: 'failed', message }, true);
}

/** Undefined if clang cannot be had. Rejects with `Cancelled`. */
function askClang<T>(job: (clang: Clang) => Promise<T>, signal?: AbortSignal): Promise<T | Translation | undefined> {
  if (isClangWithheld()) return Promise.resolve(undefined);
  // In a job of its own, so that typing does not abort the download.
  if (!isLoaded) queue.ask(load, { silent: true }).catch(ignoreCancelled);
  return new Promise((resolve, reject) => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const run = async (clang: Clang) => {
      await load(clang);
      if (!isLoaded) return undefined;
      timer = setTimeout(() => {
        resolve({ diagnostics: [tooSlow(TIME_LIMIT_SECONDS)] });
        queue.cancelAll();
      }, TIME_LIMIT_SECONDS * 1000);
      return job(clang);
    };
    queue
      .ask(run, { signal, patience: PATIENCE_MS })
      .then(resolve, reject)
      .finally(() => clearTimeout(timer));
  });
}

export async function translate(
  written: WrittenSource,
  target: string,
  signal?: AbortSignal,
): Promise<Translated | undefined> {
  const key = translationKey(written, target);
  const translation = known(written, target) ?? (await askClang((clang) => clang.translate(written, target), signal));
  if (!translation) return undefined;
  translations.delete(key);
  translations.set(key, translation);
  if (translations.size > TRANSLATIONS_KEPT) translations.delete(translations.keys().next().value ?? '');
  return { ...translation, written };
}

export function disassemble(bitcode: Uint8Array): Promise<Translation | undefined> {
  return askClang((clang) => clang.disassemble(bitcode));
}

export async function optimiseWithLlvm(
  ir: string,
  target: string,
  symbol: string,
  signal: AbortSignal,
): Promise<LlvmBuild | string> {
  allowClang();
  const answer = await askClang((clang) => clang.optimise(ir, target, symbol), signal);
  if (!answer) return 'clang could not be loaded.';
  return 'diagnostics' in answer ? answer.diagnostics[0].message : (answer.problem ?? answer);
}

function known(written: WrittenSource, target: string): Translation | undefined {
  const key = translationKey(written, target);
  return written.text.trim() === '' ? { ir: '', diagnostics: [] } : (translations.get(key) ?? shipped[key]);
}

/** Whether `translate` would answer at once. */
export const isTranslated = (written: WrittenSource, target: string): boolean => known(written, target) !== undefined;
