/**
 * Rules for chains of casts, and for doing in a narrow type what C made the program do in `int`.
 *
 *   trunc (add (zext %a), (zext %b))   =>   add %a, %b
 *
 * Narrowed arithmetic may wrap where the wide did not, so it carries no flags.
 */

import { fitsInBits, shiftAmount } from '../../analysis/known-bits';
import { allOnes, exactLog2 } from '../../ir/arithmetic';
import type { Builder } from '../../ir/builder';
import { booleanConstant, constantLanes, intConstant, isConstant, vectorConstant } from '../../ir/constants';
import { Flag, type IntBinaryOpcode } from '../../ir/opcodes';
import { elementBits, elementOf, type IntType, i1, type Type } from '../../ir/types';
import { asOpcode, type Instruction, type Value } from '../../ir/values';
import { castSource, extensionOf, hasOneUse, type Rule, type RuleSet, ruleKey, unsignedOf, widthOf } from './match';
import { retypeChoices, retypeLoad } from './punning';
import { traceLane } from './vector';

const MAX_NARROWING_DEPTH = 12;

const extendOfExtend: Rule = (outer, b) => {
  const inner = extensionOf(outer.operands[0]);
  if (!inner || (inner.signed && outer.opcode === 'zext')) return undefined;
  return b.resize(inner.source, outer.type, inner.signed);
};

const extendOfTruncate: Rule = (extend, b) => {
  const trunc = asOpcode(extend.operands[0], 'trunc');
  if (!trunc) return undefined;
  const [wide] = trunc.operands;
  const signed = extend.opcode === 'sext';
  if (trunc.has(signed ? Flag.nsw : Flag.nuw) || fitsInBits(wide, widthOf(trunc), signed)) {
    return b.resize(wide, extend.type, signed);
  }
  // A truncated counter stays as it is, for the loop passes to recognise.
  if (signed || wide.type !== extend.type || !trunc.hasOneUse || asOpcode(wide, 'phi')) return undefined;
  return b.and(wide, allOnes(widthOf(trunc)));
};

const truncateOfCast: Rule = ({ operands: [source], type }, b) => {
  const wider = castSource(source, 'trunc');
  if (wider) return b.cast('trunc', wider, type);
  const extension = extensionOf(source);
  // The same type here means a mask, which is for `mask-simplify`.
  return extension && extension.source.type !== type ? b.resize(extension.source, type, extension.signed) : undefined;
};

/** The operands that must be narrowed for `value` to be computed in `width` bits, if it can be. */
function narrowedOperands(value: Value, width: number): readonly Value[] | undefined {
  if (value.kind !== 'instruction' || !value.hasOneUse) return undefined;
  const { operands } = value;
  const pair = operands.slice(0, 2);
  const ifFitting = (signed: boolean) => (pair.every((each) => fitsInBits(each, width, signed)) ? pair : undefined);
  const staysInside = () => (shiftAmount(value) ?? width) < width;
  switch (ruleKey(value)) {
    case 'add':
    case 'sub':
    case 'mul':
    case 'and':
    case 'or':
    case 'xor':
      return pair;
    case 'shl':
      return staysInside() ? pair : undefined;
    case 'lshr':
    case 'ashr':
      return staysInside() ? ifFitting(value.opcode === 'ashr') : undefined;
    case 'udiv':
    case 'urem':
    case 'llvm.umin':
    case 'llvm.umax':
      return ifFitting(false);
    case 'llvm.smin':
    case 'llvm.smax':
      return ifFitting(true);
    case 'select':
      return operands.slice(1);
    default:
      return undefined;
  }
}

const narrowTree: Rule = ({ operands: [root], type }, b) => {
  const width = elementBits(type);
  if (width < 8 || exactLog2(BigInt(width)) === undefined) return undefined;
  const interior = new Map<Value, readonly Value[]>();
  let extensions = 0;
  let castsAdded = 0;
  const plan = (value: Value, depth: number): void => {
    const operands = depth < MAX_NARROWING_DEPTH ? narrowedOperands(value, width) : undefined;
    const source = extensionOf(value)?.source;
    if (operands) {
      interior.set(value, operands);
      for (const operand of operands) plan(operand, depth + 1);
    } else if (source) {
      extensions++;
      castsAdded += Number(source.type !== type) - Number(hasOneUse(value));
    } else if (!isConstant(value)) castsAdded++;
  };
  plan(root, 0);
  if (!interior.has(root) || extensions === 0 || castsAdded > 0) return undefined;

  const rebuild = (value: Value): Value => {
    const operands = interior.get(value)?.map(rebuild);
    if (operands) return rebuildWith(value as Instruction, operands, b);
    const extension = extensionOf(value);
    return b.resize(extension?.source ?? value, type, extension?.signed ?? false);
  };
  return rebuild(root);
};

