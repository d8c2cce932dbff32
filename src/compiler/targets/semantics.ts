/** What the `run` of several targets' rows do with the lanes of a register. */

import { joinLanes, signedLanes, splitLanes } from '../codegen/lanes';
import type { Cpu } from '../codegen/row';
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

/** A row that calls the loader for a thread-local variable overwrites what any call does. */
export const callsLoader = { effect: 'other', flags: 'writes', control: 'call' } as const;

type Words = Readonly<Record<string, bigint>>;

/** The two words at an address, as the defs `low` and `high`. */
export const loadPair = (address: bigint, cpu: Cpu): Words => ({
  low: cpu.load(address, 8),
  high: cpu.load(address + 8n, 8),
});

/** A compare-and-swap of 16 bytes, which gives the old ones. */
export function compareAndSwapPair(
  address: bigint,
  { expectedLow, expectedHigh, nextLow, nextHigh }: Words,
  cpu: Cpu,
): Words {
  const old = loadPair(address, cpu);
  if (old.low === expectedLow && old.high === expectedHigh) cpu.store(address, 16, (nextHigh << 64n) | nextLow);
  return old;
}
