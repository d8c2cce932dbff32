/**
 * Integers of any width: promoted to one register, or cut into limbs. One register of a vector counts as a scalar of
 * one limb, whose every lane is promoted alike.
 */
import { type IntPredicate, isSignedPredicate, swapPredicate } from '../../ir/opcodes';
import { i64 } from '../../ir/types';
import type { Node } from '../generic/node';
import type { Operation } from '../generic/operations';
import { scalarType } from '../machine-types';
import type { GenericBuilder } from './builder';
import { divide } from './division';
import { intPartTypes, isLaneWidth } from './forms';
import { addLimbs, compareLimbs, countZeros, type Limbs, multiplyLimbs, shiftLimbs } from './limbs';
import { maskOperations, toLanes } from './masks';
import { needsScalarising } from './scalarising';
import { extend, signedWidth } from './widths';

/** Negative where it can be, since small negative immediates encode and large positive ones do not. */
export function intConstantParts(g: GenericBuilder, bits: number, value: bigint): Limbs {
  const extended = bits === 1 ? value & 1n : BigInt.asIntN(bits, value);
  const { word } = g;
  if (bits <= word.bits) return [g.bits(scalarType(bits), extended)];
  return intPartTypes(g.target, bits).map((_, limb) => g.bits(word, extended >> BigInt(word.bits * limb)));
}

/** Defines the bits above the value, in its last part. */
export function extendInPlace(g: GenericBuilder, a: Limbs, bits: number, signed: boolean): Limbs {
  if (bits === 1 && !signed) return a;
  const top = extend(g, a[a.length - 1], bits - g.word.bits * (a.length - 1), signed);
  return a.length === 1 ? [top] : a.with(-1, top);
}

export function resizeInt(g: GenericBuilder, a: Limbs, from: number, to: number, signed: boolean): Limbs {
  if (from === 64 && to === 64) return a;
  const types = intPartTypes(g.target, to);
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
  const fill = signed ? g.shift('ashr', low[low.length - 1], g.word.bits - 1) : g.constant(g.word, 0);
  return types.map((_, limb) => low[limb] ?? fill);
}

export function compareInts(g: GenericBuilder, predicate: IntPredicate, bits: number, a: Limbs, b: Limbs): Node {
  const { isVector, isPredicate } = a[0].type;
  if (isVector && a[0].op === 'constant' && b[0].op !== 'constant')
    return compareInts(g, swapPredicate(predicate), bits, b, a);
  // A mask's lanes are already extended.
  if (isPredicate || (isVector && bits === 1)) return g.compare(predicate, toLanes(g, a[0]), toLanes(g, b[0]));
  const isEquality = predicate === 'eq' || predicate === 'ne';
  const mayBeSigned = isEquality && bits > 1 && (a[0].signed || isVector);
  const signed = isSignedPredicate(predicate) || (mayBeSigned && signedWidth(a[0]) <= bits);
  const x = extendInPlace(g, a, bits, signed);
  const y = extendInPlace(g, b, bits, signed);
  return x.length === 1 ? g.compare(predicate, x[0], y[0]) : compareLimbs(g, predicate, x, y);
}

export function pickParts(g: GenericBuilder, condition: Node, a: Limbs, b: Limbs): Limbs {
  return a.map((part, index) => g.pick(condition, part, b[index]));
}

/** `name` is an opcode or an intrinsic's name. */
export function intOperation(g: GenericBuilder, name: string, bits: number, ...args: Limbs[]): Limbs {
  if (args[0][0].type.isVector) return [vectorOperation(g, name, bits, args)];
  const result = compute(g, name, bits, args);
  const keepsBoolean = name === 'and' || name === 'or' || name === 'xor';
  return bits === 1 && !keepsBoolean ? [g.binary('and', result[0], 1)] : result;
}

/** These depend on the exact width, so a lane that is promoted is best seen as the lowest of several narrow ones. */
const atOwnWidth: ReadonlySet<string> = new Set([
  'sadd.sat',
  'uadd.sat',
  'ssub.sat',
  'usub.sat',
  'ctlz',
  'cttz',
  'bswap',
  'bitreverse',
]);

function vectorOperation(g: GenericBuilder, name: string, bits: number, args: Limbs[]): Node {
  const inputs = args.flat();
  const { type } = inputs[0];
  if (bits === 1) {
    const op = maskOperations.get(name);
    if (!op) throw needsScalarising;
    return g.op(op, type, inputs);
  }
  if (!atOwnWidth.has(name) || !isLaneWidth(bits)) return compute(g, name, bits, args)[0];
  const narrow = inputs.map((input) => g.bitcast(input, type.viewedAs(bits)));
  return g.bitcast(g.op(name as Operation, narrow[0].type, narrow), type);
}

const libraryDivisions = { udiv: '__udivdi3', urem: '__umoddi3', sdiv: '__divdi3', srem: '__moddi3' };

