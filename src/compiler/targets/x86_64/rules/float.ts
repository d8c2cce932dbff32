/** Floating-point arithmetic, for scalars and vectors alike. */

import type { Node } from '../../../codegen/generic/node';
import type { Operation } from '../../../codegen/generic/operations';
import type { Reg } from '../../../codegen/registers';
import { type Input, pattern, type Rule, type RuleBody, rule, type Selector } from '../../../codegen/rules';
import { floatFromNumber, floatIsNaN, type RoundingMode, signBit } from '../../../ir/arithmetic';
import { Flag, type Predicate } from '../../../ir/opcodes';
import { laneBitsOf } from '../../matching';
import { XMM0 } from '../registers';
import { blendm } from '../rows/avx512/accesses';
import { rndscale } from '../rows/avx512/float';
import { compareFloats } from '../rows/avx512/masks';
import type { X86Row } from '../rows/family';
import { neg } from '../rows/integer';
import { maskedForm } from '../rows/masking';
import { clearUpperHalf } from '../rows/moves';
import { type ByWidth, roundingModes } from '../rows/vector-family';
import * as rows from '../rows/vector-float';
import { bitAnd, bitOr, bitXor } from '../rows/vector-integer';
import { pshufd, toVectorRegister } from '../rows/vector-shuffle';
import { blendBySign, blendWithConstant, floatMask, hasFloatCompare, selectAsMinMax } from './masks';
import { foldableLoad, sizeOf } from './operands';
import { kindOf, logicFor, memberFor, registerOf, type Source, type Unit } from './unit';

const QUIET_ROUNDING = 8;
const quietly = (mode: RoundingMode): number => QUIET_ROUNDING + roundingModes.indexOf(mode);

export const roundingImmediates: Readonly<Record<string, number>> = {
  floor: quietly('down'),
  ceil: quietly('up'),
  ftrunc: quietly('zero'),
  roundeven: quietly('even'),
  rint: QUIET_ROUNDING + rows.CURRENT_MODE,
};

/** Logic has only packed forms, so a scalar's constant fills a vector too. */
function packedConstant(m: Selector, unit: Unit, lane: bigint): Reg {
  return m.splat(unit.float(laneBitsOf(m.node)), lane);
}

const signMask = (m: Selector, unit: Unit): Reg => packedConstant(m, unit, signBit(laneBitsOf(m.node)));
const magnitudeMask = (m: Selector, unit: Unit): Reg => packedConstant(m, unit, signBit(laneBitsOf(m.node)) - 1n);

/** A scalar form also reads its destination. Naming the source twice avoids waiting for whatever was there. */
function emitUnary(m: Selector, unit: Unit, families: rows.ByKind, a: Source, ...rest: Input[]): Reg {
  const own = families[kindOf(m.node.type)];
  // With no places after the point, `vrndscale` is `vround`.
  const family = families === rows.fround && unit.isEvex && m.node.type.isVector ? rndscale[kindOf(m.node.type)] : own;
  if (m.node.type.isVector) return unit.emit(m, family, a, ...rest);
  const value = registerOf(m, a);
  return unit.emit(m, family, value, value, ...rest);
}

/** Adding the number just below a half, with the value's sign, and truncating, rounds halves away from zero. */
function roundHalfAway(unit: Unit): RuleBody {
  return (m, a) => {
    const value = m.reg(a);
    const almostHalf = floatFromNumber(laneBitsOf(a) === 32 ? 'float' : 'double', 0.5) - 1n;
    const sign = unit.emit(m, bitAnd.float, value, signMask(m, unit));
    const nudge = unit.emit(m, bitOr.float, sign, packedConstant(m, unit, almostHalf));
    return emitUnary(m, unit, rows.fround, unit.emit(m, rows.fadd[kindOf(a.type)], nudge, value), quietly('zero'));
  };
}

