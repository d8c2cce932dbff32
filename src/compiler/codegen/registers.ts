/** Registers. `eax` and `rax`, or `xmm0` and `ymm0`, are one register under two names. A group is several in a row. */
import { range } from '../ir/lists';

/** Physical registers are numbered from 0 by the target. Virtual ones start at `FIRST_VIRTUAL`. */
export type Reg = number;

export const NO_REG: Reg = -1;
export const FIRST_VIRTUAL: Reg = 128;

export function isVirtual(reg: Reg): boolean {
  return reg >= FIRST_VIRTUAL;
}

/**
 * The registers that an operand may be, and how it spells them. A virtual register gets one that is in the class of
 * every operand that mentions it; where there is none, the allocator copies.
 */
export interface RegisterClass {
  readonly name: string;
  /** Classes of one file hold the same kind of register, and `Target.frame.copy` moves between any two of them. */
  readonly file: string;
  /** What the allocator may choose from, best first. Fixed code may also name others, such as the stack pointer. */
  readonly members: readonly Reg[];
  /** How much of the register a value defined in this class needs kept. Times `vscale` if scalable. */
  readonly bytes: number;
  readonly scalable?: boolean;
  /** How many registers in a row hold the value, if more than one. The first names them all, and each has its share of `bytes`. */
  readonly span?: number;
  /**
   * The byte of the register at which a value of this class starts: POWER keeps scalars in the upper half of a vector
   * register. Semantics see and give the value shifted down, and `COPY` moves the whole register.
   */
  readonly offset?: number;
  spell(reg: Reg): string;
}

/** `count` registers from `first`. */
export function registerRange(first: Reg, count: number): Reg[] {
  return range(count).map((index) => first + index);
}

export const groupLength = ({ span = 1 }: RegisterClass): number => span;

/** The registers that a value of this class takes, if it is in `reg`. */
export const groupAt = (reg: Reg, registers: RegisterClass): Reg[] => registerRange(reg, groupLength(registers));
