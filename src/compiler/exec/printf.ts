/** C's `printf`, for programs that show their results. */
import { floatToNumber, interpret, wrap } from '../ir/arithmetic';
import { f64, i32, i64, ptr, type ScalarType } from '../ir/types';
import { unsupported } from './stop';

const CONVERSION = /%([-+ #0]*)(\d*)(?:\.(\d*))?(hh|h|ll|l|j|z|t)?(.?)/gs;

/** The types of the arguments that a format asks for. */
export function formatTypes(format: string): ScalarType[] {
  return [...format.matchAll(CONVERSION)].flatMap(([, , , , length, letter]): ScalarType[] => {
    if (letter === '%') return [];
    if (!/[diuxXocspfFeEgG]/.test(letter)) throw unsupported(`prints with the conversion %${letter}`);
    if (/[sp]/.test(letter)) return [ptr];
    return /[feg]/i.test(letter) ? [f64] : [/^[ljzt]/.test(length ?? '') ? i64 : i32];
  });
}

function exponential(value: number, digits: number): string {
  return value.toExponential(digits).replace(/e([+-])(\d)$/, 'e$10$2');
}

function spellFloat(value: number, letter: string, precision: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'nan' : 'inf';
  if (letter === 'f') return value < 1e21 ? value.toFixed(precision) : BigInt(value) + (0).toFixed(precision).slice(1);
  if (letter === 'e') return exponential(value, precision);
  const digits = Math.max(precision, 1);
  const exponent = Number(value.toExponential(digits - 1).split('e')[1]);
  const text =
    exponent < -4 || exponent >= digits ? exponential(value, digits - 1) : value.toFixed(digits - 1 - exponent);
  return text.includes('.') ? text.replace(/\.?0*(?=e|$)/, '') : text;
}

export function formatText(format: string, args: readonly bigint[], readString: (address: bigint) => string): string {
  let next = 0;
  return format.replace(
    CONVERSION,
    (_, flags: string, width: string, digits: string | undefined, length = '', letter: string) => {
      if (letter === '%') return '%';
      const bits = args[next++];
      const precision = digits === undefined ? undefined : Math.min(Number(digits), 90);
      let body: string;
      let isNegative = false;
      if (letter === 's') body = readString(bits).slice(0, precision);
      else if (letter === 'c') body = String.fromCharCode(Number(bits & 255n));
      else if (letter === 'p') body = `0x${bits.toString(16)}`;
      else if (/[feg]/i.test(letter)) {
        isNegative = bits >> 63n === 1n;
        body = spellFloat(Math.abs(floatToNumber('double', bits)), letter.toLowerCase(), precision ?? 6);
      } else {
        const size = { hh: 8, h: 16, '': 32 }[length as string] ?? 64;
        const value = interpret(size, wrap(size, bits), /[di]/.test(letter));
        isNegative = value < 0n;
        body = (isNegative ? -value : value)
          .toString({ x: 16, X: 16, o: 8 }[letter] ?? 10)
          .padStart(precision ?? 0, '0');
      }
      const plus = /[difeg]/i.test(letter) ? (['+', ' '].find((flag) => flags.includes(flag)) ?? '') : '';
      const prefix = isNegative ? '-' : flags.includes('#') && /x/i.test(letter) ? '0x' : plus;
      const room = Math.min(Number(width), 4096);
      const zeros = flags.includes('0') && !flags.includes('-') ? room - prefix.length : 0;
      const text = prefix + body.padStart(zeros, '0');
      const padded = flags.includes('-') ? text.padEnd(room) : text.padStart(room);
      return /[XFEG]/.test(letter) ? padded.toUpperCase() : padded;
    },
  );
}
