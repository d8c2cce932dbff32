/** Addresses that follow a loop's counter in groups of iterations: `a[i / 4]` and `a[i % 4]`. */

import { exactLog2 } from '../ir/arithmetic';
import { type Evolution, Expr } from './induction';
import type { Loop } from './loops';

/** In iteration `i`, the access is to element `i / period` from `start` if it `repeats`, and else to `i % period`. */
export interface Periodic {
  readonly kind: 'repeats' | 'cycles';
  /** A power of two. */
  readonly period: number;
  readonly start: Expr;
}

const MAX_PERIOD = 1n << 16n;

/** For an access of `size` bytes whose first iteration starts a group. */
export function findPeriodic(address: Expr, size: number, loop: Loop, evolution: Evolution): Periodic | undefined {
  const moving = address.terms.filter(({ factors }) => factors.some((atom) => evolution.varies(atom, loop)));
  if (moving.length !== 1 || moving[0].factors.length !== 1 || moving[0].coefficient !== BigInt(size)) return undefined;
  const [atom] = moving[0].factors;
  if (atom.kind !== 'div' && (atom.kind !== 'wrap' || atom.format.signed)) return undefined;

  const period = atom.kind === 'div' ? (atom.operands[1].constant ?? 0n) : 1n << BigInt(atom.format.bits);
  const counter = evolution.split(atom.operands[0], loop);
  const first = counter?.start.dividedExactly(period);
  if (!first || counter?.step.constant !== 1n || !exactLog2(period) || period > MAX_PERIOD) return undefined;
  const start = address.minus(Expr.of(atom).times(BigInt(size)));
  if (atom.kind === 'wrap') return { kind: 'cycles', period: Number(period), start };

  // Division rounds towards zero, and wraps its operand first.
  const bounds = evolution.boundsAt(loop.header);
  if (!bounds.isAtLeast(counter.start, 0n) || !bounds.fits(atom.operands[0], atom.format)) return undefined;
  return { kind: 'repeats', period: Number(period), start: start.plus(first.times(BigInt(size))) };
}
