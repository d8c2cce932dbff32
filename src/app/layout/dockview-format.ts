/** Between our arrangement and dockview's own JSON. */
import { type DockviewApi, Orientation, type SerializedDockview } from 'dockview-react';
import { paneWithId } from '../panes/registry';
import type { Area, Arrangement } from './arrangement';

type GridNode = SerializedDockview['grid']['root'];

export function panelOptions(id: string) {
  return { id, title: paneWithId(id)?.title };
}

export function toDockview(
  { direction, children }: Arrangement,
  chooseTab: (panes: readonly string[]) => string,
  { width, height }: Pick<DockviewApi, 'width' | 'height'>,
): SerializedDockview {
  const panels: SerializedDockview['panels'] = {};
  const convert = (areas: readonly Area[], along: number, across: number): GridNode[] => {
    const total = areas.reduce((sum, { size }) => sum + size, 0);
    return areas.map((area) => {
      const size = (along * area.size) / total;
      if ('children' in area) return { type: 'branch', size, data: convert(area.children, across, size) };
      for (const id of area.panes) panels[id] = { ...panelOptions(id), contentComponent: 'pane' };
      const activeView = chooseTab(area.panes);
      return { type: 'leaf', size, data: { id: `group-${area.panes[0]}`, views: [...area.panes], activeView } };
    });
  };
  const isRow = direction === 'row';
  const [along, across] = isRow ? [width, height] : [height, width];
  const root: GridNode = { type: 'branch', size: across, data: convert(children, along, across) };
  return { grid: { root, width, height, orientation: isRow ? Orientation.HORIZONTAL : Orientation.VERTICAL }, panels };
}

export function fromDockview(api: DockviewApi): Arrangement {
  const convert = ({ data }: GridNode): Area[] =>
    (Array.isArray(data) ? data : []).map((node) => {
      const size = Math.max(Math.round(node.size ?? 1), 1);
      return Array.isArray(node.data) ? { size, children: convert(node) } : { size, panes: node.data.views };
    });
  const maximised = api.groups.find((group) => group.api.isMaximized())?.activePanel?.id;
  const { root, orientation } = api.toJSON().grid;
  return { direction: orientation === Orientation.HORIZONTAL ? 'row' : 'column', children: convert(root), maximised };
}
