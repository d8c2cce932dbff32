/**
 * `half` and `bfloat`, which the targets only move. Arithmetic is done in `float` and rounded back: with more than
 * twice the precision, rounding twice gives the same result as rounding once.
 */

import type { Builder } from '../../ir/builder';
import { intOrSplat } from '../../ir/constants';
import { mayFlushDenormals } from '../../ir/float-environment';
import { intrinsicName, intrinsicNamed } from '../../ir/intrinsics';
import { asBits, floatLike, formatOf, integersLike, laneOf, pair, shapeOf } from '../../ir/intrinsics/forms';
import { range } from '../../ir/lists';
import { isFloatBinary } from '../../ir/opcodes';
import { elementBits, f32, f64, laneCount, structType, type Type, withElement } from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';
import type { Expansion } from './expansion';
import { convertByInstruction } from './half-instructions';
import { integerToFloat } from './wide-integers';

const SIGN = 0x8000;

function isHalf(type: Type): boolean {
  const lane = type.kind === 'vector' ? type.element : type;
  return lane.kind === 'float' && lane.bits === 16;
}

export function halfExpansion(instruction: Instruction, name: string | undefined): Expansion | undefined {
  const { type, operands } = instruction;
  return isHalf(type) || (operands.length > 0 && isHalf(operands[0].type)) ? expansionOf(instruction, name) : undefined;
}

function expansionOf({ opcode, type, operands }: Instruction, name: string | undefined): Expansion | undefined {
  if (name !== undefined) {
    const record = intrinsicNamed(name);
    return specialIntrinsics.get(name) ?? (!record || record.movesBits || record.takesHalf ? undefined : promote);
  }
  switch (opcode) {
    case 'fpext':
      return (b, _, target) => {
        const floats = convertByInstruction(b, operands[0], withElement(type, f32), target) ?? widen(b, operands[0]);
        return b.cast('fpext', floats, type);
      };
    case 'fptrunc':
      return (b, _, target) => convertByInstruction(b, operands[0], type, target) ?? narrow(b, operands[0], type);
    case 'fneg':
      return (b) => b.cast('bitcast', b.xor(asBits(b, operands[0]), SIGN), type);
    case 'sitofp':
    case 'uitofp':
      // Every integer that is finite as a half is exact as a float. That is not so for bfloat.
      return formatOf(type) === 'half' || elementBits(operands[0].type) <= 24 ? promote : integerToFloat;
    default:
      return isFloatBinary(opcode) || opcode === 'fcmp' || opcode === 'fptosi' || opcode === 'fptoui'
        ? promote
        : undefined;
  }
}

const promote: Expansion = (b, instruction) => {
  const name = intrinsicName(instruction);
  const promoted = (type: Type): Type => (isHalf(type) ? withElement(type, f32) : type);
  const operands = (name ? instruction.args : instruction.operands).map((value) =>
    b.cast('fpext', value, promoted(value.type)),
  );
  const { type, flags } = instruction;
  if (name && type.kind === 'struct') {
    const both = b.intrinsic(name, structType(type.fields.map(promoted)), operands, flags);
    const [first, second] = type.fields.map((field, index) => b.cast('fptrunc', b.extractValue(both, [index]), field));
    return pair(b, type, first, second);
  }
  const wide = name
    ? b.intrinsic(name, promoted(type), operands, flags)
    : b.insert(instruction.copy(operands, promoted(type)));
  return b.cast('fptrunc', wide, type);
};

/**
 * In `double` the product is exact. The sum rounds harmlessly, unless it loses a tiny `bfloat` addend altogether and so
 * looks like a tie. Then the product is nudged towards the addend.
 */
const fusedMultiplyAdd: Expansion = (b, { type, args }) => {
  const wide = withElement(type, f64);
  const [left, right, addend] = args.map((value) => b.cast('fpext', value, wide));
  const product = b.binary('fmul', left, right);
  const sum = b.binary('fadd', product, addend);
  if (formatOf(type) === 'half') return b.cast('fptrunc', sum, type);
  const nothing = floatLike(wide, 0);
  const isLost = b.and(b.fcmp('oeq', sum, product), b.fcmp('one', addend, nothing));
  const isOutwards = b.fcmp('ogt', b.binary('fmul', product, addend), nothing);
  const nudge = b.select(isOutwards, floatLike(wide, 1 + 2 ** -40), floatLike(wide, 1 - 2 ** -40));
  return b.cast('fptrunc', b.select(isLost, b.binary('fmul', product, nudge), sum), type);
};

