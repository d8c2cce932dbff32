/** x86-64 for Linux, at three levels: SSE4.2, AVX2 with FMA and BMI, and AVX-512. */

import { MachineInstruction } from '../../codegen/machine';
import type { TypeName } from '../../codegen/machine-types';
import type { RegisterClass } from '../../codegen/registers';
import type { AddressingModes, Branches, Target, TargetInfo } from '../../codegen/target';
import { avx2, avx512, sse4 } from '../list';
import { systemV } from './abi';
import { frameHooks } from './frame';
import { hardeningHooks } from './hardening';
import { inlineAssembly } from './inline-assembly';
import { placeLoop } from './loop-placement';
import { applyPeepholes, shortenToVex } from './polish/peepholes';
import { dropRepeats, reuseFlags } from './polish/repeats';
import { dropNeedlessExtensions, insertVzeroupper } from './polish/upper-halves';
import { processors } from './processors';
import { F32, F64, GPR, K0, MASK, XMM0 } from './registers';
import { jcc, jmp } from './rows/control';
import { type Level, rowOf, rowsAt } from './rows/family';
import { conditions } from './rows/flags';
import { withMaskedForms } from './rows/masking';
import { bitsOf, classFor } from './rows/vector-family';
import { rulesAt, widestEncodings } from './rules';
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
  const [hasAvx, hasEvex] = [level !== 'v2', level === 'v4'];
  const narrowEncoding = hasAvx ? 'vex128' : 'sse';
  const encoding = widestEncodings[level];
  const widest = classFor(encoding);
  return {
    ...info,
    wordBits: 64,
    pointerBits: 64,
    vectorBits: bitsOf(encoding),
    masks: hasEvex ? 'predicates' : 'lanes',
    prefersAlignment: false,
    widensFromMemory: true,
    // Offsets from %gs, %fs and %ss, and Microsoft's `__ptr32` and `__ptr64`.
    specialAddressSpaces: [256, 257, 258, 270, 271, 272],
    classOf: (type) => scalarClasses[type.name] ?? (type.isPredicate ? MASK : classFor(encoding, type.bits)),
    classOfPhysical: (reg) => (reg < XMM0 ? GPR[8] : reg < K0 ? widest : MASK),
    addressing: () => addressingModes,
    emitNative,
    rows: () => withMaskedForms(rowsAt(level)),
    rules: () => rulesAt(level),
    processors: hasEvex ? processors.filter(({ name }) => name !== 'znver3') : processors,
    abi: systemV(narrowEncoding),
    frame: frameHooks(narrowEncoding),
    hardening: hardeningHooks(narrowEncoding, hasEvex),
    branches,

    syntax: { comment: '#', header: [], functionAlign: 4, placeLoop, unquotableNames: /^%|[@,;"\\]/ },
    inlineAssembly: inlineAssembly(hasEvex),
    machinePasses: [],
    polish(fn) {
      dropNeedlessExtensions(fn);
      dropRepeats(fn);
      applyPeepholes(fn);
      reuseFlags(fn);
      if (hasAvx) insertVzeroupper(fn);
      if (hasEvex) shortenToVex(fn);
    },
  };
}

export const targets: readonly Target[] = [targetAt('v2', sse4), targetAt('v3', avx2), targetAt('v4', avx512)];
