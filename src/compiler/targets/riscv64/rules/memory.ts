import type { Node } from '../../../codegen/generic/node';
import type { Address, MachineSymbol } from '../../../codegen/machine';
import { address } from '../../../codegen/machine';
import { floatTypes, intTypes } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import { NO_REG } from '../../../codegen/registers';
import type { AddressShape, Rule, RuleBody, Selector } from '../../../codegen/rules';
import { rule } from '../../../codegen/rules';
import { alignTo } from '../../../ir/data-layout';
import { accessBytes, isFar, stackGrowth, threadAddressRule } from '../../matching';
import { amo, compareAndSwap, fence } from '../rows/atomic';
import { fits12 } from '../rows/catalogue';
import { loadFloat, storeFloat } from '../rows/float';
import {
  addressOfSlot,
  allocateStack,
  farAddress,
  load,
  nearAddress,
  readStackPointer,
  store,
  threadAddress,
  withImmediate,
  withRegister,
  writeStackPointer,
} from '../rows/integer';
import { constant64, extended, lowBits, operandOf, plus } from './words';

/** Addresses, scalar loads and stores, and atomic operations. */

function addressOf(m: Selector, pointer: Node): Address {
  const shape = m.addressShapes(pointer).find(({ index, symbol, offset }) => !index && !symbol && fits12(offset));
  return m.address(shape as AddressShape);
}

/** An `i32` is always loaded with its sign. */
const loadInteger: RuleBody = (m, pointer) => {
  const bytes = accessBytes(m.node);
  return m.emit(load(bytes, m.node.signed || 8 * bytes === m.node.type.bits), addressOf(m, pointer));
};

const storeInteger: RuleBody = (m, value, pointer) =>
  m.emit(store(accessBytes(m.node)), operandOf(m, value), addressOf(m, pointer));

const isRelaxed = ({ node: { ordering } }: Selector): boolean => ordering === 'monotonic' || ordering === 'unordered';

/** A byte or halfword is a field of the word around it. */
const exchangeIfEqual: RuleBody = (m, pointer, expected, next) => {
  const bytes = accessBytes(m.node);
  const change = m.emit(withRegister('xor', 64), expected, next);
  if (bytes >= 4)
    return m.emit(
      compareAndSwap(bytes),
      address({ base: m.reg(pointer) }),
      constant64(m, -1),
      extended(m, expected),
      change,
    );
  const place = m.emit(withImmediate('sll', 64), pointer, 3);
  const placed = (value: Node | Reg): Reg => m.emit(withRegister('sll', 32), value, place);
  const word = address({ base: m.emit(withImmediate('and', 64), pointer, -4) });
  const old = m.emit(
    compareAndSwap(4),
    word,
    placed(constant64(m, 256 ** bytes - 1)),
    placed(expected),
    placed(lowBits(m, change, 8 * bytes)),
  );
  return lowBits(m, m.emit(withRegister('srl', 32), old, place), 8 * bytes);
};

function atomicRules(): Rule[][] {
  const updating =
    (name: 'swap' | 'add'): RuleBody =>
    (m, pointer, value) =>
      m.emit(amo(name, accessBytes(m.node)), address({ base: m.reg(pointer) }), value);
  const isWhole = ({ bytes }: Node): boolean => bytes >= 4;
  return [
    rule('fence', 'void', (m) => m.emit(fence('rw, rw'))),
    rule('atomic.load', intTypes, (m, pointer) => {
      if (m.node.ordering === 'seq_cst') m.emit(fence('rw, rw'));
      const value = loadInteger(m, pointer);
      if (!isRelaxed(m)) m.emit(fence('r, rw'));
      return value;
    }),
    rule('atomic.store', intTypes, (m, value, pointer) => {
      if (!isRelaxed(m)) m.emit(fence('rw, w'));
      storeInteger(m, value, pointer);
      return m.node.ordering === 'seq_cst' ? m.emit(fence('rw, rw')) : NO_REG;
    }),
    rule('atomic.xchg', intTypes, updating('swap'), isWhole),
    rule('atomic.add', intTypes, updating('add'), isWhole),
    rule('atomic.cmpxchg', intTypes, exchangeIfEqual),
  ];
}

export function memoryRules(): Rule[] {
  return [
    rule('symbol', 'i64', (m) =>
      m.emit(isFar(m.node.symbol as MachineSymbol) ? farAddress : nearAddress, m.node.symbol as MachineSymbol),
    ),
    threadAddressRule((model) => threadAddress[model]),
    rule('slot', 'i64', (m) => m.emit(addressOfSlot, address({ slot: m.node.slot }))),
    rule('load', intTypes, loadInteger),
    rule('store', intTypes, storeInteger),
    rule('load', floatTypes, (m, pointer) => m.emit(loadFloat(m.node.type.bits, false), addressOf(m, pointer))),
    rule('store', floatTypes, (m, value, pointer) => m.emit(storeFloat(value.type.bits), value, addressOf(m, pointer))),
    ...atomicRules(),
    rule('stack.allocate', 'i64', (m, size) =>
      plus(m, m.emit(allocateStack, stackGrowth(m, size)), alignTo(m.fn.outgoingBytes, 16)),
    ),
    rule('stack.save', 'i64', (m) => m.emit(readStackPointer)),
    rule('stack.restore', 'void', (m, saved) => m.emit(writeStackPointer, saved)),
  ].flat();
}
