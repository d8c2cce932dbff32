/** LLVM's types. All but named structs are interned, so `===` compares them. */
import type { Constant } from './constants';

interface TypeBase {
  /** The type as LLVM spells it. */
  readonly text: string;
  /** Its interned constants, for `constants.ts`. */
  readonly constants: Map<number | bigint | string | Constant, Constant>;
  /** The vectors of it, by their lanes, which are negative if scalable. */
  readonly vectors: Map<number, VectorType>;
}

export interface IntType extends TypeBase {
  readonly kind: 'int';
  readonly bits: number;
}

export type FloatFormat = 'half' | 'bfloat' | 'float' | 'double' | 'x86_fp80' | 'fp128' | 'ppc_fp128';

export interface FloatType extends TypeBase {
  readonly kind: 'float';
  readonly text: FloatFormat;
  readonly bits: number;
}

export interface PointerType extends TypeBase {
  readonly kind: 'pointer';
  readonly addressSpace: number;
}

export type ScalarType = IntType | FloatType | PointerType;

export interface VectorType extends TypeBase {
  readonly kind: 'vector';
  readonly element: ScalarType;
  /** A scalable vector has `vscale` times this many lanes. */
  readonly lanes: number;
  readonly scalable: boolean;
}

export interface ArrayType extends TypeBase {
  readonly kind: 'array';
  readonly element: Type;
  readonly length: number;
}

export interface StructType extends TypeBase {
  readonly kind: 'struct';
  /** Set for `%name = type …`. Such a type may be used before the reader has seen its body. */
  readonly name: string | undefined;
  fields: readonly Type[];
  packed: boolean;
  opaque: boolean;
}

export interface FunctionType extends TypeBase {
  readonly kind: 'function';
  readonly result: Type;
  readonly parameters: readonly Type[];
  readonly variadic: boolean;
}

export interface VoidType extends TypeBase {
  readonly kind: 'void';
}

/** A type that no pass looks into: `label`, `metadata`, `token`, `target("…")`. */
export interface OpaqueType extends TypeBase {
  readonly kind: 'opaque';
}

export type Type = ScalarType | VectorType | ArrayType | StructType | FunctionType | VoidType | OpaqueType;

function newType<T extends Type>(own: Omit<T, 'constants' | 'vectors'>): T {
  return { ...own, constants: new Map(), vectors: new Map() } as T;
}

interface InternNode {
  readonly children: WeakMap<Type, InternNode>;
  readonly types: Map<string | number, Type>;
}

const newInternNode = (): InternNode => ({ children: new WeakMap(), types: new Map() });
const internRoot = newInternNode();

/** Weak in its members, so a type built on a named struct goes when that struct's module does. */
function intern<T extends Type>(
  members: readonly Type[],
  key: string | number,
  describe: () => Omit<T, 'constants' | 'vectors'>,
): T {
  let node = internRoot;
  for (const member of members) {
    let child = node.children.get(member);
    if (!child) {
      child = newInternNode();
      node.children.set(member, child);
    }
    node = child;
  }
  let type = node.types.get(key);
  if (!type) {
    type = newType<T>(describe());
    node.types.set(key, type);
  }
  return type as T;
}

const intTypes: IntType[] = [];

export function intType(bits: number): IntType {
  intTypes[bits] ??= newType<IntType>({ kind: 'int', text: `i${bits}`, bits });
  return intTypes[bits];
}

const float = (text: FloatFormat, bits: number): FloatType => newType({ kind: 'float', text, bits });

export const floatTypes: Readonly<Record<FloatFormat, FloatType>> = {
  half: float('half', 16),
  bfloat: float('bfloat', 16),
  float: float('float', 32),
  double: float('double', 64),
  x86_fp80: float('x86_fp80', 80),
  fp128: float('fp128', 128),
  ppc_fp128: float('ppc_fp128', 128),
};

export const ptr = newType<PointerType>({ kind: 'pointer', text: 'ptr', addressSpace: 0 });

export function pointerType(addressSpace = 0): PointerType {
  if (addressSpace === 0) return ptr;
  const text = `ptr addrspace(${addressSpace})`;
  return intern([], text, () => ({ kind: 'pointer', text, addressSpace }));
}

export function opaqueType(text: string): OpaqueType {
  return intern([], text, () => ({ kind: 'opaque', text }));
}

