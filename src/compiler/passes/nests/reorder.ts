/** What `loop-interchange` and `loop-tile` share, once each has found a rectangle that it wants to walk differently. */
import { anchorOf, type Rewrite } from '../loops';
import { strictAliasingNote } from '../loops/strict-aliasing';
import type { PassContext } from '../pass';
import { checkOrder, describeForbidding, remarkOnForbidding, remarkOnTests } from './legality';
import { drawNest, type NewOrder } from './picture';
import { isDistributed, isReversedInRectangle, type Rectangle, RectangleBuilder } from './rectangle';

export interface Reordering {
  readonly order: NewOrder;
  /** Of the remark, and the suffix of the new blocks. */
  readonly code: string;
  readonly counter: string;
  /** The subject of a sentence on why it is refused. */
  readonly action: string;
  /** A sentence on what was done. */
  readonly result: string;
  /** Whether a refusal is a missed chance, and not just a note. */
  readonly isMissed: boolean;
  walk(builder: RectangleBuilder): void;
}

export function planReordering(rectangle: Rectangle, context: PassContext, wanted: Reordering): Rewrite | undefined {
  const { shape, inner } = rectangle;
  const { root, evolution } = shape;
  const legality = checkOrder(shape.nest, (dependence) => isReversedInRectangle(rectangle, dependence));
  const { forbidding, tests } = legality;
  if (!forbidding && tests.isHopeless) return undefined;
  const distributed = isDistributed(rectangle) ? ' The stores around the inner loop have loops of their own.' : '';
  const message = forbidding
    ? describeForbidding(forbidding, wanted.action)
    : wanted.result + distributed + strictAliasingNote(root, evolution);
  drawNest(context, [root, inner], evolution, legality, wanted.order, message);
  if (forbidding) {
    if (wanted.isMissed) remarkOnForbidding(context, forbidding, message);
    else context.remarks.note(anchorOf(root), 'dependence', message);
    return undefined;
  }
  context.remarks.applied(anchorOf(root), wanted.code, message);
  remarkOnTests(context, tests);
  context.count(wanted.counter);
  return () => {
    const builder = new RectangleBuilder(rectangle, tests, wanted.code);
    return builder.build(() => wanted.walk(builder));
  };
}
