/** Fences, and atomic operations, which all order both ways. */

import { def, use } from '../../../codegen/row';
import { toSigned, wrap } from '../../../ir/arithmetic';
import { GPR } from '../registers';
import { family, pointer } from './catalogue';
import { sizeLetters } from './integer';

const ordered = { lanes: 'scalar', effect: 'other' } as const;
const wordSizes: readonly number[] = [4, 8];

export const fence = family([['rw, rw', 'r, rw', 'rw, w']], (sets) => ({
  ...ordered,
  asm: `fence ${sets}`,
  operands: {},
  doc: 'Makes the earlier accesses of the first kinds visible before any later one of the second.',
  run: () => undefined,
}));

const extended = (bytes: number, value: bigint): bigint => wrap(64, toSigned(8 * bytes, value));

export const amo = family([['swap', 'add'], wordSizes], (name, bytes) => ({
  ...ordered,
  asm: `amo${name}.${sizeLetters[bytes]}.aqrl {d}, {a}, {to}`,
  operands: { d: def(GPR), to: pointer, a: use(GPR) },
  doc: `${name === 'add' ? 'Adds a register to' : 'Exchanges a register with'} memory atomically, and gives the old value.`,
  run({ to, a }, cpu) {
    const old = cpu.load(to, bytes);
    cpu.store(to, bytes, wrap(8 * bytes, name === 'add' ? old + a : a));
    return extended(bytes, old);
  },
}));

/** Only the bits in `field` count, so that it serves bytes too. */
export const compareAndSwap = family([wordSizes], (bytes) => ({
  ...ordered,
  asm: [
    `1: lr.${sizeLetters[bytes]}.aqrl {d}, {to}`,
    'and t6, {d}, {field}',
    'bne t6, {expected}, 2f',
    'xor t6, {d}, {change}',
    `sc.${sizeLetters[bytes]}.rl t6, t6, {to}`,
    'bnez t6, 1b',
    '2:',
  ].join('\n'),
  operands: { d: def(GPR, { early: true }), to: pointer, field: use(GPR), expected: use(GPR), change: use(GPR) },
  doc: 'Flips some bits of memory if a field of it holds the expected value, and tries again if another processor came between.',
  run({ to, field, expected, change }, cpu) {
    const old = extended(bytes, cpu.load(to, bytes));
    if ((old & field) === expected) cpu.store(to, bytes, wrap(8 * bytes, old ^ change));
    return old;
  },
}));
