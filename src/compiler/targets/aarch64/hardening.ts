/** The stack protector's guard, zeroing of registers, and `-mbranch-protection`: landing pads and signed returns. */
import { isLandingPad } from '../../codegen/control-flow';
import { leavesFunction } from '../../codegen/finish/frame';
import { inPlaceOf } from '../../codegen/finish/splice';
import { noting } from '../../codegen/finish/unwind';
import type { HardeningHooks } from '../../codegen/harden/hooks';
import { addLandingPads } from '../../codegen/harden/landing-pads';
import { type MachineBlock, type MachineFunction, machine } from '../../codegen/machine';
import { type Reg, registerRange } from '../../codegen/registers';
import { attributeValue } from '../../ir/attributes';
import type { IrFunction } from '../../ir/function';
import { isOn } from '../../ir/protections';
import { isAccessOffset } from '../arm/encodings';
import { isGeneral, isPredicate, LINK_REGISTER, P, p, SCRATCH, V, v, x } from './registers';
import { branchIf, call } from './rows/control';
import { floatZero } from './rows/float';
import {
  authenticateReturn,
  guardRegisters,
  landingPad,
  loadGlobalGuard,
  loadSystemGuard,
  signReturn,
} from './rows/hardening';
import { compare, moving } from './rows/integer';
import { pfalse } from './rows/sve-predicate';

const GNU_PROPERTY_AARCH64_FEATURE_1_AND = 0xc000_0000;
/** The module flags for its bits, from the lowest. */
const featureFlags = ['branch-target-enforcement', 'sign-return-address', 'guarded-control-stack'];

/** A module flag of 1 is the default for functions without the attribute. One of 2 says that they all have their own. */
function branchProtectionOf({ attributes, module }: IrFunction) {
  const byDefault = (flag: string) => module.moduleFlag(flag) === 1;
  const pads = attributeValue(attributes, 'branch-target-enforcement');
  const usualScope = byDefault('sign-return-address-all') ? 'all' : 'non-leaf';
  const usualKey = byDefault('sign-return-address-with-bkey') ? 'b_key' : 'a_key';
  return {
    hasPads: pads === undefined ? byDefault('branch-target-enforcement') : isOn(pads),
    scope:
      attributeValue(attributes, 'sign-return-address') ?? (byDefault('sign-return-address') ? usualScope : 'none'),
    key: (attributeValue(attributes, 'sign-return-address-key') ?? usualKey) === 'b_key' ? 'b' : 'a',
  } as const;
}

function signReturns(fn: MachineFunction, key: 'a' | 'b'): void {
  for (const { instructions } of fn.blocks) {
    const exit = instructions.at(-1);
    if (!exit || !leavesFunction(exit)) continue;
    const check = noting(machine(authenticateReturn(key)), { kind: 'signed', isSigned: false });
    instructions.splice(-1, 0, ...inPlaceOf(exit, [check]));
  }
  fn.entry.instructions.unshift(noting(machine(signReturn(key)), { kind: 'signed', isSigned: true }));
  const { entryLines } = fn;
  if (key === 'b') fn.entryLines = (...names) => ['.cfi_b_key_frame', ...(entryLines?.(...names) ?? [])];
}

function guardBranches(fn: MachineFunction): void {
  const jumpsIndirectly = ({ instructions }: MachineBlock) => instructions.at(-1)?.row.control === 'indirect';
  addLandingPads(
    fn,
    landingPad('j'),
    (block) => block.addressName !== undefined || block.predecessors.some(jumpsIndirectly) || isLandingPad(block),
  );
}

function zero(reg: Reg) {
  if (!isGeneral(reg)) return machine(isPredicate(reg) ? pfalse : floatZero, reg);
  const [row, ...immediates] = moving(0n, 64);
  return machine(row, reg, ...immediates);
}

export const hardeningHooks = (hasSve: boolean): HardeningHooks => ({
  loadGuard(to, { kind = 'global', register, offset = 0 }, global) {
    if (kind === 'global') return machine(loadGlobalGuard, to, global);
    const base = guardRegisters.find((name) => name === register?.toLowerCase());
    return kind === 'sysreg' && base && isAccessOffset(offset, 8)
      ? machine(loadSystemGuard(base), to, offset)
      : undefined;
  },
  branchIfDifferent: (a, b, to) => [machine(compare('cmp', 64, false), a, b), machine(branchIf('ne'), to)],
  call: (callee) => machine(call(true), callee),

  argumentRegisters: [...registerRange(x(0), 9), ...registerRange(v(0), 8), ...registerRange(p(0), 4)],
  scratchRegisters: [SCRATCH],
  vectorRegisters: hasSve ? [...V.members, ...P.members] : V.members,
  zero,

  controlFlowProtection(source) {
    const { hasPads, scope, key } = branchProtectionOf(source);
    if (!hasPads && scope === 'none') return undefined;
    return (fn) => {
      const savesLink = fn.entry.instructions.some(
        ({ unwind, operands }) => unwind && operands.includes(LINK_REGISTER),
      );
      if (scope === 'all' || (scope !== 'none' && savesLink)) signReturns(fn, key);
      else if (hasPads) fn.entry.instructions.unshift(machine(landingPad('c')));
      if (hasPads) guardBranches(fn);
    };
  },
  property: (module) => ({
    type: GNU_PROPERTY_AARCH64_FEATURE_1_AND,
    bits: featureFlags.reduce((bits, flag, bit) => bits | (Number(isOn(module.moduleFlag(flag))) << bit), 0),
  }),
});
