/** Booleans live in the flags for as long as they can: a compare is emitted just before whatever reads it. */

import type { Node } from '../../../codegen/generic/node';
import { intTypes, mt } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import { pattern, type Rule, type RuleBody, rule, type Selector } from '../../../codegen/rules';
import { fits, toSigned } from '../../../ir/arithmetic';
import { type IntPredicate, type Predicate, swapPredicate } from '../../../ir/opcodes';
import { accessBytes } from '../../matching';
import type { Size } from '../registers';
import { cmov32, cmov64, setcc } from '../rows/control';
import { type ConditionCode, conditions } from '../rows/flags';
import { adc, add, and, type BinaryForms, bt, cmp, neg, or, sbb, test } from '../rows/integer';
import { movzx } from '../rows/moves';
import type { VectorFamily } from '../rows/vector-family';
import { ucomi } from '../rows/vector-float';
import { predicates, testPredicate } from './avx512/predicates';
import { flagIntrinsics } from './flag-intrinsics';
import { maskBytesOrLanes } from './masks';
import { emitFolded, emitNative, foldableLoad, immediateOf, isZero, sizeOf } from './operands';
import { scalarKindOf, type Unit } from './unit';

export interface Condition {
  readonly code: ConditionCode;
  /** For `e` and `ne` on floats: if the parity flag is set, the values were not equal after all. */
  readonly mindsParity?: boolean;
}

const intCodes: Readonly<Record<IntPredicate, ConditionCode>> = {
  eq: 'e',
  ne: 'ne',
  ult: 'b',
  ule: 'be',
  ugt: 'a',
  uge: 'ae',
  slt: 'l',
  sle: 'le',
  sgt: 'g',
  sge: 'ge',
};

/** The other predicates are these with the operands exchanged. */
export const floatConditions: Partial<Record<Predicate, Condition>> = {
  ogt: { code: 'a' },
  oge: { code: 'ae' },
  ult: { code: 'b' },
  ule: { code: 'be' },
  ueq: { code: 'e' },
  one: { code: 'ne' },
  ord: { code: 'np' },
  uno: { code: 'p' },
  oeq: { code: 'e', mindsParity: true },
  une: { code: 'ne', mindsParity: true },
};

function opposite(condition: Condition): Condition {
  return { ...condition, code: conditions[condition.code].inverse };
}

interface Extension {
  readonly source: Node;
  readonly size: Size;
  readonly signed: boolean;
}

/** The narrower value that `node` extends, if comparing that instead saves an instruction. */
function extensionOf(m: Selector, node: Node): Extension | undefined {
  if (m.isSole(node, 'sext') || m.isSole(node, 'zext')) {
    return { source: node.inputs[0], size: (node.immediate / 8) as Size, signed: node.op === 'sext' };
  }
  if (!m.canFoldLoad(node) || accessBytes(node) >= sizeOf(node.type)) return undefined;
  return { source: node, size: accessBytes(node) as Size, signed: node.signed };
}

/** Sets the flags so that the result holds if `a & b` is not zero. */
function testBits(m: Selector, a: Node, b: Node, size: Size): ConditionCode {
  const isVariableShift = (node: Node, op: 'shl' | 'lshr'): boolean =>
    size === sizeOf(node.type) && m.isSole(node, op) && node.inputs[1].op !== 'constant';
  if (b.constant === 1n && isVariableShift(a, 'lshr')) {
    m.emit(bt(size), a.inputs[0], a.inputs[1]);
    return 'b';
  }
  const bit = [a, b].find((side) => isVariableShift(side, 'shl') && side.inputs[0].constant === 1n);
  if (bit) {
    m.emit(bt(size), bit === a ? b : a, bit.inputs[1]);
    return 'b';
  }
  const mask = immediateOf(b);
  if (mask === undefined) emitFolded(m, test.register(size), a, b);
  else if (fits(8, mask, false)) emitFolded(m, test.immediate(1), a, toSigned(8, mask));
  else emitFolded(m, test.immediate(size), a, toSigned(size * 8, mask));
  return 'ne';
}

/** A signed sum has overflowed if `(a ^ sum) & (b ^ sum)` is negative, and a difference if `(a ^ b) & (a ^ difference)` is. */
function setOverflowFlag(m: Selector, signs: Node, size: Size): boolean {
  if (size !== sizeOf(signs.type) || !m.isSole(signs, 'and') || !signs.inputs.every((side) => m.isSole(side, 'xor')))
    return false;
  const isXorOf = (x: Node, y: Node) =>
    signs.inputs.some(({ inputs }) => x !== y && inputs.includes(x) && inputs.includes(y));
  for (const result of signs.inputs.flatMap(({ inputs }) => inputs)) {
    const [a, b] = result.inputs;
    if (result.op === 'add' && a !== b && isXorOf(a, result) && isXorOf(b, result))
      m.emit(add.register(size), m.reg(a), m.reg(b));
    else if (result.op === 'sub' && isXorOf(a, b) && isXorOf(a, result)) m.emit(cmp.register(size), m.reg(a), m.reg(b));
    else continue;
    return true;
  }
  return false;
}

