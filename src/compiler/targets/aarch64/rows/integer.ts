/** Arithmetic, compares and conditional selects on the general registers. */

import { def, type ImmediateSpec, immediate, type Row, use } from '../../../codegen/row';
import { keysOf } from '../../../ir/lists';
import { additionFlags, conditionOperand, holds, resultFlags, subtractionFlags } from '../../arm/conditions';
import { hex, planMove } from '../../arm/encodings';
import { intOperations } from '../../arm/lane-operations';
import { narrowSizes, type Size, type Width, widths } from '../../arm/sizes';
import { general, W, X, zeroRegister } from '../registers';
import { booleans, family } from './family';

const shiftKinds = ['lsl', 'lsr', 'asr', 'ror'] as const;
export type ShiftKind = (typeof shiftKinds)[number];
const isShift = (name: string): boolean => shiftKinds.includes(name as ShiftKind);

/** The operand of `shifted`, such as `lsl #3`. */
export const shiftOperand = (kind: ShiftKind, amount: bigint | number): number =>
  shiftKinds.indexOf(kind) * 64 + Number(amount);

const shiftSpec = immediate(
  [shiftOperand('lsl', 3), shiftOperand('lsr', 31), shiftOperand('asr', 7)],
  (code) => `${shiftKinds[Number(code >> 6n)]} #${code & 63n}`,
);

const applyShift = (width: Width, value: bigint, code: bigint): bigint =>
  intOperations[shiftKinds[Number(code >> 6n)]].compute(width, value, code & 63n);

/** The operand of `extended`, such as `sxtw #2`. `shift` is at most 4. */
export const extendOperand = (signed: boolean, from: number, shift = 0): number => from * 16 + (signed ? 8 : 0) + shift;

export const sizeLetters: Readonly<Record<Size, string>> = { 8: 'b', 16: 'h', 32: 'w', 64: 'd' };

const extendSpec = immediate(
  [extendOperand(true, 8), extendOperand(false, 16, 4), extendOperand(true, 32, 2)],
  (code) => {
    const name = `${code & 8n ? 's' : 'u'}xt${sizeLetters[Number(code >> 4n) as Size]}`;
    return code & 7n ? `${name} #${code & 7n}` : name;
  },
);

const applyExtend = (value: bigint, code: bigint): bigint =>
  (code & 8n ? BigInt.asIntN : BigInt.asUintN)(Number(code >> 4n), value) << (code & 7n);

export const spellArithmetic = (value: bigint): string => (value < 4096n ? `${value}` : `${value >> 12n}, lsl #12`);
const arithmeticSpec = immediate([0, 1, 4095, 0x7000], spellArithmetic);

function logicalSpec(width: Width): ImmediateSpec {
  return immediate([1, 0xff0, -16, 0x5555555555555555n], (value) => hex(BigInt.asUintN(width, value)));
}

export const move = family([widths], (width) => ({
  asm: 'mov {d}, {a}',
  operands: { d: def(general(width)), a: use(general(width)) },
  doc: width === 64 ? 'Copies a register.' : 'Copies the low 32 bits of a register, and clears the others.',
  lanes: 'scalar',
  run: ({ a }) => a,
}));

const spellConstant = (width: Width, value: bigint): string =>
  value >= -4096n && value <= 4096n ? `${value}` : hex(BigInt.asUintN(width, value));

/** By how many `movk` follow the `mov`. They are one row, so that the whole constant is hoisted, or made again. */
const moveImmediate = family([widths, [0, 1, 2, 3]], (width, patchCount) => {
  if (patchCount >= width / 16) return undefined;
  const patches = ['second', 'third', 'fourth'].slice(0, patchCount);
  const patchSpec = immediate(
    [0n, 0x1234_0001n, 0xffff_0000n + BigInt(width / 16 - 1)],
    (patch) => `${hex(patch >> 16n)}, lsl #${16n * (patch & 3n)}`,
  );
  return {
    asm: ['mov {d}, #{value}', ...patches.map((name) => `movk {d}, #{${name}}`)].join('\n'),
    operands: {
      d: def(general(width)),
      value: immediate([0, 65535, -2, 0x12340000], (value) => spellConstant(width, value)),
      ...Object.fromEntries(patches.map((name) => [name, patchSpec])),
    },
    doc: `Sets a register to a constant${patchCount > 0 ? ', 16 bits at a time' : ''}.`,
    lanes: 'scalar',
    run: (operands) =>
      patches.reduce((bits, name) => {
        const shift = 16n * (operands[name] & 3n);
        return (bits & ~(0xffffn << shift)) | ((operands[name] >> 16n) << shift);
      }, operands.value),
  };
});

