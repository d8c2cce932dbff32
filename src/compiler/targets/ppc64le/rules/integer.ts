/** Scalar integer arithmetic. */
import type { Node } from '../../../codegen/generic/node';
import type { Operation } from '../../../codegen/generic/operations';
import { intTypes, mt } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import type { Row } from '../../../codegen/row';
import { direct, type Input, pattern, type Rule, rule, type Selector } from '../../../codegen/rules';
import { allOnes, bitLength, countTrailingZeros } from '../../../ir/arithmetic';
import { accessBytes } from '../../matching';
import { andiDot } from '../rows/conditions';
import { fitsSigned16, s16, s32, u32 } from '../rows/define';
import * as i from '../rows/integer';
import { logicRules } from './logic';

const widthOf = (node: Node): number => node.type.bits;

/** An operation whose second input is a constant. */
const withConstant = (
  op: Operation,
  lower: (m: Selector, a: Node, constant: bigint) => Reg | Node | undefined,
): Rule[] =>
  pattern(op, intTypes, (m, a, { constant }) => (constant === undefined ? undefined : lower(m, a, constant)));

function addConstant(m: Selector, a: Node, constant: bigint): Reg | undefined {
  const low = s16(constant);
  const high = (constant - low) >> 16n;
  if (high === 0n) return m.emit(i.addi, a, low);
  if (a.type === mt.i64 && !fitsSigned16(high)) return undefined;
  const partial = m.emit(i.addis, a, s16(high));
  return low === 0n ? partial : m.emit(i.addi, partial, low);
}

/** `or` and `xor` take a word, a halfword at a time. */
const inHalfwords = (low: Row, high: Row) => (m: Selector, a: Node, constant: bigint) => {
  const word = a.type === mt.i32 ? u32(constant) : constant;
  if (constant === -1n || word !== u32(word)) return undefined;
  const partial = word >> 16n ? m.emit(high, a, word >> 16n) : a;
  return word & 0xffffn ? m.emit(low, partial, word & 0xffffn) : partial;
};

/** The lowest bit and the one past the highest, if the ones of `mask` are all together. */
function runOfOnes(mask: bigint): { from: number; to: number } | undefined {
  const [from, to] = [countTrailingZeros(64, mask), bitLength(mask)];
  return mask !== 0n && mask === allOnes(to) - allOnes(from) ? { from, to } : undefined;
}

/** `rotl(a, rotation) & mask` in one instruction, if there is one. */
function rotateAndMask(m: Selector, a: Node, width: number, rotation: number, mask: bigint): Reg | undefined {
  const run = runOfOnes(mask);
  if (width === 32) {
    if (run?.from === 0 && run.to < 32 && rotation === 0) return m.emit(i.clrlwi, a, 32 - run.to);
    if (run) return m.emit(i.rlwinm, a, rotation, 32 - run.to, 31 - run.from);
    const gap = runOfOnes(u32(~mask));
    return gap && mask !== 0n ? m.emit(i.rlwinm, a, rotation, 32 - gap.from, 31 - gap.to) : undefined;
  }
  if (!run) return undefined;
  if (run.from === 0)
    return rotation === 0 ? m.emit(i.clrldi, a, 64 - run.to) : m.emit(i.rldicl, a, rotation, 64 - run.to);
  if (run.to === 64) return m.emit(i.rldicr, a, rotation, 63 - run.from);
  if (run.from === rotation) return m.emit(i.rldic, a, rotation, 64 - run.to);
  return rotation === 0 && run.to <= 32 ? rotateAndMask(m, a, 32, 0, mask) : undefined;
}

/** A value as `rotl(source, rotation) & mask`. */
interface Field {
  readonly source: Node;
  readonly rotation: number;
  readonly mask: bigint;
}

