/** Union-find in which each element also knows whether it is the same way up as the leader of its set. */
export class DisjointSets {
  private readonly parents: number[];
  /** Whether an element is opposite to its parent. */
  private readonly parities: number[];
  private readonly sizes: number[];

  constructor(count: number) {
    this.parents = new Array<number>(count).fill(0);
    for (let element = 0; element < count; element++) this.parents[element] = element;
    this.parities = new Array<number>(count).fill(0);
    this.sizes = new Array<number>(count).fill(1);
  }

  /** Joining by size keeps the way up short. */
  leaderOf(element: number): number {
    let leader = element;
    while (this.parents[leader] !== leader) leader = this.parents[leader];
    return leader;
  }

  /** 1 if the element is opposite to its leader. */
  parityOf(element: number): number {
    let parity = 0;
    for (let at = element; this.parents[at] !== at; at = this.parents[at]) parity ^= this.parities[at];
    return parity;
  }

  /** Records that `a` and `b` differ by `parity`. False if that contradicts what is known. */
  join(a: number, b: number, parity = 0): boolean {
    const first = this.leaderOf(a);
    const second = this.leaderOf(b);
    const difference = this.parityOf(a) ^ this.parityOf(b) ^ parity;
    if (first === second) return difference === 0;
    const large = this.sizes[first] < this.sizes[second] ? second : first;
    const small = first + second - large;
    this.parents[small] = large;
    this.parities[small] = difference;
    this.sizes[large] += this.sizes[small];
    return true;
  }
}
