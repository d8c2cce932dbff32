/** The instructions whose result depends on their operands alone. */

import {
  breaksFastMath,
  divisionTraps,
  type IrOperation,
  type Lane,
  type LaneFunction,
  laneFunction,
  regroupLanes,
  toSigned,
  wrap,
} from '../../ir/arithmetic';
import { gepOffset } from '../../ir/gep';
import { range } from '../../ir/lists';
import { Flag, isDivision } from '../../ir/opcodes';
import { elementOf, isAggregate, type Type } from '../../ir/types';
import type { Value } from '../../ir/values';
import { type Datum, type Lanes, lanesOf, type Shapes } from '../data';
import { undefinedBehaviour } from '../stop';

export type Compute = (args: readonly Datum[]) => Datum;

/** An instruction or a constant expression. */
export interface Computation extends IrOperation {
  readonly operands: readonly Value[];
  readonly elementType?: Type | undefined;
  readonly indices?: readonly number[];
}

/** A scalar operand serves every lane. */
export function laneAt(datum: Datum, lane: number): Lane {
  return typeof datum === 'object' ? (datum[lane] as Lane) : datum;
}

/** Applies `compute` to each lane of the first `arity` arguments. A poison lane gives poison. */
export function lanewise(compute: LaneFunction, arity: number, type: Type, shapes: Shapes): Compute {
  const onLane = (args: readonly Datum[], lane: number): Lane => {
    const a = laneAt(args[0], lane);
    const b = arity > 1 ? laneAt(args[1], lane) : 0n;
    const c = arity > 2 ? laneAt(args[2], lane) : 0n;
    return a === undefined || b === undefined || c === undefined ? undefined : compute(a, b, c);
  };
  const count = shapes.laneCount(type);
  return type.kind === 'vector' ? (args) => range(count).map((lane) => onLane(args, lane)) : (args) => onLane(args, 0);
}

function checkingDivision(opcode: string, width: number, divide: Compute): Compute {
  return (args) => {
    for (const [lane, divisor] of lanesOf(args[1]).entries()) {
      if (!divisor) throw undefinedBehaviour(divisor === undefined ? 'divides by poison' : 'divides by zero');
      if (divisionTraps(opcode, width, laneAt(args[0], lane) ?? 0n, divisor)) {
        throw undefinedBehaviour('divides the least integer by -1');
      }
    }
    return divide(args);
  };
}

function address(gep: Computation, shapes: Shapes): Compute {
  const { layout } = shapes;
  const width = layout.scalarBits(elementOf(gep.type));
  const { offset, terms } = gepOffset(gep, layout);
  const steps = terms.map(({ index, stride, scalable }) => ({
    position: gep.operands.indexOf(index, 1),
    width: layout.scalarBits(elementOf(index.type)),
    stride: scalable ? stride * BigInt(shapes.vscale) : stride,
  }));
  const onLane = (args: readonly Datum[], lane: number): Lane => {
    let sum = laneAt(args[0], lane);
    for (const step of steps) {
      const index = laneAt(args[step.position], lane);
      if (sum === undefined || index === undefined) return undefined;
      sum += toSigned(step.width, index) * step.stride;
    }
    return sum === undefined ? undefined : wrap(width, sum + offset);
  };
  const count = shapes.laneCount(gep.type);
  return gep.type.kind === 'vector'
    ? (args) => range(count).map((lane) => onLane(args, lane))
    : (args) => onLane(args, 0);
}

function select({ type, flags, operands }: Computation, shapes: Shapes): Compute {
  const keepsPromises = (lane: Lane) =>
    lane !== undefined && breaksFastMath(flags, elementOf(type), lane) ? undefined : lane;
  const choose: Compute =
    operands[0].type.kind === 'vector'
      ? (args) => (args[0] as Lanes).map((on, lane) => (on === undefined ? undefined : laneAt(args[on ? 1 : 2], lane)))
      : (args) => (args[0] === undefined ? shapes.build(type, () => undefined) : args[args[0] ? 1 : 2]);
  if ((flags & (Flag.nnan | Flag.ninf)) === 0 || isAggregate(type)) return choose;
  return (args) =>
    type.kind === 'vector' ? (choose(args) as Lanes).map(keepsPromises) : keepsPromises(choose(args) as Lane);
}

function withMember(aggregate: Datum, [index, ...rest]: readonly number[], member: Datum): Datum {
  const members = aggregate as readonly Datum[];
  return members.with(index, rest.length === 0 ? member : withMember(members[index], rest, member));
}

/** Undefined for any other instruction, and for arithmetic on `ppc_fp128`. */
export function pureOperation(operation: Computation, shapes: Shapes): Compute | undefined {
  const { opcode, type, operands, indices } = operation;
  const { layout } = shapes;
  const widthOf = (each: Type) => layout.scalarBits(elementOf(each));
  switch (opcode) {
    case 'getelementptr':
      return address(operation, shapes);
    case 'select':
      return select(operation, shapes);
    case 'bitcast': {
      if (type.kind === 'opaque' || operands[0].type.kind === 'opaque') return undefined;
      const [from, to] = [widthOf(operands[0].type), widthOf(type)];
      const regroup = (source: Datum) => regroupLanes(lanesOf(source), from, to, layout.bigEndian);
      return type.kind === 'vector' ? ([source]) => regroup(source) : ([source]) => regroup(source)[0];
    }
    case 'extractelement':
      return ([vector, index]) => (index === undefined ? undefined : (vector as Lanes)[Number(index)]);
    case 'insertelement':
      return ([vector, scalar, index]) => {
        const lanes = vector as readonly Datum[];
        return index !== undefined && Number(index) < lanes.length
          ? lanes.with(Number(index), scalar)
          : lanes.map(() => undefined);
      };
    case 'shufflevector': {
      const count = shapes.laneCount(operands[0].type);
      const mask = indices && range(shapes.laneCount(type)).map((lane) => indices[lane % indices.length]);
      return (
        mask &&
        ((args) => mask.map((index) => (index < 0 ? undefined : laneAt(args[index < count ? 0 : 1], index % count))))
      );
    }
    case 'extractvalue':
      return (
        indices && (([aggregate]) => indices.reduce((outer, index) => (outer as readonly Datum[])[index], aggregate))
      );
    case 'insertvalue':
      return indices && (([aggregate, member]) => withMember(aggregate, indices, member));
    default: {
      const onLane = laneFunction(operation, layout);
      const compute = onLane && lanewise(onLane, operands.length, type, shapes);
      return compute && isDivision(opcode) ? checkingDivision(opcode, widthOf(type), compute) : compute;
    }
  }
}
