/**
 * Instructions that only move bytes. Each is defined by where its bytes come from, which gives its semantics, tells the
 * shuffle search what it can do, and lets swap removal find the instruction that does the same on swapped values.
 *
 * The manual numbers elements from the most significant end, and so do immediates. Lanes count from the other end.
 */

import { joinLanes, splitLanes } from '../../../codegen/lanes';
import type { RegisterClass } from '../../../codegen/registers';
import { def, immediate, use } from '../../../codegen/row';
import { type Mask, maskOf, narrowMask } from '../../../codegen/select/shuffle-masks';
import { range } from '../../../ir/lists';
import { permuted } from '../../semantics';
import { VR, VSX } from '../registers';
import { type Extras, type PowerRow, power9, row, u64, unitLetter, unitNames } from './define';

export function swapHalves(bits: bigint): bigint {
  return (u64(bits) << 64n) | u64(bits >> 64n);
}

/** One way to use a permute: a row, with its immediate if it has one. */
export interface NativePermute {
  readonly row: PowerRow;
  readonly immediate: number | undefined;
  readonly sources: 1 | 2;
  /** In bytes. */
  readonly mask: Mask;
}

interface PermuteShape {
  readonly registers: RegisterClass;
  readonly sources: 1 | 2;
  readonly bits: number;
  /** The immediates that are worth using. */
  readonly immediates?: readonly number[];
  /** In the manual's numbering: the element of `a` followed by `b` that goes to `element`. */
  source(element: number, immediate: number): number;
}

const listers: (() => NativePermute[])[] = [];

function permute(name: string, doc: string, shape: PermuteShape, extras?: Extras): PowerRow {
  const { registers, sources, bits, immediates } = shape;
  const last = 128 / bits - 1;
  const masks: (readonly number[])[] = [];
  const moves = (given: number) => {
    const n = immediates ? given : 0;
    masks[n] ??= narrowMask(
      maskOf(last + 1, (lane) => shape.source(last - lane, n) ^ last),
      bits / 8,
    );
    return masks[n];
  };
  const made = row({
    asm: `${name} {d}, {a}${sources === 2 ? ', {b}' : ''}${immediates ? ', {n}' : ''}`,
    operands: {
      d: def(registers),
      a: use(registers),
      ...(sources === 2 && { b: use(registers) }),
      ...(immediates && { n: immediate(immediates) }),
    },
    doc,
    lanes: 'rewritable',
    moves,
    laneBits: bits,
    isSwap: (operands) =>
      (sources === 1 || operands[1] === operands[2]) &&
      moves(Number(operands[sources + 1])).every((from, byte) => from % 16 === (byte ^ 8)),
    run: ({ a, b = 0n, n = 0n }) => permuted(8, moves(Number(n)), a, b),
    ...extras,
  });
  listers.push(() =>
    (immediates ?? [undefined]).map((n) => ({ row: made, immediate: n, sources, mask: moves(n ?? 0) })),
  );
  return made;
}

/** Where two do the same, the earlier is the better spelling. */
export function listNativePermutes(): NativePermute[] {
  return listers.flatMap((list) => list());
}

const independent: Extras = { lanes: 'independent' };

function splat(name: string, registers: RegisterClass, bits: number): PowerRow {
  const doc = `Copies one ${unitNames[bits]} to every lane. The number counts from the most significant end.`;
  return permute(name, doc, { registers, sources: 1, bits, immediates: range(128 / bits), source: (_, n) => n });
}

export const xxspltd = splat('xxspltd', VSX, 64);
export const xxspltw = splat('xxspltw', VSX, 32);
export const vsplth = splat('vsplth', VR, 16);
export const vspltb = splat('vspltb', VR, 8);

export const xxswapd = permute(
  'xxswapd',
  'Exchanges the two halves of a vector.',
  { registers: VSX, sources: 1, bits: 64, source: (element) => 1 - element },
  independent,
);

function merges(prefix: string, registers: RegisterClass, bits: number) {
  const count = 128 / bits;
  const merge = (letter: string, half: string, first: number) =>
    permute(
      `${prefix}mrg${letter}${unitLetter(bits)}`,
      `Interleaves the ${unitNames[bits]}s of the ${half} halves of two vectors.`,
      {
        registers,
        sources: 2,
        bits,
        source: (element) => first + (element >> 1) + (element & 1) * count,
      },
    );
  return { high: merge('h', 'upper', 0), low: merge('l', 'lower', count / 2) };
}

const doublewordMerges = merges('xx', VSX, 64);

export const xxpermdi = permute(
  'xxpermdi',
  'Takes one half from each vector. The two bits of the number choose them.',
  {
    registers: VSX,
    sources: 2,
    bits: 64,
    immediates: [1, 2],
    source: (element, n) => (element === 0 ? n >> 1 : 2 + (n & 1)),
  },
);

/** By the bits of a lane. */
export const mergeRows: Readonly<Record<number, { high: PowerRow; low: PowerRow }>> = {
  64: doublewordMerges,
  32: merges('xx', VSX, 32),
  16: merges('v', VR, 16),
  8: merges('v', VR, 8),
};

