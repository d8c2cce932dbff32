import { CircleCheck, CircleSlash } from 'lucide-react';
import { type ReactNode, useId } from 'react';
import { classes } from '../../ui/controls';
import { Prose } from '../../ui/Prose';
import {
  COLUMNS,
  edgesOf,
  type NestPicture,
  type NewOrder,
  type Point,
  pointsOf,
  rowsOf,
  stepsOf,
} from './iteration-space';
import type { Side } from './model';
import { SourceLink } from './SourceLink';
import './nest.css';

const PITCH = 26;
const MARGIN = 34;
/** Between an arrow and the points that it joins, and round the points of a vector. */
const CLEARANCE = 6;

const results: Record<NewOrder['kind'], string> = {
  lanes: 'a box is one vector',
  jam: 'a box runs together',
  tile: 'strip by strip, not to scale',
  interchange: 'column by column',
  fuse: 'the two loops in step',
};

const xOf = ({ inner }: Point) => MARGIN + inner * PITCH;
const yOf = ({ outer }: Point) => MARGIN + outer * PITCH;

function lineBetween([from, to]: [Point, Point]): string {
  const [dx, dy] = [xOf(to) - xOf(from), yOf(to) - yOf(from)];
  const [x, y] = [dx, dy].map((length) => (length * CLEARANCE) / Math.hypot(dx, dy));
  return `M${xOf(from) + x} ${yOf(from) + y}L${xOf(to) - x} ${yOf(to) - y}`;
}

/** What one pass did to a nest, or wanted to. */
export function Nest({ picture, sides }: { picture: NestPicture; sides: readonly Side[] }): ReactNode {
  const { isApplied, message, origin, arrows } = picture;
  return (
    <div className="nest">
      <SourceLink origin={origin} className="scop-verdict">
        {isApplied ? <CircleCheck className="good" /> : <CircleSlash className="warn" />}{' '}
        <span>
          <Prose text={message} />
        </span>
      </SourceLink>
      <div className="nest-sides">
        {sides.map((side) => (
          <Space key={side} picture={picture} order={side === 'after' ? picture.order : undefined} />
        ))}
      </div>
      {arrows.length === 0 && <p className="muted">No iteration depends on another.</p>}
      {arrows.map(({ text, origin, forbids }) => (
        <SourceLink key={text} origin={origin} className="scop-verdict">
          <span className={forbids ? 'bad' : 'nest-key'}>→</span>
          <span>
            <Prose text={`${forbids ? 'In the way: ' : ''}${text}`} />
          </span>
        </SourceLink>
      ))}
    </div>
  );
}

function Space({ picture, order }: { picture: NestPicture; order: NewOrder | undefined }): ReactNode {
  const id = useId();
  const { counters, arrows, isApplied } = picture;
  const points = pointsOf(picture);
  const steps = stepsOf(points, order);
  const caption = order ? `${isApplied ? 'After' : 'Refused'}: ${results[order.kind]}` : 'Before: row by row';
  const [width, height] = [COLUMNS, rowsOf(picture)].map((count) => MARGIN + (count - 0.4) * PITCH);
  const isFusion = picture.order.kind === 'fuse';
  return (
    <figure>
      <svg className="nest-space" viewBox={`0 0 ${width} ${height}`} width={width} role="img" aria-label={caption}>
        {['plain', 'forbids'].map((kind) => (
          <marker
            key={kind}
            id={id + kind}
            className={kind}
            viewBox="0 0 6 6"
            refX="5"
            refY="3"
            markerWidth="5"
            markerHeight="5"
            orient="auto"
          >
            <path d="M0 0L6 3L0 6z" />
          </marker>
        ))}
        <text x={MARGIN - 4} y={14}>{`${counters[isFusion ? 0 : 1]} →`}</text>
        <text transform={`translate(8 ${MARGIN - 4}) rotate(90)`}>{`${isFusion ? 'loop' : counters[0]} →`}</text>
        {steps.map((step, index) => {
          const [first, last] = [step[0], step[step.length - 1]];
          const next = steps.at(index + 1)?.[0];
          const isNeighbour =
            next && Math.abs(next.outer - first.outer) <= 1 && Math.abs(next.inner - first.inner) <= 1;
          return (
            <g key={`${first.outer} ${first.inner}`}>
              {next && (
                <path className={classes('nest-order', !isNeighbour && 'jump')} d={lineBetween([first, next])} />
              )}
              {order && 'size' in order && order.kind !== 'tile' && (
                <rect
                  x={xOf(first) - CLEARANCE}
                  y={yOf(first) - CLEARANCE}
                  width={2 * CLEARANCE}
                  height={yOf(last) - yOf(first) + 2 * CLEARANCE}
                  rx={CLEARANCE}
                />
              )}
            </g>
          );
        })}
        {points.map((point) => (
          <circle key={`${point.outer} ${point.inner}`} cx={xOf(point)} cy={yOf(point)} r={3} />
        ))}
        {arrows.flatMap((arrow) => {
          const edges = edgesOf(arrow, points);
          // One within a vector or a strip, since there the new order reverses it.
          const culprit =
            arrow.forbids &&
            (edges.find(([from, to]) => from.outer === 1 && Math.max(from.inner, to.inner) === 4) ?? edges[0]);
          return edges.map((edge) => {
            const kind = edge === culprit ? 'forbids' : 'plain';
            const line = lineBetween(edge);
            return (
              <path
                key={`${arrow.text} ${line}`}
                className={`nest-arrow ${kind}`}
                d={line}
                markerEnd={`url(#${id}${kind})`}
              />
            );
          });
        })}
      </svg>
      <figcaption className="muted">{caption}</figcaption>
    </figure>
  );
}
