/** Addresses, loads and stores of every type, and atomic operations. */

import { NONTEMPORAL, type Node } from '../../../codegen/generic/node';
import type { Operation } from '../../../codegen/generic/operations';
import { address, type MachineSymbol } from '../../../codegen/machine';
import { intTypes, type MachineType, mt } from '../../../codegen/machine-types';
import { NO_REG, type Reg } from '../../../codegen/registers';
import { pattern, type Rule, type RuleBody, rule, type Selector } from '../../../codegen/rules';
import { fits, toSigned } from '../../../ir/arithmetic';
import { alignTo } from '../../../ir/data-layout';
import { accessBytes, isFar, laneBitsOf, prefetchRule, stackGrowth, threadAddressRule } from '../../matching';
import type { Size } from '../registers';
import { storeReversed } from '../rows/bit-fields';
import { cvtpd2ps, cvttpd2dq } from '../rows/conversions';
import { type Family, inMemory, type Level } from '../rows/family';
import { type AluForms, add, and, lea, or, sub, xor } from '../rows/integer';
import * as rows from '../rows/moves';
import { movnt, movntdqa, movnti, prefetches } from '../rows/streaming';
import { threadAddress } from '../rows/thread';
import type { VectorFamily } from '../rows/vector-family';
import {
  type Access,
  aligned,
  gatherAll,
  gatherMasked,
  lowAccess,
  masked,
  scalarAccess,
  storeLane,
  unaligned,
} from '../rows/vector-moves';
import { pinsr, vpbroadcast } from '../rows/vector-shuffle';
import { lanesFrom } from './lanes';
import { signSource } from './masks';
import { addressOf, foldableLoad, immediateOf } from './operands';
import { domainOf, memberFor, twinFor, type Unit } from './unit';

const accessSize = (m: Selector): Size => accessBytes(m.node) as Size;
const isSize = (bytes: number): boolean => [1, 2, 4, 8].includes(bytes);

const loadInteger: RuleBody = (m, pointer) => {
  const size = accessSize(m);
  const from = addressOf(m, pointer);
  const isExtended = size * 8 < m.node.type.bits;
  if (size >= 4 && !(isExtended && m.node.signed)) return m.emit(rows.load(size), from);
  const signed = m.node.type === mt.i32 ? rows.movsxTo32 : rows.movsxTo64;
  return m.emit(inMemory((m.node.signed ? signed : rows.movzx)(size)), from);
};

/** Skips extensions of bits that a store of `size` bytes does not write. */
function storedPart(m: Selector, value: Node, size: number): Node {
  const changesOnlyHighBits = (node: Node): boolean =>
    m.isSole(node, 'trunc') || ((m.isSole(node, 'zext') || m.isSole(node, 'sext')) && node.immediate >= size * 8);
  let part = value;
  while (changesOnlyHighBits(part)) part = part.inputs[0];
  return part;
}

/** Any constant whose bits fit an immediate, floats included. */
const storeConstant: RuleBody = (m, value, pointer) => {
  const size = accessSize(m);
  const bits = toSigned(size * 8, value.bits);
  if (value.op !== 'constant' || !fits(32, bits, true) || 8 * size > m.target.wordBits) return undefined;
  return m.emit(rows.storeImmediate(size), bits, addressOf(m, pointer));
};

const updates: Partial<Record<Operation, AluForms>> = { add, sub, and, or, xor };

/** `*p = *p + x` is one instruction. */
const updateInPlace: RuleBody = (m, value, pointer) => {
  const size = accessSize(m);
  const operation = storedPart(m, value, size);
  const forms = updates[operation.op];
  if (!forms || !m.isSole(operation, operation.op)) return undefined;
  const isOldValue = (input: Node): boolean => foldableLoad(m, input, size)?.inputs[0] === pointer;
  const [a, b] = operation.inputs;
  if (!isOldValue(a) && (operation.op === 'sub' || !isOldValue(b))) return undefined;
  const change = isOldValue(a) ? b : a;
  const constant = immediateOf(change);
  if (constant === undefined) return m.emit(forms.update(size), addressOf(m, pointer), change);
  return m.emit(forms.updateImmediate(size), addressOf(m, pointer), toSigned(size * 8, constant));
};

const storeInteger: RuleBody = (m, value, pointer) =>
  m.emit(rows.store(accessSize(m)), storedPart(m, value, accessSize(m)), addressOf(m, pointer));

function zeroExtended(m: Selector, value: Reg): Reg {
  const size = accessSize(m);
  if (size < 4) return m.emit(rows.movzx(size), value);
  return size === 4 && m.node.type === mt.i64 ? m.emit(rows.clearUpperHalf, value) : value;
}

