/** Scalar integer arithmetic. An `i32` says nothing about the upper half of its register. */
import type { Node } from '../../../codegen/generic/node';
import type { Operation } from '../../../codegen/generic/operations';
import { intTypes, mt } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import { pattern, type Rule, type RuleBody, rule, type Selector } from '../../../codegen/rules';
import { exactLog2, fits } from '../../../ir/arithmetic';
import { codeOf } from '../../arm/conditions';
import { isArithmeticImmediate, isBetween, isLogicalImmediate } from '../../arm/encodings';
import type { NarrowSize, Width } from '../../arm/sizes';
import { inverted } from '../../matching';
import { fmovFromGeneral, fmovToGeneral } from '../rows/float';
import {
  binary,
  bitField,
  compare,
  conditionalChange,
  extended,
  extr,
  move,
  multiplyAdd,
  multiplyAddLong,
  multiplyLong,
  type Shiftable,
  type ShiftKind,
  shifted,
  shiftOperand,
  signExtend,
  subs,
  unary,
  withImmediate,
} from '../rows/integer';
import { acrossLanes } from '../rows/neon-across';
import { vectorUnary } from '../rows/neon-arithmetic';
import { constantShift, eitherOrder, extendedOperand, extension, shiftedOperand, sized, width } from './matching';

/** The 32-bit factors of a 64-bit product, if both are extended alike. */
function longFactors({ type, inputs: [a, b] }: Node): { signed: boolean; factors: [Node, Node] } | undefined {
  const left = type === mt.i64 ? extension(a) : undefined;
  if (left?.from !== 32) return undefined;
  const { signed, value } = left;
  if (b.constant !== undefined) return fits(32, b.constant, signed) ? { signed, factors: [value, b] } : undefined;
  const right = extension(b);
  return right?.from === 32 && right.signed === signed ? { signed, factors: [value, right.value] } : undefined;
}

function withShift(m: Selector, name: Shiftable, a: Node, b: Node): Reg | undefined {
  const operand = shiftedOperand(m, b);
  return operand && m.emit(shifted(name, width(m)), a, ...operand);
}

/** `a + b` or `a - b`, with the instruction that makes `b` folded in. */
function accumulate(m: Selector, name: 'add' | 'sub', a: Node, b: Node): Reg | undefined {
  const extend = extendedOperand(m, b);
  if (extend) return m.emit(extended(name, width(m)), a, ...extend);
  const shift = withShift(m, name, a, b);
  if (shift !== undefined || !m.isSole(b, 'mul')) return shift;
  const long = longFactors(b);
  if (long) return m.emit(multiplyAddLong(name, long.signed), ...long.factors, a);
  return m.emit(multiplyAdd(name, width(m)), ...b.inputs, a);
}

function addConstant(m: Selector, a: Node, constant: bigint): Reg | undefined {
  const magnitude = constant < 0n ? -constant : constant;
  if (!isArithmeticImmediate(magnitude)) return undefined;
  return m.emit(withImmediate(constant < 0n ? 'sub' : 'add', width(m)), a, magnitude);
}

const add: RuleBody = (m, a, b) =>
  (b.constant === undefined ? undefined : addConstant(m, a, b.constant)) ??
  eitherOrder(a, b, (x, y) => accumulate(m, 'add', x, y)) ??
  m.emit(binary('add', width(m)), a, b);

const subtract: RuleBody = (m, a, b) => {
  if (a.constant === 0n) return m.emit(unary('neg', width(m)), b);
  const folded = b.constant === undefined ? accumulate(m, 'sub', a, b) : addConstant(m, a, -b.constant);
  return folded ?? m.emit(binary('sub', width(m)), a, b);
};

/** By 2^n, 2^n + 1 or 1 - 2^n, each of which is one shift or shifted operand. */
const multiplyByConstant: RuleBody = (m, a, { constant }) => {
  if (constant === undefined) return undefined;
  const [power, above, below] = [constant, constant - 1n, 1n - constant].map(exactLog2);
  if (power) return shiftLeft(m, a, power);
  if (above) return m.emit(shifted('add', width(m)), a, a, shiftOperand('lsl', above));
  return below ? m.emit(shifted('sub', width(m)), a, a, shiftOperand('lsl', below)) : undefined;
};

