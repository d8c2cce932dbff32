/** What a swap costs in each block, and where one can stand. */

import { type DominatorTree, dominatorsOf } from '../../../analysis/dominators';
import { type LoopForest, loopsOf } from '../../../analysis/loops';
import { blockFrequencies } from '../../../codegen/frequencies';
import type { MachineBlock, MachineFunction } from '../../../codegen/machine';
import type { Member, Use } from './web';

/** Costs are whole numbers. Running once costs this, and merely being in the code costs a little. */
const RUN_COST = 64;
const SIZE_COST = 8;
const MAX_FREQUENCY = 1e8;

/** A block where one swap would serve all the uses below it. */
export interface Site {
  readonly block: MachineBlock;
  readonly cost: number;
  uses: Use[];
  readonly children: Site[];
}

export class Costs {
  readonly loops: LoopForest<MachineBlock>;
  private readonly tree: DominatorTree<MachineBlock>;
  private readonly frequencies: readonly number[];

  constructor(fn: MachineFunction) {
    this.loops = loopsOf(fn);
    this.tree = dominatorsOf(fn);
    this.frequencies = blockFrequencies(fn);
  }

  swapIn({ id }: MachineBlock): number {
    return 4 * Math.round((Math.min(this.frequencies[id], MAX_FREQUENCY) * RUN_COST + SIZE_COST) / 4);
  }

  /** An instruction that can name only half of the registers is a little worse than one that can name all. */
  narrowerClassIn(block: MachineBlock): number {
    return this.swapIn(block) / 4;
  }

  /** Loading a control vector takes three instructions, of which two are cheap. */
  vpermIn(block: MachineBlock): number {
    return 2.5 * this.swapIn(this.outsideLoops(block)) + this.narrowerClassIn(block);
  }

  isInLoop(block: MachineBlock): boolean {
    return this.loops.loopOf(block) !== undefined;
  }

  /** The cheapest of `block` and the ways into the loops around it, but for those that hold `definition`. */
  outsideLoops(block: MachineBlock, definition?: MachineBlock): MachineBlock {
    let best = block;
    for (let loop = this.loops.loopOf(block); loop && !(definition && loop.contains(definition)); loop = loop.parent) {
      const before = this.tree.immediateDominator(loop.header) as MachineBlock;
      if (this.swapIn(before) <= this.swapIn(best)) best = before;
    }
    return best;
  }

  /** A swap of `root` can stand at its definition, at each use, or once for all the uses beyond its block or loop. */
  sitesFor(root: Member, uses: Use[]): Site {
    const site = (block: MachineBlock, children: Site[] = []): Site => ({
      block,
      cost: this.swapIn(block),
      uses: [],
      children,
    });
    const top = site(root.block);
    if (uses.every(({ block }) => block === root.block)) {
      top.uses = uses;
      return top;
    }
    const places = new Map([[root.block, top]]);
    for (const use of uses) {
      const block = this.outsideLoops(use.block, root.block);
      const place = places.get(block) ?? site(block);
      places.set(block, place);
      place.uses.push(use);
    }

    const loop = this.loops.loopOf(root.block);
    const beyond: Site[] = [];
    for (const place of places.values())
      if (place !== top) (loop?.contains(place.block) ? top.children : beyond).push(place);
    if (beyond.length > 1) {
      const shared = beyond.reduce((above, { block }) => this.tree.commonDominator(above, block), beyond[0].block);
      top.children.push(site(shared, beyond));
    } else if (beyond.length === 1) top.children.push(beyond[0]);
    return top;
  }
}