const alternateWords = (name: string, which: string, first: number) =>
  permute(
    name,
    `Interleaves lanes ${which} of two vectors of words.`,
    { registers: VR, sources: 2, bits: 32, source: (element) => first + (element & 2) + (element & 1) * 4 },
    independent,
  );

export const vmrgew = alternateWords('vmrgew', '1 and 3', 0);
export const vmrgow = alternateWords('vmrgow', '0 and 2', 1);

const window = (name: string, registers: RegisterClass, bits: number, immediates: readonly number[]) =>
  permute(name, `Joins two vectors, shifts them left by some ${unitNames[bits]}s, and keeps the upper vector.`, {
    registers,
    sources: 2,
    bits,
    immediates,
    source: (element, n) => element + n,
  });

export const xxsldwi = window('xxsldwi', VSX, 32, [1, 3]);
export const vsldoi = window(
  'vsldoi',
  VR,
  8,
  range(16).filter((bytes) => bytes % 4 !== 0),
);

const pack = (bits: number) =>
  permute(`vpku${unitLetter(2 * bits)}um`, `Keeps the low half of each ${unitNames[2 * bits]} of two vectors.`, {
    registers: VR,
    sources: 2,
    bits,
    source: (element) => 2 * element + 1,
  });

/** By the bits of a lane of the result. They take [high, low]. */
export const packRows: Readonly<Record<number, PowerRow>> = { 32: pack(32), 16: pack(16), 8: pack(8) };

for (const bits of [16, 32, 64, 128]) {
  permute(
    `xxbr${unitLetter(bits)}`,
    `Reverses the bytes of each ${unitNames[bits]}.`,
    { registers: VSX, sources: 1, bits: 8, source: (byte) => byte ^ (bits / 8 - 1) },
    { ...power9, ...independent },
  );
}

/** The control vector that makes `vperm` follow a mask in bytes, and the reverse. */
export const controlOfMask = (mask: Mask): bigint =>
  joinLanes(
    mask.map((source) => BigInt(Math.max(source, 0) ^ 15)),
    8,
  );
export const maskOfControl = (control: bigint): number[] =>
  splitLanes(control, 8, 16).map((byte) => (Number(byte) & 31) ^ 15);

export const vperm = row({
  asm: 'vperm {d}, {a}, {b}, {c}',
  operands: { d: def(VR), a: use(VR), b: use(VR), c: use(VR) },
  doc: 'Picks each byte from two vectors, by the numbers in a third.',
  lanes: 'rewritable',
  followsControl: true,
  run: ({ a, b, c }) => permuted(8, maskOfControl(c), a, b),
});

export const vpermr = row({
  asm: 'vpermr {d}, {a}, {b}, {c}',
  operands: vperm.operands,
  doc: 'Picks each byte from two vectors, by the numbers in a third, which count from the least significant end.',
  lanes: 'rewritable',
  followsControl: true,
  power9: true,
  run: ({ a, b, c }) => permuted(8, maskOfControl(~c), a, b),
});

export const vbpermq = row({
  asm: 'vbpermq {d}, {a}, {b}',
  operands: { d: def(VR), a: use(VR), b: use(VR) },
  doc: 'Gathers 16 bits of a vector, numbered by the bytes of another, into the upper half.',
  lanes: 'sensitive',
  run: ({ a, b }) =>
    joinLanes(
      splitLanes(b, 8, 16).map((bit) => (bit < 128n ? a >> (127n - bit) : 0n)),
      1,
    ) << 64n,
});

function insertion(bits: number): PowerRow {
  const bytes = bits / 8;
  const lane = (1n << BigInt(bits)) - 1n;
  const registers = bits === 32 ? VSX : VR;
  return row({
    asm: `${bits === 32 ? 'xx' : 'v'}insert${unitLetter(bits)} {d}, {a}, {n}`,
    operands: {
      d: def(registers, { tiedTo: 'old' }),
      old: use(registers),
      a: use(registers),
      n: immediate([0, 4, 16 - bytes]),
    },
    doc: `Inserts the low ${unitNames[bits]} of the upper half of a register, some bytes from the most significant end.`,
    lanes: 'sensitive',
    power9: true,
    run: ({ old, a, n }) => {
      const shift = 128n - BigInt(bits) - 8n * n;
      return (old & ~(lane << shift)) | (((a >> 64n) & lane) << shift);
    },
  });
}

/** By the bits of a lane. */
export const insertRows: Readonly<Record<number, PowerRow>> = { 8: insertion(8), 16: insertion(16), 32: insertion(32) };

row({
  asm: 'xxextractuw {d}, {a}, {n}',
  operands: { d: def(VSX), a: use(VSX), n: immediate([0, 5, 12]) },
  doc: 'Takes the word that is some bytes from the most significant end into the upper half, and clears the rest.',
  lanes: 'sensitive',
  power9: true,
  run: ({ a, n }) => BigInt.asUintN(32, a >> (96n - 8n * n)) << 64n,
});
