/**
 * A load of what the iteration before stored becomes a phi, so that the value need not go through memory.
 *
 *   for (i…) d[i + 1] = d[i] + a[i];   =>   t = d[0]; for (i…) d[i + 1] = t = t + a[i];
 */
import { accessedPointer, accessedType } from '../../analysis/aliasing';
import { type Access, dependenceBetween, describeAccess } from '../../analysis/dependence';
import { type Evolution, Expander, type Recurrence } from '../../analysis/induction';
import { abs } from '../../analysis/induction/bounds';
import type { Loop } from '../../analysis/loops';
import { Builder } from '../../ir/builder';
import { isSimpleAccess } from '../../ir/effects';
import type { Block } from '../../ir/function';
import type { Instruction } from '../../ir/values';

export interface CarriedLoad {
  readonly load: Access;
  readonly store: Instruction;
}

/** Each load is compared with every write. */
const MAX_WRITES = 16;

export function findCarriedLoads(loop: Loop, evolution: Evolution): CarriedLoad[] {
  const { aliasing } = evolution;
  const { writes, interruption } = evolution.invarianceIn(loop);
  const found: CarriedLoad[] = [];
  if (loop.blocks.length > 1 || interruption || writes.length > MAX_WRITES || !writes.every(isSimpleAccess))
    return found;
  for (let next = loop.header.first; next; next = next.next) {
    if (next.opcode !== 'load' || !isSimpleAccess(next)) continue;
    const { type } = next;
    const pointer = accessedPointer(next);
    const objects = aliasing.objectsOf(pointer);
    const mayFeed = (store: Instruction): boolean =>
      accessedType(store) === type &&
      accessedPointer(store) !== pointer &&
      aliasing.objectsOf(accessedPointer(store))?.[0] === objects?.[0];
    if (!writes.some(mayFeed)) continue;
    const load = describeAccess(next, loop, evolution);
    const meeting = writes
      .map((write) => describeAccess(write, loop, evolution))
      .filter((write) => dependenceBetween(load, write, loop, evolution).kind !== 'independent');
    if (meeting.length === 1 && mayFeed(meeting[0].instruction) && isOneStepAhead(meeting[0], load)) {
      found.push({ load, store: meeting[0].instruction });
    }
  }
  return found;
}

function isOneStepAhead({ address: written }: Access, { address: read, size }: Access): boolean {
  const step = read?.step.constant;
  if (!read || !written || step === undefined || size === undefined || abs(step) < size) return false;
  return written.step.constant === step && written.start.minus(read.start).constant === step;
}

/** Builds every first load before it erases anything, since an address may be described in terms of another load. */
export function carryLoads(found: readonly CarriedLoad[], loop: Loop, preheader: Block, evolution: Evolution): void {
  const before = Builder.atEnd(preheader);
  const expander = Expander.before(loop, evolution, before);
  const firsts = found.map(({ load: { instruction, address, base } }) => {
    before.origin = instruction.origin;
    return before.load(instruction.type, expander.pointer((address as Recurrence).start, base), instruction.align);
  });
  for (const [index, { load, store }] of found.entries()) {
    const phi = Builder.before(load.instruction).phi(load.instruction.type);
    phi.addIncoming(firsts[index], preheader);
    phi.addIncoming(store.operands[0], store.block);
    load.instruction.replaceWith(phi);
  }
}
