/** The constraints, register names and modifiers of inline assembly, as GCC's manual gives them. */

import {
  type AssemblyLanguage,
  between,
  type PlacedOperand,
  spellConstant,
} from '../../codegen/inline-assembly/language';
import type { Reg } from '../../codegen/registers';
import { assumedLayout } from '../../ir/syntax';
import {
  evexRegisters,
  GPR,
  K0,
  MASK,
  maskRegisters,
  R8,
  RAX,
  RBX,
  RCX,
  RDI,
  RDX,
  RSI,
  type Size,
  vectorRegisters,
  WRITE_MASK,
  XMM,
  XMM0,
  YMM,
  ZMM,
} from './registers';
import { sizes } from './rows/family';

const general = GPR[8].members;
const HIGH_BYTES = ['%ah', '%ch', '%dh', '%bh'];
const generalSizes: Readonly<Record<string, Size>> = { b: 1, w: 2, k: 4, q: 8 };

function registerNamed(name: string, hasEvex: boolean): Reg | undefined {
  const spellings = (reg: Reg) => (reg < XMM0 ? sizes.map((size) => GPR[size]) : reg < K0 ? [XMM, YMM, ZMM] : [MASK]);
  const all = hasEvex ? [...general, ...evexRegisters, ...maskRegisters] : [...general, ...vectorRegisters];
  return all.find((reg) => spellings(reg).some(({ spell }) => spell(reg) === `%${name}`));
}

function spellRegister({ reg, type }: PlacedOperand & { kind: 'register' }, modifier: string): string | undefined {
  const bytes = assumedLayout.storeSize(type);
  if (reg >= K0) return modifier ? undefined : MASK.spell(reg);
  if (reg >= XMM0)
    return { x: XMM, t: YMM, g: ZMM }[modifier || (bytes > 32 ? 'g' : bytes > 16 ? 't' : 'x')]?.spell(reg);
  if (modifier === 'h') return HIGH_BYTES[reg];
  if (modifier === 'A') return `*${GPR[8].spell(reg)}`;
  if (modifier === 'V') return GPR[8].spell(reg).slice(1);
  const size = /^P?$/.test(modifier) ? sizes.find((each) => each >= bytes) : generalSizes[modifier];
  return GPR[size as Size]?.spell(reg);
}

function spell(operand: PlacedOperand, modifier: string, isIntel: boolean, word: Size): string | undefined {
  const at = (base: Reg, offset = '') =>
    isIntel ? `[${GPR[word].spell(base).slice(1)}${offset && ` + ${offset}`}]` : `${offset}(${GPR[word].spell(base)})`;
  if (operand.kind === 'memory')
    return /^[bhwkqPaH]?$/.test(modifier) ? at(operand.base, modifier === 'H' ? '8' : '') : undefined;
  if (operand.kind === 'register') {
    const isAddress = operand.reg < XMM0 && (modifier === 'a' || operand.code === 'p');
    return isAddress ? at(operand.reg) : spellRegister(operand, modifier)?.replace('%', isIntel ? '' : '%');
  }
  const bare = spellConstant(operand, '');
  if (modifier === 'a' && operand.kind === 'symbol' && word === 8) return isIntel ? `[rip + ${bare}]` : `${bare}(%rip)`;
  if (/^[aPp]$/.test(modifier)) return bare;
  if (operand.kind === 'label' || !/^[bhwkq]?$/.test(modifier)) return spellConstant(operand, modifier);
  return `${isIntel ? (operand.kind === 'symbol' ? 'offset ' : '') : '$'}${bare}`;
}

export const inlineAssembly = (hasEvex: boolean, word: Size = 8): AssemblyLanguage => ({
  registers: {
    r: general,
    q: word === 8 ? general : [RAX, RCX, RDX, RBX],
    l: general,
    p: general,
    Q: [RAX, RCX, RDX, RBX],
    R: general.filter((reg) => reg < R8),
    a: [RAX],
    b: [RBX],
    c: [RCX],
    d: [RDX],
    S: [RSI],
    D: [RDI],
    x: vectorRegisters,
    v: hasEvex ? evexRegisters : vectorRegisters,
    ...(hasEvex && { k: MASK.members, Yk: WRITE_MASK.members }),
    Yz: [XMM0],
  },
  immediates: {
    I: between(0, 31),
    J: between(0, 63),
    K: between(-128, 127),
    L: (value) => value === 0xffn || value === 0xffffn || value === 0xffffffffn,
    M: between(0, 3),
    N: between(0, 255),
    O: between(0, 127),
    e: between(-(2 ** 31), 2 ** 31 - 1),
    Z: between(0, 2 ** 32 - 1),
  },
  symbols: ['Ws'],
  memory: ['m', 'o', 'V'],
  registerNamed: (name) => registerNamed(name, hasEvex),
  untracked: /^(e?flags|dirflag|fp[sc]r|mxcsr|redzone|st(\(\d\))?|t?mm\d|k\d|[xyz]mm(1[6-9]|[23]\d))$/,
  calling: /^[re]?sp$/,
  stack: [
    { names: /^(t|\{st(\(0\))?\})$/, text: '%st' },
    { names: /^(u|\{st\(1\)\})$/, text: '%st(1)' },
  ],
  readFlag: (condition, to) =>
    /^n?([abgl]e?|[ceopsz])$/.test(condition) ? `set${condition} ${GPR[1].spell(to)}` : undefined,
  variant: 0,
  intel: ['.intel_syntax noprefix', '.att_syntax'],
  spell: (operand, modifier, isIntel) => spell(operand, modifier, isIntel, word),
});
