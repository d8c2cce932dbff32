/** The code generator, stage by stage. */

import { forgetScopes } from '../ir/alias-scopes';
import type { IrFunction } from '../ir/function';
import { holdsScalable } from '../ir/types';
import type { PassInfo } from '../passes/pass';
import { allocateRegisters } from './allocate';
import { expandForTarget } from './expand';
import { layOutFrame } from './finish/frame';
import { layOutBlocks } from './finish/layout';
import { shrinkWrap, shrinkWrapInfo } from './finish/shrink-wrap';
import type { GenericFunction } from './generic/function';
import { overflowRisks } from './harden/overflow-risk';
import { readFrameRequests } from './harden/requests';
import { protectStack } from './harden/stack-protector';
import { registerZeroing } from './harden/zero-registers';
import { leaveSsa } from './leave-ssa';
import { legalise } from './legalise';
import type { MachineFunction } from './machine';
import { optimiseMachineCode } from './optimise';
import { prepareBranches } from './prepare-branches';
import type { Reg } from './registers';
import { select } from './select';
import { reduceStrength } from './strength-reduce';
import type { MachinePass, Target } from './target';

export type Snapshot =
  | { readonly kind: 'ir'; readonly fn: IrFunction }
  | { readonly kind: 'generic'; readonly fn: GenericFunction }
  | { readonly kind: 'machine'; readonly fn: MachineFunction };

/** The stages that cannot be switched off, in order. The two that harden run only where the IR asks for them.
 * The target's own passes come after `machine-optimise`. */
export const codeStages = {
  expand: 'Rewrites, in plainer IR, the intrinsics and operations that the target has no instruction for.',
  'strength-reduce': "Gives each inner loop the counters and pointers that suit the target's addressing modes.",
  'prepare-branches':
    'Puts each compare beside its branch, splits a branch on two conditions into two, and sinks work into the arm that needs it.',
  legalise: 'Splits, widens and promotes values until each fits one register and each operation has a rule.',
  select: "Picks the target's instructions, on as many virtual registers as they need.",
  'machine-optimise': 'Merges equal instructions, hoists constants and invariants out of loops, and drops dead code.',
  allocate: 'Gives each value a real register, coalescing copies and spilling what does not fit.',
  'leave-ssa': 'Turns phis into copies, on a target that needs no registers allocated.',
  'stack-protector': 'Puts a secret above the buffers in the frame, and checks it before the function leaves.',
  frame: 'Lays out the stack frame, and saves the registers that the caller counts on.',
  polish: "The target's last touches on real registers.",
  harden: 'Adds the landing pads, return-address signatures and zeroing of registers that the function asks for.',
  layout: 'Orders the blocks so that most branches fall through, and aligns loops.',
} as const;

/** The optional passes on machine code that every target has. */
export const sharedMachinePasses: readonly PassInfo[] = [shrinkWrapInfo];

export interface CodeObserver {
  /** Whether to prove the register allocation. */
  readonly verify: boolean;
  /** Wraps each stage that always runs. What `run` returns is changed by the stages after it. */
  stage<S extends Snapshot>(name: keyof typeof codeStages, run: () => S): S;
  /** Runs one of the target's optional passes, or skips it if it is off. */
  pass(pass: MachinePass, snapshot: Snapshot & { kind: 'machine' }): void;
  isOn(pass: PassInfo): boolean;
}

const irStages = [
  { name: 'expand', run: expandForTarget },
  { name: 'strength-reduce', run: reduceStrength },
  { name: 'prepare-branches', run: prepareBranches },
] as const;

/** Rewrites `ir` on the way. Throws a `CompileError` for what the target does not support. */
export function generateCode(ir: IrFunction, target: Target, observer: CodeObserver): MachineFunction {
  const risks = overflowRisks(ir);
  // `expand` erases their declarations.
  forgetScopes(ir.instructions());
  for (const { name, run } of irStages) {
    observer.stage(name, () => {
      run(ir, target);
      return { kind: 'ir', fn: ir };
    });
  }
  const generic = observer.stage('legalise', () => ({ kind: 'generic', fn: legalise(ir, target) })).fn;
  readFrameRequests(ir, generic.machine);
  const snapshot = observer.stage('select', () => ({ kind: 'machine', fn: select(generic, target) }));
  const { fn } = snapshot;
  const rewrite = (name: keyof typeof codeStages, run: (fn: MachineFunction, target: Target) => void) =>
    observer.stage(name, () => {
      run(fn, target);
      return snapshot;
    });

  const { result, parameters } = ir.signature;
  const takesScalableVectors = holdsScalable(result) || parameters.some(holdsScalable);
  rewrite('machine-optimise', () => {
    optimiseMachineCode(fn, target);
    target.tune?.(fn);
  });
  for (const pass of target.machinePasses) observer.pass(pass, snapshot);
  if (target.keepsVirtualRegisters) rewrite('leave-ssa', leaveSsa);
  else
    rewrite('allocate', () =>
      allocateRegisters(fn, target, { check: observer.verify, shrinkWraps: observer.isOn(shrinkWrapInfo) }),
    );
  if (risks) rewrite('stack-protector', () => protectStack(fn, risks, ir.module, target));
  if (!target.keepsVirtualRegisters)
    observer.pass(
      { ...shrinkWrapInfo, run: (_, context) => shrinkWrap(fn, target, takesScalableVectors, context) },
      snapshot,
    );
  rewrite('frame', () => layOutFrame(fn, target, takesScalableVectors));
  if (target.polish) rewrite('polish', target.polish);
  const isPreserved = (reg: Reg) => target.abi.preservedBytes(reg, takesScalableVectors) > 0;
  const protectControlFlow = target.hardening.controlFlowProtection?.(ir);
  const zeroRegisters = !target.keepsVirtualRegisters && registerZeroing(ir, target, isPreserved);
  if (protectControlFlow || zeroRegisters) {
    rewrite('harden', () => {
      protectControlFlow?.(fn);
      if (zeroRegisters) zeroRegisters(fn);
    });
  }
  rewrite('layout', layOutBlocks);
  return fn;
}
