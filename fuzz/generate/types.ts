/** The types that programs compute with. */
import type { Random } from '../../test/support/random';

export interface Type {
  readonly text: string;
  /** As the names of intrinsics have it. */
  readonly suffix: string;
  readonly isFloat: boolean;
  /** Of one lane. */
  readonly bits: number;
  /** 0 for a scalar. */
  readonly lanes: number;
}

export interface Value {
  readonly type: Type;
  readonly name: string;
}

const known = new Map<string, Type>();

export function typeOf(bits: number, lanes = 0, isFloat = false): Type {
  const element = isFloat ? (bits === 32 ? 'float' : 'double') : `i${bits}`;
  const text = lanes ? `<${lanes} x ${element}>` : element;
  const suffix = `${lanes ? `v${lanes}` : ''}${isFloat ? 'f' : 'i'}${bits}`;
  const type = known.get(text) ?? { text, suffix, isFloat, bits, lanes };
  known.set(text, type);
  return type;
}

export const [i1, i8, i16, i32, i64] = [1, 8, 16, 32, 64].map((bits) => typeOf(bits));
export const [f32, f64] = [32, 64].map((bits) => typeOf(bits, 0, true));
export const machineScalars = [i8, i16, i32, i64, f32, f64];

export const withLanes = ({ bits, isFloat }: Type, lanes: number): Type => typeOf(bits, lanes, isFloat);
export const elementOf = (type: Type): Type => withLanes(type, 0);
export const intLike = ({ lanes }: Type, bits: number): Type => typeOf(bits, lanes);
export const maskFor = (type: Type): Type => intLike(type, 1);
export const bytesOf = ({ bits, lanes }: Type): number => (bits / 8) * (lanes || 1);
export const typed = ({ type, name }: Value): string => `${type.text} ${name}`;

/** The narrowest type of the same shape whose every bit in memory is defined. */
export function storable(type: Type): Type {
  if (type.lanes === 0 && type.bits % 8 === 0) return type;
  return typeOf(Math.max(8, 2 ** Math.ceil(Math.log2(type.bits))), type.lanes, type.isFloat);
}

export function splat(type: Type, lane: string | number | bigint): Value {
  const text = typeof lane === 'string' ? lane : spellLane(type, lane);
  return { type, name: type.lanes ? `splat (${elementOf(type).text} ${text})` : text };
}

function spellLane({ bits, isFloat }: Type, lane: number | bigint): string {
  if (!isFloat) return String(BigInt.asIntN(bits, BigInt(lane)));
  const asDouble = Float64Array.of(bits === 32 ? Math.fround(Number(lane)) : Number(lane));
  return `0x${new BigUint64Array(asDouble.buffer)[0].toString(16).padStart(16, '0')}`;
}

/** A constant whose lanes come from `lane`. */
export function constantOf(type: Type, lane: (index: number) => number | bigint): Value {
  if (type.lanes === 0) return splat(type, lane(0));
  const lanes = Array.from(
    { length: type.lanes },
    (_, index) => `${elementOf(type).text} ${spellLane(type, lane(index))}`,
  );
  return { type, name: `<${lanes.join(', ')}>` };
}

export const ANCHOR = '@anchor = global [64 x i8] zeroinitializer, align 64';

/** A constant expression that only the linker can work out, yet which is the same wherever the program is loaded. */
function distanceBetweenAddresses(random: Random, type: Type): Value {
  const address = (): string => `i64 ptrtoint (ptr getelementptr (i8, ptr @anchor, i64 ${random.int(0, 63)}) to i64)`;
  const distance = `sub (${address()}, ${address()})`;
  return splat(type, type.bits === 64 ? distance : `trunc (i64 ${distance} to i${type.bits})`);
}

export function randomConstant(random: Random, type: Type): Value {
  if (!type.isFloat && type.bits >= 8 && type.bits <= 64 && random.chance(0.03))
    return distanceBetweenAddresses(random, type);
  const lane = (): number | bigint => {
    if (type.isFloat) return random.chance(0.4) ? random.awkwardNumber() : random.int(-80, 80) / 8;
    if (random.chance(0.4)) return random.extremeInt(type.bits);
    return random.chance(0.6) ? random.int(-4, 20) : random.bits(type.bits);
  };
  return random.chance(0.55) ? splat(type, lane()) : constantOf(type, lane);
}
