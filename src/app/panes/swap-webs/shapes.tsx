/** The marks that a web is drawn with. */
import type { ReactNode } from 'react';
import type { Size } from '../../../worker/layout';
import { NodeBox } from '../../graph/shapes';
import type { Change, WebEdge } from './picture';

export const SWAPPED = 'var(--swapped)';
export const SWAPPED_TINT = 'var(--swapped-tint)';

export const GLYPH: Size = { width: 44, height: 13 };

export const orderWords: Readonly<Record<WebEdge['order'], string>> = {
  true: 'lanes in order',
  swapped: 'halves swapped',
  either: 'both halves equal',
};

/** A register's lanes, with the origin at its centre. The program's high half is the filled one. */
export function LaneGlyph({ order, lanes }: Pick<WebEdge, 'order' | 'lanes'>): ReactNode {
  const colour = order === 'swapped' ? SWAPPED : 'var(--text-muted)';
  const [width, height, half] = [GLYPH.width / 2, GLYPH.height, lanes / 2];
  const numbers = (first: number) =>
    half === 1 ? String(first) : `${first}${half === 2 ? ' ' : '–'}${first + half - 1}`;
  return [0, 1].map((side) => {
    const isHigh = order !== 'either' && (side === 1) === (order === 'true');
    const text = order === 'either' ? '=' : numbers(isHigh ? half : 0);
    const x = (side - 1) * width;
    return (
      <g key={side}>
        <rect
          x={x}
          y={-height / 2}
          width={width}
          height={height}
          fill={isHigh ? colour : 'var(--surface)'}
          stroke={colour}
        />
        <text
          x={x + width / 2}
          fontSize={text.length > 3 ? 8 : 9}
          fontWeight={600}
          textAnchor="middle"
          dominantBaseline="central"
          fill={isHigh ? 'var(--surface)' : colour}
        >
          {text}
        </text>
      </g>
    );
  });
}

export type SwapFate = Exclude<Change['fate'], 'rewritten'> | 'undecided';

export const fateColours: Readonly<Record<SwapFate, string>> = {
  undecided: SWAPPED,
  removed: 'var(--good)',
  kept: 'var(--warn)',
  inserted: 'var(--accent)',
};

/** A removed swap is a dashed pill, a kept one a hexagon, and an inserted one a ribbon with notched ends. */
export function SwapShape({ fate, width, height }: Size & { fate: SwapFate }): ReactNode {
  const stroke = fateColours[fate];
  const [tip, middle] = [height * 0.36, height / 2];
  if (fate === 'kept') {
    const d = `M0 ${middle}L${tip} 0H${width - tip}L${width} ${middle}L${width - tip} ${height}H${tip}Z`;
    return <path d={d} fill="var(--warn-tint)" stroke={stroke} strokeWidth={1.5} />;
  }
  if (fate === 'inserted') {
    const d = `M0 0H${width}L${width - tip} ${middle}L${width} ${height}H0L${tip} ${middle}Z`;
    return <path d={d} fill="var(--accent-tint)" stroke={stroke} strokeWidth={1.5} strokeLinejoin="round" />;
  }
  const look = fate === 'removed' ? { fill: 'var(--surface)', strokeDasharray: '4 3' } : { fill: SWAPPED_TINT };
  return <NodeBox width={width} height={height} rx={middle} stroke={stroke} strokeWidth={1.2} {...look} />;
}

export function Legend(): ReactNode {
  return (
    <ul className="plain-list web-legend" aria-label="Legend">
      {(['true', 'swapped'] as const).map((order) => (
        <li key={order}>
          <svg viewBox="-23 -7.5 46 15" aria-hidden="true">
            <LaneGlyph order={order} lanes={4} />
          </svg>
          {orderWords[order]}
        </li>
      ))}
      {(['removed', 'kept', 'inserted'] as const).map((fate) => (
        <li key={fate} className="web-legend-fate">
          <svg viewBox="-1 -1 28 15" aria-hidden="true">
            <SwapShape fate={fate} width={26} height={13} />
          </svg>
          {fate}
        </li>
      ))}
    </ul>
  );
}
