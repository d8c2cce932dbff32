/** May one function stand in for another? It is tested first, and what survives that is put to the solver. */
import { cloneFunction } from '../ir/clone';
import type { IrFunction } from '../ir/function';
import { printFunctionLines } from '../ir/printer';
import { visitStages } from '../pipeline/runnable';
import type { PipelinePlan } from '../pipeline/settings';
import { prove, type Solver } from '../prove';
import { Pair } from './pair';
import type { Equivalence } from './results';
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

/** A function as one stage leaves it. */
export interface IrStage {
  readonly key: string;
  readonly fn: IrFunction;
  readonly isChanged: boolean;
}

/** The input, and the function after each pass, up to code generation. */
export function irStagesOf(source: IrFunction, plan: PipelinePlan): IrStage[] {
  const stages: IrStage[] = [];
  let last = '';
  visitStages(source, plan, 'ir', ({ key, snapshot, isForTarget }) => {
    if (snapshot.kind !== 'ir' || isForTarget) return 'enough';
    const text = printFunctionLines(snapshot.fn)
      .map((line) => line.text)
      .join('\n');
    const isChanged = text !== last;
    stages.push({ key, fn: isChanged ? cloneFunction(snapshot.fn) : stages[stages.length - 1].fn, isChanged });
    last = text;
    return undefined;
  });
  return stages;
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
