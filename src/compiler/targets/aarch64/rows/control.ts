/** Branches, calls and returns. A label is always the last operand. */
import { immediate, label, symbol, use } from '../../../codegen/row';
import { codeOf, conditionMeanings, conditions, holds } from '../../arm/conditions';
import { widths } from '../../arm/sizes';
import { general, X, x } from '../registers';
import { booleans, family, single } from './family';

export const jump = single({
  asm: 'b {target}',
  operands: { target: label },
  doc: 'Jumps.',
  lanes: 'scalar',
  control: 'jump',
  run: ({ target }, cpu) => cpu.jump(target),
});

export const branchIf = family([conditions], (condition) => ({
  asm: `b.${condition} {target}`,
  operands: { target: label },
  doc: `Branches if the flags say: ${conditionMeanings[condition]}.`,
  lanes: 'scalar',
  flags: 'reads',
  control: 'branch',
  reach: 2 ** 20,
  run({ target }, cpu) {
    if (holds(codeOf(condition), cpu.flags)) cpu.jump(target);
  },
}));

export const branchOnZero = family([booleans, widths], (isZero, width) => ({
  asm: `${isZero ? 'cbz' : 'cbnz'} {a}, {target}`,
  operands: { a: use(general(width)), target: label },
  doc: `Branches if a register is ${isZero ? '' : 'not '}zero.`,
  lanes: 'scalar',
  control: 'branch',
  reach: 2 ** 20,
  run({ a, target }, cpu) {
    if ((BigInt.asUintN(width, a) === 0n) === isZero) cpu.jump(target);
  },
}));

export const branchOnBit = family([booleans, widths], (isZero, width) => ({
  asm: `${isZero ? 'tbz' : 'tbnz'} {a}, #{bit}, {target}`,
  operands: { a: use(general(width)), bit: immediate([width - 32, width - 1]), target: label },
  doc: `Branches if one bit of a register is ${isZero ? 'clear' : 'set'}.`,
  lanes: 'scalar',
  control: 'branch',
  reach: 2 ** 15,
  run({ a, bit, target }, cpu) {
    if ((((a >> bit) & 1n) === 0n) === isZero) cpu.jump(target);
  },
}));

export const jumpToRegister = single({
  asm: 'br {target}',
  operands: { target: use(X) },
  doc: 'Jumps to the address in a register.',
  lanes: 'scalar',
  control: 'indirect',
  run: ({ target }, cpu) => cpu.jump(target),
});

/** By whether the callee is a symbol. */
export const call = family([booleans], (isDirect) => ({
  asm: `${isDirect ? 'bl' : 'blr'} {target}`,
  operands: { target: isDirect ? symbol : use(X) },
  doc: `Calls ${isDirect ? 'a function' : 'the address in a register'}, leaving the return address in x30.`,
  lanes: 'scalar',
  effect: 'other',
  flags: 'writes',
  control: 'call',
  run: ({ target }, cpu) => cpu.call(target),
}));

export const tailCall = family([booleans], (isDirect) => ({
  asm: `${isDirect ? 'b' : 'br'} {target}`,
  // An epilogue leaves x17 alone, no argument takes it, and a function's landing pad accepts a jump through it.
  operands: { target: isDirect ? symbol : use(X, { fixed: x(17) }) },
  doc: 'Jumps to another function, which returns straight to the caller of this one.',
  lanes: 'scalar',
  effect: 'other',
  control: 'exit',
  run: ({ target }, cpu) => cpu.jump(target),
}));

export const ret = single({
  asm: 'ret',
  operands: {},
  doc: 'Returns to the address in x30.',
  lanes: 'scalar',
  control: 'return',
  run: (_, cpu) => cpu.return(),
});

export const trap = single({
  asm: 'brk #1',
  operands: {},
  doc: 'Stops the program with a breakpoint exception.',
  lanes: 'scalar',
  effect: 'other',
  control: 'exit',
  run: (_, cpu) => cpu.trap('brk'),
});
