import { COPY, MachineInstruction, type Slot } from '../machine';
import type { Reg } from '../registers';
import { isRecipe, type Move } from './moves';
import type { Step } from './schedule';

/** Within one block, reads a register that still has a slot's value in place of the slot, and drops needless spills. */
export function shortenReloads(steps: readonly Step[]): Step[] {
  const mirrored = new Map<Reg, Slot>();
  const result: Step[] = [];
  for (const step of steps) {
    if (step instanceof MachineInstruction) {
      result.push(step);
      if (mirrored.size === 0 || step.row === COPY) continue;
      if (step.row.control === 'call') mirrored.clear();
      for (let def = 0; def < step.row.defCount; def++) mirrored.delete(step.operands[def] as Reg);
      for (const reg of step.implicitDefs) mirrored.delete(reg);
      continue;
    }
    const { from, to } = step;
    if (typeof to !== 'number') {
      if (mirrored.get(from as Reg) === to) continue;
      for (const [reg, slot] of mirrored) if (slot === to) mirrored.delete(reg);
      if (typeof from === 'number') mirrored.set(from, to);
      result.push(step);
    } else if (typeof from === 'number' || isRecipe(from)) {
      mirrored.delete(to);
      result.push(step);
    } else if (mirrored.get(to) !== from) {
      const mirror = [...mirrored].find(([, slot]) => slot === from);
      result.push(mirror ? { ...step, from: mirror[0] } : step);
      mirrored.set(to, from);
    }
  }
  return withoutOverwrittenSpills(result);
}

function withoutOverwrittenSpills(steps: readonly Step[]): Step[] {
  const overwritten = new Set<Move['from']>();
  const kept = steps.toReversed().filter((step) => {
    if (step instanceof MachineInstruction) return true;
    if (overwritten.has(step.to)) return false;
    if (typeof step.to !== 'number') overwritten.add(step.to);
    overwritten.delete(step.from);
    return true;
  });
  return kept.reverse();
}
