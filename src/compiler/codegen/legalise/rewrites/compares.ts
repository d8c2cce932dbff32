/** Vector compares from the few predicates that a target has, and selects from logic. */
import {
  type FloatPredicate,
  type IntPredicate,
  invertFloatPredicate,
  invertIntPredicate,
  type Predicate,
  swapPredicate,
} from '../../../ir/opcodes';
import type { Node } from '../../generic/node';
import type { GenericBuilder } from '../builder';
import { onBits } from './floats';
import type { Rewrites } from './rewrite';

function eitherWay(g: GenericBuilder, { op, type, inputs: [a, b] }: Node, predicate: Predicate): Node | undefined {
  return (
    g.native(op, type, [a, b], { predicate }) ?? g.native(op, type, [b, a], { predicate: swapPredicate(predicate) })
  );
}

export const compareRewrites: Rewrites = {
  icmp: (g, node, a, b) => {
    const predicate = node.predicate as IntPredicate;
    const mirrored = eitherWay(g, node, predicate);
    if (mirrored) return mirrored;
    if (predicate === 'ule' || predicate === 'uge') {
      const bound = g.native(predicate === 'ule' ? 'umin' : 'umax', a.type, [a, b]);
      if (bound) return g.compare('eq', bound, a);
    }
    // Against a constant, a strict order is an inclusive one, which saves inverting the mask.
    const limit = b.constant === undefined ? 0n : BigInt.asUintN(a.type.laneBits, b.constant);
    const step = predicate === 'ult' ? -1n : predicate === 'ugt' && b.constant !== -1n ? 1n : 0n;
    if (limit > 0n && step !== 0n) {
      const inclusive = step < 0n ? 'ule' : 'uge';
      const direct = g.native('icmp', node.type, [a, g.constant(b.type, limit + step)], { predicate: inclusive });
      if (direct) return direct;
    }
    const inverse = eitherWay(g, node, invertIntPredicate(predicate));
    if (inverse) return g.not(inverse);
    if (predicate[0] !== 'u') return undefined;
    const sign = 1n << BigInt(a.type.laneBits - 1);
    return g.compare(`s${predicate.slice(1)}` as IntPredicate, g.binary('xor', a, sign), g.binary('xor', b, sign));
  },

  fcmp: (g, node, a, b) => {
    const predicate = node.predicate as FloatPredicate;
    const mirrored = eitherWay(g, node, predicate);
    if (mirrored || !a.type.isVector) return mirrored;
    if (predicate === 'one') return g.binary('or', g.compare('ogt', a, b), g.compare('olt', a, b));
    const unordered = predicate === 'ord' || predicate === 'ueq' ? eitherWay(g, node, 'uno') : undefined;
    if (unordered) return predicate === 'ord' ? g.not(unordered) : g.binary('or', g.compare('oeq', a, b), unordered);
    if (predicate === 'ord') return g.binary('and', g.compare('oeq', a, a), g.compare('oeq', b, b));
    return predicate[0] === 'u' ? g.not(g.compare(invertFloatPredicate(predicate), a, b)) : undefined;
  },

  select: (g, { type }, condition, a, b) => {
    if (type.isVector) {
      const maskType = g.maskType(type);
      const mask = g.op('splat', maskType.isPredicate ? maskType : maskType.viewedAs(32), [g.negate(condition)]);
      return g.pick(g.bitcast(mask, maskType), a, b);
    }
    return type.isFloat ? onBits(g, [a, b], (x, y) => g.pick(condition, x, y)) : undefined;
  },

  blend: (g, { type }, mask, ifOn, ifOff) => {
    if (mask.type !== type.asInt) return undefined;
    const [on, off] = [ifOn, ifOff].map((input) => g.bitcast(input, mask.type));
    return g.bitcast(g.binary('xor', off, g.binary('and', g.binary('xor', on, off), mask)), type);
  },
};
