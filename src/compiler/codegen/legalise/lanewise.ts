/**
 * Instructions that treat each lane alike: arithmetic, compares, selects, conversions and such intrinsics.
 * One register of a vector, fixed or scalable, is lowered just as a scalar is.
 */

import { exactLog2 } from '../../ir/arithmetic';
import { intrinsicName } from '../../ir/intrinsics';
import { range } from '../../ir/lists';
import { Flag, type IntPredicate, isCast, type Predicate } from '../../ir/opcodes';
import { elementOf, i32, i64, isScalable, laneCount, type VectorType } from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';
import type { Node } from '../generic/node';
import type { Operation } from '../generic/operations';
import type { GenericBuilder } from './builder';
import { convertScalar, convertVector } from './conversions';
import { inverseOf } from './division';
import { isMachineFloat, isMask, isPacked, type Parts } from './forms';
import { lowerIdiom } from './idioms';
import { compareInts, intOperation, pickParts } from './integers';
import type { Lowering } from './lowering';
import { blend, convertMask } from './masks';
import { inVectors, needsScalarising } from './scalarising';

const floatNames: Readonly<Record<string, Operation>> = { trunc: 'ftrunc', nearbyint: 'rint' };

/** Intrinsics with a second argument that only says when the result is poison. */
const unaryWithFlag: ReadonlySet<string> = new Set(['abs', 'ctlz', 'cttz']);

export function lowerLanewise(instruction: Instruction, l: Lowering): Parts {
  return lowerDirectly(instruction, l) ?? lowerInGeneral(instruction, l);
}

