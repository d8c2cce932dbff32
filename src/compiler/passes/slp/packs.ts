/** Grows packs from stores back through their operands. An instruction is in one pack at most. */
import { type Aliasing, accessedPointer } from '../../analysis/aliasing';
import { dominatorsOf } from '../../analysis/dominators';
import { isSimpleAccess } from '../../ir/effects';
import { elementBits, i1, type Type } from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';
import { areAlike, isLanewise, lineUpOperands } from '../packing/alike';
import { type Conflict, findConflict, lastOf } from './ordering';
import { isElementType, type Lanes } from './seeds';

/** Like instructions of one block that can become one vector instruction. */
export interface Pack {
  readonly lanes: Lanes;
  readonly last: Instruction;
  /** Lanes that are no pack themselves are gathered, from scalars and from other packs. */
  readonly operands: readonly (readonly Value[])[];
}

const MAX_PACKS = 256;

export class PackGraph {
  readonly packs: Pack[] = [];
  /** What kept adjacent loads apart, if anything did. */
  conflict: Conflict | undefined = undefined;
  private readonly owners = new Map<Value, Pack>();
  private readonly pending: (readonly Value[])[] = [];

  constructor(
    stores: readonly Lanes[],
    private readonly aliasing: Aliasing,
  ) {
    for (const lanes of stores) this.add(lanes);
    // Phis wait, for a loop may read its variables in several groupings, and the best is the one that it writes.
    const phis: Lanes[] = [];
    while (this.packs.length < MAX_PACKS) {
      const values = this.pending.shift();
      if (values && !this.areFreeAndAlike(values)) continue;
      if (values?.[0].opcode === 'phi') phis.push(values);
      else if (values?.[0].opcode === 'load') this.addLoads(values);
      else if (values) this.add(values);
      else if (phis.length > 0) this.addBestPhis(phis);
      else break;
    }
  }

  packOf(value: Value): Pack | undefined {
    return this.owners.get(value);
  }

  private add(lanes: Lanes): void {
    const pack = { lanes, last: lastOf(lanes), operands: lineUpOperands(lanes, this.aliasing) };
    this.packs.push(pack);
    for (const lane of lanes) this.owners.set(lane, pack);
    for (const values of pack.operands) this.pending.push(values);
  }

  private addBestPhis(waiting: Lanes[]): void {
    const isPack = (values: readonly Value[]): boolean =>
      this.packOf(values[0])?.lanes.every((lane, index) => lane === values[index]) === true;
    const best = waiting.findIndex((phis) => lineUpOperands(phis, this.aliasing).some(isPack));
    const [phis] = waiting.splice(Math.max(best, 0), 1);
    if (this.areFreeAndAlike(phis)) this.add(phis);
  }

  /** They may come in any order, which a shuffle then restores. */
  private addLoads(loads: Lanes): void {
    const offsetOf = (load: Instruction) =>
      Number(this.aliasing.distance(accessedPointer(loads[0]), accessedPointer(load)));
    const sorted = loads.toSorted((a, b) => offsetOf(a) - offsetOf(b));
    const bytes = elementBits(loads[0].type) / 8;
    if (!sorted.every((load, lane) => offsetOf(load) === offsetOf(sorted[0]) + lane * bytes)) return;
    const conflict = findConflict(sorted, this.aliasing, (store) => this.packOf(store)?.last);
    this.conflict ??= conflict;
    if (!conflict) this.add(sorted);
  }

  private areFreeAndAlike(values: readonly Value[]): values is Lanes {
    const [first] = values;
    return (
      first.kind === 'instruction' &&
      dominatorsOf(first.block.parent).isReachable(first.block) &&
      values.every(
        (value, lane) =>
          value.kind === 'instruction' &&
          !this.owners.has(value) &&
          values.indexOf(value) === lane &&
          areAlike(first, value) &&
          hasVectorForm(value),
      )
    );
  }
}

const isLaneType = (type: Type): boolean => type === i1 || isElementType(type);

function hasVectorForm(instruction: Instruction): boolean {
  const { opcode, type, operands, incoming } = instruction;
  if (!isLaneType(type)) return false;
  if (opcode === 'load') return isSimpleAccess(instruction) && type !== i1;

  // Its operands are gathered at the ends of its predecessors, where the result of an `invoke` is not yet known.
  if (opcode === 'phi') return incoming.every(({ terminator }) => ['br', 'switch'].includes(terminator.opcode));
  return isLanewise(instruction) && isLaneType(operands[0].type);
}
