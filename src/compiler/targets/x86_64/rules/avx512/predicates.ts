/** Mask registers: constants and logic, joining and splitting, and moves to and from integers. */

import { Node } from '../../../../codegen/generic/node';
import type { MachineType } from '../../../../codegen/machine-types';
import { mt, scalarType } from '../../../../codegen/machine-types';
import type { Reg } from '../../../../codegen/registers';
import type { Input, Rule, RuleBody, Selector } from '../../../../codegen/rules';
import { pattern, rule } from '../../../../codegen/rules';
import { allOnes, bitLength } from '../../../../ir/arithmetic';
import { inverted, laneBitsOf } from '../../../matching';
import * as rows from '../../rows/avx512/masks';
import type { ConditionCode } from '../../rows/flags';
import { and, cmp } from '../../rows/integer';
import { maskedForm } from '../../rows/masking';
import { movsxTo64 } from '../../rows/moves';
import type { Encoding } from '../../rows/vector-family';
import { movmsk } from '../../rows/vector-shuffle';
import { addressOf, foldableLoad, isZero } from '../operands';
import type { Source } from '../unit';
import { registerOf } from '../unit';
import { signsAsked } from './compares';

export const predicates = [mt.v2i1, mt.v4i1, mt.v8i1, mt.v16i1, mt.v32i1, mt.v64i1];

/** The narrowest instructions work on eight lanes. */
const widthOf = ({ lanes }: MachineType): number => Math.max(8, lanes);

const MAX_DEPTH = 4;

/** How many of its register's bits can be set. */
function setBits(node: Node, depth = 0): number {
  const { op, type, inputs, bits, immediate } = node;
  const input = (index: number): number => (depth < MAX_DEPTH ? setBits(inputs[index], depth + 1) : 64);
  if (op === 'icmp' || op === 'fcmp' || op.includes('fpclass')) return type.lanes;
  if (op === 'constant' && node.constant !== -1n) return bitLength(bits);
  if (op === 'and') return Math.min(input(0), input(1));
  if (op === 'widen.u' && immediate === 0) return input(0);
  return op === 'narrow' && isEmpty(inputs[1]) && input(0) <= type.lanes / 2 ? input(0) : 64;
}

const isEmpty = (node: Node): boolean => isZero(node) || node.op === 'undefined';

/** With no bit set past its last lane, among those that an instruction of its width sees. */
function cleaned(m: Selector, mask: Node): Source {
  const { lanes } = mask.type;
  if (lanes >= 8 || setBits(mask) <= lanes) return mask;
  return m.emit(rows.kshiftr(8), m.emit(rows.kshiftl(8), mask, 8 - lanes), 8 - lanes);
}

/** Sets the flags for `mask.any` or `mask.all`. */
export function testPredicate(m: Selector, { op, inputs: [mask] }: Node): ConditionCode {
  const { type } = mask;
  if (op === 'mask.all' && type.lanes < 8) {
    m.emit(cmp.immediate(4), m.lower('mask.bits', mt.i32, [mask]), 2 ** type.lanes - 1);
    return 'e';
  }
  const sides = m.isSole(mask, 'or') && type.lanes >= 8 ? mask.inputs : [registerOf(m, cleaned(m, mask))];
  m.emit(rows.kortest(widthOf(type)), sides[0], sides.at(-1) as Source);
  return op === 'mask.any' ? 'ne' : 'b';
}

const lowerConstant: RuleBody = (m) => {
  const { type, bits, constant } = m.node;
  if (constant !== undefined) return m.emit((constant === 0n ? rows.allOff : rows.allOn)(widthOf(type)));
  return m.emit(rows.toMask(widthOf(type)), m.constant(scalarType(type.lanes), bits));
};

const join: RuleBody = (m, low, high) => {
  const { lanes } = low.type;
  if (high.op === 'undefined' || (isZero(high) && setBits(low) <= lanes)) return low;
  if (lanes >= 8) return m.emit(rows.kunpck(lanes), high, low);
  return isZero(high) ? cleaned(m, low) : m.emit(rows.kor(8), cleaned(m, low), m.emit(rows.kshiftl(8), high, lanes));
};

