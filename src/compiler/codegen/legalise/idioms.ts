/** Idioms that reach one instruction, found in the IR before its vectors are split. */

import {
  idiomOrigin,
  matchAbsoluteDifference,
  matchAverage,
  matchHighProduct,
  matchWideProduct,
  type Pair,
} from '../../analysis/idioms';
import { uniformInt, zero } from '../../ir/constants';
import { range } from '../../ir/lists';
import { elementBits, laneCount, type VectorType } from '../../ir/types';
import { asOpcode, type Instruction, type Value } from '../../ir/values';
import type { Node } from '../generic/node';
import type { Operation } from '../generic/operations';
import { vectorOf } from '../machine-types';
import { isMask, isPacked } from './forms';
import type { Lowering, Parts } from './lowering';
import { laneBitsOfParts, resizeLanes } from './resize';
import { shuffleParts } from './shuffles';

const sign = ({ signed }: Pair): 's' | 'u' => (signed ? 's' : 'u');

function onParts(l: Lowering, root: Instruction, op: Operation, pair: Pair): Parts {
  l.g.origin = idiomOrigin(root, pair);
  const right = l.parts(pair.b);
  return l.parts(pair.a).map((part, index) => l.g.binary(op, part, right[index]));
}

/** For an instruction on packed vectors. */
export function lowerIdiom(instruction: Instruction, l: Lowering): Parts | undefined {
  const type = instruction.type as VectorType;
  if (type.element.kind !== 'int' || elementBits(type) === 1) return undefined;
  const field = matchExtendedField(instruction);
  if (field) return extendField(l, instruction, field);
  const average = matchAverage(instruction);
  if (average) return onParts(l, instruction, `avg.${average.rounding}.${sign(average)}`, average);

  const product = matchHighProduct(instruction);
  const highProduct = product && (`mulh.${sign(product)}` as const);
  if (product && highProduct && l.g.rules.has(highProduct, l.partTypes(type)[0]))
    return onParts(l, instruction, highProduct, product);

  const difference = matchAbsoluteDifference(instruction);
  if (!difference || !isPacked(difference.a.type) || isMask(difference.a.type)) return undefined;
  const distances = onParts(l, instruction, `abd.${sign(difference)}`, difference);
  return resizeLanes(l.g, distances, type.lanes, elementBits(type), false);
}

interface Field {
  readonly whole: Value;
  readonly index: number;
}

/** Every second or fourth lane, extended to twice or four times its width, is already in the right wide lane. */
function matchExtendedField(value: Value): Field | undefined {
  const narrow = (asOpcode(value, 'zext') ?? asOpcode(value, 'sext'))?.operands[0];
  const shuffle = narrow && asOpcode(narrow, 'shufflevector');
  if (!shuffle || !isPacked(shuffle.type) || isMask(shuffle.type)) return undefined;
  const { indices, operands } = shuffle;
  const stride = elementBits(value.type) / elementBits(shuffle.type);
  const [index] = indices;
  const isField = index >= 0 && index < stride && indices.every((from, lane) => from === lane * stride + index);
  return isField && laneCount(operands[0].type) === stride * indices.length ? { whole: operands[0], index } : undefined;
}

function extendField(l: Lowering, { opcode, type }: Instruction, { whole, index }: Field): Parts {
  const { g } = l;
  const bits = elementBits(whole.type);
  const above = elementBits(type) - bits * (index + 1);
  return l.partTypes(type).map((partType, at) => {
    const part = g.bitcast(l.parts(whole)[at], partType);
    if (opcode === 'sext') return g.shift('ashr', g.shift('shl', part, above), elementBits(type) - bits);
    const moved = g.shift('lshr', part, bits * index);
    return above === 0 ? moved : g.binary('and', moved, (1n << BigInt(bits)) - 1n);
  });
}

/** `llvm.vector.partial.reduce.add` on packed vectors. */
export function lowerPartialSum(l: Lowering, sum: Value, terms: Value): Parts {
  const { g } = l;
  const { lanes } = sum.type as VectorType;
  const total = [...l.parts(sum)];
  const fillsRegisters = lanes % total[0].type.lanes === 0;
  if (fillsRegisters && !matchExtendedField(terms)) {
    const difference = matchAbsoluteDifference(terms);
    if (difference && accumulate(l, total, 'sad', difference)) return total;
    const product = difference ? undefined : matchWideProduct(terms);
    // A plain sum of unsigned lanes is their distance from zero.
    const isPlain = product && !product.signed && uniformInt(product.b)?.bits === 1n;
    if (isPlain && accumulate(l, total, 'sad', { ...product, b: zero(product.a.type) })) return total;
    if (product && accumulate(l, total, 'dot', product)) return total;
  }
  const parts = l.parts(terms);
  const count = (terms.type as VectorType).lanes;
  for (let first = 0; first < count; first += lanes) {
    const slice = shuffleParts(
      l,
      parts,
      [],
      count,
      range(lanes).map((lane) => first + lane),
    );
    slice.forEach((part, index) => {
      total[index] = g.binary('add', total[index], part);
    });
  }
  return total;
}

/** Adds the pair's products or differences to `total`, if the target has an instruction for that. */
function accumulate(l: Lowering, total: Node[], kind: 'sad' | 'dot', pair: Pair): boolean {
  const { g } = l;
  if (!isPacked(pair.a.type) || isMask(pair.a.type)) return false;
  const { lanes } = pair.a.type as VectorType;
  const { type } = total[0];
  const { bits, laneBits: sumBits } = type;
  let inputs = [l.parts(pair.a), l.parts(pair.b)];
  const has = (op: Operation, laneBits: number): boolean => {
    const narrow = vectorOf(bits, laneBits);
    return g.rules.has(op, type, [type, narrow, narrow]);
  };

  const narrowBits = laneBitsOfParts(inputs[0]);
  let op: Operation = `${kind}.${sign(pair)}`;
  if (!has(op, narrowBits)) {
    if (kind === 'sad' && pair.signed && has('sad.u', narrowBits)) {
      // Flipping the sign bits keeps the distance, and makes the order unsigned.
      inputs = inputs.map((parts) => parts.map((part) => g.binary('xor', part, 1n << BigInt(narrowBits - 1))));
      op = 'sad.u';
    } else if (kind === 'dot' && 2 * narrowBits < sumBits && has('dot.s', 2 * narrowBits)) {
      inputs = inputs.map((parts) => resizeLanes(g, parts, lanes, 2 * narrowBits, pair.signed));
      op = 'dot.s';
    } else return false;
  }

  const [a, b] = inputs.map((parts) =>
    l.padded(parts, lanes, 0n).flatMap((part) => {
      const size = part.type.bits;
      if (size === bits) return [part];
      return size < bits ? [g.concat(part, g.constant(part.type, 0))] : [g.half(part, 0), g.half(part, 1)];
    }),
  );
  a.forEach((part, index) => {
    const into = index % total.length;
    total[into] = g.op(op, type, [total[into], part, b[index]]);
  });
  return true;
}
