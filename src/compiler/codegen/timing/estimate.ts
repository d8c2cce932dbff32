/** The cycles that a trip takes once a loop is under way: the greatest of the limits that the processor sets. */
import { type Chain, depthOf, slowestChain } from './chain';
import { busiestPorts, type Load } from './ports';
import type { Processor } from './processor';
import type { Step } from './trip';

export type Limit = 'chain' | 'ports' | 'frontEnd' | 'window';

export interface Estimate {
  readonly cycles: number;
  readonly bound: Limit;
  /** The cycles that each would allow by itself. */
  readonly limits: Readonly<Record<Limit, number>>;
  readonly microOps: number;
  readonly depth: number;
  readonly chain: Chain;
  readonly busiest: Load;
}

/** On a tie, the first explains most. */
const order: readonly Limit[] = ['ports', 'chain', 'frontEnd', 'window'];

export function estimate(steps: readonly Step[], processor: Processor): Estimate {
  const microOps = steps.reduce((sum, { timing }) => sum + timing.microOps, 0);
  const chain = slowestChain(steps);
  const busiest = busiestPorts(steps, processor);
  const depth = depthOf(steps);
  const limits = {
    chain: chain.cycles,
    ports: busiest.cycles,
    frontEnd: microOps / processor.width,
    // Instructions retire in order, so the window must hold every trip that starts while one is under way.
    window: (depth * microOps) / (processor.window + microOps),
  };
  const bound = order.reduce((a, b) => (limits[b] > limits[a] ? b : a));
  return { cycles: limits[bound], bound, limits, microOps, depth, chain, busiest };
}
