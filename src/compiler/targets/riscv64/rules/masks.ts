/** Compares, what is done with their masks, and blends. */

import type { Node } from '../../../codegen/generic/node';
import type { MachineType } from '../../../codegen/machine-types';
import { mt } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import type { Row } from '../../../codegen/row';
import type { Input, Rule, RuleBody, Selector } from '../../../codegen/rules';
import { pattern, rule } from '../../../codegen/rules';
import type { Predicate } from '../../../ir/opcodes';
import { swapPredicate } from '../../../ir/opcodes';
import { inverted } from '../../matching';
import { ZERO } from '../registers';
import type { RiscvRow } from '../rows/catalogue';
import { rowOf } from '../rows/catalogue';
import { unary, withRegister } from '../rows/integer';
import { AGNOSTIC, decode, takeLength } from '../rows/settings';
import { compareFloats, compareIntegers } from '../rows/vector-arithmetic';
import type { VectorFamily } from '../rows/vector-family';
import {
  firstLane,
  setFirstLane,
  vfirst,
  vmand,
  vmandn,
  vmclr,
  vmerge,
  vmnot,
  vmor,
  vmsbf,
  vmset,
  vmv,
  vmxor,
} from '../rows/vector-lanes';
import { unsignedLeast } from './control';
import type { Extent, LastSource, Source } from './lanes';
import {
  countLanes,
  dataTypes,
  emitBinary,
  emitLanes,
  extentOf,
  findRow,
  fixedOf,
  floatVectors,
  forKind,
  groupOf,
  intVectors,
  isUniform,
  joined,
  lanesFrom,
  lastSourceFor,
  maskTypes,
  policyOf,
  registerOf,
  scalableOf,
  settingsFor,
  trailing,
  vectorLength,
} from './lanes';
import { constant64, lowBits, timesVscale, unsigned } from './words';

export const bytesFor = (mask: MachineType): MachineType => mask.withLanes(mask.lanes, 8);

const splatOf = (m: Selector, type: MachineType, value: number, extent?: Extent): Reg =>
  emitLanes(m, vmv.int, 'i', type, [value], extent);

/** A mask as bytes that are 0 or 1, and back. Only such lanes can be moved. */
export function asBytes(m: Selector, mask: Node): Reg {
  const type = bytesFor(mask.type);
  return merge(m, type, splatOf(m, type, 0), { kind: 'i', input: 1 }, { mask });
}

export const fromBytes = (m: Selector, bytes: Source, mask: MachineType): Reg =>
  emitLanes(m, compareIntegers.ne, 'i', bytesFor(mask), [bytes, 0]);

export function merge(
  m: Selector,
  type: MachineType,
  off: Source,
  { kind, input }: LastSource,
  { length, mask }: Extent,
): Reg {
  if (mask === undefined) return emitLanes(m, forKind(vmv, kind), kind, type, [input], { length, old: off });
  const row = findRow(forKind(vmerge, kind), kind, type, length === undefined ? 'free' : 'kept') as RiscvRow;
  return m.emit(row, off, input, ...trailing(m, row, type, { length, mask, old: off }));
}

function compare(table: Partial<Record<Predicate, VectorFamily>>): RuleBody {
  const attempt = (m: Selector, predicate: Predicate, a: Node, b: Node): Reg | undefined => {
    const family = table[predicate];
    return family && (isUniform(b) || findRow(family, 'v', a.type)) ? emitBinary(m, family, a.type, [a], b) : undefined;
  };
  return (m, a, b) => {
    const { predicate } = m.node;
    const mirrored = () => attempt(m, swapPredicate(predicate), b, a);
    return (isUniform(a) ? mirrored() : undefined) ?? attempt(m, predicate, a, b) ?? mirrored();
  };
}

/** These are not one instruction on lanes, or would make a chain of blends be selected again and again. */
const STAYS_APART =
  /^(phi|register|constant|splat|undefined|bitcast|half|second|member|asm|barrier|blend|load|masked|gather|narrow|intrinsic)/;

/** Where it can, the instruction that computes `on` leaves the other lanes alone by itself. */
function computeWithin(m: Selector, on: Node, extent: Extent): Reg | undefined {
  if (!m.isSole(on, on.op) || STAYS_APART.test(on.op)) return undefined;
  const plain = m.retract(m.lower(on.op, on.type, on.inputs, on.fields));
  const own = plain && rowOf(plain);
  const row = own?.lanewise && !own.keepsLanes && !own.hasFixedOperand ? own.withPolicy?.(policyOf(extent)) : undefined;
  if (!plain || !row) return undefined;
  const inputs = plain.operands.slice(1, -2);
  const { laneBits, group } = decode(plain.operand('t'));
  const isRetied = !row.names.includes('old') && inputs[0] !== registerOf(m, extent.old as Source);
  const type = on.type.withLanes(on.type.lanes, laneBits);
  return isRetied || groupOf(type) !== group ? undefined : m.emit(row, ...inputs, ...trailing(m, row, type, extent));
}

const blendRegisters: RuleBody = (m, mask, on, off) =>
  merge(
    m,
    m.node.type,
    off,
    lastSourceFor(m, on, () => true),
    extentOf(m, mask),
  );

