/** Averages, sums of absolute differences, dot products, and the reductions that have a short cut. */

import type { Node } from '../../../codegen/generic/node';
import type { Reg } from '../../../codegen/registers';
import { from, type Rule, type RuleBody, rule, type Selector } from '../../../codegen/rules';
import { signBit } from '../../../ir/arithmetic';
import { laneBitsOf } from '../../matching';
import { inMemory } from '../rows/family';
import { pmaddubsw } from '../rows/horizontal';
import * as rows from '../rows/vector-integer';
import { pmovsx, pmovzx, pshufd, toGeneralRegister, unpackHigh, unpackLow } from '../rows/vector-shuffle';
import { addressOf, foldableLoad } from './operands';
import { Blend, blendHalfwords, Order, type Source, type Unit } from './unit';

/**
 * `pavg` is unsigned and rounds up. Flipping the sign bit turns signed order into unsigned, and flipping every bit
 * reverses the order, so that up becomes down. `flipped` says which bits to flip, before and after.
 */
function average(unit: Unit, flipped: (bits: number) => bigint): RuleBody {
  return (m, a, b) => {
    const bits = laneBitsOf(a);
    const mask = unit.splat(m, bits, flipped(bits));
    const flip = (source: Source): Reg => unit.emit(m, rows.bitXor.int, source, mask);
    return flip(unit.emit(m, rows.pavg[bits], flip(a), flip(b)));
  };
}

function accumulate(m: Selector, unit: Unit, sum: Node, terms: readonly Reg[]): Reg {
  const add = rows.padd[laneBitsOf(sum)];
  const total = terms.reduce((left, right) => unit.emit(m, add, left, right));
  return unit.emit(m, add, sum, total);
}

function sadOfBytes(unit: Unit, signed: boolean): RuleBody {
  return (m, sum, ...sides) => {
    const [a, b] = sides.map((side) => (signed ? unit.emit(m, rows.bitXor.int, side, unit.splat(m, 8, 0x80)) : side));
    return accumulate(m, unit, sum, [unit.emit(m, rows.psadbw, a, b)]);
  };
}

/** The greater minus the lesser is the difference as an unsigned number, whose even and odd lanes are then added. */
function sadOfHalfwords(unit: Unit, signed: boolean): RuleBody {
  return (m, sum, a, b) => {
    const extreme = (family: typeof rows.pmaxs): Reg => unit.emit(m, family[16], m.reg(a), m.reg(b));
    const difference =
      !signed && b.constant === 0n
        ? m.reg(a)
        : unit.emit(
            m,
            rows.psub[16],
            extreme(signed ? rows.pmaxs : rows.pmaxu),
            extreme(signed ? rows.pmins : rows.pminu),
          );
    const odd = unit.emit(m, rows.psrl.immediate[32], difference, 16);
    return accumulate(m, unit, sum, [odd, blendHalfwords(m, unit, difference, unit.zero(m), Blend.oddHalfwords)]);
  };
}

/** Extends bytes to 16 bits for `pmaddwd`: straight from memory if both sides are loads, else even and odd apart. */
function dotOfBytes(unit: Unit, signed: boolean): RuleBody {
  const extendFromMemory = (m: Selector, load: Node): Reg[] => {
    const row = inMemory(unit.row((signed ? pmovsx : pmovzx)[8][16]));
    return [0, unit.bits / 16].map((offset) => m.emit(row, addressOf(m, load.inputs[0], offset)));
  };
  const extendInPlace = (m: Selector, side: Node): Reg[] => {
    const value = m.reg(side);
    const down = (source: Reg): Reg => unit.emit(m, (signed ? rows.psra : rows.psrl).immediate[16], source, 8);
    const even = signed
      ? down(unit.emit(m, rows.psll.immediate[16], value, 8))
      : unit.emit(m, rows.bitAnd.int, value, unit.splat(m, 16, 0xff));
    return [even, down(value)];
  };
  return (m, sum, ...sides) => {
    // Two products by so small a constant cannot saturate.
    const { constant = -1n } = sides[1];
    if (constant >= 0n && constant <= 64n) {
      const pairs = unit.emit(m, pmaddubsw, ...(signed ? sides.toReversed() : sides));
      return accumulate(m, unit, sum, [unit.emit(m, rows.pmaddwd, pairs, unit.splat(m, 16, 1))]);
    }
    const loads = sides.flatMap((side) => foldableLoad(m, side, unit.bits / 8) ?? []);
    const [a, b] =
      loads.length === 2 ? loads.map((load) => extendFromMemory(m, load)) : sides.map((side) => extendInPlace(m, side));
    const products = a.map((half, index) => unit.emit(m, rows.pmaddwd, half, b[index]));
    return accumulate(m, unit, sum, products);
  };
}

