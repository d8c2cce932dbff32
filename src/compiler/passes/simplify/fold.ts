/**
 * Folds that need no new instruction: the answer is a constant or a value that already exists.
 *
 *   add %x, 0   =>   %x
 *
 * Vector selects on constant masks and `trunc(ext(mask))` are left to `mask-simplify`.
 */
import { isNeverPoison } from '../../analysis/known-bits';
import type { Folder } from '../../ir/builder';
import {
  type Constant,
  intOrSplat,
  isAllOnes,
  isConstant,
  isUndefined,
  isZero,
  poison,
  zero,
} from '../../ir/constants';
import { gepOffset } from '../../ir/gep';
import { intrinsicName } from '../../ir/intrinsics';
import { Flag, isBinary, isCast, isCommutative, isIntBinary } from '../../ir/opcodes';
import { isScalable, laneCount } from '../../ir/types';
import { asOpcode, type Instruction, type Value } from '../../ir/values';
import { foldCompare } from './compare';
import { dependsOnEnvironment, foldConstants } from './fold-constants';
import {
  castSource,
  eitherOrder,
  extensionOf,
  isBoolean,
  notOperand,
  numberOf,
  otherOperand,
  unsignedOf,
  widthOf,
} from './match';
import { foldMinMax } from './min-max';
import { traceLane } from './vector';

export const foldInstruction: Folder = (instruction, fn) => {
  const { opcode, operands, type } = instruction;
  if (opcode === 'phi') return foldPhi(instruction);
  if (operands.length === 0 || type.kind === 'void') return undefined;
  const { layout } = fn.module;
  if (operands.every(isConstant)) {
    const constant = foldConstants(instruction, operands as readonly Constant[], layout);
    if (constant && !dependsOnEnvironment(instruction, constant, fn)) return constant;
  }
  const first = operands[0];
  const second = operands.length > 1 ? operands[1] : first;
  if (isBinary(opcode)) {
    if (first.kind === 'poison' || second.kind === 'poison') return poison(type);
    return (
      foldBinary(instruction, first, second) ??
      (isCommutative(opcode) ? foldBinary(instruction, second, first) : undefined)
    );
  }
  if (isCast(opcode)) return foldCast(instruction, first);
  switch (opcode) {
    case 'fneg':
      return castSource(first, 'fneg');
    case 'freeze':
      if (isUndefined(first)) return zero(type);
      return isNeverPoison(first) ? first : undefined;
    case 'icmp':
    case 'fcmp':
      return foldCompare(instruction);
    case 'select':
      return foldSelect(instruction);
    case 'getelementptr': {
      if (type !== first.type || !operands.every((index, at) => at === 0 || isConstant(index))) return undefined;
      const { offset, terms } = gepOffset(instruction, layout);
      return offset === 0n && terms.length === 0 ? first : undefined;
    }
    case 'extractelement':
      return foldExtractElement(instruction);
    case 'insertelement': {
      const extract = asOpcode(second, 'extractelement');
      const putsBack = extract?.operands[0] === first && extract.operands[1] === operands[2];
      return putsBack || second.kind === 'poison' ? first : undefined;
    }
    case 'shufflevector':
      return foldShuffle(instruction);
    case 'call':
      return intrinsicName(instruction)?.startsWith('expect') ? first : foldMinMax(instruction);
    default:
      return undefined;
  }
};

function foldBinary(instruction: Instruction, x: Value, y: Value): Value | undefined {
  return isIntBinary(instruction.opcode) ? foldIntBinary(instruction, x, y) : foldFloatBinary(instruction, x, y);
}

function foldIntBinary({ opcode, type }: Instruction, x: Value, y: Value): Value | undefined {
  const constant = unsignedOf(y);
  switch (opcode) {
    case 'add': {
      const difference = asOpcode(x, 'sub');
      if (difference?.operands[1] === y) return difference.operands[0];
      return constant === 0n ? x : undefined;
    }
    case 'sub': {
      if (x === y) return zero(type);
      const difference = asOpcode(y, 'sub');
      if (difference?.operands[0] === x) return difference.operands[1];
      return constant === 0n ? x : otherOperand(x, 'add', y);
    }
    case 'mul':
      return constant === 0n ? y : constant === 1n ? x : undefined;
    case 'udiv':
    case 'sdiv':
      return constant === 1n || isZero(x) ? x : undefined;
    case 'urem':
    case 'srem':
      return constant === 1n || x === y || isZero(x) ? zero(type) : undefined;
    case 'shl':
    case 'lshr':
    case 'ashr':
      if (constant !== undefined && constant >= widthOf(x)) return poison(type);
      return constant === 0n || isZero(x) || (opcode === 'ashr' && isAllOnes(x)) ? x : undefined;
    case 'and':
      if (constant === 0n || notOperand(x) === y) return zero(type);
      return x === y || isAllOnes(y) || otherOperand(y, 'or', x) || otherOperand(x, 'and', y) ? x : undefined;
    case 'or':
      if (isAllOnes(y) || notOperand(x) === y) return intOrSplat(type, -1);
      return x === y || constant === 0n || otherOperand(y, 'and', x) || otherOperand(x, 'or', y) ? x : undefined;
    default:
      if (x === y) return zero(type);
      return constant === 0n ? x : otherOperand(x, 'xor', y);
  }
}

