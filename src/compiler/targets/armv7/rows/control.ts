/** Jumps and calls. */
import { label, symbol, use } from '../../../codegen/row';
import { codeOf, conditionMeanings, conditions, holds } from '../../arm/conditions';
import { GPR } from '../registers';
import { family, single } from './catalogue';

export const jump = single({
  asm: 'b {to}',
  operands: { to: label },
  doc: 'Jumps.',
  lanes: 'scalar',
  control: 'jump',
  run: ({ to }, cpu) => cpu.jump(to),
});

export const branch = family([conditions], (condition) => ({
  asm: `b${condition} {to}`,
  operands: { to: label },
  doc: `Jumps if the flags say: ${conditionMeanings[condition].replace(/, or (no|some|the first) lane.*/, '')}.`,
  lanes: 'scalar',
  control: 'branch',
  flags: 'reads',
  run({ to }, cpu) {
    if (holds(codeOf(condition), cpu.flags)) cpu.jump(to);
  },
}));

export const jumpIndirect = single({
  asm: 'bx {to}',
  operands: { to: use(GPR) },
  doc: 'Jumps to the address in a register.',
  lanes: 'scalar',
  control: 'indirect',
  run: ({ to }, cpu) => cpu.jump(to),
});

export const call = family([[false, true]], (isIndirect) => ({
  asm: isIndirect ? 'blx {to}' : 'bl {to}',
  operands: { to: isIndirect ? use(GPR) : symbol },
  doc: 'Calls a function.',
  lanes: 'sensitive',
  effect: 'other',
  flags: 'writes',
  control: 'call',
  run: ({ to }, cpu) => cpu.call(to),
}));

export const tailCall = single({
  asm: 'b {to}',
  operands: { to: symbol },
  doc: "Jumps to a function, which returns to this one's caller.",
  lanes: 'sensitive',
  effect: 'other',
  control: 'exit',
  run: ({ to }, cpu) => cpu.jump(to),
});

export const ret = single({
  asm: 'bx lr',
  operands: {},
  doc: 'Returns to the caller.',
  lanes: 'sensitive',
  control: 'return',
  run: (_, cpu) => cpu.return(),
});

export const trap = single({
  asm: 'udf #254',
  operands: {},
  doc: 'Raises an undefined-instruction exception.',
  lanes: 'scalar',
  effect: 'other',
  control: 'exit',
  run: (_, cpu) => cpu.trap('trap'),
});
