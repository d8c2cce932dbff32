/** The layout as the document holds it. It is our own format, so that links outlive the docking library. */
import * as z from 'zod/mini';
import { allPanes, paneWithId, type Slot } from '../panes/registry';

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
  const group = (slot: Slot, size: number): Area => {
    const panes = allPanes().filter((pane) => pane.slot === slot && (!pane.startsClosed || opened.includes(pane.id)));
    return { size, panes: panes.map(({ id }) => id) };
  };
  const split = (size: number, ...children: Area[]): Area => ({ size, children });
  const results = hasManyTargets
    ? [split(54, split(45, group('diff', 1), group('graph', 1)), group('assembly', 55))]
    : [split(34, group('diff', 45), group('graph', 55)), group('assembly', 20)];
  // The pass list has no use for more room in a larger window.
  const passes = group('passes', (84 * PASS_LIST_REM) / Math.max(widthInRem - PASS_LIST_REM, 3 * PASS_LIST_REM));
  const input = split(29, group('source', 68), group('notes', 32));
  return { direction: 'row', children: withKnownPanes([group('guide', 26), input, passes, ...results]) };
}
