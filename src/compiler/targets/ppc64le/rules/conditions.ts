/** Scalar compares, fused with the branches and selects that read them. */
import type { Node } from '../../../codegen/generic/node';
import { floatTypes, intTypes, intVectors128, mt, vectors128 } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import { pattern, type Rule, rule, type Selector } from '../../../codegen/rules';
import { floatPredicateOutcomes } from '../../../ir/arithmetic';
import { Flag, type FloatPredicate } from '../../../ir/opcodes';
import {
  andiDot,
  Bit,
  bitOfOutcome,
  cmpd,
  cmpld,
  cmplw,
  cmpw,
  cror,
  fcmpu,
  readers,
  readVectorField,
} from '../rows/conditions';
import { b as jump } from '../rows/control';
import { fitsSigned16 } from '../rows/define';
import { cntlzd, cntlzw, li, srdi, srwi, xor, xori } from '../rows/integer';
import { type Condition, vectorCondition, vectorTests } from './vector-tests';

const relations: Readonly<Record<string, Omit<Condition, 'test'>>> = {
  eq: { bit: Bit.equal, isSet: true },
  ne: { bit: Bit.equal, isSet: false },
  lt: { bit: Bit.less, isSet: true },
  ge: { bit: Bit.less, isSet: false },
  gt: { bit: Bit.greater, isSet: true },
  le: { bit: Bit.greater, isSet: false },
};

const fitsUnsigned16 = (value: bigint | undefined): value is bigint =>
  value !== undefined && value >= 0n && value <= 0xffffn;

function integerCondition(m: Selector, { predicate, inputs: [a, b] }: Node): Condition {
  const { bit, isSet } = relations[predicate.slice(-2)];
  const isEquality = bit === Bit.equal;
  const { constant } = b;
  const mask = isEquality && constant === 0n && m.isSole(a, 'and') ? a.inputs[1].constant : undefined;
  if (fitsUnsigned16(mask)) return { bit, isSet, test: () => m.emit(andiDot, a.inputs[0], mask) };

  const isSigned = isEquality ? constant === undefined || fitsSigned16(constant) : predicate[0] === 's';
  const rows = a.type === mt.i64 ? (isSigned ? cmpd : cmpld) : isSigned ? cmpw : cmplw;
  const isImmediate = constant !== undefined && (isSigned ? fitsSigned16(constant) : fitsUnsigned16(constant));
  return {
    bit,
    isSet,
    test: () => (isImmediate ? m.emit(rows.immediate, a, constant) : m.emit(rows.registers, a, b)),
  };
}

/** A compare sets one of four bits. A predicate that holds for two of them needs them joined. */
function floatCondition(m: Selector, { predicate, flags, inputs: [a, b] }: Node): Condition {
  const outcomes = floatPredicateOutcomes[predicate as FloatPredicate];
  const bitsOf = (holds: boolean): number[] =>
    Object.entries(bitOfOutcome)
      .filter(([outcome]) => ((outcomes & Number(outcome)) !== 0) === holds)
      .map(([, bit]) => bit);
  const isPossible = (bit: number): boolean => bit !== Bit.unordered || (flags & Flag.nnan) === 0;
  const [holding, failing] = [true, false].map((holds) => {
    const possible = bitsOf(holds).filter(isPossible);
    return possible.length > 0 ? possible : bitsOf(holds);
  });
  const isSet = holding.length <= failing.length;
  const [first, second] = isSet ? holding : failing;
  const isDirect = second === undefined && first !== Bit.unordered;
  return {
    bit: isDirect ? first : Bit.equal,
    isSet,
    test: () => {
      m.emit(fcmpu, a, b);
      if (!isDirect) m.emit(cror, first, second ?? first);
    },
  };
}

function conditionOf(m: Selector, node: Node): Condition {
  // A compare in another block may have been hoisted, and repeating it would keep its operands alive.
  if (node.block === m.node.block) {
    const ofVectors = vectorCondition(m, node);
    if (ofVectors) return ofVectors;
    if (node.op === 'icmp') return integerCondition(m, node);
    if (node.op === 'fcmp') return floatCondition(m, node);
    const [first, second] = node.inputs;
    if (m.isSole(node, 'and') && second.constant === 1n)
      return { ...relations.ne, test: () => m.emit(andiDot, first, 1) };
    if (node.op === 'xor' && second.constant === 1n && /^([if]cmp|mask\.a(ny|ll))$/.test(first.op)) {
      const inverse = conditionOf(m, first);
      return { ...inverse, isSet: !inverse.isSet };
    }
  }
  return { ...relations.ne, test: () => m.emit(cmpw.immediate, node, 0) };
}

function select(m: Selector, boolean: Node, ifTrue: Node, ifFalse: Node): Reg {
  const { bit, isSet, test } = conditionOf(m, boolean);
  const [ifSet, ifClear] = isSet ? [ifTrue, ifFalse] : [ifFalse, ifTrue];
  const { isVector, isFloat } = m.node.type;
  const rows = readers[bit];
  test();
  if (isVector || isFloat) return m.emit(isVector ? rows.selectVector : rows.selectFloat, ifSet, ifClear);
  return ifSet.constant === 0n ? m.emit(rows.zeroIfSet, ifClear) : m.emit(rows.select, ifSet, ifClear);
}

function materialise(m: Selector): Reg {
  const { bit, isSet, test } = conditionOf(m, m.node);
  if (bit >= Bit.allLanes) {
    test();
    const found = m.emit(readVectorField, bit + 1, 31);
    return isSet ? found : m.emit(xori, found, 1);
  }
  const one = m.emit(li, 1);
  const zero = isSet ? m.emit(li, 0) : undefined;
  test();
  return zero === undefined ? m.emit(readers[bit].zeroIfSet, one) : m.emit(readers[bit].select, one, zero);
}

/** Signs and equality can be had without the condition register: only zero has as many leading zeros as bits. */
function compareByArithmetic(m: Selector, a: Node, b: Node): Reg | undefined {
  const { predicate } = m.node;
  const isWide = a.type === mt.i64;
  if (predicate === 'slt' && b.constant === 0n) return isWide ? m.emit(srdi, a, 63) : m.emit(srwi, a, 31);
  if (predicate !== 'eq' && (predicate !== 'ne' || b.constant !== 0n)) return undefined;
  const difference =
    b.constant === 0n ? a : fitsUnsigned16(b.constant) ? m.emit(xori, a, b.constant) : m.emit(xor, a, b);
  const isZero = m.emit(srwi, m.emit(isWide ? cntlzd : cntlzw, difference), isWide ? 6 : 5);
  return predicate === 'eq' ? isZero : m.emit(xori, isZero, 1);
}

export const conditionRules = (isPower9: boolean): Rule[] =>
  [
    pattern('icmp', intTypes, compareByArithmetic),
    rule('icmp', intTypes, materialise),
    rule('fcmp', floatTypes, materialise),
    rule('mask.any', intVectors128, materialise),
    rule('mask.all', intVectors128, materialise),
    ...vectorTests(isPower9).map((op) => rule(op, 'i32', materialise)),
    rule('select', [...intTypes, ...floatTypes, ...vectors128], select),
    rule('branch', 'void', (m, boolean) => {
      const { bit, isSet, test } = conditionOf(m, boolean);
      const [ifTrue, ifFalse] = m.node.targets;
      test();
      m.emit(isSet ? readers[bit].branchIfSet : readers[bit].branchIfClear, ifTrue);
      return m.emit(jump, ifFalse);
    }),
  ].flat();
