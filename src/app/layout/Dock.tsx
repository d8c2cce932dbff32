import {
  type DockviewApi,
  DockviewReact,
  type IDockviewHeaderActionsProps,
  type IDockviewPanelHeaderProps,
  type IDockviewPanelProps,
} from 'dockview-react';
import 'dockview-react/dist/styles/dockview.css';
import { Maximize2, Minimize2, X } from 'lucide-react';
import { type PointerEvent, type ReactNode, useCallback, useEffect, useState, useSyncExternalStore } from 'react';
import { paneWithId } from '../panes/registry';
import { Button } from '../ui/controls';
import { closePane, connectDock, saveLayout, toggleMaximised } from './dock-controller';
import { PaneFrame } from './PaneFrame';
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
    <div className="dock-frame" onPointerDownCapture={watchSash}>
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
    <span className="dock-tab" onDoubleClick={() => toggleMaximised(api.group)}>
      {api.title}
    </span>
  );
}

function GroupActions({ containerApi, group, activePanel }: IDockviewHeaderActionsProps): ReactNode {
  const isMaximised = useDockValue(containerApi.onDidMaximizedGroupChange, () => containerApi.hasMaximizedGroup());
  if (!activePanel) return null;
  return (
    <div className="dock-actions">
      <Button
        icon={isMaximised ? Minimize2 : Maximize2}
        label={`${isMaximised ? 'Restore' : 'Maximise'} ${activePanel.title}`}
        onClick={() => toggleMaximised(group)}
      />
      <Button icon={X} label={`Close ${activePanel.title}`} onClick={() => closePane(activePanel.id)} />
    </div>
  );
}
