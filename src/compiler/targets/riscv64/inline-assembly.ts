/** The constraints, register names and modifiers of inline assembly, as GCC's manual gives them. */
import type { AssemblyLanguage, PlacedOperand } from '../../codegen/inline-assembly/language';
import { between, spellConstant } from '../../codegen/inline-assembly/language';
import type { Reg } from '../../codegen/registers';
import { F0, F64, GPR, GROUP, MASK, registerNames, T5, T6, V0 } from './registers';

function registerNamed(name: string): Reg | undefined {
  const [, file, number] = /^([xf])(\d+)$/.exec(name) ?? [];
  const reg = file ? Number(number) + (file === 'f' ? F0 : 0) : registerNames.indexOf(name);
  return [...GPR.members, ...F64.members, ...MASK.members, T5, T6].includes(reg) ? reg : undefined;
}

function spell(operand: PlacedOperand, modifier: string): string | undefined {
  if (modifier === 'i') return operand.kind === 'register' ? '' : 'i';
  if (operand.kind === 'memory') return modifier ? undefined : `0(${registerNames[operand.base]})`;
  if (operand.kind === 'register')
    return modifier === 'N' ? String(operand.reg % 32) : /^z?$/.test(modifier) ? registerNames[operand.reg] : undefined;
  if (modifier === 'z')
    return operand.kind === 'immediate' && operand.value === 0n ? 'zero' : spellConstant(operand, '');
  return spellConstant(operand, modifier);
}

export const inlineAssembly: AssemblyLanguage = {
  registers: { r: GPR.members, f: F64.members, vr: GROUP[1].members, vd: GROUP[1].members, vm: [V0] },
  immediates: { I: between(-2048, 2047), J: between(0, 0), K: between(0, 31) },
  symbols: ['S'],
  memory: ['m', 'A'],
  registerNamed,
  untracked: /^(vl|vtype|vxrm|vxsat|frm|fflags|fcsr)$/,
  calling: /^(ra|x1|sp|x2)$/,
  scratch: { registers: [T5, T6], move: (to, from) => `mv ${registerNames[to]}, ${registerNames[from]}` },
  variant: 0,
  spell,
};
