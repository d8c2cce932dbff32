/** Scalar integers of any width: promoted to one register, or cut into limbs. */
import { type IntPredicate, isSignedPredicate } from '../../ir/opcodes';
import type { Node } from '../generic/node';
import { mt } from '../machine-types';
import type { GenericBuilder } from './builder';
import { divide } from './division';
import { intPartTypes } from './forms';
import { addLimbs, compareLimbs, countZeros, type Limbs, multiplyLimbs, shiftLimbs } from './limbs';
import { extend, signedWidth } from './widths';

/** Negative where it can be, since small negative immediates encode and large positive ones do not. */
export function intConstantParts(g: GenericBuilder, bits: number, value: bigint): Limbs {
  const extended = bits === 1 ? value & 1n : BigInt.asIntN(bits, value);
  return bits <= 64 ? [g.bits(bits <= 32 ? mt.i32 : mt.i64, extended)] : wideConstantParts(g, bits, extended);
}

function wideConstantParts(g: GenericBuilder, bits: number, value: bigint): Limbs {
  return intPartTypes(bits).map((type, limb) => g.bits(type, value >> BigInt(64 * limb)));
}

/** Defines the bits above the value, in its last part. */
export function extendInPlace(g: GenericBuilder, a: Limbs, bits: number, signed: boolean): Limbs {
  if (bits === 1 && !signed) return a;
  const top = extend(g, a[a.length - 1], bits - 64 * (a.length - 1), signed);
  return a.length === 1 ? [top] : a.with(-1, top);
}

export function resizeInt(g: GenericBuilder, a: Limbs, from: number, to: number, signed: boolean): Limbs {
  if (from === 64 && to === 64) return a;
  const types = intPartTypes(to);
  if (to <= from) {
    if (to > 32) return a.slice(0, types.length);
    return [to === 1 && from > 1 ? g.binary('and', g.low32(a[0]), 1) : g.low32(a[0])];
  }
  let low: Limbs;
  if (a.length > 1) low = extendInPlace(g, a, from, signed);
  else if (from > 1) low = [extend(g, a[0], from, signed, types[0])];
  else {
    const bit = extend(g, a[0], 32, false, types[0]);
    low = [signed ? g.negate(bit) : bit];
  }
  if (low.length === types.length) return low;
  const fill = signed ? g.shift('ashr', low[low.length - 1], 63) : g.constant(mt.i64, 0);
  return types.map((_, limb) => low[limb] ?? fill);
}

export function compareInts(g: GenericBuilder, predicate: IntPredicate, bits: number, a: Limbs, b: Limbs): Node {
  const isEquality = predicate === 'eq' || predicate === 'ne';
  const signed = isSignedPredicate(predicate) || (isEquality && bits > 1 && a[0].signed && signedWidth(a[0]) <= bits);
  const x = extendInPlace(g, a, bits, signed);
  const y = extendInPlace(g, b, bits, signed);
  return x.length === 1 ? g.compare(predicate, x[0], y[0]) : compareLimbs(g, predicate, x, y);
}

export function pickParts(g: GenericBuilder, condition: Node, a: Limbs, b: Limbs): Limbs {
  return a.map((part, index) => g.pick(condition, part, b[index]));
}

/** `name` is an opcode or an intrinsic's name. */
export function intOperation(g: GenericBuilder, name: string, bits: number, ...args: Limbs[]): Limbs {
  const result = compute(g, name, bits, args);
  const keepsBoolean = name === 'and' || name === 'or' || name === 'xor';
  return bits === 1 && !keepsBoolean ? [g.binary('and', result[0], 1)] : result;
}

