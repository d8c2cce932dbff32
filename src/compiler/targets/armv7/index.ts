/** Armv7-A with VFPv4, NEON and integer division, for Linux with hard floats. */

import type { HardeningHooks } from '../../codegen/harden/hooks';
import { MachineInstruction, machine } from '../../codegen/machine';
import { registerRange } from '../../codegen/registers';
import type { Branches, Target } from '../../codegen/target';
import { Processor } from '../../codegen/timing/processor';
import { opposite } from '../arm/conditions';
import { armv7 } from '../list';
import { abi } from './abi';
import { frameHooks } from './frame';
import { inlineAssembly } from './inline-assembly';
import { floatArguments, floatClass, GPR, generalArguments, IP, Q, S, S0 } from './registers';
import { allRows, floatMemory, memory, pointer, shortMemory, takesOffset } from './rows/catalogue';
import { branch, call, jump } from './rows/control';
import { clearSingle } from './rows/float';
import { compare, constant } from './rows/integer';
import { loadGuard } from './rows/memory';
import { vectorImmediate } from './rows/neon';
import { controlRules } from './rules/control';
import { floatRules } from './rules/float';
import { integerRules } from './rules/integer';
import { laneRules } from './rules/lanes';
import { memoryRules } from './rules/memory';
import { vectorRules } from './rules/vector';
import { timings } from './timings';

const branches: Branches = {
  jump,
  invert({ row, origin }, target) {
    const [condition] = branch.keysOf(row) ?? [];
    return condition && new MachineInstruction(branch(opposite(condition)), [target], origin);
  },
};

const hardening: HardeningHooks = {
  loadGuard: (to, { kind = 'global' }, global) => (kind === 'global' ? machine(loadGuard, to, global) : undefined),
  branchIfDifferent: (a, b, to) => [machine(compare('cmp', false), a, b), machine(branch('ne'), to)],
  call: (callee) => machine(call(false), callee),
  argumentRegisters: [...generalArguments, ...floatArguments],
  scratchRegisters: [IP],
  vectorRegisters: registerRange(S0, 64),
  zero(reg) {
    if (reg < S0) return machine(constant('mov'), reg, 0);
    // A low unit is cleared alone, since its neighbour may hold the result.
    return S.members.includes(reg) ? machine(clearSingle, reg) : machine(vectorImmediate(8, false), reg - (reg % 4), 0);
  },
};

const target: Target = {
  ...armv7,
  wordBits: 32,
  pointerBits: 32,
  vectorBits: 128,
  masks: 'lanes',
  prefersAlignment: false,
  widensFromMemory: false,
  flushesSubnormals: true,
  classOf: ({ isVector, isFloat, bits }) => (isVector ? Q : isFloat ? floatClass(bits) : GPR),
  classOfPhysical: (reg) => (reg < S0 ? GPR : S),
  addressing(type) {
    const spec =
      type.kind === 'vector'
        ? pointer
        : type.kind === 'float'
          ? floatMemory
          : type.text === 'i16'
            ? shortMemory
            : memory;
    return {
      scales: spec === memory ? [1, 2, 4, 8] : spec === shortMemory ? [1] : [],
      fitsOffset: (offset) => takesOffset(spec, offset),
      indexAndOffset: false,
    };
  },
  rows: allRows,
  rules: () =>
    [integerRules, controlRules, floatRules, memoryRules, vectorRules, laneRules].flatMap((rules) => rules()),
  processors: [new Processor({ name: 'cortex-a57', title: 'Cortex-A57' }, timings)],
  abi,
  frame: frameHooks,
  hardening,
  branches,
  syntax: {
    comment: '@',
    header: [
      '.syntax unified',
      '.cpu cortex-a15',
      '.fpu neon-vfpv4',
      '.eabi_attribute Tag_ABI_VFP_args, 1',
      '.arm',
      '.cfi_sections .debug_frame',
    ],
    functionAlign: 2,

    unwindsByIndex: true,
    unquotableNames: /[^\w.$]|^\d|^([rsdqav]\d+|[fis]p|s[bl]|lr|pc)$/i,
  },
  inlineAssembly,
  machinePasses: [],
};

export const targets: readonly Target[] = [target];
