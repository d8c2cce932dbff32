/** A pane is a folder here whose `pane.ts` has a `PaneDefinition` for its default export. Nothing else lists it. */
import type { ComponentType } from 'react';
import type { Compilation, StageSummary } from '../../worker/protocol';

/** Each perspective puts each slot in a group. `guide` is there only while one of its panes is open. */
export type Slot = 'guide' | 'source' | 'notes' | 'passes' | 'diff' | 'graph' | 'assembly';

/** `pane.ts` is part of the first load: give it `lazy` components, and import little else. */
export interface PaneDefinition {
  /** Layouts, links and `document.panes` hold it, so it never changes. */
  readonly id: string;
  /** The tab's text, and the name of the pane's `region`. */
  readonly title: string;
  /** Mounted only while the pane is in front, inside a flex column that fills the pane. */
  readonly component: ComponentType;
  readonly slot: Slot;
  /** Its place among the slot's tabs. The lowest starts in front. */
  readonly order: number;
  /** Left out of the default layout, until `showPane` or the user opens it. */
  readonly startsClosed?: boolean;
  /** Whether it has nothing to say about this result. The next tab then takes its place. */
  readonly isSilent?: (compilation: Compilation) => boolean;
  /** The component makes its own regions. */
  readonly hasOwnRegions?: boolean;
  /** Shown in each row of the pass list, whether or not the pane is open. */
  readonly passBadge?: ComponentType<{ stage: StageSummary }>;
  /** Shown in the status bar. Always mounted, so it can also own background work. */
  readonly statusItem?: ComponentType;
}

const slotOrder: readonly Slot[] = ['source', 'passes', 'diff', 'notes', 'graph', 'assembly', 'guide'];

let sorted: readonly PaneDefinition[] | undefined;

/** Call it from functions, not as a module loads: the panes themselves import this one. */
export function allPanes(): readonly PaneDefinition[] {
  const found = import.meta.glob<PaneDefinition>('./*/pane.ts', { eager: true, import: 'default' });
  sorted ??= Object.values(found).sort(
    (a, b) => slotOrder.indexOf(a.slot) - slotOrder.indexOf(b.slot) || a.order - b.order,
  );
  return sorted;
}

export function paneWithId(id: string): PaneDefinition | undefined {
  return allPanes().find((pane) => pane.id === id);
}
