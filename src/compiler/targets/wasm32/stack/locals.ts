/** Numbers the locals. Two share a number if they are never alive together, and those that a copy joins are tried first. */
import type { ValueType } from '../registers';
import type { Local, Step } from './trees';

const isCopyAt = (steps: readonly Step[], index: number): boolean =>
  steps[index].name === 'local.set' && steps[index - 1]?.name === 'local.get';

/** By the place of each block, what is alive at its end. */
function liveAtEnds(blocks: readonly Step[][], before: readonly number[][]): Set<Local>[] {
  const written = blocks.map(() => new Set<Local>());
  const exposed = blocks.flatMap((steps, place) =>
    steps.flatMap(({ name, local }): [Local, number][] => {
      if (local && name === 'local.set') written[place].add(local);
      return local && !written[place].has(local) ? [[local, place]] : [];
    }),
  );
  const live = blocks.map(() => new Set<Local>());
  for (const [local, place] of exposed) {
    for (const earlier of before[place]) {
      if (live[earlier].has(local)) continue;
      live[earlier].add(local);
      if (!written[earlier].has(local)) exposed.push([local, earlier]);
    }
  }
  return live;
}

function interferences(
  blocks: readonly Step[][],
  before: readonly number[][],
  parameters: readonly Local[],
): Map<Local, Set<Local>> {
  const all = [...parameters, ...blocks.flat().flatMap(({ local }) => local ?? [])];
  const graph = new Map(all.map((local) => [local, new Set<Local>()]));
  const separate = (local: Local, others: Iterable<Local>, except?: Local): void => {
    for (const other of others) {
      if (other === local || other === except || other.type !== local.type) continue;
      graph.get(local)?.add(other);
      graph.get(other)?.add(local);
    }
  };
  for (const [place, live] of liveAtEnds(blocks, before).entries()) {
    const steps = blocks[place];
    for (let index = steps.length - 1; index >= 0; index--) {
      const { name, local } = steps[index];
      if (!local) continue;
      if (name === 'local.get') live.add(local);
      else {
        live.delete(local);
        separate(local, live, isCopyAt(steps, index) ? steps[index - 1].local : undefined);
      }
    }
  }
  for (const parameter of parameters) separate(parameter, parameters);
  return graph;
}

/** `before` has the places of each block's predecessors. Gives the type of each number too, starting with the parameters. */
export function numberLocals(
  blocks: readonly Step[][],
  before: readonly number[][],
  parameters: readonly Local[],
): { numberOf(local: Local): number; types: ValueType[] } {
  const graph = interferences(blocks, before, parameters);
  const merged = new Map<Local, Local>();
  const leaderOf = (local: Local): Local => {
    let leader = local;
    for (let next = merged.get(leader); next; next = merged.get(leader)) leader = next;
    if (leader !== local) merged.set(local, leader);
    return leader;
  };
  const numbers = new Map(parameters.map((local, index) => [local, index]));
  const neighbours = (local: Local): Set<Local> => graph.get(local) as Set<Local>;
  for (const steps of blocks.toReversed()) {
    for (const [index, { local }] of steps.entries()) {
      if (!isCopyAt(steps, index)) continue;
      const pair = [leaderOf(local as Local), leaderOf(steps[index - 1].local as Local)];
      const [kept, gone] = numbers.has(pair[1]) ? pair.toReversed() : pair;
      if (kept === gone || neighbours(kept).has(gone)) continue;
      merged.set(gone, kept);
      for (const other of neighbours(gone)) {
        neighbours(kept).add(other);
        neighbours(other).add(kept);
      }
    }
  }
  const types = parameters.map(({ type }) => type);
  for (const [local, others] of graph) {
    if (merged.has(local) || numbers.has(local)) continue;
    const taken = new Set([...others].map((other) => numbers.get(other)));
    const free = types.findIndex((type, number) => type === local.type && !taken.has(number));
    numbers.set(local, free < 0 ? types.push(local.type) - 1 : free);
  }
  return { numberOf: (local) => numbers.get(leaderOf(local)) as number, types };
}
