/** Atomics. Armv8.0 loops on exclusive accesses, each loop one row so that no spill can land inside it. */

import { type Cpu, def, use } from '../../../codegen/row';
import { subtractionFlags } from '../../arm/conditions';
import { type Size, sizes } from '../../arm/sizes';
import { compareAndSwapPair } from '../../semantics';
import { general, W, X } from '../registers';
import { booleans, family, sveFamily } from './family';
import { bareAddress } from './memory';

const suffix = (size: Size): string => ({ 8: 'b', 16: 'h', 32: '', 64: '' })[size];
const atomic = { lanes: 'scalar', effect: 'other' } as const;

export const barrier = family([['ish', 'ishld']], (scope) => ({
  asm: `dmb ${scope}`,
  operands: {},
  doc: `Orders earlier ${scope === 'ish' ? 'loads and stores' : 'loads'} before later loads and stores.`,
  ...atomic,
  run() {},
}));

/** By size, and whether it acquires. */
export const atomicLoad = family([sizes, booleans], (size, acquires) => ({
  asm: `${acquires ? 'ldar' : 'ldr'}${suffix(size)} {d}, {address}`,
  operands: { d: def(general(size)), address: bareAddress },
  doc: acquires ? 'Loads atomically, before any later access.' : 'Loads atomically.',
  ...atomic,
  run: ({ address }, cpu) => cpu.load(address, size / 8),
}));

export const atomicStore = family([sizes, booleans], (size, releases) => ({
  asm: `${releases ? 'stlr' : 'str'}${suffix(size)} {value}, {address}`,
  operands: { value: use(general(size)), address: bareAddress },
  doc: releases ? 'Stores atomically, after every earlier access.' : 'Stores atomically.',
  ...atomic,
  run: ({ value, address }, cpu) => cpu.store(address, size / 8, BigInt.asUintN(size, value)),
}));

const updateNames = ['xchg', 'add'] as const;
const updateDocs = { xchg: 'Atomically exchanges a register with memory', add: 'Atomically adds to memory' };

function update(cpu: Cpu, address: bigint, size: Size, change: (old: bigint) => bigint): bigint {
  const old = cpu.load(address, size / 8);
  cpu.store(address, size / 8, BigInt.asUintN(size, change(old)));
  return old;
}

const loadExclusive = (size: Size, acquires: boolean): string =>
  `1: ld${acquires ? 'a' : ''}xr${suffix(size)} {d}, {address}`;
const storeExclusive = (size: Size, releases: boolean, value: string): string =>
  `st${releases ? 'l' : ''}xr${suffix(size)} {failed}, {${value}}, {address}\ncbnz {failed}, 1b`;

/** By operation, size, and whether it acquires and releases. */
export const updateLoop = family([updateNames, sizes, booleans, booleans], (name, size, acquires, releases) => {
  const registers = general(size);
  const store = storeExclusive(size, releases, name === 'add' ? 'sum' : 'value');
  return {
    asm: `${loadExclusive(size, acquires)}\n${name === 'add' ? 'add {sum}, {d}, {value}\n' : ''}${store}`,
    operands: {
      d: def(registers, { early: true }),
      failed: def(W, { early: true }),
      ...(name === 'add' && { sum: def(registers, { early: true }) }),
      address: bareAddress,
      value: use(registers),
    },
    doc: `${updateDocs[name]}, trying again until no other core came between.`,
    ...atomic,
    run({ address, value }, cpu) {
      const d = update(cpu, address, size, (old) => (name === 'add' ? old + value : value));
      return { d, failed: 0n, ...(name === 'add' && { sum: d + value }) };
    },
  };
});

function compareAndSwap(size: Size, { address, expected, value }: Readonly<Record<string, bigint>>, cpu: Cpu): bigint {
  return update(cpu, address, size, (old) => (old === BigInt.asUintN(size, expected) ? value : old));
}

const swapDoc = 'Atomically stores a value if memory holds the expected one, and gives what it held';

export const compareAndSwapLoop = family([sizes, booleans, booleans], (size, acquires, releases) => ({
  asm: [
    'mov {failed}, #0',
    loadExclusive(size, acquires),
    `cmp {d}, {expected}${size < 32 ? `, uxt${suffix(size)}` : ''}`,
    'b.ne 2f',
    storeExclusive(size, releases, 'value'),
    '2:',
  ].join('\n'),
  operands: {
    d: def(general(size), { early: true }),
    failed: def(W, { early: true }),
    address: bareAddress,
    expected: use(general(size)),
    value: use(general(size)),
  },
  doc: `${swapDoc}, trying again if another core came between.`,
  ...atomic,
  flags: 'writes',
  run(operands, cpu) {
    const d = compareAndSwap(size, operands, cpu);
    cpu.flags = subtractionFlags(size === 64 ? 64 : 32, d, BigInt.asUintN(size, operands.expected));
    return { d, failed: 0n };
  },
}));

const ordered = (stem: string, size: Size, acquires: boolean, releases: boolean): string =>
  `${stem}${acquires ? 'a' : ''}${releases ? 'l' : ''}${suffix(size)}`;

/** Armv8.1 does each in one instruction. */
export const updateAtOnce = sveFamily([updateNames, sizes, booleans, booleans], (name, size, acquires, releases) => ({
  asm: `${ordered(name === 'add' ? 'ldadd' : 'swp', size, acquires, releases)} {value}, {d}, {address}`,
  operands: { d: def(general(size)), address: bareAddress, value: use(general(size)) },
  doc: `${updateDocs[name]}, and gives what it held.`,
  ...atomic,
  run: ({ address, value }, cpu) => update(cpu, address, size, (old) => (name === 'add' ? old + value : value)),
}));

export const compareAndSwapAtOnce = sveFamily([sizes, booleans, booleans], (size, acquires, releases) => ({
  asm: `${ordered('cas', size, acquires, releases)} {d}, {value}, {address}`,
  operands: {
    d: def(general(size), { tiedTo: 'expected' }),
    address: bareAddress,
    expected: use(general(size)),
    value: use(general(size)),
  },
  doc: `${swapDoc}.`,
  ...atomic,
  run: (operands, cpu) => compareAndSwap(size, operands, cpu),
}));

/** By whether it acquires and releases. Only a store that succeeds shows that the pair was read in one piece. */
export const compareAndSwapPairLoop = family([booleans, booleans], (acquires, releases) => {
  const store = (low: string, high: string) =>
    `st${releases ? 'l' : ''}xp {failed}, {${low}}, {${high}}, {address}\ncbnz {failed}, 1b`;
  return {
    asm: [
      `1: ld${acquires ? 'a' : ''}xp {low}, {high}, {address}`,
      'cmp {low}, {expectedLow}',
      'ccmp {high}, {expectedHigh}, #0, eq',
      'b.ne 2f',
      store('nextLow', 'nextHigh'),
      'b 3f',
      `2: ${store('low', 'high')}`,
      '3:',
    ].join('\n'),
    operands: {
      low: def(X, { early: true }),
      high: def(X, { early: true }),
      failed: def(W, { early: true }),
      address: bareAddress,
      expectedLow: use(X),
      expectedHigh: use(X),
      nextLow: use(X),
      nextHigh: use(X),
    },
    doc: `${swapDoc}, 16 bytes at once, trying again if another core came between.`,
    ...atomic,
    flags: 'writes',
    run(operands, cpu) {
      const old = compareAndSwapPair(operands.address, operands, cpu);
      cpu.flags = old.low === operands.expectedLow ? subtractionFlags(64, old.high, operands.expectedHigh) : 0;
      return { ...old, failed: 0n };
    },
  };
});
