/** Every cast but `bitcast`. */
import type { CastOpcode } from '../../ir/opcodes';
import type { ScalarType, VectorType } from '../../ir/types';
import type { Value } from '../../ir/values';
import type { Node } from '../generic/node';
import type { Operation } from '../generic/operations';
import { type MachineType, mt, vectorOf } from '../machine-types';
import { bitsOf, isMask, packedPartTypes } from './forms';
import { resizeInt } from './integers';
import type { Lowering, Parts } from './lowering';
import { joinParts, laneBitsOfParts, nativeFromLane, resizeLanes, spreadParts } from './resize';
import { needsScalarising } from './rewrites';
import { powerOfTwoBits } from './rewrites/floats';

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
  const [fromBits, toBits] = [bitsOf(from), bitsOf(to)];
  switch (opcode) {
    case 'fpext':
    case 'fptrunc':
      return [g.op(opcode, type, source)];
    case 'sitofp':
    case 'uitofp': {
      const width = fromBits <= 32 ? 32 : 64;
      const op = fromBits < width || isNonNegative ? 'sitofp' : opcode;
      return [g.op(op, type, resizeInt(g, source, fromBits, width, opcode === 'sitofp'))];
    }
    case 'fptosi':
    case 'fptoui': {
      const width = type.bits;
      return resizeInt(g, [g.op(toBits < width ? 'fptosi' : opcode, type, source)], width, toBits, false);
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
  if (!isMovable || load.bytes * 8 !== fromBits || toBits <= fromBits || toBits > 64) return undefined;
  if ((load.type === type && load.signed === signed) || !l.soleUseLoads.has(load)) return undefined;
  return [g.append('load', type, load.inputs, { bytes: load.bytes, align: load.align, signed })];
}

export function convertVector(l: Lowering, opcode: CastOpcode, source: Value, to: VectorType): Parts {
  const { g } = l;
  const { lanes } = to;
  const fromBits = bitsOf((source.type as VectorType).element);
  const toBits = bitsOf(to.element);
  const extended = (laneBits: number, signed: boolean): Parts => {
    if (!isMask(source.type)) return resizeLanes(g, l.parts(source), lanes, laneBits, signed && laneBits > fromBits);
    return l.mask(source, laneBits).map((part) => (signed ? part : g.negate(part)));
  };
  const widenToDoubles = (op: Operation, parts: Parts): Parts =>
    spreadParts(parts, packedPartTypes(l.target, lanes, 64, true), (part, first, type) => {
      const widened = nativeFromLane(g, op, part, first, type);
      if (!widened) throw needsScalarising;
      return widened;
    });
  const narrowDoubles = (op: Operation, isFloat: boolean): Parts =>
    joinParts(g, l.parts(source), (low, high) => g.op(op, vectorOf(low.type.bits, 32, isFloat), [low, high]));

  switch (opcode) {
    case 'fpext':
      return widenToDoubles('fpext', l.parts(source));
    case 'fptrunc':
      return narrowDoubles('fptrunc', true);
    case 'sitofp':
    case 'uitofp': {
      // Converting to double and then to float would round twice.
      if (fromBits > toBits) throw needsScalarising;
      const signed = opcode === 'sitofp';
      const fitsSigned32 = fromBits < 32 || (signed && fromBits === 32);
      if (toBits === 64 && fitsSigned32 && g.rules.knows('sitofp.widen')) {
        return widenToDoubles('sitofp.widen', extended(32, signed));
      }
      const op = fromBits < toBits ? 'sitofp' : opcode;
      return extended(toBits, signed).map((part) => g.op(op, vectorOf(part.type.bits, toBits, true), [part]));
    }
    case 'fptosi':
    case 'fptoui': {
      const fitsSigned32 = toBits < 32 || (opcode === 'fptosi' && toBits === 32);
      if (fromBits === 64 && fitsSigned32 && g.rules.knows('fptosi.narrow')) {
        return truncateLanes(l, narrowDoubles('fptosi.narrow', false), to);
      }
      if (fromBits === 64 && toBits === 32 && !g.rules.has('fptosi', mt.v2i64)) {
        // Adding 2^52 to a whole number leaves it in the low bits.
        const shifted = l
          .parts(source)
          .map((part) => g.binary('fadd', g.unary('ftrunc', part), powerOfTwoBits(64, 52)));
        return truncateLanes(
          l,
          shifted.map((part) => g.bitcast(part, part.type.asInt)),
          to,
        );
      }
      const floats = toBits > fromBits ? widenToDoubles('fpext', l.parts(source)) : l.parts(source);
      const op = toBits < fromBits ? 'fptosi' : opcode;
      return truncateLanes(
        l,
        floats.map((part) => g.op(op, part.type.asInt, [part])),
        to,
      );
    }
    default:
      return toBits > fromBits ? extended(toBits, opcode === 'sext') : truncateLanes(l, l.parts(source), to);
  }
}

function truncateLanes(l: Lowering, parts: Parts, to: VectorType): Parts {
  const { g } = l;
  const laneBits = bitsOf(to.element);
  if (laneBits > 1)
    return laneBits === laneBitsOfParts(parts) ? parts : resizeLanes(g, parts, to.lanes, laneBits, false);
  return parts.map((part) => g.compare('eq', g.binary('and', part, 1), 1));
}
