import { allOnes, countTrailingZeros, exactLog2, maxValue } from '../../ir/arithmetic';
import { intOrSplat, isZero, uniformInt } from '../../ir/constants';
import { elementBits, i64, isScalable } from '../../ir/types';
import type { Instruction, Use } from '../../ir/values';
import { asOpcode } from '../../ir/values';
import { inverseOf } from '../legalise/division';
import type { Expansion } from './expansion';

/** A remainder beside the quotient of the same operands comes from that, which saves a division. */
export function pairedRemainder({ opcode, type, operands, parent }: Instruction): Expansion | undefined {
  if ((opcode !== 'srem' && opcode !== 'urem') || type.kind !== 'int') return undefined;
  const [dividend, divisor] = operands;
  const division = opcode === 'srem' ? 'sdiv' : 'udiv';
  if (divisor.kind !== 'instruction' && divisor.kind !== 'argument') return undefined;
  const isQuotient = ({ user }: Use) =>
    user.opcode === division && user.parent === parent && user.operands[0] === dividend && user.operands[1] === divisor;
  // The quotient is in both lists of uses, so the shorter one ends the search.
  const start = dividend.kind === 'instruction' || dividend.kind === 'argument' ? dividend : divisor;
  for (let a = start.firstUse, b = divisor.firstUse; a && b; a = a.next, b = b.next) {
    if (isQuotient(a) || isQuotient(b)) return remainderFromQuotient;
  }
  return undefined;
}

const remainderFromQuotient: Expansion = (b, { opcode, operands: [dividend, divisor] }) =>
  b.sub(dividend, b.mul(b.binary(opcode === 'srem' ? 'sdiv' : 'udiv', dividend, divisor), divisor));

/**
 * Multiplying by the inverse of an odd divisor takes its multiples, and nothing else, to the small numbers. So
 * `x % 3 == 0` needs no quotient. After Granlund and Montgomery.
 */
export function divisibilityTest({ predicate, operands }: Instruction): Expansion | undefined {
  if ((predicate !== 'eq' && predicate !== 'ne') || !isZero(operands[1])) return undefined;
  const remainder = asOpcode(operands[0], 'urem') ?? asOpcode(operands[0], 'srem');
  const divisor = remainder?.hasOneUse ? uniformInt(remainder.operands[1])?.signed : undefined;
  if (!remainder || divisor === undefined || divisor < 3n || exactLog2(divisor) !== undefined) return undefined;
  const { type, opcode } = remainder;
  const width = elementBits(type);
  if (isScalable(type) || (width !== 32 && type !== i64)) return undefined;
  return (b) => {
    const twos = countTrailingZeros(width, divisor);
    const odd = divisor >> BigInt(twos);
    // Signed multiples lie on both sides of zero, and are moved up.
    const bias = opcode === 'srem' ? (maxValue(width, true) / odd) & (-1n << BigInt(twos)) : 0n;
    const greatest = opcode === 'srem' ? (2n * bias) >> BigInt(twos) : allOnes(width) / divisor;
    const product = b.mul(remainder.operands[0], inverseOf(odd, width));
    const moved = bias === 0n ? product : b.add(product, bias);
    const rotated = twos === 0 ? moved : b.intrinsic('fshr', type, [moved, moved, intOrSplat(type, twos)]);
    return b.icmp(predicate === 'eq' ? 'ule' : 'ugt', rotated, greatest);
  };
}
