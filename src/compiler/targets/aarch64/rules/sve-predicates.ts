/** Making, combining and testing predicates. The bits between a predicate's lanes may hold anything. */

import type { Node } from '../../../codegen/generic/node';
import type { Operation } from '../../../codegen/generic/operations';
import { predicateTypes, scalableVectors } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import { type Rule, type RuleBody, rule, type Selector } from '../../../codegen/rules';
import { keysOf } from '../../../ir/lists';
import { type IntPredicate, invertIntPredicate, type Predicate, swapPredicate } from '../../../ir/opcodes';
import { type Condition, codeOf, intConditions } from '../../arm/conditions';
import { isBetween } from '../../arm/encodings';
import type { Size } from '../../arm/sizes';
import { inverted } from '../../matching';
import { sizeOf, widthOf } from '../registers';
import { conditionalSet } from '../rows/integer';
import {
  brk,
  cntp,
  type IntTestName,
  isUnsignedTest,
  pfalse,
  predicateInterleave,
  predicateLogic,
  predicateNot,
  predicateReverse,
  predicateSelect,
  predicateUnpack,
  ptest,
  ptrue,
  sveCompare,
  sveFloatCompare,
  whileBelow,
} from '../rows/sve-predicate';
import { eitherOrder, laneSize, sized } from './matching';

export const scalableInts = scalableVectors.filter((type) => !type.isFloat);
export const scalableFloats = scalableVectors.filter((type) => type.isFloat);

/** With every bit set it serves lanes of any size, so a function needs only one. */
export const allActive = (m: Selector): Reg => m.emit(ptrue(false, 8));

const floatTestNames = { oeq: 'eq', une: 'ne', ogt: 'gt', oge: 'ge', olt: 'lt', ole: 'le', uno: 'uo' } as const;

function compareIntegers(m: Selector, governing: Node | Reg, predicate: IntPredicate, a: Node, b: Node): Reg {
  const size = sizeOf(a.type);
  const name = intConditions[predicate] as IntTestName;
  if (isUnsignedTest(name) ? isBetween(b.constant, 0, 127) : isBetween(b.constant, -16, 15)) {
    return m.emit(sveCompare(name, true, size), governing, a, b.constant as bigint);
  }
  if (name[0] !== 'l') return m.emit(sveCompare(name, false, size), governing, a, b);
  return m.emit(sveCompare(intConditions[swapPredicate(predicate)] as IntTestName, false, size), governing, b, a);
}

function compareFloats(m: Selector, governing: Node | Reg, predicate: Predicate, a: Node, b: Node): Reg {
  const size = widthOf(a.type);
  const name = floatTestNames[predicate as keyof typeof floatTestNames];
  if (b.constant === 0n && name !== 'uo') return m.emit(sveFloatCompare(name, true, size), governing, a);
  if (name[0] === 'l') return m.emit(sveFloatCompare(name === 'lt' ? 'gt' : 'ge', false, size), governing, b, a);
  return m.emit(sveFloatCompare(name, false, size), governing, a, b);
}

/** `governing & node`, in one instruction if `node` is a compare or a negation. */
function govern(m: Selector, governing: Node | Reg, node: Node): Reg | undefined {
  const [a, b] = node.inputs;
  const isOwn = node === m.node || m.isSole(node, node.op);
  if (isOwn && node.op === 'icmp') return compareIntegers(m, governing, node.predicate as IntPredicate, a, b);
  if (isOwn && node.op === 'fcmp') return compareFloats(m, governing, node.predicate, a, b);
  const source = inverted(node);
  if (!source) return undefined;
  if (!isOwn || !m.isSole(source, 'icmp')) return m.emit(predicateNot, governing, source);
  const inverse = invertIntPredicate(source.predicate as IntPredicate);
  return compareIntegers(m, governing, inverse, source.inputs[0], source.inputs[1]);
}

const both: RuleBody = (m, a, b) =>
  eitherOrder(a, b, (x, y) => govern(m, x, y)) ?? m.emit(predicateLogic('and'), a, a, b);

const countUp: RuleBody = (m, start, end) => {
  const size = laneSize(m);
  if (start.constant === 0n && isBetween(end.constant, 1, Math.min(8, 128 / size)))
    return m.emit(ptrue(true, size), end.constant);
  const row = whileBelow('lo', start.constant === 0n, size, widthOf(end.type));
  return start.constant === 0n ? m.emit(row, end) : m.emit(row, start, end);
};

export const sveOp = (name: string): Operation => `intrinsic.aarch64.sve.${name}`;

const isWhile = ({ op }: Node): boolean => op === 'mask.while' || op.startsWith(sveOp('while'));

/** Whether the instruction that makes it clears the bits between its lanes. */
function hasClearGaps(node: Node, depth = 0): boolean {
  if (sizeOf(node.type) === 8 || isWhile(node) || node.op === 'icmp' || node.op === 'fcmp') return true;
  return node.op === 'and' && depth < 3 && node.inputs.some((input) => hasClearGaps(input, depth + 1));
}