/** The row that makes a constant, and its immediates. */
export function moving(value: bigint, width: Width): readonly [Row, ...bigint[]] {
  const { first, patches } = planMove(value, width);
  const row = moveImmediate(width, patches.length as 0 | 1 | 2 | 3);
  return [row, first, ...patches.map(({ halfword, shift }) => (halfword << 16n) | BigInt(shift / 16))];
}

const shiftable = ['add', 'sub', 'and', 'orr', 'eor', 'bic', 'orn', 'eon'] as const;
export type Shiftable = (typeof shiftable)[number];

export const binary = family(
  [[...shiftable, ...shiftKinds, 'mul', 'sdiv', 'udiv', 'smulh', 'umulh'], widths],
  (name, width) => {
    if (name.endsWith('mulh') && width === 32) return undefined;
    const { doc, compute } = intOperations[name];
    return {
      asm: `${name} {d}, {a}, {b}`,
      operands: { d: def(general(width)), a: use(general(width)), b: use(general(width)) },
      doc: isShift(name) ? `${doc}, by an amount taken modulo ${width}.` : `${doc}.`,
      lanes: 'scalar',
      run: ({ a, b }) => compute(width, a, isShift(name) ? b % BigInt(width) : b),
    };
  },
);

export const withImmediate = family([['add', 'sub', 'and', 'orr', 'eor', ...shiftKinds], widths], (name, width) => {
  const { doc, compute } = intOperations[name];
  const constant = name === 'add' || name === 'sub' ? arithmeticSpec : logicalSpec(width);
  return {
    asm: `${name} {d}, {a}, #{b}`,
    operands: {
      d: def(general(width)),
      a: use(general(width)),
      b: isShift(name) ? immediate([1, 13, width - 1]) : constant,
    },
    doc: `${doc}. The second operand is a constant.`,
    lanes: 'scalar',
    run: ({ a, b }) => compute(width, a, b),
  };
});

export const shifted = family([shiftable, widths], (name, width) => ({
  asm: `${name} {d}, {a}, {b}, {shift}`,
  operands: { d: def(general(width)), a: use(general(width)), b: use(general(width)), shift: shiftSpec },
  doc: `${intOperations[name].doc}, after shifting the second operand.`,
  lanes: 'scalar',
  run: ({ a, b, shift }) => intOperations[name].compute(width, a, applyShift(width, b, shift)),
}));

export const extended = family([['add', 'sub'], widths], (name, width) => ({
  asm: `${name} {d}, {a}, {b}, {extend}`,
  operands: { d: def(general(width)), a: use(general(width)), b: use(W), extend: extendSpec },
  doc: `${intOperations[name].doc}, after extending and shifting the second operand.`,
  lanes: 'scalar',
  run: ({ a, b, extend }) => intOperations[name].compute(width, a, applyExtend(b, extend)),
}));

export const unary = family([['neg', 'mvn', 'clz', 'rbit', 'rev'], widths], (name, width) => ({
  asm: `${name} {d}, {a}`,
  operands: { d: def(general(width)), a: use(general(width)) },
  doc: `${intOperations[name].doc}.`,
  lanes: 'scalar',
  run: ({ a }) => intOperations[name].compute(width, a, 0n),
}));

export const signExtend = family([narrowSizes, widths], (from, width) =>
  from === width
    ? undefined
    : {
        asm: `sxt${sizeLetters[from]} {d}, {a}`,
        operands: { d: def(general(width)), a: use(W) },
        doc: `Sign-extends the low ${from} bits.`,
        lanes: 'scalar',
        run: ({ a }) => BigInt.asIntN(from, a),
      },
);

