import { Download, Play, Square } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import type { Measurement } from '../../../measure/protocol';
import { ignoreCancelled } from '../../client/worker-queue';
import { notify } from '../../state/notices';
import { useResults } from '../../state/results';
import { documentFileName, download } from '../../storage/files';
import { Banner, Button, Empty, ScrollArea, Toolbar } from '../../ui/controls';
import { NoFunction, ResultBanners } from '../../ui/ResultState';
import { BesideLlvm } from './BesideLlvm';
import { formatCount, formatTime, Marker, Plot } from './Plot';
import { type Outcome, runMeasurement, timer } from './run';
import './measure.css';

/** A pause in typing. */
const DELAY_MS = 400;

export default function MeasurePane(): ReactNode {
  const shown = useResults((results) => results.shown);
  // Someone's code runs only when it is asked to, so this never travels in a link. Each request is a new object.
  const [request, setRequest] = useState<{ readonly arrival: number }>();
  const [withLlvm, setWithLlvm] = useState(false);
  const [outcome, setOutcome] = useState<Outcome>();
  const isOn = request !== undefined && request.arrival === shown?.arrival;

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new request measures again
  useEffect(() => {
    const subject = shown?.subject;
    setOutcome((last) => (isOn && last ? { ...last, isDone: false } : undefined));
    if (!isOn || !subject) return;
    const running = new AbortController();
    const start = setTimeout(
      () => runMeasurement(shown, subject, withLlvm, running.signal, setOutcome).catch(ignoreCancelled),
      DELAY_MS,
    );
    return () => {
      clearTimeout(start);
      running.abort();
    };
  }, [shown, request, isOn, withLlvm]);

  if (!shown?.subject) return <NoFunction />;
  const start = () => setRequest({ arrival: shown.arrival });
  if (!isOn) {
    return (
      <Empty title="Time it on this machine">
        <p>The function is compiled to WebAssembly and run in this browser, with and without vectorising.</p>
        <Button look="outlined" icon={Play} onClick={start}>
          Measure
        </Button>
      </Empty>
    );
  }

  const { builds, llvm, measurement, problem, titles = [], isDone = false } = outcome ?? {};
  const scenario = typeof builds?.scenario === 'object' ? builds.scenario : undefined;
  const cycles = scenario?.buffers.every(({ degree }) => degree <= 1) ? builds?.cyclesPerElement : undefined;
  return (
    <>
      <Toolbar>
        <Button icon={isDone ? Play : Square} onClick={isDone ? start : () => setRequest(undefined)}>
          {isDone ? 'Measure again' : 'Stop'}
        </Button>
        <label
          className="measure-choice spacer"
          title="Compiles the same code with the real LLVM. It downloads clang, once."
        >
          <input type="checkbox" checked={withLlvm} onChange={({ target }) => setWithLlvm(target.checked)} /> Beside
          LLVM
        </label>
        {builds && (
          <Button icon={Download} label="Download the .wasm file" onClick={() => downloadModule(builds.assembly)} />
        )}
      </Toolbar>
      <ResultBanners />
      {problem && (
        <Banner tone="bad" role="alert">
          {problem}
        </Banner>
      )}
      <ScrollArea className="measure" role="group" aria-label="Measurement" aria-busy={!isDone}>
        {measurement?.points.length ? (
          <Figures measurement={measurement} titles={titles} cycles={cycles} />
        ) : (
          !isDone && <p className="muted">Measuring…</p>
        )}
        {builds && llvm && scenario && <BesideLlvm ours={builds} llvm={llvm} symbol={scenario.symbol} />}
      </ScrollArea>
    </>
  );
}

async function downloadModule(assembly: string): Promise<void> {
  const bytes = await timer.ask(async (service) => await service.assemble(assembly)).catch(ignoreCancelled);
  if (typeof bytes === 'string') notify({ id: 'wasm', tone: 'warning', text: `${bytes}.` });
  else if (bytes) download(documentFileName('.wasm'), bytes, 'application/wasm');
}

function Figures({
  measurement,
  titles,
  cycles,
}: {
  measurement: Measurement;
  titles: readonly string[];
  cycles: number | undefined;
}): ReactNode {
  const { points, cyclesPerNanosecond, roundsDifferently } = measurement;
  // Long enough that the call costs little, and short enough for the nearest caches.
  const typical = points.findLast(({ count }) => count <= 4096) ?? points[0];
  const [ours, ...others] = typical.times;
  const isPerCall = typical.count === 1;
  return (
    <>
      <ul className="plain-list measure-answer" aria-label="Figures">
        <li>
          <strong>{formatTime(ours.median)} ns</strong>{' '}
          <span className="muted">
            {isPerCall ? 'for each call' : `for each element, at ${formatCount(typical.count)}`}
          </span>
        </li>
        {others.map(({ median }, index) => (
          <li key={titles[index + 1]}>
            <strong>{formatTime(median / ours.median)}×</strong>{' '}
            <span className="muted">the speed of “{titles[index + 1]}”</span>
          </li>
        ))}
      </ul>
      {!isPerCall && <Plot points={points} estimate={cycles && cycles / cyclesPerNanosecond} />}
      <table aria-label="Nanoseconds, by count">
        <thead>
          <tr>
            <th scope="col">Count</th>
            {points.map(({ count }) => (
              <th key={count} scope="col">
                {formatCount(count)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {titles.map((title, series) => (
            <tr key={title}>
              <th scope="row">
                <Marker series={series} /> {title}
              </th>
              {points.map(({ count, times: { [series]: time } }) => (
                <td
                  key={count}
                  title={`Half the samples lie between ${formatTime(time.low)} and ${formatTime(time.high)}`}
                >
                  {formatTime(time.median)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <p className="muted measure-note">
        This is WebAssembly in this browser, on made-up inputs, at about {cyclesPerNanosecond.toFixed(1)} GHz. Native
        code may differ. The results agree{roundsDifferently ? ', but for the rounding of floats' : ''}. Each point is
        the median of nine samples, and its bar spans the middle half.
      </p>
    </>
  );
}
