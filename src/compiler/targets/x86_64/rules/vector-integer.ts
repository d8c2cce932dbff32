/** Integer arithmetic on vectors. */

import type { Node } from '../../../codegen/generic/node';
import type { Operation } from '../../../codegen/generic/operations';
import { joinLanes, repeatLane } from '../../../codegen/lanes';
import type { Reg } from '../../../codegen/registers';
import { pattern, type Rule, type RuleBody, rule, type Selector } from '../../../codegen/rules';
import { maskOf } from '../../../codegen/select/shuffle-masks';
import { countLeadingZeros, countOnes, exactLog2, reversePieces } from '../../../ir/arithmetic';
import { inverted, laneBitsOf } from '../../matching';
import { cvtdq2ps } from '../rows/conversions';
import type { VectorFamily } from '../rows/vector-family';
import * as rows from '../rows/vector-integer';
import { pshufb, pshufd } from '../rows/vector-shuffle';
import { blendBySign } from './masks';
import { lanesFit } from './ranges';
import { Blend, blendHalfwords, logicFor, Order, type Source, type Unit } from './unit';

/** Beside a power of two, a shift and an addition beat every multiply but the 16-bit one. */
function multiplyByShifting(unit: Unit): RuleBody {
  return (m, a, { constant = 0n }) => {
    const [above, below] = [exactLog2(constant - 1n), exactLog2(constant + 1n)];
    const immediate = above ?? below;
    if (!immediate || (laneBitsOf(a) === 32 && lanesFit(a, 16, true))) return undefined;
    const shifted = m.lower('shl.immediate', a.type, [m.reg(a)], { immediate });
    return unit.emit(m, (above === undefined ? rows.psub : rows.padd)[laneBitsOf(a)], shifted, m.reg(a));
  };
}

/** There is no byte multiply: the even and the odd bytes each take a 16-bit one. */
function multiplyBytes(unit: Unit): RuleBody {
  return (m, a, b) => {
    const [x, y] = [m.reg(a), m.reg(b)];
    const lowBytes = unit.splat(m, 16, 0xff);
    const even = unit.emit(m, rows.bitAnd.int, unit.emit(m, rows.pmullw, x, y), lowBytes);
    const oddOfX = unit.emit(m, rows.psrl.immediate[16], x, 8);
    const odd = unit.emit(m, rows.pmullw, oddOfX, unit.emit(m, rows.bitAndNot.int, lowBytes, y));
    return unit.emit(m, rows.bitOr.int, even, odd);
  };
}

/** `pmaddwd` is twice as fast as `pmulld`. It multiplies signed 16-bit values, if one side's upper halves are zero. */
function multiplyWords(unit: Unit): RuleBody {
  return (m, a, b) => {
    const suits = (x: Node, y: Node): boolean => lanesFit(x, 15, false) && lanesFit(y, 16, true);
    return unit.emit(m, suits(a, b) || suits(b, a) ? rows.pmaddwd : rows.pmulld, a, b);
  };
}

/** The signed halfword at the bottom (0) or top (1) of each word of some vector: gives that vector. */
function halfwordsOf(node: Node, which: number): Node | undefined {
  if (node.op !== 'ashr.immediate' || node.immediate !== 16) return undefined;
  const [input] = node.inputs;
  if (which === 1) return input;
  return input.op === 'shl.immediate' && input.immediate === 16 ? input.inputs[0] : undefined;
}

/** The product of the even halfwords of two vectors, plus that of the odd ones, is what `pmaddwd` computes. */
function addPairedProducts(unit: Unit): RuleBody {
  return (m, a, b) => {
    if (a.op !== 'mul' || b.op !== 'mul') return undefined;
    for (const [even, odd] of [
      [a, b],
      [b, a],
    ]) {
      const [x, y] = even.inputs.map((input) => halfwordsOf(input, 0));
      const [u, v] = odd.inputs.map((input) => halfwordsOf(input, 1));
      if (x && y && ((x === u && y === v) || (x === v && y === u))) return unit.emit(m, rows.pmaddwd, x, y);
    }
    return undefined;
  };
}

/** The 32-bit multiplies read only the low half of each lane, so extending it first is needless. */
function lowHalves(node: Node): Node {
  const isShift = ({ op, immediate }: Node, wanted: Operation): boolean => op === wanted && immediate === 32;
  if (isShift(node, 'ashr.immediate') && isShift(node.inputs[0], 'shl.immediate')) return node.inputs[0].inputs[0];
  return node.op === 'and' && node.inputs[1].constant === 0xffffffffn ? node.inputs[0] : node;
}