export const bitField = family([['ubfx', 'sbfx', 'ubfiz', 'sbfiz'], widths], (name, width) => {
  const extend = name[0] === 's' ? BigInt.asIntN : BigInt.asUintN;
  const extension = name[0] === 's' ? 'sign-extends' : 'zero-extends';
  const extracts = name.endsWith('x');
  return {
    asm: `${name} {d}, {a}, #{low}, #{length}`,
    operands: {
      d: def(general(width)),
      a: use(general(width)),
      low: immediate([1, 5, width / 2]),
      length: immediate([1, 8, width / 2]),
    },
    doc: extracts
      ? `Extracts a field of bits, and ${extension} it.`
      : `Takes the low bits, ${extension} them and shifts left.`,
    lanes: 'scalar',
    run: ({ a, low, length }) => (extracts ? extend(Number(length), a >> low) : extend(Number(length), a) << low),
  };
});

export const extr = family([widths], (width) => ({
  asm: 'extr {d}, {high}, {low}, #{shift}',
  operands: {
    d: def(general(width)),
    high: use(general(width)),
    low: use(general(width)),
    shift: immediate([1, 13, width - 1]),
  },
  doc: 'Shifts a pair of registers right, and keeps the low one.',
  lanes: 'scalar',
  run: ({ high, low, shift }) => ((high << BigInt(width)) | BigInt.asUintN(width, low)) >> shift,
}));

export const multiplyAdd = family([['add', 'sub'], widths], (name, width) => ({
  asm: `m${name} {d}, {a}, {b}, {c}`,
  operands: { d: def(general(width)), a: use(general(width)), b: use(general(width)), c: use(general(width)) },
  doc: `Multiplies, and ${name === 'add' ? 'adds the product to' : 'subtracts the product from'} the last operand.`,
  lanes: 'scalar',
  run: ({ a, b, c }) => intOperations[name].compute(width, c, a * b),
}));

function longProduct(signed: boolean, a: bigint, b: bigint): bigint {
  const extend = signed ? BigInt.asIntN : BigInt.asUintN;
  return extend(32, a) * extend(32, b);
}

export const signLetter = (signed: boolean): string => (signed ? 's' : 'u');
export const signWord = (signed: boolean): string => (signed ? 'signed' : 'unsigned');

export const multiplyLong = family([booleans], (signed) => ({
  asm: `${signLetter(signed)}mull {d}, {a}, {b}`,
  operands: { d: def(X), a: use(W), b: use(W) },
  doc: `Multiplies ${signWord(signed)} 32-bit integers into 64 bits.`,
  lanes: 'scalar',
  run: ({ a, b }) => longProduct(signed, a, b),
}));

export const multiplyAddLong = family([['add', 'sub'], booleans], (name, signed) => ({
  asm: `${signLetter(signed)}m${name}l {d}, {a}, {b}, {c}`,
  operands: { d: def(X), a: use(W), b: use(W), c: use(X) },
  doc: `Multiplies ${signWord(signed)} 32-bit integers into 64 bits, and ${name === 'add' ? 'adds the product to' : 'subtracts the product from'} the last operand.`,
  lanes: 'scalar',
  run: ({ a, b, c }) => intOperations[name].compute(64, c, longProduct(signed, a, b)),
}));

const comparisons = {
  cmp: { doc: 'Sets the flags as subtracting would', flags: subtractionFlags },
  cmn: { doc: 'Sets the flags as adding would, which compares with the negation', flags: additionFlags },
  tst: {
    doc: 'Sets the flags by the bits that both operands have set',
    flags: (width: Width, a: bigint, b: bigint) => resultFlags(width, a & b),
  },
};

export const compare = family([keysOf(comparisons), widths, booleans], (name, width, isImmediate) => {
  const constant = name === 'tst' ? logicalSpec(width) : arithmeticSpec;
  return {
    asm: `${name} {a}, ${isImmediate ? '#' : ''}{b}`,
    operands: { a: use(general(width)), b: isImmediate ? constant : use(general(width)) },
    doc: `${comparisons[name].doc}.`,
    lanes: 'scalar',
    flags: 'writes',
    run({ a, b }, cpu) {
      cpu.flags = comparisons[name].flags(width, a, b);
    },
  };
});

