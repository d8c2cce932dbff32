/** A quick guess at which parts of a loop would vectorise on their own. The vectoriser has the last word. */

import { accessedType } from '../../analysis/aliasing';
import type { Access } from '../../analysis/dependence';
import type { Evolution } from '../../analysis/induction';
import { abs } from '../../analysis/induction/bounds';
import type { Loop } from '../../analysis/loops';
import { intrinsicName } from '../../ir/intrinsics';
import { Flag, isDivision } from '../../ir/opcodes';
import { mention } from '../../ir/printer';
import { isScalar } from '../../ir/types';
import type { Instruction } from '../../ir/values';
import type { Capabilities } from '../capabilities';
import { type Body, type Conflict, runsBackwards } from './partition';

export interface Part {
  readonly members: ReadonlySet<Instruction>;
  /** `serial` cannot be vectorised, and keeps the whole loop scalar. `doubtful` is not worth a loop of its own. */
  readonly prospect: 'vector' | 'doubtful' | 'serial';
  /** For a serial part. `reason` is a clause. */
  readonly blocker?: { readonly at: Instruction; readonly reason: string };
}

/** A dependence over at least this many iterations leaves room for a vector. */
const HARMLESS_DISTANCE = 4n;
const MAX_STRIDE = 4n;

export class Prospects {
  constructor(
    private readonly body: Body,
    private readonly loop: Loop,
    private readonly evolution: Evolution,
    private readonly target: Capabilities,
  ) {}

  /** Joins neighbours that gain nothing by being apart. */
  partsOf(components: readonly ReadonlySet<Instruction>[]): Part[] {
    const parts: Part[] = [];
    for (const component of components) {
      const part = this.judge(component);
      const previous = parts.at(-1);
      const joined = previous && this.judge(new Set([...previous.members, ...component]));
      const vectorParts = [previous, part].filter((one) => one?.prospect === 'vector').length;
      const isJoined = joined && (vectorParts === 0 || (vectorParts === 2 && joined.prospect === 'vector'));
      if (isJoined) parts[parts.length - 1] = joined;
      else parts.push(part);
    }
    return parts;
  }

  judge(members: ReadonlySet<Instruction>): Part {
    const blocker = this.blockerOf(members);
    if (blocker) return { members, prospect: 'serial', blocker };
    const accesses = this.body.accesses.filter(({ instruction }) => members.has(instruction));
    const isUseful = [...members].some((member) => member.opcode === 'store' || this.isUsedAfter(member));
    const isCheap =
      accesses.every((access) => this.isPlainAccess(access)) &&
      [...members].every(({ opcode, type }) => !isDivision(opcode) && opcode !== 'frem' && type.kind !== 'vector');
    return { members, prospect: isUseful && accesses.length > 0 && isCheap ? 'vector' : 'doubtful' };
  }

  private isUsedAfter(instruction: Instruction): boolean {
    return instruction.hasUser((user) => !this.loop.contains(user.block));
  }

  private isPlainAccess({ instruction, address, size = 0, isWrite }: Access): boolean {
    const step = address?.step.constant;
    const type = accessedType(instruction);
    if (step === undefined || !isScalar(type) || step === 0n || abs(step) > MAX_STRIDE * BigInt(size)) return false;
    const isAlways = this.evolution.dominators.dominates(instruction.block, this.loop.latches[0]);
    return isAlways || this.target.has(isWrite ? 'masked.store' : 'masked.load', type);
  }

  private blockerOf(members: ReadonlySet<Instruction>): Part['blocker'] {
    for (const conflict of this.body.conflicts) {
      const isOwn = members.has(conflict.first.instruction) && members.has(conflict.second.instruction);
      const reason = isOwn ? serialisingReason(conflict) : undefined;
      if (reason) return { at: (conflict.second.isWrite ? conflict.second : conflict.first).instruction, reason };
    }
    const phi = this.loop.header.phis().find((one) => members.has(one) && isSerialRecurrence(one, this.loop));
    return phi && { at: phi, reason: `each ${mention(phi)} is computed from the one before` };
  }
}

function serialisingReason(conflict: Conflict): string | undefined {
  const { first, second, dependence } = conflict;
  if (dependence.kind !== 'distance') {
    // With both addresses known, the vectoriser tests for overlap at run time.
    return first.address && second.address ? undefined : `iterations may meet anywhere in ${mention(first.base)}`;
  }
  const distance = dependence.most < 0n ? -dependence.most : 1n;
  if (!runsBackwards(conflict) || distance >= HARMLESS_DISTANCE) return undefined;
  const when = distance === 1n ? 'the one before' : `the one ${distance} before`;
  return `each iteration depends on ${when}, through ${mention(first.base)}`;
}

/** Whether the phi feeds itself, and not as a sum, product, bitwise mix, minimum or maximum that is used only at the end. */
function isSerialRecurrence(phi: Instruction, loop: Loop): boolean {
  const fed = new Set([phi]);
  let isCycle = false;
  for (const value of fed) {
    for (const user of value.users()) {
      isCycle ||= user === phi;
      if (loop.contains(user.block)) fed.add(user);
    }
  }
  const kinds = new Set([...fed].map(reductionKindOf));
  kinds.delete('choice');
  return isCycle && (kinds.size > 1 || kinds.has(undefined));
}

function reductionKindOf(instruction: Instruction): string | undefined {
  const name = intrinsicName(instruction) ?? instruction.opcode;
  if (/^(phi|select|[if]cmp|br|trunc|[sz]ext)$/.test(name)) return 'choice';
  if (/^(add|sub)$/.test(name)) return 'add';
  if (/^(mul|and|or|xor|[su]m(in|ax)|m(in|ax)(num|imum))$/.test(name)) return name;
  if (!instruction.has(Flag.reassoc)) return undefined;
  return /^(fadd|fsub|fmuladd)$/.test(name) ? 'fadd' : name === 'fmul' ? name : undefined;
}
