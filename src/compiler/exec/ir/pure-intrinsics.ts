/** The intrinsics whose result depends on their arguments alone. */

import { type Lane, type LaneFunction, reduceLanes, toSigned, wrap } from '../../ir/arithmetic';
import { intrinsicNamed, overflowFunction, reductionFunction } from '../../ir/intrinsics';
import { range } from '../../ir/lists';
import { asMaskedCall } from '../../ir/masked';
import { Flag } from '../../ir/opcodes';
import { elementOf, type Type } from '../../ir/types';
import type { Instruction } from '../../ir/values';
import { type Datum, flatten, type Lanes, lanesOf, type Shapes } from '../data';
import { mathFunction } from '../math';
import { type Compute, lanewise } from './operations';

const vectors = (args: readonly Datum[]) => args as readonly Lanes[];

/** Whether each lane of a mask is on, by its top bit. */
export function maskStates(mask: Datum, type: Type, shapes: Shapes): (boolean | undefined)[] {
  const top = BigInt(shapes.layout.scalarBits(elementOf(type)) - 1);
  return lanesOf(mask).map((lane) => (lane === undefined ? undefined : lane >> top === 1n));
}

function splice(name: string, count: number): Compute {
  return (args) => {
    const [left, right] = vectors(args);
    const amount = Number(toSigned(32, (args[2] as Lane) ?? 0n));
    const start = name.endsWith('right') ? count - amount : amount < 0 ? count + amount : amount;
    const joined = left.concat(right);
    return range(count).map((lane) => joined[start + lane]);
  };
}

function laneMover(name: string, call: Instruction, shapes: Shapes): Compute | undefined {
  const { type, operands } = call;
  const count = shapes.laneCount(type);
  const width = () => shapes.layout.scalarBits(elementOf(type));
  const start = (index: Datum, part: Type) =>
    Number(index) * (part.kind === 'vector' && part.scalable ? shapes.vscale : 1);
  const factor = Number(/interleave(\d)$/.exec(name)?.[1]);
  switch (name.replace(/interleave\d$/, 'interleave')) {
    case 'vscale':
      return () => BigInt(shapes.vscale);
    case 'stepvector':
      return () => range(count).map((lane) => wrap(width(), BigInt(lane)));
    case 'get.active.lane.mask':
      return (args) => {
        const [first, limit] = args as Lanes;
        return range(count).map((lane) =>
          first === undefined || limit === undefined ? undefined : BigInt(first + BigInt(lane) < limit),
        );
      };
    case 'vector.reverse':
      return (args) => vectors(args)[0].toReversed();
    case 'vector.splice':
    case 'vector.splice.left':
    case 'vector.splice.right':
      return splice(name, count);
    case 'vector.extract':
      return (args) => range(count).map((lane) => vectors(args)[0][start(args[1], type) + lane]);
    case 'vector.insert':
      return (args) => {
        const [whole, part] = vectors(args);
        const first = start(args[2], operands[1].type);
        return whole.map((old, lane) => (lane >= first && lane < first + part.length ? part[lane - first] : old));
      };
    case 'vector.interleave':
      return (args) => range(count).map((lane) => vectors(args)[lane % factor][Math.floor(lane / factor)]);
    case 'vector.deinterleave':
      return (args) => range(factor).map((field) => vectors(args)[0].filter((_, lane) => lane % factor === field));
    case 'vector.partial.reduce.add': {
      const add = reductionFunction('vector.reduce.add', type, 0, shapes.layout) as LaneFunction;
      return (args) => {
        const [sums, addends] = vectors(args);
        return sums.map((sum, lane) => reduceLanes([sum, ...addends.filter((_, at) => at % count === lane)], add));
      };
    }
    case 'experimental.cttz.elts':
      return ([mask, zeroIsPoison]) => {
        const lanes = mask as Lanes;
        const first = lanes.findIndex((lane) => lane !== 0n);
        if (first < 0) return zeroIsPoison ? undefined : BigInt(lanes.length);
        return lanes[first] && BigInt(first);
      };
    default:
      return undefined;
  }
}

/** Blends and mask queries. */
function maskOperation(call: Instruction, shapes: Shapes): Compute | undefined {
  const masked = asMaskedCall(call);
  if (masked?.kind === 'blend') {
    return (args) =>
      maskStates(args[2], masked.mask.type, shapes).map((on, lane) =>
        on === undefined ? undefined : vectors(args)[on ? 1 : 0][lane],
      );
  }
  if (masked?.kind !== 'query') return undefined;
  return ([mask]) => {
    const states = maskStates(mask, masked.mask.type, shapes);
    return states.includes(undefined) ? undefined : states.reduceRight((bits, on) => bits * 2n + (on ? 1n : 0n), 0n);
  };
}

export function pureIntrinsic(name: string, call: Instruction, shapes: Shapes): Compute | undefined {
  const { layout } = shapes;
  const { type, flags, args } = call;
  const onLane = args.length > 0 && mathFunction(name, args[0].type, type, flags, layout);
  if (onLane) return lanewise(onLane, args.length, type, shapes);
  const onVectors = intrinsicNamed(name)?.onVectors;
  if (onVectors) {
    return (operands) => {
      const lanes = onVectors(operands.slice(0, args.length).map(lanesOf), type);
      return type.kind === 'vector' ? lanes : lanes[0];
    };
  }
  const join = reductionFunction(name, type, flags, layout);
  if (join) {
    // With `reassoc` any order is right. Taking another than the plain one shows up a pass that added the flag.
    const isFree = (flags & Flag.reassoc) !== 0;
    return (operands) => {
      const lanes = flatten(operands.slice(0, args.length));
      return reduceLanes(isFree ? lanes.toReversed() : lanes, join);
    };
  }
  const withOverflow =
    type.kind === 'struct' && args.length === 2 && overflowFunction(name, layout.scalarBits(elementOf(args[0].type)));
  if (withOverflow) {
    const fields = [0, 1].map((field) => lanewise((a, b) => withOverflow(a, b)[field], 2, args[0].type, shapes));
    return (operands) => fields.map((compute) => compute(operands));
  }
  return maskOperation(call, shapes) ?? laneMover(name, call, shapes);
}