/** The mending of `minMax`, where compares give only mask registers. */
function mendUnderMasks(m: Selector, unit: Unit, isMin: boolean, [left, right, extreme]: readonly Reg[]): Reg {
  const { type, flags } = m.node;
  const compare = (predicate: Predicate, a: Reg, b: Reg): Reg =>
    unit.emit(m, (compareFloats[predicate] as ByWidth)[type.laneBits], a, b);
  const number = unit.emit(m, memberFor(type, blendm), extreme, right, compare('uno', left, left));
  if (flags & Flag.nsz) return number;
  const merging = maskedForm(unit.row(logicFor(unit, type, isMin ? bitOr : bitAnd)), 'merge') as X86Row;
  return m.emit(merging, number, right, number, compare('oeq', number, right));
}

/** The instruction gives its last source if either is a NaN, or if both are zeros. Either case may need mending. */
function minMax(unit: Unit, isMin: boolean): RuleBody {
  return (m, a, b) => {
    const [kind, bits] = [kindOf(a.type), laneBitsOf(a)];
    const pick = (first: Source, last: Source): Reg => unit.emit(m, (isMin ? rows.fmin : rows.fmax)[kind], first, last);
    const losingZero = isMin ? 0n : -signBit(bits);
    const mindsZeros = (m.node.flags & Flag.nsz) === 0;
    const beatsNaNsAndTies = ({ constant }: Node): boolean =>
      constant !== undefined &&
      !floatIsNaN(bits === 32 ? 'float' : 'double', BigInt.asUintN(bits, constant)) &&
      !(mindsZeros && constant === losingZero);
    if (beatsNaNsAndTies(b)) return pick(a, b);
    if (beatsNaNsAndTies(a)) return pick(b, a);
    if (m.node.flags & Flag.nnan && !mindsZeros) return pick(a, b);

    const [left, right] = [m.reg(a), m.reg(b)];
    const merge = (x: Reg, y: Reg): Reg => unit.emit(m, (isMin ? bitOr : bitAnd).float, x, y);
    if (m.node.flags & Flag.nnan) return merge(pick(left, right), pick(right, left));
    const extreme = pick(right, left);
    if (!unit.has(rows.unordered[kind])) return mendUnderMasks(m, unit, isMin, [left, right, extreme]);
    const number = blendBySign(m, unit, bits, unit.emit(m, rows.unordered[kind], left, left), right, extreme);
    if (!mindsZeros) return number;
    // Equal numbers differ at most in the sign of zero, which merging their bits settles.
    const tie = unit.emit(m, (isMin ? rows.equal : rows.unequal)[kind], number, right);
    return merge(number, unit.emit(m, (isMin ? bitAnd : bitOr).float, tie, right));
  };
}

/** The instruction that takes in the negations of an `fma`'s inputs, and what is left of them. */
export function fusedOperands(inputs: readonly Node[]) {
  const isNegated = inputs.map(({ op }) => op === 'fneg');
  const [x, y, z] = inputs.map((input, index) => (isNegated[index] ? input.inputs[0] : input));
  return { name: `f${isNegated[0] === isNegated[1] ? '' : 'n'}m${isNegated[2] ? 'sub' : 'add'}` as const, x, y, z };
}

/** The form decides which input is overwritten, and which may be in memory. */
export function emitFused(m: Selector, unit: Unit, forms: rows.FusedForms, x: Node, y: Node, z: Node): Reg {
  const emit = (order: rows.FusedOrder, a: Node, c: Node, b: Node): Reg =>
    unit.emit(m, forms[order][kindOf(m.node.type)], a, c, b);
  const isLoad = (node: Node): boolean => foldableLoad(m, node, node.type.bits / 8) !== undefined;
  const dies = (node: Node): boolean => node.useCount === 1 && node.block === m.node.block && node.op !== 'constant';
  // The first parameter is already where a result is returned.
  const isInPlace = [x, y].some((factor) => dies(factor) && factor.op === 'register' && factor.reg === XMM0);
  if (dies(z) && !isInPlace && (!isLoad(z) || isLoad(x) || isLoad(y))) return emit('231', z, x, y);
  const [overwritten, kept] = dies(y) && (!dies(x) || isLoad(x)) ? [y, x] : [x, y];
  return isLoad(kept) ? emit('132', overwritten, z, kept) : emit('213', overwritten, kept, z);
}