/** Undefined unless `node` shifts, rotates or masks by a constant. It looks through `depth` more that only it uses. */
function fieldOf(m: Selector, node: Node, depth: number): Field | undefined {
  const width = widthOf(node);
  const all = allOnes(width);
  const constant = node.op === 'zext' ? allOnes(node.immediate) : node.inputs[1]?.constant;
  if (constant === undefined) return undefined;

  const [input] = node.inputs;
  const canLookThrough = depth > 0 && input.type === node.type && m.isSole(input, input.op);
  const inner = (canLookThrough && fieldOf(m, input, depth - 1)) || { source: input, rotation: 0, mask: all };
  const amount = constant & BigInt(width - 1);
  const [left, right] = [(inner.rotation + Number(amount)) % width, (inner.rotation + width - Number(amount)) % width];
  switch (node.op) {
    case 'and':
    case 'zext':
      return { ...inner, mask: inner.mask & constant };
    case 'shl':
      return { ...inner, rotation: left, mask: (inner.mask << amount) & all };
    case 'lshr':
      return { ...inner, rotation: right, mask: inner.mask >> amount };
    case 'rotl':
      return inner.mask === all ? { ...inner, rotation: left } : undefined;
    default:
      return undefined;
  }
}

/** Two or three shifts and masks become one instruction. */
function combinedField(m: Selector): Reg | undefined {
  const { node } = m;
  for (const depth of [2, 1]) {
    const field = fieldOf(m, node, depth);
    if (!field || field.source === node.inputs[0]) return undefined;
    const result = rotateAndMask(m, field.source, widthOf(node), field.rotation, field.mask);
    if (result !== undefined) return result;
  }
  return undefined;
}

function andConstant(m: Selector, a: Node, constant: bigint): Reg | undefined {
  const mask = BigInt.asUintN(widthOf(a), constant);
  return rotateAndMask(m, a, widthOf(a), 0, mask) ?? (mask <= 0xffffn ? m.emit(andiDot, a, mask) : undefined);
}

const shifts = (op: Operation, word: Row, doubleword: Row, wordImmediate: Row, doublewordImmediate: Row): Rule[] => [
  ...withConstant(op, (m, a, constant) => {
    const amount = constant & BigInt(widthOf(a) - 1);
    return amount === 0n ? a : m.emit(a.type === mt.i32 ? wordImmediate : doublewordImmediate, a, amount);
  }),
  ...direct(op, { i32: word, i64: doubleword }),
];

/** Whether the instruction that makes this `i32` is sure to leave it extended to a doubleword in the given way. */
function isExtended(node: Node, signed: boolean): boolean {
  const { op, type, inputs } = node;
  if (type !== mt.i32) return false;
  const constant = inputs[1]?.constant;
  const mayBeCopy = constant !== undefined && (constant & 31n) === 0n;
  switch (op) {
    case 'icmp':
    case 'fcmp':
    case 'ctlz':
    case 'mask.any':
    case 'mask.all':
      return true;
    case 'and':
      return constant !== undefined && constant >= 0n;
    case 'lshr':
      return !mayBeCopy && (!signed || constant !== undefined);
    case 'shl':
    case 'rotl':
      return !mayBeCopy && !signed;
    case 'ashr':
      return !mayBeCopy && signed;
    case 'sext':
      return signed && node.immediate < 32;
    case 'load':
      return accessBytes(node) < 4 ? signed || !node.signed : !signed;
    case 'extract':
    case 'extract.at':
    case 'fptoui':
      return !signed;
    default:
      // Each of POWER's intrinsics that gives an integer gives a small one.
      return op.startsWith('intrinsic.ppc.');
  }
}

const lowWordOf = (node: Node): Node => (node.op === 'zext' && node.immediate === 32 ? node.inputs[0] : node);

/** Rotating by 8 puts two bytes right, and two inserts do the others. */
function reverseWord(m: Selector, a: Input): Reg {
  return m.emit(i.rlwimi, m.emit(i.rlwimi, m.emit(i.rotlwi, a, 8), a, 24, 16, 23), a, 24, 0, 7);
}

const signExtensions: Readonly<Record<number, Row>> = { 8: i.extsb, 16: i.extsh, 32: i.extsw };

