/** Integer vector arithmetic, and its idioms. */
import type { Node } from '../../../codegen/generic/node';
import type { Operation } from '../../../codegen/generic/operations';
import { joinLanes } from '../../../codegen/lanes';
import { signedWidth, unsignedWidth } from '../../../codegen/legalise/widths';
import { intVectors128, type MachineType, mt, vectors128 } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import { direct, from, type Input, pattern, type Rule, rule, type Selector } from '../../../codegen/rules';
import { maskOf } from '../../../codegen/select/shuffle-masks';
import { inverted, laneBitsOf } from '../../matching';
import { vcmpeq, vcmpgts, vcmpgtu, vcmpne } from '../rows/compares';
import { mfvsrwz, mtvsrwz } from '../rows/conversions';
import { signWord } from '../rows/define';
import { saturatingPacks, vupk } from '../rows/packs';
import { mergeRows, packRows, vbpermq, vspltb } from '../rows/permute';
import { vadduqm, vsubuqm } from '../rows/quadwords';
import { vmhraddshs, vmladduhm, vmsummbm, vmsumshm, vmsumubm, vmsumuhm, vmulWide } from '../rows/sums';
import * as v from '../rows/vector';
import { logicRules, selectBits, selectDifferingBits } from './logic';

const upToWords = [mt.v16i8, mt.v8i16, mt.v4i32] as const;

/** Only the low bits of each lane count, so most amounts are within reach of `vspltis`. */
function shiftAmount(m: Selector, laneBits: number, amount: number): Reg {
  const nearest = amount < 16 ? amount : amount - laneBits;
  return nearest >= -16 ? m.emit(v.vspltis[Math.min(laneBits, 32)], nearest) : m.splat(mt.v16i8, amount);
}

function shiftBy(m: Selector, rows: v.RowsByType, type: MachineType, a: Input, amount: number): Reg {
  const { laneBits } = type;
  return m.emit(rows[type.name], a, shiftAmount(m, laneBits, amount & (laneBits - 1)));
}

const variableShift = (op: Operation, rows: v.RowsByType): Rule[] => [
  ...pattern(op, intVectors128, (m, a, { constant }) =>
    constant === undefined ? undefined : shiftBy(m, rows, a.type, a, Number(constant & 63n)),
  ),
  // The instruction masks its amounts itself.
  ...pattern(op, intVectors128, (m, a, amounts) => {
    const wanted = BigInt(laneBitsOf(a) - 1);
    const isMasked = amounts.op === 'and' && ((amounts.inputs[1].constant ?? 0n) & wanted) === wanted;
    return isMasked ? m.emit(rows[a.type.name], a, amounts.inputs[0]) : undefined;
  }),
  ...direct(op, rows),
];

const shifts = (op: 'shl' | 'lshr' | 'ashr', rows: v.RowsByType): Rule[] => [
  ...variableShift(op, rows),
  ...rule(`${op}.immediate`, intVectors128, (m, a) => shiftBy(m, rows, a.type, a, m.node.immediate)),
  ...rule(`${op}.uniform`, intVectors128, (m, a, amount) =>
    m.emit(rows[a.type.name], a, m.emit(vspltb, m.emit(mtvsrwz, amount), 7)),
  ),
];

/** Multiplies even and odd lanes into double width, and takes the low or high half of each product. */
function multiplyInPairs(m: Selector, a: Node, b: Node, signed: boolean, half: 0 | 1): Reg {
  const { lanes, laneBits } = a.type;
  const { evenLanes, oddLanes } = vmulWide[laneBits][signWord(signed)];
  const mask = maskOf(lanes, (lane) => (lane & 1) * lanes + (lane & ~1) + half);
  return m.lower('shuffle', a.type, [m.emit(evenLanes, a, b), m.emit(oddLanes, a, b)], { mask });
}

/** Something with the same low word in each doubleword. It looks through an extension in place. */
function lowWords(node: Node): Node {
  const [source, mask] = node.inputs;
  if (node.op === 'and' && mask.constant === 0xffff_ffffn) return source;
  return isExtendedInPlace(node) && node.immediate === 32 ? source.inputs[0] : node;
}

/** A shift left and back again. */
const isExtendedInPlace = ({ op, immediate, inputs: [source] }: Node): boolean =>
  op === 'ashr.immediate' && source.op === 'shl.immediate' && source.immediate === immediate;

function extendInPlace(m: Selector, shifted: Node): Reg | undefined {
  const bits = laneBitsOf(shifted);
  const row = isExtendedInPlace(m.node) ? v.vexts[bits][bits - m.node.immediate] : undefined;
  return row && m.emit(row, shifted.inputs[0]);
}

