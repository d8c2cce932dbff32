/** What `vectorize` would make of an innermost loop, which a pass on the nest around it has to beat. */
import type { Evolution } from '../../analysis/induction';
import { hintsOf } from '../../analysis/loop-hints';
import type { Loop } from '../../analysis/loops';
import type { Capabilities } from '../capabilities';
import { analyseLoop } from '../vectorize/analyse';
import { decide, wishesFrom } from '../vectorize/plan';
import { type Technique, techniques } from '../vectorize/techniques';
import { expectedTrips } from './cost';

/** To enter a vector loop, and to fold the lanes of each value that it carries. */
const START_CYCLES = 4;
const FOLD_CYCLES = 10;

const costs = new WeakMap<Loop, { readonly evolution: Evolution; readonly cost: number | undefined }>();

/** In cycles for an iteration, with its share of the start and the end. Undefined if the loop would stay scalar. */
export function innerVectorCost(loop: Loop, evolution: Evolution, target: Capabilities): number | undefined {
  if (loop.children.length > 0) return undefined;
  if (costs.get(loop)?.evolution !== evolution) costs.set(loop, { evolution, cost: price(loop, evolution, target) });
  return costs.get(loop)?.cost;
}

function price(loop: Loop, evolution: Evolution, target: Capabilities): number | undefined {
  const all = new Set(Object.keys(techniques) as Technique[]);
  const { facts, obstacles } = analyseLoop(loop, evolution, {
    ignoreOverlap: false,
    guessesStrides: false,
    techniques: all,
  });
  if (!facts || obstacles.length > 0) return undefined;
  const { plan, scalarCost = 0 } = decide(
    { facts, target, reordersFloats: false },
    wishesFrom(hintsOf(loop), { lanes: 0, unroll: 0 }),
  );
  if (!plan) return undefined;
  const { cost, lanes, mode } = plan.chosen;
  const rest = mode === 'predicated' ? 0 : (scalarCost * Math.min(lanes, 8)) / 2;
  return cost + (START_CYCLES + FOLD_CYCLES * facts.carried.length + rest) / expectedTrips(loop, evolution);
}
