/** Lays an estimate open for the Cycles pane. */
import type { Estimate } from '../../codegen/timing/estimate';
import { portLoads } from '../../codegen/timing/ports';
import type { Processor } from '../../codegen/timing/processor';
import { timelineOf } from '../../codegen/timing/timeline';
import type { Step } from '../../codegen/timing/trip';
import type { CyclesDetail, PortPressure } from './results';

/** Longer loops show fewer trips, and the longest none. */
const tripsShown = (instructions: number): number =>
  instructions > 500 ? 0 : instructions > 60 ? 2 : instructions > 24 ? 3 : 4;

function pressureOn(steps: readonly Step[], processor: Processor): PortPressure[] {
  const pressures = new Map<number, PortPressure>();
  let busier = 0;
  for (const load of portLoads(steps, processor)) {
    const among = load.ports | busier;
    const sharers = processor.countOf(load.ports);
    const shares = steps.flatMap(({ timing }, instruction) => {
      const own = timing.demands.filter(({ ports }) => ports & load.ports && (ports & among) === ports);
      return own.length > 0 ? { instruction, cycles: own.reduce((sum, { cycles }) => sum + cycles, 0) / sharers } : [];
    });
    for (const [place, port] of processor.ports.entries()) {
      if (load.ports & (1 << place)) pressures.set(place, { ...port, cycles: load.cycles, isBusiest: !busier, shares });
    }
    busier = among;
  }
  return processor.ports.flatMap((_, place) => pressures.get(place) ?? []);
}

export function detailOf(steps: readonly Step[], { limits, chain }: Estimate, processor: Processor): CyclesDetail {
  const onChain = new Map(chain.links.map(({ step, cycles }) => [step, cycles]));
  return {
    limits,
    instructions: steps.map(({ instruction: { id }, timing: { microOps, latency } }, step) => ({
      id,
      microOps,
      latency,
      chainCycles: onChain.get(step),
    })),
    ports: pressureOn(steps, processor),
    timeline: timelineOf(steps, processor, tripsShown(steps.length)),
  };
}
