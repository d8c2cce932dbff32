/** Evaluates an instruction whose operands are all constants. An undef lane is read as zero, which it may be. */

import {
  floatClass,
  isIeeeFormat,
  type Lane,
  type LaneFunction,
  laneFunction,
  reduceLanes,
  regroupLanes,
} from '../../ir/arithmetic';
import {
  booleanConstant,
  type Constant,
  constantLanes,
  constantMember,
  floatConstant,
  intConstant,
  isUndefined,
  isZero,
  poison,
  splatConstant,
  undef,
  vectorConstant,
  zero,
} from '../../ir/constants';
import type { DataLayout } from '../../ir/data-layout';
import { isStrictFloat, mayFlushDenormals } from '../../ir/float-environment';
import type { IrFunction } from '../../ir/function';
import { intrinsicLaneFunction, intrinsicName, overflowFunction, reductionFunction } from '../../ir/intrinsics';
import { isFloatBinary } from '../../ir/opcodes';
import { elementOf, isScalable, laneCount, type ScalarType, type Type } from '../../ir/types';
import type { Instruction } from '../../ir/values';

/** Each insert of a chain makes a whole new constant, which for a long vector takes quadratic time. */
const MAX_REBUILT_LANES = 256;
/** The bits of `llvm.is.fpclass` for subnormals of either sign. */
const SUBNORMAL_CLASSES = 0x90;

/** Every lane's bits, or just one if they are all alike. Undefined if only the linker knows some lane. */
function bitsOfLanes(constant: Constant): Lane[] | undefined {
  const scalars =
    constant.kind === 'vector' ? constant.elements : [constant.kind === 'splat' ? constant.element : constant];
  const lanes: Lane[] = [];
  for (const scalar of scalars) {
    if (scalar.kind === 'int' || scalar.kind === 'float') lanes.push(scalar.bits);
    else if (scalar.kind === 'poison') lanes.push(undefined);
    else if (scalar.kind === 'undef' || scalar.kind === 'zero') lanes.push(0n);
    else return undefined;
  }
  return lanes;
}

/** One entry for each lane of a scalar or a fixed vector. */
function bitsOfAllLanes(constant: Constant): Lane[] | undefined {
  const lanes = isScalable(constant.type) ? undefined : bitsOfLanes(constant);
  return lanes?.length === 1 ? new Array<Lane>(laneCount(constant.type)).fill(lanes[0]) : lanes;
}

function laneConstant(type: ScalarType, bits: Lane): Constant {
  if (bits === undefined) return poison(type);
  if (type.kind === 'pointer') return zero(type);
  return type.kind === 'int' ? intConstant(type, bits) : floatConstant(type, bits);
}

function constantOfLanes(type: Type, lanes: readonly Lane[]): Constant | undefined {
  const element = elementOf(type);
  if (element.kind === 'pointer' && lanes.some((bits) => bits)) return undefined;
  const elements = lanes.map((bits) => laneConstant(element, bits));
  return elements.length === 1 ? splatConstant(type, elements[0]) : vectorConstant(elements);
}

function mapLanes(type: Type, operands: readonly Constant[], compute: LaneFunction): Constant | undefined {
  const inputs: Lane[][] = [];
  let count = 1;
  for (const operand of operands) {
    const lanes = bitsOfLanes(operand);
    if (!lanes) return undefined;
    inputs.push(lanes);
    count = Math.max(count, lanes.length);
  }
  const results: Lane[] = [];
  for (let lane = 0; lane < count; lane++) {
    const bits = inputs.map((lanes) => lanes[lane % lanes.length]);
    results.push(bits.every((each) => each !== undefined) ? compute(bits[0], bits[1], bits[2]) : undefined);
  }
  return constantOfLanes(type, results);
}

export function bitcastConstant(source: Constant, type: Type, layout: DataLayout): Constant | undefined {
  if (source.type === type) return source;
  if (type.kind === 'opaque' || source.type.kind === 'opaque') return undefined;
  if (isUndefined(source)) return source.kind === 'poison' ? poison(type) : undef(type);
  if (isZero(source)) return zero(type);
  const lanes = bitsOfAllLanes(source);
  const [from, to] = [elementOf(source.type), elementOf(type)];
  if (!lanes || from.text === 'ppc_fp128' || to.text === 'ppc_fp128') return undefined;
  return constantOfLanes(type, regroupLanes(lanes, layout.scalarBits(from), layout.scalarBits(to), layout.bigEndian));
}

