import { catalogue } from '../../../codegen/catalogue';
import { type AddressSpec, instruction, type Row, type RowDefinition } from '../../../codegen/row';
import { wrap } from '../../../ir/arithmetic';
import { classes } from '../registers';

/** A row is written as on a register machine. On the stack, its registers are pushed in order, and the rest follow its name. */
export const { family, single, list: allRows } = catalogue<RowDefinition, Row>(instruction);

/** The offset is unsigned, and the sum does not wrap. */
export const memory: AddressSpec = {
  role: 'address',
  base: classes.i32,
  index: classes.i32,
  spell: ({ base, offset }) => `${offset}(${base})`,
  evaluate: ({ base, offset }) => wrap(32, base) + offset,
};

export const operandList = (operands: RowDefinition['operands']): string =>
  Object.keys(operands)
    .map((name) => `{${name}}`)
    .join(', ');