/** An `and` with a constant is done on the integer, or not at all. */
const toBits: RuleBody = (m, given) => {
  const { type } = m.node;
  const signed = m.isSole(given, 'icmp') ? signsAsked(given) : undefined;
  const direct = signed && movmsk[laneBitsOf(signed)]?.find(`vex${signed.type.bits}` as Encoding);
  if (direct) return m.emit(direct, signed);
  const isMasked = m.isSole(given, 'and') && given.inputs[1].op === 'constant';
  const mask = isMasked ? given.inputs[0] : given;
  const wanted = isMasked ? given.inputs[1].bits : allOnes(mask.type.lanes);
  const bits = m.emit(rows.fromMask(widthOf(mask.type)), mask);
  const possible = allOnes(Math.min(widthOf(mask.type), setBits(mask)));
  return (possible & ~wanted) === 0n ? bits : m.lower('and', type, [bits, constantNode(m, type, wanted)]);
};

const constantNode = (m: Selector, type: MachineType, bits: bigint): Node =>
  new Node('constant', type, [], m.node.origin, { bits });

/** The instructions read only the bits that the mask has lanes for. */
const fromBits: RuleBody = (m, given) => {
  const width = widthOf(m.node.type);
  const bits = given.op === 'zext' && given.immediate >= width ? given.inputs[0] : given;
  const load = foldableLoad(m, bits, width / 8);
  return load ? m.emit(rows.loadMask(width), addressOf(m, load.inputs[0])) : m.emit(rows.toMask(width), bits);
};

/** A compare can leave out the lanes that are off in another mask. */
function compareWhere(m: Selector, mask: Node, compare: Node): Reg | undefined {
  const isCompare = m.isSole(compare, 'icmp') || m.isSole(compare, 'fcmp');
  const plain =
    isCompare && mask.op !== 'constant' && m.retract(m.lower(compare.op, compare.type, compare.inputs, compare.fields));
  const row = plain && maskedForm(plain.row, 'zero');
  return plain && row ? m.emit(row, ...plain.operands.slice(1), mask) : undefined;
}

export function predicateRules(): Rule[] {
  const emit = (m: Selector, family: rows.ByMaskWidth, ...inputs: Input[]): Reg =>
    m.emit(family(widthOf(m.node.type)), ...inputs);
  const andNot = (m: Selector, a: Node, b: Node): Reg | undefined => {
    const opposite = inverted(a);
    return opposite && emit(m, rows.kandn, opposite, b);
  };
  return [
    rule('constant', predicates, lowerConstant),
    pattern('and', predicates, (_, a, b) =>
      b.op === 'constant' && (allOnes(setBits(a)) & ~b.bits) === 0n ? a : undefined,
    ),
    pattern('and', predicates, (m, a, b) => compareWhere(m, a, b)),
    pattern('and', predicates, (m, a, b) => compareWhere(m, b, a)),
    pattern('and', predicates, (m, a, b) => andNot(m, a, b) ?? andNot(m, b, a)),
    rule('and', predicates, (m, a, b) => emit(m, rows.kand, a, b)),
    rule('or', predicates, (m, a, b) => emit(m, rows.kor, a, b)),
    rule('xor', predicates, (m, a, b) => {
      if (b.constant !== -1n) return emit(m, rows.kxor, a, b);
      return m.isSole(a, 'xor') ? emit(m, rows.kxnor, ...a.inputs) : emit(m, rows.knot, a);
    }),
    rule('narrow', predicates.slice(1), join),
    rule('widen.u', predicates, (m, a) =>
      m.node.immediate === 0 ? a : m.emit(rows.kshiftr(widthOf(a.type)), a, m.node.immediate),
    ),
    rule('mask.bits', predicates, toBits),
    rule('mask.from.bits', predicates, fromBits),
    rule('mask.first', predicates, (m, a) =>
      m.emit(and.immediate(4), a.op === 'mask.from.bits' ? a.inputs[0] : m.emit(rows.fromMask(8), a), 1),
    ),
    rule('splat', predicates, (m, bits) =>
      emit(m, rows.toMask, m.node.type.lanes < 64 ? bits : m.emit(movsxTo64(4), bits)),
    ),
  ].flat();
}
