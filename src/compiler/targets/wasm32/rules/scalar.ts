/** Scalar arithmetic, compares and conversions. */

import type { Node } from '../../../codegen/generic/node';
import type { Operation } from '../../../codegen/generic/operations';
import { floatTypes, intTypes, type MachineType, mt, vectors128 } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import { type Input, pattern, type Rule, type RuleBody, rule, type Selector } from '../../../codegen/rules';
import { allOnes, floatToNumber } from '../../../ir/arithmetic';
import { type FloatPredicate, invertFloatPredicate, type Predicate } from '../../../ir/opcodes';
import { opcodes } from '../opcodes';
import { valueTypeOf } from '../registers';
import { formatOf } from '../rows/operations';
import { choose, constant, op } from '../rows/values';

/** What goes before the dot. */
export const shapeName = ({ isVector, isFloat, laneBits, lanes, name }: MachineType): string =>
  isVector ? `${isFloat ? 'f' : 'i'}${laneBits}x${lanes}` : name;

export const emitOn = (m: Selector, type: MachineType, name: string, ...inputs: Input[]): Reg =>
  m.emit(op(`${shapeName(type)}.${name}`), ...inputs);

export const number = (m: Selector, value: number | bigint): Reg => m.constant(mt.i32, BigInt(value));

/** Each of these operations, on those of the types that have an instruction for it. */
export function directRules(names: Partial<Record<Operation, string>>, types: readonly MachineType[]): Rule[] {
  return Object.entries(names).flatMap(([operation, name]) =>
    rule(
      operation as Operation,
      types.filter((type) => opcodes.has(`${shapeName(type)}.${name}`)),
      (m, ...inputs) => emitOn(m, m.node.type, name as string, ...inputs),
    ),
  );
}

export const floatNames = {
  fadd: 'add',
  fsub: 'sub',
  fmul: 'mul',
  fdiv: 'div',
  sqrt: 'sqrt',
  fneg: 'neg',
  fabs: 'abs',
  copysign: 'copysign',
  minimum: 'min',
  maximum: 'max',
  floor: 'floor',
  ceil: 'ceil',
  ftrunc: 'trunc',
  roundeven: 'nearest',
  rint: 'nearest',
} as const;

const integerNames = {
  add: 'add',
  sub: 'sub',
  mul: 'mul',
  and: 'and',
  or: 'or',
  xor: 'xor',
  sdiv: 'div_s',
  udiv: 'div_u',
  srem: 'rem_s',
  urem: 'rem_u',
  shl: 'shl',
  lshr: 'shr_u',
  ashr: 'shr_s',
  rotl: 'rotl',
  ctlz: 'clz',
  cttz: 'ctz',
  ctpop: 'popcnt',
} as const;

/** Undefined for a float predicate that has no instruction. */
export function compareName(predicate: Predicate, isFloat: boolean): string | undefined {
  if (isFloat) return /^(oeq|une|o[lg][te])$/.test(predicate) ? predicate.slice(1) : undefined;
  return predicate.length === 2 ? predicate : `${predicate.slice(1)}_${predicate[0]}`;
}

function compareFloats(m: Selector, predicate: FloatPredicate, a: Node, b: Node): Reg {
  const name = compareName(predicate, true);
  if (name) return emitOn(m, a.type, name, a, b);
  if (predicate === 'one') return m.emit(op('i32.or'), compareFloats(m, 'olt', a, b), compareFloats(m, 'ogt', a, b));
  if (predicate === 'ord') return m.emit(op('i32.and'), compareFloats(m, 'oeq', a, a), compareFloats(m, 'oeq', b, b));
  return m.emit(op('i32.eqz'), compareFloats(m, invertFloatPredicate(predicate), a, b));
}

