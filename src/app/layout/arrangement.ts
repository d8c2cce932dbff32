/** The layout as the document holds it. It is our own format, so that links outlive the docking library. */
import * as z from 'zod/mini';
import { allPanes, type PaneDefinition, paneWithId, type Slot } from '../panes/registry';

/** A group of tabs, or a split. Splits alternate between rows and columns. `size` is a share among siblings. */
export type Area =
  | { readonly size: number; readonly panes: readonly string[] }
  | { readonly size: number; readonly children: readonly Area[] };

export interface Arrangement {
  /** Of the outermost split. */
  readonly direction: 'row' | 'column';
  readonly children: readonly Area[];
  readonly maximised?: string;
}

const MAX_DEPTH = 12;
const PASS_LIST_REM = 19;
const GUIDE_REM = 26;

function areaSchema(depth: number): z.ZodMiniType<Area> {
  const size = z.number().check(z.positive());
  const group = z.object({ size, panes: z.array(z.string()) });
  return depth === 0 ? group : z.union([group, z.object({ size, children: z.array(areaSchema(depth - 1)) })]);
}

const arrangementSchema = z.object({
  direction: z.enum(['row', 'column']),
  children: z.array(areaSchema(MAX_DEPTH)),
  maximised: z.optional(z.string()),
});

/** Leaves out unknown and repeated panes, and the areas that this empties. */
function withKnownPanes(areas: readonly Area[], seen = new Set<string>()): Area[] {
  return areas.flatMap((area): Area[] => {
    if ('children' in area) {
      const children = withKnownPanes(area.children, seen);
      return children.length > 0 ? [{ ...area, children }] : [];
    }
    const panes = area.panes.filter((id) => paneWithId(id) && !seen.has(id) && seen.add(id));
    return panes.length > 0 ? [{ ...area, panes }] : [];
  });
}

/** Undefined if `layout`, which may come from a stranger, shows no pane. */
export function readArrangement(layout: unknown): Arrangement | undefined {
  const { data } = arrangementSchema.safeParse(layout);
  const children = withKnownPanes(data?.children ?? []);
  return data && children.length > 0 ? { ...data, children } : undefined;
}

/** `opened` are panes to include though they start closed. Several columns of assembly get a wide area. */
export function defaultArrangement(
  hasManyTargets: boolean,
  opened: readonly string[],
  widthInRem: number,
): Arrangement {
  const hasGuide = opened.some((id) => paneWithId(id)?.slot === 'guide');
  // Beside a lesson there is no room for one more tab.
  const isOpen = ({ id, startsClosed }: PaneDefinition) =>
    opened.includes(id) || !(startsClosed || (hasGuide && id === 'baseline'));
  const group = (size: number, ...slots: Slot[]): Area => {
    const panes = allPanes().filter((pane) => slots.includes(pane.slot) && isOpen(pane));
    return { size, panes: panes.map(({ id }) => id) };
  };
  const split = (size: number, ...children: Area[]): Area => ({ size, children });
  // The pass list and a lesson have no use for more room in a larger window.
  const shareOf = (rem: number) => (84 * rem) / Math.max(widthInRem - rem, 3 * rem);
  const input = (size: number) => split(size, group(68, 'source'), group(32, 'notes'));

  // A lesson's step is about the diff or about one graph, so the two share one tall group.
  const guided = [
    split(shareOf(GUIDE_REM), group(58, 'guide'), group(42, 'passes')),
    input(27),
    ...(hasManyTargets
      ? [split(57, group(42, 'diff', 'graph'), group(58, 'assembly'))]
      : [group(38, 'diff', 'graph'), group(19, 'assembly')]),
  ];
  const plain = [
    input(29),
    group(shareOf(PASS_LIST_REM), 'passes'),
    ...(hasManyTargets
      ? [split(54, split(45, group(1, 'diff'), group(1, 'graph')), group(55, 'assembly'))]
      : [split(34, group(45, 'diff'), group(55, 'graph')), group(20, 'assembly')]),
  ];
  return { direction: 'row', children: withKnownPanes(hasGuide ? guided : plain) };
}
