/** Lane-wise arithmetic, compares, selects and casts on scalable vectors. */
import { matchAbsoluteDifference, matchHighProduct } from '../../../analysis/idioms';
import { exactLog2 } from '../../../ir/arithmetic';
import {
  type FloatPredicate,
  type IntPredicate,
  invertFloatPredicate,
  isCommutative,
  isDivision,
  isSignedPredicate,
  swapPredicate,
} from '../../../ir/opcodes';
import { elementOf, type VectorType } from '../../../ir/types';
import type { Instruction, Value } from '../../../ir/values';
import type { Node } from '../../generic/node';
import type { Operation } from '../../generic/operations';
import type { GenericBuilder } from '../builder';
import { type Division, divide } from '../division';
import { isMachineFloat } from '../forms';
import type { Lowering, Parts } from '../lowering';
import {
  asInts,
  asType,
  elementBitsOf,
  extend,
  floatPart,
  intPart,
  isExtended,
  isNonZero,
  lanesOf,
  lanesPerPart,
  maskPart,
  maskToInts,
  regroup,
} from './forms';
import { splatMask } from './lanes';
import { Scalable } from './operations';

/** On `i1`, each integer operation is a bitwise one. */
const maskOperations: Readonly<Record<string, Operation>> = {
  and: 'and',
  mul: 'and',
  umin: 'and',
  smax: 'and',
  or: 'or',
  umax: 'or',
  smin: 'or',
  xor: 'xor',
  add: 'xor',
  sub: 'xor',
};

const floatOperations: Readonly<Record<string, Operation>> = {
  ...Object.fromEntries(
    [
      'fadd',
      'fsub',
      'fmul',
      'fdiv',
      'fneg',
      'fabs',
      'sqrt',
      'fma',
      'minnum',
      'maxnum',
      'floor',
      'ceil',
      'round',
      'roundeven',
    ].map((name) => [name, name as Operation]),
  ),
  fmuladd: 'fma',
  trunc: 'ftrunc',
  rint: 'rint',
  nearbyint: 'rint',
  minimum: Scalable.minimum,
  maximum: Scalable.maximum,
};

/** What needs lanes of exactly the element's width. */
const exactOperations: Readonly<Record<string, Operation>> = {
  ...Object.fromEntries(
    ['sadd.sat', 'uadd.sat', 'ssub.sat', 'usub.sat', 'ctlz', 'bswap', 'bitreverse'].map((name) => [
      name,
      name as Operation,
    ]),
  ),
};

function binary(g: GenericBuilder, op: Operation, a: Node, b: Node): Node {
  if (a.op === 'constant' && b.op !== 'constant' && isCommutative(op)) return binary(g, op, b, a);
  if (op === 'and' && b.constant === -1n) return a;
  const power = op === 'mul' && b.constant !== undefined ? exactLog2(b.constant) : undefined;
  return power === undefined ? g.binary(op, a, b) : g.shift('shl', a, power);
}

function division(g: GenericBuilder, op: Division, a: Node, b: Node): Node {
  const power = op === 'sdiv' && b.constant !== undefined ? exactLog2(b.constant) : undefined;
  if (power) return g.op(Scalable.divideByPower, a.type, [a], { immediate: power });
  if (b.constant) return divide(g, op, a, b);
  const signed = op[0] === 's';
  // Narrow lanes may have to be divided as wider ones.
  let lanes = lanesOf(a);
  while (lanes > 2 && !g.rules.has('sdiv', intPart(lanes))) lanes /= 2;
  const [dividends, divisors] = [a, b].map((part) => regroup(g, [part], lanes, signed));
  const quotients = dividends.map((part, index) => g.binary(signed ? 'sdiv' : 'udiv', part, divisors[index]));
  const [quotient] = regroup(g, quotients, lanesOf(a));
  return op.endsWith('div') ? quotient : g.binary('sub', a, g.binary('mul', quotient, b));
}

