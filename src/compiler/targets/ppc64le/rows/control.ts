/** Jumps, calls, the stack pointer and atomics. */

import { def, immediate, label, symbol, use } from '../../../codegen/row';
import { compareAndSwapPair, loadPair } from '../../semantics';
import { GPR, r, STACK_POINTER } from '../registers';
import { type PowerRow, row, unitLetter, unitNames } from './define';
import { indexedAddress } from './memory';

const lanes = 'scalar';

export const b = row({
  asm: 'b {target}',
  operands: { target: label },
  doc: 'Jumps.',
  lanes,
  control: 'jump',
  run: ({ target }, cpu) => cpu.jump(target),
});

export const bctr = row({
  asm: 'mtctr {a}\nbctr',
  operands: { a: use(GPR) },
  doc: 'Jumps to an address, by way of the count register.',
  lanes,
  control: 'indirect',
  run: ({ a }, cpu) => cpu.jump(a),
});

export const bl = row({
  asm: 'bl {callee}\nnop',
  operands: { callee: symbol },
  doc: 'Calls a function. If that has another TOC, the linker turns the nop after it into a reload of r2.',
  lanes,
  effect: 'other',
  flags: 'writes',
  control: 'call',
  run: ({ callee }, cpu) => cpu.call(callee),
});

export const bctrl = row({
  asm: 'std %r2, 24(%r1)\nmtctr {a}\nbctrl\nld %r2, 24(%r1)',
  operands: { a: use(GPR, { fixed: r(12) }) },
  doc: 'Calls the address in r12, from which the callee finds its TOC. Ours is saved and reloaded around it.',
  lanes,
  effect: 'other',
  flags: 'writes',
  control: 'call',
  run: ({ a }, cpu) => cpu.call(a),
});

export const tailCall = row({
  asm: 'b {callee}',
  operands: { callee: symbol },
  doc: 'Jumps to a function, which returns to our caller.',
  lanes,
  effect: 'other',
  control: 'exit',
  run: ({ callee }, cpu) => cpu.jump(callee),
});

export const blr = row({
  asm: 'blr',
  operands: {},
  doc: 'Returns to the address in the link register.',
  lanes,
  control: 'return',
  run: (_, cpu) => cpu.return(),
});

export const trap = row({
  asm: 'trap',
  operands: {},
  doc: 'Stops the program.',
  lanes,
  effect: 'other',
  control: 'exit',
  run: (_, cpu) => cpu.trap('trap'),
});

// The simulator keeps return addresses itself, so it has no link register.
export const mflr = row({
  asm: 'mflr {d}',
  operands: { d: def(GPR) },
  doc: 'Reads the return address from the link register.',
  lanes,
  effect: 'other',
  run: () => 0n,
});

export const mtlr = row({
  asm: 'mtlr {a}',
  operands: { a: use(GPR) },
  doc: 'Puts the return address back in the link register.',
  lanes,
  effect: 'other',
  run: () => {},
});

const pushFrame: PowerRow['run'] = ({ n }, cpu) => {
  const old = cpu.read(STACK_POINTER);
  const pointer = BigInt.asUintN(64, old + n);
  cpu.store(pointer, 8, old);
  cpu.write(STACK_POINTER, pointer);
};
const pushDoc = 'Makes a frame: moves the stack pointer, and stores its old value where it now points.';

export const stdu = row({
  asm: 'stdu %r1, {n}(%r1)',
  operands: { n: immediate([-32, -112]) },
  doc: pushDoc,
  lanes,
  effect: 'other',
  run: pushFrame,
});

export const stdux = row({
  asm: 'stdux %r1, %r1, {n}',
  operands: { n: use(GPR) },
  doc: pushDoc,
  lanes,
  effect: 'other',
  run: pushFrame,
});

const stepping = (asm: string, n: PowerRow['specs'][number]) =>
  row({
    asm,
    operands: { link: use(GPR), n },
    doc: "Moves the stack pointer, and stores the link to the caller's frame there, which touches the new page.",
    lanes,
    effect: 'other',
    run: ({ link, n }, cpu) => {
      const pointer = BigInt.asUintN(64, cpu.read(STACK_POINTER) + n);
      cpu.store(pointer, 8, link);
      cpu.write(STACK_POINTER, pointer);
    },
  });

export const stepStack = {
  immediate: stepping('stdu {link}, {n}(%r1)', immediate([-32, -112])),
  register: stepping('stdux {link}, %r1, {n}', use(GPR)),
};

export const moveStack = row({
  asm: 'ld %r0, 0(%r1)\nmr %r1, {a}\nstd %r0, 0(%r1)',
  operands: { a: use(GPR) },
  doc: "Moves the stack pointer, and with it the link to the caller's frame.",
  lanes,
  effect: 'other',
  run: ({ a }, cpu) => {
    cpu.store(a, 8, cpu.load(cpu.read(STACK_POINTER), 8));
    cpu.write(STACK_POINTER, a);
  },
});