/** The same operation on two other operands, without its flags. */
function rebuildWith(original: Instruction, [x, y]: readonly Value[], b: Builder): Value {
  if (original.opcode === 'select') return b.select(original.operands[0], x, y);
  if (original.opcode === 'call') return b.intrinsic(ruleKey(original).slice('llvm.'.length), x.type, [x, y]);
  return b.binary(original.opcode as IntBinaryOpcode, x, y);
}

/** The narrow type of which both values are extensions of one kind, or constants that could be. */
export function commonExtension(x: Value, y: Value): { type: Type; signed: boolean } | undefined {
  const extension = extensionOf(x) ?? extensionOf(y);
  if (!extension) return undefined;
  const { source, signed } = extension;
  const agrees = (value: Value) => {
    const own = extensionOf(value);
    if (own) return own.signed === signed && own.source.type === source.type;
    return isConstant(value) && fitsInBits(value, widthOf(source), signed);
  };
  return agrees(x) && agrees(y) ? { type: source.type, signed } : undefined;
}

/** For an operand that `commonExtension` accepted. */
export function unextended(value: Value, type: Type, b: Builder): Value {
  return extensionOf(value)?.source ?? b.cast('trunc', value, type);
}

/** Logic and right shifts work as well before an extension as after it. */
const operateBeforeExtending: Rule = (instruction, b) => {
  const { opcode, operands } = instruction;
  const common = commonExtension(operands[0], operands[1]);
  if (!common || !operands.every((operand) => isConstant(operand) || hasOneUse(operand))) return undefined;
  if (opcode === 'lshr' || opcode === 'ashr') {
    const isInside = (shiftAmount(instruction) ?? Infinity) < elementBits(common.type);
    if (!isInside || common.signed !== (opcode === 'ashr')) return undefined;
  }
  const narrow = operands.map((operand) => unextended(operand, common.type, b));
  return b.resize(rebuildWith(instruction, narrow, b), instruction.type, common.signed);
};

const bitcastOfBitcast: Rule = ({ operands: [source], type }, b) => {
  const original = castSource(source, 'bitcast');
  return original && b.cast('bitcast', original, type);
};

const integerThroughPointer: Rule = ({ operands: [source], type }, b) => {
  const original = castSource(source, 'inttoptr');
  if (original?.type !== type) return undefined;
  return widthOf(original) <= b.fn.module.layout.scalarBits(elementOf(source.type)) ? original : undefined;
};

/** C keeps a `bool` in a byte. */
const phiOfFlags: Rule = (phi, b) => {
  const { operands, incoming, type, block } = phi;
  if (type.kind !== 'int' || !operands.some((value) => castSource(value, 'zext')?.type === i1)) return undefined;
  const flags = operands.map((value) =>
    value.kind === 'int' && value.bits <= 1n ? booleanConstant(value.bits === 1n) : castSource(value, 'zext'),
  );
  if (flags.some((flag) => flag?.type !== i1) || !phi.hasUser((user) => user.type === i1)) return undefined;
  const narrow = b.phi(i1, phi.name);
  for (const [index, from] of incoming.entries()) narrow.addIncoming(flags[index] as Value, from);
  return b.moveBefore(block.insertionPoint as Instruction).cast('zext', narrow, type);
};

/** Each lane takes its own bit of one number. Narrow lanes can test for it, where few machines can shift them so. */
const bitOfSplat: Rule = ({ operands: [value, one], type }, b) => {
  const shift =
    type.kind === 'vector' && unsignedOf(one) === 1n && asOpcode(castSource(value, 'trunc') ?? value, 'lshr');
  if (!shift || type.scalable) return undefined;
  const places = constantLanes(shift.operands[1])?.map(unsignedOf);
  if (!places || unsignedOf(shift.operands[1]) !== undefined || elementBits(type) > 16) return undefined;
  const scalars = places.map((_, lane) => traceLane(shift.operands[0], lane).scalar);
  const [number] = scalars;
  if (!number || scalars.some((each) => each !== number)) return undefined;
  if (places.some((place) => place === undefined || place >= elementBits(type))) return undefined;
  const bits = vectorConstant(places.map((place) => intConstant(type.element as IntType, 1n << (place as bigint))));
  const tested = b.and(b.splat(b.resize(number, type.element, false), type.lanes), bits);
  return b.intrinsic('umin', type, [tested, one]);
};

export const castRules: RuleSet = {
  zext: [extendOfExtend, extendOfTruncate],
  sext: [extendOfExtend, extendOfTruncate],
  trunc: [truncateOfCast, narrowTree],
  bitcast: [bitcastOfBitcast, retypeLoad, retypeChoices],
  ptrtoint: [integerThroughPointer],
  phi: [phiOfFlags],
  and: [operateBeforeExtending, bitOfSplat],
  or: [operateBeforeExtending],
  xor: [operateBeforeExtending],
  lshr: [operateBeforeExtending],
  ashr: [operateBeforeExtending],
};
