/** Finds the cycle of a header phi that moves by the same invariant amount in every iteration. */
import type { DataLayout } from '../../ir/data-layout';
import { gepOffset } from '../../ir/gep';
import { Flag } from '../../ir/opcodes';
import type { Instruction, Value } from '../../ir/values';
import type { Loop } from '../loops';
import type { Invariance } from './invariance';

export interface LinearCycle {
  readonly start: Value;
  /** The step is `offset` plus each addend's value times its scale. */
  readonly offset: bigint;
  readonly addends: readonly { readonly value: Value; readonly scale: bigint }[];
  /** `nsw` and `nuw`, where every link of the cycle promises it. */
  readonly flags: number;
}

const MAX_LINKS = 32;

/** What a header phi starts as and becomes, if all entries agree and all back edges do. */
export function startAndNext(phi: Instruction, loop: Loop): { start: Value; next: Value } | undefined {
  let start: Value | undefined;
  let next: Value | undefined;
  for (let index = 0; index < phi.operands.length; index++) {
    const value = phi.operands[index];
    const isInside = loop.contains(phi.incoming[index]);
    if (value !== ((isInside ? next : start) ?? value)) return undefined;
    if (isInside) next = value;
    else start = value;
  }
  return start && next && { start, next };
}

/** The wrap flags that an instruction has or implies. For an address, `nuw` means that it adds signed offsets exactly. */
export function wrapFlags({ opcode, flags }: { opcode: string; flags: number }): number {
  if (opcode === 'or') return flags & Flag.disjoint ? Flag.nsw | Flag.nuw : 0;
  if (opcode === 'getelementptr') return flags & (Flag.inbounds | Flag.nusw) ? Flag.nuw : 0;
  return flags & (Flag.nsw | Flag.nuw);
}

export function findLinearCycle(
  phi: Instruction,
  loop: Loop,
  invariance: Invariance,
  layout: DataLayout,
): LinearCycle | undefined {
  const ends = startAndNext(phi, loop);
  if (!ends) return undefined;
  const addends: { value: Value; scale: bigint }[] = [];
  let offset = 0n;
  let flags = Flag.nsw | Flag.nuw;
  let link = ends.next;
  for (let length = 0; link !== phi; length++) {
    if (length === MAX_LINKS || link.kind !== 'instruction' || !loop.contains(link.block)) return undefined;
    const { opcode, operands } = link;
    let onward = operands[0];
    if (opcode === 'add' || opcode === 'sub' || (opcode === 'or' && link.has(Flag.disjoint))) {
      const isSwapped = opcode !== 'sub' && invariance.isInvariant(onward);
      addends.push({ value: operands[isSwapped ? 0 : 1], scale: opcode === 'sub' ? -1n : 1n });
      if (isSwapped) onward = operands[1];
      flags &= wrapFlags(link);
    } else if (opcode === 'getelementptr') {
      const gep = gepOffset(link, layout);
      if (gep.terms.some((term) => term.scalable)) return undefined;
      offset += gep.offset;
      for (const { index, stride } of gep.terms) addends.push({ value: index, scale: stride });
      flags &= wrapFlags(link);
    } else if (opcode === 'trunc' || opcode === 'sext' || opcode === 'zext') {
      // C widens a narrow counter, adds, and narrows it again.
      if (onward.type.kind !== 'int' || phi.type.kind !== 'int' || onward.type.bits < phi.type.bits) return undefined;
      flags = 0;
    } else if (opcode !== 'phi' || operands.length !== 1) return undefined;
    link = onward;
  }
  if (!addends.every(({ value }) => invariance.isInvariant(value))) return undefined;
  return { start: ends.start, offset, addends, flags };
}
