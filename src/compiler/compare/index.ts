/** May one function stand in for another? It is tested first, and what survives that is put to the solver. */
import type { IrFunction } from '../ir/function';
import type { PipelinePlan } from '../pipeline/settings';
import { prove, type Solver } from '../prove';
import { Pair } from './pair';
import type { Equivalence } from './results';
import { irStagesOf } from './stages';
import { testPair } from './testing';

export { Pair, type Solver };

export interface Proving {
  /** Called only if testing finds no difference. If it rejects, its message is why there is no proof. */
  loadSolver(): Promise<Solver>;
  readonly seconds: number;
}

export async function comparePair(pair: Pair, proving?: Proving): Promise<Equivalence> {
  const tested = testPair(pair);
  if (tested.verdict !== 'tested' || !proving) return tested;
  const solver = await proving.loadSolver().catch((error: Error) => `the solver could not be loaded: ${error.message}`);
  return typeof solver === 'string' ? { ...tested, reason: solver } : prove(pair, tested, solver, proving.seconds);
}

/** Any two forms of one function, whoever's passes made them. */
export const pairOfStages = (before: IrFunction, after: IrFunction, { target }: PipelinePlan): Pair =>
  new Pair(before, after, target, ['the older stage', 'the newer']);

/** Each pass that changes the function, against the stage before it. */
export async function* proveStages(
  source: IrFunction,
  plan: PipelinePlan,
  proving: Proving,
): AsyncGenerator<{ key: string; result: Equivalence }> {
  const stages = irStagesOf(source, plan);
  for (const [index, { key, fn, isChanged }] of stages.entries()) {
    if (index > 0 && isChanged)
      yield { key, result: await comparePair(pairOfStages(stages[index - 1].fn, fn, plan), proving) };
  }
}
