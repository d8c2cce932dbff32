/** C's `printf` as glibc has it, for programs that show their results. */
import { floatToNumber, interpret, wrap } from '../ir/arithmetic';
import type { Module } from '../ir/module';
import { f64, i32, i64, ptr, type ScalarType } from '../ir/types';
import { unsupported } from './stop';

const CONVERSION = /%([-+ #0]*)(\d*)(?:\.(\d*))?(hh|h|ll|l|j|z|t)?(.?)/gs;
/** Longer fields, and more digits, are cut to this. */
const MAX_FIELD = 4096;

/** Drops each length that means no more than an `int` on the module's machine. */
export function withOwnLengths(format: string, { layout, triple = '' }: Module): string {
  const narrow = layout.pointerBits() < 64 ? ['l', 'z', 't'] : /windows|mingw/.test(triple) ? ['l'] : [];
  return format.replace(CONVERSION, (whole, _flags, _width, _digits, length: string, letter: string) =>
    narrow.includes(length) ? whole.slice(0, -1 - letter.length) + letter : whole,
  );
}

/** The types of the arguments that a format asks for. */
export function formatTypes(format: string): ScalarType[] {
  return [...format.matchAll(CONVERSION)].flatMap(([, , , , length, letter]): ScalarType[] => {
    if (letter === '%') return [];
    if (!/[diuxXocspfFeEgG]/.test(letter)) throw unsupported(`prints with the conversion %${letter}`);
    if (/[sp]/.test(letter)) return [ptr];
    return /[feg]/i.test(letter) ? [f64] : [/^[ljzt]/.test(length ?? '') ? i64 : i32];
  });
}

/** The digits of `value * 10 ** tens`, rounded to an integer. A tie goes to even, which `toFixed` would round up. */
function scaledDigits(value: number, tens: number): string {
  let whole = value;
  let denominator = 10n ** BigInt(Math.max(-tens, 0));
  for (; !Number.isInteger(whole); whole *= 2) denominator *= 2n;
  const numerator = BigInt(whole) * 10n ** BigInt(Math.max(tens, 0));
  const quotient = numerator / denominator;
  const roundsUp = 2n * (numerator % denominator) + (quotient & 1n) > denominator;
  return String(roundsUp ? quotient + 1n : quotient);
}

/** Always with a point. */
function fixed(value: number, places: number, exponent = 0): string {
  const digits = scaledDigits(value, places - exponent).padStart(places + 1, '0');
  return `${digits.slice(0, digits.length - places)}.${digits.slice(digits.length - places)}`;
}

/** That of the value once it is rounded to this many places after its first digit. */
function decimalExponent(value: number, places: number): number {
  return Number(value.toExponential(Math.min(places, 100)).split('e')[1]);
}

function exponential(value: number, places: number): string {
  const exponent = decimalExponent(value, places);
  return `${fixed(value, places, exponent)}e${exponent < 0 ? '-' : '+'}${String(Math.abs(exponent)).padStart(2, '0')}`;
}

function general(value: number, digits: number): string {
  const exponent = decimalExponent(value, digits - 1);
  return exponent < -4 || exponent >= digits ? exponential(value, digits - 1) : fixed(value, digits - 1 - exponent);
}

interface Conversion {
  readonly flags: string;
  readonly precision: number | undefined;
  readonly length: string;
  /** In lower case. */
  readonly letter: string;
}

/** A field before it is padded. Zeros would go between the prefix and the body. */
interface Field {
  readonly prefix: string;
  readonly body: string;
  readonly takesZeros: boolean;
}

const textField = (body: string): Field => ({ prefix: '', body, takesZeros: false });

function signOf(isNegative: boolean, flags: string): string {
  return isNegative ? '-' : (['+', ' '].find((flag) => flags.includes(flag)) ?? '');
}

function floatField(bits: bigint, { flags, precision = 6, letter }: Conversion): Field {
  const prefix = signOf(bits >> 63n === 1n, flags);
  const value = Math.abs(floatToNumber('double', bits));
  if (!Number.isFinite(value)) return { prefix, body: Number.isNaN(value) ? 'nan' : 'inf', takesZeros: false };
  const places = Math.min(precision, MAX_FIELD);
  const full =
    letter === 'g' ? general(value, Math.max(places, 1)) : (letter === 'e' ? exponential : fixed)(value, places);
  const needless = letter === 'g' ? /\.?0*(?=e|$)/ : /\.(?=e|$)/;
  return { prefix, body: flags.includes('#') ? full : full.replace(needless, ''), takesZeros: true };
}

function integerField(bits: bigint, { flags, precision, length, letter }: Conversion): Field {
  const size = { hh: 8, h: 16, '': 32 }[length] ?? 64;
  const isSigned = letter === 'd' || letter === 'i';
  const value = interpret(size, wrap(size, bits), isSigned);
  const digits = value === 0n ? '' : (value < 0n ? -value : value).toString({ x: 16, o: 8 }[letter] ?? 10);
  const showsBase = flags.includes('#');
  const body = (showsBase && letter === 'o' ? `0${digits}` : digits).padStart(Math.min(precision ?? 1, MAX_FIELD), '0');
  const prefix = isSigned ? signOf(value < 0n, flags) : showsBase && letter === 'x' && value !== 0n ? '0x' : '';
  return { prefix, body, takesZeros: precision === undefined };
}

/** Reads up to the terminator, or `most` characters. */
type StringReader = (address: bigint, most: number | undefined) => string;

function fieldOf(bits: bigint, conversion: Conversion, readString: StringReader): Field {
  const { letter, precision } = conversion;
  if (letter === 's') return textField(readString(bits, precision));
  if (letter === 'c') return textField(String.fromCharCode(Number(bits & 255n)));
  if (letter === 'p') return textField(bits === 0n ? '(nil)' : `0x${bits.toString(16)}`);
  return (/[feg]/.test(letter) ? floatField : integerField)(bits, conversion);
}

export function formatText(format: string, args: readonly bigint[], readString: StringReader): string {
  let next = 0;
  return format.replace(
    CONVERSION,
    (_, flags: string, width: string, digits: string | undefined, length = '', written: string) => {
      if (written === '%') return '%';
      const letter = written.toLowerCase();
      const precision = digits === undefined ? undefined : Number(digits);
      const { prefix, body, takesZeros } = fieldOf(args[next++], { flags, precision, length, letter }, readString);
      const room = Math.min(Number(width), MAX_FIELD);
      let text = prefix + body;
      if (flags.includes('-')) text = text.padEnd(room);
      else if (flags.includes('0') && takesZeros) text = prefix + body.padStart(room - prefix.length, '0');
      else text = text.padStart(room);
      return written === letter ? text : text.toUpperCase();
    },
  );
}
