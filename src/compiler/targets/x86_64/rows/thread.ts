/** The address of a thread-local variable. The linker rewrites these sequences, so their bytes are fixed, padding included. */
import type { ThreadModel } from '../../../codegen/machine';
import { def, symbol } from '../../../codegen/row';
import { callsLoader } from '../../semantics';
import { GPR, RAX } from '../registers';
import { single, type X86Definition, type X86Row } from './family';

function finding(lines: readonly string[], doc: string, traits: Partial<X86Definition>): X86Row {
  const d = def(GPR[8], traits === callsLoader ? { fixed: RAX } : undefined);
  const run: X86Definition['run'] = ({ name }) => name;
  return single({ asm: lines.join('\n'), operands: { d, name: symbol }, doc, lanes: 'scalar', run, ...traits });
}

export const threadAddress: Readonly<Record<ThreadModel, X86Row>> = {
  generaldynamic: finding(
    ['data16 leaq {name}@TLSGD(%rip), %rdi', '.short 0x6666', 'rex64 callq __tls_get_addr@PLT'],
    "Asks the loader for a thread-local variable's address, which arrives in %rax.",
    callsLoader,
  ),
  localdynamic: finding(
    ['leaq {name}@TLSLD(%rip), %rdi', 'callq __tls_get_addr@PLT', 'leaq {name}@DTPOFF({d}), {d}'],
    "Asks the loader where this library's thread-local variables are, and adds the offset of one.",
    callsLoader,
  ),
  initialexec: finding(
    ['movq %fs:0, {d}', 'addq {name}@GOTTPOFF(%rip), {d}'],
    "Adds a thread-local variable's offset, from the global offset table, to the thread pointer.",
    { flags: 'writes' },
  ),
  localexec: finding(
    ['movq %fs:0, {d}', 'leaq {name}@TPOFF({d}), {d}'],
    "Adds a thread-local variable's offset, which the linker knows, to the thread pointer.",
    {},
  ),
};
