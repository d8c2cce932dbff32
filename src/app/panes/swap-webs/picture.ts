/** Which nodes and edges of a web to draw, and what to say of each. */
import type { Insights } from '../../../worker/protocol';

export type SwapWebs = Insights['swapWebs'];
export type SwapMode = SwapWebs['mode'];
export type Web = SwapWebs['webs'][number];
export type WebNode = Web['nodes'][number];
export type WebEdge = Web['edges'][number];
export type Outcome = Web['outcomes'][SwapMode];
export type Change = Outcome['changes'][number];
export type Step = Outcome['steps'][number];

export interface Figure {
  readonly node: WebNode;
  readonly change?: Change;
  /** Why it is to blame. */
  readonly blame?: string;
  readonly worksOnSwapped?: boolean;
  /** The stepper is not talking about it. */
  readonly isDimmed?: boolean;
}

export interface Picture {
  readonly figures: readonly Figure[];
  readonly edges: readonly WebEdge[];
  readonly hasFaintEdges?: boolean;
}

export function pictureBefore(web: Web): Picture {
  return { figures: web.nodes.map((node) => ({ node })), edges: web.edges };
}

function annotate(nodes: readonly WebNode[], outcome: Outcome): Figure[] {
  const changes = new Map(outcome.changes.map((change) => [change.id, change]));
  const blames = new Map(outcome.blame.toReversed().map(({ node, reason }) => [node, reason]));
  const swapped = new Set(outcome.swapped);
  return nodes.map((node) => ({
    node,
    change: changes.get(node.id),
    blame: blames.get(node.id),
    worksOnSwapped: swapped.has(node.id),
  }));
}

export function pictureAfter(web: Web, outcome: Outcome): Picture {
  const figures = annotate(web.nodes.concat(outcome.inserted), outcome);
  return { figures: figures.filter(({ change }) => change?.fate !== 'removed'), edges: outcome.edges };
}

/** The graph after, with each removed node left where it stood: the edges that now pass it by go through it. */
export function pictureOfChanges(web: Web, outcome: Outcome): Picture {
  const removed = new Set(outcome.changes.filter(({ fate }) => fate === 'removed').map(({ id }) => id));
  const inserted = new Set(outcome.inserted.map(({ id }) => id));
  const readBefore = new Map<number, WebEdge[]>(web.nodes.map(({ id }) => [id, []]));
  for (const edge of web.edges) readBefore.get(edge.to)?.push(edge);
  const feeding = new Map(outcome.edges.filter(({ to }) => inserted.has(to)).map((edge) => [edge.to, edge]));

  /** The removed nodes on a way from `from` to `to`, in order. */
  const ghostsBetween = (from: number, to: number): number[] => {
    const ways = new Map<number, number[]>([[to, []]]);
    for (const [at, way] of ways) {
      for (const edge of readBefore.get(at) ?? []) {
        if (edge.from === from && way.length > 0) return way;
        if (removed.has(edge.from) && !ways.has(edge.from)) ways.set(edge.from, [edge.from].concat(way));
      }
    }
    return [];
  };

  const edges = new Map<string, WebEdge>();
  const reached = new Set<number>();
  const add = (edge: WebEdge) => {
    edges.set(`${edge.from} ${edge.to}`, edge);
    reached.add(edge.to);
  };
  const thread = (edge: WebEdge, ghosts: readonly number[]) => {
    let { from } = edge;
    for (const to of ghosts) {
      add({ ...edge, from, to, isBackEdge: false });
      from = to;
    }
    add({ ...edge, from });
  };
  for (const edge of outcome.edges) {
    if (inserted.has(edge.to)) continue;
    const feed = feeding.get(edge.from);
    if (feed && !reached.has(feed.to)) thread(feed, ghostsBetween(feed.from, edge.to));
    thread(edge, feed ? [] : ghostsBetween(edge.from, edge.to));
  }
  for (const feed of feeding.values()) if (!reached.has(feed.to)) add(feed);
  for (const edge of web.edges.filter(({ to }) => removed.has(to) && !reached.has(to))) add(edge);
  return { figures: annotate(web.nodes.concat(outcome.inserted), outcome), edges: [...edges.values()] };
}

/** Each step shows only what the algorithm knows by then. */
export function pictureAtStep(web: Web, outcome: Outcome, { phase, nodes }: Step): Picture {
  const emphasised = new Set(nodes);
  const known = (figure: Figure): Figure => {
    if (phase === 'gather' || phase === 'join') return { node: figure.node };
    const isDecided = phase === 'rewrite' || (phase === 'mark' && figure.change?.fate !== 'rewritten');
    return isDecided ? figure : { ...figure, change: undefined };
  };
  const { figures, edges } =
    phase === 'rewrite' ? pictureAfter(web, outcome) : { figures: annotate(web.nodes, outcome), edges: web.edges };
  return {
    figures: figures.map((figure) => ({
      ...known(figure),
      isDimmed: emphasised.size > 0 && !emphasised.has(figure.node.id),
    })),
    edges,
    hasFaintEdges: phase === 'gather',
  };
}
