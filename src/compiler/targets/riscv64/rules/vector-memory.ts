/** Vector loads and stores, and the permutes of scalable vectors, which are strided accesses to the stack. */

import type { Node } from '../../../codegen/generic/node';
import { address } from '../../../codegen/machine';
import type { MachineType } from '../../../codegen/machine-types';
import { NO_REG, type Reg } from '../../../codegen/registers';
import { type Input, pattern, type Rule, type RuleBody, rule, type Selector } from '../../../codegen/rules';
import { exactLog2, fits } from '../../../ir/arithmetic';
import { keysOf, range } from '../../../ir/lists';
import { laneBitsOf } from '../../matching';
import { addressOfSlot, withRegister } from '../rows/integer';
import { registersIn } from '../rows/settings';
import { integer, narrowingShift, widening } from '../rows/vector-arithmetic';
import { loadLanes, moveMask, type Pattern, segments, storeLanes } from '../rows/vector-memory';
import {
  amount,
  countedExtent,
  dataTypes,
  type Extent,
  emitLanes,
  extendLanes,
  extentOf,
  fixedOf,
  groupOf,
  intVectors,
  maskTypes,
  policyOf,
  registerOf,
  type Source,
  scalableOf,
  settingsFor,
  trailing,
  vectorLength,
} from './lanes';
import { asBytes, bytesFor, fromBytes } from './masks';
import { constant64, extended, operandOf, plus, timesVscale } from './words';

interface Access {
  readonly type: MachineType;
  readonly base: Source;
  readonly pattern?: Pattern;
  /** A stride, or offsets of 64 bits. */
  readonly step?: Source;
}

const spanFor = (type: MachineType): number => registersIn(groupOf(type));
const offsetsFor = (type: MachineType): MachineType => type.withLanes(type.lanes, 64, false);

function keysFor({ type, pattern = 'unit' }: Access): [Pattern, number, number, number] {
  return pattern === 'indexed'
    ? [pattern, 64, spanFor(type), spanFor(offsetsFor(type))]
    : [pattern, type.laneBits, spanFor(type), 1];
}

const placeOf = (m: Selector, { base, step }: Access): Input[] => [
  address({ base: registerOf(m, base) }),
  ...(step === undefined ? [] : [step]),
];

function loadAll(m: Selector, access: Access, extent: Extent = {}): Reg[] {
  const row = loadLanes(...keysFor(access), policyOf(extent));
  return m.emitAll(row, ...placeOf(m, access), ...trailing(m, row, access.type, extent));
}

const loadFrom = (m: Selector, access: Access, extent?: Extent): Reg => loadAll(m, access, extent)[0];

function storeTo(m: Selector, value: Source, access: Access, extent: Extent = {}): Reg {
  const row = storeLanes(...keysFor(access), extent.mask !== undefined);
  return m.emit(row, value, ...placeOf(m, access), ...trailing(m, row, access.type, extent));
}

/** A lane must be aligned, so a whole vector that may not be goes as bytes. */
function wholeAccess({ keyType, align }: Node, base: Node, isWhole = true): Access {
  return { type: isWhole && 8 * align < keyType.laneBits && keyType.bits <= 512 ? keyType.viewedAs(8) : keyType, base };
}

function lowLanes({ keyType, bytes, align }: Node, base: Node): [Access, Extent] {
  const laneBits = Math.min(keyType.laneBits, 8 * bytes, 8 * align);
  return [{ type: keyType.viewedAs(laneBits), base }, { length: (8 * bytes) / laneBits }];
}

/** `old` in the lanes that are left out, if there are any and it matters. */
function keeping(extent: Extent, old: () => Source | undefined): Extent {
  return extent.length === undefined && extent.mask === undefined ? extent : { ...extent, old: old() };
}

