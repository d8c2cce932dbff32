/** Places a graph's boxes, edges and frames, top to bottom. */
import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel } from '@dagrejs/dagre';

export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** `x` and `y` are of the top left corner. */
export interface Box extends Point, Size {}

export interface LayoutRequest {
  readonly nodes: readonly (Size & { readonly id: string; readonly frame?: string })[];
  readonly edges: readonly { readonly from: string; readonly to: string; readonly label?: Size }[];
  readonly frames: readonly { readonly id: string; readonly parent?: string }[];
}

/** Each array is in the order of the request's. */
export interface Layout extends Size {
  readonly nodes: readonly Box[];
  readonly edges: readonly { readonly points: readonly Point[]; readonly middle: Point }[];
  /** Absent for a frame with nothing in it. */
  readonly frames: readonly (Box | undefined)[];
}

/** From here on, the best ranking costs seconds. */
const LARGE_GRAPH = 150;

const SELF_EDGE_REACH = 20;

export function layOut({ nodes, edges, frames }: LayoutRequest): Layout {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ compound: true, multigraph: true });
  graph.setGraph({
    rankdir: 'TB',
    ranker: nodes.length > LARGE_GRAPH ? 'tight-tree' : 'network-simplex',
    nodesep: 20,
    edgesep: 14,
    ranksep: 32,
    marginx: 8,
    marginy: 8,
  });

  // Ids may be users' names, such as `__proto__`, and dagre keeps its nodes in plain objects.
  const nodeKeys = new Map(nodes.map(({ id }, index) => [id, `n${index}`]));
  const frameKeys = new Map(frames.map(({ id }, index) => [id, `f${index}`]));
  const parents = new Map(frames.map(({ id, parent }) => [id, parent]));
  const putInFrames = (child: string, frame: string | undefined) => {
    for (let key = frameKeys.get(frame ?? ''); frame !== undefined && key; key = frameKeys.get(frame ?? '')) {
      if (!graph.hasNode(key)) graph.setNode(key, { width: 0, height: 0 });
      graph.setParent(child, key);
      [child, frame] = [key, parents.get(frame)];
    }
  };
  // dagre misplaces an edge from a node to itself, so the node gets a margin, and the edge is drawn there.
  const looping = new Set(edges.filter(({ from, to }) => from === to).map(({ from }) => from));
  nodes.forEach(({ id, width, height, frame }, index) => {
    graph.setNode(`n${index}`, { width: width + (looping.has(id) ? 2 * SELF_EDGE_REACH : 0), height });
    putInFrames(`n${index}`, frame);
  });
  const edgeKeys = edges.map(({ from, to, label }, index) => {
    const key = { v: nodeKeys.get(from) ?? '', w: nodeKeys.get(to) ?? '', name: `e${index}` };
    if (from !== to) graph.setEdge(key, { ...label, labelpos: 'c' });
    return key;
  });

  layout(graph);

  const boxOf = (key: string): Box => {
    const { x = 0, y = 0, width, height } = graph.node(key);
    return { x: x - width / 2, y: y - height / 2, width, height };
  };
  const boxes = new Map(
    nodes.map(({ width }, index) => {
      const box = boxOf(`n${index}`);
      return [`n${index}`, { ...box, x: box.x + (box.width - width) / 2, width }];
    }),
  );
  return {
    width: graph.graph().width ?? 0,
    height: graph.graph().height ?? 0,
    nodes: [...boxes.values()],
    frames: frames.map((_, index) => (graph.hasNode(`f${index}`) ? boxOf(`f${index}`) : undefined)),
    edges: edgeKeys.map((key) => {
      const [from, to] = [boxes.get(key.v) as Box, boxes.get(key.w) as Box];
      if (from === to) return selfEdge(from);
      const { points: route = [], x, y } = graph.edge(key);
      const points = route.with(0, onto(from, route[0])).with(-1, onto(to, route[route.length - 1]));
      return { points, middle: x === undefined || y === undefined ? points[points.length >> 1] : { x, y } };
    }),
  };
}

/** An edge's end may lie in the margin of a node that has one. */
function onto(box: Box, { x, y }: Point): Point {
  return { x: Math.min(Math.max(x, box.x), box.x + box.width), y };
}

function selfEdge({ x, y, width, height }: Box): Layout['edges'][number] {
  const [side, far] = [x + width, x + width + SELF_EDGE_REACH];
  const [low, high] = [y + height - 8, y + 8];
  const points = [
    { x: side, y: low },
    { x: far, y: low },
    { x: far, y: high },
    { x: side, y: high },
  ];
  return { points, middle: { x: far, y: y + height / 2 } };
}
