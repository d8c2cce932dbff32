/** WebAssembly with SIMD128. */
import type { HardeningHooks } from '../../codegen/harden/hooks';
import { machine } from '../../codegen/machine';
import type { Target } from '../../codegen/target';
import { wasmSimd } from '../list';
import { abi } from './abi';
import { objectFormat } from './format';
import { frameHooks } from './frame';
import { classes, SP, valueTypeOf } from './registers';
import { allRows } from './rows/catalogue';
import { branch, call, jump, loadGuard } from './rows/control';
import { constant, op } from './rows/values';
import { fitsOffset, memoryRules } from './rules/memory';
import { scalarRules } from './rules/scalar';
import { vectorRules } from './rules/vector';

const hardening: HardeningHooks = {
  loadGuard: (to, { kind = 'global' }, global) => (kind === 'global' ? machine(loadGuard, to, global) : undefined),
  branchIfDifferent: (a, b, to) => [machine(op('i32.ne'), a, a, b), machine(branch, a, to)],
  call: (callee) => machine(call(false, undefined), callee),
  // A caller cannot see a function's locals, so there is nothing to clear.
  argumentRegisters: [],
  scratchRegisters: [],
  vectorRegisters: [],
  zero: (reg) => machine(constant('i32'), reg, 0),
};

const target: Target = {
  ...wasmSimd,
  wordBits: 64,
  pointerBits: 32,
  vectorBits: 128,
  masks: 'lanes',
  keepsVirtualRegisters: true,
  prefersAlignment: false,
  widensFromMemory: true,
  sumsWholeRegisters: true,
  classOf: (type) => classes[valueTypeOf(type)],
  classOfPhysical: (reg) => (reg === SP ? classes.i32 : classes.v128),
  addressing: () => ({ scales: [], fitsOffset, indexAndOffset: false }),
  rows: allRows,
  rules: () => [...scalarRules(), ...memoryRules(), ...vectorRules()],
  abi,
  frame: frameHooks,
  hardening,
  // Branches are turned round on the stack, where the compare can be too.
  branches: { jump, invert: () => undefined },
  syntax: { comment: '#', header: ['.globaltype __stack_pointer, i32'], functionAlign: 0 },
  objectFormat,
  machinePasses: [],
};

export const targets: readonly Target[] = [target];
