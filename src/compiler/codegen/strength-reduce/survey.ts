/** What one innermost loop addresses and counts. All is asked here, before anything is rewritten. */

import type { Evolution, Recurrence } from '../../analysis/induction';
import { lesser } from '../../analysis/induction/bounds';
import type { Loop } from '../../analysis/loops';
import { instructionsIn } from '../../ir/function';
import { intrinsicName } from '../../ir/intrinsics';
import { isScalable, type Type } from '../../ir/types';
import { asOpcode, type Instruction, type Value } from '../../ir/values';
import { Ending } from './ending';

export interface Access {
  readonly instruction: Instruction;
  /** Which operand the address is. */
  readonly operand: number;
  readonly type: Type;
  /** From the start of its stream. */
  readonly offset: bigint;
}

/** Accesses that stay a constant distance apart, such as the unrolled copies of `a[i]`. `start` is the lowest. */
export interface Stream extends Recurrence {
  readonly base: Value;
  readonly accesses: readonly Access[];
  /** Whether every trip that goes round again makes one of them, with no mask. */
  readonly isAlwaysUsed: boolean;
}

/** A value in the loop that moves in step with a header phi. */
export interface Follower extends Recurrence {
  readonly value: Instruction;
}

export interface Counter extends Follower {
  /** Whether it must stay even if the addresses, the exit test and the code after the loop do without it. */
  readonly isNeeded: boolean;
  /** Whether the exit test depends on it. */
  readonly isTested: boolean;
  /** Itself, and the sums, products and extensions that are made from it. */
  readonly followers: readonly Follower[];
}

export interface Survey {
  readonly loop: Loop;
  readonly streams: readonly Stream[];
  readonly counters: readonly Counter[];
  /** The comparison at the bottom, if it decides only whether to go round again. */
  readonly test: Instruction | undefined;
  /** Set if `test` may be replaced by another that says the same. */
  readonly ending: Ending | undefined;
}

/** Bounds the work on a loop that is so long that its counters hardly matter. */
const MAX_STREAMS = 32;

export function surveyLoop(loop: Loop, evolution: Evolution): Survey | undefined {
  const streams = findStreams(loop, evolution);
  if (streams.length === 0 || streams.length > MAX_STREAMS) return undefined;

  const [latch] = loop.latches;
  const { opcode, operands } = latch.terminator;
  const condition = opcode === 'br' && operands.length === 1 ? asOpcode(operands[0], 'icmp') : undefined;
  const exiting = loop.exitingBlocks();
  const test =
    condition?.hasOneUse && loop.contains(condition.block) && exiting.includes(latch) ? condition : undefined;
  const ending = test && exiting.length === 1 ? Ending.of(test, loop, evolution) : undefined;

  const addresses = new Map(streams.flatMap(({ accesses }) => accesses.map((one) => [one.instruction, one.operand])));
  const bits = evolution.layout.pointerBits();
  const counters = loop.header.phis().flatMap((phi): Counter[] => {
    const recurrence = evolution.recurrenceOf(phi, loop);
    if (!recurrence || evolution.bitsOf(phi) > bits) return [];
    const followers: Follower[] = [{ value: phi, start: recurrence.start, step: recurrence.step }];
    const seen = new Set([phi]);
    let isNeeded = false;
    let isTested = false;
    for (const { value } of followers) {
      for (const { user, index } of value.uses()) {
        if (seen.has(user) || addresses.get(user) === index) continue;
        isTested ||= user === test;
        if (user === test || !loop.contains(user.block)) {
          isNeeded ||= !ending || (user !== test && value.type.kind !== 'int');
          continue;
        }
        const own =
          user.opcode === 'phi' || evolution.bitsOf(user) > bits ? undefined : evolution.recurrenceOf(user, loop);
        if (own) followers.push({ value: user, start: own.start, step: own.step });
        if (own) seen.add(user);
        else isNeeded = true;
      }
    }
    return [{ isNeeded, isTested, followers, ...followers[0] }];
  });
  return { loop, streams, counters, test, ending };
}

function addressOperand(instruction: Instruction): number | undefined {
  const name = intrinsicName(instruction) ?? instruction.opcode;
  if (name === 'load' || name === 'masked.load') return 0;
  return name === 'store' || name === 'masked.store' ? 1 : undefined;
}

/** A loop over scalable vectors has none: its predicate needs the index, which its accesses can scale. */
function findStreams(loop: Loop, evolution: Evolution): Stream[] {
  const bits = evolution.layout.pointerBits();
  const streams = new Map<string, Omit<Stream, 'isAlwaysUsed'> & { accesses: Access[] }>();
  for (const instruction of instructionsIn(loop.blocks)) {
    const operand = addressOperand(instruction);
    if (operand === undefined) continue;
    const { type } = operand === 0 ? instruction : instruction.operands[0];
    if (isScalable(type)) return [];
    const pointer = instruction.operands[operand];
    const recurrence = evolution.bitsOf(pointer) === bits ? evolution.recurrenceOf(pointer, loop) : undefined;
    const base = evolution.baseOf(pointer, loop.header);
    if (!recurrence || !evolution.invarianceIn(loop).isInvariant(base)) continue;
    const [start, step] = [recurrence.start.modulo(bits), recurrence.step.modulo(bits)];
    if (step.constant === 0n) continue;

    const key = `${start.minus(start.offset).key} ${step.key}`;
    const stream = streams.get(key) ?? { base, start: start.minus(start.offset), step, accesses: [] };
    streams.set(key, stream);
    stream.accesses.push({ instruction, operand, type, offset: start.offset });
  }
  return [...streams.values()].map(({ base, start, step, accesses }) => {
    const lowest = accesses.map(({ offset }) => offset).reduce(lesser);
    return {
      base,
      start: start.plus(lowest),
      step,
      isAlwaysUsed: accesses.some(
        ({ instruction }) =>
          instruction.opcode !== 'call' && evolution.dominators.dominates(instruction.block, loop.latches[0]),
      ),
      accesses: accesses.map(({ instruction, operand, type, offset }) => ({
        instruction,
        operand,
        type,
        offset: offset - lowest,
      })),
    };
  });
}
