/** Minimum cuts, by Dinic's maximum flow. */

export const SOURCE = 0;
export const SINK = 1;

/** Webs take a few passes over their edges. This many means that the flow is one of the slow ones. */
const PASSES = 400;

export class FlowNetwork {
  /** By node: its first edge. The other arrays go by edge, and an edge's reverse differs in the lowest bit. */
  private readonly firsts: number[] = [-1, -1];
  private readonly nexts: number[] = [];
  private readonly heads: number[] = [];
  private readonly room: number[] = [];
  private work = 0;

  addNode(): number {
    return this.firsts.push(-1) - 1;
  }

  addEdge(from: number, to: number, capacity: number): void {
    this.addHalf(from, to, capacity);
    this.addHalf(to, from, 0);
  }

  /** For each node, whether it is on the source's side of a cheapest cut. Undefined if that took too long. */
  cut(): boolean[] | undefined {
    const budget = PASSES * (this.heads.length + 1000);
    for (;;) {
      const levels = this.levels();
      if (levels[SINK] < 0) return levels.map((level) => level >= 0);
      if (!this.saturate(levels, budget)) return undefined;
    }
  }

  private addHalf(from: number, to: number, capacity: number): void {
    this.nexts.push(this.firsts[from]);
    this.firsts[from] = this.heads.push(to) - 1;
    this.room.push(capacity);
  }

  /** Each node's distance from the source along edges with room, or -1. */
  private levels(): number[] {
    const levels = new Array<number>(this.firsts.length).fill(-1);
    levels[SOURCE] = 0;
    const queue = [SOURCE];
    for (const node of queue) {
      for (let edge = this.firsts[node]; edge >= 0; edge = this.nexts[edge]) {
        const next = this.heads[edge];
        if (this.room[edge] === 0 || levels[next] >= 0) continue;
        levels[next] = levels[node] + 1;
        if (next !== SINK) queue.push(next);
      }
    }
    this.work += this.heads.length;
    return levels;
  }

  /**
   * Fills every path that goes down one level at each step. The last step, to the sink, may come from any level:
   * a web has terminals all over, and waiting for each distance in turn would take a pass for each.
   */
  private saturate(levels: number[], budget: number): boolean {
    const { heads, room, nexts } = this;
    const current = this.firsts.slice();
    const path: number[] = [];
    let node = SOURCE;
    while (this.work++ < budget) {
      if (node === SINK) {
        const flow = path.reduce((least, edge) => Math.min(least, room[edge]), Infinity);
        for (const edge of path) {
          room[edge] -= flow;
          room[edge ^ 1] += flow;
        }
        this.work += path.length;
        path.length = path.findIndex((edge) => room[edge] === 0);
      } else {
        const edge = current[node];
        if (edge < 0) {
          if (node === SOURCE) return true;
          levels[node] = -1;
          path.pop();
        } else if (room[edge] > 0 && (heads[edge] === SINK || levels[heads[edge]] === levels[node] + 1))
          path.push(edge);
        else current[node] = nexts[edge];
      }
      node = path.length > 0 ? heads[path[path.length - 1]] : SOURCE;
    }
    return false;
  }
}
