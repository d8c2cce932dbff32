/** Integer and floating-point literals. */
import { fitsDouble, floatConvert, floatIsNaN, formatShapes, isIeeeFormat } from '../arithmetic';
import { type Constant, floatConstant, intConstant } from '../constants';
import type { FloatFormat, FloatType, IntType } from '../types';
import type { Reader } from './reader';

const DECIMAL_FLOAT = /^[-+]?\d+(\.\d*)?(e[-+]?\d+)?$/i;
const HEX_FLOAT = /^0x([HRKLM]?)([\dA-Fa-f]+)$/;
const hexFormats: Record<string, FloatFormat> = { H: 'half', R: 'bfloat', K: 'x86_fp80', L: 'fp128', M: 'ppc_fp128' };
const scratch = new DataView(new ArrayBuffer(8));

export function readInteger(reader: Reader, type: IntType): Constant {
  const { text } = reader;
  let value: bigint | number = text.length < 16 ? Number(text) : Number.NaN;
  if (!Number.isInteger(value) || text.includes('.') || text.includes('x')) {
    // The widest integer has 1,234 digits.
    if (/^[-+]?\d{1,1300}$/.test(text)) value = BigInt(text);
    else if (/^[us]0x[\da-f]{1,1100}$/i.test(text)) value = BigInt(text.slice(1));
    else reader.unexpected(`an integer of type ${type.text}`);
    if (text[0] === 's') value = BigInt.asIntN(value.toString(2).length, value);
  }
  reader.next();
  return intConstant(type, value);
}

export function readFloat(reader: Reader, type: FloatType): Constant {
  const { text } = reader;
  const hex = HEX_FLOAT.exec(text);
  let bits: bigint | undefined;
  if (hex?.[1]) {
    if (hexFormats[hex[1]] === type.text && hex[2].length <= type.bits / 4) bits = wideBits(hex[2], type);
  } else if (hex) {
    if (hex[2].length <= 16) bits = narrowExactly(BigInt(`0x${hex[2]}`), type);
  } else if (DECIMAL_FLOAT.test(text)) {
    scratch.setFloat64(0, Number(text));
    bits = narrowExactly(scratch.getBigUint64(0), type);
    if (bits === undefined && type.text === 'float') {
      reader.assume('rounded', `${text} is not exactly a float, so it is rounded. LLVM itself would refuse it.`);
      scratch.setFloat32(0, Number(text));
      bits = BigInt(scratch.getUint32(0));
    }
  } else reader.unexpected(`a number of type ${type.text}`);
  if (bits === undefined) reader.fail(`${text} is not exactly a value of type ${type.text}.`);
  reader.next();
  return floatConstant(type, bits);
}

/** The 128-bit formats are written low half first. */
function wideBits(digits: string, type: FloatType): bigint {
  if (type.bits < 128) return BigInt(`0x${digits}`);
  const padded = digits.padStart(32, '0');
  return BigInt(`0x${padded.slice(16)}${padded.slice(0, 16)}`);
}

/** The same number in `type`, or the same NaN payload, if no bit is lost. */
function narrowExactly(double: bigint, { text: format }: FloatType): bigint | undefined {
  if (format === 'double' || double === 0n) return double;
  if (!isIeeeFormat(format) || !fitsDouble(format)) return undefined;
  if (!floatIsNaN('double', double)) {
    const bits = floatConvert('double', format, double);
    return floatConvert(format, 'double', bits) === double ? bits : undefined;
  }
  // Converting would quieten a signalling NaN.
  const { fractionBits, signBit, infinity } = formatShapes[format];
  const dropped = 52 - fractionBits;
  if (BigInt.asUintN(dropped, double) !== 0n) return undefined;
  return (double >> 63n) * signBit + infinity + (BigInt.asUintN(52, double) >> BigInt(dropped));
}
