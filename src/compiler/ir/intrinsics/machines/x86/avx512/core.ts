/**
 * Most of AVX-512's intrinsics are an instruction, a mask and a rounding mode. Each is first taken apart into a _core_,
 * which is the bare instruction, and a `select`. On AVX-512 a core is its row, and the selector puts the mask back on it.
 * Elsewhere the core has a portable form.
 */
import type { Builder } from '../../../../builder';
import { intConstant, isAllOnes } from '../../../../constants';
import type { Type } from '../../../../types';
import { elementBits, i1, i32, intType, laneCount, vectorType } from '../../../../types';
import type { Value } from '../../../../values';
import { pick } from '../../../forms';
import { slice } from '../../../pieces';
import type { Intrinsic, IntrinsicFields, PortableForm } from '../../../record';
import { records, UnsupportedCall } from '../../../record';
import { immediateOf, row } from '../family';

/** The last argument of an intrinsic that leaves rounding to the default mode, and exceptions on. */
export const DEFAULT_CONTROL = 4;

/** `mode` numbers the rounding modes as x86 does, from 0 for the nearest. */
export type CoreForm = (b: Builder, type: Type, args: readonly Value[], mode: number) => Value;
export type Core = (b: Builder, type: Type, args: readonly Value[], control?: Value) => Value;

export interface CoreTraits {
  /** Plain IR says it as well, so it needs a core only to name a rounding mode. */
  readonly isPlain?: boolean;
  /** Its portable form follows every rounding mode. */
  readonly takesModes?: boolean;
  readonly isLoose?: boolean;
}

/** Collects the records of a family of intrinsics, with those of their cores. */
export class Listing {
  readonly records: Intrinsic[] = [];

  /** The notation of `signature.ts` cannot tie their types together, so each is spelled out. */
  add(names: string, signature: string, fields: PortableForm | Partial<IntrinsicFields>): void {
    const prefixed = names.replace(/\S+/g, 'x86.avx512.$&');
    this.records.push(
      ...records(prefixed, { signature, ...(typeof fields === 'function' ? { portable: fields } : fields) }),
    );
  }

  core(mnemonic: string, form: CoreForm, { isPlain, takesModes, isLoose }: CoreTraits = {}): Core {
    const name = `x86.core.${mnemonic}`;
    const common = { signature: 'any* any* any* ...', isLoose, native: row(mnemonic) };
    const controlled: PortableForm = (b, { type, args }) => {
      const mode = immediateOf(args) & 3;
      if (mode !== 0 && !takesModes)
        throw new UnsupportedCall(
          'Only AVX-512 has arithmetic that names its own rounding mode. Use _MM_FROUND_CUR_DIRECTION here.',
        );
      return form(b, type, args.slice(0, -1), mode);
    };
    this.records.push(
      ...records(name, {
        ...common,
        signature: 'any* any* ...',
        portable: (b, { type, args }) => form(b, type, args, 0),
      }),
      ...records(`${name}.round`, { ...common, portable: controlled }),
    );
    return (b, type, args, control) => {
      if (control && immediateOf([control]) !== DEFAULT_CONTROL)
        return b.intrinsic(`${name}.round`, type, [...args, control]);
      return isPlain ? form(b, type, args, 0) : b.intrinsic(name, type, args);
    };
  }
}

/** The first `lanes` bits of an integer, as a mask. */
export function maskFrom(b: Builder, bits: Value, lanes: number): Value {
  return bits.type.kind === 'vector'
    ? bits
    : slice(b, b.cast('bitcast', bits, vectorType(i1, elementBits(bits.type))), 0, lanes);
}

/** `old` in those of the first `count` lanes that are off. */
export function masked(b: Builder, result: Value, old: Value, bits: Value, count = laneCount(result.type)): Value {
  const lanes = laneCount(result.type);
  if (isAllOnes(bits)) return result;
  const mask = maskFrom(b, elementBits(bits.type) < lanes ? b.resize(bits, intType(lanes), false) : bits, lanes);
  if (count === lanes) return b.select(mask, result, old);
  return b.intrinsic('x86.core.blend.low', result.type, [result, old, mask, intConstant(i32, count)]);
}

export const blendLow = (): Intrinsic[] =>
  records('x86.core.blend.low', {
    signature: 'T* T T M i32: vector',
    movesBits: true,
    portable(b, { type, args }) {
      const lanes = laneCount(type);
      const blended = b.select(args[2], args[0], args[1]);
      return pick(b, blended, args[0], lanes, (lane) => (lane < immediateOf(args) ? lane : lanes + lane));
    },
  });

export const sizes = [128, 256, 512];

export const laneNames = { b: 'i8', w: 'i16', d: 'i32', q: 'i64', ps: 'f32', pd: 'f64' } as const;
export type LaneLetter = keyof typeof laneNames;

export const bitsIn = (lane: LaneLetter): number => Number(laneNames[lane].slice(1));

/** The register that holds so many lanes. */
export const holding = (lanes: number, lane: LaneLetter): string =>
  `v${Math.max(lanes, 128 / bitsIn(lane))}${laneNames[lane]}`;

export const filling = (size: number, lane: LaneLetter): string => holding(size / bitsIn(lane), lane);

/** The integer with a bit for each lane. */
export const bitsFor = (lanes: number): string => `i${Math.max(8, lanes)}`;

/** Only instructions of 512 bits can name a rounding mode. */
export const controlAt = (size: number): string => (size === 512 ? ' i32' : '');
