/** SSE4's rules that need no 64-bit register, and those for this machine's addresses and calls. */

import type { Transfer } from '../../codegen/generic/node';
import { address, type MachineSymbol } from '../../codegen/machine';
import { type MachineType, mt } from '../../codegen/machine-types';
import { type Rule, type RuleBody, rule } from '../../codegen/rules';
import type { VariadicEntry } from '../../codegen/target';
import { alignTo } from '../../ir/data-layout';
import { isFar, stackGrowth, threadAddressRule } from '../matching';
import { tailCall } from '../x86_64/rows/control';
import { lea } from '../x86_64/rows/integer';
import { load, store } from '../x86_64/rows/moves';
import { rulesAt } from '../x86_64/rules';
import { addressOf } from '../x86_64/rules/operands';
import {
  allocateStack,
  call,
  jumpIndirect,
  loadFromGot,
  multiply,
  readStackPointer,
  ret,
  threadAddress,
  writeStackPointer,
} from './rows';

const calling: RuleBody = (m) => {
  const { callee, hasResultPointer = false } = m.node.call as Transfer;
  const symbol = m.node.symbol as MachineSymbol;
  return m.emit(call(callee ? 'indirect' : isFar(symbol) ? 'far' : 'near', hasResultPointer), callee ?? symbol);
};

const jumpByTable: RuleBody = (m, index) => {
  const table = m.emit(lea(4), address({ symbol: { kind: 'table', targets: m.node.targets.slice() } }));
  const distance = m.emit(load(4), address({ base: table, index: m.reg(index), scale: 4 }));
  return m.emit(jumpIndirect, m.emit(lea(4), address({ base: distance, index: table })));
};

function ownRules(): Rule[] {
  return [
    rule('symbol', 'i32', (m) => {
      const symbol = m.node.symbol as MachineSymbol;
      return isFar(symbol) ? m.emit(loadFromGot, symbol) : m.emit(lea(4), address({ symbol }));
    }),
    threadAddressRule((model) => threadAddress[model], 'i32'),
    rule('slot', 'i32', (m) => m.emit(lea(4), address({ slot: m.node.slot }))),
    rule('mulh.s', 'i32', (m, a, b) => m.emit(multiply(true), a, b)),
    rule('mulh.u', 'i32', (m, a, b) => m.emit(multiply(false), a, b)),
    rule('stack.allocate', 'i32', (m, size) =>
      m.emit(allocateStack, stackGrowth(m, size), alignTo(m.fn.outgoingBytes, 16)),
    ),
    rule('stack.save', 'i32', (m) => m.emit(readStackPointer)),
    rule('stack.restore', 'void', (m, saved) => m.emit(writeStackPointer, saved)),
    rule('va.start', 'void', (m, list) =>
      m.emit(store(4), m.emit(lea(4), (m.variadic as VariadicEntry).saveArea), addressOf(m, list)),
    ),
    rule('call', 'void', calling),
    // A jump through the procedure linkage table needs %ebx, which the epilogue has restored by then.
    rule(
      'tail.call',
      'void',
      (m) => m.emit(tailCall.plain('near'), m.node.symbol as MachineSymbol),
      ({ symbol }) => symbol !== undefined && !isFar(symbol),
    ),
    rule('return', 'void', (m) => m.emit(ret(m.node.call?.hasResultPointer ?? false))),
    rule('jump.indirect', 'void', (m, to) => m.emit(jumpIndirect, to)),
    rule('jump.table', 'void', jumpByTable),
  ].flat();
}

export function i686Rules(): Rule[] {
  const own = ownRules();
  const needsWideRegister = ({ op }: Rule, type: MachineType): boolean =>
    type === mt.i64 ||
    (!type.isVector && (op === 'uitofp' || op === 'fptoui')) ||
    (op === 'bitcast' && type === mt.f64);
  const shared = rulesAt('v2').flatMap((each) => {
    const types = each.types.filter(
      (type) => !needsWideRegister(each, type) && !own.some(({ op, types }) => op === each.op && types.includes(type)),
    );
    return types.length > 0 ? { ...each, types } : [];
  });
  return [...shared, ...own];
}
