/** The types that fit one register. The legaliser turns every IR type into a list of these. */

type ElementName = 'i1' | 'i8' | 'i16' | 'i32' | 'i64' | 'f32' | 'f64';
const laneCounts = [1, 2, 4, 8, 16, 32, 64] as const;

/** As LLVM spells them. Rules and tables of rows may name a type this way. */
export type TypeName =
  'void' | 'i32' | 'i64' | 'f32' | 'f64' | `${'v' | 'nxv'}${(typeof laneCounts)[number]}${ElementName}`;

/** The narrowest register for fixed vectors. Shorter vectors leave lanes of it unused. */
export const MIN_VECTOR_BITS = 128;

type Form = 'scalar' | 'fixed' | 'scalable';

/** Each type exists once, so `===` compares them. A scalable type's figures are for `vscale` = 1. */
class MachineType {
  readonly name: TypeName;
  readonly bits: number;
  readonly isVector: boolean;
  readonly isScalable: boolean;
  /** A mask with one bit for each lane, in a register of its own kind. */
  readonly isPredicate: boolean;

  constructor(
    form: Form,
    readonly lanes: number,
    readonly laneBits: number,
    readonly isFloat: boolean,
  ) {
    this.bits = lanes * laneBits;
    this.isVector = form !== 'scalar';
    this.isScalable = form === 'scalable';
    this.isPredicate = laneBits === 1;
    const prefix = this.isVector ? `${this.isScalable ? 'nxv' : 'v'}${lanes}` : '';
    this.name = (laneBits === 0 ? 'void' : `${prefix}${isFloat ? 'f' : 'i'}${laneBits}`) as TypeName;
  }

  /** A vector of this kind, fixed or scalable, with other lanes. */
  withLanes(
    lanes: number,
    laneBits = this.laneBits,
    isFloat = this.isFloat && laneBits === this.laneBits,
  ): MachineType {
    return vectorType(lanes, laneBits, isFloat, this.isScalable);
  }

  /** The same register, cut into lanes of another width. */
  viewedAs(laneBits: number, isFloat = false): MachineType {
    return this.withLanes(this.bits / laneBits, laneBits, isFloat);
  }

  /** Half of its lanes, in a register of half the size. */
  get half(): MachineType {
    return this.withLanes(this.lanes / 2);
  }

  /** The integer type of the same shape. */
  get asInt(): MachineType {
    if (!this.isFloat) return this;
    return this.isVector ? this.viewedAs(this.laneBits) : scalarType(this.bits);
  }

  /** The scalar type that holds one lane. */
  get lane(): MachineType {
    return scalarType(this.laneBits, this.isFloat);
  }

  toString(): string {
    return this.name;
  }
}

export type { MachineType };

const vectors = new Map<number, MachineType>();

export function vectorType(lanes: number, laneBits: number, isFloat = false, isScalable = false): MachineType {
  const key = lanes * 512 + laneBits * 4 + 2 * +isFloat + +isScalable;
  let type = vectors.get(key);
  if (!type) {
    if (!Number.isInteger(lanes) || laneBits > 64) throw new Error(`No register holds ${lanes} lanes of ${laneBits}`);
    type = new MachineType(isScalable ? 'scalable' : 'fixed', lanes, laneBits, isFloat);
    vectors.set(key, type);
  }
  return type;
}

/** The fixed vector type of `bits` in all. */
export function vectorOf(bits: number, laneBits: number, isFloat = false): MachineType {
  return vectorType(bits / laneBits, laneBits, isFloat);
}

/** Narrow integers sit in an `i32`. */
export function scalarType(bits: number, isFloat = false): MachineType {
  if (isFloat) return bits === 32 ? mt.f32 : mt.f64;
  return bits <= 32 ? mt.i32 : mt.i64;
}

function namedTypes(): MachineType[] {
  const types = [0, 32, 64].map((bits) => new MachineType('scalar', 1, bits, false));
  for (const bits of [32, 64]) types.push(new MachineType('scalar', 1, bits, true));
  for (const isScalable of [false, true]) {
    for (const lanes of laneCounts) {
      for (const bits of [1, 8, 16, 32, 64]) types.push(vectorType(lanes, bits, false, isScalable));
      for (const bits of [32, 64]) types.push(vectorType(lanes, bits, true, isScalable));
    }
  }
  return types;
}

/** The machine types by name: `mt.v4i32`. */
export const mt = Object.fromEntries(namedTypes().map((type) => [type.name, type])) as Readonly<
  Record<TypeName, MachineType>
>;

export const intTypes = [mt.i32, mt.i64] as const;
export const floatTypes = [mt.f32, mt.f64] as const;
/** Those whose lanes can be doubled. */
export const narrowVectors = [mt.v16i8, mt.v8i16, mt.v4i32] as const;
export const intVectors128 = [...narrowVectors, mt.v2i64] as const;
export const floatVectors128 = [mt.v4f32, mt.v2f64] as const;
export const vectors128 = [...intVectors128, ...floatVectors128] as const;
export const scalableVectors = [mt.nxv16i8, mt.nxv8i16, mt.nxv4i32, mt.nxv2i64, mt.nxv4f32, mt.nxv2f64] as const;
export const predicateTypes = [mt.nxv16i1, mt.nxv8i1, mt.nxv4i1, mt.nxv2i1] as const;
