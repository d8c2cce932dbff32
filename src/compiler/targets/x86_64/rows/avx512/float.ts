import type { IeeeFormat } from '../../../../ir/arithmetic';
import {
  floatAbs,
  floatClass,
  floatCopySign,
  floatFromNumber,
  floatIsInfinite,
  floatIsNaN,
  floatIsSignalling,
  floatMul,
  floatRound,
  floatScale,
  floatToNumber,
  formatShapes,
} from '../../../../ir/arithmetic';
import type { Dyadic } from '../../../../ir/arithmetic/dyadic';
import { floatRoundedBy } from '../../../../ir/arithmetic/float';
import { fixUpConstants, floatClassesOf } from '../../../../ir/intrinsics/machines/x86/avx512/special-forms';
import { laneOf } from '../../../semantics';
import { tableOf } from '../family';
import { lowestLaneForm } from '../lowest-lane';
import type { EvexTraits, Inputs, Place, VectorDefinition, VectorFamily } from '../vector-family';
import { modeOf, noMemoryForm, onlyEvex, vector } from '../vector-family';
import type { FloatKind } from '../vector-float';
import { difference, kinds, modeInImmediate, overLanes, packedKinds, scalarKinds, withOwnNaN } from '../vector-float';
import { question } from './masks';

/** AVX-512's instructions that take floats apart, scale them, and mend special cases. */

interface Special extends Pick<VectorDefinition, 'i' | 'accumulates'>, Pick<EvexTraits, 'control'> {
  readonly doc: string;
  /** The operands that it computes with. */
  readonly sources: readonly ('a' | 'b' | 'c')[];
  compute(format: IeeeFormat, lanes: bigint[], inputs: Inputs): bigint;
}

/** Packed, and on the lowest lane, where the second operand gives the others. */
function special(
  stem: string,
  { doc, sources, compute, control, ...rest }: Special,
): Readonly<Record<FloatKind, VectorFamily>> {
  return tableOf([...packedKinds, ...scalarKinds], (kind) => {
    const { place, bits, noun } = kinds[kind];
    const definition: VectorDefinition = {
      ...rest,
      ...tableOf(['d', ...sources], (): Place => place),
      name: stem + kind,
      doc: doc.replace('values', noun),
      encodings: place === 'full' ? onlyEvex : ['evex128'],
      evex: { lane: bits, control },
      lanes: 'independent',
      compute: (inputs, total) =>
        overLanes(
          kind,
          total,
          sources.map((source) => inputs[source]),
          (format, ...lanes) => compute(format, lanes, inputs),
        ),
    };
    return place === 'full'
      ? vector(definition)
      : lowestLaneForm(definition, { control }, rest.accumulates ? 'c' : 'a');
  });
}

const quieted = (format: IeeeFormat, lane: bigint): bigint => lane | formatShapes[format].quietBit;
const invalid = (format: IeeeFormat): bigint => formatShapes[format].defaultNaN | formatShapes[format].signBit;
const isNegative = (format: IeeeFormat, lane: bigint): boolean => lane >= formatShapes[format].signBit;

/** For an operation on numbers, which hands a NaN on. */
const onNumber =
  (compute: (value: number, format: IeeeFormat, lane: bigint, inputs: Inputs) => number | bigint): Special['compute'] =>
  (format, [lane], inputs) => {
    if (floatIsNaN(format, lane)) return quieted(format, lane);
    const result = compute(floatToNumber(format, lane), format, lane, inputs);
    if (typeof result === 'bigint') return result;
    return Number.isNaN(result) ? invalid(format) : floatFromNumber(format, result);
  };

/** The greatest power of two that is no more than the magnitude. */
function exponentOf(value: number): number {
  const guess = Math.floor(Math.log2(Math.abs(value)));
  return Number.isFinite(guess) && 2 ** guess > Math.abs(value) ? guess - 1 : guess;
}

export const getexp = special('getexp', {
  doc: 'Gives the binary exponent of values, as a float.',
  sources: ['b'],
  control: 'exceptions',
  compute: onNumber(exponentOf),
});

export const getmant = special('getmant', {
  doc: 'Scales values by a power of two into [1, 2), [1/2, 2), [1/2, 1) or [3/4, 3/2). Bit 2 of the immediate drops the sign, and bit 3 gives NaN for a negative.',
  sources: ['b'],
  i: [0, 1, 2, 3, 5, 11],
  control: 'exceptions',
  compute: onNumber((value, format, lane, { i }) => {
    if (i & 8n && value < 0) return Number.NaN;
    const sign = isNegative(format, lane) && !(i & 4n) ? -1 : 1;
    const exponent = exponentOf(value);
    if (!Number.isFinite(exponent)) return sign;
    const mantissa = Math.abs(floatToNumber(format, floatScale(format, lane, -exponent)));
    const isHalved = [false, exponent % 2 !== 0, true, mantissa >= 1.5][Number(i & 3n)];
    return sign * (isHalved ? mantissa / 2 : mantissa);
  }),
});

function roundToFraction(format: IeeeFormat, lane: bigint, i: bigint): bigint {
  const digits = Number(i >> 4n);
  const scaled = floatScale(format, lane, digits);
  return floatIsInfinite(format, scaled)
    ? lane
    : floatScale(format, floatRound(format, scaled, modeInImmediate(i)), -digits);
}