export function vectorType(element: ScalarType, lanes: number, scalable = false): VectorType {
  const key = scalable ? -lanes : lanes;
  let type = element.vectors.get(key);
  if (!type) {
    const text = `<${scalable ? 'vscale x ' : ''}${lanes} x ${element.text}>`;
    type = newType<VectorType>({ kind: 'vector', text, element, lanes, scalable });
    element.vectors.set(key, type);
  }
  return type;
}

export function arrayType(element: Type, length: number): ArrayType {
  return intern([element], `[${length}`, () => ({
    kind: 'array',
    text: `[${length} x ${element.text}]`,
    element,
    length,
  }));
}

export function structBodyText(fields: readonly Type[], packed: boolean): string {
  const body = fields.length === 0 ? '{}' : `{ ${fields.map((field) => field.text).join(', ')} }`;
  return packed ? `<${body}>` : body;
}

export function structType(fields: readonly Type[], packed = false): StructType {
  return intern(fields, packed ? '<{' : '{', () => ({
    kind: 'struct',
    text: structBodyText(fields, packed),
    name: undefined,
    fields,
    packed,
    opaque: false,
  }));
}

/** A new, still opaque, named struct. `text` is its name with `%` and any quotes. */
export function namedStructType(name: string, text: string): StructType {
  return newType({ kind: 'struct', text, name, fields: [], packed: false, opaque: true });
}

export function functionType(result: Type, parameters: readonly Type[], variadic = false): FunctionType {
  return intern([result, ...parameters], variadic ? '(...' : '(', () => {
    const list = parameters.map((parameter) => parameter.text).concat(variadic ? ['...'] : []);
    return { kind: 'function', text: `${result.text} (${list.join(', ')})`, result, parameters, variadic };
  });
}

export const voidType: VoidType = newType({ kind: 'void', text: 'void' });
export const i1 = intType(1);
export const i8 = intType(8);
export const i16 = intType(16);
export const i32 = intType(32);
export const i64 = intType(64);
export const f32 = floatTypes.float;
export const f64 = floatTypes.double;

export function isScalar(type: Type): type is ScalarType {
  return type.kind === 'int' || type.kind === 'float' || type.kind === 'pointer';
}

export function isAggregate(type: Type): type is ArrayType | StructType {
  return type.kind === 'array' || type.kind === 'struct';
}

export function isScalable(type: Type): boolean {
  return type.kind === 'vector' && type.scalable;
}

/** Whether it is a scalable vector, or an aggregate with one inside. */
export function holdsScalable(type: Type): boolean {
  if (type.kind === 'array') return holdsScalable(type.element);
  return type.kind === 'struct' ? type.fields.some(holdsScalable) : isScalable(type);
}

/** A vector's element, or the scalar itself. */
export function elementOf(type: Type): ScalarType {
  if (type.kind === 'vector') return type.element;
  if (isScalar(type)) return type;
  throw new Error(`${type.text} is neither a scalar nor a vector`);
}

/** The width of an integer or float, or of each lane of a vector of them. Pointers need the data layout. */
export function elementBits(type: Type): number {
  const element = elementOf(type);
  if (element.kind === 'pointer') throw new Error('The width of a pointer comes from the data layout');
  return element.bits;
}

export function laneCount(type: Type): number {
  return type.kind === 'vector' ? type.lanes : 1;
}

/** `element` in the shape of `shape`: a vector of as many lanes, or a scalar. */
export function withElement(shape: Type, element: ScalarType): ScalarType | VectorType {
  return shape.kind === 'vector' ? vectorType(element, shape.lanes, shape.scalable) : element;
}

/** The type that `extractvalue` reaches by `indices`, if they are in range. */
export function memberType(aggregate: Type, indices: readonly number[]): Type | undefined {
  let type: Type | undefined = aggregate;
  for (const index of indices) {
    if (type?.kind === 'struct') type = type.fields[index];
    else if (type?.kind === 'array' && index < type.length) type = type.element;
    else return undefined;
  }
  return type;
}

/** `x86_fp80`, `fp128` or `ppc_fp128`. */
export function isWideFloat(type: Type): boolean {
  return type.kind === 'float' && type.bits > 64;
}

/** A vector's element, and any other type itself. */
export function scalarOf(type: Type): Type {
  return type.kind === 'vector' ? type.element : type;
}
