/** Constant tables that fit a few registers. */
import type { Access } from '../../../analysis/dependence';
import type { Evolution } from '../../../analysis/induction';
import { gepOffset } from '../../../ir/gep';
import { isInterposable } from '../../../ir/module';
import { elementBits } from '../../../ir/types';
import { asOpcode, type Value } from '../../../ir/values';

export interface Table {
  readonly variable: Value;
  readonly length: number;
  readonly index: Value;
}

const MAX_TABLE_BYTES = 64;

export function findTable({ pointer, size = 0 }: Access, { layout }: Evolution): Table | undefined {
  const gep = asOpcode(pointer, 'getelementptr');
  const variable = gep?.operands[0];
  if (
    !gep ||
    variable?.kind !== 'variable' ||
    !variable.isConstant ||
    !variable.initializer ||
    isInterposable(variable)
  )
    return undefined;
  const bytes = layout.allocSize(variable.valueType);
  const { offset, terms } = gepOffset(gep, layout);
  const isIndexed =
    offset === 0n && terms.length === 1 && terms[0].stride === BigInt(size) && elementBits(terms[0].index.type) >= 8;
  return isIndexed && bytes <= MAX_TABLE_BYTES && bytes >= size
    ? { variable, length: Math.floor(bytes / size), index: terms[0].index }
    : undefined;
}
