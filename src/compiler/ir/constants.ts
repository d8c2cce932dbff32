/** Constants. Those made only of bits are interned, so `===` compares them. None has a use list. */
import type { MetadataNode } from './metadata/node';
import type { GlobalValue } from './module';
import type { Opcode, Predicate } from './opcodes';
import {
  type ArrayType,
  elementOf,
  type FloatType,
  type IntType,
  i1,
  type ScalarType,
  type StructType,
  type Type,
  type VectorType,
  vectorType,
} from './types';
import type { Value } from './values';

export interface IntConstant {
  readonly kind: 'int';
  /** For hashing. */
  readonly id: number;
  readonly type: IntType;
  /** The bit pattern, as an unsigned number. */
  readonly bits: bigint;
  /** The same in two's complement. */
  readonly signed: bigint;
}

export interface FloatConstant {
  readonly kind: 'float';
  readonly type: FloatType;
  /** The bit pattern in the type's own format. */
  readonly bits: bigint;
}

/** `zero` is `null`, `none` or an aggregate's `zeroinitializer`; numbers and vectors have their own forms. */
export interface UniformConstant {
  readonly kind: 'zero' | 'undef' | 'poison';
  readonly type: Type;
}

/** A vector with the same lane everywhere, fixed or scalable. Such a vector has no other form. */
export interface SplatConstant {
  readonly kind: 'splat';
  readonly type: VectorType;
  readonly element: Constant;
}

export interface VectorConstant {
  readonly kind: 'vector';
  readonly type: VectorType;
  readonly elements: readonly Constant[];
}

export interface AggregateConstant {
  readonly kind: 'aggregate';
  readonly type: ArrayType | StructType;
  readonly elements: readonly Constant[];
}

/** `c"…"`. */
export interface BytesConstant {
  readonly kind: 'bytes';
  readonly type: ArrayType;
  readonly bytes: Uint8Array;
}

export interface ConstantExpression {
  readonly kind: 'expression';
  readonly type: Type;
  readonly opcode: Opcode;
  readonly operands: readonly Constant[];
  readonly flags: number;
  readonly elementType?: Type;
  readonly predicate?: Predicate;
}

/** Named, not linked, because passes work on a copy of the function. See `Block.addressTaken`. */
export interface BlockAddress {
  readonly kind: 'blockaddress';
  readonly type: Type;
  readonly function: string;
  readonly block: string;
}

/** An operand that is only ever printed: inline assembly, or a metadata argument. */
export interface VerbatimConstant {
  readonly kind: 'asm' | 'metadata';
  readonly type: Type;
  readonly text: string;
  /** For metadata that a pass has made, which has no spelling until it is printed. */
  readonly node?: MetadataNode;
}

export type Constant =
  | IntConstant
  | FloatConstant
  | UniformConstant
  | SplatConstant
  | VectorConstant
  | AggregateConstant
  | BytesConstant
  | ConstantExpression
  | BlockAddress
  | VerbatimConstant
  | GlobalValue;

let internedCount = 0;

function remember<C extends Constant>(key: number | bigint | string | Constant, own: Omit<C, 'id'>): C {
  const constant = { ...own, id: ++internedCount } as unknown as C;
  own.type.constants.set(key, constant);
  return constant;
}

function uniform(kind: UniformConstant['kind'], type: Type): UniformConstant {
  return (type.constants.get(kind) as UniformConstant | undefined) ?? remember(kind, { kind, type });
}

export function isConstant(value: Value): value is Constant {
  return value.kind !== 'instruction' && value.kind !== 'argument';
}

const SMALL = 4096;

/** Wraps `value` to the type's width. */
export function intConstant(type: IntType, value: bigint | number): IntConstant {
  // Hashing a bigint is slow, so small values are also filed by number.
  const small = value > -SMALL && value < SMALL ? Number(value) : undefined;
  const known = small === undefined ? undefined : type.constants.get(small);
  if (known) return known as IntConstant;
  const bits = BigInt.asUintN(type.bits, BigInt(value));
  const constant =
    type.constants.get(bits) ??
    remember<IntConstant>(bits, { kind: 'int', type, bits, signed: BigInt.asIntN(type.bits, bits) });
  if (small !== undefined) type.constants.set(small, constant);
  return constant as IntConstant;
}

