/** The hot path, with its slowest chain marked, and beside each instruction when it runs in the first few trips. */
import { type CSSProperties, type KeyboardEvent, type ReactNode, useState } from 'react';
import { cyclesText } from '../../../compiler/pipeline/cycles/format';
import type { CyclesDetail, LoopCycles, Run } from '../../../worker/speeds';
import { Code } from '../../listing/Code';
import { followLines, hoverLines, overlaps, useMarkedLines } from '../../state/marks';
import { classes, counted } from '../../ui/controls';
import type { InstructionRow } from './rows';

const MAX_ROWS = 500;
const MOST_TICKS = 12;

interface TimelineProps {
  readonly loop: LoopCycles;
  readonly detail: CyclesDetail;
  readonly rows: readonly InstructionRow[];
}

function tickFor(span: number): number {
  const decade = 10 ** Math.floor(Math.log10(Math.max(1, span / MOST_TICKS)));
  return decade * ([1, 2, 5].find((step) => step * decade * MOST_TICKS >= span) ?? 10);
}

export function Timeline({ loop, detail: { timeline, limits }, rows }: TimelineProps): ReactNode {
  const marked = useMarkedLines();
  const [current, setCurrent] = useState(0);
  const shown = rows.slice(0, MAX_ROWS);
  const last = timeline.flat().reduce((most, { ends }) => Math.max(most, ends), 1);
  const tick = tickFor(last);
  const ticks = Array.from({ length: Math.ceil(last / tick) }, (_, index) => index * tick);
  const links = rows.flatMap(({ chainCycles }, index) => (chainCycles === undefined ? [] : index));
  const scale = { '--span': ticks.length * tick, '--tick': tick, '--trips': timeline.length } as CSSProperties;

  const onKeyDown = (event: KeyboardEvent<HTMLElement>) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const next = step && event.currentTarget.closest('tbody')?.querySelectorAll('button')[current + step];
    if (!next) return;
    event.preventDefault();
    next.focus();
    next.click();
  };

  return (
    <div className="cycles-timeline">
      <table style={scale} className={classes(loop.limit === 'chain' && 'chain-bound')}>
        <caption>
          The hot path{timeline.length > 0 && `, for ${counted(timeline.length, 'trip')}`}
          <Legend trips={timeline.length} chain={limits.chain} />
        </caption>
        <thead>
          <tr>
            <th scope="col">Instruction</th>
            <th scope="col" title="The cycles from its start to its result">
              Latency
            </th>
            <th scope="col" aria-label="Cycles in which it runs">
              <div className="cycles-axis">
                {timeline.length > 0 && ticks.map((cycle) => <span key={cycle}>{cycle}</span>)}
              </div>
            </th>
          </tr>
        </thead>
        <tbody>
          {shown.map(({ id, text, doc, lines, latency, microOps, chainCycles }, index) => (
            <tr
              key={id}
              className={classes(
                overlaps(lines, marked) && 'marked',
                chainCycles !== undefined && 'link',
                index > links[0] && index <= links[links.length - 1] && 'joined-above',
                index >= links[0] && index < links[links.length - 1] && 'joined-below',
              )}
              onPointerMove={() => hoverLines(lines)}
              onPointerLeave={() => hoverLines()}
            >
              <th scope="row">
                <button
                  type="button"
                  className="code"
                  title={[text, doc, counted(microOps, 'micro-operation')].filter(Boolean).join('\n')}
                  aria-description={
                    chainCycles === undefined ? undefined : `Adds ${cyclesText(chainCycles)} to the slowest chain`
                  }
                  tabIndex={index === Math.min(current, shown.length - 1) ? 0 : -1}
                  onFocus={() => setCurrent(index)}
                  onKeyDown={onKeyDown}
                  onClick={() => followLines(lines, 'cycles')}
                >
                  <Code text={text} language="machine" />
                </button>
              </th>
              <td>{latency}</td>
              <td>{timeline.length > 0 && <Runs runs={timeline.map((trip) => trip[index])} />}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > MAX_ROWS && <p className="muted">And {counted(rows.length - MAX_ROWS, 'more instruction')}.</p>}
    </div>
  );
}

function Runs({ runs }: { runs: readonly Run[] }): ReactNode {
  const label = `Starts in cycles ${runs.map(({ starts }) => starts).join(', ')}`;
  return (
    <div className="cycles-runs" role="img" aria-label={label} title={label}>
      {runs.map(({ enters, starts, ends }, trip) => (
        <span
          // biome-ignore lint/suspicious/noArrayIndexKey: a trip is nothing but its number
          key={trip}
          style={{ '--trip': trip, '--enters': enters, '--starts': starts, '--ends': ends } as CSSProperties}
        />
      ))}
    </div>
  );
}

function Legend({ trips, chain }: { trips: number; chain: number }): ReactNode {
  return (
    <span className="cycles-legend muted">
      {chain > 0 && <span className="key-chain">slowest chain, {cyclesText(chain)}</span>}
      {trips > 0 && <span className="key-waits">waits</span>}
      {trips > 0 && <span className="key-runs">runs; each later trip is lower and paler</span>}
    </span>
  );
}