function dotOfHalfwords(unit: Unit, signed: boolean): RuleBody {
  return (m, sum, a, b) => {
    if (signed) return accumulate(m, unit, sum, [unit.emit(m, rows.pmaddwd, a, b)]);
    const [low, high] = [rows.pmullw, rows.pmulhuw].map((multiply) => unit.emit(m, multiply, m.reg(a), m.reg(b)));
    const products = [unpackLow, unpackHigh].map((unpack) => unit.emit(m, unpack[16].int, low, high));
    return accumulate(m, unit, sum, products);
  };
}

/** `phminposuw` finds the least unsigned 16-bit lane. Flipping bits, as for averages, gives the other three orders. */
function extremeHalfword(unit: Unit, flipped: bigint): RuleBody {
  return (m, a) => {
    const flip = (source: Source): Source =>
      flipped === 0n ? source : unit.emit(m, rows.bitXor.int, source, unit.splat(m, 16, flipped));
    return unit.emit(m, toGeneralRegister[32], flip(unit.emit(m, rows.phminposuw, flip(a))));
  };
}

function reductionRules(unit: Unit): Rule[][] {
  return [
    rule('reduce.add', unit.int(8), (m, a) => {
      const folded = unit.emit(m, rows.padd[8], unit.emit(m, pshufd, m.reg(a), Order.upperPair), m.reg(a));
      return unit.emit(m, toGeneralRegister[32], unit.emit(m, rows.psadbw, folded, unit.zero(m)));
    }),
    rule('reduce.umin', unit.int(16), extremeHalfword(unit, 0n)),
    rule('reduce.umax', unit.int(16), extremeHalfword(unit, 0xffffn)),
    rule('reduce.smin', unit.int(16), extremeHalfword(unit, 0x8000n)),
    rule('reduce.smax', unit.int(16), extremeHalfword(unit, 0x7fffn)),
  ];
}

export function idiomRules(unit: Unit): Rule[] {
  const [bytes, halfwords, words] = unit.ints;
  const narrow = [bytes, halfwords];
  return [
    unit.direct('avg.ceil.u', rows.pavg),
    rule('avg.ceil.s', narrow, average(unit, signBit)),
    rule(
      'avg.floor.u',
      narrow,
      average(unit, () => -1n),
    ),
    rule(
      'avg.floor.s',
      narrow,
      average(unit, (bits) => signBit(bits) - 1n),
    ),

    rule('sad.u', unit.ints.slice(1), sadOfBytes(unit, false), from(bytes)),
    rule('sad.s', unit.ints.slice(1), sadOfBytes(unit, true), from(bytes)),
    rule('sad.u', words, sadOfHalfwords(unit, false), from(halfwords)),
    rule('sad.s', words, sadOfHalfwords(unit, true), from(halfwords)),

    rule('dot.s', words, dotOfHalfwords(unit, true), from(halfwords)),
    rule('dot.u', words, dotOfHalfwords(unit, false), from(halfwords)),
    rule('dot.s', words, dotOfBytes(unit, true), from(bytes)),
    rule('dot.u', words, dotOfBytes(unit, false), from(bytes)),
    ...(unit.isWide ? [] : reductionRules(unit)),
  ].flat();
}
