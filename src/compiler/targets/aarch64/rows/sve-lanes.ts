/** Views of SVE registers for rows' semantics. A predicate has a bit for each byte, and a lane's lowest one counts. */

import { joinLanes, mapLanes, splitLanes } from '../../../codegen/lanes';
import type { Cpu } from '../../../codegen/row';
import { range } from '../../../ir/lists';
import { C, N, Z } from '../../arm/conditions';
import type { Size } from '../../arm/sizes';
import { laneLetter } from '../registers';

export const laneCount = (cpu: Cpu, size: Size): number => (128 * cpu.vscale) / size;

export const vectorLanes = (cpu: Cpu, size: Size, bits: bigint): bigint[] =>
  splitLanes(bits, size, laneCount(cpu, size));

export function activeLanes(cpu: Cpu, size: Size, predicate: bigint): boolean[] {
  return splitLanes(predicate, size / 8, laneCount(cpu, size)).map((bits) => (bits & 1n) === 1n);
}

export function predicateOf(size: Size, active: readonly boolean[]): bigint {
  return joinLanes(active.map(BigInt), size / 8);
}

export function buildVector(cpu: Cpu, size: Size, lane: (index: number) => bigint): bigint {
  return joinLanes(
    range(laneCount(cpu, size)).map((index) => lane(index)),
    size,
  );
}

export function everyLane(
  cpu: Cpu,
  size: Size,
  inputs: readonly bigint[],
  compute: (...lanes: bigint[]) => bigint,
): bigint {
  return mapLanes({ bits: size, signed: false }, 128 * cpu.vscale, inputs, compute);
}

/** The lanes of `on` where `predicate` is active, and those of `off` elsewhere. */
export function merge(cpu: Cpu, size: Size, predicate: bigint, on: bigint, off: bigint): bigint {
  const active = activeLanes(cpu, size, predicate);
  const [ifOn, ifOff] = [vectorLanes(cpu, size, on), vectorLanes(cpu, size, off)];
  return buildVector(cpu, size, (index) => (active[index] ? ifOn : ifOff)[index]);
}

/** Of the governed lanes: N if the first is active, Z if none is, and C if the last is not. */
export function predicateFlags(governed: readonly boolean[], result: readonly boolean[]): number {
  const seen = result.filter((_, lane) => governed[lane]);
  return (seen[0] ? N : 0) | (seen.includes(true) ? 0 : Z) | (seen.at(-1) ? 0 : C);
}

/** `{d}.s, {a}.s`. */
export const suffixed = (size: Size, ...names: string[]): string =>
  names.map((name) => `{${name}}.${laneLetter(size)}`).join(', ');
