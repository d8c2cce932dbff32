/** Conversions between integers and floats, and between floats. */

import type { Node } from '../../../codegen/generic/node';
import { floatTypes, intTypes } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import { from, pattern, type Rule, type RuleBody, rule, type Selector } from '../../../codegen/rules';
import { floatFromNumber } from '../../../ir/arithmetic';
import { laneBitsOf } from '../../matching';
import type { Size } from '../registers';
import * as rows from '../rows/conversions';
import { clearUpperHalf } from '../rows/moves';
import type { VectorFamily } from '../rows/vector-family';
import { fadd, fsub } from '../rows/vector-float';
import { bitAnd, bitOr, bitXor, psra, psrl } from '../rows/vector-integer';
import { zeros } from '../rows/vector-moves';
import { toGeneralRegister, unpackLow } from '../rows/vector-shuffle';
import { maskInPlace } from './float';
import { concatenated, inLowLane, lanesFrom, widensWithinHalf } from './lanes';
import { sizeOf } from './operands';
import { lanesFit } from './ranges';
import { Blend, blendHalfwords, type Source, scalarKindOf, type Unit } from './unit';

export function scalarConversionRules(unit: Unit): Rule[] {
  // The instruction keeps the rest of its destination. A fresh zero there saves it from waiting for an old value.
  const fromInteger = (m: Selector, a: Source, size: Size): Reg =>
    unit.emit(m, rows.cvtsi2s[scalarKindOf(m.node.type)][size], unit.emit(m, zeros.float), a);
  const toInteger = (m: Selector, a: Node, size: Size): Reg =>
    unit.emit(m, rows.cvtts2si[scalarKindOf(a.type)][size], a);
  const betweenFloats =
    (family: VectorFamily): RuleBody =>
    (m, a) =>
      unit.emit(m, family, m.reg(a), m.reg(a));
  return [
    rule('sitofp', floatTypes, (m, a) => fromInteger(m, a, sizeOf(a.type))),
    rule(
      'uitofp',
      floatTypes,
      (m, a) => (lanesFit(a, 31, false) ? fromInteger(m, a, 4) : fromInteger(m, m.emit(clearUpperHalf, a), 8)),
      from('i32'),
    ),
    rule('fptosi', intTypes, (m, a) => toInteger(m, a, sizeOf(m.node.type))),
    rule('fptoui', 'i32', (m, a) => toInteger(m, a, 8)),
    rule('fpext', 'f64', betweenFloats(rows.cvtss2sd)),
    rule('fptrunc', 'f32', betweenFloats(rows.cvtsd2ss)),
    pattern('bitcast', floatTypes, maskInPlace(unit)),
    rule('bitcast', floatTypes, (m, a) => inLowLane(m, unit, a, a.type.bits)),
    rule('bitcast', intTypes, (m, a) => unit.emit(m, toGeneralRegister[a.type.bits], a)),
  ].flat();
}

/**
 * Converts each half of a lane exactly, by planting it in the significand of a power of two, and then adds the
 * halves, which is the only rounding. A signed lane has its sign bit flipped first, and that bias subtracted.
 */
function convertByHalves(unit: Unit, signed: boolean): RuleBody {
  return (m, a) => {
    const bits = laneBitsOf(a);
    const [format, fraction, kind] = bits === 32 ? (['float', 23, 'ps'] as const) : (['double', 52, 'pd'] as const);
    const constant = (value: number): Reg => m.splat(unit.float(bits), floatFromNumber(format, value));
    const lowBase = 2 ** fraction;
    const highBase = lowBase * 2 ** (bits / 2) + (signed ? 2 ** (bits - 1) : 0);
    if (bits === 32 && lanesFit(a, 31, false)) return unit.emit(m, rows.cvtdq2ps, a);
    if (bits === 64 && lanesFit(a, fraction, false)) {
      const base = constant(lowBase);
      return unit.emit(m, fsub[kind], unit.emit(m, bitOr.int, a, base), base);
    }
    const value = m.reg(a);
    const low = blendHalfwords(m, unit, value, constant(lowBase), bits === 32 ? Blend.oddHalfwords : Blend.oddWords);
    const high = unit.emit(m, bitXor.int, unit.emit(m, psrl.immediate[bits], value, bits / 2), constant(highBase));
    return unit.emit(m, fadd[kind], unit.emit(m, fsub[kind], high, constant(highBase + lowBase)), low);
  };
}

/** From 2^31 on, the signed conversion gives just the sign bit, and converting `a - 2^31` gives the other bits. */
function floatsToUnsigned(unit: Unit): RuleBody {
  return (m, a) => {
    const value = m.reg(a);
    const small = unit.emit(m, rows.cvttps2dq, value);
    const lowered = unit.emit(m, fsub.ps, value, m.splat(a.type, floatFromNumber('float', 2 ** 31)));
    const isLarge = unit.emit(m, psra.immediate[32], small, 31);
    return unit.emit(m, bitOr.int, unit.emit(m, bitAnd.int, unit.emit(m, rows.cvttps2dq, lowered), isLarge), small);
  };
}

function widening(unit: Unit, family: VectorFamily): RuleBody {
  return (m, a) => unit.emit(m, family, lanesFrom(m, a, m.node.immediate, m.node.type.lanes));
}

export function narrowing(unit: Unit, family: VectorFamily): RuleBody {
  return (m, low, high) => {
    const first = unit.emit(m, family, low);
    if (high.op === 'undefined') return first;
    const second = unit.emit(m, family, high);
    if (unit.isWide) return concatenated(m, m.node.type, first, second);
    return unit.emit(m, unpackLow[64].float, first, second);
  };
}

export function vectorConversionRules(unit: Unit): Rule[] {
  return [
    rule('sitofp', unit.float(32), (m, a) => unit.emit(m, rows.cvtdq2ps, a)),
    rule('sitofp', unit.float(64), convertByHalves(unit, true)),
    rule('uitofp', unit.floats, convertByHalves(unit, false)),
    rule('fptosi', unit.int(32), (m, a) => unit.emit(m, rows.cvttps2dq, a)),
    rule('fptoui', unit.int(32), floatsToUnsigned(unit)),
    rule('fpext', unit.float(64), widening(unit, rows.cvtps2pd), widensWithinHalf),
    rule('sitofp.widen', unit.float(64), widening(unit, rows.toFloats.pd.dq), widensWithinHalf),
    rule('fptrunc', unit.float(32), narrowing(unit, rows.cvtpd2ps)),
    rule('fptosi.narrow', unit.int(32), narrowing(unit, rows.cvttpd2dq)),
  ].flat();
}
