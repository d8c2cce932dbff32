/** Two versions of a loop, and a test before them that chooses. */
import {
  type Access,
  type AddressRange,
  addressRange,
  buildOverlapTest,
  buildWrapTest,
} from '../../analysis/dependence';
import { type Evolution, Expander } from '../../analysis/induction';
import { setHints, settled } from '../../analysis/loop-hints';
import type { Loop } from '../../analysis/loops';
import { Builder } from '../../ir/builder';
import { splitBlock, splitEdge } from '../../ir/edges';
import type { Block } from '../../ir/function';
import type { Instruction, Value } from '../../ir/values';
import { foldInstruction } from '../simplify';
import { cloneLoop } from './clone-loop';
import { derivedName, establishForm, type LoopForm } from './form';

/** Builds an `i1` that is true if the loop may be transformed. */
export type Guard = (expander: Expander) => Value;

export interface Versioned extends LoopForm {
  /** The older blocks that the test has changed. */
  readonly changed: readonly Block[];
}

const MAX_PAIRS = 12;

/** Leaves only the phis in `exit`, so that a copy of the loop can have a copy of them. Gives the block where the two meet. */
function splitAfterPhis(exit: Block): Block {
  const rest = splitBlock(exit.insertionPoint as Instruction, derivedName(exit, 'joined'));
  for (const phi of exit.phis()) {
    const joined = Builder.atEnd(rest, phi.origin).phi(phi.type, phi.name);
    phi.replaceAllUsesWith(joined);
    joined.addIncoming(phi, exit);
  }
  return rest;
}

/** The loop itself runs if `guard` holds. Otherwise a copy does, which later passes leave as it is. */
export function versionLoop(loop: Loop, evolution: Evolution, at: Instruction, guard: Guard): Versioned {
  const hints = settled(loop);
  const form = establishForm(loop);
  const { preheader: test, header, blocks, exits } = form;
  const holds = guard(Expander.before(loop, evolution, Builder.atEnd(test, at.origin).folding(foldInstruction)));
  const preheader = splitEdge(test, header, derivedName(header, 'unchecked'));
  const joins = exits.map(splitAfterPhis);
  const whole = { ...form, preheader, blocks: blocks.concat(exits), exits: joins };
  const copy = cloneLoop(whole, 'checked', blocks[blocks.length - 1].next);
  setHints(copy.latch.terminator, hints);
  test.terminator.erase();
  Builder.atEnd(test, at.origin).branch(holds, preheader, copy.preheader);
  return { ...form, preheader, changed: [test, ...exits] };
}

/** That the two accesses of each pair never touch the same byte. Undefined if that cannot be tested, or never holds. */
export function overlapGuard(
  pairs: readonly (readonly Access[])[],
  loop: Loop,
  evolution: Evolution,
): Guard | undefined {
  const tests = new Map<string, AddressRange[]>();
  for (const [first, second] of pairs) {
    const ranges = [first, second].flatMap((access) => addressRange(access, loop, evolution) ?? []);
    if (ranges.length < 2 || first.base === second.base || first.pointer.type !== second.pointer.type) return undefined;
    tests.set(
      ranges
        .map(({ low, high }) => `${low.key}..${high.key}`)
        .sort()
        .join(),
      ranges,
    );
  }
  if (tests.size === 0 || tests.size > MAX_PAIRS) return undefined;
  const mayStopShort = pairs
    .flat()
    .some(({ instruction }) => !evolution.invarianceIn(loop).isCertainToRun(instruction));
  return (expander) => {
    const { builder } = expander;
    const failures = [...tests.values()].flatMap(([a, b]) => [
      buildOverlapTest(a, b, expander),
      ...(mayStopShort ? [a, b].map((range) => buildWrapTest(range, expander)) : []),
    ]);
    // An address that no iteration uses may be poison.
    return builder.named(
      'apart',
      builder.not(failures.map((failure) => builder.freeze(failure)).reduce((a, b) => builder.or(a, b))),
    );
  };
}
