/**
 * Rules and peepholes are x86-64's, and work on its rows. Each of those has a twin here, whose addresses have 32 bits and
 * reach a symbol from the global offset table, and whose bytes are in the four registers that have any.
 */
import type { MachineFunction } from '../../codegen/machine';
import type { Reg, RegisterClass } from '../../codegen/registers';
import { type AddressSpec, instruction, type OperandSpec, type Row } from '../../codegen/row';
import { GPR, R8, RBX, RSP, XMM0, ZERO_EXTENDED } from '../x86_64/registers';
import { memory } from '../x86_64/rows/family';

/** x86-64's other registers do not exist. */
export const isPresent = (reg: Reg): boolean => reg < R8 || (reg >= XMM0 && reg < XMM0 + 8);

/** It holds the address of the global offset table, in a function that needs that. */
export const GOT = RBX;

const narrowMemory: AddressSpec = {
  ...memory,
  base: GPR[4],
  index: GPR[4],
  spell: (parts) => memory.spell(parts).replace(/^(.*?)([+-]\d+)?\(%rip\)$/, `$1@GOTOFF$2(${GPR[4].spell(GOT)})`),
};

const narrowClasses = new Map<RegisterClass, RegisterClass>([[ZERO_EXTENDED, GPR[4]]]);

function narrowClass(registers: RegisterClass): RegisterClass {
  const exists = (reg: Reg): boolean => isPresent(reg) && (registers !== GPR[1] || reg < RSP);
  if (!narrowClasses.has(registers))
    narrowClasses.set(registers, { ...registers, members: registers.members.filter(exists) });
  return narrowClasses.get(registers) as RegisterClass;
}

function narrowSpec(spec: OperandSpec): OperandSpec {
  if (spec.role === 'address') return narrowMemory;
  return 'class' in spec ? { ...spec, class: narrowClass(spec.class) } : spec;
}

export const hasTwin = ({ asm, specs }: Row): boolean =>
  !/%(r|fs)|^(ret|call|jmp|pextr|pinsr|cvtsi2s[sd]|add|sub|and|x?or|cmp|test)q|^movq \$|cqto|cmpxchg16b|^movabs/.test(
    asm,
  ) && specs.every((spec) => !('class' in spec) || spec.class !== GPR[8]);

const twins = new Map<Row, Row>();
const originals = new WeakMap<Row, Row>();

/** The row itself, if it is not x86-64's. */
export function narrowed(row: Row): Row {
  if (!('memoryForm' in row) || originals.has(row)) return row;
  let twin = twins.get(row);
  if (!twin) {
    if (!hasTwin(row)) throw new Error(`${row.asm} needs 64-bit mode`);
    const operands = Object.fromEntries(Object.entries(row.operands).map(([name, spec]) => [name, narrowSpec(spec)]));
    const { id, specs, defs, reads, ...definition } = row;
    twin = instruction({ ...definition, operands, timedAs: row.timedAs ?? row });
    twins.set(row, twin);
    originals.set(twin, row);
  }
  return twin;
}

function replaceRows({ blocks }: MachineFunction, replace: (row: Row) => Row): void {
  for (const { instructions } of blocks) for (const each of instructions) each.row = replace(each.row);
}

export const narrowRows = (fn: MachineFunction): void => replaceRows(fn, narrowed);
export const widenRows = (fn: MachineFunction): void => replaceRows(fn, (row) => originals.get(row) ?? row);