export const subs = family([widths], (width) => ({
  asm: 'subs {d}, {a}, {b}',
  operands: { d: def(general(width)), a: use(general(width)), b: use(general(width)) },
  doc: 'Subtracts, and sets the flags.',
  lanes: 'scalar',
  flags: 'writes',
  run({ a, b }, cpu) {
    cpu.flags = subtractionFlags(width, a, b);
    return a - b;
  },
}));

export const compareModified = family([['shift', 'extend'], widths], (how, width) => ({
  asm: 'cmp {a}, {b}, {modifier}',
  operands: {
    a: use(general(width)),
    b: use(how === 'shift' ? general(width) : W),
    modifier: how === 'shift' ? shiftSpec : extendSpec,
  },
  doc: `${comparisons.cmp.doc}, after ${how}ing the second operand.`,
  lanes: 'scalar',
  flags: 'writes',
  run({ a, b, modifier }, cpu) {
    cpu.flags = subtractionFlags(width, a, how === 'shift' ? applyShift(width, b, modifier) : applyExtend(b, modifier));
  },
}));

export const flagsOperand = immediate([0, 2, 4, 9, 15]);

export const ccmp = family([widths, booleans], (width, isImmediate) => ({
  asm: `ccmp {a}, ${isImmediate ? '#' : ''}{b}, #{otherwise}, {condition}`,
  operands: {
    a: use(general(width)),
    b: isImmediate ? immediate([0, 1, 31]) : use(general(width)),
    otherwise: flagsOperand,
    condition: conditionOperand,
  },
  doc: 'Compares if the condition holds, and otherwise sets the flags to a constant. It chains tests without a branch.',
  lanes: 'scalar',
  flags: 'both',
  run({ a, b, otherwise, condition }, cpu) {
    cpu.flags = holds(condition, cpu.flags) ? subtractionFlags(width, a, b) : Number(otherwise);
  },
}));

const selections = {
  csel: { doc: 'the second', alter: (b: bigint) => b },
  csinc: { doc: 'the second plus one', alter: (b: bigint) => b + 1n },
  csinv: { doc: 'the second inverted', alter: (b: bigint) => ~b },
  csneg: { doc: 'the second negated', alter: (b: bigint) => -b },
};
export type Selection = keyof typeof selections;

/** With `isZero`, the second operand is the zero register. */
export const conditionalSelect = family([keysOf(selections), widths, booleans], (name, width, isZero) => {
  if (name === 'csneg' && isZero) return undefined;
  const registers = general(width);
  return {
    asm: `${name} {d}, {a}, ${isZero ? zeroRegister(width) : '{b}'}, {condition}`,
    operands: {
      d: def(registers),
      a: use(registers),
      ...(!isZero && { b: use(registers) }),
      condition: conditionOperand,
    },
    doc: `Takes the first operand if the condition holds, and otherwise ${selections[name].doc}.`,
    lanes: 'scalar',
    flags: 'reads',
    run: ({ a, b = 0n, condition }, cpu) => (holds(condition, cpu.flags) ? a : selections[name].alter(b)),
  };
});

export const conditionalChange = family([['inc', 'neg'], widths], (name, width) => ({
  asm: `c${name} {d}, {a}, {condition}`,
  operands: { d: def(general(width)), a: use(general(width)), condition: conditionOperand },
  doc: `${name === 'inc' ? 'Adds one' : 'Negates'} if the condition holds.`,
  lanes: 'scalar',
  flags: 'reads',
  run: ({ a, condition }, cpu) => (holds(condition, cpu.flags) ? selections[`cs${name}`].alter(a) : a),
}));

export const conditionalSet = family([['cset', 'csetm'], widths], (name, width) => ({
  asm: `${name} {d}, {condition}`,
  operands: { d: def(general(width)), condition: conditionOperand },
  doc: `Gives ${name === 'cset' ? '1' : 'all ones'} if the condition holds, and otherwise 0.`,
  lanes: 'scalar',
  flags: 'reads',
  run: ({ condition }, cpu) => (holds(condition, cpu.flags) ? (name === 'cset' ? 1n : -1n) : 0n),
}));
