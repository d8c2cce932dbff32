/** Turns a boolean into flags and a condition, fusing the compares that made it. */

import type { Node } from '../../../codegen/generic/node';
import { mt } from '../../../codegen/machine-types';
import type { Selector } from '../../../codegen/rules';
import { type FloatPredicate, type IntPredicate, swapPredicate } from '../../../ir/opcodes';
import {
  type Condition,
  codeOf,
  flagsSatisfying,
  floatConditions,
  intConditions,
  opposite,
  Z,
} from '../../arm/conditions';
import { isArithmeticImmediate, isBetween, isLogicalImmediate } from '../../arm/encodings';
import { widthOf } from '../registers';
import { fccmp, fcmp } from '../rows/float';
import { ccmp, compare, compareModified } from '../rows/integer';
import { extendedOperand, negated, shiftedOperand } from './matching';
import { testPredicate } from './sve-predicates';

/** The longest run of `ccmp`. */
const MAX_CHAIN = 6;

/** Comparing again is as cheap as testing the boolean, while the compare's inputs are near. */
const isNear = (m: Selector, node: Node): boolean => node.block === m.node.block;

export const isCompare = (m: Selector, node: Node): boolean =>
  (node.op === 'icmp' || node.op === 'fcmp') && node.type === mt.i32 && isNear(m, node);

/** `x < c` is `x <= c - 1`, and so on. One of the two constants may encode. */
const nudges: Partial<Record<IntPredicate, readonly [IntPredicate, bigint]>> = {
  slt: ['sle', -1n],
  sle: ['slt', 1n],
  sgt: ['sge', 1n],
  sge: ['sgt', -1n],
  ult: ['ule', -1n],
  ule: ['ult', 1n],
  ugt: ['uge', 1n],
  uge: ['ugt', -1n],
};

const comparesAtOnce = (constant: bigint): boolean => isArithmeticImmediate(constant < 0n ? -constant : constant);

function compareWithConstant(m: Selector, predicate: IntPredicate, a: Node, constant: bigint): Condition | undefined {
  const width = widthOf(a.type);
  if (constant === 0n && (predicate === 'eq' || predicate === 'ne') && m.isSole(a, 'and')) {
    const [value, mask] = a.inputs;
    const bits = mask.constant !== undefined && isLogicalImmediate(mask.constant, width) ? mask.constant : undefined;
    m.emit(compare('tst', width, bits !== undefined), value, bits ?? mask);
    return predicate;
  }
  if (comparesAtOnce(constant)) {
    m.emit(compare(constant < 0n ? 'cmn' : 'cmp', width, true), a, constant < 0n ? -constant : constant);
    return intConditions[predicate];
  }
  // Both constants are then far from where either ordering wraps.
  const nudge = nudges[predicate];
  return nudge && comparesAtOnce(constant + nudge[1])
    ? compareWithConstant(m, nudge[0], a, constant + nudge[1])
    : undefined;
}

function compareWithModified(m: Selector, predicate: IntPredicate, a: Node, b: Node): Condition | undefined {
  const width = widthOf(a.type);
  const extended = extendedOperand(m, b);
  const modified = extended ?? shiftedOperand(m, b);
  const negation = predicate === 'eq' || predicate === 'ne' ? negated(b) : undefined;
  if (modified) m.emit(compareModified(extended ? 'extend' : 'shift', width), a, ...modified);
  else if (negation) m.emit(compare('cmn', width, false), a, negation);
  else return undefined;
  return intConditions[predicate];
}

function compareIntegers(m: Selector, predicate: IntPredicate, a: Node, b: Node): Condition {
  const fused =
    b.constant === undefined
      ? (compareWithModified(m, predicate, a, b) ?? compareWithModified(m, swapPredicate(predicate), b, a))
      : compareWithConstant(m, predicate, a, b.constant);
  if (fused) return fused;
  m.emit(compare('cmp', widthOf(a.type), false), a, b);
  return intConditions[predicate];
}

