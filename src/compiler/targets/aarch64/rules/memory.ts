/** Loads, stores, addresses, atomics and the stack. */

import type { Node } from '../../../codegen/generic/node';
import { type Address, address, type MachineSymbol } from '../../../codegen/machine';
import { floatTypes, intTypes, mt, vectors128 } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import { type AddressShape, pattern, type Rule, type RuleBody, rule, type Selector } from '../../../codegen/rules';
import { alignTo } from '../../../ir/data-layout';
import type { AtomicOrdering } from '../../../ir/opcodes';
import { isAccessOffset, isBetween } from '../../arm/encodings';
import type { Size } from '../../arm/sizes';
import { accessBytes, isFar, prefetchRule, stackGrowth, threadAddressRule } from '../../matching';
import { sizeOf } from '../registers';
import {
  atomicLoad,
  atomicStore,
  barrier,
  compareAndSwapAtOnce,
  compareAndSwapLoop,
  compareAndSwapPairLoop,
  updateAtOnce,
  updateLoop,
} from '../rows/atomic';
import {
  access,
  addressOfSlot,
  addressOfSymbol,
  adrp,
  type IndexMode,
  isPrefetchOffset,
  loadOf,
  prefetch,
  storeOf,
  type TransferName,
  transfers,
} from '../rows/memory';
import { storeLane } from '../rows/neon-permute';
import { growStack, readStackPointer, writeStackPointer } from '../rows/stack';
import { threadAddress } from '../rows/thread';
import { extension } from './matching';

function encode(m: Selector, shape: AddressShape, bytes: number): readonly [Address, IndexMode] | undefined {
  const { base, index, scale, offset, symbol, slot } = shape;
  if (symbol) {
    // The low twelve bits of the address are scaled by the size, and the offset must stay in the symbol's page.
    const align = symbol.kind === 'global' && symbol.isNear ? Math.min(symbol.align, 4096) : 0;
    if (base || index || offset < 0 || offset + bytes > align || offset % bytes !== 0) return undefined;
    return [address({ base: m.emit(adrp, symbol), symbol, offset }), 'lsl'];
  }
  if (!index) return slot || (base && isAccessOffset(offset, bytes)) ? [m.address(shape), 'lsl'] : undefined;
  if (!base || slot || offset !== 0 || (scale !== 1 && scale !== bytes)) return undefined;
  const extend = m.isSole(index, index.op) ? extension(index) : undefined;
  if (extend?.from !== 32) return [m.address(shape), 'lsl'];
  return [m.address({ ...shape, index: extend.value }), extend.signed ? 'sxtw' : 'uxtw'];
}

function emitAccess(m: Selector, name: TransferName, pointer: Node, ...values: Node[]): Reg {
  for (const shape of m.addressShapes(pointer)) {
    const encoded = encode(m, shape, transfers[name].bytes);
    if (encoded) return m.emit(access(name, encoded[1]), ...values, encoded[0]);
  }
  return m.emit(access(name, 'lsl'), ...values, registerAddress(m, pointer));
}

export const registerAddress = (m: Selector, pointer: Node): Address => address({ base: m.reg(pointer) });

function loadInteger(m: Selector, pointer: Node, bytes: number, signed: boolean): Reg {
  const width = sizeOf(m.node.type);
  return emitAccess(m, loadOf(signed && 8 * bytes < width ? `signed${width}` : 'general', bytes), pointer);
}

const extendLoad: RuleBody = (m, load) => {
  const bytes = m.node.immediate / 8;
  if (load.op !== 'load' || accessBytes(load) !== bytes || !m.canFoldLoad(load)) return undefined;
  return loadInteger(m, load.inputs[0], bytes, m.node.op === 'sext');
};

/** A scalar that is loaded only to change files is loaded into the other one. */
const loadAcross =
  (kind: 'general' | 'vector'): RuleBody =>
  (m, load) => {
    const bytes = sizeOf(m.node.type) / 8;
    if (load.op !== 'load' || accessBytes(load) !== bytes || !m.canFoldLoad(load)) return undefined;
    return emitAccess(m, loadOf(kind, bytes), load.inputs[0]);
  };

/** A load of a scalar clears the rest of its register. */
export function loadAndClear(m: Selector, load: Node): Reg {
  return emitAccess(m, loadOf('cleared', load.bytes), load.inputs[0]);
}

export const loadLowLane = (m: Selector, pointer: Node, bytes: number): Reg =>
  emitAccess(m, loadOf('vector', bytes), pointer);

const loadVector: RuleBody = (m, pointer) => loadLowLane(m, pointer, accessBytes(m.node));

const storeVector: RuleBody = (m, value, pointer) =>
  emitAccess(m, storeOf('vector', accessBytes(m.node)), pointer, value);

const storeScalar: RuleBody = (m, value, pointer) => {
  const bytes = accessBytes(m.node);
  if (value.constant === 0n) return emitAccess(m, storeOf('zero', bytes), pointer);
  const source = m.isSole(value, 'bitcast') && !value.inputs[0].type.isVector ? value.inputs[0] : value;
  return emitAccess(m, storeOf(source.type.isFloat ? 'vector' : 'general', bytes), pointer, source);
};

