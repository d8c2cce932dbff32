/** What the SCoP pane draws of a nest: two of its loops, its dependences, and the order that a pass gave or wanted. */
import { Evolution, Expr } from '../../analysis/induction';
import type { Loop } from '../../analysis/loops';
import { isZero, type Span } from '../../analysis/nest';
import { counterOf } from '../../analysis/scop/notation';
import type { Origin } from '../../ir/origin';
import { anchorOf, loopLabel } from '../loops';
import type { PassContext } from '../pass';
import { describeAccessInWords } from '../vectorize/analyse/dependences';
import { formatDistances, type Legality } from './legality';

/** `size` iterations of the outer loop run together, or of the inner one in a tile. */
export type NewOrder =
  { readonly kind: 'lanes' | 'jam' | 'tile'; readonly size: number } | { readonly kind: 'interchange' | 'fuse' };

export interface NestArrow {
  /** The shortest that it can be, in iterations of the two loops. */
  readonly outer: number;
  readonly inner: number;
  readonly text: string;
  readonly origin: Origin;
  readonly forbids: boolean;
}

export interface NestPicture {
  readonly loop: string;
  readonly origin: Origin;
  readonly message: string;
  readonly order: NewOrder;
  readonly isApplied: boolean;
  readonly counters: readonly [outer: string, inner: string];
  /** Whether the inner loop gets longer (1) or shorter (-1) as the outer one goes on. */
  readonly slope: number;
  readonly arrows: readonly NestArrow[];
}

declare module '../pass' {
  interface Insights {
    nest: NestPicture;
  }
}

const shortest = ({ min, max }: Span): number => (min > 0 ? min : max < 0 ? max : min < 0 ? -1 : 0);

/** For `fuse`, the two loops are neighbours, and the picture has a row for each. */
export function drawNest(
  { explain }: PassContext,
  [outer, inner]: readonly [Loop, Loop],
  evolution: Evolution,
  { dependences, forbidding }: Legality,
  order: NewOrder,
  message: string,
): void {
  explain('nest', () => {
    // Asking the passes' own analysis could sharpen it, and so change the code.
    const own = new Evolution(evolution.fn);
    const arrows = new Map<string, NestArrow>();
    for (const dependence of forbidding ? [...dependences, forbidding] : dependences) {
      const { source, sink, distances, isInOneArray } = dependence;
      const forbids = dependence === forbidding;
      if (!forbids && (!isInOneArray || (order.kind !== 'fuse' && distances.slice(0, 2).every(isZero)))) continue;
      const [first, second = 0] = distances.map(shortest);
      const [down, across] =
        order.kind === 'fuse' ? [Number(source.loops[0] !== sink.loops[0]), first] : [first, second];
      const text = `${formatDistances(distances)} from ${describeAccessInWords(source)} to ${describeAccessInWords(sink)}`;
      if (down !== 0 || across !== 0)
        arrows.set(`${down} ${across}`, { outer: down, inner: across, text, origin: sink.instruction.origin, forbids });
    }
    const [limit = Expr.of(0n)] = own.tripCount(inner).limits;
    return {
      loop: loopLabel(outer),
      origin: anchorOf(outer).origin,
      message,
      order,
      isApplied: !forbidding,
      counters: [counterOf(outer, own).name, counterOf(inner, own).name],
      slope: order.kind === 'fuse' ? 0 : Math.sign(Number(own.split(limit, outer)?.step.constant ?? 0n)),
      arrows: [...arrows.values()],
    };
  });
}
