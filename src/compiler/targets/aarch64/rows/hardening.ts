/** Instructions that only hardened code has. Pads and signatures are hints, which older processors skip. */
import { SIMULATED_GUARD } from '../../../codegen/harden/hooks';
import { def, immediate, symbol } from '../../../codegen/row';
import { X } from '../registers';
import { family, single } from './family';

export const guardRegisters = ['tpidr_el0', 'tpidrro_el0', 'tpidr_el1', 'tpidr_el2', 'sp_el0'] as const;

export const loadSystemGuard = family([guardRegisters], (register) => ({
  asm: `mrs {d}, ${register}\nldr {d}, [{d}, #{offset}]`,
  operands: { d: def(X), offset: immediate([16, -8]) },
  doc: "Loads the stack protector's secret from the storage that a system register points to.",
  lanes: 'scalar',
  run: () => SIMULATED_GUARD,
}));

export const loadGlobalGuard = single({
  asm: 'adrp {d}, :got:{name}\nldr {d}, [{d}, :got_lo12:{name}]\nldr {d}, [{d}]',
  operands: { d: def(X), name: symbol },
  doc: "Loads the stack protector's secret from a global variable.",
  lanes: 'scalar',
  run: () => SIMULATED_GUARD,
});

/** The simulator keeps return addresses itself, and lets a branch land anywhere. */
const hint = { operands: {}, lanes: 'scalar', effect: 'other', run: () => {} } as const;

export const landingPad = family([['c', 'j']], (kind) => ({
  ...hint,
  asm: `bti ${kind}`,
  doc: `Marks a place where an indirect ${kind === 'c' ? 'call' : 'jump'} may land. In guarded code, landing elsewhere faults.`,
}));

export const signReturn = family([['a', 'b']], (key) => ({
  ...hint,
  asm: `paci${key}sp`,
  doc: `Signs the return address in x30 with key ${key.toUpperCase()} and the stack pointer. An indirect call may land here.`,
}));

export const authenticateReturn = family([['a', 'b']], (key) => ({
  ...hint,
  asm: `auti${key}sp`,
  doc: 'Checks and removes the signature of the return address in x30. If the address was changed, returning faults.',
}));
