/** `llvm.vector.partial.reduce.add`, which adds many terms into fewer lanes in any arrangement. */
import { matchAbsoluteDifference, matchMixedProduct, matchWideProduct, type Pair } from '../../analysis/idioms';
import { isZero, uniformInt, zero } from '../../ir/constants';
import { range } from '../../ir/lists';
import type { VectorType } from '../../ir/types';
import { asOpcode, type Instruction, type Value } from '../../ir/values';
import type { Node } from '../generic/node';
import type { Operation } from '../generic/operations';
import type { MachineType } from '../machine-types';
import { isMask, isPacked, type Parts } from './forms';
import { matchExtendedField } from './idioms';
import { intOperation } from './integers';
import type { Lowering } from './lowering';
import { blend } from './masks';
import { refit, resizeLanes } from './resize';
import { shuffleParts } from './shuffles';

export function lowerPartialSum({ args: [sum, terms] }: Instruction, l: Lowering): Parts {
  const { g } = l;
  const type = sum.type as VectorType;
  const { lanes } = type;
  const count = (terms.type as VectorType).lanes;
  if (!isPacked(type) || isMask(type)) {
    const total = l.lanes(type, l.parts(sum));
    l.lanes(terms.type as VectorType, l.parts(terms)).forEach((term, lane) => {
      total[lane % lanes] = intOperation(g, 'add', l.bitsOf(type), total[lane % lanes], term);
    });
    return l.fromLanes(type, total);
  }

  const total = [...l.parts(sum)];
  const fillsRegisters = lanes % total[0].type.lanes === 0;
  if (fillsRegisters && !matchExtendedField(terms) && addNarrowTerms(l, total, terms)) return total;
  const slice = (index: number): Parts => {
    const wanted = range(lanes).map((lane) => index * lanes + lane);
    return shuffleParts(l, l.parts(terms), [], count, wanted);
  };
  const addends = fillsRegisters
    ? resizeLanes(g, l.parts(terms), count, total[0].type)
    : range(count / lanes).flatMap(slice);
  addends.forEach((part, index) => {
    total[index % total.length] = g.binary('add', total[index % total.length], part);
  });
  return total;
}

/** Adds the terms to `total` as products or differences of narrow lanes, if the target has an instruction for that. */
function addNarrowTerms(l: Lowering, total: Node[], allTerms: Value): boolean {
  const select = asOpcode(allTerms, 'select');
  const isMasked = select && isZero(select.operands[2]) && isMask(select.operands[0].type);
  const [mask, terms] = isMasked ? select.operands : [undefined, allTerms];
  const difference = matchAbsoluteDifference(terms);
  if (difference) return accumulate(l, total, 'sad', difference, mask);
  const mixed = matchMixedProduct(terms);
  if (mixed) return accumulate(l, total, 'mixed', mixed, mask);
  const product = matchWideProduct(terms);
  if (!product) return false;
  // A plain sum of unsigned lanes is their distance from zero.
  const isPlain = !product.signed && uniformInt(product.b)?.bits === 1n;
  if (isPlain && accumulate(l, total, 'sad', { ...product, b: zero(product.a.type) }, mask)) return true;
  return accumulate(l, total, 'dot', product, mask);
}

function accumulate(
  l: Lowering,
  total: Node[],
  kind: 'sad' | 'dot' | 'mixed',
  pair: Pair,
  mask: Value | undefined,
): boolean {
  const { g } = l;
  const narrow = pair.a.type as VectorType;
  const bits = l.bitsOf(narrow);
  if (!isPacked(narrow) || isMask(narrow) || l.partTypes(narrow)[0].laneBits !== bits) return false;
  const { type } = total[0];
  const has = (op: Operation, sums: MachineType, laneBits: number): boolean =>
    g.rules.has(op, sums, [sums, sums.viewedAs(laneBits), sums.viewedAs(laneBits)]);

  let op: Operation = kind === 'mixed' ? 'dot.mixed' : `${kind}.${pair.signed ? 's' : 'u'}`;
  let sums = type;
  let prepare = (parts: Parts, _signed: boolean): Parts => parts;
  if (has(op, type, bits)) {
    // The instruction takes them as they are.
  } else if (kind === 'sad' && has('sad.u', type, bits)) {
    // Flipping the sign bits keeps the distance, and makes the order unsigned.
    prepare = (parts) => parts.map((part) => g.binary('xor', part, 1n << BigInt(bits - 1)));
    op = 'sad.u';
  } else if (type.laneBits >= 8 * bits && has(op, type.viewedAs(type.laneBits / 2), bits)) {
    // One register's products cannot wrap in lanes four times their factors' width.
    sums = type.viewedAs(type.laneBits / 2);
  } else if (kind !== 'sad' && 2 * bits < type.laneBits && has('dot.s', type, 2 * bits)) {
    prepare = (parts, signed) => resizeLanes(g, parts, narrow.lanes, l.vectorPart(narrow, 2 * bits), signed);
    op = 'dot.s';
  } else return false;

  const right = l.parts(pair.b);
  const masks = mask && l.maskFor(mask, right[0].type);
  const left = l
    .parts(pair.a)
    .map((part, at) =>
      masks ? blend(g, masks[at], part, kind === 'sad' ? right[at] : g.constant(part.type, 0)) : part,
    );
  const [a, b] = [prepare(left, pair.signed), prepare(right, pair.signed && kind !== 'mixed')].map((parts) =>
    refit(g, l.padded(parts, narrow.lanes, 0n), type.bits),
  );
  a.forEach((part, index) => {
    const into = index % total.length;
    const added = g.op(op, sums, [sums === type ? total[into] : g.constant(sums, 0), part, b[index]]);
    total[into] =
      sums === type
        ? added
        : resizeLanes(g, [added], sums.lanes, type, true).reduce(
            (sum, half) => g.binary('add', sum, half),
            total[into],
          );
  });
  return true;
}
