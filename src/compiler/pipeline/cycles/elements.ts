/** Reads from optimised IR how much of the written loop one trip does. */

import { Expr, evolutionOf } from '../../analysis/induction';
import { abreastIn, hintsOf } from '../../analysis/loop-hints';
import type { Loop } from '../../analysis/loops';
import { gcd } from '../../analysis/nest/constraints';
import { intrinsicName } from '../../ir/intrinsics';
import { isScalable, laneCount } from '../../ir/types';
import type { Instruction } from '../../ir/values';
import { anchorOf } from '../../passes/loops';
import { MASKED_TAIL } from '../../passes/vectorize/skeleton/traditional';

export interface LoopShape {
  /** Of its back edge. */
  readonly lines: readonly number[];
  /** Where its loads and stores came from. */
  readonly accesses: ReadonlySet<string>;
  /** The most that any of its values has, or 1. */
  readonly lanes: number;
  /** Whether a vectoriser, ours or LLVM's, made it or left it over. */
  readonly wasVectorised: boolean;
  /** Whether it finishes, under a mask, what a loop of as many lanes has left. */
  readonly isMaskedTail: boolean;
  /** The least step of its integer counters. */
  readonly step: number | undefined;
  /** How many times its body was repeated. */
  readonly copies: number;
  /** How many iterations of outer loops it does side by side. */
  readonly abreast: number;
  /** In one run, if that is a constant. */
  readonly trips: number | undefined;
}

const isAccess = ({ opcode }: Instruction): boolean => opcode === 'load' || opcode === 'store';
const placeOf = ({ opcode, origin }: Instruction): string => `${opcode} ${origin.irLine ?? origin.lines}`;

function leastStep(loop: Loop, vscale: number): number | undefined {
  const evolution = evolutionOf(loop.header.parent);
  const steps = loop.header.phis().flatMap((phi) => {
    const step = phi.type.kind === 'int' ? evolution.recurrenceOf(phi, loop)?.step : undefined;
    const known = step?.substitute((atom) =>
      atom.kind === 'value' && intrinsicName(atom.value) === 'vscale' ? Expr.of(BigInt(vscale)) : undefined,
    ).constant;
    return known ? Math.abs(Number(known)) : [];
  });
  return steps.length > 0 ? Math.min(...steps) : undefined;
}

/** Copies of an instruction share its origin. Some may have been merged or dropped, so the greatest count decides. */
function copiesAmong(instructions: readonly Instruction[], step: number | undefined): number {
  const accesses = instructions.filter(isAccess);
  const counts = new Map<string, number>();
  for (const place of (accesses.length > 0 ? accesses : instructions).map(placeOf))
    counts.set(place, (counts.get(place) ?? 0) + 1);
  const most = [...counts.values()].reduce((a, b) => Math.max(a, b), 1);
  // An inner loop that was unrolled completely leaves copies too, but not a longer step.
  return gcd(most, step ?? most);
}

export function shapeOf(loop: Loop, vscale: number): LoopShape {
  const instructions = loop.blocks.flatMap((block) => block.instructions());
  const lanes = instructions.reduce((most, { opcode, type, operands }) => {
    const own = opcode === 'store' ? operands[0].type : type;
    return Math.max(most, laneCount(own) * (isScalable(own) ? vscale : 1));
  }, 1);
  const step = leastStep(loop, vscale);
  const { constant } = evolutionOf(loop.header.parent).tripCount(loop);
  return {
    lines: anchorOf(loop).origin.lines,
    accesses: new Set(instructions.filter(isAccess).map(placeOf)),
    lanes,
    wasVectorised: Boolean(hintsOf(loop).get('isvectorized')),
    isMaskedTail: loop.header.name.startsWith(MASKED_TAIL),
    step,
    abreast: abreastIn(hintsOf(loop)),
    copies: copiesAmong(instructions, step),
    trips: constant === undefined ? undefined : Number(constant),
  };
}

/** A loop that was written on vectors counts lanes. One whose statements were packed still does one iteration. */
export function elementsOf(
  { lanes, wasVectorised, step, copies, abreast }: LoopShape,
  isWrittenOnVectors: boolean,
): number {
  if (wasVectorised && lanes > 1) return abreast * (step ?? (abreast > 1 ? 1 : lanes));
  if (!isWrittenOnVectors) return abreast * copies;
  return step && step > copies ? step : lanes * copies;
}
