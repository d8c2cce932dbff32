/** Two bar charts on one scale, whose full width is the cycles of a trip. */
import type { CSSProperties, ReactNode } from 'react';
import { cyclesText, formatCycles } from '../../../compiler/pipeline/cycles/format';
import type { CyclesDetail, Limit, LoopCycles, PortPressure } from '../../../worker/speeds';
import { followLines, hoverLines, overlaps, useMarkedLines } from '../../state/marks';
import { classes } from '../../ui/controls';
import type { InstructionRow } from './rows';

const limitNames: Readonly<Record<Limit, readonly [name: string, meaning: string]>> = {
  ports: ['Busiest ports', 'The work that only some ports can do'],
  chain: ['Slowest chain', 'Instructions that wait for each other, from one trip to the next'],
  frontEnd: ['Front end', 'Handing micro-operations to the ports'],
  window: ['Window', 'How many trips can be under way at once'],
};

/** More would be thinner than a pixel. */
const MAX_SHARES = 80;

const widthOf = (part: number, whole: number): CSSProperties => ({ width: `${(100 * part) / whole}%` });

interface BarProps {
  readonly name: ReactNode;
  readonly hint?: string;
  readonly cycles: number;
  readonly isBound: boolean;
  readonly children: ReactNode;
}

function Bar({ name, hint, cycles, isBound, children }: BarProps): ReactNode {
  return (
    <tr className={classes(isBound && 'bound')}>
      <th scope="row" title={hint}>
        {name}
      </th>
      <td>
        <div className="cycles-track">{children}</div>
      </td>
      <td>{formatCycles(cycles)}</td>
    </tr>
  );
}

function Chart({ title, note, children }: { title: string; note: string; children: ReactNode }): ReactNode {
  return (
    <table className="cycles-bars">
      <caption>
        {title} <span className="muted">{note}</span>
      </caption>
      <tbody>{children}</tbody>
    </table>
  );
}

export function Limits({ loop, detail: { limits } }: { loop: LoopCycles; detail: CyclesDetail }): ReactNode {
  const delay = loop.cycles - limits[loop.limit];
  return (
    <Chart title="What limits it" note="cycles a trip, if nothing else did">
      {(Object.keys(limitNames) as Limit[]).map((limit) => {
        const [name, meaning] = limitNames[limit];
        return (
          <Bar key={limit} name={name} hint={meaning} cycles={limits[limit]} isBound={limit === loop.limit}>
            <span className={classes(limit === 'chain' && 'chain')} style={widthOf(limits[limit], loop.cycles)} />
          </Bar>
        );
      })}
      {delay > 0 && (
        <Bar name="All together" hint="With the waits that they cause each other" cycles={loop.cycles} isBound>
          <span
            className={classes(loop.limit === 'chain' && 'chain')}
            style={widthOf(limits[loop.limit], loop.cycles)}
          />
          <span className="delay" style={widthOf(delay, loop.cycles)} />
        </Bar>
      )}
    </Chart>
  );
}

interface PortsProps {
  readonly loop: LoopCycles;
  readonly ports: readonly PortPressure[];
  readonly rows: readonly InstructionRow[];
}

/** Ports that share the same work equally make one row. */
function grouped(ports: readonly PortPressure[]): PortPressure[][] {
  const groups = new Map<string, PortPressure[]>();
  for (const port of ports) {
    const key = JSON.stringify(port.shares);
    groups.set(key, [...(groups.get(key) ?? []), port]);
  }
  return [...groups.values()].sort(([a], [b]) => b.cycles - a.cycles);
}

export function Ports({ loop, ports, rows }: PortsProps): ReactNode {
  const marked = useMarkedLines();
  return (
    <Chart title="Pressure on each port" note="busy cycles a trip">
      {grouped(ports).map((group) => {
        const [{ cycles, shares }] = group;
        const name = group.map((port) => (port.count > 1 ? `${port.name}\u00a0×${port.count}` : port.name)).join(', ');
        const isBound = loop.limit === 'ports' && group.some(({ isBusiest }) => isBusiest);
        return (
          <Bar key={name} name={<code>{name}</code>} cycles={cycles} isBound={isBound}>
            {shares.length > MAX_SHARES ? (
              <span style={widthOf(cycles, loop.cycles)} />
            ) : (
              shares.map((share) => {
                const { text, lines } = rows[share.instruction];
                return (
                  <span
                    key={share.instruction}
                    aria-hidden
                    className={classes(overlaps(lines, marked) && 'marked')}
                    style={widthOf(share.cycles, loop.cycles)}
                    title={`${text}: ${cyclesText(share.cycles)}`}
                    onPointerMove={() => hoverLines(lines)}
                    onPointerLeave={() => hoverLines()}
                    onPointerUp={() => followLines(lines, 'cycles')}
                  />
                );
              })
            )}
          </Bar>
        );
      })}
    </Chart>
  );
}
