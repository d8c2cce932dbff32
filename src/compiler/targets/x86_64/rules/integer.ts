/** Integer arithmetic in the general registers. */
import type { Node } from '../../../codegen/generic/node';
import { address } from '../../../codegen/machine';
import { intTypes, mt } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import { type AddressShape, pattern, type Rule, type RuleBody, rule, type Selector } from '../../../codegen/rules';
import { exactLog2, fits, toSigned } from '../../../ir/arithmetic';
import { Flag } from '../../../ir/opcodes';
import { inverted } from '../../matching';
import type { Size } from '../registers';
import { loadReversed } from '../rows/bit-fields';
import type { Family, Level } from '../rows/family';
import * as rows from '../rows/integer';
import { clearUpperHalf, load, movImmediate, movsxTo32, movsxTo64, movzx } from '../rows/moves';
import { addressOf, emitFolded, encodes, foldableLoad, immediateOf, isZero, MAX_OFFSET, sizeOf } from './operands';
import { lanesFit } from './ranges';

const size = (m: Selector): Size => sizeOf(m.node.type);

/** Zero too is a plain move, which may go anywhere. It becomes `xor` once the flags are known to be dead. */
function lowerConstant(m: Selector): Reg {
  const { bits, type } = m.node;
  if (fits(32, bits, false)) return m.emit(movImmediate('movl'), type === mt.i32 ? toSigned(32, bits) : bits);
  const value = toSigned(64, bits);
  return m.emit(movImmediate(fits(32, value, true) ? 'movq' : 'movabsq'), value);
}

function withImmediate(forms: rows.BinaryForms): RuleBody {
  return (m, a, b) => {
    const value = immediateOf(b);
    return value === undefined
      ? emitFolded(m, forms.register(size(m)), a, b)
      : emitFolded(m, forms.immediate(size(m)), a, value);
  };
}

function unary(family: Family<Size>): RuleBody {
  return (m, a) => emitFolded(m, family(size(m)), a);
}

function scaledIndex(m: Selector, node: Node): { index: Node; scale: number } | undefined {
  const amount = m.isSole(node, 'shl') ? node.inputs[1].constant : undefined;
  return amount && amount > 0n && amount <= 3n ? { index: node.inputs[0], scale: 1 << Number(amount) } : undefined;
}

function sumOfTwo(m: Selector, a: Node, b: Node, offset: number): AddressShape {
  const scaledLeft = scaledIndex(m, a);
  if (scaledLeft) return { base: b, ...scaledLeft, offset };
  return { base: a, ...(scaledIndex(m, b) ?? { index: b, scale: 1 }), offset };
}

function sumShape(m: Selector, a: Node, b: Node): AddressShape {
  const offset = immediateOf(b);
  if (offset === undefined) return sumOfTwo(m, a, b, 0);
  const isPlainSum = m.isSole(a, 'add') && !a.inputs.some((input) => input.op === 'constant' || m.canFoldLoad(input));
  if (isPlainSum) return sumOfTwo(m, a.inputs[0], a.inputs[1], Number(offset));
  return { ...(scaledIndex(m, a) ?? { base: a, scale: 1 }), offset: Number(offset) };
}

/** A sum is a `lea`, which overwrites neither input. It becomes `add` if it gets the register of one anyway. */
const lowerAdd: RuleBody = (m, a, b) => {
  const readsMemory = b.op !== 'constant' && (foldableLoad(m, a, size(m)) || foldableLoad(m, b, size(m)));
  if (readsMemory) return emitFolded(m, rows.add.register(size(m)), a, b);
  if (a.op === 'symbol' && b.op === 'constant') {
    const relative = { symbol: a.symbol, scale: 1, offset: Number(b.constant) };
    if (encodes(relative)) return m.emit(rows.lea(size(m)), m.address(relative));
  }
  const shape = sumShape(m, a, b);
  const slot = shape.base?.op === 'slot' && Math.abs(shape.offset) < MAX_OFFSET ? shape.base.slot : undefined;
  return m.emit(rows.lea(size(m)), m.address(slot ? { ...shape, base: undefined, slot } : shape));
};

function shiftLeft(m: Selector, value: Reg, amount: number): Reg {
  if (amount === 0) return value;
  if (amount === 1) return m.emit(rows.lea(size(m)), address({ base: value, index: value }));
  return m.emit(rows.shl.immediate(size(m)), value, amount);
}

/** A `lea` multiplies by 3, 5 or 9 in one cycle, where `imul` takes three. */
const multiplyByConstant: RuleBody = (m, a, { constant = 0n }) => {
  for (const odd of [1n, 3n, 5n, 9n]) {
    const shift = constant % odd === 0n ? exactLog2(constant / odd) : undefined;
    if (shift === undefined) continue;
    const value = m.reg(a);
    const scaled = address({ base: value, index: value, scale: Number(odd) - 1 });
    return shiftLeft(m, odd === 1n ? value : m.emit(rows.lea(size(m)), scaled), shift);
  }
  return undefined;
};

