/** Every cast but `bitcast`. */

import type { CastOpcode } from '../../ir/opcodes';
import type { ScalarType, VectorType } from '../../ir/types';
import type { Value } from '../../ir/values';
import type { Node } from '../generic/node';
import type { Operation } from '../generic/operations';
import { powerOfTwoBits } from '../lanes';
import type { MachineType } from '../machine-types';
import { isMachineFloat, isMask, type Parts } from './forms';
import { resizeInt } from './integers';
import type { Lowering } from './lowering';
import { joinParts, nativeFromLane, resizeLanes, spreadParts } from './resize';
import { needsScalarising } from './scalarising';
import { extend } from './widths';
import { floatToPair, pairToFloat } from './word-pairs';

type FloatCast = 'fpext' | 'fptrunc' | 'sitofp' | 'uitofp' | 'fptosi' | 'fptoui';

const isFloatCast = (opcode: CastOpcode): opcode is FloatCast => opcode.includes('fp');

/** Floats convert to and from integers of these two widths. */
const convertedWidth = (bits: number): number => (bits <= 32 ? 32 : 64);

export function convertScalar(
  l: Lowering,
  opcode: CastOpcode,
  from: ScalarType,
  to: ScalarType,
  source: Parts,
  isNonNegative: boolean,
): Parts {
  const { g } = l;
  const [type] = l.partTypes(to);
  const [fromBits, toBits] = [l.bitsOf(from), l.bitsOf(to)];

  switch (opcode) {
    case 'fpext':
    case 'fptrunc':
      return [g.op(opcode, type, source)];
    case 'sitofp':
    case 'uitofp': {
      const width = convertedWidth(fromBits);
      const op = fromBits < width || isNonNegative ? 'sitofp' : opcode;
      const whole = resizeInt(g, source, fromBits, width, opcode === 'sitofp');
      if (whole.length === 1) return [g.op(op, type, whole)];
      return [pairToFloat(g, whole, type, op === 'sitofp')];
    }
    case 'fptosi':
    case 'fptoui': {
      const width = convertedWidth(toBits);
      const op = toBits < width ? 'fptosi' : opcode;
      if (width <= g.word.bits) return resizeInt(g, [g.op(op, type, source)], width, toBits, false);
      return floatToPair(g, source[0], op === 'fptosi');
    }
    default:
      return (
        extendingLoad(l, source[0], fromBits, type, opcode === 'sext', toBits) ??
        resizeInt(g, source, fromBits, toBits, opcode === 'sext')
      );
  }
}

/** Loads a narrow integer again, extended. The first load goes if nothing else needs it. */
function extendingLoad(
  l: Lowering,
  load: Node,
  fromBits: number,
  type: MachineType,
  signed: boolean,
  toBits: number,
): Parts | undefined {
  const { g } = l;
  const isMovable = load.op === 'load' && load.block === g.block && load.epoch === g.epoch && !load.hasEffect;
  if (!isMovable || load.bytes * 8 !== fromBits || toBits <= fromBits || toBits > type.bits) return undefined;
  if ((load.type === type && load.signed === signed) || !l.soleUseLoads.has(load)) return undefined;
  return [g.append('load', type, load.inputs, { bytes: load.bytes, align: load.align, signed })];
}

/** The lanes of an integer vector or a mask, extended or truncated to `bits`. */
export function resizedLanes(l: Lowering, value: Value, bits: number, signed: boolean): Parts {
  const { g } = l;
  const vector = value.type as VectorType;
  const type = l.vectorPart(vector, bits);
  if (isMask(vector)) {
    return l.maskFor(value, type).map((mask) => {
      if (mask.type.isPredicate) return g.pick(mask, g.constant(type, signed ? -1 : 1), 0);
      return signed ? mask : g.negate(mask);
    });
  }
  const own = l.bitsOf(vector);
  if (bits <= own) return resizeLanes(g, l.parts(value), vector.lanes, type);
  const filled = l.parts(value).map((part) => extend(g, part, own, signed));
  return resizeLanes(g, filled, vector.lanes, type, signed);
}

/** The low bits of each lane, as a value of `type`. */
export function truncateLanes(l: Lowering, parts: Parts, type: VectorType): Parts {
  const { g } = l;
  if (isMask(type)) return parts.map((part) => g.compare('eq', g.binary('and', part, 1), 1));
  return resizeLanes(g, parts, type.lanes, l.partTypes(type)[0]);
}

