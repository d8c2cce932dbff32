/** The layout as the document holds it. It is our own format, so that links outlive the docking library. */
import * as z from 'zod/mini';
import { allPanes, paneWithId } from '../panes/registry';
import type { LayoutPlan, Perspective, Room } from './perspectives';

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
const GUIDE_REM = 28;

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

export function panesIn(areas: readonly Area[]): string[] {
  return areas.flatMap((area) => ('children' in area ? panesIn(area.children) : area.panes));
}

export function isGuide(id: string): boolean {
  return paneWithId(id)?.slot === 'guide';
}

function usualPanes(): string[] {
  return allPanes().flatMap(({ id, startsClosed }) => (startsClosed ? [] : id));
}

/** `opened` are panes to include though the perspective starts without them. */
export function defaultArrangement(
  { opens, columns }: Perspective,
  room: Room,
  opened: readonly string[],
): Arrangement {
  const open = [...(opens ?? usualPanes()), ...opened];
  const fill = (plan: LayoutPlan): Area =>
    'children' in plan
      ? { size: plan.size, children: plan.children.map(fill) }
      : { size: plan.size, panes: open.filter((id) => plan.slots.some((slot) => slot === paneWithId(id)?.slot)) };
  return { direction: 'row', children: withKnownPanes(columns(room).map(fill)) };
}

/** The last two panes that `front` names, in the order of the pipeline. The perspective's own make up the number. */
export function pairOf({ pair }: Perspective, front: readonly string[]): string[] {
  const named = front.filter((id) => paneWithId(id) && !isGuide(id));
  const two = [...new Set([...named.toReversed(), ...pair])].slice(0, 2);
  return allPanes().flatMap(({ id }) => (two.includes(id) ? id : []));
}

/** The width that these need, where another pane needs 1. */
const narrowPanes: Readonly<Record<string, number>> = { passes: 0.45, assembly: 0.65, source: 0.85 };

/** For a lesson or a presentation: the text, if there is one, and two groups. The other panes are tabs behind `pair`. */
export function spareArrangement(pair: readonly string[], guides: readonly string[], widthInRem: number): Arrangement {
  const others = usualPanes().filter((id) => !pair.includes(id));
  const isInput = (id: string) => ['source', 'passes', 'notes'].includes(paneWithId(id)?.slot ?? '');
  const rest = Math.max(widthInRem - GUIDE_REM, 2 * GUIDE_REM);
  const [left, right] = pair.map((id) => narrowPanes[id] ?? 1);
  const children = [
    { size: GUIDE_REM, panes: guides },
    { size: (rest * left) / (left + right), panes: [pair[0], ...others.filter(isInput)] },
    { size: (rest * right) / (left + right), panes: [pair[1], ...others] },
  ];
  return { direction: 'row', children: withKnownPanes(children) };
}