const power9Rules = (): Rule[][] => [
  pattern('add', intTypes, (m, a, b) => {
    const [product, addend] = m.isSole(a, 'mul') ? [a, b] : [b, a];
    if (!m.isSole(product, 'mul') || product.inputs[1].op === 'constant' || addend.op === 'constant') return undefined;
    return m.emit(i.maddld, product.inputs[0], product.inputs[1], addend);
  }),
  withConstant('shl', (m, a, amount) =>
    m.isSole(a, 'sext') && a.immediate === 32 ? m.emit(i.extswsli, a.inputs[0], amount & 63n) : undefined,
  ),
  direct('srem', { i32: i.divw.remainder, i64: i.divd.remainder }),
  direct('urem', { i32: i.divwu.remainder, i64: i.divdu.remainder }),
  direct('cttz', { i32: i.cnttzw, i64: i.cnttzd }),
];

export const integerRules = (isPower9: boolean): Rule[] =>
  [
    ...(isPower9 ? power9Rules() : []),
    ...(['and', 'zext', 'shl', 'lshr'] as const).map((op) => pattern(op, intTypes, combinedField)),

    withConstant('add', addConstant),
    direct('add', { i32: i.add, i64: i.add }),
    withConstant('sub', (m, a, constant) => addConstant(m, a, a.type === mt.i32 ? s32(-constant) : -constant)),
    pattern('sub', intTypes, (m, { constant }, b) => {
      if (constant === undefined || !fitsSigned16(constant)) return undefined;
      return constant === 0n ? m.emit(i.neg, b) : m.emit(i.subfic, b, constant);
    }),
    direct('sub', { i32: i.sub, i64: i.sub }),
    withConstant('mul', (m, a, constant) => (fitsSigned16(constant) ? m.emit(i.mulli, a, constant) : undefined)),
    pattern('mul', 'i64', (m, a, b) =>
      [a, b].every(({ op, immediate }) => op === 'sext' && immediate === 32)
        ? m.emit(i.mullw, a.inputs[0], b.inputs[0])
        : undefined,
    ),
    direct('mul', { i32: i.mullw, i64: i.mulld }),
    direct('mulh.s', { i32: i.mulhw, i64: i.mulhd }),
    direct('mulh.u', { i32: i.mulhwu, i64: i.mulhdu }),
    direct('sdiv', { i32: i.divw.quotient, i64: i.divd.quotient }),
    direct('udiv', { i32: i.divwu.quotient, i64: i.divdu.quotient }),

    withConstant('and', andConstant),
    withConstant('or', inHalfwords(i.ori, i.oris)),
    withConstant('xor', inHalfwords(i.xori, i.xoris)),
    logicRules(
      intTypes,
      {
        and: { plain: i.and, invertingResult: i.nand, invertingSecond: i.andc },
        or: { plain: i.or, invertingResult: i.nor, invertingSecond: i.orc },
        xor: { plain: i.xor, invertingResult: i.eqv, invertingSecond: i.eqv },
      },
      i.not,
    ),

    shifts('shl', i.slw, i.sld, i.slwi, i.sldi),
    shifts('lshr', i.srw, i.srd, i.srwi, i.srdi),
    // A shift left and back again extends a sign.
    pattern('ashr', intTypes, (m, a, { constant }) => {
      const isUndone = constant !== undefined && a.op === 'shl' && a.inputs[1].constant === constant;
      const extension = isUndone && signExtensions[a.type.bits - Number(constant)];
      return extension && constant !== 0n ? m.emit(extension, lowWordOf(a.inputs[0])) : undefined;
    }),
    shifts('ashr', i.sraw, i.srad, i.srawi, i.sradi),
    shifts('rotl', i.rotlw, i.rotld, i.rotlwi, i.rotldi),

    rule('sext', intTypes, (m, a) =>
      m.node.immediate === 32 && isExtended(a, true) ? a : m.emit(signExtensions[m.node.immediate], a),
    ),
    rule('zext', intTypes, (m, a) =>
      m.node.immediate === 32 && isExtended(a, false) ? a : m.emit(i.clrldi, a, 64 - m.node.immediate),
    ),
    direct('ctlz', { i32: i.cntlzw, i64: i.cntlzd }),
    direct('ctpop', { i32: i.popcntw, i64: i.popcntd }),
    rule('bswap', 'i32', reverseWord),
    rule('bswap', 'i64', (m, a) => m.emit(i.rldimi, reverseWord(m, m.emit(i.srdi, a, 32)), reverseWord(m, a), 32, 0)),
  ].flat();
