/** What the inspectors of IR and of machine code both give. */
import { type Lane, regroupLanes } from '../../ir/arithmetic';
import type { DataLayout } from '../../ir/data-layout';
import type { ScalarType } from '../../ir/types';

/** A value, a register or some memory. */
export interface Holder {
  readonly name: string;
  readonly kind: 'scalar' | 'vector' | 'mask' | 'memory';
  readonly type: ScalarType;
  readonly lanes: readonly Lane[];
}

export type LaneSource = readonly [input: number, lane: number];

/** What the next instruction will do with the values that it now has. */
export interface Flow {
  readonly inputs: readonly Holder[];
  readonly output: Holder;
  /** For each lane of the output, the input lanes that make it. */
  readonly sources: readonly (readonly LaneSource[])[];
  /** The lanes of the output that a mask or predicate switches off. */
  readonly inactive: readonly number[];
}

export interface Inspection {
  /** The values of the current call, oldest first. */
  readonly holders: readonly Holder[];
  /** The names that the next instruction reads and writes. */
  readonly reads: readonly string[];
  readonly writes: readonly string[];
  flow(): Flow | undefined;
}

export const MEMORY_NAME = 'memory';

/** More than this cannot be drawn, and probing takes time in the square of it. */
export const MAX_FLOW_LANES = 256;

/** The same bits in lanes of another type, if they divide into them. Scalars and masks stay as they are. */
export function recast(holder: Holder, type: ScalarType | undefined, layout: DataLayout): Holder {
  if (!type || holder.kind === 'scalar' || holder.kind === 'mask') return holder;
  const [from, to] = [layout.scalarBits(holder.type), layout.scalarBits(type)];
  if (holder.kind === 'vector' && (from * holder.lanes.length) % to !== 0) return holder;
  return { ...holder, type, lanes: regroupLanes(holder.lanes, from, to, layout.bigEndian) };
}