function funnelShift(g: GenericBuilder, isLeft: boolean, bits: number, [high, low, by]: Parts): Node {
  const known = by.constant === undefined ? undefined : Number(BigInt.asUintN(bits, by.constant) % BigInt(bits));
  const bottom = extend(g, low, bits, false);
  if (known === 0) return isLeft ? high : low;
  if (known !== undefined) {
    const left = isLeft ? known : bits - known;
    return g.binary('or', g.shift('shl', high, left), g.shift('lshr', bottom, bits - left));
  }
  // The opposite shift is made in two steps, so that neither is by the whole width.
  const amount = division(g, 'urem', extend(g, by, bits, false), g.constant(by.type, bits));
  const rest = g.binary('sub', g.constant(by.type, bits - 1), amount);
  if (isLeft) return g.binary('or', g.shift('shl', high, amount), g.shift('lshr', g.shift('lshr', bottom, 1), rest));
  return g.binary('or', g.shift('shl', g.shift('shl', high, 1), rest), g.shift('lshr', bottom, amount));
}

/** A narrow value is the low lane of several, so narrow instructions work on it in place. */
function atOwnWidth(g: GenericBuilder, op: Operation, bits: number, inputs: Parts): Node | undefined {
  if (bits < 8 || exactLog2(BigInt(bits)) === undefined) return undefined;
  const type = intPart(128 / bits);
  const narrow = inputs.map((input) => g.bitcast(input, type));
  return g.bitcast(g.op(op, type, narrow), inputs[0].type);
}

export function intLanewise(g: GenericBuilder, name: string, bits: number, inputs: Parts): Node | undefined {
  const [a, b] = inputs;
  const extended = (part: Node, signed: boolean): Node => extend(g, part, bits, signed);
  if (bits === 1) return Object.hasOwn(maskOperations, name) ? binary(g, maskOperations[name], a, b) : undefined;
  if (isDivision(name)) return division(g, name, extended(a, name[0] === 's'), extended(b, name[0] === 's'));
  if (Object.hasOwn(exactOperations, name)) return atOwnWidth(g, exactOperations[name], bits, inputs);
  switch (name) {
    case 'add':
    case 'sub':
    case 'mul':
    case 'and':
    case 'or':
    case 'xor':
      return binary(g, name, a, b);
    case 'shl':
      return g.shift(name, a, extended(b, false));
    case 'lshr':
    case 'ashr':
      return g.shift(name, extended(a, name === 'ashr'), extended(b, false));
    case 'smin':
    case 'smax':
    case 'umin':
    case 'umax':
      return g.binary(name, extended(a, name[0] === 's'), extended(b, name[0] === 's'));
    case 'abs':
    case 'ctpop':
      return g.unary(name, extended(a, name === 'abs'));
    case 'cttz': {
      const reversed = atOwnWidth(g, 'bitreverse', bits, [a]);
      return reversed && atOwnWidth(g, 'ctlz', bits, [reversed]);
    }
    case 'fshl':
    case 'fshr':
      return funnelShift(g, name === 'fshl', bits, inputs);
    default:
      return undefined;
  }
}

export function floatLanewise(
  g: GenericBuilder,
  name: string,
  bits: number,
  inputs: Parts,
  flags = 0,
): Node | undefined {
  if (name === 'copysign') {
    const sign = 1n << BigInt(bits - 1);
    const [magnitude, signed] = inputs.map((input) => asInts(g, input));
    return g.bitcast(
      g.binary('or', g.binary('and', magnitude, sign - 1n), g.binary('and', signed, sign)),
      inputs[0].type,
    );
  }
  if (!Object.hasOwn(floatOperations, name) || bits < 32) return undefined;
  const floats = inputs.map((input) => g.bitcast(input, floatPart(bits)));
  return g.bitcast(g.op(floatOperations[name], floatPart(bits), floats, { flags }), inputs[0].type);
}

