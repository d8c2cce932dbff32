/**
 * Finds the cheapest tree of a target's own permutes that gives a wanted mask.
 *
 * The search runs backwards. Choosing the last instruction fixes which lanes each of its inputs must hold, and leaves
 * the other lanes free. Those are smaller problems of the same kind, so they are solved likewise and remembered.
 */
import type { Reg } from '../registers';
import type { Selector } from '../rules';
import { type Mask, narrowMask, widenMask } from './shuffle-masks';

export interface Permute {
  /** What it does to [x, y], in lanes of any width. One with a single input never mentions `y`. */
  readonly mask: Mask;
  /** A whole number of instructions. By default 1. */
  readonly cost?: number;
  /** With a single input, `y` is `x`. */
  emit(m: Selector, x: Reg, y: Reg): Reg;
}

export type ShufflePlan =
  | { readonly cost: 0; readonly permute?: undefined; readonly source: 0 | 1 }
  | { readonly cost: number; readonly permute: Permute; readonly x: ShufflePlan; readonly y: ShufflePlan };

interface Candidate {
  readonly permute: Permute;
  readonly mask: Mask;
  readonly cost: number;
}

const sources: readonly ShufflePlan[] = [
  { cost: 0, source: 0 },
  { cost: 0, source: 1 },
];

const MAX_REMEMBERED = 50_000;

export class ShuffleSearch {
  private permutes: readonly Permute[] | undefined = undefined;
  private readonly candidatesByLanes = new Map<number, readonly Candidate[]>();
  /** For each mask, its cheapest plan, or the highest budget that is known to be too small. */
  private readonly known = new Map<string, ShufflePlan | number>();

  /** `listPermutes` is called on first use. Among plans of equal cost, the earlier permute wins. */
  constructor(private readonly listPermutes: () => readonly Permute[]) {}

  /**
   * The cheapest plan that costs at most `budget(lanes)`, where `lanes` counts the widest lanes that `mask` moves
   * whole. The work grows as the number of permutes to the power of the budget: 3 suits four lanes, and 2 suits more.
   */
  find(mask: Mask, budget: (lanes: number) => number): ShufflePlan | undefined {
    if (this.known.size > MAX_REMEMBERED) this.known.clear();
    const wider = mask.length > 2 ? widenMask(mask, 2) : undefined;
    const widePlan = wider && this.find(wider, budget);
    // Narrow lanes can still win, where some of them are free.
    if (widePlan && (widePlan.cost <= 1 || !mask.includes(-1))) return widePlan;
    return this.solve(mask, Math.min(budget(mask.length), widePlan ? widePlan.cost - 1 : Infinity)) ?? widePlan;
  }

  private solve(wanted: Mask, budget: number): ShufflePlan | undefined {
    const source = wholeSource(wanted);
    if (source || budget <= 0) return source;

    const key = String.fromCharCode.apply(null, wanted as number[]);
    const known = this.known.get(key) ?? 0;
    if (typeof known !== 'number') return known.cost <= budget ? known : undefined;
    for (let cost = known + 1; cost <= budget; cost++) {
      const plan = this.solveWithin(wanted, cost);
      this.known.set(key, plan ?? cost);
      if (plan) return plan;
    }
    return undefined;
  }

  private solveWithin(wanted: Mask, budget: number): ShufflePlan | undefined {
    const lanes = wanted.length;
    for (const { permute, mask, cost } of this.candidates(lanes)) {
      const rest = budget - cost;
      if (rest < 0 || (rest === 0 && !takesWholeSources(wanted, mask))) continue;

      const apart = demands(wanted, mask, 2 * lanes);
      if (!apart) continue;
      const x = this.solve(apart.slice(0, lanes), rest);
      const y = x && this.solve(apart.slice(lanes), rest - x.cost);
      if (x && y) return { cost: cost + x.cost + y.cost, permute, x, y: mask.some((lane) => lane >= lanes) ? y : x };

      // One value may serve as both inputs, and is then paid for once.
      const together = x && x.cost > 0 ? demands(wanted, mask, lanes) : undefined;
      const both = together && this.solve(together, rest);
      if (both) return { cost: cost + both.cost, permute, x: both, y: both };
    }
    return undefined;
  }

  /** The permutes that move such lanes whole. */
  private candidates(lanes: number): readonly Candidate[] {
    let candidates = this.candidatesByLanes.get(lanes);
    if (!candidates) {
      this.permutes ??= this.listPermutes();
      candidates = this.permutes.flatMap((permute) => {
        const own = permute.mask.length;
        const mask = own <= lanes ? narrowMask(permute.mask, lanes / own) : widenMask(permute.mask, own / lanes);
        return mask ? [{ permute, mask, cost: permute.cost ?? 1 }] : [];
      });
      this.candidatesByLanes.set(lanes, candidates);
    }
    return candidates;
  }
}

function wholeSource(wanted: Mask): ShufflePlan | undefined {
  return sources.find((_, source) => wanted.every((from, lane) => from < 0 || from === source * wanted.length + lane));
}

/** Whether `mask`, applied straight to the shuffle's sources, can give `wanted`. It allocates nothing. */
function takesWholeSources(wanted: Mask, mask: Mask): boolean {
  for (let lane = 0; lane < wanted.length; lane++) {
    if (wanted[lane] >= 0 && (wanted[lane] - mask[lane]) % wanted.length !== 0) return false;
  }
  return true;
}

/** What each of `size` input lanes must hold for `mask` to give `wanted`, unless one must hold two things. */
function demands(wanted: Mask, mask: Mask, size: number): number[] | undefined {
  const demanded = new Array<number>(size).fill(-1);
  for (let lane = 0; lane < wanted.length; lane++) {
    if (wanted[lane] < 0) continue;
    const input = mask[lane] % size;
    if (mask[lane] < 0 || (demanded[input] >= 0 && demanded[input] !== wanted[lane])) return undefined;
    demanded[input] = wanted[lane];
  }
  return demanded;
}

/** `inputs` gives the register of each source. It is asked only for those that the plan reads. */
export function emitShufflePlan(m: Selector, plan: ShufflePlan, inputs: (source: 0 | 1) => Reg): Reg {
  if (!plan.permute) return inputs(plan.source);
  const x = emitShufflePlan(m, plan.x, inputs);
  return plan.permute.emit(m, x, plan.y === plan.x ? x : emitShufflePlan(m, plan.y, inputs));
}
