/** Counts the trips of a loop such as `for (s = 8; s > 0; s >>= 1)` by running it. */

import { divisionTraps, intBinary, intCompare } from '../../ir/arithmetic';
import type { Block } from '../../ir/function';
import { isDivision, isIntBinary } from '../../ir/opcodes';
import type { Instruction, Value } from '../../ir/values';
import type { Loop } from '../loops';
import type { Comparison } from './conditions';

const MAX_TRIPS = 64;
const MAX_DEPTH = 4;

/** Undefined for poison, and for what depends on more than constants and `phis`. */
function evaluate(value: Value, phis: ReadonlyMap<Value, bigint>, depth = 0): bigint | undefined {
  if (value.kind === 'int') return value.bits;
  if (value.kind !== 'instruction' || value.type.kind !== 'int' || depth > MAX_DEPTH) return undefined;
  const { opcode, operands, type, flags } = value;
  if (!isIntBinary(opcode)) return phis.get(value);
  const x = evaluate(operands[0], phis, depth + 1);
  const y = x === undefined ? undefined : evaluate(operands[1], phis, depth + 1);
  if (x === undefined || y === undefined || (isDivision(opcode) && divisionTraps(opcode, type.bits, x, y)))
    return undefined;
  return intBinary(opcode, type.bits, x, y, flags);
}

/** The first iteration in which `stay` does not hold. */
export function simulateExit({ predicate, left, right }: Comparison, loop: Loop): bigint | undefined {
  const { header, latches } = loop;
  if (left.type.kind !== 'int' || latches.length > 1 || header.predecessors.length !== 2) return undefined;
  const entry = header.predecessors[header.predecessors[0] === latches[0] ? 1 : 0];
  const stateOn = (from: Block, before: ReadonlyMap<Value, bigint>, phis: Iterable<Instruction>) => {
    const state = new Map<Instruction, bigint>();
    for (const phi of phis) {
      const bits = evaluate(phi.incomingFrom(from), before);
      if (bits !== undefined) state.set(phi, bits);
    }
    return state;
  };
  let state = stateOn(entry, new Map(), header.phis());
  for (let trip = 0; trip < MAX_TRIPS; trip++) {
    const [x, y] = [evaluate(left, state), evaluate(right, state)];
    if (x === undefined || y === undefined) return undefined;
    if (!intCompare(predicate, left.type.bits, x, y)) return BigInt(trip);
    state = stateOn(latches[0], state, state.keys());
  }
  return undefined;
}
