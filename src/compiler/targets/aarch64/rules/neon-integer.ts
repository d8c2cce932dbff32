/** Integer arithmetic, compares and blends on NEON vectors, where all lanes keep their width. */

import type { Node } from '../../../codegen/generic/node';
import { floatVectors128, intVectors128, narrowVectors, vectors128 } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import { pattern, type Rule, type RuleBody, rule, type Selector } from '../../../codegen/rules';
import { keysOf } from '../../../ir/lists';
import { type IntPredicate, type Predicate, swapPredicate } from '../../../ir/opcodes';
import { intConditions } from '../../arm/conditions';
import { narrowSizes, type Size } from '../../arm/sizes';
import { inverted } from '../../matching';
import { sizeOf, widthOf } from '../registers';
import { unary } from '../rows/integer';
import { addPairsLong } from '../rows/neon-across';
import {
  bitSelect,
  vectorBinary,
  vectorBitwise,
  vectorCompare,
  vectorCompareZero,
  vectorFloatCompare,
  vectorFloatCompareZero,
  vectorShift,
  vectorUnary,
  type ZeroTest,
} from '../rows/neon-arithmetic';
import { accumulate, shiftByImmediate } from '../rows/neon-lanewise';
import { dupGeneral, reverseWithin } from '../rows/neon-permute';
import { eitherOrder, laneSize, negated, sized } from './matching';
import { multiplyByElement } from './neon-intrinsics';

export const saturatingNames = {
  'sadd.sat': 'sqadd',
  'uadd.sat': 'uqadd',
  'ssub.sat': 'sqsub',
  'usub.sat': 'uqsub',
} as const;

const everySize = { add: 'add', sub: 'sub', ...saturatingNames } as const;

const below64 = {
  mul: 'mul',
  smin: 'smin',
  smax: 'smax',
  umin: 'umin',
  umax: 'umax',
  'abd.s': 'sabd',
  'abd.u': 'uabd',
  'avg.floor.s': 'shadd',
  'avg.floor.u': 'uhadd',
  'avg.ceil.s': 'srhadd',
  'avg.ceil.u': 'urhadd',
} as const;

function multiplyAdd(m: Selector, name: 'mla' | 'mls', sum: Node, product: Node): Reg | undefined {
  if (!m.isSole(product, 'mul')) return undefined;
  const [a, b] = product.inputs;
  return multiplyByElement(m, name, a, b, sum) ?? m.emit(accumulate(name, laneSize(m), 128), sum, a, b);
}

function addShifted(m: Selector, sum: Node, shift: Node): Reg | undefined {
  const signed = m.isSole(shift, 'ashr.immediate');
  if (!(signed || m.isSole(shift, 'lshr.immediate')) || shift.immediate === 0) return undefined;
  return m.emit(shiftByImmediate(signed ? 'ssra' : 'usra', laneSize(m), 128), sum, shift.inputs[0], shift.immediate);
}

/** Shifts that meet in the middle have no bit in common, so their `or` is a sum. */
function joinShifts(m: Selector, high: Node, low: Node): Reg | undefined {
  const meet =
    high.op === 'shl.immediate' && low.op === 'lshr.immediate' && high.immediate + low.immediate === laneSize(m);
  return meet ? addShifted(m, high, low) : undefined;
}

function bitwise(name: 'and' | 'orr', complemented: 'bic' | 'orn'): RuleBody {
  return (m, a, b) =>
    eitherOrder(a, b, (x, y) => {
      const source = inverted(y);
      return source && m.emit(vectorBitwise(complemented), x, source);
    }) ?? m.emit(vectorBitwise(name), a, b);
}

const invert = (m: Selector, value: Node | Reg): Reg => m.emit(vectorUnary('mvn', 8), value);