/** A scalar serves only for the lanes that are on. */
const blendInverted: RuleBody = (m, mask, on, off) => {
  const opposite = m.isSole(mask, 'xor') ? inverted(mask) : undefined;
  return opposite && !isUniform(on) ? blendRegisters(m, opposite, off, on) : undefined;
};

/** How many lanes `mask.while` has on. */
export function leadingCount(m: Selector, { type, inputs: [start, end] }: Node): Reg {
  const known = start.constant === 0n ? vectorLength(end, type) : undefined;
  if (known) return m.reg(known);
  const [from, to] = [unsigned(m, start), unsigned(m, end)];
  const left = from === ZERO ? to : m.emit(withRegister('sub', 64), to, unsignedLeast(m, from, to));
  return unsignedLeast(m, left, timesVscale(m, type.lanes));
}

const lowerWhile: RuleBody = (m) => {
  const type = bytesFor(m.node.type);
  return fromBytes(
    m,
    splatOf(m, type, 1, { length: { counter: leadingCount(m, m.node) }, old: splatOf(m, type, 0) }),
    m.node.type,
  );
};

const fromBits = (m: Selector, bits: Source): Reg => m.emit(setFirstLane('x'), bits, ...settingsFor(mt.v2i64, 1));

const toBits: RuleBody = (m, mask) => {
  const bits = m.emit(firstLane('x'), mask, ...settingsFor(mt.v2i64, 1));
  return mask.type.lanes < 32 ? lowBits(m, bits, mask.type.lanes) : bits;
};

function lengthRule(m: Selector, wanted: Node, { constant: lanes = 1n }: Node, { constant: isScalable }: Node): Reg {
  const type = isScalable ? maskTypes.find((each) => each.isScalable && each.lanes === Number(lanes)) : undefined;
  if (type) return m.emit(takeLength, unsigned(m, wanted), settingsFor(type, 0)[1] | AGNOSTIC);
  return unsignedLeast(m, unsigned(m, wanted), isScalable ? timesVscale(m, Number(lanes)) : constant64(m, lanes));
}

export function maskRules(): Rule[] {
  const emit = (m: Selector, row: Row, ...inputs: Input[]): Reg =>
    m.emit(row, ...inputs, ...settingsFor(m.node.keyType));
  const has =
    (table: object) =>
    ({ predicate }: Node) =>
      predicate in table || swapPredicate(predicate) in table;
  const andNot = (m: Selector, a: Node, b: Node): Reg | undefined => {
    const opposite = inverted(b);
    return opposite && emit(m, vmandn, a, opposite);
  };
  return [
    rule('icmp', intVectors, compare(compareIntegers)),
    rule('fcmp', floatVectors, compare(compareFloats), has(compareFloats)),
    pattern('blend', dataTypes, (m, mask, on, off) => computeWithin(m, on, { ...extentOf(m, mask), old: off })),
    pattern('blend', dataTypes, blendInverted),
    rule('blend', dataTypes, blendRegisters),
    rule('constant', maskTypes, (m) => {
      const { constant, bits } = m.node;
      return constant === undefined ? fromBits(m, constant64(m, bits)) : emit(m, constant === 0n ? vmclr : vmset);
    }),
    pattern('and', maskTypes, (m, a, b) => andNot(m, a, b) ?? andNot(m, b, a)),
    rule('and', maskTypes, (m, a, b) => emit(m, vmand, a, b)),
    rule('or', maskTypes, (m, a, b) => emit(m, vmor, a, b)),
    rule('xor', maskTypes, (m, a, b) => (b.constant === -1n ? emit(m, vmnot, a) : emit(m, vmxor, a, b))),
    rule('splat', maskTypes, (m, bits) =>
      fromBytes(m, emitLanes(m, vmv.int, 'x', bytesFor(m.node.type), [bits]), m.node.type),
    ),
    rule('widen.u', maskTypes, (m, a) => {
      const { immediate, type } = m.node;
      return immediate === 0
        ? a
        : fromBytes(m, lanesFrom(m, asBytes(m, a), bytesFor(a.type), immediate, type.lanes), type);
    }),
    rule('narrow', maskTypes, (m, low, high) =>
      high.op === 'undefined'
        ? low
        : fromBytes(m, joined(m, bytesFor(m.node.type), asBytes(m, low), asBytes(m, high)), m.node.type),
    ),
    rule('mask.count', maskTypes, (m, a) =>
      // The lanes before the first that is on are as many as its number, if there is one.
      a.op === 'mask.before' && a.type.isScalable
        ? unsignedLeast(m, countLanes(m, a.inputs[0], vfirst), timesVscale(m, a.type.lanes))
        : countLanes(m, a),
    ),
    rule('mask.any', maskTypes, (m, a) => m.emit(unary('snez'), countLanes(m, a))),
    rule('mask.first', maskTypes, (m, a) => m.emit(unary('seqz'), emit(m, vfirst, a))),
    rule('mask.before', maskTypes, (m, a) => emit(m, vmsbf, a)),
    rule('mask.while', scalableOf(maskTypes), lowerWhile),
    rule('mask.bits', fixedOf(maskTypes), toBits),
    rule('mask.from.bits', fixedOf(maskTypes), fromBits),
    rule('intrinsic.experimental.get.vector.length', 'i32', lengthRule),
  ].flat();
}