function fusedMultiplyAdd(unit: Unit): RuleBody {
  return (m, ...inputs) => {
    const { name, x, y, z } = fusedOperands(inputs);
    return emitFused(m, unit, rows.fma[name], x, y, z);
  };
}

function selectScalar(unit: Unit): RuleBody {
  return (m, boolean, ifTrue, ifFalse) => {
    const { type, block } = m.node;
    const size = sizeOf(type.asInt);
    const isLikeCompare = boolean.op === 'fcmp' && boolean.keyType === type && hasFloatCompare(unit, boolean.predicate);
    const spread = (): Reg => {
      if (size === 8 && m.target.wordBits === 64)
        return unit.emit(m, toVectorRegister[64], m.emit(neg(8), m.emit(clearUpperHalf, boolean)));
      const low = unit.emit(m, toVectorRegister[32], m.emit(neg(4), boolean));
      return size === 8 ? unit.emit(m, pshufd, low, 0) : low;
    };

    const mask = isLikeCompare && boolean.block === block ? floatMask(m, unit, boolean) : spread();
    return blendWithConstant(m, unit, mask, ifTrue, ifFalse) ?? blendBySign(m, unit, size * 8, mask, ifTrue, ifFalse);
  };
}

/** Logic on the bits of a float, which would otherwise go to a general register and back. */
export function maskInPlace(unit: Unit): RuleBody {
  return (m, bits) => {
    const family = m.isSole(bits, 'and')
      ? bitAnd
      : m.isSole(bits, 'or')
        ? bitOr
        : m.isSole(bits, 'xor')
          ? bitXor
          : undefined;
    const [source, mask] = bits.inputs;
    if (!family || mask.op !== 'constant' || source.op !== 'bitcast' || source.inputs[0].type !== m.node.type)
      return undefined;
    return unit.emit(m, logicFor(unit, m.node.type, family), source.inputs[0], packedConstant(m, unit, mask.bits));
  };
}

export function floatRules(unit: Unit): Rule[] {
  const types = unit.floatsAndScalars;
  const scalars = types.filter((type) => !type.isVector);
  const binary = (op: Operation, families: rows.ByKind): Rule[] =>
    rule(op, types, (m, a, b) => unit.emit(m, families[kindOf(a.type)], a, b));
  return [
    binary('fadd', rows.fadd),
    binary('fsub', rows.fsub),
    binary('fmul', rows.fmul),
    binary('fdiv', rows.fdiv),
    rule('sqrt', types, (m, a) => emitUnary(m, unit, rows.fsqrt, a)),
    unit.isAvx ? rule('fma', types, fusedMultiplyAdd(unit)) : [],
    ...Object.entries(roundingImmediates).map(([op, immediate]) =>
      rule(op as Operation, types, (m, a) => emitUnary(m, unit, rows.fround, a, immediate)),
    ),
    rule('round', types, roundHalfAway(unit)),
    rule('minnum', types, minMax(unit, true)),
    rule('maxnum', types, minMax(unit, false)),
    rule('fneg', types, (m, a) => unit.emit(m, logicFor(unit, a.type, bitXor), a, signMask(m, unit))),
    rule('fabs', types, (m, a) => unit.emit(m, logicFor(unit, a.type, bitAnd), a, magnitudeMask(m, unit))),
    rule('copysign', types, (m, a, b) => {
      const magnitude = unit.emit(m, bitAnd.float, a, magnitudeMask(m, unit));
      return unit.emit(m, bitOr.float, magnitude, unit.emit(m, bitAnd.float, b, signMask(m, unit)));
    }),

    pattern('select', scalars, selectAsMinMax(unit)),
    rule('select', scalars, selectScalar(unit)),
  ].flat();
}
