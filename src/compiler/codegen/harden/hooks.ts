/** What a target supplies for hardened code. All of it works on physical registers. */
import type { IrFunction } from '../../ir/function';
import type { Module } from '../../ir/module';
import type { Code } from '../finish/splice';
import type { GlobalSymbol, MachineBlock, MachineFunction, MachineInstruction } from '../machine';
import type { Reg } from '../registers';

/** Where the stack protector's secret is kept: the module flags `stack-protector-guard` and its relatives. */
export interface GuardPlace {
  /** `tls`, `global` or `sysreg`. Absent for the target's usual place. */
  readonly kind?: string;
  readonly register?: string;
  readonly offset?: number;
  readonly symbol?: GlobalSymbol;
}

export interface HardeningHooks {
  /** Undefined if the machine has no such place. `global` is the variable for the kind of that name. */
  loadGuard(to: Reg, place: GuardPlace, global: GlobalSymbol): MachineInstruction | undefined;
  branchIfDifferent(a: Reg, b: Reg, to: MachineBlock, fn: MachineFunction): Code;
  call(callee: GlobalSymbol): MachineInstruction;

  /** The registers that can carry arguments. */
  readonly argumentRegisters: readonly Reg[];
  /** Those that are never allocated, but that frame code or a row may use without naming them. */
  readonly scratchRegisters: readonly Reg[];
  /** The registers of the other files than the general one. */
  readonly vectorRegisters: readonly Reg[];
  /** It may change the flags. */
  zero(reg: Reg): MachineInstruction;
  /** Zeroes the registers that are never allocated. */
  zeroOthers?(fn: MachineFunction): MachineInstruction[];

  /** The step that adds the landing pads and signatures that `source` asks for, if it asks for any. */
  controlFlowProtection?(source: IrFunction): ((fn: MachineFunction) => void) | undefined;
  /** The GNU property by which an object tells the linker which of those it has. */
  property?(module: Module): { readonly type: number; readonly bits: number };
}

/** What the simulator takes the guard to be. Like glibc's, it starts with a zero byte, which stops a string. */
export const SIMULATED_GUARD = 0x5afe_c0de_9e37_7900n;