function divideInLibrary(g: GenericBuilder, name: keyof typeof libraryDivisions, a: Limbs, b: Limbs): Limbs {
  const own = g.target.abi.longQuotients?.[name[0] === 's' ? 'sdiv' : 'udiv'];
  const result = g.callLibrary(own ?? libraryDivisions[name], i64, i64, [a, b]);
  return own && name.endsWith('rem') ? compute(g, 'sub', 64, [a, compute(g, 'mul', 64, [result, b])]) : result;
}

function compute(g: GenericBuilder, name: string, bits: number, [a, b, c]: Limbs[]): Limbs {
  const isWide = a.length > 1;
  const { type } = a[0];
  const spare = a.length * type.laneBits - bits;
  const extended = (value: Limbs, signed: boolean): Limbs => extendInPlace(g, value, bits, signed);
  const constant = (value: bigint | number, width = bits): Limbs =>
    type.isVector ? [g.constant(type, value)] : intConstantParts(g, width, BigInt(value));
  const apply = (operation: string, ...args: Limbs[]): Limbs => intOperation(g, operation, bits, ...args);
  const count = (low: Node): Limbs => a.map((_, limb) => (limb === 0 ? low : g.constant(type, 0)));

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
    case 'srem': {
      if (bits > 64) throw new Error(`This ${name} of ${bits} bits was not expanded`);
      const [x, y] = [extended(a, name[0] === 's'), extended(b, name[0] === 's')];
      return isWide ? divideInLibrary(g, name, x, y) : [divide(g, name, x[0], y[0])];
    }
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
      const wider = (value: Limbs): Limbs =>
        spare > 0 ? extended(value, true) : resizeInt(g, value, bits, bits + 1, true);
      const exact = intOperation(g, name.slice(1, 4), bits + 1, wider(a), wider(b));
      const limit = 1n << BigInt(bits - 1);
      const capped = intOperation(g, 'smin', bits + 1, exact, constant(limit - 1n, bits + 1));
      return intOperation(g, 'smax', bits + 1, capped, constant(-limit, bits + 1)).slice(0, a.length);
    }
    case 'ctpop': {
      const counts = extended(a, false).map((limb) => g.unary('ctpop', limb));
      return count(counts.reduce((sum, limb) => g.binary('add', sum, limb)));
    }
    case 'ctlz':
      return count(g.binary('sub', countZeros(g, 'ctlz', extended(a, false)), spare));
    case 'cttz': {
      const top = a[a.length - 1];
      const stop = spare === 0 ? 0n : 1n << BigInt(type.laneBits - spare);
      return count(countZeros(g, 'cttz', a.with(-1, g.binary('or', top, stop)).toReversed()));
    }
    case 'bitreverse':
      return [g.shift('lshr', g.unary(name, a[0]), spare)];
    case 'bswap': {
      const swapped = a.map((limb) => g.unary('bswap', limb)).reverse();
      return isWide ? shiftLimbs(g, 'lshr', swapped, g.constant(type, spare)) : [g.shift('lshr', swapped[0], spare)];
    }
    case 'fshl':
    case 'fshr': {
      if (bits === 1) return name === 'fshl' ? a : b;
      if (!isWide && spare === 0 && a[0] === b[0])
        return [g.binary('rotl', a[0], name === 'fshl' ? c[0] : g.negate(c[0]))];
      const amount = count(remainderOf(g, extended(c, false), bits));
      const known = amount[0].constant;
      if (known === 0n) return name === 'fshl' ? a : b;
      if (known !== undefined) {
        const up = name === 'fshl' ? Number(known) : bits - Number(known);
        return apply('or', apply('shl', a, constant(up)), apply('lshr', b, constant(bits - up)));
      }
      // The opposite shift is made in two steps, so that neither is by the whole width.
      const last = constant(bits - 1);
      const rest = (bits & (bits - 1)) === 0 ? apply('xor', amount, last) : apply('sub', last, amount);
      return name === 'fshl'
        ? apply('or', apply('shl', a, amount), apply('lshr', apply('lshr', b, constant(1)), rest))
        : apply('or', apply('shl', apply('shl', a, constant(1)), rest), apply('lshr', b, amount));
    }
    default:
      throw type.isVector ? needsScalarising : new Error(`${name} is no integer operation`);
  }
}

/** `value` modulo a small number, by Horner's rule over its limbs. */
function remainderOf(g: GenericBuilder, value: Limbs, modulus: number): Node {
  const reduce = (node: Node): Node => divide(g, 'urem', node, g.constant(node.type, modulus));
  const radix = (1n << BigInt(g.word.bits)) % BigInt(modulus);
  return value.map(reduce).reduceRight((high, limb) => reduce(g.binary('add', g.binary('mul', high, radix), limb)));
}