function compareWithConstant(m: Selector, predicate: IntPredicate, a: Node, value: bigint, size: Size): ConditionCode {
  if (predicate === 'sgt' && value === -1n) return compareWithConstant(m, 'sge', a, 0n, size);
  if (predicate === 'slt' && value === 1n) return compareWithConstant(m, 'sle', a, 0n, size);
  if (value !== 0n || foldableLoad(m, a, size)) {
    emitFolded(m, cmp.immediate(size), a, value);
    return intCodes[predicate];
  }
  if ((predicate === 'eq' || predicate === 'ne') && m.isSole(a, 'and')) {
    const code = testBits(m, a.inputs[0], a.inputs[1], size);
    return predicate === 'ne' ? code : conditions[code].inverse;
  }
  if ((predicate === 'slt' || predicate === 'sge') && setOverflowFlag(m, a, size))
    return predicate === 'slt' ? 'o' : 'no';
  m.emit(test.register(size), a, a);
  if (predicate === 'slt' || predicate === 'sge') return predicate === 'slt' ? 's' : 'ns';
  return intCodes[predicate];
}

function compareRegisters(m: Selector, predicate: IntPredicate, a: Node, b: Node, size: Size): ConditionCode {
  const isSwapped = !foldableLoad(m, b, size) && foldableLoad(m, a, size);
  emitFolded(m, cmp.register(size), isSwapped ? b : a, isSwapped ? a : b);
  return intCodes[isSwapped ? swapPredicate(predicate) : predicate];
}

function compareIntegers(m: Selector, predicate: IntPredicate, a: Node, b: Node): ConditionCode {
  const left = extensionOf(m, a);
  if (left) {
    const { source, size, signed } = left;
    // Zero-extended values are never negative, so their signed order is the unsigned order of the narrow ones.
    const narrowPredicate = signed ? predicate : (predicate.replace(/^s/, 'u') as IntPredicate);
    if (b.constant !== undefined && fits(size * 8, b.constant, signed)) {
      return compareWithConstant(m, narrowPredicate, source, toSigned(size * 8, b.constant), size);
    }
    const right = extensionOf(m, b);
    if (right?.size === size && right.signed === signed) {
      return compareRegisters(m, narrowPredicate, source, right.source, size);
    }
  }
  const value = immediateOf(b);
  const size = sizeOf(a.type);
  return value === undefined
    ? compareRegisters(m, predicate, a, b, size)
    : compareWithConstant(m, predicate, a, value, size);
}

function compareFloats(
  m: Selector,
  unit: Unit,
  predicate: Predicate,
  a: Node,
  b: Node,
  family: VectorFamily,
): Condition {
  const condition = floatConditions[predicate];
  if (!condition) return compareFloats(m, unit, swapPredicate(predicate), b, a, family);
  // Against zero, `ord` and `uno` ask only about `a`.
  const asksOfOne = (predicate === 'ord' || predicate === 'uno') && isZero(b);
  const left = m.reg(a);
  unit.narrow.emit(m, family, left, asksOfOne ? left : b);
  return condition;
}

function askIntrinsic(m: Selector, unit: Unit, { op, inputs }: Node): Condition | undefined {
  const intrinsic = flagIntrinsics.get(op);
  if (!intrinsic) return undefined;
  const { family, answer } = intrinsic;
  if ('predicate' in answer) return compareFloats(m, unit, answer.predicate, inputs[0], inputs[1], family);
  emitNative(m, unit.holding(inputs[0].type).row(family), inputs);
  return answer;
}

/** An intrinsic's answer is 0 or 1, so comparing it with either needs no other instruction. */
function compareAnswer(m: Selector, unit: Unit, { predicate, inputs: [a, b] }: Node): Condition | undefined {
  const isTest = (predicate === 'eq' || predicate === 'ne') && (b.constant === 0n || b.constant === 1n);
  const condition = isTest && a.block === m.node.block ? askIntrinsic(m, unit, a) : undefined;
  return condition && ((predicate === 'ne') === (b.constant === 0n) ? condition : opposite(condition));
}

function testMask(m: Selector, unit: Unit, query: Node): ConditionCode {
  if (query.inputs[0].type.isPredicate) return testPredicate(m, query);
  const { bits, count } = maskBytesOrLanes(m, unit, query.inputs[0]);
  if (query.op === 'mask.any') {
    m.emit(test.register(4), bits, bits);
    return 'ne';
  }
  m.emit(cmp.immediate(4), bits, toSigned(32, (1n << BigInt(count)) - 1n));
  return 'e';
}

