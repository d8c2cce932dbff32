/** Arithmetic on integers that are lists of whole words, called limbs,, from the low end. */

import type { IntPredicate } from '../../ir/opcodes';
import type { Node } from '../generic/node';
import { mt } from '../machine-types';
import type { GenericBuilder } from './builder';
import { extend } from './widths';

export type Limbs = readonly Node[];

const carryOut = (g: GenericBuilder, a: Node, b: Node): Node => extend(g, g.compare('ult', a, b), 32, false, g.word);

export function addLimbs(g: GenericBuilder, op: 'add' | 'sub', a: Limbs, b: Limbs): Limbs {
  let carry = g.constant(g.word, 0);
  return a.map((limb, index) => {
    const partial = g.binary(op, limb, b[index]);
    const result = g.binary(op, partial, carry);
    carry =
      op === 'add'
        ? g.binary('or', carryOut(g, partial, b[index]), carryOut(g, result, carry))
        : g.binary('or', carryOut(g, limb, b[index]), carryOut(g, partial, carry));
    return result;
  });
}

export function multiplyLimbs(g: GenericBuilder, a: Limbs, b: Limbs): Limbs {
  const zero = g.constant(g.word, 0);
  if (a.length === 2 && isSignOf(a[1], a[0]) && isSignOf(b[1], b[0])) {
    return [g.binary('mul', a[0], b[0]), g.binary('mulh.s', a[0], b[0])];
  }
  let product: Limbs = a.map(() => zero);
  b.forEach((factor, shift) => {
    if (factor.constant === 0n) return;
    const low = a.map((_, index) => (index < shift ? zero : g.binary('mul', a[index - shift], factor)));
    const high = a.map((_, index) => (index <= shift ? zero : g.binary('mulh.u', a[index - shift - 1], factor)));
    product = addLimbs(g, 'add', addLimbs(g, 'add', low, product), high);
  });
  return product;
}

function isSignOf(high: Node, low: Node): boolean {
  return high.op === 'ashr' && high.inputs[0] === low && high.inputs[1].constant === BigInt(low.type.bits - 1);
}

export function shiftLimbs(g: GenericBuilder, op: 'shl' | 'lshr' | 'ashr', a: Limbs, amount: Node): Limbs {
  const { bits } = g.word;
  const fill = op === 'ashr' ? g.shift('ashr', a[a.length - 1], bits - 1) : g.constant(g.word, 0);
  const direction = op === 'shl' ? -1 : 1;
  let moved = a;
  for (let step = 1; step < a.length; step *= 2) {
    const bit = g.binary('and', amount, step * bits);
    const isSet = bit.constant === undefined ? g.compare('ne', bit, 0) : g.constant(mt.i32, bit.constant);
    const before = moved;
    moved = before.map((limb, index) => g.pick(isSet, before[index + direction * step] ?? fill, limb));
  }
  const count = g.binary('and', amount, bits - 1);
  const [along, against] = op === 'shl' ? (['shl', 'lshr'] as const) : (['lshr', 'shl'] as const);
  return moved.map((limb, index) => {
    const neighbour = moved[index + direction];
    if (!neighbour) return g.shift(op, limb, count);
    if (count.constant === 0n) return limb;
    // In two steps, since a shift by the whole width is not defined.
    const carried =
      count.constant === undefined
        ? g.shift(against, g.shift(against, neighbour, 1), g.binary('xor', count, bits - 1))
        : g.shift(against, neighbour, BigInt(bits) - count.constant);
    return g.binary('or', g.shift(along, limb, count), carried);
  });
}

export function compareLimbs(g: GenericBuilder, predicate: IntPredicate, a: Limbs, b: Limbs): Node {
  if (predicate === 'eq' || predicate === 'ne') {
    const differences = a.map((limb, index) => g.binary('xor', limb, b[index]));
    return g.compare(
      predicate,
      differences.reduce((all, limb) => g.binary('or', all, limb)),
      0,
    );
  }
  const unsigned = `u${predicate.slice(1)}` as IntPredicate;
  let result = g.compare(unsigned, a[0], b[0]);
  for (let index = 1; index < a.length; index++) {
    const here = g.compare(index === a.length - 1 ? predicate : unsigned, a[index], b[index]);
    result = g.pick(g.compare('eq', a[index], b[index]), result, here);
  }
  return result;
}

/** Leading zeros if `limbs` start at the low end, and trailing zeros if they start at the high end. */
export function countZeros(g: GenericBuilder, op: 'ctlz' | 'cttz', limbs: Limbs): Node {
  return limbs
    .slice(1)
    .reduce(
      (further, limb) => g.pick(g.compare('eq', limb, 0), g.binary('add', further, g.word.bits), g.unary(op, limb)),
      g.unary(op, limbs[0]),
    );
}
