/**
 * A web as a choice of lane orders. The swaps are taken out, and each instruction gets one or more switches: turning
 * one on means that some of its operands have their halves exchanged, compared with the code as it was selected.
 * A swap is needed wherever a value is read in another order than it was made in.
 */

import { NO_REG } from '../../../codegen/registers';
import { flatMap } from '../../../ir/lists';
import { vperm } from '../rows/permute';
import type { Costs, Site } from './costs';
import { FIRST, type Freedom, freedomOf, movementOf, RESULT, SECOND, sourcesOf } from './permutes';
import { type Member, parityOf, type Use, type Web } from './web';

/** For each switch, 1 if it is on. */
export type Setting = Uint8Array;

export interface PlacedSwap {
  readonly root: Member;
  readonly site: Site;
  readonly uses: readonly Use[];
}

export interface Plan {
  readonly setting: Setting;
  readonly swaps: readonly PlacedSwap[];
  readonly cost: number;
}

const eachOperand: Pick<Freedom, 'free' | 'rest'> = { free: [FIRST, SECOND, RESULT], rest: 0 };

export class Model {
  /** What turning each switch on costs. Infinite where the order is fixed. */
  readonly switchCosts: number[] = [];
  readonly resultSwitches = new Map<Member, number>();
  /** A use without a switch can take its value in either order. */
  readonly useSwitches = new Map<Use, number>();
  /** For each value whose order matters to some use: where a swap of it could stand. */
  readonly sites = new Map<Member, Site>();

  constructor(
    readonly web: Web,
    readonly costs: Costs,
  ) {
    for (const member of web.members) this.addSwitches(member);
    const demands = new Map<Member, Use[]>();
    for (const use of this.useSwitches.keys()) {
      const { root } = use.source;
      if (root.isSymmetric) continue;
      const uses = demands.get(root) ?? [];
      demands.set(root, uses);
      uses.push(use);
    }
    for (const [root, uses] of demands) this.sites.set(root, costs.sitesFor(root, uses));
  }

  switchOfResult(member: Member): number {
    return this.resultSwitches.get(member) as number;
  }

  /** 1 if a use that read its root's register directly would get its value with the halves exchanged. */
  arrivingOrder(use: Use, setting: Setting): number {
    const { root } = use.source;
    return root.isSymmetric ? 0 : setting[this.switchOfResult(root)] ^ parityOf(use);
  }

  /** The cheapest swaps that give every use the order that `setting` asks for. */
  plan(setting: Setting): Plan {
    const needsSwap = (use: Use): boolean =>
      setting[this.useSwitches.get(use) as number] !== this.arrivingOrder(use, setting);
    const cover = (root: Member, site: Site): PlacedSwap[] => {
      const own = site.uses.filter(needsSwap);
      const below = flatMap(site.children, (child) => cover(root, child));
      if (own.length === 0 && costOf(below) <= site.cost - (below.length > 1 ? 1 : 0)) return below;
      return [{ root, site, uses: own.concat(flatMap(below, ({ uses }) => uses)) }];
    };
    const swaps = flatMap([...this.sites], ([root, site]) => cover(root, site));
    const rewriting = this.switchCosts.reduce((sum, cost, index) => (setting[index] ? sum + cost : sum), 0);
    return { setting, swaps, cost: costOf(swaps) + rewriting };
  }

  private addSwitch(cost: number, uses: readonly Use[], result?: Member): void {
    const index = this.switchCosts.push(cost) - 1;
    for (const use of uses) this.useSwitches.set(use, index);
    if (result) this.resultSwitches.set(result, index);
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

const costOf = (swaps: readonly PlacedSwap[]): number => swaps.reduce((sum, { site }) => sum + site.cost, 0);
