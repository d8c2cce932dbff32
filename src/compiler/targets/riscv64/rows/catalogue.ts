import { catalogue } from '../../../codegen/catalogue';
import type { MachineInstruction } from '../../../codegen/machine';
import type { AddressSpec, Row, RowDefinition } from '../../../codegen/row';
import { immediate, instruction } from '../../../codegen/row';
import { GPR } from '../registers';
import type { Policy } from './vector-family';

export interface RiscvDefinition extends RowDefinition {
  /** What it needs of the settings in its operands `vl` and `t`, which `polish/settings.ts` then establishes. */
  readonly needs?: Need;
  /** The uses of which it reads no more lanes than it works on, each for the same lane of its result. */
  readonly lanewise?: readonly string[];
  /** Whether the lanes that it does not compute must keep their values. */
  readonly keepsLanes?: boolean;
  /** The same instruction, with another way to treat those lanes. */
  readonly withPolicy?: (policy: Policy) => RiscvRow | undefined;
  /** Whether it gives a 32-bit result, extended with its sign. */
  readonly isWord?: boolean;
}

/**
 * `all` of the settings; or the count of lanes and the `ratio` of width to group size; or the `width` and at least one
 * lane; or `any` that are valid.
 */
export type Need = 'all' | 'ratio' | 'width' | 'any';

export type RiscvRow = Row & RiscvDefinition;

export const { family, single, list: allRows } = catalogue<RiscvDefinition, RiscvRow>(instruction);

export const rowOf = ({ row }: MachineInstruction): RiscvRow => row;

/** A base register and an offset of 12 bits. */
export const memory: AddressSpec = {
  role: 'address',
  base: GPR,
  index: GPR,
  spell: ({ base, offset }) => `${offset}(${base})`,
};

/** A base register alone. */
export const pointer: AddressSpec = { ...memory, spell: ({ base }) => `(${base})` };

/** A pooled constant. */
export const pooled: AddressSpec = { ...memory, spell: ({ symbol }) => symbol as string };

export const fits12 = (value: bigint | number): boolean => value >= -2048 && value < 2048;
export const immediate12 = immediate([0, 1, -1, 2047, -2048]);