function foldFloatBinary(instruction: Instruction, x: Value, y: Value): Value | undefined {
  const constant = numberOf(y);
  const anyZero = constant === 0 && instruction.has(Flag.nsz);
  switch (instruction.opcode) {
    case 'fadd':
      return anyZero || Object.is(constant, -0) ? x : undefined;
    case 'fsub':
      return anyZero || Object.is(constant, 0) ? x : undefined;
    case 'fmul':
      if (anyZero && instruction.has(Flag.nnan)) return y;
      return constant === 1 ? x : undefined;
    case 'fdiv':
      return constant === 1 ? x : undefined;
    default:
      return undefined;
  }
}

function foldCast({ opcode, type }: Instruction, source: Value): Value | undefined {
  if (source.type === type) return source;
  let original: Value | undefined;
  if (opcode === 'bitcast') original = castSource(source, 'bitcast');
  else if (opcode === 'fptrunc') original = castSource(source, 'fpext');
  else if (opcode === 'trunc' && !(type.kind === 'vector' && isBoolean(type))) original = extensionOf(source)?.source;
  return original?.type === type ? original : undefined;
}

function foldSelect({ operands: [condition, ifTrue, ifFalse] }: Instruction): Value | undefined {
  if (condition.kind === 'int') return condition.bits ? ifTrue : ifFalse;
  if (ifTrue === ifFalse || ifFalse.kind === 'poison') return ifTrue;
  if (ifTrue.kind === 'poison' || (isUndefined(condition) && condition.type.kind === 'int')) return ifFalse;
  if (condition.type === ifTrue.type) {
    if ((isAllOnes(ifTrue) || ifTrue === condition) && (isZero(ifFalse) || ifFalse === condition)) return condition;
  }
  const compare = asOpcode(condition, 'icmp');
  if (!compare) return undefined;
  // Equal pointers may still point into different objects, but null points into none.
  if (ifTrue.type.text.includes('ptr') && !isZero(compare.predicate === 'eq' ? ifTrue : ifFalse)) return undefined;
  if (!eitherOrder(compare, (x, y) => (x === ifTrue && y === ifFalse) || undefined)) return undefined;
  return compare.predicate === 'eq' ? ifFalse : compare.predicate === 'ne' ? ifTrue : undefined;
}

function foldPhi(phi: Instruction): Value | undefined {
  let common: Value | undefined;
  let skipped: Value | undefined;
  for (const incoming of phi.operands) {
    if (incoming === phi || incoming === common) continue;
    if (isUndefined(incoming)) skipped = skipped?.kind === 'undef' ? skipped : incoming;
    else if (common) return undefined;
    else common = incoming;
  }
  if (!common || !skipped) return common ?? skipped ?? poison(phi.type);
  // An instruction need not dominate the edges that bring nothing.
  if (common.kind === 'instruction') return undefined;
  return skipped.kind === 'poison' || isNeverPoison(common) ? common : undefined;
}

function foldExtractElement({ operands: [vector, index], type }: Instruction): Value | undefined {
  if (vector.kind === 'splat') return vector.element;
  const insert = asOpcode(vector, 'insertelement');
  if (insert?.operands[2] === index) return insert.operands[1];
  if (index.kind !== 'int') return undefined;
  if (index.bits >= laneCount(vector.type)) return isScalable(vector.type) ? undefined : poison(type);
  return traceLane(vector, Number(index.bits)).scalar;
}

function foldShuffle({ operands, indices, type }: Instruction): Value | undefined {
  if (indices.every((index) => index < 0)) return poison(type);
  if (type !== operands[0].type || isScalable(type)) return undefined;
  return operands.find((_, side) =>
    indices.every((index, lane) => index < 0 || index === lane + side * indices.length),
  );
}
