/** Conversions between integers, floats, doubles and halves. Those of unsigned and 64-bit lanes came with AVX-512. */

import { joinLanes, splitLanes } from '../../../codegen/lanes';
import type { IeeeFormat, RoundingMode } from '../../../ir/arithmetic';
import { allOnes, fits, floatConvert, floatToInt, interpret, intToFloat, signBit, wrap } from '../../../ir/arithmetic';
import { floatRoundedBy } from '../../../ir/arithmetic/float';
import type { Size } from '../registers';
import { F32, F64, GPR } from '../registers';
import { suffixes, tableOf, wordSizes } from './family';
import type { EvexTraits, Inputs, VectorDefinition, VectorFamily } from './vector-family';
import { encodings, modeOf, noMemoryForm, only128, onlyEvex, onlyVex, unary, vector } from './vector-family';
import { floatFamily, kinds, modeInImmediate, packedKinds, scalarKinds } from './vector-float';

/** What does not fit becomes the least integer, or if that is unsigned the greatest. */
function toInteger(format: IeeeFormat, lane: bigint, width: number, signed: boolean, mode: RoundingMode): bigint {
  const whole = floatToInt(format, lane, mode);
  if (whole !== undefined && fits(width, whole, signed)) return wrap(width, whole);
  return signed ? signBit(width) : allOnes(width);
}

const fromInteger = (format: IeeeFormat, whole: bigint, mode: RoundingMode): bigint =>
  floatRoundedBy(mode, format, intToFloat(format, whole), () => ({ significand: whole, exponent: 0 }));

const narrowed = (from: IeeeFormat, to: IeeeFormat, lane: bigint, mode: RoundingMode): bigint =>
  floatRoundedBy(mode, to, floatConvert(from, to, lane), (exact) => exact, [lane], from);

const scalarConversion = (signed = true) =>
  ({ encodings: signed ? only128 : onlyEvex.slice(0, 1), lanes: 'scalar' }) as const;
const signName = (signed: boolean): string => (signed ? 'signed' : 'unsigned');

const scalarFromInteger = (signed: boolean) =>
  tableOf(scalarKinds, (kind) =>
    tableOf(wordSizes, (size: Size) => {
      const { format, place } = kinds[kind];
      return floatFamily({
        ...scalarConversion(signed),
        name: `cvt${signed ? '' : 'u'}si2${kind}${suffixes[size]}`,
        doc: `Converts a ${size * 8}-bit ${signName(signed)} integer to a ${format}.`,
        d: place,
        a: place,
        b: GPR[size],
        compute: (inputs) => fromInteger(format, interpret(size * 8, wrap(size * 8, inputs.b), signed), modeOf(inputs)),
      });
    }),
  );

export const cvtsi2s = scalarFromInteger(true);
export const cvtusi2s = scalarFromInteger(false);

const roundings = {
  cvt: { how: 'by the current mode', control: 'rounding', modeFor: modeOf },
  cvtt: { how: 'towards zero', control: 'exceptions', modeFor: (): RoundingMode => 'zero' },
} as const;
type Stem = keyof typeof roundings;

const scalarToInteger = (stem: Stem, signed: boolean) =>
  tableOf(scalarKinds, (kind) =>
    tableOf(wordSizes, (size: Size) => {
      const [{ format, place, bits }, { how, control, modeFor }] = [kinds[kind], roundings[stem]];
      return vector({
        ...scalarConversion(signed),
        name: `${stem}${kind}2${signed ? '' : 'u'}si`,
        doc: `Converts a ${format} to ${signed ? 'a' : 'an'} ${signName(signed)} integer, rounding ${how}.`,
        d: GPR[size],
        b: place,
        evex: { control },
        compute: (inputs) => toInteger(format, wrap(bits, inputs.b), size * 8, signed, modeFor(inputs)),
      });
    }),
  );

export const cvts2si = scalarToInteger('cvt', true);
export const cvtts2si = scalarToInteger('cvtt', true);
export const cvts2usi = scalarToInteger('cvt', false);
export const cvtts2usi = scalarToInteger('cvtt', false);

export const cvtss2sd = floatFamily({
  ...scalarConversion(),
  name: 'cvtss2sd',
  doc: 'Converts a float to a double.',
  d: F64,
  a: F32,
  b: F32,
  compute: ({ b }) => floatConvert('float', 'double', wrap(32, b)),
});

export const cvtsd2ss = floatFamily({
  ...scalarConversion(),
  name: 'cvtsd2ss',
  doc: 'Rounds a double to a float.',
  d: F32,
  a: F64,
  b: F64,
  compute: (inputs) => narrowed('double', 'float', wrap(64, inputs.b), modeOf(inputs)),
});