/** Applies `compute` to each part of `values`, which have one type. Undefined if it declines. */
function eachPart(
  l: Lowering,
  values: readonly Value[],
  compute: (inputs: Parts) => Node | undefined,
): Parts | undefined {
  const split = values.map((value) => l.parts(value));
  const results = split[0].map((_, index) => compute(split.map((parts) => parts[index])));
  return results.every((result) => result !== undefined) ? results : undefined;
}

export function lowerLanewise(instruction: Instruction, name: string, l: Lowering): Parts | undefined {
  const { g } = l;
  const { type, flags } = instruction;
  const values = instruction.operands.filter((operand) => operand.type === type);
  if (type.kind !== 'vector' || values.length === 0) return undefined;
  const bits = elementBitsOf(type);
  if (type.element.kind === 'float')
    return eachPart(l, values, (inputs) => floatLanewise(g, name, bits, inputs, flags));

  const pair = name === 'sub' && bits > 1 ? matchAbsoluteDifference(instruction) : undefined;
  if (!pair) return eachPart(l, values, (inputs) => intLanewise(g, name, bits, inputs));
  return eachPart(l, [pair.a, pair.b], (inputs) => {
    const [a, b] = inputs.map((input) => extend(g, input, bits, pair.signed));
    return g.binary(pair.signed ? 'abd.s' : 'abd.u', a, b);
  });
}

function compareInts(g: GenericBuilder, predicate: IntPredicate, bits: number, a: Node, b: Node): Node {
  if (a.op === 'constant' && b.op !== 'constant') return compareInts(g, swapPredicate(predicate), bits, b, a);
  if (bits === 1) return compareInts(g, predicate, 128 / lanesOf(a), maskToInts(g, a, -1), maskToInts(g, b, -1));
  const signed = predicate === 'eq' || predicate === 'ne' ? isExtended(a, bits, true) : isSignedPredicate(predicate);
  return g.op('icmp', maskPart(lanesOf(a)), [extend(g, a, bits, signed), extend(g, b, bits, signed)], { predicate });
}

function compareFloats(g: GenericBuilder, predicate: FloatPredicate, a: Node, b: Node): Node {
  const type = maskPart(lanesOf(a));
  if (predicate === 'true' || predicate === 'false') return g.constant(type, predicate === 'true' ? -1 : 0);
  const native = (test: FloatPredicate): Node | undefined => g.native('fcmp', type, [a, b], { predicate: test });
  const direct = native(predicate);
  if (direct) return direct;
  const opposite = native(invertFloatPredicate(predicate));
  if (opposite) return g.not(opposite);
  const [first, second] = predicate === 'one' ? (['olt', 'ogt'] as const) : (['oeq', 'uno'] as const);
  return g.binary('or', compareFloats(g, first, a, b), compareFloats(g, second, a, b));
}

export function lowerCompare({ opcode, predicate, operands, type }: Instruction, l: Lowering): Parts | undefined {
  const { g } = l;
  const bits = elementBitsOf(operands[0].type);
  const masks = eachPart(l, operands, ([a, b]) => {
    if (opcode === 'icmp') return compareInts(g, predicate as IntPredicate, bits, a, b);
    if (bits < 32) return undefined;
    const [x, y] = [a, b].map((part) => g.bitcast(part, floatPart(bits)));
    return g.bitcast(compareFloats(g, predicate as FloatPredicate, x, y), maskPart(lanesOf(a)));
  });
  return masks && asType(g, masks, type);
}

export function lowerThreeWayCompare({ args, type }: Instruction, signed: boolean, l: Lowering): Parts {
  const { g } = l;
  const [left, right] = args.map((argument) => l.parts(argument));
  const lanes = lanesPerPart(type as VectorType);
  const [above, below] = (signed ? (['sgt', 'slt'] as const) : (['ugt', 'ult'] as const)).map((predicate) =>
    regroup(
      g,
      left.map((a, index) => compareInts(g, predicate, elementBitsOf(args[0].type), a, right[index])),
      lanes,
    ),
  );
  return above.map((mask, index) => g.pick(mask, g.constant(intPart(lanes), 1), maskToInts(g, below[index], -1)));
}

