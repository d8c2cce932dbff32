/** `llvm.vector.reduce.*`, and partial sums. */
import { Flag } from '../../ir/opcodes';
import type { VectorType } from '../../ir/types';
import type { Instruction } from '../../ir/values';
import type { Node } from '../generic/node';
import type { Operation } from '../generic/operations';
import { mt } from '../machine-types';
import { isPlainVector } from './bitcast';
import { bitsOf, isMachineFloat, isMask } from './forms';
import { lowerPartialSum } from './idioms';
import { intOperation, resizeInt } from './integers';
import type { Lowering, Parts } from './lowering';
import { needsScalarising } from './rewrites';
import { powerOfTwoBits } from './rewrites/floats';
import { reduceLanes } from './rewrites/vectors';

const anyOf: ReadonlySet<string> = new Set(['or', 'umax', 'smin']);
const allOf: ReadonlySet<string> = new Set(['and', 'mul', 'umin', 'smax']);

/** The lane that changes nothing. For `minnum` and `maxnum`, all ones is a NaN. */
function identity(op: string, bits: number): bigint {
  const sign = 1n << BigInt(bits - 1);
  if (op === 'smax' || op === 'fadd') return sign;
  if (op === 'smin') return sign - 1n;
  if (op === 'fmul') return powerOfTwoBits(bits, 0);
  if (op === 'mul') return 1n;
  return op === 'and' || op === 'umin' || op.endsWith('num') ? -1n : 0n;
}

/** Pairs neighbours, so that the chain of dependences is short. */
function combineAll(parts: Parts, combine: (a: Node, b: Node) => Node): Node {
  const queue = [...parts];
  for (let next = 0; next + 1 < queue.length; next += 2) queue.push(combine(queue[next], queue[next + 1]));
  return queue[queue.length - 1];
}

export function lowerReduction(call: Instruction, name: string, l: Lowering): Parts {
  const { g } = l;
  const { args } = call;
  const vector = args[args.length - 1];
  const type = vector.type as VectorType;
  const { element, lanes } = type;
  const parts = l.parts(vector);
  const op = (name === 'fmin' ? 'minnum' : name === 'fmax' ? 'maxnum' : name) as Operation;
  const start = args.length > 1 ? l.node(args[0]) : undefined;

  if (isMask(vector.type) && (anyOf.has(name) || allOf.has(name))) {
    const isAny = anyOf.has(name);
    const mask = combineAll(l.padded(parts, lanes, isAny ? 0n : -1n), (a, b) => g.binary(isAny ? 'or' : 'and', a, b));
    return [g.op(isAny ? 'mask.any' : 'mask.all', mt.i32, [mask])];
  }
  if ((isPlainVector(type) || isMask(vector.type)) && (!start || call.has(Flag.reassoc))) {
    try {
      const { lanes: perPart, laneBits } = parts[0].type;
      const isExact = lanes < perPart && (lanes & (lanes - 1)) === 0;
      const whole = isExact ? parts : l.padded(parts, lanes, identity(op, laneBits));
      const total = reduceLanes(
        g,
        op,
        combineAll(whole, (a, b) => g.binary(op, a, b)),
        isExact ? lanes : perPart,
      );
      if (!isMachineFloat(element)) return resizeInt(g, [total], laneBits, bitsOf(element), false);
      const isNeutral = !start || (start.op === 'constant' && start.bits === identity(op, laneBits));
      return [isNeutral ? total : g.binary(op, start, total)];
    } catch (error) {
      if (error !== needsScalarising) throw error;
    }
  }
  l.scalarised = true;
  const scalars = start ? [[start], ...l.lanes(type, parts)] : l.lanes(type, parts);
  return scalars.reduce((total, lane) =>
    isMachineFloat(element) ? [g.binary(op, total[0], lane[0])] : intOperation(g, op, bitsOf(element), total, lane),
  );
}

export function lowerPartialReduction({ args: [sum, terms] }: Instruction, l: Lowering): Parts {
  if (isPlainVector(sum.type)) return lowerPartialSum(l, sum, terms);
  const type = sum.type as VectorType;
  const total = l.lanes(type, l.parts(sum));
  l.lanes(terms.type as VectorType, l.parts(terms)).forEach((term, lane) => {
    total[lane % type.lanes] = intOperation(l.g, 'add', bitsOf(type.element), total[lane % type.lanes], term);
  });
  return l.fromLanes(type, total);
}
