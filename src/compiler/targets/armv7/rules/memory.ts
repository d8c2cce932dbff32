/** Addresses, loads and stores, and atomic operations. */

import type { Node } from '../../../codegen/generic/node';
import { type Address, address, type MachineSymbol } from '../../../codegen/machine';
import { floatTypes, mt, vectors128 } from '../../../codegen/machine-types';
import { NO_REG, type Reg } from '../../../codegen/registers';
import type { Row } from '../../../codegen/row';
import { type AddressShape, type Input, type Rule, type RuleBody, rule, type Selector } from '../../../codegen/rules';
import type { VariadicEntry } from '../../../codegen/target';
import { alignTo } from '../../../ir/data-layout';
import { accessBytes, isFar, prefetchRule, stackGrowth, threadAddressRule } from '../../matching';
import { memory, shortMemory, takesOffset } from '../rows/catalogue';
import { fromCore, fromWords, toCore, toWords } from '../rows/float';
import { allocateStack, readStackPointer, writeStackPointer } from '../rows/integer';
import {
  addressOfSlot,
  barrier,
  compareAndSwap,
  farAddress,
  load,
  loadFloat,
  loadLow,
  loadVector,
  nearAddress,
  preload,
  store,
  storeFloat,
  storeLow,
  storeVector,
  threadAddress,
} from '../rows/memory';

function addressFor(m: Selector, { operands: { at } }: Row, pointer: Node): Address {
  const fits = ({ base, index, scale, symbol, offset }: AddressShape): boolean => {
    if (symbol) return false;
    if (!index) return takesOffset(at, offset);
    return base !== undefined && offset === 0 && (at === memory || (at === shortMemory && scale === 1));
  };
  return m.address(m.addressShapes(pointer).find(fits) as AddressShape);
}

const access = (m: Selector, row: Row, pointer: Node, ...inputs: Input[]): Reg =>
  m.emit(row, ...inputs, addressFor(m, row, pointer));

const loadInteger: RuleBody = (m, pointer) =>
  access(m, load(accessBytes(m.node), m.node.signed && accessBytes(m.node) < 4), pointer);
const storeInteger: RuleBody = (m, value, pointer) => access(m, store(accessBytes(m.node)), pointer, value);
const wordAt = (m: Selector, pointer: Node, word: number): Address =>
  address({ base: m.reg(pointer), offset: 4 * word });

/** VFP faults on an address that is no multiple of 4, and the core does not. */
const loadScalar: RuleBody = (m, pointer) => {
  const { type, align } = m.node;
  if (align >= 4) return access(m, loadFloat(type.bits as 32), pointer);
  const word = (index: number): Reg => m.emit(load(4, false), wordAt(m, pointer, index));
  return type === mt.f32 ? m.emit(fromCore, word(0)) : m.emit(fromWords, word(0), word(1));
};

const storeScalar: RuleBody = (m, value, pointer) => {
  if (m.node.align >= 4) return access(m, storeFloat(value.type.bits as 32), pointer, value);
  for (const [index, word] of m.emitAll(value.type === mt.f32 ? toCore : toWords, value).entries())
    m.emit(store(4), word, wordAt(m, pointer, index));
  return NO_REG;
};

function fenced(body: RuleBody): RuleBody {
  return (m, ...inputs) => {
    const { ordering, op } = m.node;
    const isRelaxed = ordering === 'monotonic' || ordering === 'unordered';
    if (!isRelaxed && op !== 'atomic.load') m.emit(barrier);
    const result = body(m, ...inputs);
    if (!isRelaxed && ordering !== 'release') m.emit(barrier);
    return result;
  };
}

export function memoryRules(): Rule[] {
  const lanes = ({ keyType }: Node) => keyType.laneBits as 8;
  const low = ({ bytes }: Node) => (8 * bytes) as 8;
  const isLane = ({ bytes }: Node): boolean => [1, 2, 4, 8].includes(bytes);
  return [
    rule('symbol', 'i32', (m) =>
      m.emit(isFar(m.node.symbol as MachineSymbol) ? farAddress : nearAddress, m.node.symbol as MachineSymbol),
    ),
    threadAddressRule((model) => threadAddress[model], 'i32'),
    rule('slot', 'i32', (m) => m.emit(addressOfSlot, address({ slot: m.node.slot }))),
    rule('load', 'i32', loadInteger),
    rule('store', 'i32', storeInteger),
    rule('load', floatTypes, loadScalar),
    rule('store', floatTypes, storeScalar),
    rule('load', vectors128, (m, pointer) => access(m, loadVector(lanes(m.node)), pointer)),
    rule('store', vectors128, (m, value, pointer) => access(m, storeVector(lanes(m.node)), pointer, value)),
    rule(
      'load.low',
      vectors128,
      (m, pointer) => access(m, loadLow(low(m.node)), pointer, m.undefined(m.node.type)),
      isLane,
    ),
    rule('store.low', vectors128, (m, value, pointer) => access(m, storeLow(low(m.node)), pointer, value), isLane),
    prefetchRule((m, pointer) => m.emit(preload, pointer)),
    rule('fence', 'void', (m) => m.emit(barrier)),
    rule('atomic.load', 'i32', fenced(loadInteger)),
    rule('atomic.store', 'i32', fenced(storeInteger)),
    rule(
      'atomic.cmpxchg',
      'i32',
      fenced((m, pointer, expected, next) =>
        m.emit(compareAndSwap(accessBytes(m.node)), wordAt(m, pointer, 0), expected, next),
      ),
    ),
    rule('stack.allocate', 'i32', (m, size) => {
      const above = m.constant(mt.i32, BigInt(alignTo(m.fn.outgoingBytes, 16)));
      return m.lower('add', mt.i32, [m.emit(allocateStack, stackGrowth(m, size)), above]);
    }),
    rule('stack.save', 'i32', (m) => m.emit(readStackPointer)),
    rule('stack.restore', 'void', (m, saved) => m.emit(writeStackPointer, saved)),
    rule('va.start', 'void', (m, list) =>
      access(m, store(4), list, m.emit(addressOfSlot, (m.variadic as VariadicEntry).saveArea)),
    ),
  ].flat();
}
