/** Alignment peeling: scalar iterations that run first, so that the vector loop's accesses are aligned. */

import type { Access } from '../../../analysis/dependence';
import type { Evolution } from '../../../analysis/induction';
import { findAttribute } from '../../../ir/attributes';
import type { Builder } from '../../../ir/builder';
import { intConstant } from '../../../ir/constants';
import { Flag } from '../../../ir/opcodes';
import { i64 } from '../../../ir/types';
import type { Value } from '../../../ir/values';
import { cloneLoop } from '../../loops';
import type { LoopFacts } from '../analyse';
import { joinProgress, markVectorised, type Progress, type Surroundings } from './surroundings';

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

/** Runs a copy of the scalar loop from the end of `builder`'s block. The loop has more than `peeling.most` iterations. */
export function buildPeelLoop(
  s: Surroundings,
  peeling: Peeling,
  builder: Builder,
): { next: Builder; progress: Progress } {
  const { form, start } = s;
  const count = peeling.kind === 'static' ? intConstant(i64, peeling.most) : buildCount(s, peeling, builder);
  const copy = cloneLoop(form, 'peel', form.header);
  const next = s.addBlock('peel.done');
  for (const phi of form.exits[0].phis()) phi.removeIncoming(copy.latch);
  copy.latch.terminator.erase();

  const counter = s.builderIn(copy.header).phi(i64, 'peeled');
  const latch = s.builderIn(copy.latch);
  const counted = latch.named('peeled.next', latch.add(counter, 1, Flag.nuw));
  counter.addIncoming(intConstant(i64, 0), copy.preheader);
  counter.addIncoming(counted, copy.latch);
  markVectorised(latch.branch(latch.icmp('eq', counted, count), next.block, copy.header));
  builder.branch(builder.icmp('eq', count, 0), next.block, copy.preheader);

  const phis = new Map(s.carried.map((phi) => [phi, copy.map.value(phi.incomingFrom(form.latch))]));
  const ways = [
    { ...start, index: count, block: builder.block },
    { index: count, phis, block: copy.latch },
  ];
  return { next, progress: joinProgress(next, ways) };
}

function buildCount(s: Surroundings, { access, bytes }: Peeling & { kind: 'run-time' }, builder: Builder): Value {
  const negated = access.address ? s.expander.int(access.address.start.times(-1n), i64) : intConstant(i64, 0);
  // An address that no iteration uses may be poison.
  const missing = builder.and(builder.freeze(negated), bytes - 1);
  return builder.named('peel.count', builder.binary('lshr', missing, Math.log2(access.size ?? 1)));
}
