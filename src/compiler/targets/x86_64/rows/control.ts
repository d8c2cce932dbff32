/** Jumps, calls, and the instructions that read a condition. */
import { def, label, symbol, use } from '../../../codegen/row';
import { GPR, R11, type Size } from '../registers';
import { type Family, family, single, suffixes } from './family';
import { type ConditionCode, conditionCodes, conditions } from './flags';

export const jmp = single({
  asm: 'jmp {to}',
  operands: { to: label },
  doc: 'Jumps.',
  lanes: 'scalar',
  control: 'jump',
  run: ({ to }, cpu) => cpu.jump(to),
});

export const jcc = family(conditionCodes, (condition) => ({
  asm: `j${condition} {to}`,
  operands: { to: label },
  doc: `Jumps if ${conditions[condition].meaning}.`,
  lanes: 'scalar',
  flags: 'reads',
  control: 'branch',
  condition,
  run({ to }, cpu) {
    if (conditions[condition].holds(cpu.flags)) cpu.jump(to);
  },
}));

export const setcc = family(conditionCodes, (condition) => ({
  asm: `set${condition} {d}`,
  operands: { d: def(GPR[1]) },
  doc: `Sets a byte to 1 if ${conditions[condition].meaning}, and otherwise to 0.`,
  lanes: 'scalar',
  flags: 'reads',
  condition,
  run: (_, cpu) => (conditions[condition].holds(cpu.flags) ? 1n : 0n),
}));

function conditionalMove(size: Size): Family<ConditionCode> {
  return family(conditionCodes, (condition) => ({
    asm: `cmov${condition}${suffixes[size]} {b}, {d}`,
    operands: { d: def(GPR[size], { tiedTo: 'a' }), a: use(GPR[size]), b: use(GPR[size]) },
    memoryBytes: size,
    doc: `Copies the first operand to the second if ${conditions[condition].meaning}.`,
    lanes: 'scalar',
    flags: 'reads',
    condition,
    run: ({ a, b }, cpu) => (conditions[condition].holds(cpu.flags) ? b : a),
  }));
}

export const cmov32 = conditionalMove(4);
export const cmov64 = conditionalMove(8);

export const jmpIndirect = single({
  asm: 'jmpq *{to}',
  operands: { to: use(GPR[8]) },
  doc: 'Jumps to the address in a register.',
  lanes: 'scalar',
  control: 'indirect',
  run: ({ to }, cpu) => cpu.jump(to),
});

export const jmpUntracked = single({
  asm: 'notrack jmpq *{to}',
  operands: { to: use(GPR[8]) },
  doc: 'Jumps to the address in a register, where no endbr64 need stand.',
  lanes: 'scalar',
  control: 'indirect',
  run: ({ to }, cpu) => cpu.jump(to),
});

/** An `untracked` callee is an indirect one that need not start with `endbr64`. */
export type Callee = 'near' | 'far' | 'indirect' | 'untracked';

function calling(isTail: boolean, passesWideVectors: boolean): Family<Callee> {
  return family<Callee>(['near', 'far', 'indirect', 'untracked'], (callee) => {
    const destination = { near: '{to}', far: '{to}@PLT', indirect: '*{to}', untracked: '*{to}' }[callee];
    // The epilogue before a tail call restores the callee-saved registers, so the address is in none of them.
    const register = use(GPR[8], isTail ? { fixed: R11 } : undefined);
    return {
      asm: `${callee === 'untracked' ? 'notrack ' : ''}${isTail ? 'jmp' : 'callq'} ${destination}`,
      operands: { to: destination[0] === '*' ? register : symbol },
      doc: isTail ? "Jumps to a function, which returns to this one's caller." : 'Calls a function.',
      lanes: 'sensitive',
      level: passesWideVectors ? 'v3' : undefined,
      effect: 'other',
      flags: 'writes',
      control: isTail ? 'exit' : 'call',
      passesWideVectors,
      run: ({ to }, cpu) => (isTail ? cpu.jump(to) : cpu.call(to)),
    };
  });
}

export const call = { plain: calling(false, false), wide: calling(false, true) };
export const tailCall = { plain: calling(true, false), wide: calling(true, true) };

export const ret = family([false, true], (passesWideVectors) => ({
  asm: 'retq',
  operands: {},
  doc: 'Returns to the caller.',
  lanes: 'sensitive',
  level: passesWideVectors ? 'v3' : undefined,
  control: 'return',
  passesWideVectors,
  run: (_, cpu) => cpu.return(),
}));

export const ud2 = single({
  asm: 'ud2',
  operands: {},
  doc: 'Raises an invalid-opcode exception.',
  lanes: 'scalar',
  effect: 'other',
  control: 'exit',
  run: (_, cpu) => cpu.trap('The program reached a trap'),
});
