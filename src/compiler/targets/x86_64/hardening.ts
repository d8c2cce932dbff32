/** The stack protector's guard, zeroing of registers, and Intel's control-flow enforcement (`-fcf-protection`). */

import { isLandingPad } from '../../codegen/control-flow';
import type { HardeningHooks } from '../../codegen/harden/hooks';
import { addLandingPads } from '../../codegen/harden/landing-pads';
import { type MachineBlock, type MachineFunction, machine } from '../../codegen/machine';
import { hasAttribute } from '../../ir/attributes';
import type { IrFunction } from '../../ir/function';
import { isOn } from '../../ir/protections';
import { evexRegisters, K0, maskRegisters, R8, R9, RAX, RCX, RDI, RDX, RSI, vectorRegisters, XMM0 } from './registers';
import { allOff } from './rows/avx512/masks';
import { call, jcc, jmpIndirect, jmpUntracked, tailCall } from './rows/control';
import { endbr64, loadGlobalGuard, loadNamedThreadGuard, loadThreadGuard, segments, zeroX87 } from './rows/hardening';
import { cmp } from './rows/integer';
import { clear } from './rows/moves';
import type { Encoding } from './rows/vector-family';
import { zeros } from './rows/vector-moves';
import { fld } from './rows/x87';

/** Where glibc and musl keep the guard. */
const GUARD_OFFSET = 40;
const GNU_PROPERTY_X86_FEATURE_1_AND = 0xc000_0002;

/** Jump tables are read-only, so their jumps go untracked, and their targets need no pads. */
function trackBranches(fn: MachineFunction, source: IrFunction): void {
  const calls = [call.plain, call.wide, tailCall.plain, tailCall.wide];
  for (const { instructions, successors } of fn.blocks) {
    for (const instruction of instructions) {
      const { row, callAttributes } = instruction;
      if (row === jmpIndirect && successors.some(({ addressName }) => addressName === undefined))
        instruction.row = jmpUntracked;
      if (hasAttribute(callAttributes, 'nocf_check'))
        instruction.row = calls.find((kind) => kind('indirect') === row)?.('untracked') ?? row;
    }
  }
  const padsEntry = !hasAttribute(source.attributes, 'nocf_check');
  addLandingPads(fn, endbr64, (block) =>
    block === fn.entry ? padsEntry : block.addressName !== undefined || isLandingPad(block),
  );
}

/** `narrow` is the encoding of the target's 128-bit instructions. */
export const hardeningHooks = (narrow: Encoding, hasEvex: boolean): HardeningHooks => ({
  loadGuard(to, { kind = 'tls', register = 'fs', offset = GUARD_OFFSET, symbol }, global) {
    if (kind === 'global') return machine(loadGlobalGuard, to, global);
    const segment = segments.find((name) => name === register);
    if (kind !== 'tls' || !segment) return undefined;
    return symbol ? machine(loadNamedThreadGuard(segment), to, symbol) : machine(loadThreadGuard(segment), to, offset);
  },
  branchIfDifferent: (a, b, to) => [machine(cmp.register(8), a, b), machine(jcc('ne'), to)],
  call: (callee) => machine(call.plain('far'), callee),

  argumentRegisters: [RAX, RDI, RSI, RDX, RCX, R8, R9, ...vectorRegisters.slice(0, 8)],
  scratchRegisters: [],
  vectorRegisters: hasEvex ? [...evexRegisters, ...maskRegisters] : vectorRegisters,
  zero: (reg) => machine(reg < XMM0 ? clear : reg < K0 ? zeros.float(narrow) : allOff(16), reg),
  zeroOthers({ blocks }) {
    const pushesIn = ({ instructions }: MachineBlock) =>
      instructions.filter(({ row }) => row === fld(4) || row === fld(8)).length;
    return [machine(zeroX87(8 - blocks.reduce((most, block) => Math.max(most, pushesIn(block)), 0)))];
  },

  controlFlowProtection: (source) =>
    isOn(source.module.moduleFlag('cf-protection-branch')) ? (fn) => trackBranches(fn, source) : undefined,
  // Calls and returns always pair up, so a shadow stack needs no code.
  property: (module) => ({
    type: GNU_PROPERTY_X86_FEATURE_1_AND,
    bits:
      Number(isOn(module.moduleFlag('cf-protection-branch'))) |
      (Number(isOn(module.moduleFlag('cf-protection-return'))) << 1),
  }),
});
