/** What the `run` of several targets' rows do with the lanes of a register. */
import { joinLanes, signedLanes, splitLanes } from '../codegen/lanes';
import type { Mask } from '../codegen/select/shuffle-masks';

export const least = (a: bigint, b: bigint): bigint => (a < b ? a : b);
export const greatest = (a: bigint, b: bigint): bigint => (a > b ? a : b);

export const lanesOf = (bits: bigint, size: number, signed: boolean, total = 128): bigint[] =>
  (signed ? signedLanes : splitLanes)(bits, size, total / size);

export const laneOf = (bits: bigint, size: number, lane: bigint): bigint =>
  BigInt.asUintN(size, bits >> (lane * BigInt(size)));

export function withLane(bits: bigint, size: number, lane: bigint, value: bigint): bigint {
  return bits ^ ((laneOf(bits, size, lane) ^ BigInt.asUintN(size, value)) << (lane * BigInt(size)));
}

/** Lanes of `b` follow those of `a`. */
export function permuted(size: number, mask: Mask, a: bigint, b = 0n): bigint {
  const lanes = splitLanes(a, size, mask.length).concat(splitLanes(b, size, mask.length));
  return joinLanes(
    mask.map((source) => lanes[source]),
    size,
  );
}
