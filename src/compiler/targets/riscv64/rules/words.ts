/** 32-bit values in 64-bit registers. Instructions on words extend their results with the sign, and compares count on that. */
import type { Node } from '../../../codegen/generic/node';
import { signedWidth, unsignedWidth } from '../../../codegen/legalise/widths';
import { mt } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import type { Selector } from '../../../codegen/rules';
import { exactLog2 } from '../../../ir/arithmetic';
import { ZERO } from '../registers';
import { fits12 } from '../rows/catalogue';
import { unary, withImmediate, withRegister } from '../rows/integer';
import { registerBytes } from '../rows/settings';

const ALWAYS_EXTENDED =
  /^(constant|add|sub|mul|shl|[la]shr|[su](div|rem)|[if]cmp|load|[sz]ext|extract|fpto[su]i|bitcast|[su]m(in|ax)|mask\.(any|first))$/;
const MAX_VISITED = 16;

/** What `vl` was set to. */
export const isLaneCount = ({ op, inputs }: Node): boolean =>
  op.endsWith('vector.length') || (op === 'second' && inputs[0].op.endsWith('load.ff'));

/** Whether the register of an `i32` has its sign in the upper half. A cycle of phis does, if all that enters it does. */
export function isExtended(node: Node, visited = new Set<Node>()): boolean {
  const { op, type, inputs } = node;
  if (type !== mt.i32 || ALWAYS_EXTENDED.test(op) || visited.has(node)) return true;
  if (isLaneCount(node)) return true;
  if (op === 'trunc') return signedWidth(inputs[0]) <= 32;
  if (op === 'and' && (inputs[1].constant ?? -1n) >= 0n) return true;
  if (!/^(and|x?or|select|phi)$/.test(op) || visited.add(node).size > MAX_VISITED) return false;
  return inputs.length > 0 && inputs.slice(op === 'select' ? 1 : 0).every((input) => isExtended(input, visited));
}

/** Zero has a register of its own. */
export const operandOf = (m: Selector, node: Node): Reg =>
  node.constant === 0n && !node.type.isFloat ? ZERO : m.reg(node);

export const extended = (m: Selector, node: Node): Reg =>
  isExtended(node) ? operandOf(m, node) : m.emit(unary('sext.w'), node);

/** The low `bits` of a register, extended with zeros. */
export function lowBits(m: Selector, value: Node | Reg, bits: number): Reg {
  if (bits <= 11) return m.emit(withImmediate('and', 64), value, 2 ** bits - 1);
  return m.emit(withImmediate('srl', 64), m.emit(withImmediate('sll', 64), value, 64 - bits), 64 - bits);
}

/** An integer of either width, as an unsigned one of 64 bits. */
export function unsigned(m: Selector, node: Node): Reg {
  const isSmall = isLaneCount(node) || unsignedWidth(node) < 32;
  return node.type !== mt.i32 || (isSmall && isExtended(node)) ? operandOf(m, node) : lowBits(m, node, 32);
}

export const constant64 = (m: Selector, value: bigint | number): Reg =>
  BigInt(value) === 0n ? ZERO : m.constant(mt.i64, BigInt(value));

export function plus(m: Selector, value: Node | Reg, offset: number): Reg {
  return fits12(offset)
    ? m.emit(withImmediate('add', 64), value, offset)
    : m.emit(withRegister('add', 64), value, constant64(m, offset));
}

/** `multiple * vscale`. A vector register has eight bytes for each unit of that. */
export function timesVscale(m: Selector, multiple: number): Reg {
  const bytes = m.emit(registerBytes);
  const power = exactLog2(BigInt(multiple));
  if (power === 3) return bytes;
  if (power !== undefined) return m.emit(withImmediate(power < 3 ? 'srl' : 'sll', 64), bytes, Math.abs(power - 3));
  return m.emit(withRegister('mul', 64), m.emit(withImmediate('srl', 64), bytes, 3), constant64(m, multiple));
}