export function orderedReduction(opcode: 'fadd' | 'fmul'): Expansion {
  return (b, { operands: [start, vector] }) =>
    range(laneCount(vector.type)).reduce((total, lane) => b.binary(opcode, total, laneOf(b, vector, lane)), start);
}

const specialIntrinsics = new Map<string, Expansion>([
  ['fabs', (b, { type, operands }) => b.cast('bitcast', b.and(asBits(b, operands[0]), SIGN - 1), type)],
  [
    'copysign',
    (b, { type, operands: [magnitude, sign] }) =>
      b.cast('bitcast', b.or(b.and(asBits(b, magnitude), SIGN - 1), b.and(asBits(b, sign), SIGN)), type),
  ],
  ['fma', fusedMultiplyAdd],
  ['fmuladd', (b, { operands: [left, right, addend] }) => b.binary('fadd', b.binary('fmul', left, right), addend)],
  ['vector.reduce.fadd', orderedReduction('fadd')],
  ['vector.reduce.fmul', orderedReduction('fmul')],
]);

/** With its fields in a float's places, a half is too small by the difference of the biases, subnormal or not. */
function rebiased(b: Builder, placed: Value, type: Type): Value {
  const asFloat = (bits: Value) => b.cast('bitcast', bits, type);
  if (!mayFlushDenormals(b.fn, type)) return asBits(b, b.binary('fmul', asFloat(placed), floatLike(type, 2 ** 112)));
  // That factor would be a denormal, so a subnormal half gets a leading one, which is then taken off.
  const subnormal = b.binary('fsub', asFloat(b.add(placed, 113 << 23)), floatLike(type, 2 ** -14));
  return b.select(b.icmp('slt', placed, 1 << 23), asBits(b, subnormal), b.add(placed, 112 << 23));
}

/** To `float`, exactly. */
function widen(b: Builder, value: Value): Value {
  const type = withElement(value.type, f32);
  const bits = b.cast('zext', asBits(b, value), integersLike(type));
  if (formatOf(value.type) === 'bfloat') return b.cast('bitcast', b.binary('shl', bits, 16), type);
  const placed = b.binary('shl', b.and(bits, SIGN - 1), 13);
  const finite = rebiased(b, placed, type);
  const magnitude = b.select(b.icmp('sge', placed, 0x7c00 << 13), b.or(placed, 0x7f800000), finite);
  return b.cast('bitcast', b.or(magnitude, b.binary('shl', b.and(bits, SIGN), 16)), type);
}

/** From `float` or `double` in one step, to nearest with ties to even. */
function narrow(b: Builder, value: Value, type: Type): Value {
  const width = elementBits(value.type);
  const [wideFraction, fraction] = [value.type, type].map((each) => BigInt(shapeOf(each).fractionBits));
  const rebias = BigInt(shapeOf(value.type).bias - shapeOf(type).bias);
  const dropped = wideFraction - fraction;
  const wideSign = 1n << BigInt(width - 1);
  const infinity = BigInt(SIGN) - (1n << fraction);
  const bits = asBits(b, value);
  const magnitude = b.and(bits, wideSign - 1n);
  const kept = b.binary('lshr', magnitude, dropped);

  const bias = b.add(b.and(kept, 1), (1n << (dropped - 1n)) - 1n - (rebias << wideFraction));
  const rounded = b.binary('lshr', b.add(magnitude, bias), dropped);
  let result = b.intrinsic('umin', bits.type, [rounded, intOrSplat(bits.type, infinity)]);
  if (rebias > 0n) {
    // Adding a number whose last bit weighs as much as the least subnormal makes the hardware do the rounding.
    const anchor = intOrSplat(bits.type, (rebias + dropped + 1n) << wideFraction);
    const sum = b.binary('fadd', b.cast('bitcast', magnitude, value.type), b.cast('bitcast', anchor, value.type));
    result = b.select(b.icmp('slt', magnitude, (rebias + 1n) << wideFraction), b.sub(asBits(b, sum), anchor), result);
  }
  const quietNaN = b.or(b.and(kept, (1n << fraction) - 1n), infinity | (1n << (fraction - 1n)));
  result = b.select(b.icmp('sgt', magnitude, wideSign - (1n << wideFraction)), quietNaN, result);
  const signed = b.or(result, b.and(b.binary('lshr', bits, width - 16), SIGN));
  return b.cast('bitcast', b.cast('trunc', signed, integersLike(type)), type);
}
