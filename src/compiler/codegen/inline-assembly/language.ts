/** What a target says about GNU inline assembly. */
import type { Type } from '../../ir/types';
import type { Reg } from '../registers';

/** An operand of a template, once it has its place. `code` is the constraint that it met. */
export type PlacedOperand =
  | { readonly kind: 'register'; readonly reg: Reg; readonly type: Type; readonly code: string }
  | { readonly kind: 'memory'; readonly base: Reg }
  | { readonly kind: 'immediate'; readonly value: bigint; readonly code: string }
  | { readonly kind: 'symbol' | 'label'; readonly text: string };

export interface AssemblyLanguage {
  /** By constraint code, the registers that it allows. */
  readonly registers: Readonly<Record<string, readonly Reg[]>>;
  /** By constraint code, the constants that it allows. Every target has `i` and `n`. */
  readonly immediates: Readonly<Record<string, (value: bigint) => boolean>>;
  /** The codes for a symbol's address, beyond `i` and `s`. */
  readonly symbols: readonly string[];
  /** The codes that a lone base register satisfies. */
  readonly memory: readonly string[];
  /** Gives only those that are allocated, and `scratch`. */
  registerNamed(name: string): Reg | undefined;
  /** How many registers in a row a name covers, if more than one. */
  unitsNamed?(name: string): number;
  /** Clobbers of what never holds a value across a statement. */
  readonly untracked: RegExp;
  /** Clobbers which show that the statement makes a call. */
  readonly calling: RegExp;
  /** These hold no value outside a statement, so an operand that names one is moved in and out as part of it. */
  readonly scratch?: { readonly registers: readonly Reg[]; move(to: Reg, from: Reg): string };
  /** The top places of a stack of floats, in order: the constraint codes and clobbers that name each, and its spelling. */
  readonly stack?: readonly { readonly names: RegExp; readonly text: string }[];
  /** For `{@ccCONDITION}`: the instruction that sets the lowest bit of `to`. */
  readFlag?(condition: string, to: Reg): string | undefined;
  /** Which of `$(first$|second$)` it takes. Under `inteldialect`, that is the second. */
  readonly variant: number;
  /** The directives around an `inteldialect` template. */
  readonly intel?: readonly [open: string, close: string];
  /** Undefined if the modifier does not suit the operand. */
  spell(operand: PlacedOperand, modifier: string, isIntel: boolean): string | undefined;
}

export const between =
  (low: number | bigint, high: number | bigint) =>
  (value: bigint): boolean =>
    value >= low && value <= high;

/** The modifiers that mean the same on every target: `c` and `l` for the bare text, and `n` for the negation. */
export function spellConstant(operand: PlacedOperand, modifier: string): string | undefined {
  if (operand.kind === 'register' || operand.kind === 'memory') return undefined;
  if (modifier === 'n') return operand.kind === 'immediate' ? String(-operand.value) : undefined;
  if (!/^[cl]?$/.test(modifier)) return undefined;
  return operand.kind === 'immediate' ? String(operand.value) : operand.text;
}