/** The product of the low words, plus both cross products in the high word. */
function multiplyDoublewords(m: Selector, a: Node, b: Node): Reg {
  const signed = [false, true].find((sign) =>
    [a, b].every((factor) => (sign ? signedWidth : unsignedWidth)(factor) <= 32),
  );
  if (signed !== undefined) return m.emit(vmulWide[32][signWord(signed)].evenLanes, lowWords(a), lowWords(b));
  const word = shiftAmount(m, 64, 32);
  const cross = m.emit(v.vmul.v4i32, a, m.emit(v.vrl.v2i64, b, word));
  const crossSum = m.emit(v.vadd.v4i32, cross, m.emit(v.vrl.v2i64, cross, word));
  return m.emit(v.vadd.v2i64, m.emit(vmulWide[32].unsigned.evenLanes, a, b), m.emit(v.vsl.v2i64, crossSum, word));
}

const negate = (m: Selector, a: Node, isPower9: boolean): Reg =>
  isPower9 && a.type.name in v.vneg
    ? m.emit(v.vneg[a.type.name], a)
    : m.emit(v.vsub[a.type.name], m.constant(a.type, 0n), a);

function signedRules(signed: boolean, isPower9: boolean): Rule[] {
  const [sign, s] = [signWord(signed), signed ? 's' : 'u'] as const;
  const distance = (m: Selector, a: Node, b: Node): Reg =>
    isPower9 && !signed && a.type.name in v.vabsd
      ? m.emit(v.vabsd[a.type.name], a, b)
      : m.emit(v.vsub[a.type.name], m.emit(v.vmax[sign][a.type.name], a, b), m.emit(v.vmin[sign][a.type.name], a, b));
  const fromNarrowLanes = from('v16i8', 'v8i16');

  return [
    direct(`${s}min`, v.vmin[sign]),
    direct(`${s}max`, v.vmax[sign]),
    direct(`${s}add.sat`, v.vaddSaturating[sign]),
    direct(`${s}sub.sat`, v.vsubSaturating[sign]),
    direct(`avg.ceil.${s}`, v.vavg[sign]),
    // Rounding up overshoots by one exactly when the sum is odd.
    rule(`avg.floor.${s}`, upToWords, (m, a, b) => {
      const odd = m.emit(v.xxland, m.emit(v.xxlxor, a, b), m.splat(a.type, 1));
      return m.emit(v.vsub[a.type.name], m.emit(v.vavg[sign][a.type.name], a, b), odd);
    }),
    rule(`abd.${s}`, intVectors128, distance),
    rule(`mulh.${s}`, upToWords, (m, a, b) => multiplyInPairs(m, a, b, signed, 1)),

    // Multiplying by one and summing wraps, where `vsum4ubs` would saturate.
    rule(
      `sad.${s}`,
      'v4i32',
      (m, sum, a, b) => m.emit(a.type === mt.v16i8 ? vmsumubm : vmsumuhm, distance(m, a, b), m.splat(a.type, 1), sum),
      fromNarrowLanes,
    ),
    rule(
      `dot.${s}`,
      'v4i32',
      (m, sum, a, b) => {
        if (a.type === mt.v8i16) return m.emit(signed ? vmsumshm : vmsumuhm, a, b, sum);
        if (!signed) return m.emit(vmsumubm, a, b, sum);
        if (unsignedWidth(b) < 8) return m.emit(vmsummbm, a, b, sum);
        const ones = m.splat(mt.v8i16, 1);
        return Object.values(vmulWide[8].signed).reduce(
          (total, row) => m.emit(vmsumshm, m.emit(row, a, b), ones, total),
          m.reg(sum),
        );
      },
      fromNarrowLanes,
    ),
    rule(
      `dot.${s}`,
      'v2i64',
      (m, sum, a, b) => {
        const { evenLanes, oddLanes } = vmulWide[32][sign];
        return m.emit(v.vadd.v2i64, sum, m.emit(v.vadd.v2i64, m.emit(evenLanes, a, b), m.emit(oddLanes, a, b)));
      },
      from('v4i32'),
    ),

    rule(
      `widen.${s}`,
      ['v8i16', 'v4i32', 'v2i64'],
      (m, a) => {
        const half = m.node.immediate === 0 ? 'low' : 'high';
        const bits = laneBitsOf(a);
        return signed ? m.emit(vupk[bits][half], a) : m.emit(mergeRows[bits][half], m.constant(a.type, 0n), a);
      },
      (node) => laneBitsOf(node) === 2 * laneBitsOf(node.inputs[0]) && node.immediate % node.type.lanes === 0,
    ),
  ].flat();
}