export function floatConstant(type: FloatType, bits: bigint): FloatConstant {
  return (type.constants.get(bits) as FloatConstant | undefined) ?? remember(bits, { kind: 'float', type, bits });
}

export function booleanConstant(value: boolean): IntConstant {
  return intConstant(i1, value ? 1 : 0);
}

export function poison(type: Type): UniformConstant {
  return uniform('poison', type);
}

export function undef(type: Type): UniformConstant {
  return uniform('undef', type);
}

export function zero(type: Type): Constant {
  if (type.kind === 'int') return intConstant(type, 0);
  if (type.kind === 'float') return floatConstant(type, 0n);
  if (type.kind === 'vector') return splatConstant(type, zero(type.element));
  return uniform('zero', type);
}

/** `element` in every lane of `type`, or `element` itself if `type` is a scalar. */
export function splatConstant(type: Type, element: Constant): Constant {
  if (type.kind !== 'vector') return element;
  if (element.kind === 'poison') return poison(type);
  if (element.kind === 'undef') return undef(type);
  return type.constants.get(element) ?? newSplat(type, element);
}

/** A type outlives every module, so it may not hold on to a splat of a global. */
const splatsOfAddresses = new WeakMap<Constant, Map<Type, Constant>>();

function newSplat(type: VectorType, element: Constant): Constant {
  const splat = { kind: 'splat', type, element } as const;
  if (element.kind === 'int' || element.kind === 'float' || element.kind === 'zero') return remember(element, splat);
  const known = splatsOfAddresses.get(element) ?? new Map<Type, Constant>();
  if (!known.has(type)) splatsOfAddresses.set(element, known.set(type, splat));
  return known.get(type) as Constant;
}

/** An integer, in every lane if `type` is a vector. */
export function intOrSplat(type: Type, value: bigint | number): Constant {
  return splatConstant(type, intConstant(elementOf(type) as IntType, value));
}

export function vectorConstant(elements: readonly Constant[]): Constant {
  const type = vectorType(elements[0].type as ScalarType, elements.length);
  if (elements.every((element) => element === elements[0])) return splatConstant(type, elements[0]);
  const vector = { kind: 'vector', type, elements } as const;
  let key = '';
  for (const element of elements) {
    if (element.kind === 'int' || element.kind === 'float') key += `${element.bits},`;
    else if (isUndefined(element) || element.kind === 'zero') key += `${element.kind},`;
    else return vector;
  }
  return type.constants.get(key) ?? remember(key, vector);
}

export function isUndefined(value: Value): boolean {
  return value.kind === 'undef' || value.kind === 'poison';
}

export function signedValue(constant: IntConstant): bigint {
  return constant.signed;
}

/** The integer that `value` is, or that it has in every lane. */
export function uniformInt(value: Value): IntConstant | undefined {
  const scalar = value.kind === 'splat' ? value.element : value;
  return scalar.kind === 'int' ? scalar : undefined;
}

/** Whether every bit is zero, which excludes -0.0. */
export function isZero(value: Value): boolean {
  const scalar = value.kind === 'splat' ? value.element : value;
  return scalar.kind === 'zero' || ((scalar.kind === 'int' || scalar.kind === 'float') && scalar.bits === 0n);
}

export function isAllOnes(value: Value): boolean {
  const constant = uniformInt(value);
  return constant !== undefined && signedValue(constant) === -1n;
}

/** One lane, field or element of a constant, unless only the linker could tell. */
export function constantMember(value: Value, index: number): Constant | undefined {
  const { type } = value;
  if (type.kind !== 'vector' && type.kind !== 'array' && type.kind !== 'struct') return undefined;
  const member = type.kind === 'struct' ? type.fields[index] : type.element;
  switch (value.kind) {
    case 'splat':
      return value.element;
    case 'vector':
    case 'aggregate':
      return value.elements[index];
    case 'bytes':
      return intConstant(member as IntType, value.bytes[index]);
    case 'zero':
      return zero(member);
    case 'undef':
      return undef(member);
    case 'poison':
      return poison(member);
    default:
      return undefined;
  }
}

/** The lanes of a constant fixed vector. */
export function constantLanes(value: Value): readonly Constant[] | undefined {
  if (value.kind === 'vector') return value.elements;
  if (value.type.kind !== 'vector' || value.type.scalable) return undefined;
  const element = constantMember(value, 0);
  return element && new Array<Constant>(value.type.lanes).fill(element);
}
