/** Instructions that treat each lane alike: arithmetic, compares, selects, conversions and such intrinsics. */

import { intrinsicName } from '../../ir/intrinsics';
import { range } from '../../ir/lists';
import { Flag, type IntPredicate, isCast, isDivision, type Predicate } from '../../ir/opcodes';
import { elementOf, i32, i64, type Type, type VectorType } from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';
import type { Node } from '../generic/node';
import type { Operation } from '../generic/operations';
import type { GenericBuilder } from './builder';
import { convertScalar, convertVector } from './conversions';
import { divide } from './division';
import { bitsOf, isMachineFloat, isMask, isPacked, laneBitsOf } from './forms';
import { lowerIdiom } from './idioms';
import { compareInts, intOperation, pickParts } from './integers';
import type { Lowering, Parts } from './lowering';
import { needsScalarising } from './rewrites';

const floatNames: Readonly<Record<string, Operation>> = { trunc: 'ftrunc', nearbyint: 'rint' };
const maskOperations: Readonly<Record<string, Operation>> = {
  and: 'and',
  or: 'or',
  xor: 'xor',
  add: 'xor',
  sub: 'xor',
  mul: 'and',
  umin: 'and',
  smax: 'and',
  umax: 'or',
  smin: 'or',
};

/** Intrinsics with a second argument that only says when the result is poison. */
const unaryWithFlag: ReadonlySet<string> = new Set(['abs', 'ctlz', 'cttz']);

export function lowerLanewise(instruction: Instruction, l: Lowering): Parts {
  return lowerDirectly(instruction, l) ?? lowerInGeneral(instruction, l);
}

/** Most instructions are plain arithmetic on an integer that fills one register. */
function lowerDirectly({ opcode, type, operands }: Instruction, l: Lowering): Parts | undefined {
  if (type !== i32 && type !== i64) return undefined;
  if (
    opcode !== 'add' &&
    opcode !== 'sub' &&
    opcode !== 'mul' &&
    opcode !== 'and' &&
    opcode !== 'xor' &&
    opcode !== 'shl'
  )
    return undefined;
  return [l.g.binary(opcode, l.node(operands[0]), l.node(operands[1]))];
}

function lowerInGeneral(instruction: Instruction, l: Lowering): Parts {
  const name = intrinsicName(instruction) ?? instruction.opcode;
  let operands = instruction.opcode === 'call' ? instruction.args : instruction.operands;
  if (unaryWithFlag.has(name)) operands = operands.slice(0, 1);

  const { type } = instruction;
  if (instruction.opcode === 'select' && operands[0].type.kind !== 'vector') return selectWhole(l, operands);
  if (type.kind !== 'vector')
    return lowerScalar(
      l,
      instruction,
      name,
      operands,
      operands.map((operand) => l.parts(operand)),
    );

  if (isPacked(type) && operands.every((operand) => isPacked(operand.type))) {
    try {
      return lowerIdiom(instruction, l) ?? lowerPacked(l, instruction, name, operands);
    } catch (error) {
      if (error !== needsScalarising) throw error;
    }
  }
  l.scalarised = true;
  const vector = type as VectorType;
  const inputs = operands.map((operand) => l.parts(operand));
  const lanes = range(vector.lanes).map((lane) => {
    const scalars = operands.map((operand, index) => l.lane(operand.type as VectorType, inputs[index], lane));
    return lowerScalar(l, instruction, name, operands, scalars);
  });
  return l.fromLanes(vector, lanes);
}

function selectWhole(l: Lowering, [condition, ifTrue, ifFalse]: readonly Value[]): Parts {
  const { g } = l;
  const test = l.node(condition);
  const [a, b] = [l.canonical(ifTrue), l.canonical(ifFalse)];
  if (ifTrue.type === condition.type) {
    if (b[0].constant === 0n) return [g.binary('and', test, a[0])];
    if (a[0].constant === 1n) return [g.binary('or', test, b[0])];
  }
  return pickParts(g, test, a, b);
}

function floatOperation(g: GenericBuilder, name: string, inputs: readonly Node[], flags: number): Node {
  const { type } = inputs[0];
  if (name !== 'fmuladd') return g.op(floatNames[name] ?? (name as Operation), type, inputs, { flags });
  const product = (): Node => g.op('fmul', type, inputs.slice(0, 2), { flags });
  return g.native('fma', type, inputs, { flags }) ?? g.op('fadd', type, [product(), inputs[2]], { flags });
}