/** There is no 64-bit multiply: it takes up to three of 32 by 32 bits. */
function multiplyDoublewords(unit: Unit): RuleBody {
  return (m, a, b) => {
    const isSmall = [a, b].map((side) => lanesFit(side, 32, false));
    if (isSmall[0] && isSmall[1]) return unit.emit(m, rows.pmuludq, lowHalves(a), lowHalves(b));
    if (lanesFit(a, 32, true) && lanesFit(b, 32, true)) return unit.emit(m, rows.pmuldq, lowHalves(a), lowHalves(b));
    if (unit.has(rows.pmullq)) return unit.emit(m, rows.pmullq, a, b);
    const sides = [m.reg(a), m.reg(b)];
    const crossed = [0, 1]
      .filter((side) => !isSmall[side])
      .map((side) =>
        unit.emit(m, rows.pmuludq, unit.emit(m, rows.psrl.immediate[64], sides[side], 32), sides[1 - side]),
      )
      .reduce((sum, product) => unit.emit(m, rows.padd[64], sum, product));
    const low = unit.emit(m, rows.pmuludq, sides[0], sides[1]);
    return unit.emit(m, rows.padd[64], low, unit.emit(m, rows.psll.immediate[64], crossed, 32));
  };
}

function multiplyHighWords(unit: Unit, multiply: VectorFamily): RuleBody {
  return (m, a, b) => {
    const [x, y] = [m.reg(a), m.reg(b)];
    const oddDown = (source: Source): Reg => unit.emit(m, pshufd, source, Order.odd);
    const odd = unit.emit(m, multiply, oddDown(x), b.constant === undefined ? oddDown(y) : y);
    return blendHalfwords(m, unit, oddDown(unit.emit(m, multiply, x, y)), odd, Blend.oddWords);
  };
}

/** For each byte, joins what two tables say of its low and its high four bits. */
function lookUpNibbles(
  m: Selector,
  unit: Unit,
  join: VectorFamily,
  value: Reg,
  low: readonly number[],
  high = low,
): Reg {
  const tableOf = (entries: readonly number[]): Reg =>
    m.constant(unit.int(8), repeatLane(joinLanes(entries.map(BigInt), 8), 128, unit.bits / 128));
  const lowTable = tableOf(low);
  const lowNibbles = unit.splat(m, 8, 0x0f);
  const lookUp = (table: Reg, source: Reg): Reg =>
    unit.emit(m, pshufb, table, unit.emit(m, rows.bitAnd.int, source, lowNibbles));
  return unit.emit(
    m,
    join,
    lookUp(lowTable, value),
    lookUp(high === low ? lowTable : tableOf(high), unit.emit(m, rows.psrl.immediate[16], value, 4)),
  );
}

const NIBBLE_COUNTS = maskOf(16, (nibble) => countOnes(BigInt(nibble)));
const REVERSED_NIBBLES = maskOf(16, (nibble) => Number(reversePieces(4, BigInt(nibble), 1)));

function reverseBits(m: Selector, unit: Unit, a: Node): Reg {
  const bytes = laneBitsOf(a) === 8 ? m.reg(a) : swapBytes(m, unit, a);
  const movedUp = REVERSED_NIBBLES.map((nibble) => nibble << 4);
  return lookUpNibbles(m, unit, rows.bitOr.int, bytes, movedUp, REVERSED_NIBBLES);
}

/** Counts the bits of each byte, and then adds up the bytes of each lane. */
function countBits(m: Selector, unit: Unit, a: Node): Reg {
  const bits = laneBitsOf(a);
  const bytes = lookUpNibbles(m, unit, rows.padd[8], m.reg(a), NIBBLE_COUNTS);
  if (bits === 8) return bytes;
  if (bits === 64) return unit.emit(m, rows.psadbw, bytes, unit.zero(m));
  const pairs = unit.emit(m, rows.padd[8], unit.emit(m, rows.psll.immediate[16], bytes, 8), bytes);
  const halves = unit.emit(m, rows.psrl.immediate[16], pairs, 8);
  return bits === 16 ? halves : unit.emit(m, rows.pmaddwd, halves, unit.splat(m, 16, 1));
}

/**
 * The exponent of the lane as a float tells its highest bit. Clearing the bit eight below that keeps the conversion
 * from rounding up. A negative lane's sign makes the subtraction saturate at 0.
 */
