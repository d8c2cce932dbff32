/**
 * Keeps in a register the element that a loop has chosen so far, which it would else load again in each iteration.
 *
 *   for (i…) if (a[best] < a[i]) best = i;   =>   t = a[best];  for (i…) if (t < a[i]) { best = i; t = a[i]; }
 */

import type { Evolution, Expr } from '../../analysis/induction';
import type { Atom } from '../../analysis/induction/expression';
import type { Loop } from '../../analysis/loops';
import { Builder } from '../../ir/builder';
import { isSimpleAccess } from '../../ir/effects';
import { asOpcode, type Instruction, type Value } from '../../ir/values';
import type { LoopForm } from '../loops';

export interface ChosenLoad {
  readonly load: Instruction;
  /** The pointer or index that says where the chosen element is. */
  readonly place: Instruction;
  /** From `place` to `load`, each computed from the one before. */
  readonly steps: readonly Instruction[];
  /** Gives the next value of `place`: itself, or where `rival` is from. */
  readonly choice: Instruction;
  readonly rival: Instruction;
}

const MAX_LOADS = 16;

/** `load`, after the extension and the address that lead to it from the one value that the loop changes. */
function stepsTo(load: Instruction, loop: Loop): { root: Value; steps: Instruction[] } {
  const steps = [load];
  let [root] = load.operands;
  while (root.kind === 'instruction' && /^(getelementptr|[sz]ext)$/.test(root.opcode)) {
    const varying = root.operands.filter((operand) => operand.kind === 'instruction' && loop.contains(operand.block));
    if (varying.length !== 1) break;
    steps.unshift(root);
    [root] = varying;
  }
  return { root, steps };
}

const replaced = ({ operands }: Instruction, old: Value, value: Value) =>
  operands.map((operand) => (operand === old ? value : operand));

/** The address that `load` would have if `place` were `other`. */
function addressWith(load: Instruction, place: Instruction, other: Value, evolution: Evolution): Expr {
  const { block } = load;
  const replace = (atom: Atom): Expr | undefined => {
    if (atom.kind === 'wrap') return evolution.wrap(atom.operands[0].substitute(replace), atom.format, block);
    if (atom.kind !== 'value' || atom.value !== place) return undefined;
    return place.type.kind === 'int' ? evolution.exact(other, true, block) : evolution.of(other, block);
  };
  return evolution.of(load.operands[0], block).substitute(replace);
}

export function findChosenLoads(loop: Loop, evolution: Evolution): ChosenLoad[] {
  const { header } = loop;
  const [latch, otherLatch] = loop.latches;
  if (otherLatch) return [];
  const choiceFor = (phi: Instruction) => asOpcode(phi.incomingFrom(latch), 'select');
  if (!header.phis().some(choiceFor)) return [];
  const { writes, interruption } = evolution.invarianceIn(loop);
  const loads = header.instructions().filter((each) => each.opcode === 'load' && isSimpleAccess(each));
  if (interruption || writes.length > 0 || loads.length > MAX_LOADS) return [];
  return loads.flatMap((load) => {
    const { root, steps } = stepsTo(load, loop);
    const place = asOpcode(root, 'phi');
    const choice = place?.block === header ? choiceFor(place) : undefined;
    const [other, second] = choice?.operands.slice(1).filter((arm) => arm !== place) ?? [];
    const address = place && other && !second ? addressWith(load, place, other, evolution) : undefined;
    const rival =
      address &&
      loads.find(
        (each) => each !== load && each.type === load.type && evolution.of(each.operands[0], header).equals(address),
      );
    return place && choice && rival ? [{ load, place, steps, choice, rival }] : [];
  });
}

export function carryChosenLoad(
  { load, place, steps, choice, rival }: ChosenLoad,
  { preheader, header, latch }: LoopForm,
): void {
  const before = Builder.atEnd(preheader, load.origin);
  const first = steps.reduce(
    (value: Value, step, index) => before.insert(step.copy(replaced(step, steps[index - 1] ?? place, value))),
    place.incomingFrom(preheader),
  );
  const b = Builder.atEnd(latch, choice.origin);
  const held = Builder.atEnd(header, load.origin).phi(load.type, 'chosen');
  const [condition, ifTrue] = choice.operands;
  held.addIncoming(first, preheader);
  held.addIncoming(ifTrue === place ? b.select(condition, held, rival) : b.select(condition, rival, held), latch);
  load.replaceWith(held);
}
