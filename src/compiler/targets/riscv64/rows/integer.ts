/** Integer arithmetic, loads and stores. */

import { SIMULATED_GUARD } from '../../../codegen/harden/hooks';
import type { ThreadModel } from '../../../codegen/machine';
import type { OperandSpec, SpelledAddress } from '../../../codegen/row';
import { def, immediate, symbol, use } from '../../../codegen/row';
import { interpret, wrap } from '../../../ir/arithmetic';
import { callsLoader } from '../../semantics';
import { A0, GPR, SP } from '../registers';
import type { RiscvDefinition, RiscvRow } from './catalogue';
import { family, immediate12, memory, pooled, single } from './catalogue';

type Compute = (a: bigint, b: bigint, bits: number) => bigint;

const signed = (bits: number, value: bigint): bigint => BigInt.asIntN(bits, value);
const onSigned =
  (compute: Compute): Compute =>
  (a, b, bits) =>
    compute(signed(bits, a), signed(bits, b), bits);
const onUnsigned =
  (compute: Compute): Compute =>
  (a, b, bits) =>
    compute(wrap(bits, a), wrap(bits, b), bits);

/** What each operation computes, for lanes too. No division traps. */
export const operations = {
  add: ['Adds', (a, b) => a + b],
  sub: ['Subtracts', (a, b) => a - b],
  and: ['Keeps the common bits of', (a, b) => a & b],
  or: ['Merges the bits of', (a, b) => a | b],
  xor: ['Keeps the differing bits of', (a, b) => a ^ b],
  sll: ['Shifts left', (a, b, bits) => a << (b & BigInt(bits - 1))],
  srl: ['Shifts right, filling with zeros,', (a, b, bits) => wrap(bits, a) >> (b & BigInt(bits - 1))],
  sra: ['Shifts right, filling with the sign,', (a, b, bits) => signed(bits, a) >> (b & BigInt(bits - 1))],
  slt: ['Gives 1 if the first is less, and else 0, of two signed', onSigned((a, b) => BigInt(a < b))],
  sltu: ['Gives 1 if the first is less, and else 0, of two unsigned', onUnsigned((a, b) => BigInt(a < b))],
  mul: ['Multiplies', (a, b) => a * b],
  mulh: ['Gives the high half of the product of signed', onSigned((a, b, bits) => (a * b) >> BigInt(bits))],
  mulhu: ['Gives the high half of the product of unsigned', onUnsigned((a, b, bits) => (a * b) >> BigInt(bits))],
  div: ['Divides signed', onSigned((a, b) => (b === 0n ? -1n : a / b))],
  divu: ['Divides unsigned', onUnsigned((a, b) => (b === 0n ? -1n : a / b))],
  rem: ['Gives the remainder of signed', onSigned((a, b) => (b === 0n ? a : a % b))],
  remu: ['Gives the remainder of unsigned', onUnsigned((a, b) => (b === 0n ? a : a % b))],
} as const satisfies Record<string, readonly [string, Compute]>;

export type IntegerOperation = keyof typeof operations;
const names = Object.keys(operations) as IntegerOperation[];
const widths = [32, 64] as const;
const hasWordForm = (name: string): boolean => !/^(and|x?or|slt|mulh)/.test(name);
export const isShift = (name: string): boolean => /^s[lr][la]$/.test(name);

function arithmetic(
  name: IntegerOperation,
  bits: number,
  mnemonic: string,
  b: OperandSpec,
): RiscvDefinition | undefined {
  const [verb, compute] = operations[name];
  if (bits === 32 && !hasWordForm(name)) return undefined;
  return {
    asm: `${mnemonic}${bits === 32 ? 'w' : ''} {d}, {a}, {b}`,
    operands: { d: def(GPR), a: use(GPR), b },
    doc: bits === 32 ? `${verb} 32-bit integers, and extends the result with its sign.` : `${verb} integers.`,
    lanes: 'scalar',
    isWord: bits === 32,
    run: ({ a, b }) => wrap(64, signed(bits, compute(a, b, bits))),
  };
}

export const withRegister = family([names, widths], (name, bits) => arithmetic(name, bits, name, use(GPR)));

export const withImmediate = family(
  [names.filter((name) => /^(add|and|x?or|s[lr])/.test(name)), widths],
  (name, bits) =>
    arithmetic(
      name,
      bits,
      name === 'sltu' ? 'sltiu' : `${name}i`,
      isShift(name) ? immediate([0, 1, bits - 1]) : immediate12,
    ),
);

const unaries = {
  mv: ['Copies a register.', (a) => a],
  not: ['Inverts every bit.', (a) => ~a],
  neg: ['Negates an integer.', (a) => -a],
  negw: ['Negates a 32-bit integer, and extends the result with its sign.', (a) => signed(32, -a)],
  'sext.w': ['Extends 32 bits with their sign.', (a) => signed(32, a)],
  seqz: ['Gives 1 for zero, and else 0.', (a) => BigInt(wrap(64, a) === 0n)],
  snez: ['Gives 0 for zero, and else 1.', (a) => BigInt(wrap(64, a) !== 0n)],
} as const satisfies Record<string, readonly [string, (a: bigint) => bigint]>;

