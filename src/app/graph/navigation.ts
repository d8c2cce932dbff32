import type { Drawn } from './use-layout';

const directions: Readonly<Record<string, readonly [x: number, y: number]>> = {
  ArrowDown: [0, 1],
  ArrowUp: [0, -1],
  ArrowRight: [1, 0],
  ArrowLeft: [-1, 0],
};

/** The index of the node that a key leads to: the nearest in the arrow's direction, those on an edge first. */
export function neighbour({ model, layout }: Drawn, selected: string | undefined, key: string): number | undefined {
  if (model.nodes.length === 0) return undefined;
  if (key === 'Home') return 0;
  if (key === 'End') return model.nodes.length - 1;
  if (!(key in directions)) return undefined;
  const from = model.nodes.findIndex(({ id }) => id === selected);
  if (from < 0) return 0;

  const [dx, dy] = directions[key];
  const linked = new Set(
    model.edges.flatMap(({ from, to }) => (from === selected ? [to] : to === selected ? [from] : [])),
  );
  const followsEdges = dy !== 0;
  const centres = layout.nodes.map(({ x, y, width, height }) => ({ x: x + width / 2, y: y + height / 2 }));
  let best = { index: from, cost: Infinity };
  centres.forEach(({ x, y }, index) => {
    const [offsetX, offsetY] = [x - centres[from].x, y - centres[from].y];
    const ahead = offsetX * dx + offsetY * dy;
    const aside = Math.abs(offsetX * dy + offsetY * dx);
    const cost = followsEdges ? (ahead + aside) / (linked.has(model.nodes[index].id) ? 1000 : 1) : ahead + 1000 * aside;
    if (ahead > 1 && cost < best.cost) best = { index, cost };
  });
  return best.index;
}
