/**
 * Keeps in a register a running value that goes from one iteration to the next through an array.
 *
 *   for (i…) a[i] = a[i - 1] + b[i];   =>   t = a[0];  for (i…) a[i] = t += b[i];
 */
import { accessedType } from '../../analysis/aliasing';
import { type Access, dependenceBetween, describeAccess } from '../../analysis/dependence';
import { type Evolution, Expander, type Recurrence } from '../../analysis/induction';
import { abs } from '../../analysis/induction/bounds';
import type { Loop } from '../../analysis/loops';
import { Builder } from '../../ir/builder';
import { isSimpleAccess } from '../../ir/effects';
import { instructionsIn } from '../../ir/function';
import type { Instruction, Value } from '../../ir/values';
import type { LoopForm } from '../loops';

export interface StoredLoad {
  readonly load: Access;
  readonly store: Instruction;
}

const MAX_WRITES = 8;
const MAX_CHAIN = 4;
/** A vector can scan by these. Any other recurrence stays in memory, where its remark names the array. */
const SCANNED = /^(add|sub|xor|or|and|trunc|[sz]ext|call)$/;

function loadsBehind(value: Value, depth = 0): Instruction[] {
  if (value.kind !== 'instruction' || depth === MAX_CHAIN) return [];
  if (value.opcode === 'load') return isSimpleAccess(value) ? [value] : [];
  return SCANNED.test(value.opcode) ? value.operands.flatMap((operand) => loadsBehind(operand, depth + 1)) : [];
}

export function findStoredLoads(loop: Loop, evolution: Evolution): StoredLoad[] {
  const invariance = evolution.invarianceIn(loop);
  const { writes } = invariance;
  if (writes.length > MAX_WRITES || loop.latches.length > 1 || !writes.every(isSimpleAccess)) return [];
  const describe = (access: Instruction): Access => describeAccess(access, loop, evolution);
  const inside = new Set(instructionsIn(loop.blocks));
  return writes.flatMap((store) => {
    const type = accessedType(store);
    const loads = type.kind === 'int' && type.bits % 8 === 0 ? loadsBehind(store.operands[0]) : [];
    const candidates = [...new Set(loads)].filter(
      (load) => load.type === type && inside.has(load) && invariance.isCertainToRun(load),
    );
    if (candidates.length === 0 || !evolution.dominators.dominates(store.block, loop.latches[0])) return [];
    const { address, size = 0 } = describe(store);
    if (!address || abs(address.step.constant ?? 0n) < size) return [];
    const isAlone = (load: Access): boolean =>
      writes.every(
        (other) => other === store || dependenceBetween(load, describe(other), loop, evolution).kind === 'independent',
      );
    return candidates
      .map(describe)
      .filter(
        (load) =>
          load.address?.step.equals(address.step) &&
          load.address.start.plus(address.step).equals(address.start) &&
          isAlone(load),
      )
      .map((load) => ({ load, store }));
  });
}

export function carryStoredLoad({ load, store }: StoredLoad, loop: Loop, form: LoopForm, evolution: Evolution): void {
  const { instruction, address, base } = load;
  const before = Builder.atEnd(form.preheader, instruction.origin);
  const pointer = Expander.before(loop, evolution, before).pointer((address as Recurrence).start, base);
  const held = Builder.atEnd(form.header, instruction.origin).phi(instruction.type, 'stored');
  held.addIncoming(before.load(instruction.type, pointer, instruction.align), form.preheader);
  held.addIncoming(store.operands[0], form.latch);
  instruction.replaceWith(held);
}
