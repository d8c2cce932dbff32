/** Intrinsics made for scalable vectors, which on fixed ones are shuffles and constants. */

import type { Builder } from '../../ir/builder';
import {
  booleanConstant,
  type Constant,
  intConstant,
  poison,
  signedValue,
  uniformInt,
  vectorConstant,
} from '../../ir/constants';
import { range } from '../../ir/lists';
import { elementBits, elementOf, type IntType, intType, laneCount, type StructType, type Type } from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';
import { CompileError } from '../compile-error';
import { type Expansion, type Expansions, forEachName } from './expansion';

function laneNumbers(element: IntType, lanes: number): Constant {
  return vectorConstant(range(lanes).map((lane) => intConstant(element, lane)));
}

/** A constant argument that must lie between two bounds. */
function laneArgument(call: Instruction, index: number, least: number, most: number): number {
  const constant = uniformInt(call.operands[index]);
  const lane = constant ? Number(signedValue(constant)) : Number.NaN;
  if (lane >= least && lane <= most) return lane;
  throw new CompileError(call.origin, `Argument ${index + 1} must be a constant from ${least} to ${most}.`);
}

export function pick(
  b: Builder,
  left: Value,
  right: Value | undefined,
  lanes: number,
  source: (lane: number) => number,
): Value {
  return b.shuffle(left, right, range(lanes).map(source));
}

export function reverse(b: Builder, vector: Value): Value {
  const lanes = laneCount(vector.type);
  return pick(b, vector, undefined, lanes, (lane) => lanes - 1 - lane);
}

/** Puts lanes of `part` over those of `whole` for which `placeOf` names one. */
function overlay(b: Builder, whole: Value, part: Value, placeOf: (lane: number) => number | undefined): Value {
  const lanes = laneCount(whole.type);
  const spread = pick(b, part, undefined, lanes, (lane) => placeOf(lane) ?? -1);
  return pick(b, whole, spread, lanes, (lane) => (placeOf(lane) === undefined ? lane : lanes + lane));
}

const interleave: Expansion = (b, { type, args }) => {
  const lanes = laneCount(type);
  if (args.length === 2) return pick(b, args[0], args[1], lanes, (lane) => (lane >> 1) + (lane & 1) * (lanes / 2));
  const placer = (index: number) => (lane: number) =>
    lane % args.length === index ? Math.floor(lane / args.length) : undefined;
  return args.reduce<Value>((whole, part, index) => overlay(b, whole, part, placer(index)), poison(type));
};

const deinterleave: Expansion = (b, { type, operands: [vector] }) => {
  const { fields } = type as StructType;
  const part = (field: Type, index: number): Value =>
    pick(b, vector, undefined, laneCount(field), (lane) => lane * fields.length + index);
  return fields.reduce<Value>((parts, field, index) => b.insertValue(parts, part(field, index), [index]), poison(type));
};

export const vectorIntrinsics: Expansions = {
  stepvector: (_, { type }) => laneNumbers(elementOf(type) as IntType, laneCount(type)),
  // Lane i is on if base + i < count, without wrapping.
  'get.active.lane.mask': (b, { type, operands: [base, count] }) => {
    const lanes = laneCount(type);
    const element = intType(Math.max(elementBits(base.type), lanes > 2 ** elementBits(base.type) ? 16 : 0));
    const left = b.resize(b.intrinsic('usub.sat', base.type, [count, base]), element, false);
    return b.icmp('ult', laneNumbers(element, lanes), b.splat(left, lanes));
  },
  'vector.reverse': (b, call) => reverse(b, call.operands[0]),
  'vector.splice': (b, call) => {
    const lanes = laneCount(call.type);
    const start = (laneArgument(call, 2, -lanes, lanes - 1) + lanes) % lanes;
    return pick(b, call.operands[0], call.operands[1], lanes, (lane) => start + lane);
  },
  'vector.splice.left': (b, call) => {
    const lanes = laneCount(call.type);
    const start = laneArgument(call, 2, 0, lanes);
    return pick(b, call.operands[0], call.operands[1], lanes, (lane) => start + lane);
  },
  'vector.splice.right': (b, call) => {
    const lanes = laneCount(call.type);
    const start = lanes - laneArgument(call, 2, 0, lanes);
    return pick(b, call.operands[0], call.operands[1], lanes, (lane) => start + lane);
  },
  'vector.extract': (b, call) => {
    const [source] = call.operands;
    const lanes = laneCount(call.type);
    const start = laneArgument(call, 1, 0, laneCount(source.type) - lanes);
    return pick(b, source, undefined, lanes, (lane) => start + lane);
  },
  'vector.insert': (b, call) => {
    const [whole, part] = call.operands;
    const lanes = laneCount(part.type);
    const start = laneArgument(call, 2, 0, laneCount(whole.type) - lanes);
    return overlay(b, whole, part, (lane) => (lane >= start && lane < start + lanes ? lane - start : undefined));
  },
  ...forEachName('2 3 4 5 6 7 8'.replace(/\d/g, 'vector.interleave$&'), () => interleave),
  ...forEachName('2 3 4 5 6 7 8'.replace(/\d/g, 'vector.deinterleave$&'), () => deinterleave),
  'experimental.cttz.elts': (b, { type, operands: [vector] }) => {
    const bits = b.cast('bitcast', b.icmp('ne', vector, 0), intType(laneCount(vector.type)));
    return b.resize(b.intrinsic('cttz', bits.type, [bits, booleanConstant(false)]), type, false);
  },
};
