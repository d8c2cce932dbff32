/** The integer operations that only AVX-512 has. */

import { joinLanes, mapLanes, splitLanes } from '../../../../codegen/lanes';
import { countLeadingZeros, wrap } from '../../../../ir/arithmetic';
import { range } from '../../../../ir/lists';
import { laneOf } from '../../../semantics';
import { tableOf } from '../family';
import type { ByWidth, VectorDefinition } from '../vector-family';
import { binary, inEachHalf, laneLetters, onlyEvex, unary, vector } from '../vector-family';

/** Bit number `4a + 2c + b` of `table`, for each position. */
export function ternary(table: bigint, a: bigint, c: bigint, b: bigint): bigint {
  return range(8)
    .filter((entry) => (table >> BigInt(entry)) & 1n)
    .reduce((bits, entry) => bits | ((entry & 4 ? a : ~a) & (entry & 2 ? c : ~c) & (entry & 1 ? b : ~b)), 0n);
}

const ofWideLanes = (stem: string, define: (bits: number) => Omit<VectorDefinition, 'name'>): ByWidth =>
  tableOf([32, 64], (bits) =>
    vector({ name: stem + laneLetters[bits], encodings: onlyEvex, evex: { lane: bits }, ...define(bits) }),
  );

export const pternlog = ofWideLanes('pternlog', () => ({
  ...binary,
  c: 'full',
  accumulates: true,
  i: [0x96, 0xca, 0xe8, 0x0f, 0x35],
  doc: 'Computes any function of three bits, at each position. The immediate is its truth table.',
  lanes: 'independent',
  compute: ({ a, b, c, i }, total) => wrap(total, ternary(i, a, c, b)),
}));

export const plzcnt = ofWideLanes('plzcnt', (bits) => ({
  ...unary,
  doc: `Counts the leading zero bits of ${bits}-bit lanes.`,
  lanes: 'independent',
  compute: ({ b }, total) =>
    mapLanes({ bits, signed: false }, total, [b], (lane) => BigInt(countLeadingZeros(bits, lane))),
}));

export const pconflict = ofWideLanes('pconflict', (bits) => ({
  ...unary,
  doc: `Gives each ${bits}-bit lane a bit for every earlier lane that holds the same value.`,
  lanes: 'sensitive',
  compute({ b }, total) {
    const lanes = splitLanes(b, bits, total / bits);
    const conflictsOf = (own: bigint, lane: number) =>
      joinLanes(
        lanes.slice(0, lane).map((other) => BigInt(other === own)),
        1,
      );
    return joinLanes(lanes.map(conflictsOf), bits);
  },
}));

export const dbpsadbw = vector({
  ...binary,
  name: 'dbpsadbw',
  i: [0, 0x1b, 0x72, 0xe4],
  doc: 'Sums the absolute differences between four bytes of the second source and four of the first, whose 32-bit lanes the immediate picks, at successive offsets.',
  encodings: onlyEvex,
  evex: { lane: 16 },
  lanes: 'sensitive',
  compute: inEachHalf((a, b, i) => {
    const picked = joinLanes(
      range(4).map((word) => laneOf(b, 32, BigInt((i >> (2 * word)) & 3))),
      32,
    );
    const [left, right] = [a, picked].map((bits) => splitLanes(bits, 8, 16).map(Number));
    const sumAt = (lane: number): number =>
      range(4).reduce(
        (sum, at) => sum + Math.abs(left[2 * (lane & 6) + at] - right[2 * (lane & 4) + (lane & 3) + at]),
        0,
      );
    return joinLanes(range(8).map(sumAt).map(BigInt), 16);
  }),
});
