/** What one innermost loop addresses and counts. All is asked here, before anything is rewritten. */

import type { Evolution, Expr, Recurrence } from '../../analysis/induction';
import { lesser } from '../../analysis/induction/bounds';
import type { Loop } from '../../analysis/loops';
import { instructionsIn } from '../../ir/function';
import { intrinsicName } from '../../ir/intrinsics';
import { flatMap } from '../../ir/lists';
import { isScalable, type Type } from '../../ir/types';
import { asOpcode, type Instruction, type Value } from '../../ir/values';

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
  /** The value of a recurrence in the last trip. Set if `test` may be replaced by another that says the same. */
  readonly lastOf: ((recurrence: Recurrence) => Expr) | undefined;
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
  const { backEdges: count, max } = evolution.tripCount(loop);
  // A scaled counter wraps only in a loop that is too long ever to finish, unless a call cuts it short.
  const cannotWrap = (max !== undefined && max <= 1n << 32n) || !evolution.invarianceIn(loop).interruption;
  const backEdges = test && exiting.length === 1 && cannotWrap ? count : undefined;

  const addresses = new Map(flatMap(streams, ({ accesses }) => accesses.map((one) => [one.instruction, one.operand])));
  const counters = flatMap(loop.header.phis(), (phi): Counter[] => {
    const recurrence = evolution.recurrenceOf(phi, loop);
    if (!recurrence || evolution.bitsOf(phi) > 64) return [];
    const followers: Follower[] = [{ value: phi, start: recurrence.start, step: recurrence.step }];
    const seen = new Set([phi]);
    let isNeeded = false;
    let isTested = false;
    for (const { value } of followers) {
      for (const { user, index } of value.uses()) {
        if (seen.has(user) || addresses.get(user) === index) continue;
        isTested ||= user === test;
        if (user === test || !loop.contains(user.block)) {
          isNeeded ||= !backEdges || (user !== test && value.type.kind !== 'int');
          continue;
        }
        const own = user.opcode === 'phi' ? undefined : evolution.recurrenceOf(user, loop);
        if (own) followers.push({ value: user, start: own.start, step: own.step });
        if (own) seen.add(user);
        else isNeeded = true;
      }
    }
    return [{ isNeeded, isTested, followers, ...followers[0] }];
  });
  return { loop, streams, counters, test, lastOf: test && backEdges && lastValues(test, backEdges, loop, evolution) };
}

/** Where the loop runs until a counter equals a bound, that bound gives last values with no need to count trips. */
function lastValues(test: Instruction, backEdges: Expr, loop: Loop, evolution: Evolution): Survey['lastOf'] {
  const [moving, bound] = test.operands;
  const leavesIfTrue = loop.latches[0].terminator.targets[0] !== loop.header;
  const isFixed = bound.kind === 'argument' || (bound.kind === 'instruction' && !loop.contains(bound.block));
  const endsAtBound = isFixed && evolution.bitsOf(bound) === 64 && test.predicate === (leavesIfTrue ? 'eq' : 'ne');
  const counter = endsAtBound ? evolution.recurrenceOf(moving, loop) : undefined;
  const stride = counter?.step.constant;
  return ({ start, step }) => {
    const ratio = stride ? step.dividedExactly(stride) : undefined;
    const distance = counter && ratio?.times(evolution.opaque(bound, 'modular').minus(counter.start));
    return start.plus(distance ?? step.times(backEdges));
  };
}

function addressOperand(instruction: Instruction): number | undefined {
  const name = intrinsicName(instruction) ?? instruction.opcode;
  if (name === 'load' || name === 'masked.load') return 0;
  return name === 'store' || name === 'masked.store' ? 1 : undefined;
}

/** A loop over scalable vectors has none: its predicate needs the index, which its accesses can scale. */
function findStreams(loop: Loop, evolution: Evolution): Stream[] {
  const streams = new Map<string, Stream & { accesses: Access[] }>();
  for (const instruction of instructionsIn(loop.blocks)) {
    const operand = addressOperand(instruction);
    if (operand === undefined) continue;
    const { type } = operand === 0 ? instruction : instruction.operands[0];
    if (isScalable(type)) return [];
    const pointer = instruction.operands[operand];
    const recurrence = evolution.bitsOf(pointer) === 64 ? evolution.recurrenceOf(pointer, loop) : undefined;
    const base = evolution.baseOf(pointer, loop.header);
    if (!recurrence || !evolution.invarianceIn(loop).isInvariant(base)) continue;
    const [start, step] = [recurrence.start.modulo(64), recurrence.step.modulo(64)];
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
      accesses: accesses.map(({ instruction, operand, type, offset }) => ({
        instruction,
        operand,
        type,
        offset: offset - lowest,
      })),
    };
  });
}
