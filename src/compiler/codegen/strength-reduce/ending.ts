import type { Atom, Evolution, Expr, Recurrence } from '../../analysis/induction';
import type { Loop } from '../../analysis/loops';
import { exactLog2 } from '../../ir/arithmetic';
import type { Instruction } from '../../ir/values';

/** How far a counter goes to reach its bound, and in what steps. */
interface Journey {
  readonly distance: Expr;
  readonly stride: bigint;
}

/** The values that recurrences have in the last trip of a loop with one exit, at its bottom. */
export class Ending {
  private backEdges: Expr | undefined = undefined;

  private constructor(
    private readonly journey: Journey | undefined,
    private readonly loop: Loop,
    private readonly evolution: Evolution,
  ) {}

  static of(test: Instruction, loop: Loop, evolution: Evolution): Ending | undefined {
    const ending = new Ending(journeyOf(test, loop, evolution), loop, evolution);
    // A scaled counter wraps only in a loop that is too long ever to finish, unless a call cuts it short.
    const mayBeCutShort = evolution.invarianceIn(loop).interruption !== undefined;
    if (ending.journey && !mayBeCutShort) return ending;
    const { max } = evolution.tripCount(loop);
    const backEdges = backEdgesOf(loop, evolution);
    ending.backEdges = backEdges;
    return backEdges && (!mayBeCutShort || (max !== undefined && max <= 1n << 32n)) ? ending : undefined;
  }

  /** Counts the trips if the last value of something with this step needs it. Ask before anything is rewritten. */
  expect(step: Expr): void {
    if (!this.journey || !step.dividedExactly(this.journey.stride))
      this.backEdges ??= backEdgesOf(this.loop, this.evolution);
  }

  lastOf({ start, step }: Recurrence): Expr | undefined {
    const { journey, backEdges } = this;
    const distance = journey && step.dividedExactly(journey.stride)?.times(journey.distance);
    return distance ? start.plus(distance) : backEdges && start.plus(step.times(backEdges));
  }
}

/** A division of more than 64 bits would take a loop of its own, and the stage that writes those has already run. */
function backEdgesOf(loop: Loop, evolution: Evolution): Expr | undefined {
  const { backEdges } = evolution.tripCount(loop);
  const isWideDivision = (atom: Atom): boolean =>
    atom.kind === 'div' &&
    atom.format.bits > 64 &&
    (atom.format.signed || exactLog2(atom.operands[1].offset) === undefined);
  return backEdges?.some(isWideDivision) ? undefined : backEdges;
}

/** For a loop that runs until a counter equals a bound, which gives last values with no need to count trips. */
function journeyOf(
  { operands: [moving, bound], predicate }: Instruction,
  loop: Loop,
  evolution: Evolution,
): Journey | undefined {
  const leavesIfTrue = loop.latches[0].terminator.targets[0] !== loop.header;
  const isFixed = bound.kind === 'argument' || (bound.kind === 'instruction' && !loop.contains(bound.block));
  const isAddressSized = evolution.bitsOf(bound) === evolution.layout.pointerBits();
  if (!isFixed || !isAddressSized || predicate !== (leavesIfTrue ? 'eq' : 'ne')) return undefined;
  const counter = evolution.recurrenceOf(moving, loop);
  const stride = counter?.step.constant;
  return counter && stride ? { distance: evolution.opaque(bound, 'modular').minus(counter.start), stride } : undefined;
}