const maskedLoad: RuleBody = (m, pointer, mask) => {
  const { type, immediate: isLoose } = m.node;
  const extent = keeping(extentOf(m, mask), () => (isLoose ? undefined : m.constant(type, 0n)));
  return loadFrom(m, wholeAccess(m.node, pointer, mask.constant === -1n), extent);
};

/** The byte offsets of a gather or scatter. */
function offsetsOf(m: Selector, { op, immediate: scale }: Node, indices: Node): Source {
  const type = offsetsFor(indices.type);
  const isExtension =
    indices.op.startsWith('widen.') &&
    indices.immediate === 0 &&
    laneBitsOf(indices.inputs[0]) === 32 &&
    type === indices.type;
  if (type !== indices.type || (isExtension && fits(31, BigInt(scale), false))) {
    const isSigned = isExtension ? indices.op === 'widen.s' : !op.endsWith('.u');
    return emitLanes(m, widening.mul[+isSigned], 'x', type.withLanes(type.lanes, 32), [
      isExtension ? indices.inputs[0] : indices,
      constant64(m, scale),
    ]);
  }
  const power = exactLog2(BigInt(scale));
  if (power === 0) return indices;
  const { kind, input } = power === undefined ? { kind: 'x' as const, input: constant64(m, scale) } : amount(m, power);
  return emitLanes(m, power === undefined ? integer.mul : integer.sll, kind, type, [indices, input]);
}

const inMemory = ({ keyType, bytes }: Node): MachineType => keyType.withLanes(keyType.lanes, 8 * bytes);

function gather(m: Selector, node: Node): Reg {
  const [base, indices, mask, otherwise] = node.inputs;
  const type = inMemory(node);
  const kept = () => (otherwise.op === 'undefined' ? undefined : otherwise);
  return loadFrom(
    m,
    { type, base: operandOf(m, base), pattern: 'indexed', step: offsetsOf(m, node, indices) },
    keeping(extentOf(m, mask), kept),
  );
}

/** Narrow values are gathered into lanes as wide as their indices, only to be narrowed again. */
const gatherNarrowLanes: RuleBody = (m) => {
  let source = m.node;
  while (source.op === 'narrow' && source.inputs.length === 1 && source.inputs[0].useCount === 1)
    [source] = source.inputs;
  const isDirect = source.op.startsWith('gather') && m.isSole(source, source.op) && source.epoch === m.node.epoch;
  return isDirect && inMemory(source) === m.node.type ? gather(m, source) : undefined;
};

const scatter: RuleBody = (m, value, base, indices, mask) => {
  const type = inMemory(m.node);
  const [source] = value.inputs;
  let stored: Source = value;
  if (
    type !== value.type &&
    value.op.startsWith('widen.') &&
    value.immediate === 0 &&
    laneBitsOf(source) === type.laneBits
  )
    stored = source;
  else
    for (let bits = laneBitsOf(value) / 2; bits >= type.laneBits; bits /= 2)
      stored = emitLanes(m, narrowingShift.srl, 'i', type.withLanes(type.lanes, bits), [stored, 0]);
  return storeTo(
    m,
    stored,
    { type, base: operandOf(m, base), pattern: 'indexed', step: offsetsOf(m, m.node, indices) },
    extentOf(m, mask),
  );
};

function indexedRules(): Rule[][] {
  // Lanes of under 32 bits are asked about, and then gathered as wider ones.
  const hasRoom = ({ keyType, immediate }: Node): boolean =>
    keyType.laneBits !== 32 || (groupOf(keyType) < 8 && fits(31, BigInt(immediate), false));
  const lowerGather: RuleBody = (m) => extendLanes(m, gather(m, m.node), 8 * m.node.bytes, m.node.type, m.node.signed);
  return (['', '.u'] as const).flatMap((ending) => [
    rule(`gather${ending}`, dataTypes, lowerGather, hasRoom),
    rule(`scatter${ending}`, dataTypes, scatter, hasRoom),
  ]);
}

