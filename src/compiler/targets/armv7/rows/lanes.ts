/** Moving lanes: within vectors, and between them and scalars. */

import { joinLanes, repeatLane, splitLanes } from '../../../codegen/lanes';
import { def, immediate, use } from '../../../codegen/row';
import { wrap } from '../../../ir/arithmetic';
import { keysOf, range } from '../../../ir/lists';
import { laneOf, permuted, withLane } from '../../semantics';
import { floatClass, GPR, HALF, LIST, piecesOf, Q } from '../registers';
import { family, single } from './catalogue';
import { widths } from './float';
import { halves } from './neon';

const sizes = [8, 16, 32] as const;
const moves = { lanes: 'sensitive' } as const;
const laneIn = (bits: number) => immediate([0, 64 / bits - 1]);
const inHalf = (bits: number, half: number, lane: bigint): bigint => BigInt((half * 64) / bits) + lane;
const everywhere = (bits: number, lane: bigint): bigint => repeatLane(wrap(bits, lane), bits, 128 / bits);

export const duplicate = family([sizes], (bits) => ({
  asm: `vdup.${bits} {d}, {a}`,
  operands: { d: def(Q), a: use(GPR) },
  doc: `Copies a core register to every ${bits}-bit lane.`,
  lanes: 'independent',
  run: ({ a }) => everywhere(bits, a),
}));

export const duplicateLane = family([sizes, halves], (bits, half) => ({
  ...moves,
  asm: `vdup.${bits} {d}, {a}[{lane}]`,
  operands: { d: def(Q), a: use(HALF[half]), lane: laneIn(bits) },
  doc: `Copies one ${bits}-bit lane to all.`,
  run: ({ a, lane }) => everywhere(bits, laneOf(a, bits, inHalf(bits, half, lane))),
}));

export const readLane = family([sizes, halves], (bits, half) => ({
  ...moves,
  asm: `vmov.${bits < 32 ? 'u' : ''}${bits} {d}, {a}[{lane}]`,
  operands: { d: def(GPR), a: use(HALF[half]), lane: laneIn(bits) },
  doc: `Copies a ${bits}-bit lane to a core register.`,
  run: ({ a, lane }) => laneOf(a, bits, inHalf(bits, half, lane)),
}));

export const writeLane = family([sizes, halves], (bits, half) => ({
  ...moves,
  asm: `vmov.${bits} {d}[{lane}], {a}`,
  operands: { d: def(HALF[half], { tiedTo: 'old' }), old: use(HALF[half]), a: use(GPR), lane: laneIn(bits) },
  doc: `Copies a core register to a ${bits}-bit lane.`,
  run: ({ old, a, lane }) => withLane(old, bits, inHalf(bits, half, lane), a),
}));

const places = [undefined, 0, 1, 2, 3];

/** Between S or D registers, of which each is a scalar, or else that lane of a vector. */
export const movePiece = family([widths, places, places], (bits, to, from) => {
  const [written, read] = [to, from].map((lane) => (lane === undefined ? floatClass(bits) : piecesOf(bits)[lane]));
  if (!written || !read || (to ?? from) === undefined) return undefined;
  return {
    ...moves,
    asm: `vmov.f${bits} {d}, {a}`,
    operands: {
      ...(to === undefined ? { d: def(written) } : { d: def(written, { tiedTo: 'old' }), old: use(written) }),
      a: use(read),
    },
    doc: `Copies ${bits} bits that are one lane of a vector.`,
    run: ({ old = 0n, a }) => withLane(old, bits, BigInt(to ?? 0), laneOf(a, bits, BigInt(from ?? 0))),
  };
});

export const extract = single({
  ...moves,
  asm: 'vext.8 {d}, {a}, {b}, #{first}',
  operands: { d: def(Q), a: use(Q), b: use(Q), first: immediate([1, 8, 15]) },
  doc: 'Takes 16 bytes in a row from two vectors laid end to end.',
  run: ({ a, b, first }) => joinLanes([a, b], 128) >> (8n * first),
});

export const reversalMask = (group: number, bits: number): number[] =>
  range(128 / bits).map((lane) => lane ^ (group / bits - 1));

export const reverse = family([[16, 32, 64], sizes], (group, bits) =>
  group > bits
    ? {
        ...moves,
        asm: `vrev${group}.${bits} {d}, {a}`,
        operands: { d: def(Q), a: use(Q) },
        doc: `Reverses the ${bits}-bit lanes within each ${group} bits.`,
        run: ({ a }) => permuted(bits, reversalMask(group, bits), a),
      }
    : undefined,
);

type Source = (lane: number, result: number, lanes: number) => number;

export const weaves: Readonly<Record<'vzip' | 'vuzp' | 'vtrn', { readonly doc: string; readonly source: Source }>> = {
  vzip: {
    doc: 'Interleaves',
    source: (lane, result, lanes) => (lane >> 1) + (result * lanes) / 2 + (lane & 1) * lanes,
  },
  vuzp: { doc: 'Separates the even from the odd', source: (lane, result) => 2 * lane + result },
  vtrn: { doc: 'Transposes, two by two,', source: (lane, result, lanes) => (lane & ~1) + result + (lane & 1) * lanes },
};

export const weaveMask = (name: keyof typeof weaves, bits: number, result: number): number[] =>
  range(128 / bits).map((lane) => weaves[name].source(lane, result, 128 / bits));

/** It overwrites both of its registers. */
export const weave = family([keysOf(weaves), sizes], (name, bits) => ({
  ...moves,
  asm: `${name}.${bits} {first}, {second}`,
  operands: { first: def(Q, { tiedTo: 'a' }), second: def(Q, { tiedTo: 'b' }), a: use(Q), b: use(Q) },
  doc: `${weaves[name].doc} ${bits}-bit lanes of two vectors.`,
  run: ({ a, b }) => ({
    first: permuted(bits, weaveMask(name, bits, 0), a, b),
    second: permuted(bits, weaveMask(name, bits, 1), a, b),
  }),
}));

export const lookUp = family([['vtbl', 'vtbx'], halves], (name, half) => ({
  ...moves,
  asm: `${name}.8 {d}, {table}, {indices}`,
  operands: { d: def(HALF[half], { tiedTo: 'old' }), old: use(HALF[half]), table: use(LIST), indices: use(HALF[half]) },
  doc: `Picks eight bytes from a table. An index past its end ${name === 'vtbl' ? 'gives zero' : 'keeps the old byte'}.`,
  run({ old, table, indices }) {
    const kept = splitLanes(name === 'vtbx' ? laneOf(old, 64, BigInt(half)) : 0n, 8, 8);
    const bytes = splitLanes(laneOf(indices, 64, BigInt(half)), 8, 8).map((index, lane) =>
      index < 16 ? laneOf(table, 8, index) : kept[lane],
    );
    return withLane(old, 64, BigInt(half), joinLanes(bytes, 8));
  },
}));
