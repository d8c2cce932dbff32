/** Joins two compares of one value with constants: `x > 4 && x < 9` is `x - 5 <u 4`, and `x > 4 && x != 5` is `x > 5`. */
import type { Builder } from '../../ir/builder';
import { intOrSplat } from '../../ir/constants';
import { type IntPredicate, isSignedPredicate } from '../../ir/opcodes';
import type { Instruction, Value } from '../../ir/values';
import { unsignedOf, widthOf } from './match';

/** `length` values in a row from `start`, on the circle of all the `modulus` values of a type. */
interface Arc {
  readonly start: bigint;
  readonly length: bigint;
  readonly modulus: bigint;
}

const arc = (start: bigint, length: bigint, modulus: bigint): Arc => ({
  start: start & (modulus - 1n),
  length,
  modulus,
});
const complement = ({ start, length, modulus }: Arc): Arc => arc(start + length, modulus - length, modulus);

/** The values of its first operand that a compare with a constant accepts. */
function acceptedBy({ predicate, operands: [x, y] }: Instruction): Arc | undefined {
  const constant = unsignedOf(y);
  if (constant === undefined || !predicate) return undefined;
  const modulus = 1n << BigInt(widthOf(x));
  const least = isSignedPredicate(predicate as IntPredicate) ? modulus / 2n : 0n;
  const below = (constant - least) & (modulus - 1n);
  const relation = predicate.slice(-2);
  const accepted =
    relation === 'eq' || relation === 'ne'
      ? arc(constant, 1n, modulus)
      : arc(least, relation === 'lt' || relation === 'ge' ? below : below + 1n, modulus);
  return relation === 'ne' || relation[0] === 'g' ? complement(accepted) : accepted;
}

/** Undefined if it has two parts. */
function intersection(a: Arc, b: Arc): Arc | undefined {
  const { modulus } = a;
  if (a.length === modulus || b.length === 0n) return b;
  if (b.length === modulus) return a;
  const start = (b.start - a.start) & (modulus - 1n);
  const end = start + b.length;
  const clipped = (at: bigint) => (at < a.length ? at : a.length);
  if (end <= modulus) return arc(b.start, clipped(end) - clipped(start), modulus);
  return start >= a.length ? arc(a.start, clipped(end - modulus), modulus) : undefined;
}

/** The one compare of a value itself that accepts just these values, of which there are some, but not all. */
function plainTest({ start, length, modulus }: Arc): [IntPredicate, bigint] | undefined {
  const end = (start + length) & (modulus - 1n);
  if (length === 1n) return ['eq', start];
  if (length === modulus - 1n) return ['ne', end];
  if (start === 0n || start === modulus / 2n) return [start === 0n ? 'ult' : 'slt', end];
  return end === 0n || end === modulus / 2n ? [end === 0n ? 'uge' : 'sge', start] : undefined;
}

export function mergeRanges(
  isAnd: boolean,
  first: Instruction,
  second: Instruction,
  b: Builder,
  invertsFirst: boolean,
): Value | undefined {
  const [x] = first.operands;
  const [one, other] = second.operands[0] === x ? [acceptedBy(first), acceptedBy(second)] : [];
  if (!one || !other) return undefined;
  // For `||`, these are the values that both refuse.
  const common = intersection(isAnd === invertsFirst ? complement(one) : one, isAnd ? other : complement(other));
  if (!common) return undefined;
  const accepted = isAnd ? common : complement(common);
  if (accepted.length % accepted.modulus === 0n) return intOrSplat(first.type, accepted.length === 0n ? 0 : 1);
  const plain = plainTest(accepted);
  if (plain) return b.icmp(plain[0], x, plain[1]);
  if (!first.hasOneUse || !second.hasOneUse) return undefined;
  return b.icmp(isAnd ? 'ule' : 'ugt', b.add(x, -common.start), common.length - 1n);
}