/** The registers that the fields of a load have promised. They are selected before it. */
const promises = new WeakMap<Node, Reg[]>();

function promiseField(m: Selector, load: Node, field: number): Reg {
  const promised = promises.get(load) ?? [];
  promises.set(load, promised);
  promised[field] ??= m.newRegister(m.node.type);
  return promised[field];
}

function keepPromises(m: Selector, fields: readonly Reg[]): Reg {
  for (const [field, reg] of fields.entries()) {
    const promised = promises.get(m.node)?.[field];
    if (promised !== undefined) m.copy(promised, reg);
  }
  return fields[0];
}

const fieldOf = (m: Selector, type: MachineType, base: Source, count: number, field: number): Access => ({
  type,
  base: field === 0 ? base : plus(m, base, (field * type.laneBits) / 8),
  pattern: 'strided',
  step: constant64(m, (count * type.laneBits) / 8),
});

function loadRecords(m: Selector, base: Node, count: number, length?: Extent['length']): Reg {
  const { type } = m.node;
  const row = segments.find(false, count, type.laneBits, spanFor(type));
  if (row) return keepPromises(m, m.emitAll(row, address({ base: m.reg(base) }), ...settingsFor(type, length)));
  return keepPromises(
    m,
    range(count).map((field) => loadFrom(m, fieldOf(m, type, base, count, field), { length })),
  );
}

function storeRecords(
  m: Selector,
  base: Source,
  fields: readonly Source[],
  type: MachineType,
  length?: Extent['length'],
): Reg {
  const row = segments.find(true, fields.length, type.laneBits, spanFor(type));
  if (row) return m.emit(row, ...fields, address({ base: registerOf(m, base) }), ...settingsFor(type, length));
  for (const [field, value] of fields.entries())
    storeTo(m, value, fieldOf(m, type, base, fields.length, field), { length });
  return NO_REG;
}

function recordRules(): Rule[][] {
  const types = scalableOf(dataTypes);
  const counter = (m: Selector, count: Node, type: MachineType) => ({
    counter: extended(m, vectorLength(count, type) ?? count),
  });
  return [
    rule('load.members', types, (m, base) => loadRecords(m, base, m.node.immediate)),
    rule('member', types, (m, load) => promiseField(m, load, m.node.immediate)),
    rule('store.members', types, (m, ...inputs) =>
      storeRecords(m, inputs.at(-1) as Node, inputs.slice(0, -1), inputs[0].type),
    ),
    rule('intrinsic.lanewise.segments.load', types, (m, base, count, fields) =>
      loadRecords(m, base, Number(fields.constant), counter(m, count, m.node.type)),
    ),
    rule('intrinsic.lanewise.segments.field', types, (m, load, field) => promiseField(m, load, Number(field.constant))),
    ...range(7).map((extra) =>
      rule(`intrinsic.lanewise.segments.store${2 + extra}`, 'void', (m, base, count, ...fields) =>
        storeRecords(m, base, fields, fields[0].type, counter(m, count, fields[0].type)),
      ),
    ),
  ];
}

type Permute = (m: Selector, type: MachineType, sources: readonly Source[], room: Reg, bytes: Reg) => Reg;

/** `room` holds two vectors, each of `bytes`. A mask goes as bytes. */
function throughStack(permute: Permute): RuleBody {
  return (m, ...inputs) => {
    const own = m.node.type;
    const type = own.isPredicate ? bytesFor(own) : own;
    const room = m.emit(addressOfSlot, address({ slot: m.fn.newSlot(Math.max(8, type.bits / 4), 8, true) }));
    const result = permute(
      m,
      type,
      inputs.map((input) => (own.isPredicate ? asBytes(m, input) : input)),
      room,
      timesVscale(m, type.bits / 8),
    );
    return own.isPredicate ? fromBytes(m, result, own) : result;
  };
}

