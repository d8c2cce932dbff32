/**
 * WebAssembly has typed locals and a stack, and no registers. A virtual register becomes a local. The few physical ones
 * only carry a call's values to it and from it, so that the simulator can treat it as any other machine's.
 */

import { virtualName } from '../../codegen/emit/instructions';
import type { MachineType } from '../../codegen/machine-types';
import { isVirtual, type Reg, type RegisterClass, registerRange } from '../../codegen/registers';

export const valueTypes = ['i32', 'i64', 'f32', 'f64', 'v128'] as const;
export type ValueType = (typeof valueTypes)[number];

export const parameterRegisters = registerRange(0, 120);
export const [RESULT, SP] = registerRange(parameterRegisters.length, 2);

function spell(reg: Reg): string {
  if (isVirtual(reg)) return virtualName(reg);
  return reg === SP ? '__stack_pointer' : reg === RESULT ? '$result' : `$arg${reg}`;
}

const classFor = (name: ValueType): RegisterClass => ({
  name,
  file: name[0] === 'i' ? (name === 'i32' ? 'general' : 'wide') : name,
  members: [...parameterRegisters, RESULT],
  bytes: Number(name.slice(1)) / 8,
  spell,
});

export const classes = Object.fromEntries(valueTypes.map((name) => [name, classFor(name)])) as Readonly<
  Record<ValueType, RegisterClass>
>;

export const valueTypeOf = ({ isVector, name }: MachineType): ValueType => (isVector ? 'v128' : (name as ValueType));

/** As `.functype` has it. */
export const spellSignature = (parameters: readonly ValueType[], result: ValueType | undefined): string =>
  `(${parameters.join(', ')}) -> (${result ?? ''})`;
