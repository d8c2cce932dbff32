import type { AtomicOrdering } from '../../ir/opcodes';
import type { Atomicity, Instruction, Value } from '../../ir/values';
import type { Operation } from '../generic/operations';
import { mt } from '../machine-types';
import type { Parts } from './forms';
import { compareInts } from './integers';
import type { Lowering } from './lowering';
import { extend } from './widths';

/** A `cmpxchg` may order a failure more strongly than a success, and one sequence serves both. */
function orderingOf({ atomic }: Instruction): AtomicOrdering | undefined {
  const { ordering, failureOrdering = 'monotonic' } = atomic as Atomicity;
  return failureOrdering === 'monotonic' || failureOrdering === ordering ? ordering : 'seq_cst';
}

/** A `load` or `cmpxchg` of two words. */
function lowerPair(access: Instruction, l: Lowering): Parts {
  const { g } = l;
  const inputs = access.operands.flatMap((operand) => l.parts(operand));
  const op = access.opcode === 'load' ? 'atomic.load.pair' : 'atomic.cmpxchg.pair';
  const low = g.effect(op, inputs[0].type, inputs, { ordering: orderingOf(access) });
  const old = [low, g.effect('second', low.type, [low])];
  if (access.opcode === 'load') return old;
  return [...old, compareInts(g, 'eq', l.bitsOf(access.operands[1].type), old, inputs.slice(1, 3))];
}

/** Atomic loads and stores, `atomicrmw`, `cmpxchg` and `fence`. */
export function lowerAtomic(instruction: Instruction, l: Lowering): Parts {
  const { g } = l;
  const { opcode, operands, atomic, align } = instruction;
  const ordering = orderingOf(instruction);
  if (opcode === 'fence') {
    g.effect('fence', mt.void, [], { ordering });
    return [];
  }
  const valueType = opcode === 'load' ? instruction.type : operands[opcode === 'store' ? 0 : 1].type;
  if (l.partTypes(valueType).length === 2) return lowerPair(instruction, l);
  const [held] = l.partTypes(valueType);
  const type = held.asInt;
  const fields = { ordering, align, bytes: l.layout.storeSize(valueType) };
  const asInteger = (value: Value) => g.bitcast(l.node(value), type);

  if (opcode === 'load') return [g.bitcast(g.effect('atomic.load', type, [l.node(operands[0])], fields), held)];
  if (opcode === 'store') {
    g.effect('atomic.store', mt.void, [asInteger(operands[0]), l.node(operands[1])], fields);
    return [];
  }
  const pointer = l.node(operands[0]);
  if (opcode === 'atomicrmw') {
    const op = `atomic.${atomic?.operation}` as Operation;
    return [g.bitcast(g.effect(op, type, [pointer, asInteger(operands[1])], fields), held)];
  }
  const expected = extend(g, asInteger(operands[1]), fields.bytes * 8, false);
  const inputs = [pointer, expected, asInteger(operands[2])];
  const old = g.effect('atomic.cmpxchg', type, inputs, fields);
  return [old, g.compare('eq', old, expected)];
}