/** Most instructions are plain arithmetic on an integer that fills one register. */
function lowerDirectly({ opcode, type, operands }: Instruction, l: Lowering): Parts | undefined {
  if (type !== i32 && (type !== i64 || l.target.wordBits < 64)) return undefined;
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
  // Calls on scalable vectors reach here unvetted.
  const linesUp = (operand: Value) =>
    isScalable(operand.type) === isScalable(type) && laneCount(operand.type) === laneCount(type);
  if (operands.length === 0 || !operands.every(linesUp)) throw needsScalarising;
  const partsOf = (operand: Value): Parts => l.parts(operand);
  if (type.kind !== 'vector') return lowerScalar(l, instruction, name, operands.map(partsOf));

  if (isPacked(type) && operands.every((operand) => isPacked(operand.type))) {
    const packed = inVectors(() => lowerIdiom(instruction, l) ?? lowerPacked(l, instruction, name, operands));
    if (packed) return packed;
  }
  l.scalarise(type);
  const inputs = operands.map(partsOf);
  const lanes = range(type.lanes).map((lane) => {
    const scalars = operands.map((operand, index) => l.lane(operand.type as VectorType, inputs[index], lane));
    return lowerScalar(l, instruction, name, scalars);
  });
  return l.fromLanes(type, lanes);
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

function lowerScalar(l: Lowering, instruction: Instruction, name: string, inputs: readonly Parts[]): Parts {
  const { opcode, operands, type } = instruction;
  const [a, b, c] = inputs;
  if (isCast(opcode))
    return convertScalar(l, opcode, elementOf(operands[0].type), elementOf(type), a, instruction.has(Flag.nneg));
  return opcode === 'select' ? pickParts(l.g, a[0], b, c) : compute(l, instruction, name, inputs);
}

function lowerPacked(l: Lowering, instruction: Instruction, name: string, operands: readonly Value[]): Parts {
  const { g } = l;
  const { opcode } = instruction;
  const type = instruction.type as VectorType;
  if (isCast(opcode))
    return convertVector(l, opcode === 'uitofp' && instruction.has(Flag.nneg) ? 'sitofp' : opcode, operands[0], type);
  if (opcode === 'select') {
    const [ifOn, ifOff] = alike(l, operands.slice(1), operands[0]);
    return l.maskFor(operands[0], ifOn[0].type).map((mask, index) => blend(g, mask, ifOn[index], ifOff[index]));
  }
  const inputs = alike(l, operands);
  const onEachPart = (operation: (inputs: readonly Parts[]) => Node): Parts =>
    inputs[0].map((_, index) => operation(inputs.map((parts) => [parts[index]])));
  if (name !== 'scmp' && name !== 'ucmp') return onEachPart((part) => compute(l, instruction, name, part)[0]);

  const [result] = l.partTypes(type);
  const [above, below] = ['gt', 'lt'].map((order) => {
    const predicate = (name[0] + order) as IntPredicate;
    const masks = onEachPart(([a, b]) => compareInts(g, predicate, l.bitsOf(operands[0].type), a, b));
    return convertMask(g, masks, type.lanes, g.maskType(result));
  });
  return above.map((mask, index) => g.pick(mask, g.constant(result, 1), g.lanesOf(below[index], result)));
}

/** The parts of packed operands. Masks among them are all cut up alike, in a way that suits `model` too. */
function alike(l: Lowering, operands: readonly Value[], model?: Value): Parts[] {
  if (!isMask(operands[0].type)) return operands.map((operand) => l.parts(operand));
  const type = l.commonMaskType(model ? [...operands, model] : operands);
  return operands.map((operand) => l.mask(operand, type));
}

/** Arithmetic or a compare, on scalars or on one register of each vector. */
function compute(l: Lowering, instruction: Instruction, name: string, inputs: readonly Parts[]): Parts {
  const { g } = l;
  const { opcode, predicate, operands } = instruction;
  const source = elementOf(operands[0].type);
  const bits = l.bitsOf(source);
  const [a, b] = inputs;
  if (source.kind === 'float') {
    if (isMachineFloat(source)) return [computeFloats(g, instruction, name, bits, inputs.flat())];
    // Only scalable vectors get here with 16-bit floats, which are held as integers.
    if (name !== 'copysign') throw needsScalarising;
    return [g.binary('or', g.binary('and', a[0], 0x7fff), g.binary('and', b[0], 0x8000))];
  }
  if (opcode === 'icmp') return [compareInts(g, predicate as IntPredicate, bits, a, b)];
  const isAddress = bits === g.pointer.bits && a[0].type === g.pointer;
  // As an addition, it folds into an address.
  if (name === 'or' && instruction.has(Flag.disjoint) && isAddress && b[0].op === 'constant')
    return [g.binary('add', a[0], b[0])];
  if (name.endsWith('div') && instruction.has(Flag.exact) && b.length === 1) {
    const divisor = b[0].constant ?? 0n;
    const power = divisor > 0n ? exactLog2(divisor & -divisor) : undefined;
    if (power !== undefined) {
      const shifted = intOperation(g, name === 'sdiv' ? 'ashr' : 'lshr', bits, a, [g.constant(b[0].type, power)]);
      const odd = divisor >> BigInt(power);
      if (odd === 1n) return shifted;
      const isPlain = bits === b[0].type.laneBits && !b[0].type.isVector;
      if (isPlain) return intOperation(g, 'mul', bits, shifted, [g.constant(b[0].type, inverseOf(odd, bits))]);
    }
  }
  return intOperation(g, name, bits, ...inputs);
}

/** A promoted float is the low lane of two, so an instruction on all lanes works on it in place. */
export function asFloats(g: GenericBuilder, part: Node, bits: number): Node {
  return part.type.isFloat ? part : g.bitcast(part, part.type.viewedAs(bits, true));
}

function computeFloats(g: GenericBuilder, instruction: Instruction, name: string, bits: number, held: Parts): Node {
  const { opcode, predicate, flags } = instruction;
  const inputs = held.map((part) => asFloats(g, part, bits));
  const [a, b, c] = inputs;
  const { type } = a;
  if (opcode === 'fcmp') {
    const truth = g.compare(predicate as Predicate, a, b);
    return type.isVector ? g.bitcast(truth, g.maskType(held[0].type)) : truth;
  }
  const result =
    name === 'fmuladd'
      ? (g.native('fma', type, inputs, { flags }) ??
        g.op('fadd', type, [g.op('fmul', type, [a, b], { flags }), c], { flags }))
      : g.op(floatNames[name] ?? (name as Operation), type, inputs, { flags });
  return g.bitcast(result, held[0].type);
}
