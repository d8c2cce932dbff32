/**
 * Recognises a branch on a loaded value that decides where the loop loads next, and when it ends:
 *
 *   if (a[mid] < key) low = mid + 1; else high = mid - 1;        i += text[i] < 0x80 ? 1 : 2;
 *
 * As selects, each load would wait for the one before. Behind a branch the processor loads ahead, which is three times
 * as fast where the data has a pattern or is out of the cache, and half as fast at worst. LLVM branches here too.
 * A search whose length is counted apart from its data is the form that people choose to get conditional moves.
 */
import type { Loop } from '../../analysis/loops';
import type { Instruction, Value } from '../../ir/values';

const MAX_SLICE = 40;

/** `value` and what one trip computes it from, as far back as the header's phis and loads. */
function sliceOf(value: Value, loop: Loop): Set<Value> {
  const slice = new Set([value]);
  for (const member of slice) {
    if (member.kind !== 'instruction' || member.opcode === 'load' || slice.size > MAX_SLICE) continue;
    const isCarried = member.opcode === 'phi' && member.parent === loop.header;
    if (!isCarried && member.parent && loop.contains(member.parent))
      for (const operand of member.operands) slice.add(operand);
  }
  return slice;
}

/** `chosen` are the phis that would become selects. `loop` is innermost. */
export function steersLoads(
  { operands: [condition] }: Instruction,
  chosen: readonly Instruction[],
  loop: Loop,
): boolean {
  const meets = (value: Value, others: readonly Value[]) => {
    const slice = sliceOf(value, loop);
    return others.some((other) => slice.has(other));
  };
  const addresses = [...sliceOf(condition, loop)].flatMap((value) =>
    value.kind === 'instruction' && value.opcode === 'load' ? value.operands[0] : [],
  );
  if (addresses.length === 0 || loop.header.isErased) return false;
  const places = loop.header
    .phis()
    .filter((phi) => addresses.some((address) => meets(address, [phi])))
    .filter((phi) => chosen.includes(phi) || phi.operands.some((next) => meets(next, chosen)));
  if (places.length === 0) return false;
  return loop.blocks.some((block) => {
    const [test] = !block.isErased && loop.canLeaveFrom(block) ? block.terminator.operands : [];
    return test !== undefined && meets(test, [...places, ...chosen]);
  });
}