function stackPermuteRules(): Rule[][] {
  const types = scalableOf([...dataTypes, ...maskTypes]);
  const after = (m: Selector, room: Reg, bytes: Reg): Reg => m.emit(withRegister('add', 64), room, bytes);
  const zip =
    (isHigh: boolean): Permute =>
    (m, type, sources, room, bytes) => {
      storeRecords(m, room, sources, type);
      return loadFrom(m, { type, base: isHigh ? after(m, room, bytes) : room });
    };
  const unzip =
    (field: number): Permute =>
    (m, type, [a, b], room, bytes) => {
      storeTo(m, a, { type, base: room });
      storeTo(m, b, { type, base: after(m, room, bytes) });
      return loadFrom(m, fieldOf(m, type, room, 2, field));
    };
  const reverse: Permute = (m, type, [a], room, bytes) => {
    storeTo(m, a, { type, base: room });
    return loadFrom(m, {
      type,
      base: plus(m, after(m, room, bytes), -type.laneBits / 8),
      pattern: 'strided',
      step: constant64(m, -type.laneBits / 8),
    });
  };
  const permutes = {
    reverse,
    'zip.low': zip(false),
    'zip.high': zip(true),
    'unzip.even': unzip(0),
    'unzip.odd': unzip(1),
  };
  return keysOf(permutes).map((op) => rule(op, types, throughStack(permutes[op])));
}

export function vectorMemoryRules(): Rule[] {
  const narrowest = fixedOf(dataTypes).filter(({ bits }) => bits === 128);
  const strided = (m: Selector, type: MachineType, base: Node, step: Node): Access => ({
    type,
    base,
    pattern: 'strided',
    step: extended(m, step),
  });
  const wholeBytes = scalableOf(maskTypes).filter(({ lanes }) => lanes >= 8);
  const hasLanes = ({ inputs }: Node): boolean => !inputs[0].type.isPredicate;
  return [
    rule('load', fixedOf(dataTypes), (m, pointer) => loadFrom(m, wholeAccess(m.node, pointer))),
    rule('store', fixedOf(dataTypes), (m, value, pointer) => storeTo(m, value, wholeAccess(m.node, pointer))),
    rule('load.low', narrowest, (m, pointer) => loadFrom(m, ...lowLanes(m.node, pointer))),
    rule('store.low', narrowest, (m, value, pointer) => storeTo(m, value, ...lowLanes(m.node, pointer))),
    rule('load', wholeBytes, (m, pointer) =>
      m.emit(moveMask(false), address({ base: m.reg(pointer) }), ...settingsFor(m.node.type)),
    ),
    rule('store', wholeBytes, (m, mask, pointer) =>
      m.emit(moveMask(true), mask, address({ base: m.reg(pointer) }), ...settingsFor(mask.type)),
    ),
    rule('masked.load', dataTypes, maskedLoad),
    rule('masked.store', dataTypes, (m, value, pointer, mask) =>
      storeTo(m, value, wholeAccess(m.node, pointer, mask.constant === -1n), extentOf(m, mask)),
    ),
    rule('intrinsic.experimental.vp.strided.load', dataTypes, (m, base, step, mask, count) =>
      loadFrom(m, strided(m, m.node.type, base, step), countedExtent(m, mask, count)),
    ),
    rule(
      'intrinsic.experimental.vp.strided.store',
      'void',
      (m, value, base, step, mask, count) =>
        storeTo(m, value, strided(m, value.type, base, step), countedExtent(m, mask, count)),
      hasLanes,
    ),
    rule('intrinsic.vp.load.ff', dataTypes, (m, base, mask, count) =>
      m.pair(loadAll(m, { type: m.node.type, base, pattern: 'first' }, countedExtent(m, mask, count))),
    ),
    pattern('narrow', intVectors, gatherNarrowLanes),
    ...indexedRules(),
    ...recordRules(),
    ...stackPermuteRules(),
  ].flat();
}