const multiply: RuleBody = (m, a, b) => {
  const long = longFactors(m.node);
  return long ? m.emit(multiplyLong(long.signed), ...long.factors) : m.emit(binary('mul', width(m)), a, b);
};

const multiplyHigh32 =
  (signed: boolean): RuleBody =>
  (m, a, b) =>
    m.emit(withImmediate('lsr', 64), m.emit(multiplyLong(signed), a, b), 32);

function logical(name: 'and' | 'orr' | 'eor', complemented: Shiftable): RuleBody {
  return (m, a, b) => {
    if (name === 'eor' && b.constant === -1n) return m.emit(unary('mvn', width(m)), a);
    if (b.constant !== undefined && isLogicalImmediate(b.constant, width(m))) {
      return m.emit(withImmediate(name, width(m)), a, b.constant);
    }
    const fold = (x: Node, y: Node): Reg | undefined => {
      const source = inverted(y);
      if (!source) return withShift(m, name, x, y);
      return withShift(m, complemented, x, source) ?? m.emit(binary(complemented, width(m)), x, source);
    };
    return eitherOrder(a, b, fold) ?? m.emit(binary(name, width(m)), a, b);
  };
}

/** The low `length` bits of `value`, if that is a right shift. */
function extractField(m: Selector, value: Node, length: number | undefined, signed: boolean): Reg | undefined {
  const shift = m.isSole(value, value.op) && value.type === m.node.type ? constantShift(value) : undefined;
  if (!shift || shift.kind === 'lsl' || !length || shift.amount + length > width(m)) return undefined;
  return m.emit(bitField(signed ? 'sbfx' : 'ubfx', width(m)), shift.value, shift.amount, length);
}

/** `(high << n) | (low >> (width - n))`. */
function funnel(m: Selector, a: Node, b: Node): Reg | undefined {
  const [high, low] = [a, b].map(constantShift);
  if (high?.kind !== 'lsl' || low?.kind !== 'lsr' || high.amount + low.amount !== width(m)) return undefined;
  if (high.value === low.value) return m.emit(withImmediate('ror', width(m)), low.value, low.amount);
  return m.emit(extr(width(m)), high.value, low.value, low.amount);
}

function shiftLeft(m: Selector, a: Node, amount: number): Reg {
  const extend = m.isSole(a, a.op) ? extension(a) : undefined;
  if (!extend || extend.from + amount > width(m)) return m.emit(withImmediate('lsl', width(m)), a, amount);
  return m.emit(bitField(extend.signed ? 'sbfiz' : 'ubfiz', width(m)), extend.value, amount, extend.from);
}

function shiftRight(m: Selector, kind: 'lsr' | 'asr', a: Node, amount: number): Reg {
  if (kind === 'lsr' && a.type === mt.i32 && m.isSole(a, 'mulh.u')) {
    return m.emit(withImmediate('lsr', 64), m.emit(multiplyLong(false), ...a.inputs), 32 + amount);
  }
  const sole = m.isSole(a, a.op);
  const field = bitField(kind === 'asr' ? 'sbfx' : 'ubfx', width(m));
  const inner = sole ? constantShift(a) : undefined;
  if (inner?.kind === 'lsl' && inner.amount <= amount) {
    return m.emit(field, inner.value, amount - inner.amount, width(m) - amount);
  }
  const extend = sole ? extension(a) : undefined;
  if (extend?.signed === (kind === 'asr') && amount < extend.from) {
    return m.emit(field, extend.value, amount, extend.from - amount);
  }
  return m.emit(withImmediate(kind, width(m)), a, amount);
}

/** The instruction takes its amount modulo the width, so a mask that does the same is dropped. */
function unmasked(amount: Node, size: Width): Node {
  const mask = amount.op === 'and' ? amount.inputs[1].constant : undefined;
  return mask !== undefined && (mask + 1n) % BigInt(size) === 0n ? amount.inputs[0] : amount;
}

const shift =
  (kind: Exclude<ShiftKind, 'ror'>): RuleBody =>
  (m, a, amount) => {
    if (!isBetween(amount.constant, 1, width(m) - 1))
      return m.emit(binary(kind, width(m)), a, unmasked(amount, width(m)));
    return kind === 'lsl' ? shiftLeft(m, a, Number(amount.constant)) : shiftRight(m, kind, a, Number(amount.constant));
  };

