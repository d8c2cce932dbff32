/** Rules for pointers that are compared or subtracted as integers, as iterators over slices and vectors are. */

import { allocaSize, splitConstantOffset } from '../../analysis/dereferenceable';
import type { Builder } from '../../ir/builder';
import { intConstant, isZero, zero } from '../../ir/constants';
import { gepOffset } from '../../ir/gep';
import { Flag, type IntPredicate, isSignedPredicate } from '../../ir/opcodes';
import { asOpcode, type Value } from '../../ir/values';
import { castSource, type Rule, type RuleSet } from './match';

/** The pointer whose whole address `value` is. */
function addressed(value: Value, b: Builder): Value | undefined {
  const pointer = castSource(value, 'ptrtoint');
  if (pointer?.type.kind !== 'pointer' || pointer.type.addressSpace !== 0) return undefined;
  const { layout } = b.fn.module;
  const isWhole = value.type === layout.indexType() && layout.scalarBits(pointer.type) === layout.indexType().bits;
  return isWhole ? pointer : undefined;
}

const compareAddresses: Rule = ({ predicate, operands: [x, y] }, b) => {
  const left = addressed(x, b);
  if (!left || (predicate !== 'eq' && predicate !== 'ne')) return undefined;
  const right = isZero(y) ? zero(left.type) : addressed(y, b);
  return right && b.icmp(predicate as IntPredicate, left, right);
};

/** `&a[1] < &a[4]`, inside a variable, whose addresses do not wrap. */
const orderOffsets: Rule = ({ predicate, operands }, b) => {
  if (operands[0].type.kind !== 'pointer' || isSignedPredicate(predicate as IntPredicate)) return undefined;
  const { layout } = b.fn.module;
  const [x, y] = operands.map((pointer) => splitConstantOffset(pointer, layout));
  const variable = x.base === y.base ? asOpcode(x.base, 'alloca') : undefined;
  const size = (variable && allocaSize(variable, layout)) ?? -1;
  if (![x, y].every(({ offset }) => offset >= 0n && offset <= size)) return undefined;
  return b.icmp(predicate as IntPredicate, intConstant(layout.indexType(), x.offset), y.offset);
};

/** `&p[i] - p`, in bytes. */
const offsetFromBase: Rule = ({ operands: [x, y], type }, b) => {
  const [end, start] = [addressed(x, b), addressed(y, b)];
  const gep = end && asOpcode(end, 'getelementptr');
  if (!gep || gep.operands[0] !== start) return undefined;
  const { offset, terms } = gepOffset(gep, b.fn.module.layout);
  if (terms.length === 0) return b.add(zero(type), offset);
  const [{ index, stride, scalable }] = terms;
  if (terms.length > 1 || scalable || index.type !== type) return undefined;
  const flags = (gep.flags & Flag.nuw) | (gep.has(Flag.inbounds | Flag.nusw) ? Flag.nsw : 0);
  return b.add(b.mul(index, stride, flags), offset);
};

/** `begin() == end()`, where one is a known distance from the other. */
const compareOffsets: Rule = ({ predicate, operands: [x, y] }, b) => {
  if (x.type.kind !== 'pointer' || x.type.addressSpace !== 0 || (predicate !== 'eq' && predicate !== 'ne'))
    return undefined;
  const { layout } = b.fn.module;
  const index = layout.indexType();
  const [left, right] = [x, y].map((pointer) => splitConstantOffset(pointer, layout));
  if (left.base === right.base) return b.icmp(predicate, intConstant(index, left.offset), right.offset);
  const gep = [x, y]
    .map((end) => asOpcode(end, 'getelementptr'))
    .find((end) => end?.operands[0] === (end === x ? y : x));
  if (!gep?.has(Flag.inbounds | Flag.nusw | Flag.nuw)) return undefined;
  const { offset, terms } = gepOffset(gep, layout);
  const [term] = terms;
  const isCount = offset === 0n && terms.length === 1 && term.stride !== 0n && term.index.type === index;
  return isCount ? b.icmp(predicate, term.index, 0) : undefined;
};

export const pointerRules: RuleSet = { icmp: [compareAddresses, compareOffsets, orderOffsets], sub: [offsetFromBase] };
