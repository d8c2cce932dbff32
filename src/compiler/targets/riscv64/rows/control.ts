/** Jumps and calls. A branch compares two registers itself, since there are no flags. */

import { def, label, symbol, use } from '../../../codegen/row';
import { intCompare, wrap } from '../../../ir/arithmetic';
import { CALLEE, F32, F64, GPR, T1 } from '../registers';
import { family, single } from './catalogue';

export const conditions = {
  eq: { inverse: 'ne', predicate: 'eq', meaning: 'are equal' },
  ne: { inverse: 'eq', predicate: 'ne', meaning: 'differ' },
  lt: { inverse: 'ge', predicate: 'slt', meaning: 'are in ascending order, signed' },
  ge: { inverse: 'lt', predicate: 'sge', meaning: 'are equal or in descending order, signed' },
  ltu: { inverse: 'geu', predicate: 'ult', meaning: 'are in ascending order, unsigned' },
  geu: { inverse: 'ltu', predicate: 'uge', meaning: 'are equal or in descending order, unsigned' },
} as const;

export type Condition = keyof typeof conditions;
export const conditionNames = Object.keys(conditions) as Condition[];

const holds = (condition: Condition, x: bigint, y: bigint): boolean =>
  intCompare(conditions[condition].predicate, 64, wrap(64, x), wrap(64, y));

export const jump = single({
  asm: 'j {to}',
  operands: { to: label },
  doc: 'Jumps.',
  lanes: 'scalar',
  control: 'jump',
  run: ({ to }, cpu) => cpu.jump(to),
});

/** The assembler turns one whose label is too far away into a short one and a jump. */
export const branch = family([conditionNames], (condition) => ({
  asm: `b${condition} {x}, {y}, {to}`,
  operands: { x: use(GPR), y: use(GPR), to: label },
  doc: `Jumps if the two registers ${conditions[condition].meaning}.`,
  lanes: 'scalar',
  control: 'branch',
  run({ x, y, to }, cpu) {
    if (holds(condition, x, y)) cpu.jump(to);
  },
}));

/** The base instruction set has no conditional move, so a branch skips a copy. */
export const choose = family([conditionNames, [GPR, F32, F64]], (condition, registers) => ({
  asm: `b${condition} {x}, {y}, 1f\n${registers === GPR ? 'mv' : registers === F32 ? 'fmv.s' : 'fmv.d'} {d}, {b}\n1:`,
  operands: { d: def(registers, { tiedTo: 'a' }), a: use(registers), b: use(registers), x: use(GPR), y: use(GPR) },
  doc: `Keeps the destination if the first two registers ${conditions[condition].meaning}, and otherwise copies another value there.`,
  lanes: 'scalar',
  run: ({ a, b, x, y }) => (holds(condition, x, y) ? a : b),
}));

export const jumpIndirect = single({
  asm: 'jr {to}',
  operands: { to: use(CALLEE) },
  doc: 'Jumps to the address in a register.',
  lanes: 'scalar',
  control: 'indirect',
  run: ({ to }, cpu) => cpu.jump(to),
});

/** By whether it is a tail call. The epilogue before one restores the callee-saved registers, so its address is in none of them. */
export const call = family(
  [
    [false, true],
    ['near', 'far', 'indirect'],
  ],
  (isTail, callee) => ({
    asm:
      callee === 'indirect'
        ? `${isTail ? 'jr' : 'jalr'} {to}`
        : `${isTail ? 'tail' : 'call'} {to}${callee === 'far' ? '@plt' : ''}`,
    operands: { to: callee === 'indirect' ? use(CALLEE, isTail ? { fixed: T1 } : undefined) : symbol },
    doc: isTail ? "Jumps to a function, which returns to this one's caller." : 'Calls a function.',
    lanes: 'sensitive',
    effect: 'other',
    control: isTail ? 'exit' : 'call',
    run: ({ to }, cpu) => (isTail ? cpu.jump(to) : cpu.call(to)),
  }),
);

export const ret = single({
  asm: 'ret',
  operands: {},
  doc: 'Returns to the caller.',
  lanes: 'sensitive',
  control: 'return',
  run: (_, cpu) => cpu.return(),
});

export const unimp = single({
  asm: 'unimp',
  operands: {},
  doc: 'Raises an illegal-instruction exception.',
  lanes: 'scalar',
  effect: 'other',
  control: 'exit',
  run: (_, cpu) => cpu.trap('trap'),
});
