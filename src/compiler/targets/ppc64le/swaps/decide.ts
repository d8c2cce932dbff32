/** What each mode does with a web, and why. */
import type { MachineFunction } from '../../../codegen/machine';
import { classicSetting, isMemorySwap, rejectionsOf } from './classic';
import type { SwapCount, SwapMode, WebOutcome } from './insight';
import type { Model, PlacedSwap, SwapPlan } from './model';
import { type Obstacle, obstacleOf, programSwap } from './obstacles';
import { findCut } from './placement';
import type { Member, Use } from './web';

export interface Decision {
  readonly status: WebOutcome['status'];
  /** Undefined if the web stays as it is, or is forced. */
  readonly plan: SwapPlan | undefined;
  readonly after: SwapCount;
  readonly obstacles: readonly Obstacle[];
  /** Placement gave up on the cut, and did what classic mode does. */
  readonly isOverBudget?: boolean;
}

const MAX_OBSTACLES = 20;

export function countSwaps({ costs }: Model, swaps: readonly Pick<Member, 'block'>[]): SwapCount {
  return { total: swaps.length, inLoops: swaps.filter(({ block }) => costs.isInLoop(block)).length };
}

/** Whether the member wants some operand in true order. */
function pinsOrder({ switchCosts }: Model, member: Member): boolean {
  if (member.role === 'load' || member.role === 'store') return false;
  const isCostly = (index: number): boolean => index >= 0 && switchCosts[index] > 0;
  const matters = ({ source }: Use): boolean => !source.root.isSymmetric;
  return (
    (member.site !== undefined && isCostly(member.switch)) ||
    member.inputs.some((use) => matters(use) && isCostly(use.switch))
  );
}

/** Blames each swap on an instruction beside it that pins the order, or else on the program, or on any that does. */
function obstaclesFor(
  model: Model,
  swaps: readonly PlacedSwap[],
  odd: ReadonlySet<Member>,
  fn: MachineFunction,
): Obstacle[] {
  if (swaps.length === 0) return [];
  const anyPin = model.web.members.find((member) => pinsOrder(model, member));
  const ownSwap = model.web.swaps.find((swap) => !isMemorySwap(swap)) ?? model.web.swaps[0];
  const culprits = new Set<Member>();
  for (const { root, uses } of swaps.toSorted((a, b) => b.site.cost - a.site.cost).slice(0, MAX_OBSTACLES)) {
    const own = odd.has(root) ? (uses.find(({ source }) => source.role === 'swap')?.source ?? ownSwap) : undefined;
    const beside = [root].concat(uses.map(({ reader }) => reader)).find((member) => pinsOrder(model, member));
    culprits.add(own ?? beside ?? anyPin ?? ownSwap);
  }
  return [...culprits].map((member) => (member.role === 'swap' ? programSwap(member) : obstacleOf(member, fn)));
}

function carryOut(model: Model, plan: SwapPlan, odd: ReadonlySet<Member>, fn: MachineFunction): Decision {
  const after = countSwaps(
    model,
    plan.swaps.map(({ site }) => site),
  );
  return {
    status: after.total === 0 ? 'cleared' : 'reduced',
    plan,
    after,
    obstacles: obstaclesFor(model, plan.swaps, odd, fn),
  };
}

function decideClassic(model: Model, fn: MachineFunction, isForced: boolean): Decision {
  const { swaps } = model.web;
  const obstacles = rejectionsOf(model.web, fn);
  if (obstacles.length === 0)
    return unlessNoGain(model, carryOut(model, model.plan(classicSetting(model)), new Set(), fn));
  const staying = isForced ? swaps.filter((swap) => !isMemorySwap(swap)) : swaps;
  return {
    status: staying.length < swaps.length ? 'forced' : 'rejected',
    plan: undefined,
    after: countSwaps(model, staying),
    obstacles,
  };
}

function costOf(model: Model, { plan }: Pick<Decision, 'plan'>): number {
  return plan?.cost ?? model.web.swaps.reduce((sum, { block }) => sum + model.costs.swapIn(block), 0);
}

function unlessNoGain(model: Model, decision: Decision): Decision {
  if (costOf(model, decision) < costOf(model, { plan: undefined })) return decision;
  return { ...decision, status: 'unchanged', plan: undefined, after: countSwaps(model, model.web.swaps) };
}

/** `isForced` removes the swaps of a web that classic mode rejects, in either mode. */
export function decide(model: Model, fn: MachineFunction, mode: SwapMode, isForced: boolean): Decision {
  const classic = decideClassic(model, fn, isForced);
  if (mode === 'classic' || classic.status === 'forced' || classic.plan?.cost === 0) return classic;
  const cut = findCut(model);
  if (!cut) return { ...classic, isOverBudget: true };
  const odd = new Set(cut.oddUses.map(({ source }) => source.root));
  const placed = unlessNoGain(model, carryOut(model, model.plan(cut.setting), odd, fn));
  // An odd cycle can keep the cut from the best setting.
  return costOf(model, classic) < costOf(model, placed) ? classic : placed;
}

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** One sentence. */
export function verdictOf({ status, after, obstacles: [chief] }: Decision, before: SwapCount): string {
  const because = chief ? `, because ${chief.clause}` : '';
  const all = before.total === 1 ? 'Its one swap' : before.total === 2 ? 'Both swaps' : `All ${before.total} swaps`;
  const isOne = before.total === 1;
  switch (status) {
    case 'cleared':
      return `${all} ${isOne ? 'goes' : 'go'}, because every instruction can take its lanes in the order that they come.`;
    case 'rejected':
      return `The web is rejected and keeps ${plural(before.total, 'swap')}${because}.`;
    case 'forced':
      return `Wrong on purpose: the web loses ${plural(before.total - after.total, 'swap')} although ${chief.clause}.`;
    case 'unchanged':
      return `${all} ${isOne ? 'stays' : 'stay'}${because}.`;
    case 'reduced': {
      const where =
        before.inLoops === 0 ? '' : after.inLoops === 0 ? ', outside the loops' : `, with ${after.inLoops} in loops`;
      return `${plural(before.total, 'swap')} ${isOne ? 'becomes' : 'become'} ${after.total}${where}${because}.`;
    }
  }
}
