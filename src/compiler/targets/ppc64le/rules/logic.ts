/** General and vector registers have the same eight logical instructions, so one set of patterns serves both. */
import type { Node } from '../../../codegen/generic/node';
import type { MachineType } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import type { Row } from '../../../codegen/row';
import { pattern, type Rule, rule, type Selector } from '../../../codegen/rules';
import { inverted } from '../../matching';
import { xxsel } from '../rows/vector';

interface LogicRows {
  readonly plain: Row;
  readonly invertingResult: Row;
  readonly invertingSecond: Row;
}

export function logicRules(
  types: readonly MachineType[],
  rows: Readonly<Record<'and' | 'or' | 'xor', LogicRows>>,
  not: Row,
): Rule[] {
  const operations = ['and', 'or', 'xor'] as const;
  const inversions = pattern('xor', types, (m, a, b) => {
    if (b.constant !== -1n) return undefined;
    const op = operations.find((candidate) => m.isSole(a, candidate) && a.inputs[1].op !== 'constant');
    if (op) return m.emit(rows[op].invertingResult, a.inputs[0], a.inputs[1]);
    return not.specs.length === 2 ? m.emit(not, a) : m.emit(not, a, a);
  });
  return inversions.concat(
    operations.flatMap((op) =>
      rule(op, types, (m, a, b) => {
        const [notA, notB] = [inverted(a), inverted(b)];
        if (notB) return m.emit(rows[op].invertingSecond, a, notB);
        return notA ? m.emit(rows[op].invertingSecond, b, notA) : m.emit(rows[op].plain, a, b);
      }),
    ),
  );
}

const bothOrders = (a: Node, b: Node): Node[][] => [
  [a, b],
  [b, a],
];

/** `(off & ~mask) | (on & mask)`. */
export function selectBits(m: Selector, left: Node, right: Node): Reg | undefined {
  if (!m.isSole(left, 'and') || !m.isSole(right, 'and')) return undefined;
  for (const [clearing, setting] of bothOrders(left, right)) {
    for (const [off, opposite] of bothOrders(clearing.inputs[0], clearing.inputs[1])) {
      const mask = inverted(opposite);
      const at = mask ? setting.inputs.indexOf(mask) : -1;
      if (mask && at >= 0) return m.emit(xxsel, off, setting.inputs[1 - at], mask);
    }
  }
  return undefined;
}

/** The same, as `off ^ ((off ^ on) & mask)`. */
export function selectDifferingBits(m: Selector, left: Node, right: Node): Reg | undefined {
  for (const [off, masked] of bothOrders(left, right)) {
    for (const [differing, mask] of m.isSole(masked, 'and') ? bothOrders(masked.inputs[0], masked.inputs[1]) : []) {
      const at = m.isSole(differing, 'xor') ? differing.inputs.indexOf(off) : -1;
      if (at >= 0) return m.emit(xxsel, off, differing.inputs[1 - at], mask);
    }
  }
  return undefined;
}
