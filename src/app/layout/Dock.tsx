import {
  type DockviewApi,
  DockviewReact,
  type IDockviewHeaderActionsProps,
  type IDockviewPanelHeaderProps,
  type IDockviewPanelProps,
} from 'dockview-react';
import 'dockview-react/dist/styles/dockview.css';
import { Maximize2, Minimize2, X } from 'lucide-react';
import {
  type KeyboardEvent,
  type PointerEvent,
  type ReactNode,
  useCallback,
  useEffect,
  useState,
  useSyncExternalStore,
} from 'react';
import { paneWithId } from '../panes/registry';
import { useDocument } from '../state/document';
import { usePreferences } from '../state/preferences';
import { Button } from '../ui/controls';
import { isGuide } from './arrangement';
import { closePane, connectDock, isSpare, saveLayout, toggleMaximised } from './dock-controller';
import { PaneFrame } from './PaneFrame';
import { TabOverflow } from './TabOverflow';
import './dock.css';

const theme = { name: 'lanewise', className: 'dock' };
const components = { pane: DockedPane };

export default function Dock(): ReactNode {
  const [api, setApi] = useState<DockviewApi>();
  useEffect(() => api && connectDock(api), [api]);
  const watchSash = ({ target }: PointerEvent) => {
    if ((target as Element).closest('.dv-sash')) addEventListener('pointerup', saveLayout, { once: true });
  };
  return (
    <div className="dock-frame" onPointerDownCapture={watchSash} onKeyDownCapture={closeOnDelete}>
      <DockviewReact
        theme={theme}
        components={components}
        defaultTabComponent={Tab}
        rightHeaderActionsComponent={GroupActions}
        disableFloatingGroups
        disableTabsOverflowList
        onReady={(event) => setApi(event.api)}
      />
    </div>
  );
}

/** Dockview would close the pane by itself, and the document would not hear of it. */
function closeOnDelete(event: KeyboardEvent): void {
  const tab = (event.target as Element).closest('.dv-tab')?.querySelector<HTMLElement>('.dock-tab');
  if (!tab || !['Delete', 'Backspace'].includes(event.key)) return;
  event.stopPropagation();
  closePane(tab.dataset.pane);
}

/** Reads a value of dockview's, and again after each of the event's firings. */
function useDockValue<T>(event: (listener: () => void) => { dispose(): void }, read: () => T): T {
  const subscribe = useCallback(
    (listener: () => void) => {
      const listening = event(listener);
      return () => listening.dispose();
    },
    [event],
  );
  return useSyncExternalStore(subscribe, read);
}

function DockedPane({ api }: IDockviewPanelProps): ReactNode {
  const isVisible = useDockValue(api.onDidVisibilityChange, () => api.isVisible);
  const pane = paneWithId(api.id);
  return pane && isVisible && <PaneFrame pane={pane} />;
}

function Tab({ api }: IDockviewPanelHeaderProps): ReactNode {
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: dockview's tab around it has the role, and a button does the same
    <span className="dock-tab" data-pane={api.id} onDoubleClick={() => toggleMaximised(api.group)}>
      {api.title}
    </span>
  );
}

function GroupActions({ containerApi, group, activePanel }: IDockviewHeaderActionsProps): ReactNode {
  const isMaximised = useDockValue(containerApi.onDidMaximizedGroupChange, () => containerApi.hasMaximizedGroup());
  usePreferences(({ presenting }) => presenting);
  const isSpareNow = useDocument(isSpare);
  if (!activePanel) return null;
  return (
    <div className="dock-actions">
      <TabOverflow group={group} />
      {!isSpareNow && (
        <Button
          icon={isMaximised ? Minimize2 : Maximize2}
          label={`${isMaximised ? 'Restore' : 'Maximise'} ${activePanel.title}`}
          onClick={() => toggleMaximised(group)}
        />
      )}
      {(!isSpareNow || isGuide(activePanel.id)) && (
        <Button icon={X} label={`Close ${activePanel.title}`} onClick={() => closePane(activePanel.id)} />
      )}
    </div>
  );
}
