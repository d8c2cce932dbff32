import type { Node } from '../../../codegen/generic/node';
import type { Operation } from '../../../codegen/generic/operations';
import type { Reg } from '../../../codegen/registers';
import type { Row } from '../../../codegen/row';
import { direct, pattern, type Rule, type RuleBody, rule, type Selector } from '../../../codegen/rules';
import { wrap } from '../../../ir/arithmetic';
import { keysOf } from '../../../ir/lists';
import { inverted } from '../../matching';
import { isModified } from '../rows/catalogue';
import {
  constant,
  multiplyAdd,
  multiplyLong,
  type Processing,
  type Shift,
  unary,
  withImmediate,
  withRegister,
  withShifted,
} from '../rows/integer';

export function constantRow(value: bigint | number): Row {
  const bits = wrap(32, BigInt(value));
  return constant(isModified(bits) ? 'mov' : isModified(~bits) ? 'mvn' : bits < 65536 ? 'movw' : 'pair');
}

const shifts: Partial<Record<Operation, Shift>> = { shl: 'lsl', lshr: 'lsr', ashr: 'asr' };

/** `a op b`, with `b` folded in if it is a constant or a shift. */
function folded(m: Selector, name: Processing, a: Node, b: Node): Reg | undefined {
  const { constant: value, op, inputs } = b;
  if (value !== undefined) {
    if (isModified(value)) return m.emit(withImmediate(name), a, value);
    if (name === 'and' && isModified(~value)) return m.emit(withImmediate('bic'), a, ~value);
    if (name === 'and' && value === 0xffffn) return m.emit(unary('uxth'), a);
    const opposite = name === 'add' ? 'sub' : name === 'sub' ? 'add' : undefined;
    return opposite && isModified(-value) ? m.emit(withImmediate(opposite), a, -value) : undefined;
  }
  if (name === 'and' && inverted(b)) return m.emit(withRegister('bic'), a, inverted(b) as Node);
  if (m.isSole(b, 'mul') && (name === 'add' || name === 'sub'))
    return m.emit(multiplyAdd(name === 'add' ? 'mla' : 'mls'), ...inputs, a);
  const [shift, amount] = [shifts[op], inputs[1]?.constant ?? 0n];
  return shift && m.isSole(b, op) && amount > 0 && amount < 32
    ? m.emit(withShifted(name, shift), a, inputs[0], amount)
    : undefined;
}

const processing =
  (name: Processing, mirror = name): RuleBody =>
  (m, a, b) =>
    folded(m, name, a, b) ?? folded(m, mirror, b, a) ?? m.emit(withRegister(name), a, b);

const shifting =
  (name: Shift): RuleBody =>
  (m, a, b) => {
    if (b.constant === undefined) return m.emit(withRegister(name), a, b);
    return (b.constant & 31n) === 0n ? a : m.emit(withImmediate(name), a, b.constant & 31n);
  };

const rotateLeft: RuleBody = (m, a, b) => {
  if (b.constant === undefined) return m.emit(withRegister('ror'), a, m.emit(withImmediate('rsb'), b, 0));
  return (b.constant & 31n) === 0n ? a : m.emit(withImmediate('ror'), a, -b.constant & 31n);
};

const extension =
  (sign: 's' | 'u'): RuleBody =>
  (m, a) =>
    m.node.immediate === 32 ? a : m.emit(unary(`${sign}xt${m.node.immediate === 8 ? 'b' : 'h'}`), a);

export function integerRules(): Rule[] {
  const plain = {
    mul: withRegister('mul'),
    sdiv: withRegister('sdiv'),
    udiv: withRegister('udiv'),
    'mulh.s': multiplyLong(true),
    'mulh.u': multiplyLong(false),
    ctlz: unary('clz'),
    bswap: unary('rev'),
    bitreverse: unary('rbit'),
  };
  return [
    rule('constant', 'i32', (m) => m.emit(constantRow(m.node.bits), m.node.bits)),
    pattern('xor', 'i32', (m, a, b) => (b.constant === -1n ? m.emit(unary('mvn'), a) : undefined)),
    rule('add', 'i32', processing('add')),
    rule('sub', 'i32', processing('sub', 'rsb')),
    rule('and', 'i32', processing('and')),
    rule('or', 'i32', processing('orr')),
    rule('xor', 'i32', processing('eor')),
    ...keysOf(shifts).map((op) => rule(op, 'i32', shifting(shifts[op] as Shift))),
    rule('rotl', 'i32', rotateLeft),
    ...keysOf(plain).map((op) => direct(op, { i32: plain[op] })),
    rule('cttz', 'i32', (m, a) => m.emit(unary('clz'), m.emit(unary('rbit'), a))),
    rule('sext', 'i32', extension('s')),
    rule('zext', 'i32', extension('u')),
  ].flat();
}
