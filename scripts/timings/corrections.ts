/** Where LLVM's model holds only a stand-in, which would make a price badly wrong. docs/cycles.md lists these. */
import type { Figures, Model } from './mca';

/** LLVM times a gather on Zen as one load. It is microcode, which takes about a cycle for each lane. */
function zenGather(figures: Figures, { ports }: Model): Figures {
  const [, index, data, isWide] = /GATHER([DQ])P?([DQS])(Y?)/.exec(figures.opcode) ?? [];
  if (!index) return figures;
  const isDouble = index === 'Q' || data === 'Q' || figures.opcode.includes('PD');
  const lanes = (isWide ? 8 : 4) / (isDouble ? 2 : 1);
  const loads = 1 << ports.findIndex(({ name }) => name.endsWith('Load'));
  const latency = 16 + lanes;
  return {
    ...figures,
    microOps: 8 + 5 * lanes,
    latency,
    lateLatency: latency,
    demands: [{ ports: loads, cycles: lanes }],
  };
}

export function corrected(processor: string, figures: Figures, model: Model): Figures {
  return processor.startsWith('znver') ? zenGather(figures, model) : figures;
}
