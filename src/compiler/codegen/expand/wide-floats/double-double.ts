/** `ppc_fp128`: the sum of two doubles, of which the first is that sum rounded. Only POWER's libgcc computes with it. */
import type { Builder } from '../../../ir/builder';
import { asBits } from '../../../ir/intrinsics/forms';
import { type FloatPredicate, isCast } from '../../../ir/opcodes';
import { longDoubleOf } from '../../../ir/triple';
import { elementBits, f64, i64, intType } from '../../../ir/types';
import type { Value } from '../../../ir/values';
import { callLibrary, type Expansion } from '../expansion';
import { refuseFormat } from '../libm';
import { convertInLibrary } from './libgcc';

const doubleIn = (b: Builder, bits: Value): Value => b.cast('bitcast', b.cast('trunc', bits, i64), f64);

export const leadingDouble = (b: Builder, pair: Value): Value => doubleIn(b, asBits(b, pair));
const trailingDouble = (b: Builder, pair: Value): Value => doubleIn(b, b.binary('lshr', asBits(b, pair), 64));

export const doubleDoubleExpansion: Expansion = (b, instruction, target) => {
  const { opcode, type, operands, predicate } = instruction;
  const [value] = operands;
  if (opcode === 'fptrunc' && elementBits(type) <= 64) return b.cast('fptrunc', leadingDouble(b, value), type);
  if (opcode === 'fpext' || (opcode.endsWith('tofp') && elementBits(value.type) <= 32)) {
    const leading = asBits(b, b.cast(opcode as 'fpext' | 'sitofp' | 'uitofp', value, f64));
    return b.cast('bitcast', b.cast('zext', leading, intType(128)), type);
  }
  if (opcode === 'fcmp') {
    const [leading, trailing] = [leadingDouble, trailingDouble].map((half) => operands.map((pair) => half(b, pair)));
    const compare = ([left, right]: Value[], test = predicate as FloatPredicate) => b.fcmp(test, left, right);
    return b.select(compare(leading, 'oeq'), compare(trailing), compare(leading));
  }
  if (longDoubleOf(target.triple) !== 'ppc_fp128')
    refuseFormat(value.type.kind === 'float' ? value.type : type, target);
  return isCast(opcode)
    ? convertInLibrary(b, instruction, target)
    : callLibrary(b, `__gcc_q${opcode.slice(1)}`, type, operands);
};
