/** The address of a thread-local variable. The linker rewrites these sequences, so their order is fixed. */
import type { ThreadModel } from '../../../codegen/machine';
import { def, symbol } from '../../../codegen/row';
import { callsLoader } from '../../semantics';
import { GPR, r } from '../registers';
import { type Extras, type PowerRow, row } from './define';

function finding(lines: readonly string[], doc: string, extras?: Extras): PowerRow {
  const d = def(GPR, extras === callsLoader ? { fixed: r(3) } : undefined);
  return row({ asm: lines.join('\n'), operands: { d, m: symbol }, doc, lanes: 'scalar', run: ({ m }) => m, ...extras });
}

const askLoader = (entry: 'tlsgd' | 'tlsld'): string[] => [
  `addis {d}, %r2, {m}@got@${entry}@ha`,
  `addi {d}, {d}, {m}@got@${entry}@l`,
  `bl __tls_get_addr({m}@${entry})`,
  'nop',
];

export const threadAddress: Readonly<Record<ThreadModel, PowerRow>> = {
  generaldynamic: finding(
    askLoader('tlsgd'),
    "Asks the loader for a thread-local variable's address, which arrives in r3.",
    callsLoader,
  ),
  localdynamic: finding(
    [...askLoader('tlsld'), 'addis {d}, {d}, {m}@dtprel@ha', 'addi {d}, {d}, {m}@dtprel@l'],
    "Asks the loader where this library's thread-local variables are, and adds the offset of one.",
    callsLoader,
  ),
  initialexec: finding(
    ['addis {d}, %r2, {m}@got@tprel@ha', 'ld {d}, {m}@got@tprel@l({d})', 'add {d}, {d}, {m}@tls'],
    "Adds a thread-local variable's offset, from the global offset table, to the thread pointer in r13.",
  ),
  localexec: finding(
    ['addis {d}, %r13, {m}@tprel@ha', 'addi {d}, {d}, {m}@tprel@l'],
    "Adds a thread-local variable's offset, which the linker knows, to the thread pointer in r13.",
  ),
};
