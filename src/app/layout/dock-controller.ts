/** Keeps the dock and the document in step, in both directions. */
import type { DockviewApi, DockviewGroupPanel } from 'dockview-react';
import type { LanewiseDocument } from '../../document/document';
import { allPanes, paneWithId } from '../panes/registry';
import { useDocument, useOpening } from '../state/document';
import { usePreferences } from '../state/preferences';
import { useResults } from '../state/results';
import { defaultArrangement, isGuide, pairOf, panesIn, readArrangement, spareArrangement } from './arrangement';
import { fromDockview, panelOptions, toDockview } from './dockview-format';
import { useFocusRequest } from './panes';
import { perspectiveOf, storedLayout, withLayout } from './perspectives';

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

function remSize(): number {
  return Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
}

/** A lesson and a presentation show two panes, whatever is stored, unless that has its own place for the lesson. */
export function isSpare(document = useDocument.getState()): boolean {
  if (usePreferences.getState().presenting) return true;
  if (!document.front?.some(isGuide)) return false;
  return !panesIn(readArrangement(storedLayout(document))?.children ?? []).some(isGuide);
}

/** The dock is laid out anew when one of these changes. */
function basisOf(document: LanewiseDocument): unknown[] {
  const [perspective, stored] = [perspectiveOf(document), storedLayout(document)];
  if (isSpare(document)) return [perspective, useOpening.getState().count, document.front?.some(isGuide)];
  return [perspective, stored ?? hasManyTargets(document), undefined];
}

let arrangedFor: unknown[] = [];
let arrangedWidth = 0;
/** The panes that have nothing to say about the result on screen. */
let silent: readonly string[] = [];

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
  const update = (isReset: boolean) => {
    const document = useDocument.getState();
    if (isReset || basisOf(document).some((part, index) => part !== arrangedFor[index])) arrange(api, document);
  };
  const stops = [
    useDocument.subscribe((now, before) =>
      follow(() => {
        update(now.front !== before.front && now.front?.length === 0);
        if (now.front !== before.front) bringForward(api, now);
      }),
    ),
    usePreferences.subscribe((now, before) => now.presenting !== before.presenting && follow(() => update(false))),
    followResults(api),
    followWidth(api),
  ];
  follow(() => update(true));
  api.groups.forEach(unnameGroup);

  return () => {
    dock = undefined;
    for (const stop of stops) stop();
    for (const listener of listeners) listener.dispose();
  };
}

/** A pane that falls silent gives up its place, and new columns of assembly get room. */
function followResults(api: DockviewApi): () => void {
  const silentPanes = () => {
    const compilation = useResults.getState().shown?.compilation;
    return allPanes().flatMap(({ id, isSilent }) => (compilation?.function && isSilent?.(compilation) ? id : []));
  };
  silent = silentPanes();
  let opening = useResults.getState().shown && useOpening.getState().count;
  return useResults.subscribe(({ shown }, before) => {
    if (shown === before.shown) return;
    // What a document names as it opens is shown, silent or not.
    const isSameDocument = opening === useOpening.getState().count;
    opening = useOpening.getState().count;
    const wasSilent = silent;
    silent = silentPanes();
    follow(() => {
      const [columns, columnsBefore] = [shown, before.shown].map((each) => each?.compilation.targets.length ?? 1);
      if (isSameDocument && columns > columnsBefore) widenAssembly(api, columns);
      if (String(silent) === String(wasSilent) || isSpare()) return;
      const { front = [] } = useDocument.getState();
      const kept = front.filter((id) => !isSameDocument || wasSilent.includes(id) || !silent.includes(id));
      if (kept.length < front.length) useDocument.setState({ front: kept });
      keepingPlace(() => settleTabs(api, kept));
    });
  });
}

const RESIZE_PAUSE_MS = 200;

/** Dockview scales every pane with the window. A default layout has its own idea of each width. */
function followWidth(api: DockviewApi): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const adapt = () => {
    const document = useDocument.getState();
    if (api.width === arrangedWidth || isSpare() || storedLayout(document) !== undefined) return;
    follow(() => arrange(api, document));
  };
  const onResize = () => {
    clearTimeout(timer);
    timer = setTimeout(adapt, RESIZE_PAUSE_MS);
  };
  addEventListener('resize', onResize);
  return () => {
    clearTimeout(timer);
    removeEventListener('resize', onResize);
  };
}

const ASSEMBLY_COLUMN_REM = 20;
const MOST_FOR_ASSEMBLY = 0.62;

function widenAssembly(api: DockviewApi, columns: number): void {
  const group = api.getPanel('assembly')?.group;
  const width = Math.min(columns * ASSEMBLY_COLUMN_REM * remSize(), MOST_FOR_ASSEMBLY * api.width);
  if (group && group.width < width && !api.hasMaximizedGroup()) group.api.setSize({ width });
}

/** The tab that `front` names, or else the first with something to say. */
function chooseTab(panes: readonly string[], front: readonly string[]): string {
  return front.findLast((id) => panes.includes(id)) ?? panes.find((id) => !silent.includes(id)) ?? panes[0];
}

const tabsOf = (group: DockviewGroupPanel) => group.panels.map(({ id }) => id);