function lowerScalar(
  l: Lowering,
  instruction: Instruction,
  name: string,
  operands: readonly Value[],
  inputs: readonly Parts[],
): Parts {
  const { g } = l;
  const { opcode, predicate, flags } = instruction;
  const source = elementOf(operands[0].type);
  const [a, b, c] = inputs;
  if (isCast(opcode))
    return convertScalar(l, opcode, source, elementOf(instruction.type), a, instruction.has(Flag.nneg));
  if (opcode === 'select') return pickParts(g, a[0], b, c);
  if (opcode === 'fcmp') return [g.compare(predicate as Predicate, a[0], b[0])];
  if (opcode === 'icmp') return [compareInts(g, predicate as IntPredicate, bitsOf(source), a, b)];
  if (isMachineFloat(source))
    return [
      floatOperation(
        g,
        name,
        inputs.map(([part]) => part),
        flags,
      ),
    ];
  if (name === 'or' && instruction.has(Flag.disjoint) && bitsOf(source) === 64 && b[0].op === 'constant') {
    // As an addition, it folds into an address.
    return [g.binary('add', a[0], b[0])];
  }
  if (name.endsWith('div') && instruction.has(Flag.exact) && b.length === 1) {
    const divisor = b[0].constant ?? 0n;
    if (divisor > 0n && (divisor & (divisor - 1n)) === 0n) {
      const amount = [g.constant(b[0].type, divisor.toString(2).length - 1)];
      return intOperation(g, name === 'sdiv' ? 'ashr' : 'lshr', bitsOf(source), a, amount);
    }
  }
  return intOperation(g, name, bitsOf(source), ...inputs);
}

/** The parts of packed operands. Masks among them all get the lane width of the first that has one. */
function alike(l: Lowering, operands: readonly Value[], fallbackBits?: number): Parts[] {
  const type: Type = operands[0].type;
  if (!isMask(type)) return operands.map((operand) => l.parts(operand));
  const laneBits = operands.map((operand) => l.maskBits(operand)).find(Boolean) ?? fallbackBits ?? laneBitsOf(type);
  return operands.map((operand) => l.mask(operand, laneBits));
}

function lowerPacked(l: Lowering, instruction: Instruction, name: string, operands: readonly Value[]): Parts {
  const { g } = l;
  const { opcode, predicate, flags } = instruction;
  if (isCast(opcode))
    return convertVector(
      l,
      opcode === 'uitofp' && instruction.has(Flag.nneg) ? 'sitofp' : opcode,
      operands[0],
      instruction.type as VectorType,
    );
  if (opcode === 'select') {
    const [ifOn, ifOff] = alike(l, operands.slice(1), l.maskBits(operands[0]));
    const mask = l.mask(operands[0], ifOn[0].type.laneBits);
    return mask.map((part, index) => blend(g, part, ifOn[index], ifOff[index]));
  }

  const inputs = alike(l, operands);
  return inputs[0].map((_, index) => {
    const nodes = inputs.map((parts) => parts[index]);
    if (predicate) return g.compare(predicate, nodes[0], nodes[1]);
    if (nodes[0].type.isFloat) return floatOperation(g, name, nodes, flags);
    if (!isMask(instruction.type)) return packedIntOperation(g, name, nodes);
    if (!maskOperations[name]) throw needsScalarising;
    return g.binary(maskOperations[name], nodes[0], nodes[1]);
  });
}

/** A side that is all zeros or all ones needs only logic. */
export function blend(g: GenericBuilder, mask: Node, ifOn: Node, ifOff: Node): Node {
  const logic = (op: Operation, a: Node, b: Node): Node =>
    g.bitcast(g.binary(op, a, g.bitcast(b, mask.type)), ifOn.type);
  if (ifOff.op === 'undefined') return ifOn;
  if (ifOff.constant === 0n) return logic('and', mask, ifOn);
  if (ifOn.constant === -1n) return logic('or', mask, ifOff);
  if (ifOn.constant === 0n) return logic('and', g.not(mask), ifOff);
  const isInverted = mask.op === 'xor' && mask.inputs[1].constant === -1n && mask.inputs[0].op.endsWith('cmp');
  return isInverted ? g.pick(mask.inputs[0], ifOff, ifOn) : g.pick(mask, ifOn, ifOff);
}

function packedIntOperation(g: GenericBuilder, name: string, nodes: readonly Node[]): Node {
  const [a, b, c] = nodes;
  if (name === 'shl' || name === 'lshr' || name === 'ashr') return g.shift(name, a, b);
  if (isDivision(name)) {
    // The lanes past the end of a short vector could divide by zero.
    if (!b.constant) throw needsScalarising;
    return divide(g, name, a, b);
  }
  if (name !== 'fshl' && name !== 'fshr') return g.op(name as Operation, a.type, nodes);
  if (a === b) return g.binary('rotl', a, name === 'fshl' ? c : g.negate(c));
  const last = a.type.laneBits - 1;
  const amount = g.binary('and', c, last);
  const rest = g.binary('xor', amount, last);
  return name === 'fshl'
    ? g.binary('or', g.shift('shl', a, amount), g.shift('lshr', g.shift('lshr', b, 1), rest))
    : g.binary('or', g.shift('shl', g.shift('shl', a, 1), rest), g.shift('lshr', b, amount));
}