/** `vbpermq` numbers bits from the top, and gives zero for a number past the end. */
function maskBits(m: Selector, mask: Node): Reg {
  const { lanes, laneBits } = mask.type;
  const signs = maskOf(16, (lane) => (lane < lanes ? 128 - (lane + 1) * laneBits : 128));
  return m.emit(mfvsrwz, m.emit(vbpermq, mask, m.constant(mt.v16i8, joinLanes(signs.map(BigInt), 8))));
}

export const vectorRules = (isPower9: boolean): Rule[] =>
  [
    pattern('add', 'v8i16', (m, a, b) => {
      const [product, addend] = m.isSole(a, 'mul') ? [a, b] : [b, a];
      return m.isSole(product, 'mul') ? m.emit(vmladduhm, product.inputs[0], product.inputs[1], addend) : undefined;
    }),
    direct('add', v.vadd),
    pattern('sub', intVectors128, (m, a, b) => (a.constant === 0n ? negate(m, b, isPower9) : undefined)),
    direct('sub', v.vsub),
    direct('add.quadword', { v2i64: vadduqm }),
    direct('sub.quadword', { v2i64: vsubuqm }),
    rule('abs', intVectors128, (m, a) => m.emit(v.vmax.signed[a.type.name], a, negate(m, a, isPower9))),
    rule('mul', 'v16i8', (m, a, b) => multiplyInPairs(m, a, b, false, 0)),
    rule('mul', 'v8i16', (m, a, b) => m.emit(vmladduhm, a, b, m.constant(mt.v8i16, 0n))),
    direct('mul', v.vmul),
    rule('mul', 'v2i64', multiplyDoublewords),
    // One less than the product never saturates.
    rule('mul.fraction', 'v8i16', (m, a, b) => {
      const minusOne = m.splat(mt.v8i16, -1);
      return m.emit(v.vsub.v8i16, m.emit(vmhraddshs, a, b, minusOne), minusOne);
    }),
    rule('dot.mixed', 'v4i32', (m, sum, a, b) => m.emit(vmsummbm, a, b, sum), from('v16i8')),
    signedRules(true, isPower9),
    signedRules(false, isPower9),

    pattern('or', intVectors128, selectBits),
    pattern('xor', intVectors128, selectDifferingBits),
    logicRules(
      intVectors128,
      {
        and: { plain: v.xxland, invertingResult: v.xxlnand, invertingSecond: v.xxlandc },
        or: { plain: v.xxlor, invertingResult: v.xxlnor, invertingSecond: v.xxlorc },
        xor: { plain: v.xxlxor, invertingResult: v.xxleqv, invertingSecond: v.xxleqv },
      },
      v.xxlnor,
    ),
    shifts('shl', v.vsl),
    shifts('lshr', v.vsr),
    isPower9 ? pattern('ashr.immediate', ['v4i32', 'v2i64'], extendInPlace) : [],
    shifts('ashr', v.vsra),
    variableShift('rotl', v.vrl),
    direct('ctpop', v.vpopcnt),
    direct('ctlz', v.vclz),
    isPower9 ? direct('cttz', v.vctz) : [],
    rule('bswap', ['v8i16', 'v4i32', 'v2i64'], (m, a) => {
      const mask = maskOf(16, (byte) => byte ^ (laneBitsOf(a) / 8 - 1));
      return m.lower('shuffle', mt.v16i8, [a, a], { mask });
    }),

    direct('icmp', vcmpeq, ({ predicate }) => predicate === 'eq'),
    isPower9 ? direct('icmp', vcmpne, ({ predicate }) => predicate === 'ne') : [],
    direct('icmp', vcmpgts, ({ predicate }) => predicate === 'sgt'),
    direct('icmp', vcmpgtu, ({ predicate }) => predicate === 'ugt'),
    rule('blend', vectors128, (m, mask, ifOn, ifOff) => {
      const opposite = inverted(mask);
      return opposite ? m.emit(v.xxsel, ifOn, ifOff, opposite) : m.emit(v.xxsel, ifOff, ifOn, mask);
    }),
    rule('mask.bits', intVectors128, maskBits),
    ...(['ss', 'su', 'uu'] as const).map((signs) =>
      rule(`narrow.sat.${signs}`, upToWords, (m, low, high) =>
        m.emit(saturatingPacks[laneBitsOf(m.node)][signs], high, low),
      ),
    ),
    rule('narrow', upToWords, (m, low, high) =>
      m.emit(packRows[laneBitsOf(m.node)], high.op === 'undefined' ? low : high, low),
    ),
  ].flat();