interface Conversion extends Pick<VectorDefinition, 'name' | 'doc' | 'encodings' | 'i'>, Pick<EvexTraits, 'control'> {
  readonly from: number;
  readonly to: number;
  convert(lane: bigint, inputs: Inputs): bigint;
}

function conversion({ from, to, convert, control, ...rest }: Conversion): VectorFamily {
  const lanes = (bits: number): number => bits / Math.max(from, to);
  return vector({
    ...unary,
    ...(from < to && { b: from / to }),
    ...(from > to && { d: to / from, ...noMemoryForm }),
    ...rest,
    evex: { lane: to, lanes, broadcast: from < 32 ? 0 : from, control },
    lanes: from === to ? 'independent' : 'sensitive',
    compute: (inputs, total) =>
      joinLanes(
        splitLanes(inputs.b, from, lanes(total)).map((lane) => convert(lane, inputs)),
        to,
      ),
  });
}

const integerLanes = {
  dq: { bits: 32, signed: true },
  udq: { bits: 32, signed: false },
  qq: { bits: 64, signed: true },
  uqq: { bits: 64, signed: false },
} as const;
export type IntegerLanes = keyof typeof integerLanes;

/** By the kind of float, and then of integer. */
function betweenKinds(define: (kind: 'ps' | 'pd', ints: IntegerLanes) => Conversion) {
  return tableOf(packedKinds, (kind) =>
    tableOf(Object.keys(integerLanes) as IntegerLanes[], (ints) =>
      conversion({ ...define(kind, ints), encodings: ints === 'dq' ? encodings : onlyEvex }),
    ),
  );
}

export const toFloats = betweenKinds((kind, ints) => {
  const [{ format, bits: to }, { bits: from, signed }] = [kinds[kind], integerLanes[ints]];
  return {
    name: `cvt${ints}2${kind}`,
    doc: `Converts ${from < to ? 'the low ' : ''}${signName(signed)} ${from}-bit lanes to ${format}s.`,
    from,
    to,
    control: from < to ? undefined : 'rounding',
    convert: (lane, inputs) => fromInteger(format, interpret(from, lane, signed), modeOf(inputs)),
  };
});

export const toIntegers = tableOf<Stem, ReturnType<typeof betweenKinds>>(['cvt', 'cvtt'], (stem) =>
  betweenKinds((kind, ints) => {
    const [{ format, bits: from }, { bits: to, signed }] = [kinds[kind], integerLanes[ints]];
    const { how, control, modeFor } = roundings[stem];
    return {
      name: `${stem}${kind}2${ints}`,
      doc: `Converts ${from < to ? 'the low ' : ''}${format}s to ${signName(signed)} ${to}-bit ${from > to ? 'integers in the low ' : ''}lanes, rounding ${how}.`,
      from,
      to,
      control,
      convert: (lane, inputs) => toInteger(format, lane, to, signed, modeFor(inputs)),
    };
  }),
);

export const { dq: cvtdq2ps } = toFloats.ps;
export const { dq: cvttps2dq } = toIntegers.cvtt.ps;
export const { dq: cvttpd2dq } = toIntegers.cvtt.pd;

export const cvtps2pd = conversion({
  name: 'cvtps2pd',
  doc: 'Converts the low floats to doubles.',
  from: 32,
  to: 64,
  control: 'exceptions',
  convert: (lane) => floatConvert('float', 'double', lane),
});

export const cvtpd2ps = conversion({
  name: 'cvtpd2ps',
  doc: 'Rounds doubles to floats, in the low lanes.',
  from: 64,
  to: 32,
  control: 'rounding',
  convert: (lane, inputs) => narrowed('double', 'float', lane, modeOf(inputs)),
});

export const cvtph2ps = conversion({
  name: 'cvtph2ps',
  doc: 'Converts the low halves to floats.',
  from: 16,
  to: 32,
  encodings: onlyVex,
  control: 'exceptions',
  convert: (lane) => floatConvert('half', 'float', lane),
});

export const cvtps2ph = conversion({
  name: 'cvtps2ph',
  doc: 'Rounds floats to halves, in the low lanes: 0 to the nearest, 1 down, 2 up, 3 towards zero, 4 by the current mode.',
  from: 32,
  to: 16,
  i: [0, 1, 2, 3, 4],
  encodings: onlyVex,
  convert: (lane, { i }) => narrowed('float', 'half', lane, modeInImmediate(i)),
});
