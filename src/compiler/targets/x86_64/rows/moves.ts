/** Moves between general registers and memory, the stack, and atomic operations. */

import { def, immediate, type Semantics, symbol, use } from '../../../codegen/row';
import { interpret, wrap } from '../../../ir/arithmetic';
import { compareAndSwapPair } from '../../semantics';
import { GPR, RAX, RBX, RCX, RDX, RSP, type Size, ZERO_EXTENDED } from '../registers';
import { type Family, family, memory, single, sizes, suffixes, wordSizes } from './family';
import { immediateFor } from './integer';

export const mov = family(wordSizes, (size) => ({
  asm: `mov${suffixes[size]} {a}, {d}`,
  operands: { d: def(GPR[size]), a: use(GPR[size]) },
  doc: 'Copies a register.',
  lanes: 'scalar',
  run: ({ a }) => wrap(size * 8, a),
}));

/** 32 bits zero-extended, 32 bits sign-extended, or all 64. */
export type ImmediateForm = 'movl' | 'movq' | 'movabsq';

const immediateExamples: Record<ImmediateForm, bigint[]> = {
  movl: [0n, 1n, -1n, 0xffffffffn],
  movq: [-1n, -0x80000000n],
  movabsq: [1n << 32n, -(1n << 63n)],
};

export const movImmediate = family<ImmediateForm>(['movl', 'movq', 'movabsq'], (form) => ({
  asm: `${form} \${i}, {d}`,
  operands: { d: def(form === 'movl' ? ZERO_EXTENDED : GPR[8]), i: immediate(immediateExamples[form]) },
  doc: 'Sets a register to a constant.',
  lanes: 'scalar',
  run: ({ i }) => wrap(form === 'movl' ? 32 : 64, i),
}));

export const clear = single({
  asm: 'xorl {d}, {d}',
  operands: { d: def(ZERO_EXTENDED) },
  doc: 'Sets a register to zero, in the shortest way.',
  lanes: 'scalar',
  flags: 'writes',
  run: () => 0n,
});

function extension(signed: boolean, to: Size): Family<Size> {
  return family(
    sizes.filter((size) => size < to),
    (from) => ({
      asm: `mov${signed ? 's' : 'z'}${suffixes[from]}${suffixes[to]} {b}, {d}`,
      operands: { d: def(signed ? GPR[to] : ZERO_EXTENDED), b: use(GPR[from]) },
      memoryBytes: from,
      doc: `Extends ${from * 8} bits with ${signed ? 'their sign' : 'zeros'}.`,
      lanes: 'scalar',
      run: ({ b }) => wrap(to * 8, interpret(from * 8, wrap(from * 8, b), signed)),
    }),
  );
}

/** By the size of the source. */
export const movzx = extension(false, 4);
export const movsxTo32 = extension(true, 4);
export const movsxTo64 = extension(true, 8);

/** Tied, so that it can be dropped after allocation where the upper half is already clear. */
export const clearUpperHalf = single({
  asm: 'movl {a}, {d}',
  operands: { d: def(ZERO_EXTENDED, { tiedTo: 'a' }), a: use(GPR[4]) },
  doc: 'Copies 32 bits, which clears the upper half of the 64-bit register.',
  lanes: 'scalar',
  run: ({ a }) => wrap(32, a),
});

export const load = family(wordSizes, (size) => ({
  asm: `mov${suffixes[size]} {from}, {d}`,
  operands: { d: def(size === 4 ? ZERO_EXTENDED : GPR[8]), from: memory },
  doc: `Loads ${size * 8} bits.`,
  lanes: 'scalar',
  effect: 'load',
  loadedBytes: size,
  run: ({ from }, cpu) => cpu.load(from, size),
}));

function storing(isImmediate: boolean): Family<Size> {
  return family(sizes, (size) => ({
    asm: `mov${suffixes[size]} ${isImmediate ? '$' : ''}{a}, {to}`,
    operands: { a: isImmediate ? immediateFor(size) : use(GPR[size]), to: memory },
    doc: `Stores ${size * 8} bits.`,
    lanes: 'scalar',
    effect: 'store',
    run: ({ a, to }, cpu) => cpu.store(to, size, wrap(size * 8, a)),
  }));
}

export const store = storing(false);
export const storeImmediate = storing(true);

export const loadFromGot = single({
  asm: 'movq {name}@GOTPCREL(%rip), {d}',
  operands: { d: def(GPR[8]), name: symbol },
  doc: "Loads a symbol's address from the global offset table.",
  lanes: 'scalar',
  run: ({ name }) => name,
});

