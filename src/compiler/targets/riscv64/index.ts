/** RV64GCV for Linux. */

import type { HardeningHooks } from '../../codegen/harden/hooks';
import { MachineInstruction, machine } from '../../codegen/machine';
import type { TypeName } from '../../codegen/machine-types';
import type { RegisterClass } from '../../codegen/registers';
import type { Branches, Target } from '../../codegen/target';
import { Processor } from '../../codegen/timing/processor';
import { riscvVector } from '../list';
import { abi } from './abi';
import { frameHooks } from './frame';
import { inlineAssembly } from './inline-assembly';
import { shortenLengths } from './polish/lengths';
import { insertSettings } from './polish/settings';
import { F0, F32, F64, floatArguments, GPR, generalArguments, MASK, T5, T6, V0, VL, ZERO } from './registers';
import { allRows, fits12 } from './rows/catalogue';
import { branch, call, conditions, jump } from './rows/control';
import { floatFromBits } from './rows/float';
import { li, loadGuard } from './rows/integer';
import { clearRegister } from './rows/vector-lanes';
import { controlRules } from './rules/control';
import { floatRules } from './rules/float';
import { integerRules } from './rules/integer';
import { classOfVector } from './rules/lanes';
import { maskRules } from './rules/masks';
import { memoryRules } from './rules/memory';
import { permuteRules } from './rules/permutes';
import { resizingRules } from './rules/resizing';
import { vectorArithmeticRules } from './rules/vector-arithmetic';
import { vectorMemoryRules } from './rules/vector-memory';
import { timings } from './timings';

const scalarClasses: Partial<Record<TypeName, RegisterClass>> = { i32: GPR, i64: GPR, f32: F32, f64: F64 };

const branches: Branches = {
  jump,
  invert({ row, operands: [x, y], origin }, target) {
    const [condition] = branch.keysOf(row) ?? [];
    return condition && new MachineInstruction(branch(conditions[condition].inverse), [x, y, target], origin);
  },
};

const hardening: HardeningHooks = {
  loadGuard: (to, { kind = 'global' }, global) => (kind === 'global' ? machine(loadGuard, to, global) : undefined),
  branchIfDifferent: (a, b, to) => [machine(branch('ne'), a, b, to)],
  call: (callee) => machine(call(false, 'far'), callee),
  argumentRegisters: [...generalArguments, ...floatArguments],
  scratchRegisters: [T5, T6],
  vectorRegisters: [...F64.members, ...MASK.members],
  zero: (reg) =>
    reg < F0 ? machine(li, reg, 0) : reg < V0 ? machine(floatFromBits(64), reg, ZERO) : machine(clearRegister, reg),
};

const target: Target = {
  ...riscvVector,
  wordBits: 64,
  pointerBits: 64,
  vectorBits: 512,
  masks: 'predicates',
  scalable: { minBits: 8, maxBits: 512, maxVscale: 1024, hasLength: true },
  prefersAlignment: false,
  widensFromMemory: false,
  classOf: (type) => scalarClasses[type.name] ?? classOfVector(type),
  classOfPhysical: (reg) => (reg < F0 || reg >= VL ? GPR : reg < V0 ? F64 : MASK),
  // A vector access takes no offset.
  addressing: (type) => ({
    scales: [],
    fitsOffset: type.kind === 'vector' ? (offset) => offset === 0 : fits12,
    indexAndOffset: false,
  }),
  rows: allRows,
  rules: () =>
    [
      integerRules,
      controlRules,
      floatRules,
      memoryRules,
      vectorMemoryRules,
      vectorArithmeticRules,
      resizingRules,
      maskRules,
      permuteRules,
    ].flatMap((rules) => rules()),
  processors: [
    new Processor({ name: 'sifive-p670', title: 'SiFive P670', vscale: 2 }, timings),
    new Processor({ name: 'sifive-p470', title: 'SiFive P470', vscale: 2 }, timings),
  ],
  abi,
  frame: frameHooks,
  hardening,
  branches,
  syntax: {
    comment: '#',
    // Exception tables hold distances within the code, which the linker must not change.
    header: ['.attribute arch, "rv64gcv"', '.option pic', '.option norelax'],
    functionAlign: 2,

    hasPlainLebsOnly: true,
    unquotableNames: /^([xfv]\d+|f?[ast]\d+|zero|ra|[fgst]p)$|^%|[@,;"\\]/,
  },
  inlineAssembly,
  machinePasses: [],
  tune: shortenLengths,
  polish: insertSettings,
};

export const targets: readonly Target[] = [target];
