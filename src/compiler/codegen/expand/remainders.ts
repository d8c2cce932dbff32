import type { Instruction, Use } from '../../ir/values';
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
