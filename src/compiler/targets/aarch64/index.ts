/** AArch64 on Linux: Armv8.0-A with NEON, and Armv8.2-A with SVE, whose fixed vectors still use NEON. */

import type { Rule } from '../../codegen/rules';
import type { AddressingModes, Target } from '../../codegen/target';
import { nextPowerOfTwo } from '../../ir/data-layout';
import { elementOf, isScalar, laneCount, type Type } from '../../ir/types';
import { isAccessOffset, isScaledOffset } from '../arm/encodings';
import * as listed from '../list';
import { abi } from './abi';
import { frame } from './frame';
import { hardeningHooks } from './hardening';
import { inlineAssembly } from './inline-assembly';
import { polish } from './polish';
import { neoverseN1, neoverseV1 } from './processors';
import { classOf, isGeneral, isPredicate, P, V, X, Z } from './registers';
import { listBaseRows, listSveRows } from './rows/family';
import { constantRules } from './rules/constants';
import { branches, controlRules } from './rules/control';
import { floatRules } from './rules/float';
import { integerRules } from './rules/integer';
import { atomicRules, memoryRules } from './rules/memory';
import { neonAcrossRules } from './rules/neon-across';
import { neonIntegerRules } from './rules/neon-integer';
import { neonIntrinsicRules } from './rules/neon-intrinsics';
import { neonLaneRules } from './rules/neon-lanes';
import { neonListRules } from './rules/neon-lists';
import { neonLongRules } from './rules/neon-long';
import { neonNarrowRules } from './rules/neon-narrow';
import { sveArithmeticRules } from './rules/sve-arithmetic';
import { sveIntrinsicRules } from './rules/sve-intrinsics';
import { sveLaneRules } from './rules/sve-lanes';
import { sveLengthRules } from './rules/sve-length';
import { sveMemoryRules } from './rules/sve-memory';
import { svePredicateRules } from './rules/sve-predicates';
import { variadicRules } from './variadic';

function addressing(type: Type): AddressingModes {
  const element = isScalar(type) || type.kind === 'vector' ? elementOf(type) : undefined;
  const laneBytes = !element || element.kind === 'pointer' ? 8 : Math.ceil(element.bits / 8);
  // An odd size is moved in pieces, of which the first is the largest.
  const bytes = 2 ** Math.floor(Math.log2(Math.min(16, laneBytes * laneCount(type))));
  if (type.kind === 'vector' && type.scalable) {
    return {
      scales: [nextPowerOfTwo(laneBytes)],
      fitsOffset: (offset) => isScaledOffset(offset, bytes, -8, 7),
      indexAndOffset: false,
    };
  }
  // Three registers at once are most likely the members of structures, whose loads and stores take a bare address.
  if (laneBytes * laneCount(type) === 48 || laneBytes * laneCount(type) === 24)
    return { scales: [], fitsOffset: (offset) => offset === 0, indexAndOffset: false };
  return { scales: [1, bytes], fitsOffset: (offset) => isAccessOffset(offset, bytes), indexAndOffset: false };
}

/** Patterns that fold more come first. */
const baseRules = (): Rule[] =>
  [
    constantRules,
    memoryRules,
    neonListRules,
    controlRules,
    neonNarrowRules,
    neonLaneRules,
    neonLongRules,
    neonAcrossRules,
    neonIntrinsicRules,
    neonIntegerRules,
    integerRules,
    floatRules,
    variadicRules,
  ].flatMap((rules) => rules());

const sveRules = (): Rule[] =>
  [sveLengthRules, sveMemoryRules, svePredicateRules, sveLaneRules, sveArithmeticRules, sveIntrinsicRules].flatMap(
    (rules) => rules(),
  );

const syntax = {
  comment: '//',
  functionAlign: 2,

  reservedNames:
    /^(([xwbhsdqvzp]|pn|ip|zt)\d+|za(\d+[hv]?)?|w?sp|[xw]zr|lr|fp|fp[cs]r|fpmr|ffr|nzcv|vg|ls[lr]|asr|ror|msl|[su]xt[bhwx]|mul)(\.|$)/i,
  unquotableNames: /["\\]/,
};

const neon: Target = {
  ...listed.neon,
  wordBits: 64,
  pointerBits: 64,
  vectorBits: 128,
  masks: 'lanes',
  prefersAlignment: false,
  widensFromMemory: false,
  classOf,
  classOfPhysical: (reg) => (isGeneral(reg) ? X : V),
  addressing,
  rows: listBaseRows,
  rules: () => [...baseRules(), ...atomicRules(false)],
  processors: [neoverseN1, neoverseV1],
  abi,
  frame,
  hardening: hardeningHooks(false),
  branches,
  syntax: { ...syntax, header: ['.arch armv8-a'] },
  inlineAssembly: inlineAssembly(false),
  machinePasses: [],
  polish,
};

const sve: Target = {
  ...neon,
  ...listed.sve,
  machinePasses: [],
  scalable: { minBits: 128, maxBits: 128, maxVscale: 16 },
  processors: [neoverseV1],
  hardening: hardeningHooks(true),
  inlineAssembly: inlineAssembly(true),
  classOfPhysical: (reg) => (isGeneral(reg) ? X : isPredicate(reg) ? P : Z),
  rows: () => [...listBaseRows(), ...listSveRows()],
  rules: () => [...sveRules(), ...baseRules(), ...atomicRules(true)],
  syntax: { ...syntax, header: ['.arch armv8.2-a+sve'] },
};

export const targets: readonly Target[] = [neon, sve];