function divide(signed: boolean, result: 0 | 1): RuleBody {
  return (m, a, b) => {
    const high = signed ? m.emit(rows.spreadSign(size(m)), a) : m.constant(m.node.type, 0n);
    return m.emitAll((signed ? rows.idiv : rows.div)(size(m)), a, high, b)[result];
  };
}

/** The hardware reads only the low five or six bits of a count, so masking and extending it are needless. */
function bareCount(m: Selector, count: Node): Node {
  const mask = BigInt(size(m) * 8 - 1);
  const isNeedless = (node: Node): boolean =>
    m.isSole(node, 'zext') || (m.isSole(node, 'and') && ((node.inputs[1].constant ?? 0n) & mask) === mask);
  let bare = count;
  while (isNeedless(bare)) bare = bare.inputs[0];
  return bare;
}

function shift(forms: rows.ShiftForms, level: Level): RuleBody {
  return (m, a, count) => {
    if (count.constant === undefined) {
      const family = (level !== 'v2' && forms.free) || forms.byCl;
      return emitFolded(m, family(size(m)), a, bareCount(m, count));
    }
    const amount = Number(count.constant & BigInt(size(m) * 8 - 1));
    if (forms === rows.shl) return shiftLeft(m, m.reg(a), amount);
    return amount === 0 ? a : m.emit(forms.immediate(size(m)), a, amount);
  };
}

/** A bit field that is scaled, as an interpreter's operand is, needs one shift and a mask. */
const scaleField: RuleBody = (m, a, { constant: scale = 0n }) => {
  const field = m.isSole(a, 'zext') && a.immediate === 32 ? a.inputs[0] : a;
  if (!m.isSole(field, 'and') || field.type !== mt.i32 || scale <= 0n || scale >= 32n) return undefined;
  const [shifted, { constant: mask = 0n }] = field.inputs;
  const start = m.isSole(shifted, 'lshr') ? (shifted.inputs[1].constant ?? 0n) : 0n;
  if (start <= scale || start >= 32n || mask <= 0n || !fits(32, mask << scale, true)) return undefined;
  const scaled = m.emit(
    rows.and.immediate(4),
    m.emit(rows.shr.immediate(4), shifted.inputs[0], start - scale),
    mask << scale,
  );
  return size(m) === 8 ? m.emit(clearUpperHalf, scaled) : scaled;
};

/** A 32-bit shift of the upper half of a product, as division by a constant makes, is one 64-bit shift. */
const shiftUpperHalf: RuleBody = (m, a, { constant = 0n }) => {
  const [upper] = a.inputs;
  const isUpperHalf = m.isSole(a, 'trunc') && m.isSole(upper, 'lshr') && upper.inputs[1].constant === 32n;
  if (!isUpperHalf || constant <= 0n || constant >= 32n) return undefined;
  return m.emit((m.node.op === 'lshr' ? rows.shr : rows.sar).immediate(8), upper.inputs[0], 32n + constant);
};

function zeroExtend(m: Selector, a: Node, bits: number): Reg {
  const isClearAlready = a.op !== 'load' && lanesFit(a, bits, false);
  if (isClearAlready && sizeOf(a.type) >= size(m)) return m.reg(a);
  if (bits < 32 && !isClearAlready) return emitFolded(m, movzx((bits / 8) as Size), a);
  const loaded = foldableLoad(m, a, 4);
  if (loaded) return m.emit(load(4), addressOf(m, loaded.inputs[0]));
  const isExtension = m.isSole(a, 'zext') && a.immediate < 32;
  return isExtension ? zeroExtend(m, a.inputs[0], a.immediate) : m.emit(clearUpperHalf, a);
}

const signExtend: RuleBody = (m, a) => {
  const isExtension = m.isSole(a, 'sext') && a.immediate < m.node.immediate;
  const [source, bits] = isExtension ? [a.inputs[0], a.immediate] : [a, m.node.immediate];
  if (bits === 32 && size(m) === 4) return source;
  if (bits === 32 && source.type === mt.i32 && lanesFit(source, 31, false)) return zeroExtend(m, source, 32);
  return emitFolded(m, (size(m) === 4 ? movsxTo32 : movsxTo64)((bits / 8) as Size), source);
};

const andWithMask: RuleBody = (m, a, { constant = 0n }) => {
  const bits = exactLog2(constant + 1n);
  if (bits === 8 || bits === 16 || bits === 32) return zeroExtend(m, a, bits);
  // A 32-bit `and` clears the upper half by itself, so its input need not be extended.
  const isExtended = (m.isSole(a, 'zext') || m.isSole(a, 'sext')) && a.immediate === 32;
  if (!isExtended || constant <= 0n || !fits(32, constant, true)) return undefined;
  return m.emit(clearUpperHalf, m.emit(rows.and.immediate(4), a.inputs[0], constant));
};

