/** General and vector registers have the same eight logical instructions, so one set of patterns serves both. */
import type { MachineType } from '../../../codegen/machine-types';
import type { Row } from '../../../codegen/row';
import { pattern, type Rule, rule } from '../../../codegen/rules';
import { inverted } from '../../matching';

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
