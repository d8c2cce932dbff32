/** The pseudo-instructions for an empty `asm`. They print as comments, and keep their place among the effects. */

import type { Node } from '../generic/node';
import { mt } from '../machine-types';
import type { RegisterClass } from '../registers';
import { def, instruction, type Row, type RowDefinition, use } from '../row';
import type { Target } from '../target';

const rows = new Map<string, Row>();

function definitionOf(
  registers: RegisterClass | undefined,
  givesValue: boolean,
): Pick<RowDefinition, 'operands' | 'doc'> {
  const start = 'An empty asm statement, which is no instruction.';
  if (!registers) return { operands: {}, doc: `${start} No access to memory moves across it.` };
  const a = use(registers);
  if (!givesValue) return { operands: { a }, doc: `${start} The value must be in a register here.` };
  return {
    operands: { d: def(registers, { tiedTo: 'a' }), a },
    doc: `${start} The compiler takes it to change the register.`,
  };
}

export function barrierRow({ type, useCount }: Node, target: Target): Row {
  const registers = type === mt.void ? undefined : target.classOf(type);
  const key = `${target.name} ${type.name} ${useCount > 0}`;
  const row =
    rows.get(key) ??
    instruction({
      asm: `${target.syntax.comment}asm${registers ? ' {a}' : ''}`,
      ...definitionOf(registers, useCount > 0),
      lanes: registers && registers.bytes >= 16 ? 'independent' : 'scalar',
      effect: 'other',
      run: ({ a }) => a,
    });
  rows.set(key, row);
  return row;
}
