import type { ReactNode } from 'react';
import { formatCycles, formatGain } from '../../../compiler/pipeline/cycles/format';
import type { Speed } from '../../../worker/equivalence-protocol';
import { askCompiler } from '../../client/compiler';
import { useAnswer } from '../../client/hooks';
import { Badge } from '../../ui/controls';
import { useCyclesState } from '../cycles/speeds';
import { referenceFor, useBaselineIfAgainst } from '../lanes/against';
import type { Question } from './use-equivalence';

/** A smaller change is within the error of an estimate. */
const NOTABLE = 1.05;

/** Of its widest loop, which does most of the work. */
function mainCycles(speed: Speed | undefined): number | undefined {
  const [widest] = speed?.loops.toSorted((a, b) => b.elements - a.elements) ?? [];
  return widest && widest.cycles / widest.elements;
}

/** Both functions as Lanewise compiles them, side by side. */
export function Costs({
  question: { rewrite, against },
  titles,
}: {
  question: Question;
  titles: readonly string[];
}): ReactNode {
  const [{ cpus }] = useCyclesState();
  const baseline = useBaselineIfAgainst(against);
  const pair = useAnswer(
    async (shown, subject, signal) => {
      const original = await referenceFor(against, subject, signal);
      return (
        original &&
        askCompiler(shown, (compiler) => compiler.speedPair({ ...subject, function: rewrite }, original, cpus), {
          signal,
        })
      );
    },
    [JSON.stringify([rewrite, against, cpus]), baseline],
  );
  if (!pair) return null;
  const [before, after] = pair.speeds.map(mainCycles);
  // Iterations that do unlike amounts of work say nothing about which is faster.
  const isAlike = pair.speeds[0]?.stride === pair.speeds[1]?.stride;
  const gain = before && after && isAlike ? before / after : 1;
  const hasLoops = before !== undefined || after !== undefined;
  return (
    <table className="compare-table">
      <caption>As Lanewise compiles them for {pair.cpu}</caption>
      <thead>
        <tr>
          <td />
          {titles.map((title) => (
            <th key={title} scope="col">
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {hasLoops && (
          <tr>
            <th scope="row">{isAlike ? 'Cycles an element' : 'Cycles an iteration, as written'}</th>
            {pair.speeds.map((speed, side) => (
              <td key={titles[side]}>
                {speed?.loops.map(({ cycles, elements }) => formatCycles(cycles / elements)).join(', ') ||
                  (speed && 'no loop')}{' '}
                {side === 1 && gain >= NOTABLE && <Badge tone="good">{formatGain(gain)} as fast</Badge>}
                {side === 1 && gain <= 1 / NOTABLE && <Badge tone="bad">{formatGain(1 / gain)} as long</Badge>}
              </td>
            ))}
          </tr>
        )}
        <tr>
          <th scope="row">Instructions</th>
          {pair.speeds.map((speed, side) => (
            <td key={titles[side]}>{speed?.instructions ?? 'does not compile'}</td>
          ))}
        </tr>
      </tbody>
    </table>
  );
}