function extension(isSigned: boolean): RuleBody {
  return (m, a) => {
    const { type, immediate: bits } = m.node;
    if (bits === 32 && a.type === mt.i32)
      return type === mt.i32 ? a : m.emit(op(`i64.extend_i32_${isSigned ? 's' : 'u'}`), a);
    const same = a.type === type ? a : m.emit(op(type === mt.i32 ? 'i32.wrap_i64' : 'i64.extend_i32_u'), a);
    if (bits === type.bits) return same;
    return isSigned
      ? emitOn(m, type, `extend${bits}_s`, same)
      : emitOn(m, type, 'and', same, m.constant(type, allOnes(bits)));
  };
}

/** From the four products of halves. */
function highProduct(m: Selector, a: Reg, b: Reg, isSigned: boolean): Reg {
  const wide = (name: string, x: Reg, y: Reg): Reg => m.emit(op(`i64.${name}`), x, y);
  const [shift, mask] = [m.constant(mt.i64, 32n), m.constant(mt.i64, allOnes(32))];
  const high = (x: Reg, keepsSign = isSigned): Reg => wide(keepsSign ? 'shr_s' : 'shr_u', x, shift);
  const [a0, a1, b0, b1] = [wide('and', a, mask), high(a), wide('and', b, mask), high(b)];
  const first = wide('add', wide('mul', a1, b0), high(wide('mul', a0, b0), false));
  const second = wide('add', wide('mul', a0, b1), wide('and', first, mask));
  return wide('add', wide('add', wide('mul', a1, b1), high(first)), high(second));
}

const floatConstant: RuleBody = (m) => {
  const { type, bits } = m.node;
  if (Number.isFinite(floatToNumber(formatOf(type.bits), bits))) return m.emit(constant(type.name as 'f32'), bits);
  return emitOn(m, type, `reinterpret_${type.asInt}`, m.constant(type.asInt, bits));
};

export function scalarRules(): Rule[] {
  const converting = (
    operation: Operation,
    types: readonly MachineType[],
    name: (from: MachineType) => string,
  ): Rule[] => rule(operation, types, (m, a) => emitOn(m, m.node.type, name(a.type), a));
  return [
    rule('constant', intTypes, (m) => m.emit(constant(m.node.type.name as 'i32'), m.node.constant as bigint)),
    rule('constant', floatTypes, floatConstant),
    directRules(integerNames, intTypes),
    directRules(floatNames, floatTypes),
    rule('mulh.s', 'i64', (m, a, b) => highProduct(m, m.reg(a), m.reg(b), true)),
    rule('mulh.u', 'i64', (m, a, b) => highProduct(m, m.reg(a), m.reg(b), false)),
    rule('trunc', 'i32', (m, a) => m.emit(op('i32.wrap_i64'), a)),
    rule('sext', intTypes, extension(true)),
    rule('zext', intTypes, extension(false)),
    pattern('icmp', intTypes, (m, a, b) =>
      m.node.predicate === 'eq' && b.constant === 0n ? emitOn(m, a.type, 'eqz', a) : undefined,
    ),
    rule('icmp', intTypes, (m, a, b) => emitOn(m, a.type, compareName(m.node.predicate, false) as string, a, b)),
    rule('fcmp', floatTypes, (m, a, b) => compareFloats(m, m.node.predicate as FloatPredicate, a, b)),
    rule('select', [...intTypes, ...floatTypes, ...vectors128], (m, boolean, a, b) =>
      m.emit(choose(valueTypeOf(m.node.type)), a, b, boolean),
    ),
    converting('sitofp', floatTypes, (from) => `convert_${from}_s`),
    converting('uitofp', floatTypes, (from) => `convert_${from}_u`),
    converting('fptosi', intTypes, (from) => `trunc_sat_${from}_s`),
    converting('fptoui', intTypes, (from) => `trunc_sat_${from}_u`),
    converting('fpext', [mt.f64], () => 'promote_f32'),
    converting('fptrunc', [mt.f32], () => 'demote_f64'),
    converting('bitcast', [...intTypes, ...floatTypes], (from) => `reinterpret_${from}`),
  ].flat();
}
