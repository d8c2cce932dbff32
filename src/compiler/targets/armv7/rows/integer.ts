/** The core's arithmetic, in the A32 instruction set. */

import { def, immediate, use } from '../../../codegen/row';
import { interpret, wrap } from '../../../ir/arithmetic';
import { keysOf } from '../../../ir/lists';
import { additionFlags, conditionOperand, holds, subtractionFlags } from '../../arm/conditions';
import { intOperations, unsigned } from '../../arm/lane-operations';
import { GPR, SP } from '../registers';
import { family, modified, single } from './catalogue';

const [d, source] = [def(GPR), use(GPR)];
const { add, sub, and, orr, eor, bic, mul, sdiv, udiv, lsl, lsr, asr, ror, mvn, clz, rbit, rev } = intOperations;
const scalar = { lanes: 'scalar' } as const;

const processing = {
  add,
  sub,
  and,
  orr,
  eor,
  bic,
  rsb: unsigned('Subtracts the first from the second', (a, b) => b - a),
};
export type Processing = keyof typeof processing;
const shifts = { lsl, lsr, asr, ror };
export type Shift = keyof typeof shifts;
const amount = immediate([1, 5, 31]);

const binaries = { ...processing, ...shifts, mul, sdiv, udiv };

export const withRegister = family([keysOf(binaries)], (name) => ({
  ...scalar,
  asm: `${name} {d}, {a}, {b}`,
  operands: { d, a: source, b: source },
  doc: `${binaries[name].doc}.`,
  run: ({ a, b }) => binaries[name].compute(32, a, name in shifts ? wrap(8, b) : b),
}));

export const withImmediate = family([[...keysOf(processing), ...keysOf(shifts)]], (name) => ({
  ...scalar,
  asm: `${name} {d}, {a}, #{b}`,
  operands: { d, a: source, b: name in shifts ? amount : modified },
  doc: `${binaries[name].doc}.`,
  run: ({ a, b }) => binaries[name].compute(32, a, b),
}));

export const withShifted = family([keysOf(processing), keysOf(shifts)], (name, shift) => ({
  ...scalar,
  asm: `${name} {d}, {a}, {b}, ${shift} #{by}`,
  operands: { d, a: source, b: source, by: amount },
  doc: `${processing[name].doc}, after shifting the second operand.`,
  run: ({ a, b, by }) => processing[name].compute(32, a, shifts[shift].compute(32, b, by)),
}));

const extension = (bits: number, isSigned: boolean) =>
  unsigned(`Extends the low ${bits} bits with ${isSigned ? 'their sign' : 'zeros'}`, (a) =>
    interpret(bits, wrap(bits, a), isSigned),
  );

const unaries = {
  mov: unsigned('Copies a register', (a) => a),
  mvn,
  clz,
  rbit,
  rev,
  sxtb: extension(8, true),
  sxth: extension(16, true),
  uxtb: extension(8, false),
  uxth: extension(16, false),
};

export const unary = family([keysOf(unaries)], (name) => ({
  ...scalar,
  asm: `${name} {d}, {a}`,
  operands: { d, a: source },
  doc: `${unaries[name].doc}.`,
  run: ({ a }) => unaries[name].compute(32, a, 0n),
}));

const constantForms = {
  mov: { asm: 'mov {d}, #{value}', value: modified },
  mvn: { asm: 'mvn {d}, #{value}', value: immediate([-1, -256], (value) => String(wrap(32, ~value))) },
  movw: { asm: 'movw {d}, #{value}', value: immediate([257, 65535]) },
  pair: {
    asm: 'movw {d}, #:lower16:{value}\nmovt {d}, #:upper16:{value}',
    value: immediate([0x12345678, -70000], (value) => `0x${wrap(32, value).toString(16)}`),
  },
};

export const constant = family([keysOf(constantForms)], (form) => ({
  ...scalar,
  asm: constantForms[form].asm,
  operands: { d, value: constantForms[form].value },
  doc: 'Sets a register to a constant.',
  run: ({ value }) => value,
}));

export const multiplyAdd = family([['mla', 'mls']], (name) => ({
  ...scalar,
  asm: `${name} {d}, {a}, {b}, {c}`,
  operands: { d, a: source, b: source, c: source },
  doc: name === 'mla' ? 'Adds a product to the last operand.' : 'Subtracts a product from the last operand.',
  run: ({ a, b, c }) => (name === 'mla' ? c + a * b : c - a * b),
}));

export const multiplyLong = family([[true, false]], (isSigned) => ({
  ...scalar,
  asm: `${isSigned ? 's' : 'u'}mull r12, {d}, {a}, {b}`,
  operands: { d, a: source, b: source },
  doc: `Multiplies ${isSigned ? 'signed' : 'unsigned'} integers, giving the low and the high word of the product.`,
  run: ({ a, b }) => intOperations[isSigned ? 'smulh' : 'umulh'].compute(32, a, b),
}));

export const compare = family(
  [
    ['cmp', 'cmn'],
    [false, true],
  ],
  (name, isImmediate) => ({
    ...scalar,
    asm: `${name} {a}, ${isImmediate ? '#' : ''}{b}`,
    operands: { a: source, b: isImmediate ? modified : source },
    doc: `Sets the flags by the ${name === 'cmp' ? 'difference' : 'sum'} of its operands.`,
    flags: 'writes',
    run({ a, b }, cpu) {
      cpu.flags = (name === 'cmp' ? subtractionFlags : additionFlags)(32, a, b);
    },
  }),
);

export const moveIf = family([[false, true]], (isImmediate) => ({
  ...scalar,
  asm: `mov{condition} {d}, ${isImmediate ? '#' : ''}{b}`,
  operands: {
    d: def(GPR, { tiedTo: 'a' }),
    a: source,
    b: isImmediate ? modified : source,
    condition: conditionOperand,
  },
  doc: 'Copies a value if the flags meet the condition, and else does nothing.',
  flags: 'reads',
  run: ({ a, b, condition }, cpu) => (holds(condition, cpu.flags) ? b : a),
}));

export const setIf = single({
  ...scalar,
  asm: 'mov {d}, #0\nmov{condition} {d}, #1',
  operands: { d, condition: conditionOperand },
  doc: 'Gives 1 if the flags meet the condition, and else 0.',
  flags: 'reads',
  run: ({ condition }, cpu) => BigInt(holds(condition, cpu.flags)),
});

const onStack = { ...scalar, effect: 'other' } as const;

export const allocateStack = single({
  ...onStack,
  asm: 'sub sp, sp, {size}\nmov {d}, sp',
  operands: { d, size: source },
  doc: 'Makes room on the stack, and gives its address.',
  run({ size }, cpu) {
    cpu.write(SP, wrap(32, cpu.read(SP) - size));
    return cpu.read(SP);
  },
});

export const readStackPointer = single({
  ...onStack,
  asm: 'mov {d}, sp',
  operands: { d },
  doc: 'Copies the stack pointer.',
  run: (_, cpu) => cpu.read(SP),
});

export const writeStackPointer = single({
  ...onStack,
  asm: 'mov sp, {a}',
  operands: { a: source },
  doc: 'Sets the stack pointer.',
  run: ({ a }, cpu) => cpu.write(SP, a),
});