const rotateLeft: RuleBody = (m, a, amount) => {
  const size = width(m);
  if (amount.constant !== undefined) return m.emit(withImmediate('ror', size), a, -amount.constant & BigInt(size - 1));
  const isNegation = amount.op === 'sub' && (amount.inputs[0].constant ?? 1n) % BigInt(size) === 0n;
  return m.emit(binary('ror', size), a, isNegation ? amount.inputs[1] : m.emit(unary('neg', size), amount));
};

/** On an `i32`, each of these leaves the upper half of its register clear, as any write to a `w` register does. */
const clearsUpperHalf: ReadonlySet<Operation> = new Set<Operation>([
  'add',
  'sub',
  'mul',
  'sdiv',
  'udiv',
  'and',
  'or',
  'xor',
  'shl',
  'lshr',
  'ashr',
  'icmp',
  'fcmp',
  'select',
  'ctlz',
  'cttz',
  'ctpop',
  'bswap',
  'rotl',
  'abs',
  'mulh.u',
  'fptosi',
  'fptoui',
  'load',
  'extract',
]);

const zeroExtend: RuleBody = (m, a) => {
  const from = m.node.immediate;
  if (from < 32) return extractField(m, a, from, false) ?? m.emit(withImmediate('and', 32), a, 2 ** from - 1);
  return a.type === mt.i32 && clearsUpperHalf.has(a.op) ? a : m.emit(move(32), a);
};

const signExtendLow: RuleBody = (m, a) => {
  const from = m.node.immediate as NarrowSize;
  return from === width(m) ? a : (extractField(m, a, from, true) ?? m.emit(signExtend(from, width(m)), a));
};

const absolute: RuleBody = (m, a) => {
  const difference = m.isSole(a, 'sub') ? m.emit(subs(width(m)), ...a.inputs) : undefined;
  if (difference === undefined) m.emit(compare('cmp', width(m), true), a, 0);
  return m.emit(conditionalChange('neg', width(m)), difference ?? a, codeOf('mi'));
};

/** Only the vector unit counts bits. */
const countBits: RuleBody = (m, a) => {
  const bits = m.emit(fmovFromGeneral(64), width(m) === 64 ? a : m.lower('zext', mt.i64, [a], { immediate: 32 }));
  return m.emit(fmovToGeneral(32), m.emit(acrossLanes('add', 8, 64), m.emit(vectorUnary('cnt', 8), bits)));
};

export const integerRules = (): Rule[] => [
  ...rule('add', intTypes, add),
  ...rule('sub', intTypes, subtract),
  ...pattern('mul', intTypes, multiplyByConstant),
  ...rule('mul', intTypes, multiply),
  ...rule('mulh.s', 'i32', multiplyHigh32(true)),
  ...rule('mulh.u', 'i32', multiplyHigh32(false)),
  ...sized<Width>('mulh.s', ['i64'], (size) => binary('smulh', size)),
  ...sized<Width>('mulh.u', ['i64'], (size) => binary('umulh', size)),
  ...sized<Width>('sdiv', intTypes, (size) => binary('sdiv', size)),
  ...sized<Width>('udiv', intTypes, (size) => binary('udiv', size)),

  ...pattern('and', intTypes, (m, a, b) => extractField(m, a, exactLog2((b.constant ?? 0n) + 1n), false)),
  ...rule('and', intTypes, logical('and', 'bic')),
  ...pattern('or', intTypes, (m, a, b) => eitherOrder(a, b, (high, low) => funnel(m, high, low))),
  ...rule('or', intTypes, logical('orr', 'orn')),
  ...rule('xor', intTypes, logical('eor', 'eon')),

  ...rule('shl', intTypes, shift('lsl')),
  ...rule('lshr', intTypes, shift('lsr')),
  ...rule('ashr', intTypes, shift('asr')),
  ...rule('rotl', intTypes, rotateLeft),
  ...rule('zext', intTypes, zeroExtend),
  ...rule('sext', intTypes, signExtendLow),

  ...rule('abs', intTypes, absolute),
  ...rule('ctpop', intTypes, countBits),
  ...sized<Width>('ctlz', intTypes, (size) => unary('clz', size)),
  ...rule('cttz', intTypes, (m, a) => m.emit(unary('clz', width(m)), m.emit(unary('rbit', width(m)), a))),
  ...sized<Width>('bswap', intTypes, (size) => unary('rev', size)),
  ...sized<Width>('bitreverse', intTypes, (size) => unary('rbit', size)),
];