function atomically(family: Family<Size>): RuleBody {
  return (m, pointer, ...values) => zeroExtended(m, m.emit(family(accessSize(m)), addressOf(m, pointer), ...values));
}

/** x86 reorders only a store with a later load, so just the sequentially consistent store and fence cost anything. */
function atomicRules(): Rule[][] {
  const isSequential = (m: Selector): boolean => m.node.ordering === 'seq_cst';
  return [
    prefetchRule((m, pointer, _, locality) => m.emit(prefetches[locality], addressOf(m, pointer))),
    rule('fence', 'void', (m) => (isSequential(m) ? m.emit(rows.mfence) : NO_REG)),
    rule('atomic.load', intTypes, loadInteger),
    rule('atomic.store', intTypes, (m, value, pointer) =>
      isSequential(m)
        ? m.emit(rows.xchg(accessSize(m)), addressOf(m, pointer), value)
        : storeInteger(m, value, pointer),
    ),
    rule('atomic.xchg', intTypes, atomically(rows.xchg)),
    rule('atomic.add', intTypes, atomically(rows.xadd)),
    rule('atomic.cmpxchg', intTypes, atomically(rows.cmpxchg)),
    rule('atomic.cmpxchg.pair', 'i64', (m, pointer, ...words) =>
      m.pair(m.emitAll(rows.cmpxchg16b, addressOf(m, pointer), ...words)),
    ),
  ];
}

const storeStreaming: RuleBody = (m, value, pointer) =>
  m.node.flags & NONTEMPORAL && accessSize(m) >= 4
    ? m.emit(movnti(accessSize(m)), value, addressOf(m, pointer))
    : undefined;

const storeSwapped: RuleBody = (m, value, pointer) =>
  m.isSole(value, 'bswap') && 8 * accessSize(m) === value.type.bits
    ? m.emit(storeReversed(accessSize(m)), value.inputs[0], addressOf(m, pointer))
    : undefined;

export function scalarMemoryRules(level: Level): Rule[] {
  return [
    rule('symbol', 'i64', (m) => {
      const symbol = m.node.symbol as MachineSymbol;
      return isFar(symbol) ? m.emit(rows.loadFromGot, symbol) : m.emit(lea(8), address({ symbol }));
    }),
    threadAddressRule((model) => threadAddress[model]),
    rule('slot', 'i64', (m) => m.emit(lea(8), address({ slot: m.node.slot }))),

    rule('load', intTypes, loadInteger),
    pattern('store', intTypes, storeStreaming),
    level !== 'v2' ? pattern('store', intTypes, storeSwapped) : [],
    pattern('store', ['i32', 'i64', 'f32', 'f64'], storeConstant),
    pattern('store', intTypes, updateInPlace),
    rule('store', intTypes, storeInteger),
    ...atomicRules(),

    rule('stack.allocate', 'i64', (m, size) =>
      m.emit(rows.allocateStack, stackGrowth(m, size), alignTo(m.fn.outgoingBytes, 16)),
    ),
    rule('stack.save', 'i64', (m) => m.emit(rows.readStackPointer)),
    rule('stack.restore', 'void', (m, saved) => m.emit(rows.writeStackPointer, saved)),
  ].flat();
}

function accessFor({ keyType, align }: Node): Access {
  const { bits, isVector } = keyType;
  if (!isVector) return scalarAccess[bits / 8];
  return (align * 8 >= bits ? aligned : unaligned)[domainOf(keyType)];
}

/** The streaming instructions need a whole register's alignment. */
const streams = ({ flags, align, keyType }: Node): boolean => (flags & NONTEMPORAL) !== 0 && 8 * align >= keyType.bits;

function lowAccessFor(type: MachineType, bytes: number): Access {
  return (type.isFloat ? scalarAccess : lowAccess)[bytes];
}

function partialAccessRules(unit: Unit): Rule[][] {
  const loadLow: RuleBody = (m, pointer) => {
    const { bytes } = m.node;
    const from = addressOf(m, pointer);
    if (bytes >= 4) return unit.emit(m, lowAccess[bytes].load, from);
    if (unit.isAvx) return m.emit(inMemory(unit.row(vpbroadcast[bytes * 8])), from);
    return m.emit(inMemory(unit.row(pinsr[bytes * 8])), unit.zero(m), from, 0);
  };
  const storeLow: RuleBody = (m, value, pointer) => {
    const { bytes } = m.node;
    const to = addressOf(m, pointer);
    if (bytes < 4) return unit.emit(m, storeLane[bytes * 8], value, 0, to);
    return unit.emit(m, lowAccessFor(value.type, bytes).store, value, to);
  };
  return [
    rule('load.low', unit.vectors, loadLow, ({ bytes }) => isSize(bytes)),
    rule('store.low', unit.vectors, storeLow, ({ bytes }) => isSize(bytes)),
  ];
}

