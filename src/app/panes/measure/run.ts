/** One measurement, from the compile to the last point. */
import { proxy } from 'comlink';
import type { LlvmBuild } from '../../../clang/front-end';
import type { Build, Measurement } from '../../../measure/protocol';
import type { MeasureService } from '../../../worker/measure.worker';
import type { Shown, Subject } from '../../../worker/protocol';
import type { WasmBuilds } from '../../../worker/wasm-builds';
import { askCompiler } from '../../client/compiler';
import { onTarget } from '../../client/hooks';
import { loadFrontEnd, programOf, shownOn } from '../../client/program';
import { WorkerQueue } from '../../client/worker-queue';
import { useDocument } from '../../state/document';

export const TARGET = 'wasm32-simd';
export const TIME_LIMIT_SECONDS = 20;

export interface Outcome {
  readonly isDone: boolean;
  readonly titles: readonly string[];
  readonly builds?: WasmBuilds;
  readonly llvm?: LlvmBuild;
  readonly measurement?: Measurement;
  readonly problem?: string;
}

export const timer = new WorkerQueue<MeasureService>(
  () => new Worker(new URL('../../../worker/measure.worker.ts', import.meta.url), { type: 'module' }),
);

/** Rejects with `Cancelled`. */
export async function runMeasurement(
  shown: Shown,
  subject: Subject,
  withLlvm: boolean,
  signal: AbortSignal,
  report: (outcome: Outcome) => void,
): Promise<void> {
  const { baseline } = useDocument.getState();
  const source = baseline && (await programOf(baseline, [TARGET], signal));
  const pinned = baseline && source !== undefined ? { source, settings: baseline.settings } : undefined;
  const program = await shownOn(shown, [TARGET], signal);
  const builds = await askCompiler(program, (compiler) => compiler.wasmBuilds(onTarget(subject, TARGET), pinned), {
    signal,
  });
  const refuse = (problem: string) => report({ isDone: true, titles: [], builds, problem });
  if (!builds) return refuse('The source has no such function when it is compiled for WebAssembly.');
  const { scenario } = builds;
  if (typeof scenario === 'string') return refuse(scenario);

  const llvm = withLlvm
    ? await (await loadFrontEnd())?.optimiseWithLlvm(builds.ir, TARGET, scenario.symbol, signal)
    : undefined;
  if (typeof llvm === 'string') return refuse(`LLVM did not compile this. ${llvm}`);
  const wanted = {
    Lanewise: builds.assembly,
    'Without vectorising': builds.scalarAssembly,
    Baseline: builds.baseline,
    'LLVM -O3': llvm?.assembly,
  };
  const timed = Object.entries(wanted).flatMap(([title, assembly]): Build[] =>
    assembly === undefined ? [] : [{ title, assembly }],
  );
  let outcome: Outcome = { isDone: false, titles: timed.map(({ title }) => title), builds, llvm };
  const update = (change: Partial<Outcome>) => {
    outcome = { ...outcome, ...change };
    if (!signal.aborted) report(outcome);
  };
  const limit = setTimeout(() => {
    update({ isDone: true, problem: `The measurement was stopped at its limit of ${TIME_LIMIT_SECONDS} seconds.` });
    timer.cancelAll();
  }, 1000 * TIME_LIMIT_SECONDS);
  const onPoint = proxy((measurement: Measurement) => outcome.isDone || update({ measurement }));
  const measurement = await timer
    .ask((service) => service.measure(timed, scenario, onPoint), { signal, patience: 0 })
    .finally(() => clearTimeout(limit));
  update({ isDone: true, measurement, problem: measurement.problem });
}
