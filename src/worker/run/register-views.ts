/** A machine register has no type. A view says how to cut it into lanes. */
import { joinLanes, splitLanes } from '../../compiler/codegen/lanes';
import type { RegisterClass } from '../../compiler/codegen/registers';
import type { Lane } from '../../compiler/ir/arithmetic';
import { f32, f64, i1, intType, type ScalarType } from '../../compiler/ir/types';

export interface View {
  readonly registers: RegisterClass;
  readonly type: ScalarType;
  /** The bits from one lane to the next. A predicate has a bit for each byte of the vectors that it governs. */
  readonly stride: number;
  /** Where fewer count than the register has room for. */
  readonly lanes?: number;
  /** Of the vectors that a mask register governs. */
  readonly element?: ScalarType;
}

export const bitsOf = (type: ScalarType): number => (type.kind === 'pointer' ? 64 : type.bits);
export const isPredicate = ({ file }: RegisterClass): boolean => file === 'predicate' || file === 'mask';
export const isVector = (registers: RegisterClass): boolean =>
  (registers.bytes >= 16 || registers.scalable === true) && !isPredicate(registers);

/** `element` is the type of a vector's lanes, or of those that a predicate governs. For a scalar it is only a hint. */
export function viewAs(registers: RegisterClass, element: ScalarType, vectorBits = 512): View {
  if (registers.file === 'mask')
    return { registers, type: i1, stride: 1, lanes: vectorBits / bitsOf(element), element };
  if (isPredicate(registers)) return { registers, type: i1, stride: bitsOf(element) / 8 };
  if (isVector(registers)) return { registers, type: element, stride: bitsOf(element) };
  const bits = 8 * registers.bytes;
  const isFloat = registers.file !== 'general' && element.kind === 'float';
  return { registers, type: (isFloat && { 32: f32, 64: f64 }[bits]) || intType(bits), stride: bits };
}

export function elementIn({ type, stride, element }: View): ScalarType {
  return element ?? (type === i1 ? intType(8 * stride) : type);
}

export function split({ registers, type, stride, lanes }: View, value: bigint, vscale: number): bigint[] {
  const bits = 8 * registers.bytes * (registers.scalable ? vscale : 1);
  return splitLanes(value, stride, lanes ?? bits / stride).map((lane) => BigInt.asUintN(bitsOf(type), lane));
}

export function join({ stride }: Pick<View, 'stride'>, lanes: readonly Lane[]): bigint {
  return joinLanes(
    lanes.map((lane) => lane ?? 0n),
    stride,
  );
}
