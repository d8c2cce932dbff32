/** Reductions, and the intrinsics made for scalable vectors, which on fixed ones are shuffles and constants. */

import type { Builder } from '../builder';
import { booleanConstant, type Constant, intConstant, poison, vectorConstant } from '../constants';
import { range } from '../lists';
import {
  elementBits,
  elementOf,
  type IntType,
  i32,
  intType,
  isScalable,
  laneCount,
  type StructType,
  type Type,
} from '../types';
import type { Instruction, Value } from '../values';
import { aggregateOf, constantArgument, laneOf, pick, reverse } from './forms';
import {
  expandNames,
  family,
  type Intrinsic,
  type IntrinsicFields,
  type PortableForm,
  records,
  UnsupportedCall,
} from './record';

function laneNumbers(element: IntType, lanes: number): Constant {
  return vectorConstant(range(lanes).map((lane) => intConstant(element, lane)));
}

/** Puts lanes of `part` over those of `whole` for which `placeOf` names one. */
function overlay(b: Builder, whole: Value, part: Value, placeOf: (lane: number) => number | undefined): Value {
  const lanes = laneCount(whole.type);
  const spread = pick(b, part, undefined, lanes, (lane) => placeOf(lane) ?? -1);
  return pick(b, whole, spread, lanes, (lane) => (placeOf(lane) === undefined ? lane : lanes + lane));
}

const interleave: PortableForm = (b, { type, args }) => {
  const lanes = laneCount(type);
  if (args.length === 2) return pick(b, args[0], args[1], lanes, (lane) => (lane >> 1) + (lane & 1) * (lanes / 2));
  const placer = (index: number) => (lane: number) =>
    lane % args.length === index ? Math.floor(lane / args.length) : undefined;
  return args.reduce<Value>((whole, part, index) => overlay(b, whole, part, placer(index)), poison(type));
};

const deinterleave: PortableForm = (b, { type, operands: [vector] }) => {
  const { fields } = type as StructType;
  const part = (field: Type, index: number): Value =>
    pick(b, vector, undefined, laneCount(field), (lane) => lane * fields.length + index);
  return aggregateOf(b, type, fields.map(part));
};

/** `startOf` gives the lane of the two joined vectors at which the result starts. */
function splice(startOf: (call: Instruction, lanes: number) => number): Partial<IntrinsicFields> {
  return {
    portable(b, call) {
      const lanes = laneCount(call.type);
      const start = startOf(call, lanes);
      return pick(b, call.operands[0], call.operands[1], lanes, (lane) => start + lane);
    },
  };
}

const extract: PortableForm = (b, call) => {
  const [source] = call.operands;
  const lanes = laneCount(call.type);
  const start = constantArgument(call, 1, 0, laneCount(source.type) - lanes);
  return pick(b, source, undefined, lanes, (lane) => start + lane);
};

const insert: PortableForm = (b, call) => {
  const [whole, part] = call.operands;
  const lanes = laneCount(part.type);
  const start = constantArgument(call, 2, 0, laneCount(whole.type) - lanes);
  return overlay(b, whole, part, (lane) => (lane >= start && lane < start + lanes ? lane - start : undefined));
};

/** Lane i is on if base + i < count, without wrapping. */
const activeLanes: PortableForm = (b, { type, operands: [base, count] }) => {
  const lanes = laneCount(type);
  const element = intType(Math.max(elementBits(base.type), lanes > 2 ** elementBits(base.type) ? 16 : 0));
  const left = b.resize(b.intrinsic('usub.sat', base.type, [count, base]), element, false);
  return b.icmp('ult', laneNumbers(element, lanes), b.splat(left, lanes));
};

const countLeadingOff: PortableForm = (b, { type, operands: [vector] }) => {
  const bits = b.cast('bitcast', b.icmp('ne', vector, 0), intType(laneCount(vector.type)));
  return b.resize(b.intrinsic('cttz', bits.type, [bits, booleanConstant(false)]), type, false);
};

const lastActive: PortableForm = (b, { operands: [vector, mask, otherwise] }) =>
  range(laneCount(vector.type)).reduce(
    (last, lane) => b.select(laneOf(b, mask, lane), laneOf(b, vector, lane), last),
    otherwise,
  );

