/** x86-64 for Linux, at two levels: SSE4.2, and AVX2 with FMA and BMI. */

import { MachineInstruction } from '../../codegen/machine';
import type { TypeName } from '../../codegen/machine-types';
import type { RegisterClass } from '../../codegen/registers';
import type { AddressingModes, Branches, Target, TargetInfo } from '../../codegen/target';
import { avx2, sse4 } from '../list';
import { systemV } from './abi';
import { frameHooks } from './frame';
import { hardeningHooks } from './hardening';
import { inlineAssembly } from './inline-assembly';
import { applyPeepholes } from './polish/peepholes';
import { dropRepeats } from './polish/repeats';
import { dropNeedlessExtensions, insertVzeroupper } from './polish/upper-halves';
import { processors } from './processors';
import { F32, F64, GPR, XMM, XMM0, YMM } from './registers';
import { jcc, jmp } from './rows/control';
import { type Level, rowOf, rowsAt } from './rows/family';
import { conditions } from './rows/flags';
import { rulesAt } from './rules';
import { emitNative, MAX_OFFSET } from './rules/operands';

const scalarClasses: Partial<Record<TypeName, RegisterClass>> = { i32: GPR[4], i64: GPR[8], f32: F32, f64: F64 };

const addressingModes: AddressingModes = {
  scales: [1, 2, 4, 8],
  fitsOffset: (offset) => Math.abs(offset) < MAX_OFFSET,
  indexAndOffset: true,
};

const branches: Branches = {
  jump: jmp,
  invert(branch, target) {
    const { condition } = rowOf(branch);
    return condition && new MachineInstruction(jcc(conditions[condition].inverse), [target], branch.origin);
  },
};

function targetAt(level: Level, info: TargetInfo): Target {
  const hasAvx = level === 'v3';
  const narrowEncoding = hasAvx ? 'vex128' : 'sse';
  const widest = hasAvx ? YMM : XMM;
  return {
    ...info,
    wordBits: 64,
    pointerBits: 64,
    vectorBits: hasAvx ? 256 : 128,
    masks: 'lanes',
    prefersAlignment: false,
    widensFromMemory: true,
    // Offsets from %gs, %fs and %ss, and Microsoft's `__ptr32` and `__ptr64`.
    specialAddressSpaces: [256, 257, 258, 270, 271, 272],
    classOf: (type) => scalarClasses[type.name] ?? (type.bits === 256 ? YMM : XMM),
    classOfPhysical: (reg) => (reg < XMM0 ? GPR[8] : widest),
    addressing: () => addressingModes,
    emitNative,
    rows: () => rowsAt(level),
    rules: () => rulesAt(level),
    processors,
    abi: systemV(narrowEncoding),
    frame: frameHooks(narrowEncoding),
    hardening: hardeningHooks(narrowEncoding),
    branches,
    // A short loop that straddles a cache line takes twice the cycles to fetch.
    syntax: { comment: '#', header: [], functionAlign: 4, loopAlign: 5, unquotableNames: /^%|[@,;"\\]/ },
    inlineAssembly,
    machinePasses: [],
    polish(fn) {
      dropNeedlessExtensions(fn);
      dropRepeats(fn);
      applyPeepholes(fn);
      if (hasAvx) insertVzeroupper(fn);
    },
  };
}

export const targets: readonly Target[] = [targetAt('v2', sse4), targetAt('v3', avx2)];
