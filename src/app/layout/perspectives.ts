/** The named layouts, each for one question. The page calls them views. A new one is an entry here. */
import type { LanewiseDocument } from '../../document/document';
import type { Slot } from '../panes/registry';

/** A group of tabs with the panes of some slots, or a split. Splits alternate between rows and columns. */
export type LayoutPlan =
  | { readonly size: number; readonly slots: readonly Slot[] }
  | { readonly size: number; readonly children: readonly LayoutPlan[] };

export interface Room {
  readonly widthInRem: number;
  readonly hasManyTargets: boolean;
}

export interface Perspective {
  /** Documents hold it, so it never changes. */
  readonly id: string;
  readonly title: string;
  readonly question: string;
  /** The panes that start open, in the order of their tabs. Without it, all but those that start closed. */
  readonly opens?: readonly string[];
  /** The two panes that a presentation keeps. The second answers the question. */
  readonly pair: readonly [string, string];
  /** Targets that stand beside a lone one, unless they are of its architecture. */
  readonly companions?: readonly string[];
  /** The switch offers it only for a dump of LLVM's passes. */
  readonly needsDump?: boolean;
  /** From left to right. */
  columns(room: Room): LayoutPlan[];
}

const group = (size: number, ...slots: Slot[]): LayoutPlan => ({ size, slots });
const split = (size: number, ...children: LayoutPlan[]): LayoutPlan => ({ size, children });

/** The pass list has no use for more room in a larger window. */
const PASS_LIST_REM = 17;
/** From here on, a diff is wide enough with the assembly beside it. */
const ROOMY_REM = 135;

function pipelineColumns({ widthInRem, hasManyTargets }: Room): LayoutPlan[] {
  const share = (fraction: number) => fraction * Math.max(widthInRem - PASS_LIST_REM, 3 * PASS_LIST_REM);
  const passes = group(PASS_LIST_REM, 'passes');
  if (hasManyTargets) {
    const upper = split(50, passes, group(share(0.33), 'diff', 'notes'), group(share(0.33), 'graph'));
    return [group(share(0.34), 'source'), split(PASS_LIST_REM + share(0.66), upper, group(50, 'assembly'))];
  }
  const diff = group(40, 'diff', 'notes');
  if (widthInRem >= ROOMY_REM) {
    return [
      group(share(0.37), 'source'),
      passes,
      split(share(0.4), diff, group(45, 'graph')),
      group(share(0.23), 'assembly'),
    ];
  }
  const lower = split(62, group(57, 'graph'), group(43, 'assembly'));
  return [group(share(0.4), 'source'), passes, split(share(0.6), diff, lower)];
}

export const perspectives: readonly Perspective[] = [
  {
    id: 'pipeline',
    title: 'Pipeline',
    question: 'What did each pass do?',
    pair: ['source', 'diff'],
    columns: pipelineColumns,
  },
  {
    id: 'targets',
    title: 'Targets',
    question: 'How do the machines differ?',
    opens: ['source', 'passes', 'loops', 'remarks', 'diff', 'assembly'],
    pair: ['source', 'assembly'],
    companions: ['ppc64le-pwr8', 'aarch64-neon', 'x86_64-avx2'],
    columns: () => [
      split(32, group(55, 'source', 'passes'), group(45, 'graph', 'notes', 'diff')),
      group(68, 'assembly'),
    ],
  },
  {
    id: 'lanes',
    title: 'Lanes',
    question: 'What happens in each lane as it runs?',
    opens: ['source', 'passes', 'assembly', 'lanes'],
    pair: ['source', 'lanes'],
    columns: () => [group(33, 'source', 'passes', 'assembly', 'notes'), group(67, 'graph', 'diff')],
  },
  {
    id: 'speed',
    title: 'Speed',
    question: 'How fast is each loop, and what limits it?',
    opens: ['source', 'passes', 'assembly', 'cycles', 'measure', 'baseline'],
    pair: ['source', 'cycles'],
    columns: () => [
      split(35, group(50, 'source'), group(50, 'passes', 'assembly', 'notes')),
      group(65, 'graph', 'diff'),
    ],
  },
  {
    id: 'compare',
    title: 'Compare',
    question: 'May one function stand in for another?',
    opens: ['source', 'compare', 'lanes'],
    pair: ['source', 'compare'],
    columns: () => [group(45, 'source', 'passes', 'assembly', 'notes'), group(55, 'graph', 'diff')],
  },
  {
    id: 'llvm',
    title: 'LLVM',
    question: 'How does LLVM’s result differ from ours?',
    needsDump: true,
    opens: ['passes', 'source', 'side-by-side', 'diff', 'remarks'],
    pair: ['passes', 'side-by-side'],
    columns: () => [group(21, 'passes', 'source'), group(79, 'diff', 'notes', 'graph', 'assembly')],
  },
];

export const [PIPELINE] = perspectives;

export function perspectiveOf({ perspective }: Pick<LanewiseDocument, 'perspective'>): Perspective {
  return perspectives.find(({ id }) => id === perspective) ?? PIPELINE;
}

/** What the user made of the perspective on screen, if anything. */
export function storedLayout(document: LanewiseDocument): unknown {
  const perspective = perspectiveOf(document);
  return perspective === PIPELINE ? document.layout : document.layouts?.[perspective.id];
}

/** The change to the document that stores it. */
export function withLayout(document: LanewiseDocument, layout: unknown): Partial<LanewiseDocument> {
  const perspective = perspectiveOf(document);
  return perspective === PIPELINE ? { layout } : { layouts: { ...document.layouts, [perspective.id]: layout } };
}