const reducingInOrder = (step: string): Partial<IntrinsicFields> => ({
  reduces: step,
  portable: (b, { type, flags, operands: [vector] }) =>
    range(laneCount(vector.type))
      .map((lane) => laneOf(b, vector, lane))
      .reduce((best, lane) => b.intrinsic(step, type, [best, lane], flags)),
});

/** Packs the lanes that are on at the start, or spreads those at the start over the ones that are on. The last argument fills the rest. */
const repacking =
  (isPacking: boolean): PortableForm =>
  (b, { type, args: [value, given, rest] }) => {
    if (isScalable(type)) throw new UnsupportedCall('Packing the lanes of a scalable vector is not supported.');
    const mask = b.freeze(given);
    let count: Value = intConstant(i32, 0);
    return range(laneCount(type)).reduce<Value>((result, lane) => {
      const [isOn, place] = [laneOf(b, mask, lane), count];
      count = b.add(count, b.cast('zext', isOn, i32));
      const [from, to] = isPacking ? [lane, place] : [place, lane];
      return b.insertElement(result, b.select(isOn, b.extractElement(value, from), b.extractElement(result, to)), to);
    }, rest);
  };

export const vectorIntrinsics = (): Intrinsic[] => [
  ...expandNames('add mul and or xor {s,u}{min,max}').flatMap((step) =>
    records(`vector.reduce.${step}`, { signature: 'E T*: vector', isLegal: true, reduces: step }),
  ),
  ...family(
    { signature: 'E T*: vector' },
    {
      'vector.reduce.fadd': { signature: 'E E T*: vector', isLegal: true, reduces: 'fadd' },
      'vector.reduce.fmul': { signature: 'E E T*: vector', isLegal: true, reduces: 'fmul' },
      'vector.reduce.fmin': { isLegal: true, reduces: 'minnum' },
      'vector.reduce.fmax': { isLegal: true, reduces: 'maxnum' },
      'vector.reduce.fminimum': reducingInOrder('minimum'),
      'vector.reduce.fmaximum': reducingInOrder('maximum'),
    },
  ),
  ...records('vector.partial.reduce.add', { signature: 'T* T ints*: vector', isLegal: true, isLoose: true }),
  ...family(
    { signature: 'T* T T i32: vector', movesBits: true },
    {
      'vector.splice': splice((call, lanes) => (constantArgument(call, 2, -lanes, lanes - 1) + lanes) % lanes),
      'vector.splice.left': splice((call, lanes) => constantArgument(call, 2, 0, lanes)),
      'vector.splice.right': splice((call, lanes) => lanes - constantArgument(call, 2, 0, lanes)),
      'vector.reverse': { signature: 'T* T: vector', portable: (b, call) => reverse(b, call.operands[0]) },
      'vector.extract': { signature: 'vector* vector* i64', portable: extract },
      'vector.insert': { signature: 'T* T vector* i64: vector', portable: insert },
      'vector.interleave{2,3,4,5,6,7,8}': { signature: 'vector* T T ...: vector', portable: interleave },
      'vector.deinterleave{2,3,4,5,6,7,8}': { signature: 'struct vector*', portable: deinterleave },
    },
  ),
  ...records('experimental.vector.extract.last.active', {
    signature: 'E T* M E: vector',
    movesBits: true,
    portable: lastActive,
  }),
  ...records('vscale', { signature: 'int*' }),
  ...records('stepvector', {
    signature: 'ints*',
    portable: (_, { type }) => laneNumbers(elementOf(type) as IntType, laneCount(type)),
  }),
  ...records('experimental.vector.compress', {
    signature: 'T* T M T: vector',
    movesBits: true,
    portable: repacking(true),
  }),
  ...records('lanewise.expand', { signature: 'T* T M T: vector', movesBits: true, portable: repacking(false) }),
  ...records('get.active.lane.mask', { signature: 'ints* T* T: ints', portable: activeLanes }),
  ...records('experimental.cttz.elts', { signature: 'int* ints* i1', portable: countLeadingOff }),
];