/** There is only a shift left by register, which goes right for a negative amount. */
function shiftRules(op: 'shl' | 'lshr' | 'ashr', byImmediate: 'shl' | 'ushr' | 'sshr'): Rule[] {
  const byRegister = (m: Selector, a: Node, amounts: Node | Reg): Reg =>
    m.emit(vectorBinary(op === 'ashr' ? 'sshl' : 'ushl', laneSize(m)), a, amounts);
  return [
    ...rule(`${op}.immediate`, intVectors128, (m, a) => {
      const amount = m.node.immediate % laneSize(m);
      return amount === 0 ? a : m.emit(vectorShift(byImmediate, laneSize(m)), a, amount);
    }),
    // Only the low byte of each lane counts.
    ...rule(`${op}.uniform`, intVectors128, (m, a, amount) =>
      byRegister(m, a, m.emit(dupGeneral(8), op === 'shl' ? amount : m.emit(unary('neg', 32), amount))),
    ),
    ...rule(op, intVectors128, (m, a, amounts) =>
      byRegister(m, a, op === 'shl' ? amounts : (negated(amounts) ?? m.emit(vectorUnary('neg', laneSize(m)), amounts))),
    ),
  ];
}

const countBits: RuleBody = (m, a) => {
  let counts = m.emit(vectorUnary('cnt', 8), a);
  for (const size of narrowSizes)
    if (size < laneSize(m)) counts = m.emit(addPairsLong(false, false, size, 128), counts);
  return counts;
};

function reverseBits(m: Selector, a: Node): Reg {
  const size = laneSize(m);
  return m.emit(vectorUnary('rbit', 8), size === 8 ? a : m.emit(reverseWithin(size, 8), a));
}

const zeroTests: Partial<Record<Predicate, ZeroTest>> = {
  eq: 'eq',
  sgt: 'gt',
  sge: 'ge',
  slt: 'lt',
  sle: 'le',
  oeq: 'eq',
  ogt: 'gt',
  oge: 'ge',
  olt: 'lt',
  ole: 'le',
};

const nearZeroTests: Readonly<Record<string, ZeroTest | undefined>> = { 'sgt -1': 'ge', 'slt 1': 'le' };

function compareIntegers(m: Selector, predicate: IntPredicate, a: Node, b: Node): Reg {
  const size = sizeOf(a.type);
  if (predicate === 'ne' && b.constant === 0n) {
    return m.emit(vectorCompare('tst', size), ...(m.isSole(a, 'and') ? a.inputs : [a, a]));
  }
  if (predicate === 'ne') return invert(m, compareIntegers(m, 'eq', a, b));
  const withZero = b.constant === 0n ? zeroTests[predicate] : nearZeroTests[`${predicate} ${b.constant}`];
  if (withZero) return m.emit(vectorCompareZero(withZero, size), a);
  const isLess = predicate[1] === 'l';
  const name = intConditions[isLess ? swapPredicate(predicate) : predicate] as 'eq' | 'gt' | 'ge' | 'hi' | 'hs';
  return m.emit(vectorCompare(name, size), isLess ? b : a, isLess ? a : b);
}

const compareFloats: RuleBody = (m, a, b) => {
  const size = widthOf(a.type);
  const name = zeroTests[m.node.predicate] as ZeroTest;
  if (b.constant === 0n) return m.emit(vectorFloatCompareZero(name, size), a);
  if (name === 'lt' || name === 'le') return m.emit(vectorFloatCompare(name === 'lt' ? 'gt' : 'ge', size), b, a);
  return m.emit(vectorFloatCompare(name, size), a, b);
};

/** Only a NaN differs from itself, and two numbers are either in order or out of it. */
const areOrdered: RuleBody = (m, a, b) => {
  const size = widthOf(a.type);
  if (b === a || b.constant === 0n) return m.emit(vectorFloatCompare('eq', size), a, a);
  return m.emit(
    vectorBitwise('orr'),
    m.emit(vectorFloatCompare('ge', size), a, b),
    m.emit(vectorFloatCompare('gt', size), b, a),
  );
};