export function convertVector(l: Lowering, opcode: CastOpcode, source: Value, to: VectorType): Parts {
  const bits = l.bitsOf(to);
  if (isFloatCast(opcode)) {
    const parts = convertFloats(l, opcode, source, to);
    // A result that does not fit is poison, so packs may saturate down to the signed lanes that hold every other.
    const fitting = opcode === 'fptosi' ? bits : 2 * bits;
    const packs = parts[0].type.laneBits === 32 && !to.scalable && (fitting === 8 || fitting === 16);
    return truncateLanes(l, packs ? resizeLanes(l.g, parts, to.lanes, l.vectorPart(to, fitting), true) : parts, to);
  }
  return bits === 1 ? truncateLanes(l, l.parts(source), to) : resizedLanes(l, source, bits, opcode === 'sext');
}

/** The results may be in lanes that are wider than `to` asks for. */
function convertFloats(l: Lowering, opcode: FloatCast, source: Value, to: VectorType): Parts {
  const { g } = l;
  const { rules } = g;
  const from = source.type as VectorType;
  if ([from, to].some(({ element }) => element.kind === 'float' && !isMachineFloat(element))) throw needsScalarising;
  const [fromBits, toBits] = [l.bitsOf(from), l.bitsOf(to)];
  const [fromFloat, toFloat] = [opcode.startsWith('fp'), !opcode.endsWith('i')];
  const signed = opcode === 'sitofp';
  const doubles = l.vectorPart(to, 64, true);

  /** Each lane stays where it is, and `op` reads and writes its low bits. */
  const inPlace = (op: Operation, parts: Parts, read: number, written = read): Parts =>
    parts.map((part) => {
      const input = g.bitcast(part, part.type.viewedAs(read, fromFloat));
      const result = g.op(op, part.type.viewedAs(written, toFloat), [input]);
      return written === part.type.laneBits ? result : g.bitcast(result, part.type.asInt);
    });
  const widen = (op: Operation, parts: Parts): Parts =>
    spreadParts(parts, to.lanes, doubles, (part, first) => {
      const widened = nativeFromLane(g, op, part, first, doubles);
      if (!widened) throw needsScalarising;
      return widened;
    });
  const words = l.vectorPart(to, 32, toFloat);
  const narrow = (op: Operation, parts: Parts): Parts =>
    joinParts(g, parts, words, (inputs, type) => g.op(op, type.viewedAs(32, toFloat), inputs));

  const [read, written] = [convertedWidth(fromBits), convertedWidth(toBits)];
  if (read !== written && rules.knows(`${opcode}.inplace`, doubles.viewedAs(written, toFloat))) {
    const wide = fromBits === read ? resizeLanes(g, l.parts(source), to.lanes, doubles) : undefined;
    return inPlace(`${opcode}.inplace`, wide ?? resizedLanes(l, source, 64, signed), read, written);
  }
  if (opcode === 'fpext') return widen(opcode, l.parts(source));
  if (opcode === 'fptrunc') return narrow(opcode, l.parts(source));

  if (opcode === 'sitofp' || opcode === 'uitofp') {
    // Converting to double and then to float would round twice.
    if (fromBits > toBits) return narrow(`${opcode}.narrow`, resizedLanes(l, source, 64, signed));
    const fitsSigned32 = fromBits < 32 || (signed && fromBits === 32);
    if (toBits === 64 && fitsSigned32 && rules.knows('sitofp.widen', doubles))
      return widen('sitofp.widen', resizedLanes(l, source, 32, signed));
    return inPlace(fromBits < toBits ? 'sitofp' : opcode, resizedLanes(l, source, toBits, signed), toBits);
  }

  const floats = l.parts(source);
  const fitsSigned32 = toBits < 32 || (opcode === 'fptosi' && toBits === 32);
  if (fromBits === 64 && fitsSigned32 && rules.knows('fptosi.narrow', words)) return narrow('fptosi.narrow', floats);
  if (fromBits === 64 && toBits === 32 && !rules.knows('fptosi', doubles.asInt)) {
    // Adding 2^52 to a whole number leaves it in the low bits.
    return floats.map((part) => g.binary('fadd', g.unary('ftrunc', part), powerOfTwoBits(64, 52)));
  }
  const width = Math.max(fromBits, written);
  return inPlace(toBits < width ? 'fptosi' : opcode, width > fromBits ? widen('fpext', floats) : floats, width);
}
