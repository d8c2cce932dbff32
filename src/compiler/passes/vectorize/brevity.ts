/** Guesses which of the loops that leave on their data will seldom run long enough for vectors to pay. */

import { isConstant } from '../../ir/constants';
import type { Block } from '../../ir/function';
import type { Value } from '../../ir/values';
import type { LoopFacts } from './analyse';

const MOST_TESTED_EXITS = 4;
/** A larger loop is a parser, a formatter or an interpreter, whose inner loops take a few characters at a time. */
const MOST_BLOCKS_AROUND_SEARCH = 48;
/** A search makes its first trips as it is written, and then needs a few vectors to earn its set-up back. */
const FEWEST_TRIPS_OF_SEARCH = 32;

function comparesOrder({ terminator }: Block): boolean {
  const [test] = terminator.operands;
  return test?.kind === 'instruction' && /[lg][te]$/.test(test.predicate ?? '') && !test.operands.some(isConstant);
}

/** Whether the loop goes on from where it last stopped. */
function resumes({ control: { loop }, inductions }: LoopFacts): boolean {
  const isOwn = (value: Value, depth: number): boolean =>
    value.kind === 'instruction' &&
    (loop.contains(value.block) ||
      (depth > 0 && value.opcode !== 'load' && value.operands.some((each) => isOwn(each, depth - 1))));
  // Only a cycle through the loop around leads from a start back into this loop.
  return loop.header
    .phis()
    .some(
      (phi) =>
        inductions.has(phi) && phi.incoming.some((from) => !loop.contains(from) && isOwn(phi.incomingFrom(from), 4)),
    );
}

/** The start of a sentence. */
export function whyBrief(facts: LoopFacts): string | undefined {
  const { tested } = facts.exits;
  if (tested.length === 0) return undefined;
  if (tested.length > MOST_TESTED_EXITS) return `The loop can leave in ${tested.length} places`;
  if (facts.maxTrips < FEWEST_TRIPS_OF_SEARCH)
    return `The loop can leave early, and runs at most ${facts.maxTrips} times`;
  for (let outer = facts.control.loop.parent; outer; outer = outer.parent) {
    if (outer.blocks.length > MOST_BLOCKS_AROUND_SEARCH)
      return `The loop can leave early, and is one step in a loop of ${outer.blocks.length} blocks`;
  }
  const { parent } = facts.control.loop;
  const isOrdered = tested.some(comparesOrder);
  // As in a partition or a tokeniser.
  if (parent && (isOrdered || parent.children.length > 1) && resumes(facts))
    return `The loop goes on from where it last stopped, ${isOrdered ? 'to the next element beyond a pivot' : 'and takes turns with another'}`;
  if (!parent || !isOrdered) return undefined;
  return facts.streams.some(({ isWrite, kind }) => isWrite && kind === 'backward')
    ? 'The loop moves elements up to insert one, as a sort does in short runs'
    : undefined;
}
