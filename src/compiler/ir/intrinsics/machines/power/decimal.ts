/** Signed packed decimals: 31 digits of four bits, above a sign. */
import type { Builder } from '../../../builder';
import { intOrSplat } from '../../../constants';
import { i32 } from '../../../types';
import type { Value } from '../../../values';
import { expandNames, type Intrinsic, type PortableForm, records } from '../../record';
import { asNumber, immediateOf } from './family';

const inEachDigit = (digit: bigint): bigint => (digit * (16n ** 31n - 1n)) / 15n;

function decode(b: Builder, vector: Value) {
  const bits = asNumber(b, vector);
  const [digits, sign] = [b.binary('lshr', bits, 4), b.and(bits, 15)];
  const overNine = b.and(b.and(digits, b.or(b.binary('shl', digits, 1), b.binary('shl', digits, 2))), inEachDigit(8n));
  return {
    digits,
    isNegative: b.or(b.icmp('eq', sign, 0xb), b.icmp('eq', sign, 0xd)),
    isValid: b.and(b.icmp('eq', overNine, 0), b.icmp('uge', sign, 0xa)),
  };
}

/**
 * Works in binary. A sum first gets six more in each digit, so that ten carries. Then six are taken from each digit
 * of a sum that did not carry, and from each of a difference that borrowed.
 */
function combine(b: Builder, operands: readonly Value[], subtracts: boolean) {
  const [left, right] = operands.map((operand) => decode(b, operand));
  const isRightNegative = subtracts ? b.not(right.isNegative) : right.isNegative;
  const signsAgree = b.icmp('eq', left.isNegative, isRightNegative);
  const isRightLarger = b.icmp('ult', left.digits, right.digits);
  const larger = b.select(isRightLarger, right.digits, left.digits);
  const smaller = b.select(isRightLarger, left.digits, right.digits);
  const first = b.select(signsAgree, b.add(larger, inEachDigit(6n)), larger);
  const binary = b.select(signsAgree, b.add(first, smaller), b.sub(first, smaller));
  const carries = b.xor(b.xor(binary, first), smaller);
  const excess = b.and(b.select(signsAgree, b.not(carries), carries), inEachDigit(16n));
  const digits = b.sub(binary, b.or(b.binary('lshr', excess, 2), b.binary('lshr', excess, 3)));
  const isZero = b.icmp('eq', digits, 0);
  const isNegative = b.and(b.select(isRightLarger, isRightNegative, left.isNegative), b.not(isZero));
  return { digits, isZero, isNegative, isValid: b.and(left.isValid, right.isValid) };
}

/** The last argument picks the code for "plus". The manual leaves the result of an invalid operand undefined. */
const sum =
  (subtracts: boolean): PortableForm =>
  (b, { type, args: [left, right, preferredSign] }) => {
    const { digits, isNegative, isValid } = combine(b, [left, right], subtracts);
    const sign = b.select(isNegative, intOrSplat(digits.type, 0xd), immediateOf(preferredSign) & 1 ? 0xf : 0xc);
    return b.cast('bitcast', b.select(isValid, b.or(b.binary('shl', digits, 4), sign), -1), type);
  };

/** The first argument asks for zero (0), negative (2), positive (4) or overflow (6), and one more for the opposite. */
const predicate =
  (subtracts: boolean): PortableForm =>
  (b, { args: [question, ...operands] }) => {
    const which = immediateOf(question) & 7;
    const { digits, isZero, isNegative, isValid } = combine(b, operands, subtracts);
    const answer =
      which >= 6
        ? b.or(b.icmp('uge', digits, 16n ** 31n), b.not(isValid))
        : b.and([isZero, isNegative, b.not(b.or(isZero, isNegative))][which >> 1], isValid);
    return b.cast('zext', which & 1 ? b.not(answer) : answer, i32);
  };

/** The instructions also set a condition field, so the target has rules for them. */
export const decimals = (): Intrinsic[] =>
  expandNames('ppc.bcd{add,sub}').flatMap((name) => [
    ...records(name, { signature: 'T T T i32: v16i8', portable: sum(name.endsWith('sub')) }),
    ...records(`${name}.p`, { signature: 'i32 i32 T T: v16i8', portable: predicate(name.endsWith('sub')) }),
  ]);
