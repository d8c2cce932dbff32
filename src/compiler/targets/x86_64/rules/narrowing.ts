/**
 * Truncating lanes. x86 has only saturating packs, so the lanes are first brought into range, unless they are known to
 * be. A clamp to exactly the narrow type's range is what the pack does anyway, and is dropped:
 *
 *   narrow (smin (smax x, 0), 255)   =>   packuswb x
 */

import type { Node } from '../../../codegen/generic/node';
import { joinLanes } from '../../../codegen/lanes';
import { vectorOf } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import { type Rule, type RuleBody, rule, type Selector } from '../../../codegen/rules';
import { maskOf } from '../../../codegen/select/shuffle-masks';
import { allOnes } from '../../../ir/arithmetic';
import { laneBitsOf } from '../../matching';
import { bitAnd } from '../rows/vector-integer';
import { packss, packus, shufps, vpermd, vpermq } from '../rows/vector-shuffle';
import { lanesFit, rangeOf, rangeOfWidth } from './ranges';
import { Order, registerOf, type Source, type Unit } from './unit';

/** After two rounds of 256-bit packs, this puts the 32-bit lanes in order. */
const EIGHTHS_IN_ORDER = joinLanes([0n, 4n, 1n, 5n, 2n, 6n, 3n, 7n], 32);

/** `node` without the clamps that saturating to `bits` repeats. Its lanes must be known to fit. */
function withoutClamps(m: Selector, node: Node, bits: number, signed: boolean): Source {
  const { low, high } = rangeOfWidth(bits, signed);
  const isClamp = ({ op, inputs: [value, limit] }: Node): boolean => {
    if (op === 'smax') return limit.constant === low;
    return (op === 'smin' || (op === 'umin' && rangeOf(value).low >= 0n)) && limit.constant === high;
  };
  const isHalf = node.op === 'half.low' || node.op === 'half.high';
  const whole = isHalf ? node.inputs[0] : node;
  let bare = whole;
  while (isClamp(bare)) bare = bare.inputs[0];
  if (bare === whole) return node;
  return node.op === 'half.high' ? m.lower('half.high', node.type, [bare]) : bare;
}

/** Each 128 bits of a pack of 512 have a piece of each of its `sources`. */
function inOrder(m: Selector, packed: Reg, sources: number): Reg {
  const type = vectorOf(512, 128 / sources);
  const mask = maskOf(type.lanes, (piece) => (piece % 4) * sources + (piece >> 2));
  return m.lower('shuffle', type, [packed, m.undefined(type)], { mask });
}

/** Packs two or four vectors into one. An undefined one is any other. */
function packAll(m: Selector, unit: Unit, parts: readonly Node[], bits: number): Reg {
  const from = laneBitsOf(parts[0]);
  const isPromised =
    m.node.signed && (parts.length === 2 || m.node.inputs.every(({ op, signed }) => signed || op === 'undefined'));
  const defined = parts.filter(({ op }) => op !== 'undefined');
  const allFit = (signed: boolean): boolean => defined.every((part) => lanesFit(part, bits, signed));
  const signed = isPromised || (!allFit(false) && allFit(true));
  const prepare = (part: Node): Source | undefined => {
    if (part.op === 'undefined') return undefined;
    if (lanesFit(part, bits, signed)) return withoutClamps(m, part, bits, signed);
    return isPromised ? part : unit.emit(m, bitAnd.int, part, unit.splat(m, from, allOnes(bits)));
  };
  const pack = (width: number, left: Source | undefined, right: Source | undefined): Reg | undefined => {
    const first = left ?? right;
    // Signed saturation in the first of two rounds keeps what the second needs to know.
    const family = (signed || width > 2 * bits ? packss : packus)[width];
    return first === undefined ? undefined : unit.emit(m, family, registerOf(m, first), right ?? registerOf(m, first));
  };
  const [a, b, c, d] = parts.map(prepare);
  const isDouble = parts.length === 4;
  const packed = isDouble ? pack(from / 2, pack(from, a, b), pack(from, c, d)) : pack(from, a, b);
  if (packed === undefined || !unit.isWide) return packed ?? m.undefined(m.node.type);
  if (unit.bits === 512) return inOrder(m, packed, isDouble ? 4 : 2);
  if (isDouble) return unit.emit(m, vpermd.int, m.constant(unit.int(32), EIGHTHS_IN_ORDER), packed);
  return unit.emit(m, vpermq.int, packed, Order.middleExchanged);
}

function lowerNarrow(unit: Unit): RuleBody {
  return (m, low, high) => {
    const { type } = m.node;
    const { laneBits, lanes } = type;
    const needsMasking = (): boolean =>
      !m.node.signed && !lanesFit(low, laneBits, true) && !lanesFit(low, laneBits, false);
    const isTwoRounds = laneBits === 8 && m.isSole(low, 'narrow');
    const isPermute = unit.isEvex && unit.isWide && (laneBits === 32 || (laneBits === 16 && needsMasking()));
    if (isPermute && high.op !== 'undefined')
      return m.lower('shuffle', type, [m.reg(low), m.reg(high)], { mask: maskOf(lanes, (lane) => 2 * lane) });
    if (high.op === 'undefined' && (laneBits === 32 || (needsMasking() && !isTwoRounds))) {
      const mask = maskOf(lanes, (lane) => (lane < lanes / 2 ? 2 * lane : -1));
      return m.lower('shuffle', type, [m.reg(low), m.undefined(type)], { mask });
    }
    if (laneBits === 32) {
      const evens = unit.emit(m, shufps, low, high, Order.even);
      return unit.isWide ? unit.emit(m, vpermq.float, evens, Order.middleExchanged) : evens;
    }
    if (isTwoRounds && high.op === 'undefined') return packAll(m, unit, low.inputs.concat(high, high), laneBits);
    if (isTwoRounds && m.isSole(high, 'narrow')) return packAll(m, unit, low.inputs.concat(high.inputs), laneBits);
    return packAll(m, unit, [low, high], laneBits);
  };
}

export function narrowingRules(unit: Unit): Rule[] {
  return rule('narrow', unit.ints.slice(0, 3), lowerNarrow(unit));
}
