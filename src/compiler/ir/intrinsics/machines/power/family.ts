/** How POWER's records are written, and what their portable forms share. */
import type { Builder } from '../../../builder';
import { intConstant, uniformInt, vectorConstant } from '../../../constants';
import { range } from '../../../lists';
import { i8, intType, type Type, vectorType } from '../../../types';
import type { Value } from '../../../values';
import { asBits, isWithinLimits, shapeOf } from '../../forms';
import { type Intrinsic, type IntrinsicFields, type NativeRow, type PortableForm, UnsupportedCall } from '../../record';
import { crossed, type Shapes } from '../family';

type Options = Pick<IntrinsicFields, 'isLoose' | 'movesBits'> & Pick<NativeRow, 'control' | 'limits'>;

const refusingPast =
  (limits: readonly number[], form: PortableForm): PortableForm =>
  (b, call) => {
    if (isWithinLimits(call, limits)) return form(b, call);
    const wanted = limits.map((limit) => `a constant from 0 to ${limit}`).join(' and ');
    throw new UnsupportedCall(
      `This intrinsic's last ${limits.length > 1 ? 'arguments' : 'argument'} must be ${wanted}.`,
    );
  };

/** A name ends in its instruction's mnemonic. `shapes` may be just the type of `T`. */
function instructions(
  unit: string,
  operations: string,
  shapes: Shapes | string,
  signature: string,
  formOf: (operation: string) => PortableForm,
  { control, limits, ...fields }: Options = {},
): Intrinsic[] {
  const all = typeof shapes === 'string' ? { '%': shapes } : shapes;
  return crossed(`ppc.${unit}`, operations, all, signature, (operation, mnemonic) => ({
    native: { architecture: 'ppc64le', starts: () => [`${mnemonic} `], control, limits },
    portable: limits ? refusingPast(limits, formOf(operation)) : formOf(operation),
    ...fields,
  }));
}

export const altivec = instructions.bind(undefined, 'altivec');
export const crypto = instructions.bind(undefined, 'altivec.crypto');
export const vsx = instructions.bind(undefined, 'vsx');

export const narrowLanes: Shapes = { 'v%b': 'v16i8', 'v%h': 'v8i16', 'v%w': 'v4i32' };
export const allLanes: Shapes = { ...narrowLanes, 'v%d': 'v2i64' };
export const floatLanes: Shapes = { 'xv%sp': 'v4f32', 'xv%dp': 'v2f64' };

export const lanesOfWidth = (bits: number): Type => vectorType(intType(bits), 128 / bits);

/** A register's bits, cut into integer lanes of another width. */
export const viewAs = (b: Builder, vector: Value, bits: number): Value => b.cast('bitcast', vector, lanesOfWidth(bits));

/** A register's bits as one number. */
export const asNumber = (b: Builder, vector: Value): Value => b.cast('bitcast', vector, intType(128));

export const constantBytes = (byte: (lane: number) => number): Value =>
  vectorConstant(range(16).map((lane) => intConstant(i8, byte(lane))));

/** Linux runs AltiVec in non-Java mode, in which a denormal operand or result counts as a zero. VSX has no such mode. */
export function flushed(b: Builder, value: Value): Value {
  const bits = asBits(b, value);
  const { infinity, signBit } = shapeOf(value.type);
  return b.cast('bitcast', b.select(b.icmp('eq', b.and(bits, infinity), 0), b.and(bits, signBit), bits), value.type);
}

/** An operand that the instruction encodes. */
export function immediateOf(value: Value): number {
  const constant = uniformInt(value);
  if (!constant) throw new UnsupportedCall('This intrinsic takes a constant here.');
  return Number(constant.bits);
}
