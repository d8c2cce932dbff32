/** Vector compares, and what reads their masks. */

import type { Node } from '../../../codegen/generic/node';
import type { Reg } from '../../../codegen/registers';
import { pattern, type Rule, type RuleBody, rule, type Selector } from '../../../codegen/rules';
import { exactLog2 } from '../../../ir/arithmetic';
import { type FloatPredicate, type Predicate, swapPredicate } from '../../../ir/opcodes';
import { inverted, laneBitsOf } from '../../matching';
import { blendm } from '../rows/avx512/accesses';
import { signsToMask } from '../rows/avx512/masks';
import { movzx } from '../rows/moves';
import { type ByKind, fcmp, fmax, fmin, vexFcmp } from '../rows/vector-float';
import { bitAnd, bitAndNot, bitOr, pcmpeq, pcmpgt, pmaxu, pminu, psll } from '../rows/vector-integer';
import { blendv, movmsk, packss, vextract128 } from '../rows/vector-shuffle';
import { isZero } from './operands';
import { kindOf, type Source, twinFor, type Unit } from './unit';

/**
 * For an instruction that reads only the sign of each lane: `x`, if `mask` is `x < 0`. No instruction reads the signs
 * of 16-bit lanes.
 */
export function signSource(mask: Node): Node {
  const [a, b] = mask.inputs;
  if (laneBitsOf(mask) === 16) return mask;
  if (mask.op === 'ashr.immediate') return a;
  if (mask.op !== 'icmp') return mask;
  if (mask.predicate === 'slt' && isZero(b)) return a;
  return mask.predicate === 'sgt' && isZero(a) ? b : mask;
}

/** One bit for each lane of a mask, or two for a 16-bit lane. */
export function maskBytesOrLanes(m: Selector, widest: Unit, mask: Node): { bits: Reg; count: number } {
  const unit = widest.holding(mask.type);
  const width = laneBitsOf(mask) === 16 ? 8 : laneBitsOf(mask);
  return { bits: unit.emit(m, movmsk[width], signSource(mask)), count: unit.bits / width };
}

export function blendBySign(m: Selector, unit: Unit, laneBits: number, mask: Source, on: Source, off: Source): Reg {
  const family = blendv[laneBits === 16 ? 8 : laneBits];
  if (unit.has(family)) return unit.emit(m, family, off, on, mask);
  return unit.emit(m, blendm.int[laneBits], off, on, unit.emit(m, signsToMask[laneBits], mask));
}

export function hasFloatCompare(unit: Unit, predicate: Predicate): boolean {
  const table = unit.isAvx ? vexFcmp : fcmp;
  return predicate in table || swapPredicate(predicate) in table;
}

/** Also for scalars, whose mask is in the low lane. */
export function floatMask(m: Selector, unit: Unit, compare: Node): Reg {
  const [a, b] = compare.inputs;
  const familyFor = (predicate: Predicate) => vexFcmp[predicate as FloatPredicate]?.[kindOf(a.type)];
  const direct = familyFor(compare.predicate);
  const mirrored = familyFor(swapPredicate(compare.predicate));
  if (direct) return unit.emit(m, direct, a, b);
  if (mirrored) return unit.emit(m, mirrored, b, a);
  throw new Error(`No instruction compares for ${compare.predicate}`);
}

function isSameValue(a: Node, b: Node): boolean {
  return a === b || (a.op === 'constant' && b.op === 'constant' && a.type === b.type && a.bits === b.bits);
}

/** `minps` is exactly `a < b ? a : b`, for NaNs and zeros too. This finds that, its mirror images and its negations. */
export function asMinMax([condition, on, off]: readonly Node[]): { families: ByKind; inputs: Node[] } | undefined {
  if (condition.op !== 'fcmp') return undefined;
  const isNegated = condition.predicate === 'uge' || condition.predicate === 'ule';
  const isLess = condition.predicate === 'olt' || condition.predicate === 'uge';
  if (!isNegated && !isLess && condition.predicate !== 'ogt') return undefined;
  const [chosen, otherwise] = isNegated ? [off, on] : [on, off];
  const [a, b] = condition.inputs;
  const isInOrder = isSameValue(a, chosen) && isSameValue(b, otherwise);
  if (!isInOrder && !(isSameValue(b, chosen) && isSameValue(a, otherwise))) return undefined;
  return { families: isLess === isInOrder ? fmin : fmax, inputs: [chosen, otherwise] };
}