function settleTabs(api: DockviewApi, front: readonly string[]): void {
  for (const group of api.groups) {
    const panel = api.getPanel(chooseTab(tabsOf(group), front));
    if (panel && panel !== group.activePanel) group.model.openPanel(panel, { skipSetGroupActive: true });
  }
}

/** Dockview takes a pane out of the page to move it, which drops the focus and scrolls it to the top. */
function keepingPlace(change: () => void): void {
  const focused = document.activeElement;
  const scrollers = document.querySelectorAll('.dock :is(.listing, .scroll-area)');
  const tops = Array.from(scrollers, (element) => [element, element.scrollTop] as const);
  change();
  for (const [element, top] of tops) element.scrollTop = top;
  if (!(focused instanceof HTMLElement) || focused === document.body) return;
  requestAnimationFrame(() => {
    if (document.activeElement !== document.body || useFocusRequest.getState().pane) return;
    focused.focus({ preventScroll: true });
    if (document.activeElement !== focused) focusActivePane();
  });
}

function arrange(api: DockviewApi, document: LanewiseDocument): void {
  const { front = [] } = document;
  const perspective = perspectiveOf(document);
  const room = { widthInRem: api.width / remSize(), hasManyTargets: hasManyTargets(document) };
  const pair = isSpare(document) ? pairOf(perspective, front) : undefined;
  const arrangement = pair
    ? spareArrangement(pair, front.filter(isGuide), room.widthInRem)
    : (readArrangement(storedLayout(document)) ?? defaultArrangement(perspective, room, front));
  arrangedFor = basisOf(document);
  arrangedWidth = api.width;
  keepingPlace(() => {
    const active = api.activePanel?.id;
    if (api.hasMaximizedGroup()) api.exitMaximizedGroup();
    api.fromJSON(
      toDockview(arrangement, (panes) => chooseTab(panes, pair ?? front), api),
      { reuseExistingPanels: true },
    );
    for (const id of front) if (!api.getPanel(id)) addPane(api, id);
    if (active) api.getPanel(active)?.group.api.setActive();
    for (const group of api.groups)
      group.locked = pair !== undefined && tabsOf(group).some(isGuide) && 'no-drop-target';
    if (arrangement.maximised) api.getPanel(arrangement.maximised)?.api.maximize();
  });
}

function bringForward(api: DockviewApi, document: LanewiseDocument): void {
  const front = (document.front ?? []).filter(paneWithId);
  if (front.some((id) => !api.getPanel(id))) {
    if (storedLayout(document) === undefined) arrange(api, document);
    for (const id of front) if (!api.getPanel(id)) addPane(api, id);
  }
  keepingPlace(() => {
    if (!isSpare(document) && !api.hasMaximizedGroup()) settleTabs(api, front);
    api.getPanel(front.at(-1) ?? '')?.api.setActive();
  });
}

/** Beside another pane of its slot, if one is open. */
function addPane(api: DockviewApi, id: string) {
  const slot = paneWithId(id)?.slot;
  if (!slot) return undefined;
  const sibling = allPanes().find((pane) => pane.slot === slot && api.getPanel(pane.id));
  const place = sibling
    ? { position: { referencePanel: sibling.id } }
    : { position: { direction: slot === 'guide' ? 'left' : 'right' }, initialWidth: api.width / 4 };
  return api.addPanel({ ...panelOptions(id), component: 'pane', ...place });
}

/** The front pane of each group, unless it would be in front anyway. The active one comes last. */
function frontPanes(api: DockviewApi): string[] {
  const { opens } = perspectiveOf(useDocument.getState());
  const isNotable = (id: string, group: DockviewGroupPanel) =>
    isSpare() || id !== chooseTab(tabsOf(group), []) || (opens ? !opens.includes(id) : paneWithId(id)?.startsClosed);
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
  follow(() => {
    if (!dock || isSpare()) return;
    useDocument.setState({ ...withLayout(useDocument.getState(), fromDockview(dock)), front: frontPanes(dock) });
    arrangedFor = basisOf(useDocument.getState());
  });
}

export function closePane(id = dock?.activePanel?.id): void {
  const api = dock;
  if (!api || id === undefined || api.panels.length === 1) return;
  if (isGuide(id) && isSpare()) {
    useDocument.setState({ front: [] });
    return;
  }
  keepingPlace(() => api.getPanel(id)?.api.close());
  saveLayout();
}

/** Nothing covers a lesson's text. */
export function toggleMaximised(group = dock?.activeGroup): void {
  if (dock?.hasMaximizedGroup()) dock.exitMaximizedGroup();
  else if (!useDocument.getState().front?.some(isGuide) || !isSpare()) group?.api.maximize();
}

/** For when the focus has nowhere better to go. */
export function focusActivePane(): void {
  if (!useFocusRequest.getState().pane) useFocusRequest.setState({ pane: dock?.activePanel?.id }, true);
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
  const group = dock.addGroup({ direction });
  keepingPlace(() => panel.api.moveTo({ group }));
  saveLayout();
}

/** Makes the active pane a tab of the next group. */
export function joinNextGroup(): void {
  const panel = dock?.activePanel;
  if (!dock || !panel) return;
  const group = dock.groups[(dock.groups.indexOf(panel.group) + 1) % dock.groups.length];
  keepingPlace(() => panel.api.moveTo({ group }));
  saveLayout();
}
