/**
 * How a scalable vector is held: in equal parts, each a whole register.
 *
 *   <vscale x 8 x i32>   two nxv4i32
 *   <vscale x 4 x i8>    one nxv4i32, with anything in the bits above each value
 *   <vscale x 2 x float> one nxv2i64, likewise
 *   <vscale x 8 x i1>    one nxv8i1
 *
 * So vectors of as many lanes line up with each other and with their mask whenever they fit one register.
 */

import { nextPowerOfTwo } from '../../../ir/data-layout';
import { functionOrigin, type Origin } from '../../../ir/origin';
import { isScalable, type Type, type VectorType } from '../../../ir/types';
import { CompileError } from '../../compile-error';
import type { Node } from '../../generic/node';
import { type MachineType, mt, vectorType } from '../../machine-types';
import type { GenericBuilder } from '../builder';
import { bitsOf, isMachineFloat } from '../forms';
import type { Parts } from '../lowering';
import { Scalable } from './operations';

/** Lane counts are all for `vscale` = 1. */
export const intPart = (lanes: number): MachineType => vectorType(lanes, 128 / lanes, false, true);
export const floatPart = (bits: number): MachineType => (bits === 32 ? mt.nxv4f32 : mt.nxv2f64);
export const maskPart = (lanes: number): MachineType => vectorType(lanes, 1, false, true);

export const lanesOf = (node: Node): number => node.type.lanes;
export const isPredicate = (node: Node): boolean => node.type.laneBits === 1;
export const elementBitsOf = (type: Type): number => bitsOf((type as VectorType).element);

/** Whether it is a scalable vector, or an aggregate with one inside. */
export function holdsScalable(type: Type): boolean {
  if (type.kind === 'array') return holdsScalable(type.element);
  return type.kind === 'struct' ? type.fields.some(holdsScalable) : isScalable(type);
}

export function lanesPerPart(type: VectorType, origin: Origin = functionOrigin): number {
  const bits = elementBitsOf(type);
  if (bits > 64 || type.lanes % 2 !== 0) {
    throw new CompileError(
      origin,
      `${type.text} is not supported: a scalable vector needs an even number of lanes of at most 64 bits`,
    );
  }
  return Math.min(type.lanes & -type.lanes, 128 / Math.max(8, nextPowerOfTwo(bits)));
}

export function scalablePartTypes(type: VectorType): MachineType[] {
  const lanes = lanesPerPart(type);
  const bits = elementBitsOf(type);
  const isPackedFloat = isMachineFloat(type.element) && lanes * bits === 128;
  const part = bits === 1 ? maskPart(lanes) : isPackedFloat ? floatPart(bits) : intPart(lanes);
  return new Array<MachineType>(type.lanes / lanes).fill(part);
}

/** An `i64`. */
export const vscaleTimes = (g: GenericBuilder, multiple: number): Node =>
  multiple === 0 ? g.constant(mt.i64, 0) : g.op(Scalable.vscale, mt.i64, [], { immediate: multiple });

export const allOn = (g: GenericBuilder, lanes: number): Node => g.constant(maskPart(lanes), -1);

export const asInts = (g: GenericBuilder, part: Node): Node =>
  isPredicate(part) ? part : g.bitcast(part, intPart(lanesOf(part)));

/** Gives parts that hold a value of `type`, in any number of lanes, the types that `scalablePartTypes` says. */
export function asType(g: GenericBuilder, parts: Parts, type: Type): Parts {
  const [part] = scalablePartTypes(type as VectorType);
  return regroup(g, parts, part.lanes).map((piece) => g.bitcast(piece, part));
}

