/** Reads a chain of `insertelement`s as a list of where each lane comes from. */
import { range } from '../../ir/lists';
import { laneCount } from '../../ir/types';
import { asOpcode, type Instruction, type Value } from '../../ir/values';
import { traceLane } from '../simplify/vector';

export type ChainLane =
  | { readonly kind: 'vector'; readonly vector: Value; readonly lane: number; readonly insert: Instruction | undefined }
  | { readonly kind: 'scalar'; readonly scalar: Value; readonly insert: Instruction }
  | { readonly kind: 'poison' };

/** How many overwritten inserts, and extracts of inserts, to look past. */
const MAX_DETOURS = 64;

/** The lane that an insert or extract names, if it is a constant in range. */
export function constantLane({ operands }: Instruction): number | undefined {
  const index = operands[operands.length - 1];
  const { type } = operands[0];
  if (index.kind !== 'int' || type.kind !== 'vector' || type.scalable) return undefined;
  return index.bits < type.lanes ? Number(index.bits) : undefined;
}

function fromVector(vector: Value, lane: number, insert: Instruction | undefined): ChainLane {
  return vector.kind === 'poison' ? { kind: 'poison' } : { kind: 'vector', vector, lane, insert };
}

/** The last insert into a lane wins, and a lane without one comes from the vector that the chain starts with. */
export function readChain(last: Instruction): ChainLane[] {
  const count = laneCount(last.type);
  const lanes = new Map<number, ChainLane>();
  let base: Value = last;
  for (let steps = 0; lanes.size < count && steps < lanes.size + MAX_DETOURS; steps++) {
    const insert = asOpcode(base, 'insertelement');
    const lane = insert && constantLane(insert);
    if (!insert || lane === undefined) break;
    const scalar = insert.operands[1];
    const extract = asOpcode(scalar, 'extractelement');
    const from = extract && constantLane(extract);
    if (!lanes.has(lane)) {
      const isLane = extract && from !== undefined;
      lanes.set(lane, isLane ? fromVector(extract.operands[0], from, insert) : { kind: 'scalar', scalar, insert });
    }
    base = insert.operands[0];
  }
  return range(count).map((lane) => lanes.get(lane) ?? fromVector(base, lane, undefined));
}

/** The same lane, followed back through earlier inserts and shuffles for as long as it stays in some vector. */
export function earliestSource(start: ChainLane): ChainLane {
  if (start.kind !== 'vector') return start;
  let found = start;
  for (let detours = 0; detours < MAX_DETOURS; detours++) {
    const { vector, lane, scalar } = traceLane(found.vector, found.lane);
    if (scalar?.kind === 'poison') return { kind: 'poison' };
    const extract = scalar && asOpcode(scalar, 'extractelement');
    const from = extract && constantLane(extract);
    if (!extract || from === undefined)
      return scalar && vector.kind === 'instruction' ? found : { ...found, vector, lane };
    found = { ...found, vector: extract.operands[0], lane: from };
  }
  return found;
}
