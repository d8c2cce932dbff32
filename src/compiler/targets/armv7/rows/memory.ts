/** Addresses, loads and stores. */

import { SIMULATED_GUARD } from '../../../codegen/harden/hooks';
import type { ThreadModel } from '../../../codegen/machine';
import { def, type Row, type RowDefinition, type SpelledAddress, symbol, use } from '../../../codegen/row';
import { interpret, wrap } from '../../../ir/arithmetic';
import { subtractionFlags } from '../../arm/conditions';
import { callsLoader, laneOf, withLane } from '../../semantics';
import { floatClass, GPR, HALF, LIST, R0 } from '../registers';
import { family, floatMemory, memory, pointer, pooled, relativeAddress, shortMemory, single } from './catalogue';

const letters: Readonly<Record<number, string>> = { 1: 'b', 2: 'h', 4: '' };
const sizes = [1, 2, 4];
const [d, source] = [def(GPR), use(GPR)];

export const load = family([sizes, [false, true]], (bytes, isSigned) =>
  isSigned && bytes === 4
    ? undefined
    : {
        asm: `ldr${isSigned ? 's' : ''}${letters[bytes]} {d}, {at}`,
        operands: { d, at: isSigned || bytes === 2 ? shortMemory : memory },
        doc: `Loads ${8 * bytes} bits${bytes < 4 ? `, and extends them with ${isSigned ? 'their sign' : 'zeros'}` : ''}.`,
        lanes: 'scalar',
        effect: 'load',
        run: ({ at }, cpu) => interpret(8 * bytes, cpu.load(at, bytes), isSigned),
      },
);

export const store = family([sizes], (bytes) => ({
  asm: `str${letters[bytes]} {a}, {at}`,
  operands: { a: source, at: bytes === 2 ? shortMemory : memory },
  doc: `Stores ${8 * bytes} bits.`,
  lanes: 'scalar',
  effect: 'store',
  run: ({ a, at }, cpu) => cpu.store(at, bytes, wrap(8 * bytes, a)),
}));

export const loadFloat = family([[32, 64]], (bits) => ({
  asm: 'vldr {d}, {at}',
  operands: { d: def(floatClass(bits)), at: floatMemory },
  doc: `Loads ${bits} bits from an address that is a multiple of 4.`,
  lanes: 'scalar',
  effect: 'load',
  run: ({ at }, cpu) => cpu.load(at, bits / 8),
}));

export const storeFloat = family([[32, 64]], (bits) => ({
  asm: 'vstr {a}, {at}',
  operands: { a: use(floatClass(bits)), at: floatMemory },
  doc: `Stores ${bits} bits at an address that is a multiple of 4.`,
  lanes: 'scalar',
  effect: 'store',
  run: ({ a, at }, cpu) => cpu.store(at, bits / 8, wrap(bits, a)),
}));

export const laneSizes = [8, 16, 32, 64] as const;

export const loadVector = family([laneSizes], (bits) => ({
  asm: `vld1.${bits} {d}, {at}`,
  operands: { d: def(LIST), at: pointer },
  doc: 'Loads a vector.',
  lanes: 'sensitive',
  effect: 'load',
  run: ({ at }, cpu) => cpu.load(at, 16),
}));

export const storeVector = family([laneSizes], (bits) => ({
  asm: `vst1.${bits} {a}, {at}`,
  operands: { a: use(LIST), at: pointer },
  doc: 'Stores a vector.',
  lanes: 'sensitive',
  effect: 'store',
  run: ({ a, at }, cpu) => cpu.store(at, 16, wrap(128, a)),
}));

const firstLane = (bits: number, name: string): string => `{{${name}}${bits < 64 ? '[0]' : ''}}`;

export const loadLow = family([laneSizes], (bits) => ({
  asm: `vld1.${bits} ${firstLane(bits, 'd')}, {at}`,
  operands: { d: def(HALF[0], { tiedTo: 'old' }), old: use(HALF[0]), at: pointer },
  doc: `Loads the low ${bits} bits of a vector.`,
  lanes: 'sensitive',
  effect: 'load',
  run: ({ old, at }, cpu) => withLane(old, bits, 0n, cpu.load(at, bits / 8)),
}));