export const unary = family([Object.keys(unaries) as (keyof typeof unaries)[]], (name) => ({
  asm: `${name} {d}, {a}`,
  operands: { d: def(GPR), a: use(GPR) },
  doc: unaries[name][0],
  lanes: 'scalar',
  isWord: name.endsWith('w'),
  run: ({ a }) => wrap(64, unaries[name][1](a)),
}));

export const li = single({
  asm: 'li {d}, {i}',
  operands: { d: def(GPR), i: immediate([0, -1, 2047, 0x12345000, 0x7fffffff, -0x80000000, 0x123456789n]) },
  doc: 'Sets a register to a constant. The assembler builds one of more than 12 bits in several steps.',
  lanes: 'scalar',
  run: ({ i }) => wrap(64, i),
});

export const addressOfSlot = single({
  asm: 'addi {d}, {from}',
  operands: { d: def(GPR), from: { ...memory, spell: ({ base, offset }: SpelledAddress) => `${base}, ${offset}` } },
  doc: 'Computes an address.',
  lanes: 'scalar',
  run: ({ from }) => from,
});

export const accessSizes = [1, 2, 4, 8] as const;
export const sizeLetters: Readonly<Record<number, string>> = { 1: 'b', 2: 'h', 4: 'w', 8: 'd' };

export const load = family([accessSizes as readonly number[], [true, false]], (bytes, isSigned) =>
  bytes === 8 && !isSigned
    ? undefined
    : {
        asm: `l${sizeLetters[bytes]}${isSigned ? '' : 'u'} {d}, {from}`,
        operands: { d: def(GPR), from: memory },
        doc: `Loads ${8 * bytes} bits${bytes < 8 ? `, and extends them with ${isSigned ? 'their sign' : 'zeros'}` : ''}.`,
        lanes: 'scalar',
        effect: 'load',
        run: ({ from }, cpu) => wrap(64, interpret(8 * bytes, cpu.load(from, bytes), isSigned)),
      },
);

export const store = family([accessSizes as readonly number[]], (bytes) => ({
  asm: `s${sizeLetters[bytes]} {a}, {to}`,
  operands: { a: use(GPR), to: memory },
  doc: `Stores ${8 * bytes} bits.`,
  lanes: 'scalar',
  effect: 'store',
  run: ({ a, to }, cpu) => cpu.store(to, bytes, wrap(8 * bytes, a)),
}));

export const loadPooled = single({
  asm: 'ld {d}, {from}',
  operands: { d: def(GPR), from: pooled },
  doc: 'Loads a constant, from an address relative to this instruction.',
  lanes: 'scalar',
  effect: 'load',
  run: ({ from }, cpu) => cpu.load(from, 8),
});

function finding(asm: string, doc: string, traits?: Partial<RiscvDefinition>): RiscvRow {
  const d = def(GPR, traits && { fixed: A0 });
  return single({ asm, operands: { d, name: symbol }, doc, lanes: 'scalar', run: ({ name }) => name, ...traits });
}

export const nearAddress = finding('lla {d}, {name}', "Computes a symbol's address, relative to this instruction.");
export const farAddress = finding('la {d}, {name}', "Loads a symbol's address from the global offset table.");

const dynamic = finding(
  'la.tls.gd {d}, {name}\ncall __tls_get_addr@plt',
  "Asks the loader for a thread-local variable's address.",
  callsLoader,
);

export const threadAddress: Readonly<Record<ThreadModel, RiscvRow>> = {
  generaldynamic: dynamic,
  localdynamic: dynamic,
  initialexec: finding(
    'la.tls.ie {d}, {name}\nadd {d}, {d}, tp',
    "Adds a thread-local variable's offset, from the global offset table, to the thread pointer.",
  ),
  localexec: finding(
    'lui {d}, %tprel_hi({name})\nadd {d}, {d}, tp, %tprel_add({name})\naddi {d}, {d}, %tprel_lo({name})',
    "Adds a thread-local variable's offset, which the linker knows, to the thread pointer.",
  ),
};

export const loadGuard = single({
  asm: 'la {d}, {name}\nld {d}, 0({d})',
  operands: { d: def(GPR), name: symbol },
  doc: "Loads the stack protector's secret from a global variable.",
  lanes: 'scalar',
  run: () => SIMULATED_GUARD,
});

const onStack = { lanes: 'scalar', effect: 'other' } as const;

export const allocateStack = single({
  ...onStack,
  asm: 'sub sp, sp, {size}\nmv {d}, sp',
  operands: { d: def(GPR), size: use(GPR) },
  doc: 'Grows the stack, and gives the new stack pointer.',
  run({ size }, cpu) {
    cpu.write(SP, wrap(64, cpu.read(SP) - size));
    return cpu.read(SP);
  },
});

export const readStackPointer = single({
  ...onStack,
  asm: 'mv {d}, sp',
  operands: { d: def(GPR) },
  doc: 'Copies the stack pointer.',
  run: (_, cpu) => cpu.read(SP),
});

export const writeStackPointer = single({
  ...onStack,
  asm: 'mv sp, {a}',
  operands: { a: use(GPR) },
  doc: 'Sets the stack pointer.',
  run: ({ a }, cpu) => cpu.write(SP, a),
});