export const growStack = row({
  asm: 'ld %r0, 0(%r1)\nstdux %r0, %r1, {a}',
  operands: { a: use(GPR) },
  doc: "Adds a negative size to the stack pointer, and moves the link to the caller's frame in the same step.",
  lanes,
  // The loop that may take its place, to probe the stack, compares.
  flags: 'writes',
  effect: 'other',
  run: ({ a }, cpu) => {
    const old = cpu.read(STACK_POINTER);
    const pointer = BigInt.asUintN(64, old + a);
    cpu.store(pointer, 8, cpu.load(old, 8));
    cpu.write(STACK_POINTER, pointer);
  },
});

export const readStack = row({
  asm: 'mr {d}, %r1',
  operands: { d: def(GPR) },
  doc: 'Reads the stack pointer.',
  lanes,
  effect: 'other',
  run: (_, cpu) => cpu.read(STACK_POINTER),
});

const barrier = (asm: string, doc: string) => row({ asm, operands: {}, doc, lanes, effect: 'other', run: () => {} });

export const sync = barrier('sync', 'Orders every earlier memory access before every later one.');
export const lwsync = barrier('lwsync', 'Orders memory accesses, except a store before a load.');

function atomicsOf(bytes: number) {
  const letter = unitLetter(8 * bytes);
  const reserve = `l${letter}arx {d}, {m}`;
  const storeIfReserved = (value: string) => `st${letter}cx. ${value}, {m}`;
  const loop = (
    lines: string[],
    inputs: PowerRow['operands'],
    doc: string,
    next: (old: bigint, operands: Readonly<Record<string, bigint>>) => bigint,
  ) =>
    row({
      asm: [reserve, ...lines, `bne .-${4 * (lines.length + 1)}`].join('\n'),
      operands: { d: def(GPR, { early: true }), m: indexedAddress, ...inputs },
      doc: `Atomically ${doc}, trying again if another thread gets between the load and the store.`,
      lanes,
      effect: 'other',
      flags: 'writes',
      run: (operands, cpu) => {
        const old = cpu.load(operands.m, bytes);
        cpu.store(operands.m, bytes, BigInt.asUintN(8 * bytes, next(old, operands)));
        return old;
      },
    });
  const unit = unitNames[8 * bytes];
  const compared = bytes === 8 ? 64 : 32;
  const a = use(GPR);
  return {
    exchange: loop([storeIfReserved('{a}')], { a }, `exchanges a ${unit}`, (_, { a }) => a),
    add: loop(['add %r0, {d}, {a}', storeIfReserved('%r0')], { a }, `adds to a ${unit}`, (old, { a }) => old + a),
    compareExchange: loop(
      [`cmp${unitLetter(compared)} {d}, {expected}`, 'bne .+12', storeIfReserved('{a}')],
      { expected: a, a },
      `replaces a ${unit} that has the expected value`,
      (old, { expected, a }) => (old === BigInt.asUintN(compared, expected) ? a : old),
    ),
  };
}

/** By size in bytes. */
export const atomics = Object.fromEntries([1, 2, 4, 8].map((bytes) => [bytes, atomicsOf(bytes)]));

// A quadword is held in an even register and the next, with its high half in the even one.
const fixedAt = (number: number) => ({ fixed: r(number) });
const quadword = { low: def(GPR, fixedAt(7)), high: def(GPR, fixedAt(6)), pointer: use(GPR, fixedAt(3)) };

export const lq = row({
  asm: 'lq {high}, 0({pointer})',
  operands: quadword,
  doc: 'Loads a quadword atomically: its high half into r6, and its low half into r7.',
  lanes,
  effect: 'other',
  run: ({ pointer }, cpu) => loadPair(pointer, cpu),
});

export const compareExchangeQuadword = row({
  asm: [
    'lqarx {high}, 0, {pointer}',
    'cmpd {low}, {expectedLow}',
    'bne .+20',
    'cmpd {high}, {expectedHigh}',
    'bne .+12',
    'stqcx. {nextHigh}, 0, {pointer}',
    'bne .-24',
  ].join('\n'),
  operands: {
    ...quadword,
    expectedLow: use(GPR, fixedAt(4)),
    expectedHigh: use(GPR, fixedAt(5)),
    nextLow: use(GPR, fixedAt(9)),
    nextHigh: use(GPR, fixedAt(8)),
  },
  doc: 'Atomically replaces a quadword by r8 and r9 if it has the expected value. The old one comes to r6 and r7.',
  lanes,
  effect: 'other',
  flags: 'writes',
  run: (operands, cpu) => compareAndSwapPair(operands.pointer, operands, cpu),
});
