/** Conversions between integers, floats, doubles and halves. */
import { joinLanes, splitLanes } from '../../../codegen/lanes';
import {
  fits,
  floatConvert,
  floatToInt,
  floatToNumber,
  type IeeeFormat,
  intToFloat,
  type RoundingMode,
  signBit,
  toSigned,
  wrap,
} from '../../../ir/arithmetic';
import { F32, F64, GPR, type Size, XMM } from '../registers';
import { suffixes, tableOf, wordSizes } from './family';
import { noMemoryForm, only128, onlyVex, unary, vector } from './vector-family';
import { CURRENT_MODE, kinds, roundingModes, scalarKinds } from './vector-float';

/** What does not fit becomes the least integer. */
function toInteger(format: IeeeFormat, lane: bigint, width: number, mode: RoundingMode): bigint {
  const whole = floatToInt(format, lane, mode);
  return whole !== undefined && fits(width, whole, true) ? wrap(width, whole) : signBit(width);
}

const scalarConversion = { encodings: only128, lanes: 'scalar' } as const;

export const cvtsi2s = tableOf(scalarKinds, (kind) =>
  tableOf(wordSizes, (size: Size) =>
    vector({
      ...scalarConversion,
      name: `cvtsi2${kind}${suffixes[size]}`,
      doc: `Converts a signed ${size * 8}-bit integer to a ${kinds[kind].format}.`,
      d: kinds[kind].place,
      a: kinds[kind].place,
      b: GPR[size],
      compute: ({ b }) => intToFloat(kinds[kind].format, toSigned(size * 8, b)),
    }),
  ),
);

const roundings = { cvt: ['even', 'by the current mode'], cvtt: ['zero', 'towards zero'] } as const;
type Stem = keyof typeof roundings;

const scalarToInteger = (stem: Stem) =>
  tableOf(scalarKinds, (kind) =>
    tableOf(wordSizes, (size: Size) => {
      const [{ format, place, bits }, [mode, how]] = [kinds[kind], roundings[stem]];
      return vector({
        ...scalarConversion,
        name: `${stem}${kind}2si`,
        doc: `Converts a ${format} to a signed integer, rounding ${how}.`,
        d: GPR[size],
        b: place,
        compute: ({ b }) => toInteger(format, wrap(bits, b), size * 8, mode),
      });
    }),
  );

export const cvts2si = scalarToInteger('cvt');
export const cvtts2si = scalarToInteger('cvtt');

export const cvtss2sd = vector({
  ...scalarConversion,
  name: 'cvtss2sd',
  doc: 'Converts a float to a double.',
  d: F64,
  a: F32,
  b: F32,
  compute: ({ b }) => floatConvert('float', 'double', wrap(32, b)),
});

export const cvtsd2ss = vector({
  ...scalarConversion,
  name: 'cvtsd2ss',
  doc: 'Rounds a double to a float.',
  d: F32,
  a: F64,
  b: F64,
  compute: ({ b }) => floatConvert('double', 'float', wrap(64, b)),
});

function conversion(name: string, doc: string, from: number, to: number, convert: (lane: bigint) => bigint) {
  const widening = { b: XMM, memoryBytes: (bits: number) => bits / 16 };
  const narrowing = { d: XMM, ...noMemoryForm };
  return vector({
    ...unary,
    ...(from < to && widening),
    ...(from > to && narrowing),
    name,
    doc,
    lanes: from === to ? 'independent' : 'sensitive',
    compute: ({ b }, total) => joinLanes(splitLanes(b, from, total / Math.max(from, to)).map(convert), to),
  });
}

export const cvtdq2ps = conversion('cvtdq2ps', 'Converts signed 32-bit lanes to floats.', 32, 32, (lane) =>
  intToFloat('float', toSigned(32, lane)),
);
export const cvtdq2pd = conversion('cvtdq2pd', 'Converts the low signed 32-bit lanes to doubles.', 32, 64, (lane) =>
  intToFloat('double', toSigned(32, lane)),
);
export const cvtps2pd = conversion('cvtps2pd', 'Converts the low floats to doubles.', 32, 64, (lane) =>
  floatConvert('float', 'double', lane),
);
export const cvtpd2ps = conversion('cvtpd2ps', 'Rounds doubles to floats, in the low lanes.', 64, 32, (lane) =>
  floatConvert('double', 'float', lane),
);

function toIntegers(stem: Stem, kind: 'ps' | 'pd') {
  const [{ format, bits }, [mode, how]] = [kinds[kind], roundings[stem]];
  const doc = `Converts ${format}s to signed 32-bit ${kind === 'ps' ? 'lanes' : 'integers in the low lanes'}, rounding ${how}.`;
  return conversion(`${stem}${kind}2dq`, doc, bits, 32, (lane) => toInteger(format, lane, 32, mode));
}

export const cvtps2dq = toIntegers('cvt', 'ps');
export const cvtpd2dq = toIntegers('cvt', 'pd');
export const cvttps2dq = toIntegers('cvtt', 'ps');
export const cvttpd2dq = toIntegers('cvtt', 'pd');

export const cvtph2ps = vector({
  name: 'cvtph2ps',
  doc: 'Converts the low halves to floats.',
  d: 'full',
  b: XMM,
  encodings: onlyVex,
  memoryBytes: (bits) => bits / 16,
  lanes: 'sensitive',
  compute: ({ b }, total) =>
    joinLanes(
      splitLanes(b, 16, total / 32).map((lane) => floatConvert('half', 'float', lane)),
      32,
    ),
});

function toHalf(lane: bigint, control: number): bigint {
  const mode = control & CURRENT_MODE ? 'even' : roundingModes[control & 3];
  const nearest = floatConvert('float', 'half', lane);
  const exact = floatToNumber('float', lane);
  const excess = Math.abs(floatToNumber('half', nearest)) - Math.abs(exact);
  if (mode === 'even' || !excess) return nearest;
  const isOutwards = mode === (exact < 0 ? 'down' : 'up');
  return isOutwards === excess > 0 ? nearest : nearest + (isOutwards ? 1n : -1n);
}

export const cvtps2ph = vector({
  ...noMemoryForm,
  name: 'cvtps2ph',
  doc: 'Rounds floats to halves, in the low lanes: 0 to the nearest, 1 down, 2 up, 3 towards zero, 4 by the current mode.',
  d: XMM,
  b: 'full',
  i: [0, 1, 2, 3, 4],
  encodings: onlyVex,
  lanes: 'sensitive',
  compute: ({ b, i }, total) =>
    joinLanes(
      splitLanes(b, 32, total / 32).map((lane) => toHalf(lane, Number(i))),
      16,
    ),
});
