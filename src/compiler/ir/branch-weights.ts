/** The `!prof` weights of a `br` or a `switch`: how often it goes to each target, in proportion. */
import { intConstant } from './constants';
import { asInteger, attach, attachment } from './metadata/node';
import { i32 } from './types';
import type { Instruction } from './values';

/** LLVM's weights for `__builtin_expect`. */
export const LIKELY = 2000;
export const UNLIKELY = 1;

const MAX_WEIGHT = 2 ** 31;
/** A way that is taken this much less often than another is rare. */
const RARITY = 100;

/** In step with the targets. */
export function weightsOf(terminator: Instruction): number[] | undefined {
  const operands = attachment(terminator, 'prof')?.operands;
  if (operands?.[0] !== 'branch_weights') return undefined;
  const weights = operands.flatMap((operand) => asInteger(operand) ?? []).map(({ bits }) => Number(bits));
  return weights.length === terminator.targets.length && weights.some(Boolean) ? weights : undefined;
}

export function setWeights(terminator: Instruction, weights: readonly number[] | undefined): void {
  const scale = Math.max(1, (weights?.reduce((a, b) => Math.max(a, b)) ?? 0) / MAX_WEIGHT);
  const numbers = weights?.map((weight) => intConstant(i32, Math.ceil(weight / scale)));
  attach(terminator, 'prof', numbers && terminator.block.parent.module.metadata.tuple(['branch_weights', ...numbers]));
}

export const isRare = (weight: number, greatest: number): boolean => weight * RARITY < greatest;

/** Whether a two-way branch nearly always goes one way, so that it costs less than a select. */
export function isPredictable(branch: Instruction): boolean {
  const weights = weightsOf(branch);
  return weights !== undefined && isRare(Math.min(...weights), Math.max(...weights));
}
