/** Memory, seen as lanes. */
import type { Memory } from '../../compiler/exec/memory';
import type { Lane } from '../../compiler/ir/arithmetic';
import { range } from '../../compiler/ir/lists';
import type { ScalarType } from '../../compiler/ir/types';
import { type Held, MAX_LANES } from './watcher';

/** Does not count as an access. Outside every object, it is undefined. */
export function peek(memory: Memory, address: number, size: number): Lane {
  const region = memory.regionAt(address, size);
  return region?.laneAt(address - region.spec.base, size);
}

/** The elements at `touched`, in order of address. If they lie close, those between them come too, as inactive. */
export function memoryLanes(memory: Memory, touched: readonly number[], type: ScalarType, size: number): Held {
  const wanted = new Set(touched);
  const sorted = [...wanted].sort((a, b) => a - b);
  const span = (sorted[sorted.length - 1] - sorted[0]) / size + 1;
  const isClose = span <= MAX_LANES && sorted.every((address) => (address - sorted[0]) % size === 0);
  const addresses = isClose ? range(span).map((index) => sorted[0] + index * size) : sorted;
  return {
    name: memory.regionBelow(sorted[0] ?? 0)?.spec.name ?? 'memory',
    key: memory,
    type,
    lanes: addresses.map((address) => peek(memory, address, size)),
    addresses,
    inactive: addresses.map((address) => !wanted.has(address)),
  };
}
