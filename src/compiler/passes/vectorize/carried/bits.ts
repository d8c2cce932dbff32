/** One bit for each iteration, as in `bits |= (a[i] < 0) << i`: a vector's bits are those of its mask. */
import { unsignedRange } from '../../../analysis/known-bits';
import { mention } from '../../../ir/printer';
import type { IntType } from '../../../ir/types';
import { asOpcode, type Instruction, type Value } from '../../../ir/values';
import { buildReversal } from '../widen/lanes';
import { bothMasks, buildMaskBits } from '../widen/masks';
import { maskOfBit } from './assignment';
import { combine, findReduction } from './chain';
import type { CarriedRecipe, CarriedValues } from './recipe';
import { maskOfStep } from './reduction';

export function matchPackedBits(phi: Instruction, values: CarriedValues): CarriedRecipe | undefined {
  const { control, evolution } = values;
  const reduction = findReduction(phi, values);
  const [step, other] = 'chain' in reduction ? (reduction.steps ?? []) : [];
  if (!('chain' in reduction) || !step || other || !['or', 'xor', 'add'].includes(step.update.opcode)) return undefined;
  let { term, guard } = step;
  const choice = guard ? undefined : asOpcode(term, 'select')?.operands;
  const isSkipped = (value: Value): boolean => value.kind === 'int' && value.bits === 0n;
  if (choice && (isSkipped(choice[1]) || isSkipped(choice[2]))) {
    guard = { condition: choice[0], holds: isSkipped(choice[2]) };
    term = choice[guard.holds ? 1 : 2];
  }
  const shift = asOpcode(asOpcode(term, 'trunc')?.operands[0] ?? term, 'shl');
  if (!shift || !control.has(shift) || unsignedRange(shift.operands[0]).max > 1n) return undefined;
  const [bit, amount] = shift.operands;
  const type = shift.type as IntType;
  const exact = evolution.exact(amount, false, control.header);
  const place = evolution.split(exact, control.loop);
  const direction = place?.step.constant;
  // A shift that is too far is poison, unless it is skipped.
  const isSafe =
    (!guard && !control.isConditional(step.update)) ||
    evolution.boundsAt(control.header).isAtMost(exact, BigInt(type.bits - 1));
  if (!place || (direction !== 1n && direction !== -1n) || !isSafe) return undefined;

  return {
    phis: [phi],
    name: 'packed bits',
    explanation: `${mention(phi)} gets the bits of a whole vector at once, from its mask.`,
    inputs: [reduction.next],
    partial: reduction.chain,
    laneTypes: [],
    widen(body) {
      const { frame, shape } = body;
      const carried = frame.carry(frame.initial(phi), phi.name);
      let packed = carried.value;
      return {
        update(copy) {
          const { builder } = copy;
          const runs = maskOfStep({ ...step, ...(guard && { guard }) }, copy);
          const mask = bothMasks(builder, runs, maskOfBit(bit, copy)) as Value;
          const bits = buildMaskBits(builder, direction > 0n ? mask : buildReversal(builder, mask));
          const lowest = copy.index * shape.lanes + (direction > 0n ? 0 : shape.lanes - 1);
          const moved = builder.mul(builder.add(builder.resize(frame.index(), type, false), lowest), direction);
          const shifted = builder.binary(
            'shl',
            builder.resize(bits, type, false),
            builder.add(moved, frame.expand(place.start, type)),
          );
          packed = combine(builder, reduction.kind, packed, builder.resize(shifted, phi.type, false));
          if (copy.isLast) carried.close(packed);
        },
        resume: () => [carried.final()],
      };
    },
  };
}
