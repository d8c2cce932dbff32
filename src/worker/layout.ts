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
  readonly direction: 'down' | 'right';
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

export function layOut({ direction, nodes, edges, frames }: LayoutRequest): Layout {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ compound: true, multigraph: true });
  graph.setGraph({
    rankdir: direction === 'down' ? 'TB' : 'LR',
    ranker: nodes.length > LARGE_GRAPH ? 'tight-tree' : 'network-simplex',
    nodesep: 20,
    edgesep: 14,
    ranksep: 30,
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
  nodes.forEach(({ width, height, frame }, index) => {
    graph.setNode(`n${index}`, { width, height });
    putInFrames(`n${index}`, frame);
  });
  const edgeKeys = edges.map(({ from, to, label }, index) => {
    const key = { v: nodeKeys.get(from) ?? '', w: nodeKeys.get(to) ?? '', name: `e${index}` };
    graph.setEdge(key, { ...label, labelpos: 'c' });
    return key;
  });

  layout(graph);

  const boxOf = (key: string): Box => {
    const { x = 0, y = 0, width, height } = graph.node(key);
    return { x: x - width / 2, y: y - height / 2, width, height };
  };
  return {
    width: graph.graph().width ?? 0,
    height: graph.graph().height ?? 0,
    nodes: nodes.map((_, index) => boxOf(`n${index}`)),
    frames: frames.map((_, index) => (graph.hasNode(`f${index}`) ? boxOf(`f${index}`) : undefined)),
    edges: edgeKeys.map((key) => {
      const { points = [], x, y } = graph.edge(key);
      return { points, middle: x === undefined || y === undefined ? points[points.length >> 1] : { x, y } };
    }),
  };
}