function foldIntrinsic(call: Instruction, args: readonly Constant[], layout: DataLayout): Constant | undefined {
  const name = intrinsicName(call);
  const { type, flags } = call;
  if (name === undefined || args.length === 0) return undefined;
  const compute = intrinsicLaneFunction(name, args[0].type, type, flags, layout);
  if (compute) return mapLanes(type, args, compute);

  const join = reductionFunction(name, type, flags, layout);
  if (join) {
    const lanes = args.map(bitsOfAllLanes);
    return lanes.includes(undefined) ? undefined : constantOfLanes(type, [reduceLanes(lanes.flat(), join)]);
  }
  const [a, b] = args;
  if (type.kind !== 'struct' || a.kind !== 'int' || b?.kind !== 'int') return undefined;
  const pair = overflowFunction(name, a.type.bits)?.(a.bits, b.bits);
  return pair && { kind: 'aggregate', type, elements: [intConstant(a.type, pair[0]), booleanConstant(pair[1] === 1n)] };
}

/** `operands` stand in for the instruction's own. */
export function foldConstants(
  instruction: Instruction,
  operands: readonly Constant[],
  layout: DataLayout,
): Constant | undefined {
  const { type, indices } = instruction;
  const [first, second, third] = operands;
  switch (instruction.opcode) {
    case 'call':
      return foldIntrinsic(instruction, operands.slice(0, -1), layout);
    case 'bitcast':
      return bitcastConstant(first, type, layout);
    case 'addrspacecast':
      return undefined;
    case 'extractvalue':
      return indices.reduce<Constant | undefined>((member, index) => member && constantMember(member, index), first);
    case 'extractelement':
      if (second.kind !== 'int' || second.bits >= laneCount(first.type)) return undefined;
      return constantMember(first, Number(second.bits));
    case 'insertelement': {
      const lanes = laneCount(type) <= MAX_REBUILT_LANES ? constantLanes(first) : undefined;
      if (!lanes || third.kind !== 'int' || third.bits >= lanes.length) return undefined;
      return vectorConstant(lanes.with(Number(third.bits), second));
    }
    case 'shufflevector': {
      const count = laneCount(first.type);
      const lanes = indices.map((index) =>
        index < 0 ? poison(elementOf(type)) : constantMember(index < count ? first : second, index % count),
      );
      if (!lanes.every((lane) => lane !== undefined)) return undefined;
      return isScalable(type) ? splatConstant(type, lanes[0]) : vectorConstant(lanes);
    }
    case 'select': {
      const [mask, ifTrue, ifFalse] = [bitsOfAllLanes(first), constantLanes(second), constantLanes(third)];
      if (!mask || !ifTrue || !ifFalse || first.type.kind !== 'vector') return undefined;
      return vectorConstant(mask.map((on, lane) => (on ? ifTrue : ifFalse)[lane]));
    }
    default: {
      const compute = laneFunction(instruction, layout);
      return compute && mapLanes(type, operands, compute);
    }
  }
}

function holdsDenormal(constant: Constant): boolean {
  const { text } = elementOf(constant.type);
  if (!isIeeeFormat(text)) return false;
  return (bitsOfLanes(constant) ?? []).some((bits) => (floatClass(text, bits ?? 0n) & SUBNORMAL_CLASSES) !== 0);
}

/** Whether the machine might not give `folded`, because the function rounds or treats denormals in its own way. */
export function dependsOnEnvironment(instruction: Instruction, folded: Constant, fn: IrFunction): boolean {
  const { opcode, operands } = instruction;
  if (!(isFloatBinary(opcode) || opcode === 'fcmp' || opcode === 'call' || /^fp|tofp$/.test(opcode))) return false;
  return [folded, ...(operands as readonly Constant[])].some((constant) => {
    const { type } = constant;
    if ((type.kind === 'vector' ? type.element : type).kind !== 'float') return false;
    return isStrictFloat(fn) || (mayFlushDenormals(fn, type) && holdsDenormal(constant));
  });
}
