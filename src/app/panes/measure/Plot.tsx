/** Time for each element against the count, both on logarithmic scales. */
import type { ReactNode } from 'react';
import type { Point } from '../../../measure/protocol';

const [WIDTH, HEIGHT] = [640, 250];
const [LEFT, RIGHT, TOP, BOTTOM] = [48, 20, 22, 38];

export const formatTime = (nanoseconds: number): string => String(Number(nanoseconds.toPrecision(2)));
export const formatCount = (count: number): string => (count >= 1024 ? `${count / 1024}K` : String(count));

/** Each series has a shape of its own, so that colour alone tells nothing. */
const markers = ['M0-4A4 4 0 1 1 0 4A4 4 0 1 1 0-4', 'M-3.5-3.5h7v7h-7z', 'M0-5 5 0 0 5-5 0z', 'M0-5 4.5 3.5h-9z'];

export function Marker({ series }: { series: number }): ReactNode {
  return (
    <svg className={`measure-marker series-${series}`} viewBox="-6 -6 12 12" aria-hidden>
      <path d={markers[series]} />
    </svg>
  );
}

export function Plot({ points, estimate }: { points: readonly Point[]; estimate: number | undefined }): ReactNode {
  const times = points.flatMap((point) => point.times.flatMap(({ low, high }) => [low, high])).concat(estimate ?? []);
  const [least, most] = [Math.log10(Math.min(...times)) - 0.12, Math.log10(Math.max(...times)) + 0.12];
  const y = (time: number) => HEIGHT - BOTTOM - ((Math.log10(time) - least) / (most - least)) * (HEIGHT - TOP - BOTTOM);
  const x = (index: number) => LEFT + ((index + 0.5) / points.length) * (WIDTH - LEFT - RIGHT);
  const decades = Array.from(
    { length: Math.ceil(most) - Math.floor(least) },
    (_, step) => 10 ** (Math.floor(least) + step),
  );
  const steps = most - least > 3 ? [1] : most - least > 0.8 ? [1, 2, 5] : [1, 1.5, 2, 3, 5, 7];
  const ticks = decades
    .flatMap((decade) => steps.map((step) => step * decade))
    .filter((tick) => y(tick) >= TOP && y(tick) <= HEIGHT - BOTTOM);
  return (
    <svg
      className="measure-plot"
      viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
      role="img"
      aria-label="Nanoseconds for each element, by count. The table has the figures."
    >
      <text x={0} y={11}>
        ns for each element
      </text>
      <text x={WIDTH - RIGHT} y={HEIGHT - 3} textAnchor="end">
        count
      </text>
      {ticks.map((tick) => (
        <g key={tick}>
          <path className="grid" d={`M${LEFT} ${y(tick)}H${WIDTH - RIGHT}`} />
          <text x={LEFT - 6} y={y(tick) + 4} textAnchor="end">
            {formatTime(tick)}
          </text>
        </g>
      ))}
      {points.map(({ count }, index) => (
        <text key={count} x={x(index)} y={HEIGHT - BOTTOM + 17} textAnchor="middle">
          {formatCount(count)}
        </text>
      ))}
      {estimate !== undefined && (
        <>
          <path className="estimate" d={`M${LEFT} ${y(estimate)}H${WIDTH - RIGHT}`} />
          <text x={LEFT + 4} y={y(estimate) - 5}>
            estimate
          </text>
        </>
      )}
      {markers.slice(0, points[0].times.length).map((marker, series) => (
        <g key={marker} className={`series-${series}`}>
          <polyline points={points.map(({ times }, index) => `${x(index)},${y(times[series].median)}`).join(' ')} />
          {points.map(({ count, times: { [series]: time } }, index) => (
            <g key={count}>
              <path className="spread" d={`M${x(index)} ${y(time.low)}V${y(time.high)}`} />
              <path d={marker} transform={`translate(${x(index)} ${y(time.median)})`} />
            </g>
          ))}
        </g>
      ))}
    </svg>
  );
}