function countLeadingZerosByExponent(m: Selector, unit: Unit, a: Node): Reg {
  const value = m.reg(a);
  const unrounded = unit.emit(m, rows.bitAndNot.int, unit.emit(m, rows.psrl.immediate[32], value, 8), value);
  const exponent = unit.emit(m, rows.psrl.immediate[32], unit.emit(m, cvtdq2ps, unrounded), 23);
  const count = unit.emit(m, rows.psubus[16], unit.splat(m, 32, 127 + 31), exponent);
  return unit.emit(m, rows.pmins[16], count, unit.splat(m, 32, 32));
}

/** The least of the counts that each four bits would give alone, where four zeros give the width of the lane. */
function countLeadingZerosByTable(m: Selector, unit: Unit, a: Node): Reg {
  const bits = laneBitsOf(a);
  const counts = (above: number) =>
    maskOf(16, (nibble) => (nibble === 0 ? bits : above + countLeadingZeros(4, BigInt(nibble))));
  const bytes = lookUpNibbles(m, unit, rows.pminu[8], m.reg(a), counts(4), counts(0));
  if (bits === 8) return bytes;
  const low = unit.emit(m, rows.padd[8], bytes, unit.splat(m, 16, 8));
  return unit.emit(m, rows.pminu[8], unit.emit(m, rows.psrl.immediate[16], bytes, 8), low);
}

function swapBytes(m: Selector, unit: Unit, a: Node): Reg {
  const type = unit.int(8);
  const mask = maskOf(type.lanes, (byte) => byte ^ (laneBitsOf(a) / 8 - 1));
  return m.lower('shuffle', type, [m.reg(a), m.undefined(type)], { mask });
}

export function vectorIntegerRules(unit: Unit): Rule[] {
  const logic =
    (twins: rows.Logic): RuleBody =>
    (m, a, b) =>
      unit.emit(m, logicFor(unit, m.node.type, twins), a, b);
  return [
    pattern('add', unit.int(32), addPairedProducts(unit)),
    unit.direct('add', rows.padd),
    unit.direct('sub', rows.psub),
    unit.direct('sadd.sat', rows.padds),
    unit.direct('uadd.sat', rows.paddus),
    unit.direct('ssub.sat', rows.psubs),
    unit.direct('usub.sat', rows.psubus),
    unit.direct('smin', rows.pmins),
    unit.direct('smax', rows.pmaxs),
    unit.direct('umin', rows.pminu),
    unit.direct('umax', rows.pmaxu),
    unit.direct('abs', rows.pabs),
    rule('abs', unit.int(64), (m, a) => {
      const value = m.reg(a);
      return blendBySign(m, unit, 64, value, unit.emit(m, rows.psub[64], unit.zero(m), value), value);
    }),

    pattern('and', unit.ints, (m, a, b) => {
      const [complemented, other] = inverted(a) ? [inverted(a), b] : [inverted(b), a];
      return complemented && unit.emit(m, logicFor(unit, a.type, rows.bitAndNot), complemented, other);
    }),
    rule('and', unit.vectors, logic(rows.bitAnd)),
    rule('or', unit.vectors, logic(rows.bitOr)),
    rule('xor', unit.vectors, logic(rows.bitXor)),

    pattern('mul', [unit.int(8), unit.int(32), unit.int(64)], multiplyByShifting(unit)),
    rule('mul', unit.int(8), multiplyBytes(unit)),
    unit.direct('mul', { 16: rows.pmullw }),
    rule('mul', unit.int(32), multiplyWords(unit)),
    rule('mul', unit.int(64), multiplyDoublewords(unit)),
    unit.direct('mul.fraction', { 16: rows.pmulhrsw }),
    unit.direct('mulh.s', { 16: rows.pmulhw }),
    unit.direct('mulh.u', { 16: rows.pmulhuw }),
    rule('mulh.s', unit.int(32), multiplyHighWords(unit, rows.pmuldq)),
    rule('mulh.u', unit.int(32), multiplyHighWords(unit, rows.pmuludq)),

    rule('ctpop', unit.ints, (m, a) => countBits(m, unit, a)),
    rule('ctlz', unit.ints.slice(0, 2), (m, a) => countLeadingZerosByTable(m, unit, a)),
    rule('ctlz', unit.int(32), (m, a) => countLeadingZerosByExponent(m, unit, a)),
    rule('bitreverse', unit.ints, (m, a) => reverseBits(m, unit, a)),
    rule('bswap', unit.ints.slice(1), (m, a) => swapBytes(m, unit, a)),
  ].flat();
}
