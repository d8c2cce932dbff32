/** A corner of a nest's iteration space, and the order in which its points run. */
import type { Insights } from '../../../worker/protocol';

export type NestPicture = Insights['nest'];
export type NewOrder = NestPicture['order'];

export interface Point {
  readonly outer: number;
  readonly inner: number;
}

export const COLUMNS = 8;
/** A strip is drawn this wide, whatever its size. */
const STRIP = 4;

/** Fusion has a row for each of its two loops. */
export const rowsOf = ({ order }: NestPicture): number => (order.kind === 'fuse' ? 2 : 8);

/** In the order of the source. */
export function pointsOf(picture: NestPicture): Point[] {
  const { slope } = picture;
  const lengthOf = (outer: number) => (slope > 0 ? outer + 1 : slope < 0 ? COLUMNS - outer : COLUMNS);
  return Array.from({ length: rowsOf(picture) }, (_, outer) =>
    Array.from({ length: lengthOf(outer) }, (_, inner) => ({ outer, inner })),
  ).flat();
}

function timeOf({ outer, inner }: Point, order: NewOrder | undefined): number[] {
  if (!order) return [outer, inner];
  if (order.kind === 'tile') return [Math.floor(inner / STRIP), outer, inner];
  return 'size' in order ? [Math.floor(outer / order.size), inner] : [inner, outer];
}

/** The points of one step run together. Without `order`, as the source has them. */
export function stepsOf(points: readonly Point[], order?: NewOrder): Point[][] {
  const steps = new Map<string, Point[]>();
  for (const point of points) {
    const time = timeOf(point, order).join();
    steps.set(time, [...(steps.get(time) ?? []), point]);
  }
  // Each part of a time has one digit.
  return [...steps.keys()].sort().map((time) => steps.get(time) as Point[]);
}

/** Each place where the dependence has both ends among the points. A long one is shortened to fit. */
export function edgesOf({ outer, inner }: NestPicture['arrows'][number], points: readonly Point[]): [Point, Point][] {
  const [down, across] = [outer, inner].map((distance) => Math.max(-4, Math.min(4, distance)));
  return points.flatMap((from): [Point, Point][] => {
    const to = points.find((point) => point.outer === from.outer + down && point.inner === from.inner + across);
    return to ? [[from, to]] : [];
  });
}
