/** The address of a thread-local variable. The linker rewrites these sequences, so their registers and order are fixed. */
import type { ThreadModel } from '../../../codegen/machine';
import { def, type Row, symbol } from '../../../codegen/row';
import { callsLoader } from '../../semantics';
import { X, x } from '../registers';
import { single } from './family';

const byDescriptor = single({
  asm: [
    'adrp {d}, :tlsdesc:{symbol}',
    'ldr x1, [{d}, :tlsdesc_lo12:{symbol}]',
    'add {d}, {d}, :tlsdesc_lo12:{symbol}',
    '.tlsdesccall {symbol}',
    'blr x1',
    'mrs x1, tpidr_el0',
    'add {d}, x1, {d}',
  ].join('\n'),
  operands: { d: def(X, { fixed: x(0) }), symbol },
  doc: "Asks the loader for a thread-local variable's offset, and adds the thread pointer.",
  lanes: 'scalar',
  ...callsLoader,
  run: ({ symbol }) => symbol,
});

export const threadAddress: Readonly<Record<ThreadModel, Row>> = {
  generaldynamic: byDescriptor,
  // As in LLVM. A descriptor for the whole library would save nothing on one variable.
  localdynamic: byDescriptor,
  initialexec: single({
    asm: [
      'adrp {d}, :gottprel:{symbol}',
      'ldr {d}, [{d}, :gottprel_lo12:{symbol}]',
      'mrs {thread}, tpidr_el0',
      'add {d}, {thread}, {d}',
    ].join('\n'),
    operands: { d: def(X), thread: def(X, { early: true }), symbol },
    doc: "Adds a thread-local variable's offset, from the global offset table, to the thread pointer.",
    lanes: 'scalar',
    run: ({ symbol }) => ({ d: symbol, thread: 0n }),
  }),
  localexec: single({
    asm: 'mrs {d}, tpidr_el0\nadd {d}, {d}, :tprel_hi12:{symbol}\nadd {d}, {d}, :tprel_lo12_nc:{symbol}',
    operands: { d: def(X), symbol },
    doc: "Adds a thread-local variable's offset, which the linker knows, to the thread pointer.",
    lanes: 'scalar',
    run: ({ symbol }) => symbol,
  }),
};
