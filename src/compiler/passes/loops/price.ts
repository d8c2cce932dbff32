/** Prices one trip of an innermost loop as it stands. */
import { accessedPointer } from '../../analysis/aliasing';
import type { Evolution } from '../../analysis/induction';
import type { Loop } from '../../analysis/loops';
import { isConstant } from '../../ir/constants';
import { isSimpleAccess } from '../../ir/effects';
import type { Instruction, Value } from '../../ir/values';
import type { Capabilities, Price } from '../capabilities';

/**
 * Every side of a branch counts, and no chain runs through a join. `standIn` may give, for an instruction, an earlier
 * value to use in its place. The loop must have one latch.
 */
export function priceLoop(
  loop: Loop,
  evolution: Evolution,
  target: Capabilities,
  standIn?: (instruction: Instruction) => Value | undefined,
): Price | undefined {
  const [latch] = loop.latches;
  const isAffine = (value: Value) => evolution.recurrenceOf(value, loop) !== undefined;
  return target.price((sample) => {
    const copies = new Map<Value, Value>();
    const copyOf = (value: Value): Value => {
      if (value.kind === 'function' || (isConstant(value) && value.type.kind !== 'pointer')) return value;
      const copy = copies.get(value) ?? sample.invariant(value.type);
      copies.set(value, copy);
      return copy;
    };
    // A price includes a counter already.
    const phis = loop.header.phis().filter((phi) => !isAffine(phi));
    const carried = new Map(phis.map((phi) => [phi, sample.carried(phi.type)]));

    for (const instruction of loop.blocks.flatMap((block) => block.instructions())) {
      const { opcode, operands, type, block } = instruction;
      const other = standIn?.(instruction);
      if (other) copies.set(instruction, copyOf(other));
      else if (opcode === 'phi') {
        if (block !== loop.header) for (const operand of operands) sample.keep(copyOf(operand));
        copies.set(instruction, carried.get(instruction)?.value ?? sample.varying(type));
      } else if (instruction === block.terminator) {
        if (block !== latch && operands.length > 0) sample.keep(copyOf(operands[0]));
      } else {
        // Strength reduction will make such an address free.
        const pointer = isSimpleAccess(instruction) ? accessedPointer(instruction) : undefined;
        const own = operands.map((each) =>
          each === pointer && isAffine(each) ? sample.varying(each.type) : copyOf(each),
        );
        copies.set(instruction, sample.builder.insert(instruction.copy(own)));
        // What only a replaced instruction used is still needed to decide on it.
        if (instruction.hasUser((user) => standIn?.(user) !== undefined)) sample.keep(copyOf(instruction));
      }
    }
    for (const [phi, { close }] of carried) close(copyOf(phi.incomingFrom(latch)));
  });
}