export function blend(g: GenericBuilder, mask: Node, on: Node, off: Node): Node {
  if (mask.constant === -1n || off.op === 'undefined') return on;
  if (mask.constant === 0n) return off;
  if (on.type === mask.type && off.constant === 0n) return g.binary('and', mask, on);
  if (on.type === mask.type && on.constant === -1n) return g.binary('or', mask, off);
  return g.pick(mask, on, off);
}

export function lowerSelect({ operands: [condition, ifTrue, ifFalse] }: Instruction, l: Lowering): Parts {
  const { g } = l;
  const [on, off] = [l.parts(ifTrue), l.parts(ifFalse)];
  const lanes = lanesOf(on[0]);
  const masks =
    condition.type.kind === 'vector'
      ? regroup(g, l.parts(condition), lanes)
      : on.map(() => splatMask(g, lanes, l.node(condition)));
  return on.map((part, index) => blend(g, masks[index], part, off[index]));
}

/** The lanes of an integer vector, extended to fill registers of `lanes` each. */
export function extendedParts(l: Lowering, value: Value, lanes: number, signed: boolean): Parts {
  const { g } = l;
  const bits = elementBitsOf(value.type);
  const parts = l.parts(value);
  if (bits === 1) return regroup(g, parts, lanes).map((mask) => maskToInts(g, mask, signed ? -1 : 1));
  const extended = parts.map((part) => extend(g, part, bits, signed));
  return regroup(g, extended, lanes, signed);
}

/** The low `bits` of each lane, as a value of `type`. */
function truncate(g: GenericBuilder, parts: Parts, type: VectorType): Parts {
  const isMask = elementBitsOf(type) === 1;
  return asType(g, isMask ? parts.map((part) => isNonZero(g, g.binary('and', part, 1))) : parts, type);
}

function convert(op: Operation, source: Value, type: VectorType, l: Lowering): Parts | undefined {
  const { g } = l;
  const sides = [elementOf(source.type), type.element];
  if (sides.some((side) => side.kind === 'float' && !isMachineFloat(side))) return undefined;
  const [from, to] = [source.type, type].map((side) => (elementBitsOf(side) > 32 ? 64 : 32));
  const lanes = Math.min(lanesPerPart(type), 128 / Math.max(from, to));
  const [fromType, toType] = [from, to].map((bits, side) =>
    sides[side].kind === 'float' ? floatPart(bits) : intPart(128 / bits),
  );
  const fills = sides[0].kind === 'float' || elementBitsOf(source.type) === from;
  const inputs = fills ? regroup(g, l.parts(source), lanes) : extendedParts(l, source, lanes, op === 'sitofp');
  const results = inputs.map((input) => g.op(op, toType, [g.bitcast(input, fromType)]));
  // Where the lanes are wider than the result's type says, it is in their low halves.
  return truncate(
    g,
    results.map((part) => (lanesOf(part) === lanes ? part : g.bitcast(part, intPart(lanes)))),
    type,
  );
}

function highProduct(instruction: Instruction, l: Lowering): Parts | undefined {
  const pair = matchHighProduct(instruction);
  if (!pair || l.parts(pair.a)[0].type.laneBits !== elementBitsOf(instruction.type)) return undefined;
  return eachPart(l, [pair.a, pair.b], ([a, b]) => l.g.binary(pair.signed ? 'mulh.s' : 'mulh.u', a, b));
}

/** Every cast but `bitcast`. */
export function lowerCast(instruction: Instruction, l: Lowering): Parts | undefined {
  const { opcode, operands } = instruction;
  const [source] = operands;
  const type = instruction.type as VectorType;
  if (opcode.includes('fp')) return convert(opcode as Operation, source, type, l);
  if (elementBitsOf(type) > elementBitsOf(source.type))
    return extendedParts(l, source, lanesPerPart(type), opcode === 'sext');
  return highProduct(instruction, l) ?? truncate(l.g, l.parts(source), type);
}
