/** Arithmetic on finite numbers of any precision, for the formats that a double cannot stand in for. */
import { bitLength } from './integer';

/** Exactly `significand * 2 ** exponent`. The significand carries the sign. */
export interface Dyadic {
  readonly significand: bigint;
  readonly exponent: number;
}

export type RoundingMode = 'down' | 'up' | 'zero' | 'even' | 'away';

/** An inexact result has more bits than any format, and its last bit set, so it rounds as the true one would. */
const GUARD_BITS = 256;

function aligned(combine: (a: bigint, b: bigint) => bigint) {
  return (a: Dyadic, b: Dyadic): Dyadic => {
    const exponent = Math.min(a.exponent, b.exponent);
    const [x, y] = [a, b].map((each) => each.significand << BigInt(each.exponent - exponent));
    return { significand: combine(x, y), exponent };
  };
}

export const sum = aligned((a, b) => a + b);
export const difference = aligned((a, b) => a - b);
export const remainder = aligned((a, b) => a % b);

export function product(a: Dyadic, b: Dyadic): Dyadic {
  return { significand: a.significand * b.significand, exponent: a.exponent + b.exponent };
}

export function quotient(a: Dyadic, b: Dyadic): Dyadic {
  const dividend = a.significand << BigInt(GUARD_BITS);
  const whole = dividend / b.significand;
  const sticky = dividend % b.significand === 0n ? 0n : whole < 0n ? -1n : 1n;
  return { significand: 2n * whole + sticky, exponent: a.exponent - b.exponent - GUARD_BITS - 1 };
}

/** Of a positive number, by Newton's method from above. */
export function squareRoot({ significand, exponent }: Dyadic): Dyadic {
  const shift = GUARD_BITS + (exponent & 1);
  const square = significand << BigInt(shift);
  let root = 1n << BigInt((bitLength(square) >> 1) + 1);
  while (root * root > square) root = (root + square / root) >> 1n;
  return { significand: 2n * root + BigInt(root * root < square), exponent: (exponent - shift) / 2 - 1 };
}

export function toInteger({ significand, exponent }: Dyadic, mode: RoundingMode): bigint {
  const floor = significand << BigInt(exponent);
  const rest = exponent < 0 ? BigInt.asUintN(-exponent, significand) : 0n;
  if (rest === 0n || mode === 'down') return floor;
  if (mode === 'up' || mode === 'zero') return floor + BigInt(mode === 'up' || significand < 0n);
  const half = 1n << BigInt(-exponent - 1);
  if (rest !== half) return floor + BigInt(rest > half);
  return floor + (mode === 'even' ? floor & 1n : BigInt(significand > 0n));
}
