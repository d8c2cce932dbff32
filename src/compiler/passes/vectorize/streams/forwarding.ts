/** A load of what a store wrote at most one vector earlier takes it from registers, and does not wait for memory. */
import type { Value } from '../../../ir/values';
import type { LoopFacts } from '../analyse';
import type { Stream } from '../analyse/accesses';
import type { Flow } from '../analyse/dependences';
import { type Carried, type Frame, nameAfter, type Shape, vectorOf } from '../widen/frame';
import { buildSplice } from '../widen/lanes';
import type { Copy } from '../widen/values';

export function forwardedFlows({ dependences, mayGiveUp }: LoopFacts, { lanes, predicated }: Shape): Flow[] {
  return predicated || mayGiveUp
    ? []
    : dependences.flows.filter(({ isExact, distance }) => isExact && distance <= lanes);
}

export class Forwarding {
  /** By load. `before` is the vector that the previous trip stored last. */
  private readonly flows = new Map<Stream, Flow & { readonly before: Carried }>();

  constructor(facts: LoopFacts, shape: Shape, frame: Frame) {
    const { outside } = frame;
    for (const flow of forwardedFlows(facts, shape)) {
      const { lowest, element, at } = flow.load;
      const pointer = lowest.periodic ? frame.pointer(lowest.periodic.start, lowest.base) : frame.firstAddress(lowest);
      const first = outside.load(vectorOf(shape, element), pointer, 1);
      const start = buildSplice(outside, first, first, shape.lanes - flow.distance);
      this.flows.set(flow.load, { ...flow, before: frame.carry(start, nameAfter(at, 'stored')) });
    }
  }

  load(copy: Copy, stream: Stream): Value | undefined {
    const flow = this.flows.get(stream);
    if (!flow) return undefined;
    const [stored] = flow.store.at.operands;
    const before = copy.previous?.vector(stored) ?? flow.before.value;
    return flow.distance === copy.body.shape.lanes
      ? before
      : buildSplice(copy.builder, before, copy.vector(stored), flow.distance);
  }

  close(last: Copy): void {
    for (const { store, before } of this.flows.values()) before.close(last.vector(store.at.operands[0]));
  }
}
