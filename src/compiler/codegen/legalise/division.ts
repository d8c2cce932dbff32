/** Division by a constant as a multiplication by its reciprocal, after Granlund and Montgomery. */
import type { Node } from '../generic/node';
import type { GenericBuilder } from './builder';

export type Division = 'udiv' | 'sdiv' | 'urem' | 'srem';

/** For scalars and vectors of full-width lanes. */
export function divide(g: GenericBuilder, op: Division, a: Node, b: Node): Node {
  const width = a.type.laneBits;
  const known = b.constant;
  if (known === undefined || known === 0n) return g.binary(op, a, b);
  const unsigned = BigInt.asUintN(width, known);
  if (op === 'urem' && isPowerOfTwo(unsigned)) return g.binary('and', a, unsigned - 1n);
  const quotient = op[0] === 's' ? signedQuotient(g, a, known, width) : unsignedQuotient(g, a, unsigned, width);
  return op.endsWith('div') ? quotient : g.binary('sub', a, g.binary('mul', quotient, b));
}

/** What to multiply by to divide exactly by an odd number, modulo `2 ** width`. Each step doubles the bits that are right. */
export function inverseOf(odd: bigint, width: number): bigint {
  let inverse = odd;
  for (let right = 3; right < width; right *= 2) inverse = BigInt.asIntN(width, inverse * (2n - odd * inverse));
  return inverse;
}

const isPowerOfTwo = (value: bigint): boolean => (value & (value - 1n)) === 0n;
const ceilingLog2 = (value: bigint): number => (value <= 1n ? 0 : (value - 1n).toString(2).length);

/** The smallest `shift` for which `x * factor >> (width + shift)` is exact for every `x` below `2 ** precision`. */
function reciprocal(divisor: bigint, width: number, precision: number): { factor: bigint; shift: number } {
  for (let shift = 0; ; shift++) {
    const scale = 1n << BigInt(width + shift);
    const factor = scale / divisor + 1n;
    if (factor * divisor - scale <= 1n << BigInt(width + shift - precision)) return { factor, shift };
  }
}

/** With even one zero bit on top of the dividend, the factor fits in a word. */
function significantBits({ op, type: { laneBits }, inputs, immediate }: Node): number {
  const known = inputs.at(1)?.constant;
  if (op === 'and' && known !== undefined) return ceilingLog2(BigInt.asUintN(laneBits, known) + 1n);
  const amount = op === 'lshr' ? known : op === 'lshr.immediate' ? immediate : undefined;
  return laneBits - (Number(amount ?? 0) & (laneBits - 1));
}

function unsignedQuotient(g: GenericBuilder, a: Node, divisor: bigint, width: number): Node {
  if (isPowerOfTwo(divisor)) return g.shift('lshr', a, ceilingLog2(divisor));
  const { factor, shift } = reciprocal(divisor, width, significantBits(a));
  const high = g.binary('mulh.u', a, factor);
  if (factor >> BigInt(width) === 0n) return g.shift('lshr', high, shift);
  // The factor has one bit too many, so `a` is added back, by halves so as not to overflow.
  const mean = g.binary('add', g.shift('lshr', g.binary('sub', a, high), 1), high);
  return g.shift('lshr', mean, shift - 1);
}

function signedQuotient(g: GenericBuilder, a: Node, divisor: bigint, width: number): Node {
  const magnitude = divisor < 0n ? -divisor : divisor;
  let quotient = a;
  if (!isPowerOfTwo(magnitude)) {
    const { factor, shift } = reciprocal(magnitude, width, width - 1);
    const high = g.binary('mulh.s', a, factor);
    const corrected = factor >> BigInt(width - 1) === 0n ? high : g.binary('add', high, a);
    quotient = g.binary('add', g.shift('ashr', corrected, shift), g.shift('lshr', a, width - 1));
  } else if (magnitude > 1n) {
    // A negative dividend is rounded up first, so that the shift truncates towards zero.
    const shift = ceilingLog2(magnitude);
    const bias = (): Node => g.shift('lshr', shift === 1 ? a : g.shift('ashr', a, width - 1), width - shift);
    quotient =
      g.native('sdiv.power', a.type, [a], { immediate: shift }) ?? g.shift('ashr', g.binary('add', a, bias()), shift);
  }
  return divisor < 0n ? g.negate(quotient) : quotient;
}
