/**
 * LLVM 22 has only Zen 4's model for Zen 5. These are the differences that loops of one instruction each show on a
 * Zen 5, with AMD's size for its window. The width stays 6: AMD gives 8, but a core of a shared EPYC sustained 6.2.
 */
import type { Correction } from './corrections';
import type { Figures, Model } from './mca';

/** By the end of a port's name: three multipliers among six ALUs, three branch units, and four accesses a cycle. */
const PORT_COUNTS: Readonly<Record<string, number>> = { ALU1: 3, BRU1: 2, AGU0: 2, LSU: 4, Load: 4, FPSt: 2 };

export function widenedToZen5(model: Model): Model {
  const ports = model.ports.map(({ name, count }) => ({
    name,
    count: PORT_COUNTS[name.replace(/^Zn\d/, '')] ?? count,
  }));
  return { ...model, window: 448, ports };
}

const portsCalled = (pattern: RegExp, { ports }: Model): number =>
  ports.reduce((set, { name }, place) => (pattern.test(name) ? set | (1 << place) : set), 0);

const uses = ({ demands }: Figures, pattern: RegExp, model: Model): boolean =>
  demands.some(({ ports }) => ports === portsCalled(pattern, model));

const each = (cycles: number) => (figures: Figures) => ({
  demands: figures.demands.map(({ ports }) => ({ ports, cycles })),
});

const slowerBy = (cycles: number, { latency, lateLatency }: Figures) => ({
  latency: latency + cycles,
  lateLatency: lateLatency + cycles,
});

/** Two stores run in a cycle, and those of vectors do not hold up loads. */
function store(figures: Figures, model: Model): Partial<Figures> {
  if (!uses(figures, /Store$/, model) || uses(figures, /Load$/, model) || figures.microOps > 2) return {};
  return { demands: each(1)(figures).demands.filter(({ ports }) => ports !== portsCalled(/FP45$/, model)) };
}

/** Its arithmetic takes one cycle of any of these vector ports. Its load or store stays. */
const onVectorPorts =
  (pattern: RegExp) =>
  ({ demands }: Figures, model: Model) => ({
    demands: [
      ...demands
        .filter(({ ports }) => !(ports & portsCalled(/FP[0-3]$/, model)))
        .map(({ ports }) => ({ ports, cycles: 1 })),
      { ports: portsCalled(pattern, model), cycles: 1 },
    ],
  });

/** One runs in a cycle, beside any loads. */
const fromGeneralRegister = (_: Figures, model: Model) => ({
  demands: [{ ports: portsCalled(/ALU0$/, model), cycles: 1 }],
});

const differences: readonly (readonly [RegExp, Correction['correct']])[] = [
  [/^VP?MASKMOV.*mr$/, (figures) => ({ microOps: 2, ...each(1)(figures) })],
  [/mr|mi/, store],
  [/^(VPMOV[SZ]X..Yrm|V?CVTT?S[SD]2SI|V?U?COMIS[SD])/, each(1)],
  [/^V(PERM(D|Q|PS|PD)Y|PERM2|INSERT[IF]128r+i?$|EXTRACT[IF]128r|P?BROADCAST.*rr)/, onVectorPorts(/FP[12]$/)],
  [/^V?(PSHUFB|PS[LR]LDQ|PS(LL|RL|RA)[WDQ]Y?rr|PCMPGTQ)/, onVectorPorts(/FP[12]$/)],
  [/^V?(PSHUF(D|[LH]W)|SHUFP[SD]|P?UNPCK|PAVG)/, onVectorPorts(/FP[0-3]$/)],
  [/^V?(CVTSI(64)?2S[SD]rm|CVTPS2PDY?rm|P?MOVMSK|PEXTR.rr|MOVP(DI2DI|QIto64)rr)/, onVectorPorts(/FP[23]$/)],
  [/^V?(MOV(DI2PDI|64toPQI|64toSD|DI2SS)|PINSR.)rr/, fromGeneralRegister],
  [/^VDIVPDY/, each(4)],
  // The flags reach a conditional move a cycle late.
  [/^(CMP|TEST)\d+r[ri]/, (figures) => slowerBy(1, figures)],
  [/^DIV32/, each(6)],
  [/^V?(ADD|SUB)[PS][SD]/, (figures) => slowerBy(-1, figures)],
  [/^V?(P(?!USH|OP)|M(AX|IN)[PS][SD])/, (figures) => (figures.lateLatency === 1 ? slowerBy(1, figures) : {})],
];

export const zen5Corrections: readonly Correction[] = differences.map(([opcodes, correct]) => ({
  processors: /^znver5/,
  opcodes,
  correct,
}));
