/**
 * The notation for an intrinsic's types: the result, then the parameters, then after a colon what `T` may be.
 *
 *   'T* T i1: ints'    the result and the first parameter are one type, of integers; the name spells it
 *
 * `T` is one type throughout. `E` is its element, `M` its mask, `P` its vector of pointers and `O` the pair `{ T, M }`.
 * `C` is `{ i8, T }`, and `F` a vector with an `i32`, of which a name spells only the vector. `I` is integers of its shape, and `L` as many of twice the width.
 * `W` and `N` are the same bits in integer lanes twice and half as wide.
 * `int`, `ptr`, `vector` and `any` are any of their kind, and `ints` and `floats` may be scalars or vectors.
 * `bytes` is a vector of up to 16, and `scalable` may stand before `ints`, `floats` or `predicate`.
 * A single type is written as names spell it: `i32`, `v4f32`, `void`. A last `...` allows more parameters. A star marks a type
 * on which the intrinsic is overloaded.
 */
import {
  elementBits,
  elementOf,
  type FunctionType,
  i1,
  i8,
  i32,
  intType,
  isScalable,
  isScalar,
  laneCount,
  ptr,
  structType,
  type Type,
  vectorType,
  withElement,
} from '../types';

export interface Signature {
  /** The result's, then those of the parameters. */
  readonly slots: readonly string[];
  readonly allowsMore: boolean;
  readonly kindOfT: string | undefined;
  /** The indices of the slots whose types the name spells. */
  readonly overloads: readonly number[];
}

export function parseSignature(text: string): Signature {
  const [shape, kindOfT] = text.split(': ');
  const words = shape.split(' ').filter((word) => word !== '...');
  return {
    slots: words.map((word) => word.replace('*', '')),
    allowsMore: shape.endsWith('...'),
    kindOfT,
    overloads: words.flatMap((word, index) => (word.endsWith('*') ? [index] : [])),
  };
}

/** A type as the name of an intrinsic spells it. */
export function mangle(type: Type): string {
  if (type.kind === 'vector') return `${type.scalable ? 'nxv' : 'v'}${type.lanes}${mangle(type.element)}`;
  if (type.kind === 'pointer') return `p${type.addressSpace}`;
  if (type.kind === 'float')
    return type.text === 'bfloat' ? 'bf16' : type.text === 'ppc_fp128' ? 'ppcf128' : `f${type.bits}`;
  return type.text;
}

const regrouped = (type: Type, factor: number): Type =>
  vectorType(intType(elementBits(type) * factor), laneCount(type) / factor, isScalable(type));

/** The slots whose type follows from `T`. */
export const derivedTypes: Readonly<Record<string, (chief: Type) => Type>> = {
  T: (chief) => chief,
  E: elementOf,
  M: (chief) => withElement(chief, i1),
  O: (chief) => structType([chief, withElement(chief, i1)]),
  C: (chief) => structType([i8, chief]),
  I: (chief) => withElement(chief, intType(elementBits(chief))),
  L: (chief) => withElement(chief, intType(2 * elementBits(chief))),
  W: (chief) => regrouped(chief, 2),
  N: (chief) => regrouped(chief, 1 / 2),
};

function isOfKind(type: Type, kind: string): boolean {
  const lane = type.kind === 'vector' ? type.element : type;
  if (kind === 'ints' || kind === 'floats') return `${lane.kind}s` === kind;
  if (kind === 'predicate') return lane === i1 && [2, 4, 8, 16].includes(laneCount(type));
  if (kind.startsWith('scalable')) return isScalable(type) && isOfKind(type, kind.split(' ')[1] ?? 'any');
  if (kind === 'bytes') return type.kind === 'vector' && lane === i8 && !type.scalable && type.lanes <= 16;
  if (kind === 'F')
    return (
      type.kind === 'struct' && type.fields.length === 2 && type.fields[0].kind === 'vector' && type.fields[1] === i32
    );
  if (kind === 'ptr') return type.kind === 'pointer';
  return kind === 'any' || type.kind === kind || mangle(type) === kind;
}

export function fitsSignature(
  { result, parameters, variadic }: FunctionType,
  { slots, allowsMore, kindOfT = 'any' }: Signature,
): boolean {
  const types = [result, ...parameters];
  if (allowsMore ? types.length < slots.length : variadic || types.length !== slots.length) return false;
  const chief: Type | undefined = types[slots.indexOf('T')];
  if (chief && kindOfT !== 'any' && !((isScalar(chief) || chief.kind === 'vector') && isOfKind(chief, kindOfT)))
    return false;
  return slots.every((slot, index) => {
    const type = types[index];
    if (Object.hasOwn(derivedTypes, slot)) return type === derivedTypes[slot](chief);
    if (slot === 'P')
      return type.kind === 'vector' && type === withElement(chief, isOfKind(type.element, 'ptr') ? type.element : ptr);
    return isOfKind(type, slot);
  });
}

const slotWords: Readonly<Record<string, string>> = {
  E: "T's element",
  M: "T's mask",
  P: 'a vector of pointers',
  O: '{ T, i1 }',
  C: '{ i8, T }',
  F: '{ a vector, i32 }',
  I: "integers of T's shape",
  L: 'T with each lane twice as wide',
  W: 'T in lanes twice as wide',
  N: 'T in lanes half as wide',
  int: 'an integer',
  ints: 'integers',
  vector: 'a vector',
  any: 'any type',
};
const kindWords: Readonly<Record<string, string>> = {
  ints: 'an integer or a vector of them',
  floats: 'a float or a vector of them',
  scalable: 'a scalable vector',
  'scalable ints': 'a scalable vector of integers',
  'scalable floats': 'a scalable vector of floats',
  'scalable predicate': 'a scalable vector of 2, 4, 8 or 16 i1',
  bytes: 'a vector of up to 16 bytes',
  vector: 'a vector',
};

/** A sentence for an error. */
export function describeSignature({ slots, allowsMore, kindOfT }: Signature): string {
  const [result, ...parameters] = slots.map((slot) => slotWords[slot] ?? slot).concat(allowsMore ? '...' : []);
  const where = kindOfT ? `, where T is ${kindWords[kindOfT] ?? kindOfT}` : '';
  return `It takes (${parameters.join(', ')}) and gives ${result}${where}.`;
}
