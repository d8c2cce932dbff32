/** `llvm.vector.reduce.*`. */
import { Flag } from '../../ir/opcodes';
import type { VectorType } from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';
import type { Node } from '../generic/node';
import { identityOf, type Operation } from '../generic/operations';
import { mt } from '../machine-types';
import type { GenericBuilder } from './builder';
import { isMachineFloat, isMask, isPacked, type Parts } from './forms';
import { intOperation, resizeInt } from './integers';
import { asFloats } from './lanewise';
import type { Lowering } from './lowering';
import { maskOperations, toLanes } from './masks';
import { reduceLanes } from './rewrites/vectors';
import { inVectors, needsScalarising } from './scalarising';
import { extend } from './widths';

const floatCombiners: Readonly<Record<string, Operation>> = {
  fmin: 'minnum',
  fmax: 'maxnum',
  fminimum: 'minimum',
  fmaximum: 'maximum',
};

export function lowerReduction(call: Instruction, name: string, l: Lowering): Parts {
  const { g } = l;
  const { args } = call;
  const vector = args[args.length - 1];
  const type = vector.type as VectorType;
  const op = floatCombiners[name] ?? (name as Operation);
  const start = args.length > 1 ? l.node(args[0]) : undefined;
  const isFloat = type.element.kind === 'float';
  if (isFloat && !isMachineFloat(type.element)) throw needsScalarising;

  const reduce = (): Parts => {
    if (isFloat) return [reduceFloats(l, call, op, vector, start)];
    return isMask(type) ? reduceMask(l, op, vector) : reduceInts(l, op, l.parts(vector), type.lanes, l.bitsOf(type));
  };
  const total = isPacked(type) ? inVectors(reduce) : undefined;
  if (total) return total;
  l.scalarise(type);
  const lanes = l.lanes(type, l.parts(vector));
  return (start ? [[start], ...lanes] : lanes).reduce((sum, lane) =>
    isFloat ? [g.binary(op, sum[0], lane[0])] : intOperation(g, op, l.bitsOf(type), sum, lane),
  );
}

/** Pairs neighbours, so that the chain of dependences is short. */
function combineAll(parts: Parts, combine: (a: Node, b: Node) => Node): Node {
  const queue = [...parts];
  for (let next = 0; next + 1 < queue.length; next += 2) queue.push(combine(queue[next], queue[next + 1]));
  return queue[queue.length - 1];
}

/** The parts with `identity` past the end, and how many lanes of each then count. A short power of two needs none. */
function filled(l: Lowering, parts: Parts, lanes: number, identity: bigint): [Parts, number] {
  const perPart = parts[0].type.lanes;
  return lanes < perPart && (lanes & (lanes - 1)) === 0 ? [parts, lanes] : [l.padded(parts, lanes, identity), perPart];
}

function reduceMask(l: Lowering, name: Operation, mask: Value): Parts {
  const { g } = l;
  const { lanes } = mask.type as VectorType;
  const parts = l.parts(mask);
  const op = maskOperations.get(name) as Operation;
  if (op === 'xor' && !g.rules.knows('mask.count', parts[0].type)) {
    const ints = parts.map((part) => toLanes(g, part));
    const { laneBits } = ints[0].type;
    return resizeInt(g, reduceInts(l, name, ints, lanes, laneBits), laneBits, 1, false);
  }
  const combined = combineAll(l.padded(parts, lanes, op === 'and' ? -1n : 0n), (a, b) => g.binary(op, a, b));
  if (op === 'xor') return resizeInt(g, [g.op('mask.count', g.pointer, [combined])], g.pointer.bits, 1, false);
  return [g.op(op === 'or' ? 'mask.any' : 'mask.all', mt.i32, [combined])];
}

function reduceInts(l: Lowering, op: Operation, parts: Parts, lanes: number, bits: number): Parts {
  const { g } = l;
  const [whole, count] = filled(l, parts, lanes, identityOf(op, bits));
  const combined = combineAll(whole, (a, b) => intOperation(g, op, bits, [a], [b])[0]);
  const vector = /min|max/.test(op) ? extend(g, combined, bits, op[0] === 's') : combined;
  return resizeInt(g, reduceLanes(g, op, vector, count), vector.type.laneBits, bits, false);
}

/** Promoted floats are the even lanes, so the odd ones get `identity`. */
function withoutGaps(g: GenericBuilder, floats: Node, held: Node, identity: bigint): Node {
  return held.type.isFloat ? floats : g.pick(g.op('mask.even', g.maskType(floats.type), []), floats, identity);
}

function reduceFloats(l: Lowering, call: Instruction, op: Operation, vector: Value, start: Node | undefined): Node {
  const { g } = l;
  const { lanes } = vector.type as VectorType;
  const bits = l.bitsOf(vector.type);
  const parts = l.parts(vector);
  const exact = identityOf(op, bits);
  if (start && !call.has(Flag.reassoc)) {
    if (op !== 'fadd') throw needsScalarising;
    return l.padded(parts, lanes, exact).reduce((sum, part) => {
      const terms = withoutGaps(g, asFloats(g, part, bits), part, exact);
      return g.op('reduce.fadd.ordered', sum.type, [terms, sum]);
    }, start);
  }
  const identity = op === 'fadd' && call.has(Flag.nsz) ? 0n : exact;
  const [whole, count] = filled(l, parts, lanes, identity);
  const floats = whole.map((part) => asFloats(g, part, bits));
  const combined = combineAll(floats, (a, b) => g.binary(op, a, b));
  const [total] = reduceLanes(g, op, withoutGaps(g, combined, parts[0], identity), count);
  return !start || start.constant === exact || start.constant === identity ? total : g.binary(op, start, total);
}
