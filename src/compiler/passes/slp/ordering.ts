/** A vector instruction stands where the last of its lanes stood, so the other lanes' accesses move down to there. */
import { type Aliasing, accessedLocation } from '../../analysis/aliasing';
import { mayNotReturn } from '../../ir/effects';
import type { Instruction } from '../../ir/values';
import type { Lanes } from './seeds';

export interface Conflict {
  readonly access: Instruction;
  /** What it cannot be moved past. Undefined if it has too far to go. */
  readonly obstacle: Instruction | undefined;
}

export const MAX_MOVE = 256;

export function lastOf(lanes: Lanes): Instruction {
  return lanes.reduce((last, lane) => (last.precedes(lane) ? lane : last));
}

/** `placeOf` gives where a store will stand, if it is to move down too. */
export function findConflict(
  accesses: Lanes,
  aliasing: Aliasing,
  placeOf: (store: Instruction) => Instruction | undefined,
): Conflict | undefined {
  const last = lastOf(accesses);
  for (const access of accesses) {
    const location = accessedLocation(access);
    const stops = (other: Instruction): boolean =>
      access.opcode === 'load'
        ? aliasing.mayWrite(other, location) && !last.precedes(placeOf(other) ?? other)
        : mayNotReturn(other) || aliasing.mayWrite(other, location) || aliasing.mayRead(other, location);
    for (let other = access, moved = 0; other !== last; moved++) {
      other = other.next as Instruction;
      if (moved === MAX_MOVE) return { access, obstacle: undefined };
      if (stops(other)) return { access, obstacle: other };
    }
  }
  return undefined;
}
