/** Jumps, calls and the stack. */

import { address, type TableSymbol } from '../../../codegen/machine';
import { mt } from '../../../codegen/machine-types';
import { type Rule, rule } from '../../../codegen/rules';
import { alignTo } from '../../../ir/data-layout';
import { stackGrowth } from '../../matching';
import { FRAME_HEADER_BYTES } from '../abi';
import { mfcr, mtcrf } from '../rows/conditions';
import * as rows from '../rows/control';
import { add, neg, sldi } from '../rows/integer';
import { addressOf, lwa, std } from '../rows/memory';
import { tocRelative } from './constants';
import { storeWith } from './memory';

export const controlRules = (): Rule[] =>
  [
    rule('jump', 'void', (m) => m.emit(rows.b, m.node.targets[0])),
    rule('jump.indirect', 'void', (m, target) => m.emit(rows.bctr, target)),
    rule('jump.table', 'void', (m, index) => {
      const symbol: TableSymbol = { kind: 'table', targets: [...m.node.targets] };
      const table = m.emit(addressOf, tocRelative(m, symbol));
      const distance = m.emit(lwa.indexed, address({ base: table, index: m.emit(sldi, index, 2) }));
      return m.emit(rows.bctr, m.emit(add, table, distance));
    }),
    rule('return', 'void', (m) => m.emit(rows.blr)),
    rule('flags.save', 'i64', (m) => m.emit(mfcr)),
    rule('flags.restore', 'void', (m, flags) => m.emit(mtcrf, flags)),
    rule('trap', 'void', (m) => m.emit(rows.trap)),
    rule('call', 'void', (m) => {
      const { symbol, inputs } = m.node;
      return symbol ? m.emit(rows.bl, symbol) : m.emit(rows.bctrl, inputs[inputs.length - 1]);
    }),
    // A function from another file, even a `dso_local` one, may change r2, and nobody would be left to restore it.
    rule(
      'tail.call',
      'void',
      (m) => m.node.symbol && m.emit(rows.tailCall, m.node.symbol),
      ({ symbol }) => symbol?.kind === 'global' && symbol.isNear && symbol.isDefinedHere === true,
    ),

    // The frame's header and the area for outgoing arguments stay at the bottom of the stack.
    rule('stack.allocate', 'i64', (m, bytes) => {
      m.emit(rows.growStack, m.emit(neg, stackGrowth(m, bytes)));
      const below = m.constant(mt.i64, BigInt(FRAME_HEADER_BYTES + alignTo(m.fn.outgoingBytes, 16)));
      return m.emit(add, m.emit(rows.readStack), below);
    }),
    rule('stack.save', 'i64', (m) => m.emit(rows.readStack)),
    rule('stack.restore', 'void', (m, pointer) => m.emit(rows.moveStack, pointer)),
    rule(
      'va.start',
      'void',
      (m, list) => m.variadic && storeWith(m, std, m.emit(addressOf, m.variadic.saveArea), list),
    ),
  ].flat();
