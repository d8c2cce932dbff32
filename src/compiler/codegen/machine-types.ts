/** The types that fit one register. The legaliser turns every IR type into a list of these. */

export const intTypes = ['i32', 'i64'] as const;
export const floatTypes = ['f32', 'f64'] as const;
export const intVectors128 = ['v16i8', 'v8i16', 'v4i32', 'v2i64'] as const;
export const floatVectors128 = ['v4f32', 'v2f64'] as const;
export const vectors128 = [...intVectors128, ...floatVectors128] as const;
const intVectors256 = ['v32i8', 'v16i16', 'v8i32', 'v4i64'] as const;
const floatVectors256 = ['v8f32', 'v4f64'] as const;
const vectors256 = [...intVectors256, ...floatVectors256] as const;
export const scalableVectors = ['nxv16i8', 'nxv8i16', 'nxv4i32', 'nxv2i64', 'nxv4f32', 'nxv2f64'] as const;
export const predicateTypes = ['nxv16i1', 'nxv8i1', 'nxv4i1', 'nxv2i1'] as const;

const allTypes = [
  'void',
  ...intTypes,
  ...floatTypes,
  ...vectors128,
  ...vectors256,
  ...scalableVectors,
  ...predicateTypes,
] as const;

export type MachineType = (typeof allTypes)[number];

/** A scalable type's figures are for `vscale` = 1. */
export interface Shape {
  readonly lanes: number;
  readonly laneBits: number;
  readonly bits: number;
  readonly isFloat: boolean;
  readonly isVector: boolean;
  readonly isScalable: boolean;
}

function parseShape(type: MachineType): Shape {
  const [, prefix, lanes = '1', letter, laneBits = '0'] = /^(?:(nxv|v)(\d+))?([if])(\d+)$/.exec(type) ?? [];
  return {
    lanes: Number(lanes),
    laneBits: Number(laneBits),
    bits: Number(lanes) * Number(laneBits),
    isFloat: letter === 'f',
    isVector: prefix !== undefined,
    isScalable: prefix === 'nxv',
  };
}

export const shapeOf = Object.fromEntries(allTypes.map((type) => [type, parseShape(type)])) as Readonly<
  Record<MachineType, Shape>
>;

const fixedVectors = new Map<number, MachineType>();
const vectorKey = (bits: number, laneBits: number, isFloat: boolean): number => bits * 256 + laneBits * 2 + +isFloat;
for (const type of [...vectors128, ...vectors256]) {
  const { bits, laneBits, isFloat } = shapeOf[type];
  fixedVectors.set(vectorKey(bits, laneBits, isFloat), type);
}

/** The fixed vector type of `bits` in all. */
export function vectorOf(bits: number, laneBits: number, isFloat = false): MachineType {
  const type = fixedVectors.get(vectorKey(bits, laneBits, isFloat));
  if (!type) throw new Error(`No register holds ${bits} bits in lanes of ${laneBits}`);
  return type;
}

/** The scalar type that holds one lane. Narrow lanes sit in an `i32`. */
export function laneTypeOf(type: MachineType): MachineType {
  const { laneBits, isFloat } = shapeOf[type];
  if (isFloat) return laneBits === 32 ? 'f32' : 'f64';
  return laneBits === 64 ? 'i64' : 'i32';
}

/** The integer type of the same shape. */
export function intTypeOf(type: MachineType): MachineType {
  return shapeOf[type].isFloat ? (type.replace('f', 'i') as MachineType) : type;
}
