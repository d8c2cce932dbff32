/** Addresses, loads and stores, the stack, and calls. There are no threads, so an atomic access is a plain one. */

import { CompileError } from '../../../codegen/compile-error';
import type { Node, Transfer } from '../../../codegen/generic/node';
import { type Address, address, type MachineSymbol } from '../../../codegen/machine';
import { floatTypes, intTypes, mt, vectors128 } from '../../../codegen/machine-types';
import { NO_REG, type Reg } from '../../../codegen/registers';
import { type AddressShape, pattern, type Rule, type RuleBody, rule, type Selector } from '../../../codegen/rules';
import type { VariadicEntry } from '../../../codegen/target';
import { alignTo } from '../../../ir/data-layout';
import { accessBytes } from '../../matching';
import { valueTypeOf } from '../registers';
import {
  addressOfSlot,
  branch,
  branchByTable,
  call,
  jump,
  readStackPointer,
  ret,
  unreachable,
  writeStackPointer,
} from '../rows/control';
import { choose, op, symbolAddress } from '../rows/values';
import { emitOn, number } from './scalar';

/** An offset is added without wrapping. No object lies below this, so up to it the base cannot have wrapped either. */
const LOWEST_ADDRESS = 1024;
export const fitsOffset = (offset: number): boolean => offset >= 0 && offset < LOWEST_ADDRESS;

export function addressOf(m: Selector, pointer: Node): Address {
  const suits = ({ index, symbol, slot, offset }: AddressShape): boolean =>
    !index && !symbol && (slot ? offset >= 0 : fitsOffset(offset));
  return m.address(m.addressShapes(pointer).find(suits) as AddressShape);
}

/** `8` for a byte of a wider type, and nothing for a whole value. */
const widthOf = (access: Node): string =>
  accessBytes(access) * 8 < access.keyType.bits ? String(accessBytes(access) * 8) : '';

const load: RuleBody = (m, pointer) => {
  const { type, signed } = m.node;
  const width = widthOf(m.node);
  return m.emit(op(`${valueTypeOf(type)}.load${width && `${width}_${signed ? 's' : 'u'}`}`), addressOf(m, pointer));
};

const storeOf = (m: Selector, value: Node | Reg, pointer: Node): Reg =>
  m.emit(op(`${valueTypeOf(m.node.keyType)}.store${widthOf(m.node)}`), addressOf(m, pointer), value);

const exchangeIfEqual: RuleBody = (m, pointer, expected, next) => {
  const { type } = m.node;
  const old = load(m, pointer) as Reg;
  storeOf(m, m.emit(choose(valueTypeOf(type)), next, old, emitOn(m, type, 'eq', old, expected)), pointer);
  return old;
};

const calling: RuleBody = (m) => {
  const { callee, isVariadic, arguments: passed, results } = m.node.call as Transfer;
  if (isVariadic) m.pass(passed.length, m.emit(readStackPointer));
  return m.emit(
    call(callee !== undefined, results[0] && valueTypeOf(results[0].type)),
    callee ?? (m.node.symbol as MachineSymbol),
  );
};

function refuseLabels(m: Selector): never {
  throw new CompileError(m.node.origin, 'The address of a label is not supported on WebAssembly.');
}

export function memoryRules(): Rule[] {
  const all = [...intTypes, ...floatTypes, ...vectors128];
  const addressOfSymbol: RuleBody = (m) =>
    m.node.symbol?.kind === 'block' ? refuseLabels(m) : m.emit(symbolAddress, m.node.symbol as MachineSymbol);
  return [
    rule('symbol', 'i32', addressOfSymbol),
    rule('symbol.thread', 'i32', addressOfSymbol),
    rule('slot', 'i32', (m) => m.emit(addressOfSlot, address({ slot: m.node.slot }))),
    rule('load', all, load),
    pattern('store', [...intTypes, ...floatTypes], (m, value, pointer) => {
      const isLane = m.isSole(value, 'extract') && value.inputs[0].type.laneBits === 8 * accessBytes(m.node);
      return isLane
        ? m.emit(
            op(`v128.store${8 * accessBytes(m.node)}_lane`),
            addressOf(m, pointer),
            value.inputs[0],
            value.immediate,
          )
        : undefined;
    }),
    rule('store', all, storeOf),
    rule('load.low', vectors128, (m, pointer) =>
      m.emit(op(`v128.load${8 * m.node.bytes}_${m.node.bytes < 4 ? 'splat' : 'zero'}`), addressOf(m, pointer)),
    ),
    rule('store.low', vectors128, (m, value, pointer) =>
      m.emit(op(`v128.store${8 * m.node.bytes}_lane`), addressOf(m, pointer), value, 0),
    ),
    rule('fence', 'void', () => NO_REG),
    rule('atomic.load', intTypes, load),
    rule('atomic.store', intTypes, storeOf),
    rule('atomic.cmpxchg', intTypes, exchangeIfEqual),
    rule('stack.allocate', 'i32', (m, size) => {
      const top = m.emit(op('i32.sub'), m.emit(readStackPointer), size);
      m.emit(writeStackPointer, top);
      return m.emit(op('i32.add'), top, number(m, alignTo(m.fn.outgoingBytes, 16)));
    }),
    rule('stack.save', 'i32', (m) => m.emit(readStackPointer)),
    rule('stack.restore', 'void', (m, saved) => m.emit(writeStackPointer, saved)),
    rule('va.start', 'void', (m, list) =>
      m.emit(op('i32.store'), addressOf(m, list), m.emit(op('i32.load'), (m.variadic as VariadicEntry).saveArea)),
    ),
    rule('call', 'void', calling),
    rule('return', 'void', (m) => m.emit(ret)),
    rule('trap', 'void', (m) => m.emit(unreachable)),
    rule('jump', 'void', (m) => m.emit(jump, m.node.targets[0])),
    rule('jump.indirect', 'void', refuseLabels),
    rule('jump.table', 'void', (m, index) =>
      m.emit(branchByTable, index, { kind: 'table', targets: m.node.targets.slice() }),
    ),
    rule('branch', 'void', (m, boolean) => {
      const isTestOfZero =
        boolean.op === 'icmp' &&
        boolean.predicate === 'ne' &&
        boolean.inputs[0].type === mt.i32 &&
        boolean.inputs[1].constant === 0n;
      m.emit(branch, isTestOfZero ? boolean.inputs[0] : boolean, m.node.targets[0]);
      return m.emit(jump, m.node.targets[1]);
    }),
  ].flat();
}