const ordered = { lanes: 'scalar', effect: 'other' } as const;

export const push = single({
  ...ordered,
  asm: 'pushq {a}',
  operands: { a: use(GPR[8]) },
  doc: 'Pushes a register on the stack.',
  run({ a }, cpu) {
    cpu.write(RSP, cpu.read(RSP) - 8n);
    cpu.store(cpu.read(RSP), 8, a);
  },
});

export const pop = single({
  ...ordered,
  asm: 'popq {d}',
  operands: { d: def(GPR[8]) },
  doc: 'Pops a register off the stack.',
  run(_, cpu) {
    const value = cpu.load(cpu.read(RSP), 8);
    cpu.write(RSP, cpu.read(RSP) + 8n);
    return value;
  },
});

export const allocateStack = single({
  ...ordered,
  asm: 'subq {size}, %rsp\nleaq {offset}(%rsp), {d}',
  operands: { d: def(GPR[8]), size: use(GPR[8]), offset: immediate([0, 32]) },
  doc: 'Grows the stack, and gives the address of the new bytes, above the area for outgoing arguments.',
  flags: 'writes',
  run({ size, offset }, cpu) {
    cpu.write(RSP, wrap(64, cpu.read(RSP) - size));
    return cpu.read(RSP) + offset;
  },
});

export const readStackPointer = single({
  ...ordered,
  asm: 'movq %rsp, {d}',
  operands: { d: def(GPR[8]) },
  doc: 'Copies the stack pointer.',
  run: (_, cpu) => cpu.read(RSP),
});

export const writeStackPointer = single({
  ...ordered,
  asm: 'movq {a}, %rsp',
  operands: { a: use(GPR[8]) },
  doc: 'Sets the stack pointer.',
  run: ({ a }, cpu) => cpu.write(RSP, a),
});

export const mfence = single({
  ...ordered,
  asm: 'mfence',
  operands: {},
  doc: 'Waits until all earlier loads and stores are visible to other processors.',
  run: () => undefined,
});

/** Gives the old value, and stores what `next` makes of it. */
function exchanging(size: Size, next: (old: bigint, inputs: Readonly<Record<string, bigint>>) => bigint): Semantics {
  return (inputs, cpu) => {
    const old = cpu.load(inputs.to, size);
    cpu.store(inputs.to, size, wrap(size * 8, next(old, inputs)));
    return old;
  };
}

export const xchg = family(sizes, (size) => ({
  ...ordered,
  asm: `xchg${suffixes[size]} {d}, {to}`,
  operands: { d: def(GPR[size], { tiedTo: 'a' }), to: memory, a: use(GPR[size]) },
  doc: 'Exchanges a register with memory, atomically.',
  run: exchanging(size, (_, { a }) => a),
}));

export const xadd = family(sizes, (size) => ({
  ...ordered,
  asm: `lock xadd${suffixes[size]} {d}, {to}`,
  operands: { d: def(GPR[size], { tiedTo: 'a' }), to: memory, a: use(GPR[size]) },
  doc: 'Adds a register to memory atomically, and gives the old value.',
  flags: 'writes',
  run: exchanging(size, (old, { a }) => old + a),
}));

export const cmpxchg = family(sizes, (size) => ({
  ...ordered,
  asm: `lock cmpxchg${suffixes[size]} {next}, {to}`,
  operands: {
    d: def(GPR[size], { fixed: RAX }),
    to: memory,
    expected: use(GPR[size], { fixed: RAX }),
    next: use(GPR[size]),
  },
  doc: `Stores the register if memory equals ${GPR[size].spell(RAX)}, which gets the old value, atomically.`,
  mayKeepDestination: true,
  flags: 'writes',
  run: exchanging(size, (old, { expected, next }) => (old === wrap(size * 8, expected) ? next : old)),
}));

export const cmpxchg16b = single({
  ...ordered,
  asm: 'lock cmpxchg16b {to}',
  operands: {
    low: def(GPR[8], { fixed: RAX }),
    high: def(GPR[8], { fixed: RDX }),
    to: memory,
    expectedLow: use(GPR[8], { fixed: RAX }),
    expectedHigh: use(GPR[8], { fixed: RDX }),
    nextLow: use(GPR[8], { fixed: RBX }),
    nextHigh: use(GPR[8], { fixed: RCX }),
  },
  doc: 'Stores %rcx:%rbx if 16 bytes of memory equal %rdx:%rax, which gets the old value, atomically.',
  flags: 'writes',
  run: (operands, cpu) => compareAndSwapPair(operands.to, operands, cpu),
});
