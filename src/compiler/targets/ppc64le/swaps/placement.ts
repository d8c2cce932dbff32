/**
 * Sets a web's switches so that the swaps that remain cost least, as a minimum cut.
 *
 * A cut can only charge for two switches that differ, while a swap in the selected code makes them want to differ. So
 * some switches are first turned upside down. That fails only where a cycle of values has an odd number of swaps:
 * the program itself exchanges halves there, one swap must stay, and it is left out of the cut.
 */
import type { Site } from './costs';
import { DisjointSets } from './disjoint-sets';
import { FlowNetwork, SINK, SOURCE } from './min-cut';
import type { Model, Setting } from './model';
import { type Member, parityOf, type Use } from './web';

export interface Cut {
  readonly setting: Setting;
  /** The uses that close an odd cycle. If there are none, no setting is cheaper. */
  readonly oddUses: readonly Use[];
}

function usesBelow(site: Site): Use[] {
  return site.children.length === 0 ? site.uses : [...site.uses, ...site.children.flatMap(usesBelow)];
}

/** Finds which switches to turn upside down. Of the uses in an odd cycle, the cheapest swap's is the one left over. */
function orient(model: Model): { sets: DisjointSets; oddUses: Use[] } {
  const sets = new DisjointSets(model.switchCosts.length);
  const urgency = (use: Use): number =>
    use.source.swapsFromRoot === 0 ? Number.MAX_SAFE_INTEGER : model.costs.swapIn(use.source.block);
  const uses = model.roots
    .flatMap(({ site }) => usesBelow(site as Site))
    .sort((a, b) => urgency(b) - urgency(a) || a.source.swapsFromRoot - b.source.swapsFromRoot);
  const oddUses = uses.filter((use) => !sets.join(use.source.root.switch, use.switch, parityOf(use)));
  return { sets, oddUses };
}

/** Undefined if the web is too hard to cut in near-linear time. */
export function findCut(model: Model): Cut | undefined {
  const { sets, oddUses } = orient(model);
  const network = new FlowNetwork();
  // A node on the source's side is a switch that is on, unless it is upside down.
  const nodes = model.switchCosts.map((cost, index) => {
    const node = network.addNode();
    if (cost > 0 && sets.parityOf(index)) network.addEdge(SOURCE, node, cost);
    else if (cost > 0) network.addEdge(node, SINK, cost);
    return node;
  });

  // A swap that must stay serves the other uses in its block for nothing.
  const paidFor = new Map<Member, Set<unknown>>();
  for (const { source, block } of oddUses) paidFor.set(source.root, (paidFor.get(source.root) ?? new Set()).add(block));

  /** Cutting the edge above a site puts a swap there. Each direction of disagreement has its own copy of the sites. */
  const connect = (above: number, site: Site, root: Member, addEdge: FlowNetwork['addEdge']): void => {
    const node = network.addNode();
    addEdge(above, node, site.cost);
    for (const use of site.uses) {
      if (!paidFor.get(root)?.has(use.block)) addEdge(node, nodes[use.switch], Infinity);
    }
    for (const child of site.children) connect(node, child, root, addEdge);
  };
  for (const root of model.roots) {
    const site = root.site as Site;
    const made = nodes[root.switch];
    connect(made, site, root, (from, to, capacity) => network.addEdge(from, to, capacity));
    connect(made, site, root, (from, to, capacity) => network.addEdge(to, from, capacity));
  }

  const sides = network.cut();
  return sides && { setting: nodes.map((node, index) => Number(sides[node]) ^ sets.parityOf(index)), oddUses };
}