function compute(g: GenericBuilder, name: string, bits: number, [a, b, c]: Limbs[]): Limbs {
  const isWide = a.length > 1;
  const spare = a.length * a[0].type.bits - bits;
  const extended = (value: Limbs, signed: boolean): Limbs => extendInPlace(g, value, bits, signed);
  const constant = (value: bigint | number): Limbs => intConstantParts(g, bits, BigInt(value));
  const apply = (operation: string, ...args: Limbs[]): Limbs => intOperation(g, operation, bits, ...args);
  const count = (low: Node): Limbs => a.map((_, limb) => (limb === 0 ? low : g.constant(mt.i64, 0)));

  switch (name) {
    case 'and':
    case 'or':
    case 'xor':
      return a.map((limb, index) => g.binary(name, limb, b[index]));
    case 'add':
    case 'sub':
      return isWide ? addLimbs(g, name, a, b) : [g.binary(name, a[0], b[0])];
    case 'mul':
      return isWide ? multiplyLimbs(g, a, b) : [g.binary(name, a[0], b[0])];
    case 'udiv':
    case 'urem':
    case 'sdiv':
    case 'srem':
      return [divide(g, name, extended(a, name[0] === 's')[0], extended(b, name[0] === 's')[0])];
    case 'shl':
    case 'lshr':
    case 'ashr': {
      const value = name === 'shl' ? a : extended(a, name === 'ashr');
      return isWide ? shiftLimbs(g, name, value, b[0]) : [g.shift(name, value[0], extended(b, false)[0])];
    }
    case 'smin':
    case 'smax':
    case 'umin':
    case 'umax': {
      if (!isWide) return [g.binary(name, extended(a, name[0] === 's')[0], extended(b, name[0] === 's')[0])];
      const predicate = `${name[0]}${name.endsWith('min') ? 'lt' : 'gt'}` as IntPredicate;
      return pickParts(g, compareInts(g, predicate, bits, a, b), a, b);
    }
    case 'abs':
      if (!isWide) return [g.unary('abs', extended(a, true)[0])];
      return pickParts(g, compareInts(g, 'slt', bits, a, constant(0)), apply('sub', constant(0), a), a);
    case 'uadd.sat':
      return apply('add', apply('umin', a, apply('xor', b, constant(-1))), b);
    case 'usub.sat':
      return apply('sub', apply('umax', a, b), b);
    case 'sadd.sat':
    case 'ssub.sat': {
      if (!isWide && spare === 0) return [g.binary(name, a[0], b[0])];
      const wider = (value: Limbs): Limbs => resizeInt(g, value, bits, bits + 1, true);
      const exact = intOperation(g, name.slice(1, 4), bits + 1, wider(a), wider(b));
      const limit = 1n << BigInt(bits - 1);
      const capped = intOperation(g, 'smin', bits + 1, exact, intConstantParts(g, bits + 1, limit - 1n));
      return intOperation(g, 'smax', bits + 1, capped, intConstantParts(g, bits + 1, -limit)).slice(0, a.length);
    }
    case 'ctpop': {
      const counts = extended(a, false).map((limb) => g.unary('ctpop', limb));
      return count(counts.reduce((sum, limb) => g.binary('add', sum, limb)));
    }
    case 'ctlz':
      return count(g.binary('sub', countZeros(g, 'ctlz', extended(a, false)), spare));
    case 'cttz': {
      const top = a[a.length - 1];
      const stop = spare === 0 ? 0n : 1n << BigInt(top.type.bits - spare);
      return count(countZeros(g, 'cttz', a.with(-1, g.binary('or', top, stop)).toReversed()));
    }
    case 'bitreverse':
      return [g.unary(name, a[0])];
    case 'bswap': {
      const swapped = a.map((limb) => g.unary('bswap', limb)).reverse();
      return isWide ? shiftLimbs(g, 'lshr', swapped, g.constant(mt.i64, spare)) : [g.shift('lshr', swapped[0], spare)];
    }
    case 'fshl':
    case 'fshr': {
      if (bits === 1) return name === 'fshl' ? a : b;
      if (!isWide && spare === 0 && a[0] === b[0])
        return [g.binary('rotl', a[0], name === 'fshl' ? c[0] : g.negate(c[0]))];
      const amount = count(remainderOf(g, extended(c, false), bits));
      const rest = apply('sub', constant(bits - 1), amount);
      return name === 'fshl'
        ? apply('or', apply('shl', a, amount), apply('lshr', apply('lshr', b, constant(1)), rest))
        : apply('or', apply('shl', apply('shl', a, constant(1)), rest), apply('lshr', b, amount));
    }
    default:
      throw new Error(`${name} is no integer operation`);
  }
}

/** `value` modulo a small number, by Horner's rule over its limbs. */
function remainderOf(g: GenericBuilder, value: Limbs, modulus: number): Node {
  const reduce = (node: Node): Node => divide(g, 'urem', node, g.constant(node.type, modulus));
  const radix = (1n << 64n) % BigInt(modulus);
  return value.map(reduce).reduceRight((high, limb) => reduce(g.binary('add', g.binary('mul', high, radix), limb)));
}
