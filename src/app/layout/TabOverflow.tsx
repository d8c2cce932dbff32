import type { DockviewGroupPanel } from 'dockview-react';
import { ChevronsRight } from 'lucide-react';
import { type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import { Menu, MenuItem } from '../ui/overlays';

/** Hides the tabs of a group that do not fit, never the active one, and offers them in a menu. */
export function TabOverflow({ group }: { group: DockviewGroupPanel }): ReactNode {
  const holder = useRef<HTMLDivElement>(null);
  const [hidden, setHidden] = useState('');
  useLayoutEffect(() => {
    const header = group.element.querySelector<HTMLElement>('.dv-tabs-and-actions-container');
    if (!header) return;
    const fit = () => holder.current && setHidden(hideOverflow(header, holder.current).join());
    const [resizing, changing] = [new ResizeObserver(fit), new MutationObserver(fit)];
    resizing.observe(header);
    changing.observe(header, { subtree: true, childList: true, attributeFilter: ['aria-selected'] });
    return () => {
      resizing.disconnect();
      changing.disconnect();
    };
  }, [group]);

  const panels = group.panels.filter(({ id }) => hidden.split(',').includes(id));
  return (
    <div ref={holder}>
      {panels.length > 0 && (
        <Menu name="More tabs" button={{ icon: ChevronsRight, label: 'More tabs' }}>
          {panels.map(({ id, title, api }) => (
            <MenuItem key={id} onSelect={() => api.setActive()}>
              {title}
            </MenuItem>
          ))}
        </Menu>
      )}
    </div>
  );
}

/** Gives the ids of the panes whose tabs it hid. */
function hideOverflow(header: HTMLElement, menu: HTMLElement): (string | undefined)[] {
  const tabs = [...header.querySelectorAll<HTMLElement>('.dv-tab')];
  for (const tab of tabs) tab.hidden = false;
  const room = header.clientWidth - (menu.parentElement?.offsetWidth ?? 0) + menu.offsetWidth;
  const widths = tabs.map((tab) => tab.getBoundingClientRect().width);
  let needed = widths.reduce((sum, width) => sum + width, 0);
  // The menu's button is no wider than the header is high.
  if (needed > room) needed += header.clientHeight;
  for (let index = tabs.length - 1; index >= 0 && needed > room; index--) {
    if (tabs[index].matches('.dv-active-tab')) continue;
    tabs[index].hidden = true;
    needed -= widths[index];
  }
  return tabs.filter((tab) => tab.hidden).map((tab) => tab.querySelector<HTMLElement>('.dock-tab')?.dataset.pane);
}