function compareFloats(m: Selector, predicate: FloatPredicate, a: Node, b: Node): Condition {
  const width = widthOf(a.type);
  const condition = floatConditions[predicate];
  if (condition && b.constant === 0n) m.emit(fcmp(width, true), a);
  else m.emit(fcmp(width, false), a, b);
  if (condition) return condition;
  // Comparing again, only if ordered, makes unordered look like equal.
  m.emit(fccmp(width), a, b, Z, codeOf('vc'));
  return predicate === 'ueq' ? 'eq' : 'ne';
}

/** For an `icmp` or `fcmp`. */
export function emitCompare(m: Selector, { op, predicate, inputs: [a, b] }: Node): Condition {
  return op === 'icmp'
    ? compareIntegers(m, predicate as IntPredicate, a, b)
    : compareFloats(m, predicate as FloatPredicate, a, b);
}

function chainedCondition(m: Selector, node: Node): Condition | undefined {
  if (!isCompare(m, node) || node.useCount > 1) return undefined;
  return node.op === 'icmp'
    ? intConditions[node.predicate as IntPredicate]
    : floatConditions[node.predicate as FloatPredicate];
}

/** The inputs of an `and` or `or` of compares, ordered so that the second can be a `ccmp`. */
export function chainInputs(m: Selector, node: Node, depth = 0): readonly [Node, Node] | undefined {
  if ((node.op !== 'and' && node.op !== 'or') || depth >= MAX_CHAIN) return undefined;
  const [a, b] = node.inputs;
  const canLead = (first: Node): boolean =>
    isCompare(m, first) || (m.isSole(first, first.op) && chainInputs(m, first, depth + 1) !== undefined);
  const fitsCcmp = (last: Node): boolean => isBetween(last.inputs[1].constant ?? 0n, 0, 31);
  const orders = [[a, b] as const, [b, a] as const].filter(
    ([first, last]) => chainedCondition(m, last) && canLead(first),
  );
  return orders.find(([, last]) => fitsCcmp(last)) ?? orders[0];
}

export function emitChain(m: Selector, node: Node, [first, last]: readonly [Node, Node]): Condition {
  const earlier = emitFlags(m, first);
  const condition = chainedCondition(m, last) as Condition;
  const otherwise = flagsSatisfying(node.op === 'and' ? opposite(condition) : condition);
  const when = codeOf(node.op === 'and' ? earlier : opposite(earlier));
  const [a, b] = last.inputs;
  const width = widthOf(a.type);
  if (last.op === 'fcmp') m.emit(fccmp(width), a, b, otherwise, when);
  else if (isBetween(b.constant, 0, 31)) m.emit(ccmp(width, true), a, b.constant, otherwise, when);
  else m.emit(ccmp(width, false), a, b, otherwise, when);
  return condition;
}

/** The boolean under any negations, and whether they leave it as it is. */
export function withoutNegations(boolean: Node): readonly [Node, boolean] {
  let node = boolean;
  let sense = true;
  while (node.op === 'xor' && node.inputs[1].constant === 1n) {
    node = node.inputs[0];
    sense = !sense;
  }
  return [node, sense];
}

/** Sets the flags from what made the boolean. Emits nothing if it is only a value in a register. */
export function fuseFlags(m: Selector, node: Node): Condition | undefined {
  if (isCompare(m, node)) return emitCompare(m, node);
  const chain = m.isSole(node, node.op) ? chainInputs(m, node) : undefined;
  if (chain) return emitChain(m, node, chain);
  return isNear(m, node) ? testPredicate(m, node) : undefined;
}

/** Gives the condition under which `boolean` is true. */
export function emitFlags(m: Selector, boolean: Node): Condition {
  const [node, sense] = withoutNegations(boolean);
  const condition = fuseFlags(m, node) ?? (compareWithConstant(m, 'ne', node, 0n) as Condition);
  return sense ? condition : opposite(condition);
}