const storeExtracted: RuleBody = (m, value, pointer) => {
  if (!m.isSole(value, 'extract')) return undefined;
  const [vector] = value.inputs;
  const size = sizeOf(vector.type);
  if (accessBytes(m.node) !== size / 8) return undefined;
  if (value.immediate === 0) return emitAccess(m, storeOf('vector', size / 8), pointer, vector);
  return m.emit(storeLane(size), vector, value.immediate, registerAddress(m, pointer));
};

const offsetSlot: RuleBody = (m, { slot }, { constant }) =>
  slot && isBetween(constant, 0, slot.bytes)
    ? m.emit(addressOfSlot, address({ slot, offset: Number(constant) }))
    : undefined;

const isPartial = ({ bytes }: Node): boolean => [1, 2, 4, 8].includes(bytes);

/** The outgoing arguments stay at the bottom of the stack, so the new memory starts above them. */
const allocateOnStack: RuleBody = (m, bytes) => {
  m.emit(growStack, stackGrowth(m, bytes));
  const top = m.typed(m.emit(readStackPointer), mt.i64);
  const outgoing = alignTo(m.fn.outgoingBytes, 16);
  return outgoing === 0 ? top : m.lower('add', mt.i64, [top, m.constant(mt.i64, BigInt(outgoing))]);
};

export const memoryRules = (): Rule[] => [
  ...rule('symbol', 'i64', (m) => {
    const symbol = m.node.symbol as MachineSymbol;
    return m.emit(addressOfSymbol(isFar(symbol)), symbol);
  }),
  ...threadAddressRule((model) => threadAddress[model]),
  ...rule('slot', 'i64', (m) => m.emit(addressOfSlot, address({ slot: m.node.slot }))),

  ...pattern('add', 'i64', offsetSlot),

  ...rule('load', intTypes, (m, pointer) => loadInteger(m, pointer, accessBytes(m.node), m.node.signed)),
  ...rule('load', [...floatTypes, ...vectors128], loadVector),
  ...rule('load.low', vectors128, loadVector, isPartial),
  ...pattern('sext', intTypes, extendLoad),
  ...pattern('zext', intTypes, extendLoad),
  ...pattern('bitcast', floatTypes, loadAcross('vector')),
  ...pattern('bitcast', intTypes, loadAcross('general')),
  ...pattern('store', [...intTypes, ...floatTypes], storeExtracted),
  ...rule('store', [...intTypes, ...floatTypes], storeScalar),
  ...rule('store', vectors128, storeVector),
  ...rule('store.low', vectors128, storeVector, isPartial),

  ...rule('stack.allocate', 'i64', allocateOnStack),
  ...rule('stack.save', 'i64', (m) => m.emit(readStackPointer)),
  ...rule('stack.restore', 'void', (m, saved) => m.emit(writeStackPointer, saved)),
];

const acquiring: readonly (AtomicOrdering | undefined)[] = ['acquire', 'acq_rel', 'seq_cst'];
const releasing: readonly (AtomicOrdering | undefined)[] = ['release', 'acq_rel', 'seq_cst'];

function atomicity({ node }: Selector): readonly [size: Size, acquires: boolean, releases: boolean] {
  return [(8 * node.bytes) as Size, acquiring.includes(node.ordering), releasing.includes(node.ordering)];
}

/** `hasLse` says that the machine has Armv8.1's single-instruction atomics. */
export function atomicRules(hasLse: boolean): Rule[] {
  const update =
    (name: 'xchg' | 'add'): RuleBody =>
    (m, pointer, value) =>
      m.emit((hasLse ? updateAtOnce : updateLoop)(name, ...atomicity(m)), registerAddress(m, pointer), value);
  const compareAndSwap = hasLse ? compareAndSwapAtOnce : compareAndSwapLoop;
  return [
    ...prefetchRule((m, pointer, isWrite, locality) => {
      const near = m
        .addressShapes(pointer)
        .find(({ base, index, offset }) => base && !index && isPrefetchOffset(offset));
      return m.emit(prefetch(isWrite, locality), near ? m.address(near) : registerAddress(m, pointer));
    }),
    ...rule('fence', 'void', (m) => m.emit(barrier(m.node.ordering === 'acquire' ? 'ishld' : 'ish'))),
    ...rule('atomic.load', intTypes, (m, pointer) => {
      const [size, acquires] = atomicity(m);
      return m.emit(atomicLoad(size, acquires), registerAddress(m, pointer));
    }),
    ...rule('atomic.store', intTypes, (m, value, pointer) => {
      const [size, , releases] = atomicity(m);
      return m.emit(atomicStore(size, releases), value, registerAddress(m, pointer));
    }),
    ...rule('atomic.xchg', intTypes, update('xchg')),
    ...rule('atomic.add', intTypes, update('add')),
    ...rule('atomic.cmpxchg', intTypes, (m, pointer, expected, value) =>
      m.emit(compareAndSwap(...atomicity(m)), registerAddress(m, pointer), expected, value),
    ),
    ...rule('atomic.cmpxchg.pair', 'i64', (m, pointer, ...words) => {
      const [, acquires, releases] = atomicity(m);
      return m.pair(m.emitAll(compareAndSwapPairLoop(acquires, releases), registerAddress(m, pointer), ...words));
    }),
  ];
}
