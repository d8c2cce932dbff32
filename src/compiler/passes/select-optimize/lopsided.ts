/** Finds selects that nearly always go one way: those that keep the best element so far, or take a place round a ring. */

import type { Loop } from '../../analysis/loops';
import { i1 } from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';
import { asOpcode } from '../../ir/values';

export interface LopsidedChoice {
  /** Of a candidate with the best so far. */
  readonly compare: Instruction;
  /** All on `compare`, in the order of one block, and nothing between them reads one. */
  readonly selects: readonly Instruction[];
  /** The operand that is usually chosen: the same in each. */
  readonly keptOperand: 1 | 2;
  /** Whether the rare way comes round so regularly that the processor predicts it too. */
  readonly isPeriodic?: boolean;
}

const RELATION = /[lg][te]$/;

/** A record with several keys has a compare for each. */
function relationsIn(condition: Value, depth = 3): Instruction[] {
  if (condition.kind !== 'instruction' || condition.type !== i1) return [];
  if (RELATION.test(condition.predicate ?? '')) return [condition];
  return condition.opcode === 'select' && depth > 0
    ? condition.operands.flatMap((part) => relationsIn(part, depth - 1))
    : [];
}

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
  const sides = compare.operands.map((side) => asOpcode(side, 'freeze')?.operands[0] ?? side);
  const [best, candidate] = fromBest.has(sides[0]) ? sides : sides.toReversed();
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

function findRecord(loop: Loop): LopsidedChoice | undefined {
  const [latch] = loop.latches;
  const updates = loop.header.phis().flatMap((phi) => {
    const next = phi.incomingFrom(latch);
    if (next.kind !== 'instruction' || next.opcode !== 'select' || next.block !== latch) return [];
    const isReadAtOnce = next.hasUser((user) => user.block === latch && user.opcode !== 'phi');
    return isReadAtOnce || next.type.kind === 'vector' ? [] : { phi, next };
  });
  for (const keptOperand of [1, 2] as const) {
    const keeping = updates.flatMap(({ phi, next }) => (next.operands[keptOperand] === phi ? next : []));
    for (const compare of new Set(keeping.map(({ operands }) => operands[0]))) {
      if (compare.kind !== 'instruction') continue;
      const selects = keeping.filter(({ operands }) => operands[0] === compare);
      const inOrder = selects.toSorted((a, b) => (a.precedes(b) ? -1 : 1));
      if (relationsIn(compare).some((relation) => keepsRecord(relation, selects, keptOperand, loop)))
        return { compare, selects: [...new Set(inOrder)], keptOperand };
    }
  }
  return undefined;
}

/** `i = i + 1 == n ? 0 : i + 1`. A place that moves at every trip is seldom at the end. */
function findWrap(loop: Loop): LopsidedChoice | undefined {
  const [latch] = loop.latches;
  for (const phi of loop.header.phis()) {
    const next = asOpcode(phi.incomingFrom(latch), 'select');
    const compare = next && asOpcode(next.operands[0], 'icmp');
    if (!next || !compare || next.type.kind === 'vector' || !loop.contains(next.block)) continue;
    const isStep = (value: Value) => {
      const step = asOpcode(value, 'add') ?? asOpcode(value, 'getelementptr');
      return step?.operands[0] === phi && step.operands.slice(1).every((size) => size.kind === 'int');
    };
    const keptOperand = compare.predicate === 'eq' ? 2 : 1;
    const [place, end] = compare.operands;
    const isOutside = (value: Value) => value.kind !== 'instruction' || !loop.contains(value.block);
    if (!/^(eq|ne)$/.test(compare.predicate ?? '') || !isStep(next.operands[keptOperand])) continue;
    if ((place !== phi && !isStep(place)) || !isOutside(end)) continue;
    const code = next.block.instructions();
    const selects = code.filter(({ opcode, operands }) => opcode === 'select' && operands[0] === compare);
    const last = selects[selects.length - 1];
    const isReadEarly = (select: Instruction) =>
      select.hasUser((user) => user.block === last.block && user.opcode !== 'phi' && !last.precedes(user));
    if (!selects.some(isReadEarly)) return { compare, selects, keptOperand, isPeriodic: true };
  }
  return undefined;
}

export function findLopsidedChoice(loop: Loop): LopsidedChoice | undefined {
  return loop.latches.length === 1 ? (findRecord(loop) ?? findWrap(loop)) : undefined;
}