/** Whether each lane is known to be its low `bits`, extended. */
export function isExtended(node: Node, bits: number, signed: boolean, depth = 0): boolean {
  if (bits >= node.type.laneBits || node.op === 'undefined') return true;
  const fits = (width: number, isSigned: boolean): boolean =>
    isSigned === signed ? width <= bits : signed && width < bits;
  const holds = (input: Node): boolean => depth < 4 && isExtended(input, bits, signed, depth + 1);
  const [a, b, c] = node.inputs;
  switch (node.op) {
    case 'constant':
      return (signed ? BigInt.asIntN : BigInt.asUintN)(bits, node.constant ?? 0n) === node.constant;
    case 'masked.load':
    case 'gather':
    case Scalable.gatherUnsigned:
      return fits(8 * node.bytes, node.signed);
    case 'sext':
      return fits(node.immediate, true);
    case 'widen.s':
    case 'widen.u': {
      const isSigned = node.op === 'widen.s';
      const { laneBits } = a.type;
      return fits(laneBits, isSigned) || (isSigned === signed && holds(a));
    }
    case 'lshr.immediate':
    case 'ashr.immediate':
      return (
        fits(node.type.laneBits - node.immediate, node.op[0] === 'a') || (signed === (node.op[0] === 'a') && holds(a))
      );
    case 'and':
      return signed ? holds(a) && holds(b) : holds(a) || holds(b);
    case 'abd.s':
    case 'abd.u':
      return (
        !signed && node.inputs.every((input) => depth < 4 && isExtended(input, bits, node.op === 'abd.s', depth + 1))
      );
    case 'or':
    case 'xor':
    case 'smin':
    case 'smax':
    case 'umin':
    case 'umax':
      return holds(a) && holds(b);
    case 'blend':
      return holds(b) && holds(c);
    default:
      return false;
  }
}

/** Defines the bits of each lane above the low `bits`. */
export function extend(g: GenericBuilder, part: Node, bits: number, signed: boolean): Node {
  if (isExtended(part, bits, signed)) return part;
  const { constant, type } = part;
  if (constant !== undefined) return g.constant(type, (signed ? BigInt.asIntN : BigInt.asUintN)(bits, constant));
  if (!signed) return g.binary('and', part, (1n << BigInt(bits)) - 1n);
  if (bits === 8 || bits === 16 || bits === 32) return g.op('sext', type, [part], { immediate: bits });
  const spare = type.laneBits - bits;
  return g.shift('ashr', g.shift('shl', part, spare), spare);
}

function widen(g: GenericBuilder, part: Node, half: number, signed: boolean | undefined): Node {
  const lanes = lanesOf(part) / 2;
  const bits = part.type.laneBits;
  const type = isPredicate(part) ? maskPart(lanes) : intPart(lanes);
  if (part.op === 'undefined') return g.undefined(type);
  if (part.constant !== undefined)
    return g.constant(type, signed || bits === 1 ? part.constant : BigInt.asUintN(bits, part.constant));
  if (part.op !== 'narrow')
    return g.op(signed && bits > 1 ? 'widen.s' : 'widen.u', type, [part], { immediate: half * lanes });
  const original = part.inputs[half];
  return bits === 1 || signed === undefined ? original : extend(g, original, bits, signed);
}

function narrow(g: GenericBuilder, low: Node, high: Node): Node {
  const type = (isPredicate(low) ? maskPart : intPart)(2 * lanesOf(low));
  if (low.constant !== undefined && low.constant === high.constant) return g.constant(type, low.constant);
  const areHalves = low.op.startsWith('widen.') && low.op === high.op && low.inputs[0] === high.inputs[0];
  return areHalves && low.immediate < high.immediate ? low.inputs[0] : g.op('narrow', type, [low, high]);
}

/**
 * The same lanes, `lanes` to a register. Fewer makes them wider, extended as `signed` says if it is given; more
 * truncates them.
 */
export function regroup(g: GenericBuilder, parts: Parts, lanes: number, signed?: boolean): Parts {
  let current = parts;
  while (lanesOf(current[0]) !== lanes) {
    const ints = current.map((part) => asInts(g, part));
    if (lanesOf(ints[0]) > lanes)
      current = ints.flatMap((part) => [widen(g, part, 0, signed), widen(g, part, 1, signed)]);
    else current = ints.flatMap((part, index) => (index % 2 === 0 ? [narrow(g, part, ints[index + 1])] : []));
  }
  return current;
}

/** `lane` where the mask is on, and zero elsewhere. */
export function maskToInts(g: GenericBuilder, mask: Node, lane: number): Node {
  const type = intPart(lanesOf(mask));
  return g.pick(mask, g.constant(type, lane), 0);
}

export const isNonZero = (g: GenericBuilder, part: Node): Node =>
  g.op('icmp', maskPart(lanesOf(part)), [part, g.constant(part.type, 0)], { predicate: 'ne' });

/** The lanes of part number `part` that come before lane `end` of the whole vector. */
export function lanesBefore(g: GenericBuilder, lanes: number, part: number, end: Node): Node {
  return g.op(Scalable.while, maskPart(lanes), [vscaleTimes(g, part * lanes), end]);
}
