/** `x86_fp80`. The x87 has instructions for most of it. Another machine does what `fp128` can do exactly in its stead. */
import type { Builder } from '../../../ir/builder';
import { intConstant, zero } from '../../../ir/constants';
import { asBits, floatLike } from '../../../ir/intrinsics/forms';
import { type CastOpcode, type FloatPredicate, isCast } from '../../../ir/opcodes';
import { elementBits, floatTypes, i64, intType } from '../../../ir/types';
import type { Instruction, Value } from '../../../ir/values';
import { rulesOf } from '../../rule-table';
import type { Target } from '../../target';
import type { Expansion } from '../expansion';
import { refuseFormat } from '../libm';
import { convertInLibrary } from './libgcc';

const { x86_fp80: extended, fp128: quad } = floatTypes;

export const hasFloatStack = (target: Target): boolean => rulesOf(target).knows('fstack.fadd');

/** Undefined for what the legaliser takes. */
export function extendedExpansion(
  { opcode, type, operands: [value] }: Instruction,
  target: Target,
): Expansion | undefined {
  if (!hasFloatStack(target)) return throughQuad;
  if (!isCast(opcode)) return undefined;
  const other = type === extended ? value.type : type;
  if (other.text === 'ppc_fp128') return () => refuseFormat(other, target);
  if (elementBits(other) > 64) return convertInLibrary;
  if (other.kind === 'float' || (other === i64 && opcode.includes('si'))) return undefined;
  if (other === i64) return opcode === 'uitofp' ? fromUnsigned : toUnsigned;
  if (type === extended) return (b) => b.cast('sitofp', b.resize(value, i64, opcode === 'sitofp'), type);
  return (b) => b.cast('trunc', b.cast('fptosi', value, i64), type);
}

/** With 64 bits of precision, the sums here and below are exact. */
const fromUnsigned: Expansion = (b, { type, operands: [value] }) => {
  const wrapped = b.select(b.icmp('slt', value, 0), floatLike(type, 2 ** 64), zero(type));
  return b.binary('fadd', b.cast('sitofp', value, type), wrapped);
};

const toUnsigned: Expansion = (b, { type, operands: [value] }) => {
  const bound = floatLike(extended, 2 ** 63);
  const isHigh = b.fcmp('oge', value, bound);
  const low = b.cast('fptosi', b.binary('fsub', value, b.select(isHigh, bound, zero(extended))), type);
  return b.xor(low, b.select(isHigh, intConstant(i64, 1n << 63n), 0));
};

/** The two formats have the same exponent, and `fp128` has this many more bits after the point. */
const MORE_BITS = 49;

function widen(b: Builder, value: Value): Value {
  const bits = b.cast('zext', asBits(b, value), intType(128));
  const fraction = b.binary('shl', b.and(bits, (1n << 63n) - 1n), MORE_BITS);
  return b.cast('bitcast', b.or(b.binary('shl', b.binary('lshr', bits, 64), 112), fraction), quad);
}

/** To nearest with ties to even. A carry runs on into the exponent, and a NaN is only made quiet. */
function narrow(b: Builder, value: Value): Value {
  const bits = asBits(b, value);
  const bias = b.add(b.and(b.binary('lshr', bits, MORE_BITS), 1), 2 ** (MORE_BITS - 1) - 1);
  const rounded = b.select(b.fcmp('uno', value, value), b.or(bits, 1n << 111n), b.add(bits, bias));
  const head = b.binary('lshr', rounded, 112);
  const leading = b.binary('shl', b.cast('zext', b.icmp('ne', b.and(head, 0x7fff), 0), bits.type), 63);
  const fraction = b.and(b.binary('lshr', rounded, MORE_BITS), (1n << 63n) - 1n);
  const joined = b.or(b.or(b.binary('shl', head, 64), leading), fraction);
  return b.cast('bitcast', b.cast('trunc', joined, intType(80)), extended);
}

/** Arithmetic would be rounded twice, and so would an integer that `fp128` cannot hold. */
const throughQuad: Expansion = (b, { opcode, type, operands, predicate }, target) => {
  const [value] = operands;
  if (opcode === 'fcmp') return b.fcmp(predicate as FloatPredicate, widen(b, value), widen(b, operands[1]));
  const isPair = [type, value.type].some(({ text }) => text === 'ppc_fp128');
  if (!isCast(opcode) || isPair || (value.type.kind === 'int' && value.type.bits > 113)) refuseFormat(extended, target);
  const cast = opcode as CastOpcode;
  return type === extended ? narrow(b, b.cast(cast, value, quad)) : b.cast(cast, widen(b, value), type);
};
