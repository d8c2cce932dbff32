/** Finds the selects with which a loop keeps the best of its elements so far. */
import type { Loop } from '../../analysis/loops';
import type { Instruction, Value } from '../../ir/values';

export interface RunningRecord {
  /** Of a candidate with the best so far. */
  readonly compare: Instruction;
  /** All on `compare`, in the latch. Each gives a header phi its next value, and nothing in the latch reads one. */
  readonly selects: readonly Instruction[];
  /** The operand that is the phi: the same in each. */
  readonly keptOperand: 1 | 2;
}

const RELATION = /[lg][te]$/;

/** The values of one trip that are computed from `phis`, and those themselves. */
function dependants(loop: Loop, phis: readonly Value[]): Set<Value> {
  const found = new Set(phis);
  for (const instruction of loop.blocks.flatMap((block) => block.instructions())) {
    const isCarried = instruction.opcode === 'phi' && instruction.block === loop.header;
    if (!isCarried && instruction.operands.some((operand) => found.has(operand))) found.add(instruction);
  }
  return found;
}

function keepsRecord(compare: Instruction, selects: readonly Instruction[], keptOperand: 1 | 2, loop: Loop): boolean {
  const fromBest = dependants(
    loop,
    selects.map(({ operands }) => operands[keptOperand]),
  );
  const [best, candidate] = fromBest.has(compare.operands[0]) ? compare.operands : compare.operands.toReversed();
  // A search by halves also compares with what it carries, but goes either way as often.
  const isFresh = (value: Value) => !fromBest.has(value);
  if (isFresh(best) || !isFresh(candidate) || !selects.every(({ operands }) => isFresh(operands[3 - keptOperand])))
    return false;
  const keepsCandidate = selects.some(
    ({ operands }) => operands[keptOperand] === best && operands[3 - keptOperand] === candidate,
  );
  const isLoad = (value: Value) => value.kind === 'instruction' && value.opcode === 'load';
  return keepsCandidate || (isLoad(best) && isLoad(candidate));
}

export function findRecord(loop: Loop): RunningRecord | undefined {
  const [latch, other] = loop.latches;
  if (other) return undefined;
  const updates = loop.header.phis().flatMap((phi) => {
    const next = phi.incomingFrom(latch);
    if (next.kind !== 'instruction' || next.opcode !== 'select' || next.block !== latch) return [];
    const isReadAtOnce = next.hasUser((user) => user.block === latch && user.opcode !== 'phi');
    return isReadAtOnce || next.type.kind === 'vector' ? [] : { phi, next };
  });
  for (const keptOperand of [1, 2] as const) {
    const keeping = updates.flatMap(({ phi, next }) => (next.operands[keptOperand] === phi ? next : []));
    for (const compare of new Set(keeping.map(({ operands }) => operands[0]))) {
      if (compare.kind !== 'instruction' || !RELATION.test(compare.predicate ?? '')) continue;
      const selects = keeping.filter(({ operands }) => operands[0] === compare);
      if (keepsRecord(compare, selects, keptOperand, loop)) return { compare, selects, keptOperand };
    }
  }
  return undefined;
}
