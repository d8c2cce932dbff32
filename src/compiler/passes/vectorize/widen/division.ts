/**
 * Division by an invariant, as a multiplication by a reciprocal that is computed before the loop. After Granlund and
 * Montgomery's "Division by Invariant Integers using Multiplication".
 */
import type { Builder } from '../../../ir/builder';
import { booleanConstant, intConstant } from '../../../ir/constants';
import { isDivision } from '../../../ir/opcodes';
import { type IntType, intType, withElement } from '../../../ir/types';
import type { Instruction, Value } from '../../../ir/values';
import type { VectorBody } from './body';
import type { Copy } from './values';

/** The products of wider lanes have no vector form. */
const WIDTHS = [8, 16, 32];

export function dividesByReciprocal({ opcode, type, operands }: Instruction, body: VectorBody): boolean {
  if (!isDivision(opcode) || type.kind !== 'int' || !WIDTHS.includes(type.bits)) return false;
  const isVariable = operands[1].kind !== 'int' && body.isInvariant(operands[1]);
  return (
    isVariable && body.facts.techniques.has('invariant-division') && !body.target.has('udiv', type, body.shape.scalable)
  );
}

const magnitudeOf = (builder: Builder, value: Value): Value =>
  builder.intrinsic('abs', value.type, [value, booleanConstant(false)]);

/** Splats of the low half of the reciprocal, of the two shifts, and of the divisor's sign. */
function buildReciprocal(given: Value, signed: boolean, body: VectorBody): Value[] {
  const { outside } = body.frame;
  const type = given.type as IntType;
  const wide = intType(2 * type.bits);
  // The loop may never divide, so this must not trap.
  const frozen = outside.freeze(given);
  const divisor = outside.intrinsic('umax', type, [
    signed ? magnitudeOf(outside, frozen) : frozen,
    intConstant(type, 1),
  ]);
  const zeros = outside.intrinsic('ctlz', type, [outside.sub(divisor, 1), booleanConstant(false)]);
  const log = outside.sub(intConstant(type, type.bits), zeros);
  const wideDivisor = outside.cast('zext', divisor, wide);
  const excess = outside.sub(outside.binary('shl', intConstant(wide, 1), outside.cast('zext', log, wide)), wideDivisor);
  const quotient = outside.binary('udiv', outside.binary('shl', excess, type.bits), wideDivisor);
  const firstShift = outside.intrinsic('umin', type, [log, intConstant(type, 1)]);
  const parts = [outside.add(outside.cast('trunc', quotient, type), 1), firstShift, outside.sub(log, firstShift)];
  return parts.concat(signed ? [frozen] : []).map((part) => body.broadcast(part));
}

export function buildDivision(copy: Copy, division: Instruction): Value {
  const { builder, body } = copy;
  const { opcode, operands } = division;
  const { bits } = division.type as IntType;
  const signed = opcode === 'sdiv' || opcode === 'srem';
  const [reciprocal, firstShift, secondShift, sign] = body.once(division, () =>
    buildReciprocal(body.frame.invariant(operands[1]), signed, body),
  );
  body.use(
    'invariant-division',
    division,
    'This divides by multiplying with a reciprocal, which is computed before the loop.',
  );

  const dividend = copy.vector(operands[0]);
  const magnitude = signed ? magnitudeOf(builder, dividend) : dividend;
  const wide = withElement(dividend.type, intType(2 * bits));
  const product = builder.mul(builder.cast('zext', magnitude, wide), builder.cast('zext', reciprocal, wide));
  const high = builder.cast('trunc', builder.binary('lshr', product, bits), dividend.type);
  const sum = builder.add(high, builder.binary('lshr', builder.sub(magnitude, high), firstShift));
  let quotient = builder.binary('lshr', sum, secondShift);
  if (signed) {
    const negative = builder.binary('ashr', builder.xor(dividend, sign), bits - 1);
    quotient = builder.sub(builder.xor(quotient, negative), negative);
  }
  return opcode.endsWith('div') ? quotient : builder.sub(dividend, builder.mul(quotient, copy.vector(operands[1])));
}
