import { type Constant, type FloatConstant, isZero, signedValue } from '../constants';
import { FAST_MATH_FLAGS, Flag, isCast } from '../opcodes';
import { quoteBytes, spellName } from '../syntax';
import type { Type } from '../types';

/** In the order in which LLVM prints them. */
const flagOrder = [
  ...(['inbounds', 'nusw', 'nuw', 'nsw', 'exact', 'disjoint', 'nneg', 'samesign', 'volatile'] as const),
  ...(['reassoc', 'nnan', 'ninf', 'nsz', 'arcp', 'contract', 'afn'] as const),
];
const flagTexts = new Map([[0, '']]);

/** Each flag with a space before it. */
export function printFlags(flags: number): string {
  let text = flagTexts.get(flags);
  if (text === undefined) {
    const isFast = (flags & FAST_MATH_FLAGS) === FAST_MATH_FLAGS;
    const implied = (isFast ? FAST_MATH_FLAGS : 0) | (flags & Flag.inbounds ? Flag.nusw : 0);
    const words = flagOrder.filter((word) => flags & ~implied & Flag[word]);
    text = words.map((word) => ` ${word}`).join('') + (isFast ? ' fast' : '');
    flagTexts.set(flags, text);
  }
  return text;
}

export function printTypedConstant(constant: Constant): string {
  return `${constant.type.text} ${printConstant(constant)}`;
}

export function printConstant(constant: Constant): string {
  switch (constant.kind) {
    case 'int':
      return constant.type.bits === 1 ? String(constant.bits === 1n) : String(signedValue(constant));
    case 'float':
      return printFloat(constant);
    case 'zero':
      return zeroWord(constant.type);
    case 'undef':
    case 'poison':
      return constant.kind;
    case 'splat':
      return isZero(constant) ? 'zeroinitializer' : `splat (${printTypedConstant(constant.element)})`;
    case 'vector':
      return `<${printList(constant.elements)}>`;
    case 'aggregate': {
      const list = printList(constant.elements);
      if (constant.type.kind === 'array') return `[${list}]`;
      return constant.type.packed ? `<{ ${list} }>` : `{ ${list} }`;
    }
    case 'bytes':
      return `c${quoteBytes(constant.bytes)}`;
    case 'expression': {
      const { opcode, elementType, predicate } = constant;
      const head = `${opcode}${printFlags(constant.flags)}${predicate ? ` ${predicate}` : ''}`;
      const tail = isCast(opcode) ? ` to ${constant.type.text}` : '';
      return `${head} (${elementType ? `${elementType.text}, ` : ''}${printList(constant.operands)}${tail})`;
    }
    case 'blockaddress':
      return `blockaddress(@${spellName(constant.function)}, %${spellName(constant.block)})`;
    case 'asm':
    case 'metadata':
      return constant.text;
    default:
      return `@${spellName(constant.name)}`;
  }
}

function printList(constants: readonly Constant[]): string {
  return constants.map(printTypedConstant).join(', ');
}

function zeroWord(type: Type): string {
  if (type.kind === 'pointer') return 'null';
  return type.text === 'token' ? 'none' : 'zeroinitializer';
}

const hexPrefixes = { half: 'H', bfloat: 'R', x86_fp80: 'K', fp128: 'L', ppc_fp128: 'M' } as const;
const scratch = new DataView(new ArrayBuffer(8));
const hex = (bits: bigint, width: number): string =>
  bits
    .toString(16)
    .toUpperCase()
    .padStart(width / 4, '0');

/** As LLVM does: six decimal places if they are exact, and else the bits of the same value as a double. */
function printFloat({ type, bits }: FloatConstant): string {
  if (type.text !== 'float' && type.text !== 'double') {
    const digits = hex(bits, type.bits);
    return `0x${hexPrefixes[type.text]}${type.bits === 128 ? digits.slice(16) + digits.slice(0, 16) : digits}`;
  }
  const double = type.text === 'float' ? widen(bits) : bits;
  scratch.setBigUint64(0, double);
  const value = scratch.getFloat64(0);
  const decimal = (Object.is(value, -0) ? '-' : '') + value.toExponential(6).replace(/e([-+])(\d)$/, 'e$10$2');
  return Number.isFinite(value) && Number(decimal) === value ? decimal : `0x${hex(double, 64)}`;
}

function widen(float: bigint): bigint {
  scratch.setUint32(0, Number(float));
  const value = scratch.getFloat32(0);
  // The processor's own conversion would quieten a signalling NaN.
  if (Number.isNaN(value)) return ((float >> 31n) << 63n) | (0x7ffn << 52n) | (BigInt.asUintN(23, float) << 29n);
  scratch.setFloat64(0, value);
  return scratch.getBigUint64(0);
}
