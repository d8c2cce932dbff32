/** `fp128`, which libgcc computes with on every target. */
import { FloatOutcome, floatPredicateOutcomes } from '../../../ir/arithmetic';
import { type FloatPredicate, isCast } from '../../../ir/opcodes';
import { i32 } from '../../../ir/types';
import type { Value } from '../../../ir/values';
import { callLibrary, type Expansion } from '../expansion';
import { convertInLibrary, modeOf } from './libgcc';

const { equal, greater, less, unordered } = FloatOutcome;

/** By the outcomes that it tests for: a function, and how its result then compares with zero. */
const comparisons = new Map<number, readonly [string, 'eq' | 'ne' | 'slt' | 'sle' | 'sgt' | 'sge']>([
  [equal, ['eq', 'eq']],
  [greater, ['gt', 'sgt']],
  [greater | equal, ['ge', 'sge']],
  [less, ['lt', 'slt']],
  [less | equal, ['le', 'sle']],
  [unordered, ['unord', 'ne']],
]);

export const quadExpansion: Expansion = (b, instruction, target) => {
  const { opcode, type, operands, predicate } = instruction;
  if (isCast(opcode)) return convertInLibrary(b, instruction, target);
  const mode = modeOf(operands[0].type, target);
  if (opcode !== 'fcmp') return callLibrary(b, `__${opcode.slice(1)}${mode}3`, type, operands);

  const test = (outcomes: number) => {
    const [name, order] = comparisons.get(outcomes) ?? [];
    return order && b.icmp(order, callLibrary(b, `__${name}${mode}2`, i32, operands), 0);
  };
  const outcomes = floatPredicateOutcomes[predicate as FloatPredicate];
  const opposite = outcomes ^ floatPredicateOutcomes.true;
  const either = (first: FloatPredicate, second: FloatPredicate) =>
    b.or(b.fcmp(first, operands[0], operands[1]), b.fcmp(second, operands[0], operands[1]));
  if (predicate === 'one') return either('olt', 'ogt');
  if (predicate === 'ueq') return either('oeq', 'uno');
  return test(outcomes) ?? b.not(test(opposite) as Value);
};