export const storeLow = family([laneSizes], (bits) => ({
  asm: `vst1.${bits} ${firstLane(bits, 'a')}, {at}`,
  operands: { a: use(HALF[0]), at: pointer },
  doc: `Stores the low ${bits} bits of a vector.`,
  lanes: 'sensitive',
  effect: 'store',
  run: ({ a, at }, cpu) => cpu.store(at, bits / 8, laneOf(a, bits, 0n)),
}));

export const loadConstant = single({
  asm: `${relativeAddress('r12', '{at}')}\nvld1.64 {d}, [r12]`,
  operands: { d: def(LIST), at: pooled },
  doc: 'Loads a vector from the constant pool.',
  lanes: 'sensitive',
  effect: 'load',
  run: ({ at }, cpu) => cpu.load(at, 16),
});

/** `frame.ts` replaces it with an addition. */
export const addressOfSlot = single({
  asm: 'add {d}, {at}',
  operands: { d, at: { ...memory, spell: ({ base, offset }: SpelledAddress) => `${base}, #${offset}` } },
  doc: 'Gives the address of a place in the frame.',
  lanes: 'scalar',
  run: ({ at }) => at,
});

function finding(asm: string, doc: string, traits?: Partial<RowDefinition>): Row {
  const operands = { d: def(GPR, traits?.control && { fixed: R0 }), name: symbol };
  return single({ asm, operands, doc, lanes: 'scalar', run: ({ name }) => name, ...traits });
}

/** The literal lies in the code, just after its use, so that it is in reach however long the function is. */
const withLiteral = (relocation: string, user: string): string =>
  `ldr {d}, 2f\n1: ${user}\nb 3f\n2: .long {name}(${relocation})${relocation === 'TPOFF' ? '' : '-((1b+8)-2b)'}\n3:`;
const readThreadPointer = 'mrc p15, #0, r12, c13, c0, #3';

export const nearAddress = finding(
  relativeAddress('{d}', '{name}'),
  "Finds a symbol's address by its distance from the code.",
);
const fromTable = withLiteral('GOT_PREL', 'ldr {d}, [pc, {d}]');
export const farAddress = finding(fromTable, "Loads a symbol's address from the global offset table.");

const dynamic = finding(
  `${withLiteral('TLSGD', 'add {d}, pc, {d}')}\nbl __tls_get_addr`,
  "Asks the loader for a thread-local variable's address.",
  callsLoader,
);

export const threadAddress: Readonly<Record<ThreadModel, Row>> = {
  generaldynamic: dynamic,
  localdynamic: dynamic,
  initialexec: finding(
    `${withLiteral('GOTTPOFF', 'ldr {d}, [pc, {d}]')}\n${readThreadPointer}\nadd {d}, r12, {d}`,
    "Adds a thread-local variable's offset, from the global offset table, to the thread pointer.",
  ),
  localexec: finding(
    `${readThreadPointer}\n${withLiteral('TPOFF', 'add {d}, r12, {d}')}`,
    "Adds a thread-local variable's offset, which the linker knows, to the thread pointer.",
  ),
};

export const loadGuard = finding(`${fromTable}\nldr {d}, [{d}]`, "Loads the stack protector's secret.", {
  run: () => wrap(32, SIMULATED_GUARD),
});

export const preload = single({
  asm: 'pld [{at}]',
  operands: { at: use(GPR) },
  doc: 'Starts to bring a line into the cache. It never faults.',
  lanes: 'scalar',
  effect: 'other',
  run() {},
});

export const barrier = single({
  asm: 'dmb ish',
  operands: {},
  doc: 'Keeps the accesses before it ahead of those after it, as other processors see them.',
  lanes: 'scalar',
  effect: 'other',
  run() {},
});

export const compareAndSwap = family([sizes], (bytes) => ({
  asm: `1: ldrex${letters[bytes]} {d}, {at}\ncmp {d}, {expected}\nbne 2f\nstrex${letters[bytes]} r12, {next}, {at}\ncmp r12, #0\nbne 1b\n2: clrex`,
  operands: { d: def(GPR, { early: true }), at: pointer, expected: source, next: source },
  doc: 'Stores a value if memory has the expected one, trying again if another processor came between. Gives the old one.',
  lanes: 'scalar',
  effect: 'other',
  flags: 'writes',
  run({ at, expected, next }, cpu) {
    const old = cpu.load(at, bytes);
    cpu.flags = subtractionFlags(32, old, expected);
    if (old === wrap(32, expected)) cpu.store(at, bytes, wrap(8 * bytes, next));
    return old;
  },
}));
