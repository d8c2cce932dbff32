/** The stack protector's guard, and zeroing of registers. */
import { type HardeningHooks, SIMULATED_GUARD } from '../../codegen/harden/hooks';
import { machine } from '../../codegen/machine';
import { registerRange } from '../../codegen/registers';
import { def, immediate, symbol } from '../../codegen/row';
import { keepingFlags } from './frame';
import { f, GPR, isGeneral, R0, r, VSX, v } from './registers';
import { Bit, cmpld, readers } from './rows/conditions';
import { bl } from './rows/control';
import { fitsSigned16, row } from './rows/define';
import { li } from './rows/integer';
import { vectorZero } from './rows/vector';

/** Where glibc and musl keep the guard, from the thread pointer. */
const GUARD_OFFSET = -0x7010;

export const loadThreadGuard = row({
  asm: 'ld {d}, {offset}(%r13)',
  operands: { d: def(GPR), offset: immediate([8, -16]) },
  doc: "Loads the stack protector's secret from the thread's own storage.",
  lanes: 'scalar',
  run: () => SIMULATED_GUARD,
});

export const loadGlobalGuard = row({
  asm: 'addis {d}, %r2, {name}@got@ha\nld {d}, {name}@got@l({d})\nld {d}, 0({d})',
  operands: { d: def(GPR), name: symbol },
  doc: "Loads the stack protector's secret from a global variable.",
  lanes: 'scalar',
  run: () => SIMULATED_GUARD,
});

export const hardening: HardeningHooks = {
  loadGuard(to, { kind = 'tls', register = 'r13', offset = GUARD_OFFSET }, global) {
    if (kind === 'global') return machine(loadGlobalGuard, to, global);
    const isReachable = kind === 'tls' && register === 'r13' && fitsSigned16(offset) && offset % 4 === 0;
    return isReachable ? machine(loadThreadGuard, to, offset) : undefined;
  },
  branchIfDifferent: (a, b, to, fn) =>
    keepingFlags(fn, R0, [
      machine(cmpld.registers, a, b),
      machine(readers[Bit.equal].branchIfClear, to),
      fn.newBlock(''),
    ]),
  call: (callee) => machine(bl, callee),

  argumentRegisters: [...registerRange(r(3), 8), ...registerRange(f(1), 13), ...registerRange(v(2), 12)],
  scratchRegisters: [R0],
  vectorRegisters: VSX.members,
  zero: (reg) => (isGeneral(reg) ? machine(li, reg, 0) : machine(vectorZero, reg)),
};
