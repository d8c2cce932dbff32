/** Integer arithmetic. */

import type { Operation } from '../../../codegen/generic/operations';
import { unsignedWidth } from '../../../codegen/legalise/widths';
import { address } from '../../../codegen/machine';
import { intTypes, mt } from '../../../codegen/machine-types';
import type { Rule, RuleBody, Selector } from '../../../codegen/rules';
import { pattern, rule } from '../../../codegen/rules';
import { fits } from '../../../ir/arithmetic';
import { fits12 } from '../rows/catalogue';
import type { IntegerOperation } from '../rows/integer';
import { addressOfSlot, isShift, li, loadPooled, unary, withImmediate, withRegister } from '../rows/integer';
import { extended, isLaneCount, lowBits, operandOf, timesVscale, unsigned } from './words';

const bitsOf = (m: Selector) => m.node.type.bits as 32 | 64;

/** Past this many instructions, a constant is loaded. */
const isShort = (value: bigint): boolean =>
  fits(32, value === 0n ? 0n : value / (value & -value), true) || fits(32, value, false);

const lowerConstant: RuleBody = (m) => {
  const { bits, constant = 0n } = m.node;
  return isShort(constant)
    ? m.emit(li, constant)
    : m.emit(loadPooled, address({ symbol: { kind: 'constant', bits, bytes: 8, laneBits: 64 } }));
};

function arithmetic(name: IntegerOperation): RuleBody {
  return (m, a, b) => {
    const bits = withRegister.find(name, bitsOf(m)) ? bitsOf(m) : 64;
    const constant = isShift(name) && b.constant !== undefined ? b.constant & BigInt(bits - 1) : b.constant;
    const row = constant !== undefined && fits12(constant) ? withImmediate.find(name, bits) : undefined;
    return row ? m.emit(row, a, constant as bigint) : m.emit(withRegister(name, bits), operandOf(m, a), b);
  };
}

const zeroExtend: RuleBody = (m, a) =>
  m.node.immediate === 32 && a.type === mt.i32 ? unsigned(m, a) : lowBits(m, a, m.node.immediate);

const signExtend: RuleBody = (m, a) => {
  const shift = 64 - m.node.immediate;
  if (shift === 32) return a.type === mt.i32 ? extended(m, a) : m.emit(unary('sext.w'), a);
  return m.emit(withImmediate('sra', 64), m.emit(withImmediate('sll', 64), a, shift), shift);
};

/** Extending and scaling an index take one pair of shifts between them. */
const scaleUnsigned: RuleBody = (m, a, { constant = 64n }) => {
  const isPair = m.isSole(a, 'zext') && a.immediate > 11 && constant <= 64 - a.immediate && !isLaneCount(a.inputs[0]);
  if (!isPair || (a.immediate === 32 && unsignedWidth(a.inputs[0]) < 32)) return undefined;
  return m.emit(
    withImmediate('srl', 64),
    m.emit(withImmediate('sll', 64), a.inputs[0], 64 - a.immediate),
    64 - a.immediate - Number(constant),
  );
};

const names: Partial<Record<Operation, IntegerOperation>> = {
  add: 'add',
  sub: 'sub',
  mul: 'mul',
  and: 'and',
  or: 'or',
  xor: 'xor',
  shl: 'sll',
  lshr: 'srl',
  ashr: 'sra',
  sdiv: 'div',
  udiv: 'divu',
  srem: 'rem',
  urem: 'remu',
};

/** The generic operations that are one instruction, for scalars and for lanes. */
export const integerOperations = Object.entries(names) as [Operation, Exclude<IntegerOperation, 'slt' | 'sltu'>][];

export function integerRules(): Rule[] {
  return [
    rule('constant', intTypes, lowerConstant),
    pattern('add', 'i64', (m, { slot }, { constant }) =>
      slot && constant !== undefined && fits12(constant)
        ? m.emit(addressOfSlot, address({ slot, offset: Number(constant) }))
        : undefined,
    ),
    pattern('sub', intTypes, (m, a, b) =>
      a.constant === 0n ? m.emit(unary(bitsOf(m) === 32 ? 'negw' : 'neg'), b) : undefined,
    ),
    pattern('xor', intTypes, (m, a, b) => (b.constant === -1n ? m.emit(unary('not'), a) : undefined)),
    pattern('and', 'i64', (m, a, b) => (b.constant === 0xffffffffn ? lowBits(m, a, 32) : undefined)),
    pattern('shl', 'i64', scaleUnsigned),
    ...integerOperations.map(([op, name]) => rule(op, intTypes, arithmetic(name))),
    rule('mulh.s', 'i64', arithmetic('mulh')),
    rule('mulh.u', 'i64', arithmetic('mulhu')),
    rule('zext', intTypes, zeroExtend),
    rule('sext', intTypes, signExtend),
    rule('vscale', 'i64', (m) => timesVscale(m, m.node.immediate)),
  ].flat();
}
