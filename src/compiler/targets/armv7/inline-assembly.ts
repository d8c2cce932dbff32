/** The constraints, register names and modifiers of inline assembly, as GCC's manual gives them. */

import {
  type AssemblyLanguage,
  between,
  type PlacedOperand,
  spellConstant,
} from '../../codegen/inline-assembly/language';
import { type Reg, registerRange } from '../../codegen/registers';
import { elementBits, laneCount } from '../../ir/types';
import { D, GPR, IP, Q, S, S0 } from './registers';
import { isModified } from './rows/catalogue';

const bank = registerRange(S0, 64);
const spans: Readonly<Record<string, number>> = { s: 1, d: 2, q: 4 };

function registerNamed(name: string): Reg | undefined {
  const [, file, number] = /^([rsdq])(\d+)$/.exec(name === 'ip' ? 'r12' : name) ?? [];
  const reg = file === 'r' ? Number(number) : S0 + spans[file] * Number(number);
  return (file === 'r' ? [...GPR.members, IP] : bank).includes(reg) ? reg : undefined;
}

function spell(operand: PlacedOperand, modifier: string): string | undefined {
  if (operand.kind === 'memory') return { '': `[${GPR.spell(operand.base)}]`, m: GPR.spell(operand.base) }[modifier];
  if (operand.kind === 'immediate' && !modifier) return `#${operand.value}`;
  if (operand.kind !== 'register') return spellConstant(operand, modifier);
  const { reg, type } = operand;
  if (reg < S0) return { '': GPR.spell(reg), a: `[${GPR.spell(reg)}]` }[modifier];
  const bits = laneCount(type) * (elementBits(type) || 32);
  return {
    '': (bits > 64 ? Q : bits > 32 ? D : S).spell(reg),
    P: D.spell(reg),
    q: Q.spell(reg),
    e: D.spell(reg),
    f: D.spell(reg + 2),
  }[modifier];
}

export const inlineAssembly: AssemblyLanguage = {
  registers: { r: GPR.members, l: GPR.members, w: bank, t: bank.slice(0, 32), x: bank.slice(0, 16) },
  immediates: {
    I: isModified,
    J: between(-4095, 4095),
    K: (value) => isModified(~value),
    L: (value) => isModified(-value),
    M: between(0, 32),
  },
  symbols: [],
  memory: ['m', 'o', 'Q'],
  registerNamed,
  unitsNamed: (name) => spans[name[0]] ?? 1,
  untracked: /^(cpsr|fpscr)$/,
  calling: /^(lr|r14|sp|r13)$/,
  scratch: { registers: [IP], move: (to, from) => `mov ${GPR.spell(to)}, ${GPR.spell(from)}` },
  variant: 0,
  spell,
};
