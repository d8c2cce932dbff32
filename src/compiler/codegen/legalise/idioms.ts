/** Idioms that reach one instruction, found in the IR before its vectors are split. */

import {
  idiomOrigin,
  matchAbsoluteDifference,
  matchAverage,
  matchFractionProduct,
  matchHighProduct,
  matchSaturation,
  type Pair,
} from '../../analysis/idioms';
import { elementBits, laneCount, type VectorType } from '../../ir/types';
import { asOpcode, type Instruction, type Value } from '../../ir/values';
import type { Operation } from '../generic/operations';
import { isMask, isPacked, isPlainVector, type Parts } from './forms';
import type { Lowering } from './lowering';
import { inPairs, refit, resizeLanes } from './resize';
import { extend } from './widths';

const sign = ({ signed }: Pair): 's' | 'u' => (signed ? 's' : 'u');

function onParts(l: Lowering, root: Instruction, op: Operation, pair: Pair): Parts {
  l.g.origin = idiomOrigin(root, pair);
  const [left, right] = [pair.a, pair.b].map((value) =>
    l.parts(value).map((part) => extend(l.g, part, elementBits(value.type), pair.signed)),
  );
  return left.map((part, index) => l.g.binary(op, part, right[index]));
}

/** For an instruction on packed vectors. */
export function lowerIdiom(instruction: Instruction, l: Lowering): Parts | undefined {
  const type = instruction.type as VectorType;
  if (type.element.kind !== 'int' || elementBits(type) === 1) return undefined;
  const field = matchExtendedField(instruction);
  if (field) return extendField(l, instruction, field);
  const [part] = l.partTypes(type);
  const isPromoted = part.laneBits > elementBits(type);
  const average = isPromoted ? undefined : matchAverage(instruction);
  if (average) return onParts(l, instruction, `avg.${average.rounding}.${sign(average)}`, average);

  const packed = isPromoted ? undefined : lowerSaturation(instruction, l);
  if (packed) return packed;

  const product = isPromoted ? undefined : matchHighProduct(instruction);
  const highProduct = product && (`mulh.${sign(product)}` as const);
  if (product && highProduct && l.g.rules.has(highProduct, part)) return onParts(l, instruction, highProduct, product);

  const fractions = !isPromoted && l.g.rules.knows('mul.fraction', part) && matchFractionProduct(instruction);
  if (fractions) return onParts(l, instruction, 'mul.fraction', fractions);

  const difference = matchAbsoluteDifference(instruction);
  if (!difference || !isPacked(difference.a.type) || isMask(difference.a.type)) return undefined;
  const distances = onParts(l, instruction, `abd.${sign(difference)}`, difference);
  return resizeLanes(l.g, distances, type.lanes, part, false);
}

/** Halves the lanes as often as it takes. A signed source stays signed until the last time. */
function lowerSaturation(trunc: Instruction, l: Lowering): Parts | undefined {
  const { g } = l;
  const saturation = matchSaturation(trunc);
  if (!saturation || !isPlainVector(saturation.source.type)) return undefined;
  const { source, signs } = saturation;
  const [goal] = l.partTypes(trunc.type);
  const opFor = (bits: number): Operation => `narrow.sat.${signs === 'su' && bits > goal.laneBits ? 'ss' : signs}`;
  let parts = l.parts(source);
  for (let bits = goal.laneBits; bits < parts[0].type.laneBits; bits *= 2)
    if (!g.rules.knows(opFor(bits), goal.viewedAs(bits))) return undefined;
  g.origin = idiomOrigin(trunc, { a: source, b: undefined });
  parts = refit(g, parts, goal.bits);
  while (parts[0].type !== goal)
    parts = inPairs(parts, (low, high = g.undefined(low.type)) => {
      const bits = low.type.laneBits / 2;
      return g.op(opFor(bits), goal.viewedAs(bits), [low, high]);
    });
  return parts.slice(0, l.partTypes(trunc.type).length);
}

interface Field {
  readonly whole: Value;
  readonly index: number;
}

/** Every second or fourth lane, extended to twice or four times its width, is already in the right wide lane. */
export function matchExtendedField(value: Value): Field | undefined {
  const narrow = (asOpcode(value, 'zext') ?? asOpcode(value, 'sext'))?.operands[0];
  const shuffle = narrow && asOpcode(narrow, 'shufflevector');
  if (!shuffle || !isPlainVector(shuffle.type)) return undefined;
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
