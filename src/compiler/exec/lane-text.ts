/** One lane as people read and write it. */
import {
  fits,
  fitsDouble,
  floatFromNumber,
  floatToNumber,
  isIeeeFormat,
  type Lane,
  toSigned,
  wrap,
} from '../ir/arithmetic';
import { floatTypes, intType, ptr, type ScalarType } from '../ir/types';
import type { Memory } from './memory';
import { allSigned } from './signedness';

/** A scalar type as LLVM spells it. */
export function parseScalarType(text: string): ScalarType | undefined {
  if (text === 'ptr') return ptr;
  if (Object.hasOwn(floatTypes, text)) return floatTypes[text as keyof typeof floatTypes];
  return /^i[1-9]\d{0,3}$/.test(text) ? intType(Number(text.slice(1))) : undefined;
}

/** The shortest decimal that reads back as the same float. */
function spellFloat(type: ScalarType, bits: bigint): string {
  if (!isIeeeFormat(type.text)) return `0x${bits.toString(16)}`;
  const value = floatToNumber(type.text, bits);
  if (!fitsDouble(type.text) && floatFromNumber(type.text, value) !== bits) return `0x${bits.toString(16)}`;
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'nan' : value < 0 ? '-inf' : 'inf';
  if (Object.is(value, -0)) return '-0.0';
  let shortest = value;
  for (let digits = 9; digits > 0 && type.text !== 'double'; digits--) {
    const rounded = Number(value.toPrecision(digits));
    if (floatFromNumber(type.text, rounded) === bits) shortest = rounded;
  }
  return /[.e]/.test(String(shortest)) ? String(shortest) : `${shortest}.0`;
}

export const pointerText = (name: string, offset: number): string =>
  offset === 0 ? `&${name}` : `&${name}${offset > 0 ? '+' : ''}${offset}`;

/** With `memory`, a pointer is spelled by the object that it points into, as in `&%a+16`. */
export function spellLane(type: ScalarType, lane: Lane, memory?: Memory, isUnsigned = allSigned): string {
  if (lane === undefined) return 'poison';
  if (type.kind === 'float') return spellFloat(type, lane);
  if (type.kind === 'int' && type.bits === 1) return String(lane === 1n);
  if (type.kind === 'int') return String(isUnsigned(type) ? lane : toSigned(type.bits, lane));
  const spec = memory?.regionBelow(Number(lane))?.spec;
  if (spec && lane <= spec.base + spec.size) return pointerText(spec.name, Number(lane) - spec.base);
  return lane === 0n ? 'null' : `0x${lane.toString(16)}`;
}

const words: ReadonlyMap<string, number> = new Map(
  Object.entries({ nan: Number.NaN, inf: Infinity, '-inf': -Infinity }),
);

/** The bits of a number. Hexadecimal gives a float's own bits. Undefined if the text is no value of the type. */
export function parseLane(type: ScalarType, width: number, written: string): bigint | undefined {
  const text = written.trim().toLowerCase();
  if (/^0x[\da-f]+$/.test(text)) return fits(width, BigInt(text), false) ? BigInt(text) : undefined;
  if (type.kind === 'float') {
    const value = words.get(text) ?? (/^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/.test(text) ? Number(text) : undefined);
    return value === undefined || !isIeeeFormat(type.text) ? undefined : floatFromNumber(type.text, value);
  }
  if (text === 'true' || text === 'false' || text === 'null') return text === 'true' ? 1n : 0n;
  if (!/^[+-]?\d+$/.test(text)) return undefined;
  const value = BigInt(text);
  return fits(width, value, value < 0n) ? wrap(width, value) : undefined;
}
