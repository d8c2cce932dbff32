/** The constraints, register names and modifiers of inline assembly, as GCC's manual gives them. */
import {
  type AssemblyLanguage,
  between,
  type PlacedOperand,
  spellConstant,
} from '../../codegen/inline-assembly/language';
import { type Reg, registerRange } from '../../codegen/registers';
import { isScalable } from '../../ir/types';
import { isLogicalImmediate } from '../arm/encodings';
import { GOVERNING, isGeneral, isPredicate, LINK_REGISTER, P, p, SCRATCH, V, v, W, X, x } from './registers';

const isAddend = (value: bigint): boolean => between(0, 4095)(value % 4096n === 0n ? value / 4096n : value);
const isLogical = (bits: 32 | 64) => (value: bigint) => isLogicalImmediate(BigInt.asUintN(bits, value), bits);

/** One `mov` makes it. */
const isMovable = (bits: 32 | 64) => (value: bigint) =>
  isLogical(bits)(value) ||
  [value, ~value].some((each) =>
    [0n, 16n, 32n, 48n].some((shift) => (BigInt.asUintN(bits, each) & ~(0xffffn << shift)) === 0n),
  );

function spell(operand: PlacedOperand, modifier: string): string | undefined {
  if (operand.kind === 'memory') return /^a?$/.test(modifier) ? `[${X.spell(operand.base)}]` : undefined;
  if (operand.kind !== 'register') {
    const isSized = modifier === 'w' || modifier === 'x';
    const isZero = operand.kind === 'immediate' && operand.value === 0n && (isSized || /^z$/i.test(operand.code));
    return isZero ? `${modifier === 'w' ? 'w' : 'x'}zr` : spellConstant(operand, isSized ? '' : modifier);
  }
  const { reg, type } = operand;
  if (isPredicate(reg)) return modifier ? undefined : P.spell(reg);
  if (!isGeneral(reg))
    return /^[bhsdqz]?$/.test(modifier) ? `${modifier || (isScalable(type) ? 'z' : 'v')}${reg - v(0)}` : undefined;
  if (modifier === 'a') return `[${X.spell(reg)}]`;
  return /^[wx]?$/.test(modifier) ? (modifier === 'w' ? W : X).spell(reg) : undefined;
}

export function inlineAssembly(hasSve: boolean): AssemblyLanguage {
  return {
    registers: {
      r: X.members,
      w: V.members,
      x: V.members.filter((reg) => reg < v(16)),
      y: registerRange(v(0), 8),
      ...(hasSve && { Upa: P.members, Upl: GOVERNING.members, Uph: registerRange(p(8), 8) }),
    },
    immediates: {
      I: isAddend,
      J: (value) => isAddend(-value),
      K: isLogical(32),
      L: isLogical(64),
      M: isMovable(32),
      N: isMovable(64),
      Z: between(0, 0),
      z: between(0, 0),
    },
    symbols: ['S'],
    memory: ['m', 'o', 'Q'],
    registerNamed(name): Reg | undefined {
      if (/^(lr|[xw]30)$/.test(name)) return LINK_REGISTER;
      const [, letter, digits] = /^([xwrvbhsdqzp])(\d+)$/.exec(name) ?? [];
      const number = Number(digits);
      if (letter === 'p') return hasSve && number < 16 ? p(number) : undefined;
      if ('xwr'.includes(letter)) return number < 29 ? x(number) : undefined;
      return number < 32 ? v(number) : undefined;
    },
    untracked: /^(nzcv|fp[sc]r|ffr|p\d+)$/,
    calling: /^(lr|[xw]30|sp)$/,
    scratch: { registers: [SCRATCH, LINK_REGISTER], move: (to, from) => `mov ${X.spell(to)}, ${X.spell(from)}` },
    readFlag: (condition, to) =>
      /^(eq|ne|[hlcv]s|lo|cc|mi|pl|vc|hi|[gl][et])$/.test(condition) ? `cset ${W.spell(to)}, ${condition}` : undefined,
    variant: 0,
    spell,
  };
}