const fraction = { sources: ['b'], i: [8, 9, 0x1a, 0x4b, 0xfc], control: 'exceptions' } as const;

export const rndscale = special('rndscale', {
  ...fraction,
  doc: "Rounds values to as many binary places as the immediate's upper digit says: 8 to the nearest, 9 down, 10 up, 11 towards zero, 12 by the current mode.",
  compute: onNumber((_, format, lane, { i }) => roundToFraction(format, lane, i)),
});

export const reduce = special('reduce', {
  ...fraction,
  doc: 'Gives what vrndscale, with the same immediate, takes off values.',
  compute: onNumber((value, format, lane, { i }) =>
    Number.isFinite(value) ? difference(modeInImmediate(i))(format, lane, roundToFraction(format, lane, i)) : 0,
  ),
});

/** No format has exponents that span more. */
const FARTHEST_SCALE = 4096;

export const scalef = special('scalef', {
  doc: 'Multiplies values of the second operand by 2 to the power of the first, rounded down.',
  sources: ['a', 'b'],
  control: 'rounding',
  compute(format, [a, b], inputs) {
    const [value, power] = [a, b].map((lane) => floatToNumber(format, lane));
    const isEndless = Math.abs(power) === Number.POSITIVE_INFINITY;
    if (Number.isNaN(value) && isEndless && !floatIsSignalling(format, a)) return floatFromNumber(format, 2 ** power);
    if (Number.isNaN(value) || Number.isNaN(power)) return quieted(format, Number.isNaN(value) ? a : b);
    if (isEndless) return withOwnNaN(floatMul)(format, a, floatFromNumber(format, 2 ** power));
    const shift = Math.max(-FARTHEST_SCALE, Math.min(FARTHEST_SCALE, Math.floor(power)));
    const exactly = ({ significand, exponent }: Dyadic): Dyadic => ({ significand, exponent: exponent + shift });
    return floatRoundedBy(modeOf(inputs), format, floatScale(format, a, shift), exactly, [a]);
  },
});

export const rangeOfFloats = special('range', {
  doc: 'Keeps the lesser or greater of values, or of their magnitudes, by the low two bits of the immediate. The next two choose the sign.',
  sources: ['a', 'b'],
  i: [0, 5, 2, 7, 9, 14],
  control: 'exceptions',
  compute(format, [a, b], { i }) {
    const signalling = [a, b].find((lane) => floatIsSignalling(format, lane));
    if (signalling !== undefined) return quieted(format, signalling);
    const [x, y] = [a, b].map((lane) => floatToNumber(format, i & 2n ? floatAbs(format, lane) : lane));
    const isFirstLess = x === y ? isNegative(format, a) : x < y;
    const chosen = Number.isNaN(y) ? a : Number.isNaN(x) ? b : isFirstLess === !(i & 1n) ? a : b;
    return floatCopySign(format, chosen, [a, chosen, 0n, formatShapes[format].signBit][Number((i >> 2n) & 3n)]);
  },
});

/** Which digit of the table a value asks for. */
function tokenOf(format: IeeeFormat, lane: bigint): number {
  const value = floatToNumber(format, lane);
  if (Number.isNaN(value)) return Number(floatIsSignalling(format, lane));
  const exact = [0, 1, Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY].indexOf(value);
  return exact >= 0 ? 2 + exact : value < 0 ? 6 : 7;
}

export const fixupimm = special('fixupimm', {
  doc: 'Replaces values that are NaN, zero, one, infinite, negative or positive, each as its digit of a table says.',
  sources: ['a', 'c', 'b'],
  accumulates: true,
  i: [0, 0x35],
  control: 'exceptions',
  compute(format, [old, lane, table]) {
    const { infinity } = formatShapes[format];
    const digit = Number(laneOf(table, 4, BigInt(tokenOf(format, lane))));
    const own = [old, lane, quieted(format, lane | infinity), invalid(format)];
    if (digit === 6) return floatCopySign(format, infinity, lane);
    return own[digit] ?? fixUpConstants(format)[digit];
  },
});

/** Processors differ in their last bits, so the simulator gives the nearest, which the manuals allow. */
const estimate = (stem: string, what: string, compute: (value: number) => number) =>
  special(stem, { doc: `Estimates ${what} of values, to about 14 bits.`, sources: ['b'], compute: onNumber(compute) });

export const rcp14 = estimate('rcp14', 'the reciprocal', (value) => 1 / value);
export const rsqrt14 = estimate('rsqrt14', 'the reciprocal square root', (value) => 1 / Math.sqrt(value));

export const fpclass = tableOf(packedKinds, (kind) => {
  const { format, bits } = kinds[kind];
  return question(
    `fpclass${kind}`,
    bits,
    'the value is in a class that the immediate names: from bit 0, quiet NaN, +0, -0, +∞, -∞, denormal, negative, signalling NaN',
    (_, lane, i) => (floatClass(format, lane) & floatClassesOf(Number(i))) !== 0,
    { ...noMemoryForm, a: undefined, i: [1, 0x18, 0x26, 0xc0] },
  );
});
