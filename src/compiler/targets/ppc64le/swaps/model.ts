/**
 * A web as a choice of lane orders. The swaps are taken out, and each instruction gets one or more switches: turning
 * one on means that some of its operands have their halves exchanged, compared with the code as it was selected.
 * A swap is needed wherever a value is read in another order than it was made in.
 */

import { NO_REG } from '../../../codegen/registers';
import { appended } from '../../../ir/lists';
import { vperm } from '../rows/permute';
import type { Costs, Site } from './costs';
import { FIRST, type Freedom, freedomOf, movementOf, RESULT, SECOND, sourcesOf } from './permutes';
import { CONTROL_POSITION, type Member, parityOf, type Use, type Web } from './web';

/** For each switch, 1 if it is on. */
export type Setting = ArrayLike<number>;

export interface PlacedSwap {
  readonly root: Member;
  readonly site: Site;
  readonly uses: readonly Use[];
}

export interface SwapPlan {
  readonly setting: Setting;
  readonly swaps: readonly PlacedSwap[];
  readonly cost: number;
}

const eachOperand: Pick<Freedom, 'free' | 'rest'> = { free: [FIRST, SECOND, RESULT], rest: 0 };

export class Model {
  /** What turning each switch on costs. Infinite where the order is fixed. */
  readonly switchCosts: number[] = [];
  /** The values whose order matters to some use. Each has its `site`. */
  readonly roots: Member[] = [];
  /** Those that have a switch. */
  private readonly uses: Use[] = [];

  constructor(
    readonly web: Web,
    readonly costs: Costs,
  ) {
    for (const member of web.members) this.addSwitches(member);
    const demands = new Map<Member, Use[]>();
    for (const use of this.uses) {
      const { root } = use.source;
      if (!root.isSymmetric) demands.set(root, appended(demands.get(root), use));
    }
    for (const [root, uses] of demands) {
      root.site = costs.sitesFor(root, uses);
      this.roots.push(root);
    }
  }

  /** 1 if a use that read its root's register directly would get its value with the halves exchanged. */
  arrivingOrder(use: Use, setting: Setting): number {
    const { root } = use.source;
    return root.isSymmetric ? 0 : setting[root.switch] ^ parityOf(use);
  }

  /** The cheapest swaps that give every use the order that `setting` asks for. */
  plan(setting: Setting): SwapPlan {
    const swaps: PlacedSwap[] = [];
    for (const root of this.roots) this.cover(root, root.site as Site, setting, swaps);
    let cost = costOf(swaps, 0);
    for (let index = 0; index < setting.length; index++) if (setting[index]) cost += this.switchCosts[index];
    return { setting, swaps, cost };
  }

  /** Adds to `swaps` one at the site, or those below it if they are cheaper. */
  private cover(root: Member, site: Site, setting: Setting, swaps: PlacedSwap[]): void {
    const first = swaps.length;
    const uses: Use[] = [];
    for (const use of site.uses) if (setting[use.switch] !== this.arrivingOrder(use, setting)) uses.push(use);
    for (const child of site.children) this.cover(root, child, setting, swaps);
    if (uses.length === 0 && costOf(swaps, first) <= site.cost - (swaps.length > first + 1 ? 1 : 0)) return;
    const below = swaps.splice(first).flatMap((swap) => swap.uses);
    swaps.push({ root, site, uses: [...uses, ...below] });
  }

  private addSwitch(cost: number, uses: readonly Use[], result?: Member): void {
    const index = this.switchCosts.push(cost) - 1;
    for (const use of uses) {
      use.switch = index;
      this.uses.push(use);
    }
    if (result) result.switch = index;
  }

  private addSwitches(member: Member): void {
    const { inputs, row, block } = member;
    const result = member.reg === NO_REG ? undefined : member;
    switch (member.role) {
      case 'swap':
        break;
      case 'independent':
      case 'constant':
        this.addSwitch(0, inputs, result);
        break;
      case 'load':
      case 'store':
        this.addSwitch(row?.unswapped ? this.costs.narrowerClassIn(block) : Infinity, inputs, result);
        break;
      case 'permute':
        this.addPermuteSwitches(member);
        break;
      case 'half':
        this.addSwitch(Infinity, [], result);
        break;
      case 'pack':
      case 'lookup': {
        const isControl = ({ position }: Use): boolean => position === CONTROL_POSITION;
        for (const use of inputs) if (!isControl(use)) this.addSwitch(Infinity, [use]);
        this.addSwitch(0, inputs.filter(isControl), result);
        break;
      }
      default:
        for (const use of inputs) this.addSwitch(Infinity, [use]);
        if (result) this.addSwitch(Infinity, [], result);
    }
  }

  private addPermuteSwitches(permute: Member): void {
    const sources = sourcesOf(permute);
    const { free, rest } = permute.row === vperm ? eachOperand : freedomOf(movementOf(permute));
    const add = (cost: number, set: number) =>
      this.addSwitch(
        cost,
        sources.filter((_, index) => set & (FIRST << index)),
        set & RESULT ? permute : undefined,
      );
    for (const set of free) if (set !== FIRST && set !== SECOND) add(0, set);
    if (rest) add(this.costs.vpermIn(permute.block), rest);
  }
}

function costOf(swaps: readonly PlacedSwap[], first: number): number {
  let cost = 0;
  for (let index = first; index < swaps.length; index++) cost += swaps[index].site.cost;
  return cost;
}
