/** Table lookups: `vperm` with a variable control, and what other machines' permutes become. */
import { Node } from '../../../codegen/generic/node';
import { mt } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import { type Input, type Rule, rule, type Selector } from '../../../codegen/rules';
import { inverted } from '../../matching';
import { vperm, vpermr } from '../rows/permute';
import { vmin, xxlnor } from '../rows/vector';

export function lookupRules(isPower9: boolean): Rule[] {
  /** `vperm` numbers its 32 bytes from the other end, so the indices are inverted and the tables exchanged. */
  const lookUp = (m: Selector, low: Input, high: Input, indices: Node | Reg): Reg => {
    const control = indices instanceof Node ? inverted(indices) : undefined;
    if (isPower9 && !control) return m.emit(vpermr, high, low, indices);
    return m.emit(vperm, high, low, control ?? m.emit(xxlnor, indices, indices));
  };
  return [
    rule('intrinsic.lanewise.lookup1.inbounds', 'v16i8', (m, table, indices) => lookUp(m, table, table, indices)),
    rule('intrinsic.lanewise.lookup2.inbounds', 'v16i8', lookUp),
    rule('intrinsic.lanewise.lookup1', 'v16i8', (m, table, indices) =>
      lookUp(m, table, m.splat(mt.v16i8, 0), m.emit(vmin.unsigned.v16i8, indices, m.splat(mt.v16i8, 16))),
    ),
    // clang's `vec_perm` inverts the control, which POWER9 need not do.
    rule('intrinsic.ppc.altivec.vperm', 'v4i32', (m, high, low, control) => {
      const indices = isPower9 ? inverted(control) : undefined;
      return m.emit(indices ? vpermr : vperm, high, low, indices ?? control);
    }),
  ].flat();
}
