/** Keeps the dock and the document in step, in both directions. */
import type { DockviewApi, DockviewGroupPanel } from 'dockview-react';
import type { LanewiseDocument } from '../../document/document';
import { allPanes, paneWithId } from '../panes/registry';
import { useDocument } from '../state/document';
import { defaultArrangement, readArrangement } from './arrangement';
import { fromDockview, panelOptions, toDockview } from './dockview-format';

let dock: DockviewApi | undefined;
/** Set while one side is being made to follow the other, so that the change does not echo back. */
let isFollowing = false;

function follow(change: () => void): void {
  if (isFollowing) return;
  isFollowing = true;
  try {
    change();
  } finally {
    isFollowing = false;
  }
}

const hasManyTargets = ({ settings }: LanewiseDocument) => settings.targets.length > 1;

function widthInRem(api: DockviewApi): number {
  return api.width / Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
}

/** Returns the function that disconnects it. */
export function connectDock(api: DockviewApi): () => void {
  dock = api;
  // Dockview makes each group a region named after its pane, and keeps an empty alert. Those roles are the panes' own.
  const unnameGroup = (group: DockviewGroupPanel) => group.element.setAttribute('role', 'group');
  document.querySelector('.dv-live-region-assertive')?.removeAttribute('role');

  const listeners = [
    api.onDidAddGroup(unnameGroup),
    api.onDidActivePanelChange(() => follow(saveFront)),
    api.onDidMovePanel(saveLayout),
    api.onDidMaximizedGroupChange(saveLayout),
  ];
  const stop = useDocument.subscribe((now, before) =>
    follow(() => {
      const isDefault = now.layout === undefined;
      const isReset = now.front !== before.front && now.front?.length === 0;
      const isRearranged =
        now.layout !== before.layout || (isDefault && hasManyTargets(now) !== hasManyTargets(before));
      if (isRearranged || isReset) arrange(api, now);
      else if (now.front !== before.front) bringForward(api, now);
    }),
  );
  follow(() => arrange(api, useDocument.getState()));
  api.groups.forEach(unnameGroup);

  return () => {
    dock = undefined;
    stop();
    for (const listener of listeners) listener.dispose();
  };
}

function arrange(api: DockviewApi, document: LanewiseDocument): void {
  const front = document.front ?? [];
  const arrangement =
    readArrangement(document.layout) ?? defaultArrangement(hasManyTargets(document), front, widthInRem(api));
  if (api.hasMaximizedGroup()) api.exitMaximizedGroup();
  api.fromJSON(toDockview(arrangement, front, api), { reuseExistingPanels: true });
  for (const id of front) if (!api.getPanel(id)) addPane(api, id);
  if (arrangement.maximised) api.getPanel(arrangement.maximised)?.api.maximize();
}

function bringForward(api: DockviewApi, document: LanewiseDocument): void {
  const front = (document.front ?? []).filter(paneWithId);
  if (document.layout === undefined && front.some((id) => !api.getPanel(id))) arrange(api, document);
  for (const id of front) {
    const panel = api.getPanel(id) ?? addPane(api, id);
    const isWanted = id === front.at(-1);
    if (panel && (isWanted || (!api.hasMaximizedGroup() && panel.group.activePanel !== panel))) panel.api.setActive();
  }
}

/** Beside another pane of its slot, if one is open. */
function addPane(api: DockviewApi, id: string) {
  const slot = paneWithId(id)?.slot;
  if (!slot) return undefined;
  const sibling = allPanes().find((pane) => pane.slot === slot && api.getPanel(pane.id));
  const position = sibling ? { referencePanel: sibling.id } : { direction: slot === 'guide' ? 'left' : 'right' };
  return api.addPanel({ ...panelOptions(id), component: 'pane', position, initialWidth: api.width / 4 });
}

/** The front pane of each group, unless it would be in front anyway. The active one comes last. */
function frontPanes(api: DockviewApi): string[] {
  const isNotable = (id: string, group: DockviewGroupPanel) =>
    id !== group.panels[0].id || paneWithId(id)?.startsClosed;
  const groups = api.groups.toSorted((a, b) => Number(a.api.isActive) - Number(b.api.isActive));
  return groups.flatMap((group) =>
    group.activePanel && isNotable(group.activePanel.id, group) ? [group.activePanel.id] : [],
  );
}

function saveFront(): void {
  const front = dock ? frontPanes(dock) : [];
  if (String(front.toSorted()) !== String(useDocument.getState().front?.toSorted() ?? []))
    useDocument.setState({ front });
}

/** Call it when the user has arranged something. Until then the layout stays the default, and adapts. */
export function saveLayout(): void {
  follow(() => dock && useDocument.setState({ layout: fromDockview(dock), front: frontPanes(dock) }));
}

export function closePane(id = dock?.activePanel?.id): void {
  const api = dock;
  if (!api || id === undefined || api.panels.length === 1) return;
  api.getPanel(id)?.api.close();
  if (paneWithId(id)?.startsClosed && useDocument.getState().layout === undefined) {
    // The default layout is another one without this pane.
    follow(saveFront);
    follow(() => arrange(api, useDocument.getState()));
  } else saveLayout();
}

export function toggleMaximised(group = dock?.activeGroup): void {
  if (dock?.hasMaximizedGroup()) dock.exitMaximizedGroup();
  else group?.api.maximize();
}

export function resizePane(width: number, height: number): void {
  const group = dock?.activeGroup;
  group?.api.setSize({ width: group.width + width, height: group.height + height });
  saveLayout();
}

/** Docks the active pane along one edge of the window. */
export function dockPane(position: 'left' | 'right' | 'top' | 'bottom'): void {
  const panel = dock?.activePanel;
  if (!dock || !panel) return;
  const direction = ({ top: 'above', bottom: 'below', left: 'left', right: 'right' } as const)[position];
  panel.api.moveTo({ group: dock.addGroup({ direction }) });
  saveLayout();
}

/** Makes the active pane a tab of the next group. */
export function joinNextGroup(): void {
  const panel = dock?.activePanel;
  if (!dock || !panel) return;
  panel.api.moveTo({ group: dock.groups[(dock.groups.indexOf(panel.group) + 1) % dock.groups.length] });
  saveLayout();
}
