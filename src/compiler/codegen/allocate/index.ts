/**
 * Register allocation. Values in SSA form that are joined by moves are coalesced into webs; each web gets a register,
 * or is split until its parts do; and moves, spills and reloads then join the parts and stand in for the phis.
 */
import { frameRegion, hasPlainFrame, usesStack } from '../frame-region';
import { refuseReservedOperands } from '../inline-assembly/statement';
import type { MachineFunction } from '../machine';
import type { Target } from '../target';
import { assignRegisters } from './assign';
import { AllocationChecker } from './checker';
import { coalesce } from './coalesce';
import { constrain } from './constraints';
import { analyseLiveness } from './liveness';
import { lowerSchedule } from './lower';
import { scheduleMoves } from './schedule';
import { speculateEdgeMoves } from './speculate';
import { resolveTies } from './ties';
import { Transfers } from './transfers';

interface Options {
  /** Throw unless the result is proved right. */
  readonly check: boolean;
  /** Keep saved registers off the paths that need no frame. */
  readonly shrinkWraps: boolean;
}

/** Every block must be reachable. */
export function allocateRegisters(fn: MachineFunction, target: Target, { check, shrinkWraps }: Options): void {
  const reserved = target.frame.reserved(fn);
  refuseReservedOperands(fn, reserved, target);
  const allowed = constrain(fn, reserved);
  const checker = check ? new AllocationChecker(fn, target.abi, reserved) : undefined;

  const liveness = analyseLiveness(fn, allowed);
  const ties = resolveTies(liveness);
  const framed = shrinkWraps && hasPlainFrame(fn) ? frameRegion(fn, usesStack) : undefined;
  assignRegisters(liveness, coalesce(fn, liveness), target.abi, framed);
  const transfers = new Transfers(fn, liveness, ties);
  const schedule = speculateEdgeMoves(scheduleMoves(fn, target, liveness, transfers), liveness);

  checker?.check(schedule);
  lowerSchedule(fn, schedule, target);
}