export function withClearGaps(m: Selector, predicate: Node): Reg {
  if (hasClearGaps(predicate)) return m.reg(predicate);
  const lanes = m.emit(ptrue(false, sizeOf(predicate.type)));
  return predicate.constant === -1n ? lanes : m.emit(predicateLogic('and'), lanes, predicate, predicate);
}

const testConditions: Readonly<Record<string, Condition | undefined>> = {
  [sveOp('ptest.any')]: 'ne',
  [sveOp('ptest.first')]: 'mi',
  [sveOp('ptest.last')]: 'lo',
};

/** The predicate as it was before it became an `svbool_t`, and perhaps came back. */
function unconverted(node: Node): Node {
  const [source] = node.inputs;
  if (node.op === sveOp('convert.to.svbool')) return source;
  const original = node.op === sveOp('convert.from.svbool') ? unconverted(source) : node;
  return original.type === node.type ? original : node;
}

function testGoverned(m: Selector, condition: Condition, governing: Node, tested: Node): Condition {
  const [lanes, source] = [governing, tested].map(unconverted);
  // Under every lane, the test of a `while` is its own. Polishing then drops it.
  if (condition !== 'lo' && isWhile(source) && lanes.constant === -1n && lanes.type.lanes >= source.type.lanes)
    m.emit(ptest, source, source);
  else if (condition === 'ne') m.emit(ptest, withClearGaps(m, governing), tested);
  // A register of its own keeps polishing from taking this for such a test.
  else
    m.emit(
      ptest,
      m.emit(predicateLogic('and'), m.emit(ptrue(false, sizeOf(governing.type))), governing, governing),
      tested,
    );
  return condition;
}

/** Sets the flags for a `ptest`, a `mask.first` or a scalable `mask.any`, and gives the condition under which it holds. */
export function testPredicate(m: Selector, { op, inputs: [predicate, tested] }: Node): Condition | undefined {
  const condition = testConditions[op];
  if (condition) return testGoverned(m, condition, predicate, tested);
  if (op !== 'mask.first' && !(op === 'mask.any' && predicate.type.isScalable)) return undefined;
  // These set only the bits of lanes, and `whilelo` sets the first if it sets any. Polishing may then drop the test.
  const isClean =
    predicate.op === 'mask.while' || (op === 'mask.any' && (predicate.op === 'icmp' || predicate.op === 'fcmp'));
  const size = op === 'mask.any' ? sizeOf(predicate.type) : 8;
  m.emit(ptest, isClean ? predicate : m.emit(ptrue(false, size)), predicate);
  return op === 'mask.any' ? 'ne' : 'mi';
}

/** A `when` for widening the lower or the upper half of the lanes. */
export const takesHalf = ({ type, inputs }: Node): boolean => inputs[0].type.lanes === 2 * type.lanes;

export const testToBoolean: RuleBody = (m) =>
  m.emit(conditionalSet('cset', 32), codeOf(testPredicate(m, m.node) as Condition));

export const interleavingNames = {
  'zip.low': 'zip1',
  'zip.high': 'zip2',
  'unzip.even': 'uzp1',
  'unzip.odd': 'uzp2',
  narrow: 'uzp1',
} as const;

export const svePredicateRules = (): Rule[] => [
  ...rule('constant', predicateTypes, (m) => (m.node.bits === 0n ? m.emit(pfalse) : allActive(m))),
  ...sized('mask.even', ['nxv4i1'], () => ptrue(false, 64)),
  ...rule('mask.while', predicateTypes, countUp),
  ...rule('icmp', scalableInts, (m) => govern(m, allActive(m), m.node)),
  ...rule(
    'fcmp',
    scalableFloats,
    (m) => govern(m, allActive(m), m.node),
    ({ predicate }) => predicate in floatTestNames,
  ),

  ...rule('and', predicateTypes, both),
  ...rule('or', predicateTypes, (m, a, b) => m.emit(predicateLogic('orr'), allActive(m), a, b)),
  ...rule('xor', predicateTypes, (m, a, b) => {
    const all = allActive(m);
    return govern(m, all, m.node) ?? m.emit(predicateLogic('eor'), all, a, b);
  }),
  ...sized('blend', predicateTypes, () => predicateSelect),

  ...keysOf(interleavingNames).flatMap((op) =>
    sized(op, predicateTypes, (size: Size) => predicateInterleave(interleavingNames[op], size)),
  ),
  ...sized('reverse', predicateTypes, predicateReverse),
  ...rule('widen.u', predicateTypes, (m, a) => m.emit(predicateUnpack(m.node.immediate !== 0), a), takesHalf),
  ...rule('mask.before', predicateTypes, (m, a) => m.emit(brk('brkb'), m.emit(ptrue(false, laneSize(m))), a)),

  ...rule('mask.first', predicateTypes, testToBoolean),
  ...rule('mask.any', predicateTypes, testToBoolean),
  ...rule('mask.count', predicateTypes, (m, a) => m.emit(cntp(sizeOf(a.type)), a, a)),
];
