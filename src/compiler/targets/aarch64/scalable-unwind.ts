/** The unwind rule for a register whose place depends on the vector length. Assemblers have no directive for it. */
import type { SavedAt } from '../../codegen/finish/unwind';
import type { Reg } from '../../codegen/registers';
import { v } from './registers';

const DW_CFA_EXPRESSION = 0x10;
const DW_OP = { consts: 0x11, mul: 0x1e, plus: 0x22, bregx: 0x92 };
/** DWARF's numbers for `v0`, and for the pseudo-register that counts a vector's 8-byte granules: twice `vscale`. */
const [V0, VG] = [64, 46];

function signedLeb128(value: number): number[] {
  return value >= -64 && value < 64 ? [value & 0x7f] : [(value & 0x7f) | 0x80, ...signedLeb128(value >> 7)];
}

/** The vector register is at `CFA + fixed + scaled * vscale`. */
export function scalablePlace(reg: Reg, fixed: number, scaled: number): SavedAt {
  const { consts, mul, plus, bregx } = DW_OP;
  const expression = [
    consts,
    ...signedLeb128(fixed),
    plus,
    consts,
    ...signedLeb128(scaled / 2),
    bregx,
    VG,
    0,
    mul,
    plus,
  ];
  return { escape: [DW_CFA_EXPRESSION, V0 + reg - v(0), expression.length, ...expression] };
}