/** Two halves that were made apart are stored apart, which saves joining them. */
function storeHalves(unit: Unit): RuleBody {
  const conversions: Partial<Record<Operation, VectorFamily>> = { fptrunc: cvtpd2ps, 'fptosi.narrow': cvttpd2dq };
  return (m, value, pointer) => {
    const conversion = conversions[value.op];
    if (!m.isSole(value, conversion ? value.op : 'concat') || m.node.flags !== 0) return undefined;
    for (const [index, half] of value.inputs.entries()) {
      const stored = conversion ? unit.emit(m, conversion, half) : half;
      unit.narrow.emit(m, unaligned[domainOf(value.type)].store, stored, addressOf(m, pointer, 16 * index));
    }
    return NO_REG;
  };
}

/** A lane or a half goes straight from its vector to memory. */
export function laneStoreRules(unit: Unit): Rule[] {
  const { narrow } = unit;
  const wide = unit.holding(mt.v8i32);
  return [
    pattern('store', ['i32', 'i64', 'f32', 'f64'], (m, value, pointer) => {
      const lane = storedPart(m, value, accessSize(m));
      const bits = accessSize(m) * 8;
      if (!m.isSole(lane, 'extract') || laneBitsOf(lane.inputs[0]) !== bits) return undefined;
      const place = lane.immediate % (128 / bits);
      if (place > 0 && bits > m.target.wordBits) return undefined;
      const half = lanesFrom(m, lane.inputs[0], lane.immediate - place);
      const to = addressOf(m, pointer);
      if (place === 0 && bits >= 32) return narrow.emit(m, lowAccessFor(lane.type, bits / 8).store, half, to);
      return narrow.emit(m, storeLane[bits], half, place, to);
    }),
    unit.isWide ? pattern('store', wide.vectors, storeHalves(wide)) : [],
    pattern('store', narrow.vectors, (m, value, pointer) =>
      m.isSole(value, 'half.high')
        ? wide.emit(m, storeLane[128], value.inputs[0], 1, addressOf(m, pointer))
        : undefined,
    ),
  ].flat();
}

function maskedRules(unit: Unit): Rule[][] {
  const types = unit.vectors.filter((type) => type.laneBits >= 32);
  const formFor = <T>(m: Selector, table: Parameters<typeof memberFor<T>>[1]): T => memberFor(m.node.keyType, table);
  const gather: RuleBody = (m, base, indices, mask, otherwise) =>
    mask.constant === -1n
      ? unit.emit(m, formFor(m, gatherAll)[laneBitsOf(indices)], base, indices, m.node.immediate)
      : unit.emit(
          m,
          formFor(m, gatherMasked)[laneBitsOf(indices)],
          base,
          indices,
          m.node.immediate,
          signSource(mask),
          otherwise,
        );
  return [
    rule('masked.load', types, (m, pointer, mask) =>
      unit.emit(m, formFor(m, masked).load, addressOf(m, pointer), signSource(mask)),
    ),
    rule('masked.store', types, (m, value, pointer, mask) =>
      unit.emit(m, formFor(m, masked).store, value, addressOf(m, pointer), signSource(mask)),
    ),
    rule('gather', types, gather, ({ type, bytes, immediate }) => 8 * bytes === type.laneBits && isSize(immediate)),
  ];
}

/** Intel and AMD both promise that an aligned move of 16 bytes is atomic on a machine with AVX. */
const loadPairAtomically: RuleBody = (m, pointer) => {
  const both = m.typed(m.lower('load', mt.v2i64, [pointer], { align: 16 }), mt.v2i64);
  return m.pair([0, 1].map((immediate) => m.lower('extract', mt.i64, [both], { immediate })));
};

export function vectorMemoryRules(unit: Unit): Rule[] {
  const types = unit.ints.concat(unit.floatsAndScalars);
  return [
    pattern('load', unit.vectors, (m, pointer) =>
      streams(m.node) ? unit.emit(m, movntdqa, addressOf(m, pointer)) : undefined,
    ),
    pattern('store', unit.vectors, (m, value, pointer) =>
      streams(m.node) ? unit.emit(m, twinFor(value.type, movnt), value, addressOf(m, pointer)) : undefined,
    ),
    rule('load', types, (m, pointer) => unit.emit(m, accessFor(m.node).load, addressOf(m, pointer))),
    rule('store', types, (m, value, pointer) => unit.emit(m, accessFor(m.node).store, value, addressOf(m, pointer))),
    ...(unit.isWide ? [] : partialAccessRules(unit)),
    ...(unit.isAvx && !unit.isEvex ? maskedRules(unit) : []),
    unit.isAvx && !unit.isWide ? rule('atomic.load.pair', 'i64', loadPairAtomically) : [],
  ].flat();
}
