/** The table lookups that other machines' permutes become. */
import type { Node } from '../../../codegen/generic/node';
import { mt } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import { type Input, type Rule, rule, type Selector } from '../../../codegen/rules';
import { vperm } from '../rows/permute';
import { vmin, xxlnor } from '../rows/vector';

/** `vperm` numbers its 32 bytes from the other end, so the indices are inverted and the tables exchanged. */
const lookUp = (m: Selector, low: Input, high: Input, indices: Node | Reg): Reg =>
  m.emit(vperm, high, low, m.emit(xxlnor, indices, indices));

export const lookupRules = (): Rule[] => [
  ...rule('intrinsic.lanewise.lookup1.inbounds', 'v16i8', (m, table, indices) => lookUp(m, table, table, indices)),
  ...rule('intrinsic.lanewise.lookup2.inbounds', 'v16i8', lookUp),
  ...rule('intrinsic.lanewise.lookup1', 'v16i8', (m, table, indices) =>
    lookUp(m, table, m.splat(mt.v16i8, 0), m.emit(vmin.unsigned.v16i8, indices, m.splat(mt.v16i8, 16))),
  ),
];
