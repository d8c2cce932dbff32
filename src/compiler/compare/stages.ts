import { cloneFunction } from '../ir/clone';
import type { IrFunction } from '../ir/function';
import { printFunctionLines } from '../ir/printer';
import { visitStages } from '../pipeline/runnable';
import type { PipelinePlan } from '../pipeline/settings';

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
