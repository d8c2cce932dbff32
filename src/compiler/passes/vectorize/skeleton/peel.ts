/** Alignment peeling: scalar iterations that run first, so that the vector loop's accesses are aligned. */

import type { Access } from '../../../analysis/dependence';
import type { Evolution } from '../../../analysis/induction';
import { findAttribute } from '../../../ir/attributes';
import type { Builder } from '../../../ir/builder';
import { intConstant } from '../../../ir/constants';
import { i64 } from '../../../ir/types';
import type { Value } from '../../../ir/values';
import type { LoopFacts } from '../analyse';
import type { Surroundings } from './surroundings';

export type Peeling =
  | { readonly kind: 'static'; readonly most: number }
  | { readonly kind: 'run-time'; readonly most: number; readonly access: Access; readonly bytes: number };

function knownAlignment(base: Value): number {
  if (base.kind === 'argument') return findAttribute(base.attributes, 'align')?.number ?? 1;
  if (base.kind === 'variable') return base.linkage.align ?? 1;
  return base.kind === 'instruction' && base.opcode === 'alloca' ? base.align : 1;
}

/**
 * ART's vote. Each access of known alignment votes for the count that would align it; the most votes win, and the
 * smaller count on a tie. Without votes, the count is found at run time for the address that is used most.
 */
export function choosePeeling(
  facts: LoopFacts,
  lanes: number,
  vectorBytes: number,
  evolution: Evolution,
): Peeling | undefined {
  const accesses = facts.streams.filter(({ kind }) => kind === 'forward').map(({ lowest }) => lowest);
  const goalOf = ({ size = 1 }: Access): number => Math.min(vectorBytes, lanes * size);
  const votes = new Array<number>(lanes).fill(0);
  for (const access of accesses) {
    const { address, base, size = 1 } = access;
    const offset = address?.start.minus(evolution.opaque(base, 'modular')).constant;
    if (offset === undefined || knownAlignment(base) < goalOf(access)) continue;
    const missing = Number(BigInt.asUintN(Math.log2(goalOf(access)), -offset));
    if (missing % size === 0) votes[missing / size]++;
  }
  const top = votes.reduce((a, b) => Math.max(a, b));
  if (top > 0) return votes[0] === top ? undefined : { kind: 'static', most: votes.indexOf(top) };

  const weightOf = (access: Access): number =>
    accesses.filter(({ address }) => access.address && address?.start.equals(access.address.start)).length +
    Number(access.isWrite);
  const [access] = accesses.toSorted((a, b) => weightOf(b) - weightOf(a));
  return access && { kind: 'run-time', most: goalOf(access) / (access.size ?? 1) - 1, access, bytes: goalOf(access) };
}

/** How many iterations to peel, which is at most `peeling.most`. */
export function buildPeelCount(s: Surroundings, peeling: Peeling, builder: Builder): Value {
  if (peeling.kind === 'static') return intConstant(i64, peeling.most);
  const { access, bytes } = peeling;
  const negated = access.address ? s.expander.int(access.address.start.times(-1n), i64) : intConstant(i64, 0);
  // An address that no iteration uses may be poison.
  const missing = builder.and(builder.freeze(negated), bytes - 1);
  return builder.named('peel.count', builder.binary('lshr', missing, Math.log2(access.size ?? 1)));
}
