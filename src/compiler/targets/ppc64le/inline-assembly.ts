/** The constraints, register names and modifiers of inline assembly, as GCC's manual gives them. Registers are bare numbers. */
import {
  type AssemblyLanguage,
  between,
  type PlacedOperand,
  spellConstant,
} from '../../codegen/inline-assembly/language';
import type { Reg } from '../../codegen/registers';
import { FPR, f, GPR, isAltivec, isGeneral, R0, r, VR, VSX, v } from './registers';

const isSigned16 = between(-0x8000, 0x7fff);
const isUnsigned16 = between(0, 0xffff);
const shifted = (fits: (value: bigint) => boolean) => (value: bigint) => value % 0x10000n === 0n && fits(value >> 16n);

function registerNamed(name: string): Reg | undefined {
  const [, file, digits] = /^(r|x|f|v|vs)(\d+)$/.exec(name) ?? [];
  const number = Number(digits);
  if (!(number < (file === 'vs' ? 64 : 32))) return undefined;
  if (file !== 'r' && file !== 'x') return file === 'v' ? v(number) : f(number);
  return r(number) === R0 || GPR.members.includes(r(number)) ? r(number) : undefined;
}

function spell(operand: PlacedOperand, modifier: string): string | undefined {
  if (modifier === 'I') return operand.kind === 'immediate' ? 'i' : '';
  if (operand.kind === 'memory') {
    // The address is never an update form or an indexed one, unless `y` asks for that.
    if (modifier === 'U' || modifier === 'X') return '';
    return modifier === 'y' ? `0, ${operand.base}` : modifier ? undefined : `0(${operand.base})`;
  }
  if (operand.kind !== 'register') return spellConstant(operand, modifier);
  const { reg, code } = operand;
  if (isGeneral(reg)) return modifier === 'a' ? `0(${reg})` : modifier ? undefined : String(reg);
  if (modifier && modifier !== 'x') return undefined;
  return String(reg - (isAltivec(reg) && !modifier && !/^(w|\{vs)/.test(code) ? v(0) : f(0)));
}

export const inlineAssembly: AssemblyLanguage = {
  registers: {
    r: GPR.members,
    b: GPR.members,
    f: FPR.members,
    d: FPR.members,
    v: VR.members,
    ...Object.fromEntries(['wa', 'wd', 'wf', 'wi', 'ws', 'ww'].map((code) => [code, VSX.members])),
  },
  immediates: {
    I: isSigned16,
    J: shifted(isUnsigned16),
    K: isUnsigned16,
    L: shifted(isSigned16),
    M: (value) => value > 31n,
    N: (value) => value > 0n && (value & (value - 1n)) === 0n,
    O: between(0, 0),
    P: (value) => isSigned16(-value),
  },
  symbols: [],
  memory: ['m', 'o', 'Q', 'Z', 'Zy', 'es'],
  registerNamed,
  // The caller counts on cr2 to cr4, which no frame saves.
  untracked: /^(cr[015-7]|ctr8?|xer|ca|carry|vscr|fpscr)$/,
  calling: /^lr8?$/,
  scratch: { registers: [R0], move: (to, from) => `mr ${to}, ${from}` },
  variant: 1,
  spell,
};
