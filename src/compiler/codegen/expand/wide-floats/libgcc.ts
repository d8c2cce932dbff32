/** The conversions of libgcc and compiler-rt, whose names spell each type by its mode in GCC. */
import type { Builder } from '../../../ir/builder';
import { UnsupportedCall } from '../../../ir/intrinsics';
import { longDoubleOf } from '../../../ir/triple';
import { elementBits, intType, type Type } from '../../../ir/types';
import type { Instruction, Value } from '../../../ir/values';
import type { Target } from '../../target';
import { callLibrary } from '../expansion';

const modes: Readonly<Record<string, string>> = { i64: 'di', i128: 'ti', float: 'sf', double: 'df', x86_fp80: 'xf' };

/** `tf` is the 128-bit float, unless that name is taken by POWER's pair of doubles. */
export function modeOf({ text }: Type, target: Target): string {
  return modes[text] ?? (text === 'fp128' && longDoubleOf(target.triple) === 'ppc_fp128' ? 'kf' : 'tf');
}

function libraryInteger(type: Type, float: Type): Type {
  if (elementBits(type) <= 128) return intType(elementBits(type) <= 64 ? 64 : 128);
  throw new UnsupportedCall(`A conversion between ${type.text} and ${float.text} is not supported.`);
}

export function convertInLibrary(b: Builder, { opcode, type, operands: [value] }: Instruction, target: Target): Value {
  const call = (verb: string, from: Value, to: Type, suffix = '') =>
    callLibrary(b, `__${verb}${modeOf(from.type, target)}${modeOf(to, target)}${suffix}`, to, [from]);
  if (opcode === 'fpext' || opcode === 'fptrunc')
    return call(opcode === 'fpext' ? 'extend' : 'trunc', value, type, '2');
  if (opcode === 'fptosi' || opcode === 'fptoui')
    return b.resize(call(opcode === 'fptosi' ? 'fix' : 'fixuns', value, libraryInteger(type, value.type)), type, false);
  const signed = opcode === 'sitofp';
  return call(signed ? 'float' : 'floatun', b.resize(value, libraryInteger(value.type, type), signed), type);
}