const isOneLess = (m: Selector, a: Node, b: Node): boolean =>
  m.isSole(a, 'add') && a.inputs[0] === b && a.inputs[1].constant === -1n;

const maskToLowest = (m: Selector, a: Node, b: Node): Reg | undefined =>
  isOneLess(m, a, b) ? m.emit(rows.blsmsk(size(m)), b) : undefined;

const loadSwapped: RuleBody = (m, a) => {
  const loaded = foldableLoad(m, a, size(m));
  return loaded && m.emit(loadReversed(size(m)), addressOf(m, loaded.inputs[0]));
};

function manipulateBits(m: Selector, a: Node, b: Node): Reg | undefined {
  const complemented = inverted(a);
  if (complemented && b.op !== 'constant') return emitFolded(m, rows.andn(size(m)), complemented, b);
  if (isOneLess(m, a, b)) return m.emit(rows.blsr(size(m)), b);
  if (m.isSole(a, 'sub') && isZero(a.inputs[0]) && a.inputs[1] === b) return m.emit(rows.blsi(size(m)), b);
  return undefined;
}

function bitCountRules(level: Level): Rule[][] {
  if (level !== 'v2') return [rule('ctlz', intTypes, unary(rows.lzcnt)), rule('cttz', intTypes, unary(rows.tzcnt))];
  const scan = (m: Selector, family: Family<Size>, a: Node, ifZero: number): Reg =>
    emitFolded(m, family(size(m)), m.constant(m.node.type, BigInt(ifZero)), a);
  return [
    rule('cttz', intTypes, (m, a) => scan(m, rows.bsf, a, size(m) * 8)),
    // The position of the highest bit, taken from 31 or 63. For zero, 63 ^ 31 is 32, and 127 ^ 63 is 64.
    rule('ctlz', intTypes, (m, a) =>
      m.emit(rows.xor.immediate(size(m)), scan(m, rows.bsr, a, size(m) * 16 - 1), size(m) * 8 - 1),
    ),
  ];
}

export function integerRules(level: Level): Rule[] {
  return [
    rule('constant', intTypes, lowerConstant),
    rule('add', intTypes, lowerAdd),
    pattern('sub', intTypes, (m, a, b) => (isZero(a) ? m.emit(rows.neg(size(m)), b) : undefined)),
    rule('sub', intTypes, withImmediate(rows.sub)),
    pattern('mul', intTypes, multiplyByConstant),
    rule('mul', intTypes, withImmediate(rows.imul)),
    rule('mulh.s', 'i64', (m, a, b) => emitFolded(m, rows.multiplyWide(true), a, b)),
    rule('mulh.u', 'i64', (m, a, b) => emitFolded(m, rows.multiplyWide(false), a, b)),
    rule('sdiv', intTypes, divide(true, 0)),
    rule('srem', intTypes, divide(true, 1)),
    rule('udiv', intTypes, divide(false, 0)),
    rule('urem', intTypes, divide(false, 1)),

    pattern('and', intTypes, andWithMask),
    level !== 'v2' ? pattern('and', intTypes, (m, a, b) => manipulateBits(m, a, b) ?? manipulateBits(m, b, a)) : [],
    rule('and', intTypes, withImmediate(rows.and)),
    pattern('or', intTypes, (m, a, b) => (m.node.flags & Flag.disjoint ? lowerAdd(m, a, b) : undefined)),
    rule('or', intTypes, withImmediate(rows.or)),
    pattern('xor', intTypes, (m, a, b) => (b.constant === -1n ? m.emit(rows.not(size(m)), a) : undefined)),
    level !== 'v2' ? pattern('xor', intTypes, (m, a, b) => maskToLowest(m, a, b) ?? maskToLowest(m, b, a)) : [],
    rule('xor', intTypes, withImmediate(rows.xor)),

    pattern('shl', intTypes, scaleField),
    rule('shl', intTypes, shift(rows.shl, level)),
    pattern('lshr', 'i32', shiftUpperHalf),
    pattern('ashr', 'i32', shiftUpperHalf),
    rule('lshr', intTypes, shift(rows.shr, level)),
    rule('ashr', intTypes, shift(rows.sar, level)),
    rule('rotl', intTypes, shift(rows.rol, level)),
    level !== 'v2' ? pattern('bswap', intTypes, loadSwapped) : [],
    rule('bswap', intTypes, unary(rows.bswap)),
    rule('ctpop', intTypes, unary(rows.popcnt)),
    ...bitCountRules(level),

    rule('zext', intTypes, (m, a) => zeroExtend(m, a, m.node.immediate)),
    rule('sext', intTypes, signExtend),
  ].flat();
}