/** Sets the flags from a compare, a question about a mask, or an intrinsic that answers there. */
function evaluate(m: Selector, unit: Unit, node: Node): Condition | undefined {
  const [a, b] = node.inputs;
  if (node.type.isVector) return undefined;
  if (node.op === 'icmp')
    return compareAnswer(m, unit, node) ?? { code: compareIntegers(m, node.predicate as IntPredicate, a, b) };
  if (node.op === 'fcmp') return compareFloats(m, unit, node.predicate, a, b, ucomi[scalarKindOf(a.type)]);
  return node.op === 'mask.any' || node.op === 'mask.all'
    ? { code: testMask(m, unit, node) }
    : askIntrinsic(m, unit, node);
}

/** Sets the flags from a boolean. A compare in another block is not repeated, which would keep its inputs alive. */
export function setFlags(m: Selector, unit: Unit, boolean: Node): Condition {
  const isInverted = m.isSole(boolean, 'xor') && boolean.inputs[1].constant === 1n;
  const tested = isInverted ? boolean.inputs[0] : boolean;
  const fused = tested.block === m.node.block ? evaluate(m, unit, tested) : undefined;
  const condition = fused ?? { code: compareWithConstant(m, 'ne', tested, 0n, 4) };
  return isInverted ? opposite(condition) : condition;
}

export function materialise(m: Selector, { code, mindsParity }: Condition): Reg {
  const byte = m.emit(setcc(code));
  if (!mindsParity) return m.emit(movzx(1), byte);
  const parity = m.emit(setcc(code === 'e' ? 'np' : 'p'));
  return m.emit((code === 'e' ? and : or).register(4), m.emit(movzx(1), byte), m.emit(movzx(1), parity));
}

function conditionalMove(m: Selector, { code, mindsParity }: Condition, ifTrue: Reg, ifFalse: Reg): Reg {
  const cmov = m.node.type === mt.i32 ? cmov32 : cmov64;
  const chosen = m.emit(cmov(code), ifFalse, ifTrue);
  return mindsParity ? m.emit(cmov('p'), chosen, code === 'e' ? ifFalse : ifTrue) : chosen;
}

/** Leaves an unsigned compare's answer in the carry flag, if it can. */
function leavesCarry(m: Selector, compare: Node): boolean {
  const [a, b] = compare.inputs;
  if (compare.predicate !== 'ugt') return compareIntegers(m, compare.predicate as IntPredicate, a, b) === 'b';
  return b.op !== 'constant' && compareIntegers(m, 'ult', b, a) === 'b';
}

/** Adding or subtracting a carry needs no `setb`. This is how the limbs of wide integers are joined. */
function withCarry(m: Selector, forms: BinaryForms, value: Node, carry: Node): Reg | undefined {
  const compare = m.isSole(carry, 'zext') ? carry.inputs[0] : carry;
  if (!m.isSole(compare, 'icmp')) return undefined;
  const size = sizeOf(m.node.type);
  const isPair = m.isSole(value, m.node.op) && value.inputs[1].op !== 'constant';
  const [a, b] = (isPair ? value.inputs : [value]).map((input) => m.reg(input));
  if (!leavesCarry(m, compare)) return undefined;
  return isPair ? m.emit(forms.register(size), a, b) : m.emit(forms.immediate(size), a, 0);
}

export function conditionRules(unit: Unit): Rule[] {
  const asBoolean: RuleBody = (m) => materialise(m, evaluate(m, unit, m.node) as Condition);
  const masks = unit.isEvex ? predicates : unit.withNarrower.flatMap(({ ints }) => ints);
  return [
    rule('icmp', intTypes, asBoolean),
    rule('fcmp', ['f32', 'f64'], asBoolean),
    rule('mask.any', masks, asBoolean),
    rule('mask.all', masks, asBoolean),
    ...[...flagIntrinsics].map(([op, { bits, needsAvx }]) =>
      unit.isAvx || !needsAvx ? rule(op, 'i32', asBoolean, ({ inputs }) => inputs[0].type.bits === bits) : [],
    ),
    rule('select', intTypes, (m, boolean, ifTrue, ifFalse) => {
      const [yes, no] = [m.reg(ifTrue), m.reg(ifFalse)];
      const condition = setFlags(m, unit, boolean);
      // The value that is overwritten had better be one that dies here.
      const prefersTrue = ifFalse.useCount > 1 && ifTrue.useCount === 1;
      return prefersTrue ? conditionalMove(m, opposite(condition), no, yes) : conditionalMove(m, condition, yes, no);
    }),
    pattern('add', intTypes, (m, a, b) => withCarry(m, adc, a, b)),
    pattern('add', intTypes, (m, a, b) => withCarry(m, adc, b, a)),
    pattern('sub', intTypes, (m, a, b) => withCarry(m, sbb, a, b)),
    // The negation is negative exactly when `a` was positive, or the least integer, which is its own negation.
    rule('abs', intTypes, (m, a) => {
      const value = m.reg(a);
      return conditionalMove(m, { code: 's' }, value, m.emit(neg(sizeOf(a.type)), value));
    }),
  ].flat();
}
