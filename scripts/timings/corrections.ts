/** Where LLVM's model is far from what a Zen was measured to do. docs/cycles.md lists these. */

import type { Figures, Model } from './mca';
import { zen5Corrections } from './zen5';

export interface Correction {
  readonly processors: RegExp;
  readonly opcodes: RegExp;
  correct(figures: Figures, model: Model): Partial<Figures>;
}

/** LLVM times a gather as one load. It is microcode, which takes over a cycle for each lane. */
function gather({ opcode }: Figures, { ports }: Model): Partial<Figures> {
  const lanes = (opcode.includes('Y') ? 8 : 4) / (/Q|PD/.test(opcode) ? 2 : 1);
  const loads = 1 << ports.findIndex(({ name }) => name.endsWith('Load'));
  const latency = 16 + lanes;
  return { microOps: 4 + 6 * lanes, latency, lateLatency: latency, demands: [{ ports: loads, cycles: lanes }] };
}

/** Two run in each cycle. */
const pipelined = ({ demands }: Figures) => ({ demands: demands.map(({ ports }) => ({ ports, cycles: 1 })) });

const corrections: readonly Correction[] = [
  { processors: /^znver/, opcodes: /^VP?GATHER/, correct: gather },
  { processors: /^znver/, opcodes: /^V?PINSR.rm/, correct: pipelined },
  { processors: /^znver3/, opcodes: /^(VPMOV[SZ]X..|VCVTDQ2PD)Yrm/, correct: pipelined },
  ...zen5Corrections,
];

export function corrected(processor: string, figures: Figures, model: Model): Figures {
  const result = { ...figures };
  for (const { processors, opcodes, correct } of corrections)
    if (processors.test(processor) && opcodes.test(figures.opcode)) Object.assign(result, correct(result, model));
  return result;
}