/** Overwrites an input that dies here, and by choice one that a loop carries, so that no copy is needed. */
function blend(m: Selector, mask: Node, on: Node, off: Node, maskDies = false): Reg {
  const source = inverted(mask);
  if (source) return blend(m, source, off, on);
  if (off.constant === 0n) return m.emit(vectorBitwise('and'), on, mask);
  if (on.constant === 0n) return m.emit(vectorBitwise('bic'), off, mask);
  if (m.isSole(mask, 'icmp') && mask.predicate === 'ne' && mask.inputs[1].constant !== 0n) {
    return m.emit(bitSelect('bsl'), compareIntegers(m, 'eq', mask.inputs[0], mask.inputs[1]), off, on);
  }
  const isCarried = (node: Node): boolean => node.op === 'phi' && node.block === m.node.block;
  const dies = (node: Node): boolean => node.op !== 'constant' && m.isSole(node, node.op);
  const overwritten = [off, on].find(isCarried) ?? (maskDies ? mask : [mask, off, on].find(dies)) ?? mask;
  return m.emit(bitSelect(overwritten === off ? 'bit' : overwritten === on ? 'bif' : 'bsl'), mask, on, off);
}

/** `(mask & on) | (~mask & off)`. */
function selectBits(m: Selector, kept: Node, cleared: Node): Reg | undefined {
  if (!m.isSole(kept, 'and') || !m.isSole(cleared, 'and')) return undefined;
  return eitherOrder(kept.inputs[0], kept.inputs[1], (mask, on) =>
    eitherOrder(cleared.inputs[0], cleared.inputs[1], (inverse, off) =>
      inverted(inverse) === mask
        ? blend(m, mask, on, off, mask.useCount === 2 && mask.block === m.node.block)
        : undefined,
    ),
  );
}

export const neonIntegerRules = (): Rule[] => [
  ...pattern('add', narrowVectors, (m, a, b) =>
    eitherOrder(a, b, (sum, product) => multiplyAdd(m, 'mla', sum, product)),
  ),
  ...pattern('add', intVectors128, (m, a, b) => eitherOrder(a, b, (sum, shift) => addShifted(m, sum, shift))),
  ...pattern('sub', intVectors128, (m, a, b) =>
    a.constant === 0n ? m.emit(vectorUnary('neg', laneSize(m)), b) : undefined,
  ),
  ...pattern('sub', narrowVectors, (m, a, b) => multiplyAdd(m, 'mls', a, b)),
  ...pattern('mul', narrowVectors, (m, a, b) => multiplyByElement(m, 'mul', a, b)),
  ...keysOf(everySize).flatMap((op) => sized(op, intVectors128, (size: Size) => vectorBinary(everySize[op], size))),
  ...keysOf(below64).flatMap((op) => sized(op, narrowVectors, (size: Size) => vectorBinary(below64[op], size))),
  ...sized('abs', intVectors128, (size: Size) => vectorUnary('abs', size)),

  ...rule('and', vectors128, bitwise('and', 'bic')),
  ...pattern('or', intVectors128, (m, a, b) => eitherOrder(a, b, (high, low) => joinShifts(m, high, low))),
  ...pattern('or', intVectors128, (m, a, b) => eitherOrder(a, b, (kept, cleared) => selectBits(m, kept, cleared))),
  ...rule('or', vectors128, bitwise('orr', 'orn')),
  ...rule('xor', vectors128, (m, a, b) => (b.constant === -1n ? invert(m, a) : m.emit(vectorBitwise('eor'), a, b))),
  ...shiftRules('shl', 'shl'),
  ...shiftRules('lshr', 'ushr'),
  ...shiftRules('ashr', 'sshr'),

  ...rule('ctpop', intVectors128, countBits),
  ...sized('ctlz', narrowVectors, (size: Size) => vectorUnary('clz', size)),
  ...rule('cttz', narrowVectors, (m, a) => m.emit(vectorUnary('clz', laneSize(m)), reverseBits(m, a))),
  ...rule('bitreverse', intVectors128, reverseBits),
  ...sized('bswap', ['v8i16', 'v4i32', 'v2i64'], (size: Size) => reverseWithin(size, 8)),

  ...rule('icmp', intVectors128, (m, a, b) => compareIntegers(m, m.node.predicate as IntPredicate, a, b)),
  ...rule('fcmp', floatVectors128, compareFloats, ({ predicate }) => predicate in zeroTests),
  ...rule('fcmp', floatVectors128, areOrdered, ({ predicate }) => predicate === 'ord'),
  ...rule('blend', vectors128, (m, mask, on, off) => blend(m, mask, on, off)),
];
