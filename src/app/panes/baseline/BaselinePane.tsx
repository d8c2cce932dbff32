import { Pin, PinOff } from 'lucide-react';
import type { ReactNode } from 'react';
import type { BaselineComparison, Measures } from '../../../worker/protocol';
import { askCompiler } from '../../client/compiler';
import { useAnswer } from '../../client/hooks';
import { programOf } from '../../client/program';
import { Listing } from '../../listing/Listing';
import { isClangWithheld, useClang } from '../../state/clang';
import { useDocument } from '../../state/document';
import { pinBaseline } from '../../state/pipeline';
import { useCompilation, useFocusResult } from '../../state/results';
import { Badge, Button, Empty, Toolbar } from '../../ui/controls';
import { NoFunction, ResultBanners } from '../../ui/ResultState';
import { useCyclesState } from '../cycles/speeds';
import { flagsBeside, labelOf } from './label';
import { SpeedChanges } from './SpeedChanges';
import './baseline.css';

const measureNames: Record<keyof Measures, string> = {
  instructions: 'Instructions',
  swaps: 'Swaps',
  vectorisedLoops: 'Vectorised loops',
};

export default function BaselinePane(): ReactNode {
  const baseline = useDocument((document) => document.baseline);
  const cflags = useDocument(({ settings }) => settings.cflags);
  const result = useFocusResult();
  const catalogue = useCompilation()?.catalogue;
  const isWithheld = useClang(isClangWithheld);
  const [{ cpus }] = useCyclesState();
  const comparison = useAnswer(
    async (shown, subject, signal) => {
      const source = baseline && (await programOf(baseline, [], signal));
      if (!baseline || source === undefined) return undefined;
      const pinned = { source, settings: baseline.settings };
      return askCompiler(shown, (compiler) => compiler.compareWithBaseline(subject, pinned, cpus), { signal });
    },
    [baseline, isWithheld, cpus],
  );
  if (!baseline) {
    return (
      <Empty title="No baseline yet">
        <p className="baseline-hint">
          Pin the assembly as it is. Then change a pass, an option, the target or the source.
        </p>
        <Button look="outlined" icon={Pin} onClick={pinBaseline}>
          Pin a baseline
        </Button>
      </Empty>
    );
  }
  if (!comparison || !result || !catalogue) return <NoFunction />;

  return (
    <>
      <Toolbar>
        <div className="baseline-sides spacer">
          <p>
            <span className="code bad">−</span> Baseline: {labelOf(comparison.baseline, comparison.current, catalogue)}
            {!comparison.sameSource && ', earlier source'}
            {flagsBeside(baseline.settings.cflags, cflags)}
          </p>
          <p>
            <span className="code good">+</span> Now: {labelOf(comparison.current, comparison.baseline, catalogue)}
            {flagsBeside(cflags, baseline.settings.cflags)}
          </p>
        </div>
        <Button icon={Pin} label="Pin again" onClick={pinBaseline} />
        <Button icon={PinOff} label="Unpin" onClick={() => useDocument.setState({ baseline: undefined })} />
      </Toolbar>
      <Changes comparison={comparison} />
      <ResultBanners />
      <Listing
        label="Changes since the baseline"
        lines={comparison.diff.lines}
        defineLine={result.line}
        language="machine"
        target={comparison.current.settings.target}
        subject={JSON.stringify([comparison.function, comparison.current.settings])}
        isDiff
      />
    </>
  );
}

function Changes({ comparison: { baseline, current } }: { comparison: BaselineComparison }): ReactNode {
  const [before, after] = [baseline.measures, current.measures];
  if (!before || !after) return null;
  return (
    <ul className="plain-list baseline-changes" aria-label="Measures">
      <SpeedChanges before={baseline.speeds} after={current.speeds} />
      {(Object.keys(measureNames) as (keyof Measures)[]).map((name) => {
        const change = after[name] - before[name];
        return (
          <li key={name}>
            <span className="muted">{measureNames[name]} </span>
            <div>
              {before[name]} → {after[name]}{' '}
              {change !== 0 && <Badge tone="accent">{change > 0 ? `+${change}` : `−${-change}`}</Badge>}
            </div>
          </li>
        );
      })}
    </ul>
  );
}
