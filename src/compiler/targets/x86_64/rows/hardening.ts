/** Instructions that only hardened code has. */
import { SIMULATED_GUARD } from '../../../codegen/harden/hooks';
import { def, immediate, symbol } from '../../../codegen/row';
import { GPR } from '../registers';
import { family, single } from './family';

export const segments = ['fs', 'gs'] as const;

const loadsGuard = { lanes: 'scalar', run: () => SIMULATED_GUARD } as const;

export const loadThreadGuard = family(segments, (segment) => ({
  ...loadsGuard,
  asm: `movq %${segment}:{offset}, {d}`,
  operands: { d: def(GPR[8]), offset: immediate([40, -8]) },
  doc: "Loads the stack protector's secret from the thread's own storage.",
}));

export const loadNamedThreadGuard = family(segments, (segment) => ({
  ...loadsGuard,
  asm: `movq %${segment}:{name}(%rip), {d}`,
  operands: { d: def(GPR[8]), name: symbol },
  doc: "Loads the stack protector's secret from a variable in the thread's own storage.",
}));

export const loadGlobalGuard = single({
  ...loadsGuard,
  asm: 'movq {name}@GOTPCREL(%rip), {d}\nmovq ({d}), {d}',
  operands: { d: def(GPR[8]), name: symbol },
  doc: "Loads the stack protector's secret from a global variable.",
});

const changesNothingSimulated = { operands: {}, lanes: 'scalar', effect: 'other', run: () => {} } as const;

export const endbr64 = single({
  ...changesNothingSimulated,
  asm: 'endbr64',
  doc: 'Marks a place where an indirect call or jump may land. With branch tracking on, landing elsewhere faults.',
});

/** By how many x87 registers hold no result. */
export const zeroX87 = family([6, 7, 8], (count) => ({
  ...changesNothingSimulated,
  asm: ['fldz', 'fstp %st(0)'].flatMap((line) => new Array<string>(count).fill(line)).join('\n'),
  doc: 'Zeroes the free x87 registers, by filling their stack with zeros and popping them.',
}));