export function selectAsMinMax(unit: Unit): RuleBody {
  return (m) => {
    const extreme = asMinMax(m.node.inputs);
    return extreme && unit.emit(m, extreme.families[kindOf(m.node.type)], ...extreme.inputs);
  };
}

/** A blend with zero or all ones on one side is plain logic, which is cheaper. */
export function blendWithConstant(m: Selector, unit: Unit, mask: Source, on: Node, off: Node): Reg | undefined {
  const { type } = m.node;
  if (isZero(off)) return unit.emit(m, twinFor(type, bitAnd), mask, on);
  if (isZero(on)) return unit.emit(m, twinFor(type, bitAndNot), mask, off);
  return on.constant === -1n ? unit.emit(m, twinFor(type, bitOr), mask, off) : undefined;
}

/** For a mask that says one bit of a value is clear, the value with that bit shifted into the sign. */
function clearBitAsSign(m: Selector, unit: Unit, mask: Node): Reg | undefined {
  const [bit, other] = mask.inputs;
  if (!m.isSole(mask, 'icmp') || mask.predicate !== 'eq' || !isZero(other) || !m.isSole(bit, 'and')) return undefined;
  const [place, bits] = [exactLog2(bit.inputs[1].constant ?? 0n), laneBitsOf(mask)];
  return place === undefined ? undefined : unit.emit(m, psll.immediate[bits], bit.inputs[0], bits - 1 - place);
}

function blend(m: Selector, unit: Unit, mask: Node, on: Node, off: Node): Reg {
  const opposite = inverted(mask);
  if (opposite && m.isSole(mask, 'xor')) return blend(m, unit, opposite, off, on);
  const bits = laneBitsOf(mask);
  const isNotNegative = mask.op === 'icmp' && mask.predicate === 'sgt' && mask.inputs[1].constant === -1n;
  if (isNotNegative && bits !== 16) return blendBySign(m, unit, bits, mask.inputs[0], off, on);
  const logic = blendWithConstant(m, unit, mask, on, off);
  if (logic) return logic;
  const bit = bits >= 32 ? clearBitAsSign(m, unit, mask) : undefined;
  return bit ? blendBySign(m, unit, bits, bit, off, on) : blendBySign(m, unit, bits, signSource(mask), on, off);
}

/** As a vector whose lanes are 0 or -1. */
export function integerMask(m: Selector, unit: Unit, { predicate, inputs: [a, b] }: Node): Reg {
  const bits = laneBitsOf(a);
  if (predicate === 'eq') return unit.emit(m, pcmpeq[bits], a, b);
  if (predicate === 'sgt') return unit.emit(m, pcmpgt[bits], a, b);
  if (predicate === 'slt') return unit.emit(m, pcmpgt[bits], b, a);
  // There is no unsigned compare, but a <= b exactly when a is their minimum.
  const left = m.reg(a);
  return unit.emit(m, pcmpeq[bits], unit.emit(m, (predicate === 'ule' ? pminu : pmaxu)[bits], left, b), left);
}

export function hasIntegerCompare({ predicate, keyType }: Node): boolean {
  if (predicate === 'ule' || predicate === 'uge') return keyType.laneBits < 64;
  return predicate === 'eq' || predicate === 'sgt' || predicate === 'slt';
}

function maskBits(unit: Unit): RuleBody {
  return (m, mask) => {
    if (laneBitsOf(mask) !== 16) return maskBytesOrLanes(m, unit, mask).bits;
    const low = m.reg(mask);
    const high = unit.isWide ? unit.emit(m, vextract128.int, low, 1) : low;
    const bits = unit.narrow.emit(m, movmsk[8], unit.narrow.emit(m, packss[16], low, high));
    return unit.isWide ? bits : m.emit(movzx(1), bits);
  };
}

export function maskRules(unit: Unit): Rule[] {
  return [
    rule('icmp', unit.ints, (m) => integerMask(m, unit, m.node), hasIntegerCompare),
    rule(
      'fcmp',
      unit.floats,
      (m) => floatMask(m, unit, m.node),
      ({ predicate }) => hasFloatCompare(unit, predicate),
    ),
    pattern('blend', unit.floats, selectAsMinMax(unit)),
    rule('blend', unit.vectors, (m, mask, on, off) => blend(m, unit, mask, on, off)),
    rule('mask.bits', unit.ints, maskBits(unit)),
  ].flat();
}
