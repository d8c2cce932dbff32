/**
 * Recognises the step of a search by halves: `if (a[mid] < key) low = mid + 1; else high = mid - 1;`,
 * or of a walk down a heap: `if (a[child] < a[child - 1]) child--;`.
 *
 * As selects, each load would wait for the one before. Behind a branch the processor loads ahead, which is three times
 * as fast where the keys repeat or the array is out of the cache, and half as fast at worst. LLVM branches here too.
 */
import { asOpcode, type Instruction, type Value } from '../../ir/values';
import type { Sweep } from './sweep';

const MAX_SLICE = 24;

/** `value` and the instructions that it is computed from, as far back as phis and loads. */
function sliceOf(value: Value): Set<Value> {
  const slice = new Set([value]);
  for (const member of slice) {
    if (member.kind !== 'instruction' || member.opcode === 'phi' || member.opcode === 'load') continue;
    if (slice.size < MAX_SLICE) for (const operand of member.operands) slice.add(operand);
  }
  return slice;
}

/** `chosen` are the phis that would become selects. */
export function isHalvingStep(
  { operands: [condition] }: Instruction,
  chosen: readonly Instruction[],
  sweep: Sweep,
): boolean {
  if (condition.kind !== 'instruction' || !/[lg][te]$/.test(condition.predicate ?? '')) return false;
  const takesChosen = (phi: Value, depth: number): boolean =>
    chosen.includes(phi as Instruction) ||
    (depth > 0 && !!asOpcode(phi, 'phi')?.operands.some((incoming) => takesChosen(incoming, depth - 1)));
  // One bound against a key is the form that people choose to get a conditional move.
  const comparesElements = condition.operands.every(
    (operand) => asOpcode(operand, 'load')?.parent === condition.parent,
  );
  return condition.operands.some((operand) => {
    const address = asOpcode(operand, 'load')?.operands[0];
    const bounds = [...(address ? sliceOf(address) : [])].filter((value) => {
      const phi = asOpcode(value, 'phi');
      return phi && sweep.isLoopHeader(phi.block) && takesChosen(phi, 3);
    });
    // A search for the least element also loads by what it has chosen, but chooses among values that owe it nothing.
    const isNarrowed = (value: Value) => !bounds.includes(value) && bounds.some((bound) => sliceOf(value).has(bound));
    return bounds.length > (comparesElements ? 0 : 1) && chosen.some((phi) => phi.operands.some(isNarrowed));
  });
}
