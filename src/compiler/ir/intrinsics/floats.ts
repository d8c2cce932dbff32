/** Intrinsics on floats. */
import * as float from '../arithmetic/float';
import { floatTypes } from '../types';
import { canonicalize, extremum, integerPower, isInClass, saturatingConversion, splitFraction } from './float-forms';
import { asBits, pair } from './forms';
import { expandNames, family, type Intrinsic, type IntrinsicFields, records } from './record';

type Fields = Partial<IntrinsicFields>;

const rounding = (mode: float.RoundingMode): Fields => ({ onFloats: (format, a) => float.floatRound(format, a, mode) });

const toInteger =
  (signed: boolean, mode: float.RoundingMode): Fields['onFloats'] =>
  (format, a, _b, _c, width) =>
    float.floatToIntSaturating(format, a, width, signed, mode);

const roundingToInteger = (name: string, mode: float.RoundingMode): Fields => ({
  onFloats: toInteger(true, mode),
  portable: (b, { type, operands: [value] }) => b.cast('fptosi', b.intrinsic(name, value.type, [value]), type),
});

const inLibm = (names: string, signature: string): Intrinsic[] =>
  expandNames(names).flatMap((name) => records(name, { signature, library: name }));

const legal = { isLegal: true, vectorises: true };

export const floatIntrinsics = (): Intrinsic[] => [
  ...family(
    { signature: 'T* T: floats', ...legal },
    {
      fabs: { onFloats: float.floatAbs, movesBits: true, isCheap: true },
      sqrt: { onFloats: float.floatSqrt },
      floor: rounding('down'),
      ceil: rounding('up'),
      trunc: rounding('zero'),
      round: rounding('away'),
      'roundeven rint nearbyint': rounding('even'),
    },
  ),
  ...family(
    { signature: 'T* T T: floats', ...legal },
    {
      copysign: { onFloats: float.floatCopySign, movesBits: true, isCheap: true },
      minnum: { onFloats: float.floatMinNum },
      maxnum: { onFloats: float.floatMaxNum },
    },
  ),
  // `fmuladd` may be fused or not. The equivalence check accepts both.
  ...records('fma fmuladd', { signature: 'T* T T T: floats', ...legal, isCheap: true, onFloats: float.floatFma }),
  ...family(
    { signature: 'T* T T: floats', vectorises: true },
    {
      minimum: { onFloats: float.floatMinimum, portable: extremum(false, false) },
      maximum: { onFloats: float.floatMaximum, portable: extremum(true, false) },
      minimumnum: { onFloats: float.floatMinNum, portable: extremum(false, true) },
      maximumnum: { onFloats: float.floatMaxNum, portable: extremum(true, true) },
    },
  ),
  ...family(
    { signature: 'ints* T*: floats' },
    {
      'fptosi.sat': { vectorises: true, onFloats: toInteger(true, 'zero'), portable: saturatingConversion(true) },
      'fptoui.sat': { vectorises: true, onFloats: toInteger(false, 'zero'), portable: saturatingConversion(false) },
      '{l,ll}round': roundingToInteger('round', 'away'),
      '{l,ll}rint': roundingToInteger('rint', 'even'),
    },
  ),
  ...records('is.fpclass', {
    signature: 'M T* i32: floats',
    takesHalf: true,
    onFloats: (format, a, classes) => BigInt((float.floatClass(format, a) & Number(classes)) !== 0),
    portable: isInClass,
  }),
  // What it gives depends on the function's attributes, so it has no `onFloats`.
  ...records('canonicalize', { signature: 'T* T: floats', takesHalf: true, portable: canonicalize }),
  ...records('powi', { signature: 'T* T ints*: floats', isLoose: true, portable: integerPower }),
  ...family(
    { signature: 'struct T*: floats' },
    {
      modf: { portable: splitFraction },
      frexp: { library: 'frexp' },
      sincos: {
        portable: (b, { type, operands: [angle] }) =>
          pair(b, type, b.intrinsic('sin', angle.type, [angle]), b.intrinsic('cos', angle.type, [angle])),
      },
    },
  ),
  ...inLibm('{,a}{sin,cos,tan} {sin,cos,tan}h {exp,log}{,2,10}', 'T* T: floats'),
  ...inLibm('pow atan2', 'T* T T: floats'),
  ...inLibm('ldexp', 'T* T ints*: floats'),
  ...records('convert.to.fp16', {
    signature: 'i16 float*',
    portable: (b, { operands: [value] }) => asBits(b, b.cast('fptrunc', value, floatTypes.half)),
  }),
  ...records('convert.from.fp16', {
    signature: 'float* i16',
    portable: (b, { type, operands: [bits] }) => b.cast('fpext', b.cast('bitcast', bits, floatTypes.half), type),
  }),
];
