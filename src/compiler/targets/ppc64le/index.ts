/** Little-endian 64-bit POWER, with VSX. */

import { MachineInstruction } from '../../codegen/machine';
import type { AddressingModes, Branches, Target, TargetInfo } from '../../codegen/target';
import type { Type } from '../../ir/types';
import { power8, power9 } from '../list';
import { abi } from './abi';
import { frameHooks } from './frame';
import { hardening } from './hardening';
import { inlineAssembly } from './inline-assembly';
import { pwr8, pwr9 } from './processors';
import { FPR, GPR, isGeneral, VSX } from './registers';
import { readers } from './rows/conditions';
import { b } from './rows/control';
import { allRows, fitsSigned16 } from './rows/define';
import { conditionRules } from './rules/conditions';
import { constantRules } from './rules/constants';
import { controlRules } from './rules/control';
import { floatRules } from './rules/float';
import { integerRules } from './rules/integer';
import { intrinsicRules } from './rules/intrinsics';
import { laneRules } from './rules/lanes';
import { lookupRules } from './rules/lookup';
import { memoryRules } from './rules/memory';
import { vectorRules } from './rules/vector';
import { swapRemoval } from './swaps';

const conditionalBranches = Object.values(readers);

const branches: Branches = {
  jump: b,
  invert({ row, origin }, target) {
    for (const { branchIfSet, branchIfClear } of conditionalBranches) {
      if (row === branchIfSet) return new MachineInstruction(branchIfClear, [target], origin);
      if (row === branchIfClear) return new MachineInstruction(branchIfSet, [target], origin);
    }
    return undefined;
  },
};

/** Every access can add an unscaled index. POWER8's vector accesses have no displacement. */
function addressing(type: Type, isPower9: boolean): AddressingModes {
  const isVector = type.kind === 'vector';
  const hasDisplacement =
    !isVector || (isPower9 && type.lanes * (type.element.kind === 'pointer' ? 64 : type.element.bits) >= 128);
  const step = isVector ? 16 : type.kind === 'pointer' || (type.kind === 'int' && type.bits > 32) ? 4 : 1;
  return {
    scales: [1],
    fitsOffset: (offset) => (hasDisplacement ? fitsSigned16(offset) && offset % step === 0 : offset === 0),
    indexAndOffset: false,
  };
}

function power(info: TargetInfo): Target {
  const isPower9 = info === power9;
  return {
    ...info,
    wordBits: 64,
    pointerBits: 64,
    vectorBits: 128,
    masks: 'lanes',
    prefersAlignment: false,
    widensFromMemory: false,
    singlesAsDoubles: true,
    classOf: (type) => (type.isVector ? VSX : type.isFloat ? FPR : GPR),
    classOfPhysical: (reg) => (isGeneral(reg) ? GPR : VSX),
    addressing: (type) => addressing(type, isPower9),
    rows: () => allRows().filter((row) => isPower9 || !row.power9),
    // Patterns that fold lanes and loads come before the plain rules for the same operations.
    rules: () =>
      [
        laneRules,
        lookupRules,
        memoryRules,
        constantRules,
        integerRules,
        conditionRules,
        floatRules,
        vectorRules,
        controlRules,
        intrinsicRules,
      ].flatMap((list) => list(isPower9)),
    processors: isPower9 ? [pwr9] : [pwr8, pwr9],
    abi,
    frame: frameHooks(isPower9),
    hardening,
    branches,
    syntax: {
      comment: '#',
      header: ['.abiversion 2', `.machine power${isPower9 ? 9 : 8}`],
      functionAlign: 4,
      placeLoop: () => ({ align: 4, padding: 0 }),
      quotedOperand: (quoted) => `(${quoted})`,
    },
    inlineAssembly,
    machinePasses: isPower9 ? [] : [swapRemoval(() => targets[0])],
  };
}

export const targets: readonly Target[] = [power(power8), power(power9)];
