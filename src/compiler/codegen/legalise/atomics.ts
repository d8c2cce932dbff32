import type { Instruction, Value } from '../../ir/values';
import type { Operation } from '../generic/operations';
import { mt } from '../machine-types';
import type { Lowering, Parts } from './lowering';
import { extend } from './widths';

/** Atomic loads and stores, `atomicrmw`, `cmpxchg` and `fence`. */
export function lowerAtomic(instruction: Instruction, l: Lowering): Parts {
  const { g } = l;
  const { opcode, operands, atomic, align } = instruction;
  const ordering = atomic?.ordering;
  if (opcode === 'fence') {
    g.effect('fence', mt.void, [], { ordering });
    return [];
  }
  const valueType = opcode === 'load' ? instruction.type : operands[opcode === 'store' ? 0 : 1].type;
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
  // A failure may be ordered more strongly than a success, and one sequence serves both.
  const isPlain = atomic?.failureOrdering === 'monotonic' || atomic?.failureOrdering === ordering;
  const inputs = [pointer, expected, asInteger(operands[2])];
  const old = g.effect('atomic.cmpxchg', type, inputs, isPlain ? fields : { ...fields, ordering: 'seq_cst' });
  return [old, g.compare('eq', old, expected)];
}
